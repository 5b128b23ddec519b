//! Trades registers between bundles so that more instructions have short encodings and fewer moves remain.
//!
//! Each chance to save two bytes is a [`Term`] over the registers of up to three bundles. A bundle with an
//! unmet term tries the registers that might meet it. Whatever holds the new register meanwhile takes the old
//! one, and so on along a *Kempe chain*, which keeps the allocation valid; the best trade that gains is made.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use super::{Bundle, Priority};
use crate::mir::Run;
use crate::{Constraint, MachineFunction, Register, RegisterSet, Role, ShortForm, VirtualRegister};

const LONGEST_CHAIN: usize = 12;
const SWEEPS: usize = 2;
/// How many intervals and terms may be looked at, for each instruction.
const STEPS_PER_INSTRUCTION: usize = 64;

/// Indexes [`Recolorer::colors`]: a bundle, or past those a fixed register.
type Party = u32;
const NOBODY: Party = Party::MAX;

#[derive(Clone, Copy)]
struct Term {
    form: ShortForm,
    /// The result first. The last is repeated if there are fewer.
    parties: [Party; 3],
    /// Whether the third may be tied to the first, as well as the second.
    commutes: bool,
}

#[derive(Default)]
pub(super) struct Recolorer {
    colors: Vec<Register>,
    preferred: RegisterSet,
    terms: Vec<Term>,
    /// For each bundle, a run of `memberships`, which indexes `terms`.
    runs: Vec<Run>,
    memberships: Vec<u32>,
    of_operand: Vec<Party>,
    of_group: Vec<Party>,
    chain: Vec<Bundle>,
    affected: Vec<u32>,
    steps_left: usize,
}

impl Recolorer {
    fn is_met(&self, term: &Term) -> bool {
        let colors @ [first, second, third] = term.parties.map(|party| self.colors[party as usize]);
        let are_preferred = colors.iter().all(|color| self.preferred.contains(*color));
        let is_tied = first == second || term.commutes && first == third;
        match term.form {
            ShortForm::Indifferent => true,
            ShortForm::Preferred => are_preferred,
            ShortForm::Tied => is_tied,
            ShortForm::PreferredAndTied => are_preferred && is_tied,
            ShortForm::PreferredOrTied => are_preferred || is_tied,
        }
    }

    fn add_move(&mut self, one: Party, other: Party) {
        if one != other && one != NOBODY && other != NOBODY {
            self.terms.push(Term { form: ShortForm::Tied, parties: [one, other, other], commutes: false });
        }
    }

    fn list_memberships(&mut self, bundle_count: usize) {
        let members = |term: &Term| {
            let parties = term.parties;
            (0..3)
                .filter(move |at| !parties[..*at].contains(&parties[*at]))
                .map(move |at| parties[at] as usize)
                .filter(move |party| *party < bundle_count)
        };
        self.runs.clear();
        self.runs.resize(bundle_count, Run::default());
        self.terms.iter().flat_map(members).for_each(|bundle| self.runs[bundle].end += 1);
        self.memberships.resize(Run::share_out(self.runs.iter_mut()), 0);
        for (index, term) in (0..).zip(&self.terms) {
            for bundle in members(term) {
                self.memberships[self.runs[bundle].end as usize] = index;
                self.runs[bundle].end += 1;
            }
        }
    }

    /// The registers in which a bundle might meet more of its terms.
    fn promising(&self, bundle: Bundle) -> RegisterSet {
        let own = self.colors[bundle.index()];
        let terms = self.memberships[self.runs[bundle.index()].indices()]
            .iter()
            .map(|term| &self.terms[*term as usize]);
        let wanted = terms.filter(|term| !self.is_met(term)).fold(RegisterSet::EMPTY, |all, term| {
            let wants_tie = term.form != ShortForm::Preferred;
            let wants_preferred = term.form != ShortForm::Tied && !self.preferred.contains(own);
            let others = RegisterSet::of(&term.parties.map(|party| self.colors[party as usize]));
            all | if wants_tie { others } else { RegisterSet::EMPTY }
                | if wants_preferred { self.preferred } else { RegisterSet::EMPTY }
        });
        wanted & !RegisterSet::only(own)
    }

    /// Exchanges two registers along the chain; `difference` is their exclusive or.
    fn exchange(&mut self, difference: Register) {
        self.chain.iter().for_each(|bundle| self.colors[bundle.index()] ^= difference);
    }

    /// How many more terms an exchange would meet.
    fn gain(&mut self, difference: Register) -> isize {
        self.affected.clear();
        for bundle in &self.chain {
            self.affected.extend_from_slice(&self.memberships[self.runs[bundle.index()].indices()]);
        }
        if self.chain.len() > 1 {
            self.affected.sort_unstable();
            self.affected.dedup();
        }
        self.steps_left = self.steps_left.saturating_sub(self.affected.len());
        let [before, after] = [(); 2].map(|()| {
            let met = self.affected.iter().filter(|term| self.is_met(&self.terms[**term as usize])).count();
            self.exchange(difference);
            met as isize
        });
        after - before
    }
}

impl Priority {
    /// `fixed` is what the function writes apart from its bundles.
    pub(super) fn recolor(&mut self, function: &mut MachineFunction, fixed: RegisterSet) {
        let mut state = core::mem::take(&mut self.recolorer);
        self.list_terms(function, &mut state);
        state.steps_left = STEPS_PER_INSTRUCTION * function.instructions.len();
        // Any other register would have to be saved.
        let usable = !function.registers.callee_saved | function.frame.written | function.frame.free_to_save;
        for _ in 0..SWEEPS {
            let bundles = self.bundles.all.keys();
            if !bundles.fold(false, |has_gained, bundle| {
                self.improve(function, &mut state, bundle, usable) | has_gained
            }) {
                break;
            }
        }
        let units =
            |bundle: &super::BundleData| Some(function.class(bundle.group).units_of(bundle.register?));
        function.frame.written =
            self.bundles.all.values().filter_map(units).fold(fixed, |all, units| all | units);
        self.recolorer = state;
    }

    fn list_terms(&self, function: &MachineFunction, state: &mut Recolorer) {
        let count = self.bundles.all.len();
        let fixed = |register: Register| count as Party + Party::from(register);
        state.preferred = function.registers.classes[0].preferred;
        state.colors.clear();
        state
            .colors
            .extend(self.bundles.all.values().map(|bundle| bundle.register.unwrap_or(0)).chain(0..64));
        state.terms.clear();
        state.of_operand.clear();
        state.of_operand.resize(function.operands.len(), NOBODY);
        state.of_group.clear();
        state.of_group.resize(function.values.len(), NOBODY);
        for (bundle, data) in self.bundles.all.iter().filter(|(bundle, _)| self.may_trade(function, *bundle))
        {
            let own = bundle.as_u32();
            self.bundles.uses[data.uses.indices()]
                .iter()
                .for_each(|used| state.of_operand[used.operand as usize] = own);
            // Parts of one group that have one register may rely on that.
            let sibling = core::mem::replace(&mut state.of_group[data.group.index()], own);
            if state.colors.get(sibling as usize) == data.register.as_ref() {
                state.add_move(own, sibling);
            }
        }
        for (instruction, &form) in function.instructions.iter().zip(&function.short_forms) {
            let (mut parties, mut commutes) =
                (heapless::Vec::<Party, 4>::new(), form == ShortForm::PreferredOrTied);
            for index in instruction.operands() {
                let (operand, own) = (&function.operands[index], state.of_operand[index]);
                match operand.constraint {
                    Constraint::Fixed(register) => state.add_move(own, fixed(register)),
                    Constraint::Tied(result) => state
                        .add_move(own, state.of_operand[instruction.operands().start + usize::from(result)]),
                    _ => {
                        commutes |= parties.len() == 2 && operand.role == Role::ReusableUse;
                        parties.push(own).ok();
                    }
                }
            }
            if form != ShortForm::Indifferent
                && (1..=3).contains(&parties.len())
                && !parties.contains(&NOBODY)
            {
                let parties = [0, 1, 2].map(|at: usize| parties[at.min(parties.len() - 1)]);
                state.terms.push(Term { form, parties, commutes });
            }
        }
        for (parameter, argument) in function.edges.keys().flat_map(|edge| function.bindings(edge)) {
            let [one, other] = [parameter, argument]
                .map(|value: VirtualRegister| state.of_group[self.groups.of(value).index()]);
            state.add_move(one, other);
        }
        state.list_memberships(count);
    }

    /// Only integers have short encodings to gain.
    fn may_trade(&self, function: &MachineFunction, bundle: Bundle) -> bool {
        let data = &self.bundles.all[bundle];
        data.register.is_some()
            && function.values[data.group].class == 0
            && function.class(data.group).units == 1
    }

    /// Makes the best trade for a bundle, and says whether there was one.
    fn improve(
        &mut self,
        function: &MachineFunction,
        state: &mut Recolorer,
        bundle: Bundle,
        usable: RegisterSet,
    ) -> bool {
        let (own, mut best) = (state.colors[bundle.index()], (0, 0));
        for register in state.promising(bundle) & usable & self.bundles.all[bundle].allowed {
            if self.find_chain(function, state, bundle, own ^ register) {
                best = best.max((state.gain(own ^ register), own ^ register));
            }
        }
        let (gain, difference) = best;
        if gain <= 0 {
            return false;
        }
        if !self.find_chain(function, state, bundle, difference) {
            return false;
        }
        let intervals =
            |member: &Bundle| &self.bundles.intervals[self.bundles.all[*member].intervals.indices()];
        let units = |state: &Recolorer, member: &Bundle| RegisterSet::only(state.colors[member.index()]);
        state.chain.iter().for_each(|member| self.occupancy.give_up(intervals(member), units(state, member)));
        state.exchange(difference);
        state
            .chain
            .iter()
            .for_each(|member| self.occupancy.claim(intervals(member), units(state, member), *member));
        state
            .chain
            .iter()
            .for_each(|member| self.bundles.all[*member].register = Some(state.colors[member.index()]));
        true
    }

    /// Collects the bundles that must change between two registers if `start` does. False if any cannot.
    fn find_chain(
        &self,
        function: &MachineFunction,
        state: &mut Recolorer,
        start: Bundle,
        difference: Register,
    ) -> bool {
        let Recolorer { chain, colors, steps_left, .. } = state;
        chain.clear();
        chain.push(start);
        let mut done = 0;
        while let Some(&member) = chain.get(done) {
            let (register, intervals) = (colors[member.index()] ^ difference, self.intervals_of(member));
            *steps_left = steps_left.saturating_sub(intervals.len());
            let is_possible = *steps_left > 0
                && self.may_trade(function, member)
                && self.bundles.all[member].allowed.contains(register)
                && self.occupancy.all_holders(intervals, RegisterSet::only(register), |holder| {
                    chain.extend((!chain.contains(&holder)).then_some(holder));
                    chain.len() <= LONGEST_CHAIN
                });
            if !is_possible {
                return false;
            }
            done += 1;
        }
        true
    }
}
