//! Which of the stages' diagnostics the user sees. The options set the first levels of the warnings, and the
//! choice is made at the end, when the pragmas that change them are all known.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, Diagnostic, Severity, Warning, WarningLevels, WarningPolicy, WarningSet};

use super::{Message, Resolver};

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
    /// `-Wfatal-errors`: nothing is reported after the first error.
    pub stop_at_first_error: bool,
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
            stop_at_first_error: false,
        }
    }
}

/// The last word on a name.
fn setting(settings: &[(String, bool)], name: &str) -> Option<bool> {
    settings.iter().rfind(|(other, _)| other == name).map(|(_, value)| *value)
}

impl Warnings {
    /// `-pedantic`: whether extensions are worth looking for.
    pub(crate) fn is_pedantic(&self) -> bool {
        setting(&self.enabled, Warning::Pedantic.name()) == Some(true)
    }

    /// What becomes of each warning before any pragma.
    pub(crate) fn levels(&self) -> WarningLevels {
        let mut levels = WarningLevels { enabled: WarningSet::DEFAULT, errors: WarningSet::EMPTY };
        if self.silenced {
            levels.enabled = WarningSet::EMPTY;
        } else if self.are_errors || !self.enabled.is_empty() || !self.errors.is_empty() {
            for &warning in Warning::ALL {
                let is_enabled = warning.chosen(|name| setting(&self.enabled, name));
                levels.enabled.set(warning, is_enabled.unwrap_or(WarningSet::DEFAULT.contains(warning)));
                let is_error = warning.chosen(|name| setting(&self.errors, name));
                // A newer compiler's option must not stop a build.
                levels.errors.set(
                    warning,
                    is_error.unwrap_or(self.are_errors && warning != Warning::UnknownWarningOption),
                );
            }
        }
        levels
    }

    /// The state for one unit or one link.
    pub(crate) fn context(&self) -> Context {
        let mut context = Context::default();
        context.diagnostics.policy = WarningPolicy::new(self.levels());
        context
    }

    /// How `diagnostic` is to be reported, if at all.
    fn severity(&self, diagnostic: &Diagnostic, context: &Context) -> Option<Severity> {
        let Some(warning) = diagnostic.option.filter(|_| diagnostic.severity == Severity::Warning) else {
            return Some(diagnostic.severity);
        };
        let (position, sources) = (diagnostic.span.start, &context.sources);
        // A system header's own `#warning` is meant for its users.
        let is_shown_there =
            self.in_system_headers || warning == Warning::Cpp || !sources.is_system(position);
        let severity = context.diagnostics.policy.severity(warning, position, sources)?;
        let is_demanded = self.pedantic_errors
            && diagnostic.is_required
            && warning.chosen(|name| setting(&self.errors, name)) != Some(false);
        (is_shown_there && !self.silenced).then_some(if is_demanded { Severity::Error } else { severity })
    }

    /// The messages for one unit's diagnostics.
    pub(crate) fn select(&self, context: &Context) -> Vec<Message> {
        let mut messages = Vec::new();
        let mut resolver = Resolver::new(&context.sources);
        let mut errors = 0;
        for diagnostic in context.diagnostics.all() {
            let Some(severity) = self.severity(diagnostic, context) else { continue };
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
            if self.stop_at_first_error && errors > 0 {
                break;
            }
        }
        messages
    }
}
