//! Where outputs go, and when they must not be written.

use crate::{failure, host, output};

#[test]
fn outputs_are_named_after_their_sources() {
    let host = host(&[("src/a.b.c", "int main(void) { return 0; }"), ("src/c.S", "nop")]);
    for line in ["-c src/a.b.c src/c.S", "-S -c src/a.b.c", "-fsyntax-only src/a.b.c -o unused", "src/a.b.c"]
    {
        assert_eq!(output(&host, line), "");
    }
    assert_eq!(host.paths(), ["a.b.o", "a.b.s", "a.out", "c.o", "src/a.b.c", "src/c.S"]);
    assert_eq!(output(&host, "-S src/a.b.c -o -"), crate::file(&host, "a.b.s"));
}

#[test]
fn no_input_is_overwritten() {
    let main = "#include \"a.h\"\nint main(void) { return 0; }";
    let host = host(&[
        ("a.c", main),
        ("a.h", ""),
        ("forced.h", ""),
        ("words", "-c a.c"),
        ("b.s", ".incbin \"blob\""),
        ("blob", ""),
    ]);
    output(&host, "-c a.c");
    output(&host, "ar rcs liba.a a.o");
    for line in [
        "-c a.c -o a.c",
        "-E a.c -o ./x/../a.c",
        "-c a.c -o a.h",
        "a.c -o a.h",
        "-c a.c -include forced.h -o forced.h",
        "-c a.c -MD -MF a.h",
        "-c b.s -o blob",
        "@words -o words",
        "a.o -o a.o",
        "-L. -la -o liba.a",
    ] {
        assert!(failure(&host, line).contains("would overwrite the input"), "{line}");
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let host = host(&[("x/a.c", "int x;"), ("y/a.c", "int y;")]);
    for line in ["-c x/a.c y/a.c", "-c x/a.c -MD -o a.d", "-c x/a.c -MD -MF ./a.o"] {
        assert!(failure(&host, line).contains("two outputs of this command"), "{line}");
    }
}

#[test]
fn one_bad_source_stops_every_output() {
    let host = host(&[("good.c", "int a;"), ("bad.c", "#error no"), ("good.o", "old")]);
    assert!(failure(&host, "-c -MD good.c bad.c").starts_with("bad.c:1:"));
    assert!(failure(&host, "-MD good.c").contains("main"));
}
