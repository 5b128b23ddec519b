//! Where things are, and a cache of folders that an interrupted run cannot spoil.
//!
//! Everything made or fetched goes under `target/xtask`. A cached folder is filled under another name and
//! renamed when complete, so one that exists is whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

/// A path in the repository.
pub fn repository(relative: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate is two folders below the root").join(relative)
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    repository("").join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// An empty folder for one test. Whatever an earlier run left there is removed.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = target().join("xtask/scratch").join(name.replace(' ', ""));
    make_empty(&folder)?;
    Ok(folder)
}

/// The cached folder `name`, which `fill` makes if there is none. Callers at the same time take turns.
pub fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = target().join("xtask/cache");
    let folder = cache.join(name);
    fs::create_dir_all(folder.parent().unwrap_or(&cache))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    if !folder.exists() {
        let partial = cache.join(format!("{name}.partial"));
        make_empty(&partial)?;
        fill(&partial).with_context(|| format!("cannot prepare {name}"))?;
        fs::rename(&partial, &folder)?;
    }
    Ok(folder)
}

pub fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// What is directly in `folder`, sorted.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The files directly in `folder` whose names end in `.extension`, sorted.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    Ok(paths)
}

/// Like [`files`], at any depth.
pub fn files_below(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = files(folder, extension)?;
    for subfolder in entries(folder)?.iter().filter(|path| path.is_dir()) {
        paths.extend(files_below(subfolder, extension)?);
    }
    Ok(paths)
}

/// A file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// What `look` finds in an object file or a program.
pub fn read_object<Found>(path: &Path, look: impl FnOnce(&object::File) -> Found) -> Result<Found> {
    let bytes = read(path)?;
    let file =
        object::File::parse(&*bytes).map_err(|error| anyhow!("{} is malformed: {error}", path.display()))?;
    Ok(look(&file))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}
