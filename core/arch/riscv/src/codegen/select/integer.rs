//! Integer arithmetic and extensions.

use embcc_codegen::Machine;
use embcc_ir::{BinaryOp, Extension, Inst, Type, UnaryOp, Value};

use super::{Selection, Source, Target, ZERO};
use crate::codegen::width::Width;
use crate::isa::Mnemonic::{self, *};

impl Selection<'_, '_> {
    /// The second mnemonic for an `I32` on RV64, and else the first.
    #[inline]
    pub(super) fn sized(&self, ty: Type, [whole, half]: [Mnemonic; 2]) -> Mnemonic {
        if ty == Type::I32 && self.machine.word() == Type::I64 { half } else { whole }
    }

    /// A register with the bits of `value`, for a user that ignores those above its type.
    #[inline]
    pub(super) fn low_bits(&mut self, value: Value) -> Source {
        match *self.function.inst(value) {
            Inst::Unary(UnaryOp::Truncate, wider) if self.has_one_use(value) => self.source(wider),
            _ => self.source(value),
        }
    }

    pub(super) fn is_extended(&self, value: Value, extension: Extension) -> bool {
        let (width, ty) = (Width::of(self.function, value), self.ty(value));
        ty == self.machine.word()
            || ty.bits() >= if extension == Extension::Sign { width.signed } else { width.unsigned }
    }

    /// A register in which `value` is extended to a word.
    pub(super) fn extended(&mut self, value: Value, extension: Extension) -> Source {
        match self.function.as_bits(value) {
            _ if self.is_extended(value, extension) => self.source(value),
            Some(bits) => self.number(bits as i64),
            None => self.extend(None, value, extension),
        }
    }

    fn extend(&mut self, target: Target, value: Value, extension: Extension) -> Source {
        let ty = self.ty(value);
        if let (true, Inst::Load { address, offset, .. }) =
            (self.can_fold_load(value), *self.function.inst(value))
            && (ty == Type::I32) == (extension == Extension::Zero)
        {
            let (load, address) = ([Lb, Lh, Lwu][ty.bytes().ilog2() as usize], self.address(address, offset));
            return self.load_from(target, load, address);
        }
        let source = self.low_bits(value);
        match (ty, extension) {
            (Type::I8, Extension::Zero) => self.with_number(target, Andi, source, 0xff),
            _ => self.extract(target, source, [0, ty.bits().into()], extension),
        }
    }

    /// The bits from `start` up to `end`.
    fn extract(
        &mut self,
        target: Target,
        source: Source,
        [start, end]: [i64; 2],
        extension: Extension,
    ) -> Source {
        let above = self.word_bits() - end;
        let at_top = self.with_number(None, Slli, source, above);
        self.with_number(
            target,
            if extension == Extension::Sign { Srai } else { Srli },
            at_top,
            above + start,
        )
    }

    pub(super) fn integer_unary(&mut self, value: Value, op: UnaryOp, operand: Value) {
        let target = self.target(value);
        let (mnemonic, number) = match op {
            UnaryOp::ZeroExtend => {
                self.extend(target, operand, Extension::Zero);
                return;
            }
            UnaryOp::SignExtend => {
                self.extend(target, operand, Extension::Sign);
                return;
            }
            UnaryOp::Negate => {
                let source = self.low_bits(operand);
                self.compute(target, self.sized(self.ty(value), [Sub, Subw]), [ZERO, source], 0);
                return;
            }
            UnaryOp::Not => (Xori, -1),
            _ => (Addiw, 0),
        };
        let source = self.source(operand);
        self.with_number(target, mnemonic, source, number);
    }

    #[inline]
    pub(super) fn integer_binary(&mut self, value: Value, op: BinaryOp, [left, right]: [Value; 2]) {
        let (ty, target) = (self.ty(value), self.target(value));
        let (on_registers, on_number) = match op {
            BinaryOp::Add => ([Add, Addw], Some([Addi, Addiw])),
            BinaryOp::Subtract => ([Sub, Subw], None),
            BinaryOp::Multiply => ([Mul, Mulw], None),
            BinaryOp::SignedMultiplyHigh => ([Mulh; 2], None),
            BinaryOp::UnsignedMultiplyHigh => ([Mulhu; 2], None),
            BinaryOp::SignedDivide => ([Div, Divw], None),
            BinaryOp::UnsignedDivide => ([Divu, Divuw], None),
            BinaryOp::SignedRemainder => ([Rem, Remw], None),
            BinaryOp::UnsignedRemainder => ([Remu, Remuw], None),
            BinaryOp::And if self.select_bits(target, left, right).is_some() => return,
            BinaryOp::And => ([And; 2], Some([Andi; 2])),
            BinaryOp::Or => ([Or; 2], Some([Ori; 2])),
            BinaryOp::Xor => ([Xor; 2], Some([Xori; 2])),
            _ => {
                self.shift(target, op, left, right);
                return;
            }
        };
        let read = if on_registers[0] == on_registers[1] { Self::source } else { Self::low_bits };
        let left = read(self, left);
        if let Some((mnemonics, number)) = on_number.zip(self.immediate(right)) {
            self.with_number(target, self.sized(ty, mnemonics), left, number);
            return;
        }
        let right = read(self, right);
        self.compute(target, self.sized(ty, on_registers), [left, right], 0);
    }

    /// A mask of low bits that is too long for `andi` takes two shifts, which absorb a shift before them.
    fn select_bits(&mut self, target: Target, operand: Value, mask: Value) -> Option<Source> {
        let mask = self
            .function
            .as_integer(mask)
            .filter(|mask| *mask > 0x7ff && mask & mask.wrapping_add(1) == 0)?;
        let (count, bits) = (i64::from(mask.count_ones()), i64::from(self.ty(operand).bits()));
        let (operand, start) = match self.foldable(operand) {
            Some(Inst::Binary(BinaryOp::UnsignedShiftRight | BinaryOp::SignedShiftRight, [shifted, by]))
                if let Some(by) =
                    self.function.as_integer(by).filter(|by| (0..bits - count).contains(by)) =>
            {
                (shifted, by)
            }
            _ => (operand, 0),
        };
        let source = self.low_bits(operand);
        Some(self.extract(target, source, [start, start + count], Extension::Zero))
    }

    fn shift(&mut self, target: Target, op: BinaryOp, operand: Value, count: Value) -> Source {
        let ty = self.ty(operand);
        let (on_registers, on_number, extension) = match op {
            BinaryOp::ShiftLeft => ([Sll, Sllw], [Slli, Slliw], None),
            // The register holds the sign all the way up, and `srai` can be compressed.
            BinaryOp::SignedShiftRight => ([Sra, Sraw], [Srai; 2], Some(Extension::Sign)),
            _ => ([Srl, Srlw], [Srli, Srliw], Some(Extension::Zero)),
        };
        let needed = extension.filter(|_| ty < Type::I32);
        let Some(count) = self.function.as_integer(count).map(|count| count & i64::from(ty.bits() - 1))
        else {
            let source = match needed {
                Some(extension) => self.extended(operand, extension),
                None => self.low_bits(operand),
            };
            let count = self.low_bits(count);
            return self.compute(target, self.sized(ty, on_registers), [source, count], 0);
        };
        if let Some(extension) = needed.filter(|extension| !self.is_extended(operand, *extension)) {
            let source = self.low_bits(operand);
            return self.extract(target, source, [count, ty.bits().into()], extension);
        }
        // An unsigned index: the shift that clears its upper bits stops short.
        if let (None, Some(Inst::Unary(UnaryOp::ZeroExtend, narrow))) = (extension, self.foldable(operand))
            && let above = self.word_bits() - i64::from(self.ty(narrow).bits())
            && ty == self.machine.word()
            && count < above
            && !self.is_extended(narrow, Extension::Zero)
        {
            let source = self.low_bits(narrow);
            let at_top = self.with_number(None, Slli, source, above);
            return self.with_number(target, Srli, at_top, above - count);
        }
        let source = if extension.is_none() { self.low_bits(operand) } else { self.source(operand) };
        self.with_number(target, self.sized(ty, on_number), source, count)
    }
}
