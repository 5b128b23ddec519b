//! What a campaign starts from: the repository's own tests, and what the tools make of them.
//!
//! A fuzzer changes small inputs best, so long texts are cut into pieces.

use std::fs;
use std::path::Path;

use embcc_base::MemoryHost;

use crate::{COMPANIONS, host_with, product};

const PIECE_SIZE: usize = 1200;
const PROGRAM: &str = include_str!("../samples/program.c");
const OBJECTS: [(&str, &str); 6] = [
    ("x86_64.o", "x86_64-elf"),
    ("arm.o", "thumbv7m-none-eabi"),
    ("riscv32.o", "riscv32-unknown-elf"),
    ("riscv64.o", "riscv64-unknown-elf"),
    ("aarch64.o", "aarch64-none-elf"),
    ("avr.o", "avr"),
];
/// Mach-O would refuse the sample's section names.
const OTHER_FORMATS: [&str; 2] = ["x86_64-windows-gnu", "aarch64-apple-darwin -Dsection(name)=used"];

pub fn companions() -> Vec<(&'static str, Vec<u8>)> {
    let compile = |options: &str, text: &str| {
        let host = MemoryHost::new().with_file("input", text);
        product(&format!("-c {options} input -o output"), &host).expect("the sample compiles")
    };
    let firmware = include_str!("../../hosts/posix/tests/linker/inputs/firmware.s");
    let mut files = vec![
        ("firmware.o", compile("-xassembler", firmware)),
        ("relocatable.o", compile("-fPIC --target=x86_64-linux-gnu -xc", PROGRAM)),
        ("firmware.ld", include_bytes!("../../hosts/posix/tests/linker/inputs/firmware.ld").into()),
        ("check.h", include_bytes!("../../tests/programs/check.h").into()),
        ("nasm/included.inc", b"db 1, 2, 3\n".into()),
        ("other.ld", b"other = 1;".into()),
    ];
    for (name, triple) in OBJECTS {
        files.push((name, compile(&format!("-O1 -ffunction-sections --target={triple} -xc"), PROGRAM)));
    }
    files
}

/// The files below the repository's `folders` whose names end in `.extension`, in a fixed order.
fn files(folders: &[&str], extension: &str) -> Vec<Vec<u8>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (mut pending, mut found): (Vec<_>, _) =
        (folders.iter().map(|name| root.join(name)).collect(), vec![]);
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            pending.extend(entries.map(|entry| entry.expect("a folder can be listed").path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(fs::read(path).expect("a sample can be read"));
        }
    }
    found.sort();
    found
}

/// Cuts texts after lines for which `may_end` holds.
fn pieces(texts: Vec<Vec<u8>>, may_end: fn(&[u8]) -> bool) -> Vec<Vec<u8>> {
    let mut pieces = Vec::new();
    for text in texts {
        let mut piece = Vec::new();
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            piece.extend_from_slice(line);
            if piece.len() >= PIECE_SIZE && may_end(line) {
                pieces.push(std::mem::take(&mut piece));
            }
        }
        pieces.push(piece);
    }
    pieces
}

pub fn c() -> Vec<Vec<u8>> {
    let folders = ["core/c/tests", "tests/programs/language", "tests/programs/asm", "fuzz/samples"];
    let with_checks = |piece: Vec<u8>| {
        let text = String::from_utf8_lossy(&piece).replace("#include \"../check.h\"\n", "");
        format!("#include \"check.h\"\n{text}").into_bytes()
    };
    pieces(files(&folders, "c"), |line| line == b"}\n").into_iter().map(with_checks).collect()
}

/// The preprocessor's tests keep their inputs in Rust's strings.
pub fn preprocessor() -> Vec<Vec<u8>> {
    let mut samples = pieces(files(&["tests/programs"], "h"), |line| line == b"\n");
    for source in files(&["core/pp/tests"], "rs") {
        let source = String::from_utf8_lossy(&source).replace("\\\"", "\0").replace("\\n", "\n");
        let strings = source.split('"').filter(|text| text.contains('#'));
        samples.extend(strings.map(|text| text.replace('\0', "\"").into_bytes()));
    }
    samples
}

pub fn assembly() -> Vec<Vec<u8>> {
    let folders = ["core/arch", "hosts/posix/tests", "lib/os"];
    let mut texts = [files(&folders, "s"), files(&folders, "asm")].concat();
    for triple in OBJECTS.map(|(_, triple)| triple).into_iter().chain(OTHER_FORMATS) {
        texts.extend(product(
            &format!("-S -g --target={triple} -xc input -o output"),
            &host_with(PROGRAM.as_bytes()),
        ));
    }
    pieces(texts, |_| true)
}

pub fn scripts() -> Vec<Vec<u8>> {
    let mut scripts = files(&["core", "hosts", "fuzz/samples"], "ld");
    scripts.extend(files(&["tests/shared"], "map"));
    scripts.push(
        b"GROUP(AS_NEEDED(firmware.o)) INPUT(other.ld) data_load = 1; stack_top = provided = 2;".into(),
    );
    scripts
}

pub fn ir() -> Vec<Vec<u8>> {
    pieces(files(&["core/c/tests", "core/opt/tests"], "ir"), |line| line == b"}\n")
        .into_iter()
        .chain(files(&["core/ir/tests"], "ir"))
        .collect()
}

pub fn objects() -> Vec<Vec<u8>> {
    let objects = COMPANIONS.iter().filter(|(name, _)| name.ends_with(".o"));
    let mut samples: Vec<_> = objects.map(|(_, bytes)| bytes.clone()).collect();
    let frames = format!("{PROGRAM}\n_Thread_local int own = 1; int get(void) {{ return own; }}");
    for (name, triple) in OBJECTS {
        for words in [
            format!("-c -g --target={triple} -xc input -o output"),
            format!("ar rc output {name}"),
            format!("ld {name} -Ttext 0 -o output"),
            format!("-g -O1 --target={triple} -nostdlib -Wl,-Ttext=0 -xc samples.c -o output"),
        ] {
            samples.extend(product(&words, &host_with(frames.as_bytes()).with_file("samples.c", PROGRAM)));
        }
    }
    let versions = b"ONE { global: pick; }; TWO { words; } ONE;";
    let library = "ld -shared -soname one.so --version-script input relocatable.o -o output";
    samples.extend(product(library, &host_with(versions)));
    samples
}

pub fn embx() -> Vec<Vec<u8>> {
    let link = |options| product(&format!("ld x86_64.o --embx -o output{options}"), &host_with(b""));
    ["", " --cap gpu --cap usb"].into_iter().filter_map(link).collect()
}
