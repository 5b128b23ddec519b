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
    if cells.is_empty() {
        return String::new();
    }
    let cells = Vec::from_iter(titles.iter().map(|title| title.trim_start_matches('>').into()).chain(cells));
    columns(&cells, titles.len(), &|column| titles[column].starts_with('>')) + "\n"
}

/// Lines up `cells` in rows of `count`. The columns that `is_number` picks are aligned to the right.
pub fn columns(cells: &[String], count: usize, is_number: &dyn Fn(usize) -> bool) -> String {
    /// A longer cell pushes the rest of its own row along, and no other.
    const WIDEST: usize = 48;
    let mut widths = alloc::vec![0; count];
    for (index, cell) in cells.iter().enumerate() {
        let width = cell.chars().count();
        widths[index % count] = widths[index % count].max(if width <= WIDEST { width } else { 0 });
    }
    let mut text = String::new();
    for row in cells.chunks(count) {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            text += &if is_number(column) { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// Such as `12.5%`.
pub fn percentage(part: u64, whole: u64) -> String {
    let tenths = (u128::from(part) * 1000 + u128::from(whole) / 2) / u128::from(whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}
