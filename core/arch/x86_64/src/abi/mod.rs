//! The calling conventions. That of System V is here, and the other in [`microsoft`].
//!
//! A value is cut into eightbytes and each is given a class. If the registers that its classes need are
//! all free it travels in them, and otherwise whole on the stack.

mod classify;
pub(crate) mod microsoft;
mod variadic;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_codegen::{RegisterFile, RegisterSet};
use embcc_ir::{
    Abi, AbiType, AsmStep, Assignment, Builder, ConstraintKinds, Convention, Conventions, FixedRegister,
    Passing, Piece, Place, Prototype, Type, Value,
};

use self::classify::{Carrier, carriers};
pub(crate) use self::variadic::{SAVE_AREA_BYTES, saved_float_offset, saved_integer_offset};
use crate::isa::{Register, Size};
use crate::registers::{self, RAX, RBX, RCX, RDI, RDX, RSI, RSP, ST0, ST1, XMM0};

pub(crate) const INTEGER_ARGUMENTS: [u8; 6] = [RDI, RSI, RDX, RCX, 8, 9];
pub(crate) const FLOAT_ARGUMENTS: u8 = 8;

/// A calling convention of x86-64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallingConvention {
    /// The usual one.
    SystemV,
    /// The same, as macOS classifies a few aggregates.
    Apple,
    /// That of Windows and UEFI.
    Microsoft,
}

impl CallingConvention {
    /// That of a function with these attributes, where this one is usual.
    #[inline]
    pub(crate) fn of(self, asked: Convention) -> Self {
        self.or_other(asked.intersects(Convention::FOREIGN))
    }

    #[inline]
    pub(crate) fn or_other(self, is_foreign: bool) -> Self {
        match self {
            _ if !is_foreign => self,
            Self::Microsoft => Self::SystemV,
            Self::SystemV | Self::Apple => Self::Microsoft,
        }
    }

    #[inline]
    pub(crate) fn registers(self) -> &'static RegisterFile {
        if self == Self::Microsoft { &registers::MICROSOFT_FILE } else { &registers::FILE }
    }

    /// The registers that a call may change.
    #[inline]
    pub(crate) fn destroyed(self) -> RegisterSet {
        (registers::GENERAL | registers::SSE) & !self.registers().callee_saved
    }
}

impl Abi for CallingConvention {
    fn pointer(&self) -> Type {
        Type::I64
    }

    fn assign(&self, prototype: &Prototype) -> Assignment {
        match self.of(prototype.convention) {
            own @ (Self::SystemV | Self::Apple) => assign(prototype, own == Self::Apple),
            Self::Microsoft => microsoft::assign(prototype),
        }
    }

    fn conventions(&self) -> Conventions {
        let usual = if *self == Self::Microsoft { Convention::MICROSOFT } else { Convention::SYSTEM_V };
        Conventions { offered: Convention::FOREIGN, usual }
    }

    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value) {
        match self {
            Self::SystemV | Self::Apple => variadic::start(builder, list),
            Self::Microsoft => microsoft::start_list(builder, list),
        }
    }

    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
        match self {
            Self::SystemV | Self::Apple => variadic::next_argument(builder, list, ty, *self == Self::Apple),
            Self::Microsoft => microsoft::next_argument(builder, list, ty),
        }
    }

    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        embcc_codegen::constraint_kinds(&crate::X86_64::new(0), constraint)
    }

    fn fixed_register(&self, name: &str) -> Option<FixedRegister> {
        let (number, _) = Register::named(name.trim_start_matches('%').as_bytes())?.as_general()?;
        matches!(number, RBX | RSP | 12..).then_some(FixedRegister { number, is_allocatable: number != RSP })
    }

    fn spell(&self, step: AsmStep<'_>) -> String {
        let name = |number| Register::general(number, Size::Qword).name();
        match step {
            AsmStep::Read(number) => format!("movq %%{}, %q0", name(number)),
            AsmStep::Write(number) => format!("movq %q0, %%{}", name(number)),
            AsmStep::Set(operand, number) => format!("movl ${number}, %k{operand}"),
            AsmStep::Jump(label) => format!("jmp {label}"),
            AsmStep::SpeculationBarrier => "lfence".into(),
            AsmStep::SynchronizeInstructions => String::new(),
        }
    }
}

fn assign(prototype: &Prototype, is_apple: bool) -> Assignment {
    let result = assign_result(&prototype.result, is_apple);
    let by_reference = matches!(result, Passing::Reference(_));
    let mut arguments = Arguments { integers: by_reference.into(), floats: 0, stack_bytes: 0 };
    let parameters: Vec<Passing> =
        prototype.parameters.iter().map(|ty| arguments.assign(ty, is_apple)).collect();
    Assignment {
        parameters,
        result,
        returned_address: by_reference.then_some(Place::Register(RAX)),
        stack_bytes: arguments.stack_bytes,
        registers_used: [arguments.integers, arguments.floats],
    }
}

fn piece(carrier: &Carrier, place: Place) -> Piece {
    Piece { offset: carrier.offset, size: carrier.size, ty: carrier.ty, place }
}

fn assign_result(ty: &AbiType, is_apple: bool) -> Passing {
    let Some(carriers) = carriers(ty, is_apple) else { return Passing::Reference(Place::Register(RDI)) };
    let mut taken = [0; 3];
    let in_register = |carrier: &Carrier| {
        let (bank, registers) = match carrier.ty {
            Type::F80 => (0, [ST0, ST1]),
            ty if ty.is_float() => (1, [XMM0, XMM0 + 1]),
            _ => (2, [RAX, RDX]),
        };
        taken[bank] += 1;
        piece(carrier, Place::Register(registers[taken[bank] - 1]))
    };
    Passing::Pieces(carriers.iter().map(in_register).collect())
}

/// What the arguments so far have taken.
struct Arguments {
    integers: u8,
    floats: u8,
    stack_bytes: u32,
}

impl Arguments {
    fn assign(&mut self, ty: &AbiType, is_apple: bool) -> Passing {
        let carriers = carriers(ty, is_apple);
        if let Some(carriers) = &carriers
            && let Some([integers, floats]) = classify::argument_registers(carriers)
            && usize::from(self.integers + integers) <= INTEGER_ARGUMENTS.len()
            && self.floats + floats <= FLOAT_ARGUMENTS
        {
            return Passing::Pieces(
                carriers.iter().map(|carrier| piece(carrier, self.register(carrier))).collect(),
            );
        }
        let (size, align) = ty.layout();
        // The code generator refuses a frame this large, so the offsets only have to stay in order.
        let clamp = |bytes: u64| bytes.min(u32::MAX.into()) as u32;
        let offset = u64::from(self.stack_bytes).next_multiple_of(align.bytes().into());
        self.stack_bytes = clamp(offset.saturating_add(size.next_multiple_of(8)));
        let on_stack =
            |carrier: &Carrier| piece(carrier, Place::Stack(clamp(offset + u64::from(carrier.offset))));
        match (ty, carriers) {
            (AbiType::Scalar(..), Some(carriers)) => Passing::Pieces(carriers.iter().map(on_stack).collect()),
            _ => Passing::StackCopy(clamp(offset)),
        }
    }

    fn register(&mut self, carrier: &Carrier) -> Place {
        Place::Register(if carrier.ty.is_float() {
            self.floats += 1;
            XMM0 + self.floats - 1
        } else {
            self.integers += 1;
            INTEGER_ARGUMENTS[usize::from(self.integers) - 1]
        })
    }
}
