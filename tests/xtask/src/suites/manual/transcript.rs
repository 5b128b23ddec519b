//! Compares what a page shows with what a command printed, word by word, since a page has no tabs to line up.

/// In `shown`, a line `...` stands for any lines. If `figures_vary`, any number stands for any other.
pub fn matches(shown: &str, printed: &str, figures_vary: bool) -> bool {
    let lines = |text: &str| {
        let line = |line: &str| {
            let words = line.split_whitespace();
            let plain = |word| if figures_vary { without_figures(word) } else { String::from(word) };
            Vec::from_iter(words.map(plain)).join(" ")
        };
        Vec::from_iter(text.trim_end().lines().map(line))
    };
    lines_match(&lines(shown), &lines(printed))
}

fn lines_match(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((first, rest)) if first == "..." => {
            (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && lines_match(rest, &printed[1..]),
    }
}

/// A figure is decimal or hexadecimal, and has a digit.
fn without_figures(word: &str) -> String {
    let is_figure = |run: &[u8]| {
        run.iter().any(u8::is_ascii_digit)
            && run.strip_prefix(b"0x").unwrap_or(run).iter().all(u8::is_ascii_hexdigit)
    };
    let runs =
        word.as_bytes().chunk_by(|left, right| left.is_ascii_alphanumeric() == right.is_ascii_alphanumeric());
    runs.map(|run| if is_figure(run) { "0".into() } else { String::from_utf8_lossy(run) }).collect()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn only_spacing_elisions_and_marked_figures_may_differ() {
        assert!(matches("a  b\n...\nz\n", "a\tb\nc\nd\nz", false));
        assert!(!matches("a\n...\nz", "a\nz\nmore", false));
        assert!(!matches("", "a", false));
        assert!(!matches("at 0x1f: 8 bytes", "at 0x200: 16 bytes", false));
        assert!(matches("at 0x1f: 8 bytes", "at 0x200: 16 bytes", true));
        assert!(!matches("r1 has 8", "r2 has 8", true));
    }
}
