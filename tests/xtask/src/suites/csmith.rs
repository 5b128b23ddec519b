//! Csmith's random programs print a checksum of all their variables, which must equal that of gcc's build.

use anyhow::{Context, Result};

use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::{Case, Outcome};

const DEFAULT_SEED_COUNT: u64 = 16;
/// Csmith does not promise that a program ends. Nearly all that do take milliseconds.
const REFERENCE_SECONDS: u32 = 1;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let case = |seed| {
        let (compiler, levels) = (compiler.clone(), options.levels_or(Level::ALL));
        Case::with_outcome(format!("seed-{seed}"), move |shell| check(seed, &compiler, &levels, shell))
    };
    Ok(options.seeds(DEFAULT_SEED_COUNT).map(case).collect())
}

fn check(seed: u64, compiler: &Compiler, levels: &[Level], shell: &mut Shell) -> Result<Outcome> {
    let build = |compiler: &Compiler, level, program| {
        compiler.at(level).args(["-w", "-I/usr/include/csmith", "random.c", "-lm", "-o", program])
    };
    shell.run(&Invocation::new("csmith").args(["--seed", &seed.to_string(), "--output", "random.c"]))?;
    shell.run(&build(&Compiler::gcc(), Level::O0, "reference"))?;
    let reference = shell.attempt(&Invocation::new("./reference").time_limit(REFERENCE_SECONDS))?;
    if reference.timed_out() {
        return Ok(Outcome::SetAside("passed over, as gcc's build timed out"));
    }
    let expected = reference.success().context("gcc's build failed")?;
    for &level in levels {
        shell.run(&build(compiler, level, "program")).context(level)?;
        let actual = shell.run(&Invocation::new("./program")).context(level)?;
        shell.expect_output(&expected, &actual).context(level)?;
    }
    Ok(Outcome::Passed)
}
