//! The compiler under test and its peers. All take GCC's options, so any can stand in for another.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::folders;
use crate::options::Options;
use crate::process::Invocation;

/// An optimization level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    O0,
    O1,
    O2,
    Os,
    Oz,
}

impl Level {
    pub const ALL: &[Self] = &[Self::O0, Self::O1, Self::O2, Self::Os, Self::Oz];
    /// One level for each register allocator.
    pub const MAIN: &[Self] = &[Self::O0, Self::O2];
    /// The same where size matters, with and without shared code.
    pub const FIRMWARE: &[Self] = &[Self::O0, Self::Os, Self::Oz];
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "-{self:?}")
    }
}

impl FromStr for Level {
    type Err = anyhow::Error;

    fn from_str(option: &str) -> Result<Self> {
        let level = Self::ALL.iter().copied().find(|level| level.to_string() == option);
        level.with_context(|| format!("`{option}` is not one of -O0, -O1, -O2, -Os and -Oz"))
    }
}

/// A C compiler, with the options and environment that every use of it gets.
#[derive(Clone)]
pub struct Compiler {
    pub name: String,
    command: Invocation,
}

impl Compiler {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let program = program.into();
        Self { name: folders::stem(&program), command: Invocation::new(program).time_limit(300) }
    }

    pub fn gcc() -> Self {
        Self::new("gcc")
    }

    pub fn clang() -> Self {
        Self::new("clang-19")
    }

    pub fn tcc() -> Self {
        Self::new("tcc")
    }

    pub fn with_options(self, options: &[&str]) -> Self {
        Self { command: self.command.args(options), ..self }
    }

    /// Has embcc verify its IR after every pass, and check every register allocation.
    pub fn verifying(self) -> Self {
        Self { command: self.command.env("EMBCC_VERIFY", "1"), ..self }
    }

    pub fn command(&self) -> Invocation {
        self.command.clone()
    }

    pub fn at(&self, level: Level) -> Invocation {
        self.command().arg(level.to_string())
    }

    /// The first line of the compiler's description of itself.
    pub fn version(&self) -> Result<String> {
        let text = self.command().arg("--version").run_tool(&folders::repository(""))?;
        Ok(text.lines().next().unwrap_or_default().into())
    }
}

/// Cargo, ready to work on the repository.
pub fn cargo() -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO"));
    command.current_dir(folders::repository(""));
    command
}

/// Where Cargo leaves what it builds with `profile`, within the build folder `target`.
pub fn built(target: &Path, profile: &str) -> PathBuf {
    target.join(if profile == "dev" { "debug" } else { profile })
}

/// The compiler that `--compiler` names, or else embcc, freshly built.
pub fn under_test(options: &Options) -> Result<Compiler> {
    if let Some(program) = &options.compiler {
        // Tests run in folders of their own. A bare name is left for the search of PATH.
        let is_path = program.components().count() > 1;
        let compiler = Compiler::new(if is_path { std::path::absolute(program)? } else { program.clone() });
        compiler.version()?;
        return Ok(compiler);
    }
    let status = cargo().args(["build", "--package", "embcc", "--profile", &options.profile]).status()?;
    ensure!(status.success(), "cannot build embcc");
    let program = built(&folders::target(), &options.profile).join("embcc");
    ensure!(program.exists(), "the build made no {}", program.display());
    Ok(Compiler::new(program))
}
