//! Without optimization, generates the code of one function while the next ones are parsed.
//!
//! The module goes on changing under the parser, and a function's code must depend on it as it was when the function
//! ended, or the bytes would vary with the threads. So the second thread keeps a mirror of the module, and each
//! function is preceded by the present state of what it refers to.

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_base::entity::EntityRef;
use embcc_base::{Host, Name, pipeline};
use embcc_codegen::UnitCompiler;
use embcc_ir::{Data, Definition, Function, Inst, Module, Symbol, SymbolId, TopLevelAsm, Value};
use spin::mutex::SpinMutex;

/// In IR values: how much is compiled before a thread is worth starting, and how much is handed over at once.
const SIZE_BEFORE_THREAD: usize = 6_000;
const BATCH_SIZE: usize = 6_000;

enum Event {
    Name(Vec<u8>),
    Symbol(SymbolId, Symbol),
    Assembly(TopLevelAsm),
    ReservedRegisters(u64),
    Function(Box<Function>),
}

/// Runs `parse`, and compiles in order each function that it gives to its argument. `mirror` is an empty module.
pub(crate) fn compile_while<Output>(
    host: &dyn Host,
    threads: usize,
    compiler: &mut dyn UnitCompiler,
    mut mirror: Module,
    parse: impl FnOnce(&mut dyn FnMut(&Module, &mut Function)) -> Output,
) -> Output {
    if threads < 2 {
        return parse(&mut |module, function| compiler.compile(module, function));
    }
    let (compiler, spares) = (SpinMutex::<_>::new(compiler), SpinMutex::<Vec<Box<Function>>>::default());
    let consume = |events: Vec<Event>| {
        for function in events.into_iter().filter_map(|event| apply(event, &mut mirror, *compiler.lock())) {
            // The room of a large function is not worth keeping for the small ones that follow.
            spares.lock().extend((function.value_count() < BATCH_SIZE / 8).then_some(function));
        }
    };
    pipeline(host, consume, |send| {
        let (mut batch, mut size_seen) = (Batch::default(), 0);
        let output = parse(&mut |module, function| {
            if size_seen < SIZE_BEFORE_THREAD {
                size_seen += function.value_count();
                return compiler.lock().compile(module, function);
            }
            let fresh =
                || Box::new(Function::new(function.symbol, function.signature.clone(), function.pointer));
            let spare = spares.lock().pop();
            let mut taken = spare.unwrap_or_else(fresh);
            core::mem::swap(&mut *taken, function);
            batch.add(module, taken);
            if batch.size >= BATCH_SIZE {
                send(batch.take());
            }
        });
        if batch.size > 0 {
            send(batch.take());
        }
        output
    })
}

/// What has not been handed over yet, and how much of the module has.
#[derive(Default)]
struct Batch {
    events: Vec<Event>,
    size: usize,
    name_count: usize,
    assembly_count: usize,
}

impl Batch {
    fn add(&mut self, module: &Module, function: Box<Function>) {
        // Every field is named, so that a new one is not forgotten. No function's code depends on the last two.
        let Module {
            pointer: _,
            byte_order: _,
            names,
            symbols,
            assembly,
            reserved_registers,
            source: _,
            forbidden: _,
        } = module;
        self.events.push(Event::ReservedRegisters(*reserved_registers));
        let new_names = core::mem::replace(&mut self.name_count, names.count())..names.count();
        self.events.extend(new_names.map(|index| Event::Name(names.bytes(Name::new(index)).to_vec())));
        let new_assembly = &assembly[core::mem::replace(&mut self.assembly_count, assembly.len())..];
        self.events.extend(new_assembly.iter().cloned().map(Event::Assembly));
        let named = (0..function.value_count()).filter_map(|index| match *function.inst(Value::new(index)) {
            Inst::SymbolAddress(symbol) | Inst::ThreadLocalAddress(symbol) => Some(symbol),
            _ => None,
        });
        let used = named.chain(function.labels.iter().map(|(label, _)| *label)).chain([function.symbol]);
        self.events.extend(used.map(|id| Event::Symbol(id, without_content(&symbols[id]))));
        self.size += function.value_count();
        self.events.push(Event::Function(function));
    }

    fn take(&mut self) -> Vec<Event> {
        self.size = 0;
        core::mem::take(&mut self.events)
    }
}

fn without_content(symbol: &Symbol) -> Symbol {
    let definition = match &symbol.definition {
        Definition::Data(data) => Definition::Data(Data { size: data.size, ..Data::default() }),
        other => other.clone(),
    };
    Symbol { definition, ..*symbol }
}

/// Gives back a function once it is compiled.
fn apply(event: Event, mirror: &mut Module, compiler: &mut dyn UnitCompiler) -> Option<Box<Function>> {
    match event {
        Event::Name(name) => _ = mirror.names.intern(&name),
        Event::ReservedRegisters(registers) => mirror.reserved_registers = registers,
        Event::Assembly(assembly) => mirror.assembly.push(assembly),
        Event::Symbol(id, symbol) => {
            // Those in between are filled in before anything refers to them.
            while !mirror.symbols.is_valid(id) {
                mirror.symbols.push(symbol.clone());
            }
            mirror.symbols[id] = symbol;
        }
        Event::Function(mut function) => {
            compiler.compile(mirror, &mut function);
            return Some(function);
        }
    }
    None
}
