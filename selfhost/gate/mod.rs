//! `cargo xtask gate`: the same inputs give the same bytes on every host, and EmbCC can rebuild itself.
//!
//! This folder is a module of the `xtask` crate. `docs/reproducible-builds.md` says what each test proves.

mod behaviour;
mod comparison;
mod corpus;
mod hosts;
mod itself;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use self::hosts::Hosts;
use crate::conda::{self, MACOS};
use crate::options::Options;
use crate::runner::{self, Case, Tally};

pub fn run(options: &Options) -> Result<Tally> {
    let start = Instant::now();
    let hosts = Arc::new(Hosts::build(options)?);
    println!("gate: built the hosts ({} s)", start.elapsed().as_secs());

    // The longest go first, so that the others fill the time beside them.
    let mut cases = itself::cases(&hosts, options);
    cases.push(Case::new("macos".into(), |_| type_check_for_macos()));
    cases.extend(corpus::cases(&hosts, options));
    cases.extend(comparison::planted_cases(&hosts));
    cases.extend(behaviour::cases(&hosts));
    cases.retain(|case| options.selects(&case.name));
    let tally = runner::run("gate", cases, options.jobs)?;
    println!("gate: {tally} ({} s)", start.elapsed().as_secs());
    Ok(tally)
}

fn type_check_for_macos() -> Result<()> {
    let output = conda::cargo_for("check", MACOS)?.args(["--package", "embcc"]).output()?;
    ensure!(output.status.success(), "`cargo check` fails\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// The offset of the first byte in which two files differ.
fn parting(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}
