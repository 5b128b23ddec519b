//! The options of `embcc` that choose warnings.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Position, Warning, nearest};

use crate::options::WarningKey;
use crate::session::{Failure, Session};
use crate::tools::values::count;
use crate::{Outcome, Warnings};

#[derive(Default)]
pub(super) struct DiagnosticOptions {
    /// Told of only once all options are read, since a later one may silence that.
    unknown_names: Vec<String>,
    /// Other compilers' warnings that were made errors, and so are relied on.
    idle_errors: Vec<String>,
}

impl DiagnosticOptions {
    pub(super) fn apply(
        &mut self,
        warnings: &mut Warnings,
        key: WarningKey,
        value: &str,
    ) -> Result<(), Failure> {
        match key {
            WarningKey::Silence => warnings.silenced = true,
            WarningKey::Enable(on) => {
                warnings.enabled.extend(value.split(',').filter_map(|name| self.setting(name, on)))
            }
            WarningKey::Named(name) => warnings.enabled.push((name.into(), true)),
            WarningKey::AllAreErrors(on) => warnings.are_errors = on,
            WarningKey::IsError(on) => {
                let setting = self.setting(value, on);
                if let Some((name, is_error)) = setting.clone().filter(|(name, _)| !is_analysed(name)) {
                    self.idle_errors.retain(|other| *other != name);
                    self.idle_errors.extend(is_error.then_some(name));
                }
                warnings.enabled.extend(setting.clone().filter(|_| on));
                warnings.errors.extend(setting);
            }
            WarningKey::NamedError(name) => self.apply(warnings, WarningKey::IsError(true), name)?,
            WarningKey::PedanticErrors => {
                warnings.enabled.push(("pedantic".into(), true));
                warnings.pedantic_errors = true;
            }
            WarningKey::InSystemHeaders(on) => warnings.in_system_headers = on,
            WarningKey::FatalErrors(on) => warnings.stop_at_first_error = on,
            WarningKey::MaxErrors => warnings.max_errors = count("-fmax-errors", value)?,
        }
        Ok(())
    }

    /// Turning off what does not exist does no harm, so that passes in silence.
    fn setting(&mut self, text: &str, is_on: bool) -> Option<(String, bool)> {
        let known = Warning::parse_name(text);
        self.unknown_names.extend((known.is_none() && is_on).then(|| text.into()));
        known.map(|(name, has_level)| (name.into(), is_on && has_level))
    }

    pub(super) fn report_unknown_names(
        &self,
        session: &mut Session,
        warnings: &Warnings,
    ) -> Result<(), Failure> {
        if self.unknown_names.is_empty() && self.idle_errors.is_empty() {
            return Ok(());
        }
        let mut context = warnings.context();
        let unknown = self.unknown_names.iter().map(|name| {
            let guess = nearest(name.as_bytes(), Warning::known_names());
            let advice = guess.map(|guess| format!("; did you mean '-W{guess}'?")).unwrap_or_default();
            format!("unknown warning '-W{name}'{advice}")
        });
        let idle = self
            .idle_errors
            .iter()
            .map(|name| format!("'-Werror={name}' has no effect: EmbCC never gives that warning"));
        for text in unknown.chain(idle) {
            context.diagnostics.report(Diagnostic::warning(
                Warning::UnknownWarningOption,
                Position::NONE,
                text,
            ));
        }
        session.accept(Outcome::new(Ok(()), &context, warnings, Vec::new())).map(drop)
    }
}

fn is_analysed(name: &str) -> bool {
    Warning::ALL.iter().any(|warning| warning.chosen(|other| (other == name).then_some(true)).is_some())
}
