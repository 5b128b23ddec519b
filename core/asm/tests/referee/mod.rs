//! What the tests of every machine's assembler share. Their `main.rs` says which machine it is.
//!
//! Each file in `accepted/` must give the object that GNU as gives. In `refused/`, cases are separated by empty
//! lines, and `#! LINE:COLUMN: MESSAGE` states each error of a case.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use embcc_asm::{Assembled, SymbolKind};
use embcc_base::{Context, Diagnostic};
use embcc_obj::{Object, Place, Symbol};

use super::{FOLDER, GNU_AS, is_comparable, new_stream};

/// The object, or else the errors as `LINE:COLUMN: MESSAGE`, with the path if it is not the file's own.
pub fn assemble(text: &[u8]) -> Result<Object<'static>, Vec<String>> {
    let mut context = Context::default();
    let file = context.sources.add(String::new(), text.to_vec().into()).unwrap();
    let assembled = new_stream().assemble_file(&new_stream, &mut context, file, &mut |name| match fs::read(
        Path::new(FOLDER).join(name),
    ) {
        Ok(bytes) => Ok((name.into(), bytes)),
        Err(_) => Err(format!("cannot read '{name}'")),
    });
    if let Ok(Assembled::Object(object)) = assembled {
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

/// Whether a symbol such as `$d` only says again what the one before it says.
fn repeats_a_mapping(object: &Object, symbol: &Symbol) -> bool {
    let is_before = |other: &&Symbol| {
        other.name.starts_with(b"$") && other.place == symbol.place && other.value < symbol.value
    };
    symbol.name.starts_with(b"$")
        && object
            .symbols
            .values()
            .filter(is_before)
            .max_by_key(|other| other.value)
            .is_some_and(|last| last.name == symbol.name)
}

/// Everything in an object that a linker would notice, one fact a line, in an order of its own.
pub fn facts(object: &Object) -> Vec<String> {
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
    for symbol in object.symbols.values().filter(|symbol| !repeats_a_mapping(object, symbol)) {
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
    facts.retain(|fact| is_comparable(fact));
    facts.sort();
    facts
}

pub fn facts_from_gnu_as(source: &Path) -> Vec<String> {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.with_extension("o").file_name().unwrap());
    let mut command = Command::new(GNU_AS[0]);
    command.current_dir(FOLDER).args(&GNU_AS[1..]).arg("-o").arg(&output).arg(source);
    assert!(command.status().expect("GNU as runs; Debian packages it as binutils").success(), "{source:?}");
    facts(&embcc_obj::elf::read_object(&fs::read(output).unwrap()).unwrap())
}

#[track_caller]
pub fn assert_same(what: &Path, ours: &[String], expected: &[String]) {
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

pub fn files(folder: &str) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(Path::new(FOLDER).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

/// With a mark, CRLF, no final newline, and comments in Latin-1 and in GBK, whose last byte looks like a backslash.
pub fn as_saved_on_windows(text: &str, comment: &[u8]) -> Vec<u8> {
    let text = text.trim_end().replace('\n', "\r\n");
    let (first, rest) = text.split_once('\r').unwrap();
    [b"\xef\xbb\xbf", first.as_bytes(), b" ", comment, b" caf\xe9 \xd5\x5c\r", rest.as_bytes()].concat()
}

#[test]
fn accepted_files_match_gnu_as_however_they_are_saved() {
    for (path, text) in files("accepted") {
        let expected = facts_from_gnu_as(&path);
        for text in [text.as_bytes(), &as_saved_on_windows(&text, b"//")] {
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
