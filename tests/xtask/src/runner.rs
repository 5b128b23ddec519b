//! Runs the tests of a suite side by side and counts the results.
//!
//! Each test has a folder of its own, removed if it passes and kept if not, so that the commands printed with
//! a failure work as they stand.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use anyhow::Result;

use crate::folders;
use crate::process::Shell;

/// Later failures get only their line in the closing list.
const FAILURES_SHOWN_IN_FULL: usize = 20;

/// How a test that did not fail ended.
pub enum Outcome {
    Passed,
    /// It gave no verdict, for a reason that is counted and printed.
    SetAside(&'static str),
}

type Body = Box<dyn FnOnce(&mut Shell) -> Result<Outcome> + Send>;

/// One test.
pub struct Case {
    pub name: String,
    body: Body,
}

impl Case {
    /// A test that passes unless `body` gives an error, whose first line should stand on its own.
    pub fn new(name: String, body: impl FnOnce(&mut Shell) -> Result<()> + Send + 'static) -> Self {
        Self::with_outcome(name, |shell| body(shell).map(|()| Outcome::Passed))
    }

    pub fn with_outcome(
        name: String,
        body: impl FnOnce(&mut Shell) -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self { name, body: Box::new(body) }
    }
}

/// The results of some tests.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// One line for each.
    pub failures: Vec<String>,
    set_aside: BTreeMap<&'static str, usize>,
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        self.passed == 0 && self.failures.is_empty() && self.set_aside.is_empty()
    }

    /// Adds the verdicts of `other`.
    pub fn absorb(&mut self, other: Self) {
        self.passed += other.passed;
        self.failures.extend(other.failures);
    }

    fn record_failure(&mut self, name: &str, error: &anyhow::Error, shell: &Shell) {
        let message = format!("{error:#}");
        if self.failures.len() < FAILURES_SHOWN_IN_FULL {
            let details = format!("{message}\nto reproduce:\n{}", shell.reproduction());
            println!("--- {name}\n    {}", details.replace('\n', "\n    "));
        }
        self.failures.push(format!("{name}: {}", message.lines().next().unwrap_or_default()));
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ok, {} failing", self.passed, self.failures.len())?;
        self.set_aside.iter().try_for_each(|(reason, count)| write!(formatter, ", {count} {reason}"))
    }
}

pub fn run(suite: &str, cases: Vec<Case>, jobs: usize) -> Result<Tally> {
    const POISONED: &str = "no test panics while it holds a lock";
    let queue = Mutex::new(cases.into_iter());
    let tally = Mutex::new(Tally::default());
    let next_case = || queue.lock().expect(POISONED).next();
    let work = || -> Result<()> {
        while let Some(case) = next_case() {
            let name = format!("{suite}/{}", case.name);
            let mut shell = Shell::new(folders::scratch(&name)?);
            let result = (case.body)(&mut shell);
            if result.is_ok() {
                std::fs::remove_dir_all(&shell.folder)?;
            }
            let mut tally = tally.lock().expect(POISONED);
            match result {
                Ok(Outcome::Passed) => tally.passed += 1,
                Ok(Outcome::SetAside(reason)) => *tally.set_aside.entry(reason).or_default() += 1,
                Err(error) => tally.record_failure(&name, &error, &shell),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a test's harness panicked"))
    })?;
    let mut tally = tally.into_inner().expect(POISONED);
    tally.failures.sort();
    Ok(tally)
}
