//! GCC's `gcc.c-torture/execute`: programs that abort if they were compiled wrongly.
//!
//! A test passes, is refused with a diagnostic, crashes the compiler or becomes a wrong program. The last two
//! always fail. A refusal is accepted only if `known-refusals.txt` lists it, and a listed test must still be
//! refused, so the list stays true.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Finished, Invocation, Shell};
use crate::runner::{Case, Outcome};

const GCC_SOURCE: &str = "/usr/src/gcc-12";

/// How the options start that bear on a program's meaning. The others tune GCC's own passes.
const MEANINGFUL_OPTIONS: &[&str] = &[
    "-std=",
    "-D",
    "-fgnu89-inline",
    "-fwrapv",
    "-fno-builtin",
    "-fno-common",
    "-fnon-call-exceptions",
    "-fno-strict-aliasing",
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let folder = unpack()?;
    let names = folders::read_text(&repository("tests/torture/tests.txt"))?;
    let refusals = folders::read_text(&repository("tests/torture/known-refusals.txt"))?;
    let refusals = refusals.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let refusals = refusals.map(|line| known_refusal(line, &names)).collect::<Result<Vec<_>>>()?;
    let mut cases = Vec::new();
    for name in names.lines() {
        let source = folder.join(name);
        let text = folders::read_text(&source)?;
        for level in options.levels_or(Level::MAIN) {
            let compile = compiler.at(level).arg("-w").args(requested_options(&text)).arg(&source);
            let compile = compile.args(["-lm", "-o", "program"]).time_limit(60);
            let is_listed = refusals.contains(&(name, None)) || refusals.contains(&(name, Some(level)));
            cases.push(Case::with_outcome(format!("{name} {level}"), move |shell| {
                judge(&compile, is_listed, shell)
            }));
        }
    }
    Ok(cases)
}

fn unpack() -> Result<PathBuf> {
    folders::cached("torture", |folder| {
        let archives = folders::files(Path::new(GCC_SOURCE), "xz")?;
        let archive = archives.iter().find(|archive| folders::stem(archive).starts_with("gcc-"));
        eprintln!("unpacking GCC's tests");
        Invocation::new("tar")
            .arg("-xf")
            .arg(archive.with_context(|| format!("{GCC_SOURCE} has no archive of GCC"))?)
            .args(["--strip-components=5", "--wildcards", "*/gcc/testsuite/gcc.c-torture/execute/*"])
            .run_tool(folder)
            .map(drop)
    })
}

/// Reads `NAME [LEVEL] REASON`.
fn known_refusal<'text>(line: &'text str, names: &str) -> Result<(&'text str, Option<Level>)> {
    let mut words = line.split_whitespace().peekable();
    let name = words.next().unwrap_or_default();
    let level = words.next_if(|word| word.starts_with("-O")).map(str::parse).transpose()?;
    ensure!(names.lines().any(|known| known == name), "known-refusals.txt names an unknown test: {line}");
    ensure!(words.next().is_some(), "known-refusals.txt gives no reason for {name}");
    Ok((name, level))
}

/// The options that `dg-options` and `dg-additional-options` comments ask of every target.
fn requested_options(source: &str) -> Vec<&str> {
    source
        .lines()
        .filter(|line| line.contains("dg-options") || line.contains("dg-additional-options"))
        .filter(|line| !line.contains("{ target"))
        .filter_map(|line| line.split('"').nth(1))
        .flat_map(str::split_whitespace)
        .map(|option| if option == "-fno-strict-overflow" { "-fwrapv" } else { option })
        .filter(|option| MEANINGFUL_OPTIONS.iter().any(|start| option.starts_with(start)))
        .collect()
}

fn is_refusal(compilation: &Finished) -> bool {
    let says = |words| compilation.stderr.contains(words);
    compilation.status.code() == Some(1)
        && says("error")
        && !["panicked", "internal compiler error", "internal error"].into_iter().any(says)
}

fn judge(compile: &Invocation, is_listed: bool, shell: &mut Shell) -> Result<Outcome> {
    let compilation = shell.attempt(compile)?;
    if !compilation.status.success() {
        ensure!(is_refusal(&compilation), "compiler crash: {}", compilation.describe());
        ensure!(is_listed, "refused: {}", compilation.describe());
        return Ok(Outcome::SetAside("known refusals"));
    }
    shell.run(&Invocation::new("./program")).context("wrong program")?;
    if is_listed {
        bail!("passes, so remove it from tests/torture/known-refusals.txt");
    }
    Ok(Outcome::Passed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_that_change_meaning_on_every_target_are_kept() {
        let source = r#"/* { dg-options { "-O2 -fwrapv -fno-tree-ccp" } } */
                        /* { dg-additional-options "-std=gnu89" } */
                        /* { dg-additional-options "-DSMALL" { target avr-*-* } } */"#;
        assert_eq!(requested_options(source), ["-fwrapv", "-std=gnu89"]);
    }

    #[test]
    fn a_known_refusal_needs_a_test_and_a_reason() {
        assert_eq!(known_refusal("a.c vectors", "a.c").unwrap(), ("a.c", None));
        assert_eq!(known_refusal("a.c -O0 vectors", "a.c").unwrap(), ("a.c", Some(Level::O0)));
        assert!(known_refusal("a.c -O0", "a.c").is_err());
        assert!(known_refusal("b.c vectors", "a.c").is_err());
    }
}
