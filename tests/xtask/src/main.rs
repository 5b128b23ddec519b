//! `cargo xtask`: the tests and benchmarks that need more than `cargo test` gives.
//!
//! They run the built compiler as a user would, on outside code that comes from Debian's packages, and
//! compare it with other compilers. `docs/testing.md` is the manual.

mod bench;
mod browser;
mod compiler;
mod conda;
mod debian;
mod dist;
mod emulator;
mod folders;
mod fuzz;
#[path = "../../../selfhost/gate/mod.rs"]
mod gate;
mod options;
mod platform;
mod process;
mod profile;
mod projects;
mod release;
mod runner;
mod suites;
mod unit_tests;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::options::{Options, Task};
use crate::runner::Tally;

fn main() -> ExitCode {
    match Options::parse(std::env::args_os().skip(1)).and_then(|options| perform(&options)) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(options: &Options) -> Result<ExitCode> {
    match &options.task {
        Task::Help => print!("{}", options::usage()),
        Task::Install => install_everything()?,
        Task::Bench(part) => bench::run(part.as_deref(), options)?,
        Task::Suite(suite) => {
            let tally = suite.run(&compiler::under_test(options)?, options)?;
            ensure!(!tally.is_empty(), "no test of `{}` has such a name", suite.name);
            return Ok(conclude(&tally));
        }
        Task::Dist => dist::run(options)?,
        Task::Fuzz => return Ok(conclude(&fuzz::run(options)?)),
        Task::Gate => {
            let tally = gate::run(options)?;
            ensure!(!tally.is_empty(), "no test of `gate` has such a name");
            return Ok(conclude(&tally));
        }
        Task::Test => return Ok(conclude(&test_everything(options)?)),
    }
    Ok(ExitCode::SUCCESS)
}

fn install_everything() -> Result<()> {
    let of_suites = suites::ALL.iter().flat_map(|suite| suite.packages);
    let packages = BTreeSet::from_iter(debian::TEST_PACKAGES.iter().chain(of_suites).copied());
    debian::install(&Vec::from_iter(packages))
}

fn test_everything(options: &Options) -> Result<Tally> {
    install_everything()?;
    let compiler = compiler::under_test(options)?;
    let mut total = unit_tests::run()?;
    for suite in suites::ALL {
        total.absorb(suite.run(&compiler, options)?);
    }
    Ok(total)
}

fn conclude(tally: &Tally) -> ExitCode {
    println!();
    for failure in &tally.failures {
        println!("FAILED {failure}");
    }
    println!("{} passed, {} failed", tally.passed, tally.failures.len());
    if tally.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
