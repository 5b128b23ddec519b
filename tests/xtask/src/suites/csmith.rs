//! Csmith's random programs print a checksum of all their variables, which must equal that of gcc's build.
//!
//! Making a program and gcc's answer takes far longer than embcc does, so both are cached by seed. AVR has
//! programs of its own, written for a 16-bit `int` and 8 KiB of RAM.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::platform::Platform;
use crate::process::{Invocation, Shell};
use crate::runner::{Case, Outcome};

const DEFAULT_SEED_COUNT: u64 = 16;
/// Csmith does not promise that a program ends. Nearly all that do take milliseconds.
const REFERENCE_SECONDS: u32 = 1;
const SOURCE: &str = "random.c";
/// What gcc's build printed. There is no such file if it timed out.
const ANSWER: &str = "answer";
/// How a Cortex-M reports a misaligned access.
const MISALIGNED: &str = "CFSR 0x1000000)";
/// What Csmith reads from the file `platform.info`. It keeps bit-fields within an `int`.
const AVR_SIZES: &str = "integer size = 2\npointer size = 2\n";
const AVR_OPTIONS: [&str; 4] = ["--max-array-dim", "2", "--max-array-len-per-dim", "4"];
/// The names of the variables would fill the RAM, and Csmith prints only as much of the checksum as an `int` holds.
const AVR_PROLOGUE: &str = r#"#include "csmith.h"
#define transparent_crc(value, name, verbose) crc32_8bytes(value)
#define platform_main_end(checksum, verbose) (printf)("checksum = %lX\n", (unsigned long)(checksum))
#define printf(...) 0
"#;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let seeds = || options.seeds(DEFAULT_SEED_COUNT);
    Ok(options
        .platforms_or_host()
        .into_iter()
        .flat_map(|platform| {
            seeds().map(move |seed| case(seed, platform, compiler, options.levels_or(Level::ALL)))
        })
        .collect())
}

pub fn case(seed: u64, platform: Option<&'static Platform>, compiler: &Compiler, levels: Vec<Level>) -> Case {
    let (compiler, folder) =
        (compiler.clone(), platform.map_or(String::new(), |platform| format!("{}/", platform.name)));
    Case::with_outcome(format!("{folder}seed-{seed}"), move |shell| {
        check(seed, platform, &compiler, &levels, shell)
    })
}

/// The source of a program, beside gcc's answer.
pub(super) fn program(seed: u64, platform: Option<&Platform>) -> Result<PathBuf> {
    let is_avr = platform.is_some_and(Platform::is_avr);
    let name = format!("csmith/{seed}{}", if is_avr { "-small" } else { "" });
    Ok(folders::cached(&name, |folder| generate(seed, is_avr, folder))?.join(SOURCE))
}

fn check(
    seed: u64,
    platform: Option<&Platform>,
    compiler: &Compiler,
    levels: &[Level],
    shell: &mut Shell,
) -> Result<Outcome> {
    let source = program(seed, platform)?;
    let native = source.with_file_name("");
    let reference = match platform.map(Platform::representative) {
        Some(platform) if native.join(ANSWER).exists() => {
            folders::cached(&format!("csmith/{seed}-{}", platform.name), |folder| {
                let mut shell = Shell::new(folder);
                // Unoptimized, some of avr-gcc's programs do not fit, and some disagree with its own -Os.
                let level = if platform.is_avr() { Level::Os } else { Level::O0 };
                shell.run(&compile(&platform.gcc(), level, &source).args(["-c", "-o", "gcc.o"]))?;
                record_answer(&mut shell, &platform.run(compiler, ["gcc.o"]))
            })?
        }
        _ => native,
    };
    if !reference.join(ANSWER).exists() {
        return Ok(Outcome::SetAside("passed over, as gcc's build timed out"));
    }
    let expected = folders::read(&reference.join(ANSWER))?;
    for &level in levels {
        let (build, run) = match platform {
            Some(platform) => (
                compile(&platform.select(compiler), level, &source).args(["-c", "-o", "ours.o"]),
                platform.run(compiler, ["ours.o"]),
            ),
            None => (compile(compiler, level, &source).args(["-o", "program"]), Invocation::new("./program")),
        };
        shell.run(&build).context(level)?;
        let finished = shell.attempt(&run)?;
        match platform {
            Some(platform) if finished.stderr.contains(MISALIGNED) => {
                check_unpacked(&source, platform, compiler, level, shell).context(level)?
            }
            _ => shell.expect_output(&expected, &finished.success().context(level)?).context(level)?,
        }
    }
    Ok(Outcome::Passed)
}

/// Csmith points to members of packed structures, which is undefined, and faults where gcc or we use `ldrd`.
fn check_unpacked(
    source: &Path,
    platform: &Platform,
    compiler: &Compiler,
    level: Level,
    shell: &mut Shell,
) -> Result<()> {
    shell.write(SOURCE, folders::read_text(source)?.replace("#pragma pack(1)", ""))?;
    let mut outputs = Vec::new();
    for (maker, level) in [(platform.gcc(), Level::O0), (platform.select(compiler), level)] {
        shell.run(&compile(&maker, level, SOURCE.as_ref()).args(["-c", "-o", "unpacked.o"]))?;
        outputs.push(shell.run(&platform.run(compiler, ["unpacked.o"]))?);
    }
    shell.expect_output(&outputs[0], &outputs[1])
}

fn compile(compiler: &Compiler, level: Level, source: &Path) -> Invocation {
    compiler.at(level).args(["-w", "-I/usr/include/csmith"]).arg(source)
}

fn generate(seed: u64, is_avr: bool, folder: &Path) -> Result<()> {
    let mut shell = Shell::new(folder);
    let csmith = Invocation::new("csmith").args(["--seed", &seed.to_string()]);
    if is_avr {
        shell.write("platform.info", AVR_SIZES)?;
        let text = shell.run(&csmith.args(AVR_OPTIONS))?;
        shell.write(SOURCE, [AVR_PROLOGUE.as_bytes(), &text].concat())?;
    } else {
        shell.run(&csmith.args(["--output", SOURCE]))?;
    }
    shell.run(&compile(&Compiler::gcc(), Level::O0, SOURCE.as_ref()).args(["-o", "program"]))?;
    record_answer(&mut shell, &Invocation::new("./program").time_limit(REFERENCE_SECONDS))
}

fn record_answer(shell: &mut Shell, run: &Invocation) -> Result<()> {
    let finished = shell.attempt(run)?;
    if !finished.timed_out() {
        shell.write(ANSWER, finished.success().context("gcc's build failed")?)?;
    }
    Ok(fs::remove_file(shell.folder.join("program"))?)
}
