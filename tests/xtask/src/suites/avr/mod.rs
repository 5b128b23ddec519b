//! AVR in QEMU: the programs in `tests/avr`, objects exchanged with GNU's tools, what the chips refuse, and a fixed
//! sample of the other suites. Those run whole with `--board mega2560`.

mod accuracy;
mod chips;

use anyhow::{Result, ensure};

use super::{abi, programs, torture};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::{Invocation, Shell};
use crate::runner::Case;

pub const PACKAGES: &[&str] =
    &["avr-libc", "gcc-12-source", "gcc-avr", "qemu-system-misc", "simavr", "xz-utils"];

const FOLDER: &str = "tests/avr";
/// The sample takes one torture test in so many.
const TORTURE_STRIDE: usize = 101;
const SAMPLED_PROGRAMS: [&str; 3] = ["/attributes", "/fixed_widths", "/setjmp"];

type Check = fn(&Platform, &Compiler, &mut Shell) -> Result<()>;

const CHECKS: [(&str, Check); 9] = [
    ("blink", super::firmware::blink),
    ("console", console),
    ("hex", hex),
    ("gnu", gnu_tools),
    ("avr-libc", installed_library),
    ("handlers", handlers),
    ("timing", timing),
    ("memories", memories),
    ("refusals", refusals),
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let (mut cases, levels) = (Vec::new(), options.levels_or(Level::FIRMWARE));
    for platform in platform::AVR {
        cases.extend(programs::cases_on(platform, FOLDER, compiler, &levels)?);
        let devices = programs::cases_on(platform, "tests/firmware", compiler, &[Level::Os])?;
        cases.extend(devices.into_iter().filter(|case| case.name.contains("/board")));
        for (name, check) in CHECKS {
            let compiler = compiler.clone();
            cases.push(Case::new(format!("{}/{name}", platform.name), move |shell| {
                check(platform, &compiler, shell)
            }));
        }
    }
    cases.push(accuracy::case(compiler, options));
    cases.extend(chips::cases(compiler, options));
    let largest = &platform::AVR[0];
    let is_sampled = |case: &Case| SAMPLED_PROGRAMS.iter().any(|name| case.name.contains(name));
    cases.extend(
        programs::cases_on(largest, programs::FOLDER, compiler, &levels)?.into_iter().filter(is_sampled),
    );
    cases.extend(torture::cases_on(largest, compiler, options)?.into_iter().step_by(TORTURE_STRIDE));
    cases.extend(abi::cases_on(Some(largest), compiler, options, 1));
    Ok(cases)
}

/// Arguments reach the program, and its output, its status and its faults come back.
fn console(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = r#"#include <stdio.h>
        void (*volatile nothing)(void);
        int main(int count, char **words) { if (count == 1) nothing(); printf("%d %s\n", count, words[1]); return 42; }"#;
    shell.write("main.c", source)?;
    let run = shell.attempt(&platform.run(compiler, ["main.c"]).args(["--", "a b"]))?;
    ensure!(run.status.code() == Some(42) && run.stderr.is_empty(), "{}", run.describe());
    shell.expect_output(b"2 a b\n", &run.stdout)?;
    let run = shell.attempt(&platform.run(compiler, ["main.c"]))?;
    ensure!(run.status.code() == Some(139) && run.stderr.starts_with("fault: restart"), "{}", run.describe());
    Ok(())
}

/// The file for a programmer holds the image, and so do the two sections that Makefiles copy.
fn hex(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    for output in ["program.hex", "program.bin", "program.elf"] {
        let source = repository(&format!("{FOLDER}/far_code.c"));
        shell
            .run(&platform.select(compiler).at(Level::Os).arg(source).args(["-g", "-flto", "-o", output]))?;
    }
    for input in [&["-Iihex", "program.hex"][..], &["-j.text", "-j.data", "program.elf"]] {
        shell.run(&Invocation::new("avr-objcopy").arg("-Obinary").args(input).arg("read.bin"))?;
        shell.run(&Invocation::new("cmp").args(["program.bin", "read.bin"]))?;
    }
    Ok(())
}

/// avr-libc serves with our runtime, and has floating point in `printf` only when that is asked for.
fn installed_library(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = repository(&format!("{FOLDER}/any_chip.c"));
    let with_floats = ["-Wl,-u,vfprintf", "-lprintf_flt", "-lm", "-flto"];
    for (more, real) in [(&with_floats[..0], "?"), (&with_floats, "1.41")] {
        let run = platform.run(compiler, [&source]).args(["--libc=system", "-Os", "-DREAL", "-DRETURNS"]);
        let run = shell.attempt(&run.args(more))?;
        ensure!(run.status.code() == Some(42) && run.stderr.is_empty(), "{}", run.describe());
        shell.expect_output(format!("{} {real}\nended\n", chips::REPORT).as_bytes(), &run.stdout)?;
    }
    // The built-in library needs no such choice, and links no formatter for it.
    shell.write("main.c", "int main(void) {}")?;
    for (output, more) in [("plain.bin", &with_floats[..0]), ("chosen.bin", &with_floats[..2])] {
        shell.run(&platform.select(compiler).command().args(["main.c", "-o", output]).args(more))?;
    }
    shell.run(&Invocation::new("cmp").args(["plain.bin", "chosen.bin"])).map(drop)
}

/// QEMU has no EEPROM and no watchdog, so simavr runs this.
fn memories(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = repository(&format!("{FOLDER}/eeprom_and_watchdog.c"));
    for level in [Level::O0, Level::Os] {
        shell.run(&platform.select(compiler).at(level).arg(&source).args(["-o", "program.hex"]))?;
        let chip = if platform.name == "uno" { "atmega328p" } else { "atmega2560" };
        chips::simulate(chip, "kept 1 0x12345678 2.5 text", shell)?;
    }
    let text = folders::read_text(&shell.folder.join("program.hex"))?;
    ensure!(!text.contains(":020000040081"), "the image for flash holds the EEPROM");
    Ok(())
}

/// Our text through avr-as, and avr-gcc's through our assembler.
fn gnu_tools(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = repository(&format!("{FOLDER}/program_space.c"));
    shell.run(&platform.select(compiler).at(Level::Os).arg(&source).args(["-S", "-o", "ours.s"]))?;
    shell.run(&platform.gcc().command().args(["-c", "ours.s"]))?;
    shell.run(&platform.run(compiler, ["ours.o"]))?;
    shell.run(&platform.gcc().at(Level::Os).arg(&source).args(["-S", "-mcall-prologues", "-o", "gcc.s"]))?;
    shell.run(&platform.run(compiler, ["gcc.s"])).map(drop)
}

/// A handler saves what it changes, and no more.
fn handlers(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    for (body, expected) in [
        ("if (PINB & 4) PORTB |= 2;", "sbic sbi reti"),
        ("count = PINB;", "push in sts pop reti"),
        ("count++;", "push push in lds inc sts out pop pop reti"),
    ] {
        shell.write(
            "main.c",
            format!("#include <avr/interrupt.h>\nchar count; ISR(INT0_vect) {{ {body} }}"),
        )?;
        shell.run(&platform.select(compiler).at(Level::Os).args(["-S", "main.c"]))?;
        let text = folders::read_text(&shell.folder.join("main.s"))?;
        let first_words = text
            .lines()
            .filter(|line| !line.contains('='))
            .filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
        let mnemonics = Vec::from_iter(first_words.filter(|word| !word.starts_with('.'))).join(" ");
        shell.expect_output(expected.as_bytes(), mnemonics.as_bytes())?;
    }
    Ok(())
}

/// No return comes between two writes that must follow each other at once.
fn timing(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let function = |number| {
        format!("void f{number}(char a) {{ EEARL = a; EEDR = a ^ 5; EECR |= 4; EECR |= {}; }}\n", 1 << number)
    };
    shell.write("main.c", format!("#include <avr/io.h>\n{}", String::from_iter((0..6).map(function))))?;
    shell.run(&platform.select(compiler).at(Level::Oz).args(["-S", "main.c"]))?;
    let text = folders::read_text(&shell.folder.join("main.s"))?;
    ensure!(text.matches("sbi\t31, 2\n\tsbi\t31,").count() == 6, "{text}");
    Ok(())
}

/// What the chip cannot do is named, at its place in the source, and what does not fit is measured.
fn refusals(platform: &Platform, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let crowded = format!(
        "volatile char x[{}]; int main(void) {{ return x[0]; }}",
        platform.board().data.as_ref().map_or(0, |ram| ram.length) - 42
    );
    for (source, place, message) in [
        ("_Thread_local int x; int f(void) { return x; }", "main.c:1:", "thread-local"),
        ("static __thread int unused; int main(void) {}", "main.c:1:", "thread-local"),
        ("__int128 x;", "main.c:1:", "__int128"),
        ("const __memx char x = 1;", "main.c:1:", "__memx"),
        ("__flash char x = 1;", "main.c:1:", "const"),
        ("char *f(const __flash char *p) { return p; }", "main.c:1:", "flash and to RAM"),
        ("#include <avr/interrupt.h>\nISR(TIMER9_OVF_vect) {}", "error", "TIMER9_OVF_vect is no vector"),
        ("char x[40000];", "main.c:1:", "too large"),
        ("void f(void) { __asm__(\"\" : : \"I\"(64)); }", "main.c:1:", "constraint 'I'"),
        ("volatile char x[9000]; int main(void) { return x[0]; }", "RAM", "bytes"),
        (&crowded, "RAM", "__stack_room is 40; __stack_size is 64"),
        ("int main(void) { __asm__(\".skip 300000\"); }", "FLASH", "bytes"),
    ] {
        shell.write("main.c", source)?;
        shell.expect_refusal(&platform.select(compiler).command().arg("main.c"), &[place, message])?;
    }
    Ok(())
}
