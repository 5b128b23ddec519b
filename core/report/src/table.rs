//! Columns of text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Lines up `rows` under `titles`, and ends with an empty line. A title that starts with `>` is over numbers.
/// Without rows there is nothing.
pub fn table<const COLUMNS: usize>(
    titles: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    lay_out(&titles, rows.flatten().collect())
}

fn lay_out(titles: &[&str], cells: Vec<String>) -> String {
    /// A longer cell pushes its own row aside, and no other.
    const WIDEST: usize = 48;
    if cells.is_empty() {
        return String::new();
    }
    let heading = titles.iter().map(|title| title.trim_start_matches('>'));
    let cells: Vec<&str> = heading.chain(cells.iter().map(String::as_str)).collect();
    let mut widths = alloc::vec![0; titles.len()];
    for (index, cell) in cells.iter().enumerate() {
        widths[index % titles.len()] = widths[index % titles.len()].max(cell.chars().count().min(WIDEST));
    }
    let mut text = String::new();
    for row in cells.chunks(titles.len()) {
        for ((cell, &width), title) in row.iter().zip(&widths).zip(titles) {
            text += &if title.starts_with('>') {
                format!("{cell:>width$}  ")
            } else {
                format!("{cell:width$}  ")
            };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text + "\n"
}

/// Such as `12.5%`.
pub fn percentage(part: u64, whole: u64) -> String {
    let tenths = (u128::from(part) * 1000 + u128::from(whole) / 2) / u128::from(whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}
