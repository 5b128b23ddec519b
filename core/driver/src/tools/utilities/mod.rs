//! The tools that stand in for GNU's binary utilities. Each takes ELF files and archives of them, and those that
//! need no symbols take Intel HEX and S-records too.

pub(super) mod copy;
pub(super) mod dump;
pub(super) mod list;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::saved::{IS_UTF_16, text_start};
use embcc_binutils::{format_names, tables_of_records};
use embcc_obj::archive::{Archive, is_archive};
use embcc_obj::elf::{Parts, Tables};
use embcc_obj::flash::Records;
use embcc_obj::{Format, FormatError};
use embcc_targets::TARGETS;

use super::ld::DEFAULT_OUTPUT;
use crate::options::{Argument, Key};
use crate::session::{Failure, Session};

fn in_file(path: &str) -> impl Fn(FormatError) -> Failure {
    move |error| Failure::in_file(path, &error)
}

/// For an image, which says nothing of its machine.
fn any_machine() -> Format {
    Format { is_64_bit: false, ..Format::of(TARGETS[0]) }
}

/// Reads ELF, Intel HEX or S-records.
fn read_any(bytes: &[u8], parts: Parts) -> Result<Tables<'_>, FormatError> {
    match Records::read(bytes)? {
        Some(records) => Ok(tables_of_records(bytes, records, 0, any_machine())),
        None if text_start(bytes).is_none() && bytes.iter().take(4).any(|byte| b":S".contains(byte)) => {
            Err(FormatError(format!("it {IS_UTF_16}")))
        }
        None => Tables::read_parts(bytes, parts),
    }
}

type Visit<'a> = &'a mut dyn FnMut(&Tables, Option<&str>) -> Result<(), Failure>;

/// Shows `visit` the file, or else each member of the archive with its name.
fn each_object(path: &str, bytes: &[u8], parts: Parts, visit: Visit) -> Result<(), Failure> {
    if !is_archive(bytes) {
        return visit(&read_any(bytes, parts).map_err(in_file(path))?, None);
    }
    for member in Archive::parse(bytes).and_then(|archive| archive.members()).map_err(in_file(path))? {
        let name = String::from_utf8_lossy(member.name);
        visit(
            &Tables::read_parts(member.data, parts).map_err(in_file(&format!("{path}({name})")))?,
            Some(&name),
        )?;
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

/// Takes the name of an input's format. The others show in the file, so only `binary` tells anything.
fn is_raw_format(name: &str) -> Result<bool, Failure> {
    let names = || format_names().chain(["binary", "ihex", "srec"]);
    if names().any(|known| known == name) {
        Ok(name == "binary")
    } else {
        Err(Failure::unknown("format", name, names()))
    }
}

/// The files that a listing tool is given, or else `a.out`. `apply` takes each option.
fn input_paths(
    arguments: Vec<Argument>,
    apply: &mut dyn FnMut(Key, String) -> Result<(), Failure>,
) -> Result<Vec<String>, Failure> {
    let mut paths = Vec::new();
    for argument in arguments {
        match argument {
            Argument::Input(path) => paths.push(path),
            Argument::Option { key, value } => apply(key, value)?,
        }
    }
    Ok(if paths.is_empty() { Vec::from([DEFAULT_OUTPUT.into()]) } else { paths })
}
