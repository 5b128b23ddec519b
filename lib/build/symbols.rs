//! Which symbols a member defines.
//!
//! No C compiler exists yet when this runs, so symbols are found by the shape of lines:
//!
//! - in assembly, `.globl NAME`;
//! - in C, a definition that starts in the first column and is not `static` (under its `__asm__`
//!   label, if it has one), or `#define EXPORTED NAME` before a header that defines `EXPORTED`,
//!   or the first argument of one of `aeabi_float.h`'s macros.

pub fn assembly_symbol(line: &str) -> Option<&str> {
    line.trim().strip_prefix(".globl").map(str::trim)
}

/// The two parts of the name that this line of a runtime template defines.
pub fn name_around_mode(line: &str) -> Option<(&str, &str)> {
    if matches!(first_word(line), "" | "static") {
        return None;
    }
    line.split_once("MODE(")?.1.split_once(')')?.0.split_once(", ")
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn first_word(text: &str) -> &str {
    text.split(|character| !is_identifier_character(character)).next().unwrap_or_default()
}

/// The external symbol whose definition starts on this line.
pub fn c_symbol(line: &str) -> Option<&str> {
    if let Some(name) = line.strip_prefix("#define EXPORTED ") {
        return Some(name);
    }
    let line = line.split("//").next()?.trim_end();
    let line = match first_word(line) {
        "" | "static" | "typedef" | "enum" | "_Static_assert" => return None,
        "extern" => return last_word(line.split_once(" __attribute__((weak, alias(")?.0),
        "ARITHMETIC" | "COMPARISON" | "CONVERSION" => return Some(first_word(line.split_once('(')?.1)),
        "__attribute__" => line.split_once(")) ")?.1,
        _ => line,
    };
    let (before, after) = line.split_at(line.find(['(', '[', '=', ';'])?);
    if let Some(pointer) = after.strip_prefix("(*") {
        return Some(first_word(pointer));
    }
    let is_prototype = after.starts_with('(') && line.ends_with(';');
    match last_word(before)? {
        _ if is_prototype => None,
        "NAME" => Some(first_word(&after[1..])),
        name => Some(name),
    }
}

/// The name that a one-line prototype with an `__asm__` label gives to a function.
pub fn assembler_name<'a>(function: &str, source: &'a str) -> Option<&'a str> {
    let mut labelled = source.lines().filter_map(|line| line.split_once(") __asm__(\""));
    let (_, label) = labelled.find(|(prototype, _)| c_symbol(prototype) == Some(function))?;
    Some(first_word(label))
}

fn last_word(text: &str) -> Option<&str> {
    text.trim_end().rsplit(|character| !is_identifier_character(character)).next()
}
