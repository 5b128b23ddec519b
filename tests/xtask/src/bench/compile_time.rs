//! How long compiling takes, and how much memory.

use anyhow::Result;

use super::measure::{Cost, contest};
use super::{Goal, print_row, programs, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::projects::{self, Fetch};

/// The most that an optimized build may take of the faster peer's time.
pub(super) const SHARE_OF_PEER: f64 = 1.0 / 15.0;

const HEADINGS: &[&str] = &["", "Compiler", "CPU ms", "Wall ms", "Peak MB", "Our CPU time / this"];

pub(super) const INPUTS: &[(&str, Fetch)] = &[("sqlite3.c", projects::sqlite), ("lua", projects::lua)];

/// `-c` on one huge file, and on many small ones with a command each.
pub fn objects(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let folder = folders::scratch("bench/compile")?;
    let mut goals = Vec::new();
    start_table("Compile time, `-c`", HEADINGS);
    for (name, fetch) in programs(options, INPUTS).iter().filter(|(name, _)| options.selects(name)) {
        let project = fetch()?;
        for level in options.levels_or(&[Level::O0, Level::O2, Level::Os]) {
            let (contenders, rounds) = match level {
                Level::O0 => {
                    (vec![compiler.clone(), Compiler::tcc(), Compiler::clang(), Compiler::gcc()], 10)
                }
                _ => (vec![compiler.clone(), Compiler::clang(), Compiler::gcc()], 2),
            };
            let measure = |contender: &Compiler| {
                Cost::of(
                    project.library.iter().map(|source| project.compile(contender, level, source)),
                    &folder,
                )
            };
            // Without optimization tcc alone is a rival, so the slow peers run once.
            let (rivals, others) = contenders.split_at(if level == Level::O0 { 2 } else { 3 });
            let mut costs = contest(rivals, options.count.unwrap_or(rounds), measure)?;
            costs.extend(contest(others, 1, measure)?);
            print_costs(&format!("{name} `{level}`"), &contenders, &costs);
            let mut goal = |what: &str, limit, measured| {
                goals.push(Goal::new(&format!("`{level} -c`, {what}"), name, limit, measured))
            };
            let (ours, peer_times) = (&costs[0], costs[1..].iter().map(|cost| cost.processor_seconds));
            if level == Level::O0 {
                goal("CPU time / tcc's", 2.0, ours.processor_seconds / costs[1].processor_seconds);
                goal("wall time / tcc's", 1.3, ours.wall_seconds / costs[1].wall_seconds);
            } else {
                let share = ours.processor_seconds / peer_times.fold(f64::INFINITY, f64::min);
                goal("CPU time / the faster peer's", SHARE_OF_PEER, share);
            }
            goal("peak MB", if level == Level::O0 { 32.0 } else { 80.0 }, ours.peak_megabytes);
        }
    }
    Ok(goals)
}

/// The smallest useful job, where start-up, the C library and the linker are all the cost.
pub fn hello(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let mut shell = Shell::new(folders::scratch("bench/hello")?);
    let contenders = [compiler.clone(), Compiler::gcc(), Compiler::clang(), Compiler::tcc()];
    let greeting = folders::read(&repository("tests/examples/hello.stdout"))?;
    let costs = contest(&contenders, options.count.unwrap_or(20), |contender| {
        let build = contender.command().arg(repository("examples/hello.c")).args(["-o", "hello"]);
        let cost = Cost::of([build], &shell.folder)?;
        let output = shell.run(&Invocation::new("./hello"))?;
        shell.expect_output(&greeting, &output)?;
        Ok(cost)
    })?;
    start_table("Hello world, compiled and linked", HEADINGS);
    print_costs("hello.c", &contenders, &costs);
    let measured = costs[0].wall_seconds / costs[1].wall_seconds;
    Ok(vec![Goal { subject: "hello.c compiled and linked, wall time / gcc's".into(), limit: 0.5, measured }])
}

fn print_costs(subject: &str, contenders: &[Compiler], costs: &[Cost]) {
    for (contender, cost) in contenders.iter().zip(costs) {
        print_row(&[
            subject.into(),
            contender.name.clone(),
            format!("{:.1}", cost.processor_seconds * 1000.0),
            format!("{:.1}", cost.wall_seconds * 1000.0),
            format!("{:.0}", cost.peak_megabytes),
            format!("{:.3}", costs[0].processor_seconds / cost.processor_seconds),
        ]);
    }
}
