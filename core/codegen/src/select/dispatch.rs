//! The start of every machine's selection: a wrapper that takes its methods, and the dispatch on the kind of IR
//! instruction. A crate cannot add methods to another's type, so a macro defines the wrapper in each.

/// Defines `Selection`, a [`crate::Selector`] to which a machine's crate can add methods, and its `instruction`, which
/// is the whole of [`crate::Machine::select`]. The machine writes the methods that `instruction` calls. Each may leave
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
