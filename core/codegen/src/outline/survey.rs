//! Lays a unit's instructions end to end, and finds at each what a call there would destroy.
//!
//! No repeat may hold a label, a branch or an instruction that must stay, so each of those is a barrier.
//! Liveness is needed only for the few things of [`Linkage`], which fit a byte.

use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_asm::Symbol;

use super::{Held, Token};
use crate::{Bond, Effects, Flow, Line, Linkage};

/// Liveness that has not settled after so many sweeps is taken to be total.
const MOST_SWEEPS: usize = 8;

/// Where one instruction stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    pub function: u32,
    pub line: u32,
    /// About how many bytes of the unit's code precede it.
    pub address: u32,
    /// What is live just before it.
    pub live: Linkage,
    /// Whether it is a jump that leaves the function, or a return.
    pub leaves: bool,
    pub passes_on_stack: bool,
}

#[derive(Default)]
pub(super) struct Survey {
    /// None is a barrier, and so is the last.
    pub tokens: Vec<PackedOption<Token>>,
    pub sites: Vec<Site>,
    /// Where each function ends.
    pub ends: Vec<u32>,
}

struct Liveness<'a> {
    effects: &'a PrimaryMap<Token, Effects>,
    /// None for a symbol that is no label of a function.
    at_labels: SecondaryMap<Symbol, Option<Linkage>>,
    /// Before each line of the function in hand.
    at_lines: Vec<Linkage>,
}

impl Survey {
    pub fn of(functions: &[Held], effects: &PrimaryMap<Token, Effects>) -> Self {
        let mut liveness = Liveness { effects, at_labels: SecondaryMap::new(), at_lines: Vec::new() };
        let (mut survey, mut address) = (Self::default(), 0u32);
        for (index, held) in (0..).zip(functions) {
            liveness.compute(held);
            for (line, entry) in held.listing.lines.iter().enumerate() {
                let token = match *entry {
                    Line::Instruction(token) => token,
                    Line::Mark(_) => continue,
                    _ => {
                        survey.add_barrier();
                        continue;
                    }
                };
                let Effects { bytes, flow, bond, .. } = effects[token];
                let leaves = liveness.leaves(flow);
                let is_free = held.may_share && line >= held.listing.prologue && bond != Bond::Place;
                let may_move = is_free && (leaves || matches!(flow, Flow::Next | Flow::Call));
                if may_move {
                    let (live, passes_on_stack) = (liveness.at_lines[line], held.passes_on_stack);
                    let line = line as u32;
                    survey.tokens.push(token.into());
                    survey.sites.push(Site { function: index, line, address, live, leaves, passes_on_stack });
                }
                if leaves || !may_move {
                    survey.add_barrier();
                }
                address = address.saturating_add(bytes.into());
            }
            survey.add_barrier();
            survey.ends.push(address);
        }
        survey
    }

    fn add_barrier(&mut self) {
        if self.tokens.last().is_some_and(PackedOption::is_some) {
            self.tokens.push(None.into());
            self.sites.push(Site::default());
        }
    }
}

impl Liveness<'_> {
    fn leaves(&self, flow: Flow) -> bool {
        match flow {
            Flow::Jump(target) => self.at_labels[target].is_none(),
            _ => flow == Flow::Leave,
        }
    }

    fn compute(&mut self, held: &Held) {
        for line in &held.listing.lines {
            if let Line::Label(label) = *line {
                self.at_labels[label] = Some(Linkage::empty());
            }
        }
        self.at_lines.resize(held.listing.lines.len(), Linkage::empty());
        if (0..MOST_SWEEPS).all(|_| self.sweep(held)) {
            self.at_lines.fill(Linkage::all());
        }
    }

    fn at_any(&self, labels: &[Symbol]) -> Linkage {
        labels.iter().filter_map(|label| self.at_labels[*label]).collect()
    }

    /// Goes through a function backwards, and says whether more became live at any label.
    fn sweep(&mut self, held: &Held) -> bool {
        // Even a function that never returns must show a debugger its caller.
        let always = if held.listing.saves_link { Linkage::empty() } else { Linkage::LINK };
        let (mut live, mut has_grown) = (always, false);
        for (index, line) in held.listing.lines.iter().enumerate().rev() {
            match line {
                Line::Instruction(token) => {
                    let Effects { flow, reads, destroys, .. } = self.effects[*token];
                    let after = match flow {
                        Flow::Next | Flow::Call => live,
                        Flow::Branch(target) => live | self.at_labels[target].unwrap_or(Linkage::all()),
                        Flow::Jump(target) => self.at_labels[target].unwrap_or(Linkage::LINK),
                        Flow::Leave => Linkage::empty(),
                        Flow::Computed => self.at_any(&held.taken_labels),
                    };
                    live = (after - destroys) | reads | always;
                }
                Line::Label(label) => has_grown |= self.at_labels[*label].replace(live) != Some(live),
                Line::Mark(_) => {}
                Line::Assembly(_) => live = Linkage::all(),
                Line::Table(table) => live = self.at_any(&table.1) | self.effects[table.0].reads | always,
            }
            self.at_lines[index] = live;
        }
        has_grown
    }
}
