//! Linking rustc's static library into `embcc.embx`, beside lld, which makes an ELF file of it.

use anyhow::Result;

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::Compiler;
use crate::options::Options;
use crate::process::Invocation;
use crate::{debian, dist, folders};

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&["lld-19"])?;
    dist::embx(compiler, &options.profile)?;
    let (folder, arguments) = (folders::scratch("bench/link")?, dist::embx_link_arguments(&options.profile));
    let is_for_any_linker = |word: &&std::ffi::OsString| *word != "--embx" && *word != "--cap=filesystem";
    // An EMBX image's build id is a SHA-256, which lld is spared.
    let lld = Invocation::new("ld.lld-19").arg("--undefined=_start");
    let linkers =
        [compiler.command().arg("ld").args(&arguments), lld.args(arguments.iter().filter(is_for_any_linker))];
    let costs = contest(&linkers, options.count.unwrap_or(20), |linker| {
        Cost::of([linker.clone().args(["-o", "linked"])], &folder)
    })?;
    start_table("Linking `embcc.embx`", &["", "Wall ms", "CPU ms", "Peak MB"]);
    for (name, cost) in ["embld", "lld"].into_iter().zip(&costs) {
        let figures = [cost.wall_seconds * 1000.0, cost.processor_seconds * 1000.0, cost.peak_megabytes];
        print_row(&Vec::from_iter(
            [name.into()].into_iter().chain(figures.map(|figure| format!("{figure:.1}"))),
        ));
    }
    let measured = costs[0].wall_seconds / costs[1].wall_seconds;
    Ok(vec![Goal { subject: "linking `embcc.embx`, wall time / lld's".into(), limit: 1.0, measured }])
}
