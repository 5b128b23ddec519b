//! Every message and its position, pinned by `invalid.c`.
//!
//! Each paragraph of that file is a unit, followed by what it reports in lines that start with `//~`.
//! `UPDATE_EXPECT=1 cargo test -p embcc-c` rewrites those lines.

use expect_test::expect_file;

use crate::parse;

const INVALID: &str = include_str!("invalid.c");

#[test]
fn each_mistake_gets_its_message() {
    let mut paragraphs = Vec::new();
    for paragraph in INVALID.split("\n\n") {
        let source: String =
            paragraph.lines().filter(|line| !line.starts_with("//~")).flat_map(|line| [line, "\n"]).collect();
        let messages = parse(&source).messages;
        assert!(!messages.is_empty(), "nothing is reported for\n{source}");
        paragraphs.push(messages.iter().fold(source, |text, message| format!("{text}//~ {message}\n")));
    }
    expect_file!["invalid.c"].assert_eq(&paragraphs.join("\n"));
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
