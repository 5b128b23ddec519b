//! `@file`: more words from a file, quoted as GCC quotes them.
//!
//! White space separates words, single or double quotes group them, and a backslash takes the next character
//! as it is.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::session::{Failure, Session};

const MAX_NESTING: usize = 32;
/// Files that each name the next several times would otherwise take exponential time within the nesting limit.
const MAX_FILES: usize = 2000;

/// Replaces each `@file` in `words` with the words of that file.
pub(crate) fn expand_response_files(
    session: &mut Session,
    words: Vec<String>,
) -> Result<Vec<String>, Failure> {
    let mut expanded = Vec::with_capacity(words.len());
    let mut open = Vec::from([words.into_iter()]);
    let mut files_read = 0;
    while let Some(innermost) = open.last_mut() {
        let Some(word) = innermost.next() else {
            open.pop();
            continue;
        };
        let Some(path) = word.strip_prefix('@') else {
            expanded.push(word);
            continue;
        };
        files_read += 1;
        if open.len() > MAX_NESTING {
            return Err(Failure::Usage(format!("{path}: response files nest more than {MAX_NESTING} deep")));
        } else if files_read > MAX_FILES {
            return Err(Failure::Usage(format!(
                "{path}: more than {MAX_FILES} response files in one command"
            )));
        }
        let words =
            split(&session.read_input(path)?).map_err(|why| Failure::Usage(format!("{path}: {why}")))?;
        open.push(words.into_iter());
    }
    Ok(expanded)
}

fn split(bytes: &[u8]) -> Result<Vec<String>, &'static str> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("a response file must be saved as UTF-8, not UTF-16 or another encoding")?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                if let Some(escaped) = characters.next().filter(|escaped| *escaped != '\n') {
                    word.get_or_insert_default().push(escaped);
                }
            }
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    if quote.is_some() {
        return Err("a quote in the response file is never closed");
    }
    words.extend(word);
    Ok(words)
}
