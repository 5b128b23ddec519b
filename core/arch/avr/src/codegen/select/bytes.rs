//! Finds where the bytes of a value are, looking through the operations that only move whole bytes.

use embcc_codegen::{Anchor, Constraint, Role, VirtualRegister};
use embcc_ir::BinaryOp::*;
use embcc_ir::UnaryOp::*;
use embcc_ir::{Inst, Value};
use smallvec::SmallVec;

use super::{Selection, anchored};
use crate::codegen::op::{Byte, Bytes, Op};

const DEPTH: u8 = 5;
/// The most registers that one operand may tie up, so that those of any instruction fit at once.
const MOST_REGISTERS: usize = 4;

pub(super) type View = Bytes<Value>;

/// The values that the instruction being built reads, each with the index of its operand.
pub(super) type Reads = SmallVec<[(Value, u8); 4]>;

impl Selection<'_, '_> {
    pub(super) fn view(&self, value: Value) -> View {
        self.view_within(value, DEPTH)
    }

    pub(super) fn own_bytes(&self, value: Value) -> View {
        (0..self.size(value) as u8).map(|index| Byte::Of(value, index)).collect()
    }

    /// A wider value is not kept alive for the sake of a use in another block.
    fn view_within(&self, value: Value, depth: u8) -> View {
        let size = self.size(value);
        let view = match (*self.function.inst(value), anchored(self.function, value)) {
            (Inst::Integer(number), _) => Some(Bytes::number(number, size)),
            (Inst::Undefined, _) => Some(Bytes::number(0, size)),
            (_, Some((Anchor::Symbol(symbol), offset))) => {
                Some((0..2).map(|at| Byte::Symbol(symbol, offset, at)).collect())
            }
            _ if depth == 0 => None,
            (Inst::Unary(ZeroExtend, _), _) => self.rearranged(value, depth - 1),
            _ if self.is_local(value) => {
                self.rearranged(value, depth - 1).filter(|it| self.registers_in(it) <= MOST_REGISTERS)
            }
            _ => None,
        };
        view.unwrap_or_else(|| self.own_bytes(value))
    }

    fn registers_in(&self, view: &View) -> usize {
        let holder = |byte: &Byte<Value>| if let Byte::Of(value, _) = *byte { Some(value) } else { None };
        let firsts = view
            .iter()
            .enumerate()
            .filter(|(at, byte)| view[..*at].iter().all(|other| holder(other) != holder(byte)));
        firsts.filter_map(|(_, byte)| holder(byte)).map(|value| self.size(value)).sum()
    }

    /// The bytes of an instruction that computes nothing.
    fn rearranged(&self, value: Value, depth: u8) -> Option<View> {
        let (size, of) = (self.size(value), |operand| self.view_within(operand, depth));
        match *self.function.inst(value) {
            Inst::Unary(ZeroExtend | Truncate, operand) => Some(of(operand).window(0, size)),
            Inst::Unary(SwapBytes, operand) => Some(of(operand).iter().rev().copied().collect()),
            Inst::Binary(op @ (ShiftLeft | UnsignedShiftRight | RotateLeft), [operand, count]) => {
                let bytes = self.function.as_bits(count).filter(|count| count % 8 == 0)? as usize / 8 % size;
                Some(match op {
                    RotateLeft => of(operand).iter().cycle().skip(size - bytes).take(size).copied().collect(),
                    ShiftLeft => of(operand).window(-(bytes as isize), size),
                    _ => of(operand).window(bytes as isize, size),
                })
            }
            Inst::Binary(op @ (And | Or | Xor | Add), [left, right]) => {
                let (right, left) = (of(right), of(left));
                let merged = left.iter().zip(right.iter()).map(|pair| match (op, *pair.0, *pair.1) {
                    (And, byte, Byte::Number(0xff)) => Some(byte),
                    (And, _, Byte::Number(0)) | (And, Byte::Number(0), _) => Some(Byte::Number(0)),
                    (Or | Xor | Add, byte, Byte::Number(0)) | (Or | Xor | Add, Byte::Number(0), byte) => {
                        Some(byte)
                    }
                    _ => None,
                });
                merged.collect()
            }
            _ => None,
        }
    }

    /// Selects `value` as a copy of bytes, if it is one.
    pub(super) fn rearrange(&mut self, value: Value) -> bool {
        let Some(view) = self.rearranged(value, DEPTH) else { return false };
        let result = self.output(value);
        self.gather(result, view);
        true
    }

    /// Begins an instruction that copies bytes into its result.
    pub(super) fn gather(&mut self, result: VirtualRegister, view: View) {
        self.gather_as(result, view, Constraint::Register);
    }

    pub(super) fn gather_as(&mut self, result: VirtualRegister, view: View, constraint: Constraint) {
        self.operand(result, Role::Def, constraint);
        let mut reads = Reads::new();
        if let Some(&Byte::Of(source, _)) = view.first() {
            let input = self.input(source);
            reads.push((source, self.in_register(input, Role::ReusableUse)));
        }
        let bytes = self.read(&view, &mut reads, Constraint::Register);
        self.op(Op::Gather(bytes));
    }

    /// Adds the operands that hold the bytes of a view.
    pub(super) fn read(&mut self, view: &View, reads: &mut Reads, constraint: Constraint) -> Bytes {
        view.iter().map(|byte| self.read_byte(*byte, reads, constraint)).collect()
    }

    pub(super) fn read_byte(&mut self, byte: Byte<Value>, reads: &mut Reads, constraint: Constraint) -> Byte {
        match byte {
            Byte::Number(number) => Byte::Number(number),
            Byte::Symbol(symbol, offset, index) => Byte::Symbol(symbol, offset, index),
            Byte::Of(value, index) => {
                let known = reads.iter().find(|(known, _)| *known == value).map(|(_, operand)| *operand);
                let operand = known.unwrap_or_else(|| {
                    let input = self.input(value);
                    reads.push((value, self.operand(input, Role::Use, constraint)));
                    reads[reads.len() - 1].1
                });
                Byte::Of(operand, index)
            }
        }
    }

    /// The view of a value in which every byte is a register or zero.
    pub(super) fn in_registers(&self, value: Value) -> View {
        let view = self.view(value);
        let held = view
            .iter()
            .zip(0..)
            .map(|(byte, index)| if *byte == Byte::Number(0) { *byte } else { Byte::Of(value, index) });
        if view.iter().all(|byte| matches!(byte, Byte::Of(..) | Byte::Number(0))) {
            view
        } else {
            held.collect()
        }
    }
}
