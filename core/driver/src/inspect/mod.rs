//! Shows what each stage makes of a source, why the optimizer decided as it did, and where the time went.
//!
//! The front end's views read the parser's own tables. The rest come from a [`Recorder`], which observes an
//! ordinary compilation, so what is shown is what is built.

mod assembly;
mod graphs;
mod history;
mod html;
mod ir;
mod places;
mod recorder;
mod remarks;
mod symbols;
mod text;
mod timing;
mod tokens;
mod tree;
mod types;
mod variables;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_asm::Stream;
use embcc_base::{Position, Reported, SourceMap, nearest};
use embcc_c::parse::Parser;
use embcc_codegen::Backend;
use embcc_ir::observer::{State, Watcher};
use embcc_ir::{Function, Module};

use self::places::Places;
pub(crate) use self::recorder::Recorder;
pub use self::remarks::Remark;
pub(crate) use self::remarks::render_remarks;
pub(crate) use self::text::symbol_name;
pub use self::timing::{StepTime, Timing};

use crate::translate::Unit;
use crate::{Language, Pass};

pub(crate) const FRONT_END: &str = "front end";
pub(crate) const OPTIMIZER: &str = "optimizer";
pub(crate) const CODE_GENERATOR: &str = "code generator";

/// What `embcc inspect` can show. `docs/inspect.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// What the preprocessor gives the parser.
    Tokens,
    /// The typed tree of each function.
    Tree,
    /// Functions, objects and their locals.
    Symbols,
    /// The layouts of structures, unions and enumerations.
    Types,
    /// The IR, with the names and lines of the source.
    Ir,
    /// The machine IR.
    MachineIr,
    /// The instructions and their bytes.
    Assembly,
    /// The blocks of each function, for Graphviz.
    FlowGraph,
    /// Which function calls which, for Graphviz.
    CallGraph,
    /// A page with the source, every pass and the instructions.
    Html,
}

/// What to find out about a translation. None of it changes the code.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InspectOptions {
    /// `--remarks`: fill [`Insights::remarks`].
    pub remarks: bool,
    /// `--time-report`: fill [`Insights::timing`].
    pub time_report: bool,
    /// `--only`: the functions, objects or types to show; all if there are none.
    pub only: Vec<String>,
    /// `--after`: the step after which to show the IR or the machine IR.
    pub after: Option<String>,
    /// `--with-system-headers`: also show what system headers declare.
    pub system_headers: bool,
}

impl InspectOptions {
    fn selects(&self, name: &[u8]) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| wanted.as_bytes() == name)
    }

    /// Whether to show what is declared at `position`. What is asked for by name is shown wherever it is.
    fn shows(&self, sources: &SourceMap, name: &[u8], position: Position) -> bool {
        let is_own = || position != Position::NONE && !sources.is_system(position);
        self.selects(name) && (self.system_headers || !self.only.is_empty() || is_own())
    }
}

/// What was found out about a translation or a build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Insights {
    /// The decisions, in the order of the sources.
    pub remarks: Vec<Remark>,
    /// Where the time went.
    pub timing: Timing,
}

impl Insights {
    pub(crate) fn absorb(&mut self, other: Self) {
        self.remarks.extend(other.remarks);
        self.timing.absorb(other.timing);
    }
}

/// What a view made, and the names that `--only` could have chosen.
struct Shown {
    text: String,
    names: Vec<String>,
}

impl Unit<'_> {
    pub(crate) fn watcher(&self, stage: &'static str) -> Watcher {
        self.recorder.clone().map_or_else(Watcher::default, |recorder| Watcher::new(recorder, stage))
    }

    /// An observer must hear of one step at a time.
    pub(crate) fn thread_count(&self) -> usize {
        if self.recorder.is_some() { 1 } else { self.options.thread_count(self.host) }
    }

    /// Ends the observation.
    pub(crate) fn insights(&mut self) -> Insights {
        let Some(recorder) = &self.recorder else { return Insights::default() };
        let is_assembled = self.formats.is_some() || self.source.language.is_assembly();
        let (stage, step) = if is_assembled { ("assembler", "assemble") } else { (FRONT_END, "parse") };
        self.watcher(stage).step(step, State::Hidden);
        let (record, options) = (&mut *recorder.record.lock(), &self.options.inspect);
        let wanted = if options.remarks { &record.remarks[..] } else { &[] };
        let remarks = remarks::locate(wanted, &mut Places::new(&self.context.sources), options);
        Insights { remarks, timing: core::mem::take(&mut record.stopwatch).finish() }
    }

    pub(crate) fn inspect(&mut self, backend: &dyn Backend, view: View) -> Result<Vec<u8>, Reported> {
        let needs_c = matches!(view, View::Tokens | View::Tree | View::Symbols | View::Types | View::Html);
        if needs_c && self.source.language == Language::Ir {
            return Err(self.error(format!("'{}' is IR, and this stage needs C", self.source.path)));
        }
        let recorder = Arc::new(Recorder::new(self.host, self.options, Some(view)));
        self.recorder = Some(recorder.clone());
        let Shown { text, names } = match view {
            View::Tokens => self.tokens()?,
            View::Tree => self.parse(backend, tree::show)?,
            View::Symbols => self.parse(backend, symbols::show)?,
            View::Types => self.parse(backend, types::show)?,
            View::Ir | View::FlowGraph | View::CallGraph => {
                let (module, functions) = self.functions(backend, &recorder)?;
                let show = match view {
                    View::Ir => ir::show,
                    View::FlowGraph => graphs::flow,
                    _ => graphs::calls,
                };
                let text =
                    show(&module, &functions, &mut Places::new(&self.context.sources), &self.options.inspect);
                Shown { text, names: functions.iter().map(|it| symbol_name(&module, it.symbol)).collect() }
            }
            View::MachineIr => {
                self.observe_code_generator(backend)?;
                self.check_step(&recorder)?;
                ir::show_machine(
                    &recorder.record.lock(),
                    &mut Places::new(&self.context.sources),
                    &self.options.inspect,
                )
            }
            View::Assembly => {
                let routines = self.routines(backend, &recorder)?;
                let (places, options) = (&mut Places::new(&self.context.sources), &self.options.inspect);
                assembly::show(&routines, &recorder.record.lock(), places, options)
            }
            View::Html => self.page(backend, &recorder)?,
        };
        match self.options.inspect.only.iter().find(|wanted| !names.contains(wanted)) {
            None => Ok(text.into_bytes()),
            Some(missing) => {
                let hint = match nearest(missing.as_bytes(), names.iter().map(String::as_bytes)) {
                    Some(near) => format!("; did you mean '{}'?", String::from_utf8_lossy(near)),
                    None if needs_c => String::new(),
                    None => "; a static function is gone once it is unused or inlined everywhere".into(),
                };
                Err(self.error(format!("--only: nothing is named '{missing}' at this stage{hint}")))
            }
        }
    }

    /// Gives `show` a parser that has read nothing yet.
    fn parse(
        &mut self,
        backend: &dyn Backend,
        show: fn(&mut Parser, &InspectOptions) -> Shown,
    ) -> Result<Shown, Reported> {
        let (options, dialect) = (self.options, self.dialect());
        self.with_preprocessor(|preprocessor| {
            let mut parser = Parser::new(preprocessor, dialect);
            parser.conventions = backend.abi().conventions();
            (show(&mut parser, &options.inspect), parser.preprocessor.dependencies())
        })
    }

    /// The unit as the optimizer leaves it, or as the step of `--after` left each function.
    fn functions(
        &mut self,
        backend: &dyn Backend,
        recorder: &Recorder,
    ) -> Result<(Module, Vec<Function>), Reported> {
        let module = match self.options.inspect.after.as_deref() {
            None => return self.optimized(backend),
            Some(step) if step == "lower" || Pass::named(step).is_some() => self.optimized(backend)?.0,
            Some(_) => {
                self.observe_code_generator(backend)?;
                recorder.record.lock().module.take().ok_or(Reported)?
            }
        };
        self.check_step(recorder)?;
        Ok((module, recorder.record.lock().take_functions()))
    }

    /// Runs the code generator for the sake of what the recorder sees.
    fn observe_code_generator(&mut self, backend: &dyn Backend) -> Result<(), Reported> {
        let stream = self.generate(backend, self.stream(backend, Stream::for_object))?;
        stream.finish(&mut self.context.diagnostics).map(drop)
    }

    fn check_step(&mut self, recorder: &Recorder) -> Result<(), Reported> {
        let (steps, after) = (&recorder.record.lock().steps, self.options.inspect.after.as_deref());
        match after.filter(|after| !steps.contains(after)) {
            None => Ok(()),
            Some(after) => Err(self.error(format!(
                "--after: no step '{after}' ran at this level; those that did are: {}",
                steps.join(", ")
            ))),
        }
    }
}
