//! Paths as text: nothing here asks a host.

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;

/// Resolves `.`, `..` and repeated slashes.
pub fn normalize_path(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}

/// Replaces the starts of paths, as `-ffile-prefix-map` does. As in GCC, a prefix need not end at a slash, and
/// the last one added that fits is used.
#[derive(Clone, Debug, Default)]
pub struct PrefixMap(Vec<(String, String)>);

impl PrefixMap {
    /// Changes no path.
    pub const EMPTY: &Self = &Self(Vec::new());

    /// Makes paths that start with `old` start with `new`.
    pub fn add(&mut self, old: &str, new: &str) {
        self.0.push((old.into(), new.into()));
    }

    /// What `path` becomes.
    pub fn apply<'path>(&self, path: &'path str) -> Cow<'path, str> {
        let mapped = self.0.iter().rev().find_map(|(old, new)| Some(new.clone() + path.strip_prefix(old)?));
        mapped.map_or(Cow::Borrowed(path), Cow::Owned)
    }
}
