//! AArch64 under `qemu-aarch64`: the programs in `tests/aarch64`, objects exchanged with GNU's tools, and a fixed
//! sample of the other suites. Those run whole with `--board linux-aarch64`.

use anyhow::Result;

use super::{abi, csmith, programs, roundtrip, torture};
use crate::compiler::{Compiler, Level};
use crate::folders::repository;
use crate::options::Options;
use crate::platform::{self, LINUX_AARCH64, Platform};
use crate::process::Shell;
use crate::runner::Case;

pub const PACKAGES: &[&str] = &[
    "clang-19",
    "csmith",
    "gcc",
    "gcc-aarch64-linux-gnu",
    "libc6-dev-arm64-cross",
    "libcsmith-dev",
    "qemu-user",
];

/// The sample takes one torture test in so many.
const TORTURE_STRIDE: usize = 37;
const SAMPLED_PROGRAMS: [&str; 8] = [
    "/atomic",
    "/bit_precise",
    "/constant_operands",
    "/int128",
    "/linux/",
    "/setjmp",
    "/threads",
    "/varargs",
];
const SAMPLED_FILES: [&str; 3] = ["lua/lvm ", "lua/lmathlib ", "zlib/deflate "];

/// Each makes gcc use other relocations.
const GCC_MODELS: [&str; 5] = [
    "-fno-pie",
    "-fPIC",
    "-fpic -mtls-dialect=trad",
    "-fPIC -ftls-model=initial-exec",
    "-fno-pie -mcmodel=large",
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let (platform, levels) = (&platform::named(LINUX_AARCH64)?[0], options.levels_or(Level::MAIN));
    let among = |names: &'static [&str]| move |case: &Case| names.iter().any(|name| case.name.contains(name));
    let mut cases = programs::cases_on(platform, "tests/aarch64", compiler, &levels)?;
    cases.extend(
        programs::cases_on(platform, programs::FOLDER, compiler, &levels)?
            .into_iter()
            .filter(among(&SAMPLED_PROGRAMS)),
    );
    cases.extend(torture::cases_on(platform, compiler, options)?.into_iter().step_by(TORTURE_STRIDE));
    cases.extend(abi::cases_on(Some(platform), compiler, options, 1));
    cases.extend(options.seeds(2).map(|seed| csmith::case(seed, Some(platform), compiler, levels.clone())));
    let files = roundtrip::cases_with(&platform.select(compiler), "aarch64-linux-gnu-as", options)?;
    cases.extend(files.into_iter().filter(among(&SAMPLED_FILES)));
    for model in GCC_MODELS {
        let compiler = compiler.clone();
        cases.push(Case::new(format!("relocations {model}"), move |shell| {
            gcc_object(platform, &compiler, model, shell)
        }));
    }
    for (name, peer) in [
        ("gcc", platform.gcc()),
        ("clang", platform.clang().with_options(&["-Xclang", "-fexperimental-max-bitint-width=256"])),
    ] {
        let (compiler, option) = (compiler.clone(), if name == "gcc" { "-DWITH_GCC" } else { "-w" });
        cases.push(Case::new(format!("conventions with {name}"), move |shell| {
            conventions(platform, &compiler, &peer, option, shell)
        }));
    }
    let compiler = compiler.clone();
    cases.push(Case::new("refusals".into(), move |shell| refusals(&compiler, shell)));
    Ok(cases)
}

/// Also through our assembler, and with one function out of a call's reach.
fn gcc_object(platform: &Platform, compiler: &Compiler, model: &str, shell: &mut Shell) -> Result<()> {
    let compile =
        platform.gcc().at(Level::O2).args(model.split(' ')).arg(repository("tests/aarch64/references.c"));
    shell.run(&compile.clone().args(["-c", "-o", "gcc.o"]))?;
    shell.write("far.ld", "SECTIONS { .far 0x30000000 : { *(.far) } } INSERT AFTER .bss;")?;
    shell.run(&platform.run(compiler, ["gcc.o", "-Tfar.ld"]))?;
    if !model.contains("trad") {
        shell.run(&compile.args(["-S", "-o", "gcc.s"]))?;
        shell.run(&platform.run(compiler, ["gcc.s"]))?;
    }
    Ok(())
}

fn conventions(
    platform: &Platform,
    compiler: &Compiler,
    peer: &Compiler,
    option: &str,
    shell: &mut Shell,
) -> Result<()> {
    let ours = platform.select(compiler);
    for makers in [[&ours, peer], [peer, &ours]] {
        for (maker, side) in makers.into_iter().zip(1..) {
            let words = [option, "-c", &format!("-DSIDE={side}"), "-o", &format!("{side}.o")];
            shell.run(&maker.at(Level::O1).args(words).arg(repository("tests/aarch64/conventions.c")))?;
        }
        shell.run(&platform.run(compiler, ["1.o", "2.o"]))?;
    }
    Ok(())
}

/// What the machine cannot do is named, at its place in the source.
fn refusals(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    for (option, source, message) in [
        ("-mgeneral-regs-only", "double f(double x) { return x + 1; }", "'-mgeneral-regs-only'"),
        ("-O2", "__attribute__((interrupt)) void f(void) {}", "'interrupt' is not supported"),
        ("-O2", "void f(void) { __asm__(\"swp x0, x1, [x2]\"); }", "needs the extension +lse"),
        ("-O2", "void f(void) { __asm__(\"\" : : \"I\"(4097)); }", "cannot meet the constraint 'I'"),
        (
            "-O2",
            "int f(int z) { __asm__(\"// %0\" : \"=@cceq\"(z)); return z; }",
            "which is a condition flag",
        ),
    ] {
        shell.write("main.c", source)?;
        let compile = compiler.command().args(["--target=aarch64-elf", "-c", option, "main.c"]);
        shell.expect_refusal(&compile, &["main.c:1:", message])?;
    }
    Ok(())
}
