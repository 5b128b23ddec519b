//! Finds code that knows what it must not: which machine it builds for, and in the core, anything of its host.
//!
//! Rust is read as tokens, so comments, messages and tests may say what they like. A machine shows as an identifier
//! such as `EM_ARM`, as a string of one word such as a triple, or as a number that a `machine` is compared with.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use embcc_targets::Architecture;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::is_in;
use crate::folders::{self, repository};

/// Where machines are at home. Two hosts are themselves for one machine.
const MAY_KNOW_MACHINES: &[&str] =
    &["core/arch", "targets", "core/driver/src/machines.rs", "hosts/emblink", "hosts/embrun"];

/// How the names of machines start, beyond those in the database of targets.
const OTHER_STEMS: &[&str] = &["amd64", "arm64", "atmega", "cortex", "i386", "rv32", "rv64", "thumbv", "x86"];

const HOST_PROPERTIES: &[&str] =
    &["target_arch", "target_os", "target_endian", "to_ne_bytes", "from_ne_bytes", "NativeEndian"];
/// How the names of types start that let a `static` change.
const MUTABLE_TYPES: &[&str] = &["Atomic", "Lazy", "Mutex", "Once", "RwLock", "SpinMutex"];

/// A token's text and its line. Brackets are left out.
type Token = (String, usize);

pub fn check_crate(folder: &Path) -> Result<()> {
    let (root, mut faults) = (repository(""), Vec::new());
    for file in folders::files_below(&root.join(folder).join("src"), "rs")? {
        let path = file.strip_prefix(&root)?;
        if path.iter().any(|part| part == "tests" || part == "tests.rs") {
            continue;
        }
        let tokens = tokens_of(&folders::read_text(&file)?)?;
        let mut report =
            |(text, line): &Token, fault| faults.push(format!("{}:{line}: {text} {fault}", path.display()));
        if !is_in(path, &["hosts"]) {
            host_knowledge(&tokens)
                .for_each(|token| report(token, "depends on the host, or outlives a call"));
        }
        if !is_in(path, MAY_KNOW_MACHINES) {
            machine_knowledge(&tokens)
                .for_each(|token| report(token, "names a machine; ask the target a question"));
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

/// A file of the C library may test a machine's macros only if its path names such a machine.
pub fn check_library() -> Result<()> {
    let (root, stems, mut faults) = (repository(""), stems(), Vec::new());
    for extension in ["c", "h", "s", "S"] {
        for file in folders::files_below(&repository("lib"), extension)? {
            let path = file.strip_prefix(&root)?.display().to_string();
            if path.split(['/', '_']).any(|part| starts_with_any(part, &stems)) {
                continue;
            }
            let text = folders::read_text(&file)?;
            let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let macros = words
                .filter(|word| word.strip_prefix("__").is_some_and(|rest| starts_with_any(rest, &stems)));
            faults.extend(
                macros.map(|name| format!("{path}: {name} names a machine; let its folder override this")),
            );
        }
    }
    ensure!(faults.is_empty(), faults.join("\n"));
    Ok(())
}

fn stems() -> Vec<&'static str> {
    Architecture::all().map(|machine| machine.name).chain(OTHER_STEMS.iter().copied()).collect()
}

fn starts_with_any(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem)))
}

fn tokens_of(source: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    flatten(source.parse().map_err(|error| anyhow!("cannot read Rust: {error}"))?, &mut tokens);
    Ok(tokens)
}

/// Leaves out documentation, and each item that is marked `#[cfg(test)]`.
fn flatten(stream: TokenStream, tokens: &mut Vec<Token>) {
    let mut trees = stream.into_iter();
    let ends_item = |tree: &TokenTree| match tree {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    };
    while let Some(tree) = trees.next() {
        let TokenTree::Group(group) = tree else {
            tokens.push((tree.to_string(), tree.span().start().line));
            continue;
        };
        let is_attribute = tokens.last().is_some_and(|(text, _)| text == "#" || text == "!");
        match (is_attribute && group.delimiter() == Delimiter::Bracket).then(|| group.stream().to_string()) {
            Some(text) if text.starts_with("doc =") => {}
            Some(text) if text == "cfg (test)" => drop(trees.find(ends_item)),
            _ => flatten(group.stream(), tokens),
        }
    }
}

/// The tokens for which `is_wanted` holds, given the text of each and all that follow it.
fn select(tokens: &[Token], is_wanted: impl Fn(&str, &[Token]) -> bool) -> impl Iterator<Item = &Token> {
    (0..tokens.len()).filter(move |&at| is_wanted(&tokens[at].0, &tokens[at + 1..])).map(|at| &tokens[at])
}

fn starts(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.iter().take(texts.len()).map(|token| token.0.as_str()).eq(texts.iter().copied())
}

fn host_knowledge(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    select(tokens, |text, rest| match text {
        "extern" => starts(rest, &["crate", "std"]),
        // A lifetime has no name and colon after it.
        "static" if rest.get(1).is_some_and(|(text, _)| text == ":") && !starts(&rest[1..], &[":", ":"]) => {
            let mut of_type = rest.iter().map(|(text, _)| text).take_while(|text| *text != "=");
            of_type.any(|text| MUTABLE_TYPES.iter().any(|start| text.starts_with(start)))
        }
        _ => HOST_PROPERTIES.contains(&text),
    })
}

fn machine_knowledge(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let stems = stems();
    let formats = Architecture::all().flat_map(|machine| machine.files.format_names);
    let formats = Vec::from_iter(formats.map(|(name, _)| *name));
    select(tokens, move |text, rest| {
        if let Some((_, quoted)) = text.split_once('"') {
            let word = quoted.trim_end_matches(['"', '#']).trim_start_matches('_');
            return !word.contains(' ') && starts_with_any(word, &stems) || formats.contains(&word);
        }
        let is_compared = starts(rest, &["=", "="]) || starts(rest, &["!", "="]);
        let is_number = |(text, _): &Token| text.starts_with(|first: char| first.is_ascii_digit());
        // A branch has arms too.
        let is_meant = |word: &str| !word.to_lowercase().starts_with("arm") || word.starts_with("ARM");
        text.starts_with("EM_")
            || text.ends_with("machine") && is_compared && rest.get(2).is_some_and(is_number)
            || text.split('_').any(|word| starts_with_any(word, &stems) && is_meant(word))
            || text.ends_with("arm") && (text.starts_with("is_") || starts(rest, &[":", ":"]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(source: &str) -> usize {
        let tokens = tokens_of(source).unwrap();
        machine_knowledge(&tokens).count() + host_knowledge(&tokens).count()
    }

    #[test]
    fn each_way_of_knowing_is_found() {
        for source in [
            "match machine { elf::EM_MIPS => {} }",
            "kind == R_ARM_ABS32",
            "file.format.machine != 40",
            "Architecture::Riscv64",
            "target.triple.starts_with(\"thumbv6m\")",
            "target.architecture.name == \"arm\"",
            "has_macro(b\"__AVR__\")",
            "format == \"elf32-littlearm\"",
            "use embcc_targets::arm::Features;",
            "extern crate std;",
            "static COUNT: core::sync::atomic::AtomicU32 = new();",
            "#[cfg(target_os = \"linux\")] fn f() {}",
            "#[cfg(test)] mod tests; fn f() { word.to_ne_bytes() }",
        ] {
            assert_eq!(count(source), 1, "{source}");
        }
    }

    #[test]
    fn comments_messages_and_tests_are_free() {
        for source in [
            "/// avr\nfn f() {} // EM_ARM",
            "error(\"x86 code is not supported\")",
            "fn f(arms: &[Arm], arm: Block, lock: &'static Mutex<u8>) {}",
            "file.machine == target.architecture.elf_machine",
            "#[cfg(test)] mod tests { extern crate std; const TARGET: &str = \"x86_64-elf\"; }",
        ] {
            assert_eq!(count(source), 0, "{source}");
        }
    }
}
