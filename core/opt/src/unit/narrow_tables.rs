//! Keeps a private table of small numbers in a narrower type.
//!
//! If a constant table is only ever loaded from in aligned integers of one type, and every entry fits a
//! narrower one, the loads go to a narrow copy. The original is then dropped like any unused data.

use alloc::vec::Vec;

use embcc_base::SortCompactly;
use embcc_ir::{
    Access, BinaryOp, Builder, Data, Definition, Extension, Function, Inst, Module, Symbol, SymbolId, Type,
    Value,
};

use super::liveness::references;
use super::{Bodies, Summaries};
use crate::analysis::{Aliases, Graph, Inspect};

/// What each load may come to cost more.
const BYTES_PER_LOAD: u64 = 8;
/// Through how many sums an index is examined.
const INDEX_DEPTH: u32 = 3;

/// An instruction that reads a table.
#[derive(Clone, Copy)]
struct Reader {
    table: SymbolId,
    function: SymbolId,
    value: Value,
    /// None if it reads in a way that needs the table as it is.
    ty: Option<Type>,
}

pub(super) fn run(module: &mut Module, bodies: &mut Bodies, summaries: &Summaries) {
    let is_table = |symbol: SymbolId| {
        summaries[symbol].is_constant
            && module.symbols[symbol].align.bytes() > 1
            && matches!(&module.symbols[symbol].definition, Definition::Data(data) if data.references.is_empty())
    };
    let (mut readers, mut graph, mut aliases) = (Vec::new(), Graph::default(), Aliases::default());
    for function in bodies.values().flatten().filter(|function| references(function).any(is_table)) {
        graph.cfg.compute(function);
        aliases.compute(function, &graph.cfg);
        for value in function.placed() {
            let (Inst::Load { address, .. } | Inst::MemoryCopy(_, [_, address, _])) = *function.inst(value)
            else {
                continue;
            };
            if let Some(leaf) = aliases.source(function, address)
                && let Inst::SymbolAddress(table) = *function.inst(leaf)
                && is_table(table)
            {
                let is_plain =
                    index_of(function, value).is_some() && !summaries[function.symbol].is_unoptimized;
                let ty = is_plain.then(|| function.ty(value));
                readers.push(Reader { table, function: function.symbol, value, ty });
            }
        }
    }
    readers.sort_compactly_by_key(|reader| reader.table);
    let mut changed = Vec::new();
    for own in readers.chunk_by(|first, second| first.table == second.table) {
        let Some(ty) = own[0].ty.filter(|_| own.iter().all(|reader| reader.ty == own[0].ty)) else {
            continue;
        };
        let Some((copy, narrow, extension)) = narrow_copy(module, own[0].table, ty, own.len()) else {
            continue;
        };
        for reader in own {
            let Some(function) = bodies[reader.function].as_deref_mut() else { continue };
            redirect(&mut Builder::new(function, module.byte_order), reader.value, copy, narrow, extension);
            changed.push(reader.function);
        }
    }
    changed.sort_compactly();
    changed.dedup();
    changed.into_iter().for_each(|id| bodies[id].iter_mut().for_each(|function| function.resolve_aliases()));
}

/// Where in its table an aligned integer is loaded from: a variable part, if there is one, and a constant.
fn index_of(function: &Function, load: Value) -> Option<(Option<Value>, i64)> {
    let (Inst::Load { address, offset, access }, ty) = (*function.inst(load), function.ty(load)) else {
        return None;
    };
    let (base, start) = function.base_and_offset(address);
    let is_table = |value: Value| matches!(function.inst(value), Inst::SymbolAddress(_));
    let index = match *function.inst(base) {
        Inst::SymbolAddress(_) => None,
        Inst::Binary(BinaryOp::Add, [table, index]) if is_table(table) => Some(index),
        Inst::Binary(BinaryOp::Add, [index, table]) if is_table(table) => Some(index),
        _ => return None,
    };
    let is_entry = (Type::I16..=Type::I64).contains(&ty) && access.align >= ty.natural_align();
    (is_entry && index.is_none_or(|index| is_scaled(function, index, INDEX_DEPTH)))
        .then_some((index, start.wrapping_add(offset.into())))
}

/// Whether an offset is made of scaled or masked indices. Any other may say how far the whole program has moved.
fn is_scaled(function: &Function, offset: Value, depth: u32) -> bool {
    match *function.inst(offset) {
        Inst::Binary(BinaryOp::Add | BinaryOp::Subtract, terms) => {
            depth > 0 && terms.into_iter().all(|term| is_scaled(function, term, depth - 1))
        }
        Inst::Binary(op, _) => matches!(op, BinaryOp::ShiftLeft | BinaryOp::Multiply | BinaryOp::And),
        inst => matches!(inst, Inst::Integer(_)),
    }
}

/// Adds the narrowest copy of a table, if that pays, and says how its entries are widened again.
fn narrow_copy(
    module: &mut Module,
    table: SymbolId,
    ty: Type,
    loads: usize,
) -> Option<(SymbolId, Type, Extension)> {
    let (symbol, order, size) = (&module.symbols[table], module.byte_order, ty.bytes() as usize);
    let Definition::Data(data) = &symbol.definition else { return None };
    let entries = data.bytes.chunks(size).map(|stored| {
        let mut bytes = [0; 8];
        bytes[..stored.len()].copy_from_slice(stored);
        order.read(&bytes[..size])
    });
    let fits = |&(narrow, extension): &(Type, Extension)| {
        entries.clone().all(|entry| match extension {
            Extension::Zero => narrow.zero_extend(entry) == entry,
            Extension::Sign => narrow.sign_extend(entry) == ty.sign_extend(entry),
        })
    };
    let narrower = [Type::I8, Type::I16, Type::I32].into_iter().filter(|narrow| *narrow < ty);
    let (narrow, extension) =
        narrower.flat_map(|narrow| [(narrow, Extension::Zero), (narrow, Extension::Sign)]).find(fits)?;
    let new_size = data.size / size as u64 * u64::from(narrow.bytes());
    if symbol.align < ty.natural_align()
        || data.size % size as u64 != 0
        || data.size - new_size <= BYTES_PER_LOAD * loads as u64
    {
        return None;
    }
    let mut bytes = alloc::vec![0; entries.len() * narrow.bytes() as usize];
    bytes
        .chunks_mut(narrow.bytes() as usize)
        .zip(entries)
        .for_each(|(place, entry)| order.write(place, entry));
    let data = Data { size: new_size, bytes, references: Vec::new() };
    let copy = Symbol { position: symbol.position, ..Symbol::constant(data, narrow.natural_align()) };
    Some((module.symbols.push(copy), narrow, extension))
}

fn redirect(builder: &mut Builder<'_>, load: Value, copy: SymbolId, narrow: Type, extension: Extension) {
    let Some((index, start)) = index_of(builder.function, load) else { return };
    let (ty, pointer) = (builder.function.ty(load), builder.function.pointer);
    builder.move_before(load);
    // Only the whole distance is sure to be small, so that is scaled. Simplifying cancels the shifts where it can.
    let index = index.unwrap_or_else(|| builder.integer(pointer, 0));
    let distance = builder.binary_with(BinaryOp::Add, index, start);
    let distance = builder.binary_with(
        BinaryOp::UnsignedShiftRight,
        distance,
        (ty.bytes() / narrow.bytes()).ilog2().into(),
    );
    let base = builder.symbol_address(copy);
    let address = builder.binary(BinaryOp::Add, base, distance);
    let entry = builder.load(narrow, address, 0, Access::plain(narrow.natural_align()));
    let value = builder.resize(entry, ty, extension);
    builder.function.replace(load, value);
}
