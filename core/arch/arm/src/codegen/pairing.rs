//! Instructions that merge with the one before them once their registers are known: two accesses to
//! neighbouring words, an access and a step of its base, and the two halves of a double.

use super::emit::Writer;
use crate::isa::Mnemonic::*;
use crate::isa::{Condition, Indexing, Instruction, Mnemonic, Operand, Register};

impl Writer<'_, '_> {
    /// A load or a store whose offset is in range.
    pub(super) fn access_near(
        &mut self,
        mnemonic: Mnemonic,
        value: Register,
        base: Register,
        offset: i32,
        may_pair: bool,
    ) {
        let access = Instruction::new(mnemonic, [value.into(), Operand::memory(base, offset)]);
        let merged =
            (may_pair && self.last_may_pair).then(|| self.paired_access(mnemonic, value, base, offset));
        if !self.merge(merged.flatten(), access) {
            self.last_may_pair = may_pair;
        }
    }

    fn paired_access(
        &self,
        mnemonic: Mnemonic,
        value: Register,
        base: Register,
        offset: i32,
    ) -> Option<Instruction> {
        let earlier = self.run.last().filter(|earlier| earlier.mnemonic == mnemonic)?;
        let [Operand::Register(other), Operand::Memory(other_base, other_offset, _), ..] = earlier.operands
        else {
            return None;
        };
        let is_load = mnemonic == Ldr;
        if other_base != base.number()
            || offset.abs_diff(other_offset) != 4
            || is_load && (other == base || other == value)
        {
            return None;
        }
        let (start, [low, high]) =
            if offset < other_offset { (offset, [value, other]) } else { (other_offset, [other, value]) };
        if is_load && start == 0 && value == base && low.number() < high.number() && high.is_low() {
            return Some(Instruction::new(
                Ldm,
                [base.into(), Operand::List(1 << low.number() | 1 << high.number())],
            ));
        }
        // On the Cortex-M3, an interrupted `ldrd` that loads its base first may resume with the wrong base.
        let operands = [low.into(), high.into(), Operand::memory(base, start)];
        (!is_load || low != base).then(|| Instruction::new(if is_load { Ldrd } else { Strd }, operands))
    }

    /// Writes an addition of `number`, or has the access before it move its base by that much.
    pub(super) fn add_or_index(&mut self, addition: Instruction, number: i32) {
        let stepping = self.run.last().and_then(|&(mut access)| {
            let [value, Operand::Memory(base, offset, Indexing::Offset), ..] = access.operands else {
                return None;
            };
            let stepped = Operand::from(Register::General(base));
            if let (Vldr | Vstr, Operand::Register(float)) = (access.mnemonic, value) {
                let size = if matches!(float, Register::Double(_)) { 8 } else { 4 };
                let mnemonic = [[Vldm, Vldmdb], [Vstm, Vstmdb]][usize::from(access.mnemonic == Vstr)]
                    [usize::from(number < 0)];
                let applies = addition.operands[..2] == [stepped; 2]
                    && stepped != Register::SP.into()
                    && number.abs() == size
                    && offset == number.min(0);
                return applies.then(|| {
                    Instruction::new(
                        mnemonic,
                        [Operand::Writeback(Register::General(base)), Operand::Range(float, 1)],
                    )
                });
            }
            let indexing = if offset == 0 { Indexing::After } else { Indexing::Before };
            access.operands[1] = Operand::Memory(base, number, indexing);
            let applies = addition.operands[..2] == [stepped; 2]
                && value != stepped
                && stepped != Register::SP.into()
                && (offset == 0 || offset == number)
                && matches!(access.mnemonic, Ldr | Ldrb | Ldrh | Ldrsb | Ldrsh | Str | Strb | Strh);
            applies.then_some(access)
        });
        self.merge(stepping, addition);
    }

    /// A move that involves a floating-point register.
    pub(super) fn move_float(&mut self, to: Register, from: Register) {
        let pair = |single: u8, other: u8, core: Register, other_core: Register| {
            let cores = if single < other { [core, other_core] } else { [other_core, core] };
            (single ^ other == 1)
                .then(|| (Operand::from(Register::Double(single / 2)), cores.map(Operand::from)))
        };
        let earlier =
            self.run.last().filter(|earlier| earlier.mnemonic == Vmov).map(|earlier| earlier.operands);
        let merged = earlier.and_then(|earlier| {
            use Register::{General, Single};
            let [Operand::Register(other_to), Operand::Register(other_from), Operand::None, ..] = earlier
            else {
                return None;
            };
            match (to, from, other_to, other_from) {
                (Single(single), General(_), Single(other), General(_)) => {
                    pair(single, other, from, other_from)
                        .map(|(double, [low, high])| Instruction::new(Vmov, [double, low, high]))
                }
                (General(_), Single(single), General(_), Single(other)) if to != other_to => {
                    pair(single, other, to, other_to)
                        .map(|(double, [low, high])| Instruction::new(Vmov, [low, high, double]))
                }
                _ => None,
            }
        });
        self.merge(merged, Instruction::new(Vmov, [to.into(), from.into()]));
    }

    /// Puts `merged` in the place of the last instruction and `next`, if it exists and is no longer than they
    /// are. Otherwise writes `next`. Says which it did.
    fn merge(&mut self, merged: Option<Instruction>, next: Instruction) -> bool {
        let is_gain = |merged: &Instruction| {
            let last = self.run.last().filter(|last| last.condition == Condition::Always);
            let apart = last.and_then(|last| Some(self.size(last)? + self.size(&next)?));
            self.size(merged).zip(apart).is_some_and(|(together, apart)| together <= apart)
        };
        let merged = merged.filter(is_gain);
        if merged.is_some() {
            self.run.pop();
        }
        self.write(merged.unwrap_or(next));
        merged.is_some()
    }
}
