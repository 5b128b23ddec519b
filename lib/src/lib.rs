//! The headers, C library and compiler runtime that EmbCC embeds.
//!
//! There is no prebuilt library: a link asks which *member* (source file) defines each symbol it
//! lacks, and compiles just those. The tables are made by the build script and sorted, so a look-up is a
//! binary search and nothing happens at start-up.
//!
//! Files lie in layers. From the most particular to the least: `os/SYSTEM/MACHINE`, `os/SYSTEM`,
//! `arch/MACHINE`, then the portable folders. The first layer that has a name provides it. A machine's
//! `unsuited.txt` names the portable folders that it does without.
//!
//! ```
//! let library = embcc_lib::Library::new("linux", "x86_64");
//! assert_eq!(library.header("stdio.h").unwrap().path, "include/stdio.h");
//! assert_eq!(library.member_defining(b"_start").unwrap().path, "os/linux/x86_64/entry.s");
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod stored;

use alloc::borrow::Cow;

use stored::Stored;

include!(concat!(env!("OUT_DIR"), "/index.rs"));

#[rustfmt::skip]
const COMPILER_HEADERS: &[&str] = &[
    "bits/features.h", "float.h", "iso646.h", "limits.h", "stdalign.h", "stdarg.h", "stdatomic.h",
    "stdbool.h", "stdckdint.h", "stddef.h", "stdint.h", "stdnoreturn.h", "tgmath.h",
];

/// An embedded header or member.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct File {
    /// Where it lies in the library; no two files share a path. A member's ends in `.c` (GNU C17),
    /// `.s` (assembly) or `.S` (assembly to preprocess).
    pub path: &'static str,
    /// The one system and the one architecture that it serves, if it does not serve all.
    layer: &'static (Option<&'static str>, Option<&'static str>),
    stored: Stored,
}

impl File {
    /// Its contents.
    pub fn source(&self) -> Cow<'static, str> {
        self.stored.text()
    }

    /// The length of its contents.
    pub fn size(&self) -> usize {
        self.stored.size()
    }
}

/// Says that a file provides a name.
struct Entry {
    name: &'static str,
    file: u16,
}

impl Entry {
    fn is_for_compiler(&self) -> bool {
        let (system, architecture) = self.file().layer;
        let is_intrinsics = architecture.is_some() && self.name.ends_with(".h") && !self.name.contains('/');
        system.is_some() || is_intrinsics || COMPILER_HEADERS.contains(&self.name)
    }

    fn file(&self) -> &'static File {
        &FILES[usize::from(self.file)]
    }
}

/// The library as one target sees it.
#[derive(Clone, Copy, Debug)]
pub struct Library<'a> {
    system: &'a str,
    architecture: &'a str,
    avoided: Option<&'a str>,
    is_freestanding: bool,
}

impl<'a> Library<'a> {
    /// The library for a system and an architecture, as the target database names them.
    pub const fn new(system: &'a str, architecture: &'a str) -> Self {
        Self { system, architecture, avoided: None, is_freestanding: false }
    }

    /// The library without the files that hold this text, so that more portable ones take their place.
    #[must_use]
    pub const fn avoiding(self, text: Option<&'a str>) -> Self {
        Self { avoided: text, ..self }
    }

    /// The library for a system that has a C library of its own: no members, and only the headers that go with a compiler.
    #[must_use]
    pub const fn freestanding(self) -> Self {
        Self { is_freestanding: true, ..self }
    }

    /// The header that a program's `#include <name>` means.
    pub fn header(self, name: &str) -> Option<&'static File> {
        self.find(HEADERS, name.as_bytes())
    }

    /// The header that `#include` means while a member is compiled: a private one, else a public
    /// one. The answer depends neither on the including file nor on the kind of quotes.
    pub fn member_include(self, name: &str) -> Option<&'static File> {
        self.find(PRIVATE_HEADERS, name.as_bytes()).or_else(|| self.header(name))
    }

    /// The member to compile for an undefined symbol.
    ///
    /// A member may define several symbols, and a program may define any of them itself, so the
    /// linker must let every other definition win over a member's.
    pub fn member_defining(self, symbol: &[u8]) -> Option<&'static File> {
        self.find(SYMBOLS, symbol)
    }

    /// Every public header with its include name, sorted by name.
    pub fn headers(self) -> impl Iterator<Item = (&'static str, &'static File)> {
        self.visible(HEADERS)
    }

    /// Every private header with its include name, sorted by name.
    pub fn private_headers(self) -> impl Iterator<Item = (&'static str, &'static File)> {
        self.visible(PRIVATE_HEADERS)
    }

    /// Every symbol with the member that defines it, sorted by symbol.
    pub fn symbols(self) -> impl Iterator<Item = (&'static str, &'static File)> {
        self.visible(SYMBOLS)
    }

    /// Every member that some symbol leads to, sorted by path.
    pub fn members(self) -> impl Iterator<Item = &'static File> {
        let mut is_member = [false; FILES.len()];
        for entry in self.entries(SYMBOLS) {
            is_member[usize::from(entry.file)] = true;
        }
        FILES.iter().zip(is_member).filter_map(|(file, is_member)| is_member.then_some(file))
    }

    fn has(self, entry: &Entry) -> bool {
        let (system, architecture) = entry.file().layer;
        system.is_none_or(|system| system == self.system)
            && architecture.is_none_or(|architecture| architecture == self.architecture)
            && (!self.is_freestanding || entry.is_for_compiler())
            && !UNSUITED.iter().any(|(machine, folder)| {
                *machine == self.architecture && entry.file().path.starts_with(folder)
            })
            && self.avoided.is_none_or(|text| !entry.file().source().contains(text))
    }

    /// Entries of one name are adjacent, the most particular layer first.
    fn find(self, table: &'static [Entry], name: &[u8]) -> Option<&'static File> {
        let first = table.partition_point(|entry| entry.name.as_bytes() < name);
        let mut named = table[first..].iter().take_while(|entry| entry.name.as_bytes() == name);
        named.find(|entry| self.has(entry)).map(Entry::file)
    }

    fn entries(self, table: &'static [Entry]) -> impl Iterator<Item = &'static Entry> {
        table
            .chunk_by(|left, right| left.name == right.name)
            .filter_map(move |named| named.iter().find(|entry| self.has(entry)))
    }

    fn visible(self, table: &'static [Entry]) -> impl Iterator<Item = (&'static str, &'static File)> {
        self.entries(table).map(|entry| (entry.name, entry.file()))
    }
}

/// The file with this [`File::path`], whatever targets it serves.
pub fn file(path: &str) -> Option<&'static File> {
    FILES.binary_search_by_key(&path, |file| file.path).ok().map(|index| &FILES[index])
}
