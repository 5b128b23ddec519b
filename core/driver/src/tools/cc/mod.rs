//! `embcc`: a thin layer that reads a command line, calls the library and decides where the results go.

mod command;
mod make_rule;

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileMode, Severity, parallel_map};
use embcc_pp::{Dependency, TextForm};
use embcc_targets::Target;

use self::command::{Command, Item};
use crate::options::{Argument, Stage};
use crate::session::{Failure, OutputFile, Session};
use crate::source::{file_name, split_suffix};
use crate::{Outcome, Product, Source, translate};

/// Stands for standard input or standard output where a file is expected.
const STANDARD_STREAM: &str = "-";
const STANDARD_INPUT_NAME: &str = "<stdin>";

pub(super) fn run(
    session: &mut Session,
    arguments: Vec<Argument>,
    default_target: &'static Target,
) -> Result<(), Failure> {
    let command = Command::new(session, arguments, default_target)?;
    if command.flags.print_target {
        return session.print(format!("{}\n", command.options.target.triple));
    }
    let mut job = Job { session, command: &command, outputs: Vec::new(), rules: Vec::new() };
    if command.flags.dump_predefined {
        let empty = Source::text(STANDARD_INPUT_NAME, "");
        let outcome =
            translate(job.session.host, &command.options, &empty, Product::Preprocessed(TextForm::Macros));
        return job.accept(outcome).ok_or(Failure::Reported).and_then(|(text, _)| job.session.print(text));
    }
    if command.flags.debug && command.stage >= Stage::Assembly && !command.options.warnings.silenced {
        job.session.report_line(Severity::Warning, "'-g' has no effect: no debug information is written");
    }
    let sources = job.sources()?;
    match command.product() {
        Some(product) => job.translate_each(&sources, product)?,
        None => job.link(&sources)?,
    }
    job.finish()
}

impl Command {
    /// What is made of each source; `None` when they are linked.
    fn product(&self) -> Option<Product> {
        Some(match self.stage {
            Stage::Preprocess if self.flags.dump_macros => Product::Preprocessed(TextForm::Macros),
            Stage::Preprocess if self.flags.no_line_markers => Product::Preprocessed(TextForm::Plain),
            Stage::Preprocess => Product::Preprocessed(TextForm::WithLineMarkers),
            Stage::Check => Product::Diagnostics,
            Stage::Ir => Product::Ir,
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

    /// Where the make rule of `source` goes.
    fn rule_destination(&self, source: &Source) -> String {
        match (&self.rules.file, self.output.as_deref()) {
            (Some(file), _) => file.clone(),
            (None, output) if self.rules.only => output.unwrap_or(STANDARD_STREAM).to_owned(),
            (None, None | Some(STANDARD_STREAM)) => named_after(source, "d"),
            (None, Some(output)) => format!("{}.d", split_suffix(output).0),
        }
    }
}

/// A file in the current folder with the source's name and another suffix.
fn named_after(source: &Source, suffix: &str) -> String {
    let stem = if source.text.is_some() { STANDARD_STREAM } else { split_suffix(file_name(&source.path)).0 };
    format!("{stem}.{suffix}")
}

/// A command being carried out. Nothing is written until all of it has succeeded.
struct Job<'job, 'host> {
    session: &'job mut Session<'host>,
    command: &'job Command,
    outputs: Vec<OutputFile>,
    rules: Vec<OutputFile>,
}

impl Job<'_, '_> {
    fn sources(&mut self) -> Result<Vec<Source>, Failure> {
        let mut sources = Vec::new();
        for item in &self.command.items {
            match item {
                Item::Source { path, .. }
                    if split_suffix(path).1 == "h" && self.command.stage >= Stage::Object =>
                {
                    return Err(Failure::Usage(format!("'{path}': precompiled headers are not supported")));
                }
                Item::Source { path, language }
                    if language.is_assembly()
                        && matches!(self.command.stage, Stage::Ir | Stage::Assembly) =>
                {
                    return Err(Failure::Usage(format!("'{path}' is assembly, not C")));
                }
                Item::Source { path, language } if path == STANDARD_STREAM => {
                    let text = self.session.read_standard_input()?;
                    sources.push(Source { language: *language, ..Source::text(STANDARD_INPUT_NAME, text) });
                }
                Item::Source { path, language } => {
                    self.session.protect([path.clone()]);
                    sources.push(Source { language: *language, ..Source::file(path) });
                }
                Item::ForLinker(Argument::Input(path)) if self.command.stage != Stage::Link => {
                    self.session.protect([path.clone()]);
                    let text = format!("'{path}' is unused: it is not a source, and nothing is being linked");
                    self.session.report_line(Severity::Warning, &text);
                }
                Item::ForLinker(_) => {}
            }
        }
        Ok(sources)
    }

    fn translate_each(&mut self, sources: &[Source], product: Product) -> Result<(), Failure> {
        let Command { options, output, stage, .. } = self.command;
        if sources.is_empty() {
            return Err(no_inputs());
        }
        if sources.len() > 1 && output.is_some() && self.command.destination(&sources[0]).is_some() {
            return Err(Failure::Usage(format!(
                "'-o' names one file, but there are {} sources and no link",
                sources.len()
            )));
        }
        let host = self.session.host;
        let work = |(): &mut (), source| translate(host, options, source, product);
        let outcomes = parallel_map(
            host,
            options.thread_count(host, sources.len()),
            sources.iter().collect(),
            || (),
            work,
        );
        // Every source has its say before the first failure ends the command.
        let results: Vec<_> = outcomes.into_iter().map(|outcome| self.accept(outcome)).collect();
        for (source, result) in sources.iter().zip(results) {
            let (bytes, headers) = result.ok_or(Failure::Reported)?;
            let target =
                output.as_ref().filter(|output| *stage > Stage::Preprocess && *output != STANDARD_STREAM);
            self.add_rule(source, target, &headers)?;
            self.outputs.extend(self.command.destination(source).map(|path| OutputFile {
                path,
                bytes,
                mode: FileMode::Plain,
            }));
        }
        Ok(())
    }

    fn link(&mut self, _sources: &[Source]) -> Result<(), Failure> {
        Err(no_inputs())
    }

    /// Prints an outcome's messages and protects its headers.
    fn accept<Output>(&mut self, outcome: Outcome<Output>) -> Option<(Output, Vec<Dependency>)> {
        self.session.report(&outcome.messages);
        self.session.protect(outcome.headers.iter().map(|header| header.path.clone()));
        Some((outcome.output?, outcome.headers))
    }

    /// Adds the make rule of `source`, if one is wanted. Rules with one destination share the file.
    fn add_rule(
        &mut self,
        source: &Source,
        target: Option<&String>,
        headers: &[Dependency],
    ) -> Result<(), Failure> {
        if self.command.rules.listed.is_none() {
            return Ok(());
        }
        let target = target.cloned().unwrap_or_else(|| named_after(source, "o"));
        let prerequisite = source.text.is_none().then_some(source.path.as_str());
        let bytes = self.command.rules.rule(&target, prerequisite, headers)?.into_bytes();
        let path = self.command.rule_destination(source);
        match self.rules.iter_mut().rfind(|earlier| earlier.path == path) {
            Some(earlier) => earlier.bytes.extend(bytes),
            None => self.rules.push(OutputFile { path, bytes, mode: FileMode::Plain }),
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Failure> {
        // Rules go first, so that an interrupted command never leaves a new object beside an old rule.
        let outputs = self.rules.into_iter().chain(self.outputs);
        let (printed, files): (Vec<_>, Vec<_>) = outputs.partition(|output| output.path == STANDARD_STREAM);
        printed.iter().try_for_each(|output| self.session.print(&output.bytes))?;
        self.session.write_outputs(&files)
    }
}

fn no_inputs() -> Failure {
    Failure::Usage("no input files".into())
}
