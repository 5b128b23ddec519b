//! The C library against outside references, on the host and on boards.
//!
//! Text conversions must give what glibc's give, both in full and when fitted to one statement. libm's results go to a
//! referee that measures their error with MPFR.

use std::path::Path;

use anyhow::Result;

use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::{Invocation, Shell};
use crate::runner::Case;

/// A 32-bit machine with a floating-point unit, and one that has none and a wide `long double`.
const BOARDS: [&str; 2] = ["mps2-an386", "virt-rv32"];

const PRELUDE: &str = "#include <math.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n\
    #include <wchar.h>\nint i; long long l; double d; short s; _Alignas(16) char text[64];\n";

/// Where a program runs: on a board, or else on the host.
#[derive(Clone)]
struct Place {
    compiler: Compiler,
    platform: Option<&'static Platform>,
}

impl Place {
    fn name(&self) -> &'static str {
        self.platform.map_or("host", |platform| platform.name)
    }

    fn run(&self, shell: &mut Shell, source: &Path, options: &[&str], words: &[String]) -> Result<Vec<u8>> {
        if let Some(platform) = self.platform {
            let command = platform.run(&self.compiler, [source]).args(options).arg("--").args(words);
            return shell.run(&command.time_limit(300));
        }
        shell.run(
            &self.compiler.at(Level::O1).arg(source).args(options).args(["-w", "-lm", "-o", "program"]),
        )?;
        shell.run(&Invocation::new("./program").args(words).time_limit(300))
    }

    fn compare_with_glibc(
        &self,
        shell: &mut Shell,
        source: &Path,
        options: &[&str],
        words: &[String],
    ) -> Result<()> {
        let expected =
            Self { compiler: Compiler::gcc(), platform: None }.run(shell, source, options, words)?;
        let actual = self.run(shell, source, options, words)?;
        shell.expect_output(&expected, &actual)
    }

    fn conversions(self, seed: u64, scale: u64) -> Case {
        Case::new(format!("{}/conversions/{seed}", self.name()), move |shell| {
            let (options, rounds): (&[&str], u64) =
                if self.platform.is_some() { (&[], 300) } else { (&["-DWITH_LONG_DOUBLE"], 5000) };
            let words = [seed, rounds * scale].map(|number| number.to_string());
            self.compare_with_glibc(shell, &repository("tests/library/conversions.c"), options, &words)
        })
    }

    fn math(self, seed: u64, scale: u64) -> Case {
        Case::new(format!("{}/math/{seed}", self.name()), move |shell| {
            let rounds = if self.platform.is_some() { 30 } else { 400 };
            let words = [seed, rounds * scale].map(|number| number.to_string());
            let samples =
                self.run(shell, &repository("tests/library/math_samples.c"), &["-fno-builtin"], &words)?;
            shell.write("samples", samples)?;
            let referee = Compiler::gcc().at(Level::O1).arg(repository("tests/library/math_referee.c"));
            shell.run(&referee.args(["-lmpfr", "-lgmp", "-o", "referee"]))?;
            let errors = shell.run(&Invocation::new("./referee").input("samples").time_limit(600))?;
            if let Some(worst) = String::from_utf8_lossy(&errors).lines().max().filter(|_| scale > 1) {
                println!("{}, seed {seed}: the largest error in units is {worst}", self.name());
            }
            Ok(())
        })
    }

    fn tailored(self, line: usize, statement: &str) -> Case {
        let text = format!("{PRELUDE}int main(void) {{\n{statement}\n}}\n");
        Case::new(format!("{}/tailored/{line}", self.name()), move |shell| {
            shell.write("tailored.c", text)?;
            self.compare_with_glibc(shell, Path::new("tailored.c"), &["-w"], &[])
        })
    }
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut platforms = options.platforms_or_host();
    if options.platforms.is_empty() {
        for board in BOARDS {
            platforms.push(platform::named(board)?.first());
        }
    }
    let statements = folders::read_text(&repository("tests/library/tailored.txt"))?;
    let (mut cases, scale) = (Vec::new(), if options.full { 20 } else { 1 });
    for (index, &platform) in platforms.iter().enumerate() {
        let place = Place { compiler: compiler.clone(), platform };
        for seed in options.seeds(1) {
            cases.extend([place.clone().conversions(seed, scale), place.clone().math(seed, scale)]);
        }
        // Without --full, the last of the usual three places is spared these.
        let lines = (1..).zip(statements.lines()).filter(|_| options.full || index < 2);
        let lines = lines.filter(|(_, statement)| !statement.starts_with('#'));
        cases.extend(lines.map(|(line, statement)| place.clone().tailored(line, statement)));
    }
    Ok(cases)
}
