//! The names under which one program stands in for GCC and its binary utilities.
//!
//! A name is a tool, perhaps after a target and before a version: `cc`, `avr-size`, `arm-none-eabi-gcc-12`. It is
//! turned into the words that make `embcc` do the same.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_targets::Target;

use super::cc::is_for_assembler;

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
    let library = (is_hosted && !names_board && !names_machine).then(|| String::from("--libc=system"));
    let for_target =
        |start: &[&str]| Vec::from_iter(start.iter().map(|word| String::from(*word)).chain(target.clone()));
    let has_input = |words: &[String]| {
        let is_value =
            |index: usize| index > 0 && ["-o", "-I", "-D", "-U", "--defsym"].contains(&&*words[index - 1]);
        (0..words.len())
            .any(|index| (words[index] == "-" || !words[index].starts_with('-')) && !is_value(index))
    };
    let standard_input = Vec::from_iter((!has_input(&words)).then(|| String::from("-")));
    match tool.trim_start_matches("gcc-") {
        "gcc" | "cc" => [for_target(&[]), Vec::from_iter(library), words].concat(),
        "cpp" => [for_target(&["-E", "-x", "c"]), Vec::from_iter(library), words, standard_input].concat(),
        "as" => {
            let mut is_value = false;
            let spelt = words.into_iter().flat_map(|word| {
                let is_own = core::mem::replace(&mut is_value, word == "--defsym") || is_for_assembler(&word);
                is_own.then(|| String::from("-Xassembler")).into_iter().chain([word])
            });
            [for_target(&["-c", "-x", "assembler", "-o", "a.out"]), spelt.collect(), standard_input].concat()
        }
        tool => [tool.into()].into_iter().chain(words).collect(),
    }
}
