//! The files of a unit. Asking the host can cost milliseconds, so it is asked about each path once.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, HashMap, Host, HostError, Name, SourceText, normalize_path};

use crate::{Dependency, EMBEDDED_FOLDER, Options};

embcc_base::define_id! {
    /// A file in [`Headers`].
    pub(crate) struct HeaderId, "header"
}

/// A file that has been read, the main file among them.
pub(crate) struct Header {
    pub path: String,
    pub text: SourceText,
    /// While this macro is defined, including the file does nothing.
    pub guard: Option<Name>,
    pub was_included: bool,
    pub is_system: bool,
    /// Whether its text is from [`Options::shared_headers`], if there are any.
    pub is_shared: bool,
}

impl Header {
    /// Its path up to the last slash and with that.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)]
    }
}

/// A folder of the search path.
pub(crate) struct Folder<'a> {
    pub path: &'a str,
    pub is_system: bool,
}

pub(crate) struct Headers<'a> {
    pub folders: Vec<Folder<'a>>,
    /// Where the search for `<name>` starts in `folders`.
    pub first_angled: usize,
    /// The files that have said `#pragma once`.
    pub once: Vec<HeaderId>,
    files: Vec<Header>,
    by_path: HashMap<String, Option<HeaderId>>,
    identities: HashMap<HeaderId, Option<FileInfo>>,
}

impl<'a> Headers<'a> {
    pub fn new(options: &Options<'a>) -> Self {
        let paths = |list: &'a [String]| list.iter().map(|path| trim_folder(path));
        let embedded = options.embedded_headers.map(|_| EMBEDDED_FOLDER);
        let system = paths(options.system_folders).chain(embedded).chain(paths(options.after_folders));
        // A system folder keeps its place and its status even if `-I` names it too.
        let user = paths(options.include_folders).filter(|path| system.clone().all(|other| other != *path));
        let mut folders: Vec<_> =
            paths(options.quote_folders).map(|path| Folder { path, is_system: false }).collect();
        let first_angled = folders.len();
        for (path, is_system) in user.map(|path| (path, false)).chain(system.clone().map(|path| (path, true)))
        {
            if folders[first_angled..].iter().all(|folder| folder.path != path) {
                folders.push(Folder { path, is_system });
            }
        }
        let (by_path, identities) = Default::default();
        Self { folders, first_angled, once: Vec::new(), files: Vec::new(), by_path, identities }
    }

    /// Adds a file that is already in memory. The first is the main file.
    pub fn add(&mut self, path: &str, text: SourceText, options: &Options) -> HeaderId {
        let id = self.push(path, normalize(text, options.trigraphs), false);
        self.by_path.insert(path.into(), Some(id));
        id
    }

    /// An empty file in place of a header that is yet to be made. No search finds it.
    pub fn stand_in(&mut self, name: &str) -> HeaderId {
        let known = self.files.iter().position(|file| file.path == name && file.text.is_empty());
        known.map_or_else(|| self.push(name, Vec::new().into(), false), |index| HeaderId(index as u32))
    }

    fn push(&mut self, path: &str, text: SourceText, is_shared: bool) -> HeaderId {
        let id = HeaderId(self.files.len() as u32);
        self.files.push(Header {
            path: path.into(),
            text,
            guard: None,
            was_included: false,
            is_system: false,
            is_shared,
        });
        id
    }

    pub fn main_path(&self) -> &str {
        &self.files[0].path
    }

    /// The file at `path`, if there is one.
    pub fn open(
        &mut self,
        path: &str,
        host: &dyn Host,
        options: &Options,
    ) -> Result<Option<HeaderId>, HostError> {
        if let Some(known) = self.by_path.get(path) {
            return Ok(*known);
        }
        let read = || {
            let text = match embedded_name(path) {
                Some(name) => options
                    .embedded_headers
                    .and_then(|find| find(&normalize_path(name.trim_start_matches('/')))),
                None => match host.read_file(path) {
                    Ok(bytes) => Some(bytes.into()),
                    Err(HostError::NotFound | HostError::IsFolder) => None,
                    Err(error) => return Err(error),
                },
            };
            Ok(text.map(|text| normalize(text, options.trigraphs)))
        };
        let text = options.shared_headers.map_or_else(read, |shared| shared.text(path, read))?;
        let id = text.map(|text| self.push(path, text, true));
        self.by_path.insert(path.into(), id);
        Ok(id)
    }

    /// Whether the file has said `#pragma once`, under this path or another.
    pub fn is_once(&mut self, id: HeaderId, host: &dyn Host) -> bool {
        let Self { files, identities, once, .. } = self;
        let file = |id: HeaderId| &files[id.0 as usize];
        let mut identity = |id| identities.entry(id).or_insert_with(|| host.probe(&file(id).path)).clone();
        once.iter().any(|other| {
            *other == id || *file(*other).text == *file(id).text && identity(*other) == identity(id)
        })
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        let included =
            self.files[1..].iter().filter(|file| file.was_included && embedded_name(&file.path).is_none());
        included.map(|file| Dependency { path: file.path.clone(), is_system: file.is_system }).collect()
    }
}

impl core::ops::Index<HeaderId> for Headers<'_> {
    type Output = Header;

    fn index(&self, id: HeaderId) -> &Header {
        &self.files[id.0 as usize]
    }
}

impl core::ops::IndexMut<HeaderId> for Headers<'_> {
    fn index_mut(&mut self, id: HeaderId) -> &mut Header {
        &mut self.files[id.0 as usize]
    }
}

fn trim_folder(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" => path,
        "." => "",
        trimmed => trimmed,
    }
}

fn embedded_name(path: &str) -> Option<&str> {
    path.strip_prefix(EMBEDDED_FOLDER)?.strip_prefix('/')
}

/// Drops a UTF-8 mark, and replaces trigraphs and lone carriage returns that end lines. Nearly every file is
/// returned as it is.
fn normalize(text: SourceText, trigraphs: bool) -> SourceText {
    let mut rest = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text);
    let returns_end_lines = memchr::memchr(b'\n', rest).is_none() && rest.contains(&b'\r');
    let has_trigraphs = trigraphs && memchr::memmem::find(rest, b"??").is_some();
    if rest.len() == text.len() && !returns_end_lines && !has_trigraphs {
        return text;
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let trigraph = match rest {
            [b'?', b'?', last, ..] if trigraphs => b"=(/)'<!>-".iter().position(|known| known == last),
            _ => None,
        };
        let (byte, after) = match trigraph {
            Some(index) => (b"#[\\]^{|}~"[index], &rest[3..]),
            None if returns_end_lines && *first == b'\r' => (b'\n', tail),
            None => (*first, tail),
        };
        bytes.push(byte);
        rest = after;
    }
    bytes.into()
}
