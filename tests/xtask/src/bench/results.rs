//! Goals and their figures, which are kept from run to run so that one chart can show them all.
//!
//! Each part has a file in `target/xtask/results`, and another for the programs held aside. A new figure
//! replaces the one of its subject, so a total or a worst case is given only by a run that has left nothing out.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::folders;

/// How far past a limit the programs that are held aside may be.
pub const ALLOWANCE: f64 = 1.1;

/// A figure that the project wants at or below a limit.
#[derive(Debug, PartialEq)]
pub struct Goal {
    /// What is measured. After a colon it may say on what.
    pub subject: String,
    pub limit: f64,
    pub measured: f64,
}

impl Goal {
    pub fn new(what: &str, case: &str, limit: f64, measured: f64) -> Self {
        Self { subject: format!("{what}: {case}"), limit, measured }
    }

    pub fn what_and_case(&self) -> (&str, &str) {
        self.subject.split_once(": ").unwrap_or((&self.subject, ""))
    }

    pub fn limit_for(&self, is_aside: bool) -> f64 {
        if is_aside { self.limit * ALLOWANCE } else { self.limit }
    }

    pub fn is_met(&self, is_aside: bool) -> bool {
        self.measured <= self.limit_for(is_aside)
    }
}

/// To three significant digits.
pub fn figure(number: f64) -> String {
    let decimals = (2.0 - number.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{number:.decimals$}")
}

pub fn folder() -> PathBuf {
    folders::target().join("xtask/results")
}

fn file(part: &str, is_aside: bool) -> PathBuf {
    folder().join(format!("{part}{}.tsv", if is_aside { "-aside" } else { "" }))
}

pub fn load(part: &str, is_aside: bool) -> Result<Vec<Goal>> {
    let path = file(part, is_aside);
    let text = if path.exists() { folders::read_text(&path)? } else { String::new() };
    let parse = |line: &str| {
        let [subject, limit, measured] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        Some(Goal { subject: subject.into(), limit: limit.parse().ok()?, measured: measured.parse().ok()? })
    };
    text.lines().map(parse).collect::<Option<_>>().with_context(|| format!("{} is malformed", path.display()))
}

pub fn save(part: &str, is_aside: bool, goals: &[Goal]) -> Result<()> {
    let old = load(part, is_aside)?;
    let is_known = |goal: &&Goal| old.iter().any(|known| known.subject == goal.subject);
    let renewed =
        old.iter().map(|known| goals.iter().find(|goal| goal.subject == known.subject).unwrap_or(known));
    let lines = renewed
        .chain(goals.iter().filter(|goal| !is_known(goal)))
        .map(|Goal { subject, limit, measured }| format!("{subject}\t{limit}\t{measured}\n"));
    fs::create_dir_all(folder())?;
    Ok(fs::write(file(part, is_aside), String::from_iter(lines))?)
}
