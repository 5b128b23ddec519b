//! Small programs of our own, each compiled at every level and run.
//!
//! A program passes if it exits with status 0 and, where `NAME.stdout` exists, prints just that. Its first
//! line may be `// options: WORDS`; a word that names a file beside it is a further input, not a test.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::process::Invocation;
use crate::runner::Case;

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
        let expected_output = self.expected_output.clone();
        Case::new(format!("{} {level}", self.name), move |shell| {
            shell.run(&compile)?;
            let output = shell.run(&Invocation::new("./program"))?;
            expected_output.map_or(Ok(()), |file| shell.expect_output(&folders::read(&file)?, &output))
        })
    }
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let root = folders::repository("tests/programs");
    let sources = folders::files_below(&root, "c")?;
    let programs = sources.iter().map(|source| Program::read(&root, source)).collect::<Result<Vec<_>>>()?;
    let is_further_input = |source| programs.iter().any(|program| program.arguments[1..].contains(source));
    let mut cases = Vec::new();
    for program in programs.iter().filter(|program| !is_further_input(&program.arguments[0])) {
        cases.extend(options.levels_or(Level::ALL).into_iter().map(|level| program.case(compiler, level)));
    }
    Ok(cases)
}
