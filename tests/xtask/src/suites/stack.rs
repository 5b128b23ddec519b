//! The bound on the stack, against the high-water mark of a painted stack in QEMU.
//!
//! The programs in `tests/stack` must have a bound, and those named for `printf` a close one. `--full` adds the
//! test programs and the benchmark's libraries, which are compared if they have a bound.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::programs;
use crate::bench::instructions::workload;
use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Shell;
use crate::runner::{Case, Outcome};

const BUILDS: [&str; 5] = ["-O0", "-O2", "-Oz -flto", "-Oz", "-O2 -flto"];
/// The most that the bound may be, in marks, for a program that prints.
const CLOSE: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Close,
    Bounded,
    Anything,
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let painter = repository("tests/stack/paint.c");
    let mut cases = Vec::new();
    let mut platforms = options.platforms_or(platform::MAIN);
    if options.platforms.is_empty() {
        platforms.extend(platform::named("virt-aarch64")?);
        platforms.extend(platform::named("mega2560")?);
    }
    for (row, platform) in platforms.into_iter().filter(|platform| !platform.is_linux()).enumerate() {
        let mut subjects: Vec<(String, Vec<PathBuf>, Expected)> = Vec::new();
        for source in folders::files(&repository("tests/stack"), "c")?.into_iter().filter(|it| *it != painter)
        {
            let name = folders::stem(&source);
            let expected = if name.starts_with("printf") { Expected::Close } else { Expected::Bounded };
            subjects.push((name, vec![source], expected));
        }
        if options.full {
            subjects.extend(
                further_programs(platform)?
                    .into_iter()
                    .map(|(name, words)| (name, words, Expected::Anything)),
            );
        }
        for (column, (name, arguments, expected)) in subjects.into_iter().enumerate() {
            // By default each program gets two of the builds, and other ones on the next processor.
            let builds = BUILDS.into_iter().cycle().skip(row + column).take(if options.full {
                BUILDS.len()
            } else {
                2
            });
            for build in builds {
                let (compiler, arguments) =
                    (compiler.clone(), [&arguments[..], std::slice::from_ref(&painter)].concat());
                cases.push(Case::with_outcome(format!("{}/{name} {build}", platform.name), move |shell| {
                    let run = platform
                        .run(&compiler, arguments)
                        .args(build.split(' '))
                        .args(["-w", "-Wl,--wrap=_exit"]);
                    let output = shell.run(&run)?;
                    compare(&compiler, &output, expected, shell)
                }));
            }
        }
    }
    Ok(cases)
}

fn further_programs(platform: &Platform) -> Result<Vec<(String, Vec<PathBuf>)>> {
    let tests = programs::fit_for(platform, programs::FOLDER)?.into_iter();
    let mut all: Vec<_> =
        tests.map(|program| (format!("programs/{}", program.name), program.arguments)).collect();
    for source in folders::files(&repository("tests/bench/kernels"), "c")? {
        all.push((format!("kernels/{}", folders::stem(&source)), vec![source]));
    }
    for name in ["zlib", "bzip2", "lwip"] {
        let project = workload(name)?;
        let arguments = project.sources().cloned().chain(project.options.iter().map(PathBuf::from));
        all.push((format!("libraries/{name}"), arguments.collect()));
    }
    Ok(all)
}

fn compare(compiler: &Compiler, output: &[u8], expected: Expected, shell: &mut Shell) -> Result<Outcome> {
    let output = String::from_utf8_lossy(output);
    let mark = output
        .lines()
        .last()
        .and_then(|digits| u64::from_str_radix(digits, 16).ok())
        .context("no mark was printed")?;
    let mut report = |assumptions: &[String]| -> Result<Value> {
        let command = compiler.command().args(["--stack-report", "program", "--json"]).args(assumptions);
        Ok(serde_json::from_slice(&shell.run(&command)?)?)
    };
    let mut found = report(&[])?;
    if expected == Expected::Anything {
        found = report(&assume_callbacks(&found))?;
    }
    let Some(bound) = found["bound"].as_u64() else {
        ensure!(expected == Expected::Anything, "there is no bound");
        return Ok(Outcome::SetAside("no bound"));
    };
    ensure!(mark <= bound, "the stack held {mark} bytes, and its bound is {bound}");
    ensure!(
        expected != Expected::Close || bound as f64 <= CLOSE * mark as f64,
        "the bound is {bound}, for a mark of {mark}"
    );
    Ok(Outcome::Passed)
}

/// States that each indirect call may reach every function that nothing else calls.
fn assume_callbacks(report: &Value) -> Vec<String> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let roots = list(&report["roots"]);
    let uncalled =
        roots.iter().filter(|root| root["kind"] == "uncalled").filter_map(|root| root["name"].as_str());
    let callees = uncalled.collect::<Vec<_>>().join(",");
    let causes = roots.iter().flat_map(|root| list(&root["unbounded"]));
    let indirect = causes.filter(|cause| cause["cause"] == "indirect-call" && !callees.is_empty());
    indirect
        .filter_map(|cause| Some(format!("--stack-calls={}={callees}", cause["function"].as_str()?)))
        .collect()
}
