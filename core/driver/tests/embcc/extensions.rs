//! The attributes and options of GNU C whose effect shows in diagnostics or in assembly.

use crate::{contains, embcc, failure, host, output, tokens};

#[test]
fn a_forbidden_call_is_reported_only_if_it_is_left() {
    let source = "void bad(void) __attribute__((KIND(\"too large\")));
        static inline void check(int size) { if (size > 4) bad(); }
        void f(void) { check(SIZE); }";
    let host = host(&[("a.c", source)]);
    output(&host, "-c a.c -O2 -DKIND=error -DSIZE=4");
    for line in ["-O2 -DSIZE=5", "-O0 -DSIZE=4"] {
        assert!(failure(&host, &format!("-c a.c -DKIND=error {line}")).contains("a.c:2:"), "{line}");
    }
    let (status, _, warnings) = embcc(&host, "-c a.c -O2 -DKIND=warning -DSIZE=5");
    assert!(status == 0 && warnings.contains("'bad' is called: too large"), "{warnings}");
}

#[test]
fn options_change_types() {
    for (holds, option) in [
        ("sizeof L'a' == 2 && L'\\0' - 1 == -1 && __WCHAR_MAX__ == 65535", "-fshort-wchar"),
        ("sizeof 1.0 == 4 && sizeof __DBL_MAX__ == 8", "-fsingle-precision-constant"),
        ("sizeof(struct { char a; long b; }) == 9", "-fpack-struct"),
        ("sizeof(struct { char a; long b; }) == 10", "-fpack-struct=2"),
    ] {
        let host = host(&[("a.c", &format!("_Static_assert({holds}, \"\");"))]);
        failure(&host, "-fsyntax-only a.c");
        output(&host, &format!("-fsyntax-only a.c {option}"));
    }
}

#[test]
fn options_and_attributes_change_code() {
    const HELPED: &str =
        "static SPECIFIER int helper(int x) { return x; } int f(int x) { return helper(x) + 1; }";
    const SWITCH: &str = "void g(int), h(void); void f(int x) { switch (x) { case 0: g(9); case 1: h(); case 2: g(7); \
        case 3: h(); case 4: g(5); case 5: h(); case 6: g(2); } }";
    const LARGE: &str =
        "volatile int v; void large(void) { TEN(TEN(v++;)) } ATTRIBUTE void f(void) { large(); v = 0; }";
    let large = format!("#define TEN(x) x x x x x x x x x x\n{LARGE}");
    // The first of each pair of options leaves the marker in the assembly, and the second does not.
    for (source, with, without, marker) in [
        (HELPED, "-DSPECIFIER=inline -fno-inline", "-DSPECIFIER=inline -fno-inline-functions", "helper"),
        (
            HELPED,
            "-DSPECIFIER= -fno-inline-functions",
            "-DSPECIFIER=__attribute__((always_inline)) -fno-inline",
            "helper",
        ),
        (&large, "-DATTRIBUTE=", "-DATTRIBUTE=__attribute__((flatten))", "call"),
        (SWITCH, "", "-fno-jump-tables", "*"),
        ("void g(void); void f(void) { g(); }", "-fno-optimize-sibling-calls", "", "call"),
        ("extern int x; int *y = &x;", "-fvisibility=hidden", "", ".hidden"),
        ("int g(void); int f(int x) { return g() + x; }", "", "-ffixed-rbx", "bx"),
        (
            "struct { int x; } s = {0x41424344}; int f(void) { return s.x; }",
            "-fsso-struct=big-endian",
            "",
            "bswap",
        ),
        (
            "static int x ATTRIBUTE = 1;",
            "-DATTRIBUTE=__attribute__((retain))",
            "-DATTRIBUTE=__attribute__((used))",
            "R\"",
        ),
    ] {
        let host = host(&[("a.c", source)]).with_environment("EMBCC_VERIFY", "1");
        let has_marker = |options| output(&host, &format!("-S -O2 a.c -o - {options}")).contains(marker);
        assert_eq!((has_marker(with), has_marker(without)), (true, false), "{with} {without}");
    }
}

#[test]
fn floating_point_is_refused_without_its_registers() {
    let host = host(&[("a.c", "void f(TYPE *p) { *p = 1.5; }")]);
    assert!(failure(&host, "-c a.c -DTYPE=double -mno-sse").contains("-mno-sse forbids"));
    assert!(failure(&host, "-c a.c -DTYPE=_Float64x -mgeneral-regs-only").contains("-mno-80387 forbids"));
    output(&host, "-c a.c -DTYPE=_Float64x -mno-sse");
    output(&host, "-c a.c -DTYPE=int -mgeneral-regs-only");
}

#[test]
fn a_message_is_a_note_that_no_option_makes_an_error() {
    let host = host(&[("a.c", "#pragma message(\"for \" BOARD)\nint a;")]);
    let (status, _, notes) = embcc(&host, "-c a.c -Werror -DBOARD=\"uno\"");
    assert!(status == 0 && notes.starts_with("a.c:1:9: note: #pragma message: for uno\n"), "{notes}");
    assert!(output(&host, "-E a.c -DBOARD=\"uno\"").contains("#pragma message(\"for \" \"uno\")"));
}

#[test]
fn an_attribute_is_offered_only_where_it_works() {
    let source =
        "__has_attribute(ifunc) __has_attribute(symver) __has_attribute(dllexport) __has_attribute(progmem)";
    let host = host(&[("a.c", source), ("/usr/include/stdio.h", "")]);
    for (options, answers) in [
        ("", "0 1 0 0"),
        ("--libc=system", "1 1 0 0"),
        ("--target=x86_64-w64-mingw32", "0 0 1 0"),
        ("--target=avr -mmcu=atmega328p", "0 1 0 1"),
    ] {
        assert_eq!(tokens(&host, &format!("a.c {options}")), answers, "{options}");
    }
}

#[test]
fn a_version_is_no_comment_on_arm() {
    let host = host(&[("a.c", "__attribute__((symver(\"f@@V1\"))) void first(void) {}")]);
    output(&host, "-c a.c --target=thumbv6m-none-eabi");
    assert!(contains(&host, "a.o", "f@@V1"));
}
