//! A record as text. `docs/reproducible-builds.md` specifies the format; records are kept for years, so any
//! change to it needs a new number, and the old one must still be read.
//!
//! A line is a keyword and words. The last line holds a checksum of the others, which tells a damaged record
//! from a build that differs.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::iter::Peekable;

use embcc_obj::outline::PieceKind;

use super::difference::{SHORT_HASH_DIGITS, Summary};
use super::{Output, Record, hash};
use crate::options::Tool;

const MAGIC: &str = "embcc-record";
const FORMAT: &str = "1";
const HASH_DIGITS: usize = 64;
/// Stands for no target, or no date.
const NONE: &str = "none";
const TOOLS: [Tool; 5] = [Tool::Compiler, Tool::Linker, Tool::Assembler, Tool::Archiver, Tool::Packer];
const PIECE_KINDS: [PieceKind; 3] = [PieceKind::Section, PieceKind::Segment, PieceKind::Member];

pub(super) fn write(record: &Record) -> String {
    let mut lines = Vec::new();
    let mut add = |indent: &str, keyword: &str, words: &[&str]| {
        let words: String = words.iter().map(|word| format!(" {}", quote(word))).collect();
        lines.push(format!("{indent}{keyword}{words}"));
    };
    add("", MAGIC, &[FORMAT]);
    add("", "toolchain", &[&record.version, &record.identity]);
    add("", "tool", &[record.tool.name()]);
    add("", "target", &[record.target.as_deref().unwrap_or(NONE)]);
    add("", "date", &[&record.date.map_or(NONE.into(), |date| date.to_string())]);
    for words in &record.arguments {
        add("", "argument", &Vec::from_iter(words.iter().map(String::as_str)));
    }
    record.inputs.iter().for_each(|(path, hash)| add("", "input", &[hash, path]));
    for Output { path, hash, pieces } in &record.outputs {
        add("", "output", &[hash, path]);
        pieces.iter().for_each(|Summary { kind, name, hash }| add("  ", kind.word(), &[hash, name]));
    }
    record.printed.iter().for_each(|hash| add("", "printed", &[hash]));
    format!("{}\nend {}\n", lines.join("\n"), checksum(lines.iter().map(|line| line.trim_start())))
}

fn checksum<'text>(lines: impl Iterator<Item = &'text str>) -> String {
    hash(lines.flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())[..SHORT_HASH_DIGITS].into()
}

fn quote(word: &str) -> String {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte)) {
        return word.into();
    }
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        // Controls, and what is invisible or reorders the text around it.
        ..='\x1f'
        | '\x7f'..='\u{a0}'
        | '\u{2000}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}'
        | '\u{205f}'..='\u{206f}'
        | '\u{feff}' => letter.escape_unicode().to_string(),
        _ => letter.to_string(),
    };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}

fn split(mut line: &str) -> Result<Vec<String>, &'static str> {
    let mut words = Vec::new();
    while !line.is_empty() {
        let (word, rest) = match line.strip_prefix('"') {
            Some(quoted) => unquote(quoted)?,
            None => {
                let (word, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
                (word.into(), rest)
            }
        };
        words.push(word);
        line = rest.trim_start_matches(' ');
    }
    Ok(words)
}

/// The word that starts `text`, after its opening quote, and the rest of the line.
fn unquote(mut text: &str) -> Result<(String, &str), &'static str> {
    let mut word = String::new();
    loop {
        let (plain, rest) = text.split_at(text.find(['"', '\\']).ok_or("a quote must be closed")?);
        word += plain;
        let Some(escape) = rest.strip_prefix('\\') else { return Ok((word, &rest[1..])) };
        let (letter, rest) = unescape(escape).ok_or(r#"a backslash must start \", \\ or \u{HEX}"#)?;
        word.push(letter);
        text = rest;
    }
}

fn unescape(text: &str) -> Option<(char, &str)> {
    if let Some(letter @ ('"' | '\\')) = text.chars().next() {
        return Some((letter, &text[1..]));
    }
    let (digits, rest) = text.strip_prefix("u{")?.split_once('}')?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}

/// The rule that a record breaks.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Damage {
    pub(super) line: usize,
    pub(super) rule: String,
}

/// Hands out the lines that are neither blank nor comments, with their numbers.
struct Reader<'text, Lines: Iterator<Item = (usize, &'text str)>> {
    lines: Peekable<Lines>,
    line: usize,
}

impl<'text, Lines: Iterator<Item = (usize, &'text str)>> Reader<'text, Lines> {
    fn damage(&self, rule: impl Into<String>) -> Damage {
        Damage { line: self.line, rule: rule.into() }
    }

    /// The words of the next line, if it has this keyword.
    fn words(&mut self, keyword: &str) -> Result<Option<Vec<String>>, Damage> {
        let Some((line, text)) = self.lines.next_if(|(_, text)| text.split(' ').next() == Some(keyword))
        else {
            return Ok(None);
        };
        self.line = line;
        split(text[keyword.len()..].trim_start_matches(' ')).map(Some).map_err(|rule| self.damage(rule))
    }

    fn optional<const COUNT: usize>(&mut self, keyword: &str) -> Result<Option<[String; COUNT]>, Damage> {
        let words = self.words(keyword)?.map(<[String; COUNT]>::try_from).transpose();
        let plural = if COUNT == 1 { "" } else { "s" };
        words.map_err(|_| self.damage(format!("'{keyword}' must have {COUNT} word{plural} after it")))
    }

    fn required<const COUNT: usize>(&mut self, keyword: &str) -> Result<[String; COUNT], Damage> {
        self.optional(keyword)?.ok_or_else(|| match self.lines.next() {
            None => self.damage("a record must close with an 'end' line, so this one is cut short"),
            Some((line, text)) => {
                let found = text.split(' ').next().unwrap_or(text);
                Damage {
                    line,
                    rule: format!("'{found:.40}' is unknown or out of order; '{keyword}' must come next"),
                }
            }
        })
    }

    fn hash(&self, word: String, digits: usize) -> Result<String, Damage> {
        let is_valid =
            word.len() == digits && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        is_valid
            .then_some(word)
            .ok_or_else(|| self.damage(format!("a hash must be {digits} hexadecimal digits")))
    }

    fn piece(&mut self) -> Result<Option<Summary>, Damage> {
        for kind in PIECE_KINDS {
            if let Some([hash, name]) = self.optional(kind.word())? {
                return Ok(Some(Summary { kind, name, hash: self.hash(hash, SHORT_HASH_DIGITS)? }));
            }
        }
        Ok(None)
    }

    /// All but the first line and the last.
    fn record(&mut self) -> Result<Record, Damage> {
        let [version, identity] = self.required("toolchain")?;
        let [tool] = self.required("tool")?;
        let tool = TOOLS.into_iter().find(|known| known.name() == tool);
        let tool = tool.ok_or_else(|| {
            self.damage(format!("the tool must be one of {}", TOOLS.map(Tool::name).join(", ")))
        })?;
        let [target] = self.required("target")?;
        let target = Some(target).filter(|triple| triple != NONE);
        if tool == Tool::Compiler && target.is_none() {
            return Err(self.damage("a record of embcc must name its target"));
        }
        let [date] = self.required("date")?;
        let date = (date != NONE).then(|| date.parse()).transpose();
        let date = date.map_err(|_| self.damage("the date must be a count of seconds, or 'none'"))?;

        let (mut arguments, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(words) = self.words("argument")? {
            arguments.push(words);
        }
        while let Some([hash, path]) = self.optional("input")? {
            inputs.push((path, self.hash(hash, HASH_DIGITS)?));
        }
        while let Some([hash, path]) = self.optional("output")? {
            let hash = self.hash(hash, HASH_DIGITS)?;
            let pieces = core::iter::from_fn(|| self.piece().transpose()).collect::<Result<_, _>>()?;
            outputs.push(Output { path, hash, pieces });
        }
        let printed = self.optional("printed")?.map(|[hash]| self.hash(hash, HASH_DIGITS)).transpose()?;
        Ok(Record { version, identity, tool, target, date, arguments, inputs, outputs, printed })
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Record, Damage> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| Damage {
        line: 1,
        rule: "a record must be text in UTF-8, not UTF-16 or another encoding".into(),
    })?;
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let lines = (1..).zip(lines.map(str::trim_ascii));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let mut reader = Reader { lines: lines.clone().peekable(), line: 1 };
    let [format] = (reader.optional(MAGIC)?)
        .ok_or_else(|| reader.damage(format!("a record must start with '{MAGIC} {FORMAT}'")))?;
    if format != FORMAT {
        return Err(
            reader.damage(format!("the format must be {FORMAT}; format {format} needs a newer EmbCC"))
        );
    }
    let record = reader.record()?;
    let [stated] = reader.required("end")?;
    if let Some((line, _)) = reader.lines.next() {
        return Err(Damage { line, rule: "nothing may follow the 'end' line".into() });
    }
    if stated != checksum(lines.take_while(|(line, _)| *line < reader.line).map(|(_, text)| text)) {
        return Err(
            reader.damage("the checksum must match the lines above it, so one of them has been changed")
        );
    }
    Ok(record)
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use proptest::prelude::*;

    use super::*;

    fn sample(word: &str) -> Record {
        let piece = Summary { kind: PieceKind::Member, name: word.into(), hash: "0123456789abcdef".into() };
        Record {
            version: "0.1.0".into(),
            identity: hash(b"sources"),
            tool: Tool::Compiler,
            target: Some("x86_64-elf".into()),
            date: Some(86_400),
            arguments: vec![vec!["-o".into(), word.into()], vec![word.into()]],
            inputs: vec![(word.into(), hash(b"in"))],
            outputs: vec![Output { path: word.into(), hash: hash(b"out"), pieces: vec![piece] }],
            printed: Some(hash(b"printed")),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_word_survives(word in r#"([ \t\r\n"\\#u{}\x00\u{feff}\u{85}]|.){0,12}"#) {
            let text = write(&sample(&word));
            prop_assert_eq!(text.lines().count(), 12);
            prop_assert_eq!(read(text.as_bytes()), Ok(sample(&word)));
            let as_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n").trim_end());
            prop_assert_eq!(read(as_on_windows.as_bytes()), Ok(sample(&word)));
            prop_assert_eq!(read(text.replace('\n', "\r").as_bytes()), Ok(sample(&word)));
        }
    }

    #[test]
    fn no_damage_goes_unnoticed() {
        let record = sample("é \"a\"\n.c");
        let text = write(&record).into_bytes();
        for index in 0..text.len() - 1 {
            assert!(read(&text[..index]).is_err(), "cut at {index}");
            for byte in [b' ', b'"', b'\\', b'\n', b'#', b'0', 0xff] {
                let mut damaged = text.clone();
                damaged[index] = byte;
                assert!(read(&damaged).ok().is_none_or(|found| found == record), "{byte} at {index}");
            }
        }
    }
}
