//! Gives loads and stores that are far from their base a nearer one, from which they are shorter.
//!
//! Accesses are grouped by the pointer that they count from; one through `pointer + index` counts from
//! whichever of the two more accesses name. Each of a group's offsets is tried as the distance to a new base,
//! and the one that saves most bytes is computed once, where it dominates the accesses that gain by it.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::SortCompactly;
use embcc_ir::{BinaryOp, Function, Inst, Type, Value};

use crate::Machine;
use crate::placement::Placement;

/// How many new bases a pointer may get.
const MOST_BASES: usize = 3;
/// How many distances are tried for each.
const MOST_TRIED: usize = 24;
/// What it is taken to cost that a base occupies a register.
const REGISTER_BYTES: i32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access {
    root: Value,
    /// The instruction that names the root: the access itself, or a sum that is only an address.
    user: Value,
    offset: i32,
    ty: Type,
    value: Value,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    /// As the address of a load or a store, and in any other way.
    counts: [u32; 2],
    /// The value's own place in the code.
    position: u32,
}

#[derive(Default)]
pub(crate) struct Bases {
    accesses: Vec<Access>,
    uses: SecondaryMap<Value, Uses>,
    distances: Vec<i32>,
}

impl Bases {
    pub fn run(&mut self, machine: &impl Machine, placement: &Placement, function: &mut Function) {
        let bytes = |ty: Type, offset: i32| machine.access_bytes(ty, offset);
        self.collect(&bytes, placement, function);
        let mut accesses = core::mem::take(&mut self.accesses);
        for mut group in accesses.chunk_by_mut(|first, second| first.root == second.root) {
            for _ in 0..MOST_BASES {
                let Some(distance) = self.best_distance(&bytes, group) else { break };
                let mut moved = 0;
                let mut start = 0;
                while let Some(user) = group.get(start).map(|access| access.user) {
                    let count = group[start..].partition_point(|access| access.user == user);
                    if saving(&bytes, &group[start..start + count], distance) > 0 {
                        group[moved..start + count].rotate_right(count);
                        moved += count;
                    }
                    start += count;
                }
                let gainers;
                (gainers, group) = group.split_at_mut(moved);
                self.rebase(placement, function, gainers, distance);
            }
        }
        self.accesses = accesses;
    }

    fn collect(&mut self, bytes: &impl Fn(Type, i32) -> i32, placement: &Placement, function: &Function) {
        self.accesses.clear();
        let code = || placement.order.iter().flat_map(|block| function.insts(*block));
        let all = || code().filter_map(|value| Some((value, function.accessed(value)?)));
        let is_far = |ty: Type, offset: i32| offset > 0 && bytes(ty, offset) > bytes(ty, 0);
        if all().filter(|(_, (_, offset, ty))| is_far(*ty, *offset)).nth(1).is_none() {
            return;
        }
        self.uses.clear();
        self.uses.resize(function.value_count());
        for (position, value) in (0..).zip(code()) {
            self.uses[value].position = position;
            let is_access = function.accessed(value).is_some();
            for (index, operand) in function.operands(value).iter().enumerate() {
                self.uses[*operand].counts[usize::from(index > 0 || !is_access)] += 1;
            }
        }
        for (value, (address, offset, ty)) in all() {
            let (root, user) = match *function.inst(address) {
                Inst::Binary(BinaryOp::Add, terms) if self.uses[address].counts[1] == 0 => {
                    let term =
                        terms.into_iter().max_by_key(|term| self.uses[*term].counts[0]).unwrap_or(address);
                    let is_root = self.uses[term].counts[0] > self.uses[address].counts[0];
                    if is_root { (term, address) } else { (address, value) }
                }
                _ => (address, value),
            };
            let is_constant = |value: Value| function.inst(value).is_leaf();
            // All accesses through a sum move together, so the near ones count too.
            if (is_far(ty, offset) || user != value)
                && !is_constant(root)
                && !matches!(*function.inst(root), Inst::Binary(_, terms) if terms.into_iter().all(is_constant))
            {
                self.accesses.push(Access { root, user, offset, ty, value });
            }
        }
        self.accesses.sort_compactly();
    }

    fn best_distance(&mut self, bytes: &impl Fn(Type, i32) -> i32, group: &[Access]) -> Option<i32> {
        self.distances.clear();
        self.distances.extend(group.iter().map(|access| access.offset & !3).filter(|distance| *distance > 0));
        self.distances.sort_compactly();
        self.distances.dedup();
        let worth = |&distance: &i32| {
            let users = group.chunk_by(|first, second| first.user == second.user);
            let saved: i32 = users.map(|accesses| saving(bytes, accesses, distance).max(0)).sum();
            (saved - bytes(Type::I32, distance), distance)
        };
        let tried = self.distances.iter().step_by(self.distances.len() / MOST_TRIED + 1);
        tried.map(worth).max().filter(|(worth, _)| *worth > REGISTER_BYTES).map(|(_, distance)| distance)
    }

    fn rebase(&mut self, placement: &Placement, function: &mut Function, accesses: &[Access], distance: i32) {
        let blocks = accesses.iter().filter_map(|access| function.block_of(access.user));
        let Some(home) = placement.dominator_of(blocks) else { return };
        let there =
            accesses.iter().map(|access| access.user).filter(|user| function.block_of(*user) == Some(home));
        let mut place =
            there.min_by_key(|user| self.uses[*user].position).unwrap_or(function.terminator(home));
        // A comparison stays beside its branch.
        if let Inst::Branch { condition, .. } = *function.inst(place)
            && function.previous(place) == Some(condition)
            && matches!(function.inst(condition), Inst::Compare(..))
            && condition != accesses[0].root
        {
            place = condition;
        }
        let (root, ty) = (accesses[0].root, function.ty(accesses[0].root));
        let step = function.constant(ty, distance as u128);
        let base = function.add_before(Inst::Binary(BinaryOp::Add, [root, step]), ty, place);
        for own in accesses.chunk_by(|first, second| first.user == second.user) {
            let user = own[0].user;
            let address = match *function.inst(user) {
                // The sum is made anew, because a variable may have been given the old one.
                Inst::Binary(_, mut terms) => {
                    terms[usize::from(terms[0] != root)] = base;
                    let sum = function.add_before(Inst::Binary(BinaryOp::Add, terms), ty, user);
                    function.remove(user);
                    sum
                }
                _ => base,
            };
            own.iter().for_each(|access| function.rebase(access.value, address, distance));
        }
    }
}

fn saving(bytes: &impl Fn(Type, i32) -> i32, accesses: &[Access], distance: i32) -> i32 {
    let of =
        |&Access { ty, offset, .. }: &Access| bytes(ty, offset) - bytes(ty, offset.saturating_sub(distance));
    accesses.iter().map(of).sum()
}
