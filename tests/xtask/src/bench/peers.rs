//! The peers' builds, which are slow, and so are kept until the peer, an option or a preprocessed source changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::measure::Cost;
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::projects::Project;

/// Leaves a project's objects in `folder`.
pub fn compile(project: &Project, compiler: &Compiler, level: Level, folder: &Path) -> Result<Cost> {
    Cost::of(project.sources().map(|source| project.compile(compiler, level, source)), folder)
}

/// The folder that `build` fills with what `peer` makes of a project.
pub fn kept(
    kind: &str,
    project: &Project,
    (peer, level): (&Compiler, Level),
    build: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut key = DefaultHasher::new();
    peer.version()?.hash(&mut key);
    let preprocess = project.compiler(peer, level).args(["-E", "-P"]).args(project.sources());
    (preprocess.to_string(), preprocess.run_tool(&repository(""))?).hash(&mut key);
    folders::cached(&format!("{kind}-{}-{:016x}", peer.name, key.finish()), build)
}

/// The folder of a peer's objects.
pub fn objects(project: &Project, peer: &Compiler, level: Level) -> Result<PathBuf> {
    kept("objects", project, (peer, level), |folder| {
        let seconds = compile(project, peer, level, folder)?.processor_seconds;
        Ok(std::fs::write(folder.join("seconds"), seconds.to_string())?)
    })
}

/// The CPU time that it took to make those.
pub fn seconds(objects: &Path) -> Result<f64> {
    Ok(folders::read_text(&objects.join("seconds"))?.parse()?)
}
