//! No input may make a parser panic or hang, and a refusal must say why.
//!
//! Each [`Parser`] runs the real tools in memory, so that what it accepts goes on through code generation or a
//! link, and what it refuses through the rendering of messages. The first byte of an input picks one of the
//! parser's uses, such as a machine and a level; the rest is the file.

mod seeds;

use std::sync::LazyLock;

use embcc_base::{Host, MemoryHost, StandardStream};
use embcc_driver::{Target, tools};
use embcc_ir::text::{Detail, parse, print_module};

/// One parser, and the ways to reach it.
pub struct Parser {
    /// The name of its fuzz target and dictionary.
    pub name: &'static str,
    /// Words for `embcc`, among which `input` is the file.
    uses: &'static [&'static str],
    /// Gives a file to one use, and says whether it was accepted.
    judge: fn(&str, &[u8]) -> bool,
    samples: fn() -> Vec<Vec<u8>>,
}

/// Every parser.
pub const ALL: [&Parser; 7] = [&SCRIPT, &IR, &OBJECT, &EMBX, &ASSEMBLY, &PREPROCESSOR, &C];

/// C, through code generation.
pub const C: Parser = Parser {
    name: "c",
    uses: &[
        "-c -xc input -O0 -g -Wall -Wextra",
        "-c -xc input -O2 -std=gnu23",
        "-c -xc input -Os --target=thumbv6m-none-eabi",
        "-S -xc input -O1 -g --target=thumbv7em-none-eabihf -std=gnu89",
        "-c -xc input -O0 --target=riscv32-unknown-elf -std=c11 -pedantic",
        "-c -xc input -Oz --target=riscv64-unknown-elf -std=c23 -pedantic -Wconversion",
        "-c -xc input -O2 -g -fPIC -fstack-protector-strong --target=aarch64-linux-gnu",
        "-c -xc input -Os -g -mmcu=atmega2560",
        "-c -xc input -O1 --target=x86_64-windows-gnu",
        "-c -xc input -O0 --target=aarch64-apple-darwin",
    ],
    judge: run_tool,
    samples: seeds::c,
};

/// The preprocessor alone.
pub const PREPROCESSOR: Parser = Parser {
    name: "preprocessor",
    uses: &[
        "-E -xc input",
        "-E -xc input -std=c89 -dM",
        "-E -xc input -std=c23 -P",
        "-E -xassembler-with-cpp input",
    ],
    judge: run_tool,
    samples: seeds::preprocessor,
};

/// Assembly, for each machine and in NASM's syntax.
pub const ASSEMBLY: Parser = Parser {
    name: "assembly",
    uses: &[
        "-c -xassembler input",
        "-c -xassembler input --target=thumbv8m.main-none-eabihf",
        "-c -xassembler input --target=thumbv6m-none-eabi",
        "-c -xassembler input --target=riscv32-unknown-elf",
        "-c -xassembler input --target=riscv64-unknown-elf",
        "-c -xassembler input --target=aarch64-none-elf",
        "-c -xassembler input -mmcu=atmega2560",
        "-c -xassembler input --target=x86_64-windows-gnu",
        "-c -xassembler input --target=aarch64-apple-darwin",
        "as input",
        "as input -f bin",
    ],
    judge: run_tool,
    samples: seeds::assembly,
};

/// Linker scripts and version scripts, through a link.
pub const SCRIPT: Parser = Parser {
    name: "script",
    uses: &[
        "ld -T input firmware.o -M --print-memory-usage",
        "ld -T input x86_64.o --embx",
        "ld -T input arm.o --gc-sections -o image.hex",
        "ld -T input riscv32.o -M",
        "ld -T input aarch64.o",
        "ld -T input avr.o",
        "ld -shared --version-script input relocatable.o",
    ],
    judge: run_tool,
    samples: seeds::scripts,
};

/// The text of the IR.
pub const IR: Parser = Parser { name: "ir", uses: &[""], judge: round_trip_ir, samples: seeds::ir };

/// ELF files and archives, through the tools that read them.
pub const OBJECT: Parser = Parser {
    name: "object",
    uses: &[
        "ld input -u _start -M",
        "ld input -u _start --gc-sections -Ttext 0 -Tdata 20000000 -o image.bin",
        "ld input -u _start --embx",
        "ld -r --whole-archive input",
        "ld -shared input",
        "ld -pie relocatable.o input",
        "ld firmware.o input -u pick -T firmware.ld",
        "ar r input x86_64.o",
        "pack input -o image.srec",
        "map input --diff input --why _start --html page",
        "map input --json",
        "--stack-report input",
        "dbg symbolize input 0 2 10 21 40 80 100",
        "nm -aS input",
        "size -A input",
        "objcopy -R .data --strip-unneeded input output",
        "objcopy -O ihex input output",
        "strip input",
        "objdump -xsTR input",
        "objdump -DrlS input",
    ],
    judge: run_tool,
    samples: seeds::objects,
};

/// EMBX images.
pub const EMBX: Parser = Parser {
    name: "embx",
    uses: &["read input", "read input --parent-cap=gpu", "map input"],
    judge: check_embx,
    samples: seeds::embx,
};

impl Parser {
    /// Whether `input` is accepted. A panic is a finding.
    pub fn run(&self, input: &[u8]) -> bool {
        let Some((&choice, file)) = input.split_first() else { return false };
        (self.judge)(self.uses[usize::from(choice) % self.uses.len()], file)
    }

    /// Inputs to start from: each of the repository's samples, for each use.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let samples = (self.samples)();
        let choices = 0..self.uses.len() as u8;
        choices.flat_map(|choice| samples.iter().map(move |file| [&[choice], &file[..]].concat())).collect()
    }
}

/// The files that lie beside the input.
static COMPANIONS: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(seeds::companions);

fn embcc(host: &MemoryHost, words: &str) -> bool {
    let target = Target::named("x86_64-elf").expect("the target is built in");
    let status = tools::embcc(host, words.split(' ').map(String::from).collect(), target);
    let errors = String::from_utf8_lossy(&host.take_output(StandardStream::Error)).into_owned();
    assert!(status == 0 || errors.contains("error"), "`embcc {words}` fails in silence");
    assert!(!errors.contains("error: internal compiler error"), "`embcc {words}`: {errors}");
    status == 0
}

fn host_with(input: &[u8]) -> MemoryHost {
    let host = MemoryHost::new().with_environment("EMBCC_VERIFY", "1").with_file("input", input);
    COMPANIONS.iter().fold(host, |host, (name, bytes)| host.with_file(name, bytes))
}

fn run_tool(words: &str, file: &[u8]) -> bool {
    embcc(&host_with(file), words)
}

/// What `embcc` writes to `output`.
fn product(words: &str, host: &MemoryHost) -> Option<Vec<u8>> {
    embcc(host, words).then(|| host.read_file("output").expect("the command names its output"))
}

/// A fuzzer cannot guess checksums, so the image is also tried with the right ones.
fn check_embx(words: &str, file: &[u8]) -> bool {
    let mut sealed = file.to_vec();
    embcc_obj::embx::seal(&mut sealed);
    [file, &sealed].map(|file| embcc(&MemoryHost::new().with_file("input", file), words))[0]
}

/// The text of a unit that parses and verifies.
fn reprint(text: &str) -> Option<String> {
    let (module, functions) = parse(text).ok()?;
    let is_sound = functions.iter().all(|function| embcc_ir::verify(&module, function).is_ok());
    is_sound.then(|| print_module(&module, &functions, Detail::Origins))
}

/// What is printed must be read again, and then print as the same text.
fn round_trip_ir(_: &str, file: &[u8]) -> bool {
    let Some(printed) = reprint(&String::from_utf8_lossy(file)) else { return false };
    assert_eq!(reprint(&printed).as_ref(), Some(&printed), "this is read again as something else");
    true
}
