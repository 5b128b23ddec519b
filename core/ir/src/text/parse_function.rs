//! Parses a function's body.
//!
//! A first look at each line makes every block and every named value, with its type. The second reading can
//! then take names in any order, and fills the instructions in.

use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

use embcc_base::{HashMap, TargetFloat};

use super::keywords::Keyword;
use super::lexer::{Parsed, Tokens, integer};
use super::parse_module::{ModuleParser, align, position};
use super::plain_parameter;
use crate::{
    Access, AccessKind, Align, AsmOperand, AsmOperandKind, Block, BlockList, CallEffects, Case, FrameArea,
    Function, InlineAsm, InlinedCall, Inst, JumpTable, Origin, Parameter, Place, Scope, ScopeData, Signature,
    SlotData, Type, Value, Variable, VariableData,
};

/// Reads from a function's `{` to its `}`.
pub(super) fn parse_body(unit: &mut ModuleParser<'_>, function: Function) -> Parsed<Function> {
    unit.tokens.expect("{")?;
    unit.tokens.end_line()?;
    let mut parser = BodyParser { unit, function, values: HashMap::default(), blocks: HashMap::default() };
    parser.declare_names()?;
    while parser.unit.tokens.ahead(1) == "=" && !parser.unit.tokens.peek().starts_with('%') {
        parser.declaration()?;
    }
    let mut block = parser.block_heading()?;
    while !parser.unit.tokens.accept("}") {
        if parser.unit.tokens.ahead(1) == ":" {
            block = parser.block_heading()?;
        } else {
            parser.line(block)?;
        }
    }
    Ok(parser.function)
}

pub(super) fn parameter(tokens: &mut Tokens<'_>, index: usize) -> Parsed<Parameter> {
    let ty = tokens.keyword("a type")?;
    placement(tokens, index, ty)
}

fn placement(tokens: &mut Tokens<'_>, index: usize, ty: Type) -> Parsed<Parameter> {
    let mut parameter = plain_parameter(index, ty);
    if tokens.accept("in") {
        parameter.place = match tokens.after("stack", Tokens::number)? {
            Some(offset) => Place::Stack(offset),
            None => Place::Register(tokens.numbered("r", 256)? as u8),
        };
    }
    parameter.copy = tokens.after("copy", |tokens| Ok((tokens.number()?, align(tokens, Align::BYTE)?)))?;
    Ok(parameter)
}

/// What follows the parameters. Without an arrow, the result is a plain `implied` one.
pub(super) fn signature_tail(
    tokens: &mut Tokens<'_>,
    parameters: Vec<Parameter>,
    implied: Type,
) -> Parsed<Signature> {
    let mut results = Vec::new();
    while tokens.accept(if results.is_empty() { "->" } else { "," }) {
        results.push(parameter(tokens, results.len())?);
    }
    if results.is_empty() && implied != Type::Void {
        results.push(plain_parameter(0, implied));
    }
    let stack_bytes = tokens.after("stack", Tokens::number)?.unwrap_or(0);
    let variadic = tokens.after("variadic", |tokens| Ok([tokens.number()?, tokens.number()?]))?;
    let guard = tokens.try_take(|word| crate::Convention::from_name(&word.to_ascii_uppercase()));
    Ok(Signature { parameters, results, stack_bytes, variadic, guard: guard.unwrap_or_default() })
}

fn access(tokens: &mut Tokens<'_>, usual: Align) -> Parsed<Access> {
    let align = align(tokens, usual)?;
    let kind = match tokens.after("atomic", |tokens| tokens.keyword("a memory order"))? {
        Some(order) => AccessKind::Atomic(order),
        None if tokens.accept("volatile") => AccessKind::Volatile,
        None if tokens.accept("volatile_program") => AccessKind::VolatileProgram,
        None if tokens.accept("program") => AccessKind::Program,
        None => AccessKind::Plain,
    };
    Ok(Access { align, kind })
}

/// The bits of a constant: an integer, or a float in decimal or as its encoding in hexadecimal.
fn constant_bits(text: &str, ty: Type) -> Option<u128> {
    match ty.format() {
        Some(format) if !text.starts_with("0x") => TargetFloat::parse(format, text).map(|float| float.bits),
        _ => integer(text).filter(|_| ty != Type::Void).map(|bits| bits as u128),
    }
}

struct BodyParser<'unit, 'text> {
    unit: &'unit mut ModuleParser<'text>,
    function: Function,
    /// Values and slots, by their names with the sigil.
    values: HashMap<&'text str, Value>,
    blocks: HashMap<&'text str, Block>,
}

impl BodyParser<'_, '_> {
    fn declare_names(&mut self) -> Parsed<()> {
        let tokens = &mut self.unit.tokens;
        let start = tokens.index;
        while tokens.peek() != "}" {
            let name = tokens.peek();
            let is_repeated = if name.is_empty() {
                return Err(tokens.expected("`}`"));
            } else if tokens.ahead(1) == ":" {
                if !self.blocks.is_empty() {
                    let block = self.function.new_block();
                    self.function.order.push(block);
                }
                self.blocks.insert(name, self.function.order[self.blocks.len()]).is_some()
            } else if name.starts_with('%') {
                let ty = Type::from_word(tokens.ahead(2)).unwrap_or(Type::Void);
                self.values.insert(name, self.function.new_inst(Inst::Trap, ty, Origin::default())).is_some()
            } else {
                false
            };
            if is_repeated {
                return Err(tokens.error(format!("`{name}` is defined twice")));
            }
            tokens.skip_line();
        }
        tokens.index = start;
        Ok(())
    }

    fn declaration(&mut self) -> Parsed<()> {
        match self.unit.tokens.ahead(2) {
            "scope" => self.scope_declaration()?,
            "variable" => self.variable_declaration()?,
            "label" => self.label_declaration()?,
            _ => self.slot_declaration()?,
        }
        self.unit.tokens.end_line()
    }

    /// The `= kind` after the name of what is declared.
    fn expect_kind(&mut self, kind: &str) -> Parsed<()> {
        self.unit.tokens.expect("=")?;
        self.unit.tokens.expect(kind)
    }

    fn scope_declaration(&mut self) -> Parsed<()> {
        self.unit.tokens.expect(&format!("{}", self.function.scopes.next_key()))?;
        self.expect_kind("scope")?;
        let (parent, mut inlined) = (self.scope()?, None);
        if self.unit.tokens.accept("inlines") {
            inlined =
                Some(InlinedCall { callee: self.unit.symbol()?, position: position(&mut self.unit.tokens)? });
        }
        self.function.scopes.push(ScopeData { parent, inlined });
        Ok(())
    }

    fn variable_declaration(&mut self) -> Parsed<()> {
        self.unit.tokens.expect(&format!("{}", self.function.variables.next_key()))?;
        self.expect_kind("variable")?;
        let name = self.unit.module.names.intern(&self.unit.tokens.bytes()?);
        let variable = VariableData::new(name, self.origin()?);
        self.function.variables.push(variable);
        Ok(())
    }

    fn label_declaration(&mut self) -> Parsed<()> {
        let label = self.unit.symbol()?;
        self.expect_kind("label")?;
        // A label keeps its address when its block has been removed.
        let block = if self.unit.tokens.accept("gone") { self.function.new_block() } else { self.block()? };
        self.function.labels.push((label, block));
        Ok(())
    }

    fn slot_declaration(&mut self) -> Parsed<()> {
        let name = self.unit.tokens.take("a declaration", |name| name.starts_with('$').then_some(name))?;
        self.expect_kind("slot")?;
        let (size, align) = (self.unit.tokens.number()?, align(&mut self.unit.tokens, Align::BYTE)?);
        let is_canary = self.unit.tokens.accept("canary");
        let slot = SlotData { size, align, is_canary, scope: self.scope()?, variable: self.variable()? };
        let slot = Inst::SlotAddress(self.function.slots.push(slot));
        self.values.insert(name, self.function.leaf(slot, self.function.pointer));
        Ok(())
    }

    fn scope(&mut self) -> Parsed<Scope> {
        let number = self
            .unit
            .tokens
            .after("within", |tokens| tokens.numbered("scope", self.function.scopes.len()))?;
        Ok(number.map_or(Scope::ROOT, Scope::from_u32))
    }

    fn variable(&mut self) -> Parsed<Option<Variable>> {
        let limit = self.function.variables.len();
        Ok(self
            .unit
            .tokens
            .after("holds", |tokens| tokens.numbered("variable", limit))?
            .map(Variable::from_u32))
    }

    fn origin(&mut self) -> Parsed<Origin> {
        Ok(Origin { position: position(&mut self.unit.tokens)?, scope: self.scope()? })
    }

    fn block(&mut self) -> Parsed<Block> {
        self.unit.tokens.take("a block of this function", |name| self.blocks.get(name).copied())
    }

    fn block_heading(&mut self) -> Parsed<Block> {
        let block = self.block()?;
        self.unit.tokens.expect(":")?;
        self.unit.tokens.end_line()?;
        Ok(block)
    }

    fn block_list(&mut self) -> Parsed<JumpTable> {
        let mut table = JumpTable::default();
        while self.unit.tokens.has_item(table.targets.len())? {
            table.targets.push(self.block()?);
        }
        Ok(table)
    }

    /// An operand in a place where a constant is taken to have type `implied`.
    fn operand(&mut self, implied: Type) -> Parsed<Value> {
        let tokens = &mut self.unit.tokens;
        if tokens.peek().starts_with('@') {
            return Ok(self.function.leaf(Inst::SymbolAddress(self.unit.symbol()?), self.function.pointer));
        } else if tokens.peek().starts_with(['%', '$']) {
            return tokens.take("a value of this function", |name| self.values.get(name).copied());
        }
        let ty = tokens.try_keyword().unwrap_or(implied);
        if tokens.accept("undefined") {
            return Ok(self.function.leaf(Inst::Undefined, ty));
        }
        let wanted = if ty == Type::Void { "a value, or a constant with its type" } else { "a value" };
        Ok(self.function.constant(ty, tokens.take(wanted, |text| constant_bits(text, ty))?))
    }

    fn next_operand(&mut self, implied: Type) -> Parsed<Value> {
        self.unit.tokens.expect(",")?;
        self.operand(implied)
    }

    fn line(&mut self, block: Block) -> Parsed<()> {
        let named = self
            .unit
            .tokens
            .try_take(|name| self.values.get(name).filter(|_| name.starts_with('%')).copied());
        let mut ty = Type::Void;
        if named.is_some() {
            self.unit.tokens.expect("=")?;
            ty = self.unit.tokens.keyword("a type")?;
        }
        let (inst, origin) = (self.inst(ty)?, self.origin()?);
        let value = named.unwrap_or_else(|| self.function.new_inst(inst, ty, origin));
        *self.function.inst_mut(value) = inst;
        self.function.set_origin(value, origin);
        self.function.insert(value, block, None);
        if let Some(variable) = self.variable()? {
            self.function.value_names[value] = variable.into();
        }
        self.unit.tokens.end_line()
    }

    fn inst(&mut self, ty: Type) -> Parsed<Inst> {
        let pointer = self.function.pointer;
        if let Some(op) = self.unit.tokens.try_keyword() {
            return Ok(Inst::Unary(op, self.operand(ty)?));
        } else if let Some(op) = self.unit.tokens.try_keyword() {
            return Ok(Inst::Binary(op, [self.operand(ty)?, self.next_operand(ty)?]));
        } else if let Some(condition) = self.unit.tokens.try_keyword() {
            let left = self.operand(Type::Void)?;
            return Ok(Inst::Compare(condition, [left, self.next_operand(self.function.ty(left))?]));
        }
        let start = self.unit.tokens.index;
        Ok(match self.unit.tokens.advance() {
            "parameter" => Inst::Parameter(self.unit.tokens.number()?),
            "phi" => self.phi(ty)?,
            "result" => {
                let index = self.unit.tokens.number()?;
                self.unit.tokens.expect("of")?;
                Inst::ExtraResult(self.operand(Type::Void)?, index)
            }
            "select" => {
                Inst::Select([self.operand(Type::Void)?, self.next_operand(ty)?, self.next_operand(ty)?])
            }
            "thread_local_address" => Inst::ThreadLocalAddress(self.unit.symbol()?),
            "frame_pointer" => Inst::FrameAddress(FrameArea::FramePointer(self.unit.tokens.number()?)),
            "incoming_arguments" => Inst::FrameAddress(FrameArea::IncomingArguments),
            "outgoing_arguments" => Inst::FrameAddress(FrameArea::OutgoingArguments),
            "saved_arguments" => Inst::FrameAddress(FrameArea::SavedArguments),
            "load" => {
                let (address, offset) = (self.operand(pointer)?, self.unit.tokens.offset()?);
                Inst::Load { address, offset, access: access(&mut self.unit.tokens, ty.natural_align())? }
            }
            "store" => {
                let (address, offset) = (self.operand(pointer)?, self.unit.tokens.offset()?);
                let value = self.next_operand(Type::Void)?;
                let access = access(&mut self.unit.tokens, self.function.ty(value).natural_align())?;
                Inst::Store { operands: [address, value], offset, access }
            }
            word @ ("copy" | "fill") => {
                let source = if word == "copy" { pointer } else { Type::I8 };
                let operands =
                    [self.operand(pointer)?, self.next_operand(source)?, self.next_operand(pointer)?];
                let make = if word == "copy" { Inst::MemoryCopy } else { Inst::MemoryFill };
                make(access(&mut self.unit.tokens, Align::BYTE)?, operands)
            }
            "atomic" => {
                let (op, order) =
                    (self.unit.tokens.keyword("an update")?, self.unit.tokens.keyword("a memory order")?);
                Inst::AtomicUpdate(op, order, [self.operand(pointer)?, self.next_operand(ty)?])
            }
            "compare_exchange" => {
                let order = self.unit.tokens.keyword("a memory order")?;
                Inst::AtomicCompareExchange(
                    order,
                    [self.operand(pointer)?, self.next_operand(ty)?, self.next_operand(ty)?],
                )
            }
            "fence" => Inst::Fence(self.unit.tokens.keyword("a memory order")?),
            "stack_allocate" => {
                let size = self.operand(pointer)?;
                Inst::StackAllocate(align(&mut self.unit.tokens, Align::BYTE)?, size)
            }
            "stack_save" => Inst::StackSave,
            "stack_restore" => Inst::StackRestore(self.operand(pointer)?),
            "return_address" => Inst::ReturnAddress(self.unit.tokens.number()?),
            "save_context" => Inst::SaveContext(self.operand(pointer)?),
            "resume_context" => Inst::ResumeContext(self.operand(pointer)?),
            "trap" => Inst::Trap,
            "call" => self.call(ty)?,
            "asm" => self.asm()?,
            "jump" => Inst::Jump(self.block()?),
            "branch" => {
                let condition = self.operand(Type::Void)?;
                let targets = [self.next_block()?, self.next_block()?];
                Inst::Branch {
                    condition,
                    targets,
                    likelihood: self.unit.tokens.try_keyword().unwrap_or_default(),
                }
            }
            "switch" => self.switch()?,
            "indirect_jump" => {
                let (address, table) = (self.operand(pointer)?, self.block_list()?);
                Inst::IndirectJump(address, self.function.jump_tables.push(table))
            }
            "return" => self.results()?,
            "unreachable" => Inst::Unreachable,
            _ => {
                self.unit.tokens.index = start;
                return Err(self.unit.tokens.expected("an instruction"));
            }
        })
    }

    fn next_block(&mut self) -> Parsed<Block> {
        self.unit.tokens.expect(",")?;
        self.block()
    }

    /// Whether an item follows in a list without parentheses, of which `count` have been read.
    fn has_bare_item(&mut self, count: usize) -> bool {
        let tokens = &mut self.unit.tokens;
        let is_over = tokens.is_at_line_end() || matches!(tokens.peek(), "at" | "within" | "holds");
        !is_over && (count == 0 || tokens.accept(","))
    }

    fn phi(&mut self, ty: Type) -> Parsed<Inst> {
        let (mut blocks, mut values) = (BlockList::new(), Vec::new());
        while self.has_bare_item(values.len()) {
            blocks.push(self.block()?, &mut self.function.block_pool);
            self.unit.tokens.expect(":")?;
            values.push(self.operand(ty)?);
        }
        Ok(Inst::Phi { values: self.function.value_list(&values), blocks })
    }

    fn results(&mut self) -> Parsed<Inst> {
        let mut values = Vec::new();
        while self.has_bare_item(values.len()) {
            let implied =
                self.function.signature.results.get(values.len()).map_or(Type::Void, |result| result.ty);
            values.push(self.operand(implied)?);
        }
        Ok(Inst::Return(self.function.value_list(&values)))
    }

    fn switch(&mut self) -> Parsed<Inst> {
        let selector = self.operand(Type::Void)?;
        let mut table = JumpTable { targets: vec![self.next_block()?], cases: Vec::new() };
        while self.unit.tokens.accept(",") {
            let low = self.unit.tokens.number()?;
            table
                .cases
                .push(Case { low, high: self.unit.tokens.after("to", Tokens::number)?.unwrap_or(low) });
            self.unit.tokens.expect(":")?;
            table.targets.push(self.block()?);
        }
        Ok(Inst::Switch(selector, self.function.jump_tables.push(table)))
    }

    fn call(&mut self, ty: Type) -> Parsed<Inst> {
        let (mut operands, mut parameters) = (vec![self.operand(self.function.pointer)?], Vec::new());
        while self.unit.tokens.has_item(parameters.len())? {
            let argument = self.operand(Type::Void)?;
            parameters.push(placement(&mut self.unit.tokens, parameters.len(), self.function.ty(argument))?);
            operands.push(argument);
        }
        let signature = Arc::new(signature_tail(&mut self.unit.tokens, parameters, ty)?);
        Ok(Inst::Call {
            signature: self.function.signatures.push(signature),
            operands: self.function.value_list(&operands),
            effects: self.unit.tokens.try_keyword().unwrap_or(CallEffects::Any),
        })
    }

    fn asm(&mut self) -> Parsed<Inst> {
        let tokens = &mut self.unit.tokens;
        let (is_basic, is_volatile) = (tokens.accept("basic"), tokens.accept("volatile"));
        let mut asm = InlineAsm { is_basic, is_volatile, template: tokens.bytes()?, ..InlineAsm::default() };
        let mut arguments = Vec::new();
        while self.unit.tokens.has_item(asm.operands.len())? {
            let tokens = &mut self.unit.tokens;
            let (kind, ty): (AsmOperandKind, _) =
                (tokens.keyword("a kind of operand")?, tokens.keyword("a type")?);
            let (constraint, name) = (tokens.string()?, tokens.after("name", Tokens::string)?);
            asm.operands.push(AsmOperand {
                name,
                constraint,
                register: tokens.after("register", Tokens::string)?,
                kind,
                ty,
            });
            if kind.takes_argument() {
                arguments.push(self.operand(ty)?);
            }
        }
        for (word, names) in [("clobbers", &mut asm.clobbers), ("labels", &mut asm.labels)] {
            *names = self
                .unit
                .tokens
                .after(word, |tokens| tokens.list(|tokens, _| tokens.string()))?
                .unwrap_or_default();
        }
        let (asm, arguments) = (self.function.asms.push(Arc::new(asm)), self.function.value_list(&arguments));
        if !self.unit.tokens.accept("goto") {
            return Ok(Inst::Asm(asm, arguments));
        }
        let table = self.block_list()?;
        Ok(Inst::AsmGoto(asm, arguments, self.function.jump_tables.push(table)))
    }
}
