//! Places a function's literal pools and sizes its branches, each of which moves the other.
//!
//! A round places the pools for the present sizes and then lengthens whatever does not reach. Sizes only grow, so
//! the rounds end, and after a few a margin that doubles each time makes them end soon.
//!
//! A pool goes as late as its loads allow, so that they share the most: after the last unconditional jump that
//! keeps every load short, else after any jump in reach, else behind a branch of its own. Thumb-2 can also
//! load from an earlier pool, which costs less than another entry.

use alloc::vec::Vec;
use core::ops::Range;

use super::branch::Route;
use super::{Body, Item, ItemKind};
use crate::isa::pool::Literal;
use crate::isa::select::{Setting, select};
use crate::isa::{Condition, Features, Mnemonic, Operand};

const PATIENT_ROUNDS: u32 = 12;
/// How far past its own start a 16-bit `ldr` or a `vldr` finds a word.
const SHORT_REACH: u32 = 1024;
const LONG_REACH: u32 = 4096;
/// What may come between the last instruction and a pool: a branch, and padding.
const POOL_PREFIX: u32 = 6;

#[derive(Default)]
pub(super) struct Pools {
    pub entries: Vec<Entry>,
    pub placed: Vec<Pool>,
    /// The last entry made for each literal. Taking entries back leaves it stale.
    latest: Vec<usize>,
}

pub(super) struct Entry {
    pub literal: Literal,
    /// From the start of its pool until that is placed.
    address: u32,
}

pub(super) struct Pool {
    /// The item that follows it.
    pub before: usize,
    pub entries: Range<usize>,
    pub needs_branch: bool,
}

/// A place between items where a pool may go.
#[derive(Clone, Copy)]
struct Site {
    before: usize,
    address: u32,
    entries: usize,
    follows_jump: bool,
}

impl Item {
    /// How far away its literal may be: for the shortest encoding, and at all.
    fn literal_reach(&self, features: Features) -> (u32, u32) {
        match self.instruction.operands[0] {
            Operand::Register(register)
                if self.instruction.mnemonic == Mnemonic::Ldr && features.contains(Features::THUMB2) =>
            {
                (if register.is_low() { SHORT_REACH } else { LONG_REACH }, LONG_REACH)
            }
            _ => (SHORT_REACH, SHORT_REACH),
        }
    }

    fn never_falls_through(&self) -> bool {
        self.instruction.condition == Condition::Always && self.instruction.is_jump()
    }
}

impl Pools {
    fn waiting(&self) -> Range<usize> {
        self.placed.last().map_or(0, |pool| pool.entries.end)..self.entries.len()
    }

    /// The entry that a load uses; a new one unless a waiting one or a placed one in reach will do.
    fn entry_for(&mut self, item: &Item, number: usize, features: Features) -> usize {
        let (literal, waiting, known) = (Literal::of(&item.instruction), self.waiting(), self.latest[number]);
        let is_behind_in_reach = |entry: &Entry| {
            features.contains(Features::THUMB2)
                && item.address - entry.address + 8 <= item.literal_reach(features).1
        };
        match self.entries.get(known) {
            Some(entry)
                if entry.literal == literal && (waiting.contains(&known) || is_behind_in_reach(entry)) =>
            {
                known
            }
            _ => {
                let address = self.entries[waiting]
                    .last()
                    .map_or(0, |last| last.address + u32::from(last.literal.size));
                self.latest[number] = self.entries.len();
                self.entries.push(Entry { literal, address });
                self.latest[number]
            }
        }
    }

    /// Places the entries that were waiting at `site`, and gives the address after them.
    fn place(&mut self, site: Site) -> u32 {
        self.entries.truncate(site.entries);
        let (entries, mut end) = (self.waiting(), site.address);
        if !entries.is_empty() {
            let start = site.address + if site.follows_jump { 2 } else { POOL_PREFIX };
            for entry in &mut self.entries[entries.clone()] {
                entry.address += start;
                end = entry.address + u32::from(entry.literal.size);
            }
            self.placed.push(Pool { before: site.before, entries, needs_branch: !site.follows_jump });
        }
        end
    }
}

impl Body {
    /// Gives every item its size, and says whether a branch needs `bl`.
    pub(super) fn settle(&mut self, features: Features) -> bool {
        for item in &mut self.items {
            let setting = Setting { features, is_in_block: item.is_in_block };
            let labelled = || self.labels.get(&item.instruction.value.symbol.expand()?).copied();
            item.size = match &mut item.kind {
                ItemKind::Plain(encoding) => {
                    *encoding = select(&mut item.instruction, setting);
                    encoding
                        .filter(|encoding| encoding.fields.fixup.is_none())
                        .map_or(4, |encoding| encoding.row.size.into())
                }
                ItemKind::Branch(target) => {
                    *target = labelled();
                    2
                }
                ItemKind::Relay { target, .. } => {
                    *target = labelled();
                    0
                }
                ItemKind::Load { .. } => crate::isa::size(&item.instruction, features).map_or(4, u32::from),
                ItemKind::Label(_) => 0,
                ItemKind::Assembly(index) => {
                    let statements = self.texts[*index].0.split(|byte| b"\n;".contains(byte));
                    4 * statements.filter(|statement| !statement.trim_ascii().is_empty()).count() as u32
                }
                ItemKind::Table { cases, .. } => table_size(cases.len(), false, features),
            };
        }
        let mut round = 0u32;
        loop {
            self.place_pools(features);
            let margin = round.checked_sub(PATIENT_ROUNDS).map_or(0, |doublings| 2 << doublings.min(32));
            if let Some(needs_call) = self.lengthen(features, margin) {
                return needs_call;
            }
            round += 1;
        }
    }

    /// Gives every item its address, and every load its entry.
    fn place_pools(&mut self, features: Features) {
        let pools = &mut self.pools;
        pools.entries.clear();
        pools.placed.clear();
        pools.latest.resize(self.literal_numbers.len(), usize::MAX);
        let (mut index, mut address) = (0, 0);
        // The latest start of the waiting pool that keeps its loads short, and that keeps them in reach.
        let (mut wanted, mut needed) = (u32::MAX, u32::MAX);
        let (mut last_site, mut last_jump) = (None, None);
        while index < self.items.len() {
            if !self.items[index].is_attached && !pools.waiting().is_empty() {
                let follows_jump = self.items[index - 1].never_falls_through();
                last_site = Some(Site { before: index, address, entries: pools.entries.len(), follows_jump });
                last_jump = last_site.filter(|_| follows_jump).or(last_jump);
            }
            let item = &mut self.items[index];
            item.address = address;
            if let ItemKind::Load { literal, .. } = item.kind {
                let entry = pools.entry_for(item, literal as usize, features);
                item.kind = ItemKind::Load { literal, entry: entry as u32 };
                if pools.waiting().contains(&entry) {
                    let (short, long) = item.literal_reach(features);
                    let latest = |reach: u32| (address + reach).saturating_sub(pools.entries[entry].address);
                    (wanted, needed) = (wanted.min(latest(short)), needed.min(latest(long)));
                }
            }
            (index, address) = (index + 1, address + item.size);
            let site = match address + POOL_PREFIX {
                start if start > needed => last_jump.or(last_site),
                start if start > wanted => last_jump,
                _ => None,
            };
            if let Some(site) = site {
                (index, address) = (site.before, pools.place(site));
                (wanted, needed, last_site, last_jump) = (u32::MAX, u32::MAX, None, None);
            }
        }
        pools.place(Site { before: index, address, entries: pools.entries.len(), follows_jump: true });
    }

    fn distance(&self, from: u32, target: Option<u32>) -> Option<i64> {
        Some(i64::from(self.items[target? as usize].address) - i64::from(from))
    }

    pub(super) fn route(&self, item: &Item, target: Option<u32>, features: Features) -> Route {
        Route::find(&item.instruction, self.distance(item.address, target), features)
    }

    /// Lengthens what does not reach. If all does, says whether a branch needs `bl`.
    fn lengthen(&mut self, features: Features, margin: i64) -> Option<bool> {
        let (mut has_grown, mut needs_call) = (false, false);
        for index in 0..self.items.len() {
            let item = &self.items[index];
            let size = match item.kind {
                ItemKind::Relay { .. } if item.size == 0 => continue,
                ItemKind::Branch(target) | ItemKind::Relay { target, .. } => {
                    let distance = self.distance(item.address, target);
                    let distance =
                        distance.map(|distance| distance + if distance > 0 { margin } else { -margin });
                    let route = Route::find(&item.instruction, distance, features);
                    needs_call |= route.calls;
                    route.size
                }
                ItemKind::Load { entry, .. } => {
                    let distance = self.pools.entries[entry as usize].address.wrapping_sub(item.address);
                    if distance > SHORT_REACH || margin > 0 && features.contains(Features::THUMB2) {
                        4
                    } else {
                        2
                    }
                }
                ItemKind::Table { ref cases, has_halfwords } => {
                    let cases = cases.clone();
                    has_grown |= self.lengthen_table(index, cases, has_halfwords, features);
                    continue;
                }
                _ => continue,
            };
            has_grown |= size > item.size;
            self.items[index].size = size.max(item.size);
        }
        (!has_grown).then_some(needs_call)
    }

    /// Gives a table halfwords or puts its relays to use; false if it needs neither.
    fn lengthen_table(
        &mut self,
        index: usize,
        cases: Range<usize>,
        has_halfwords: bool,
        features: Features,
    ) -> bool {
        let entries_start = self.items[index].address + table_size(0, has_halfwords, features);
        let (mut has_grown, mut needs_halfwords) = (false, false);
        for case in cases.clone() {
            let relay = self.cases[case];
            let ItemKind::Relay { target, .. } = self.items[relay].kind else { continue };
            let is_used = self.items[relay].size > 0;
            match self.distance(entries_start, if is_used { Some(relay as u32) } else { target }) {
                Some(0..=510) => {}
                Some(0..=131_070) => needs_halfwords = true,
                _ if is_used => needs_halfwords = true,
                _ => (self.items[relay].size, has_grown) = (2, true),
            }
        }
        if needs_halfwords && !has_halfwords {
            self.items[index].size = table_size(cases.len(), true, features);
            (self.items[index].kind, has_grown) = (ItemKind::Table { cases, has_halfwords: true }, true);
        }
        has_grown
    }
}

/// The size of a table with the instructions that jump through it.
fn table_size(cases: usize, has_halfwords: bool, features: Features) -> u32 {
    let code = if features.contains(Features::THUMB2) { 4 } else { 8 + 2 * u32::from(has_halfwords) };
    code + (cases as u32 * (1 + u32::from(has_halfwords))).next_multiple_of(2)
}
