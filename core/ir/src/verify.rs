//! Checks that a function keeps every rule of the IR.
//!
//! The shape of the blocks comes first, since the graph analyses rely on it; then each instruction's place,
//! operands and types. Unreachable blocks are not held to dominance, and a phi may have inputs from them.

use alloc::format;
use alloc::string::String;
use core::fmt;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use crate::text::{Detail, print_with_remark};
use crate::{
    Access, AccessKind, AsmId, AsmOperandKind, BinaryOp, Block, Cfg, Dominators, FrameArea, Function, Inst,
    JumpTable, JumpTableId, Module, Parameter, Scope, SymbolId, SymbolKind, Type, UnaryOp, Value,
};

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// What is wrong.
    pub message: &'static str,
    /// The function's text, with the message beside the instruction at fault.
    pub listing: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{}", self.message, self.listing)
    }
}

/// Finds the first rule that `function` breaks.
pub fn verify(module: &Module, function: &Function) -> Result<(), VerifyError> {
    let mut verifier = Verifier {
        module,
        function,
        cfg: Cfg::default(),
        dominators: Dominators::default(),
        listed: EntitySet::new(),
        indices: SecondaryMap::new(),
        tables: EntitySet::new(),
        phi_seen_from: SecondaryMap::new(),
        current: None,
    };
    verifier.function().map_err(|message| {
        let remark = format!("error: {message}");
        let remark = verifier.current.map(|value| (value, remark.as_str()));
        VerifyError { message, listing: print_with_remark(module, function, Detail::Code, remark) }
    })
}

type Checked = Result<(), &'static str>;

fn require(holds: bool, message: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(message) }
}

struct Verifier<'ir> {
    module: &'ir Module,
    function: &'ir Function,
    cfg: Cfg,
    dominators: Dominators,
    listed: EntitySet<Block>,
    /// Each instruction's place in its block, from 1.
    indices: SecondaryMap<Value, u32>,
    tables: EntitySet<JumpTableId>,
    /// The last phi that had an input from each block.
    phi_seen_from: SecondaryMap<Block, Option<Value>>,
    current: Option<Value>,
}

impl Verifier<'_> {
    fn function(&mut self) -> Checked {
        let function = self.function;
        require(!function.order.is_empty(), "a function has no entry block")?;
        for &block in &function.order {
            require(self.listed.insert(block), "a block stands twice in the order")?;
        }
        function.order.iter().try_for_each(|block| self.block_shape(*block))?;
        self.current = None;
        self.declarations()?;
        self.cfg.compute(function);
        self.dominators.compute(function, &self.cfg);
        let mut has_indirect_jump = false;
        for &block in &function.order {
            for value in function.insts(block) {
                self.current = Some(value);
                require(function.scopes.is_valid(function.origin(value).scope), "an unknown scope")?;
                let is_known = |variable| function.variables.is_valid(variable);
                require(function.value_names[value].expand().is_none_or(is_known), "an unknown variable")?;
                self.operands(value, block)?;
                self.types(value)?;
                if let Inst::IndirectJump(..) = function.inst(value) {
                    require(!core::mem::replace(&mut has_indirect_jump, true), "a second indirect jump")?;
                    let is_private =
                        |target: &Block| self.cfg.predecessors(*target).iter().all(|from| *from == block);
                    let are_private =
                        !self.cfg.is_reachable(block) || function.successors(block).iter().all(is_private);
                    require(are_private, "a target of an indirect jump has another predecessor")?;
                }
            }
        }
        Ok(())
    }

    fn declarations(&self) -> Checked {
        let function = self.function;
        require(
            self.kind_of(function.symbol) == Some(SymbolKind::Function),
            "a body for what is no function",
        )?;
        require(function.pointer == self.module.pointer, "addresses differ from the module's")?;
        for (id, scope) in &function.scopes {
            require(scope.parent < id || scope.parent == Scope::ROOT, "a scope comes ahead of its parent")?;
        }
        for slot in function.slots.values() {
            require(function.scopes.is_valid(slot.scope), "a slot has an unknown scope")?;
            let is_known = |variable| function.variables.is_valid(variable);
            require(slot.variable.is_none_or(is_known), "a slot holds an unknown variable")?;
        }
        let is_own = |label| self.kind_of(label) == Some(SymbolKind::Label(function.symbol));
        require(function.labels.iter().all(|(label, _)| is_own(*label)), "a label of another function")
    }

    fn kind_of(&self, symbol: SymbolId) -> Option<SymbolKind> {
        self.module.symbols.get(symbol).map(|symbol| symbol.kind)
    }

    fn block_shape(&mut self, block: Block) -> Checked {
        let function = self.function;
        self.current = None;
        require(function.first(block).is_some(), "an empty block")?;
        let mut previous = None;
        for (value, index) in function.insts(block).zip(1..) {
            (self.current, self.indices[value]) = (Some(value), index);
            let is_linked = function.block_of(value) == Some(block) && function.previous(value) == previous;
            require(is_linked, "an instruction is badly linked")?;
            let (inst, before) = (function.inst(value), previous.map(|previous| *function.inst(previous)));
            require(
                inst.is_terminator() == function.next(value).is_none(),
                "a block must end at its one terminator",
            )?;
            require(
                !inst.is_leaf() && !matches!(inst, Inst::Alias(_)),
                "a leaf or an alias stands in a block",
            )?;
            match *inst {
                Inst::Parameter(_) => {
                    let opens =
                        block == function.entry() && matches!(before, None | Some(Inst::Parameter(_)));
                    require(opens, "parameters must open the entry block")?;
                }
                Inst::Phi { .. } => {
                    let opens = block != function.entry() && matches!(before, None | Some(Inst::Phi { .. }));
                    require(opens, "phis must open a block other than the entry")?;
                }
                Inst::ExtraResult(first, index) => {
                    let follows = matches!(before, Some(Inst::ExtraResult(same, lower)) if same == first && lower < index);
                    require(
                        index > 0 && (follows || previous == Some(first)),
                        "a result must follow its call",
                    )?;
                }
                Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table) => {
                    require(self.tables.insert(table), "two instructions share a jump table")?;
                }
                _ => {}
            }
            previous = Some(value);
        }
        for &target in function.successors(block) {
            require(self.listed.contains(target), "a target is not in the function")?;
            require(target != function.entry(), "the entry block has a predecessor")?;
        }
        Ok(())
    }

    fn operands(&mut self, value: Value, block: Block) -> Checked {
        let function = self.function;
        let Inst::Phi { values, blocks } = function.inst(value) else {
            let index = self.indices[value];
            return function
                .operands(value)
                .iter()
                .try_for_each(|operand| self.operand(*operand, block, index));
        };
        let is_paired = values.len(&function.value_pool) == blocks.len(&function.block_pool);
        require(is_paired, "a phi's values and blocks differ in number")?;
        let (predecessors, mut reachable_inputs) = (self.cfg.predecessors(block), 0);
        for (from, input) in function.phi_inputs(value) {
            require(
                self.phi_seen_from[from].replace(value) != Some(value),
                "a phi has two inputs from one block",
            )?;
            let is_edge = if self.cfg.is_reachable(from) {
                reachable_inputs += 1;
                predecessors.binary_search_by_key(&self.cfg.rank(from), |block| self.cfg.rank(*block)).is_ok()
            } else {
                self.listed.contains(from)
            };
            require(is_edge, "a phi has an input from a block that is no predecessor")?;
            self.operand(input, from, u32::MAX)?;
        }
        require(reachable_inputs == predecessors.len(), "a phi lacks an input")
    }

    /// An operand that is read in `block`, just ahead of the instruction of that index.
    fn operand(&self, operand: Value, block: Block, index: u32) -> Checked {
        let function = self.function;
        require(operand.index() < function.value_count(), "an unknown operand")?;
        let ty = function.ty(operand);
        require(ty != Type::Void, "an operand has no value")?;
        let is_sound = match *function.inst(operand) {
            Inst::Alias(_) => return Err("an operand is an alias"),
            Inst::Undefined => true,
            Inst::Integer(integer) => is_narrow(ty) && ty.sign_extend(integer as u128) == integer.into(),
            Inst::Float(bits) => ty == Type::F64 || ty == Type::F32 && bits >> 32 == 0,
            Inst::Wide(_) => ty.bits() > 64,
            Inst::SymbolAddress(symbol) => {
                ty == function.pointer
                    && self.kind_of(symbol).is_some_and(|kind| kind != SymbolKind::ThreadLocal)
            }
            Inst::SlotAddress(slot) => ty == function.pointer && function.slots.is_valid(slot),
            _ => {
                let home = function.block_of(operand).filter(|home| self.listed.contains(*home));
                let home = home.ok_or("an operand is in no block")?;
                let comes_first = if home == block {
                    self.indices[operand] < index
                } else {
                    self.dominators.dominates(home, block)
                };
                return require(
                    comes_first || !self.cfg.is_reachable(block),
                    "an operand does not dominate its use",
                );
            }
        };
        require(is_sound, "a malformed leaf")
    }

    fn types(&self, value: Value) -> Checked {
        let function = self.function;
        let (ty, pointer, operands) = (function.ty(value), function.pointer, function.operands(value));
        let of = |index: usize| operands.get(index).map_or(Type::Void, |operand| function.ty(*operand));
        let is = |result: Type, types: &[Type]| {
            ty == result && operands.iter().map(|operand| function.ty(*operand)).eq(types.iter().copied())
        };
        let fits = |operands: &[Value], parameters: &[Parameter]| {
            operands
                .iter()
                .map(|operand| function.ty(*operand))
                .eq(parameters.iter().map(|parameter| parameter.ty))
        };
        let allows =
            |access: Access, ty: Type| ty.is_integer() || !matches!(access.kind, AccessKind::Atomic(_));
        let is_sound = match *function.inst(value) {
            Inst::Parameter(index) => {
                function.signature.parameters.get(index as usize).is_some_and(|it| it.ty == ty)
            }
            Inst::Phi { .. } => ty != Type::Void && operands.iter().all(|input| function.ty(*input) == ty),
            Inst::ExtraResult(first, index) => {
                self.result_type(first, index as usize) == ty && ty != Type::Void
            }
            Inst::Unary(op, _) => unary_fits(op, of(0), ty),
            Inst::Binary(op, _) => of(0) == ty && binary_fits(op, ty, of(1)),
            Inst::Compare(condition, _) => {
                ty.is_integer() && of(0) == of(1) && of(0).is_float() == condition.is_float()
            }
            Inst::Select(_) => of(0).is_integer() && of(1) == ty && of(2) == ty,
            Inst::ThreadLocalAddress(symbol) => {
                ty == pointer && self.kind_of(symbol) == Some(SymbolKind::ThreadLocal)
            }
            Inst::FrameAddress(FrameArea::SavedArguments) => {
                ty == pointer && function.signature.variadic.is_some()
            }
            Inst::FrameAddress(_) | Inst::StackSave | Inst::ReturnAddress(_) => ty == pointer,
            Inst::Load { access, .. } => ty != Type::Void && of(0) == pointer && allows(access, ty),
            Inst::Store { access, .. } => ty == Type::Void && of(0) == pointer && allows(access, of(1)),
            Inst::MemoryCopy(access, _) => is(Type::Void, &[pointer; 3]) && allows(access, ty),
            Inst::MemoryFill(access, _) => {
                is(Type::Void, &[pointer, Type::I8, pointer]) && allows(access, ty)
            }
            Inst::AtomicUpdate(..) => ty.is_integer() && is(ty, &[pointer, ty]),
            Inst::AtomicCompareExchange(..) => ty.is_integer() && is(ty, &[pointer, ty, ty]),
            Inst::StackAllocate(..) => is(pointer, &[pointer]),
            Inst::SaveContext(_) => is(Type::I32, &[pointer]),
            Inst::StackRestore(_) | Inst::ResumeContext(_) | Inst::IndirectJump(..) => {
                is(Type::Void, &[pointer])
            }
            Inst::Call { signature, .. } => {
                let parameters = &function.signatures[signature].parameters;
                of(0) == pointer && fits(&operands[1..], parameters) && self.result_type(value, 0) == ty
            }
            Inst::Asm(asm, _) => self.asm_fits(asm, operands) && self.result_type(value, 0) == ty,
            Inst::AsmGoto(asm, _, table) => {
                let (details, targets) = (&function.asms[asm], &function.jump_tables[table].targets);
                require(
                    targets.len() == details.labels.len() + 1,
                    "an asm goto needs a target for each label",
                )?;
                ty == Type::Void && details.result_types().next().is_none() && self.asm_fits(asm, operands)
            }
            Inst::Branch { .. } => ty == Type::Void && of(0).is_integer(),
            Inst::Switch(_, table) => {
                check_cases(&function.jump_tables[table], of(0))?;
                ty == Type::Void && is_narrow(of(0))
            }
            Inst::Return(_) => ty == Type::Void && fits(operands, &function.signature.results),
            _ => ty == Type::Void,
        };
        require(is_sound, "the types do not suit the instruction")
    }

    fn result_type(&self, value: Value, index: usize) -> Type {
        let ty = match *self.function.inst(value) {
            Inst::Call { signature, .. } => {
                self.function.signatures[signature].results.get(index).map(|it| it.ty)
            }
            Inst::Asm(asm, _) => self.function.asms[asm].result_types().nth(index),
            _ => None,
        };
        ty.unwrap_or(Type::Void)
    }

    fn asm_fits(&self, asm: AsmId, arguments: &[Value]) -> bool {
        let operands =
            self.function.asms[asm].operands.iter().filter(|operand| operand.kind.takes_argument());
        let wanted = operands.map(|operand| match operand.kind {
            AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput => self.function.pointer,
            _ => operand.ty,
        });
        wanted.eq(arguments.iter().map(|argument| self.function.ty(*argument)))
    }
}

/// Whether it is an integer of at most 64 bits.
fn is_narrow(ty: Type) -> bool {
    ty.is_integer() && ty != Type::I128
}

fn check_cases(table: &JumpTable, ty: Type) -> Checked {
    require(
        table.targets.len() == table.cases.len() + 1,
        "a switch needs a default and a target for each case",
    )?;
    let fits = |bound: i64| ty.sign_extend(bound as u128) == bound.into();
    let is_sound = table.cases.iter().all(|case| case.low <= case.high && fits(case.low) && fits(case.high));
    require(is_sound, "a case is empty or out of range")?;
    require(
        table.cases.is_sorted_by(|first, second| first.high < second.low),
        "cases must be disjoint and ascending",
    )
}

fn unary_fits(op: UnaryOp, from: Type, to: Type) -> bool {
    use UnaryOp::*;
    match op {
        Negate | Not => from == to && to.is_integer(),
        CountLeadingZeros | CountTrailingZeros | CountOnes => {
            from == to && matches!(to, Type::I32 | Type::I64)
        }
        SwapBytes => from == to && to.is_integer() && to != Type::I8,
        FloatNegate | FloatAbsolute | FloatSquareRoot => from == to && to.is_float(),
        Truncate => from.is_integer() && to.is_integer() && from > to,
        ZeroExtend | SignExtend => from.is_integer() && to.is_integer() && from < to,
        FloatConvert => from.is_float() && to.is_float() && from != to,
        SignedToFloat | UnsignedToFloat => from.is_integer() && to.is_float(),
        FloatToSigned | FloatToUnsigned => from.is_float() && to.is_integer(),
        IsConstant => to == Type::I32,
        Reinterpret => from.is_float() != to.is_float() && from.bits() == to.bits(),
    }
}

fn binary_fits(op: BinaryOp, ty: Type, right: Type) -> bool {
    use BinaryOp::*;
    match op {
        FloatAdd | FloatSubtract | FloatMultiply | FloatDivide => ty.is_float() && right == ty,
        SignedMultiplyHigh | UnsignedMultiplyHigh => is_narrow(ty) && right == ty,
        RotateLeft => is_narrow(ty) && right.is_integer(),
        _ if op.is_shift() => ty.is_integer() && right.is_integer(),
        _ => ty.is_integer() && right == ty,
    }
}
