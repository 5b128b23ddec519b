//! Assembly sources: GNU's syntax for every machine, and NASM's for x86-64.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Assembled, ReadFile, Stream};
use embcc_base::{Context, FileId, Reported};
use embcc_codegen::Backend;
use embcc_obj::{Format, Object};
use embcc_pp::{Dependency, MacroOption, TextForm};

use super::{Unit, open_stream};
use crate::source::{file_name, read_file};
use crate::{Options, Source};

/// The stream for the object of a source, with the symbols of `--defsym`.
pub(super) fn object_stream(
    options: &Options,
    source: &Source,
    backend: &dyn Backend,
) -> Result<Stream, String> {
    let mut stream = open_stream(options, source, backend, Stream::for_object);
    stream.describe_as(file_name(&source.path));
    for (name, value) in &options.assembler_symbols {
        let defined = stream.assemble_text(format!(".set {name}, {value}").as_bytes());
        defined.map_err(|errors| format!("--defsym {name}={value}: {}", errors[0].message))?;
    }
    Ok(stream)
}

impl Unit<'_> {
    pub(crate) fn assemble(&mut self, backend: &dyn Backend, stream: Stream) -> Result<Assembled, Reported> {
        let (options, source) = (self.options, self.source);
        let reopen = || object_stream(options, source, backend).expect("it has been opened once already");
        self.with_assembly(|context, file, read_file| {
            stream.assemble_file(&reopen, context, file, read_file)
        })?
    }

    /// The object of text that the code generator has made, or else its first error.
    pub(crate) fn assemble_own_text(
        &self,
        backend: &dyn Backend,
        text: Vec<u8>,
    ) -> Result<Object<'static>, String> {
        let (mut context, open) = (Context::default(), || self.stream(backend, Stream::for_object));
        let file = context.sources.add(self.source.path.clone(), text.into()).ok_or("it is too large")?;
        let mut refuse = |name: &str| Err(format!("an asm statement cannot read '{name}'"));
        match open().assemble_file(&open, &mut context, file, &mut refuse) {
            Ok(Assembled::Object(object)) => Ok(object),
            _ => {
                Err(context.diagnostics.all().first().map(|error| error.message.clone()).unwrap_or_default())
            }
        }
    }

    /// Assembles NASM's syntax with `make`, one of the machine's two ways to do so.
    pub(crate) fn assemble_nasm<Output>(
        &mut self,
        make: Option<embcc_asm::Translator<Output>>,
    ) -> Result<Output, Reported> {
        let (path, target) = (&self.source.path, self.options.target());
        let refusal = || format!("'{path}' is in NASM's syntax, which '{}' does not have", target.triple);
        let make = make.filter(|_| target.can_link()).ok_or_else(|| self.error(refusal()))?;
        let options = &self.options.preprocessor;
        let macros = options.macros.iter().map(|option| match option {
            MacroOption::Define(text) => format!("%define {}\n", text.replacen('=', " ", 1)),
            MacroOption::Undefine(name) => format!("%undef {name}\n"),
        });
        let escape = |path: &String| path.replace('\\', "\\\\").replace('`', "\\`");
        let includes = options.forced_includes.iter().map(|path| format!("%include `{}`\n", escape(path)));
        let prelude: String = macros.chain(includes).collect();
        self.with_assembly(|context, file, read_file| {
            make(
                context,
                embcc_asm::Request { file, prelude: &prelude, read_file, format: Format::of(target) },
            )
        })?
    }

    /// Gives `read` the source's text, and a way to the files that it names.
    fn with_assembly<Output>(
        &mut self,
        read: impl FnOnce(&mut Context, FileId, &mut ReadFile) -> Output,
    ) -> Result<Output, Reported> {
        let text = self.preprocess(TextForm::WithLineMarkers)?;
        let file = self.context.sources.add(self.source.path.clone(), text);
        let file = file.ok_or_else(|| self.error(format!("'{}' is too large", self.source.path)))?;
        let Self { host, options, source, headers, context, .. } = self;
        // Assemblers look in the current folder, then in those of `-I`; the source's own is the last resort.
        let own_folder = source.path.rsplit_once('/').map(|(folder, _)| folder);
        let folders = options.preprocessor.include_folders.iter().map(String::as_str).chain(own_folder);
        Ok(read(context, file, &mut |name| -> Result<(String, Vec<u8>), String> {
            let elsewhere = folders.clone().filter(|_| !name.starts_with('/'));
            let elsewhere = elsewhere.map(|folder| format!("{}/{name}", folder.trim_end_matches('/')));
            let found = [name.into()].into_iter().chain(elsewhere).find(|path| host.probe(path).is_some());
            let path = found.unwrap_or_else(|| name.into());
            let bytes = read_file(*host, &path)?;
            headers.push(Dependency { path: path.clone(), is_system: false });
            Ok((path, bytes))
        }))
    }
}
