//! The chips that `-mmcu` names, against what avr-gcc and avr-libc say of them, and running in simavr.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use embcc_targets::{Choices, Processor, Target};

use super::FOLDER;
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

type Check = fn(&Compiler, &mut Shell) -> Result<()>;

/// What `any_chip.c` prints.
pub const REPORT: &str = "flash 7 1234 77 3 -142857";

/// Prints a number, and ends the simulation.
const SAYING: &str = r#"#include <avr/interrupt.h>
    #include <avr/sleep.h>
    #include <stdio.h>
    static void say(int number) { printf("said %d\n", number); cli(); sleep_mode(); }"#;

/// Without `--full`, one chip in so many is compared.
const STRIDE: usize = 13;
/// Debian's avr-libc is older than this chip.
const NOT_IN_AVR_LIBC: &str = "atmega328pb";
const HEADERS: &str = "avr/boot.h avr/io.h avr/power.h avr/sleep.h avr/wdt.h util/twi.h";

/// A chip of each kind, with the library that it runs and a level.
const SIMULATED: [(&str, &str, Level); 6] = [
    ("atmega8", "system", Level::Os),
    ("atmega88", "embcc", Level::Oz),
    ("atmega168", "embcc", Level::Os),
    ("atmega32u4", "system", Level::O0),
    ("atmega1280", "embcc", Level::Os),
    ("atmega1284p", "system", Level::Oz),
];

pub fn cases(compiler: &Compiler, options: &Options) -> Vec<Case> {
    let mut cases = Vec::new();
    let names = embcc_targets::avr::chip_names().filter(|name| name != NOT_IN_AVR_LIBC);
    for (index, name) in names.enumerate() {
        if options.full || index % STRIDE == 0 || ["atmega328p", "atmega2560"].contains(&name.as_str()) {
            let compiler = compiler.clone();
            cases.push(Case::new(format!("chips/{name}/facts"), move |shell| facts(&name, &compiler, shell)));
        }
    }
    for (name, library, level) in SIMULATED {
        let compiler =
            compiler.clone().with_options(&[&format!("-mmcu={name}"), &format!("--libc={library}")]);
        cases.push(Case::new(format!("chips/{name}/runs"), move |shell| {
            let source = repository(&format!("{FOLDER}/any_chip.c"));
            shell.run(&compiler.at(level).arg(source).args(["-o", "program.hex"]))?;
            simulate(name, REPORT, shell)
        }));
    }
    let checks: [(&str, Check); 7] = [
        ("gnu-switch", gnu_switch),
        ("own-start-up", own_start_up),
        ("misfits", misfits),
        ("gnu-links", gnu_links),
        ("gnu-script", gnu_script),
        ("own-flash", own_flash),
        ("unknown", unknown_registers),
    ];
    for (name, check) in checks {
        let compiler = compiler.clone();
        cases.push(Case::new(format!("chips/{name}"), move |shell| check(&compiler, shell)));
    }
    cases
}

/// Runs `program.hex` until it sleeps for good.
pub fn simulate(chip: &str, expected: &str, shell: &mut Shell) -> Result<()> {
    let run =
        shell.attempt(&Invocation::new("simavr").args(["-f", "16000000", "-m", chip, "program.hex"]))?;
    ensure!(run.stderr.contains(expected), "{}", run.describe());
    Ok(())
}

fn processor(name: &str) -> Result<Processor> {
    let choices = Choices { mcu: Some(name.into()), ..Choices::default() };
    Target::named("avr").context("no AVR")?.processor(&choices).map_err(anyhow::Error::msg)
}

fn macros(compiler: &Compiler, source: &str, shell: &mut Shell) -> Result<BTreeMap<String, String>> {
    shell.write("macros.c", source)?;
    let text = String::from_utf8(shell.run(&compiler.command().args(["-E", "-dM", "macros.c"]))?)?;
    let definitions = text.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    Ok(definitions.map(|(name, value)| (name.into(), value.into())).collect())
}

/// Its macros are avr-gcc's, and its memories avr-libc's.
fn facts(name: &str, compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let both =
        [compiler.clone(), Compiler::new("avr-gcc")].map(|it| it.with_options(&[&format!("-mmcu={name}")]));
    let [ours, theirs] = both.each_ref().map(|compiler| {
        macros(compiler, "", shell)
            .map(|all| Vec::from_iter(all.into_iter().filter(|it| it.0.starts_with("__AVR"))))
    });
    let (ours, theirs) = (ours?, theirs?);
    ensure!(ours == theirs, "{ours:?} are not {theirs:?}");
    let chip = processor(name)?.chip.context("no chip")?;
    let (flash, origin, ram, eeprom) =
        (chip.code.length, chip.data.origin & 0xffff, chip.data.length, chip.eeprom.length);
    let claim = format!(
        "FLASHEND == {flash} - 1 && RAMSTART == {origin} && RAMEND == {origin}L + {ram} - 1 && E2END == {eeprom} - 1"
    );
    shell.write("memories.c", format!("#include <avr/io.h>\n_Static_assert({claim}, \"\");"))?;
    shell.run(&both[1].command().args(["-fsyntax-only", "memories.c"]))?;
    if chip.board.is_some() { constants(&both, shell) } else { Ok(()) }
}

/// Each register and constant that both libraries name has one value.
fn constants(both: &[Compiler; 2], shell: &mut Shell) -> Result<()> {
    let includes = String::from_iter(HEADERS.split(' ').map(|name| format!("#include <{name}>\n")));
    let (ours, theirs) = (macros(&both[0], &includes, shell)?, macros(&both[1], &includes, shell)?);
    let is_constant = |name: &str, value: &str| {
        let is_number =
            value.starts_with(|it: char| it.is_ascii_digit() || it == '(') || value.starts_with("_BV");
        let is_plain = name.starts_with(char::is_uppercase) && !name.contains('(') && name != "NULL";
        is_plain
            && name != "TW_STATUS"
            && !["_MAX", "_MIN"].iter().any(|limit| name.ends_with(limit))
            && (is_number || value.starts_with("_SFR_MEM"))
    };
    // For the ATmega328P alone, avr-libc puts these one place lower than the data sheet does.
    let is_constant = |name: &str, value: &str| is_constant(name, value) && !name.starts_with("TWAM");
    let shared = ours.iter().filter(|(name, value)| is_constant(name, value) && theirs.contains_key(*name));
    let names = Vec::from_iter(shared.map(|(name, _)| name.as_str()));
    ensure!(names.len() > 500, "only {} names are shared", names.len());
    let addresses = ["BYTE", "WORD"]
        .map(|size| format!("#undef _MMIO_{size}\n#define _MMIO_{size}(address) (address)\n"));
    shell.write(
        "values.c",
        format!("{includes}{}long values[] = {{{}}};", addresses.concat(), names.join(", ")),
    )?;
    let mut values = Vec::new();
    for compiler in both {
        shell.run(&compiler.command().args(["-c", "values.c"]))?;
        shell.run(&Invocation::new("avr-objcopy").args(["-Obinary", "-j.data", "values.o", "values.bin"]))?;
        values.push(folders::read(&shell.folder.join("values.bin"))?);
    }
    let pairs = names.iter().zip(values[0].chunks(4).zip(values[1].chunks(4)));
    let differing = Vec::from_iter(pairs.filter(|(_, (ours, theirs))| ours != theirs));
    ensure!(differing.is_empty(), "these differ from avr-libc's: {differing:?}");
    Ok(())
}

/// Our object has avr-gcc's link ready its variables and run its constructors.
fn gnu_links(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = repository(&format!("{FOLDER}/any_chip.c"));
    shell.run(&compiler.at(Level::Os).args(["-mmcu=atmega8", "--libc=system", "-c"]).arg(source))?;
    shell.run(&Invocation::new("avr-gcc").args(["-mmcu=atmega8", "any_chip.o"]))?;
    shell.run(&Invocation::new("avr-objcopy").args(["-Oihex", "a.out", "program.hex"]))?;
    simulate("atmega8", REPORT, shell)
}

/// GNU's own script serves, although it names each stage of start-up before it says to keep it.
fn gnu_script(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let build = compiler.at(Level::Os).arg(repository(&format!("{FOLDER}/any_chip.c")));
    let build = build.args(["-mmcu=atmega644p", "--libc=system", "-Wl,--gc-sections", "-o", "program.hex"]);
    shell.run(&build.arg("-T/usr/lib/avr/lib/ldscripts/avr5.x"))?;
    simulate("atmega644p", REPORT, shell)
}

/// avr-gcc's tables of cases count on our runtime to keep the other registers.
fn gnu_switch(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let cases = String::from_iter(
        (0..12).map(|case| format!("case {case}: sink = {case}; return a + {};", case * case)),
    );
    shell.write(
        "pick.c",
        format!("volatile char sink; int pick(int a, int k) {{ switch (k) {{ {cases} }} return 0; }}"),
    )?;
    shell
        .write("main.c", format!("{SAYING} int pick(int, int); int main(void) {{ say(pick(0x181, 7)); }}"))?;
    for chip in ["atmega328p", "atmega1280", "atmega2560"] {
        let option = format!("-mmcu={chip}");
        shell.run(&Invocation::new("avr-gcc").args([&option, "-O2", "-c", "pick.c"]))?;
        shell.run(&compiler.command().args([&option, "main.c", "pick.o", "-o", "program.hex"]))?;
        simulate(chip, "said 434", shell)?;
    }
    Ok(())
}

/// Constructors run once for start-up code that is not ours, whether or not that calls for them.
fn own_start_up(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    let source = r#"static volatile int count = 40;
        __attribute__((constructor)) static void construct(void) { count++; }
        void __libc_init_array(void);
        __asm__(".section .init0, \"ax\" $ clr r1 $ .section .init9, \"ax\" $ jmp main $ .text");
        int main(void) { CALL; say(count); }"#;
    shell.write("main.c", format!("{SAYING} {source}"))?;
    for call in ["-DCALL=", "-DCALL=__libc_init_array()"] {
        shell.run(&compiler.at(Level::Os).args([
            "-mmcu=atmega328p",
            "-nostartfiles",
            call,
            "main.c",
            "-o",
            "program.hex",
        ]))?;
        simulate("atmega328p", "said 41", shell)?;
    }
    Ok(())
}

/// What cannot work on a chip is refused.
fn misfits(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    shell.write(
        "main.c",
        "volatile char data[300]; void far(void); int main(void) { far(); return data[0]; }",
    )?;
    for (options, message) in [
        ("-mmcu=atmega88 -Wl,--defsym=far=0x7e00", "far"),
        ("-mmcu=atmega88 -Wl,--defsym=far=0,--defsym=__stack=0x800180", "__stack_room is 0"),
        ("-mmcu=atmega88 --print-board-options", "name a board"),
        ("-mmcu=atmega324pb", "the nearest is 'atmega32"),
    ] {
        shell.expect_refusal(&compiler.command().arg("main.c").args(options.split(' ')), &[message])?;
    }
    let below = ["-mmcu=atmega88", "-Tdata=0x800200", "-Wl,--defsym=far=0,--defsym=__stack=0x1ff", "main.c"];
    shell.run(&compiler.command().args(below)).map(drop)
}

/// A program reaches all of a large flash, and writes a page of it.
fn own_flash(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    for chip in ["atmega328p", "atmega2560"] {
        let source = repository(&format!("{FOLDER}/own_flash.c"));
        shell.run(
            &compiler.at(Level::Os).arg(format!("-mmcu={chip}")).arg(source).args(["-o", "program.hex"]),
        )?;
        simulate(chip, "read last 2.5 0, wrote 1234 127, saw 1 4321", shell)?;
    }
    Ok(())
}

/// A chip that the built-in library does not know is named, except where avr-libc is taken for granted.
fn unknown_registers(compiler: &Compiler, shell: &mut Shell) -> Result<()> {
    for (source, message) in
        [("", "does not know the atmega32;"), ("#include <avr/io.h>\n", "give --libc=system")]
    {
        shell.write("main.c", format!("{source}int main(void) {{}}"))?;
        let run = shell.attempt(&compiler.command().args(["-mmcu=atmega32", "main.c"]))?;
        ensure!(!run.status.success() && run.stderr.contains(message), "{}", run.describe());
    }
    shell.run(&compiler.command().args(["install-links", "tools", "avr"]))?;
    shell
        .run(&Invocation::new(shell.folder.join("tools/avr-gcc")).args(["-mmcu=atmega32", "main.c"]))
        .map(drop)
}
