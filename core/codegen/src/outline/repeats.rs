//! Finds the runs of tokens that repeat, and chooses among them.
//!
//! All places are sorted by their first token, each group of equals by its second, and so on up to
//! [`LONGEST`]; every group is a candidate. The one that promises most is then weighed against what has been
//! taken so far, and is either taken too or put back with its true worth.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use cranelift_entity::PrimaryMap;

use super::Token;
use super::survey::Survey;
use crate::{Bond, Effects, Flow, Linkage, RegisterSet, Transfers};

/// The most instructions in a routine, which keeps the work linear.
const LONGEST: u32 = 48;
/// The size of a call or a jump within [`Transfers::near_reach`].
const NEAR_BYTES: i64 = 2;

/// Sizes in bytes.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    pub call: i64,
    pub plain_return: i64,
    pub transfers: Transfers,
}

/// How a routine is entered and left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// It is called, and a return is added.
    Plain,
    /// It is called, and ends in its only call, which becomes a jump.
    Thunk,
    /// It is called, and saves the link register and this one around its own calls.
    Framed(u8),
    /// It is jumped to, and leaves its user's frame as that would have.
    Tail,
}

/// A run that is to become a routine.
pub(super) struct Repeat {
    pub shape: Shape,
    pub length: usize,
    /// Indices into the survey, ascending.
    pub starts: Vec<u32>,
    /// The function after which it is written.
    pub home: u32,
}

/// The places at some range of the sorted list, which agree for `length` tokens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// No less than the bytes that it saves.
    promise: i64,
    length: u32,
    first: Reverse<u32>,
    end: u32,
}

struct Chooser<'a> {
    survey: &'a Survey,
    effects: &'a PrimaryMap<Token, Effects>,
    prices: Prices,
    sorted: Vec<u32>,
    taken: Vec<bool>,
    /// The places of the candidate being weighed that can still be used.
    starts: Vec<u32>,
}

pub(super) fn choose(survey: &Survey, effects: &PrimaryMap<Token, Effects>, prices: Prices) -> Vec<Repeat> {
    let sorted = (0..).zip(&survey.tokens).filter(|(_, token)| token.is_some()).map(|(at, _)| at).collect();
    let taken = alloc::vec![false; survey.tokens.len()];
    let mut chooser = Chooser { survey, effects, prices, sorted, taken, starts: Vec::new() };
    let (mut candidates, mut repeats) = (chooser.candidates(), Vec::new());
    while let Some(candidate) = candidates.pop() {
        let Some((saving, shape, home)) = chooser.weigh(candidate) else { continue };
        if candidates.peek().is_some_and(|next| next.promise > saving) {
            candidates.push(Candidate { promise: saving, ..candidate });
            continue;
        }
        let length = candidate.length as usize;
        chooser.starts.iter().for_each(|start| chooser.taken[*start as usize..][..length].fill(true));
        repeats.push(Repeat { shape, length, starts: chooser.starts.clone(), home });
    }
    repeats
}

/// What an instruction costs in each place: half of a literal, since its function may need that anyway.
fn weight(effects: &Effects) -> i64 {
    i64::from(effects.bytes + effects.literal_bytes / 2)
}

impl Chooser<'_> {
    fn candidates(&mut self) -> BinaryHeap<Candidate> {
        let cheapest_call = if self.prices.transfers.near_reach > 0 { NEAR_BYTES } else { self.prices.call };
        let (mut candidates, mut groups) = (Vec::new(), alloc::vec![(0, self.sorted.len() as u32, 0, 0)]);
        while let Some((mut first, end, length, bytes)) = groups.pop() {
            let next_token = |start: &u32| self.survey.tokens[(start + length) as usize];
            let group = &mut self.sorted[first as usize..end as usize];
            group.sort_unstable_by_key(|start| (next_token(start), *start));
            for equals in group.chunk_by(|one, other| next_token(one) == next_token(other)) {
                let (count, end) = (equals.len() as i64, first + equals.len() as u32);
                if let Some(token) = next_token(&equals[0]).expand().filter(|_| count > 1) {
                    let (length, bytes) = (length + 1, bytes + weight(&self.effects[token]));
                    let promise = count * (bytes - cheapest_call) - bytes;
                    candidates.extend((promise > 0).then_some(Candidate {
                        promise,
                        length,
                        first: Reverse(first),
                        end,
                    }));
                    groups.extend((length < LONGEST).then_some((first, end, length, bytes)));
                }
                first = end;
            }
        }
        candidates.into()
    }

    fn run_at(&self, start: u32, length: u32) -> impl Iterator<Item = &Effects> + Clone {
        let tokens = &self.survey.tokens[start as usize..(start + length) as usize];
        tokens.iter().filter_map(|token| Some(&self.effects[token.expand()?]))
    }

    /// The shape of the routine for a run, with the bytes that this adds to it.
    fn shape(&self, start: u32, length: u32) -> Option<(Shape, i64)> {
        if self.survey.sites[(start + length - 1) as usize].leaves {
            return Some((Shape::Tail, 0));
        }
        let (run, Prices { plain_return, transfers, .. }) = (self.run_at(start, length), self.prices);
        let bond = run.clone().map(|effects| effects.bond).max()?;
        match run.clone().position(|effects| effects.flow == Flow::Call) {
            _ if bond > Bond::Stack => None,
            None => Some((Shape::Plain, plain_return)),
            Some(first_call) if first_call as u32 == length - 1 && transfers.has_far_jump => {
                Some((Shape::Thunk, 0))
            }
            Some(_) => {
                let written = run.fold(RegisterSet::EMPTY, |all, effects| all | effects.writes);
                let companion = (transfers.companions & !written).next().filter(|_| bond == Bond::None)?;
                Some((Shape::Framed(companion), transfers.frame_bytes.into()))
            }
        }
    }

    /// Leaves in `starts` the places where a candidate pays. Gives what it saves, its shape and its home.
    fn weigh(&mut self, Candidate { length, first, end, .. }: Candidate) -> Option<(i64, Shape, u32)> {
        let (sites, Prices { call, transfers, .. }) = (&self.survey.sites, self.prices);
        let places = &self.sorted[first.0 as usize..end as usize];
        self.starts.clear();
        self.starts.extend(
            places.iter().filter(|start| !self.taken[**start as usize..][..length as usize].contains(&true)),
        );
        let sample = *self.starts.get(1)?;
        let (shape, added) = self.shape(sample, length)?;
        let keeps_link = shape == Shape::Tail && transfers.has_far_jump;
        let destroyed = if keeps_link { !Linkage::LINK } else { Linkage::all() };
        let mut free_from = 0;
        self.starts.sort_unstable();
        self.starts.retain(|&start| {
            let site = sites[start as usize];
            let moves_arguments = site.passes_on_stack && matches!(shape, Shape::Framed(_));
            let is_possible = start >= free_from && !site.live.intersects(destroyed) && !moves_arguments;
            free_from = if is_possible { start + length } else { free_from };
            is_possible
        });
        let home = sites[*self.starts.get(self.starts.len().checked_sub(1)? / 2)? as usize].function;
        let run = self.run_at(sample, length);
        let bytes: i64 = run.clone().map(weight).sum();
        let own: i64 = run.clone().map(|effects| i64::from(effects.bytes + effects.literal_bytes)).sum();
        let padding = run.clone().any(|effects| effects.literal_bytes > 0);
        drop(run);
        let saving_at = |start: &u32| {
            let distance = sites[*start as usize].address.abs_diff(self.survey.ends[home as usize]);
            bytes - if distance < transfers.near_reach { NEAR_BYTES } else { call }
        };
        self.starts.retain(|start| saving_at(start) > 0);
        let saving = self.starts.iter().map(saving_at).sum::<i64>() - own - added - i64::from(padding);
        (saving > 0).then_some((saving, shape, home))
    }
}
