//! The calling convention of the psABI.
//!
//! A named value made of one or two floats, or of a float and an integer, goes field by field if registers of
//! the right kinds are free. Anything else of up to two words goes word by word, in integer registers and then
//! on the stack, and what is larger goes by reference. A result goes as a first argument would.

use alloc::format;
use alloc::string::String;

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    Abi, AbiType, Aggregate, AggregateKind, Align, AsmStep, Assignment, Builder, ConstraintKinds,
    FixedRegister, FrameArea, LeafKind, Passing, Piece, Place, Prototype, Type, Unseen, Value,
};
use embcc_targets::riscv::Features;
use smallvec::{SmallVec, smallvec};

use crate::RiscV;
use crate::registers::{A0, FA0, word};

const FLOAT_ARGUMENTS: u8 = 8;

/// How many integer registers carry arguments.
pub(crate) fn integer_arguments(features: Features) -> u8 {
    if features.contains(Features::E_ABI) { 6 } else { 8 }
}

/// The size and the alignment that a value has among the arguments, if it is there itself.
fn footprint(features: Features, ty: &AbiType) -> Option<(u32, u32)> {
    let ((size, align), word) = (ty.layout(), features.word_bytes());
    let is_integer = matches!(ty, AbiType::Aggregate(whole) if whole.kind == AggregateKind::Integer);
    let align = if is_integer { Align::of(size) } else { align };
    (size <= (2 * word).into()).then(|| (size as u32, align.bytes().clamp(word, features.stack_align())))
}

impl RiscV {
    /// The whole of a `va_list`.
    fn cursor(&self) -> ArgumentCursor {
        ArgumentCursor::new(0, self.pointer().natural_align())
    }
}

impl Abi for RiscV {
    fn pointer(&self) -> Type {
        word(self.features)
    }

    fn assign(&self, prototype: &Prototype) -> Assignment {
        let fresh = Arguments { features: self.features, integers: 0, floats: 0, stack_bytes: 0 };
        let result = { fresh }.assign(&prototype.result, true);
        let mut arguments = Arguments { integers: matches!(result, Passing::Reference(_)).into(), ..fresh };
        let parameters =
            prototype.parameters_with_naming().map(|(ty, is_named)| arguments.assign(ty, is_named));
        Assignment {
            parameters: parameters.collect(),
            result,
            returned_address: None,
            stack_bytes: arguments.stack_bytes,
            registers_used: [arguments.integers, arguments.floats],
        }
    }

    /// The prologue stores the unnamed registers just below the arguments on the stack, so one pointer walks both.
    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value) {
        let signature = &builder.function.signature;
        let has_registers =
            signature.variadic.is_some_and(|[named, _]| named < integer_arguments(self.features));
        let area = if has_registers { FrameArea::SavedArguments } else { FrameArea::IncomingArguments };
        let named_bytes = signature.stack_bytes;
        self.cursor().start(builder, list, area, named_bytes);
    }

    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
        let (pointer, footprint) = (self.pointer(), footprint(self.features, ty));
        let (size, align) = footprint.unwrap_or((pointer.bytes(), pointer.bytes()));
        let align = if size > 0 { Align::of(align.into()) } else { Align::BYTE };
        let address = self.cursor().take(builder, list, size.into(), align);
        if footprint.is_some() { address } else { self.cursor().referent(builder, address) }
    }

    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        embcc_codegen::constraint_kinds(self, constraint)
    }

    /// The shared routines that save and restore registers leave only `sp`, `gp` and `tp` alone.
    fn fixed_register(&self, name: &str) -> Option<FixedRegister> {
        let number = embcc_codegen::AsmMachine::register_named(self, name)?;
        (2..=4).contains(&number).then_some(FixedRegister { number, is_allocatable: false })
    }

    fn spell(&self, step: AsmStep<'_>) -> String {
        match step {
            AsmStep::Read(number) => format!("mv %0, x{number}"),
            AsmStep::Write(number) => format!("mv x{number}, %0"),
            AsmStep::Set(operand, number) => format!("li %{operand}, {number}"),
            AsmStep::Jump(label) => format!("j {label}"),
            AsmStep::SpeculationBarrier | AsmStep::SynchronizeInstructions => {
                ".option push\n.option arch, +zifencei\nfence.i\n.option pop".into()
            }
        }
    }
}

/// What the arguments so far have taken.
#[derive(Clone, Copy)]
struct Arguments {
    features: Features,
    integers: u8,
    floats: u8,
    stack_bytes: u32,
}

impl Arguments {
    fn assign(&mut self, ty: &AbiType, is_named: bool) -> Passing {
        if is_named && let Some(pieces) = self.field_by_field(ty) {
            return Passing::Pieces(pieces);
        }
        let Some((size, align)) = footprint(self.features, ty) else {
            return Passing::Reference(self.next_word());
        };
        let word = word(self.features);
        // In GCC an empty structure takes no room, but still aligns the stack.
        if (size > 0 || is_named) && align > word.bytes() {
            self.integers += u8::from(!is_named) & self.integers;
            if self.integers == integer_arguments(self.features) {
                self.stack_bytes = self.stack_bytes.next_multiple_of(align);
            }
        }
        // Every `I32` is kept sign-extended, which is just how the ABI wants it, signed or not.
        let is_small = matches!(ty, AbiType::Scalar(Type::I8 | Type::I16 | Type::I32, _));
        let carrier = if is_small { Type::I32 } else { word };
        let offsets = (0..size).step_by(word.bytes() as usize);
        let piece = |offset| Piece {
            offset,
            size: word.bytes().min(size - offset),
            ty: carrier,
            place: self.next_word(),
        };
        Passing::Pieces(offsets.map(piece).collect())
    }

    fn next_word(&mut self) -> Place {
        if self.integers < integer_arguments(self.features) {
            self.integers += 1;
            return Place::Register(A0 + self.integers - 1);
        }
        self.stack_bytes += self.features.word_bytes();
        Place::Stack(self.stack_bytes - self.features.word_bytes())
    }

    fn field_by_field(&mut self, ty: &AbiType) -> Option<SmallVec<[Piece; 2]>> {
        let fields: SmallVec<[(u32, u32, LeafKind); 2]> = match ty {
            AbiType::Scalar(ty, _) => smallvec![(0, ty.bytes(), LeafKind::Scalar(*ty))],
            AbiType::Aggregate(whole) if has_one_or_two_fields(whole) => {
                whole.leaves.iter().map(|leaf| (leaf.offset, leaf.size, leaf.kind)).collect()
            }
            AbiType::Aggregate(_) => return None,
        };
        let mut after = *self;
        let pieces = fields.into_iter().map(|(offset, size, kind)| match kind {
            LeafKind::Scalar(ty) if ty.is_float() => {
                after.floats += 1;
                let fits = size <= self.features.abi_float_bytes() && after.floats <= FLOAT_ARGUMENTS;
                fits.then_some(Piece { offset, size, ty, place: Place::Register(FA0 + after.floats - 1) })
            }
            LeafKind::Vector(_) => None,
            _ => {
                let piece = Piece { offset, size, ty: word(self.features), place: after.next_word() };
                (size <= piece.ty.bytes() && matches!(piece.place, Place::Register(_))).then_some(piece)
            }
        });
        let pieces = pieces.collect::<Option<_>>().filter(|_| after.floats > self.floats)?;
        *self = after;
        Some(pieces)
    }
}

/// Clang overlooks an array of length 0 anywhere; GCC does so only beside one member that fills the structure.
fn has_one_or_two_fields(whole: &Aggregate) -> bool {
    let is_filled_by_one = matches!(whole.leaves[..], [only] if u64::from(only.size) == whole.size);
    let overlooked = if is_filled_by_one { Unseen::EMPTY_ARRAY } else { Unseen::empty() };
    whole.kind != AggregateKind::Vector
        && (1..=2).contains(&whole.leaves.len())
        && overlooked.contains(whole.unseen)
}
