//! Makes a routine of each chosen repeat, and puts a call or a jump in each of its places.
//!
//! For a debugger, a routine has the source lines of its first place. One that is jumped to runs in its
//! user's frame. All its users leave in the same way, so the first one's rules describe that frame.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::description::{Frame, Traits};
use embcc_asm::{Stream, Symbol};

use super::repeats::{Repeat, Shape};
use super::survey::Survey;
use super::{Shelf, Token};
use crate::debug::Trace;
use crate::output::{Heading, Output};
use crate::{Bond, Line, Listed, Listing, Site, Unwind};

/// The lines of a function from `first` to `last`, and what stands for them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Replacement {
    function: u32,
    first: u32,
    last: u32,
    token: Token,
}

/// A routine in the making.
struct Draft<'a> {
    stream: &'a mut Stream,
    lines: Vec<Line<Token>>,
    trace: Option<Trace>,
}

impl Draft<'_> {
    /// Says that from here on these rules hold. A routine serves many lines, so it has none.
    fn note(&mut self, rules: impl IntoIterator<Item = Unwind>) {
        let Some(trace) = &mut self.trace else { return };
        let label = self.stream.new_label();
        self.lines.push(Line::Mark(trace.own(label, self.stream)));
        trace.rows.extend(trace.rows.is_empty().then_some((label, Site::default())));
        trace.unwinding.extend(rules.into_iter().map(|rule| (label, rule)));
    }

    /// Takes over what `host` says after the mark `from` up to the mark `to`. Its rules' marks ascend, and
    /// no other mark is above that of a later rule.
    fn copy_notes(&mut self, host: &Trace, from: Option<Symbol>, to: Symbol, shape: Shape) {
        let [first, end] =
            [from, Some(to)].map(|mark| host.unwinding.partition_point(|(label, _)| Some(*label) <= mark));
        let rules = if shape == Shape::Tail { &host.unwinding[first..end] } else { &[] };
        self.note(rules.iter().map(|(_, rule)| *rule));
    }
}

fn as_mark(line: &Line<Token>) -> Option<Symbol> {
    if let Line::Mark(label) = *line { Some(label) } else { None }
}

impl<M: Listed> Shelf<M> {
    pub(super) fn outline(&mut self, output: &mut Output, survey: &Survey, repeats: &[Repeat]) {
        let (machine, mut replacements) = (self.vocabulary.machine, Vec::new());
        for repeat in repeats {
            let symbol = output.stream.symbol(name(self.routine_count).as_bytes());
            let call = machine.call(symbol);
            let jumps = repeat.shape == Shape::Tail && machine.transfers().has_far_jump;
            let token = self.vocabulary.token(if jumps { machine.jump_for(call) } else { call });
            // A routine may read its user's frame, and write any register.
            self.vocabulary.effects[token].bond =
                if repeat.shape == Shape::Tail { Bond::Place } else { Bond::Stack };
            let first = replacements.len();
            replacements.extend(repeat.starts.iter().map(|&start| {
                let [first, last] = [0, repeat.length - 1].map(|index| survey.sites[start as usize + index]);
                Replacement { function: first.function, first: first.line, last: last.line, token }
            }));
            let routine = self.routine(&mut output.stream, symbol, repeat.shape, replacements[first]);
            self.functions[repeat.home as usize].routines.push(routine);
            self.routine_count += 1;
        }
        replacements.sort_unstable();
        for own in replacements.chunk_by(|first, second| first.function == second.function) {
            let held = &mut self.functions[own[0].function as usize];
            if let Some(trace) = &mut held.heading.trace {
                let runs =
                    own.iter().flat_map(|run| &held.listing.lines[run.first as usize..run.last as usize]);
                trace.displaced.extend(runs.filter_map(as_mark));
            }
            replace(&mut held.listing.lines, own);
        }
    }

    fn routine(
        &mut self,
        stream: &mut Stream,
        symbol: Symbol,
        shape: Shape,
        model: Replacement,
    ) -> (Heading, Listing<Token>) {
        let (host, vocabulary) = (&self.functions[model.function as usize], &mut self.vocabulary);
        let (machine, host_trace) = (vocabulary.machine, host.heading.trace.as_ref());
        let bytes = if matches!(shape, Shape::Framed(_)) { machine.stack_align() } else { 0 };
        stream.describe_function(symbol, Frame { bytes, traits: Traits::ROUTINE, ..Frame::default() });
        let mut draft = Draft {
            stream,
            lines: Vec::new(),
            trace: host_trace.map(|host| Trace {
                source: host.source.as_ref().map(|_| Default::default()),
                ..Trace::default()
            }),
        };
        let (before, run) = host.listing.lines[..=model.last as usize].split_at(model.first as usize);
        let mut last_mark = None;
        let mut pass_mark = |draft: &mut Draft<'_>, mark: Symbol| {
            let highest = mark.max(last_mark.unwrap_or(mark));
            host_trace.inspect(|trace| draft.copy_notes(trace, last_mark.replace(highest), highest, shape));
        };
        host_trace
            .and_then(|_| before.iter().filter_map(as_mark).max())
            .inspect(|mark| pass_mark(&mut draft, *mark));
        let [start, end] = match shape {
            Shape::Framed(companion) => machine.routine_frame(companion),
            Shape::Plain => [Vec::new(), alloc::vec![(machine.plain_return(), Vec::new())]],
            Shape::Thunk | Shape::Tail => Default::default(),
        }
        .map(|steps| {
            Vec::from_iter(
                steps.into_iter().map(|(instruction, rules)| (vocabulary.token(instruction), rules)),
            )
        });
        let add_all = |draft: &mut Draft<'_>, steps: Vec<(Token, Vec<Unwind>)>| {
            for (token, rules) in steps {
                draft.lines.push(Line::Instruction(token));
                draft.note(rules);
            }
        };
        add_all(&mut draft, start);
        for line in run {
            match *line {
                Line::Instruction(token) => draft.lines.push(Line::Instruction(token)),
                _ => as_mark(line).into_iter().for_each(|mark| pass_mark(&mut draft, mark)),
            }
        }
        if let (Shape::Thunk, Some(Line::Instruction(call))) = (shape, draft.lines.last_mut()) {
            *call = vocabulary.token(machine.jump_for(vocabulary.instructions[*call]));
        }
        add_all(&mut draft, end);
        let heading = Heading {
            id: None,
            name: name(self.routine_count).into_bytes(),
            symbol,
            align: machine.code_align(&host.heading.options),
            tables: Vec::new(),
            trace: draft.trace,
            ..host.heading
        };
        (heading, Listing { lines: draft.lines, may_join: true, ..Listing::default() })
    }
}

/// No name in C has a dot.
fn name(number: u32) -> alloc::string::String {
    format!("__outlined.{number}")
}

/// The marks within a run follow what stands for it.
fn replace(lines: &mut Vec<Line<Token>>, replacements: &[Replacement]) {
    let mut replacements = replacements.iter().peekable();
    let mut index = 0;
    lines.retain_mut(|line| {
        replacements.next_if(|replacement| replacement.last < index);
        let here = replacements.peek().filter(|replacement| replacement.first <= index);
        let is_first = here.is_some_and(|replacement| replacement.first == index);
        if let Some(replacement) = here.filter(|_| is_first) {
            *line = Line::Instruction(replacement.token);
        }
        index += 1;
        here.is_none() || is_first || matches!(line, Line::Mark(_))
    });
}
