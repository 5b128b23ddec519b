//! Every message and its position, pinned by `invalid.c` and the files in `constraints`.
//!
//! Each paragraph of those files is a unit, followed by what it reports in lines that start with `//~`.
//! `UPDATE_EXPECT=1 cargo test -p embcc-c` rewrites those lines.

use embcc_pp::{Options, Standard};
use expect_test::expect_file;

use crate::{default_options, parse, parse_with};

const INVALID: &str = include_str!("invalid.c");

/// A file with what `check` gives for each paragraph's comments and code in the place of its old messages.
fn with_messages(text: &str, mut check: impl FnMut(&str, &str) -> Vec<String>) -> String {
    let updated = text.split("\n\n").map(|paragraph| {
        let lines = paragraph.lines().filter(|line| !line.starts_with("//~")).map(|line| format!("{line}\n"));
        let (comments, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("//"));
        let (comments, code) = (comments.concat(), code.concat());
        check(&comments, &code)
            .iter()
            .fold(comments + &code, |text, message| format!("{text}//~ {message}\n"))
    });
    updated.collect::<Vec<_>>().join("\n")
}

#[test]
fn each_mistake_gets_its_message() {
    expect_file!["invalid.c"].assert_eq(&with_messages(INVALID, |_, code| {
        let messages = parse(code).messages;
        assert!(!messages.is_empty(), "nothing is reported for\n{code}");
        messages
    }));
}

/// A comment that names a standard, as in `-std=c99`, chooses it for the paragraphs from there on.
#[test]
fn each_broken_constraint_gets_one_message_under_pedantic() {
    use Standard::*;
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/parser/constraints");
    let mut wrong = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let mut standard = C17;
        let updated = with_messages(&std::fs::read_to_string(&path).unwrap(), |comments, code| {
            let is_named =
                |named: &Standard| comments.contains(&format!("-std={}", named.name().to_lowercase()));
            standard = [C89, C99, C11, C17, C23].into_iter().find(is_named).unwrap_or(standard);
            let options = Options { standard, strict: true, pedantic: true, ..default_options() };
            let outcome = parse_with(options, code);
            if outcome.required != 1 {
                wrong.push(format!("{code}{:?}", outcome.messages));
            }
            outcome.messages
        });
        expect_file![&path].assert_eq(&updated);
    }
    assert!(
        wrong.is_empty(),
        "these do not give exactly one error with -pedantic-errors:\n{}",
        wrong.join("\n")
    );
}

/// `parse` panics if the parser does, or if a message points nowhere.
#[test]
fn damaged_programs_get_located_messages() {
    let paragraphs: Vec<_> =
        INVALID.split("\n\n").chain(include_str!("assertions.c").split("\n\n")).collect();
    let words = |text: &'static str| -> Vec<_> {
        let code = text.split_inclusive('\n').filter(|line| !line.starts_with("//"));
        code.flat_map(|line| line.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .collect()
    };
    let all: Vec<_> = paragraphs.iter().flat_map(|&paragraph| words(paragraph)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let mut program = words(random.choice(&paragraphs).unwrap());
        for _ in 0..random.usize(1..4) {
            let start = random.usize(0..=program.len());
            let (end, from) = (program.len().min(start + random.usize(0..3)), random.usize(0..all.len() - 6));
            program.splice(start..end, all[from..from + random.usize(0..6)].iter().copied());
        }
        let source = format!("#define IS(...) _Static_assert(__VA_ARGS__, \"\")\n{}", program.concat());
        assert!(std::panic::catch_unwind(|| parse(&source)).is_ok(), "{source}");
    }
}
