//! Runs `cargo test` on the workspace and reads its results, so that one closing line counts everything.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::compiler::cargo;
use crate::runner::Tally;

pub fn run() -> Result<Tally> {
    let mut child = cargo().args(["test", "--workspace", "--no-fail-fast"]).stdout(Stdio::piped()).spawn()?;
    let mut tally = Tally::default();
    for line in BufReader::new(child.stdout.take().context("cargo has no output")?).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        match line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... ")) {
            Some((_, "ok")) => tally.passed += 1,
            // An ignored test counts as a failure: none may be skipped in silence.
            Some((name, result)) => tally.failures.push(format!("unit/{}: {result}", name.trim_end())),
            None if line.is_empty() => {}
            None => println!("{line}"),
        }
    }
    let status = child.wait()?;
    if !status.success() && tally.failures.is_empty() {
        tally.failures.push(format!("unit: `cargo test --workspace` ended with {status}"));
    }
    println!("unit: {tally}");
    Ok(tally)
}
