//! What must hold of any input, tried on random mixes of awkward fragments.

use embcc_base::MemoryHost;
use embcc_pp::TextForm;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{options, text, tokens};

const PRELUDE: &str = "#define E\n#define I(x) x\n#define S(x) #x\n#define C(a, ...) a ## __VA_ARGS__\n";

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    " ", "\n", "a", "L", "1", "e", ".", "+", "-", "<", ">", "=", "/ ", "*", "&", ",", ":", "(", ")", "é", "\\u00e9",
    "\"s\\\"\"", "'\\\\'", "/* c */", "// c\n", "E", "I(", "S(", "C(", "a%:%:", "a#", "__VA_OPT__",
];

#[rustfmt::skip]
const DIRECTIVES: &[&str] = &[
    "\n#if ", "\n#elif ", "\n#else", "\n#endif", "\n#define ", "\n#define a(", "\n#undef ", "\n#include ",
    "\n#line ", "\n#pragma ", "GCC ", "poison ", "defined", "_Pragma(", "__has_include(", "...", "##", "\"", "'",
    "\\", "/*", "\r", "0", "?",
];

fn source(fragments: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(fragments), 0..24).prop_map(|parts| parts.concat())
}

/// The tokens alone, since diagnostics hold line numbers.
fn first_line(source: &str) -> String {
    tokens([PRELUDE, "start ", source].concat()).lines().next().unwrap().into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_splice_changes_nothing(source in source([TOKENS, DIRECTIVES].concat()), place: Index) {
        let (before, after) = source.split_at(source.floor_char_boundary(place.index(source.len() + 1)));
        // A backslash and a newline are a splice only when nothing but blanks parts them.
        if !before.trim_end_matches([' ', '\r']).ends_with('\\') {
            prop_assert_eq!(first_line(&format!("{before}\\\n{after}")), first_line(&source));
        }
    }

    /// Near the end of a file the lexer has no room for its short path, so this compares its two paths.
    #[test]
    fn a_final_comment_changes_nothing(source in source(TOKENS.to_vec())) {
        prop_assert_eq!(first_line(&format!("{source}\n// {:40}", "")), first_line(&source));
    }

    #[test]
    fn text_reads_back_as_the_same_tokens(source in source(TOKENS.to_vec())) {
        let whole = [PRELUDE, "start ", &source].concat();
        let printed = text(&MemoryHost::new(), options(), TextForm::WithLineMarkers, &whole);
        prop_assert_eq!(tokens(printed), first_line(&source));
    }
}
