//! From a link's inputs to the files that they mean: `-l` is searched for, and a script that stands in for a library
//! gives way to what it names.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, FileView, Host, parallel_map};
use embcc_link::{Loading, files_named_by, is_shared_library};

use crate::source::{file_name, view_file};
use crate::{Input, LinkerOptions};

/// Reading fewer files than this does not pay for starting a thread.
const FILES_PER_THREAD: usize = 16;
/// How deep scripts that name libraries may lead.
const SCRIPT_DEPTH: u32 = 8;

/// What the options before an input say of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    pub(crate) whole_archive: bool,
    pub(crate) as_needed: bool,
    pub(crate) only_static: bool,
}

impl Mode {
    /// The mode after `input`.
    pub(crate) fn after(self, input: &Input) -> Self {
        match *input {
            Input::WholeArchive(whole_archive) => Self { whole_archive, ..self },
            Input::AsNeeded(as_needed) => Self { as_needed, ..self },
            Input::OnlyStatic(only_static) => Self { only_static, ..self },
            _ => self,
        }
    }
}

pub(crate) struct Found {
    pub(crate) path: String,
    pub(crate) bytes: FileView,
    pub(crate) mode: Mode,
    pub(crate) was_searched: bool,
}

/// The files of each input, and its mode.
pub(crate) fn read_all(
    host: &dyn Host,
    threads: usize,
    inputs: &[&Input],
    linker: &LinkerOptions,
) -> Vec<Result<(Vec<Found>, Mode), String>> {
    let with_mode = inputs.iter().scan(Mode::default(), |mode, input| {
        *mode = mode.after(input);
        Some((*input, *mode))
    });
    let read = |(): &mut (), (input, mode)| Ok((read(host, input, mode, linker, 0)?, mode));
    parallel_map(host, threads.min(inputs.len() / FILES_PER_THREAD), with_mode.collect(), || (), read)
}

fn read(
    host: &dyn Host,
    input: &Input,
    mode: Mode,
    linker: &LinkerOptions,
    depth: u32,
) -> Result<Vec<Found>, String> {
    let path = match input {
        Input::File(path) => path.clone(),
        Input::Library(name) => find_library(host, name, mode, linker)?,
        _ => return Ok(Vec::new()),
    };
    let bytes = view_file(host, &path)?;
    let Some(named) = files_named_by(&bytes) else {
        if is_shared_library(&bytes) && (mode.only_static || linker.loading == Loading::Static) {
            return Err(format!("'{path}' is a shared library, and the link is static"));
        }
        return Ok(Vec::from([Found {
            path,
            bytes,
            mode,
            was_searched: matches!(input, Input::Library(_)),
        }]));
    };
    if depth == SCRIPT_DEPTH {
        return Err(format!(
            "'{path}': scripts that name libraries nest deeper than the limit of {SCRIPT_DEPTH}"
        ));
    }
    let mut found = Vec::new();
    for (word, is_optional) in named {
        let beside = format!("{}{word}", &path[..path.len() - file_name(&path).len()]);
        let places = if word.starts_with('/') {
            [format!("{}{word}", linker.sysroot), word.clone()]
        } else {
            [beside, word.clone()]
        };
        let input =
            match (word.strip_prefix("-l"), places.into_iter().find(|place| host.probe(place).is_some())) {
                (Some(name), _) => Input::Library(name.into()),
                (None, Some(place)) => Input::File(place),
                (None, None) => Input::Library(format!(":{word}")),
            };
        found.extend(read(
            host,
            &input,
            Mode { as_needed: mode.as_needed || is_optional, ..mode },
            linker,
            depth + 1,
        )?);
    }
    Ok(found)
}

pub(crate) fn file_in(host: &dyn Host, folders: &[String], file: &str) -> Option<String> {
    let mut paths = folders.iter().map(|folder| format!("{}/{file}", folder.trim_end_matches('/')));
    paths.find(|path| matches!(host.probe(path), Some(FileInfo::File(_))))
}

/// A link that is dynamic anyway prefers the shared library of each folder. Any other takes one as a last resort.
pub(crate) fn find_library(
    host: &dyn Host,
    name: &str,
    mode: Mode,
    linker: &LinkerOptions,
) -> Result<String, String> {
    let (folders, shared) = (&linker.search_folders, format!("lib{name}.so"));
    let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), String::from);
    let may_share = !mode.only_static && linker.loading != Loading::Static;
    let either = |folder| {
        let folder = core::slice::from_ref(folder);
        let shared = (may_share && linker.loading.is_dynamic()).then(|| file_in(host, folder, &shared));
        shared.flatten().or_else(|| file_in(host, folder, &file))
    };
    folders.iter().find_map(either).map(Ok).unwrap_or_else(|| match file_in(host, folders, &shared) {
        Some(shared) if may_share => Ok(shared),
        Some(shared) => {
            Err(format!("cannot find '-l{name}': there is only '{shared}', and the link is static"))
        }
        None if folders.is_empty() => {
            Err(format!("cannot find '-l{name}': name the folder of '{file}' with -L"))
        }
        None => Err(format!("cannot find '-l{name}': '{file}' is not in {}", folders.join(", "))),
    })
}
