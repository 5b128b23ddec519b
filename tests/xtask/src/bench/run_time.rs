//! How fast the compiled programs run: unoptimized against tcc's, optimized against those of `gcc -O2`.

use std::path::Path;

use anyhow::{Context, Result};

use super::measure::{Cost, contest};
use super::{Goal, geometric_mean, print_row, programs, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::process::Shell;
use crate::projects::{self, PREVIOUS_OUTPUT, Project};

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let mut goals = Vec::new();
    let all = programs(options, projects::WITH_WORKLOAD);
    for level in options.levels_or(if options.aside { &[Level::O2] } else { Level::MAIN }) {
        let (peer, peer_level, peer_name, limit) = match level {
            Level::O0 => (Compiler::tcc(), Level::O0, "tcc", 1.0),
            _ => (Compiler::gcc(), Level::O2, "gcc `-O2`", 1.1),
        };
        start_table(
            &format!("Run time at `{level}`, CPU seconds"),
            &["", &compiler.name, peer_name, "Ratio"],
        );
        let mut ratios = Vec::new();
        for &(name, fetch) in all.iter().filter(|(name, _)| options.selects(name)) {
            let project = fetch()?;
            let mut shell = Shell::new(folders::scratch(&format!("bench/run/{name}{level}"))?);
            project.build(compiler, level, &mut shell)?;
            let builds = [project.peer_build(&peer, peer_level)?, shell.folder.clone()];
            let mut results = Vec::new();
            let costs = contest(&builds, options.count.unwrap_or(3), |build| {
                time_workload(&project, build, &shell, &mut results)
            })?;
            let (theirs, ours) = (costs[0].processor_seconds, costs[1].processor_seconds);
            ratios.push(ours / theirs);
            if level == Level::O2 {
                goals.push(Goal::new("`-O2` run time / gcc's", name, 1.25, ours / theirs));
            }
            print_row(&[
                name.into(),
                format!("{ours:.3}"),
                format!("{theirs:.3}"),
                format!("{:.2}", ours / theirs),
            ]);
        }
        let measured = geometric_mean(&ratios)?;
        print_row(&["geometric mean".into(), String::new(), String::new(), format!("{measured:.2}")]);
        if ratios.len() == all.len() && Level::MAIN.contains(&level) {
            let subject = format!("`{level}` run time / {}'s, geometric mean", peer.name);
            goals.push(Goal { subject, limit, measured });
        }
    }
    Ok(goals)
}

/// The first build to run fills `results`; every later run must repeat them.
fn time_workload(project: &Project, build: &Path, shell: &Shell, results: &mut Vec<Vec<u8>>) -> Result<Cost> {
    let mut cost = Cost::default();
    for (index, run) in project.workload.iter().enumerate() {
        let invocation = run.invocation(build);
        cost.add_run(&invocation, &shell.folder)?;
        let output = folders::read(&shell.folder.join("stdout"))?;
        let result = run.result(&output)?;
        match results.get(index) {
            Some(expected) => {
                shell.expect_output(expected, result).with_context(|| invocation.to_string())?
            }
            None => results.push(result.into()),
        }
        shell.write(PREVIOUS_OUTPUT, output)?;
    }
    Ok(cost)
}
