//! Compiles a unit's functions, on one thread or several, and writes them in the order they came.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::Stream;
use embcc_base::{Host, SourceMap, parallel_map};
use embcc_ir::observer::{State, Watcher};
use embcc_ir::{Function, Module};

use crate::anchors::Anchors;
use crate::output::Output;
use crate::pipeline::{Neighbours, Pipeline};
use crate::stack_usage;
use crate::{Code, DebugDetail, Machine, Options, Outliner, Pass, Refusal, Sources, callees, data, debug};

/// About how many IR instructions are compiled in parallel before their code is written and freed.
const BATCH_SIZE: usize = 1 << 15;

/// Turns the functions of one unit into code. Errors are kept in the stream, which reports them at its end.
pub trait UnitCompiler: Send {
    /// Says who is told of each step.
    fn watch(&mut self, watcher: Watcher);

    /// Compiles and writes one function, which is left changed.
    fn compile(&mut self, module: &Module, function: &mut Function);

    /// Compiles functions on up to `threads` threads, and writes them in order.
    fn compile_all(&mut self, module: &Module, functions: Vec<Function>, host: &dyn Host, threads: usize);

    /// A line for each function so far, as `-fstack-usage` asks.
    fn stack_usage(&self, module: &Module, sources: &SourceMap) -> String;

    /// Writes the unit's data, the linkage of its symbols, and any debug information.
    fn finish(self: Box<Self>, module: &Module, sources: Sources<'_>) -> Stream;
}

pub(crate) struct Unit<M: Machine> {
    pipeline: Pipeline,
    code: Code<M::Op>,
    neighbours: Neighbours,
    writer: Writer<M>,
}

struct Writer<M: Machine> {
    machine: M,
    output: Output,
    /// Present if functions are to share code.
    outliner: Option<Outliner<M::Op>>,
    /// How many of the module's pieces of assembly have been written.
    assembly_written: usize,
}

/// A function that waits for its turn to be written.
enum Pending<Op> {
    Source(Box<Function>),
    Compiled(Box<Result<Code<Op>, Refusal>>),
}

impl<Op> Pending<Op> {
    fn size(&self) -> usize {
        if let Self::Source(function) = self { function.value_count() } else { 0 }
    }
}

impl<M: Machine> Unit<M> {
    pub fn new(machine: M, options: Options, stream: Stream) -> Self {
        let outliner = options.shares_code().then(|| machine.outliner()).flatten();
        let writer = Writer { machine, output: Output::new(options, stream), outliner, assembly_written: 0 };
        Self {
            pipeline: Pipeline::default(),
            code: Code::new(&machine),
            neighbours: Neighbours::default(),
            writer,
        }
    }

    fn compile_batch(
        &self,
        module: &Module,
        batch: Vec<Pending<M::Op>>,
        host: &dyn Host,
        threads: usize,
    ) -> Vec<Result<Code<M::Op>, Refusal>> {
        let (machine, options, neighbours) =
            (self.writer.machine, self.writer.output.options, &self.neighbours);
        let is_large = batch.iter().map(Pending::size).sum::<usize>() >= BATCH_SIZE / 8;
        parallel_map(
            host,
            if is_large { threads } else { 1 },
            batch,
            Pipeline::default,
            |pipeline, pending| match pending {
                Pending::Source(mut function) => {
                    let mut code = Code::new(&machine);
                    pipeline
                        .compile(&machine, &options, module, neighbours, &mut function, &mut code)
                        .map(|()| code)
                }
                Pending::Compiled(outcome) => *outcome,
            },
        )
    }

    /// Compiles the functions whose callers can gain by knowing what they destroy.
    fn compile_callees(
        &mut self,
        module: &Module,
        functions: Vec<Function>,
        host: &dyn Host,
        threads: usize,
    ) -> Vec<Pending<M::Op>> {
        let Writer { machine, output: Output { options, .. }, .. } = self.writer;
        let waves = if options.runs(Pass::Callees) { callees::waves(module, &functions) } else { Vec::new() };
        let mut all: Vec<_> =
            functions.into_iter().map(|function| Some(Pending::Source(function.into()))).collect();
        for wave in waves {
            let batch = wave.iter().filter_map(|index| all[*index].take()).collect();
            for (index, outcome) in wave.into_iter().zip(self.compile_batch(module, batch, host, threads)) {
                if let Ok(Code { function, .. }) = &outcome {
                    self.neighbours.destroyed[function.symbol] = callees::destroyed_by(&machine, function);
                }
                all[index] = Some(Pending::Compiled(outcome.into()));
            }
        }
        all.into_iter().flatten().collect()
    }
}

impl<M: Machine> UnitCompiler for Unit<M> {
    fn watch(&mut self, watcher: Watcher) {
        self.writer.output.marks = watcher.observer().is_some_and(|it| it.wants_marks()).then(Vec::new);
        if self.writer.output.marks.is_some() {
            self.writer.output.options.debug = DebugDetail::None;
        }
        self.neighbours.watcher = watcher;
    }

    fn compile(&mut self, module: &Module, function: &mut Function) {
        let Writer { machine, output: Output { options, .. }, .. } = self.writer;
        let outcome =
            self.pipeline.compile(&machine, &options, module, &self.neighbours, function, &mut self.code);
        self.writer.write(module, outcome.map(|()| &self.code));
        self.neighbours.watcher.step("emit", State::Hidden);
    }

    fn compile_all(&mut self, module: &Module, functions: Vec<Function>, host: &dyn Host, threads: usize) {
        let Writer { machine, output: Output { options, .. }, .. } = self.writer;
        if let Some(reach) = machine.anchor_reach().filter(|_| options.runs(Pass::Anchors)) {
            self.neighbours.anchors = Anchors::plan(module, &functions, reach);
        }
        let functions = self.compile_callees(module, functions, host, threads);
        let mut size_left: usize = functions.iter().map(Pending::size).sum();
        let mut functions = functions.into_iter();
        while threads > 1 && size_left >= BATCH_SIZE / 4 {
            let (mut batch, end) = (Vec::new(), size_left.saturating_sub(BATCH_SIZE));
            while let Some(function) = (size_left > end).then(|| functions.next()).flatten() {
                size_left -= function.size();
                batch.push(function);
            }
            let compiled = self.compile_batch(module, batch, host, threads);
            compiled.iter().for_each(|code| self.writer.write(module, code.as_ref().map_err(Refusal::clone)));
        }
        functions.for_each(|pending| match pending {
            Pending::Source(mut function) => self.compile(module, &mut function),
            Pending::Compiled(code) => {
                self.writer.write(module, (*code).as_ref().map_err(Refusal::clone));
                self.neighbours.watcher.step("emit", State::Hidden);
            }
        });
    }

    fn stack_usage(&self, module: &Module, sources: &SourceMap) -> String {
        stack_usage::report(&self.writer.output.usages, module, sources)
    }

    fn finish(self: Box<Self>, module: &Module, sources: Sources<'_>) -> Stream {
        let (mut writer, watcher) = (self.writer, &self.neighbours.watcher);
        writer.write_assembly(module);
        if let Some(outliner) = writer.outliner {
            outliner.0.finish(&mut writer.output, module);
            watcher.step("outline", State::Hidden);
        }
        writer.output.report_marks(watcher);
        let Output { options, mut stream, mut symbols, described, .. } = writer.output;
        data::write_all(
            module,
            &options,
            &self.neighbours.anchors,
            writer.machine.function_lists(),
            &mut symbols,
            &mut stream,
        );
        for name in writer.machine.start_up_requests(module) {
            let symbol = stream.symbol(name.as_bytes());
            stream.set_binding(symbol, embcc_asm::Binding::Global);
        }
        watcher.step("data", State::Hidden);
        if options.debug >= DebugDetail::Lines {
            debug::write_all(
                &writer.machine,
                options.debug,
                (module, sources),
                described,
                &mut symbols,
                &mut stream,
            );
        }
        watcher.step("debug-information", State::Hidden);
        stream
    }
}

impl<M: Machine> Writer<M> {
    /// Writes the top-level assembly that is new, whose macros later functions may use.
    fn write_assembly(&mut self, module: &Module) {
        let Output { stream, text, .. } = &mut self.output;
        for assembly in
            &module.assembly[core::mem::replace(&mut self.assembly_written, module.assembly.len())..]
        {
            stream.switch_section(*text);
            stream.set_position(assembly.position);
            crate::inline_asm::assemble(stream, &assembly.text);
        }
    }

    fn write(&mut self, module: &Module, code: Result<&Code<M::Op>, Refusal>) {
        let code = match code {
            Ok(code) => code,
            Err(refusal) => {
                self.output.stream.set_position(refusal.position);
                return self.output.stream.error(refusal.message);
            }
        };
        self.write_assembly(module);
        let may_wait = |output: &mut Output| {
            code.function.frame.is_ordinary()
                && output.emitter(&self.machine, module, &code.function).may_share_code()
        };
        match &mut self.outliner {
            Some(outliner) if may_wait(&mut self.output) => outliner.0.add(&mut self.output, module, code),
            _ => self.output.write(&self.machine, module, code),
        }
    }
}
