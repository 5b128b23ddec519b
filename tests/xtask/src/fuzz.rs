//! A fuzzing campaign: each parser of `fuzz/` in turn, for a number of processor seconds.
//!
//! libFuzzer counts time on the clock, which a busy machine stretches, so it runs without a limit and is asked
//! to stop once the processor time is spent. The corpus stays in `target/xtask/fuzz`, and the next campaign goes on from it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::compiler::cargo;
use crate::options::Options;
use crate::process::Invocation;
use crate::runner::Tally;
use crate::{debian, folders};

const DEFAULT_SECONDS: u64 = 600;
/// An input that takes this long on the clock is a hang.
const HANG_SECONDS: u32 = 60;
/// The unit of the times in `/proc`, which Linux fixes.
const TICKS_PER_SECOND: u64 = 100;

pub fn run(options: &Options) -> Result<Tally> {
    let targets = folders::files(&folders::repository("fuzz/targets"), "rs")?;
    let names: Vec<_> = targets.iter().map(|path| folders::stem(path)).collect();
    let names: Vec<_> = names.iter().filter(|name| options.selects_whole(name)).collect();
    ensure!(!names.is_empty(), "fuzz/targets has no parser of that name");
    let (programs, state) = (build()?, folders::target().join("xtask/fuzz"));
    let seed = ["run", "--quiet", "--package", "embcc-fuzz", "--example", "seed"];
    ensure!(cargo().args(seed).arg(state.join("corpus")).status()?.success(), "cannot write the seeds");
    let mut tally = Tally::default();
    for name in names {
        match fuzz(&programs.join(name), name, &state, options.count.unwrap_or(DEFAULT_SECONDS))? {
            None => tally.passed += 1,
            Some(finding) => tally.failures.push(format!("fuzz/{name}: {finding}")),
        }
    }
    Ok(tally)
}

/// Builds all targets at once, with overflow checks and debug assertions, and returns their folder.
fn build() -> Result<PathBuf> {
    debian::install(&["g++"])?;
    if !cargo().args(["fuzz", "--version"]).output()?.status.success() {
        let status = cargo().args(["install", "cargo-fuzz", "--locked", "--debug"]).status()?;
        ensure!(status.success(), "cannot install cargo-fuzz");
    }
    let host = Invocation::new("rustc").args(["--print", "host-tuple"]).run_tool(&folders::repository(""))?;
    let mut build = cargo();
    // Sanitizers need a nightly compiler, and have nothing to find in a core without `unsafe`.
    build.args([
        "fuzz",
        "build",
        "--sanitizer",
        "none",
        "--dev",
        "--debug-assertions",
        "--features",
        "libfuzzer",
    ]);
    build.args(["--target", host.trim()]).env("CARGO_PROFILE_DEV_OPT_LEVEL", "1");
    ensure!(build.status()?.success(), "cannot build the fuzz targets");
    Ok(folders::target().join(host.trim()).join("debug"))
}

/// Fuzzes one parser, and describes what it found.
fn fuzz(program: &Path, name: &str, state: &Path, seconds: u64) -> Result<Option<String>> {
    let (log, findings) = (state.join(format!("{name}.log")), state.join("findings"));
    fs::create_dir_all(&findings)?;
    let mut command = Command::new(program);
    command.arg(state.join("corpus").join(name)).stderr(File::create(&log)?).args([
        format!("-dict={}", folders::repository(&format!("fuzz/dictionaries/{name}.dict")).display()),
        format!("-artifact_prefix={}/{name}-", findings.display()),
        format!("-timeout={HANG_SECONDS}"),
        "-print_final_stats=1".into(),
    ]);
    let mut fuzzer = command.spawn()?;
    while fuzzer.try_wait()?.is_none() {
        if processor_seconds(fuzzer.id())? >= seconds.max(1) {
            // It ends after the present input, or once it has run through the corpus.
            Invocation::new("sh").args(["-c", &format!("kill -USR1 {}", fuzzer.id())]).run_tool(state)?;
            break;
        }
        std::thread::sleep(Duration::from_secs(1));
    }
    let (status, text) = (fuzzer.wait()?, folders::read_text(&log)?);
    let after = |marker: &str| text.lines().rev().find_map(|line| Some(line.split_once(marker)?.1.trim()));
    if !status.success() {
        let input = after("Test unit written to").unwrap_or("INPUT");
        return Ok(Some(format!("see {}, or run `{} {input}`", log.display(), program.display())));
    }
    let executions = after("number_of_executed_units:").context("libFuzzer gave no count")?;
    println!("{name}: nothing found in {executions} executions, {seconds} processor seconds");
    Ok(None)
}

/// The user and system time that a child has used.
fn processor_seconds(process: u32) -> Result<u64> {
    let status = folders::read_text(Path::new(&format!("/proc/{process}/stat")))?;
    let after_name = status.rsplit_once(") ").context("a process has no name")?.1;
    let ticks = after_name.split(' ').skip(11).take(2).map(str::parse::<u64>).sum::<Result<u64, _>>()?;
    Ok(ticks / TICKS_PER_SECOND)
}
