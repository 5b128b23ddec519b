//! Compiles a unit's functions, on one thread or several, and writes them in the order they came.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{SectionFlags, SectionSpec, Stream, Symbol};
use embcc_base::{Host, SourceMap, parallel_map};
use embcc_ir::{Function, Module, Origin};

use crate::data::{self, section_name};
use crate::debug::{self, Trace};
use crate::pipeline::Pipeline;
use crate::stack_usage::{self, StackUsage};
use crate::symbols::Symbols;
use crate::{Code, Emitter, Machine, Options, Refusal, Sources};

/// About how many IR instructions are compiled in parallel before their code is written and freed.
const BATCH_SIZE: usize = 1 << 15;

/// Turns the functions of one unit into code. Errors are kept in the stream, which reports them at its end.
pub trait UnitCompiler: Send {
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
    writer: Writer<M>,
}

struct Writer<M: Machine> {
    machine: M,
    options: Options,
    stream: Stream,
    symbols: Symbols,
    labels: Vec<Symbol>,
    traces: Vec<Trace>,
    usages: Vec<StackUsage>,
    /// How many of the module's pieces of assembly have been written.
    assembly_written: usize,
    text: embcc_asm::SectionId,
}

impl<M: Machine> Unit<M> {
    pub fn new(machine: M, options: Options, stream: Stream) -> Self {
        let (symbols, labels, traces, assembly_written) = Default::default();
        let writer = Writer {
            machine,
            options,
            text: stream.current_section(),
            stream,
            symbols,
            labels,
            traces,
            usages: Vec::new(),
            assembly_written,
        };
        Self { pipeline: Pipeline::default(), code: Code::new(&machine), writer }
    }
}

impl<M: Machine> UnitCompiler for Unit<M> {
    fn compile(&mut self, module: &Module, function: &mut Function) {
        let Writer { machine, options, .. } = self.writer;
        let outcome = self.pipeline.compile(&machine, &options, module, function, &mut self.code);
        self.writer.write(module, outcome.map(|()| &self.code));
    }

    fn compile_all(&mut self, module: &Module, functions: Vec<Function>, host: &dyn Host, threads: usize) {
        let Writer { machine, options, .. } = self.writer;
        let mut size_left: usize = functions.iter().map(Function::value_count).sum();
        let mut functions = functions.into_iter();
        while threads > 1 && size_left >= BATCH_SIZE / 4 {
            let (mut batch, end) = (Vec::new(), size_left.saturating_sub(BATCH_SIZE));
            while let Some(function) = (size_left > end).then(|| functions.next()).flatten() {
                size_left -= function.value_count();
                batch.push(function);
            }
            let compiled = parallel_map(host, threads, batch, Pipeline::default, |pipeline, mut function| {
                let mut code = Code::new(&machine);
                pipeline.compile(&machine, &options, module, &mut function, &mut code).map(|()| code)
            });
            compiled.iter().for_each(|code| self.writer.write(module, code.as_ref().map_err(Refusal::clone)));
        }
        functions.for_each(|mut function| self.compile(module, &mut function));
    }

    fn stack_usage(&self, module: &Module, sources: &SourceMap) -> String {
        stack_usage::report(&self.writer.usages, module, sources)
    }

    fn finish(self: Box<Self>, module: &Module, sources: Sources<'_>) -> Stream {
        let mut writer = self.writer;
        writer.write_assembly(module);
        data::write_all(module, &writer.options, &mut writer.symbols, &mut writer.stream);
        if writer.options.only_frames {
            debug::write_frames(module, &writer.traces, writer.machine.call_frame(), &mut writer.stream);
        } else if writer.options.debug {
            let Writer { machine, traces, symbols, stream, .. } = &mut writer;
            debug::write_all(module, sources, traces, machine.call_frame(), symbols, stream);
        }
        writer.stream
    }
}

impl<M: Machine> Writer<M> {
    /// Writes the top-level assembly that is new, whose macros later functions may use.
    fn write_assembly(&mut self, module: &Module) {
        for assembly in
            &module.assembly[core::mem::replace(&mut self.assembly_written, module.assembly.len())..]
        {
            self.stream.switch_section(self.text);
            self.stream.set_position(assembly.position);
            crate::inline_asm::assemble(&mut self.stream, &assembly.text);
        }
    }

    fn write(&mut self, module: &Module, code: Result<&Code<M::Op>, Refusal>) {
        let code = match code {
            Ok(code) => code,
            Err(refusal) => {
                self.stream.set_position(refusal.position);
                return self.stream.error(refusal.message);
            }
        };
        self.write_assembly(module);
        let (function, stream) = (&code.function, &mut self.stream);
        let (id, separately) = (function.symbol, self.options.function_sections);
        let is_retained = module.symbols[id].flags.contains(embcc_ir::SymbolFlags::RETAIN);
        let section = match module.symbols[id].section {
            None if !separately && !is_retained => self.text,
            _ => {
                let spec = SectionSpec::named(&section_name(module, id, ".text", separately || is_retained));
                let mut flags = SectionFlags::ALLOCATE | SectionFlags::EXECUTE;
                flags.set(SectionFlags::RETAIN, is_retained);
                stream.section(SectionSpec { flags, ..spec })
            }
        };
        stream.set_position(module.symbols[id].position);
        stream.switch_section(section);
        let options = &self.options.for_function(&module.symbols[id]);
        let loop_align = self.machine.code_align(options);
        stream.align(loop_align.max(module.symbols[id].align.bytes().into()));
        let symbol = self.symbols.get(module, stream, id);
        self.symbols.declare(module, stream, id);
        stream.define_label(symbol);
        let (symbols, labels, remaining) = (&mut self.symbols, &mut self.labels, &function.order[..]);
        let trace = function.source.clone().map(|source| Trace {
            symbol: id,
            source,
            rows: Vec::new(),
            unwinding: Vec::new(),
            local_area: None,
        });
        let mut emitter = Emitter {
            stream,
            options,
            module,
            function,
            symbols,
            labels,
            loop_align,
            trace,
            stack_bytes: 0,
            remaining,
        };
        emitter.locate(Origin { position: module.symbols[id].position, ..Origin::default() });
        emitter.start();
        self.machine.emit(&mut emitter, code);
        emitter.stream.end_symbol(symbol);
        self.usages.push(StackUsage {
            function: id,
            bytes: emitter.stack_bytes,
            is_dynamic: function.frame.is_dynamic,
        });
        if let Some(mut trace) = emitter.trace.take() {
            trace.rows.push((emitter.stream.label_here(), Origin::default()));
            self.traces.push(trace);
        }
        if !function.tables.is_empty() {
            let suffix = if separately { module.symbol_name(id) } else { b"" };
            let section = emitter.stream.section(SectionSpec::named(&data::suffixed(".rodata", suffix)));
            emitter.stream.switch_section(section);
            emitter.write_tables();
        }
    }
}
