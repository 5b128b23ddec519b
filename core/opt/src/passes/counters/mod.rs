//! Gives addresses and other linear values in an innermost loop counters of their own, where stepping them is
//! cheaper than computing them.
//!
//! [`survey`] finds the [`linear`] values, and [`plan`] chooses among them. A counter that is then left with only
//! its test goes too: from the loop's [`length`], the test can be put to another counter, or count down to zero.

mod length;
mod linear;
mod plan;
mod survey;

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Builder, Condition, Extension, Function, Inst, Type, Value};
use smallvec::SmallVec;

use self::length::{Entry, Length};
use self::plan::{Ending, Marks, Plan, Planner};
use self::survey::{FAMILY_LIMIT, Survey};
use crate::analysis::{Facts, Graph, SimpleLoop};
use crate::edit::{Edit, add_preheaders};
use crate::unit::Unit;

/// A phi of the header that grows by the same amount in each iteration.
#[derive(Clone, Copy)]
struct Counter {
    phi: Value,
    start: Value,
    step: Value,
    /// `phi + step`.
    next: Value,
}

#[derive(Default)]
pub(crate) struct Reducer {
    facts: Facts,
    survey: Survey,
    marks: Marks,
    /// What stands for a counter after its loop.
    last_values: SecondaryMap<Value, Option<Value>>,
}

impl Reducer {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        let mut has_changed =
            add_preheaders(function, graph, |graph, id| SimpleLoop::of(graph, id).is_some());
        self.facts.start(function);
        self.marks = Marks::default();
        self.last_values.clear();
        graph.find_lasting(function, &mut self.survey.lasting);
        for &block in graph.dominators.preorder() {
            self.facts.enter(function, graph, block);
            if let &[next] = function.successors(block)
                && let Some(shape) = graph.loops.innermost(next).and_then(|id| SimpleLoop::of(graph, id))
                && shape.entry == block
                && self.survey.take(function, graph, shape, &unit.options.machine)
            {
                has_changed |= self.reduce(function, graph, unit, shape);
            }
        }
        if !self.last_values.is_empty() {
            self.use_last_values(function, graph);
        }
        has_changed
    }

    fn reduce(&mut self, function: &mut Function, graph: &Graph, unit: &Unit<'_>, shape: SimpleLoop) -> bool {
        let (survey, machine) = (&self.survey, &unit.options.machine);
        let length = Entry { graph, unit, facts: &mut self.facts, shape }.length(function, &survey.counters);
        let has_one_exit = shape.exits(function, graph).count() == 1;
        let planner = Planner { function, graph, machine, survey, shape, length, has_one_exit };
        let plan = planner.choose(&mut self.marks);
        let ends_are_known = length.is_some_and(|length| planner.has_known_end(length.counter.phi));
        let mut builder = Builder::new(function, unit.module.byte_order);
        builder.move_before(builder.function.terminator(shape.entry));
        let counters = self.add_counters(&mut builder, shape, &plan);
        let Some(length) = length.filter(|_| plan.ending != Ending::Kept) else { return plan.reduced != 0 };
        let iterations = length.build(&mut builder);
        let counter = match plan.ending {
            Ending::ByFamily(index) => counters[index],
            _ => None,
        };
        replace_test(&mut builder, shape, &length, iterations, counter);
        if ends_are_known {
            let Counter { phi, start, next, .. } = length.counter;
            let steps = builder.resize(iterations, length.ty, Extension::Zero);
            let distance = builder.binary_with(BinaryOp::Multiply, steps, length.step);
            let end = builder.binary(BinaryOp::Add, start, distance);
            self.last_values[next] = Some(end);
            self.last_values[phi] = Some(builder.binary_with(BinaryOp::Add, end, length.step.wrapping_neg()));
        }
        true
    }

    /// Gives the counter of each family that has one now.
    fn add_counters(
        &self,
        builder: &mut Builder<'_>,
        shape: SimpleLoop,
        plan: &Plan,
    ) -> SmallVec<[Option<Counter>; FAMILY_LIMIT]> {
        let survey = &self.survey;
        let at_start = |value| survey.counter(value).map_or(value, |counter| counter.start);
        let mut counters = SmallVec::new();
        for (index, family) in survey.families.iter().enumerate() {
            let added = plan.reduces(index).then(|| {
                let (start, step) =
                    (family.form.build(builder, at_start), family.step.build(builder, at_start));
                add_counter(builder.function, shape, start, step)
            });
            counters.push(added.or(family.counter));
        }
        for &(value, _) in &survey.body {
            if let Some(index) =
                survey.members[value].family.map(usize::from).filter(|index| plan.reduces(*index))
                && let (Some(form), Some(Counter { phi, .. })) = (survey.form(value), counters[index])
            {
                let offset = form.constant.wrapping_sub(survey.families[index].form.constant);
                let offset = builder.integer(builder.function.pointer, offset);
                *builder.function.inst_mut(value) = Inst::Binary(BinaryOp::Add, [phi, offset]);
            }
        }
        counters
    }

    fn use_last_values(&self, function: &mut Function, graph: &Graph) {
        for user in function.values() {
            let Some(place) = function.block_of(user).map(|block| graph.loops.innermost(block)) else {
                continue;
            };
            for index in 0..function.operands(user).len() {
                let operand = function.operands(user)[index];
                if let Some(last) = self.last_values[operand]
                    && function.block_of(operand).is_some_and(|home| graph.loops.innermost(home) != place)
                {
                    function.inherit_name(last, operand);
                    function.operands_mut(user)[index] = last;
                }
            }
        }
    }
}

fn add_counter(function: &mut Function, shape: SimpleLoop, start: Value, step: Value) -> Counter {
    let ty = function.ty(start);
    let phi = function.add_phi(shape.header, ty);
    let next =
        function.add_before(Inst::Binary(BinaryOp::Add, [phi, step]), ty, function.terminator(shape.latch));
    function.add_phi_input(phi, shape.entry, start);
    function.add_phi_input(phi, shape.latch, next);
    Counter { phi, start, step, next }
}

/// Ends the loop when `counter` has its last value; without one, when a new one has counted down to zero.
fn replace_test(
    builder: &mut Builder<'_>,
    shape: SimpleLoop,
    length: &Length,
    iterations: Value,
    counter: Option<Counter>,
) {
    let pointer = builder.function.pointer;
    let is_at_end = length.block == shape.latch;
    let (counter, end) = match counter {
        Some(counter) => {
            let steps = builder.binary_with(BinaryOp::Add, iterations, -i64::from(!is_at_end));
            let distance = builder.binary(BinaryOp::Multiply, steps, counter.step);
            (counter, builder.binary(BinaryOp::Add, counter.start, distance))
        }
        None => {
            let down = builder.integer(pointer, -1);
            (add_counter(builder.function, shape, iterations, down), builder.integer(pointer, 0))
        }
    };
    let (function, tested) = (&mut *builder.function, if is_at_end { counter.next } else { counter.phi });
    let branch = function.terminator(length.block);
    let condition = if function.successors(length.block)[0] == length.inside {
        Condition::NotEqual
    } else {
        Condition::Equal
    };
    function.operands_mut(branch)[0] =
        function.add_before(Inst::Compare(condition, [tested, end]), Type::I32, branch);
}
