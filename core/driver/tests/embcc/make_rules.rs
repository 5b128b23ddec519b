//! `-M` and its relatives.

use embcc_driver::MemoryHost;

use crate::{file, host, output};

fn project() -> MemoryHost {
    host(&[
        ("src/a.c", "#include \"a.h\"\n#include <vendor.h>\n#include <stddef.h>\n#include \"a.h\"\nint a;"),
        ("src/a.h", ""),
        ("sys/vendor.h", ""),
        ("b.c", "int b;"),
        ("odd.c", "#include \"my $dir/#1.h\"\n"),
        ("my $dir/#1.h", ""),
    ])
}

#[test]
fn rules_alone_are_printed() {
    let host = project();
    let before = host.paths();
    assert_eq!(output(&host, "-M -isystem sys src/a.c"), "a.o: src/a.c src/a.h sys/vendor.h\n");
    assert_eq!(output(&host, "-MM -isystem sys src/a.c b.c -c"), "a.o: src/a.c src/a.h\nb.o: b.c\n");
    assert_eq!(
        output(&host, "--deps-only --deps-phony -isystem sys src/a.c"),
        "a.o: src/a.c src/a.h\nsrc/a.h:\n"
    );
    assert_eq!(host.paths(), before);
}

#[test]
fn names_are_escaped_for_make() {
    let host = project();
    assert_eq!(output(&host, "-MM odd.c"), "odd.o: odd.c my\\ $$dir/\\#1.h\n");
    assert_eq!(output(&host, "-MM b.c -MT $(OUT) -MQ $(OUT)"), "$(OUT) $$(OUT): b.c\n");
}

#[test]
fn rules_go_beside_the_output_unless_told_otherwise() {
    for (line, path, rule) in [
        ("-c -MD b.c", "b.d", "b.o: b.c\n"),
        ("-c -MMD b.c -o out.1/x.y.o", "out.1/x.y.d", "out.1/x.y.o: b.c\n"),
        ("-c -MMD b.c -o out.1/x", "out.1/x.d", "out.1/x: b.c\n"),
        ("-c --deps=rule b.c -o x.o", "rule", "x.o: b.c\n"),
        ("-MM b.c -o rule", "rule", "b.o: b.c\n"),
        ("-MMD b.c odd.c -nostdlib -e b -o program", "program.d", "program: b.c odd.c my\\ $$dir/\\#1.h\n"),
    ] {
        let host = project();
        output(&host, line);
        assert_eq!(file(&host, path), rule, "{line}");
    }
}
