//! A heap for a program with one thread, over memory that only ever grows.
//!
//! `dlmalloc` does the placing: it takes the best fit, merges free neighbours and resizes a block where it lies,
//! so growing vectors leave few holes. In front of it, each small size keeps a short list of freed blocks, which
//! answers most requests in a few instructions.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::{Cell, UnsafeCell};
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

use dlmalloc::Dlmalloc;

/// [`Source::grow`] is asked for a multiple of this.
pub const GROWTH_UNIT: usize = 64 << 10;

const WORD: usize = size_of::<usize>();
/// `dlmalloc` aligns every block to this, and makes it a multiple of this less a word.
const CLASS_STEP: usize = 2 * WORD;
const CLASS_COUNT: usize = 32;
/// Bounds the memory that one size can keep from the others.
const MAX_LIST_LENGTH: usize = 64;

/// Where a heap's memory comes from.
///
/// # Safety
/// What `grow` gives must be aligned to 16 bytes and stay the heap's alone for ever. It need not be zero.
pub unsafe trait Source {
    /// `size` more bytes, best of all right after the last ones.
    fn grow(size: usize) -> Option<NonNull<u8>>;

    /// Ends the program.
    fn exhausted() -> !;
}

struct Growth<S> {
    total: Cell<usize>,
    source: PhantomData<fn() -> S>,
}

// SAFETY: the source's promise. Nothing is ever given back.
unsafe impl<S: Source> dlmalloc::Allocator for Growth<S> {
    fn alloc(&self, needed: usize) -> (*mut u8, usize, u32) {
        // Growing in proportion keeps the calls few, but never at the price of failing.
        let generous = needed.max((self.total.get() / 32).next_multiple_of(GROWTH_UNIT));
        let grown = [generous, needed].into_iter().find_map(|size| Some((S::grow(size)?, size)));
        let Some((start, size)) = grown else { return (ptr::null_mut(), 0, 0) };
        self.total.set(self.total.get() + size);
        (start.as_ptr(), size, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        ptr::null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        GROWTH_UNIT
    }
}

/// Freed blocks of one size, linked through their first words.
#[derive(Clone, Copy)]
struct FreeList {
    first: *mut u8,
    length: usize,
}

struct State<S> {
    lists: [FreeList; CLASS_COUNT],
    blocks: Dlmalloc<Growth<S>>,
}

/// A global allocator that never fails: it calls [`Source::exhausted`] instead.
pub struct Heap<S>(UnsafeCell<State<S>>);

// SAFETY: the promise made to `new`.
unsafe impl<S> Sync for Heap<S> {}

impl<S: Source> Heap<S> {
    /// An empty heap.
    ///
    /// # Safety
    /// Only one thread may use it.
    pub const unsafe fn new() -> Self {
        Self(UnsafeCell::new(State {
            lists: [FreeList { first: ptr::null_mut(), length: 0 }; CLASS_COUNT],
            blocks: Dlmalloc::new_with_allocator(Growth { total: Cell::new(0), source: PhantomData }),
        }))
    }
}

/// The list that serves a request, if any does.
fn class_of(size: usize, align: usize) -> Option<usize> {
    Some((size + WORD - 1) / CLASS_STEP).filter(|&class| class < CLASS_COUNT && align <= CLASS_STEP)
}

/// What to ask `dlmalloc` for: enough for any request of the same class.
fn block_size(size: usize, align: usize) -> usize {
    class_of(size, align).map_or(size, |class| class * CLASS_STEP + WORD)
}

fn or_exhausted<S: Source>(block: *mut u8) -> *mut u8 {
    if block.is_null() { S::exhausted() } else { block }
}

// SAFETY: one thread uses the state, and no method calls another while it holds it. A listed block is free, has
// its class's size, and has room for a pointer.
unsafe impl<S: Source> GlobalAlloc for Heap<S> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        unsafe {
            let State { lists, blocks } = &mut *self.0.get();
            match class_of(size, align).map(|class| &mut lists[class]) {
                Some(list) if !list.first.is_null() => {
                    let block = list.first;
                    *list = FreeList { first: block.cast::<*mut u8>().read(), length: list.length - 1 };
                    block
                }
                _ => or_exhausted::<S>(blocks.malloc(block_size(size, align), align)),
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (size, align) = (layout.size(), layout.align());
        unsafe {
            let State { lists, blocks } = &mut *self.0.get();
            match class_of(size, align).map(|class| &mut lists[class]) {
                Some(list) if list.length < MAX_LIST_LENGTH => {
                    block.cast::<*mut u8>().write(list.first);
                    *list = FreeList { first: block, length: list.length + 1 };
                }
                _ => blocks.free(block, block_size(size, align), align),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let align = layout.align();
        let (old_size, new_size) = (block_size(layout.size(), align), block_size(new_size, align));
        if old_size == new_size {
            return block;
        }
        or_exhausted::<S>(unsafe { (*self.0.get()).blocks.realloc(block, old_size, align, new_size) })
    }
}
