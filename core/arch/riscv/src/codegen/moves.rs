//! Moves, constants, and accesses at any distance. What one instruction cannot do goes by way of `t1`.

use embcc_asm::Value;
use embcc_codegen::{Anchor, Location, Machine, Move};
use embcc_ir::Type;
use embcc_targets::riscv::Features;

use super::emit::Writer;
use super::listing::Step;
use super::op::{Op, by_precision, transfers};
use crate::isa::Mnemonic::{self, *};
use crate::isa::form::{LOW, split};
use crate::isa::{self, Instruction, modifier};
use crate::registers::{SCRATCH, ZERO};

/// A load, a store or an `addi` of `data`, and the register that it may use to reach a far address.
fn access(mnemonic: Mnemonic, data: u8, base: u8) -> (Instruction, u8) {
    match mnemonic {
        Sb | Sh | Sw | Sd | Fsw | Fsd => (Instruction::new(mnemonic, ZERO, base, data), SCRATCH),
        Flw | Fld => (Instruction::new(mnemonic, data, base, ZERO), SCRATCH),
        _ => (Instruction::new(mnemonic, data, base, ZERO), if data == base { SCRATCH } else { data }),
    }
}

impl Writer<'_, '_> {
    /// A load, a store or an `addi` at any distance from a register.
    #[inline]
    pub fn based(&mut self, mnemonic: Mnemonic, data: u8, (base, offset): (u8, i32)) {
        let (near, spare) = access(mnemonic, data, base);
        if LOW.fits(offset.into()) {
            return self.write(near.with(offset.into()));
        }
        let (high, low) = split(offset.into());
        self.put(Lui, [spare, ZERO, ZERO], high as i32);
        self.put(Add, [spare, spare, base], 0);
        self.write(access(mnemonic, data, spare).0.with(low));
    }

    pub(super) fn at_symbol(&mut self, mnemonic: Mnemonic, data: u8, address: Value) {
        let upper = if self.machine.has(Features::MEDANY) { modifier::RELATIVE_HIGH } else { modifier::HIGH };
        let (user, _) = access(mnemonic, data, access(mnemonic, data, ZERO).1);
        self.listing.push(Step::AtSymbol(user.with_value(address.with_modifier(upper))));
    }

    pub(super) fn anchored(&mut self, mnemonic: Mnemonic, data: u8, anchor: Anchor, offset: i32) {
        let symbol = match anchor {
            Anchor::Symbol(symbol) => self.emitter.symbol(symbol),
            Anchor::Table(table) => self.emitter.table(table),
            Anchor::Slot(slot) => {
                let (base, start) = self.layout.local(self.function.frame.slot(slot));
                return self.based(mnemonic, data, (base, start.wrapping_add(offset)));
            }
            Anchor::Frame(area) => {
                let (base, start) = self.layout.area(area);
                return self.based(mnemonic, data, (base, start.wrapping_add(offset)));
            }
        };
        self.at_symbol(mnemonic, data, Value::from(symbol).plus(offset.into()));
    }

    pub(super) fn copy(&mut self, Move { from, to, value }: Move) {
        let ty = self.function.ty(value);
        let [load, store] = transfers(if ty.is_float() { ty } else { self.machine.word() });
        let spilled = |slot| self.layout.local(self.function.frame.spill_slot(slot));
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => self.copy_register(ty, to, from),
            (Location::Register(to), Location::Memory(slot)) => self.based(load, to, spilled(slot)),
            (Location::Register(to), Location::Constant(recipe)) => {
                self.make_constant(ty, to, &self.recipes[recipe as usize])
            }
            (Location::Memory(slot), Location::Register(from)) => self.based(store, from, spilled(slot)),
            // Zero is the only constant that is stored directly, but for one that needs no store at all.
            (Location::Memory(slot), Location::Constant(recipe))
                if self.recipes[recipe as usize] != Op::Undefined =>
            {
                self.based(store, ZERO, spilled(slot))
            }
            _ => {}
        }
    }

    pub(super) fn copy_register(&mut self, ty: Type, to: u8, from: u8) {
        match ty.is_float() {
            _ if to == from => {}
            true => self.put(by_precision(ty, [FsgnjS, FsgnjD]), [to, from, from], 0),
            false => self.put(Addi, [to, from, ZERO], 0),
        }
    }

    pub fn load_number(&mut self, to: u8, number: i64) {
        isa::load_constant(to, number, self.machine.has(Features::RV64))
            .into_iter()
            .for_each(|step| self.write(step));
    }

    fn make_constant(&mut self, ty: Type, to: u8, recipe: &Op) {
        match *recipe {
            Op::Integer(number) => self.load_number(to, number),
            Op::Address(anchor, offset) => self.anchored(Addi, to, anchor, offset),
            Op::Float(0) => self.put(by_precision(ty, [FmvWX, FcvtDW]), [to, ZERO, ZERO], 0),
            Op::Float(bits) if ty == Type::F32 => {
                self.load_number(SCRATCH, (bits as i32).into());
                self.put(FmvWX, [to, SCRATCH, ZERO], 0);
            }
            Op::Float(bits) => {
                let literal = self.emitter.literal(8, bits.into());
                self.at_symbol(Fld, to, literal.into());
            }
            _ => {}
        }
    }
}
