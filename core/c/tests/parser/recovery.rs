//! One mistake gives one error: `valid.c` is damaged by a single token in many seeded ways.

use crate::parse;

const VALID: &str = include_str!("valid.c");
const MUTATIONS: usize = 1_500;

/// The words, punctuators and runs of white space of a text without comments or strings that hold any.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_word = |letter: char| letter.is_alphanumeric() || "_\"".contains(letter);
        let is_operator = |letter: char| "+-<>=!&|".contains(letter);
        let same_sort = [is_word as fn(char) -> bool, is_operator, char::is_whitespace]
            .into_iter()
            .find(|sort| sort(first));
        let length = same_sort.map_or(1, |sort| text.find(|letter| !sort(letter)).unwrap_or(text.len()));
        pieces.push(&text[..length]);
        text = &text[length..];
    }
    pieces
}

#[test]
fn one_wrong_token_seldom_gives_more_than_one_error() {
    assert_eq!(parse(VALID).messages, [""; 0]);
    let valid = pieces(VALID);
    let tokens: Vec<_> = (0..valid.len()).filter(|&index| !valid[index].trim().is_empty()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let (mut refused, mut cascades) = (0, Vec::new());
    for _ in 0..MUTATIONS {
        let [at, from] = [(); 2].map(|()| tokens[random.usize(..tokens.len())]);
        let change = match random.u8(..3) {
            0 => String::new(),
            1 => format!("{} ", valid[from]),
            _ => format!("{} {}", valid[from], valid[at]),
        };
        let mut messages =
            parse(&[&valid[..at].concat(), &change, &valid[at + 1..].concat()].map(String::as_str).concat())
                .messages;
        messages.retain(|message| message.contains(": error: "));
        refused += usize::from(!messages.is_empty());
        if messages.len() > 1 {
            let line = valid[..at].concat().matches('\n').count() + 1;
            cascades.push((
                messages.len(),
                format!("line {line}: '{}' became '{change}': {messages:?}", valid[at]),
            ));
        }
    }
    cascades.sort();
    let report: Vec<_> = cascades.iter().rev().map(|cascade| cascade.1.as_str()).collect();
    let report =
        format!("{} of {refused} refusals have several errors:\n{}", cascades.len(), report.join("\n"));
    assert!(refused > MUTATIONS * 3 / 4 && cascades.len() * 100 <= refused * 3, "{report}");
}
