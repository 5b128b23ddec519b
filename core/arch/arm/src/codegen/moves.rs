//! Moves between registers, the frame and constants, at any distance and on any processor.
//!
//! No register is kept aside for far addresses. A load uses its own result; anything else borrows a register
//! by pushing it, which only very large frames ever need.

use embcc_asm::Value;
use embcc_codegen::Location;
use embcc_ir::Type;
use embcc_targets::arm::Features;

use super::emit::{Writer, register};
use super::op::{Address, Constant, Op};
use crate::isa::Mnemonic::*;
use crate::isa::{
    Flags, Instruction, Mnemonic, Operand, Register, is_float_immediate, is_modified_immediate, modifier,
};

/// The bits of the `f32` that equals a double, if `vmov` might be able to make it.
fn short_double(bits: u64) -> Option<u32> {
    let exponent = ((bits >> 52) as u32 & 0x7ff).checked_sub(1023 - 127).filter(|biased| *biased < 255)?;
    let single = ((bits >> 63) as u32) << 31 | exponent << 23 | (bits >> 29) as u32 & 0x7f_ffff;
    (bits << 35 == 0).then_some(single)
}

impl Writer<'_, '_> {
    /// Notes that a register has been written.
    #[inline]
    pub(super) fn forget(&mut self, number: u8) {
        self.note_copy(number, None);
    }

    #[inline]
    fn note_copy(&mut self, number: u8, of: Option<Location>) {
        if let Some(copy) = self.copies.get_mut(usize::from(number)) {
            *copy = of;
        }
    }

    /// A core register that already holds what is at `source`, `wanted` itself if that does.
    fn holder_of(&self, source: Location, wanted: u8) -> Option<u8> {
        let holds = |number: &u8| match (self.copies.get(usize::from(*number)), source) {
            (Some(&Some(Location::Constant(held))), Location::Constant(recipe)) => {
                self.recipes[held as usize] == self.recipes[recipe as usize]
            }
            (held, _) => held == Some(&Some(source)),
        };
        core::iter::once(wanted).chain(0..self.copies.len() as u8).find(holds)
    }

    pub(super) fn copy(&mut self, ty: Type, to: Location, from: Location) {
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => {
                self.move_register(register(to, ty), register(from, ty));
                self.note_copy(to, self.copies.get(usize::from(from)).copied().flatten());
            }
            (Location::Register(to), _) => self.fetch(ty, to, from),
            (Location::Memory(slot), Location::Register(from)) => {
                let (base, offset) = self.layout.local(self.function.frame.spill_slot(slot));
                self.transfer([Str, Vstr], register(from, ty), base, offset);
                self.copies.iter_mut().for_each(|copy| _ = copy.take_if(|held| *held == to));
                self.note_copy(from, Some(to));
            }
            _ => unreachable!("one side of a move is a register, since no constant here can be stored"),
        }
    }

    fn fetch(&mut self, ty: Type, number: u8, from: Location) {
        let to = register(number, ty);
        let constant = match from {
            Location::Constant(recipe) => match self.recipes[recipe as usize] {
                Op::Constant(Constant::Undefined) => return,
                Op::Constant(constant) => Some(constant),
                _ => None,
            },
            _ => None,
        };
        let is_tiny = matches!(constant, Some(Constant::Bits(0..256))) && to.is_low();
        match self.holder_of(from, number).filter(|holder| ty != Type::F64 && (*holder == number || !is_tiny))
        {
            Some(holder) => self.move_register(to, Register::General(holder)),
            None => self.with_reachable(to, |writer, to, pushed| match (constant, from) {
                (Some(constant), _) => writer.make_constant_below(to, constant, pushed),
                (_, Location::Memory(slot)) => {
                    let (base, offset) = writer.layout.local(writer.function.frame.spill_slot(slot));
                    writer.transfer([Ldr, Vldr], to, base, offset + past(pushed, base));
                }
                _ => {}
            }),
        }
        self.note_copy(number, Some(from));
    }

    /// Has `fill` write `to`, or a low register in its stead if only `mov` can reach it. `fill` is told how
    /// many bytes have been pushed.
    fn with_reachable(&mut self, to: Register, fill: impl FnOnce(&mut Self, Register, i32)) {
        if self.has_thumb2() || to.is_low() {
            return fill(self, to, 0);
        }
        self.borrow([None; 2], |writer, low| {
            fill(writer, low, 4);
            writer.move_register(to, low);
        });
    }

    /// Lends `work` a low register other than those to `avoid`, while the stack is one word deeper.
    fn borrow(&mut self, avoid: [Option<Register>; 2], work: impl FnOnce(&mut Self, Register)) {
        let number = (0..2).find(|number| !avoid.contains(&Some(Register::General(*number)))).unwrap_or(2);
        self.emitter.borrowed_bytes = 4;
        self.put(Push, [Operand::List(1 << number)]);
        self.note_borrowed(4);
        work(self, Register::General(number));
        self.put(Pop, [Operand::List(1 << number)]);
        self.note_borrowed(-4);
    }

    pub(super) fn move_register(&mut self, to: Register, from: Register) {
        match (to, from) {
            _ if to == from => {}
            (Register::General(_), Register::General(_)) => self.put(Mov, [to.into(), from.into()]),
            _ => self.move_float(to, from),
        }
    }

    /// Takes the mnemonics for a core register and for a floating-point one.
    fn transfer(&mut self, [core, float]: [Mnemonic; 2], value: Register, base: Register, offset: i32) {
        match value {
            Register::General(8..) if !self.has_thumb2() => self.borrow([None; 2], |writer, low| {
                writer.move_register(low, value);
                writer.access(core, low, base, offset + past(4, base), false);
            }),
            Register::General(_) => self.access(core, value, base, offset, true),
            _ => self.access(float, value, base, offset, false),
        }
    }

    pub(super) fn access_address(
        &mut self,
        mnemonic: Mnemonic,
        value: Register,
        address: Address,
        may_pair: bool,
    ) {
        match address {
            Address::Frame(anchor, offset) => {
                let (base, start) = self.layout.place(&self.function.frame, anchor);
                self.access(mnemonic, value, base, start.wrapping_add(offset), may_pair);
            }
            Address::Offset(base, offset) => {
                self.access_near(mnemonic, value, self.operand(base), offset, may_pair)
            }
            Address::Indexed(base, index, amount) => self.put(
                mnemonic,
                [value.into(), Operand::indexed(self.operand(base), self.operand(index), amount)],
            ),
        }
    }

    fn access(&mut self, mnemonic: Mnemonic, value: Register, base: Register, offset: i32, may_pair: bool) {
        let is_near = matches!(mnemonic, Ldr | Str) && offset & !0x7c == 0;
        if is_near
            || self.size(&Instruction::new(mnemonic, [value.into(), Operand::memory(base, offset)])).is_some()
        {
            self.access_near(mnemonic, value, base, offset, may_pair);
        } else if matches!(mnemonic, Ldr | Ldrb | Ldrh | Ldrsb | Ldrsh) {
            self.add_number(value, base, offset);
            self.put(mnemonic, [value.into(), Operand::memory(value, 0)]);
        } else {
            self.borrow([Some(value), Some(base)], |writer, address| {
                writer.add_number(address, base, offset.wrapping_add(past(4, base)));
                writer.put(mnemonic, [value.into(), Operand::memory(address, 0)]);
            });
        }
    }

    /// `to = from + number`, where either may be the stack pointer.
    pub(super) fn add_number(&mut self, to: Register, from: Register, number: i32) {
        let (mnemonic, amount) = if number < 0 { (Sub, number.wrapping_neg()) } else { (Add, number) };
        let direct =
            Instruction::new(mnemonic, [to.into(), from.into(), amount.into()]).with_flags(Flags::Either);
        if number == 0 && !(from == Register::SP && to.is_low()) {
            self.move_register(to, from);
        } else if self.size(&direct).is_some() {
            self.add_or_index(direct, number);
        } else if to != from && from != Register::SP && (0..256).contains(&amount) {
            self.move_register(to, from);
            self.add_number(to, to, number);
        } else if to != from {
            self.load_number(to, number);
            self.put_short(Add, [to.into(), to.into(), from.into()]);
        } else {
            self.borrow([Some(to), None], |writer, amount| {
                writer.load_number(amount, number);
                writer.put_short(Add, [to.into(), to.into(), amount.into()]);
            });
        }
    }

    /// With Thumb-2 this is always one instruction.
    pub(super) fn load_number(&mut self, to: Register, number: i32) {
        let (word, result) = (number as u32, Operand::from(to));
        let zeros = word.trailing_zeros();
        if word < 256 || self.has_thumb2() && is_modified_immediate(word) {
            self.put_short(Mov, [result, number.into()]);
        } else if self.has_thumb2() && is_modified_immediate(!word) {
            self.put(Mvn, [result, (!number).into()]);
        } else if word <= 0xffff && self.features.contains(Features::BASELINE) {
            self.put(Movw, [result, number.into()]);
        } else if self.has_thumb2() {
            self.write(Instruction::literal(to, Value::number(word.into())));
        } else if !word < 256 {
            self.load_number(to, !number);
            self.put_short(Mvn, [result, result]);
        } else if word >> zeros < 256 {
            self.load_number(to, (word >> zeros) as i32);
            self.put_short(Lsl, [result, result, (zeros as i32).into()]);
        } else if word <= 2 * 255 {
            self.load_number(to, number - 255);
            self.put_short(Add, [result, result, 255.into()]);
        } else {
            self.write(Instruction::literal(to, Value::number(word.into())));
        }
    }

    pub(super) fn make_constant(&mut self, to: Register, constant: Constant) {
        self.make_constant_below(to, constant, 0);
    }

    /// Makes a constant while the stack is `pushed` bytes deeper than usual.
    fn make_constant_below(&mut self, to: Register, constant: Constant, pushed: i32) {
        let is_core = matches!(to, Register::General(_));
        match constant {
            Constant::Undefined => {}
            Constant::Bits(bits) if is_core => self.load_number(to, bits as i32),
            Constant::Bits(bits) => {
                let single =
                    if let Register::Double(_) = to { short_double(bits) } else { Some(bits as u32) };
                let single = single.filter(|single| is_float_immediate(*single));
                let direct = single.map(|single| Instruction::new(Vmov, [to.into(), Operand::Float(single)]));
                self.write(direct.unwrap_or(Instruction::literal(to, Value::number(bits as i64))));
            }
            Constant::Argument(offset) => {
                let (base, start) = self.layout.incoming();
                self.transfer([Ldr, Vldr], to, base, start.wrapping_add(offset as i32) + past(pushed, base));
            }
            // An address that is half of a double.
            _ if !is_core => self.borrow([None; 2], |writer, core| {
                writer.make_constant_below(core, constant, pushed + 4);
                writer.move_register(to, core);
            }),
            Constant::Symbol(id, offset) => {
                // A relocation sets a function's Thumb bit after adding, and would so swallow an odd byte.
                let address = Value::from(self.symbol(id)).plus((offset & !1).into());
                self.write(Instruction::literal(to, address));
                self.add_number(to, to, offset & 1);
            }
            Constant::ThreadOffset(id) => {
                let offset = Value::from(self.symbol(id)).with_modifier(modifier::TPOFF);
                self.write(Instruction::literal(to, offset));
            }
            Constant::Frame(anchor, offset) => {
                let (base, start) = self.layout.place(&self.function.frame, anchor);
                self.add_number(to, base, start.wrapping_add(offset).wrapping_add(past(pushed, base)));
            }
        }
    }
}

/// How much further the frame is from `base` while some bytes are pushed.
fn past(pushed: i32, base: Register) -> i32 {
    if base == Register::SP { pushed } else { 0 }
}
