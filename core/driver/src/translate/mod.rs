//! One source through the stages. This file only connects them.

mod assemble;
mod compile;
mod forbidden_calls;
mod handover;
mod ir_input;
mod pointer_families;
mod preprocess;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_asm::{Assembled, Stream};
use embcc_base::{Context, Host, Position, Reported, SourceText, parallel_map};
use embcc_codegen::Backend;
use embcc_ir::WholeUnit;
use embcc_lib::Library;
use embcc_obj::foreign::write_object;
use embcc_obj::{Format, Object};
use embcc_pp::{Dependency, SharedHeaders, TextForm};
use embcc_targets::{DataModel, Target};

use crate::inspect::Recorder;
use crate::source::read_file;
use crate::tailoring::Survey;
use crate::{Language, Options, Outcome, Source, View, machines, whole_program};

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
    /// An image of memory, from a source in NASM's syntax (`embas -f bin`).
    FlatBinary,
    /// What a stage makes of the source, for people (`embcc inspect`).
    View(View),
}

/// Makes `product` from one source. Nothing is written or printed.
pub fn translate(host: &dyn Host, options: &Options, source: &Source, product: Product) -> Outcome {
    translate_all(host, options, &[source], product).remove(0)
}

/// Like [`translate`] for each of `sources`, in parallel. The outcomes are in the order of the sources.
pub fn translate_all(
    host: &dyn Host,
    options: &Options,
    sources: &[&Source],
    product: Product,
) -> Vec<Outcome> {
    Unit::run_all(host, options, sources, &|unit| unit.make(product))
}

/// A source on its way through the stages.
pub(crate) struct Unit<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) options: &'a Options,
    pub(crate) source: &'a Source,
    data_model: DataModel,
    pub(crate) context: Context,
    pub(crate) headers: Vec<Dependency>,
    shared_headers: Option<&'a SharedHeaders>,
    /// Present once C has been compiled.
    pub(crate) formats: Option<Survey>,
    /// Before compiling, what stands in for the source; afterwards, what the object is to carry.
    pub(crate) ir: Option<WholeUnit>,
    pub(crate) stack_usage: Option<String>,
    /// Present if the unit is observed.
    pub(crate) recorder: Option<Arc<Recorder>>,
}

impl<'a> Unit<'a> {
    pub(crate) fn new(host: &'a dyn Host, options: &'a Options, source: &'a Source) -> Self {
        let is_observed = options.inspect.remarks || options.inspect.time_report;
        Self {
            host,
            options,
            source,
            data_model: options.data_model(),
            context: options.warnings.context(),
            headers: Vec::new(),
            shared_headers: None,
            formats: None,
            ir: None,
            stack_usage: None,
            recorder: is_observed.then(|| Arc::new(Recorder::new(host, options, None))),
        }
    }

    /// Gathers all that is to be said of the unit, whose last stage gave `result`.
    pub(crate) fn conclude<Output>(mut self, result: Result<Output, Reported>) -> Outcome<Output> {
        self.advise_on_headers();
        Outcome {
            insights: self.insights(),
            stack_usage: self.stack_usage,
            ..Outcome::new(result, &self.context, &self.options.warnings, self.headers)
        }
    }

    /// Compiles or assembles each of `sources`.
    pub(crate) fn objects(
        host: &dyn Host,
        options: &Options,
        sources: &[&Source],
    ) -> Vec<Outcome<Object<'static>>> {
        Self::run_all(host, options, sources, &|unit| unit.object())
    }

    /// Does `work` on each of `sources`, which share the threads equally.
    fn run_all<Output: Send>(
        host: &dyn Host,
        options: &Options,
        sources: &[&Source],
        work: &(dyn Fn(&mut Unit) -> Result<Output, Reported> + Sync),
    ) -> Vec<Outcome<Output>> {
        let run = |options: &Options, source: &Source, shared_headers: Option<&SharedHeaders>| {
            let mut unit = Unit { shared_headers, ..Unit::new(host, options, source) };
            let result = work(&mut unit);
            unit.conclude(result)
        };
        if sources.len() < 2 {
            return sources.iter().map(|source| run(options, source, None)).collect();
        }
        let (threads, shared) = (options.thread_count(host), SharedHeaders::default());
        let options = Options { threads: Some(threads / sources.len()), ..options.clone() };
        // Trigraphs, which change a header's text, are off in a source that has been preprocessed.
        let run_sharing = |(): &mut (), source: &Source| {
            run(&options, source, (source.language != Language::PreprocessedC).then_some(&shared))
        };
        parallel_map(host, threads, sources.to_vec(), || (), run_sharing)
    }

    fn make(&mut self, product: Product) -> Result<Vec<u8>, Reported> {
        let (backend, is_assembly) = (&*self.backend()?, self.source.language.is_assembly());
        match product {
            Product::Preprocessed(form) => self.preprocess(form).map(|text| match text {
                SourceText::Loaded(bytes) => Arc::unwrap_or_clone(bytes),
                SourceText::Embedded(bytes) => bytes.to_vec(),
            }),
            Product::Diagnostics if is_assembly => self.object().map(|_| Vec::new()),
            Product::Diagnostics => self.check(backend).map(|()| Vec::new()),
            Product::Ir | Product::Assembly | Product::View(_) if is_assembly => {
                Err(self.error(format!("'{}' is assembly, not C", self.source.path)))
            }
            Product::View(view) => self.inspect(backend, view),
            Product::Ir => self.ir_text(backend),
            Product::Assembly => {
                let stream = self.stream(backend, Stream::for_text);
                match self.generate(backend, stream)?.finish(&mut self.context.diagnostics)? {
                    Assembled::Text(text) => Ok(self.with_vouchers(backend, text)),
                    Assembled::Object(_) => unreachable!("the stream was made for text"),
                }
            }
            Product::FlatBinary if self.source.language == Language::Nasm => {
                self.assemble_nasm(backend.assembler().nasm().map(|nasm| nasm.flat_binary))
            }
            Product::FlatBinary => Err(self.error(format!("'{}' is not in NASM's syntax", self.source.path))),
            Product::Object => {
                let object = self.object()?;
                let (machine, container) = (backend.assembler(), object.format.container);
                write_object(&object, &|bytes, flags, relocation| {
                    machine.translate(container, (bytes, flags), relocation)
                })
                .map_err(|error| self.error(format!("{}: {error}", self.source.path)))
            }
        }
    }

    pub(crate) fn object(&mut self) -> Result<Object<'static>, Reported> {
        let backend = &*self.backend()?;
        if self.source.language == Language::Nasm {
            return self.assemble_nasm(backend.assembler().nasm().map(|nasm| nasm.object));
        }
        let stream =
            assemble::object_stream(self.options, self.source, backend).map_err(|text| self.error(text))?;
        let assembled = if self.source.language.is_assembly() {
            self.assemble(backend, stream)?
        } else {
            self.generate(backend, stream)?.finish(&mut self.context.diagnostics)?
        };
        match assembled {
            Assembled::Object(mut object) => {
                self.formats.iter().for_each(|formats| formats.vouch_for(&mut object));
                // The IR does not hold the symbols of `--defsym`, which its assembly may need.
                if let Some(ir) = self.ir.take().filter(|_| self.options.assembler_symbols.is_empty()) {
                    whole_program::carry(
                        &mut object,
                        ir,
                        self.options,
                        &self.source.path,
                        &self.context.sources,
                    );
                }
                Ok(object)
            }
            Assembled::Text(_) => unreachable!("the stream was made for an object"),
        }
    }

    /// A voucher counts relocations, which only assembling the text reveals. Text that does not assemble gets none.
    fn with_vouchers(&self, backend: &dyn Backend, mut text: Vec<u8>) -> Vec<u8> {
        let Some(formats) = self.formats.as_ref().filter(|formats| formats.can_vouch()) else { return text };
        if let Ok(object) = self.assemble_own_text(backend, text.clone()) {
            text.extend(formats.directives(&object).bytes());
        }
        text
    }

    fn backend(&mut self) -> Result<Box<dyn Backend>, Reported> {
        machines::backend(&self.options.processor).map_err(|text| self.error(text))
    }

    pub(crate) fn stream(
        &self,
        backend: &dyn Backend,
        open: fn(&'static dyn embcc_asm::Machine, Format) -> Stream,
    ) -> Stream {
        open_stream(self.options, self.source, backend, open)
    }

    pub(crate) fn text(&mut self) -> Result<SourceText, Reported> {
        match &self.source.text {
            Some(text) => Ok(text.clone()),
            None => {
                read_file(self.host, &self.source.path).map(SourceText::from).map_err(|text| self.error(text))
            }
        }
    }

    pub(crate) fn error(&mut self, text: String) -> Reported {
        self.context.diagnostics.error(Position::NONE, text)
    }
}

fn open_stream(
    options: &Options,
    source: &Source,
    backend: &dyn Backend,
    open: fn(&'static dyn embcc_asm::Machine, Format) -> Stream,
) -> Stream {
    let processor = &options.processor;
    let mut stream =
        open(backend.assembler(), Format { flags: processor.elf_flags, ..Format::of(processor.target) });
    stream.dwarf = options.dwarf(source.language.is_assembly().then_some(&source.path));
    stream.select_processor(processor.features);
    stream
}

/// The built-in library as `target` sees it.
pub(crate) fn library_of(target: &Target) -> Library<'static> {
    let library = Library::new(target.system.name, target.architecture.name);
    if target.can_link() { library } else { library.freestanding() }
}
