//! What a newcomer tries first must work: the programs in `examples/`, and the README's command.

use std::os::unix::fs::symlink;

use anyhow::{Context, Result, ensure};

use super::programs::Program;
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

/// Each C file and each folder is an example; `tests/examples` has its output.
pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in folders::entries(&repository("examples"))? {
        let name = folders::stem(&path);
        let arguments = match path.extension() {
            // These are not for this machine, and the suites of the same names run them.
            None if name == "emblink" || name == "firmware" => continue,
            None => folders::files(&path, "c")?,
            Some(extension) if extension == "c" => vec![path],
            Some(_) => continue,
        };
        let expected_output = Some(repository(&format!("tests/examples/{name}.stdout")));
        let program = Program { name, arguments, expected_output };
        cases.extend(options.levels_or(Level::MAIN).into_iter().map(|level| program.case(compiler, level)));
    }
    Ok(cases)
}

pub fn readme_cases(_: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let profile = options.profile.clone();
    Ok(vec![Case::new("hello".into(), move |shell| run_readme_command(&profile, shell))])
}

/// Runs the command in a folder that looks like the repository but takes the litter.
fn run_readme_command(profile: &str, shell: &mut Shell) -> Result<()> {
    let readme = folders::read_text(&repository("README.md"))?;
    let mut code_lines = readme.split("```").skip(1).step_by(2).flat_map(str::lines);
    let command = code_lines.find(|line| line.contains("examples/hello.c"));
    let command = command.context("no code block in README.md compiles examples/hello.c")?;
    // A second build would take minutes.
    let command = command.replace("--release", &format!("--profile {profile}"));
    symlink(repository("examples"), shell.folder.join("examples"))?;
    symlink(folders::target(), shell.folder.join("target"))?;
    let output = shell.run(&Invocation::new("sh").args(["-c", &command]).time_limit(1200))?;
    let greeting = folders::read(&repository("tests/examples/hello.stdout"))?;
    ensure!(output.ends_with(&greeting), "the command did not run the example: {command}");
    Ok(())
}
