//! The assembler as its users meet it.
//!
//! Each file in `accepted/` must give the object that GNU as gives. In `refused/`, cases are separated by empty
//! lines, and `#! LINE:COLUMN: MESSAGE` states each error of a case.

mod stream;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use embcc_asm::{Assembled, Stream, SymbolKind};
use embcc_base::{Context, Diagnostic};
use embcc_obj::{Format, Object, Place};
use embcc_x86_64::isa::Assembler;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assembler");

fn format() -> Format {
    Format::of(embcc_targets::Target::named("x86_64-linux-gnu").unwrap())
}

/// The object, or else the errors as `LINE:COLUMN: MESSAGE`, with the path if it is not the file's own.
fn assemble(text: &[u8]) -> Result<Object<'static>, Vec<String>> {
    let mut context = Context::default();
    let file = context.sources.add(String::new(), text.to_vec().into()).unwrap();
    let mut stream = Stream::for_object(&Assembler, format());
    stream.assemble_file(&mut context, file, &mut |name| match fs::read(Path::new(FOLDER).join(name)) {
        Ok(bytes) => Ok((name.into(), bytes)),
        Err(_) => Err(format!("cannot read '{name}'")),
    });
    if let Ok(Assembled::Object(object)) = stream.finish(&mut context.diagnostics) {
        return Ok(object);
    }
    let describe = |error: &Diagnostic| {
        let at = context.sources.locate(error.span.start).expect(&error.message);
        format!("{}:{}:{}: {}", at.path, at.line, at.column, error.message)
            .trim_start_matches(':')
            .to_string()
    };
    Err(context.diagnostics.all().iter().map(describe).collect())
}

/// Everything in an object that a linker would notice, one fact a line, in an order of its own.
fn facts(object: &Object) -> Vec<String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut facts = Vec::new();
    for section in object.sections.values().filter(|section| section.size() > 0) {
        let group = section.group.map(|group| text(object.symbol_name(object.groups[group].signature)));
        let name = format!("{} {group:?}", text(&section.name));
        facts.push(format!(
            "{name} {:?}",
            (section.kind, section.flags, section.align, section.entry_size, section.size())
        ));
        facts.extend(
            section.data.chunks(16).enumerate().map(|(line, bytes)| format!("{name} {line:x}0 {bytes:02x?}")),
        );
        for relocation in &section.relocations {
            let (kind, symbol) = (relocation.kind, text(object.symbol_name(relocation.symbol)));
            facts.push(format!("{name} {:x} type {kind} {symbol}{:+}", relocation.offset, relocation.addend));
        }
    }
    for symbol in object.symbols.values() {
        let place = match symbol.place {
            // GNU as puts such a symbol in the group's own table, which is no section of an `Object`.
            _ if &*symbol.name == b"signature_only" => String::new(),
            Place::Section(section) => text(&object.sections[section].name),
            place => format!("{place:?}"),
        };
        if !matches!(symbol.kind, SymbolKind::Section | SymbolKind::File)
            && !matches!(&*symbol.name, b"" | b"_GLOBAL_OFFSET_TABLE_")
        {
            let attributes = (symbol.binding, symbol.kind, symbol.visibility, symbol.value, symbol.size);
            facts.push(format!("{} {place} {attributes:?}", text(&symbol.name)));
        }
    }
    facts.sort();
    facts
}

fn facts_from_gnu_as(source: &Path) -> Vec<String> {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.with_extension("o").file_name().unwrap());
    let mut command = Command::new("as");
    command.current_dir(FOLDER).args(["--64", "-mx86-used-note=no", "-o"]).arg(&output).arg(source);
    assert!(command.status().expect("GNU as runs; Debian's binutils has it").success(), "{source:?}");
    facts(&embcc_obj::elf::read_object(&fs::read(output).unwrap()).unwrap())
}

#[track_caller]
fn assert_same(what: &Path, ours: &[String], expected: &[String]) {
    let only_in = |one: &[String], other: &[String]| -> Vec<String> {
        one.iter().filter(|fact| !other.contains(fact)).take(8).cloned().collect()
    };
    assert!(
        ours == expected,
        "{what:?} has {:#?} instead of {:#?}",
        only_in(ours, expected),
        only_in(expected, ours)
    );
}

fn files(folder: &str) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(Path::new(FOLDER).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn accepted_files_match_gnu_as_however_they_are_saved() {
    for (path, text) in files("accepted") {
        let expected = facts_from_gnu_as(&path);
        let from_windows =
            [b"\xef\xbb\xbf# caf\xe9\r\n", text.trim_end().replace('\n', "\r\n").as_bytes()].concat();
        for text in [text.as_bytes(), &from_windows] {
            let object = assemble(text).unwrap_or_else(|errors| panic!("{path:?}: {errors:#?}"));
            assert_same(&path, &facts(&object), &expected);
        }
    }
}

#[test]
fn refused_cases_give_their_errors() {
    for (path, text) in files("refused") {
        for case in text.split("\n\n") {
            let expected: Vec<&str> = case.lines().filter_map(|line| line.strip_prefix("#! ")).collect();
            let errors =
                assemble(case.as_bytes()).err().unwrap_or_else(|| panic!("{path:?} accepts\n{case}"));
            assert_eq!(errors, expected, "{path:?}\n{case}");
        }
    }
}

#[test]
fn utf_16_is_refused_by_name() {
    let text: Vec<u8> = "\u{feff}ret\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(assemble(&text).unwrap_err()[0].contains("UTF-16"));
}

#[test]
fn long_chains_need_no_deep_stack() {
    let count = 50_000;
    let aliases: String = (0..count).map(|index| format!(".La{index} = .La{} + 1\n", index + 1)).collect();
    let doublings: String =
        (0..200).map(|index| format!(".Lb{index} = .Lb{0} | .Lb{0}\n", index + 1)).collect();
    let sum = " + x".repeat(count);
    let (opens, closes) = (".if 1\n".repeat(count), ".endif\n".repeat(count));
    let text = format!(
        "{aliases}{doublings}{opens}.long .La0, .Lb0, 0{sum}\n{closes}.La{count} = 0; .Lb200 = 7; x = 2"
    );
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let object = thread.spawn(move || assemble(text.as_bytes())).unwrap().join().unwrap().unwrap();
    let expected = [count as u32, 7, 2 * count as u32].map(u32::to_le_bytes).concat();
    assert_eq!(object.sections.values().next().unwrap().data, expected);
}

#[test]
fn errors_stop_at_a_limit() {
    let errors = assemble(b".rept 1000000\nwrong\n.endr").unwrap_err();
    assert_eq!((errors.len(), &*errors[100]), (101, "2:1: too many errors; the rest is not read"));
}
