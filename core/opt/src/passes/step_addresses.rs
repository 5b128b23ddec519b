//! Puts the step of a pointer just after an access through it, on a machine where the access can do the step.
//!
//! What used the old pointer later in the iteration then uses the new one, so that both fit in one register.

use alloc::vec::Vec;

use cranelift_entity::EntitySet;
use embcc_ir::{BinaryOp, Function, Inst, MachineTraits, UnaryOp, Value};
use smallvec::SmallVec;

use crate::analysis::{Graph, Inspect, SimpleLoop};
use crate::edit::Cursor;
use crate::unit::Unit;

/// A loop with more instructions than this is left alone.
const SIZE_LIMIT: usize = 400;

#[derive(Default)]
pub(crate) struct Stepper {
    lasting: EntitySet<Value>,
    body: Vec<Value>,
}

impl Stepper {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if unit.options.machine.largest_address_step == 0 || !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        graph.find_lasting(function, &mut self.lasting);
        let mut has_changed = false;
        for shape in graph.loops.all().filter_map(|id| SimpleLoop::of(graph, id)) {
            self.body.clear();
            self.body.extend(shape.blocks(graph).iter().flat_map(|block| function.insts(*block)));
            let mut cursor = Cursor::over(function, shape.header);
            while let Some(phi) = cursor.next_phi(function).filter(|_| self.body.len() <= SIZE_LIMIT) {
                has_changed |= self.step_early(function, graph, shape, phi, &unit.options.machine).is_some();
            }
        }
        has_changed
    }

    fn step_early(
        &self,
        function: &mut Function,
        graph: &Graph,
        shape: SimpleLoop,
        phi: Value,
        machine: &MachineTraits,
    ) -> Option<()> {
        let next = function.on_edge(phi, shape.latch, shape.header);
        let (BinaryOp::Add, base, step) = function.with_constant(next)? else { return None };
        let reach = i64::from(machine.largest_address_step);
        if base != phi || self.lasting.contains(phi) {
            return None;
        }
        let users: SmallVec<[Value; 8]> =
            self.body.iter().copied().filter(|user| function.operands(*user).contains(&phi)).collect();
        let offset_of = |user: Value| match *function.inst(user) {
            Inst::Load { offset, .. } => Some((i64::from(offset), function.ty(user))),
            Inst::Store { operands: [_, stored], offset, .. } if stored != phi => {
                Some((offset.into(), function.ty(stored)))
            }
            _ => None,
        };
        let can_step = |user: &Value| {
            offset_of(*user).is_some_and(|(offset, ty)| machine.can_step(ty, offset, step))
                && function.block_of(*user).is_some_and(|block| shape.always_passes(graph, block))
        };
        let chosen = users[..users.iter().position(|user| *user == next)?].iter().rposition(can_step)?;
        let (access, later) = (users[chosen], users[chosen + 1..].iter().filter(|user| **user != next));
        let can_follow = |user: &Value| {
            offset_of(*user).is_some_and(|(offset, _)| (-reach..1 << 16).contains(&(offset - step)))
        };
        if !later.clone().all(can_follow) {
            return None;
        }
        later.for_each(|user| function.rebase(*user, next, step as i32));
        // A load that is extended with its sign is done where the extension is.
        let extension = self
            .body
            .iter()
            .find(|value| *function.inst(**value) == Inst::Unary(UnaryOp::SignExtend, access));
        for &value in [&next].into_iter().chain(extension) {
            function.remove(value);
            function.insert(value, function.block_of(access)?, function.next(access));
        }
        Some(())
    }
}
