//! The manual must be true: its commands run, its links lead somewhere, and its tables of targets are the real ones.
//!
//! A page is followed from top to bottom by one shell, in a folder that has `examples/` and a `main.c`. What the page
//! takes for granted besides is made by the page of the same name in `tests/manual`, which goes first.

mod links;
mod page;
mod tables;
mod transcript;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::page::{Command, Step};
use crate::compiler::Compiler;
use crate::dist;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

pub const PACKAGES: &[&str] = &[
    "cmake",
    "gcc-mingw-w64-x86-64-win32",
    "gdb",
    "gdb-multiarch",
    "libc6-dev",
    "make",
    "qemu-system-arm",
    "qemu-system-misc",
    "qemu-user",
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut pages = folders::files(&repository("docs"), "md")?;
    pages.extend(["README.md", "CHANGELOG.md"].map(repository));
    let embrun = dist::embrun(&options.profile)?;
    let follow_case = |page: &PathBuf| {
        let (page, compiler, embrun) = (page.clone(), compiler.clone(), embrun.clone());
        Case::new(folders::stem(&page), move |shell| follow(&page, &compiler, &embrun, shell))
    };
    let mut cases = Vec::from_iter(pages.iter().map(follow_case));
    cases.push(Case::new("links".into(), move |_| links::check(&pages)));
    cases.push(Case::new("tables".into(), |_| tables::check()));
    Ok(cases)
}

fn follow(page: &Path, compiler: &Compiler, embrun: &Path, shell: &mut Shell) -> Result<()> {
    let preparation = repository(&format!("tests/manual/{}.md", folders::stem(page)));
    let mut steps = if preparation.exists() { page::read(&preparation)? } else { Vec::new() };
    steps.extend(page::read(page)?);

    shell.run(&compiler.command().args(["install-links", "tools", "avr"]))?;
    for link in folders::entries(&shell.folder.join("tools"))? {
        // A page that wants GCC's names must ask for them.
        if !folders::stem(&link).starts_with("emb") {
            fs::remove_file(link)?;
        }
    }
    std::os::unix::fs::symlink(embrun, shell.folder.join("tools/embrun"))?;
    shell.write("script", script(&steps)?)?;
    let bash = Invocation::new("bash").arg("script").env("REPOSITORY", repository("").to_string_lossy());
    shell.run(&bash.time_limit(60).memory_limit(None))?;

    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::File { .. } => {}
            Step::Excused(text) => check_task(text)?,
            Step::Command(command) => {
                let output = folders::read_text(&shell.folder.join(format!("{index}.output")))?;
                let statuses = folders::read_text(&shell.folder.join(format!("{index}.statuses")))?;
                judge(command, &statuses, &output).with_context(|| format!("`{}`", command.text))?;
            }
        }
    }
    Ok(())
}

/// Takes the steps in `home`, and leaves beside it what each line printed and how each of its commands ended.
fn script(steps: &[Step]) -> Result<String> {
    let mut script = String::from(
        "results=$PWD\nexport PATH=$PWD/tools:$PATH HOME=$PWD/home\nrm -rf home; mkdir home; cd home\n\
         cp -r \"$REPOSITORY/examples\" . && cp examples/hello.c main.c\n",
    );
    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::File { name, text } => writeln!(script, "cat >{name} <<'END OF FILE'\n{text}END OF FILE")?,
            Step::Excused(_) => {}
            Step::Command(Command { text, .. }) => {
                writeln!(script, "{}", recorded(text, &format!("\"$results/{index}\"")))?
            }
        }
    }
    Ok(script)
}

/// The shell's text for running a line, with its output in `STEM.output` and its statuses in `STEM.statuses`. `DEBUG`
/// notes each status as the next command starts, and `ERR` the failures within a subshell.
fn recorded(line: &str, stem: &str) -> String {
    format!(
        "set -o pipefail -o errtrace; trap 'echo $? >>{stem}.statuses' DEBUG ERR\n\
         {{ {line}\n}} >{stem}.output 2>&1; trap - DEBUG ERR"
    )
}

/// Every command of a line must succeed, unless the page shows an error.
fn judge(command: &Command, statuses: &str, output: &str) -> Result<()> {
    let status = statuses.lines().find(|status| *status != "0").unwrap_or("0");
    let shows_error = command.shown.as_ref().is_some_and(|shown| shown.contains("error: "));
    ensure!((status != "0") == shows_error, "its status is {status}\n{output}");
    if let Some(shown) = &command.shown {
        let matches = transcript::matches(shown, output, command.figures_vary);
        ensure!(matches, "the page shows other output than this\n{output}");
    }
    Ok(())
}

/// A task of this program that is not run must at least be understood.
fn check_task(command: &str) -> Result<()> {
    let Some(words) = command.strip_prefix("cargo xtask ") else { return Ok(()) };
    let words = words.split_whitespace().take_while(|word| *word != "#");
    Options::parse(words.map(Into::into)).map(drop).with_context(|| format!("`{command}`"))
}

#[cfg(test)]
mod tests {
    use std::process;

    use super::{Command, judge, recorded};

    #[test]
    fn every_command_of_a_line_counts() {
        for (line, passes) in [
            ("true; true | true && (true)", true),
            ("false", false),
            ("false; true", false),
            ("false | true", false),
            ("false && true; true", false),
            ("(false; true)", false),
            ("echo $(false)", false),
        ] {
            let script = format!(
                "cd $(mktemp -d)\n{}\n{}\ncat line.statuses; rm -r $PWD",
                recorded("false", "earlier"),
                recorded(line, "line")
            );
            let statuses = process::Command::new("bash").args(["-c", &script]).output().unwrap().stdout;
            let command = Command { text: line.into(), shown: None, figures_vary: false };
            assert_eq!(judge(&command, str::from_utf8(&statuses).unwrap(), "").is_ok(), passes, "{line}");
        }
    }
}
