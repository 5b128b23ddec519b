//! Integer arithmetic. Division and long multiplication call avr-gcc's routines, which destroy few registers.

use embcc_codegen::{Anchor, Constraint, RegisterSet, Role, VirtualRegister};
use embcc_ir::BinaryOp::{self, *};
use embcc_ir::{Inst, Type, UnaryOp, Value};

use super::bytes::Reads;
use super::{Selection, anchored};
use crate::codegen::op::{Byte, Bytes, Op};
use crate::registers::{RATHER_UPPER, RATHER_WORD, X, Z, run};

/// What a loop adds to the instructions of one shift.
const LOOP_INSTRUCTIONS: usize = 3;

/// A routine's operands, and what it destroys.
struct Convention {
    operands: [u8; 2],
    destroys: RegisterSet,
}

/// For each size: the unsigned and the signed routine, where they leave the quotient and the remainder, and more.
#[rustfmt::skip]
const DIVISIONS: [([&str; 2], [u8; 2], Convention); 3] = [
    (["__udivmodqi4", "__divmodqi4"], [24, 25], Convention { operands: [24, 22], destroys: run(22, 4) }),
    (["__udivmodhi4", "__divmodhi4"], [22, 24], Convention { operands: [24, 22], destroys: run(21, 7) }),
    (["__udivmodsi4", "__divmodsi4"], [18, 22], Convention {
        operands: [22, 18],
        destroys: RegisterSet(run(18, 10).0 | run(Z, 2).0),
    }),
];

impl Selection<'_, '_> {
    /// Begins an instruction that changes a copy of `source` into `value`.
    pub(super) fn change(&mut self, value: Value, source: Value, constraint: Constraint) {
        let (result, source) = (self.output(value), self.input(source));
        self.operand(result, Role::EarlyDef, constraint);
        self.operand(source, Role::Use, Constraint::Tied(0));
    }

    pub(super) fn integer_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        match op {
            UnaryOp::SignExtend => {
                let (result, view) = (self.output(value), self.view(operand));
                self.gather(result, view);
                self.op(Op::Extend(view.len() as u8));
            }
            UnaryOp::Negate | UnaryOp::Not => {
                self.change(value, operand, Constraint::Register);
                let ones = Bytes::number(-1, self.size(value));
                self.op(if op == UnaryOp::Not { Op::Arithmetic(Xor, ones) } else { Op::Negate });
            }
            _ if self.rearrange(value) => {}
            _ => self.refuse_unknown(value),
        }
    }

    pub(super) fn integer_binary(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        match op {
            _ if self.rearrange(value) => {}
            Multiply => self.multiply(value, operands),
            _ if op.is_division() => self.divide(value, op, operands),
            _ if op.is_shift() => self.shift(value, op, operands),
            _ => self.arithmetic(value, op, operands),
        }
    }

    /// How much is saved by changing this operand in place rather than reading it.
    pub(super) fn suitability(&self, value: Value) -> u8 {
        match (anchored(self.function, value), self.view(value)) {
            (Some((Anchor::Symbol(_), _)), _) => 0,
            (Some(_), _) => 4,
            (_, view) if view.as_number().is_some() => 0,
            (_, view) if view != self.own_bytes(value) => 1,
            _ if self.foldable(value).is_some() => 3,
            _ => 2,
        }
    }

    fn arithmetic(&mut self, value: Value, op: BinaryOp, [mut left, mut right]: [Value; 2]) {
        if op.is_commutative() && self.suitability(right) > self.suitability(left) {
            (left, right) = (right, left);
        }
        let view = self.view(right);
        let is_dear = |byte: &Byte<Value>| {
            !matches!((op, byte), (_, Byte::Of(..) | Byte::Number(0)) | (And | Xor, Byte::Number(0xff)))
        };
        let step =
            self.function.as_integer(right).filter(|_| matches!(op, Add | Subtract)).map(i64::unsigned_abs);
        let constraint = match (step, view.len()) {
            (Some(1), 1) => Constraint::Register,
            (Some(..64), 2) => RATHER_WORD,
            _ if op != Xor && view.iter().any(is_dear) => RATHER_UPPER,
            _ => Constraint::Register,
        };
        self.change(value, left, constraint);
        let bytes = self.read(&view, &mut Reads::new(), Constraint::Register);
        self.op(Op::Arithmetic(op, bytes));
    }

    fn shift(&mut self, value: Value, op: BinaryOp, [operand, count]: [Value; 2]) {
        let size = self.size(value);
        let Some(count) = self.function.as_bits(count).map(|count| count as usize % (8 * size)) else {
            self.change(value, operand, Constraint::Register);
            let count = self.in_registers(count)[0];
            let count = self.read_byte(count, &mut Reads::new(), Constraint::Register);
            return self.op(Op::ShiftBy(op, count));
        };
        let (whole, bits, result, source) = (count / 8, count % 8, self.output(value), self.view(operand));
        let view = match op {
            ShiftLeft => source.window(-(whole as isize), size),
            UnsignedShiftRight => source.window(whole as isize, size),
            _ => source.window(whole as isize, size - whole),
        };
        let (first, end) = match op {
            ShiftLeft => (
                view.iter().take_while(|byte| **byte == Byte::Number(0)).count(),
                size.min(view.significant() + 1),
            ),
            UnsignedShiftRight => (0, view.significant()),
            _ => (0, view.len()),
        };
        let width = end.saturating_sub(first);
        let swaps = width == 1 && (4..7).contains(&bits) && op != SignedShiftRight;
        self.gather_as(result, view, if swaps { RATHER_UPPER } else { Constraint::Register });
        if op == SignedShiftRight && count == 8 * size - 1 {
            return self.op(Op::Extend(0));
        }
        let counter =
            (self.options.for_size() && width > 1 && bits < 7 && width * bits > width + LOOP_INSTRUCTIONS)
                .then(|| {
                    let counter = self.temporary(Type::I8);
                    self.operand(counter, Role::EarlyDef, RATHER_UPPER)
                });
        if width > 0 {
            self.op(Op::Shift { op, first: first as u8, end: end as u8, bits: bits as u8, counter });
        }
        if view.len() < size {
            self.op(Op::Extend(view.len() as u8));
        }
    }

    fn multiply(&mut self, value: Value, operands: [Value; 2]) {
        if self.ty(value) == Type::I32 {
            return self.multiply_long(value, operands);
        }
        let (result, views) = (self.output(value), operands.map(|operand| self.in_registers(operand)));
        let is_one_product = self.size(value) == 1 || views.iter().all(|view| view.significant() <= 1);
        self.in_register(result, if is_one_product { Role::Def } else { Role::EarlyDef });
        let mut reads = Reads::new();
        let [left, right] = views.map(|view| self.read(&view, &mut reads, Constraint::Register));
        self.op(Op::Multiply(left, right));
    }

    /// The pair that a long operand is extended from, and whether with its sign.
    fn short_factor(&self, value: Value) -> Option<(Bytes<Value>, bool)> {
        match *self.function.inst(value) {
            Inst::Unary(UnaryOp::SignExtend, short) if self.ty(short) == Type::I16 => {
                Some((self.view(short), true))
            }
            Inst::Integer(number @ -0x8000..0) => Some((Bytes::number(number, 2), true)),
            _ => Some(self.view(value))
                .filter(|view| view.significant() <= 2)
                .map(|view| (view.window(0, 2), false)),
        }
    }

    /// A register that holds a pair of bytes.
    fn pair(&mut self, view: Bytes<Value>) -> VirtualRegister {
        match (view[0], view.as_number()) {
            (Byte::Of(whole, _), _) if view == self.own_bytes(whole) => self.input(whole),
            (_, Some(number)) => self.constant(
                Type::I16,
                embcc_codegen::Recipe { op: Op::Integer(number as i32), is_storable: true, cost: 0 },
            ),
            _ => {
                let pair = self.temporary(Type::I16);
                self.gather(pair, view);
                self.finish();
                pair
            }
        }
    }

    fn multiply_long(&mut self, value: Value, [left, right]: [Value; 2]) {
        let (name, inputs, operands) = match (self.short_factor(left), self.short_factor(right)) {
            (Some((first, is_signed)), Some((second, also))) => {
                let name =
                    ["__umulhisi3", "__usmulhisi3", "__mulhisi3"][usize::from(is_signed) + usize::from(also)];
                (name, [self.pair(first), self.pair(second)], if is_signed { [X, 18] } else { [18, X] })
            }
            (Some((short, is_signed)), None) | (None, Some((short, is_signed))) => {
                let long = if self.short_factor(left).is_some() { right } else { left };
                (
                    if is_signed { "__mulshisi3" } else { "__muluhisi3" },
                    [self.pair(short), self.input(long)],
                    [X, 18],
                )
            }
            (None, None) => ("__mulsi3", [self.input(left), self.input(right)], [22, 18]),
        };
        let destroys = if operands[0] == 22 { run(22, 6) } else { run(22, 4) };
        self.write_fixed(value, 22);
        self.routine(name, inputs, &Convention { operands, destroys });
    }

    fn divide(&mut self, value: Value, op: BinaryOp, operands: [Value; 2]) {
        let (names, results, convention) = &DIVISIONS[self.size(value) / 2];
        let inputs = operands.map(|operand| self.input(operand));
        self.write_fixed(value, results[usize::from(matches!(op, SignedRemainder | UnsignedRemainder))]);
        self.routine(names[usize::from(matches!(op, SignedDivide | SignedRemainder))], inputs, convention);
    }

    fn routine(&mut self, name: &'static str, inputs: [VirtualRegister; 2], convention: &Convention) {
        for (input, register) in inputs.into_iter().zip(convention.operands) {
            self.operand(input, Role::Use, Constraint::Fixed(register));
        }
        self.clobber(RegisterSet::EMPTY, convention.destroys);
        self.frame().makes_calls = true;
        self.op(Op::Routine(name));
    }

    /// Selects a whole instruction that truncates a register or extends it with zeros.
    pub fn resize(&mut self, to: VirtualRegister, from: VirtualRegister) {
        let [count, given] = [to, from].map(|register| self.type_of(register).bytes() as usize);
        self.in_register(to, Role::Def);
        let source = self.in_register(from, Role::ReusableUse);
        let bytes: Bytes = (0..given as u8).map(|index| Byte::Of(source, index)).collect();
        self.complete(Op::Gather(bytes.window(0, count)));
    }
}
