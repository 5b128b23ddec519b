//! The command line of `cargo xtask`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;

use crate::compiler::Level;
use crate::platform::{self, Platform};
use crate::suites::{self, Suite};

/// What was asked for.
pub enum Task {
    Help,
    Install,
    Test,
    Dist,
    Fuzz,
    Gate,
    Suite(&'static Suite),
    Bench(Option<String>),
}

/// A task and how to go about it. What is `None` or empty is left to each suite.
pub struct Options {
    pub task: Task,
    filters: Vec<String>,
    levels: Vec<Level>,
    pub platforms: Vec<&'static Platform>,
    pub compiler: Option<PathBuf>,
    /// Given to the compiler under test in every command.
    pub flags: Vec<String>,
    pub profile: String,
    pub full: bool,
    /// Whether benchmarks measure the programs that are held aside.
    pub aside: bool,
    pub jobs: usize,
    pub count: Option<u64>,
    seed: Option<u64>,
}

pub fn usage() -> String {
    let suites: String =
        suites::ALL.iter().map(|suite| format!("  {:<14}{}\n", suite.name, suite.summary)).collect();
    let (platforms, parts) = (platform::names(), crate::bench::part_names());
    format!(
        "\
cargo xtask test                    everything: unit tests and all suites
cargo xtask SUITE [FILTER...]       one suite; only the tests whose names contain a FILTER
cargo xtask bench [PART [FILTER]]   benchmarks; PART is one of {parts}
cargo xtask bench chart             draw the latest figures of every part in docs/benchmarks.svg
cargo xtask dist [FILTER...]        the release archive, embcc.embx, embcc-iso and embcc.wasm, in target/dist
cargo xtask gate [FILTER...]        the hosts against each other: a sample, or with --full everything
cargo xtask fuzz [PARSER...]        fuzz each parser for ten minutes of processor time, or --count seconds
cargo xtask install                 only install the Debian packages that the tests need

Suites:
{suites}
Options:
  -O0 ... -Oz       levels to use in place of the suite's own; may be repeated
  --board NAME      programs, torture, abi, csmith, firmware: run in QEMU; may be repeated. NAME is main, all, or one of
                    {platforms}
  --full            everything, where a suite or the gate takes a sample
  --aside           bench: measure the programs that the compiler was not tuned to
  --profile NAME    build embcc as dev, quick (the default), profiling or release (that of bench and dist)
  --compiler PATH   build nothing, and test this compiler
  --flag=OPTION     suites: give the compiler this option too, such as -flto; may be repeated
  --jobs N          tests to run at once (2)
  --count N         abi, csmith: how many seeds; bench: how many rounds
  --seed N          abi, csmith: the first seed
"
    )
}

impl Options {
    pub fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut options = Self {
            task: Task::Help,
            filters: Vec::new(),
            levels: Vec::new(),
            platforms: Vec::new(),
            compiler: None,
            flags: Vec::new(),
            profile: String::new(),
            full: false,
            aside: false,
            jobs: 2,
            count: None,
            seed: None,
        };
        let mut words = Vec::new();
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Short('O') => options.levels.push(format!("-O{}", parser.value()?.string()?).parse()?),
                Long("board") => options.platforms.extend(platform::named(&parser.value()?.string()?)?),
                Long("compiler") => options.compiler = Some(parser.value()?.into()),
                Long("flag") => options.flags.push(parser.value()?.string()?),
                Long("profile") => options.profile = parser.value()?.string()?,
                Short('j') | Long("jobs") => options.jobs = parser.value()?.parse()?,
                Long("full") => options.full = true,
                Long("aside") => options.aside = true,
                Long("count") => options.count = Some(parser.value()?.parse()?),
                Long("seed") => options.seed = Some(parser.value()?.parse()?),
                Short('h') | Long("help") => return Ok(options),
                Value(word) => words.push(word.string()?),
                _ => bail!("{}; see `cargo xtask --help`", argument.unexpected()),
            }
        }
        ensure!(options.jobs > 0 && options.count != Some(0), "--jobs and --count must be at least 1");
        let mut words = words.into_iter();
        options.task = match words.next().as_deref() {
            None | Some("help") => Task::Help,
            Some("install") => Task::Install,
            Some("test") => Task::Test,
            Some("dist") => Task::Dist,
            Some("fuzz") => Task::Fuzz,
            Some("gate") => Task::Gate,
            Some("bench") => Task::Bench(words.next()),
            Some(name) => Task::Suite(
                (suites::ALL.iter().find(|suite| suite.name == name))
                    .with_context(|| format!("no task is named `{name}`; see `cargo xtask --help`"))?,
            ),
        };
        if options.profile.is_empty() {
            let is_for_users = matches!(options.task, Task::Bench(_) | Task::Dist);
            options.profile = if is_for_users { "release" } else { "quick" }.into();
        }
        options.filters = words.collect();
        if let (Task::Test, Some(filter)) = (&options.task, options.filters.first()) {
            bail!("`test` runs everything; for a part, try `cargo xtask {filter}`");
        }
        Ok(options)
    }

    /// Whether the filters let the test of this name run.
    pub fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }

    /// Whether there is no filter.
    pub fn selects_all(&self) -> bool {
        self.filters.is_empty()
    }

    /// As [`Self::selects`], where a filter must be the whole name.
    pub fn selects_whole(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name == filter)
    }

    pub fn levels_or(&self, default: &[Level]) -> Vec<Level> {
        if self.levels.is_empty() { default.to_vec() } else { self.levels.clone() }
    }

    pub fn platforms_or(&self, default: &'static [Platform]) -> Vec<&'static Platform> {
        if self.platforms.is_empty() { default.iter().collect() } else { self.platforms.clone() }
    }

    /// The platforms that `--board` names, or else `None` for this machine.
    pub fn platforms_or_host(&self) -> Vec<Option<&'static Platform>> {
        if self.platforms.is_empty() {
            vec![None]
        } else {
            self.platforms.iter().copied().map(Some).collect()
        }
    }

    /// The seeds of a generator. `--seed` alone means just that one.
    pub fn seeds(&self, default_count: u64) -> std::ops::Range<u64> {
        let first = self.seed.unwrap_or(1);
        let count = self.count.unwrap_or(if self.seed.is_some() { 1 } else { default_count });
        first..first.saturating_add(count)
    }
}
