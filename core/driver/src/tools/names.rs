//! The names under which one program stands in for GCC and its binary utilities.
//!
//! A name is a tool, perhaps after a target and before a version: `cc`, `avr-size`, `arm-none-eabi-gcc-12`. It is
//! turned into the words that make `embcc` do the same.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_targets::Target;

use super::cc::is_for_assembler;
use crate::options::{Tool, parse_with_spellings};

/// What is installed for each target. The longer of two with one ending comes first.
const GNU_TOOLS: [&str; 15] = [
    "gcc-ar",
    "gcc-nm",
    "gcc-ranlib",
    "gcc",
    "cc",
    "cpp",
    "ar",
    "ranlib",
    "as",
    "ld",
    "objcopy",
    "objdump",
    "size",
    "nm",
    "strip",
];
/// EmbCC's own programs, each of which is also a first word of `embcc`.
const OWN_TOOLS: [&str; 7] = ["ar", "as", "dbg", "ld", "map", "pack", "read"];

/// The names of the tools for a target, or without one, for the default target.
pub fn gnu_names(prefix: Option<&str>) -> impl Iterator<Item = String> {
    GNU_TOOLS.iter().map(move |tool| prefix.map_or(String::from(*tool), |prefix| format!("{prefix}-{tool}")))
}

/// The names that replace no program of GNU's.
pub fn own_names() -> impl Iterator<Item = String> {
    let utilities =
        ["ar", "ranlib", "objcopy", "objdump", "size", "nm", "strip"].map(|tool| format!("embcc-{tool}"));
    OWN_TOOLS.iter().map(|tool| format!("emb{tool}")).chain(utilities).chain(["embcc".into()])
}

/// The words for [`embcc`](super::embcc) that do what the program called `name` does with `words`.
pub fn words_under_name(name: &str, words: Vec<String>) -> Vec<String> {
    let is_version = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let name = name.rsplit_once('-').filter(|(_, end)| is_version(end)).map_or(name, |(start, _)| start);
    if let Some(tool) = name.strip_prefix("emb").filter(|tool| OWN_TOOLS.contains(tool)) {
        return [tool.into()].into_iter().chain(words).collect();
    }
    let split = |tool: &&'static str| match name.strip_suffix(tool)? {
        "" | "embcc-" => Some((None, *tool)),
        start => Some((Some(start.strip_suffix('-')?), *tool)),
    };
    let Some((prefix, tool)) = GNU_TOOLS.iter().find_map(split) else { return words };
    // A board knows its own target, which for RISC-V may be of the other width.
    let names_board = words.iter().any(|word| word.starts_with("--board"));
    let target = prefix.filter(|_| !names_board).map(|prefix| format!("--target={prefix}"));
    let is_hosted =
        prefix.is_none_or(|prefix| Target::named(prefix).is_some_and(|it| it.multiarch().is_some()));
    let names_machine = words.iter().any(|word| word.starts_with("--target"));
    let library = if is_hosted { "--libc=system" } else { "--libc=auto" };
    let library = (!names_board && !names_machine).then(|| String::from(library));
    let for_target =
        |start: &[&str]| Vec::from_iter(start.iter().map(|word| String::from(*word)).chain(target.clone()));
    match tool.trim_start_matches("gcc-") {
        "gcc" | "cc" => {
            // Scripts look for `TRIPLE-ar` by the answer, and autoconf knows only GCC's triples.
            let answer = prefix.filter(|_| !names_board && !names_machine);
            let words = words.into_iter().map(|word| match answer {
                Some(prefix) if word == "-dumpmachine" => format!("--print-target={prefix}"),
                _ => word,
            });
            for_target(&[]).into_iter().chain(library).chain(words).collect()
        }
        "cpp" => as_filter([for_target(&["-E", "-x", "c"]), Vec::from_iter(library), words].concat(), true),
        "as" => {
            let mut is_value = false;
            let spelt = words.into_iter().flat_map(|word| {
                let is_own = core::mem::replace(&mut is_value, word == "--defsym") || is_for_assembler(&word);
                is_own.then(|| String::from("-Xassembler")).into_iter().chain([word])
            });
            as_filter(
                [for_target(&["-c", "-x", "assembler", "-o", "a.out"]), spelt.collect()].concat(),
                false,
            )
        }
        tool => [tool.into()].into_iter().chain(words).collect(),
    }
}

/// Has a command without a file read standard input. For `cpp`, a second file is the output.
fn as_filter(mut words: Vec<String>, second_is_output: bool) -> Vec<String> {
    // A fault is reported when the command runs.
    let Ok((spellings, arguments)) = parse_with_spellings(Tool::Compiler, &words) else { return words };
    let files = spellings.iter().zip(&arguments).filter(|(_, argument)| argument.as_input().is_some());
    let files = Vec::from_iter(files.filter_map(|(spelling, _)| words.element_offset(&spelling[0])));
    match files[..] {
        [] => words.push("-".into()),
        // What a response file holds is not known yet.
        [_, output] if second_is_output && !words.iter().any(|word| word.starts_with('@')) => {
            words.insert(output, "-o".into())
        }
        _ => {}
    }
    words
}
