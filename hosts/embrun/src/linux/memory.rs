//! The guest's address space: its segments, heap and stacks, where the kernel puts them.
//!
//! The kernel does not clear the heap or the stacks, so here they start full of [`DIRT`]. Nothing is unmapped
//! while the guest lives, as on the kernel, so an address that has been checked stays good.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::{Mutex, RwLock};
use std::{ptr, slice};

use rustix::io::Errno;
use rustix::mm::{self, Advice, MapFlags, MprotectFlags, ProtFlags};

use super::Result;
use super::program::{Image, Segment};

pub(super) const PAGE_SIZE: u64 = 4096;
pub(super) const STACK_TOP: u64 = 0x7000_0000_1000;
pub(super) const MAX_HEAP_SIZE: u64 = 1 << 30;
pub(super) const MAX_THREADS: usize = 256;
const HEAP_START: u64 = 0x6000_0000_0000;
const STACK_SIZE: u64 = 512 << 10;
const THREAD_STACKS: u64 = 0x7000_1000_0000;
const THREAD_STACK_STRIDE: u64 = 1 << 20;
const THREAD_STACK_SIZE: u64 = 16 << 10;
/// Kept empty below the main stack, so that even a large frame faults.
const STACK_GUARD_SIZE: u64 = 256 << 20;
/// Eight of these make an address that faults.
const DIRT: u8 = 0xa5;

const READ_WRITE: MprotectFlags = MprotectFlags::READ.union(MprotectFlags::WRITE);

struct Region {
    pages: Range<u64>,
    is_writable: bool,
}

/// A record of the kernel's interface.
///
/// # Safety
/// It has no padding, and any bytes are a valid value.
pub(super) unsafe trait Record: Copy {}

// SAFETY: integers, and arrays and gapless structures of them.
unsafe impl Record for u8 {}
unsafe impl Record for i32 {}
unsafe impl Record for u64 {}
unsafe impl Record for embcc_rt::abi::Status {}
unsafe impl<Item: Record, const COUNT: usize> Record for [Item; COUNT] {}

pub(super) struct Memory {
    /// All that has been taken from Linux, usable or not.
    reservations: Vec<Range<u64>>,
    /// What the guest can use. The first is the heap.
    regions: RwLock<Vec<Region>>,
    heap_break: Mutex<u64>,
    heap_limit: u64,
}

impl Memory {
    pub fn load(image: &Image, heap_limit: u64) -> Result<Self> {
        let heap = Region { pages: HEAP_START..HEAP_START, is_writable: true };
        let mut memory = Self {
            reservations: Vec::new(),
            regions: RwLock::new(vec![heap]),
            heap_break: Mutex::new(HEAP_START),
            heap_limit,
        };
        memory.reserve(HEAP_START..HEAP_START + MAX_HEAP_SIZE + PAGE_SIZE)?;
        memory.reserve(STACK_TOP - STACK_GUARD_SIZE..thread_stack_top(MAX_THREADS))?;
        memory.add_stack(STACK_TOP, STACK_SIZE)?;
        // ELF may list its segments in any order, and neighbours may share a page.
        let mut ascending = Vec::from_iter(image.segments.iter().map(Segment::pages));
        ascending.sort_by_key(|pages| pages.start);
        let mut reserved_end = 0;
        for pages in ascending {
            memory.reserve(pages.start.max(reserved_end)..pages.end)?;
            reserved_end = reserved_end.max(pages.end);
        }
        for segment in image.segments.iter().filter(|segment| !segment.pages().is_empty()) {
            memory.add_segment(segment, image.file.get(segment.stored.clone()).unwrap_or_default())?;
        }
        Ok(memory)
    }

    /// Fails if Linux or this program already uses any of the pages.
    fn reserve(&mut self, pages: Range<u64>) -> Result<()> {
        if !pages.is_empty() {
            let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::FIXED_NOREPLACE;
            // SAFETY: no mapping is replaced.
            unsafe { mm::mmap_anonymous(pages.start as _, length(&pages), ProtFlags::empty(), flags) }?;
            self.reservations.push(pages);
        }
        Ok(())
    }

    fn add_segment(&self, segment: &Segment, payload: &[u8]) -> Result<()> {
        let (pages, is_writable) = (segment.pages(), segment.is_writable);
        let mut protection = MprotectFlags::READ;
        protection.set(MprotectFlags::WRITE, is_writable);
        protection.set(MprotectFlags::EXEC, segment.is_executable);
        // SAFETY: the pages are reserved for the guest, and the checked payload and patches fit in them.
        unsafe {
            commit(&pages, READ_WRITE, segment.address + payload.len() as u64 - pages.start)?;
            // A page that the segment before also uses is wiped, as on the kernel.
            ptr::write_bytes(pages.start as *mut u8, 0, PAGE_SIZE as usize);
            ptr::copy_nonoverlapping(payload.as_ptr(), segment.address as *mut u8, payload.len());
            for (address, bytes) in &segment.patches {
                ptr::copy_nonoverlapping(bytes.as_ptr(), *address as *mut u8, bytes.len());
            }
            mm::mprotect(pages.start as _, length(&pages), protection)?;
        }
        self.regions.write().unwrap().push(Region { pages, is_writable });
        Ok(())
    }

    fn add_stack(&self, top: u64, size: u64) -> Result<u64> {
        let mut regions = self.regions.write().unwrap();
        let pages = top - size..top;
        // SAFETY: the pages are reserved for stacks, and no running thread has this one.
        unsafe { commit_dirty(&pages, READ_WRITE) }?;
        if !regions.iter().any(|region| region.pages == pages) {
            regions.push(Region { pages, is_writable: true });
        }
        Ok(top)
    }

    /// Gives the top of the stack.
    pub fn add_thread_stack(&self, thread: usize) -> Result<u64> {
        self.add_stack(thread_stack_top(thread), THREAD_STACK_SIZE)
    }

    /// Gives the old break.
    pub fn move_break(&self, offset: i64) -> Result<u64> {
        let mut heap_break = self.heap_break.lock().unwrap();
        let new_break = heap_break.wrapping_add_signed(offset);
        if !(HEAP_START..=HEAP_START + self.heap_limit).contains(&new_break) {
            return Err(Errno::NOMEM);
        }
        let heap = &mut self.regions.write().unwrap()[0].pages;
        let added = heap.end..new_break.next_multiple_of(PAGE_SIZE);
        if !added.is_empty() {
            // SAFETY: the pages are reserved for the heap, and not yet part of it.
            unsafe { commit_dirty(&added, READ_WRITE | MprotectFlags::EXEC) }?;
            heap.end = added.end;
        }
        Ok(std::mem::replace(&mut heap_break, new_break))
    }

    /// Gives every page back to Linux.
    ///
    /// # Safety
    /// Nothing may use this guest's memory again.
    pub unsafe fn release(&self) -> Result<()> {
        // SAFETY: the caller's promise.
        self.reservations.iter().try_for_each(|pages| unsafe { mm::munmap(pages.start as _, length(pages)) })
    }

    fn check(&self, address: u64, size: u64, for_writing: bool) -> Result<()> {
        let regions = self.regions.read().unwrap();
        let (mut next, end) = (address, address.checked_add(size).ok_or(Errno::FAULT)?);
        while next < end {
            // Of two segments in one page, the later counts.
            let region = regions.iter().rfind(|region| region.pages.contains(&next));
            next = region.filter(|region| region.is_writable || !for_writing).ok_or(Errno::FAULT)?.pages.end;
        }
        Ok(())
    }

    pub fn bytes(&self, address: u64, size: u64) -> Result<&[u8]> {
        self.check(address, size, false)?;
        // SAFETY: the bytes are mapped. A guest that changes them meanwhile spoils only its own call.
        Ok(if size == 0 { &[] } else { unsafe { slice::from_raw_parts(address as _, size as usize) } })
    }

    /// Lets `fill` write to the guest's memory.
    pub fn fill<T>(&self, address: u64, size: u64, fill: impl FnOnce(&mut [u8]) -> T) -> Result<T> {
        self.check(address, size, true)?;
        // SAFETY: as for `bytes`, and they are writable.
        Ok(fill(if size == 0 {
            &mut []
        } else {
            unsafe { slice::from_raw_parts_mut(address as _, size as _) }
        }))
    }

    pub fn read<T: Record>(&self, address: u64) -> Result<T> {
        // SAFETY: any bytes make a record.
        self.bytes(address, size_of::<T>() as u64)
            .map(|bytes| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
    }

    pub fn write<T: Record>(&self, address: u64, value: T) -> Result<()> {
        // SAFETY: the room is the record's size.
        self.fill(address, size_of::<T>() as u64, |room| unsafe {
            room.as_mut_ptr().cast::<T>().write_unaligned(value)
        })
    }

    /// A string that must fit in `room` bytes with its NUL.
    pub fn string(&self, address: u64, room: usize) -> Result<Vec<u8>> {
        let mut string = Vec::new();
        while string.len() < room {
            let next = address + string.len() as u64;
            let rest_of_page =
                self.bytes(next, (PAGE_SIZE - next % PAGE_SIZE).min((room - string.len()) as u64))?;
            let end = rest_of_page.iter().position(|&byte| byte == 0);
            string.extend(&rest_of_page[..end.unwrap_or(rest_of_page.len())]);
            if end.is_some() {
                return Ok(string);
            }
        }
        Err(Errno::NAMETOOLONG)
    }
}

/// Whether a fault at `address` comes of running off the end of a stack.
pub(super) fn is_below_a_stack(address: u64) -> bool {
    (STACK_TOP - STACK_GUARD_SIZE..STACK_TOP - STACK_SIZE).contains(&address)
        || (THREAD_STACKS..thread_stack_top(MAX_THREADS)).contains(&address)
            && address % THREAD_STACK_STRIDE >= THREAD_STACK_STRIDE / 2
}

fn thread_stack_top(thread: usize) -> u64 {
    THREAD_STACKS + (thread as u64 + 1) * THREAD_STACK_STRIDE
}

fn length(pages: &Range<u64>) -> usize {
    (pages.end - pages.start) as usize
}

/// Makes reserved pages usable. The first `needed_now` bytes are about to be written.
unsafe fn commit(pages: &Range<u64>, protection: MprotectFlags, needed_now: u64) -> Result<()> {
    // SAFETY: the caller owns the pages.
    unsafe {
        mm::mprotect(pages.start as _, length(pages), protection)?;
        // Only advice: one call is cheaper than a fault for each page.
        let _ = mm::madvise(pages.start as _, needed_now as usize, Advice::LinuxPopulateWrite);
    }
    Ok(())
}

unsafe fn commit_dirty(pages: &Range<u64>, protection: MprotectFlags) -> Result<()> {
    // SAFETY: the caller owns the pages.
    unsafe {
        commit(pages, protection, pages.end - pages.start)?;
        ptr::write_bytes(pages.start as *mut u8, DIRT, length(pages));
    }
    Ok(())
}
