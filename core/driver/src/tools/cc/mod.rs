//! `embcc`: a thin layer that reads a command line, calls the library and decides where the results go.

mod command;
mod diagnostics;
mod fix;
mod inspect;
mod machine;
mod make_rule;
mod queries;
pub(super) mod sysroot;
mod translation;

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Severity;
use embcc_pp::{Dependency, TextForm};
use embcc_targets::Target;

use self::command::Command;
pub(super) use self::machine::{MachineOptions, is_for_assembler};
use super::Runnable;
use super::ld::DEFAULT_OUTPUT;
use crate::options::{Argument, Listed, Stage};
use crate::session::{Failure, OutputFile, STANDARD_STREAM, Session, has_neighbours};
use crate::source::{file_name, split_suffix};
use crate::{Input, Language, Product, Program, Source, build, translate, translate_all};

const STANDARD_INPUT_NAME: &str = "<stdin>";

pub(super) fn run(
    session: &mut Session,
    arguments: Vec<Argument>,
    default_target: &'static Target,
) -> Result<(), Failure> {
    if let Some(result) = super::stack::run_on_image(session, &arguments) {
        return result;
    }
    let command = Command::new(session, arguments, default_target)?;
    if let Some((query, subject)) = &command.flags.query {
        return command.answer_query(session, *query, subject).and_then(|answer| session.print(answer));
    }
    if let Some(text) = command.flags.linker_text.as_ref().filter(|_| command.stage == Stage::Link) {
        return session.print(text);
    }
    if command.flags.is_verbose {
        command.describe(session).map(|text| session.report_text(&text))?;
        if command.link.inputs.is_empty() {
            return Ok(());
        }
    }
    if command.stage == Stage::Link && command.link.only_shows_version(session)? {
        return Ok(());
    }
    if command.flags.fix {
        return command.fix_sources(session);
    }
    command.check_inputs(session)?;
    let outputs = match command.product() {
        _ if let Some(question) = &command.question => {
            let path = command.output.as_deref().unwrap_or(STANDARD_STREAM);
            Vec::from([OutputFile::plain(path, command.answer(session, question)?)])
        }
        Some(product) => command.translate_each(session, product)?,
        None => {
            let linked = command.link_program(session)?;
            command.deliver(session, linked)?
        }
    };
    command.report_insights(session);
    session.print_or_write(outputs)
}

/// Links a program for `embcc run`, which passes it `words`. It is written only if `-o` says where.
pub(super) fn build_to_run(
    session: &mut Session,
    arguments: Vec<Argument>,
    words: &[String],
    default_target: &'static Target,
) -> Result<Runnable, Failure> {
    let mut command = Command::new(session, arguments, default_target)?;
    if command.stage != Stage::Link {
        return Err(Failure::Usage(
            "'run' needs a whole program, so it cannot stop at an earlier stage".into(),
        ));
    }
    let linker = &command.link.options.linker;
    if let Some(chip) = linker.chip.as_ref().filter(|chip| !chip.board.is_some_and(|it| chip.is_on(it))) {
        return Err(Failure::Usage(format!("'run' has no board with an {}", chip.name)));
    }
    command.check_inputs(session)?;
    let name =
        command.sources().next().map_or(DEFAULT_OUTPUT, |source| split_suffix(file_name(&source.path)).0);
    let arguments: Vec<_> = [name.to_owned()].into_iter().chain(words.iter().cloned()).collect();
    command.link.options.emulated_arguments = Some(arguments.clone());
    let linked = command.link_program(session)?;
    command.report_insights(session);
    let image = linked.program.image.clone();
    let mut files = command.deliver(session, linked)?;
    if command.output.is_none() {
        files.pop();
    }
    session.print_or_write(files)?;
    Ok(Runnable {
        image,
        target: command.options.target(),
        board: command.link.options.linker.serving_board(),
        arguments,
    })
}

/// A program, and what was learnt in compiling its sources.
struct Linked {
    program: Program,
    headers: Vec<Dependency>,
    stack_usage: Option<String>,
}

impl Command {
    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.link.inputs.iter().filter_map(Input::as_source)
    }

    /// Refuses, or warns of, the inputs that the last stage has no use for.
    fn check_inputs(&self, session: &mut Session) -> Result<(), Failure> {
        if let Some(path) = self.flags.header.as_ref().filter(|_| self.stage >= Stage::Object) {
            return Err(Failure::Usage(format!("'{path}': precompiled headers are not supported")));
        }
        for input in self.link.inputs.iter().filter(|_| self.stage != Stage::Link) {
            let Input::File(path) = input else { continue };
            session.protect([path.clone()]);
            let text = format!("'{path}' is unused: it is not a source, and nothing is being linked");
            session.report_line(Severity::Warning, &text);
        }
        Ok(())
    }

    /// Returns the rules, then the products: an interrupted command must not leave a new object beside an old rule.
    fn translate_each(
        &self,
        session: &mut Session,
        product: Product,
    ) -> Result<Vec<OutputFile<'static>>, Failure> {
        let sources: Vec<_> = self.sources().collect();
        let first = sources.first().ok_or_else(Failure::no_inputs)?;
        if sources.len() > 1 && self.output.is_some() && self.destination(first).is_some() {
            let count = sources.len();
            return Err(Failure::Usage(format!(
                "'-o' names one file, but there are {count} sources and no link"
            )));
        }
        let mut outcomes = translate_all(session.host, &self.options, &sources, product);
        let reports: Vec<_> = (sources.iter().zip(&mut outcomes))
            .filter_map(|(source, outcome)| {
                stack_report(&self.destination(source)?, outcome.stack_usage.take())
            })
            .collect();
        // Every source has its say before the first failure ends the command.
        let results: Vec<_> = outcomes.into_iter().map(|outcome| session.accept(outcome)).collect();

        let (mut rules, mut products) = (Vec::<OutputFile>::new(), reports);
        let output = self.output.as_deref().filter(|output| *output != STANDARD_STREAM);
        for (source, result) in self.sources().zip(results) {
            let (bytes, headers) = result?;
            products.extend(self.destination(source).map(|path| OutputFile::plain(path, bytes)));
            let object = named_after(source, "o");
            let target = output.filter(|_| self.stage > Stage::Preprocess).unwrap_or(&object);
            let Some(rule) = self.rule(target, output.unwrap_or(&object), &[source], &headers)? else {
                continue;
            };
            match rules.last_mut().filter(|_| self.rules.only || self.rules.file.is_some()) {
                Some(shared) => shared.bytes.to_mut().extend_from_slice(&rule.bytes),
                None => rules.push(rule),
            }
        }
        rules.extend(self.kept_stages(session).into_iter().chain(products));
        Ok(rules)
    }

    /// No text passes between the stages, so what `-save-temps` keeps is made anew.
    fn kept_stages(&self, session: &Session) -> Vec<OutputFile<'static>> {
        let is_kept = |source: &&Source| {
            self.flags.keeps_stages && self.stage == Stage::Object && source.language == Language::C
        };
        let stages = [("i", Product::Preprocessed(TextForm::WithLineMarkers)), ("s", Product::Assembly)];
        let keep = |source: &Source, (suffix, product)| {
            let path = beside(&self.destination(source)?, suffix)?;
            let bytes = translate(session.host, &self.options, source, product).output?;
            Some(OutputFile::plain(path, bytes))
        };
        self.sources()
            .filter(is_kept)
            .flat_map(|source| stages.map(|stage| keep(source, stage)))
            .flatten()
            .collect()
    }

    fn link_program(&self, session: &mut Session) -> Result<Linked, Failure> {
        self.link.require_inputs()?;
        let mut outcome = build(session.host, &self.options, &self.link.options, &self.link.inputs);
        let stack_usage = outcome.stack_usage.take();
        self.link.accept(session, &self.options, outcome).map(|(program, headers)| Linked {
            program,
            headers,
            stack_usage,
        })
    }

    /// The files that a link makes; the program is the last.
    fn deliver(&self, session: &mut Session, linked: Linked) -> Result<Vec<OutputFile<'static>>, Failure> {
        let Linked { program, headers, stack_usage } = linked;
        let output = self.output.as_deref().unwrap_or(DEFAULT_OUTPUT);
        let sources: Vec<_> = self.sources().collect();
        // A command that only links has no rule, even when it is given the flags of the compilations.
        let rule = self.rule(output, output, &sources, &headers)?.filter(|_| !sources.is_empty());
        Ok(rule
            .into_iter()
            .chain(stack_report(output, stack_usage))
            .chain(self.link.deliver(session, program, output.to_owned())?)
            .collect())
    }

    /// What is made of each source; `None` when they are linked.
    fn product(&self) -> Option<Product> {
        Some(match self.stage {
            // For a rule alone any form will do, and this is the quickest.
            Stage::Preprocess if self.flags.dump_macros || self.rules.only => {
                Product::Preprocessed(TextForm::Macros)
            }
            Stage::Preprocess if self.flags.no_line_markers => Product::Preprocessed(TextForm::Plain),
            Stage::Preprocess => Product::Preprocessed(TextForm::WithLineMarkers),
            Stage::Check => Product::Diagnostics,
            Stage::Inspect => self.view.map_or(Product::Diagnostics, Product::View),
            Stage::Assembly => Product::Assembly,
            Stage::Object => Product::Object,
            Stage::Link => return None,
        })
    }

    /// Where the product of `source` goes, if anywhere.
    fn destination(&self, source: &Source) -> Option<String> {
        match self.stage {
            _ if self.rules.only => None,
            Stage::Check => None,
            _ if self.output.is_some() => self.output.clone(),
            Stage::Assembly => Some(named_after(source, "s")),
            Stage::Object => Some(named_after(source, "o")),
            _ => Some(STANDARD_STREAM.to_owned()),
        }
    }

    /// The make rule for `target`, if one is wanted. By default its file is named after `output`.
    fn rule(
        &self,
        target: &str,
        output: &str,
        sources: &[&Source],
        headers: &[Dependency],
    ) -> Result<Option<OutputFile<'static>>, Failure> {
        let Some(listed) = self.rules.listed else { return Ok(None) };
        let sources =
            sources.iter().filter(|source| source.text.is_none()).map(|source| source.path.as_str());
        let headers = headers.iter().filter(|header| !header.is_system || listed == Listed::AllHeaders);
        let bytes =
            self.rules.rule(target, sources, headers.map(|header| header.path.as_str()))?.into_bytes();
        let path = match &self.rules.file {
            Some(file) => file.clone(),
            None if self.rules.only => self.output.as_deref().unwrap_or(STANDARD_STREAM).to_owned(),
            None => format!("{}.d", split_suffix(output).0),
        };
        Ok(Some(OutputFile::plain(path, bytes)))
    }
}

/// The `.su` file that goes with `output`.
fn stack_report(output: &str, text: Option<String>) -> Option<OutputFile<'static>> {
    Some(OutputFile::plain(beside(output, "su")?, text?.into_bytes()))
}

/// `output` with another suffix, unless it is no ordinary file.
fn beside(output: &str, suffix: &str) -> Option<String> {
    has_neighbours(output).then(|| format!("{}.{suffix}", split_suffix(output).0))
}

/// A file in the current folder with the source's name and another suffix.
fn named_after(source: &Source, suffix: &str) -> String {
    let stem = if source.text.is_some() { STANDARD_STREAM } else { split_suffix(file_name(&source.path)).0 };
    format!("{stem}.{suffix}")
}
