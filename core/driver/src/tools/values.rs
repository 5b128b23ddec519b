//! Reads the values of options: numbers, pairs, and choices among names.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::PrefixMap;
use embcc_targets::{TARGETS, Target};

use crate::Capabilities;
use crate::session::Failure;

fn is_not(word: &str, what: &str) -> Failure {
    Failure::Usage(format!("'{word}' is not {what}"))
}

/// Reads a number as a linker script would, which allows `0x100` and `64K`.
pub(super) fn number<Number: TryFrom<u64>>(word: &str, what: &str) -> Result<Number, Failure> {
    let number = embcc_link::parse_number(word.as_bytes()).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| is_not(word, what))
}

/// As in GNU ld, an address is hexadecimal with or without `0x`.
pub(super) fn address(word: &str) -> Result<u64, Failure> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    u64::from_str_radix(digits, 16).map_err(|_| is_not(word, "a hexadecimal address"))
}

pub(super) fn count(option: &str, value: &str) -> Result<usize, Failure> {
    let count: u16 = value
        .parse()
        .map_err(|_| Failure::Usage(format!("{option} takes a count up to 65535, not '{value}'")))?;
    Ok(count.into())
}

/// `value` does not have the shape that `form` shows.
pub(super) fn malformed(value: &str, form: &str) -> Failure {
    is_not(value, &format!("of the form {form}"))
}

/// What stands before and after the first equals sign.
pub(super) fn pair<'a>(value: &'a str, form: &str) -> Result<(&'a str, &'a str), Failure> {
    value.split_once('=').ok_or_else(|| malformed(value, form))
}

/// Takes `OLD=NEW`. As in GCC, only the old part may hold an equals sign.
pub(crate) fn add_prefix(map: &mut PrefixMap, value: &str) -> Result<(), Failure> {
    let malformed = || Failure::Usage(format!("a prefix map is written OLD=NEW, not '{value}'"));
    value.rsplit_once('=').map(|(old, new)| map.add(old, new)).ok_or_else(malformed)
}

pub(super) fn choose<Choice: Copy>(
    what: &str,
    name: &str,
    choices: &[(&[&str], Choice)],
) -> Result<Choice, Failure> {
    position(what, name, &mut choices.iter().map(|(names, _)| *names)).map(|index| choices[index].1)
}

/// The part of [`choose`] that is the same for every type.
fn position(what: &str, name: &str, lists: &mut dyn Iterator<Item = &[&str]>) -> Result<usize, Failure> {
    let lists = Vec::from_iter(lists);
    let found = lists.iter().position(|names| names.contains(&name));
    found.ok_or_else(|| Failure::unknown(what, name, lists.concat().into_iter()))
}

pub(super) fn target(triple: &str) -> Result<&'static Target, Failure> {
    let triples = TARGETS.iter().map(|target| target.triple);
    Target::named(triple).ok_or_else(|| Failure::unknown("target", triple, triples))
}

pub(super) fn capability(name: &str) -> Result<Capabilities, Failure> {
    let choices = Capabilities::DECLARABLE.iter().copied();
    Capabilities::named(name.as_bytes()).ok_or_else(|| Failure::unknown("capability", name, choices))
}
