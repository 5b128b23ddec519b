//! Code that is clean under GCC's and Clang's warnings must be clean under ours.
//!
//! Each of our warnings must stand on a line that one of them mentions, given the same options, or just below
//! the same warning of theirs. They are run only on the files that we warn of.
//! `--full` adds SQLite and the torture tests, and more options.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::torture;
use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::Shell;
use crate::projects;
use crate::runner::Case;

const USUAL: &str = "-Wall -Wextra";
/// GCC points at the start of an expression, which may have its operator this many lines further down.
const LINES_OF_EXPRESSION: u32 = 2;
const STRICT: &str = "-Wall -Wextra -Wshadow -Wconversion -Wundef -Wcast-qual -Wdouble-promotion -Wstrict-prototypes -Wmissing-prototypes -Wvla";

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut add = |group: &str, source: &Path, flags: &str, more: &[String]| {
        let words = flags.split(' ').map(String::from).chain(more.iter().cloned());
        let (compiler, words): (_, Vec<_>) =
            (compiler.clone(), words.chain([source.display().to_string()]).collect());
        let may_be_refused = group == "torture";
        cases.push(Case::new(format!("{group}/{}", folders::stem(source)), move |shell| {
            check(&compiler, &words, may_be_refused, shell)
        }));
    };
    for source in folders::files(&repository("tests/warnings"), "c")? {
        let text = folders::read_text(&source)?;
        let flags = text.lines().next().and_then(|line| line.strip_prefix("// options: "));
        add("own", &source, flags.context("the first line gives no options")?, &[]);
    }
    let lwip: (&str, projects::Fetch) = ("lwip", projects::lwip);
    for (name, fetch) in
        projects::ALL.iter().copied().chain([lwip]).filter(|&(name, _)| options.full || name != "sqlite")
    {
        let project = fetch()?;
        project.sources().for_each(|source| {
            add(name, source, if options.full { STRICT } else { USUAL }, &project.options)
        });
    }
    if options.full {
        let sources: Vec<PathBuf> = folders::files(&torture::unpack()?, "c")?;
        sources.iter().for_each(|source| add("torture", source, USUAL, &[]));
    }
    Ok(cases)
}

/// A diagnostic's first line, as its file and line, and the rest.
fn split(line: &str) -> Option<(&OsStr, u32, &str)> {
    let mut parts = line.splitn(4, ':');
    let (file, number) = (Path::new(parts.next()?).file_name()?, parts.next()?.parse::<u32>().ok()?);
    Some((file, number, parts.nth(1)?))
}

fn check(compiler: &Compiler, words: &[String], may_be_refused: bool, shell: &mut Shell) -> Result<()> {
    let mut said = |compiler: &Compiler, mode: &[&str]| -> Result<String> {
        let finished = shell.attempt(&compiler.command().args(mode).args(words))?;
        ensure!(matches!(finished.status.code(), Some(0 | 1)), "{}", finished.describe());
        Ok(finished.stderr)
    };
    let ours = said(compiler, &["-fsyntax-only"])?;
    // A file that is refused gives no warnings to compare. Some torture tests are for GCC alone.
    let errors =
        ours.lines().filter_map(split).filter(|(.., text)| text.contains("error:") && !text.contains("[-W"));
    ensure!(may_be_refused || errors.count() == 0, "it does not compile:\n{ours}");
    let mut unmatched: Vec<_> =
        ours.lines().filter_map(split).filter(|(.., text)| text.contains("[-W")).collect();
    // GCC looks at the flow of control only when it makes code.
    let peers: [(_, &[&str]); 3] = [
        (Compiler::clang(), &["-fsyntax-only", "-ferror-limit=0"]),
        (Compiler::gcc(), &["-fsyntax-only"]),
        (Compiler::gcc(), &["-S", "-o", "peer.s"]),
    ];
    for (peer, mode) in peers {
        if !unmatched.is_empty() {
            let theirs = said(&peer, mode)?;
            let mentions: Vec<_> = theirs.lines().filter_map(split).collect();
            unmatched.retain(|&(file, line, text)| {
                let option = &text[text.rfind("[-W").unwrap_or(0)..];
                !mentions.iter().any(|&(their_file, start, message)| {
                    let reach = if message.ends_with(option) { LINES_OF_EXPRESSION } else { 0 };
                    their_file == file && (start..=start + reach).contains(&line)
                })
            });
        }
    }
    let listed: Vec<_> =
        unmatched.iter().map(|(file, line, text)| format!("{}:{line}:{text}", file.display())).collect();
    ensure!(listed.is_empty(), "only embcc warns: {}", listed.join("\n"));
    Ok(())
}
