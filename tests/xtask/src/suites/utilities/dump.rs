//! `objdump`. Its tables are GNU's to the byte; its instructions are spelled as EmbCC's assembler spells them, so
//! everything in a disassembly is compared but that.

use anyhow::{Context, Result, ensure};

use super::Tools;
use crate::compiler::Compiler;
use crate::process::{Invocation, Shell};
use crate::{folders, projects};

/// Machines for which the suite installs none of GNU's tools.
pub const OTHER_TARGETS: [&str; 2] = ["aarch64-none-elf", "avr"];
const TABLES: &str =
    "-fh; -hw; -t; -r; -s; -ht -j .data; -s -j .rodata --start-address=4 --stop-address=0x9000";
const LISTINGS: &str = "-dr; -dz -w; -dlS; --disassemble=main; -d --start-address=2 --stop-address=0x8020";
/// zlib's largest function, which then needs no C library.
const CORPUS_OPTIONS: [&str; 6] = ["-DZ_SOLO", "-ffreestanding", "-O2", "-c", "-o", "inflate.o"];

pub fn tables(tools: &Tools, shell: &mut Shell) -> Result<()> {
    let mut lines =
        Vec::from_iter(TABLES.split(';').map(|it| format!("objdump {it} sample.o library.a program")));
    lines.push("objdump -x sample.o".into());
    if tools.prefix.is_empty() {
        shell.write("versions", "ONE { global: main; }; TWO { global: zeroed; } ONE;")?;
        shell.run(&tools.gnu("gcc -shared -fPIC sample.c -Wl,--version-script=versions -o library.so"))?;
        lines.push("objdump -fptTR program library.so".into());
    }
    for line in lines {
        let [expected, actual] = [tools.gnu(&line), tools.ours(&line)].map(|tool| shell.run(&tool));
        // With -x, GNU's names the file twice.
        let expected = String::from_utf8(expected?)?.replace("\nsample.o\narchitecture", "\narchitecture");
        shell.expect_output(expected.as_bytes(), &actual?)?;
    }
    Ok(())
}

/// A listing in which only the address and the bytes remain of each instruction, and the target of each jump.
fn skeleton(listing: Vec<u8>) -> Result<String> {
    let mut text = String::new();
    // GNU's shows RISC-V's local labels, and makes up its own name for the start of the linkage table.
    let is_made_up = |line: &str| line.ends_with(">:") && (line.contains(" <.") || line.contains("@plt-"));
    for line in String::from_utf8(listing)?.lines().filter(|line| !line.is_empty() && !is_made_up(line)) {
        match line.splitn(3, '\t').collect::<Vec<_>>()[..] {
            [address, bytes, instruction] if address.ends_with(':') => {
                let (jump, _) = instruction.split_once(" <").unwrap_or_default();
                let target = jump.rsplit([' ', '\t', ',']).next().filter(|_| !jump.contains(['#', '@']));
                text += &format!("{address}\t{bytes}\t{}\n", target.unwrap_or_default());
            }
            _ => text += &format!("{}\n", line.split(" (discriminator").next().unwrap_or(line)),
        }
    }
    Ok(text)
}

fn is_data(line: &str) -> bool {
    ["\t.byte", "\t.short", "\t.word", "\t.long"].iter().any(|directive| line.contains(directive))
}

fn corpus_file() -> Result<std::path::PathBuf> {
    let sources = projects::zlib_library()?.library;
    sources.into_iter().find(|source| folders::stem(source) == "inflate").context("zlib has no inflate.c")
}

pub fn code(tools: &Tools, shell: &mut Shell) -> Result<()> {
    let processor = if tools.prefix.starts_with("arm") { "-mcpu=cortex-m4" } else { "" };
    shell.run(&tools.gnu(&format!("gcc {processor}")).args(CORPUS_OPTIONS).arg(corpus_file()?))?;
    let lines = LISTINGS.split(';').map(|options| format!("objdump {options} sample.o"));
    for line in lines.chain(["objdump -dz program inflate.o".into()]) {
        let [expected, actual] = [tools.gnu(&line), tools.ours(&line)].map(|tool| shell.run(&tool));
        let (expected, actual) = (expected?, actual?);
        let data =
            |listing: &[u8]| String::from_utf8_lossy(listing).lines().filter(|line| is_data(line)).count();
        ensure!(data(&actual) == data(&expected), "`{line}` shows instructions as data");
        shell.expect_output(skeleton(expected)?.as_bytes(), skeleton(actual)?.as_bytes())?;
    }
    Ok(())
}

/// Every instruction starts where LLVM says, and none is shown as data.
pub fn code_of_clang(ours: &Compiler, target: &str, shell: &mut Shell) -> Result<()> {
    let processor = if target == "avr" { "-mmcu=atmega328p" } else { "-fno-vectorize" };
    let clang = Compiler::clang().command().args([&format!("--target={target}"), processor, "-w"]);
    shell.run(&clang.args(CORPUS_OPTIONS).arg(corpus_file()?))?;
    let referee = Invocation::new("llvm-objdump-19").args((target == "avr").then_some("--mcpu=atmega328p"));
    let tools = [referee, ours.command().arg("objdump")];
    let [expected, actual] =
        tools.map(|tool| shell.run(&tool.args(["-dz", "--no-show-raw-insn", "inflate.o"])));
    let starts = |listing: Vec<u8>| -> Result<String> {
        let listing = String::from_utf8(listing)?;
        let lines = listing.lines().filter(|line| line.starts_with(' ') && !is_data(line));
        Ok(lines.filter_map(|line| Some(format!("{}\n", line.split_once(':')?.0.trim()))).collect())
    };
    let expected = starts(expected?)?;
    ensure!(expected.lines().count() > 1000, "LLVM lists too little");
    shell.expect_output(expected.as_bytes(), starts(actual?)?.as_bytes())
}

/// Raw bytes are read as the machine that is named, and what cannot be done is refused with its cause.
pub fn refusals(tools: &Tools, shell: &mut Shell) -> Result<()> {
    shell.write("raw", b"\x08\xbf\x01\x20\xfc\xe7\xff\xff\xff\xff\x01")?;
    let listing =
        shell.run(&tools.ours("objdump -D -b binary -m arm -M force-thumb --adjust-vma=0x100 raw"))?;
    let expected = "\nraw:     file format binary\n\n\nDisassembly of section .data:\n\n00000100 <.data>:\n \
        100:\tbf08      \tit\teq\n 102:\t2001      \tmoveq\tr0, #1\n 104:\te7fc      \tb\t0x100\n \
        106:\tffff ffff \t.short\t0xffff, 0xffff\n 10a:\t01          \t.byte\t0x01\n";
    shell.expect_output(expected.as_bytes(), &listing)?;

    let mut object = folders::read(&shell.folder.join("sample.o"))?;
    shell.write("short.o", &object[..object.len() / 2])?;
    object[18] = 8;
    shell.write("mips.o", object)?;
    for (options, cause) in [
        ("-d raw", "raw: it is not an ELF file"),
        ("-h short.o", "short.o: "),
        ("-d mips.o", "cannot disassemble code for MIPS"),
        ("-D -b binary raw", "name the machine"),
        ("-d -M intel sample.o", "'intel'"),
        ("--visualize-jumps -d sample.o", "--visualize-jumps"),
        ("-d -j .absent sample.o", "no file has the section '.absent'"),
        ("--disassemble=absent sample.o", "no file has the symbol 'absent'"),
        ("sample.o", "say what to show"),
    ] {
        shell.expect_refusal(&tools.ours(&format!("objdump {options}")), &[cause])?;
    }
    Ok(())
}
