//! The Arm procedure call standard (AAPCS), in its base variant and its VFP one.
//!
//! In the base variant the arguments form one sequence of words, of which the first four travel in `r0` to
//! `r3`. The VFP variant takes floating-point values, and aggregates of up to four that are alike, out of
//! that sequence and puts each in the lowest free registers of `s0` to `s15`.

use alloc::format;
use alloc::string::String;

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    Abi, AbiType, AggregateKind, Align, AsmStep, Assignment, Builder, ConstraintKinds, Convention,
    Conventions, FixedRegister, FrameArea, LeafKind, Passing, Piece, Place, Prototype, Type, Value,
};
use embcc_targets::arm::Features;

use crate::isa::Register;
use crate::registers::S0;

pub(crate) const ARGUMENT_REGISTERS: u8 = 4;
/// A larger aggregate that reaches the stack is copied there rather than cut into words.
const LARGEST_IN_PIECES: u64 = 24;
const DOUBLEWORD: Align = Align::of(8);
/// The whole of a `va_list`.
const CURSOR: ArgumentCursor = ArgumentCursor::new(0, Align::of(4));

/// The calling convention of a processor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aapcs(pub Features);

impl Abi for Aapcs {
    fn pointer(&self) -> Type {
        Type::I32
    }

    fn assign(&self, prototype: &Prototype) -> Assignment {
        let mut features = self.0;
        if prototype.named.is_some() || prototype.convention.contains(Convention::SOFT_FLOAT) {
            features.remove(Features::HARD_FLOAT);
        } else if prototype.convention.contains(Convention::HARD_FLOAT) {
            features.insert(Features::HARD_FLOAT);
        }
        let fresh = || Arguments { features, next_core: 0, free_singles: u16::MAX, stack_bytes: 0 };
        let mut arguments = fresh();
        let result = if arguments.is_returned_in_registers(&prototype.result) {
            fresh().assign(&prototype.result)
        } else {
            arguments.next_core = 1;
            Passing::Reference(Place::Register(0))
        };
        Assignment {
            parameters: prototype.parameters.iter().map(|ty| arguments.assign(ty)).collect(),
            result,
            returned_address: None,
            stack_bytes: arguments.stack_bytes,
            registers_used: [arguments.next_core, 0],
        }
    }

    fn conventions(&self) -> Conventions {
        let mut offered = Convention::SOFT_FLOAT;
        offered.set(Convention::HARD_FLOAT, self.0.contains(Features::SINGLE));
        offered.set(Convention::GUARDED, self.0.contains(Features::SECURE));
        let is_hard = self.0.contains(Features::HARD_FLOAT);
        Conventions { offered, usual: if is_hard { Convention::HARD_FLOAT } else { Convention::SOFT_FLOAT } }
    }

    fn is_variadic_without_prototype(&self) -> bool {
        false
    }

    /// The prologue pushes the unnamed registers just below the arguments on the stack.
    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value) {
        CURSOR.start(builder, list, FrameArea::SavedArguments, builder.function.signature.stack_bytes);
    }

    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
        let align = if needs_doubleword(ty) { DOUBLEWORD } else { Align::BYTE };
        let address = CURSOR.take(builder, list, ty.layout().0, align);
        if is_overaligned(ty) { CURSOR.aligned_copy(builder, address, ty) } else { address }
    }

    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        embcc_codegen::constraint_kinds(&crate::Thumb::new(self.0.bits()), constraint)
    }

    fn fixed_register(&self, name: &str) -> Option<FixedRegister> {
        let Register::General(number @ (8..=11 | 13)) = Register::named(name.as_bytes())? else {
            return None;
        };
        Some(FixedRegister { number, is_allocatable: number != 13 })
    }

    fn spell(&self, step: AsmStep<'_>) -> String {
        match step {
            AsmStep::Read(number) => format!("mov %0, r{number}"),
            AsmStep::Write(number) => format!("mov r{number}, %0"),
            AsmStep::Set(operand, number) if self.0.contains(Features::THUMB2) => {
                format!("mov %{operand}, #{number}")
            }
            AsmStep::Set(operand, number) => format!(".syntax unified\nmovs %{operand}, #{number}"),
            AsmStep::Jump(label) => format!("b {label}"),
            AsmStep::SpeculationBarrier | AsmStep::SynchronizeInstructions => "dsb sy\nisb sy".into(),
        }
    }
}

/// An aggregate's own `aligned` attribute does not count here; those of its members do.
fn needs_doubleword(ty: &AbiType) -> bool {
    match ty {
        AbiType::Scalar(scalar, _) => scalar.bytes() == 8,
        AbiType::Aggregate(aggregate) => aggregate.member_align >= DOUBLEWORD,
    }
}

/// Whether its place among the arguments may be less aligned than its type.
fn is_overaligned(ty: &AbiType) -> bool {
    ty.layout().1.bytes() > if needs_doubleword(ty) { 8 } else { 4 }
}

/// The type of the floating-point registers that a value fills and how many of its bytes each takes, if it is
/// of a kind that travels in them.
fn float_element(ty: &AbiType) -> Option<(Type, u32)> {
    let (kind, bytes) = ty.homogeneous_element()?;
    let element = if let LeafKind::Scalar(scalar) = kind { scalar } else { Type::F64 };
    Some((element, bytes.min(element.bytes())))
}

/// What the arguments so far have taken.
struct Arguments {
    features: Features,
    next_core: u8,
    /// A bit for each of `s0` to `s15`.
    free_singles: u16,
    stack_bytes: u32,
}

impl Arguments {
    fn float_element(&self, ty: &AbiType) -> Option<(Type, u32)> {
        float_element(ty).filter(|_| self.features.contains(Features::HARD_FLOAT))
    }

    fn is_returned_in_registers(&self, ty: &AbiType) -> bool {
        let AbiType::Aggregate(aggregate) = ty else { return true };
        let largest = if aggregate.kind == AggregateKind::Vector { 16 } else { 4 };
        aggregate.size <= largest || self.float_element(ty).is_some()
    }

    fn assign(&mut self, ty: &AbiType) -> Passing {
        let size = ty.layout().0;
        if let Some(element) = self.float_element(ty) {
            return self.in_float_registers(element, size as u32).unwrap_or_else(|| self.in_words(ty, 0));
        } else if needs_doubleword(ty) {
            self.next_core = self.next_core.next_multiple_of(2);
        }
        let (words, free) = (size.div_ceil(4), ARGUMENT_REGISTERS - self.next_core);
        if words > free.into() && self.stack_bytes > 0 {
            self.next_core = ARGUMENT_REGISTERS;
            return self.in_words(ty, 0);
        }
        self.in_words(ty, words.min(free.into()) as u8)
    }

    /// Once one value has not fitted, no later one may fill a gap.
    fn in_float_registers(&mut self, (element, bytes): (Type, u32), size: u32) -> Option<Passing> {
        let in_single = bytes.min(4);
        let (singles, step) = (size / in_single, element.bytes() as usize / 4);
        let mask = |first: u32| (((1u32 << singles) - 1) << first) as u16;
        let first = (0..=16 - singles).step_by(step).find(|first| !self.free_singles & mask(*first) == 0);
        self.free_singles &= first.map_or(0, |first| !mask(first));
        let first = first?;
        // A double that the unit cannot compute with is two words, which moves take there and back.
        let is_soft = element == Type::F64 && !self.features.contains(Features::DOUBLE);
        let ty = if is_soft { Type::I32 } else { element };
        let piece = |offset: u32| Piece {
            offset,
            size: bytes.min(ty.bytes()),
            ty,
            place: Place::Register(S0 + (first + offset / in_single) as u8),
        };
        Some(Passing::Pieces((0..size).step_by(bytes.min(ty.bytes()) as usize).map(piece).collect()))
    }

    /// The first words go in that many core registers, and the rest on the stack.
    fn in_words(&mut self, ty: &AbiType, registers: u8) -> Passing {
        let (size, first_register, in_registers) = (ty.layout().0, self.next_core, 4 * u32::from(registers));
        self.next_core += registers;
        let on_stack = size.next_multiple_of(4) - u64::from(in_registers);
        let align = if on_stack > 0 && needs_doubleword(ty) { 8 } else { 4 };
        // The code generator refuses a frame this large, so the offsets only have to stay in order.
        let clamp = |bytes: u64| bytes.min(1 << 31) as u32;
        let start = self.stack_bytes.next_multiple_of(align);
        self.stack_bytes = clamp(on_stack.saturating_add(start.into()));
        let word = |offset: u32| {
            let place = match offset.checked_sub(in_registers) {
                Some(beyond) => Place::Stack(start + beyond),
                None => Place::Register(first_register + (offset / 4) as u8),
            };
            Piece { offset, size: (size - u64::from(offset)).min(4) as u32, ty: Type::I32, place }
        };
        let words = |bytes: u32| (0..bytes).step_by(4).map(word).collect();
        match ty {
            AbiType::Aggregate(_) if registers == 0 && size > 8 && !is_overaligned(ty) => {
                Passing::StackCopy(start)
            }
            _ if size <= LARGEST_IN_PIECES => Passing::Pieces(words(size as u32)),
            _ => Passing::Split(words(in_registers), start),
        }
    }
}
