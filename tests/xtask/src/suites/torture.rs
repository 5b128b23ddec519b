//! GCC's `gcc.c-torture/execute`: programs that abort if they were compiled wrongly.
//!
//! On a board, a failure is excused if `board-failures.txt` lists it and gcc's build fails there as well.
//! On AVR, where so many need more memory or a wider `int`, no list is kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::exceptions;
use crate::compiler::{Compiler, Level};
use crate::debian;
use crate::emulator;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::Platform;
use crate::process::{Invocation, Shell};
use crate::runner::{Case, Outcome};

const BOARD_FAILURES: &str = "tests/torture/board-failures.txt";
const GCC_SOURCE: &str = "/usr/src/gcc-12";

/// How the options start that bear on a program's meaning. The others tune GCC's own passes.
const MEANINGFUL_OPTIONS: &[&str] =
    &["-std=", "-D", "-fgnu89-inline", "-fwrapv", "-fno-builtin", "-fno-common", "-fno-strict-aliasing"];

/// One test at one level.
pub struct Test {
    pub name: String,
    level: Level,
    /// Its source and its options.
    pub arguments: Vec<String>,
}

impl Test {
    fn compile(&self, compiler: &Compiler) -> Invocation {
        self.compile_at(self.level, compiler)
    }

    fn compile_at(&self, level: Level, compiler: &Compiler) -> Invocation {
        compiler.at(level).arg("-w").args(&self.arguments).time_limit(60)
    }
}

pub fn tests(levels: &[Level]) -> Result<Vec<Test>> {
    let folder = unpack()?;
    let names = folders::read_text(&repository("tests/torture/tests.txt"))?;
    let mut tests = Vec::new();
    for name in names.lines() {
        let source = folder.join(name);
        let text = folders::read_text(&source)?;
        let mut arguments: Vec<_> = requested_options(&text).into_iter().map(String::from).collect();
        arguments.push(source.display().to_string());
        for &level in levels {
            tests.push(Test { name: name.into(), level, arguments: arguments.clone() });
        }
    }
    Ok(tests)
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    if !options.platforms.is_empty() {
        let each = options.platforms.iter().map(|platform| cases_on(platform, compiler, options));
        return Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect());
    }
    let case = |test: Test| {
        let compile = test.compile(compiler).args(["-lm", "-o", "program"]);
        Case::with_outcome(format!("{} {}", test.name, test.level), move |shell| {
            judge(&compile, &Invocation::new("./program"), shell)
        })
    };
    Ok(tests(&options.levels_or(&[Level::O0, Level::O2, Level::Os]))?.into_iter().map(case).collect())
}

pub fn cases_on(platform: &'static Platform, compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let excused = exceptions::listed(BOARD_FAILURES, platform)?;
    let case = |mut test: Test| {
        // Tests with large frames offer to fit them to a small machine.
        test.arguments.extend(platform.is_avr().then(|| "-DSTACK_SIZE=2048".into()));
        let [ours, theirs] = [
            (platform.select(compiler), test.level, "ours.o"),
            (platform.gcc(), platform.gcc_level(test.level), "gcc.o"),
        ]
        .map(|(maker, level, object)| {
            [test.compile_at(level, &maker).args(["-c", "-o", object]), platform.run(compiler, [object])]
        });
        let is_excused = platform.is_avr() || excused.contains(&test.name);
        let image = test.compile(&platform.select(compiler)).args(emulator::link_options(platform));
        Case::with_outcome(format!("{}/{} {}", platform.name, test.name, test.level), move |shell| {
            if !is_excused && !platform.is_linux() && passes_quickly(platform, &image, &shell.folder)? {
                return Ok(Outcome::Passed);
            }
            judge(&ours[0], &ours[1], shell).or_else(|error| {
                let mut referee = shell.for_referee()?;
                match theirs.iter().try_for_each(|command| referee.run(command).map(drop)) {
                    Ok(()) => Err(error),
                    Err(_) if is_excused => Ok(Outcome::SetAside("that fail with gcc too")),
                    Err(_) => Err(error.context("gcc's build fails too")),
                }
            })
        })
    };
    Ok(tests(&options.levels_or(Level::FIRMWARE))?.into_iter().map(case).collect())
}

/// A shell of its own keeps `build` out of the reproduction.
fn passes_quickly(platform: &Platform, build: &Invocation, folder: &Path) -> Result<bool> {
    Ok(Shell::new(folder).run(build).is_ok()
        && emulator::exits_with_zero(platform, &folders::read(&folder.join("program.bin"))?)?)
}

pub fn unpack() -> Result<PathBuf> {
    folders::cached("torture", |folder| {
        debian::install(&["gcc-12-source", "xz-utils"])?;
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

fn judge(compile: &Invocation, run: &Invocation, shell: &mut Shell) -> Result<Outcome> {
    shell.run(compile)?;
    shell.run(run).context("wrong program")?;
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
}
