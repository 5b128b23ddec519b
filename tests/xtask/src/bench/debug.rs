//! What `-g` costs, and how much of each variable's life it describes.

use std::path::Path;

use anyhow::{Context, Result};

use super::compile_time::INPUTS;
use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::process::Invocation;
use crate::{debian, folders, projects};

/// The most that a build with `-g` may take of the time and the memory of one without.
const COST_LIMIT: f64 = 1.4;
/// The least that is described of what gcc describes.
const COVERAGE_SHARE: f64 = 0.7;

pub fn costs(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let folder = folders::scratch("bench/debug")?;
    let mut goals = Vec::new();
    start_table("The cost of `-g`", &["", "CPU ms", "With `-g`", "Peak MB", "With `-g`"]);
    for (name, fetch) in INPUTS.iter().filter(|(name, _)| options.selects(name)) {
        let project = fetch()?;
        for level in options.levels_or(Level::MAIN) {
            let costs = contest(&["-g0", "-g"], options.count.unwrap_or(5), |option| {
                Cost::of(
                    project.library.iter().map(|source| project.compile(compiler, level, source).arg(option)),
                    &folder,
                )
            })?;
            let times = [0, 1].map(|index| costs[index].processor_seconds * 1000.0);
            let peaks = [0, 1].map(|index| costs[index].peak_megabytes);
            let figures = times.iter().chain(&peaks).map(|figure| format!("{figure:.0}"));
            print_row(&Vec::from_iter([format!("{name} `{level}`")].into_iter().chain(figures)));
            for (what, [plain, described]) in [("CPU time", times), ("memory", peaks)] {
                let what = format!("`{level} -g`, {what} / that without `-g`");
                goals.push(Goal::new(&what, name, COST_LIMIT, described / plain));
            }
        }
    }
    Ok(goals)
}

/// On SQLite at `-O2`, where LLVM's verifier must also find no fault.
pub fn coverage(compiler: &Compiler, _: &Options) -> Result<Vec<Goal>> {
    debian::install(&["llvm-19"])?;
    let (project, folder) = (projects::sqlite()?, folders::scratch("bench/coverage")?);
    let object = projects::object(&project.library[0]);
    let build = |maker: &Compiler, folder: &Path| {
        project.compile(maker, Level::O2, &project.library[0]).arg("-g").run_tool(folder).map(drop)
    };
    build(compiler, &folder)?;
    Invocation::new("llvm-dwarfdump-19").args(["--verify", "--quiet", &object]).run_tool(&folder)?;
    let peer_folder = folders::cached("sqlite-gcc-described", |folder| build(&Compiler::gcc(), folder))?;

    start_table("Variables of sqlite3.c at `-O2 -g`", &["Compiler", "Bytes of scope with a location, %"]);
    let mut shares = Vec::new();
    for (name, folder) in [(&*compiler.name, folder), ("gcc", peer_folder)] {
        let text = Invocation::new("llvm-dwarfdump-19").args(["--statistics", &object]).run_tool(&folder)?;
        let statistics: serde_json::Value = serde_json::from_str(&text)?;
        let bytes = |which: &str| {
            let key = format!("sum_all_variables(#bytes in parent scope{which})");
            statistics[&key].as_f64().with_context(|| format!("the statistics have no `{key}`"))
        };
        let share = bytes(" covered by DW_AT_location")? / bytes("")?;
        print_row(&[name.into(), format!("{:.1}", share * 100.0)]);
        shares.push(share);
    }
    let what = "`-O2 -g`, gcc's coverage of variables / ours";
    Ok(vec![Goal::new(what, "sqlite3.c", 1.0 / COVERAGE_SHARE, shares[1] / shares[0])])
}
