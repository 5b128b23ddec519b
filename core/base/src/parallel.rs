//! Work spread over the host's threads, with results that do not depend on how many there are.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use spin::mutex::SpinMutex;

use crate::Host;

/// Applies `work` to every item on up to `threads` threads and returns the results in the items' order.
/// Each thread makes one scratch value and reuses it from item to item.
pub fn parallel_map<Item: Send, Scratch, Output: Send>(
    host: &dyn Host,
    threads: usize,
    items: Vec<Item>,
    make_scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Item) -> Output + Sync,
) -> Vec<Output> {
    let threads = threads.min(items.len());
    if threads <= 1 {
        let mut scratch = make_scratch();
        return items.into_iter().map(|item| work(&mut scratch, item)).collect();
    }
    let results: SpinMutex<Vec<Option<Output>>> = SpinMutex::new(items.iter().map(|_| None).collect());
    let queue: SpinMutex<_> = SpinMutex::new(items.into_iter().enumerate());
    host.run_workers(threads, &|| {
        let mut scratch = make_scratch();
        loop {
            let Some((index, item)) = queue.lock().next() else { break };
            let output = work(&mut scratch, item);
            results.lock()[index] = Some(output);
        }
    });
    results.into_inner().into_iter().flatten().collect()
}

/// Runs `produce`, and gives `consume` each item that it sends, in order and on another thread if the host has one.
pub fn pipeline<Item: Send, Output>(
    host: &dyn Host,
    consume: impl FnMut(Item) + Send,
    produce: impl FnOnce(&mut dyn FnMut(Item)) -> Output,
) -> Output {
    let (queue, consume) = (SpinMutex::<VecDeque<Item>>::default(), SpinMutex::<_>::new(consume));
    let (mut produce, mut output) = (Some(produce), None);
    let helper = || {
        let item = queue.lock().pop_front();
        item.into_iter().for_each(&mut *consume.lock());
    };
    host.run_with_helper(&helper, &mut |wake_helper| {
        let mut send = |item| {
            queue.lock().push_back(item);
            wake_helper();
        };
        output = produce.take().map(|produce| produce(&mut send));
    });
    output.expect("the host runs `main` once")
}
