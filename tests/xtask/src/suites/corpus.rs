//! Real programs, built by the compiler under test alone, must print what gcc's builds of them print.

use anyhow::{Context, Result};

use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::process::Shell;
use crate::projects::{self, PREVIOUS_OUTPUT, Project};
use crate::runner::Case;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &(name, fetch) in projects::ALL {
        for level in options.levels_or(Level::MAIN) {
            let compiler = compiler.clone();
            let body = move |shell: &mut Shell| compare_with_gcc(&fetch()?, &compiler, level, shell);
            cases.push(Case::new(format!("{name} {level}"), body));
        }
    }
    Ok(cases)
}

fn compare_with_gcc(project: &Project, compiler: &Compiler, level: Level, shell: &mut Shell) -> Result<()> {
    project.build(compiler, level, shell)?;
    let reference_build = project.peer_build(&Compiler::gcc(), Level::O0)?;
    let mut reference_shell = shell.for_referee()?;
    for run in &project.checks {
        let expected =
            reference_shell.run(&run.invocation(&reference_build)).context("gcc's build failed")?;
        let actual = shell.run(&run.invocation(".".as_ref()))?;
        shell.expect_output(run.result(&expected)?, run.result(&actual)?)?;
        reference_shell.write(PREVIOUS_OUTPUT, expected)?;
        shell.write(PREVIOUS_OUTPUT, actual)?;
    }
    Ok(())
}
