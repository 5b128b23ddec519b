//! One guest process: what the kernel would remember about it, and its life from loading to its last thread.

use std::collections::BTreeSet;
use std::sync::Mutex;

use embcc_obj::embx::Capabilities;

use super::command::Settings;
use super::cpu::Start;
use super::describe;
use super::descriptor::{Descriptor, Descriptors};
use super::memory::Memory;
use super::namespace::Namespace;
use super::program::{Image, StartPage};
use super::spawn::Children;
use super::table::Table;
use super::threads::{ThreadEnd, Threads};

const MAX_PIPE_HANDLES: usize = 32;

pub(super) struct Process {
    /// What messages call it.
    pub name: String,
    pub settings: Settings,
    pub capabilities: Capabilities,
    pub memory: Memory,
    pub namespace: Namespace,
    pub descriptors: Mutex<Descriptors>,
    pub pipe_handles: Mutex<Table<Descriptor, MAX_PIPE_HANDLES>>,
    pub children: Children,
    pub threads: Threads,
    /// The unserved calls that have been reported.
    pub unserved: Mutex<BTreeSet<u64>>,
}

/// All that a new process is given.
pub(super) struct Launch {
    pub name: String,
    pub settings: Settings,
    pub image: Image,
    pub start_page: StartPage,
    pub namespace: Namespace,
    pub descriptors: Descriptors,
}

impl Launch {
    /// Makes this Linux process the guest. It can be done once.
    pub fn run(self) -> Result<ThreadEnd, String> {
        let Self { name, settings, image, start_page, namespace, descriptors } = self;
        let start = Start {
            entry: image.entry,
            stack_pointer: start_page.stack_pointer(),
            arguments: start_page.registers,
        };
        let top = start_page.bytes;
        let memory = Memory::load(&image, settings.heap_limit)
            .and_then(|memory| {
                memory.fill(start.stack_pointer, top.len() as u64, |room| room.copy_from_slice(&top))?;
                Ok(memory)
            })
            .map_err(|error| {
                format!("Linux will not give it the addresses that it needs: {}", describe(error))
            })?;
        let process: &Process = Box::leak(Box::new(Process {
            name,
            settings,
            capabilities: image.capabilities,
            memory,
            namespace,
            descriptors: Mutex::new(descriptors),
            pipe_handles: Mutex::default(),
            children: Children::default(),
            threads: Threads::new(),
            unserved: Mutex::default(),
        }));
        drop(image);
        let end =
            process.run_threads(start).map_err(|error| format!("cannot start a thread: {}", describe(error)));
        process.children.abandon();
        end
    }
}
