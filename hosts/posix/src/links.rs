//! `embcc install-links`: fills a folder with links to this program, under the names of the tools that it replaces.

use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs};

use embcc_base::{FileMode, Host};
use embcc_driver::Target;
use embcc_driver::tools::{USUAL_PREFIXES, gnu_names, own_names};

use crate::{PosixHost, complain, temporary};

const USAGE: &str = "usage: embcc install-links FOLDER [TARGET...]

Links GCC's names to embcc in FOLDER, for each TARGET, and writes embcc.cmake there. The target 'native' gives cc, ar
and the like. With no TARGET, it is that and the usual cross compilers.";
const NATIVE: &str = "native";
const TOOLCHAIN_FILE: (&str, &str) = ("embcc.cmake", include_str!("../embcc.cmake"));

/// Takes the words after `install-links`, and gives the status to exit with.
pub fn install_links(words: &[String]) -> u8 {
    install(words).inspect_err(|text| complain(text)).map_or(1, |()| 0)
}

fn install(words: &[String]) -> Result<(), String> {
    let Some((folder, targets)) =
        words.split_first().filter(|_| !words.iter().any(|word| word.starts_with('-')))
    else {
        return Err(USAGE.into());
    };
    let mut targets = Vec::from_iter(targets.iter().map(String::as_str));
    if targets.is_empty() {
        targets.extend(USUAL_PREFIXES.iter().chain(&[NATIVE]));
    } else if let Some(name) = targets.iter().find(|name| **name != NATIVE && Target::named(name).is_none()) {
        return Err(format!("'{name}' is not a target; 'embcc --help' lists them"));
    }
    let names = targets.iter().flat_map(|target| gnu_names(Some(*target).filter(|name| *name != NATIVE)));
    let paths = Vec::from_iter(names.chain(own_names()).map(|name| Path::new(folder).join(name)));
    let program = env::current_exe().and_then(fs::canonicalize);
    let program = program.map_err(|error| format!("cannot find this program: {error}"))?;

    // Nothing is touched unless everything can be.
    let is_embcc =
        |path: &Path| path.file_name().is_some_and(|name| own_names().any(|own| name == own.as_str()));
    let is_foreign = |path: &&std::path::PathBuf| {
        !is_embcc(path)
            && path.symlink_metadata().is_ok()
            && !fs::read_link(path).is_ok_and(|to| is_embcc(&to) || to == program)
    };
    if let Some(path) = paths.iter().find(is_foreign) {
        return Err(format!(
            "'{}' exists, and is not a link to embcc; choose another folder",
            path.display()
        ));
    }
    let in_folder = |error: io::Error| format!("cannot write in '{folder}': {error}");
    fs::create_dir_all(folder).map_err(in_folder)?;
    paths.iter().try_for_each(|path| link(&program, path)).map_err(in_folder)?;
    let (name, text) = TOOLCHAIN_FILE;
    let written = PosixHost.write_file(&format!("{folder}/{name}"), text.as_bytes(), FileMode::Plain);
    written.map_err(|error| in_folder(io::Error::other(error)))
}

/// A build that is running never finds the name missing. One of EmbCC's own programs stays as it is.
fn link(program: &Path, path: &Path) -> io::Result<()> {
    match symlink(program, path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_symlink() => {
            let ((), staged) = temporary::create_beside(path, |name| symlink(program, name))?;
            temporary::rename(&staged, path).inspect_err(|_| drop(temporary::remove(&staged)))
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}
