//! Version scripts, which say what a shared library offers and under which version.
//!
//! A name without wildcards beats one with, and a lone `*` comes last. Among equals, `global` beats `local`.

use alloc::vec::Vec;

use embcc_base::{Diagnostic, HashMap};

use super::Pattern;
use super::parser::Parser;
use super::scanner::{Parsed, Spelling};

pub struct Version {
    /// Empty in a script that only chooses symbols.
    pub name: Vec<u8>,
    pub parents: Vec<Vec<u8>>,
    /// Its patterns, each with whether it is global.
    patterns: Vec<(Pattern, bool)>,
}

/// The index of a symbol's version, or `None` for a local symbol.
type Choice = Option<usize>;

#[derive(Default)]
pub struct Versions {
    all: Vec<Version>,
    exact: HashMap<Vec<u8>, Choice>,
    /// With whether the pattern is more than a `*`.
    wild: Vec<(Pattern, bool, Choice)>,
    /// The index of the version for symbols that are given none.
    default: Option<usize>,
}

impl Versions {
    pub fn named(&self) -> impl Iterator<Item = &Version> {
        self.all.iter().filter(|version| !version.name.is_empty())
    }

    fn choice(&self, symbol: &[u8]) -> Option<Choice> {
        self.exact.get(symbol).copied().or_else(|| {
            let matching = self.wild.iter().filter(|(pattern, ..)| pattern.matches(symbol));
            matching
                .map(|(_, is_particular, choice)| (*is_particular, *choice))
                .max()
                .map(|(_, choice)| choice)
        })
    }

    /// A symbol whose version is `stated` in its object is judged by that version's patterns alone.
    pub fn is_local(&self, symbol: &[u8], stated: Option<&[u8]>) -> bool {
        let Some(stated) = stated else { return self.choice(symbol) == Some(None) };
        let patterns =
            self.named().filter(|version| version.name == stated).flat_map(|version| &version.patterns);
        patterns.filter(|(pattern, _)| pattern.matches(symbol)).map(|(_, is_global)| *is_global).max()
            == Some(false)
    }

    pub fn of(&self, symbol: &[u8]) -> Option<&[u8]> {
        let chosen = self.choice(symbol).flatten().filter(|index| !self.all[*index].name.is_empty());
        Some(&self.all[chosen.or(self.default)?].name)
    }

    pub(super) fn add_default(&mut self, name: &str) {
        self.default = Some(self.all.len());
        self.all.push(Version { name: name.into(), parents: Vec::new(), patterns: Vec::new() });
    }

    fn add(&mut self, pattern: &[u8], choice: Choice) {
        if pattern.iter().any(|byte| b"*?[".contains(byte)) {
            self.wild.push((Pattern::new(pattern), pattern != b"*", choice));
        } else {
            let earlier = self.exact.entry_ref(pattern).or_default();
            *earlier = earlier.or(choice);
        }
    }
}

impl Parser<'_, '_, '_> {
    /// `NAME { … } PARENT;`
    pub(super) fn version(&mut self) -> Parsed<()> {
        let name =
            if self.scanner.sees("{") { &[] } else { self.scanner.word(Spelling::Section, "a version")? };
        let own = self.loader.script.versions.all.len();
        let (mut choice, mut depth, mut patterns) = (Some(own), 1, Vec::new());
        self.scanner.expect("{")?;
        while depth > 0 {
            if self.scanner.eat("}") {
                depth -= 1;
            } else if let Some(is_global) = self.scope_label() {
                choice = is_global.then_some(own);
            } else if self.scanner.eat_keyword("extern") {
                let start = self.scanner.position();
                if self.scanner.word(Spelling::Symbol, "a language")? != b"C" {
                    return Err(Diagnostic::error(
                        self.scanner.span_from(start),
                        "only the names of C can be matched",
                    ));
                }
                self.scanner.expect("{")?;
                depth += 1;
            } else if !self.scanner.eat(";") {
                let pattern = self.scanner.word(Spelling::Path, "a symbol")?;
                self.loader.script.versions.add(pattern, choice);
                patterns.push((Pattern::new(pattern), choice.is_some()));
            }
        }
        let mut parents = Vec::new();
        while !self.scanner.eat(";") {
            parents.push(self.scanner.word(Spelling::Section, "';'")?.into());
        }
        self.loader.script.versions.all.push(Version { name: name.into(), parents, patterns });
        Ok(())
    }

    fn scope_label(&mut self) -> Option<bool> {
        let mut ahead = self.scanner;
        let is_global = ahead.eat_keyword("global");
        let is_label = (is_global || ahead.eat_keyword("local")) && ahead.eat(":");
        is_label.then(|| self.scanner = ahead).map(|()| is_global)
    }
}
