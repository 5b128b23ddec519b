//! Which of the stages' diagnostics the user sees. Stages report every warning; the choice is made here.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, Severity, SourceMap};

use crate::message::{Message, Resolver};

/// The warnings that are off until they, or one of the groups beside them, are asked for.
const OFF_BY_DEFAULT: &[(&str, &[&str])] = &[("pedantic", &[]), ("pointer-sign", &["all", "pedantic"])];

/// Which problems are reported, and which warnings are errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warnings {
    /// `-w`: no warning is reported.
    pub silenced: bool,
    /// `-Werror`.
    pub are_errors: bool,
    /// `-pedantic-errors`: the warnings that ISO C demands are errors.
    pub pedantic_errors: bool,
    /// `-Wsystem-headers`.
    pub in_system_headers: bool,
    /// `-WNAME` (true) and `-Wno-NAME` (false), in order.
    pub enabled: Vec<(String, bool)>,
    /// `-Werror=NAME` (true) and `-Wno-error=NAME` (false), in order.
    pub errors: Vec<(String, bool)>,
    /// The most errors reported for one source; 0 reports all.
    pub max_errors: usize,
}

impl Default for Warnings {
    fn default() -> Self {
        Self {
            silenced: false,
            are_errors: false,
            pedantic_errors: false,
            in_system_headers: false,
            enabled: Vec::new(),
            errors: Vec::new(),
            max_errors: 20,
        }
    }
}

/// The last word on a warning: by its own name if there is one, else by a group's.
fn setting(settings: &[(String, bool)], name: &str, groups: &[&str]) -> Option<bool> {
    let last = |names: &[&str]| settings.iter().rfind(|(name, _)| names.contains(&name.as_str()));
    last(&[name]).or_else(|| last(groups)).map(|(_, value)| *value)
}

impl Warnings {
    /// `-pedantic`: whether extensions are worth looking for.
    pub(crate) fn is_pedantic(&self) -> bool {
        setting(&self.enabled, "pedantic", &[]) == Some(true)
    }

    /// How `diagnostic` is to be reported, if at all.
    fn severity(&self, diagnostic: &Diagnostic, sources: &SourceMap) -> Option<Severity> {
        if diagnostic.severity == Severity::Error {
            return Some(Severity::Error);
        }
        let name = diagnostic.option.unwrap_or_default();
        let groups = OFF_BY_DEFAULT.iter().find(|(off, _)| *off == name).map(|(_, groups)| *groups);
        let is_enabled = setting(&self.enabled, name, groups.unwrap_or_default()).unwrap_or(groups.is_none());
        // A system header's own `#warning` is meant for its users.
        let is_shown_there =
            self.in_system_headers || name == "cpp" || !sources.is_system(diagnostic.span.start);
        if self.silenced || !is_enabled || !is_shown_there {
            return None;
        }
        let by_default = self.are_errors || self.pedantic_errors && diagnostic.is_required;
        let is_error = setting(&self.errors, name, groups.unwrap_or_default()).unwrap_or(by_default);
        Some(if is_error { Severity::Error } else { Severity::Warning })
    }

    /// The messages for one unit's diagnostics.
    pub(crate) fn select(&self, diagnostics: &Diagnostics, sources: &SourceMap) -> Vec<Message> {
        let mut messages = Vec::new();
        let mut resolver = Resolver::new(sources);
        let mut errors = 0;
        for diagnostic in diagnostics.all() {
            let Some(severity) = self.severity(diagnostic, sources) else { continue };
            if severity == Severity::Error {
                if errors == self.max_errors && errors != 0 {
                    let text = format!(
                        "too many errors; only the first {errors} are shown (-fmax-errors=0 shows all)"
                    );
                    messages.push(Message::new(Severity::Error, text));
                    break;
                }
                errors += 1;
            }
            messages.push(Message { severity, ..resolver.message(diagnostic) });
        }
        messages
    }
}
