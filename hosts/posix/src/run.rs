//! `embcc run`: builds a program and runs it, on this machine or in QEMU.
//!
//! The program inherits the standard streams, and its status becomes ours. An emulated board's console is QEMU's
//! standard input and output; the status and reports of faults come by semihosting, or else over the console.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{self, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use embcc_base::Host;
use embcc_driver::tools::{self, Runnable};
use embcc_driver::{Board, ExecutableFormat};

use crate::{SIGNAL_BASE, complain, temporary};

const STATUS_OF_FAULT: u8 = 139;
const WAKING_PERIOD: Duration = Duration::from_millis(50);

/// What QEMU says of a board whose timer or network port is left alone.
const NOISE: [&str; 2] = ["Timer with period zero, disabling", "has no peer"];

/// Takes the words after `run`.
pub fn run(host: &dyn Host, words: Vec<String>) -> u8 {
    let program = match tools::build_to_run(host, words, crate::default_target()) {
        Ok(program) => program,
        Err(status) => return status,
    };
    let status = match program.board {
        Some(board) => emulate(&program, board),
        None => run_here(&program),
    };
    status.unwrap_or_else(|text| {
        complain(&text);
        1
    })
}

fn run_here(program: &Runnable) -> Result<u8, String> {
    let triple = program.target.triple;
    if program.target.system.executable_format == ExecutableFormat::Embx {
        return Err(format!("a program for '{triple}' cannot run here; build it and use embrun"));
    } else if program.target.system.name != std::env::consts::OS {
        return Err(format!("a program for '{triple}' cannot run here; name a board with --board"));
    }
    let mut file = TemporaryFile::holding(&program.image)?;
    let (name, arguments) = (&program.arguments[0], &program.arguments[1..]);
    let status = if triple == crate::default_target().triple {
        let child = crate::child::end_with_us(Command::new(&file.path).arg0(name).args(arguments)).spawn();
        drop(file);
        child.and_then(crate::child::wait_for).map_err(|error| format!("cannot run the program: {error}"))?
    } else {
        let emulator = format!("qemu-{}", program.target.architecture.name);
        let mut command = Command::new(&emulator);
        command.arg("-0").arg(name).arg(file.lend()).args(arguments);
        crate::child::end_with_us(&mut command)
            .spawn()
            .and_then(crate::child::wait_for)
            .map_err(|error| failure(&emulator, "qemu-user", &error))?
    };
    if status.code().is_none() {
        complain(&format!("the program was ended by {status}"));
    }
    Ok(as_number(status))
}

fn failure(emulator: &str, package: &str, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => format!("cannot find '{emulator}'; on Debian it is in the package {package}"),
        _ => format!("cannot run '{emulator}': {error}"),
    }
}

fn emulate(program: &Runnable, board: &Board) -> Result<u8, String> {
    let family = board.core.family;
    let mut file = TemporaryFile::holding(&program.image)?;
    let mut command = Command::new(family.emulator);
    command.args(["-machine", board.emulated_as]).args(family.emulator_options);
    command.args(["-nodefaults", "-nic", "none", "-display", "none", "-monitor", "none", "-serial", "stdio"]);
    match family.has_semihosting {
        true => command.args(["-semihosting-config", "enable=on,target=native,userspace=on", "-kernel"]),
        false => command.stdout(Stdio::piped()).arg("-bios"),
    };
    command.arg(file.lend()).stderr(Stdio::piped());
    let failed = |error: io::Error| failure(family.emulator, family.emulator_package, &error);
    let mut child = crate::child::end_with_us(&mut command).spawn().map_err(failed)?;
    let (complaints, console) = (child.stderr.take(), child.stdout.take());
    let (finished, has_finished) = mpsc::channel::<()>();
    let (has_locked_up, relayed) = thread::scope(|scope| {
        // QEMU does not notice that some UARTs have begun to take input until something else wakes it.
        let child = &child;
        scope.spawn(move || {
            while has_finished.recv_timeout(WAKING_PERIOD) == Err(RecvTimeoutError::Timeout) {
                crate::child::wake(child);
            }
        });
        let _finished = finished;
        let relay = console.map(|console| {
            scope.spawn(move || {
                let status =
                    crate::console::relay(BufReader::new(console), &mut io::stdout(), &mut io::stderr());
                crate::child::stop(child);
                status
            })
        });
        (complaints.is_some_and(pass_on), relay.and_then(|relay| relay.join().ok()))
    });
    let status = child.wait().map_err(failed)?;
    if let Some(status) =
        relayed.transpose().map_err(|error| format!("cannot pass on the output: {error}"))?.flatten()
    {
        return Ok(status);
    } else if has_locked_up {
        complain("the processor locked up: it could not handle a fault");
        return Ok(STATUS_OF_FAULT);
    } else if status.code().is_none() {
        complain(&format!("{} was ended by {status}", family.emulator));
    }
    Ok(as_number(status))
}

/// Prints what matters of QEMU's standard error, to its end. Tells whether the processor locked up.
fn pass_on(complaints: ChildStderr) -> bool {
    let mut has_locked_up = false;
    for line in BufReader::new(complaints).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        has_locked_up |= line.contains("fatal: Lockup");
        if !NOISE.iter().any(|noise| line.ends_with(noise)) {
            drop(writeln!(io::stderr(), "{line}"));
        }
    }
    has_locked_up
}

fn as_number(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| SIGNAL_BASE + signal)).unwrap_or(1) as u8
}

/// A private executable file, removed when dropped.
struct TemporaryFile {
    path: PathBuf,
    /// Keeps it readable once it has no name.
    unnamed: Option<File>,
}

impl TemporaryFile {
    fn holding(bytes: &[u8]) -> Result<Self, String> {
        let folder = std::env::temp_dir();
        let write = || {
            let (mut file, path) = temporary::file_beside(&folder.join("program"), 0o700)?;
            let temporary = Self { path, unnamed: None };
            file.write_all(bytes).map(|()| temporary)
        };
        write().map_err(|error| format!("cannot write the program in '{}': {error}", folder.display()))
    }

    /// A path by which a child can read it. Where the system allows, the name goes now, so that even a killed run
    /// leaves nothing behind.
    fn lend(&mut self) -> PathBuf {
        let Ok(file) = File::open(&self.path) else { return self.path.clone() };
        let by_descriptor = PathBuf::from(format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()));
        if by_descriptor.exists() && temporary::remove(&self.path).is_ok() {
            self.unnamed = Some(file);
            return by_descriptor;
        }
        self.path.clone()
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        if self.unnamed.is_none() {
            drop(temporary::remove(&self.path));
        }
    }
}
