//! The release archive: the programs, and all that goes with them, laid out as under `/usr/local`.
//!
//! The same programs and sources give the same archive, since it records no time, owner, umask or order of files.

use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::folders::{self, repository};
use crate::process::Invocation;

pub const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const CHECKSUMS: &str = "SHA256SUMS";
const TAR_OPTIONS: &str =
    "--format=gnu --sort=name --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX";

/// Writes the archive in `folder`, and gives its name. The first of `programs` is `embcc`.
pub fn write_archive(programs: &[&Path], folder: &Path) -> Result<String> {
    let name = format!("embcc-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let root = folder.join(&name);
    folders::make_empty(&root)?;
    let tools = add_programs(programs, &root)?;
    add_completions(&tools, &root)?;
    let documents = ["README.md", "CHANGELOG.md", "docs", "examples"];
    copy(documents.into_iter().chain(LICENCES).map(repository), &root.join("share/doc/embcc"))?;
    add_licences_of_others(&root.join("share/doc/embcc/licenses"))?;

    let (archive, partial) = (format!("{name}.tar.gz"), format!("{name}.partial"));
    let tar =
        Invocation::new("tar").args(TAR_OPTIONS.split(' ')).arg("--use-compress-program=gzip --no-name");
    tar.args(["--remove-files", "--create", "--file", &partial, &name]).run_tool(folder)?;
    fs::rename(folder.join(partial), folder.join(&archive))?;
    Ok(archive)
}

/// Lists every file of `folder` for `sha256sum --check`.
pub fn write_checksums(folder: &Path) -> Result<()> {
    let mut files = folders::entries(folder)?;
    files.retain(|path| path.is_file() && !path.ends_with(CHECKSUMS));
    let sums = Invocation::new("sha256sum").args(files.iter().filter_map(|path| path.file_name()));
    Ok(fs::write(folder.join(CHECKSUMS), sums.run_tool(folder)?)?)
}

/// How many of the workspace's crates are for a registry.
pub fn count_published_crates() -> Result<usize> {
    Ok(packages("--no-deps")?.iter().filter(|package| package["publish"].is_null()).count())
}

fn copy(sources: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    Invocation::new("cp").arg("-RL").args(sources).arg(".").run_tool(folder).map(drop)
}

/// Adds the programs, a link for each other name of `embcc`, and CMake's file. Gives the names of the tools.
fn add_programs(programs: &[&Path], root: &Path) -> Result<Vec<String>> {
    let (bin, links) = (root.join("bin"), root.join("links"));
    copy(programs, &bin)?;
    Invocation::new(programs[0]).arg("install-links").arg(&links).run_tool(root)?;
    copy([links.join("embcc.cmake")], &root.join("share/embcc/cmake"))?;
    let names = folders::entries(&links)?.into_iter().map(|link| folders::stem(&link));
    let own_names = BTreeSet::from_iter(names.filter(|name| name.starts_with("emb") && name != "embcc"));
    own_names.iter().try_for_each(|name| symlink("embcc", bin.join(name)))?;
    fs::remove_dir_all(links)?;
    Ok(own_names.into_iter().filter(|name| !name.contains('-')).collect())
}

/// One script serves all the tools, but a shell looks for it under the name of the one that is being completed.
fn add_completions(tools: &[String], root: &Path) -> Result<()> {
    let script = |shell: &str| {
        Invocation::new(root.join("bin/embcc")).arg(format!("--completions={shell}")).run_tool(root)
    };
    for (shell, folder, suffix) in [
        ("bash", "share/bash-completion/completions", ""),
        ("fish", "share/fish/vendor_completions.d", ".fish"),
    ] {
        let (folder, file) = (root.join(folder), format!("embcc{suffix}"));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(&file), script(shell)?)?;
        tools.iter().try_for_each(|tool| symlink(&file, folder.join(format!("{tool}{suffix}"))))?;
    }
    let folder = root.join("share/zsh/site-functions");
    fs::create_dir_all(&folder)?;
    let function = format!("#compdef embcc {}\n{}_$service \"$@\"\n", tools.join(" "), script("zsh")?);
    Ok(fs::write(folder.join("_embcc"), function)?)
}

/// The licences of the crates that are linked into the programs ask to travel with them. Some crates only name
/// theirs, so there is a list too.
fn add_licences_of_others(folder: &Path) -> Result<()> {
    let tree = Invocation::new(env!("CARGO"))
        .args(["tree", "--locked", "--package=embcc", "--package=embrun", "--edges=normal,no-proc-macro"])
        .arg("--prefix=none")
        .run_tool(&repository(""))?;
    let mut list = BTreeSet::new();
    for package in packages("--filter-platform=host-tuple")? {
        let field = |name| package[name].as_str().context("Cargo's metadata lacks a field");
        let (name, version) = (field("name")?, field("version")?);
        let is_linked = tree.lines().any(|line| line.split(' ').take(2).eq([name, &format!("v{version}")]));
        if !is_linked || package["source"].is_null() {
            continue;
        }
        let mut files = folders::entries(&Path::new(field("manifest_path")?).with_file_name(""))?;
        let starts = ["LICENSE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];
        files.retain(|file| starts.iter().any(|start| folders::stem(file).to_uppercase().starts_with(start)));
        if !files.is_empty() {
            copy(files, &folder.join(name))?;
        }
        list.insert(format!("{name} {version}: {}\n", field("license")?));
    }
    Ok(fs::write(folder.join("CRATES"), String::from_iter(list))?)
}

fn packages(selection: &str) -> Result<Vec<Value>> {
    let metadata =
        Invocation::new(env!("CARGO")).args(["metadata", "--locked", "--format-version=1", selection]);
    let mut metadata: Value = serde_json::from_str(&metadata.run_tool(&repository(""))?)?;
    Ok(serde_json::from_value(metadata["packages"].take())?)
}
