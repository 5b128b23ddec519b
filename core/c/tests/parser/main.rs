//! Tests of the parser and checker, through the public interface and without lowering.

mod diagnostics;
mod layout;
mod limits;
mod recovery;

use embcc_base::{
    ByteOrder, Context, Diagnostic, FileMode, Host, MemoryHost, Severity, Warning, WarningLevels,
    WarningPolicy, WarningSet,
};
use embcc_c::parse::Parser;
use embcc_c::unit::{Definition, StaticData};
use embcc_pp::{Options, Preprocessor, Standard};
use embcc_targets::{DataModel, Target};

/// What parsing a source gave.
struct Outcome {
    /// Each diagnostic and note, as `LINE:COLUMN: SEVERITY: MESSAGE`.
    messages: Vec<String>,
    /// How many of the diagnostics are errors under `-pedantic-errors`.
    required: usize,
    /// The objects defined at file scope, in order.
    objects: Vec<StaticData>,
}

fn default_options() -> Options<'static> {
    Options::new(Target::named("x86_64-linux-gnu").unwrap())
}

fn parse_with(options: Options, source: &str) -> Outcome {
    let (host, mut context) = (MemoryHost::default(), Context::default());
    host.write_file("data", b"abc", FileMode::Plain).unwrap();
    let mut enabled = WarningSet::DEFAULT;
    for warning in [
        Warning::PointerSign,
        Warning::Pedantic,
        Warning::LongLong,
        Warning::VariadicMacros,
        Warning::OverlengthStrings,
    ] {
        enabled.set(warning, true);
    }
    context.diagnostics.policy = WarningPolicy::new(WarningLevels { enabled, errors: WarningSet::EMPTY });
    let preprocessor = Preprocessor::new(&host, &mut context, options, "test.c", Vec::from(source).into());
    let mut parser = Parser::new(preprocessor, Default::default());
    let mut objects = Vec::new();
    while let Some(definition) = parser.next_definition() {
        if let Definition::Object(object) = definition {
            objects.push(object.data);
        }
    }
    drop(parser);
    let mut messages = Vec::new();
    for diagnostic in context.diagnostics.all() {
        let severity = diagnostic.severity.word();
        let notes = diagnostic.notes.iter().map(|note| (note.span, "note", &note.message));
        for (span, kind, message) in
            [(diagnostic.span, severity, &diagnostic.message)].into_iter().chain(notes)
        {
            let place =
                context.sources.locate(span.start).unwrap_or_else(|| panic!("'{message}' has no place"));
            messages.push(format!("{}:{}: {kind}: {message}", place.line, place.column));
        }
    }
    let is_required =
        |diagnostic: &&Diagnostic| diagnostic.severity == Severity::Error || diagnostic.is_required;
    Outcome { messages, required: context.diagnostics.all().iter().filter(is_required).count(), objects }
}

fn parse(source: &str) -> Outcome {
    parse_with(default_options(), source)
}

#[test]
fn static_assertions_hold_here_and_in_gcc() {
    assert_eq!(parse(include_str!("assertions.c")).messages, [""; 0]);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/parser/assertions.c");
    assert!(
        std::process::Command::new("gcc").args(["-fsyntax-only", "-w", path]).status().unwrap().success()
    );
}

/// The near misses of the files in `constraints`.
#[test]
fn valid_programs_get_no_message_under_pedantic() {
    use Standard::*;
    let pair = "struct b; struct a { struct b *b; }; struct b { struct a *(*a)(void); };";
    let chain = "struct b; struct a { struct b *b; }; struct b { int c; };";
    let programs = [
        (
            C23,
            &*format!("{pair} struct a *p; void f(void) {{ {pair} struct a *q = p; struct b r = *p->b; }}"),
        ),
        (C23, &format!("{chain} struct a *p; void f(void) {{ {chain} struct a q = *p; }}")),
        (C23, "void f(int a) { switch (a) { case 1: if (a) { [[fallthrough]]; } else f(0); b:; case 2: } }"),
        (C23, "constexpr int a = 1; void *b = a - 1, *c = (int)0.5, *d = (void *)(1 ? 0 : 1), *e = !a;"),
        (C23, "[[deprecated(L\"a\" \"b\")]] int c;"),
        (C17, "const struct a; struct a { int b; }; void f(void) { struct a; struct a { long c; }; }"),
        (C17, "extern int a[]; void f(void) { extern int a[2]; sizeof a; } int a[] = {1, 2}, b = sizeof a;"),
        (C17, "const int n = 2; void f(void) { int a[n], (*b)[3] = 1 ? 0 : &a, *c[1] = {a}; }"),
        (C17, "_Static_assert(_Generic(1 ? (const int (*)[1])0 : (void *)1, void *: 1), \"\");"),
        (C17, "int f(void); int a = 1 ? 0 : f(), b = sizeof(a++), c = 1 << 30; unsigned d = 1u << 31;"),
        (C17, "void f(_Atomic int); void f(a) _Atomic int a; { f(a); } void *b = (_Atomic void *)0;"),
        (C17, "static int g(void); int f(void) { return sizeof(int (*)[g()]) + sizeof sizeof(int[g()]); }"),
        (C89, "struct a { char b[3]; } f(void); char c[sizeof(0, f().b) == 3 ? 1 : -1];"),
    ];
    for (standard, source) in programs {
        let options = Options { standard, strict: true, pedantic: true, ..default_options() };
        let outcome = parse_with(options, source);
        assert_eq!(outcome.required, 0, "{source}: {:?}", outcome.messages);
    }
}

#[test]
fn the_dialect_decides_which_names_are_keywords() {
    let is_name = |word: &str, standard, strict| {
        parse_with(Options { standard, strict, ..default_options() }, &format!("int {word} = 1;"))
            .messages
            .is_empty()
    };
    let dialects = [
        (Standard::C89, true),
        (Standard::C89, false),
        (Standard::C99, true),
        (Standard::C17, false),
        (Standard::C23, true),
    ];
    for (word, expected) in [
        ("asm", [true, false, true, false, true]),
        ("typeof", [true, false, true, false, false]),
        ("inline", [true, false, false, false, false]),
        ("restrict", [true, true, false, false, false]),
        ("bool", [true, true, true, true, false]),
    ] {
        assert_eq!(dialects.map(|(standard, strict)| is_name(word, standard, strict)), expected, "{word}");
    }
}

#[test]
fn the_zero_tail_of_an_object_takes_no_memory() {
    let objects = parse("int big[1L << 40] = {1, 2, 0, [1L << 39] = 0};").objects;
    assert_eq!(objects, [StaticData { size: 4 << 40, bytes: vec![1, 0, 0, 0, 2], relocations: Vec::new() }]);
}

#[test]
fn a_wide_constant_is_stored_and_read_in_the_targets_limbs() {
    let data_model = &DataModel { byte_order: ByteOrder::Big, ..*default_options().data_model };
    let source = "const _BitInt(128) a = 0x0100000203; const int b = a >> 8; _BitInt(128) c = a + 1;";
    let objects = parse_with(Options { data_model, ..default_options() }, source).objects;
    let bytes: Vec<_> = objects.iter().map(|object| &object.bytes[..]).collect();
    assert_eq!(bytes, [&[0, 0, 2, 3, 0, 0, 0, 1][..], &[1, 0, 0, 2], &[0, 0, 2, 4, 0, 0, 0, 1]]);
}
