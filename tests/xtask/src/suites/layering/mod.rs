//! The layers and invariants of `docs/architecture.md`, as far as manifests and source text show them.
//!
//! The order of the layers is read from that page's table, so the two cannot part.

mod knowledge;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::Invocation;
use crate::runner::Case;

const FRONT_END: &[&str] = &["core/pp", "core/c"];
const MIDDLE: &[&str] = &["core/ir", "core/opt", "core/codegen"];

/// The table's last column, where the order does not already see to it: some layers, and what they may not use.
const BARRED: &[(&[&str], &[&str])] = &[
    (MIDDLE, FRONT_END),
    (&["core/ir", "core/opt"], &["targets"]),
    (&["core/obj", "core/asm", "core/link", "core/report", "core/binutils", "core/arch", "hosts"], FRONT_END),
    (&["core/obj", "core/asm", "core/link", "core/report", "core/binutils", "hosts"], MIDDLE),
    (&["lib"], &["core", "targets"]),
    (&["hosts"], &["core/asm", "core/link", "core/arch"]),
];

/// These are no part of the product, or lie under the hosts alone.
const OUTSIDE_THE_TABLE: &[&str] = &["fuzz", "rt", "tests"];

/// A crate of the workspace. Folders are given from the root.
struct Crate {
    folder: PathBuf,
    /// Those in the workspace, but not the ones that only its tests use.
    dependencies: Vec<PathBuf>,
}

pub fn cases(_: &Compiler, _: &Options) -> Result<Vec<Case>> {
    let layers = documented_layers()?;
    let mut cases = vec![Case::new("library-sources".into(), |_| knowledge::check_library())];
    for member in workspace()?.into_iter().filter(|member| !is_in(&member.folder, OUTSIDE_THE_TABLE)) {
        let layers = layers.clone();
        cases.push(Case::new(member.folder.display().to_string(), move |_| {
            check_dependencies(&member, &layers)?;
            if !is_in(&member.folder, &["hosts"]) {
                check_attributes(&member.folder)?;
            }
            knowledge::check_crate(&member.folder)
        }));
    }
    Ok(cases)
}

fn is_in(path: &Path, folders: &[&str]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// The machines share one row, and so do the hosts.
fn documented_layers() -> Result<Vec<String>> {
    let page = folders::read_text(&repository("docs/architecture.md"))?;
    let section = page.split("\n## ").find(|section| section.starts_with("Layers"));
    let rows = section.context("docs/architecture.md has no section on the layers")?.lines();
    let folders = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    Ok(folders.map(|folder| folder.trim_end_matches("/NAME").trim_end_matches("/*").into()).collect())
}

fn workspace() -> Result<Vec<Crate>> {
    let root = repository("");
    let listing = Invocation::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]);
    let metadata: Value = serde_json::from_str(&listing.run_tool(&root)?)?;
    let relative = |path: &Value| Some(Path::new(path.as_str()?).strip_prefix(&root).ok()?.to_owned());
    let read = |package: &Value| {
        let used = package["dependencies"].as_array()?.iter().filter(|it| it["kind"] != "dev");
        Some(Crate {
            folder: relative(&package["manifest_path"])?.parent()?.into(),
            dependencies: used.filter_map(|dependency| relative(&dependency["path"])).collect(),
        })
    };
    let crates = metadata["packages"].as_array().and_then(|packages| packages.iter().map(read).collect());
    crates.context("cannot read what `cargo metadata` says")
}

fn check_dependencies(Crate { folder, dependencies }: &Crate, layers: &[String]) -> Result<()> {
    let layer_of = |folder: &Path| {
        let layer = layers.iter().position(|layer| folder.starts_with(layer));
        layer.with_context(|| format!("{} is not in the table of docs/architecture.md", folder.display()))
    };
    let (layer, is_host) = (layer_of(folder)?, is_in(folder, &["hosts"]));
    for dependency in dependencies.iter().filter(|it| !(is_host && is_in(it, &["hosts", "rt"]))) {
        let name = dependency.display();
        ensure!(layer_of(dependency)? < layer, "it depends on {name}, which is not in an earlier layer");
        let is_barred = BARRED.iter().any(|(users, used)| is_in(folder, users) && is_in(dependency, used));
        ensure!(!is_barred, "it depends on {name}, of which it must not know");
    }
    Ok(())
}

fn check_attributes(folder: &Path) -> Result<()> {
    let root_module = folders::read_text(&repository("").join(folder).join("src/lib.rs"))?;
    for attribute in ["#![no_std]", "#![forbid(unsafe_code)]"] {
        ensure!(root_module.lines().any(|line| line == attribute), "src/lib.rs lacks {attribute}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_must_be_earlier_and_not_barred() {
        let layers = documented_layers().unwrap();
        for (user, used, is_allowed) in [
            ("core/c", "core/pp", true),
            ("hosts/iso", "hosts/bridge", true),
            ("core/pp", "core/c", false),
            ("core/c", "lib", false),
            ("core/opt", "core/c", false),
            ("core/arch/arm", "core/arch/aarch64", false),
            ("core/driver", "rt", false),
            ("hosts/posix", "core/codegen", false),
            ("core/unlisted", "core/base", false),
        ] {
            let member = Crate { folder: user.into(), dependencies: vec![used.into()] };
            assert_eq!(check_dependencies(&member, &layers).is_ok(), is_allowed, "{user} uses {used}");
        }
    }
}
