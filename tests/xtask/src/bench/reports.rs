//! The reports on SQLite's shell, built without optimization and with `-g`: a megabyte.

use anyhow::{Context, Result};

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::{folders, projects};

const ADDRESSES: u64 = 1000;

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let (project, folder) = (projects::sqlite()?, folders::scratch("bench/reports")?);
    for (image, flag) in [("new", "-g"), ("old", "-DSQLITE_OMIT_WAL")] {
        let sources = project.library.iter().chain(project.mains.first());
        project
            .compiler(compiler, Level::O0)
            .args(sources)
            .args(["-w", flag, "-o", image])
            .run_tool(&folder)?;
    }
    let sizes: serde_json::Value =
        serde_json::from_str(&compiler.command().args(["map", "new", "--json"]).run_tool(&folder)?)?;
    let code = sizes["sections"].as_array().into_iter().flatten().find(|section| section["name"] == ".text");
    let place = code.and_then(|code| code["address"].as_u64().zip(code["size"].as_u64()));
    let (start, size) = place.context("the map has no .text")?;
    let addresses: String =
        (0..ADDRESSES).map(|index| format!(" {:x}", start + size * index / ADDRESSES)).collect();
    let commands = [
        ("`embmap`", "map new".into()),
        ("`embmap --json`", "map new --json".into()),
        ("`embmap --why`", "map new --why=sqlite3VdbeExec".into()),
        ("`embmap --diff`", "map new --diff=old".into()),
        ("`embmap --html`", "map new --html=page.html".into()),
        ("`--stack-report`", "--stack-report new".into()),
        ("`embdbg symbolize`, 1,000 addresses", format!("dbg symbolize new{addresses}")),
    ];
    let costs = contest(&commands, options.count.unwrap_or(5), |(_, words): &(_, String)| {
        Cost::of([compiler.command().args(words.split(' '))], &folder)
    })?;
    start_table(&format!("Reports on an image of {} bytes", sizes["flash"]), &["", "CPU ms", "Peak MB"]);
    for ((name, _), cost) in commands.iter().zip(&costs) {
        print_row(&[
            (*name).into(),
            format!("{:.0}", cost.processor_seconds * 1000.0),
            format!("{:.0}", cost.peak_megabytes),
        ]);
    }
    let measured = costs.iter().map(|cost| cost.processor_seconds).fold(0.0, f64::max);
    Ok(vec![Goal { subject: "the slowest report on an image of 1 MB, seconds".into(), limit: 1.0, measured }])
}
