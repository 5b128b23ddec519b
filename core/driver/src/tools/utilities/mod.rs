//! The tools that stand in for GNU's binary utilities. Each takes ELF files, and archives of them.

pub(super) mod copy;
pub(super) mod dump;
pub(super) mod list;

use alloc::format;
use alloc::string::String;

use embcc_obj::FormatError;
use embcc_obj::archive::{Archive, is_archive};
use embcc_obj::elf::Tables;

use crate::session::Failure;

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
