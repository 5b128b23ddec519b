//! The core's layers: each crate uses only those before it, without `std` and without `unsafe`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

/// The machines share one layer, so none may use another.
const LAYERS: &[&str] = &[
    "core/base",
    "targets",
    "lib",
    "core/pp",
    "core/ir",
    "core/c",
    "core/opt",
    "core/obj",
    "core/asm",
    "core/codegen",
    "core/link",
    "core/report",
    "core/binutils",
    "core/arch",
    "core/driver",
];

pub fn cases(_: &Compiler, _: &Options) -> Result<Vec<Case>> {
    let mut manifests = folders::files_below(&repository("core"), "toml")?;
    manifests.retain(|manifest| manifest.ends_with("Cargo.toml"));
    manifests.extend(["targets/Cargo.toml", "lib/Cargo.toml"].map(repository));
    let case = |manifest: PathBuf| -> Result<Case> {
        let folder = manifest.parent().context("a manifest is in a folder")?.to_owned();
        let name = folder.strip_prefix(repository(""))?.display().to_string();
        Ok(Case::new(name, move |shell| check_crate(&folder, shell)))
    };
    manifests.into_iter().map(case).collect()
}

fn layer_of(folder: &Path) -> Result<usize> {
    let layer = LAYERS.iter().position(|layer| folder.starts_with(repository(layer)));
    layer.with_context(|| format!("{} is in none of the core's layers", folder.display()))
}

fn check_crate(folder: &Path, shell: &mut Shell) -> Result<()> {
    let root_module = folders::read_text(&folder.join("src/lib.rs"))?;
    for attribute in ["#![no_std]", "#![forbid(unsafe_code)]"] {
        ensure!(root_module.lines().any(|line| line == attribute), "src/lib.rs lacks {attribute}");
    }
    let tree = Invocation::new(env!("CARGO"))
        .args(["tree", "--edges=normal", "--all-features", "--depth=1", "--prefix=none", "--manifest-path"])
        .arg(folder.join("Cargo.toml"));
    let layer = layer_of(folder)?;
    // After the crate's own line come its dependencies; those in the workspace end with `(FOLDER)`.
    for line in String::from_utf8(shell.run(&tree)?)?.lines().skip(1) {
        if let Some(path) = line.strip_suffix(')').and_then(|line| line.split_once(" (/")) {
            let dependency = Path::new("/").join(path.1);
            ensure!(layer_of(&dependency)? < layer, "it depends on {line}, which is not in an earlier layer");
        }
    }
    Ok(())
}
