//! Computes the toolchain's identity, which build records carry: a hash of the sources of this crate and of the
//! EmbCC crates that it uses.
//!
//! Only what decides the output is hashed, so the identity is the same for every host, profile and Rust version.
//! Files are named by package, and carriage returns are dropped, so it is also the same for a checkout with CRLF
//! and for packaged crates, which lie side by side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

const SOURCE_SUFFIXES: &[&str] = &["c", "h", "ld", "rs", "s"];
const OTHER_FOLDERS: &[&str] = &["benches", "examples", "target", "tests"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let manifest = fs::read_to_string("Cargo.toml")?;
    let words = manifest.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter));
    let packages: BTreeSet<&str> = words.filter(|word| word.starts_with("embcc-")).collect();
    let mut hasher = Sha256::new();
    for package in packages {
        let Some(folder) = folder_of(package) else {
            println!(
                "cargo::warning=cannot find the sources of {package}: build records will not identify them"
            );
            println!("cargo::rustc-env=EMBCC_TOOLCHAIN_IDENTITY=unknown");
            return Ok(());
        };
        hash_sources(&mut hasher, package, &folder, OTHER_FOLDERS)?;
    }
    println!("cargo::rustc-env=EMBCC_TOOLCHAIN_IDENTITY={:x}", hasher.finalize());
    Ok(())
}

/// Looks where a registry, `cargo vendor` and the repository put a crate.
fn folder_of(package: &str) -> Option<PathBuf> {
    let (short, version) = (package.trim_start_matches("embcc-"), env!("CARGO_PKG_VERSION"));
    let places = [
        format!("../{package}-{version}"),
        format!("../{package}"),
        format!("../{short}"),
        format!("../arch/{short}"),
        format!("../../{short}"),
    ];
    let own = (package == env!("CARGO_PKG_NAME")).then(|| PathBuf::from("."));
    own.or_else(|| places.into_iter().map(PathBuf::from).find(|folder| folder.join("Cargo.toml").is_file()))
}

fn hash_sources(hasher: &mut Sha256, name: &str, folder: &Path, skipped: &[&str]) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    for entry in entries.collect::<io::Result<BTreeSet<String>>>()? {
        let (name, path) = (format!("{name}/{entry}"), folder.join(&entry));
        let is_source = entry.rsplit_once('.').is_some_and(|(_, suffix)| SOURCE_SUFFIXES.contains(&suffix));
        if entry.starts_with('.') || skipped.contains(&entry.as_str()) || !is_source && !path.is_dir() {
            continue;
        }
        println!("cargo::rerun-if-changed={}", path.display());
        if path.is_dir() {
            hash_sources(hasher, &name, &path, &[])?;
        } else {
            let mut text = fs::read(&path)?;
            text.retain(|byte| *byte != b'\r');
            hasher.update(format!("{name} {}\n", text.len()));
            hasher.update(text);
        }
    }
    Ok(())
}
