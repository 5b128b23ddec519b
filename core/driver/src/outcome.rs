//! What a call of the library gives back.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, Reported, Severity};
use embcc_pp::Dependency;

use crate::{Insights, Message, Warnings};

/// The result of a translation or a build.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Outcome<Output = Vec<u8>> {
    /// What was made: `None` exactly when one of the messages is an error.
    pub output: Option<Output>,
    /// Errors and warnings, in the order of the sources.
    pub messages: Vec<Message>,
    /// The files that the sources included, without the built-in headers.
    pub headers: Vec<Dependency>,
    /// If the options ask for it and C was compiled: the text of a `.su` file.
    pub stack_usage: Option<String>,
    /// The remarks and the times that the options ask for.
    pub insights: Insights,
}

impl<Output> Outcome<Output> {
    pub(crate) fn empty() -> Self {
        Self {
            output: None,
            messages: Vec::new(),
            headers: Vec::new(),
            stack_usage: None,
            insights: Insights::default(),
        }
    }

    pub(crate) fn new(
        result: Result<Output, Reported>,
        context: &Context,
        warnings: &Warnings,
        headers: Vec<Dependency>,
    ) -> Self {
        let messages = warnings.select(context);
        let is_sound = messages.iter().all(|message| message.severity != Severity::Error);
        Self { output: result.ok().filter(|_| is_sound), messages, headers, ..Self::empty() }
    }

    pub(crate) fn add_stack_usage(&mut self, more: Option<String>) {
        if let Some(more) = more {
            self.stack_usage.get_or_insert_default().push_str(&more);
        }
    }

    /// Takes over the messages and headers of one step, and returns its output.
    pub(crate) fn absorb<Part>(&mut self, step: Outcome<Part>) -> Option<Part> {
        self.messages.extend(step.messages);
        self.headers.extend(step.headers);
        self.insights.absorb(step.insights);
        step.output
    }
}
