//! Options reaching the stages, and the stages reaching each other.

use embcc_driver::Host;

use crate::{contains, embcc, failure, host, output};

const HELLO: &str = "#include <stdio.h>\nint main(int count, char **words) { printf(\"%d\\n\", count); }";

#[test]
fn options_reach_the_front_end() {
    let host = host(&[
        ("char.c", "_Static_assert((char)-1 > 0, \"\");"),
        ("enum.c", "enum e { A }; _Static_assert(sizeof(enum e) == 1, \"\");"),
        ("keyword.c", "int asm, typeof;"),
    ]);
    for (source, option) in
        [("char.c", "-funsigned-char"), ("enum.c", "-fshort-enums"), ("keyword.c", "-std=c11")]
    {
        failure(&host, &format!("-fsyntax-only {source}"));
        output(&host, &format!("-fsyntax-only {source} {option}"));
    }
}

#[test]
fn options_reach_the_code() {
    for (source, base, option, marker) in [
        ("int x;", "", "-fcommon", ".comm"),
        ("int x = 1;", "", "-fdata-sections", ".data.x"),
        ("void f(void) {}", "", "--sections=functions,data", ".text.f"),
        ("inline void f(void) {}", "", "-fgnu89-inline", "f:"),
        ("int f(int x) { return x; }", "-O2", "-fno-omit-frame-pointer", "%rbp"),
        ("int f(int x) { return x * 6 - x * 6 + 40 + 2; }", "", "-O2", "$42"),
        ("int abs(int); int f(int x) { return abs(x); }", "-O2", "-fno-builtin-abs", "abs"),
        ("int abs(int); int f(int x) { return abs(x); }", "-O2", "-ffreestanding", "abs"),
        (
            "static int helper(int x) { return x; } int f(int x) { return helper(x); }",
            "-O2",
            "--no-pass=inline",
            "helper",
        ),
    ] {
        let host = host(&[("a.c", source)]).with_environment("EMBCC_VERIFY", "1");
        let has_marker = |option| output(&host, &format!("-S a.c -o - {base} {option}")).contains(marker);
        assert_eq!((has_marker(""), has_marker(option)), (false, true), "{option}");
    }
}

#[test]
fn the_ir_is_shown_at_the_level_asked_for() {
    let host = host(&[("a.c", "int answer(void) { int six = 6; return six * 7; }")]);
    let [plain, optimized] = ["-O0", "-O2"].map(|level| output(&host, &format!("inspect ir a.c {level}")));
    assert!(
        plain.contains("answer") && !plain.contains("42") && optimized.contains("42"),
        "{plain}{optimized}"
    );
}

#[test]
fn every_route_to_a_program_gives_the_same_bytes() {
    let host = host(&[("a.c", HELLO)]);
    let program = |lines: &[&str]| {
        lines.iter().for_each(|line| drop(output(&host, line)));
        host.read_file("a.out").unwrap()
    };
    let direct = program(&["-s a.c"]);
    assert!(direct.starts_with(b"\x7fELF"));
    assert!(direct == program(&["-c a.c", "-s a.o -lm -lc -lpthread"]));
    assert!(direct == program(&["-E a.c -o a.i", "-s a.i"]));
    assert!(direct == program(&["-S a.c", "-s a.s"]));
    assert!(
        direct == program(&["ar rcs libmain.a a.o", "-L . -Wl,-u -Xlinker main -lmain -Wl,-e,_start,-s"])
    );
    assert!(direct == program(&["-s -nodefaultlibs a.o -lc"]));
    assert!(
        direct
            == program(&[
                "-s -rdynamic a.o -Wl,-rpath -Wl,/lib,-rpath=/lib,-rpath-link,/lib,--export-dynamic"
            ])
    );
}

#[test]
fn the_library_never_sees_the_users_options() {
    let host = host(&[
        ("a.c", HELLO),
        ("trap/stdio.h", "#error wrong header"),
        ("trap/stdarg.h", "#error wrong header"),
    ]);
    output(&host, "-c a.c");
    output(&host, "a.o -o plain");
    output(
        &host,
        "a.o -o trapped -Itrap -Dint=float -include trap/stdio.h -nostdinc -std=c89 -funsigned-char -O2",
    );
    assert!(host.read_file("plain") == host.read_file("trapped"));
}

#[test]
fn the_library_is_trimmed_and_the_users_code_only_on_request() {
    let host = host(&[("a.c", "void spare_function(void) {} int main(void) { return 0; }")]);
    output(&host, "-ffunction-sections a.c -o kept");
    output(&host, "-ffunction-sections a.c -o trimmed -Wl,--gc-sections");
    assert!(contains(&host, "kept", "spare_function") && !contains(&host, "kept", "printf"));
    assert!(!contains(&host, "trimmed", "spare_function"));
}

#[test]
fn the_library_can_be_left_out() {
    let host =
        host(&[("a.c", HELLO), ("start.c", "int puts(const char *); void _start(void) { puts(\"\"); }")]);
    assert!(failure(&host, "-nostdlib start.c").contains("puts"));
    assert!(failure(&host, "a.c -labsent").contains("absent"));
    output(&host, "-nostartfiles start.c");
    assert!(embcc(&host, "-nostartfiles a.c").2.contains("_start"));
}

#[test]
fn emblink_programs_are_embx() {
    let host = host(&[("a.c", HELLO)]);
    output(&host, "--target=x86_64-emblink a.c --cap network -o a.embx");
    let report = output(&host, "read a.embx").to_lowercase();
    assert!(report.contains("network") && report.contains("all guards passed"), "{report}");
}
