//! Objects written and read back, in every class, byte order and form of relocation, with `readelf` as referee.

use std::process::Command;

use embcc_base::ByteOrder;
use embcc_obj::elf::{STACK_NOTE, read_object, write_object};
use embcc_obj::{
    Binding, Format, Group, Object, Place, Relocation, Section, SectionFlags, SectionKind, Symbol,
    SymbolKind, Visibility, constants,
};

const X86_64: Format = Format {
    container: embcc_obj::ObjectFormat::Elf,
    machine: constants::EM_X86_64,
    flags: 0,
    is_64_bit: true,
    byte_order: ByteOrder::Little,
    addends_in_place: false,
};

/// Its locals come first and it has a stack note, so writing changes nothing about it.
fn sample(format: Format, filler_sections: usize) -> Object<'static> {
    let mut object = Object::new(format);
    let section = |name: &str, kind, flags| {
        Section::new(name.as_bytes().to_vec(), kind, flags | SectionFlags::ALLOCATE)
    };
    let undefined = |name: &'static str| Symbol::undefined(name.as_bytes());
    object.sections.push(Section::new(STACK_NOTE, SectionKind::DATA, SectionFlags::empty()));
    for index in 0..filler_sections {
        object.sections.push(section(&format!(".data.{index}"), SectionKind::DATA, SectionFlags::WRITE));
    }
    let code = section(".text.f", SectionKind::DATA, SectionFlags::EXECUTE | SectionFlags::RETAIN);
    let text = object.sections.push(Section { data: vec![1; 16].into(), align: 4096, ..code });
    let zeros = section(".tbss", SectionKind::ZEROED, SectionFlags::WRITE | SectionFlags::THREAD_LOCAL);
    object.sections.push(Section { zeroed_size: 1 << 30, ..zeros });
    let strings = section(".rodata.str1.1", SectionKind::DATA, SectionFlags::MERGE | SectionFlags::STRINGS);
    let strings = object.sections.push(Section { data: b"a\0"[..].into(), entry_size: 1, ..strings });
    object.sections.push(Section {
        linked_to: Some(text),
        ..section("about_f", SectionKind::DATA, SectionFlags::empty())
    });

    let (binding, kind, place) = (Binding::Local, SymbolKind::File, Place::Absolute);
    object.symbols.push(Symbol { binding, kind, place, ..undefined("sample.c") });
    let string = object.symbols.push(Symbol::section(strings));
    let (binding, kind, place) = (Binding::Weak, SymbolKind::Function, Place::Section(text));
    let function =
        Symbol { binding, kind, place, visibility: Visibility::Hidden, value: 4, size: 12, ..undefined("f") };
    let signature = object.symbols.push(function);
    object.symbols.push(Symbol { place: Place::Common, value: 32, size: 100, ..undefined("common") });
    let external = object.symbols.push(undefined("external"));

    let addend = if format.addends_in_place { 0 } else { -4 };
    object.sections[text].group = Some(object.groups.push(Group { signature, is_comdat: true }));
    object.sections[text].relocations = vec![
        Relocation { offset: 0, kind: 1, symbol: string, addend: 0 },
        Relocation { offset: 8, kind: 2, symbol: external, addend },
    ];
    object
}

fn readelf(name: &str, file: &[u8], option: &str) -> String {
    let path = format!("{}/{name}.o", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, file).unwrap();
    let output = Command::new("readelf").args([option, &path]).output().expect("readelf, from binutils");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{name}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_encoding_round_trips() {
    let formats = [
        X86_64,
        Format {
            machine: constants::EM_ARM,
            flags: 5 << 24,
            is_64_bit: false,
            addends_in_place: true,
            ..X86_64
        },
        Format { machine: constants::EM_PPC, is_64_bit: false, byte_order: ByteOrder::Big, ..X86_64 },
        Format { machine: constants::EM_S390, byte_order: ByteOrder::Big, ..X86_64 },
    ];
    for format in formats {
        let object = sample(format, 0);
        let file = write_object(&object).unwrap();
        assert_eq!(read_object(&file).unwrap(), object);
        assert!(file.len() < 2000, "neither zeroed sections nor large alignments take room");
        let listing = readelf("round_trip", &file, "-aW");
        assert!(
            listing.contains("`.group' [f] contains 2 sections") && listing.contains("WEAK   HIDDEN"),
            "{listing}"
        );
    }
}

#[test]
fn section_numbers_may_pass_sixteen_bits() {
    let object = sample(X86_64, 66_000);
    let file = write_object(&object).unwrap();
    assert!(read_object(&file).unwrap() == object);
    assert!(readelf("many_sections", &file, "-sW").contains("66003 f\n"));
}

#[test]
fn symbols_are_ordered_and_a_stack_note_is_added() {
    let mut object = Object::new(X86_64);
    let symbol = object.symbols.push(Symbol::undefined(&b"global"[..]));
    for (name, kind) in [(&b"local"[..], SymbolKind::Data), (b"file.c", SymbolKind::File)] {
        object.symbols.push(Symbol {
            binding: Binding::Local,
            kind,
            place: Place::Absolute,
            ..Symbol::undefined(name)
        });
    }
    let relocations = vec![Relocation { offset: 0, kind: 1, symbol, addend: 0 }];
    let data = Section::new(&b".data"[..], SectionKind::DATA, SectionFlags::ALLOCATE);
    let data = object.sections.push(Section { data: vec![0; 8].into(), relocations, ..data });
    let file = write_object(&object).unwrap();
    let read = read_object(&file).unwrap();
    assert_eq!(
        read.symbols.values().map(|symbol| &*symbol.name).collect::<Vec<_>>(),
        [&b"file.c"[..], b"local", b"global"]
    );
    assert_eq!(read.symbol_name(read.sections[data].relocations[0].symbol), b"global");
    assert_eq!(*read.sections.last().unwrap().1.name, *STACK_NOTE);

    object.symbols[symbol].name = b"a\0b"[..].into();
    assert!(write_object(&object).unwrap_err().0.contains("zero byte"));
}
