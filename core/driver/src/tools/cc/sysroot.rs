//! `embcc sysroot`: the embedded headers and library as files, for editors and for other toolchains.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_obj::archive::write_archive;
use embcc_targets::Target;

use super::command::Command;
use crate::Input;
use crate::link::library::BuiltInLibrary;
use crate::options::{Argument, Stage};
use crate::session::{Failure, OutputFile, Session, cannot_write};
use crate::translate::library_of;

/// Makefiles name these, although `libc.a` has everything.
const EMPTY_LIBRARIES: [&str; 2] = ["m", "gcc"];

pub(in crate::tools) fn run(
    session: &mut Session,
    arguments: Vec<Argument>,
    default_target: &'static Target,
) -> Result<(), Failure> {
    let command = Command::new(session, arguments, default_target)?;
    let [Input::File(root)] = &command.link.inputs[..] else {
        return Err(Failure::Usage("name one folder to write the headers and the library in".into()));
    };
    let headers = library_of(command.options.target()).headers();
    let mut files: Vec<(String, Vec<u8>)> = headers
        .map(|(name, header)| (format!("include/{name}"), header.source().as_bytes().into()))
        .collect();
    if command.stage == Stage::Link {
        let library = BuiltInLibrary::new(session.host, &command.options, &command.link.options, true);
        let empty = write_archive(&[], false).map_err(|error| Failure::Error(error.0))?;
        files.push(("lib/libc.a".into(), library.archive().map_err(Failure::Error)?));
        files.extend(EMPTY_LIBRARIES.map(|name| (format!("lib/lib{name}.a"), empty.clone())));
    }
    let mut outputs = Vec::new();
    for (name, bytes) in files {
        let path = format!("{root}/{name}");
        // A file that is left alone makes nothing that depends on it out of date.
        if session.host.read_file(&path).is_ok_and(|old| old == bytes) {
            continue;
        }
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        session.host.create_folder(folder).map_err(|error| cannot_write(folder, &error))?;
        outputs.push(OutputFile::plain(path, bytes));
    }
    session.write_outputs(&outputs)
}
