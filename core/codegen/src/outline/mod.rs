//! Outlining: a run of instructions that stands in several places of a unit is kept once, as a routine.
//!
//! The unit's functions are held as [listings](crate::Listing) in which equal instructions are one [`Token`].
//! A round lays them end to end ([`survey`]), chooses the repeats that save most ([`repeats`]), and puts calls
//! in their place ([`routines`]). A further round finds the repeats that those calls are part of. Marks for
//! the debugger are passed over, so `-g` changes nothing.

mod relays;
mod repeats;
mod routines;
mod survey;

use alloc::boxed::Box;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_asm::Symbol;
use embcc_base::{HashMap, define_id};
use embcc_ir::Module;

use self::survey::Survey;
use crate::output::{Heading, Output};
use crate::{Code, Effects, Line, Listed, Listing, Pass};

const ROUNDS: usize = 2;

define_id! {
    /// Stands for all instructions that are equal.
    struct Token, "token"
}

/// A function that waits for the end of its unit.
struct Held {
    heading: Heading,
    listing: Listing<Token>,
    /// The labels that a computed jump may lead to.
    taken_labels: Vec<Symbol>,
    /// Whether any of its calls has arguments on the stack.
    passes_on_stack: bool,
    /// False if a call in it may return twice or may be dropped, or if the program keeps registers for itself.
    may_share: bool,
    /// The routines that are written after it, near most of their callers.
    routines: Vec<(Heading, Listing<Token>)>,
}

/// The instructions that tokens stand for.
struct Vocabulary<M: Listed> {
    machine: M,
    tokens: HashMap<M::Instruction, Token>,
    instructions: PrimaryMap<Token, M::Instruction>,
    effects: PrimaryMap<Token, Effects>,
}

impl<M: Listed> Vocabulary<M> {
    fn token(&mut self, instruction: M::Instruction) -> Token {
        *self.tokens.entry(instruction).or_insert_with(|| {
            self.effects.push(self.machine.effects(&instruction));
            self.instructions.push(instruction)
        })
    }
}

struct Shelf<M: Listed> {
    vocabulary: Vocabulary<M>,
    functions: Vec<Held>,
    routine_count: u32,
}

/// Holds functions back until all of a unit's are known.
pub struct Outliner<Op>(pub(crate) Box<dyn Hold<Op>>);

impl<Op> Outliner<Op> {
    /// The outliner for a unit of `machine`.
    pub fn new(machine: impl Listed<Op = Op>) -> Self {
        let (tokens, instructions, effects) = Default::default();
        let vocabulary = Vocabulary { machine, tokens, instructions, effects };
        Self(Box::new(Shelf { vocabulary, functions: Vec::new(), routine_count: 0 }))
    }
}

pub(crate) trait Hold<Op>: Send {
    fn add(&mut self, output: &mut Output, module: &Module, code: &Code<Op>);

    /// Outlines, and writes everything.
    fn finish(self: Box<Self>, output: &mut Output, module: &Module);
}

impl<M: Listed> Hold<M::Op> for Shelf<M> {
    fn add(&mut self, output: &mut Output, module: &Module, code: &Code<M::Op>) {
        let (machine, function) = (self.vocabulary.machine, &code.function);
        let mut lines = Vec::new();
        let mut emitter = output.emitter(&machine, module, function);
        emitter.start(|_, label| lines.push(Line::Mark(label)));
        let Listing { lines: body, prologue, saves_link, may_join } = machine.list(&mut emitter, code);
        let taken_labels = function.labels.iter().map(|(_, id)| emitter.symbol(*id)).collect();
        let prologue = prologue + lines.len();
        // Its calls may come to be made from a routine with a frame of its own.
        let mut usage = emitter.describe();
        usage.bytes += if function.frame.makes_calls { machine.stack_align() } else { 0 };
        lines.extend(body.into_iter().map(|line| line.map(|instruction| self.vocabulary.token(instruction))));
        self.functions.push(Held {
            heading: emitter.into_heading(),
            listing: Listing { lines, prologue, saves_link, may_join },
            taken_labels,
            passes_on_stack: function.frame.outgoing_bytes > 0,
            may_share: !function.frame.returns_twice
                && !function.frame.has_optional_call
                && module.reserved_registers == 0,
            routines: Vec::new(),
        });
        output.usages.push(usage);
    }

    fn finish(mut self: Box<Self>, output: &mut Output, module: &Module) {
        for _ in 0..if output.options.runs(Pass::Outline) { ROUNDS } else { 0 } {
            let survey = Survey::of(&self.functions, &self.vocabulary.effects);
            let prices = self.prices(output);
            let repeats = repeats::choose(&survey, &self.vocabulary.effects, prices);
            if repeats.is_empty() {
                break;
            }
            self.outline(output, &survey, &repeats);
        }
        if output.options.runs(Pass::Relays) {
            // A branch that turns out to be very long may be made with a call.
            for held in self.functions.iter_mut().filter(|held| held.may_share && held.listing.saves_link) {
                self.vocabulary.relay_branches(&mut output.stream, &mut held.listing.lines);
            }
        }
        self.write(output, module);
    }
}

impl<M: Listed> Shelf<M> {
    fn prices(&self, output: &mut Output) -> repeats::Prices {
        let machine = &self.vocabulary.machine;
        let [call, plain_return] = [machine.call(output.stream.new_label()), machine.plain_return()]
            .map(|instruction| machine.effects(&instruction).bytes.into());
        repeats::Prices { call, plain_return, transfers: machine.transfers() }
    }

    /// Neighbours in one section are written in one piece if they may be.
    fn write(self, output: &mut Output, module: &Module) {
        let Vocabulary { machine, instructions, .. } = self.vocabulary;
        let shares = !output.options.function_sections && output.options.runs(Pass::SharePools);
        let joins = |heading: &Heading, listing: &Listing<Token>| {
            shares && listing.may_join && heading.align == machine.code_align(&heading.options)
        };
        let all = self
            .functions
            .into_iter()
            .flat_map(|held| core::iter::once((held.heading, held.listing)).chain(held.routines));
        let mut all = all.map(|(heading, listing)| (joins(&heading, &listing), heading, listing)).peekable();
        while let Some(first) = all.next() {
            let mut piece = alloc::vec![first];
            while let Some(next) = all.next_if(|next| piece[0].0 && next.0) {
                piece.push(next);
            }
            output.enter_section(module, &piece[0].1);
            let (mut lines, mut ends) = (Vec::new(), Vec::new());
            for (_, heading, listing) in piece {
                output.declare(module, &heading);
                let end = output.stream.new_label();
                lines.push(Line::Mark(heading.symbol));
                lines.extend(listing.lines);
                lines.push(Line::Mark(end));
                ends.push((heading, end));
            }
            let lines = lines.into_iter().map(|line| line.map(|token| instructions[token]));
            machine.write(&mut output.stream, lines);
            ends.into_iter().for_each(|(heading, end)| output.close(module, heading, end));
        }
    }
}
