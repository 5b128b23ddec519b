//! How the linker deals with a library that makes its members on demand.

use embcc_base::{Context, Diagnostics, MemoryHost, Reported};
use embcc_link::{Input, Library, NamedObject, Options, Request, link};
use embcc_obj::archive::{Member, write_archive};
use embcc_obj::constants::R_X86_64_64;
use embcc_obj::{
    Binding, Format, Object, Place, Relocation, Section, SectionFlags, SectionKind, Symbol, elf,
};
use embcc_targets::Target;
use embcc_x86_64::relocate::Relocator;

fn target() -> &'static Target {
    Target::named("x86_64-elf").unwrap()
}

/// An object with a section for each of `definitions`, which read `NAME REFERENCE...`. A `?` before a name
/// makes it weak.
fn object(name: &str, definitions: &[&str]) -> NamedObject<'static> {
    let symbol = |word: &str| Symbol {
        binding: if word.starts_with('?') { Binding::Weak } else { Binding::Global },
        ..Symbol::undefined(word.trim_start_matches('?').as_bytes().to_vec())
    };
    let mut object = Object::new(Format::of(target()));
    for definition in definitions {
        let mut words = definition.split(' ');
        let defined = symbol(words.next().unwrap());
        let relocations = words.zip((0..).step_by(8)).map(|(word, offset)| Relocation {
            offset,
            kind: R_X86_64_64,
            symbol: object.symbols.push(symbol(word)),
            addend: 0,
        });
        let empty =
            Section::new([b".rodata.", &*defined.name].concat(), SectionKind::DATA, SectionFlags::ALLOCATE);
        let section = Section { data: vec![0; 64].into(), relocations: relocations.collect(), ..empty };
        object.symbols.push(Symbol { place: Place::Section(object.sections.push(section)), ..defined });
    }
    NamedObject { name: name.into(), object }
}

#[derive(Default)]
struct Recorder {
    members: Vec<NamedObject<'static>>,
    rounds: Vec<String>,
}

impl Library for Recorder {
    fn members_defining(
        &mut self,
        symbols: &[&[u8]],
        _: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        self.rounds.push(String::from_utf8(symbols.join(&b' ')).unwrap());
        let is_wanted = |symbol: &Symbol<'_>| symbol.is_exported() && symbols.contains(&&*symbol.name);
        Ok(self.members.extract_if(.., |member| member.object.symbols.values().any(is_wanted)).collect())
    }
}

#[test]
fn the_library_is_asked_in_batches_and_loses_to_every_input() {
    let members = vec![
        object("crt", &["_start main exit __bss_end"]),
        object("stdio", &["print write allocate", "unused_part undefined", "hook"]),
        object("heap", &["allocate"]),
        object("system", &["exit", "write", "sleep"]),
        object("optional", &["optional"]),
    ];
    let mut library = Recorder { members, ..Recorder::default() };
    let own_heap = elf::write_object(&object("", &["allocate sleep"]).object).unwrap();
    let own_write = elf::write_object(&object("", &["write"]).object).unwrap();
    let members =
        [Member { name: b"heap.o", data: &own_heap }, Member { name: b"write.o", data: &own_write }];
    let archive = write_archive(&members, true).unwrap();
    let request = Request {
        host: &MemoryHost::new(),
        threads: 1,
        target: target(),
        machine: &Relocator,
        options: &Options { make_map: true, ..Options::default() },
        inputs: vec![
            Input::File {
                path: "own.a".into(),
                bytes: &archive,
                whole_archive: false,
                as_needed: false,
                searched_name: None,
            },
            Input::Object(object("main", &["main print hook ?optional exit", "?hook", "unused_by_user"])),
        ],
        library: Some(&mut library),
        recompiler: None,
    };
    let mut context = Context::default();
    let map = link(request, &mut context).unwrap_or_else(|_| panic!("{:?}", context.diagnostics.all())).map;
    assert_eq!(library.rounds, ["_start print exit", "undefined"]);

    let words: Vec<&str> = map.split_once("memory map").unwrap().1.split_whitespace().collect();
    let placed =
        words.windows(4).filter_map(|row| Some(format!("{} {}", row[0].strip_prefix(".rodata.")?, row[3])));
    let expected = [
        "write own.a(write.o)",
        "allocate own.a(heap.o)",
        "main main",
        "hook main",
        "unused_by_user main",
        "_start crt",
        "print stdio",
        "exit system",
        "sleep system",
    ];
    assert_eq!(placed.collect::<Vec<_>>(), expected);
}
