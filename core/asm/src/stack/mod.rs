//! The description of an object's functions, from which the stack of a program is bounded.
//!
//! The code generator states each function's frame and what its IR does with symbols. Any other symbol that its
//! instructions name is taken for a callee, which covers the runtime and outlined routines without a machine's help.
//! Hand-written instructions are judged by the machine's [`StackRules`]: a function holds at most the sum of what
//! they take, unless one of those is in a loop.

mod balance;
mod describe;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_obj::description::{Frame, Uses};
use embcc_targets::stack::{AssemblyLine, Flow, Growth, Link, StackRules};

pub(crate) use self::describe::describe;
use crate::section::{GapKind, Place};
use crate::{Statement, Stream, Symbol};

/// What a stream gathers if its object is to be described.
pub(crate) struct Notes {
    source: String,
    rules: &'static StackRules,
    compiled: Vec<(Symbol, Frame, Range<usize>)>,
    uses: Vec<(Symbol, Uses)>,
    written: Vec<Written>,
    /// The number of the present `asm` statement.
    statement: u32,
}

/// A hand-written instruction.
struct Written {
    place: Place,
    flow: Flow,
    growth: Growth,
    link: Link,
    statement: u32,
    target: Option<Symbol>,
}

/// Where a stream stood before a statement.
pub(crate) struct Mark {
    place: Place,
    fixups: usize,
}

impl Stream {
    /// Has an ELF object describe its functions, as coming from a source of this name.
    pub fn describe_as(&mut self, source: &str) {
        let (compiled, uses, written) = Default::default();
        self.stack_notes = StackRules::of(self.format.machine)
            .filter(|_| self.format.container == crate::ObjectFormat::Elf)
            .map(|rules| Notes { source: source.into(), rules, compiled, uses, written, statement: 0 });
    }

    /// Describes a compiled function. A naked one loses `Traits::RUNS_ON` if its assembly ends it.
    pub fn describe_function(&mut self, symbol: Symbol, frame: Frame) {
        if let Some(notes) = &mut self.stack_notes {
            notes.compiled.push((symbol, frame, notes.uses.len()..notes.uses.len()));
        }
    }

    /// Says that an `asm` statement starts.
    pub fn describe_statement(&mut self) {
        self.stack_notes.iter_mut().for_each(|notes| notes.statement += 1);
    }

    /// Says what the function described last does with a symbol.
    #[inline]
    pub fn describe_use(&mut self, symbol: Symbol, uses: Uses) {
        if let Some(notes) = &mut self.stack_notes
            && let Some((.., own)) = notes.compiled.last_mut()
        {
            notes.uses.push((symbol, uses));
            own.end += 1;
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { place: self.place(), fixups: self.sections[self.current].fixups.len() }
    }

    /// Notes the instruction that has been assembled since `mark`.
    pub(crate) fn note_instruction(
        &mut self,
        Mark { place, fixups }: Mark,
        mnemonic: &[u8],
        operands: &[u8],
    ) {
        let section = &self.sections[place.section];
        let Some(rules) = self.stack_notes.as_ref().map(|notes| notes.rules).filter(|_| section.is_code())
        else {
            return;
        };
        let branches = section.gaps[place.gaps as usize..]
            .iter()
            .filter(|gap| matches!(gap.kind, GapKind::Branch { .. }));
        let mut values =
            branches.map(|gap| gap.value).chain(section.fixups[fixups..].iter().map(|fixup| fixup.value));
        let target = values.find_map(|value| value.symbol.expand());
        let evaluate = &mut |text: &str| {
            let mut statement = Statement::new(text.as_bytes(), self);
            statement.expression().ok().filter(|_| statement.is_at_end())?.as_number()
        };
        let [mnemonic, operands] = [mnemonic, operands].map(String::from_utf8_lossy);
        let mut line = AssemblyLine { mnemonic: &mnemonic, operands: &operands, evaluate };
        let (flow, growth) = match (rules.effect)(&mut line) {
            // `.inst` and its kin.
            _ if mnemonic.starts_with('.') => (Flow::Next, Growth::Unknown),
            effect => effect,
        };
        let link = (rules.link)(&line);
        if let Some(notes) = &mut self.stack_notes {
            notes.written.push(Written { place, flow, growth, link, statement: notes.statement, target });
        }
    }
}
