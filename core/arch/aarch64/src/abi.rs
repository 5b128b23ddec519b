//! The calling convention: AAPCS64, and Apple's changes to it.
//!
//! A value made of up to four like floats or vectors takes a floating-point register for each. Anything else of up
//! to 16 bytes takes one or two integer registers, and what is larger goes by reference. A value is never divided
//! between registers and the stack. A result goes as a first argument would.
//!
//! Apple packs the named arguments on the stack, puts all unnamed ones there, and widens narrow integers.

use alloc::format;
use alloc::string::String;

use embcc_ir::{
    Abi, AbiType, AsmStep, Assignment, Builder, ConstraintKinds, FixedRegister, Passing, Piece, Place,
    Prototype, Type, Value,
};

use crate::registers::{PLATFORM, RESULT_ADDRESS, SAVED_INTEGERS, STACK_POINTER, V0, unit_named};
use crate::{AArch64, variadic};

/// Of each kind.
pub const ARGUMENT_REGISTERS: u8 = 8;

/// What the convention sees in a type.
#[derive(Clone, Copy)]
pub struct Shape {
    /// That of an address, if it goes by reference.
    pub size: u32,
    /// That of its members; what an attribute asks of the whole counts only for Apple, and not in a run of floats.
    pub align: u32,
    /// If it goes in floating-point registers, how many of its bytes each takes.
    pub element: Option<u32>,
    pub is_by_reference: bool,
}

impl Shape {
    pub fn of(ty: &AbiType, is_apple: bool) -> Self {
        let ((size, align), element) = (ty.layout(), ty.homogeneous_element().map(|(_, bytes)| bytes));
        let size = if is_apple && ty.is_only_padding() { 0 } else { size };
        let align = match (ty, element) {
            (_, Some(bytes)) if is_apple => embcc_ir::Align::of(bytes.into()),
            (AbiType::Aggregate(whole), _) if !is_apple => whole.member_align,
            _ => align,
        };
        match element.is_none() && size > 16 {
            true => Self { size: 8, align: 8, element, is_by_reference: true },
            false => {
                Self { size: size as u32, align: align.bytes().min(16), element, is_by_reference: false }
            }
        }
    }

    pub fn register_count(self) -> u32 {
        self.size.div_ceil(self.element.unwrap_or(8))
    }

    /// Whether it must start in an even integer register.
    pub fn is_even_pair(self) -> bool {
        self.element.is_none() && self.size > 8 && self.align == 16
    }
}

impl Abi for AArch64 {
    fn pointer(&self) -> Type {
        Type::I64
    }

    fn assign(&self, prototype: &Prototype) -> Assignment {
        let mut arguments = Arguments { is_apple: self.is_apple(), registers: [0; 2], stack_bytes: 0 };
        let result = match { arguments }.assign(&prototype.result, true) {
            Passing::Reference(_) => Passing::Reference(Place::Register(RESULT_ADDRESS)),
            pieces => pieces,
        };
        let parameters =
            prototype.parameters_with_naming().map(|(ty, is_named)| arguments.assign(ty, is_named));
        Assignment {
            parameters: parameters.collect(),
            result,
            returned_address: None,
            stack_bytes: arguments.stack_bytes.next_multiple_of(8),
            registers_used: arguments.registers,
        }
    }

    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value) {
        variadic::start(self.features, builder, list);
    }

    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
        variadic::next_argument(self.features, builder, list, ty)
    }

    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        self.kinds_of_constraint(constraint)
    }

    fn fixed_register(&self, name: &str) -> Option<FixedRegister> {
        let number = unit_named(name)?;
        let is_allocatable = SAVED_INTEGERS.contains(number);
        (is_allocatable || matches!(number, PLATFORM | STACK_POINTER))
            .then_some(FixedRegister { number, is_allocatable })
    }

    fn clears_cache_by_range(&self) -> bool {
        true
    }

    fn spell(&self, step: AsmStep<'_>) -> String {
        let name = |number| if number == STACK_POINTER { "sp".into() } else { format!("x{number}") };
        match step {
            AsmStep::Read(number) => format!("mov %x0, {}", name(number)),
            AsmStep::Write(number) => format!("mov {}, %x0", name(number)),
            AsmStep::Set(operand, number) => format!("mov %x{operand}, #{number}"),
            AsmStep::Jump(label) => format!("b {label}"),
            AsmStep::SpeculationBarrier | AsmStep::SynchronizeInstructions => "dsb sy\nisb".into(),
        }
    }
}

/// What the arguments so far have taken.
#[derive(Clone, Copy)]
struct Arguments {
    is_apple: bool,
    /// Integer registers, then floating-point ones.
    registers: [u8; 2],
    stack_bytes: u32,
}

impl Arguments {
    fn assign(&mut self, ty: &AbiType, is_named: bool) -> Passing {
        let shape = Shape::of(ty, self.is_apple);
        if shape.size == 0 {
            return Passing::Pieces(Default::default());
        }
        let first = if is_named || !self.is_apple { self.take_registers(shape) } else { None };
        let is_packed =
            self.is_apple && is_named && (shape.element.is_some() || matches!(ty, AbiType::Scalar(..)));
        if is_packed && first.is_none() && *ty == AbiType::HALF {
            let place = Place::Stack(self.take_stack(Shape { size: 2, align: 2, ..shape }, true));
            return Passing::Pieces(
                [Piece { offset: 0, size: 2, ty: Type::I16, place }].into_iter().collect(),
            );
        }
        let start = if first.is_some() { 0 } else { self.take_stack(shape, is_packed) };
        let step = match first {
            Some(_) => shape.element.unwrap_or(8),
            None if is_packed => shape.element.unwrap_or(8).min(8),
            None => 8,
        };
        let place = |offset: u32| {
            first.map_or(Place::Stack(start + offset), |first| Place::Register(first + (offset / step) as u8))
        };
        let (step, carrier) = match *ty {
            _ if shape.is_by_reference => return Passing::Reference(place(0)),
            AbiType::Scalar(Type::I8 | Type::I16, _) if self.is_apple && first.is_some() => (step, Type::I32),
            AbiType::Scalar(own, _) if own != Type::I128 => (shape.size, own),
            _ if first.is_some() && shape.element.is_some() => {
                (step, [Type::F32, Type::F64, Type::F128][(step / 8) as usize])
            }
            _ => (step, Type::integer(step.into()).unwrap_or(Type::I64)),
        };
        let piece =
            |offset| Piece { offset, size: step.min(shape.size - offset), ty: carrier, place: place(offset) };
        Passing::Pieces((0..shape.size).step_by(step as usize).map(piece).collect())
    }

    /// The first of the registers for a value. Once one has not fitted, no later one of its kind may.
    fn take_registers(&mut self, shape: Shape) -> Option<u8> {
        let used = &mut self.registers[usize::from(shape.element.is_some())];
        let first = if shape.is_even_pair() && !self.is_apple { used.next_multiple_of(2) } else { *used };
        let end = first + shape.register_count() as u8;
        *used = end.min(ARGUMENT_REGISTERS);
        (end <= ARGUMENT_REGISTERS).then_some(if shape.element.is_some() { V0 + first } else { first })
    }

    fn take_stack(&mut self, shape: Shape, is_packed: bool) -> u32 {
        let unit = if is_packed { 1 } else { 8 };
        let start = self.stack_bytes.next_multiple_of(shape.align.max(unit));
        self.stack_bytes = start + shape.size.next_multiple_of(unit);
        start
    }
}
