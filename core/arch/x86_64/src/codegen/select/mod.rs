//! Chooses x86-64 instructions for the IR, greedily, folding loads, addresses and comparisons into their users.

mod address;
mod calls;
mod conditions;
mod float;
mod inline_asm;
mod integer;
mod memory;
mod stack;

use embcc_codegen::{Constraint, Recipe, Role, VirtualRegister};
use embcc_ir::{Block, Function, Inst, MemoryOrder, Type, Value};
use embcc_targets::x86_64::Features;

use super::X86_64;
use super::op::{Address, Anchor, Argument, Index, Op, size_of};
use crate::isa::{Mnemonic, Size};

embcc_codegen::define_selection!(X86_64);

/// How to make a constant or a fixed address.
#[inline]
pub(super) fn recipe(features: Features, function: &Function, value: Value) -> Option<Recipe<Op>> {
    let (op, is_storable, cost) = match *function.inst(value) {
        Inst::Undefined => (Op::Undefined, true, 0),
        Inst::Integer(number) => return Some(integer_recipe(number)),
        Inst::Float(_) | Inst::Wide(_) => {
            let bits = function.as_bits(value)?;
            (
                Op::Float(function.ty(value), [bits as u64, (bits >> 64) as u64]),
                false,
                if bits == 0 { 0 } else { 5 },
            )
        }
        _ => {
            let (anchor, offset) = address::fixed(function, value)?;
            let is_number = !anchor.is_in_frame() && !features.contains(Features::POSITION_INDEPENDENT);
            (Op::AddressOf(anchor, offset), is_number, 2)
        }
    };
    Some(Recipe { op, is_storable, cost })
}

#[inline]
fn integer_recipe(number: i64) -> Recipe<Op> {
    let is_short = i32::try_from(number).is_ok();
    let cost = if is_short { 2 * u8::from(number != 0) } else { 7 };
    Recipe { op: Op::Integer(number), is_storable: is_short, cost }
}

impl Selection<'_, '_> {
    fn jump_through_table(&mut self, index: Value, targets: &[Block]) {
        let (table, size) = (Address::at(Anchor::Table(self.new_table(targets)), 0), Size::Qword);
        if !self.is_position_independent() {
            let entry = Address { index: Some(self.read(index)), scale: 8, ..table };
            return self.unary(Mnemonic::Jmp, size, Argument::Memory(entry));
        }
        let [start, target] = [(); 2].map(|()| self.temporary(Type::I64));
        let base = self.in_register(start, Role::EarlyDef);
        let sum = Argument::Operand(self.in_register(target, Role::Def), size);
        let entry = Address { index: Some(self.read(index)), scale: 4, ..Address::based(base, 0) };
        self.binary(Mnemonic::Lea, size, Argument::Operand(base, size), Argument::Memory(table));
        self.binary(Mnemonic::Movsx32, size, sum, Argument::Memory(entry));
        self.binary(Mnemonic::Add, size, sum, Argument::Operand(base, size));
        self.finish();
        let target = self.in_register(target, Role::Use);
        self.unary(Mnemonic::Jmp, size, Argument::Operand(target, size));
    }

    #[inline]
    fn is_for_windows(&self) -> bool {
        self.machine.0.contains(Features::WINDOWS)
    }

    #[inline]
    fn is_position_independent(&self) -> bool {
        self.machine.0.contains(Features::POSITION_INDEPENDENT)
    }

    fn jump_to_address(&mut self, target: Value) {
        let target = self.read_or_load(target, Size::Qword);
        self.unary(Mnemonic::Jmp, Size::Qword, target);
    }

    fn fence(&mut self, order: MemoryOrder) {
        if order == MemoryOrder::SequentiallyConsistent {
            self.unary(Mnemonic::Mfence, Size::None, Argument::None);
        }
    }

    fn trap(&mut self) {
        self.unary(Mnemonic::Ud2, Size::None, Argument::None);
    }

    #[inline]
    fn binary(&mut self, mnemonic: Mnemonic, size: Size, destination: Argument, source: Argument) {
        self.op(Op::Plain(mnemonic, size, [destination, source]));
    }

    #[inline]
    fn unary(&mut self, mnemonic: Mnemonic, size: Size, only: Argument) {
        self.binary(mnemonic, size, only, Argument::None);
    }

    #[inline]
    fn read_as(&mut self, value: Value, role: Role, constraint: Constraint) -> Index {
        let register = self.input(value);
        self.operand(register, role, constraint)
    }

    /// An operand in a register.
    #[inline]
    fn read(&mut self, value: Value) -> Index {
        self.read_as(value, Role::Use, Constraint::Register)
    }

    /// An operand in a register, or in memory: its spill slot, its literal, or the place it is loaded from.
    #[inline]
    fn read_or_load(&mut self, value: Value, size: Size) -> Argument {
        self.in_memory(value, size)
            .unwrap_or_else(|| Argument::Operand(self.read_as(value, Role::Use, Constraint::Anywhere), size))
    }

    /// `value` as a memory argument that is read at `size`, if it comes from memory anyway.
    #[inline]
    fn in_memory(&mut self, value: Value, size: Size) -> Option<Argument> {
        match *self.function.inst(value) {
            Inst::Load { address, offset, .. } if self.is_loaded_at(value, size) => {
                Some(Argument::Memory(self.address(address, offset)))
            }
            Inst::Float(bits) => Some(Argument::Literal(self.ty(value).bytes() as u8, bits)),
            _ => None,
        }
    }

    /// Whether `value` is a load that an instruction of this size can make for itself.
    #[inline]
    fn is_loaded_at(&self, value: Value, size: Size) -> bool {
        self.can_fold_load(value) && size_of(self.ty(value)) == size
    }

    /// Unoptimized, a variable has often just been stored. Processors pass that on to a plain load at once, but
    /// make an arithmetic instruction wait for the memory.
    #[inline]
    fn is_loaded_for_arithmetic(&self, value: Value, size: Size) -> bool {
        let is_variable =
            || matches!(self.function.inst(self.function.operands(value)[0]), Inst::SlotAddress(_));
        self.is_loaded_at(value, size) && (self.options.optimizes() || !is_variable())
    }

    /// `value` as an immediate, if it is one of 32 bits.
    #[inline]
    fn immediate(&self, value: Value) -> Option<Argument> {
        match *self.function.inst(value) {
            Inst::Integer(number) => i32::try_from(number).is_ok().then_some(Argument::Number(number)),
            _ if self.is_position_independent() => None,
            _ => match address::fixed(self.function, value)? {
                (Anchor::Symbol(symbol), offset) => Some(Argument::Symbol(symbol, offset)),
                _ => None,
            },
        }
    }

    /// An immediate, or else an operand in a register.
    #[inline]
    fn immediate_or_read(&mut self, value: Value, size: Size) -> Argument {
        self.immediate(value).unwrap_or_else(|| Argument::Operand(self.read(value), size))
    }

    /// The result, in a register or for the x87 in memory.
    #[inline]
    fn write(&mut self, value: Value, size: Size) -> Argument {
        let (register, place) = (
            self.output(value),
            if size == Size::Tbyte { Constraint::Anywhere } else { Constraint::Register },
        );
        Argument::Operand(self.operand(register, Role::Def, place), size)
    }

    /// The result of an instruction that overwrites `source`.
    #[inline]
    fn overwrite(&mut self, value: Value, source: Value, size: Size) -> Argument {
        let result = self.output(value);
        self.overwrite_register(result, source, size)
    }

    #[inline]
    fn overwrite_register(&mut self, result: VirtualRegister, source: Value, size: Size) -> Argument {
        let source = self.input(source);
        Argument::Operand(self.in_place_of(result, source), size)
    }

    /// Memory that the instruction being built may use as it likes: 16 bytes.
    fn scratch_memory(&mut self) -> Anchor {
        let scratch = self.temporary(Type::F80);
        Anchor::Spill(self.operand(scratch, Role::EarlyDef, Constraint::Anywhere))
    }

    /// `value = left op right`, for an operation whose operands may trade places.
    fn commutative(
        &mut self,
        value: Value,
        mnemonic: Mnemonic,
        size: Size,
        [mut left, mut right]: [Value; 2],
    ) {
        if self.is_loaded_for_arithmetic(left, size) && self.immediate(right).is_none()
            || self.immediate(left).is_some()
        {
            (left, right) = (right, left);
        }
        if self.is_loaded_for_arithmetic(right, size) || matches!(self.function.inst(right), Inst::Float(_)) {
            let (result, right) = (self.overwrite(value, left, size), self.read_or_load(right, size));
            return self.binary(mnemonic, size, result, right);
        }
        self.write(value, size);
        self.read_as(left, Role::ReusableUse, Constraint::Anywhere);
        let right = self.immediate(right).unwrap_or_else(|| {
            Argument::Operand(self.read_as(right, Role::ReusableUse, Constraint::Anywhere), size)
        });
        self.op(Op::Commutative(mnemonic, size, right));
    }
}
