//! The text form and the verifier.

use embcc_ir::text::{Detail, parse, print_module};
use embcc_ir::verify;

const EVERYTHING: &str = include_str!("everything.ir");

#[test]
fn every_construct_round_trips_and_verifies() {
    let (module, functions) = parse(EVERYTHING).unwrap();
    verify(&module, &functions[0]).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(print_module(&module, &functions, Detail::Origins), EVERYTHING);
    let (module, functions) =
        parse(&format!("\u{feff}{}", EVERYTHING.trim_end().replace('\n', "\r\n"))).unwrap();
    assert_eq!(print_module(&module, &functions, Detail::Origins), EVERYTHING);
}

#[test]
fn a_text_that_lacks_any_one_byte_or_line_is_judged_without_a_panic() {
    let lines: Vec<&str> = EVERYTHING.lines().collect();
    let without_byte =
        (0..EVERYTHING.len()).map(|index| [&EVERYTHING[..index], &EVERYTHING[index + 1..]].concat());
    let without_line =
        (0..lines.len()).map(|index| [&lines[..index], &lines[index + 1..]].concat().join("\n"));
    let is_refused = |text: &String| match parse(text) {
        Ok((module, functions)) => functions.iter().any(|function| verify(&module, function).is_err()),
        Err(_) => true,
    };
    assert!(without_byte.chain(without_line).filter(is_refused).count() > EVERYTHING.len() / 2);
}

/// The text of a unit that parses and verifies.
fn reprint(text: &str) -> Option<String> {
    let (module, functions) = parse(text).ok()?;
    let is_sound = functions.iter().all(|function| verify(&module, function).is_ok());
    is_sound.then(|| print_module(&module, &functions, Detail::Origins))
}

#[test]
fn an_undefined_internal_symbol_is_declared_if_it_is_used() {
    let used = "function @absent internal\ndata @table size 8, 0: @absent\n";
    assert_eq!(reprint(&format!("{used}data @unused internal\n")).unwrap(), used);
}

#[test]
fn a_label_outlives_its_block() {
    let text = "label @l of @f internal\n\nfunction @f() {\n    @l = label gone\nb0:\n    return\n}\n";
    assert_eq!(reprint(text).unwrap(), text);
}

#[test]
fn what_is_printed_prints_the_same_again() {
    let lines: Vec<&str> = EVERYTHING.lines().collect();
    let mut texts = Vec::from_iter(
        (0..lines.len()).map(|index| [&lines[..index], &lines[index + 1..]].concat().join("\n")),
    );
    let symbols = Vec::from_iter(
        EVERYTHING
            .match_indices('@')
            .map(|(at, _)| at..at + EVERYTHING[at..].find([' ', '(', ')', ',', '\n']).unwrap()),
    );
    let others =
        symbols.iter().map(|range| &EVERYTHING[range.clone()]).chain(["@0", "@40", "@\"everything\""]);
    for other in std::collections::BTreeSet::from_iter(others) {
        texts.extend(
            symbols
                .iter()
                .map(|range| [&EVERYTHING[..range.start], other, &EVERYTHING[range.end..]].concat()),
        );
    }
    let printed = Vec::from_iter(texts.iter().filter_map(|text| reprint(text)));
    assert!(printed.len() > 50);
    printed.iter().for_each(|text| assert_eq!(reprint(text).as_ref(), Some(text)));
}

fn function_with(body: &str) -> String {
    format!("function @f(i32) -> i32 {{\nb0:\n%p = i32 parameter 0\n{}\n}}", body.replace("; ", "\n"))
}

#[test]
fn parse_errors_are_located() {
    for (body, expected) in [
        ("return %q", "4:8: expected a value of this function, found `%q`"),
        ("jump b9", "4:6: expected a block of this function, found `b9`"),
        ("%p = i32 add 1, 2", "4:1: `%p` is defined twice"),
        ("store 0, 1", "4:10: expected a value, or a constant with its type, found `1`"),
        ("%q = i32 add %p", "4:16: expected `,` before the end of the line"),
        ("leap b0", "4:1: expected an instruction, found `leap`"),
    ] {
        assert_eq!(parse(&function_with(body)).err().unwrap().to_string(), expected);
    }
}

#[test]
fn the_verifier_names_the_broken_rule() {
    let diamond = "branch %p, b1, b2; b1:; %q = i32 not %p; jump b2; b2:";
    for (body, expected) in [
        ("trap", "a block must end at its one terminator"),
        ("jump b0", "the entry block has a predecessor"),
        ("return i64 0", "the types do not suit the instruction"),
        ("%q = i32 truncate %p; return 0", "the types do not suit the instruction"),
        ("%q = i32 not %q; return 0", "an operand does not dominate its use"),
        ("trap; %q = i32 parameter 0; return 0", "parameters must open the entry block"),
        ("switch %p, b1, 2: b1, 1: b1; b1:; return 0", "cases must be disjoint and ascending"),
        ("%q = i32 call @g(); trap; %r = i32 result 1 of %q; return 0", "a result must follow its call"),
        (
            "branch %p, b1, b2; b1:; indirect_jump 0 (b2); b2:; return 0",
            "a target of an indirect jump has another predecessor",
        ),
        (&format!("{diamond}; return %q"), "an operand does not dominate its use"),
        (&format!("{diamond}; %r = i32 phi b0: %q, b1: 1; return 0"), "an operand does not dominate its use"),
        (&format!("{diamond}; %r = i32 phi b1: %q; return 0"), "a phi lacks an input"),
        (&format!("{diamond}; %r = i32 phi b1: 1, b1: 1; return 0"), "a phi has two inputs from one block"),
        (
            &format!("{diamond}; %r = i32 phi b0: 1, b2: 1; return 0"),
            "a phi has an input from a block that is no predecessor",
        ),
    ] {
        let (module, functions) = parse(&function_with(body)).unwrap();
        let error = verify(&module, &functions[0]).unwrap_err();
        assert_eq!(error.message, expected, "{body}");
        assert!(error.listing.contains(&format!("; error: {expected}")));
    }
}
