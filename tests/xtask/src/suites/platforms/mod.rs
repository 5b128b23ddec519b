//! Objects for other people's linkers: position-independent ELF, COFF and Mach-O.
//!
//! `--full` runs the programs for Windows under Wine, and adds `programs` and `torture` on each system.

mod system;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::system::{MINGW, System, source};
use super::{abi, programs, torture};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::{Case, Outcome};

pub const PACKAGES: &[&str] = &[
    "clang-19",
    "gcc",
    "gcc-aarch64-linux-gnu",
    "libc6-dev-arm64-cross",
    "qemu-user",
    "gcc-mingw-w64-x86-64-win32",
    "libc6-dev",
    "lld-19",
    "llvm-19",
];
const APPLE_MACHINES: &[&str] = &["x86_64", "aarch64"];
const SEED_COUNT: u64 = 2;

type Check = fn(&System, Level, &mut Shell) -> Result<()>;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let (mut cases, levels) = (Vec::new(), options.levels_or(Level::MAIN));
    let mut add = |system: &System, checks: &[(&str, Check)]| {
        for (&(name, check), &level) in
            checks.iter().flat_map(|check| levels.iter().map(move |level| (check, level)))
        {
            let system = system.clone();
            cases.push(Case::new(format!("{}/{name} {level}", system.name), move |shell| {
                check(&system, level, shell)
            }));
        }
    };
    let (linux, windows) = (System::linux(compiler, &[]), System::windows(compiler, options.full)?);
    let apple =
        APPLE_MACHINES.iter().map(|machine| System::darwin(compiler, machine)).collect::<Result<Vec<_>>>()?;
    add(&linux, &[("shared", shared_library), ("conventions", conventions)]);
    add(&System::arm_linux(compiler), &[("shared", shared_library)]);
    add(&windows, &[("system", windows_itself), ("conventions", conventions)]);
    let all = || [&linux, &windows].into_iter().chain(&apple);
    all().for_each(|system| add(system, &[("symbols", symbols)]));
    apple.iter().for_each(|system| add(system, &[("tables", apple_tables)]));

    let microsoft_layout = System::linux(compiler, &["-mms-bitfields"]);
    for system in apple.iter().chain([if options.full { &windows } else { &microsoft_layout }]) {
        for (seed, &level) in options.seeds(SEED_COUNT).zip(levels.iter().cycle()) {
            let system = system.clone();
            cases
                .push(Case::with_outcome(format!("{}/abi/seed-{seed} {level}", system.name), move |shell| {
                    random_calls(&system, seed, level, shell)
                }));
        }
    }
    if options.full {
        for system in all() {
            cases.extend(portable_programs(system, &levels)?);
        }
    }
    Ok(cases)
}

/// Makes `NAME.o`, or `NAME.s` with `-S`, from `NAME.c`.
fn compile(shell: &mut Shell, compiler: &Compiler, level: Level, options: &str, name: &str) -> Result<()> {
    shell.run(&compiler.at(level).args(options.split(' ')).arg(source(&format!("{name}.c")))).map(drop)
}

fn shared_library(system: &System, level: Level, shell: &mut Shell) -> Result<()> {
    for option in [
        "-fplt -DINTERPOSED",
        "-fno-plt -DINTERPOSED",
        "-fno-semantic-interposition -ftls-model=initial-exec",
    ] {
        compile(shell, &system.ours, level, &format!("-c -g -fPIC {option}"), "library")?;
        shell.run(&system.reference.command().args([
            "-shared",
            "-Wl,-z,text",
            "library.o",
            "-o",
            "library.so",
        ]))?;
        compile(shell, &system.ours, level, &format!("-c {option}"), "loader")?;
        system.link_and_run(shell, &["-pie", "-Wl,-z,text", "loader.o", "./library.so"])?;
    }
    // Our own linker puts both in one static program.
    compile(shell, &system.ours, level, "-c -fPIC", "library")?;
    compile(shell, &system.ours, level, "-DONE_MODULE library.o -o program.exe", "loader")?;
    system.run(shell).map(drop)
}

fn conventions(system: &System, level: Level, shell: &mut Shell) -> Result<()> {
    for [caller, callee] in [[&system.ours, &system.reference], [&system.reference, &system.ours]] {
        compile(shell, caller, level, "-c -o caller.o", "conventions")?;
        compile(shell, callee, level, "-c -o callee.o -DCALLEE", "conventions")?;
        system.link_and_run(shell, &["caller.o", "callee.o"])?;
    }
    Ok(())
}

fn windows_itself(system: &System, level: Level, shell: &mut Shell) -> Result<()> {
    compile(shell, &system.ours, level, "-c", "windows_dll")?;
    shell.run(&Invocation::new(MINGW).args(["-shared", "windows_dll.o", "-o", "library.dll"]))?;
    compile(shell, &system.ours, level, "-c -g -Wall -Werror", "windows")?;
    system.link_and_run(shell, &["windows.o", "library.dll"]).map(drop)
}

/// Builds one program by every way there is to an object, against the other compiler's half and against an archive.
fn symbols(system: &System, level: Level, shell: &mut Shell) -> Result<()> {
    let (ours, reference, expected) =
        (&system.ours, &system.reference, folders::read(&source("symbols.stdout"))?);
    let run = |shell: &mut Shell, other: &str| {
        let output = system.link_and_run(shell, &["symbols.o", other])?;
        output.map_or(Ok(()), |output| shell.expect_output(&expected, &output))
    };
    compile(shell, reference, level, "-c -o reference.o", "symbols_other")?;
    compile(shell, ours, level, "-c -g", "symbols")?;
    run(shell, "reference.o")?;
    compile(shell, ours, level, "-c -ffunction-sections -fdata-sections", "symbols_other")?;
    shell.run(&archiver(ours).args(["rcs", "other.a", "symbols_other.o"]))?;
    for (writer, assembler, options) in
        [(ours, ours, "-S"), (ours, reference, "-S -g"), (reference, ours, "-S -w")]
    {
        compile(shell, writer, level, options, "symbols")?;
        let assembled = shell.attempt(&assembler.command().args(["-c", "symbols.s"]))?;
        ensure!(assembled.status.success() && assembled.stderr.is_empty(), assembled.describe());
        run(shell, "other.a")
            .with_context(|| format!("{}'s text, assembled by {}", writer.name, assembler.name))?;
    }
    Ok(())
}

fn archiver(compiler: &Compiler) -> Invocation {
    Invocation::new(compiler.command().program()).arg("ar")
}

/// What running a Mach-O program does not show: its unwinding tables and debug information.
fn apple_tables(system: &System, level: Level, shell: &mut Shell) -> Result<()> {
    for name in ["symbols", "symbols_other"] {
        compile(shell, &system.ours, level, "-c -g", name)?;
    }
    system.link_and_run(shell, &["symbols.o", "symbols_other.o"])?;
    let mut shown = |command: &str, wanted: &str| {
        let mut words = command.split(' ');
        let text = shell.run(&Invocation::new(words.next().unwrap_or_default()).args(words))?;
        ensure!(String::from_utf8_lossy(&text).contains(wanted), "`{command}` does not show {wanted}");
        Ok(())
    };
    shown("llvm-objdump-19 --unwind-info program.exe", "function offset")?;
    shown("llvm-dwarfdump-19 --verify symbols.o", "No errors")?;
    shown("dsymutil-19 --flat program.exe", "")?;
    shown("llvm-dwarfdump-19 --name=placed_code program.exe.dwarf", "DW_AT_low_pc")
}

fn random_calls(system: &System, seed: u64, level: Level, shell: &mut Shell) -> Result<Outcome> {
    let native = abi::Target::of(None);
    let target = match &system.name[..] {
        "windows" => abi::Target { long_bits: 32, ..native },
        "darwin-aarch64" => abi::Target { long_double_precision: 53, argument_registers: 16, ..native },
        // Versions of Clang disagree with the ABI, and with each other, on one for which a single register is left.
        "darwin-x86_64" => abi::Target { has_int128: false, ..native },
        _ => native,
    };
    abi::generate(&target, seed).write(shell)?;
    for [our_side, their_side] in [["caller.c", "callee.c"], ["callee.c", "caller.c"]] {
        shell.run(&system.ours.at(level).args(["-w", "-c", our_side]))?;
        let theirs = shell.attempt(&system.reference.at(Level::O0).args(["-w", "-c", their_side]))?;
        if theirs.stderr.contains("PLEASE submit a bug report") {
            return Ok(Outcome::SetAside("that crash Clang"));
        }
        theirs.success()?;
        system.link_and_run(shell, &["caller.o", "callee.o"]).with_context(|| format!("our {our_side}"))?;
    }
    Ok(Outcome::Passed)
}

/// The tests that have one source, at levels that take turns. One that the other compiler fails too is set aside.
fn portable_programs(system: &System, levels: &[Level]) -> Result<Vec<Case>> {
    let own = programs::read_all(&repository(programs::FOLDER))?.into_iter();
    let own = own.filter(|program| program.arguments[1..].iter().all(|word| !word.exists()));
    let own = own.map(|program| (format!("programs/{}", program.name), program.arguments));
    let outside = torture::tests(&[Level::O0])?.into_iter();
    let outside = outside
        .map(|test| (format!("torture/{}", test.name), test.arguments.iter().map(PathBuf::from).collect()));
    let case = |((name, arguments), &level): ((String, Vec<PathBuf>), _)| {
        let system = system.clone();
        Case::with_outcome(format!("{}/{name} {level}", system.name), move |shell| {
            let attempt = |compiler: &Compiler, shell: &mut Shell| {
                shell.run(&compiler.at(level).args(["-w", "-c", "-o", "test.o"]).args(&arguments))?;
                system.link_and_run(shell, &["test.o"][..]).map(|_| Outcome::Passed)
            };
            attempt(&system.ours, shell).or_else(|error| {
                attempt(&system.reference, &mut shell.for_referee()?)
                    .map_or(Ok(Outcome::SetAside("that the other compiler fails too")), |_| Err(error))
            })
        })
    };
    Ok(own.chain(outside).zip(levels.iter().cycle()).map(case).collect())
}
