//! The built-in library, compiled by EmbCC for every target and compared with its index and headers.

mod names;

use std::collections::{BTreeMap, BTreeSet};

use embcc_driver::{
    Input, LinkOptions, MemoryHost, OptLevel, Options, Product, Program, Source, Target, TextForm, build,
    translate,
};
use embcc_lib::Library;
use embcc_obj::Binding;
use embcc_targets::TARGETS;

const ISO_HEADERS: &str = "assert complex ctype errno fenv inttypes locale math setjmp signal stdio stdlib \
                           string time uchar wchar wctype";

/// What the program and the linker give to the library.
const DEFINED_ELSEWHERE: [&str; 8] =
    ["main", "end", "_end", "__bss_start", "__bss_end", "__data_start", "__data_end", "__data_load"];

fn library_of(target: &Target) -> Library<'static> {
    Library::new(target.system.name, target.architecture.name)
}

/// The least and the most capable of Arm's triples stand for the rest.
fn distinct_targets() -> impl Iterator<Item = &'static Target> {
    let arm = ["thumbv6m-none-eabi", "thumbv8m.main-none-eabihf"];
    TARGETS
        .iter()
        .copied()
        .filter(|target| target.can_link())
        .filter(move |target| target.architecture.name != "arm" || arm.contains(&target.triple))
}

/// Any warning fails the test.
fn make(host: &MemoryHost, options: &Options, source: &Source, product: Product) -> Vec<u8> {
    let outcome = translate(host, options, source, product);
    let messages: Vec<String> = outcome.messages.iter().map(ToString::to_string).collect();
    assert!(messages.is_empty(), "{}", messages.join("\n"));
    outcome.output.unwrap()
}

fn link(target: &str, link: &LinkOptions, text: &str) -> Program {
    let options = Options::new(Target::named(target).unwrap());
    let outcome =
        build(&MemoryHost::default(), &options, link, &[Input::Source(Source::text("test.c", text))]);
    outcome.output.unwrap_or_else(|| panic!("{:?}", outcome.messages))
}

/// The functions that the headers declare, by the names that they link as.
fn declared_functions(options: &Options, headers: impl Iterator<Item = String>) -> Vec<String> {
    let host = MemoryHost::default();
    let includes: String = headers.map(|name| format!("#include <{name}>\n")).collect();
    let source = Source::text("headers.c", includes);
    make(&host, options, &source, Product::Diagnostics);
    let text =
        String::from_utf8(make(&host, options, &source, Product::Preprocessed(TextForm::Plain))).unwrap();
    let declarations = text.split(';').filter(|declaration| !declaration.contains("typedef"));
    let names = declarations.filter_map(|declaration| {
        let declaration = declaration.split_once("__)) ").map_or(declaration, |(_, rest)| rest);
        let (before, parameters) = declaration.split_once('(')?;
        let name = declaration.split('"').nth(1).or(before.rsplit([' ', '*']).next())?;
        (!parameters.starts_with('*')).then(|| name.to_owned())
    });
    names.collect()
}

/// Compiles every member, checks that it defines just what the index says, and gives what each needs.
fn needs_of_members(
    target: &'static Target,
    faults: &mut Vec<String>,
) -> BTreeMap<&'static str, Vec<String>> {
    let library = library_of(target);
    let mut options = Options::new(target);
    let host = library.private_headers().fold(MemoryHost::default(), |host, (name, header)| {
        host.with_file(&format!("private/{name}"), &*header.source())
    });
    options.preprocessor.include_folders.push("private".into());
    options.code.level = OptLevel::Speed;
    options.code.verify = true;
    let needs = library.members().map(|member| {
        let bytes = make(&host, &options, &Source::text(member.path, &*member.source()), Product::Object);
        let object = embcc_obj::elf::read_object(&bytes).unwrap();
        let (mut defined, mut needed) = (BTreeSet::new(), Vec::new());
        for symbol in object.symbols.values() {
            let name = String::from_utf8(symbol.name.to_vec()).unwrap();
            if symbol.is_exported() {
                defined.insert(name);
            } else if symbol.binding == Binding::Global {
                needed.push(name);
            }
        }
        // Every interrupt has a default handler, which nothing asks for.
        defined.retain(|name| !name.starts_with("__vector_"));
        // This also catches a member of which another overrides only a part.
        let indexed = library.symbols().filter(|(_, file)| file.path == member.path);
        let indexed: BTreeSet<_> = indexed.map(|(name, _)| name.to_owned()).collect();
        // The runtime leaves out what is for a type or a feature that the processor or board lacks.
        let is_conditional = ["runtime/", "arch/", "os/bare/board_", "os/bare/avr/"]
            .iter()
            .any(|folder| member.path.starts_with(folder));
        if defined != indexed && !(is_conditional && defined.is_subset(&indexed)) {
            faults.push(format!("{}: {} defines {defined:?}, not {indexed:?}", target.triple, member.path));
        }
        (member.path, needed)
    });
    needs.collect()
}

/// Linux has all that the headers declare, and the other systems all of ISO C.
#[test]
fn members_match_the_index_and_complete_the_headers() {
    let mut faults = Vec::new();
    for target in distinct_targets() {
        let (library, mut needs) = (library_of(target), needs_of_members(target, &mut faults));
        let mut options = Options::new(target);
        let public = library.headers().map(|(name, _)| name.to_owned()).filter(|name| {
            !name.starts_with("bits/")
                && !["board.h", "util/delay.h", "util/setbaud.h"].contains(&name.as_str())
        });
        let mut wanted = declared_functions(&options, public);
        if target.system.name == "linux" {
            wanted.extend(library.symbols().map(|(name, _)| name.to_owned()));
        } else {
            options.language.strict = true;
            wanted =
                declared_functions(&options, ISO_HEADERS.split_whitespace().map(|name| format!("{name}.h")));
        }
        assert!(wanted.len() > 400);
        while let Some(name) = wanted.pop() {
            match library.member_defining(name.as_bytes()) {
                Some(member) => wanted.extend(needs.remove(member.path).unwrap_or_default()),
                None if DEFINED_ELSEWHERE.contains(&name.as_str()) => {}
                None => faults.push(format!("{} lacks {name}", target.triple)),
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_program_pays_only_for_what_it_uses() {
    let mut options = LinkOptions::default();
    options.linker.make_map = true;
    for target in TARGETS.iter().filter(|target| target.can_link()) {
        let empty = link(target.triple, &options, "int main(void) {}").map;
        assert!(empty.contains("start.c") && !empty.contains("stdio/"), "{empty}");
        let text = "#include <stdio.h>\nint main(int count) { printf(\"%d\\n\", count); }";
        let hello = link(target.triple, &options, text).map;
        assert!(hello.contains("stdio/output.c"), "{hello}");
        assert!(!hello.contains("malloc.c") && !hello.contains("stdio/input.c"), "{hello}");
    }
}
