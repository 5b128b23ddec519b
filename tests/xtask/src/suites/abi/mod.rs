//! Calls between our code and another compiler's, through functions with random signatures.
//!
//! A seed gives two files, a caller and a callee, that check every member of every value they exchange. Each
//! compiler builds each of them, and the mixed pairs are linked by both.

mod program;
mod target;
mod types;

use anyhow::Result;

use self::target::Target;
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

const DEFAULT_SEED_COUNT: u64 = 12;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for target in target::ALL {
        for seed in options.seeds(DEFAULT_SEED_COUNT) {
            for level in options.levels_or(Level::MAIN) {
                for sides in [["caller", "callee"], ["callee", "caller"]] {
                    let compiler = compiler.clone().with_options(target.options);
                    let name = format!("{}/seed-{seed}-{} {level}", target.name, sides[0]);
                    cases.push(Case::new(name, move |shell| {
                        check(target, seed, &compiler, level, sides, shell)
                    }));
                }
            }
        }
    }
    Ok(cases)
}

fn check(
    target: &Target,
    seed: u64,
    compiler: &Compiler,
    level: Level,
    [our_side, their_side]: [&str; 2],
    shell: &mut Shell,
) -> Result<()> {
    let program = program::generate(target, seed);
    shell.write("interface.h", program.interface)?;
    shell.write("caller.c", program.caller)?;
    shell.write("callee.c", program.callee)?;
    let reference = Compiler::new(target.reference).with_options(target.reference_options);
    for (compiler, side) in [(&reference, their_side), (compiler, our_side)] {
        shell.run(&compiler.at(level).args([
            "-w",
            "-c",
            &format!("{side}.c"),
            "-o",
            &format!("{side}.o"),
        ]))?;
    }
    for linker in [compiler, &reference] {
        shell.run(&linker.command().args(["caller.o", "callee.o", "-o", "program"]))?;
        shell.run(&Invocation::new(target.run[0]).args(&target.run[1..]))?;
    }
    Ok(())
}
