//! C to IR to code: the front end, the optimizer and the code generator, connected.
//!
//! Each function goes to the optimizer as soon as it is lowered. Without optimization it is handed straight on
//! and its memory reused; otherwise it is held until the unit's end.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::Stream;
use embcc_base::{Diagnostic, Diagnostics, OptLevel, Position, Reported};
use embcc_c::{Compiled, Dialect};
use embcc_codegen::{Backend, Sources};
use embcc_ir::text::{Detail, print_module};
use embcc_ir::{Align, Definition, Function, Module, Symbol, WholeUnit};
use embcc_opt::{Arrival, Fault, Optimizer};

use super::{Unit, forbidden_calls, handover, pointer_families};
use crate::Language;
use crate::inspect::{CODE_GENERATOR, FRONT_END, OPTIMIZER};
use crate::tailoring::Survey;

impl<'a> Unit<'a> {
    /// Reports the source's errors and warnings, and makes nothing.
    pub(crate) fn check(&mut self, backend: &dyn Backend) -> Result<(), Reported> {
        self.lower(backend, &mut |_, _, _| {}).map(drop)
    }

    pub(crate) fn ir_text(&mut self, backend: &dyn Backend) -> Result<Vec<u8>, Reported> {
        let (module, functions) = self.optimized(backend)?;
        Ok(print_module(&module, &functions, Detail::Code).into_bytes())
    }

    /// The unit as the code generator would get it.
    pub(crate) fn optimized(&mut self, backend: &dyn Backend) -> Result<(Module, Vec<Function>), Reported> {
        let mut functions = Vec::new();
        let (module, held) = self.optimize(backend, &mut |_, function| functions.push(function.clone()))?;
        functions.extend(held);
        Ok((module, functions))
    }

    /// Writes the unit's code and data to `stream`.
    pub(crate) fn generate(&mut self, backend: &dyn Backend, stream: Stream) -> Result<Stream, Reported> {
        if self.source.language == Language::Ir && self.ir.is_none() {
            self.ir = Some(self.read_ir_for(backend)?);
        }
        let code = &self.options.code;
        let options = embcc_codegen::Options {
            level: code.level,
            smallest: code.smallest,
            skipped: code.skipped_code_passes,
            addressing: embcc_codegen::Addressing {
                placement: self.options.processor.placement,
                format: self.options.target().system.object_format,
                meets_libraries: self.options.system_library.is_some(),
                no_stubs: code.no_plt,
                thread_model: code.thread_model,
            },
            frame_pointer: code.frame_pointer,
            function_sections: code.function_sections,
            data_sections: code.data_sections,
            no_jump_tables: code.no_jump_tables,
            no_tail_calls: code.no_tail_calls,
            debug: self.options.debug_detail(),
            verify: code.verify,
        };
        let mut compiler = backend.unit_compiler(options, stream);
        compiler.watch(self.watcher(CODE_GENERATOR));
        let mut formats = Survey::default();
        let (host, threads) = (self.host, self.thread_count());
        let blank = Module::new(backend.abi().pointer(), self.options.processor.data_model.byte_order);
        let (module, held) = handover::compile_while(host, threads, &mut *compiler, blank, |compile| {
            self.optimize(backend, &mut |module, function| {
                formats.note_function(module, function);
                compile(module, function);
            })
        })?;
        held.iter().for_each(|function| formats.note_function(&module, function));
        formats.note_module(&module);
        self.formats = Some(formats).filter(|_| self.options.target().can_link());
        compiler.compile_all(&module, held, host, threads);
        if self.options.code.stack_usage {
            self.stack_usage = Some(compiler.stack_usage(&module, &self.context.sources));
        }
        let (path, map) = (self.source.path.as_str(), &self.context.sources);
        let stream = compiler.finish(&module, Sources { path, map });
        if let Some(recorder) = &self.recorder {
            recorder.keep(module);
        }
        Ok(stream)
    }

    /// Gives `emit` the functions that need not wait for the end of the unit, and returns the others.
    fn optimize(
        &mut self,
        backend: &dyn Backend,
        emit: &mut dyn FnMut(&Module, &mut Function),
    ) -> Result<(Module, Vec<Function>), Reported> {
        let code = &self.options.code;
        let mut optimizer = Optimizer::new(embcc_opt::Options {
            level: code.level,
            skipped: code.skipped_passes.clone(),
            verify: code.verify,
            machine: backend.traits(),
            watcher: self.watcher(OPTIMIZER),
        });
        let mut module = self.lower(backend, &mut |module, function, diagnostics| match optimizer
            .add_function(module, function)
        {
            Ok(Arrival::EmitNow) => {
                forbidden_calls::report(module, function, diagnostics);
                emit(module, function)
            }
            Ok(Arrival::Held) => {}
            Err(fault) => _ = internal_error(diagnostics, &fault),
        })?;
        self.check_page_size()?;
        let threads = self.thread_count();
        let copy = (code.whole_program && code.level != OptLevel::None && self.options.target().can_link())
            .then_some(&mut self.ir);
        let held = optimizer.finish(&mut module, self.host, threads, copy);
        let diagnostics = &mut self.context.diagnostics;
        let held = held.map_err(|fault| internal_error(diagnostics, &fault))?;
        held.iter().for_each(|function| forbidden_calls::report(&module, function, diagnostics));
        if diagnostics.error_count() > 0 { Err(Reported) } else { Ok((module, held)) }
    }

    fn lower(&mut self, backend: &dyn Backend, sink: embcc_c::Sink) -> Result<Module, Reported> {
        if self.source.language == Language::Ir && self.ir.is_none() {
            self.ir = Some(self.read_ir()?);
        }
        if let Some(WholeUnit { mut module, functions }) = self.ir.take() {
            for mut function in functions {
                sink(&mut module, &mut function, &mut self.context.diagnostics);
            }
            return Ok(module);
        }
        let (dialect, watcher) = (self.dialect(), self.watcher(FRONT_END));
        let (is_in_library, is_merged) =
            (self.options.preprocessor.private_headers, self.options.code.whole_program);
        let least =
            self.options.code.function_alignment.map(|bytes| Align::of(u64::from(bytes).next_power_of_two()));
        let align =
            |symbol: &mut Symbol| symbol.align = least.map_or(symbol.align, |least| least.max(symbol.align));
        let sink: embcc_c::Sink = &mut |module, function, diagnostics| {
            align(&mut module.symbols[function.symbol]);
            if is_in_library || is_merged {
                pointer_families::mark(module, function, is_in_library);
            }
            sink(module, function, diagnostics)
        };
        let mut module = self.with_preprocessor(|preprocessor| {
            let Compiled { module, dependencies } =
                embcc_c::compile(preprocessor, dialect, backend.abi(), &watcher, sink);
            (module, dependencies)
        })??;
        // The front end has described each symbol anew at the unit's end.
        module
            .symbols
            .values_mut()
            .filter(|symbol| matches!(symbol.definition, Definition::Function))
            .for_each(align);
        Ok(module)
    }

    pub(crate) fn dialect(&self) -> Dialect<'a> {
        let language = &self.options.language;
        let object_format = self.options.target().system.object_format;
        let is_windows = object_format == embcc_targets::ObjectFormat::Coff;
        Dialect {
            object_format,
            microsoft_layout: language.microsoft_layout.unwrap_or(is_windows),
            microsoft_extensions: language.microsoft_extensions.unwrap_or(is_windows),
            unsigned_bit_fields: language.unsigned_bit_fields,
            exceptions: language.exceptions,
            common_symbols: language.common,
            library_builtins: !language.no_builtins && !language.freestanding,
            not_builtin: &language.not_builtin,
            library_has_hooks: self.options.target().system.is_bare,
            debug: self.options.code.debug || self.recorder.as_ref().is_some_and(|it| it.wants_names()),
            debug_macros: self.options.code.debug && self.options.code.debug_level == Some(3),
            pack: language.pack,
            storage_order: language.storage_order,
            inlining: self.options.code.inlining,
            stack_protection: self.options.code.stack_protection,
            secret_reader: self.options.target().secret_reader(),
            visibility: self.options.code.visibility,
            allows_interposition: self.options.processor.placement == embcc_targets::Placement::Shared
                && !self.options.code.no_semantic_interposition,
            fixed_registers: &self.options.code.fixed_registers,
        }
    }
}

fn internal_error(diagnostics: &mut Diagnostics, fault: &Fault) -> Reported {
    let error = Diagnostic::error(Position::NONE, "internal compiler error");
    diagnostics
        .report(format!("{fault}").lines().fold(error, |error, line| error.with_note(Position::NONE, line)))
}
