//! How problems are chosen and shown.

use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{embcc, failure, host, output};

#[test]
fn an_error_has_a_place_an_excerpt_and_notes() {
    let host = host(&[("a.c", "int size;\r\n\tlong /* é */ size;\r\n")]);
    expect![[r#"
        a.c:2:16: error: conflicting types for 'size': 'long' here, and 'int' before
        2 |     long /* é */ size;
          |                  ^^^^
        a.c:1:5: note: the earlier declaration is here
        1 | int size;
          |     ^
    "#]]
    .assert_eq(&failure(&host, "-c a.c"));
}

#[test]
fn warnings_obey_their_options() {
    let host = host(&[
        ("a.c", "#warning careful\n"),
        ("b.c", "#include <v.h>\n"),
        ("sys/v.h", "#define A 1\n#define A 2\n"),
    ]);
    for (options, status, tag) in [
        ("", 0, Some("[-Wcpp]")),
        ("-w -Werror", 0, None),
        ("-Wno-cpp -Werror", 0, None),
        ("-Wno-cpp --warn=cpp -Wall -Wlogical-op -Wno-such-thing", 0, Some("[-Wcpp]")),
        ("-Werror", 1, Some("[-Werror=cpp]")),
        ("-Wno-cpp -Werror=cpp", 1, Some("[-Werror=cpp]")),
        ("-Wno-error=cpp -Werror", 0, Some("[-Wcpp]")),
        ("-Werror -Wno-error", 0, Some("[-Wcpp]")),
    ] {
        let (actual, _, errors) = embcc(&host, &format!("-fsyntax-only a.c {options}"));
        let last_word = errors.lines().next().and_then(|line| line.rsplit(' ').next());
        assert_eq!((actual, last_word), (status, tag), "{options}");
    }
    output(&host, "-fsyntax-only -Werror -isystem sys b.c");
    failure(&host, "-fsyntax-only -Werror -I sys b.c");
    failure(&host, "-fsyntax-only -Werror -Wsystem-headers -isystem sys b.c");
}

#[test]
fn some_warnings_wait_to_be_asked_for() {
    let host = host(&[("a.c", "char c; unsigned char *p = &c;")]);
    for options in ["", "-Wextra", "-Wno-pointer-sign -Wall"] {
        output(&host, &format!("-c a.c -Werror {options}"));
    }
    for options in ["-Werror -Wall", "-Werror --warn=extra,pointer-sign", "-Werror=all"] {
        assert!(failure(&host, &format!("-c a.c {options}")).contains("[-Werror=pointer-sign]"));
    }
}

#[test]
fn errors_are_capped() {
    let host = host(&[("a.c", &"#error again\n".repeat(30))]);
    let shown = |options: &str| failure(&host, &format!("-E a.c {options}")).matches("a.c:").count();
    assert_eq!([shown(""), shown("-fmax-errors=3"), shown("-fmax-errors=0")], [20, 3, 30]);
    assert!(failure(&host, "-E a.c").contains("too many errors"));
    assert!(!failure(&host, "-E a.c --max-errors 30").contains("too many errors"));
}

#[test]
fn colour_is_off_unless_asked_for() {
    let host = host(&[("a.c", "#error no")]);
    assert!(!failure(&host, "-E a.c").contains('\x1b'));
    assert!(failure(&host, "-E a.c --color=always").starts_with("\x1b[1ma.c:1:"));
}

#[test]
fn a_long_line_is_cut_around_the_caret() {
    let padding = "int a; ".repeat(10_000);
    let errors = failure(&host(&[("a.c", &format!("{padding}int b = culprit; {padding}"))]), "-c a.c");
    let [first, excerpt, caret] = errors.lines().collect::<Vec<_>>()[..] else { panic!("{errors}") };
    assert!(first.starts_with("a.c:1:70009: error: ") && excerpt.len() < 200, "{errors}");
    assert_eq!(caret.find('^'), excerpt.find("culprit"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_shown_safely(before in comment_text(), after in comment_text()) {
        let text = [b"/*", &before[..], b" */ int a = b; /*", &after, b" */\n#error ", &before].concat();
        let errors = failure(&host(&[]).with_file("a.c", text), "-c a.c");
        prop_assert!(errors.starts_with("a.c:") && errors.contains('^'), "{}", errors);
        prop_assert!(!errors.contains(|character: char| character.is_control() && !"\n\t".contains(character)));
    }
}

/// Wide, combining and control characters, tabs and invalid UTF-8.
fn comment_text() -> impl Strategy<Value = Vec<u8>> {
    proptest::string::bytes_regex(
        "([a \t\u{1}\u{1b}\u{9b}é漢😀\u{301}\u{200d}\u{202e}]|(?-u:[\\x80-\\xff])){0,150}",
    )
    .unwrap()
}

#[test]
fn an_embx_image_never_gets_another_systems_library() {
    let host = host(&[("a.c", "int main(void) { return 0; }")]);
    assert!(
        failure(&host, "--embx a.c").contains("the C library of 'x86_64-linux-gnu' cannot run on EmbLinkOS")
    );
    output(&host, "--embx -nostdlib -e main a.c");
}
