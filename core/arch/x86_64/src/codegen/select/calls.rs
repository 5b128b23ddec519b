//! Calls, returns and the parameters that arrive on the stack. The signature says where everything goes.

use embcc_codegen::{Constraint, RegisterSet, Role, Route};
use embcc_ir::{Convention, FrameArea, Inst, Place, Signature, Type, Value};

use super::{Selection, integer_recipe};
use crate::CallingConvention;
use crate::abi::microsoft::{self, HOME_BYTES};
use crate::codegen::convention;
use crate::codegen::op::{Address, Anchor, Argument, Op};
use crate::isa::{Mnemonic, Register, Size};
use crate::registers::{R11, RAX, XMM0};

impl Selection<'_, '_> {
    pub(super) fn call(&mut self, call: Value, signature: &Signature) {
        let operands = self.function.operands(call);
        for (offset, argument) in self.stack_arguments(call, signature) {
            self.store_to(Address::at(Anchor::Frame(FrameArea::OutgoingArguments), offset), argument);
            self.finish();
        }
        let filled = self.pass_in_registers(signature, &operands[1..]);
        // The stores above have not touched any memory that the program can see.
        let callee =
            self.direct_target(operands[0]).unwrap_or_else(|| self.read_or_load(operands[0], Size::Qword));
        self.unary(Mnemonic::Call, Size::Qword, callee);
        for (index, result) in signature.results.iter().enumerate() {
            match (self.used_result(call, index), result.place) {
                (Some(value), _) if result.ty == Type::F80 => self.pop_x87(value),
                (None, _) if result.ty == Type::F80 => self.discard_x87(),
                (Some(value), Place::Register(register)) => self.write_fixed(value, register),
                _ => {}
            }
        }
        self.note_call(signature.guard, filled);
    }

    /// Says that the instruction being built calls a function, after it has `filled` some registers.
    #[inline]
    pub(super) fn note_call(&mut self, asked: Convention, filled: RegisterSet) {
        let destroyed = convention(self.machine.0).of(asked).destroyed();
        self.clobber(filled, destroyed);
        self.leave_room_for_callees();
        self.frame().makes_calls = true;
    }

    #[inline]
    pub(super) fn leave_room_for_callees(&mut self) {
        if self.is_for_windows() {
            let frame = self.frame();
            frame.outgoing_bytes = frame.outgoing_bytes.max(HOME_BYTES);
        }
    }

    fn direct_target(&self, callee: Value) -> Option<Argument> {
        let Inst::SymbolAddress(symbol) = *self.function.inst(callee) else { return None };
        Some(match self.options.addressing.route(self.module, symbol) {
            Route::Slot => Argument::Memory(Address::at(Anchor::AddressSlot(symbol), 0)),
            Route::Direct | Route::Stub => Argument::Target(symbol),
        })
    }

    /// Gives the registers that the instruction fills by itself, ahead of the call.
    #[inline]
    fn pass_in_registers(&mut self, signature: &Signature, arguments: &[Value]) -> RegisterSet {
        self.read_in_registers(&signature.parameters, arguments);
        let Some([_, floats]) = signature.variadic else { return RegisterSet::EMPTY };
        if convention(self.machine.0).of(signature.guard) == CallingConvention::Microsoft {
            return self.repeat_floats(signature);
        }
        let count = self.constant(Type::I32, integer_recipe(floats.into()));
        self.operand(count, Role::Use, Constraint::Fixed(RAX));
        RegisterSet::EMPTY
    }

    /// Microsoft's variadic callees look in the integer registers alone, and a call without a prototype may reach
    /// either kind of callee.
    fn repeat_floats(&mut self, signature: &Signature) -> RegisterSet {
        let mut filled = RegisterSet::EMPTY;
        for parameter in &signature.parameters {
            if let Place::Register(float @ XMM0..) = parameter.place {
                let integer = microsoft::ARGUMENTS[usize::from(float - XMM0)];
                let [to, from] = [Register::general(integer, Size::Qword), Register::xmm(float - XMM0)];
                self.binary(Mnemonic::Movq, Size::None, Argument::Register(to), Argument::Register(from));
                filled |= RegisterSet::only(integer);
            }
        }
        filled
    }

    pub(super) fn return_values(&mut self, value: Value) {
        let function = self.function;
        if let Some((call, signature)) = self.take_tail_call() {
            let operands = function.operands(call);
            // Only the arguments and the callee are alive by now, and each has a fixed register.
            self.pass_in_registers(signature, &operands[1..]);
            let direct = self.direct_target(operands[0]);
            let callee = direct.unwrap_or_else(|| {
                let free = if self.is_for_windows() { RAX } else { R11 };
                Argument::Operand(self.read_fixed(operands[0], free), Size::Qword)
            });
            self.op(Op::Epilogue { ends_in_register: direct.is_none() });
            return self.unary(
                Mnemonic::Jmp,
                if matches!(callee, Argument::Target(_)) { Size::None } else { Size::Qword },
                callee,
            );
        }
        // In reverse, so that the first of two x87 results ends on top.
        for (result, returned) in function.signature.results.iter().zip(function.operands(value)).rev() {
            match result.place {
                Place::Register(register) if result.ty != Type::F80 => {
                    _ = self.read_fixed(*returned, register);
                }
                _ => self.push_x87(*returned),
            }
        }
        self.op(Op::Return);
    }

    pub(super) fn stack_parameter(&mut self, value: Value, index: u32) {
        let address = Address::at(Anchor::Frame(FrameArea::IncomingArguments), self.parameter_offset(index));
        if self.function.signature.parameters[index as usize].copy.is_none() {
            return self.load_from(value, address);
        }
        let result = self.write(value, Size::Qword);
        self.binary(Mnemonic::Lea, Size::Qword, result, Argument::Memory(address));
    }
}
