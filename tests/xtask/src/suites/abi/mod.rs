//! Calls between our code and another compiler's, through functions with random signatures.
//!
//! A seed gives two files, a caller and a callee, that check every member of every value they exchange. Each
//! compiler builds each of them, and the mixed pairs are linked by both; for a board, by embcc.

mod program;
mod target;
mod types;

use anyhow::Result;

pub(super) use self::program::generate;
pub(super) use self::target::Target;
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::platform::Platform;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

const DEFAULT_SEED_COUNT: u64 = 12;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let platforms = options.platforms_or_host().into_iter();
    Ok(platforms.flat_map(|platform| cases_on(platform, compiler, options, DEFAULT_SEED_COUNT)).collect())
}

/// Without a platform, the tests run on this machine.
pub fn cases_on(
    platform: Option<&'static Platform>,
    compiler: &Compiler,
    options: &Options,
    seed_count: u64,
) -> Vec<Case> {
    let (machine, levels) =
        platform.map_or(("x86_64", Level::MAIN), |platform| (platform.name, Level::FIRMWARE));
    let mut cases = Vec::new();
    for seed in options.seeds(seed_count) {
        for level in options.levels_or(levels) {
            for sides in [["caller", "callee"], ["callee", "caller"]] {
                let (name, compiler) =
                    (format!("{machine}/seed-{seed}-{} {level}", sides[0]), compiler.clone());
                cases.push(Case::new(name, move |shell| {
                    check(platform, seed, &compiler, level, sides, shell)
                }));
            }
        }
    }
    cases
}

fn check(
    platform: Option<&Platform>,
    seed: u64,
    compiler: &Compiler,
    level: Level,
    [our_side, their_side]: [&str; 2],
    shell: &mut Shell,
) -> Result<()> {
    const OBJECTS: [&str; 2] = ["caller.o", "callee.o"];
    generate(&Target::of(platform), seed).write(shell)?;
    let (ours, reference) = match platform {
        Some(platform) => (platform.select(compiler), platform.gcc()),
        None => (
            compiler.clone(),
            Compiler::gcc().with_options(&["-no-pie", "-fno-stack-protector", "-Wno-psabi"]),
        ),
    };
    let reference = reference.with_options(&["-Wno-packed-bitfield-compat"]);
    let their_level = platform.map_or(level, |platform| platform.gcc_level(level));
    for (maker, level, side) in [(&reference, their_level, their_side), (&ours, level, our_side)] {
        shell.run(&maker.at(level).args(["-w", "-c", &format!("{side}.c"), "-o", &format!("{side}.o")]))?;
    }
    if let Some(platform) = platform {
        if platform.is_linux() {
            shell.run(&reference.command().args(OBJECTS).args(["-static", "-o", "linked-by-gcc"]))?;
            shell.run(&Invocation::new("qemu-aarch64").arg("linked-by-gcc"))?;
        }
        return shell.run(&platform.run(compiler, OBJECTS)).map(drop);
    }
    for linker in [compiler, &reference] {
        shell.run(&linker.command().args(OBJECTS).args(["-o", "program"]))?;
        shell.run(&Invocation::new("./program"))?;
    }
    Ok(())
}
