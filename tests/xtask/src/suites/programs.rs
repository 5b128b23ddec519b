//! Small programs of our own, each compiled at every level and run.
//!
//! A program passes if it exits with status 0 and, where `NAME.stdout` exists, prints just that. Its first
//! line may be `// options: WORDS`; a word that names a file beside it is a further input, not a test.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::exceptions;
use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::platform::Platform;
use crate::process::Invocation;
use crate::runner::Case;

pub const FOLDER: &str = "tests/programs";

/// What to build, and what it should print.
pub struct Program {
    pub name: String,
    pub arguments: Vec<PathBuf>,
    pub expected_output: Option<PathBuf>,
}

impl Program {
    fn read(root: &Path, source: &Path) -> Result<Self> {
        let text = folders::read_text(source)?;
        let directive = text.lines().next().and_then(|line| line.strip_prefix("// options:"));
        let resolve = |word: &str| {
            let file = source.with_file_name(word);
            if file.exists() { file } else { word.into() }
        };
        let words = directive.unwrap_or_default().split_whitespace().map(resolve);
        Ok(Self {
            name: source.strip_prefix(root)?.with_extension("").display().to_string(),
            arguments: [source.to_owned()].into_iter().chain(words).collect(),
            expected_output: Some(source.with_extension("stdout")).filter(|file| file.exists()),
        })
    }

    pub fn case(&self, compiler: &Compiler, level: Level) -> Case {
        let compile = compiler.at(level).args(&self.arguments).args(["-lm", "-o", "program"]);
        self.case_of(format!("{} {level}", self.name), Some(compile), Invocation::new("./program"))
    }

    fn case_on(&self, platform: &Platform, compiler: &Compiler, level: Level) -> Case {
        let run = platform.run(compiler, &self.arguments).arg(level.to_string());
        self.case_of(format!("{}/{} {level}", platform.name, self.name), None, run)
    }

    pub fn case_of(&self, name: String, compile: Option<Invocation>, run: Invocation) -> Case {
        let expected_output = self.expected_output.clone();
        Case::new(name, move |shell| {
            compile.map(|compile| shell.run(&compile)).transpose()?;
            let output = shell.run(&run)?;
            expected_output.map_or(Ok(()), |file| shell.expect_output(&folders::read(&file)?, &output))
        })
    }
}

/// The programs at any depth in `root`.
pub fn read_all(root: &Path) -> Result<Vec<Program>> {
    let sources = folders::files_below(root, "c")?;
    let mut programs =
        sources.iter().map(|source| Program::read(root, source)).collect::<Result<Vec<_>>>()?;
    let further_inputs: Vec<_> =
        programs.iter().flat_map(|program| program.arguments[1..].to_vec()).collect();
    programs.retain(|program| !further_inputs.contains(&program.arguments[0]));
    Ok(programs)
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for platform in &options.platforms {
        cases.extend(cases_on(platform, FOLDER, compiler, &options.levels_or(Level::FIRMWARE))?);
    }
    if options.platforms.is_empty() {
        for program in read_all(&folders::repository(FOLDER))? {
            cases
                .extend(options.levels_or(Level::ALL).into_iter().map(|level| program.case(compiler, level)));
        }
    }
    Ok(cases)
}

pub fn cases_on(
    platform: &Platform,
    folder: &str,
    compiler: &Compiler,
    levels: &[Level],
) -> Result<Vec<Case>> {
    let programs = fit_for(platform, folder)?.into_iter();
    Ok(programs
        .flat_map(|it| levels.iter().map(move |&level| it.case_on(platform, compiler, level)))
        .collect())
}

/// The programs in `folder` that can run on a platform.
pub fn fit_for(platform: &Platform, folder: &str) -> Result<Vec<Program>> {
    let left_out = exceptions::listed(&format!("{folder}/not-on-boards.txt"), platform)?;
    let covers =
        |listed: &String, name: &str| listed == name || listed.ends_with('/') && name.starts_with(listed);
    let mut programs = read_all(&folders::repository(folder))?;
    programs.retain(|program| !left_out.iter().any(|listed| covers(listed, &program.name)));
    Ok(programs)
}
