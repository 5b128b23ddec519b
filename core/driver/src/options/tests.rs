//! The table against the parser and the manual.

extern crate std;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use super::*;

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(String::from).collect()
}

#[test]
fn every_spelling_reaches_its_own_row() {
    for &tool in Tool::ALL {
        for (spelling, row) in spellings(tool) {
            let name = literal_part(spelling);
            let value = if name == spelling { "" } else { "VALUE" };
            let mut lines = vec![format!("{name}{value}")];
            if spelling.contains(' ') {
                lines.push(format!("{name} {value}"));
            } else if name.starts_with("--")
                && spellings(tool).all(|(other, _)| Some(other) != name.split('=').next())
            {
                lines.push(lines[0].replacen('=', " ", 1));
            }
            for line in lines {
                let expected = match row.key {
                    Key::Ignored => Ok(Vec::new()),
                    Key::Refused => {
                        Err(Failure::Usage(format!("option '{name}{value}' is refused: {}", row.text)))
                    }
                    key => Ok(vec![Argument::Option { key, value: value.to_string() }]),
                };
                if row.key != Key::Refused || !line.contains(' ') {
                    assert_eq!(parse(tool, words(&line)), expected, "{} {line}", tool.name());
                }
            }
        }
    }
}

#[test]
fn no_spelling_is_in_two_rows() {
    for &tool in Tool::ALL {
        let mut all: Vec<_> =
            spellings(tool).map(|(spelling, _)| spelling.split_inclusive('<').next()).collect();
        all.sort_unstable();
        assert_eq!(all.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}

fn markdown_row(row: &Row) -> String {
    let code = |spellings: &[&str]| {
        spellings.iter().map(|spelling| format!("`{spelling}`")).collect::<Vec<_>>().join(" ")
    };
    let tools: Vec<_> = row.tools.iter().map(|tool| tool.name()).collect();
    let tools = if row.tools == Tool::ALL { "all".to_string() } else { tools.join(", ") };
    format!("| {} | {} | {tools} | {} |\n", code(row.gnu), code(row.native), row.text.replace('_', "\\_"))
}

/// `UPDATE_EXPECT=1 cargo test -p embcc-driver --lib` rewrites the tables of the page.
#[test]
fn the_manual_lists_the_table() {
    let page = expect_test::expect_file!["../../../../docs/options.md"];
    let text = page.data();
    let (introduction, _) =
        text.split_once(&format!("\n## {}\n", table::GROUPS[0].title)).expect("the first group");
    let mut expected = String::from(introduction);
    for group in groups() {
        expected +=
            &format!("\n## {}\n\n| GNU | Native | Tools | Meaning |\n|---|---|---|---|\n", group.title);
        expected.extend(group.rows.iter().map(markdown_row));
    }
    page.assert_eq(&expected);
}
