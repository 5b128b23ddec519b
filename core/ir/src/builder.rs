//! Adds instructions to a function, folding constants and the plainest identities as it goes.
//!
//! After a terminator there is no current block. Whatever is built then lands in a new block that nothing
//! jumps to, so a front end need not care whether it is lowering dead code.

use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, TargetFloat};
use smallvec::SmallVec;

use crate::{
    Access, Align, BinaryOp, Block, Case, Condition, Extension, Function, InlineAsm, Inst, JumpTable,
    Likelihood, Origin, Scope, ScopeData, SymbolId, Type, UnaryOp, Value, Variable, evaluate,
};

/// A place in a function, and the methods that build there.
pub struct Builder<'function> {
    /// What is being built.
    pub function: &'function mut Function,
    /// Given to every new instruction. New slots take its scope.
    pub origin: Origin,
    pub(crate) byte_order: ByteOrder,
    block: Option<Block>,
    before: Option<Value>,
    /// The phi that gathers the addresses of all computed jumps.
    dispatch: Option<(Block, Value)>,
}

impl<'function> Builder<'function> {
    /// Builds at the end of the entry block.
    pub fn new(function: &'function mut Function, byte_order: ByteOrder) -> Self {
        let block = Some(function.entry());
        Self { function, origin: Origin::default(), byte_order, block, before: None, dispatch: None }
    }

    /// Builds ahead of `value` from now on, with its origin.
    #[inline]
    pub fn move_before(&mut self, value: Value) {
        (self.block, self.before) = (self.function.block_of(value), Some(value));
        self.origin = self.function.origin(value);
    }

    /// Builds at the end of a block that has been [started](Self::start_block) and has no terminator.
    #[inline]
    pub fn move_to_end(&mut self, block: Block) {
        (self.block, self.before) = (Some(block), None);
    }

    /// A block to [start](Self::start_block) later.
    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.function.new_block()
    }

    /// Makes `block` the next in source order and builds there. An unfinished current block falls into it.
    #[inline]
    pub fn start_block(&mut self, block: Block) {
        self.jump(block);
        self.function.order.push(block);
        self.move_to_end(block);
    }

    /// Whether there is a block to build in, rather than a terminator just behind.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.block.is_some()
    }

    /// The block being built; a new, unreachable one after a terminator.
    #[inline]
    pub fn current_block(&mut self) -> Block {
        self.block.unwrap_or_else(|| {
            let block = self.new_block();
            self.start_block(block);
            block
        })
    }

    /// Opens a lexical scope inside the current one.
    pub fn enter_scope(&mut self) -> Scope {
        self.origin.scope = self.function.scopes.push(ScopeData { parent: self.origin.scope, inlined: None });
        self.origin.scope
    }

    /// Goes back to the scope around the current one.
    pub fn leave_scope(&mut self) {
        self.origin.scope = self.function.scopes[self.origin.scope].parent;
    }

    /// Adds a note, unless a terminator is just behind.
    pub fn note(&mut self, note: crate::Note) {
        match (self.before, self.block) {
            (Some(before), _) => self.function.notes.add(before, note),
            (None, Some(block)) => self.function.notes.add_at_end(block, note),
            (None, None) => {}
        }
    }

    /// Adds an instruction as it stands.
    #[inline]
    pub fn push(&mut self, inst: Inst, ty: Type) -> Value {
        let block = self.current_block();
        let value = self.function.new_inst(inst, ty, self.origin);
        self.function.insert(value, block, self.before);
        value
    }

    /// Adds a call or an `asm` and gives all its results.
    pub fn push_with_results(
        &mut self,
        inst: Inst,
        mut types: impl Iterator<Item = Type>,
    ) -> SmallVec<[Value; 2]> {
        let first_type = types.next();
        let first = self.push(inst, first_type.unwrap_or(Type::Void));
        let mut results: SmallVec<_> = first_type.map(|_| first).into_iter().collect();
        for ty in types {
            results.push(self.push(Inst::ExtraResult(first, results.len() as u32), ty));
        }
        results
    }

    /// Adds a terminator, which leaves no current block.
    #[inline]
    pub fn terminate(&mut self, inst: Inst) {
        self.push(inst, Type::Void);
        self.block = None;
    }

    /// An integer constant.
    #[inline]
    pub fn integer(&mut self, ty: Type, value: i64) -> Value {
        self.function.constant(ty, value as u128)
    }

    /// A floating-point constant.
    pub fn float(&mut self, value: TargetFloat) -> Value {
        self.function.constant(Type::float(value.format), value.bits)
    }

    /// No value in particular.
    pub fn undefined(&mut self, ty: Type) -> Value {
        self.function.leaf(Inst::Undefined, ty)
    }

    /// The address of a symbol that is not thread-local.
    #[inline]
    pub fn symbol_address(&mut self, symbol: SymbolId) -> Value {
        self.function.leaf(Inst::SymbolAddress(symbol), self.function.pointer)
    }

    /// The address of a new slot in the current scope.
    pub fn new_slot(&mut self, size: u64, align: Align, variable: Option<Variable>) -> Value {
        self.function.new_slot(size, align, self.origin.scope, variable)
    }

    /// An operation on one value, giving type `ty`.
    pub fn unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Value {
        let from = self.function.ty(operand);
        match self.function.as_bits(operand).and_then(|bits| evaluate::unary(op, from, ty, bits)) {
            Some(bits) => self.function.constant(ty, bits),
            None => self.push(Inst::Unary(op, operand), ty),
        }
    }

    /// Truncates or extends an integer to `ty`.
    #[inline]
    pub fn resize(&mut self, value: Value, ty: Type, extension: Extension) -> Value {
        let from = self.function.ty(value);
        match extension {
            _ if from == ty => value,
            _ if from > ty => self.unary(UnaryOp::Truncate, ty, value),
            Extension::Zero => self.unary(UnaryOp::ZeroExtend, ty, value),
            Extension::Sign => self.unary(UnaryOp::SignExtend, ty, value),
        }
    }

    /// The same bits as a value of type `ty`, which has the same width.
    pub fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        if self.function.ty(value) == ty { value } else { self.unary(UnaryOp::Reinterpret, ty, value) }
    }

    /// The bits of a value, as an integer.
    pub fn bits_of(&mut self, value: Value) -> Value {
        self.reinterpret(value, self.function.ty(value).as_integer())
    }

    /// An operation on two values. A constant operand goes to the right where it may.
    pub fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> Value {
        use BinaryOp::*;
        let ty = self.function.ty(left);
        if let Some(left_bits) = self.function.as_bits(left) {
            let folded =
                self.function.as_bits(right).and_then(|bits| evaluate::binary(op, ty, left_bits, bits));
            if let Some(bits) = folded {
                return self.function.constant(ty, bits);
            } else if op.is_commutative() {
                (left, right) = (right, left);
            }
        }
        match (op, self.function.as_bits(right)) {
            (Add | Subtract | Or | Xor | ShiftLeft | SignedShiftRight | UnsignedShiftRight, Some(0)) => left,
            (Multiply | SignedDivide | UnsignedDivide, Some(1)) => left,
            (Multiply | And | UnsignedMultiplyHigh, Some(0)) => right,
            _ => self.push(Inst::Binary(op, [left, right]), ty),
        }
    }

    /// An operation on a value and an integer constant.
    #[inline]
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.integer(self.function.ty(left), right);
        self.binary(op, left, right)
    }

    /// Rounds an address up.
    pub fn align_up(&mut self, address: Value, align: Align) -> Value {
        let padded = self.binary_with(BinaryOp::Add, address, i64::from(align.bytes()) - 1);
        self.binary_with(BinaryOp::And, padded, -i64::from(align.bytes()))
    }

    /// A comparison, giving 1 or 0 of type `ty`. A constant operand goes to the right.
    pub fn compare(&mut self, condition: Condition, ty: Type, left: Value, right: Value) -> Value {
        match (self.function.as_bits(left), self.function.as_bits(right)) {
            (Some(left_bits), Some(right_bits)) => {
                let holds = evaluate::compare(condition, self.function.ty(left), left_bits, right_bits);
                self.integer(ty, holds.into())
            }
            (Some(_), None) => self.push(Inst::Compare(condition.swapped(), [right, left]), ty),
            _ => self.push(Inst::Compare(condition, [left, right]), ty),
        }
    }

    /// One of two values, both already computed.
    pub fn select(&mut self, condition: Value, if_not_zero: Value, if_zero: Value) -> Value {
        match self.function.as_bits(condition) {
            _ if if_not_zero == if_zero => if_zero,
            Some(0) => if_zero,
            Some(_) => if_not_zero,
            None => self.push(Inst::Select([condition, if_not_zero, if_zero]), self.function.ty(if_zero)),
        }
    }

    /// A phi; the current block holds nothing but phis so far.
    pub fn phi(&mut self, ty: Type, inputs: &[(Block, Value)]) -> Value {
        let block = self.current_block();
        let phi = self.function.new_phi(ty, self.origin);
        self.function.insert(phi, block, self.before);
        for &(from, value) in inputs {
            self.function.add_phi_input(phi, from, value);
        }
        phi
    }

    /// Splits an offset into the part that an instruction holds and an address with the rest.
    #[inline]
    fn displace(&mut self, address: Value, offset: i64) -> (Value, i32) {
        match i32::try_from(offset) {
            Ok(offset) => (address, offset),
            Err(_) => (self.binary_with(BinaryOp::Add, address, offset), 0),
        }
    }

    /// Reads `address + offset`.
    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, offset: i64, access: Access) -> Value {
        let (address, offset) = self.displace(address, offset);
        self.push(Inst::Load { address, offset, access }, ty)
    }

    /// Writes `address + offset`.
    #[inline]
    pub fn store(&mut self, address: Value, offset: i64, value: Value, access: Access) {
        let (address, offset) = self.displace(address, offset);
        self.push(Inst::Store { operands: [address, value], offset, access }, Type::Void);
    }

    /// Copies `size` bytes.
    pub fn copy_memory(&mut self, destination: Value, source: Value, size: u64, access: Access) {
        if size > 0 {
            let size = self.integer(self.function.pointer, size as i64);
            self.push(Inst::MemoryCopy(access, [destination, source, size]), Type::Void);
        }
    }

    /// Zeroes `size` bytes.
    pub fn zero_memory(&mut self, destination: Value, size: u64, access: Access) {
        if size > 0 {
            let (zero, size) = (self.integer(Type::I8, 0), self.integer(self.function.pointer, size as i64));
            self.push(Inst::MemoryFill(access, [destination, zero, size]), Type::Void);
        }
    }

    /// Inline assembly; gives its results.
    pub fn inline_asm(&mut self, asm: InlineAsm, arguments: &[Value]) -> SmallVec<[Value; 2]> {
        let asm = Arc::new(asm);
        let inst = Inst::Asm(self.function.asms.push(asm.clone()), self.function.value_list(arguments));
        self.push_with_results(inst, asm.result_types())
    }

    /// An `asm goto`. The first target follows it, and the rest are its labels.
    pub fn asm_goto(&mut self, asm: InlineAsm, arguments: &[Value], targets: Vec<Block>) {
        let table = self.function.jump_tables.push(JumpTable { targets, cases: Vec::new() });
        let inst =
            Inst::AsmGoto(self.function.asms.push(Arc::new(asm)), self.function.value_list(arguments), table);
        self.terminate(inst);
    }

    /// Jumps, unless a terminator is just behind.
    #[inline]
    pub fn jump(&mut self, target: Block) {
        if self.is_open() {
            self.terminate(Inst::Jump(target));
        }
    }

    /// Branches on an integer. On a constant it jumps, and the other target gains no predecessor.
    #[inline]
    pub fn branch(&mut self, condition: Value, if_not_zero: Block, if_zero: Block, likelihood: Likelihood) {
        self.terminate(match self.function.as_bits(condition) {
            Some(0) => Inst::Jump(if_zero),
            Some(_) => Inst::Jump(if_not_zero),
            None => Inst::Branch { condition, targets: [if_not_zero, if_zero], likelihood },
        });
    }

    /// Switches on an integer of at most 64 bits. The cases are disjoint and in any order; only the low
    /// bits of their bounds count, so either sign convention will do.
    pub fn switch(&mut self, value: Value, default: Block, cases: impl IntoIterator<Item = (Case, Block)>) {
        let ty = self.function.ty(value);
        let largest = i64::MAX >> (64 - ty.bits());
        let mut sorted: Vec<(Case, Block)> = Vec::new();
        for (case, target) in cases {
            let [low, high] = [case.low, case.high].map(|bound| ty.sign_extend(bound as u128) as i64);
            if low <= high {
                sorted.push((Case { low, high }, target));
            } else {
                sorted
                    .extend([(Case { low, high: largest }, target), (Case { low: !largest, high }, target)]);
            }
        }
        if let Some(known) = self.function.as_integer(value) {
            let found = sorted.iter().find(|(case, _)| (case.low..=case.high).contains(&known));
            return self.terminate(Inst::Jump(found.map_or(default, |(_, target)| *target)));
        }
        sorted.sort_unstable_by_key(|(case, _)| case.low);
        let targets = [default].into_iter().chain(sorted.iter().map(|(_, target)| *target)).collect();
        let cases = sorted.iter().map(|(case, _)| *case).collect();
        let table = self.function.jump_tables.push(JumpTable { targets, cases });
        self.terminate(Inst::Switch(value, table));
    }

    /// Makes `symbol` the address of `block`, which has no phis. Call it once for each symbol.
    pub fn define_label(&mut self, symbol: SymbolId, block: Block) {
        self.function.labels.push((symbol, block));
    }

    /// Jumps to the address of a label.
    pub fn indirect_jump(&mut self, address: Value) {
        let from = self.current_block();
        let (dispatch, phi) = *self.dispatch.get_or_insert_with(|| {
            let (block, phi) =
                (self.function.new_block(), self.function.new_phi(self.function.pointer, self.origin));
            self.function.insert(phi, block, None);
            (block, phi)
        });
        self.function.add_phi_input(phi, from, address);
        self.jump(dispatch);
    }

    /// Completes a function whose every block has its terminator.
    pub fn finish(mut self) {
        let Some((dispatch, address)) = self.dispatch else { return };
        // Nothing can be put on the edge of a computed jump, so each label gets a block for that edge alone.
        let labels = core::mem::take(&mut self.function.labels);
        let targets: Vec<Block> = labels.iter().map(|_| self.new_block()).collect();
        let table = self.function.jump_tables.push(JumpTable { targets: targets.clone(), cases: Vec::new() });
        self.start_block(dispatch);
        self.terminate(Inst::IndirectJump(address, table));
        for ((symbol, block), landing) in labels.into_iter().zip(targets) {
            self.start_block(landing);
            self.jump(block);
            self.define_label(symbol, landing);
        }
    }
}
