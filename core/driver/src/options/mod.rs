//! Command lines, for every tool: words in, [`Argument`]s out.
//!
//! A word is matched against the spellings in the [table]: an exact one first, else the longest prefix that
//! takes a value. What matches nothing is an error that offers the nearest spelling.

mod completions;
mod help;
mod keys;
mod response_file;
mod table;
#[cfg(test)]
mod tests;
mod utilities;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub(crate) use completions::completions;
use embcc_base::nearest;
pub(crate) use help::{help, version};
pub(crate) use keys::*;
pub(crate) use response_file::expand_response_files;
pub(crate) use utilities::{DumpKey, EditKey, ListKey, SymbolEdit};

use crate::session::Failure;

/// A program of the toolchain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Compiler,
    Assembler,
    Linker,
    Archiver,
    Reader,
    Packer,
    Mapper,
    Debugger,
    Verifier,
    Lister,
    Sizer,
    Copier,
    Stripper,
    Dumper,
}

impl Tool {
    const ALL: &[Self] = &[
        Self::Compiler,
        Self::Assembler,
        Self::Linker,
        Self::Archiver,
        Self::Reader,
        Self::Packer,
        Self::Mapper,
        Self::Debugger,
        Self::Verifier,
        Self::Lister,
        Self::Sizer,
        Self::Copier,
        Self::Stripper,
        Self::Dumper,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Compiler => "embcc",
            Self::Assembler => "embas",
            Self::Linker => "embld",
            Self::Archiver => "embar",
            Self::Reader => "embread",
            Self::Packer => "embpack",
            Self::Mapper => "embmap",
            Self::Debugger => "embdbg",
            Self::Verifier => "embcc verify",
            Self::Lister => "embcc-nm",
            Self::Sizer => "embcc-size",
            Self::Copier => "embcc-objcopy",
            Self::Stripper => "embcc-strip",
            Self::Dumper => "embcc-objdump",
        }
    }

    /// Whether it stands in for one of GNU's binary utilities, which read `-ab` as `-a -b`.
    pub(crate) fn is_utility(self) -> bool {
        matches!(self, Self::Lister | Self::Sizer | Self::Copier | Self::Stripper | Self::Dumper)
    }
}

struct Group {
    title: &'static str,
    rows: &'static [Row],
}

struct Row {
    tools: &'static [Tool],
    native: &'static [&'static str],
    gnu: &'static [&'static str],
    key: Key,
    text: &'static str,
}

impl Row {
    fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.gnu.iter().chain(self.native).copied()
    }
}

/// A word of a command line, or an option with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Input(String),
    /// `value` is empty for an option that takes none.
    Option {
        key: Key,
        value: String,
    },
}

impl Argument {
    pub(crate) fn as_input(&self) -> Option<&str> {
        if let Self::Input(word) = self { Some(word) } else { None }
    }
}

/// The value of the last option that means `wanted`, if there is one.
pub(crate) fn last_value(arguments: &[Argument], wanted: Key) -> Option<&str> {
    arguments.iter().rev().find_map(|argument| match argument {
        Argument::Option { key, value } if *key == wanted => Some(value.as_str()),
        _ => None,
    })
}

fn groups() -> impl Iterator<Item = &'static Group> {
    table::GROUPS.iter().chain(utilities::GROUPS)
}

fn spellings(tool: Tool) -> impl Iterator<Item = (&'static str, &'static Row)> {
    let rows = groups().flat_map(|group| group.rows).filter(move |row| row.tools.contains(&tool));
    rows.flat_map(|row| row.spellings().map(move |spelling| (spelling, row)))
}

/// The part of a spelling that is typed as it stands.
fn literal_part(spelling: &str) -> &str {
    spelling.split([' ', '<']).next().unwrap_or(spelling)
}

/// How `word` matches a spelling.
struct Match {
    row: &'static Row,
    /// How much of the word is the option's name.
    length: usize,
    takes_value: bool,
    value_may_follow: bool,
}

fn best_match(tool: Tool, word: &str) -> Option<Match> {
    let matches = spellings(tool).filter_map(|(spelling, row)| {
        let length =
            spelling.bytes().zip(word.bytes()).take_while(|(a, b)| a == b && !b" <".contains(a)).count();
        let (takes_value, value_may_follow) = match spelling.as_bytes().get(length) {
            None if length == word.len() => (false, false),
            Some(b' ') => (true, true),
            Some(b'<') => (true, false),
            _ => return None,
        };
        Some(Match { row, length, takes_value, value_may_follow })
    });
    matches.max_by_key(|found| (found.length, !found.takes_value))
}

/// Whether `word` is a long option whose value is the next word.
fn lacks_its_value(tool: Tool, word: &str) -> bool {
    word.starts_with("--")
        && spellings(tool).all(|(spelling, _)| spelling != word)
        && spellings(tool)
            .any(|(spelling, _)| spelling.strip_prefix(word).is_some_and(|rest| rest.starts_with('=')))
}

/// GNU ld takes a long option after one dash or two. This is `word` with the other number, if the table has only
/// that. `-l` and `-o` always start a value.
fn with_other_dashes(tool: Tool, word: &str) -> Option<String> {
    let is_listed = |word: &str| {
        let name = word.split('=').next();
        spellings(tool).any(|(spelling, _)| spelling.split([' ', '<', '=']).next() == name)
    };
    let other = match word.as_bytes() {
        _ if tool != Tool::Linker => return None,
        [b'-', b'-', _, _, ..] => word[1..].into(),
        [b'-', first, _, ..] if !b"-lLo".contains(first) => format!("-{word}"),
        _ => return None,
    };
    (!is_listed(word) && is_listed(&other)).then_some(other)
}

/// Reads the words of `tool`. Ignored options are dropped and refused ones are errors.
pub(crate) fn parse(tool: Tool, words: Vec<String>) -> Result<Vec<Argument>, Failure> {
    Ok(parse_with_spellings(tool, &words)?.1)
}

/// Like [`parse`], after a list of the words that spell each argument.
pub(crate) fn parse_with_spellings(
    tool: Tool,
    all: &[String],
) -> Result<(Vec<&[String]>, Vec<Argument>), Failure> {
    let (mut spelt, mut arguments) = (Vec::with_capacity(all.len()), Vec::with_capacity(all.len()));
    let mut words = all.iter();
    while let Some(word) = words.next() {
        let start = all.len() - words.len() - 1;
        if !word.starts_with('-') || word == "-" {
            arguments.push(Argument::Input(word.clone()));
        } else {
            parse_option(tool, word, &mut words, &mut arguments)?;
        }
        spelt.resize(arguments.len(), &all[start..all.len() - words.len()]);
    }
    Ok((spelt, arguments))
}

/// Adds what `word` means to `arguments`. Its value may be the first of `rest`.
fn parse_option(
    tool: Tool,
    word: &str,
    rest: &mut core::slice::Iter<String>,
    arguments: &mut Vec<Argument>,
) -> Result<(), Failure> {
    let missing_value = |word: &str| Failure::Usage(format!("option '{word}' needs a value"));
    let mut add =
        |key, value| arguments.extend((key != Key::Ignored).then_some(Argument::Option { key, value }));
    let mut word = with_other_dashes(tool, word).unwrap_or_else(|| word.into());
    if lacks_its_value(tool, &word) {
        word = format!("{word}={}", rest.next().ok_or_else(|| missing_value(&word))?);
    }
    while tool.is_utility()
        && best_match(tool, &word).is_none()
        && let Some(first) = word.get(..2).and_then(|letter| best_match(tool, letter))
        && first.row.key != Key::Refused
    {
        add(first.row.key, String::new());
        word.remove(1);
    }
    let found = best_match(tool, &word).ok_or_else(|| unknown_option(tool, &word))?;
    if found.row.key == Key::Refused {
        return Err(Failure::Usage(format!("option '{word}' is refused: {}", found.row.text)));
    }
    let value = match &word[found.length..] {
        "" if found.value_may_follow => rest.next().map_or("", String::as_str),
        joined => joined,
    };
    if value.is_empty() && found.takes_value {
        return Err(missing_value(&word));
    }
    add(found.row.key, value.into());
    Ok(())
}

fn unknown_option(tool: Tool, word: &str) -> Failure {
    let name = word.find('=').map_or(word, |equals| &word[..=equals]);
    let usable = || {
        spellings(tool).filter(|(_, row)| row.key != Key::Refused).map(|(spelling, _)| literal_part(spelling))
    };
    let suggestion = nearest(word.as_bytes(), usable()).or_else(|| nearest(name.as_bytes(), usable()));
    Failure::Usage(match suggestion {
        Some(suggestion) => format!("unknown option '{word}'; did you mean '{suggestion}'?"),
        None => format!("unknown option '{word}'"),
    })
}
