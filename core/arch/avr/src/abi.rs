//! avr-gcc's calling convention.
//!
//! Arguments fill the registers from `r25` down to `r8`, each starting at an even one. The first that does not
//! fit and all after it go on the stack, unpadded, as every argument of a variadic function does. A result of up
//! to eight bytes ends at `r25` too, after its size is rounded up to a power of two.

use alloc::format;
use alloc::string::String;

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    Abi, AbiType, Align, AsmStep, Assignment, Builder, ConstraintKinds, FixedRegister, FrameArea, Passing,
    Piece, Place, Prototype, Type, Value,
};

use crate::Avr;
use crate::isa::register_number;

const END_OF_ARGUMENTS: u64 = 26;
const FIRST_ARGUMENT: u64 = 8;
const LARGEST_RESULT: u64 = 8;

/// Cuts a value up: a scalar as little as can be, and an aggregate into pairs, but for its members of four bytes.
fn pieces(ty: &AbiType, place: impl Fn(u32) -> Place) -> Passing {
    let (size, mut offset) = (ty.layout().0 as u32, 0);
    let next = || {
        let most = match ty {
            AbiType::Aggregate(whole)
                if !whole.leaves.iter().any(|leaf| leaf.offset == offset && leaf.size >= 4) =>
            {
                2
            }
            _ => 4,
        };
        let size = 1 << (size - offset).min(most).checked_ilog2()?;
        let piece = Piece { offset, size, ty: Type::integer(size.into())?, place: place(offset) };
        offset += size;
        Some(piece)
    };
    Passing::Pieces(core::iter::from_fn(next).collect())
}

fn in_registers(ty: &AbiType, first: u64) -> Passing {
    pieces(ty, |offset| Place::Register(first as u8 + offset as u8))
}

/// The whole of a `va_list`.
const CURSOR: ArgumentCursor = ArgumentCursor::new(0, Align::BYTE);

impl Abi for Avr {
    fn pointer(&self) -> Type {
        Type::I16
    }

    fn assign(&self, prototype: &Prototype) -> Assignment {
        let (mut end, mut stack_bytes) = (if prototype.named.is_some() { 0 } else { END_OF_ARGUMENTS }, 0u32);
        let mut assign = |ty: &AbiType| {
            let size = ty.layout().0;
            end = end.saturating_sub(size.next_multiple_of(2));
            if end >= FIRST_ARGUMENT || size == 0 {
                return in_registers(ty, end);
            }
            let start = stack_bytes;
            stack_bytes = stack_bytes.saturating_add(size as u32);
            match ty {
                AbiType::Scalar(..) => pieces(ty, |offset| Place::Stack(start + offset)),
                AbiType::Aggregate(_) => Passing::StackCopy(start),
            }
        };
        let result = match prototype.result.layout().0 {
            size @ ..=LARGEST_RESULT => {
                in_registers(&prototype.result, END_OF_ARGUMENTS - size.max(2).next_power_of_two())
            }
            _ => match assign(&AbiType::Scalar(Type::I16, embcc_ir::Extension::Zero)) {
                Passing::Pieces(address) => Passing::Reference(address[0].place),
                other => other,
            },
        };
        let parameters = prototype.parameters.iter().map(assign).collect();
        Assignment { parameters, result, returned_address: None, stack_bytes, registers_used: [0; 2] }
    }

    fn is_variadic_without_prototype(&self) -> bool {
        false
    }

    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value) {
        CURSOR.start(builder, list, FrameArea::IncomingArguments, builder.function.signature.stack_bytes);
    }

    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
        CURSOR.take(builder, list, ty.layout().0, Align::BYTE)
    }

    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        embcc_codegen::constraint_kinds(self, constraint)
    }

    /// Those that carry no argument.
    fn fixed_register(&self, name: &str) -> Option<FixedRegister> {
        let number = register_number(name.as_bytes())?;
        (2..FIRST_ARGUMENT as u8).contains(&number).then_some(FixedRegister { number, is_allocatable: true })
    }

    fn fixed_register_bytes(&self) -> u64 {
        1
    }

    fn spell(&self, step: AsmStep<'_>) -> String {
        match step {
            AsmStep::Read(number) => format!("mov %0, r{number}"),
            AsmStep::Write(number) => format!("mov r{number}, %0"),
            // Only the upper registers take an immediate.
            AsmStep::Set(operand, number) => format!(
                "mov r0, r31\nldi r31, {number}\npush r31\nmov r31, r0\npop %A{operand}\nmov %B{operand}, r1"
            ),
            AsmStep::Jump(label) => format!("rjmp {label}"),
            AsmStep::SpeculationBarrier | AsmStep::SynchronizeInstructions => String::new(),
        }
    }
}
