//! One source through the stages. This file only connects them.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Context, Host, Position, Reported, Severity, SourceText};
use embcc_lib::Library;
use embcc_obj::Object;
use embcc_pp::{Dependency, Preprocessor, TextForm};
use embcc_targets::{DataModel, Target};

use crate::{Language, Message, Options, PreprocessorOptions, Source};

/// What to make of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// The preprocessor's text (`-E`).
    Preprocessed(TextForm),
    /// Diagnostics alone (`-fsyntax-only`); the output is empty.
    Diagnostics,
    /// The text of the IR, after the optimizer.
    Ir,
    /// Assembly in GNU syntax (`-S`).
    Assembly,
    /// An object file (`-c`).
    Object,
}

/// The result of a translation or a link.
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
}

/// Makes `product` from one source. Nothing is written or printed.
pub fn translate(host: &dyn Host, options: &Options, source: &Source, product: Product) -> Outcome {
    Unit::run(host, options, source, |unit| unit.make(product))
}

/// A source on its way through the stages.
pub(crate) struct Unit<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    source: &'a Source,
    data_model: DataModel,
    context: Context,
    headers: Vec<Dependency>,
}

impl<'a> Unit<'a> {
    pub(crate) fn run<Output>(
        host: &'a dyn Host,
        options: &'a Options,
        source: &'a Source,
        work: impl FnOnce(&mut Self) -> Result<Output, Reported>,
    ) -> Outcome<Output> {
        let (data_model, context) = (options.data_model(), Context::default());
        let mut unit = Self { host, options, source, data_model, context, headers: Vec::new() };
        let output = work(&mut unit).ok();
        let messages = options.warnings.select(&unit.context.diagnostics, &unit.context.sources);
        let is_sound = messages.iter().all(|message| message.severity != Severity::Error);
        Outcome { output: output.filter(|_| is_sound), messages, headers: unit.headers }
    }

    fn make(&mut self, product: Product) -> Result<Vec<u8>, Reported> {
        match product {
            Product::Preprocessed(_) if self.source.language == Language::Assembly => {
                Ok(self.text()?.to_vec())
            }
            Product::Preprocessed(form) => self.with_preprocessor(|preprocessor| preprocessor.text(form)),
            _ => self.object().map(|_| Vec::new()),
        }
    }

    pub(crate) fn object(&mut self) -> Result<Object<'static>, Reported> {
        Err(self.context.diagnostics.error(Position::NONE, "only the preprocessor is connected"))
    }

    fn text(&mut self) -> Result<SourceText, Reported> {
        let Source { path, text, .. } = self.source;
        let read = || self.host.read_file(path).map(SourceText::from);
        text.clone().map_or_else(read, Ok).map_err(|error| {
            self.context.diagnostics.error(Position::NONE, format!("cannot read '{path}': {error}"))
        })
    }

    /// Lends the source's preprocessor to `read`.
    fn with_preprocessor<Output>(
        &mut self,
        read: impl FnOnce(&mut Preprocessor) -> Output,
    ) -> Result<Output, Reported> {
        let text = self.text()?;
        let PreprocessorOptions { no_built_in_headers, private_headers, .. } = self.options.preprocessor;
        let library = library_of(self.options.target);
        let find_header = |name: &str| {
            let header = if private_headers { library.member_include(name) } else { library.header(name) };
            header.map(|header| header.source.as_bytes())
        };
        let options = embcc_pp::Options {
            embedded_headers: if no_built_in_headers { None } else { Some(&find_header) },
            ..preprocessor_options(self.options, &self.data_model, self.source.language)
        };
        let mut preprocessor =
            Preprocessor::new(self.host, &mut self.context, options, &self.source.path, text);
        let output = read(&mut preprocessor);
        self.headers = preprocessor.dependencies();
        Ok(output)
    }
}

/// The built-in library as `target` sees it.
pub(crate) fn library_of(target: &Target) -> Library<'static> {
    Library::new(target.system.name, target.architecture.name)
}

fn preprocessor_options<'a>(
    options: &'a Options,
    data_model: &'a DataModel,
    language: Language,
) -> embcc_pp::Options<'a> {
    let Options { target, preprocessor, language: dialect, code, .. } = options;
    let is_fresh = language != Language::PreprocessedC;
    embcc_pp::Options {
        data_model,
        standard: dialect.standard,
        strict: dialect.strict,
        trigraphs: is_fresh && dialect.strict && dialect.standard < embcc_pp::Standard::C23,
        gnu89_inline: dialect.has_gnu89_inline(),
        hosted: !dialect.freestanding,
        opt_level: code.level,
        assembler: language.is_assembly(),
        macros: if is_fresh { &preprocessor.macros } else { &[] },
        forced_includes: if is_fresh { &preprocessor.forced_includes } else { &[] },
        quote_folders: &preprocessor.quote_folders,
        include_folders: &preprocessor.include_folders,
        system_folders: &preprocessor.system_folders,
        after_folders: &preprocessor.after_folders,
        epoch: preprocessor.epoch,
        ..embcc_pp::Options::new(target)
    }
}
