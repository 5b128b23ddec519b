//! The table of system calls: each one's arguments are taken from the guest's memory, and its result put there.

use std::thread;
use std::time::{Duration, SystemTime};

use embcc_obj::embx::Capabilities;
use embcc_rt::abi::{Call, PATH_SIZE, open};
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

use super::descriptor::Descriptor;
use super::process::Process;
use super::threads::ThreadEnd;
use super::{Result, describe, report};

pub(super) enum Reply {
    Value(i64),
    End(ThreadEnd),
}

pub(super) fn serve(process: &'static Process, fs_base: &mut u64, number: u64, arguments: [u64; 6]) -> Reply {
    let Some(call) = Call::numbered(number) else {
        if process.unserved.lock().unwrap().insert(number) {
            report(format_args!("{}: system call {number} is not served", process.name));
        }
        // What the kernel answers to a number that it does not know.
        return Reply::Value(error_value(Errno::INVAL));
    };
    let traced = process.settings.traces.then(|| process.spell(call, arguments));
    let reply = process.answer(call, arguments, fs_base).map_err(kernel_error);
    match (traced, &reply) {
        (None, _) => {}
        (Some(call), Ok(Reply::End(_))) => report(call),
        (Some(call), Ok(Reply::Value(value))) if *value > i32::MAX.into() => {
            report(format_args!("{call} = {value:#x}"))
        }
        (Some(call), Ok(Reply::Value(value))) => report(format_args!("{call} = {value}")),
        (Some(call), &Err(error)) => {
            report(format_args!("{call} = {} ({})", error_value(error), describe(error)))
        }
    }
    reply.unwrap_or_else(|error| Reply::Value(error_value(error)))
}

fn error_value(error: Errno) -> i64 {
    -i64::from(error.raw_os_error())
}

/// The kernel has no quotas or size limits, only full disks.
fn kernel_error(error: Errno) -> Errno {
    if matches!(error, Errno::DQUOT | Errno::FBIG) { Errno::NOSPC } else { error }
}

impl Process {
    fn answer(&'static self, call: Call, arguments: [u64; 6], fs_base: &mut u64) -> Result<Reply> {
        let [first, second, third, ..] = arguments;
        let Self { memory, namespace, .. } = self;
        let path = |address| memory.string(address, PATH_SIZE);
        // A copy, so that a call which blocks does not hold the table.
        let descriptor = || self.descriptors.lock().unwrap().get(first as i32).cloned();
        let zero = |()| 0;
        Ok(Reply::Value(match call {
            Call::Rename | Call::Truncate | Call::RemoveFolder | Call::ChangeMode
                if self.settings.is_fat32 =>
            {
                return Err(Errno::NOSYS);
            }

            Call::Open if self.capabilities.0 & Capabilities::FILESYSTEM.0 == 0 => return Err(Errno::PERM),
            Call::Open => {
                let file = self.open(&path(first)?, second as u32, third as u32)?;
                self.descriptors.lock().unwrap().add(file)?.into()
            }
            Call::Close => self.descriptors.lock().unwrap().remove(first as i32).map(|_| 0)?,
            Call::Read if matches!(first as i32, 1 | 2) => return Err(Errno::INVAL),
            Call::Read | Call::Write if third == 0 => 0,
            Call::Read => memory.fill(second, third, |buffer| descriptor()?.read(buffer))?? as i64,
            Call::Write => memory.bytes(second, third).and_then(|bytes| descriptor()?.write(bytes))? as i64,
            Call::Seek => descriptor()?.seek(second as i64, third as i32)? as i64,
            Call::Truncate => descriptor()?.truncate(second).map(zero)?,
            Call::DescriptorStatus => memory.write(second, descriptor()?.status()?).map(zero)?,
            // Only later kernels have it, and the C library tries it on all.
            Call::Synchronize => return Err(Errno::INVAL),

            Call::PathStatus => memory.write(second, namespace.status(&path(first)?)?).map(zero)?,
            Call::ListFolder => {
                let entries = namespace.list(&path(first)?, third as u32 as usize)?;
                let bytes = entries.as_flattened();
                memory.fill(second, bytes.len() as u64, |room| room.copy_from_slice(bytes))?;
                entries.len() as i64
            }
            Call::Unlink => namespace.unlink(&path(first)?).map(zero)?,
            Call::MakeFolder => namespace.make_folder(&path(first)?).map(zero)?,
            Call::RemoveFolder => namespace.remove_folder(&path(first)?).map(zero)?,
            Call::Rename => namespace.rename(&path(first)?, &path(second)?).map(zero)?,
            Call::ChangeMode => namespace.change_mode(&path(first)?, second as u32).map(zero)?,

            Call::Pipe => self.make_pipe(first).map(zero)?,
            Call::CloseHandle => self.pipe_handles.lock().unwrap().remove(first as i32).map(|_| 0)?,
            Call::InstallHandle => {
                let end = self.pipe_handles.lock().unwrap().get(first as i32)?.clone();
                *self.descriptors.lock().unwrap().slot(second as i32)? = Some(end);
                (second as i32).into()
            }

            Call::MoveBreak => memory.move_break(first as i64)? as i64,
            Call::SetThreadPointer => memory.read::<u64>(first).map(|_| *fs_base = first).map(zero)?,

            Call::TimeOfDay => {
                let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
                memory.write(first, [seconds, 0]).map(zero)?
            }
            Call::Uptime => {
                let time = clock_gettime(ClockId::Monotonic);
                time.tv_sec * 1000 + time.tv_nsec / 1_000_000
            }
            Call::Sleep => {
                thread::sleep(Duration::from_millis(first));
                0
            }
            Call::Yield => {
                thread::yield_now();
                0
            }

            Call::ProcessId => std::process::id().into(),
            Call::Capabilities => self.capabilities.0.into(),
            Call::Spawn => self.spawn(arguments)?.into(),
            Call::Wait => self.children.wait(first as i32)?.into(),
            Call::Kill => self.children.kill(first as i32).map(zero)?,
            Call::IsAlive => self.children.is_alive(first as i32).into(),
            Call::Exit => return Ok(Reply::End(ThreadEnd::Exit(first as i32))),

            Call::CreateThread => self.create_thread(first, second)? as i64,
            Call::JoinThread => self.join_thread(first as u32 as usize)?.into(),
            Call::ExitThread => return Ok(Reply::End(ThreadEnd::ThreadExit(first as i32))),
        }))
    }

    pub fn open(&self, path: &[u8], flags: u32, mode: u32) -> Result<Descriptor> {
        if self.settings.is_fat32 && flags & open::TRUNCATE != 0 && path != b"/dev/null" {
            // The kernel has made the file by the time that it finds it cannot empty it.
            return self.namespace.open(path, flags & !open::TRUNCATE, mode).and(Err(Errno::NOSYS));
        }
        self.namespace.open(path, flags, mode)
    }

    fn make_pipe(&self, address: u64) -> Result<()> {
        let mut handles = self.pipe_handles.lock().unwrap();
        if handles.free_slots() < 2 {
            return Err(Errno::MFILE);
        }
        self.memory.write(address, [-1; 2])?;
        let [reader, writer] = Descriptor::pipe()?;
        self.memory.write(address, [handles.add(reader)?, handles.add(writer)?])
    }

    /// A call as `--trace` shows it.
    fn spell(&self, call: Call, arguments: [u64; 6]) -> String {
        let mut words = call.signature().split(['(', ',', ' ', ')']).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let spell_argument = |(parameter, value): (&str, u64)| match parameter {
            "path" if let Ok(path) = self.memory.string(value, PATH_SIZE) => {
                format!("\"{}\"", path.escape_ascii())
            }
            "path" | "address" | "flags" | "argument" => format!("{value:#x}"),
            "mode" => format!("{value:#o}"),
            "count" | "offset" => (value as i64).to_string(),
            _ => (value as i32).to_string(),
        };
        format!("{name}({})", words.zip(arguments).map(spell_argument).collect::<Vec<_>>().join(", "))
    }
}
