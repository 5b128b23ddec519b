//! A guest's children.
//!
//! The parent does all that can fail (it checks the image, opens files and binds folders) and then forks. The
//! fork drops the parent's memory and descriptors and becomes the child. Linux keeps only eight bits of a status,
//! so the child leaves its own in a word that the two share.

#![allow(unsafe_code)]

use std::os::fd::AsRawFd;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use embcc_obj::embx::Capabilities;
use embcc_rt::abi::PATH_SIZE;
use rustix::io::{Errno, retry_on_intr};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::descriptor::{Descriptor, Descriptors};
use super::namespace::Namespace;
use super::process::{Launch, Process};
use super::program::{Image, MAX_ARGUMENTS, MAX_ENVIRONMENT_SIZE, MAX_VARIABLES, StartPage};
use super::table::Table;
use super::{Result, report};

const MAX_PROCESSES: i32 = 64;
const MAX_CHILD_HANDLES: usize = 32;
const MAX_ACTIONS: usize = 8;
const MAX_ARGUMENTS_SIZE: usize = 8192;
const ACTION_SIZE: usize = 276;
const KILLED: i32 = -1;

const OPEN_FILE: u8 = 1;
const INSTALL_PIPE: u8 = 4;
const LIMIT_CAPABILITIES: u8 = 5;
const BIND_FOLDER: u8 = 7;

/// How many processes the first guest and its descendants have started and not yet waited for.
static DESCENDANTS: LazyLock<Result<SharedWord>> = LazyLock::new(|| SharedWord::new(0));

/// A word that stays shared across a fork.
struct SharedWord(NonNull<AtomicI32>);

// SAFETY: it is an atomic that this value owns.
unsafe impl Send for SharedWord {}
unsafe impl Sync for SharedWord {}

impl SharedWord {
    fn new(value: i32) -> Result<Self> {
        let protection = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: Linux chooses the address.
        let page =
            unsafe { mm::mmap_anonymous(ptr::null_mut(), size_of::<i32>(), protection, MapFlags::SHARED) }?;
        let word = Self(NonNull::new(page.cast()).ok_or(Errno::NOMEM)?);
        word.get().store(value, Ordering::SeqCst);
        Ok(word)
    }

    fn get(&self) -> &AtomicI32 {
        // SAFETY: mapped until dropped.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for SharedWord {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the word any more.
        let _ = unsafe { mm::munmap(self.0.as_ptr().cast(), size_of::<i32>()) };
    }
}

/// One of the kernel's [`MAX_PROCESSES`].
struct ProcessSlot(&'static AtomicI32);

impl ProcessSlot {
    fn take() -> Result<Self> {
        let slot = Self(DESCENDANTS.as_ref().map_err(|&error| error)?.get());
        if slot.0.fetch_add(1, Ordering::SeqCst) + 1 < MAX_PROCESSES { Ok(slot) } else { Err(Errno::NOMEM) }
    }
}

impl Drop for ProcessSlot {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Linux's process is reaped only when this is dropped, so until then the id cannot come to mean another.
struct Child {
    id: Pid,
    status: SharedWord,
    _slot: ProcessSlot,
}

impl Child {
    fn has_ended(&self, options: WaitIdOptions) -> bool {
        let options = options | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        !matches!(retry_on_intr(|| rustix::process::waitid(WaitId::Pid(self.id), options)), Ok(None))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = rustix::process::waitpid(Some(self.id), WaitOptions::NOHANG);
    }
}

#[derive(Default)]
pub(super) struct Children(Mutex<Table<Arc<Child>, MAX_CHILD_HANDLES>>);

impl Children {
    fn get(&self, handle: i32) -> Result<Arc<Child>> {
        self.0.lock().unwrap().get(handle).cloned().or(Err(Errno::INVAL))
    }

    pub fn wait(&self, handle: i32) -> Result<i32> {
        let child = self.get(handle)?;
        child.has_ended(WaitIdOptions::empty());
        self.0.lock().unwrap().retain(|other| !Arc::ptr_eq(other, &child));
        Ok(child.status.get().load(Ordering::SeqCst))
    }

    pub fn kill(&self, handle: i32) -> Result<()> {
        let child = self.get(handle)?;
        rustix::process::kill_process(child.id, Signal::KILL)?;
        child.has_ended(WaitIdOptions::empty());
        Ok(())
    }

    pub fn is_alive(&self, handle: i32) -> bool {
        self.get(handle).is_ok_and(|child| !child.has_ended(WaitIdOptions::NOHANG))
    }

    /// The children run on without a parent.
    pub fn abandon(&self) {
        self.0.lock().unwrap().retain(|_| false);
    }
}

/// A step in preparing a child.
struct Action {
    kind: u8,
    descriptor: i32,
    path: Vec<u8>,
    flags: u32,
    handle: i32,
}

impl Action {
    fn parse(record: [u8; ACTION_SIZE]) -> Self {
        let word = |offset: usize| i32::from_le_bytes(std::array::from_fn(|index| record[offset + index]));
        let path = record[8..8 + PATH_SIZE].iter().copied().take_while(|&byte| byte != 0).collect();
        Self { kind: record[0], descriptor: word(4), path, flags: word(264) as u32, handle: word(272) }
    }
}

impl Process {
    /// Gives the child's handle.
    pub fn spawn(&self, [path, argv, argc, actions, action_count, envp]: [u64; 6]) -> Result<i32> {
        let path = self.memory.string(path, PATH_SIZE)?;
        let (argc, action_count) = (u64::from(argc as u32), u64::from(action_count as u32));
        if argc > MAX_ARGUMENTS as u64 || action_count > MAX_ACTIONS as u64 {
            return Err(Errno::TOOBIG);
        }
        let arguments = self.strings(argv, argc, MAX_ARGUMENTS_SIZE)?;
        let actions = (0..action_count).map(|index| self.memory.read(actions + index * ACTION_SIZE as u64));
        let actions = actions.map(|record| record.map(Action::parse)).collect::<Result<Vec<_>>>()?;
        let environment = if envp == 0 { None } else { Some(self.environment(envp)?) };

        let slot = ProcessSlot::take()?;
        let requested = actions.iter().find(|action| action.kind == LIMIT_CAPABILITIES);
        let inherited = requested.map_or(self.capabilities, |action| Capabilities(action.flags));
        if inherited.0 & !self.capabilities.0 != 0 {
            return Err(Errno::PERM);
        }
        let namespace = self.namespace_for_child(&actions)?;
        let name = String::from_utf8_lossy(&path).into_owned();
        let image = self.read_image(&path, &name, inherited)?;
        let descriptors = self.descriptors_for_child(&actions)?;
        let start_page = StartPage::new(&arguments, environment.as_deref()).or(Err(Errno::TOOBIG))?;
        self.fork(Launch { name, settings: self.settings, image, start_page, namespace, descriptors }, slot)
    }

    /// The strings that an array points to, which must fit in `room` bytes together.
    fn strings(&self, array: u64, count: u64, mut room: usize) -> Result<Vec<Vec<u8>>> {
        let read = |index| {
            let string = self.memory.string(self.memory.read(array + 8 * index)?, room)?;
            room -= string.len() + 1;
            Ok(string)
        };
        (0..count).map(read).collect()
    }

    fn environment(&self, array: u64) -> Result<Vec<Vec<u8>>> {
        for count in 0..=MAX_VARIABLES as u64 {
            if self.memory.read::<u64>(array + 8 * count)? == 0 {
                return self.strings(array, count, MAX_ENVIRONMENT_SIZE);
            }
        }
        Err(Errno::TOOBIG)
    }

    fn namespace_for_child(&self, actions: &[Action]) -> Result<Namespace> {
        let bindings = actions.iter().filter(|action| action.kind == BIND_FOLDER);
        let bindings =
            bindings.map(|action| self.namespace.binding_for_child(&action.path, action.flags == 1));
        let bindings = bindings.collect::<Result<Vec<_>>>()?;
        Ok(if bindings.is_empty() { self.namespace.clone() } else { Namespace(bindings) })
    }

    fn read_image(&self, path: &[u8], name: &str, inherited: Capabilities) -> Result<Image> {
        // The kernel reads the image through one of the parent's descriptors.
        if self.descriptors.lock().unwrap().free_slots() == 0 {
            return Err(Errno::MFILE);
        }
        let file = self.namespace.read_program(path)?;
        Image::load(file, [self.capabilities, inherited], &self.namespace).map_err(|refusal| {
            report(format_args!("{}: cannot spawn {name}: {}", self.name, refusal.reason));
            refusal.error
        })
    }

    fn descriptors_for_child(&self, actions: &[Action]) -> Result<Descriptors> {
        let mut descriptors = Descriptors::default();
        for stream in 0..3 {
            *descriptors.slot(stream)? = match self.descriptors.lock().unwrap().get(stream) {
                Ok(Descriptor::File(_)) => None,
                Ok(descriptor) => Some(descriptor.for_child()?),
                Err(_) => Some(Descriptor::Console(stream)),
            };
        }
        for action in actions {
            match action.kind {
                OPEN_FILE => {
                    let slot = descriptors.slot(action.descriptor).or(Err(Errno::INVAL))?;
                    // Only `open` itself knows this name.
                    if action.path == b"/dev/null" {
                        return Err(Errno::NOENT);
                    }
                    *slot = Some(self.open(&action.path, action.flags, 0)?);
                }
                INSTALL_PIPE => {
                    let end = self.pipe_handles.lock().unwrap().get(action.handle)?.for_child()?;
                    *descriptors.slot(action.descriptor)? = Some(end);
                }
                LIMIT_CAPABILITIES | BIND_FOLDER => {}
                kind => {
                    report(format_args!("{}: spawn action {kind} is not served", self.name));
                    return Err(Errno::INVAL);
                }
            }
        }
        Ok(descriptors)
    }

    fn fork(&self, launch: Launch, slot: ProcessSlot) -> Result<i32> {
        let mut children = self.children.0.lock().unwrap();
        if children.free_slots() == 0 {
            // The kernel makes room by forgetting the children that have ended.
            children.retain(|child| !child.has_ended(WaitIdOptions::NOHANG));
        }
        if children.free_slots() == 0 {
            return Err(Errno::MFILE);
        }
        let status = SharedWord::new(KILLED)?;
        // SAFETY: the fork takes none of our locks, which other threads may hold; the C library frees its own.
        match unsafe { libc::fork() } {
            // SAFETY: this is the fork.
            0 => unsafe { self.become_child(launch, &status) },
            -1 => Err(Errno::NOMEM),
            id => children.add(Arc::new(Child {
                id: Pid::from_raw(id).ok_or(Errno::NOMEM)?,
                status,
                _slot: slot,
            })),
        }
    }

    /// # Safety
    /// Only a fork may call it: it takes away the memory and descriptors that `self` and its threads use.
    unsafe fn become_child(&self, launch: Launch, status: &SharedWord) -> ! {
        let kept =
            launch.descriptors.iter().filter_map(Descriptor::on_linux).chain(launch.namespace.open_folders());
        let mut kept: Vec<_> = kept.map(|file| file.as_raw_fd() as u32).chain([u32::MAX]).collect();
        kept.sort_unstable();
        let name = launch.name.clone();
        // SAFETY: neither the parent's guest nor the owners of its descriptors ever run again.
        let released = unsafe { close_all_but(&kept).and_then(|()| Ok(self.memory.release()?)) };
        let end = released.map_err(super::describe).and_then(|()| launch.run());
        let value = end.map(|end| end.status()).unwrap_or_else(|reason| {
            report(format_args!("error: {name}: {reason}"));
            -Errno::NOMEM.raw_os_error()
        });
        status.get().store(value, Ordering::SeqCst);
        // SAFETY: nothing is left to do.
        unsafe { libc::_exit(0) }
    }
}

/// Spares the standard streams too. `kept` ascends, and ends with the largest number.
///
/// # Safety
/// No other descriptor may be used again.
unsafe fn close_all_but(kept: &[u32]) -> std::io::Result<()> {
    let mut first = 3;
    for &next_kept in kept {
        // SAFETY: the caller's.
        if first < next_kept && unsafe { libc::syscall(libc::SYS_close_range, first, next_kept - 1, 0) } != 0
        {
            return Err(std::io::Error::last_os_error());
        }
        first = first.max(next_kept.saturating_add(1));
    }
    Ok(())
}
