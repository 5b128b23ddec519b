//! EmbCC applied to itself: the EMBX host links its own image, and the C translation of the WebAssembly host
//! compiles its own source.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::hosts::{Host, Hosts, System};
use crate::compiler::Level;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;
use crate::{conda, dist};

pub fn cases(hosts: &Arc<Hosts>, options: &Options) -> Vec<Case> {
    let levels = options.levels_or(if options.full { Level::ALL } else { &[Level::O2] });
    let mut cases = Vec::from_iter(levels.into_iter().map(|level| {
        let hosts = hosts.clone();
        Case::new(format!("fixed-point {level}"), move |shell| fixed_point(&hosts.reference, level, shell))
    }));
    let (hosts, profile) = (hosts.clone(), options.profile.clone());
    cases.push(Case::new("relink".into(), move |shell| relink(hosts.on(System::EmbLinkOs), &profile, shell)));
    cases
}

fn expect_same(first: &Path, second: &Path) -> Result<()> {
    let (left, right) = (folders::read(first)?, folders::read(second)?);
    let offset = super::parting(&left, &right);
    ensure!(left == right, "{} and {} differ from offset {offset:#x}", first.display(), second.display());
    Ok(())
}

fn relink(embx: &Host, profile: &str, shell: &mut Shell) -> Result<()> {
    shell.run(&embx.command().arg("ld").args(dist::embx_link_arguments(profile)).arg("-orelinked.embx"))?;
    expect_same(&dist::path(dist::EMBX), &shell.folder.join("relinked.embx"))
}

fn fixed_point(embcc: &Host, level: Level, shell: &mut Shell) -> Result<()> {
    let wabt = conda::wabt()?;
    let translate =
        Invocation::new(wabt.join("bin/wasm2c")).time_limit(300).arg(dist::path(dist::WASM_MODULE));
    shell.run(&translate.args(["--module-name=module", "-o", "module.c"]))?;
    let compile = |compiler: Invocation, output: &str| {
        let sources = ["selfhost/bootstrap.c", "hosts/iso/system.c"].map(repository);
        let options = ["-std=c99", &level.to_string(), "-o", output, "-I.", "-I"];
        compiler.args(options).arg(wabt.join("include")).args(sources).time_limit(1800)
    };
    shell.run(&compile(embcc.command(), "stage1"))?;
    shell.run(&compile(Invocation::new("./stage1"), "stage2"))?;
    expect_same(&shell.folder.join("stage1"), &shell.folder.join("stage2"))
}
