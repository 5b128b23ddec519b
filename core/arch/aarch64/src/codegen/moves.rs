//! Moves, constants, and accesses at any distance. What one instruction cannot do goes by way of `x16`.

use embcc_asm::Value;
use embcc_base::{FloatFormat, TargetFloat};
use embcc_codegen::{Anchor, Location, Move};
use embcc_ir::{SymbolId, Type};
use smallvec::SmallVec;

use super::emit::{Writer, at, x};
use super::listing::{Note, access_scale};
use super::op::Op;
use crate::isa::Mnemonic::{self, *};
use crate::isa::field::Field;
use crate::isa::{Instruction, Operand, Register, View, float_immediate, load_constant, modifier};
use crate::registers::{SCRATCH, view_of};

/// The instructions that put a number in a whole register.
pub(super) fn integer(to: u8, number: u64) -> SmallVec<[Instruction; 2]> {
    load_constant(if number >> 32 == 0 { View::W } else { View::X }.of(to), number)
}

impl Writer<'_, '_> {
    fn load_number(&mut self, to: u8, number: u64) {
        integer(to, number).into_iter().for_each(|step| self.write(step));
    }

    /// Either register may be the stack pointer.
    pub fn add_number(&mut self, to: u8, from: u8, number: i32) {
        let (mnemonic, size) = (if number < 0 { Sub } else { Add }, number.unsigned_abs() as i32);
        match (size & !0xfff, size & 0xfff) {
            (0, 0) if to == from => {}
            (0, 0) => self.put(Mov, [x(to), x(from)]),
            (0, part) | (part @ ..0x100_0000, 0) => {
                self.put(mnemonic, [x(to), x(from), Operand::Number(part)])
            }
            (high @ ..0x100_0000, low) => {
                self.put(mnemonic, [x(to), x(from), Operand::Number(high)]);
                self.put(mnemonic, [x(to), x(to), Operand::Number(low)]);
            }
            _ => {
                self.load_number(SCRATCH, size as u64);
                self.put(mnemonic, [x(to), x(from), x(SCRATCH)]);
            }
        }
    }

    #[inline]
    pub fn based(&mut self, mnemonic: Mnemonic, data: Register, (base, offset): (u8, i32), note: Note) {
        let field = Field::offset(access_scale(mnemonic, data));
        let fits = |offset: i32| (-256..256).contains(&offset) || field.encode(offset.into()).is_some();
        let near = |base, offset| {
            Instruction::new(
                mnemonic,
                [data.into(), at(base), if offset == 0 { Operand::None } else { Operand::Number(offset) }],
            )
        };
        if fits(offset) {
            self.noted(near(base, offset), note);
        } else if fits(offset & 0xfff) && offset.unsigned_abs() < 0xff_f000 {
            self.add_number(SCRATCH, base, offset & !0xfff);
            self.write(near(SCRATCH, offset & 0xfff));
        } else {
            self.load_number(SCRATCH, i64::from(offset) as u64);
            self.put(mnemonic, [data.into(), at(base), x(SCRATCH)]);
        }
    }

    /// A base register and an offset for a place in the frame.
    #[inline]
    pub fn in_frame(&self, anchor: Anchor, offset: i32) -> (u8, i32) {
        let (base, start) = match anchor {
            Anchor::Slot(slot) => self.layout.local(self.function.frame.slot(slot)),
            Anchor::Frame(area) => self.layout.area(area),
            Anchor::Symbol(_) | Anchor::Table(_) => unreachable!("selection tells symbols from the frame"),
        };
        (base, start.wrapping_add(offset))
    }

    #[inline]
    pub fn low_part(&self, address: Value) -> Value {
        address.with_modifier(if self.machine.is_apple() { modifier::APPLE_LOW } else { modifier::LOW })
    }

    fn load_page(&mut self, to: u8, address: Value) {
        let address =
            if self.machine.is_apple() { address.with_modifier(modifier::APPLE_PAGE) } else { address };
        self.put_with(Adrp, [x(to), Operand::Value], address);
    }

    fn load_address(&mut self, to: u8, address: Value) {
        self.load_page(to, address);
        self.put_with(Add, [x(to), x(to), Operand::Value], self.low_part(address));
    }

    /// Loads what the two modifiers ask for: the page of an entry for a symbol, and its offset there.
    pub fn load_entry(&mut self, [to, page]: [u8; 2], id: SymbolId, modifiers: [embcc_asm::Modifier; 2]) {
        let symbol = Value::from(self.emitter.symbol(id));
        self.put_with(Adrp, [x(page), Operand::Value], symbol.with_modifier(modifiers[0]));
        self.put_with(Ldr, [x(to), at(page), Operand::Value], symbol.with_modifier(modifiers[1]));
    }

    /// Loads the address of a symbol from the global offset table.
    pub fn load_from_table(&mut self, to: u8, id: SymbolId) {
        use modifier::*;
        let modifiers =
            if self.machine.is_apple() { [APPLE_ENTRY_PAGE, APPLE_ENTRY_LOW] } else { [ENTRY, ENTRY_LOW] };
        self.load_entry([to; 2], id, modifiers);
    }

    pub fn copy(&mut self, Move { from, to, value }: Move) {
        let ty = self.function.ty(value);
        let view = if ty.is_float() { view_of(ty) } else { View::X };
        let spilled = |slot| self.layout.local(self.function.frame.spill_slot(slot));
        match (to, from) {
            (Location::Register(to), Location::Register(from)) if to != from => {
                let (mnemonic, view) = match view {
                    View::X => (Mov, View::X),
                    View::Q => (Mov, View::V16B),
                    _ => (Fmov, view),
                };
                self.put(mnemonic, [to, from].map(|unit| view.of(unit % 32).into()));
            }
            (Location::Register(to), Location::Memory(slot)) => {
                self.based(Ldr, view.of(to % 32), spilled(slot), Note::Plain)
            }
            (Location::Memory(slot), Location::Register(from)) => {
                self.based(Str, view.of(from % 32), spilled(slot), Note::Plain)
            }
            (Location::Register(to), Location::Constant(recipe)) => {
                self.make_constant(ty, to % 32, &self.recipes[recipe as usize])
            }
            // Zero is the only constant that is stored directly, but for one that needs no store at all.
            (Location::Memory(slot), Location::Constant(recipe))
                if self.recipes[recipe as usize] != Op::Undefined =>
            {
                self.based(Str, View::X.of(Register::ZERO), spilled(slot), Note::Plain)
            }
            _ => {}
        }
    }

    fn make_constant(&mut self, ty: Type, to: u8, recipe: &Op) {
        match *recipe {
            Op::Integer(number) => self.load_number(to, number),
            Op::Float([low, high]) => self.make_float(ty, to, u128::from(high) << 64 | u128::from(low)),
            Op::Page(id, offset) => {
                let symbol = Value::from(self.emitter.symbol(id));
                self.load_page(to, symbol.plus(offset.into()));
            }
            Op::Address(Anchor::Table(table), _) => self.load_address(to, self.emitter.table(table).into()),
            Op::Address(Anchor::Symbol(id), offset)
                if self.emitter.options.addressing.needs_slot(self.emitter.module, id) =>
            {
                self.load_from_table(to, id);
                self.add_number(to, to, offset);
            }
            Op::Address(Anchor::Symbol(id), offset) => {
                let symbol = Value::from(self.emitter.symbol(id));
                self.load_address(to, symbol.plus(offset.into()));
            }
            Op::Address(anchor, offset) => {
                let (base, offset) = self.in_frame(anchor, offset);
                self.add_number(to, base, offset);
            }
            _ => {}
        }
    }

    fn make_float(&mut self, ty: Type, to: u8, bits: u128) {
        let register = view_of(ty).of(to).into();
        let double = ty
            .format()
            .filter(|_| ty != Type::F128)
            .map(|format| TargetFloat { format, bits }.convert(FloatFormat::Binary64).bits as u64);
        match double {
            _ if bits == 0 => self.put(Movi, [View::V2D.of(to).into(), Operand::Number(0)]),
            Some(double) if float_immediate(double).is_some() => {
                self.put_with(Fmov, [register, Operand::Float], Value::number(double as i64))
            }
            Some(_) if ty == Type::F32 || integer(SCRATCH, bits as u64).len() == 1 => {
                self.load_number(SCRATCH, bits as u64);
                self.put(Fmov, [register, view_of(ty.as_integer()).of(SCRATCH).into()]);
            }
            _ => {
                let literal = Value::from(self.emitter.literal(ty.bytes() as u8, bits));
                self.load_page(SCRATCH, literal);
                self.put_with(Ldr, [register, at(SCRATCH), Operand::Value], self.low_part(literal));
            }
        }
    }
}
