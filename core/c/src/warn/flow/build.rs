//! The graph of a function's control flow, from its tree.
//!
//! A way that a constant rules out gets no edge. Chains of operators and of `else if` are followed in loops.

use alloc::vec::Vec;

use embcc_base::Position;

use super::{Block, BlockId, Event, Fall, Graph};
use crate::builtin::Builtin;
use crate::tree::{
    AsmId, Conversion, ExprId, ExprKind, Initializer, LabelId, Stmt, StmtId, StmtKind, Switch,
};
use crate::types::Class;
use crate::unit::{FunctionDefinition, GlobalFlags, GlobalId};
use crate::warn::{Analysis, DEEPEST_LOOK, Form};

struct Builder<'a> {
    analysis: &'a Analysis<'a>,
    graph: &'a mut Graph,
    function: GlobalId,
    current: BlockId,
    /// Where `break` and `continue` go.
    exits: [Option<BlockId>; 2],
    /// Leads to every label whose address is taken.
    dispatch: BlockId,
    /// The latest statement since a `case`.
    last_statement: Option<Position>,
    /// Whether a loop is open within the innermost `switch`. A case there is a way in, as in a coroutine.
    is_in_loop: bool,
    /// The operators of the chains being followed, each with where it goes if it holds and if not.
    chain: Vec<(ExprId, [BlockId; 3])>,
}

pub(super) fn build(analysis: &Analysis, definition: FunctionDefinition, graph: &mut Graph) {
    let labels = &analysis.body.labels;
    graph.blocks.clear();
    graph.blocks.resize(labels.len() + 2, Block::default());
    graph.order.clear();
    graph.events.clear();
    graph.successors.clear();
    graph.falls.clear();
    let (entry, dispatch) = (labels.len(), labels.len() + 1);
    let mut builder = Builder {
        analysis,
        graph,
        function: definition.global,
        current: entry,
        exits: [None; 2],
        dispatch,
        last_statement: None,
        is_in_loop: false,
        chain: Vec::new(),
    };
    builder.start(entry);
    let first = builder.new_block();
    builder.jump(first);
    builder.start(dispatch);
    labels.iter().filter(|(_, label)| label.is_address_taken).for_each(|(id, _)| builder.jump(block_of(id)));
    builder.start(first);
    builder.statement(definition.body, None);
}

fn block_of(label: LabelId) -> BlockId {
    label.as_u32() as BlockId
}

impl Builder<'_> {
    fn new_block(&mut self) -> BlockId {
        self.graph.blocks.push(Block::default());
        self.graph.blocks.len() - 1
    }

    fn start(&mut self, block: BlockId) {
        let (events, successors) = (self.graph.events.len(), self.graph.successors.len());
        self.graph.blocks[block] =
            Block { events: events..events, successors: successors..successors, ..Block::default() };
        self.graph.order.push(block);
        self.current = block;
    }

    fn jump(&mut self, to: BlockId) {
        self.graph.successors.push(to);
        self.graph.blocks[self.current].successors.end += 1;
    }

    fn go_on_in(&mut self, block: BlockId) {
        self.jump(block);
        self.start(block);
    }

    /// Ends the block. Nothing runs into what follows.
    fn leave(&mut self, to: Option<BlockId>) {
        to.into_iter().for_each(|to| self.jump(to));
        let unreachable = self.new_block();
        self.start(unreachable);
    }

    fn event(&mut self, event: Event) {
        self.graph.events.push(event);
        self.graph.blocks[self.current].events.end += 1;
    }

    /// `next` is the statement that follows in the same block.
    fn statement(&mut self, id: StmtId, next: Option<StmtId>) {
        let body = self.analysis.body;
        let Stmt { kind, position } = body[id];
        match kind {
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Declare(_, Initializer::None) => {}
            StmtKind::If { .. } => self.last_statement = None,
            _ => self.last_statement = Some(position),
        }
        let was_in_loop = self.is_in_loop;
        self.is_in_loop = match kind {
            StmtKind::Loop { .. } | StmtKind::DoWhile(..) => true,
            _ => was_in_loop && !matches!(kind, StmtKind::Switch(..)),
        };
        match kind {
            StmtKind::Block(list) => {
                for (index, &inner) in body[list].iter().enumerate() {
                    self.statement(inner, body[list].get(index + 1).copied());
                }
            }
            StmtKind::Expression(value) => self.discard(value),
            StmtKind::Declare(local, Initializer::None) => self.event(Event::Unset(local)),
            StmtKind::Declare(local, Initializer::Value(value)) => {
                self.expression(value);
                self.event(Event::Set(local));
            }
            StmtKind::Declare(_, Initializer::Stores(stores) | Initializer::ZeroThenStores(stores)) => {
                body[stores].iter().for_each(|store| self.expression(store.value))
            }
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Loop { condition, step, body } => self.looping(condition, body, step, false),
            StmtKind::DoWhile(body, condition) => self.looping(Some(condition), body, None, true),
            StmtKind::Switch(value, switch, inner) => self.switch(value, &body[switch], inner),
            StmtKind::Label(label) => self.label(label, next),
            StmtKind::Goto(label) => self.leave(Some(block_of(label))),
            StmtKind::ComputedGoto(target) => {
                self.expression(target);
                self.leave(Some(self.dispatch));
            }
            StmtKind::Break => self.leave(self.exits[0]),
            StmtKind::Continue => self.leave(self.exits[1]),
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.expression(value));
                self.event(Event::Return(position));
                self.leave(None);
            }
            StmtKind::Asm(asm) => self.asm(asm),
        }
        self.is_in_loop = was_in_loop;
    }

    #[inline(never)]
    fn if_chain(&mut self, first: StmtId) {
        let (end, mut next) = (self.new_block(), Some(first));
        while let Some(id) = next.take() {
            let StmtKind::If { condition, then, otherwise } = self.analysis.body[id].kind else {
                self.statement(id, None);
                break;
            };
            let [taken, not_taken] = [self.new_block(), self.new_block()];
            self.branch(condition, taken, not_taken);
            self.start(taken);
            self.statement(then, None);
            self.jump(end);
            self.start(not_taken);
            next = otherwise;
        }
        self.go_on_in(end);
    }

    #[inline(never)]
    fn looping(&mut self, condition: Option<ExprId>, body: StmtId, step: Option<ExprId>, runs_once: bool) {
        let [test, round, next, end] = [(); 4].map(|()| self.new_block());
        self.jump(if runs_once { round } else { test });
        self.start(test);
        match condition {
            Some(condition) => self.branch(condition, round, end),
            None => self.jump(round),
        }
        self.start(round);
        let outer = core::mem::replace(&mut self.exits, [Some(end), Some(next)]);
        self.statement(body, None);
        self.exits = outer;
        self.go_on_in(next);
        step.into_iter().for_each(|step| self.discard(step));
        self.jump(test);
        self.start(end);
    }

    #[inline(never)]
    fn switch(&mut self, value: ExprId, switch: &Switch, body: StmtId) {
        self.expression(value);
        let (analysis, end) = (self.analysis, self.new_block());
        let constant = analysis.constant(value);
        let mut is_covered = analysis
            .switched_enumeration(value)
            .is_some_and(|id| constant.is_none() && analysis.unhandled(value, id, switch).next().is_none());
        for case in switch
            .cases
            .iter()
            .filter(|case| constant.is_none_or(|value| (case.low..=case.high).contains(&value)))
        {
            is_covered |= constant.is_some();
            self.jump(block_of(case.label));
        }
        self.leave((!is_covered).then(|| switch.default.map_or(end, block_of)));
        let outer = self.exits[0].replace(end);
        self.statement(body, None);
        self.exits[0] = outer;
        self.go_on_in(end);
        self.last_statement = self.last_statement.or(Some(analysis.body[value].position));
    }

    #[inline(never)]
    fn label(&mut self, label: LabelId, next: Option<StmtId>) {
        let body = self.analysis.body;
        let mut next = next.map(|next| body[next].kind);
        while let Some(StmtKind::Block(list)) = next {
            next = body[list].first().map(|&first| body[first].kind);
        }
        // Running into a case that only leaves again does no harm.
        let is_harmless = matches!(
            next,
            None | Some(
                StmtKind::Break
                    | StmtKind::Continue
                    | StmtKind::Goto(_)
                    | StmtKind::Return(None)
                    | StmtKind::Label(_)
            )
        );
        if let Some(last_statement) = self
            .last_statement
            .take()
            .filter(|_| body[label].name.is_none() && !is_harmless && !self.is_in_loop)
        {
            self.graph.falls.push(Fall { from: self.current, last_statement, label });
        }
        self.go_on_in(block_of(label));
    }

    #[inline(never)]
    fn asm(&mut self, asm: AsmId) {
        let asm = &self.analysis.body[asm];
        asm.inputs.iter().for_each(|input| self.discard(input.expr));
        asm.outputs.iter().for_each(|output| self.store(output.expr));
        asm.labels.iter().for_each(|&label| self.jump(block_of(label)));
        let next = self.new_block();
        self.go_on_in(next);
    }

    /// Ends the block with a condition.
    #[inline(never)]
    fn branch(&mut self, mut condition: ExprId, mut taken: BlockId, mut not_taken: BlockId) {
        let (analysis, start) = (self.analysis, self.chain.len());
        loop {
            condition = match analysis.body[condition].kind {
                ExprKind::Not(inner) => {
                    (taken, not_taken) = (not_taken, taken);
                    inner
                }
                ExprKind::Builtin(Builtin::Expect, arguments) => analysis.body[arguments][0],
                ExprKind::Convert(_, inner) if analysis.is_truth_value(inner) => inner,
                kind @ (ExprKind::And(left, right) | ExprKind::Or(left, right)) => {
                    let second = self.new_block();
                    self.chain.push((right, [second, taken, not_taken]));
                    *(if matches!(kind, ExprKind::And(..)) { &mut taken } else { &mut not_taken }) = second;
                    left
                }
                _ => break,
            };
        }
        if let Some(constant) = analysis.constant(condition) {
            self.jump(if constant != 0 { taken } else { not_taken });
        } else {
            self.expression(condition);
            let is_variable = !self.may_be_constant(condition, DEEPEST_LOOK);
            self.graph.blocks[self.current].condition =
                is_variable.then_some(analysis.body[condition].position);
            self.jump(taken);
            self.jump(not_taken);
        }
        while self.chain.len() > start
            && let Some((right, [second, taken, not_taken])) = self.chain.pop()
        {
            self.start(second);
            self.branch(right, taken, not_taken);
        }
    }

    /// Whether another compiler might work out the value, and so see only one way on.
    fn may_be_constant(&self, expr: ExprId, depth: u32) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return true };
        let (analysis, inner) = (self.analysis, |inner| self.may_be_constant(inner, depth));
        match analysis.body[expr].kind {
            ExprKind::Integer(_)
            | ExprKind::Bits(_)
            | ExprKind::Address(_)
            | ExprKind::Builtin(Builtin::IsConstant, _) => true,
            ExprKind::Load(operand)
            | ExprKind::Convert(_, operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Not(operand)
            | ExprKind::Comma(_, operand) => inner(operand),
            ExprKind::Binary(_, left, right)
            | ExprKind::Compare(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right) => inner(left) && inner(right),
            ExprKind::Local(local) => analysis.facts.constants[local].is_some_and(inner),
            _ => analysis.is_constant_global(analysis.whole(expr)),
        }
    }

    /// A value that nothing looks at, so that naming a variable does not read it.
    fn discard(&mut self, value: ExprId) {
        let body = self.analysis.body;
        if !matches!(body[value].kind, ExprKind::Load(place) if matches!(body[place].kind, ExprKind::Local(_)))
        {
            self.expression(value);
        }
    }

    fn store(&mut self, place: ExprId) {
        self.expression(place);
        if let ExprKind::Local(local) = self.analysis.body[self.analysis.whole(place)].kind {
            self.event(Event::Set(local));
        }
    }

    fn expression(&mut self, mut expr: ExprId) {
        let (body, start) = (self.analysis.body, self.chain.len());
        let mut is_discarded = false;
        while let Some(first) = body[expr].kind.chained_operand() {
            // `a && b && c` is a chain too, which `branch` follows.
            if matches!(body[expr].kind, ExprKind::And(..) | ExprKind::Or(..)) {
                break;
            }
            is_discarded =
                matches!(body[expr].kind, ExprKind::Convert(Conversion::ToVoid, _) | ExprKind::Comma(..));
            if let ExprKind::Binary(_, _, second)
            | ExprKind::Compare(_, _, second)
            | ExprKind::PointerAdd { index: second, .. }
            | ExprKind::Comma(_, second) = body[expr].kind
            {
                self.chain.push((second, [0; 3]));
            }
            expr = first;
        }
        match body[expr].kind {
            ExprKind::Load(_) if is_discarded => self.discard(expr),
            _ => self.operand(expr),
        }
        while self.chain.len() > start
            && let Some((second, _)) = self.chain.pop()
        {
            self.expression(second);
        }
    }

    /// An expression that starts no chain.
    fn operand(&mut self, expr: ExprId) {
        let body = self.analysis.body;
        match body[expr].kind {
            ExprKind::Load(place) => self.read(place),
            ExprKind::Dereference(pointer) => {
                self.expression(pointer);
                if let Form::OutOfBounds(_) = self.analysis.facts.forms[expr] {
                    self.event(Event::OutOfBounds(expr));
                }
            }
            ExprKind::Member(inner, _)
            | ExprKind::Part(inner, _)
            | ExprKind::Address(inner)
            | ExprKind::Unary(_, inner)
            | ExprKind::Not(inner) => self.expression(inner),
            ExprKind::Lane(first, second) | ExprKind::Complex(first, second) => {
                [first, second].into_iter().for_each(|inner| self.expression(inner))
            }
            ExprKind::Assign(place, value) => {
                self.expression(value);
                self.store(place);
            }
            ExprKind::Update { place, operand, .. } => {
                self.expression(operand);
                self.read(place);
            }
            ExprKind::And(..) | ExprKind::Or(..) => self.choice(expr, [None; 2]),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.choice(condition, [Some(then), Some(otherwise)])
            }
            ExprKind::Call(callee, arguments) => {
                self.expression(callee);
                body[arguments].iter().for_each(|&argument| self.expression(argument));
                self.call(callee, expr);
            }
            ExprKind::Builtin(Builtin::IsConstant, _) => {}
            ExprKind::Builtin(builtin, arguments) => {
                body[arguments].iter().for_each(|&argument| self.expression(argument));
                if matches!(builtin, Builtin::Unreachable | Builtin::Trap | Builtin::LongJump) {
                    self.leave(None);
                }
            }
            ExprKind::CompoundLiteral(_, statement) => self.statement(statement, None),
            ExprKind::Statements(statement, value) => {
                self.statement(statement, None);
                value.into_iter().for_each(|value| self.expression(value));
            }
            _ => {}
        }
    }

    fn read(&mut self, place: ExprId) {
        match self.analysis.body[place].kind {
            ExprKind::Local(local) => self.event(Event::Read(local, self.analysis.body[place].position)),
            _ => self.operand(place),
        }
    }

    #[inline(never)]
    fn choice(&mut self, condition: ExprId, values: [Option<ExprId>; 2]) {
        let [taken, not_taken, end] = [(); 3].map(|()| self.new_block());
        self.branch(condition, taken, not_taken);
        for (block, value) in [taken, not_taken].into_iter().zip(values) {
            self.start(block);
            value.into_iter().for_each(|value| self.expression(value));
            self.jump(end);
        }
        self.start(end);
    }

    #[inline(never)]
    fn call(&mut self, callee: ExprId, call: ExprId) {
        let analysis = self.analysis;
        let function = analysis.pointed_to(callee).filter(|&place| analysis.is(place, Class::FUNCTION));
        let never_returns = match function.map(|place| analysis.body[place].kind) {
            Some(ExprKind::Global(global)) => {
                if global == self.function {
                    self.event(Event::Recursion(analysis.body[call].position));
                }
                let global = &analysis.unit.globals[global];
                let name = global.name.map(|name| analysis.context.names.bytes(name));
                global.flags.contains(GlobalFlags::NO_RETURN)
                    || matches!(name, Some(b"_exit" | b"longjmp" | b"_longjmp" | b"siglongjmp"))
            }
            _ => analysis.facts.has_noreturn_pointers && analysis.ty(call).is_void(),
        };
        if never_returns {
            self.leave(None);
        }
    }
}
