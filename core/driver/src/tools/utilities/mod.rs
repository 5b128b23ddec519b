//! The tools that stand in for GNU's binary utilities. Each takes ELF files, and archives of them.

pub(super) mod copy;
pub(super) mod dump;
pub(super) mod list;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_binutils::{format_named, format_names};
use embcc_obj::FormatError;
use embcc_obj::archive::{Archive, is_archive};
use embcc_obj::elf::Tables;

use crate::session::{Failure, Session};

fn in_file(path: &str) -> impl Fn(FormatError) -> Failure {
    move |error| Failure::in_file(path, &error)
}

type Visit<'a> = &'a mut dyn FnMut(&Tables, Option<&str>) -> Result<(), Failure>;

/// Shows `visit` the file, or else each member of the archive with its name.
fn each_object(path: &str, bytes: &[u8], visit: Visit) -> Result<(), Failure> {
    if !is_archive(bytes) {
        return visit(&Tables::read(bytes).map_err(in_file(path))?, None);
    }
    for member in Archive::parse(bytes).and_then(|archive| archive.members()).map_err(in_file(path))? {
        let name = String::from_utf8_lossy(member.name);
        visit(&Tables::read(member.data).map_err(in_file(&format!("{path}({name})")))?, Some(&name))?;
    }
    Ok(())
}

type Describe<'a> = &'a mut dyn FnMut(&str, &[u8], &mut Vec<u8>) -> Result<(), Failure>;

/// Prints what `describe` makes of each file's path and bytes.
fn print_each(session: &Session, paths: &[String], describe: Describe) -> Result<(), Failure> {
    let mut result = Ok(());
    for path in paths {
        let mut text = Vec::new();
        let described = session.read_file(path).and_then(|bytes| describe(path, &bytes, &mut text));
        session.print(text)?;
        if let Err(failure) = described {
            result = Err(session.report_failure(&failure));
        }
    }
    result
}

/// Takes the name of an input's format. An ELF file says its own, so only `binary` tells anything.
fn is_raw_format(name: &str) -> Result<bool, Failure> {
    if name == "binary" || format_named(name).is_some() {
        return Ok(name == "binary");
    }
    Err(Failure::unknown("format", name, format_names().chain(["binary"])))
}
