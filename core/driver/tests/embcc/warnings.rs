//! The analyses, on the files of `tests/warnings`.
//!
//! A file's first line gives its options, and exactly the lines that end in `// warns` must get a warning.
//! `UPDATE_EXPECT=1` rewrites the `.expected` files, which pin the columns and the texts.

use std::collections::BTreeSet;
use std::fs;

use expect_test::expect_file;

use crate::{embcc, failure, host, output};

#[test]
fn the_marked_lines_and_no_others_are_warned_of() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/warnings")).unwrap();
    let paths: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "c").collect();
    assert!(!paths.is_empty());
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let options = text.lines().next().unwrap().strip_prefix("// options: ").unwrap();
        let (_, _, errors) = embcc(&host(&[("a.c", &text)]), &format!("-fsyntax-only {options} a.c"));
        let messages: Vec<_> = errors.lines().filter_map(|line| line.strip_prefix("a.c:")).collect();
        let warned = messages.iter().filter(|message| !message.contains(": note: "));
        let warned: BTreeSet<usize> =
            warned.map(|message| message.split(':').next().unwrap().parse().unwrap()).collect();
        let marked = (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.ends_with("// warns"))
            .map(|(number, _)| number)
            .collect();
        let wrong: Vec<_> = warned.symmetric_difference(&marked).collect();
        assert!(wrong.is_empty(), "{}: lines {wrong:?}\n{}", path.display(), messages.join("\n"));
        expect_file![path.with_extension("expected")].assert_eq(&(messages.join("\n") + "\n"));
    }
}

#[test]
fn a_narrower_name_wins_over_a_wider_one() {
    let host = host(&[("a.c", "void f(int parameter) { int variable; }")]);
    for (options, count) in [
        ("-Wall", 1),
        ("-Wall -W", 2),
        ("-Wunused", 1),
        ("-Wno-unused -Wall -Wextra", 0),
        ("-Wunused-variable -Wno-unused -Wno-all", 1),
        ("-Weverything -Wno-missing-prototypes", 2),
        ("-Wall -Wextra -w", 0),
        ("-Wall -Wextra -Werror -Wfatal-errors", 1),
    ] {
        assert_eq!(
            embcc(&host, &format!("-fsyntax-only a.c {options}")).2.matches("a.c:").count(),
            count,
            "{options}"
        );
    }
}

#[test]
fn only_a_name_that_no_compiler_has_is_remarked_on() {
    let host = host(&[("a.c", "int n;")]);
    output(
        &host,
        "-c a.c -Werror -Wlogical-op -Wformat=2 -Wstack-usage=256 -Wdocumentation -Werror=shadow -Wno-nonsense",
    );
    let remark =
        "embcc: warning: unknown warning '-Wshadwo'; did you mean '-Wshadow'? [-Wunknown-warning-option]\n";
    assert_eq!(embcc(&host, "-c a.c -Werror -Wshadwo"), (0, String::new(), remark.into()));
    failure(&host, "-c a.c -Wshadwo -Werror=unknown-warning-option");
    let remark = "embcc: warning: '-Werror=stack-usage' has no effect: EmbCC never gives that warning [-Wunknown-warning-option]\n";
    let line = "-c a.c -Werror -Werror=stack-usage=256 -Werror=stack-usage=128";
    assert_eq!(embcc(&host, line), (0, String::new(), remark.into()));
}

#[test]
fn a_pragma_holds_in_the_order_of_reading() {
    let (ignore, pop) =
        ("#pragma GCC diagnostic ignored \"-Wunused-function\"\n", "#pragma GCC diagnostic pop\n");
    let main = format!(
        "static void a(void) {{}}\n#include \"b.h\"\nstatic void c(void) {{}}\n{pop}static void d(void) {{}}\n"
    );
    let host =
        host(&[("a.c", &main), ("b.h", &format!("static void b(void) {{}}\n{ignore}")), ("first.h", ignore)]);
    let named = |options: &str| -> String {
        let errors = embcc(&host, &format!("-fsyntax-only -Wall a.c {options}")).2;
        errors.lines().filter_map(|line| line.split('\'').nth(1)).collect()
    };
    assert_eq!([named(""), named("-include first.h")], ["abd", "d"]);
}

#[test]
fn formats_follow_the_types_of_the_target() {
    let host = host(&[(
        "a.c",
        "#include <stdint.h>\n#include <stdio.h>\nvoid f(uint32_t n) { printf(\"%u\", n); }",
    )]);
    output(&host, "-fsyntax-only -Wall -Werror a.c");
    assert!(
        failure(&host, "-fsyntax-only -Wall -Werror a.c --target=thumbv7m-none-eabi").contains("write 'lu'")
    );
}

#[test]
fn long_chains_and_deep_nesting_are_analysed_in_a_small_stack() {
    let chains =
        [" && n", " || n", " + n", ", n++"].map(|link| format!("n = (n{});", link.repeat(5000))).concat();
    let nested = format!("{}n++;{}", "while (n) {".repeat(240), "}".repeat(240));
    let text = format!(
        "int f(int n) {{ int unset; {chains} {} {nested} return unset; }}",
        "if (n) n++; else ".repeat(5000)
    );
    let check = move || embcc(&host(&[("a.c", &text)]), "-fsyntax-only -Wall -Wextra -Wconversion a.c").2;
    let errors = std::thread::Builder::new().stack_size(512 << 10).spawn(check).unwrap().join().unwrap();
    assert!(errors.contains("'unset' is read before it is set"), "{errors}");
}
