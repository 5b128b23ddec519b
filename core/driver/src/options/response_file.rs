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
const NOT_UTF_8: &str = "a response file must be saved as UTF-8, not UTF-16 or another encoding";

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
    if bytes.contains(&0) {
        return Err(NOT_UTF_8);
    }
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    let mut bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).iter().copied().peekable();
    let mut next =
        || bytes.next().map(|byte| bytes.next_if(|next| [byte, *next] == *b"\r\n").unwrap_or(byte));
    while let Some(byte) = next() {
        match byte {
            b'\\' => {
                if let Some(escaped) = next().filter(|escaped| *escaped != b'\n') {
                    word.get_or_insert_default().push(escaped);
                }
            }
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    if quote.is_some() {
        return Err("a quote in the response file is never closed");
    }
    words.iter().chain(&word).map(|word| as_text(word)).collect()
}

/// Words are UTF-8. Within a C string, as in `-DNAME="text"`, any other byte can be written as an escape.
fn as_text(word: &[u8]) -> Result<String, &'static str> {
    let (mut text, mut is_in_string) = (String::new(), false);
    for chunk in word.utf8_chunks() {
        text += chunk.valid();
        is_in_string ^= (chunk.valid().matches('"').count() - chunk.valid().matches("\\\"").count()) % 2 == 1;
        for byte in chunk.invalid() {
            text += &is_in_string.then(|| format!("\\{byte:o}")).ok_or(NOT_UTF_8)?;
        }
    }
    Ok(text)
}
