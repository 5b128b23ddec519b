//! What `embcc.embx` costs under `embrun`: processor time beside the POSIX host's, heap, and its own size.

use std::path::Path;

use anyhow::{Result, ensure};

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::{dist, projects};

const MEGABYTE: f64 = (1 << 20) as f64;

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let mut shell = Shell::new(folders::scratch("bench/emblink")?);
    let one_machine = shell.folder.join(dist::EMBX);
    dist::embx_with(&["--no-default-features"], &one_machine, compiler, &options.profile)?;
    dist::embx(compiler, &options.profile)?;
    let (embrun, image) = (dist::embrun(&options.profile)?, dist::path(dist::EMBX));
    let under_embrun =
        |words: &[&str]| Compiler::new(&embrun).with_options(words).with_options(&[&image.to_string_lossy()]);
    let mut goals = Vec::new();

    start_table("`embcc.embx` under `embrun`", &["", "POSIX host, CPU ms", "EMBX host, CPU ms"]);
    let sqlite = projects::sqlite()?;
    let hosts = [compiler.clone().with_options(&["--target=x86_64-emblink"]), under_embrun(&[])];
    for level in options.levels_or(Level::MAIN) {
        let costs = contest(&hosts, options.count.unwrap_or(4), |host| {
            Cost::of([sqlite.compile(host, level, &sqlite.library[0])], &shell.folder)
        })?;
        let [posix, embx] = [0, 1].map(|host| costs[host].processor_seconds * 1000.0);
        print_row(&[format!("sqlite3.c `{level}`"), format!("{posix:.1}"), format!("{embx:.1}")]);
        let subject = format!("sqlite3.c `{level}`, the EMBX host's CPU time / the POSIX host's");
        goals.push(Goal { subject, limit: 1.3, measured: embx / posix });
    }

    let (traced, lua) = (under_embrun(&["--trace"]), projects::lua()?);
    for (subject, limit, command) in [
        ("hello.c", 8.0, traced.command().arg(repository("examples/hello.c"))),
        ("Lua `-O2`", 32.0, lua.compiler(&traced, Level::O2).args(lua.sources())),
    ] {
        let subject = format!("{subject} compiled and linked by `embcc.embx`, MB of heap");
        goals.push(Goal { subject, limit, measured: heap_used(&mut shell, &command)? / MEGABYTE });
    }
    let megabytes = |file: &Path| file.metadata().map(|metadata| metadata.len() as f64 / MEGABYTE);
    println!("\nWith every back end, `embcc.embx` is {:.2} MB.", megabytes(&image)?);
    let subject = "`embcc.embx` with the x86-64 back end alone, MB".into();
    goals.push(Goal { subject, limit: 5.0, measured: megabytes(&one_machine)? });
    Ok(goals)
}

/// The heap never shrinks, so its peak is the sum of the `sbrk` calls in the trace.
fn heap_used(shell: &mut Shell, traced: &Invocation) -> Result<f64> {
    let finished = shell.attempt(traced)?;
    ensure!(finished.status.success(), finished.describe());
    let steps =
        finished.stderr.lines().filter_map(|line| line.strip_prefix("embrun: sbrk(")?.split_once(')'));
    let total = steps.map(|(bytes, _)| bytes.parse::<f64>()).sum::<Result<f64, _>>()?;
    ensure!(total > 0.0, "the trace shows no sbrk");
    Ok(total)
}
