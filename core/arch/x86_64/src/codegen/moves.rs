//! Moves between registers, spill slots and constants.

use embcc_codegen::Location;
use embcc_ir::Type;
use embcc_targets::x86_64::Features;

use super::emit::Writer;
use super::op::{Address, Anchor, Argument, Op, transfer, working_size};
use crate::isa::{Memory, Mnemonic, Operand, Size};

impl Writer<'_, '_> {
    pub(super) fn copy(&mut self, ty: Type, to: Location, from: Location) {
        let size = working_size(ty);
        match (to, from) {
            (_, Location::Constant(recipe)) => self.make_constant(ty, to, &self.recipes[recipe as usize]),
            _ if ty == Type::F80 => {
                self.put(Mnemonic::Fld, size, [self.place(from, size)]);
                self.put(Mnemonic::Fstp, size, [self.place(to, size)]);
            }
            (Location::Register(_), Location::Register(_)) if ty.is_float() => {
                self.put(Mnemonic::Movaps, Size::None, [self.place(to, size), self.place(from, size)]);
            }
            _ => {
                let moved = match to {
                    _ if ty.is_float() => ty,
                    Location::Memory(_) => Type::I64,
                    _ => ty.max(Type::I32),
                };
                let (mnemonic, size) = transfer(moved, false);
                self.put(mnemonic, size, [self.place(to, size), self.place(from, size)]);
            }
        }
    }

    pub(super) fn make_constant(&mut self, ty: Type, to: Location, recipe: &Op) {
        let is_register = matches!(to, Location::Register(_));
        let [low, whole] = [Size::Dword, Size::Qword].map(|size| self.place(to, size));
        match *recipe {
            Op::Integer(0) if is_register => self.put(Mnemonic::Xor, Size::Dword, [low, low]),
            Op::Integer(number) if is_register && (ty <= Type::I32 || u32::try_from(number).is_ok()) => {
                self.put(Mnemonic::Mov, Size::Dword, [low, Operand::number((number as i32).into())]);
            }
            Op::Integer(number) => self.put(Mnemonic::Mov, Size::Qword, [whole, Operand::number(number)]),
            Op::AddressOf(Anchor::Symbol(symbol), offset)
                if self.features.contains(Features::POSITION_INDEPENDENT) =>
            {
                self.load_address(whole, symbol, offset)
            }
            Op::AddressOf(Anchor::Symbol(symbol), offset) => {
                let address = self.argument(&Argument::Symbol(symbol, offset));
                let is_low = offset >= 0 && !self.features.contains(Features::KERNEL);
                let (size, to) =
                    if is_register && is_low { (Size::Dword, low) } else { (Size::Qword, whole) };
                self.put(Mnemonic::Mov, size, [to, address]);
            }
            Op::AddressOf(anchor, offset) => match self.memory(&Address::at(anchor, offset)) {
                Memory { base: Some(base), displacement: 0, .. } => {
                    self.put(Mnemonic::Mov, Size::Qword, [whole, base.into()])
                }
                memory => self.put(Mnemonic::Lea, Size::Qword, [whole, memory.into()]),
            },
            Op::Float(_, [0, 0]) if is_register => self.put(Mnemonic::Xorps, Size::None, [whole, whole]),
            Op::Float(ty, [low_bits, high_bits]) => {
                let bits = u128::from(high_bits) << 64 | u128::from(low_bits);
                let literal =
                    Memory::at_symbol(self.emitter.literal(ty.natural_align().bytes() as u8, bits), 0).into();
                if ty == Type::F80 {
                    self.put(Mnemonic::Fld, Size::Tbyte, [literal]);
                    self.put(Mnemonic::Fstp, Size::Tbyte, [whole]);
                } else {
                    self.put(transfer(ty, true).0, Size::None, [whole, literal]);
                }
            }
            _ => {}
        }
    }
}
