//! The program, called the guest, runs natively inside this process, at the addresses that EmbLinkOS would give
//! it. Its system calls and its faults arrive as signals ([`cpu`], [`filter`]) and are answered as the kernel
//! would answer them ([`calls`]). A guest thread is a Linux thread, and a guest's child is a fork.
//!
//! This keeps a mistaken program from harming the desktop. It is no sandbox for a hostile one, which shares our
//! address space.

mod calls;
mod command;
mod cpu;
mod descriptor;
mod elf;
mod filter;
mod memory;
mod namespace;
mod process;
mod program;
mod spawn;
mod table;
mod threads;

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use embcc_obj::embx::Capabilities;
use rustix::io::Errno;

use command::Command;
use descriptor::Descriptor;
use namespace::Namespace;
use process::Launch;
use program::{Image, StartPage};
use table::Table;
use threads::ThreadEnd;

/// EmbLinkOS's error numbers are Linux's.
type Result<T> = std::result::Result<T, Errno>;

/// The statuses of `env` and the shells, which few programs use for themselves.
const OWN_FAILURE: u8 = 125;
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

pub(crate) fn main() -> ExitCode {
    match start() {
        Ok(status) => ExitCode::from(status),
        Err((status, message)) => {
            report(format_args!("error: {message}"));
            ExitCode::from(status)
        }
    }
}

/// Writes a line in one call and takes no lock, since another thread might hold it across a fork.
fn report(message: impl Display) {
    // With standard error gone there is nobody to tell.
    let _ = rustix::io::write(std::io::stderr(), format!("embrun: {message}\n").as_bytes());
}

/// Linux's words for an error, without its number.
fn describe(error: impl Into<std::io::Error>) -> String {
    error.into().to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

fn start() -> std::result::Result<u8, (u8, String)> {
    let Some(command) = Command::parse().map_err(|error| (OWN_FAILURE, error.to_string()))? else {
        return Ok(0);
    };
    let name = command.program.display().to_string();
    let cannot_run = |reason: &dyn Display| (CANNOT_RUN, format!("{name}: {reason}"));

    let root = command.root.as_deref();
    let namespace = Namespace::new(root).map_err(|error| {
        (OWN_FAILURE, format!("{}: {}", root.unwrap_or(Path::new("/")).display(), describe(error)))
    })?;
    let file =
        std::fs::File::open(&command.program).and_then(|file| program::read(&file)).map_err(|error| {
            let status = if error.kind() == std::io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN };
            (status, format!("{name}: {}", describe(error)))
        })?;
    let image = Image::load(file, [Capabilities::ALL; 2], &namespace)
        .map_err(|refusal| cannot_run(&refusal.reason))?;

    let own_path = as_guest_sees(&command.program, root).unwrap_or(command.program);
    let arguments = [own_path.into_os_string()].into_iter().chain(command.arguments);
    let arguments: Vec<_> = arguments.map(OsString::into_vec).collect();
    let mut variables = command.environment;
    let folder = as_guest_sees(Path::new("."), root).unwrap_or_else(|| "/".into());
    variables.entry("PWD".into()).or_insert(folder.into());
    let environment: Vec<_> =
        variables.into_iter().map(|(name, value)| [name.into_vec(), value.into_vec()].join(&b'=')).collect();
    let start_page = StartPage::new(&arguments, Some(&environment)).map_err(|limit| cannot_run(&limit))?;

    let mut descriptors = Table::default();
    for stream in 0..3 {
        descriptors.add(Descriptor::Console(stream)).expect("the table is empty");
    }
    let unsupported = |error| (OWN_FAILURE, format!("cannot intercept system calls: {}", describe(error)));
    cpu::intercept().map_err(unsupported)?;
    let launch =
        Launch { name: name.clone(), settings: command.settings, image, start_page, namespace, descriptors };
    let end = launch.run().map_err(|reason| cannot_run(&reason))?;
    let status = end.status();

    // Linux keeps eight bits of a status, and a failure must not turn into a success.
    Ok(u8::try_from(status).unwrap_or_else(|_| {
        if !matches!(end, ThreadEnd::Fault(_)) {
            report(format_args!("{name}: exit status {status}"));
        }
        if status as u8 == 0 { u8::MAX } else { status as u8 }
    }))
}

/// The absolute path by which the guest reaches a file of the desktop, if it can.
fn as_guest_sees(path: &Path, root: Option<&Path>) -> Option<PathBuf> {
    let Some(root) = root else {
        return env::current_dir().ok().map(|folder| folder.join(path).components().collect());
    };
    let inside = path.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned();
    Some(Path::new("/").join(inside).components().collect())
}
