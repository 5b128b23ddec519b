//! The Rust expression that holds each file's text; `src/stored.rs` reads it back.

use std::fmt::{self, Write};

/// Neighbours share a block, since most files are too short to compress alone. Reading one inflates all of it.
const BLOCK_SIZE: usize = 16 << 10;
const BEST_COMPRESSION: u8 = 10;

pub fn plain(sources: &[&str]) -> Vec<String> {
    sources.iter().map(|source| format!("Stored({source:?})")).collect()
}

/// Also writes the blocks that the expressions refer to.
pub fn deflated(mut sources: &[&str], output: &mut String) -> Result<Vec<String>, fmt::Error> {
    let mut expressions = Vec::new();
    while !sources.is_empty() {
        let (name, mut block) = (format!("BLOCK_{}", expressions.len()), String::new());
        while block.len() < BLOCK_SIZE
            && let Some(source) = sources.split_off_first()
        {
            let (start, end) = (block.len(), block.len() + source.len());
            expressions.push(format!("Stored {{ block: &{name}, start: {start}, end: {end} }}"));
            block.push_str(source);
        }
        let bytes = miniz_oxide::deflate::compress_to_vec(block.as_bytes(), BEST_COMPRESSION);
        writeln!(output, "static {name}: [u8; {}] = *b\"{}\";", bytes.len(), bytes.escape_ascii())?;
    }
    Ok(expressions)
}
