//! Addresses, loads and stores, and the instructions for single bits of I/O registers.

use embcc_codegen::{RegisterSet, Role};
use embcc_ir::{Access, AccessKind, BinaryOp, Inst, Type, Value};

use super::bytes::Reads;
use super::{Selection, anchored};
use crate::codegen::emit::FIRST_PORT;
use crate::codegen::op::{Address, Base, Manner, Op};
use crate::isa::Mnemonic::{Cbi, Sbi};
use crate::registers::{NOT_Z, RATHER_BASE, RATHER_POINTER, Z, run};

/// How many I/O registers have instructions for their bits.
const LOW_PORTS: i16 = 32;
/// How many instructions may lie between the read of a port and its use.
const MOST_BETWEEN: usize = 8;

fn manner(access: Access) -> Manner {
    match access.kind {
        AccessKind::Plain => Manner::Plain,
        AccessKind::Program | AccessKind::VolatileProgram => Manner::Flash,
        AccessKind::Volatile | AccessKind::Atomic(_) => Manner::Volatile,
    }
}

impl Selection<'_, '_> {
    /// The address `value + offset`.
    fn address(&self, value: Value, offset: i32) -> Address<Value> {
        let (base, start) = match (*self.function.inst(value), anchored(self.function, value)) {
            (_, Some((anchor, start))) => (Base::Anchor(anchor), start),
            (Inst::Integer(number), _) => (Base::Zero, number as i16),
            (Inst::Binary(BinaryOp::Add, [base, step]), _)
                if let Some(step) =
                    self.function.as_integer(step).filter(|_| self.is_only_an_address(value)) =>
            {
                (Base::Pointer(base), step as i16)
            }
            _ => (Base::Pointer(value), 0),
        };
        Address { base, offset: start.wrapping_add(offset as i16) }
    }

    /// Adds the operand of an address, and says whether the access goes through Z at worst.
    fn read_address(
        &mut self,
        Address { base, offset }: Address<Value>,
        size: usize,
        manner: Manner,
    ) -> Address {
        let base = match base {
            Base::Zero => Base::Zero,
            Base::Anchor(anchor) => Base::Anchor(anchor),
            Base::Pointer(value) => {
                let input = self.input(value);
                Base::Pointer(self.operand(
                    input,
                    Role::Use,
                    if (offset, size) == (0, 1) { RATHER_POINTER } else { RATHER_BASE },
                ))
            }
        };
        if matches!(base, Base::Pointer(_)) || manner == Manner::Flash {
            self.clobber(RegisterSet::EMPTY, run(Z, 2));
        }
        Address { base, offset }
    }

    pub(super) fn load(&mut self, value: Value, address: Value, offset: i32, access: Access) {
        let (address, result) = (self.address(address, offset), self.output(value));
        self.in_register(result, Role::Def);
        let address = self.read_address(address, self.size(value), manner(access));
        self.op(Op::Load(address, manner(access)));
    }

    pub(super) fn store(&mut self, [address, stored]: [Value; 2], offset: i32, access: Access) {
        let address = self.address(address, offset);
        if access.is_to_program() {
            return self.refuse("an object in flash cannot be written");
        } else if let Some(op) = self.change_of_port(address, stored) {
            return self.op(op);
        }
        let view = self.view(stored);
        let address = self.read_address(address, view.len(), manner(access));
        let constraint = if matches!(address.base, Base::Pointer(_)) {
            NOT_Z
        } else {
            embcc_codegen::Constraint::Register
        };
        let bytes = self.read(&view, &mut Reads::new(), constraint);
        self.op(Op::Store(address, manner(access), bytes));
    }

    fn change_of_port(&mut self, address: Address<Value>, stored: Value) -> Option<Op> {
        let Inst::Binary(op @ (BinaryOp::Or | BinaryOp::And), [old, mask]) = self.foldable(stored)? else {
            return None;
        };
        let mask = self.function.as_integer(mask)? as u8;
        let (mnemonic, bit) = if op == BinaryOp::Or { (Sbi, mask) } else { (Cbi, !mask) };
        let is_same = matches!(*self.function.inst(old), Inst::Load { address: from, offset, .. } if self.address(from, offset) == address);
        let port = (is_same && bit.is_power_of_two()).then(|| self.take_port(old))??;
        Some(Op::ChangePort(mnemonic, port, bit.ilog2() as u8))
    }

    /// If `value` reads a low I/O register for the instruction being selected alone, and nothing happens between
    /// the two, takes over that read and gives the port.
    pub(super) fn take_port(&mut self, value: Value) -> Option<u8> {
        let function = self.function;
        let Inst::Load { address, offset, access } = self.foldable(value)? else { return None };
        let Address { base: Base::Zero, offset } = self.address(address, offset) else { return None };
        let port = Some(offset.wrapping_sub(FIRST_PORT)).filter(|port| (0..LOW_PORTS).contains(port))?;
        let earlier =
            core::iter::successors(function.previous(self.root()), |value| function.previous(*value));
        // Each must have one use, or the read could be taken over twice.
        let is_passed = |value: &Value| function.inst(*value).is_pure() && self.has_one_use(*value);
        let is_adjacent = earlier.take(MOST_BETWEEN).find(|value| !is_passed(value)) == Some(value);
        (is_adjacent && self.ty(value) == Type::I8 && !access.is_to_program()).then(|| {
            self.take_over(value);
            port as u8
        })
    }
}
