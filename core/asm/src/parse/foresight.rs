//! An operand may be a constant that only a later line defines, and most encodings cannot wait for it.
//!
//! A file that fails is therefore surveyed: read again, past all errors, noting each such operand and what layout
//! makes of it. Surveys repeat with those numbers until they confirm them, since a distance changes with the
//! instructions that it spans. A last reading then uses them. Files that need none of this are read once.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use embcc_base::{Context, FileId, Reported};

use super::{Parsed, ReadFile, Statement};
use crate::evaluate::{Evaluator, Scene};
use crate::{Assembled, Modifier, Stream, Value};

/// An instruction may reveal only one unknown operand in each.
const MOST_SURVEYS: usize = 8;

/// The number of a statement among all that are read, and an offset in it.
type Site = (u32, usize);
type Numbers = BTreeMap<Site, i64>;

#[derive(Default)]
pub(super) struct Foresight {
    /// How many statements have been begun.
    pub statements: u32,
    numbers: Numbers,
    /// Present during a survey.
    awaited: Option<Vec<(Site, Value)>>,
}

impl Foresight {
    pub fn is_surveying(&self) -> bool {
        self.awaited.is_some()
    }
}

impl Statement<'_> {
    /// Reads an operand that is no target, and that later lines may make a number.
    pub fn immediate(&mut self) -> Parsed<Value> {
        let (offset, value) = (self.offset(), self.expression()?);
        if value.symbol.is_none() || value.modifier != Modifier::NONE {
            return Ok(value);
        }
        let foresight = &mut self.stream.parser.foresight;
        let site = (foresight.statements, offset);
        foresight.awaited.iter_mut().for_each(|awaited| awaited.push((site, value)));
        Ok(foresight.numbers.get(&site).map_or(value, |number| Value::number(*number)))
    }

    /// The same, for one that must be a number.
    pub fn immediate_number(&mut self) -> Parsed<i64> {
        self.number_by(Self::immediate)
    }
}

impl Stream {
    /// Assembles a file of `context`, and [finishes](Stream::finish). `reopen` makes another stream like this one.
    pub fn assemble_file(
        mut self,
        reopen: &dyn Fn() -> Self,
        context: &mut Context,
        file: FileId,
        read_file: &mut ReadFile,
    ) -> Result<Assembled, Reported> {
        self.read_file(context, file, read_file);
        let assembled = self.conclude();
        if assembled.is_none()
            && let Some(numbers) = settled_numbers(reopen, context, file, read_file)
            && let Some(copy) = copy_of(context, file)
        {
            self = reopen();
            self.parser.foresight.numbers = numbers;
            self.read_file(context, copy, read_file);
            return self.finish(&mut context.diagnostics);
        }
        self.report(&mut context.diagnostics);
        assembled.ok_or(Reported)
    }

    /// What layout makes of the operands that a survey has noted.
    fn awaited_numbers(&mut self) -> Numbers {
        self.lay_out();
        let (scene, mut evaluator) =
            (Scene { symbols: &self.symbols, sections: &self.sections }, Evaluator::default());
        let awaited = self.parser.foresight.awaited.iter().flatten();
        awaited
            .filter_map(|&(site, value)| Some((site, evaluator.evaluate(scene, value).ok()?.as_number()?)))
            .collect()
    }
}

/// Each reading needs a file of its own, to which it adds its line markers.
fn copy_of(context: &mut Context, file: FileId) -> Option<FileId> {
    let sources = &mut context.sources;
    sources.add(sources.path(file).into(), sources.text(file).clone())
}

/// None if no operand turns out to be a number, or if one never stops changing.
fn settled_numbers(
    reopen: &dyn Fn() -> Stream,
    context: &mut Context,
    file: FileId,
    read_file: &mut ReadFile,
) -> Option<Numbers> {
    let mut numbers = Numbers::new();
    for _ in 0..MOST_SURVEYS {
        let (mut stream, copy) = (reopen(), copy_of(context, file)?);
        stream.parser.foresight =
            Foresight { statements: stream.parser.foresight.statements, numbers, awaited: Some(Vec::new()) };
        stream.read_file(context, copy, read_file);
        numbers = stream.awaited_numbers();
        if numbers == stream.parser.foresight.numbers {
            return (!numbers.is_empty()).then_some(numbers);
        }
    }
    None
}
