//! The make rules of `-M` and its relatives: where they go, and how file names are escaped in them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::HashSet;

use crate::options::{DependencyKey, Listed};
use crate::session::Failure;

const LINE_WIDTH: usize = 76;

#[derive(Default)]
pub(super) struct RuleOptions {
    /// `None` when no rule is wanted.
    pub(super) listed: Option<Listed>,
    /// Whether the rule takes the place of the usual output.
    pub(super) only: bool,
    pub(super) file: Option<String>,
    /// Already escaped.
    targets: Vec<String>,
    phony: bool,
}

impl RuleOptions {
    pub(super) fn apply(&mut self, key: DependencyKey, value: String) -> Result<(), Failure> {
        match key {
            DependencyKey::Only(listed) => (self.listed, self.only) = (Some(listed), true),
            DependencyKey::Also(listed) => self.listed = Some(listed),
            DependencyKey::AlsoToFile(listed) => (self.listed, self.file) = (Some(listed), Some(value)),
            DependencyKey::File => self.file = Some(value),
            DependencyKey::Target => self.targets.push(value),
            DependencyKey::QuotedTarget => self.targets.push(escape(&value)?),
            DependencyKey::Phony => self.phony = true,
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), Failure> {
        if self.listed.is_none() && (self.file.is_some() || !self.targets.is_empty() || self.phony) {
            return Err(Failure::Usage("-MF, -MT, -MQ and -MP need one of -M, -MM, -MD and -MMD".into()));
        }
        Ok(())
    }

    pub(super) fn rule<'path>(
        &self,
        default_target: &str,
        sources: impl Iterator<Item = &'path str>,
        headers: impl Iterator<Item = &'path str>,
    ) -> Result<String, Failure> {
        let mut seen = HashSet::default();
        let sources: Vec<_> = sources.map(escape).collect::<Result<_, _>>()?;
        let headers: Vec<_> =
            headers.filter(|header| seen.insert(*header)).map(escape).collect::<Result<_, _>>()?;
        let targets = if self.targets.is_empty() { escape(default_target)? } else { self.targets.join(" ") };
        let mut rule = targets + ":";
        let mut line_start = 0;
        for prerequisite in sources.iter().chain(&headers) {
            if rule.len() - line_start + prerequisite.len() > LINE_WIDTH {
                rule += " \\\n";
                line_start = rule.len();
            }
            rule.extend([" ", prerequisite]);
        }
        rule.push('\n');
        if self.phony {
            rule.extend(headers.iter().flat_map(|header| [header, ":\n"]));
        }
        Ok(rule)
    }
}

/// Spells a path so that make reads it as one file name.
fn escape(path: &str) -> Result<String, Failure> {
    let path = path.strip_prefix("./").filter(|rest| !rest.starts_with('/')).unwrap_or(path);
    let mut escaped = String::with_capacity(path.len());
    let mut backslashes = 0;
    for character in path.chars() {
        match character {
            '\n' => {
                return Err(Failure::Error(format!(
                    "a make rule cannot name {path:?}, which holds a line break"
                )));
            }
            // Backslashes count only before a character that they could escape, and there they are doubled.
            ' ' | '\t' | '#' | ':' => escaped.extend(core::iter::repeat_n('\\', backslashes + 1)),
            '$' => escaped.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
