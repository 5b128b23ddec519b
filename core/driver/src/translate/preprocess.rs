//! Sets up the preprocessor of a unit: its macros, its folders and the built-in headers that it sees.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Reported, SourceText};
use embcc_lib::Library;
use embcc_pp::{Dependency, MacroOption, Preprocessor, TextForm};
use embcc_targets::{DataModel, ObjectFormat, WINDOWS_DEFINITIONS};

use super::{Unit, library_of};
use crate::{Language, Options, PreprocessorOptions, StackProtection};

impl Unit<'_> {
    pub(crate) fn preprocess(&mut self, form: TextForm) -> Result<SourceText, Reported> {
        if matches!(self.source.language, Language::Assembly | Language::Nasm | Language::Ir) {
            return self.text();
        }
        let text = self
            .with_preprocessor(|mut preprocessor| (preprocessor.text(form), preprocessor.dependencies()))?;
        if self.context.diagnostics.error_count() == 0 { Ok(text.into()) } else { Err(Reported) }
    }

    /// Gives the source's preprocessor to `read`, which returns its result and the files that were included.
    pub(crate) fn with_preprocessor<Output>(
        &mut self,
        read: impl FnOnce(Preprocessor) -> (Output, Vec<Dependency>),
    ) -> Result<Output, Reported> {
        let (mut read, mut output) = (Some(read), None);
        self.run_preprocessor(&mut |preprocessor| {
            let (made, headers) = read.take().map(|read| read(preprocessor)).unzip();
            output = made;
            headers.unwrap_or_default()
        })?;
        output.ok_or(Reported)
    }

    /// Calls `read` once. It is not generic, so that its code stands once.
    fn run_preprocessor(
        &mut self,
        read: &mut dyn FnMut(Preprocessor) -> Vec<Dependency>,
    ) -> Result<(), Reported> {
        let text = self.text()?;
        let PreprocessorOptions { no_built_in_headers, private_headers, .. } = self.options.preprocessor;
        let library = match self.options.system_library {
            Some(_) if self.options.target().can_link() => {
                Library::new("", self.options.target().architecture.name).freestanding()
            }
            _ => library_of(self.options.target()),
        };
        let find_header = |name: &str| {
            let header = if private_headers { library.member_include(name) } else { library.header(name) };
            header.map(|header| header.source().into())
        };
        let (macros, after_folders) = (self.options.macros(), self.options.after_folders());
        let options = embcc_pp::Options {
            macros: if self.source.language == Language::PreprocessedC { &[] } else { &macros },
            after_folders: &after_folders,
            embedded_headers: if no_built_in_headers { None } else { Some(&find_header) },
            shared_headers: self.shared_headers,
            ..preprocessor_options(self.options, &self.data_model, self.source.language)
        };
        self.headers =
            read(Preprocessor::new(self.host, &mut self.context, options, &self.source.path, text));
        Ok(())
    }
}

impl Options {
    /// `-D` and `-U`, after the macros of the options and those of the platform that cannot be looked up by their
    /// names' shape.
    fn macros(&self) -> Cow<'_, [MacroOption]> {
        let protection = match self.code.stack_protection {
            StackProtection::None => None,
            StackProtection::Buffers => Some("__SSP__=1"),
            StackProtection::All => Some("__SSP_ALL__=2"),
            StackProtection::Strong => Some("__SSP_STRONG__=3"),
            StackProtection::Explicit => Some("__SSP_EXPLICIT__=4"),
        };
        let is_windows = self.target().system.object_format == ObjectFormat::Coff;
        let allowed = WINDOWS_DEFINITIONS
            .iter()
            .filter(|(_, is_reserved)| is_windows && (*is_reserved || !self.language.strict));
        let implied = allowed.map(|(text, _)| *text).chain(protection);
        let implied = Vec::from_iter(implied.map(|text| MacroOption::Define(text.into())));
        let own = &self.preprocessor.macros;
        if implied.is_empty() { own.into() } else { [&implied[..], own].concat().into() }
    }

    /// The headers of the system's C library, and then `-idirafter`.
    pub(crate) fn after_folders(&self) -> Cow<'_, [String]> {
        let own = &self.preprocessor.after_folders;
        match self.system_library.as_ref().filter(|_| !self.preprocessor.no_built_in_headers) {
            Some(library) => [&library.header_folders[..], own].concat().into(),
            None => own.into(),
        }
    }
}

fn preprocessor_options<'a>(
    options: &'a Options,
    data_model: &'a DataModel,
    language: Language,
) -> embcc_pp::Options<'a> {
    let Options { processor, preprocessor, language: dialect, code, .. } = options;
    let is_fresh = language != Language::PreprocessedC;
    embcc_pp::Options {
        processor_macros: &processor.macros,
        data_model,
        standard: dialect.standard,
        strict: dialect.strict,
        trigraphs: is_fresh && dialect.has_trigraphs(),
        pedantic: options.warnings.is_pedantic() && !language.is_assembly(),
        gnu89_inline: dialect.has_gnu89_inline(),
        hosted: !dialect.freestanding,
        opt_level: code.level,
        assembler: language.is_assembly(),
        is_expanded: !is_fresh,
        only_standard_macros: preprocessor.only_standard_macros,
        keeps_definitions: preprocessor.keeps_definitions,
        expects_generated_headers: preprocessor.expects_generated_headers,
        macro_files: if is_fresh { &preprocessor.macro_files } else { &[] },
        forced_includes: if is_fresh { &preprocessor.forced_includes } else { &[] },
        quote_folders: &preprocessor.quote_folders,
        include_folders: &preprocessor.include_folders,
        system_folders: &preprocessor.system_folders,
        embed_folders: &preprocessor.embed_folders,
        epoch: preprocessor.epoch,
        prefix_map: &preprocessor.prefix_map,
        has_indirect_functions: options.system_library.is_some()
            && processor.target.system.has_indirect_functions,
        has_feature: embcc_c::has_feature,
        ..embcc_pp::Options::new(processor.target)
    }
}
