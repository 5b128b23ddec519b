//! What every machine's instruction selection would otherwise write for itself: the wrapper that takes its
//! methods, the dispatch on the kind of IR instruction, and the patterns that do not depend on an instruction set.

use alloc::format;

use embcc_ir::{
    BinaryOp, FrameArea, Function, Inst, Parameter, Place, Signature, Slot, SymbolId, Type, Value,
};

use crate::{Constraint, Machine, Role, Selector, VirtualRegister};

/// How many frames `__builtin_frame_address` and `__builtin_return_address` may walk.
const DEEPEST_FRAME: u32 = 1000;

/// Defines `Selection`, a [`Selector`] to which a machine's crate can add methods, and its `instruction`, which
/// is the whole of [`Machine::select`]. The machine writes the methods that `instruction` calls. Each may leave
/// its last instruction unfinished.
#[macro_export]
macro_rules! define_selection {
    ($machine:ty) => {
        /// The selector, with methods for this machine.
        pub(super) struct Selection<'a, 'function>(pub &'a mut $crate::Selector<'function, $machine>);

        impl<'function> core::ops::Deref for Selection<'_, 'function> {
            type Target = $crate::Selector<'function, $machine>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                self.0
            }
        }

        impl core::ops::DerefMut for Selection<'_, '_> {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                self.0
            }
        }

        impl Selection<'_, '_> {
            #[inline]
            pub fn instruction(&mut self, value: embcc_ir::Value) {
                use embcc_ir::Inst::*;
                let (machine, function, ty) = (self.machine, self.function, self.ty(value));
                let targets = |table: embcc_ir::JumpTableId| &function.jump_tables[table].targets;
                match *function.inst(value) {
                    Load { address, offset, access } => self.load(value, address, offset, access),
                    Store { operands, offset, access } => self.store(operands, offset, access),
                    Binary(op, operands) if ty.is_integer() => self.integer_binary(value, op, operands),
                    Binary(op, operands) => self.float_binary(value, op, operands),
                    Unary(op, operand) if ty.is_integer() && self.ty(operand).is_integer() => {
                        self.integer_unary(value, op, operand)
                    }
                    Unary(op, operand) => self.float_unary(value, op, operand),
                    Compare(condition, operands) => self.compare_to_integer(value, condition, operands),
                    Select(operands) => self.choose(value, operands),
                    Branch { condition, targets, .. } => self.branch(condition, targets),
                    Switch(index, table) => self.jump_through_table(index, targets(table)),
                    IndirectJump(target, _) => self.jump_to_address(target),
                    Call { signature, .. } => self.call(value, &function.signatures[signature]),
                    Return(_) => self.return_values(value),
                    Asm(asm, _) => self.asm_statement(machine, value, &function.asms[asm], &[]),
                    AsmGoto(asm, _, table) => {
                        self.asm_statement(machine, value, &function.asms[asm], targets(table))
                    }
                    AtomicUpdate(op, order, operands) => self.atomic_update(value, op, order, operands),
                    AtomicCompareExchange(order, operands) => self.compare_exchange(value, order, operands),
                    Fence(order) => self.fence(order),
                    Trap => self.trap(),
                    ThreadLocalAddress(symbol) => self.thread_local_address(value, symbol),
                    // Parameters on the stack, and all that works on the stack and frame pointers.
                    inst => self.stack_instruction(value, inst),
                }
                self.finish_if_begun();
            }
        }
    };
}

/// An address that needs no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// That of a slot.
    Slot(Slot),
    /// That of a part of the function's own frame.
    Frame(FrameArea),
    /// That of a symbol.
    Symbol(SymbolId),
    /// That of the jump table of this number.
    Table(u32),
}

impl Anchor {
    /// `value` as an anchor and an offset, if that is less than `reach` in size.
    #[inline]
    pub fn of(function: &Function, value: Value, reach: u32) -> Option<(Self, i32)> {
        let (base, offset) = match *function.inst(value) {
            Inst::Binary(BinaryOp::Add, [base, offset]) => (base, function.as_integer(offset)?),
            _ => (value, 0),
        };
        let anchor = match *function.inst(base) {
            Inst::SlotAddress(slot) => Self::Slot(slot),
            Inst::SymbolAddress(symbol) => Self::Symbol(symbol),
            Inst::FrameAddress(FrameArea::FramePointer(1..)) => return None,
            Inst::FrameAddress(area) => Self::Frame(area),
            _ => return None,
        };
        (offset.unsigned_abs() < reach.into()).then_some((anchor, offset as i32))
    }
}

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function by its name.
    Symbol(SymbolId),
    /// The address in the instruction's operand of this index.
    Operand(u8),
}

impl<'a, M: Machine> Selector<'a, M> {
    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    /// The instruction of `value`, if it can be folded into its only user.
    #[inline]
    pub fn foldable(&self, value: Value) -> Option<Inst> {
        (self.has_one_use(value) && self.is_local(value)).then(|| *self.function.inst(value))
    }

    /// The operands of `value`, if it is this operation and can be folded.
    #[inline]
    pub fn folded(&self, op: BinaryOp, value: Value) -> Option<[Value; 2]> {
        match self.foldable(value)? {
            Inst::Binary(own, operands) if own == op => Some(operands),
            _ => None,
        }
    }

    /// Adds an operand that may be in any register of its class, and gives its index.
    #[inline]
    pub fn in_register(&mut self, register: VirtualRegister, role: Role) -> u8 {
        self.operand(register, role, Constraint::Register)
    }

    /// Adds a result that starts as a copy of `source`, and gives its index.
    #[inline]
    pub fn in_place_of(&mut self, result: VirtualRegister, source: VirtualRegister) -> u8 {
        let index = self.in_register(result, Role::EarlyDef);
        self.operand(source, Role::Use, Constraint::Tied(index));
        index
    }

    /// Adds `value` as an operand that is read from a fixed register, and gives its index.
    #[inline]
    pub fn read_fixed(&mut self, value: Value, register: u8) -> u8 {
        let input = self.input(value);
        self.operand(input, Role::Use, Constraint::Fixed(register))
    }

    /// Adds `value` as a result that comes in a fixed register.
    #[inline]
    pub fn write_fixed(&mut self, value: Value, register: u8) {
        let result = self.output(value);
        self.operand(result, Role::Def, Constraint::Fixed(register));
    }

    /// Completes the instruction being built with one more op.
    #[inline]
    pub fn complete(&mut self, op: M::Op) {
        self.op(op);
        self.finish();
    }

    /// The arguments that a call must store, each with its offset among the outgoing ones.
    #[inline]
    pub fn stack_arguments<'s>(
        &self,
        call: Value,
        signature: &'s Signature,
    ) -> impl Iterator<Item = (i32, Value)> + use<'a, 's, M> {
        let arguments = signature.parameters.iter().zip(&self.function.operands(call)[1..]);
        arguments.filter_map(|(parameter, argument)| match *parameter {
            Parameter { place: Place::Stack(offset), copy: None, .. } => Some((offset as i32, *argument)),
            _ => None,
        })
    }

    /// Adds the operands that a call reads: the arguments in registers, and an address that meets `constraint`.
    #[inline]
    pub fn read_call(&mut self, call: Value, signature: &Signature, constraint: Constraint) -> Callee {
        let operands = self.function.operands(call);
        self.read_in_registers(&signature.parameters, &operands[1..]);
        if let Inst::SymbolAddress(symbol) = *self.function.inst(operands[0]) {
            return Callee::Symbol(symbol);
        }
        let address = self.input(operands[0]);
        Callee::Operand(self.operand(address, Role::Use, constraint))
    }

    /// Adds the operands of a return.
    #[inline]
    pub fn read_results(&mut self, value: Value) {
        let function = self.function;
        self.read_in_registers(&function.signature.results, function.operands(value));
    }

    /// Where among the incoming arguments a parameter lies that is selected, and so has no register.
    pub fn parameter_offset(&self, index: u32) -> i32 {
        match self.function.signature.parameters[index as usize].place {
            Place::Stack(offset) => offset as i32,
            Place::Register(_) => unreachable!("a parameter in a register needs no instruction"),
        }
    }

    /// The size of the area for outgoing arguments. It stays at the bottom of the stack, so memory that is
    /// allocated there goes just above it.
    pub fn outgoing_area(&mut self) -> i32 {
        let align = self.machine.stack_align();
        self.frame().outgoing_bytes.next_multiple_of(align) as i32
    }

    /// Whether that many frames may be walked. If not, the function is refused.
    pub fn may_walk_frames(&mut self, depth: u32) -> bool {
        if depth > DEEPEST_FRAME {
            self.refuse(format!("at most {DEEPEST_FRAME} frames can be walked"));
        }
        depth <= DEEPEST_FRAME
    }

    /// Refuses an instruction that legalization should have removed.
    #[cold]
    pub fn refuse_unknown(&mut self, value: Value) {
        self.refuse(format!("internal compiler error: cannot select {:?}", self.function.inst(value)));
    }
}
