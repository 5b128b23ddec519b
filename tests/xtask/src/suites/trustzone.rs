//! A secure program and a non-secure one, in `tests/trustzone`, that call each other on `mps2-an505`.
//!
//! The secure image carries the other and so is linked twice: first for its import library. Its code comes from
//! embcc and, to referee the test and the runtime, from gcc.

use anyhow::Result;

use crate::compiler::{Compiler, Level};
use crate::folders::repository;
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Shell;
use crate::runner::Case;

const SECURE: [&str; 4] = ["-mcmse", "secure.o", "image.s", "-Wl,--cmse-implib,--out-implib=gateways.o"];
const NON_SECURE: [&str; 4] = ["-nostartfiles", "gateways.o", "-Tnon_secure.ld", "-onon_secure.bin"];

pub fn cases(compiler: &Compiler, options: &Options) -> Vec<Case> {
    let mut cases = Vec::new();
    for platform in
        options.platforms_or(platform::ALL).into_iter().filter(|it| it.board().name == "mps2-an505")
    {
        let ours = options
            .levels_or(Level::FIRMWARE)
            .into_iter()
            .map(|level| ("", platform.select(compiler), level));
        for (suffix, maker, level) in ours.chain([("-gcc", platform.gcc(), Level::Os)]) {
            let compiler = compiler.clone();
            cases.push(Case::new(format!("{}/trustzone{suffix} {level}", platform.name), move |shell| {
                check(platform, &compiler, &maker, level, shell)
            }));
        }
    }
    cases
}

fn check(
    platform: &Platform,
    compiler: &Compiler,
    maker: &Compiler,
    level: Level,
    shell: &mut Shell,
) -> Result<()> {
    let (folder, ours) = (repository("tests/trustzone"), platform.select(compiler));
    shell.write(
        "image.s",
        ".section .rodata\n.globl image, image_end\nimage: .incbin \"non_secure.bin\"\nimage_end:\n",
    )?;
    shell.write("non_secure.bin", "")?;
    shell.write(
        "non_secure.ld",
        "ENTRY(start) SECTIONS { . = 0x28000000; .text : { *(.start) *(.text*) } }",
    )?;
    shell.run(&maker.at(level).args(["-mcmse", "-c", "-o", "secure.o"]).arg(folder.join("secure.c")))?;
    shell.run(&ours.command().args(SECURE))?;
    shell.run(&ours.at(level).arg(folder.join("non_secure.c")).args(NON_SECURE))?;
    let output = shell.run(&platform.run(compiler, SECURE))?;
    shell.expect_output(b"back in the secure state\n", &output)
}
