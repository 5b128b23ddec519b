//! Turns stack slots into values. Front ends keep every variable in a slot, so this builds the SSA form.
//!
//! A slot qualifies if it is only accessed at constant offsets. It is cut into *pieces* at the edges of its
//! loads and stores (`pieces`); copies and fills become loads and stores of those (`copies`); phis go where
//! a piece is live and its definitions meet (`phis`); and a walk of the dominator tree, here, replaces each
//! load by the pieces' current values.

mod copies;
mod phis;
mod pieces;

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::ByteOrder;
use embcc_ir::{BinaryOp, Block, Builder, Extension, Function, Inst, Type, Value};

use self::phis::PhiPlacer;
use self::pieces::{Partition, Piece, PieceId, SlotAccess};
use crate::analysis::{Graph, reset};
use crate::unit::Unit;

#[derive(Default)]
pub(crate) struct Promoter {
    partition: Partition,
    placer: PhiPlacer,
    current: SecondaryMap<PieceId, Option<Value>>,
    /// Values that definitions have hidden, with the blocks of those definitions.
    hidden: Vec<(Block, PieceId, Option<Value>)>,
    /// The last block that gave inputs to each block's phis.
    fed_by: SecondaryMap<Block, Option<Block>>,
}

impl Promoter {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if function.slots.is_empty() {
            return false;
        }
        graph.need_dominators(function);
        self.partition.compute(function, graph);
        let has_split = copies::split(function, &self.partition);
        if has_split {
            self.partition.compute(function, graph);
        }
        self.partition.keep_promotable();
        if self.partition.accesses.is_empty() || !self.placer.place(function, graph, &self.partition) {
            return has_split;
        }
        self.partition.add_holders(function);
        self.rename(&mut Builder::new(function, unit.module.byte_order), graph, unit.module.byte_order);
        function.resolve_aliases();
        true
    }

    fn rename(&mut self, builder: &mut Builder<'_>, graph: &Graph, byte_order: ByteOrder) {
        reset(&mut self.current, self.partition.pieces.len());
        reset(&mut self.fed_by, builder.function.block_count());
        self.hidden.clear();
        let mut next_access = 0;
        for &block in graph.dominators.preorder() {
            while let Some((_, piece, value)) =
                self.hidden.pop_if(|(home, ..)| !graph.dominators.dominates(*home, block))
            {
                self.current[piece] = value;
            }
            for (piece, phi) in self.placer.phis_of(block) {
                self.hidden.push((block, piece, self.current[piece].replace(phi)));
                if let Some((note, first)) =
                    self.partition.pieces[piece].binding(phi).zip(builder.function.first(block))
                {
                    builder.function.notes.add_first(first, note);
                }
            }
            while let Some(&access) =
                self.partition.accesses.get(next_access).filter(|access| access.block == block)
            {
                next_access += 1;
                builder.move_before(access.inst);
                match *builder.function.inst(access.inst) {
                    Inst::Store { operands: [_, value], .. } => {
                        self.store(builder, access, value, byte_order)
                    }
                    _ => self.load(builder, access, byte_order),
                }
            }
            for index in 0..builder.function.successors(block).len() {
                let successor = builder.function.successors(block)[index];
                if self.fed_by[successor].replace(block) != Some(block) {
                    for (piece, phi) in self.placer.phis_of(successor) {
                        let input = self.value_of(builder, piece);
                        builder.function.add_phi_input(phi, block, input);
                    }
                }
            }
        }
    }

    fn value_of(&self, builder: &mut Builder<'_>, piece: PieceId) -> Value {
        self.current[piece].unwrap_or_else(|| builder.undefined(self.partition.pieces[piece].ty))
    }

    fn store(&mut self, builder: &mut Builder<'_>, access: SlotAccess, value: Value, byte_order: ByteOrder) {
        let value = builder.function.resolve(value);
        for id in self.partition.pieces_of(&access) {
            let piece = self.partition.pieces[id];
            let mut part = value;
            if u64::from(piece.ty.bytes()) != access.size {
                part = builder.reinterpret(value, integer_of(access.size));
                part = builder.binary_with(
                    BinaryOp::UnsignedShiftRight,
                    part,
                    shift_of(&access, piece, byte_order),
                );
                part = builder.resize(part, integer_of(piece.ty.bytes().into()), Extension::Zero);
            }
            let part = builder.reinterpret(part, piece.ty);
            piece.give_name(builder.function, part);
            piece.binding(part).into_iter().for_each(|note| builder.note(note));
            self.hidden.push((access.block, id, self.current[id].replace(part)));
        }
        builder.function.remove(access.inst);
    }

    fn load(&mut self, builder: &mut Builder<'_>, access: SlotAccess, byte_order: ByteOrder) {
        let mut whole = None;
        for id in self.partition.pieces_of(&access) {
            let (piece, mut part) = (self.partition.pieces[id], self.value_of(builder, id));
            if u64::from(piece.ty.bytes()) != access.size {
                part = builder.reinterpret(part, integer_of(piece.ty.bytes().into()));
                part = builder.resize(part, integer_of(access.size), Extension::Zero);
                part = builder.binary_with(BinaryOp::ShiftLeft, part, shift_of(&access, piece, byte_order));
            }
            whole = Some(whole.map_or(part, |whole| builder.binary(BinaryOp::Or, whole, part)));
        }
        let value = builder.reinterpret(whole.expect("pieces cover every access"), access.ty);
        builder.function.replace(access.inst, value);
    }
}

fn integer_of(bytes: u64) -> Type {
    Type::integer(bytes).expect("only what has an integer's size is cut or joined")
}

/// How many bits of the accessed value lie below a piece.
fn shift_of(access: &SlotAccess, piece: Piece, byte_order: ByteOrder) -> i64 {
    8 * match byte_order {
        ByteOrder::Little => piece.offset - access.offset,
        ByteOrder::Big => access.offset + access.size - piece.end(),
    } as i64
}
