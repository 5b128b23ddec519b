//! The heap over an arena that, like EmbLinkOS's, is not zeroed.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::NonNull;
use std::slice;

use embcc_rt::fatal;
use embcc_rt::heap::{Heap, Source};

const ARENA_SIZE: usize = 8 << 20;

thread_local! {
    static ARENA: *mut u8 = Vec::leak(vec![u128::MAX; ARENA_SIZE / 16]).as_mut_ptr().cast();
    static USED: Cell<usize> = const { Cell::new(0) };
}

struct Arena;

// SAFETY: each part of the thread's arena is given once.
unsafe impl Source for Arena {
    fn grow(size: usize) -> Option<NonNull<u8>> {
        let end = Some(USED.get() + size).filter(|&end| end <= ARENA_SIZE)?;
        ARENA.with(|start| NonNull::new(start.wrapping_add(USED.replace(end))))
    }

    fn exhausted() -> ! {
        panic!("exhausted")
    }
}

fn bytes(size: usize) -> Layout {
    Layout::from_size_align(size, 1).unwrap()
}

#[test]
fn blocks_keep_their_contents_and_alignment() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut blocks: Vec<(*mut u8, Layout, u8)> = Vec::new();
    // SAFETY: each block is used within its size while it lives.
    unsafe {
        let heap = Heap::<Arena>::new();
        for _ in 0..50_000 {
            let magnitude = random.u32(..15);
            let (size, mark) = (random.usize(1..=1 << magnitude), random.u8(..));
            let (block, layout) = if blocks.len() < random.usize(1..1000) {
                let layout = Layout::from_size_align(size, 1 << random.u32(..8)).unwrap();
                (heap.alloc(layout), layout)
            } else {
                let (mut block, layout, old_mark) = blocks.swap_remove(random.usize(..blocks.len()));
                let (is_freed, mut kept) = (random.bool(), layout.size());
                if !is_freed {
                    (block, kept) = (heap.realloc(block, layout, size), kept.min(size));
                }
                assert!(slice::from_raw_parts(block, kept).iter().all(|&byte| byte == old_mark));
                if is_freed {
                    heap.dealloc(block, layout);
                    continue;
                }
                (block, Layout::from_size_align(size, layout.align()).unwrap())
            };
            assert_eq!(block.addr() % layout.align(), 0);
            block.write_bytes(mark, size);
            blocks.push((block, layout, mark));
        }
    }
}

#[test]
fn small_blocks_merge_into_room_for_a_vector_that_grows_in_place() {
    // SAFETY: no block is touched.
    unsafe {
        let heap = Heap::<Arena>::new();
        let blocks: Vec<_> = (0..150_000).map(|_| heap.alloc(bytes(40))).collect();
        blocks.into_iter().for_each(|block| heap.dealloc(block, bytes(40)));
        let (used, vector) = (USED.get(), heap.alloc(bytes(1 << 16)));
        for shift in 16..22 {
            assert_eq!(heap.realloc(vector, bytes(1 << shift), 2 << shift), vector);
        }
        assert_eq!(USED.get(), used);
    }
}

#[test]
#[should_panic = "exhausted"]
fn running_out_ends_the_program() {
    // SAFETY: no block is touched.
    unsafe { Heap::<Arena>::new().alloc(bytes(ARENA_SIZE)) };
}

#[test]
fn a_last_line_is_one_line_however_long() {
    assert_eq!(fatal::line(format_args!("two\nlines")), "embcc: error: two lines\n");
    let line = fatal::line(format_args!("{}", "é".repeat(1000)));
    assert!(line.starts_with("embcc: error: éé") && line.ends_with("é\n"));
}
