//! Turns the parser's definitions into IR, one function at a time and in reused memory.
//!
//! Every variable is a stack slot. A scalar is an IR value; a structure, complex number or vector is the
//! address of memory that holds it, aligned as its type asks and not to be written.
//!
//! Headers define many inline functions that a unit never calls, so those wait as trees until something
//! that is lowered refers to them.

mod arithmetic;
mod asm;
mod asm_goto;
mod atomic;
mod bit_precise;
mod builtin;
mod call;
mod canary;
mod compound;
mod condition;
mod destructors;
mod expression;
mod function;
mod half;
mod initializer;
mod layouts;
mod library;
mod overflow;
mod padding;
mod place;
mod printing;
mod registers;
mod reversed;
mod secure;
mod source_names;
mod source_types;
mod statement;
mod symbols;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use embcc_base::{Context, Diagnostics, OptLevel, Position, Reported};
use embcc_ir::observer::{Change, State, Watcher};
use embcc_ir::{Abi, Function, Module, TopLevelAsm};
use embcc_pp::{Dependency, Preprocessor};

use crate::dialect::Dialect;
use crate::parse::Parser;
use crate::tree::{Body, ExprKind};
use crate::unit::{Definition, FunctionDefinition, Global, GlobalFlags, GlobalId, Linkage, Unit};
use function::Scratch;
use layouts::Layouts;
use source_types::SourceTypes;
use symbols::Symbols;

/// Takes each function as soon as it is built. The function's memory is reused afterwards, and a symbol's
/// linkage is final only at the end of the unit.
pub type Sink<'a> = &'a mut dyn FnMut(&mut Module, &mut Function, &mut Diagnostics);

/// What is left of a unit once its functions have gone to the [`Sink`].
pub struct Compiled {
    /// Its symbols and data, unless an error was reported.
    pub module: Result<Module, Reported>,
    /// The files that it included.
    pub dependencies: Vec<Dependency>,
}

/// Parses, checks and lowers a translation unit.
///
/// A function that must be inlined reaches the sink before those that call it, if it is defined before them.
pub fn compile<'a>(
    preprocessor: Preprocessor<'a>,
    dialect: Dialect<'a>,
    abi: &dyn Abi,
    watcher: &Watcher,
    sink: Sink<'_>,
) -> Compiled {
    let options = *preprocessor.options();
    let module = Module::new(abi.pointer(), options.data_model.byte_order);
    let mut parser = Parser::new(preprocessor, dialect);
    parser.conventions = abi.conventions();
    let mut lowering = UnitLowering {
        shared: Shared {
            optimizing: options.opt_level != OptLevel::None,
            dialect: parser.dialect,
            symbols: Symbols::new(module, &dialect),
            layouts: Layouts::new(abi),
            scratch: Scratch::default(),
            source_types: dialect.debug.then(SourceTypes::default),
        },
        function: None,
        waiting: BTreeMap::new(),
        any_must_inline: false,
        watcher: watcher.clone(),
        sink,
    };
    for name in dialect.fixed_registers {
        lowering.shared.reserve_register(name, Position::NONE, &mut parser.preprocessor.context.diagnostics);
    }
    while let Some(definition) = parser.next_definition() {
        watcher.step("parse", State::Hidden);
        lowering.definition(definition, &parser.body, &parser.unit, parser.preprocessor.context);
        watcher.step("lower", State::Hidden);
    }
    watcher.step("parse", State::Hidden);
    if dialect.debug_macros {
        lowering.shared.symbols.module.source.macros = parser.preprocessor.macro_listing();
    }
    let dependencies = parser.preprocessor.dependencies();
    Compiled { module: lowering.finish(&parser.unit, parser.preprocessor.context), dependencies }
}

/// What the lowering of every function works with.
struct Shared<'a> {
    optimizing: bool,
    dialect: Dialect<'a>,
    symbols: Symbols,
    layouts: Layouts<'a>,
    scratch: Scratch,
    /// Present if debug information is wanted.
    source_types: Option<SourceTypes>,
}

struct UnitLowering<'a, 'sink> {
    shared: Shared<'a>,
    function: Option<Function>,
    waiting: BTreeMap<GlobalId, (FunctionDefinition, Body)>,
    /// Whether an `always_inline` function has ever waited.
    any_must_inline: bool,
    watcher: Watcher,
    sink: Sink<'sink>,
}

/// Whether a function's body is needed only if something refers to it.
fn is_optional(global: &Global) -> bool {
    let is_kept = global.flags.contains(GlobalFlags::USED)
        || global.attributes.constructor.or(global.attributes.destructor).is_some();
    let is_inline = global.flags.intersects(GlobalFlags::INLINE | GlobalFlags::ALWAYS_INLINE);
    global.is_inline_definition() || global.linkage == Linkage::Internal && is_inline && !is_kept
}

impl UnitLowering<'_, '_> {
    fn definition(&mut self, definition: Definition, body: &Body, unit: &Unit, context: &mut Context) {
        match definition {
            Definition::Function(function)
                if unit.globals[function.global].flags.contains(GlobalFlags::FORWARDS_ARGUMENTS) => {}
            Definition::Register(global) => {
                self.shared.define_register_variable(&unit.globals[global], &unit.types, context)
            }
            Definition::Function(function) if is_optional(&unit.globals[function.global]) => {
                self.any_must_inline |=
                    unit.globals[function.global].flags.contains(GlobalFlags::ALWAYS_INLINE);
                self.waiting.insert(function.global, (function, body.clone()));
            }
            Definition::Function(function) => {
                // It may replace one of GNU C's `extern inline` definitions.
                self.waiting.remove(&function.global);
                self.inlined_callees(body, unit, context);
                self.function(function, body, unit, context);
            }
            Definition::Object(object) => {
                self.shared.symbols.define_object(object.global, object.data, unit, context);
            }
            Definition::Asm(text, position) => {
                self.shared.symbols.module.assembly.push(TopLevelAsm { text, position });
            }
        }
    }

    /// Lowers the waiting `always_inline` functions that `body` leads to, callees first.
    fn inlined_callees(&mut self, body: &Body, unit: &Unit, context: &mut Context) {
        if !self.any_must_inline {
            return;
        }
        let callees = |body: &Body| -> Vec<GlobalId> {
            let named = body.exprs.values().filter_map(|expr| match expr.kind {
                ExprKind::Global(id) => Some(id),
                _ => None,
            });
            named.filter(|id| unit.globals[*id].flags.contains(GlobalFlags::ALWAYS_INLINE)).collect()
        };
        let mut path = alloc::vec![(None, callees(body))];
        while let Some((_, unvisited)) = path.last_mut() {
            if let Some(callee) = unvisited.pop() {
                if let Some(waiting) = self.waiting.remove(&callee) {
                    let next = callees(&waiting.1);
                    path.push((Some(waiting), next));
                }
            } else if let Some((Some((function, body)), _)) = path.pop() {
                self.function(function, &body, unit, context);
            }
        }
    }

    fn function(&mut self, definition: FunctionDefinition, body: &Body, unit: &Unit, context: &mut Context) {
        let (optimizing, level) = (self.shared.optimizing, unit.globals[definition.global].attributes.level);
        self.shared.optimizing = level.map_or(optimizing, |level| level != OptLevel::None);
        let function = function::lower(&mut self.shared, &mut self.function, definition, body, unit, context);
        self.shared.optimizing = optimizing;
        if context.diagnostics.error_count() == 0 {
            self.watcher.step("lower", State::Ir(&self.shared.symbols.module, function, Change::Copied));
            (self.sink)(&mut self.shared.symbols.module, function, &mut context.diagnostics);
        }
    }

    fn finish(mut self, unit: &Unit, context: &mut Context) -> Result<Module, Reported> {
        if context.diagnostics.error_count() == 0 {
            self.shared.symbols.declare_aliases(unit, context);
            self.shared.symbols.declare_versions(unit, context);
            self.wanted_functions(unit, context);
            self.shared.symbols.finish(unit, context, self.shared.source_types.take());
            if self.shared.dialect.object_format == embcc_targets::ObjectFormat::MachO {
                self.register_destructors(&mut context.diagnostics);
            }
        }
        if context.diagnostics.error_count() == 0 { Ok(self.shared.symbols.module) } else { Err(Reported) }
    }

    /// Lowers the waiting functions that turned out to be needed, and those that they refer to.
    fn wanted_functions(&mut self, unit: &Unit, context: &mut Context) {
        for &id in self.waiting.keys().filter(|id| !is_optional(&unit.globals[**id])) {
            self.shared.symbols.global(id, unit, &context.names);
        }
        let mut next = 0;
        while let Some(&id) = self.shared.symbols.referenced.get(next) {
            next += 1;
            let global = &unit.globals[id];
            let may_inline = self.shared.optimizing || global.flags.contains(GlobalFlags::ALWAYS_INLINE);
            if (may_inline || !global.is_inline_definition())
                && let Some((function, body)) = self.waiting.remove(&id)
            {
                self.inlined_callees(&body, unit, context);
                self.function(function, &body, unit, context);
            }
        }
    }
}
