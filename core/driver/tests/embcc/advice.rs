//! Suggestions, edits, JSON, `--explain` and `--doctor`.

use expect_test::expect;

use crate::{embcc, failure, file, host, output};

fn first_lines(errors: &str) -> String {
    errors
        .lines()
        .filter(|line| line.starts_with("a.c:") || line.starts_with("embcc:"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[test]
fn misspelt_names_get_a_guess() {
    let text = "typedef struct { int width; union { int height; }; } shape;\nint area(shape *);\n\
                int f(shape *s, int length) {\n  shpae t;\n  lenght++;\n  aera(s);\n  s->widht++;\n  s->heigth++;\n  s.width++;\n\
                goto finsh;\nfinish:\n  retrun;\n  return unrelated;\n}\n#defien A\n#include <stdoi.h>\n";
    expect![[r#"
        a.c:4:3: error: unknown type name 'shpae'; did you mean 'shape'? [E0001]
        a.c:5:3: error: 'lenght' is not declared; did you mean 'length'? [E0001]
        a.c:6:3: warning: implicit declaration of function 'aera'; did you mean 'area'? [E0001] [-Wimplicit-function-declaration]
        a.c:7:6: error: 'struct <anonymous>' has no member 'widht'; did you mean 'width'? [E0004]
        a.c:8:6: error: 'struct <anonymous>' has no member 'heigth'; did you mean 'height'? [E0004]
        a.c:9:5: error: 'struct <anonymous> *' is a pointer, so its member 'width' needs '->' [E0004]
        a.c:12:3: error: 'retrun' is not declared; did you mean 'return'? [E0001]
        a.c:13:10: error: 'unrelated' is not declared [E0001]
        a.c:10:6: error: the label 'finsh' is never defined; did you mean 'finish'?
        a.c:15:2: error: invalid preprocessing directive #defien; did you mean 'define'?
        a.c:16:10: error: stdoi.h: No such file or directory; did you mean '<stdio.h>'? [E0010]
    "#]].assert_eq(&first_lines(&failure(&host(&[("a.c", text)]), "-c a.c")));
}

#[test]
fn a_forgotten_header_is_named() {
    for (code, header) in [
        ("uint8_t n;", "stdint.h"),
        ("size_t n;", "stddef.h"),
        ("bool n;", "stdbool.h"),
        ("FILE *n;", "stdio.h"),
        ("int n = INT_MAX;", "limits.h"),
        ("void f(void) { puts(\"\"); }", "stdio.h"),
        ("void f(void) { sinf(1); }", "math.h"),
        ("void f(void) { assert(1); }", "assert.h"),
    ] {
        let errors = failure(&host(&[("a.c", code)]), "-c -Werror a.c");
        assert!(errors.contains(&format!("is declared in <{header}>")), "{errors}");
    }
    for line in ["-c member.c", "-c -nostdinc size.c"] {
        assert!(
            !failure(&host(&[("member.c", "int n = quot;"), ("size.c", "size_t n;")]), line).contains(".h>")
        );
    }
}

#[test]
fn an_edit_is_shown_to_people_and_to_tools() {
    let host = host(&[("a.c", "int count;\nint f(void) {\n\t/*é*/ return cuont\n}\n")]);
    expect![[r#"
        a.c:3:16: error: 'cuont' is not declared; did you mean 'count'? [E0001]
        3 |     /*é*/ return cuont
          |                  ^^^^^ write 'count'
        fix-it:"a.c":{3:16-3:21}:"count"
    "#]]
    .assert_eq(&failure(&host, "-c a.c -fdiagnostics-parseable-fixits"));
    expect![[r#"
        [{"children":[],"column-origin":1,"fixits":[{"next":{"byte-column":21,"column":21,"display-column":27,"file":"a.c","line":3},"start":{"byte-column":16,"column":16,"display-column":22,"file":"a.c","line":3},"string":"count"}],"id":"E0001","kind":"error","locations":[{"caret":{"byte-column":16,"column":16,"display-column":22,"file":"a.c","line":3},"finish":{"byte-column":20,"column":20,"display-column":26,"file":"a.c","line":3}}],"message":"'cuont' is not declared; did you mean 'count'?"}]
    "#]].assert_eq(&failure(&host, "-c a.c -fdiagnostics-format=json -Wfatal-errors"));
}

#[test]
fn json_is_one_array_for_the_whole_command() {
    let host = host(&[
        ("a.c", "#include \"b.h\"\n"),
        ("b.h", "#warning \"a\\b\"\n"),
        ("c.c", "#warning\n"),
        ("clean.c", "int n;"),
    ]);
    let (status, _, errors) = embcc(&host, "-c a.c c.c --diagnostics=json");
    let json: serde_json::Value = serde_json::from_str(&errors).unwrap();
    assert_eq!((status, json.as_array().unwrap().len(), json[1]["option"].as_str()), (0, 2, Some("-Wcpp")));
    assert_eq!(json[0]["message"], "#warning \"a\\b\"");
    assert_eq!(json[0]["children"][0]["locations"][0]["caret"]["file"], "a.c");
    output(&host, "-c clean.c --diagnostics=json");
}

#[test]
fn fix_mends_sources_and_headers_but_no_macro() {
    let text = "\u{feff}#define _GNU_SOURCE\r\n#include \"b.h\"\r\nvoid f(struct s *p, long count) {\r\n  printf(\"%d\", count);\r\n  uint8_t a = p.x, b = count\r\n}\r\n";
    let host = host(&[
        ("a.c", text),
        ("b.h", "struct s { int x; };\nextern int n\n"),
        ("m.c", "#define M p.x\nstruct s { int x; } *p;\nint f(void) { return M; }"),
    ]);
    while embcc(&host, "--fix -Wformat a.c").0 == 0 {}
    let mended = "\u{feff}#define _GNU_SOURCE\r\n#include <stdint.h>\r\n#include <stdio.h>\r\n#include \"b.h\"\r\n\
                  void f(struct s *p, long count) {\r\n  printf(\"%ld\", count);\r\n  uint8_t a = p->x, b = count;\r\n}\r\n";
    assert_eq!([file(&host, "a.c"), file(&host, "b.h")], [mended, "struct s { int x; };\nextern int n;\n"]);
    assert!(failure(&host, "--fix m.c").contains("nothing that '--fix' can mend"));
}

#[test]
fn fix_makes_no_guess() {
    let text = "#include <string.h>\nvoid led_on(void);\nvoid f(char *a) { led_off(); strlcpy(a, a, 8); }";
    let errors = failure(&host(&[("a.c", text)]), "--fix a.c");
    assert!(errors.contains("did you mean 'led_on'?") && !errors.contains("strncpy"), "{errors}");
    assert!(errors.contains("'strlcpy' is declared in <string.h> if _GNU_SOURCE is defined"), "{errors}");
}

#[test]
fn codes_and_warnings_are_explained() {
    let host = host(&[]);
    assert!(output(&host, "--explain").contains("E0004: there is no such member\n"));
    assert_eq!(output(&host, "--explain E0004"), output(&host, "--explain=e4"));
    assert!(output(&host, "--help-warnings").contains(&output(&host, "--explain=-Wunused-label")));
    assert!(failure(&host, "--explain=shadwo").contains("did you mean 'shadow'?"));
}

#[test]
fn the_doctor_gives_a_cause_for_each_undefined_symbol() {
    let user = "void hidden(void), puts(), mangled(void), initialize(void), _ZTV1A(void), _Znwm(void), absent(void), _estack(void);\n\
                void _start(void) { hidden(); puts(); mangled(); initialize(); _ZTV1A(); _Znwm(); absent(); _estack(); }";
    let other = "__attribute__((used)) static void hidden(void) {} void _Z7mangledv(void) {} void initialise(void) {}";
    let host = host(&[("a.c", user), ("b.c", other), ("c.c", "void _start(void) {}")]);
    output(&host, "-c a.c b.c c.c -w");
    output(&host, "ar rc b.a b.o");
    let errors = failure(&host, "ld --doctor a.o b.a");
    let causes: String =
        errors.split_inclusive('\n').filter(|line| !line.contains("referred to by")).collect();
    expect![[r#"
        embld: error: undefined symbol '_ZTV1A' [E0009]
        embld: note: a C++ class's tables go with its key function, the first virtual one that is not inline; define that
        embld: error: undefined symbol '_Znwm' [E0009]
        embld: note: '_Znwm' is in the C++ runtime, which EmbCC does not have; link your C++ compiler's
        embld: error: undefined symbol '_estack' [E0009]
        embld: note: '_estack' looks like a symbol of a linker script; give the project's own script with -T
        embld: error: undefined symbol 'absent' [E0009]
        embld: note: no input defines it; add the file or library that does, and check that it is not only 'inline' or left out by #if
        embld: error: undefined symbol 'hidden' [E0009]
        embld: note: b.a(b.o) defines 'hidden' as 'static', which hides it from other files
        embld: error: undefined symbol 'initialize' [E0009]
        embld: note: the inputs define 'initialise'; is one of the two misspelt?
        embld: error: undefined symbol 'mangled' [E0009]
        embld: note: b.a(b.o) defines 'mangled' as C++; declare it 'extern "C"' there
        embld: error: undefined symbol 'puts' [E0009]
        embld: note: 'puts' is in the C library or its start-up code, which embcc links and embld does not; link with embcc, without -nostdlib
    "#]].assert_eq(&causes);
    assert_eq!(embcc(&host, "ld --doctor c.o"), (0, String::new(), "embld: no symbol is undefined\n".into()));
    assert!(!host.paths().contains(&"a.out".into()));
    assert!(failure(&host, "-w -nostdlib a.c b.c -Wl,--doctor").contains("b.c defines 'hidden' as 'static'"));
}
