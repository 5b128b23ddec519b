//! The programs that are held aside: they are only measured, so that they show how code fares that the compiler
//! was not tuned to. Do not tune to them.

use std::path::PathBuf;

use anyhow::Result;

use super::{Fetch, Project, Run, in_folder, include};
use crate::debian;
use crate::folders::{self, repository};

pub const ALL: &[(&str, Fetch)] = &[("lz4", lz4), ("libyaml", libyaml), ("picosat", picosat)];

/// A library with the program `name` in `tests/bench/workloads`, which repeats its work `turns` times on the
/// host and does it once on a board.
fn driven(name: &'static str, turns: u32, mut options: Vec<String>, library: Vec<PathBuf>) -> Project {
    options.extend(["-DNDEBUG".into(), format!("-DHOSTED_TURNS={turns}")]);
    Project {
        options,
        library,
        mains: vec![repository(&format!("tests/bench/workloads/{name}.c"))],
        checks: Vec::new(),
        workload: vec![Run::new(name, &[])],
    }
}

fn lz4() -> Result<Project> {
    let folder = debian::source("lz4", |_| Ok(()))?.join("lib");
    Ok(driven("frames", 200, vec![include(&folder)], in_folder(&folder, "lz4 lz4frame lz4hc xxhash")))
}

fn libyaml() -> Result<Project> {
    let folder = debian::source("libyaml", |_| Ok(()))?;
    let version =
        ["STRING=\"\"", "MAJOR=0", "MINOR=0", "PATCH=0"].map(|part| format!("-DYAML_VERSION_{part}"));
    let options = [include(&folder.join("include"))].into_iter().chain(version).collect();
    Ok(driven("documents", 400, options, folders::files(&folder.join("src"), "c")?))
}

fn picosat() -> Result<Project> {
    let folder = debian::source("picosat", |_| Ok(()))?;
    Ok(driven("clauses", 400, vec!["-DNGETRUSAGE".into(), include(&folder)], in_folder(&folder, "picosat")))
}
