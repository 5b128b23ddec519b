//! NASM's syntax. Each file in `nasm/elf64` and `nasm/bin` must give what `nasm` gives in that format, and each
//! in `nasm/both` in either. In `nasm/refused.asm`, `;! LINE: MESSAGE` states each error of a case.

use std::fs;
use std::path::Path;
use std::process::Command;

use embcc_asm::{Machine, Request, Translator};
use embcc_base::{Context, Diagnostic};
use embcc_obj::{Place, SymbolKind};
use embcc_x86_64::isa::Assembler;

use crate::referee::{as_saved_on_windows, assert_same, facts, files};
use crate::{FOLDER, format};

fn assemble<Output>(make: Translator<Output>, text: &[u8]) -> Result<Output, Vec<String>> {
    let mut context = Context::default();
    let file = context.sources.add(String::new(), text.to_vec().into()).unwrap();
    let read_file = &mut |name: &str| {
        let bytes = fs::read(Path::new(FOLDER).join(name)).map_err(|_| format!("cannot read '{name}'"))?;
        Ok((name.into(), bytes))
    };
    let result = make(&mut context, Request { file, prelude: "", read_file, format: format() });
    let describe = |error: &Diagnostic| {
        format!("{}: {}", context.sources.locate(error.span.start).map_or(0, |at| at.line), error.message)
    };
    result.map_err(|_| context.diagnostics.all().iter().map(describe).collect())
}

fn compare<Output>(
    format: &str,
    make: Translator<Output>,
    ours: fn(Output) -> Vec<String>,
    theirs: fn(Vec<u8>) -> Vec<String>,
) {
    for (path, text) in [files("nasm/both"), files(&format!("nasm/{format}"))].concat() {
        let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("nasm.{format}"));
        let mut nasm = Command::new("nasm");
        nasm.current_dir(FOLDER).args(["-f", format, "-o"]).args([&output, &path]);
        assert!(nasm.status().expect("Debian packages nasm").success(), "{path:?}");
        let expected = theirs(fs::read(output).unwrap());
        for text in [text.as_bytes(), &as_saved_on_windows(&text, b";")] {
            let made = assemble(make, text).unwrap_or_else(|errors| panic!("{path:?}: {errors:#?}"));
            assert_same(&path, &ours(made), &expected);
        }
    }
}

#[test]
fn objects_match_nasm() {
    // Each assembler numbers the labels of macros in its own way.
    fn lasting(mut object: embcc_obj::Object) -> Vec<String> {
        // NASM gives no kind to common symbols, nor to external ones that are thread-local.
        for symbol in object.symbols.values_mut() {
            if matches!(symbol.place, Place::Common | Place::Undefined) {
                symbol.kind = SymbolKind::Unknown;
            }
        }
        facts(&object).into_iter().filter(|fact| !fact.starts_with("..@")).collect()
    }
    let read = |bytes: Vec<u8>| lasting(embcc_obj::elf::read_object(&bytes).unwrap());
    compare("elf64", Assembler.nasm().unwrap().object, lasting, read);
}

#[test]
fn flat_binaries_match_nasm() {
    let lines = |bytes: Vec<u8>| {
        bytes.chunks(16).enumerate().map(|(line, bytes)| format!("{line:x}0 {bytes:02x?}")).collect()
    };
    compare("bin", Assembler.nasm().unwrap().flat_binary, lines, lines);
}

#[test]
fn refused_cases_give_their_errors() {
    for case in include_str!("nasm/refused.asm").split("\n\n") {
        let expected: Vec<&str> = case.lines().filter_map(|line| line.strip_prefix(";! ")).collect();
        let errors = assemble(Assembler.nasm().unwrap().object, case.as_bytes()).err();
        assert_eq!(errors.unwrap_or_default(), expected, "\n{case}");
    }
}
