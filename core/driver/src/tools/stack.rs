//! `--stack-report` and `--stack-limit`, for an image or for what a link has just made.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Severity;
use embcc_obj::FormatError;
use embcc_report::Program;
use embcc_report::stack::{Assumptions, Report};

use super::images::{DEFAULT_TOP, Image, print_json, print_text};
use super::values::{number, pair};
use crate::options::{Argument, Key, StackKey, last_value};
use crate::session::{Failure, Session};
use crate::source::split_suffix;
use crate::{Language, Message, MessageNote};

/// What is asked of the stack.
#[derive(Default)]
pub(super) struct StackCommand {
    prints: bool,
    is_json: bool,
    limit: Option<u64>,
    assumptions: Assumptions,
}

/// Runs a command that asks about the stack of one linked program. None if it asks for something else.
pub(super) fn run_on_image(session: &mut Session, arguments: &[Argument]) -> Option<Result<(), Failure>> {
    let mut inputs = arguments.iter().filter_map(Argument::as_input);
    let has = |wanted| last_value(arguments, wanted).is_some();
    let path = inputs.next().filter(|path| Language::of_path(path).is_none() && *path != "-")?;
    let is_linkable = matches!(split_suffix(path).1, "o" | "a");
    let is_asked = has(Key::Stack(StackKey::Report)) || has(Key::Stack(StackKey::Limit)) && !is_linkable;
    (is_asked && !has(Key::Output) && inputs.next().is_none()).then(|| {
        let mut command = StackCommand::default();
        for argument in arguments {
            if let Argument::Option { key: Key::Stack(key), value } = argument {
                command.apply(*key, value)?;
            }
        }
        let image = Image::read(session, path)?;
        let report =
            Report::of(&image.program()?, &command.assumptions).map_err(|error| image.failure(error))?;
        command.conclude(session, &report)
    })
}

impl StackCommand {
    pub(super) fn apply(&mut self, key: StackKey, value: &str) -> Result<(), Failure> {
        let names = |list: &str| {
            list.split(',').filter(|name| !name.is_empty()).map(String::from).collect::<Vec<_>>()
        };
        let assumptions = &mut self.assumptions;
        match key {
            StackKey::Report => self.prints = true,
            StackKey::Json => self.is_json = true,
            StackKey::Limit => self.limit = Some(number(value, "a size")?),
            StackKey::Entry => assumptions.entries.extend(names(value)),
            StackKey::Handler => assumptions.handlers.extend(names(value)),
            StackKey::Ignore => assumptions.ignored.extend(names(value)),
            StackKey::Nesting => assumptions.nesting = Some(number(value, "a count")?),
            StackKey::Assume => {
                let (name, bytes) = pair(value, "FUNCTION=BYTES")?;
                assumptions.depths.push((name.into(), number(bytes, "a size")?));
            }
            StackKey::Calls => {
                let (caller, callees) = pair(value, "CALLER=CALLEE,...")?;
                assumptions.callees.push((caller.into(), names(callees)));
            }
        }
        Ok(())
    }

    pub(super) fn is_asked(&self) -> bool {
        self.prints || self.limit.is_some()
    }

    /// Reports on the outline of a program that has been linked.
    pub(super) fn check(&self, session: &Session, outline: &[u8]) -> Result<(), Failure> {
        let report = Program::read(outline).and_then(|program| Report::of(&program, &self.assumptions));
        self.conclude(session, &report.map_err(|FormatError(text)| Failure::Error(text))?)
    }

    fn conclude(&self, session: &Session, report: &Report) -> Result<(), Failure> {
        match self.prints {
            true if self.is_json => print_json(session, &report.json())?,
            true => print_text(session, &report.text(DEFAULT_TOP))?,
            false => {}
        }
        let Some((text, notes)) = self.limit.and_then(|limit| report.excess(limit)) else { return Ok(()) };
        let notes = notes
            .into_iter()
            .filter(|_| !self.prints)
            .map(|text| MessageNote { place: None, text })
            .collect();
        session.report(&[Message { notes, ..Message::new(Severity::Error, &text) }]);
        Err(Failure::Reported)
    }
}
