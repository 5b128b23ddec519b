//! A guest's threads. As on the kernel, `exit` or a fault ends only the thread that it happens in, and the process
//! ends with its last thread, whose status it takes.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;
use std::sync::{Condvar, Mutex};

use rustix::io::Errno;

use super::cpu::{self, Fault, Start};
use super::memory::MAX_THREADS;
use super::process::Process;
use super::{Result, report};

const MAIN_THREAD: usize = 0;

#[derive(Clone, Copy)]
pub(super) enum ThreadEnd {
    Exit(i32),
    ThreadExit(i32),
    Fault(Fault),
}

impl ThreadEnd {
    pub fn status(self) -> i32 {
        match self {
            Self::Exit(status) | Self::ThreadExit(status) => status,
            Self::Fault(fault) => fault.status(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Free,
    Running,
    Ended(i32),
}

struct State {
    slots: [Slot; MAX_THREADS],
    latest_end: ThreadEnd,
}

pub(super) struct Threads {
    state: Mutex<State>,
    one_ended: Condvar,
}

impl Threads {
    pub fn new() -> Self {
        let state = State { slots: [Slot::Free; MAX_THREADS], latest_end: ThreadEnd::Exit(0) };
        Self { state: Mutex::new(state), one_ended: Condvar::new() }
    }
}

impl Process {
    /// Starts the main thread, and gives the end of whichever thread is the last.
    pub fn run_threads(&'static self, main: Start) -> Result<ThreadEnd> {
        let mut state = self.threads.state.lock().unwrap();
        self.launch_thread(&mut state, MAIN_THREAD, main)?;
        let is_running = |state: &mut State| state.slots.contains(&Slot::Running);
        Ok(self.threads.one_ended.wait_while(state, is_running).unwrap().latest_end)
    }

    pub fn create_thread(&'static self, entry: u64, argument: u64) -> Result<usize> {
        self.memory.bytes(entry, 1)?;
        let mut state = self.threads.state.lock().unwrap();
        let id = state.slots.iter().position(|&slot| slot == Slot::Free).ok_or(Errno::AGAIN)?;
        let start =
            Start { entry, stack_pointer: self.memory.add_thread_stack(id)?, arguments: [argument, 0, 0] };
        self.launch_thread(&mut state, id, start).map(|()| id)
    }

    pub fn join_thread(&self, id: usize) -> Result<i32> {
        if !(MAIN_THREAD + 1..MAX_THREADS).contains(&id) {
            return Err(Errno::INVAL);
        }
        let state = self.threads.state.lock().unwrap();
        let mut state =
            self.threads.one_ended.wait_while(state, |state| state.slots[id] == Slot::Running).unwrap();
        match std::mem::replace(&mut state.slots[id], Slot::Free) {
            Slot::Ended(status) => Ok(status),
            _ => Err(Errno::INVAL),
        }
    }

    /// Uses the C library directly: `std::thread` takes a lock that a fork could leave held.
    fn launch_thread(&'static self, state: &mut State, id: usize, start: Start) -> Result<()> {
        type Task = (&'static Process, usize, Start);
        extern "C" fn run(task: *mut c_void) -> *mut c_void {
            // SAFETY: the box made below, given to this thread alone.
            let (process, id, start) = *unsafe { Box::from_raw(task.cast::<Task>()) };
            process.end_thread(id, cpu::run(process, &start));
            ptr::null_mut()
        }
        let task: *mut Task = Box::into_raw(Box::new((self, id, start)));
        let mut handle = 0;
        // SAFETY: either the new thread or this one frees the task.
        unsafe {
            if libc::pthread_create(&mut handle, ptr::null(), run, task.cast()) != 0 {
                drop(Box::from_raw(task));
                return Err(Errno::AGAIN);
            }
            libc::pthread_detach(handle);
        }
        state.slots[id] = Slot::Running;
        Ok(())
    }

    fn end_thread(&self, id: usize, end: ThreadEnd) {
        if let ThreadEnd::Fault(fault) = end {
            report(format_args!("{}: {fault}", self.name));
        }
        let mut state = self.threads.state.lock().unwrap();
        // Only `thread_exit` leaves a status for `thread_join`.
        state.slots[id] = Slot::Ended(if let ThreadEnd::ThreadExit(status) = end { status } else { 0 });
        state.latest_end = end;
        self.threads.one_ended.notify_all();
    }
}
