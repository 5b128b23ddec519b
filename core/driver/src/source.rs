//! The sources that a translation starts from.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Host, SourceText};

/// What a source is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C (`.c`).
    C,
    /// C that has been preprocessed, so that `-D` and `-include` do not apply (`.i`).
    PreprocessedC,
    /// Assembly in GNU syntax (`.s`).
    Assembly,
    /// Assembly that goes through the C preprocessor first (`.S`).
    AssemblyWithPreprocessor,
    /// Assembly for x86-64 in NASM's syntax (`.asm`).
    Nasm,
    /// The text of EmbCC's IR (`.ir`).
    Ir,
}

impl Language {
    /// The language that the suffix of `path` stands for.
    pub fn of_path(path: &str) -> Option<Self> {
        Some(match split_suffix(path).1 {
            "c" => Self::C,
            "i" => Self::PreprocessedC,
            "s" => Self::Assembly,
            "S" | "sx" => Self::AssemblyWithPreprocessor,
            "asm" | "nasm" => Self::Nasm,
            "ir" => Self::Ir,
            _ => return None,
        })
    }

    pub(crate) fn is_assembly(self) -> bool {
        matches!(self, Self::Assembly | Self::AssemblyWithPreprocessor | Self::Nasm)
    }
}

/// One source file.
#[derive(Clone)]
pub struct Source {
    /// Names the source in diagnostics and `__FILE__`; headers in quotes are looked for beside it.
    pub path: String,
    /// What it is written in.
    pub language: Language,
    pub(crate) text: Option<SourceText>,
}

impl Source {
    /// A file to be read from the host. It is C unless its suffix names another language.
    pub fn file(path: impl Into<String>) -> Self {
        let path = path.into();
        Self { language: Language::of_path(&path).unwrap_or(Language::C), path, text: None }
    }

    /// Text that need not be in any file, such as an editor's buffer.
    pub fn text(path: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self { text: Some(text.into().into()), ..Self::file(path) }
    }
}

/// The bytes of a file, or the message that says why not.
pub(crate) fn read_file(host: &dyn Host, path: &str) -> Result<Vec<u8>, String> {
    host.read_file(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn view_file(host: &dyn Host, path: &str) -> Result<embcc_base::FileView, String> {
    host.view_file(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &str, error: &embcc_base::HostError) -> String {
    format!("cannot read '{path}': {error}")
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path without its suffix, and the suffix without its dot.
pub(crate) fn split_suffix(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, suffix)| !suffix.contains('/')).unwrap_or((path, ""))
}
