//! Lets a branch to a distant label go by way of a nearer one that leads there too, if it is then shorter.
//!
//! A jump can relay any branch, and a conditional branch one that is its equal. A long conditional branch may
//! also be turned round to skip a jump, if that is no longer. Of the branches to one label, each looks only
//! at those that have been settled before it, so no circle arises.

use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol};
use embcc_base::{HashMap, SortCompactly};

use super::{Token, Vocabulary};
use crate::{Flow, Line, Listed};

/// How many of the settled branches to a label are considered as relays.
const MOST_TRIED: usize = 16;
/// A branch passes through at most this many others.
const MOST_HOPS: u8 = 3;
/// In a function with fewer instructions and labels, every branch is short.
const FEWEST_LINES: usize = 48;
/// What a branch, and each entry of a table of jumps, is taken to need while distances are estimated.
const BRANCH_BYTES: i32 = 3;
const ENTRY_BYTES: i32 = 2;

#[derive(Clone, Copy)]
struct Site {
    target: Symbol,
    is_conditional: bool,
    distance: i32,
    address: i32,
    line: usize,
    /// As it was at first.
    token: Token,
    hops: u8,
    /// The label of the branch itself.
    label: Option<Symbol>,
    /// The label of the jump that it has been split into.
    split: Option<Symbol>,
}

impl<M: Listed> Vocabulary<M> {
    pub(super) fn relay_branches(&mut self, stream: &mut Stream, lines: &mut Vec<Line<Token>>) {
        let mut sites = self.far_sites(lines);
        sites
            .sort_compactly_by_key(|site| (site.target, site.is_conditional, site.distance.abs(), site.line));
        for group in sites.chunk_by_mut(|first, second| first.target == second.target) {
            for index in 1..group.len() {
                if let (settled, [site, ..]) = group.split_at_mut(index)
                    && let Some(label) =
                        self.relay(stream, site, &mut settled[index.saturating_sub(MOST_TRIED)..])
                {
                    lines[site.line] = Line::Instruction(self.retargeted(site.token, label));
                }
            }
        }
        sites.retain(|site| site.label.or(site.split).is_some());
        if sites.is_empty() {
            return;
        }
        sites.sort_compactly_by_key(|site| site.line);
        let mut sites = sites.into_iter().peekable();
        for (index, line) in core::mem::take(lines).into_iter().enumerate() {
            let site = sites.next_if(|site| site.line == index);
            lines.extend(site.and_then(|site| site.label).map(Line::Label));
            let Some(Site { split: Some(label), token, target, .. }) = site else {
                lines.push(line);
                continue;
            };
            let after = stream.new_label();
            let [skip, jump] =
                [self.machine.opposite(self.instructions[token], after), self.machine.jump(target)]
                    .map(|instruction| Line::Instruction(self.token(instruction)));
            lines.extend([skip, Line::Label(label), jump, Line::Label(after)]);
        }
    }

    fn retargeted(&mut self, branch: Token, label: Symbol) -> Token {
        self.token(self.machine.retargeted(self.instructions[branch], label))
    }

    /// Every branch of a function, or none if it is too small for any to be long, or of unknown size.
    fn far_sites(&self, lines: &[Line<Token>]) -> Vec<Site> {
        let (mut sites, mut labels, mut address) = (Vec::new(), HashMap::default(), 0i32);
        if lines.iter().filter(|line| !matches!(line, Line::Mark(_))).nth(FEWEST_LINES).is_none() {
            return sites;
        }
        for (line, entry) in lines.iter().enumerate() {
            let bytes = match *entry {
                Line::Instruction(token) => {
                    let effects = self.effects[token];
                    if let Flow::Branch(target) | Flow::Jump(target) = effects.flow {
                        let is_conditional = matches!(effects.flow, Flow::Branch(_));
                        let (distance, hops, label, split) = Default::default();
                        sites.push(Site {
                            target,
                            is_conditional,
                            distance,
                            address,
                            line,
                            token,
                            hops,
                            label,
                            split,
                        });
                        BRANCH_BYTES
                    } else {
                        (effects.bytes + effects.literal_bytes / 2).into()
                    }
                }
                Line::Label(label) => {
                    labels.insert(label, address);
                    0
                }
                Line::Mark(_) => 0,
                Line::Table(ref table) => ENTRY_BYTES * table.1.len() as i32,
                Line::Assembly(_) => return Vec::new(),
            };
            address = address.saturating_add(bytes);
        }
        sites.retain_mut(|site| {
            labels.get(&site.target).map(|to| site.distance = to - site.address).is_some()
        });
        sites
    }

    /// The label of the best relay for `site`, if any makes it shorter.
    fn relay(&self, stream: &mut Stream, site: &mut Site, settled: &mut [Site]) -> Option<Symbol> {
        let bytes = |token: Token, distance| self.machine.branch_bytes(&self.instructions[token], distance);
        let own = bytes(site.token, site.distance);
        if own <= 2 {
            return None;
        }
        let serves_whole = |other: &Site| {
            !other.is_conditional
                || other.token == site.token && self.machine.can_repeat(&self.instructions[site.token])
        };
        let can_split = |other: &Site| {
            let jump = self.machine.branch_bytes(&self.machine.jump(other.target), other.distance);
            other.hops == 0 && bytes(other.token, 4) + jump <= bytes(other.token, other.distance)
        };
        let relays = settled
            .iter_mut()
            .filter(|other| other.hops < MOST_HOPS && (serves_whole(other) || can_split(other)));
        let cost = |other: &Site| bytes(site.token, other.address - site.address);
        let relay = relays.filter(|other| cost(other) < own).min_by_key(|other| {
            (cost(other), other.hops, !serves_whole(other), other.address.abs_diff(site.address))
        })?;
        site.hops = relay.hops + 1;
        let label = if serves_whole(relay) { &mut relay.label } else { &mut relay.split };
        Some(*label.get_or_insert_with(|| stream.new_label()))
    }
}
