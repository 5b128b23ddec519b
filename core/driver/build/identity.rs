//! The toolchain's identity: a hash of the sources of this crate and of the EmbCC crates that it uses.
//!
//! Only what decides the output is hashed, so the identity is the same for every host, profile and Rust version.
//! Files are named by package, and carriage returns are dropped, so it is also the same for a checkout with CRLF
//! and for packaged crates, which lie side by side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

const SOURCE_SUFFIXES: &[&str] = &["c", "css", "h", "html", "inc", "js", "ld", "rs", "s", "S"];
const OTHER_FOLDERS: &[&str] = &["benches", "examples", "target", "tests"];

/// The identity of the driver in the folder `driver`. `watch` is told of each path on which it depends.
pub fn of(driver: &Path, watch: &mut dyn FnMut(&Path)) -> io::Result<String> {
    let manifest = fs::read_to_string(driver.join("Cargo.toml"))?;
    let lines = manifest.lines().filter(|line| !line.starts_with('#'));
    let words =
        lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter)));
    let mut walk = Walk { hasher: Sha256::new(), watch };
    for package in BTreeSet::from_iter(words.filter(|word| word.starts_with("embcc-"))) {
        let missing = || io::Error::other(format!("cannot find the sources of {package}"));
        walk.folder(package, &folder_of(package, driver).ok_or_else(missing)?, OTHER_FOLDERS)?;
    }
    Ok(format!("{:x}", walk.hasher.finalize()))
}

/// Looks where a registry, `cargo vendor` and the repository put a crate.
fn folder_of(package: &str, driver: &Path) -> Option<PathBuf> {
    if package == env!("CARGO_PKG_NAME") {
        return Some(driver.into());
    }
    let (short, version) = (package.trim_start_matches("embcc-"), env!("CARGO_PKG_VERSION"));
    let places = [
        format!("../{package}-{version}"),
        format!("../{package}"),
        format!("../{short}"),
        format!("../arch/{short}"),
        format!("../../{short}"),
    ];
    places.into_iter().map(|place| driver.join(place)).find(|folder| folder.join("Cargo.toml").is_file())
}

struct Walk<'a> {
    hasher: Sha256,
    watch: &'a mut dyn FnMut(&Path),
}

impl Walk<'_> {
    fn folder(&mut self, name: &str, folder: &Path, skipped: &[&str]) -> io::Result<()> {
        let entries =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        for entry in entries.collect::<io::Result<BTreeSet<String>>>()? {
            let (name, path) = (format!("{name}/{entry}"), folder.join(&entry));
            let is_source =
                entry.rsplit_once('.').is_some_and(|(_, suffix)| SOURCE_SUFFIXES.contains(&suffix));
            if entry.starts_with('.') || skipped.contains(&entry.as_str()) || !is_source && !path.is_dir() {
                continue;
            }
            (self.watch)(&path);
            if path.is_dir() {
                self.folder(&name, &path, &[])?;
            } else {
                let mut text = fs::read(&path)?;
                text.retain(|byte| *byte != b'\r');
                self.hasher.update(format!("{name} {}\n", text.len()));
                self.hasher.update(text);
            }
        }
        Ok(())
    }
}
