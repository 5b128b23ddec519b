//! `embcc inspect` and `embcc why`: their first words, their options, and the answer to a question.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::Peekable;

use embcc_base::OptLevel;
use embcc_ir::observer::Decision;

use super::command::Command;
use crate::inspect::render_remarks;
use crate::options::{Argument, InspectKey, Stage};
use crate::session::{Failure, Session};
use crate::tools::choose;
use crate::{Language, Product, Remark, View, translate_all};

type Arguments = Peekable<alloc::vec::IntoIter<Argument>>;

/// `pp` is `-E`, which is no view.
const STAGES: &[(&[&str], Option<View>)] = &[
    (&["tokens"], Some(View::Tokens)),
    (&["pp"], None),
    (&["ast"], Some(View::Tree)),
    (&["symbols"], Some(View::Symbols)),
    (&["types"], Some(View::Types)),
    (&["ir"], Some(View::Ir)),
    (&["mir"], Some(View::MachineIr)),
    (&["asm"], Some(View::Assembly)),
    (&["cfg"], Some(View::FlowGraph)),
    (&["callgraph"], Some(View::CallGraph)),
    (&["html"], Some(View::Html)),
];

/// Which remarks `embcc why` prints.
#[derive(Default)]
pub(super) struct Question {
    decision: Option<Decision>,
    /// What a remark is about, or the function that it is in.
    subject: Option<String>,
    /// The end of a path, which may be empty, and a line.
    place: Option<(String, u32)>,
}

/// Splits `FILE:LINE`.
fn place_in(word: &str) -> Option<(String, u32)> {
    let (path, line) = word.rsplit_once(':').unwrap_or(("", word));
    Some((path.into(), line.parse().ok()?))
}

impl Question {
    /// Takes `[DECISION] [SUBJECT]` and a `:LINE` from among the inputs.
    fn take_from(arguments: &mut Vec<Argument>) -> Result<Self, Failure> {
        let mut question = Self::default();
        let mut left = arguments.iter().filter(|argument| matches!(argument, Argument::Input(_))).count();
        let mut surplus = None;
        arguments.retain_mut(|argument| {
            let Argument::Input(word) = argument else { return true };
            left -= 1;
            let decision = Decision::ALL
                .iter()
                .find(|(_, name, _)| name == word)
                .filter(|_| question.decision.is_none());
            match (decision, place_in(word)) {
                (Some((decision, ..)), _) => question.decision = Some(*decision),
                (None, Some(place)) if left == 0 && !place.0.is_empty() => {
                    word.clone_from(&place.0);
                    question.place = Some(place);
                    return true;
                }
                _ if left == 0 || Language::of_path(word).is_some() => return true,
                (None, Some(place)) => question.place = Some(place),
                // No name in C has a dash, so this is a decision that is misspelt.
                (None, None) if word.contains('-') && question.decision.is_none() => {
                    surplus = Some(word.clone())
                }
                (None, None) => surplus = surplus.take().or(question.subject.replace(word.clone())),
            }
            false
        });
        let decisions = Decision::ALL.iter().map(|(_, name, _)| *name);
        surplus.map_or(Ok(question), |word| Err(Failure::unknown("decision", &word, decisions)))
    }

    fn is_about(&self, remark: &Remark) -> bool {
        let is_at = |(path, line): &(String, u32)| {
            let folder = remark.path.strip_suffix(path.as_str());
            remark.line == *line
                && folder.is_some_and(|rest| path.is_empty() || rest.is_empty() || rest.ends_with('/'))
        };
        self.subject.as_ref().is_none_or(|name| [&remark.subject, &remark.function].contains(&name))
            && self.place.as_ref().is_none_or(is_at)
    }

    /// What to say when no remark answers it. `others` are about the same thing.
    fn advice(&self, others: &[Remark], level: OptLevel) -> String {
        let pass = self.decision.map(Decision::pass);
        match others.iter().find(|remark| Some(remark.pass) == pass) {
            Some(other) => format!("; try '{}'", other.decision),
            None if level == OptLevel::None => "; without -O, nearly nothing is decided".into(),
            None if level != OptLevel::Speed && matches!(pass, Some("hoist" | "unroll")) => {
                "; only -O2 hoists and unrolls".into()
            }
            None => String::new(),
        }
    }
}

impl Command {
    /// Reads the words of `inspect` or `why`, if that is the command, and gives the other arguments.
    pub(super) fn read_subcommand(&mut self, arguments: Vec<Argument>) -> Result<Arguments, Failure> {
        let mut arguments = arguments.into_iter().peekable();
        if arguments.next_if_eq(&Argument::Input("why".into())).is_some() {
            let mut rest = arguments.collect();
            (self.question, self.stage) = (Some(Question::take_from(&mut rest)?), Stage::Inspect);
            self.options.inspect.remarks = true;
            return Ok(rest.into_iter().peekable());
        }
        if arguments.next_if_eq(&Argument::Input("inspect".into())).is_some() {
            let Some(Argument::Input(name)) = arguments.next() else {
                let stages = Vec::from_iter(STAGES.iter().map(|(names, _)| names[0])).join(", ");
                return Err(Failure::Usage(format!(
                    "'inspect' needs a stage, as in 'embcc inspect ir FILE'; the stages are {stages}"
                )));
            };
            self.view = choose("stage", &name, STAGES)?;
            self.stage = if self.view.is_some() { Stage::Inspect } else { Stage::Preprocess };
        }
        Ok(arguments)
    }

    pub(super) fn apply_inspect(
        &mut self,
        session: &Session,
        key: InspectKey,
        value: String,
    ) -> Result<(), Failure> {
        let options = &mut self.options.inspect;
        match key {
            InspectKey::Remarks => {
                options.remarks = true;
                self.flags.remarks_as_json =
                    !value.is_empty() && choose("format", &value, &[(&["text"], false), (&["json"], true)])?;
            }
            InspectKey::TimeReport if session.host.stopwatch().is_none() => {
                return Err(Failure::Usage("--time-report needs a fine clock, which this host lacks".into()));
            }
            InspectKey::TimeReport => options.time_report = true,
            InspectKey::Only => options.only.extend(value.split(',').map(String::from)),
            InspectKey::After => options.after = Some(value),
            InspectKey::SystemHeaders => options.system_headers = true,
        }
        Ok(())
    }

    pub(super) fn check_inspection(&self) -> Result<(), Failure> {
        let (options, view) = (&self.options.inspect, self.view);
        let has_steps = matches!(view, Some(View::Ir | View::MachineIr | View::FlowGraph | View::CallGraph));
        let has_names = view.map_or(options.remarks, |view| view != View::Tokens);
        let complaint = if options.after.is_some() && !has_steps {
            "--after is for 'embcc inspect' with ir, mir, cfg or callgraph"
        } else if !options.only.is_empty() && !has_names {
            "--only is for remarks, and for 'embcc inspect' from ast on"
        } else if view == Some(View::Html) && self.sources().count() > 1 {
            "a page shows one source"
        } else {
            return Ok(());
        };
        Err(Failure::Usage(complaint.into()))
    }

    /// Compiles the sources, writes nothing of them, and gives the remarks that answer `question`.
    pub(super) fn answer(&self, session: &mut Session, question: &Question) -> Result<Vec<u8>, Failure> {
        let sources = Vec::from_iter(self.sources());
        sources.first().ok_or_else(Failure::no_inputs)?;
        let outcomes = translate_all(session.host, &self.options, &sources, Product::Object);
        let results = Vec::from_iter(outcomes.into_iter().map(|outcome| session.accept(outcome)));
        let mut remarks = core::mem::take(&mut session.insights.remarks);
        results.into_iter().try_for_each(|result| result.map(drop))?;
        remarks.retain(|remark| question.is_about(remark));
        let is_wanted = |remark: &Remark| question.decision.is_none_or(|it| it.name() == remark.decision);
        let (answers, others): (Vec<_>, Vec<_>) = remarks.into_iter().partition(is_wanted);
        if answers.is_empty() {
            session.report_progress(&format!(
                "no remark matches{}",
                question.advice(&others, self.options.code.level)
            ));
        }
        Ok(render_remarks(&answers, self.flags.remarks_as_json).into_bytes())
    }

    /// Prints what `--remarks` and `--time-report` asked for.
    pub(super) fn report_insights(&self, session: &mut Session) {
        let insights = core::mem::take(&mut session.insights);
        if self.options.inspect.remarks && self.question.is_none() {
            session.report_text(&render_remarks(&insights.remarks, self.flags.remarks_as_json));
        }
        if self.options.inspect.time_report {
            session.report_text(&format!("{}", insights.timing));
        }
    }
}
