//! The code generator and the parser must make the same objects, and `-S` must say exactly what `-c` does. So
//! both describe their output to a [`Stream`], which either records it or prints it.
//!
//! Writing never fails: problems are kept, at the position last set, and reported by [`Stream::finish`].

mod contents;
mod symbols;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;

use cranelift_entity::PrimaryMap;
use embcc_base::{Diagnostic, Diagnostics, HashMap, Position, Reported, SortCompactly};
use embcc_obj::{Format, Object, SectionId};

use crate::print::Printer;
use crate::section::{Place, Section, SectionSpec};
use crate::symbols::Symbols;
use crate::{Machine, Symbol, layout, object, parse};

/// How many bytes of fill and padding one object may store.
pub(crate) const FILL_LIMIT: u64 = embcc_base::work_limit(1 << 30);
/// How large a zeroed section may be.
pub(crate) const ZEROED_LIMIT: u64 = 1 << 48;

/// The name, group and unique number of a section.
type SectionKey = (Vec<u8>, Option<Symbol>, Option<u32>);

/// What a [`Stream`] made.
#[derive(Debug)]
pub enum Assembled {
    /// From [`Stream::for_object`].
    Object(Object<'static>),
    /// From [`Stream::for_text`].
    Text(Vec<u8>),
}

/// The sections and symbols of one object, written in order. It starts in `.text`.
pub struct Stream {
    pub(crate) machine: &'static dyn Machine,
    /// The machine's flags for the instructions that may be used. Its directives may change them.
    pub features: u64,
    machine_state: Option<Box<dyn Any + Send + Sync>>,
    /// The format of the object. A machine's directives may change its flags.
    pub format: Format,
    pub(crate) symbols: Symbols,
    pub(crate) sections: PrimaryMap<SectionId, Section>,
    section_ids: HashMap<SectionKey, SectionId>,
    pub(crate) current: SectionId,
    /// The section that `.previous` returns to.
    pub(crate) previous: SectionId,
    pub(crate) position: Position,
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) filled: u64,
    /// The local common symbols with their sizes and alignments, which go at the end of `.bss`.
    local_commons: Vec<(Symbol, u64, u64)>,
    pub(crate) kept_symbols: Vec<Symbol>,
    pub(crate) pools: crate::pool::Pools,
    /// What one piece of assembly text leaves for the next.
    pub(crate) parser: parse::State,
    pub(crate) stack_notes: Option<crate::stack::Notes>,
    /// Present when printing.
    pub(crate) text: Option<Vec<u8>>,
    /// Whether printed text is known to be in the current section; the user's own text may have left it.
    pub(crate) section_is_printed: bool,
    /// The tables that it makes for debuggers and unwinders. Directives may change this.
    pub dwarf: crate::DwarfOptions,
    pub(crate) tables: crate::dwarf::Tables,
    is_laid_out: bool,
}

impl Stream {
    /// A stream that builds an object.
    pub fn for_object(machine: &'static dyn Machine, format: Format) -> Self {
        let first = SectionId::from_u32(0);
        let mut stream = Self {
            machine,
            features: 0,
            machine_state: None,
            format,
            symbols: Symbols::new(format.container),
            sections: PrimaryMap::new(),
            section_ids: HashMap::default(),
            current: first,
            previous: first,
            position: Position::NONE,
            errors: Vec::new(),
            warnings: Vec::new(),
            filled: 0,
            local_commons: Vec::new(),
            pools: Default::default(),
            kept_symbols: Vec::new(),
            parser: parse::State::default(),
            stack_notes: None,
            text: None,
            section_is_printed: false,
            dwarf: Default::default(),
            tables: Default::default(),
            is_laid_out: false,
        };
        stream.section(SectionSpec::named(b".text"));
        stream
    }

    /// A stream that prints GNU assembly.
    pub fn for_text(machine: &'static dyn Machine, format: Format) -> Self {
        Self { text: Some(Vec::new()), ..Self::for_object(machine, format) }
    }

    /// Says which processor the code is for, before anything is written.
    pub fn select_processor(&mut self, features: u64) {
        self.features = features;
        self.machine.begin(self);
    }

    /// What the machine remembers from one statement to the next. It must always ask for the same type.
    pub fn machine_state<State: Any + Default + Send + Sync>(&mut self) -> &mut State {
        let state = self.machine_state.get_or_insert_with(|| Box::new(State::default()));
        state.downcast_mut().expect("a machine has one type of state")
    }

    /// Gives all code its final size. Only data of known size may be written afterwards.
    pub(crate) fn lay_out(&mut self) {
        if core::mem::replace(&mut self.is_laid_out, true) {
            return;
        }
        self.machine.end(self);
        if self.text.is_none() {
            self.allocate_local_commons();
            self.define_section_names();
            self.retain_kept_symbols();
            self.errors.extend(self.parser.loose_ends());
            crate::elastic::survey(self);
            layout::relax(self);
        }
    }

    /// Lays out the sections, fills in what is known, and reports every problem met on the way.
    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Result<Assembled, Reported> {
        let assembled = self.conclude();
        self.report(diagnostics);
        assembled.ok_or(Reported)
    }

    /// What has been written, unless there are errors.
    pub(crate) fn conclude(&mut self) -> Option<Assembled> {
        self.lay_out();
        self.write_tables();
        let format = self.format;
        if let Some(mut printer) = self.printer() {
            printer.epilogue(format);
        }
        let assembled = match self.text.take() {
            Some(text) => Some(Assembled::Text(text)),
            None => self.errors.is_empty().then(|| {
                let mut object = object::build(self);
                self.parser.add_versions(&mut object);
                Assembled::Object(object)
            }),
        };
        assembled.filter(|_| self.errors.is_empty())
    }

    pub(crate) fn report(mut self, diagnostics: &mut Diagnostics) {
        self.errors.append(&mut self.warnings);
        self.errors.sort_compactly_by_key(|diagnostic| diagnostic.span.start);
        for diagnostic in self.errors {
            diagnostics.report(diagnostic);
        }
    }

    /// Says where in the source to report problems with what is written next.
    #[inline]
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// The position last set.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Keeps an error for [`Stream::finish`].
    #[cold]
    pub fn error(&mut self, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(self.position, message));
    }

    /// The printer, if this stream makes text. A machine prints its instructions instead of encoding them.
    #[inline]
    pub fn printer(&mut self) -> Option<Printer<'_>> {
        let text = self.text.as_mut()?;
        Some(Printer { text, symbols: &self.symbols, syntax: self.machine.syntax() })
    }

    pub(crate) fn section_as_described(&mut self, spec: SectionSpec) -> SectionId {
        let key = (spec.name.clone(), spec.group, spec.unique);
        *self.section_ids.entry(key).or_insert_with(|| self.sections.push(Section::new(spec, self.position)))
    }

    /// The section being written.
    pub fn current_section(&self) -> SectionId {
        self.current
    }

    /// Continues at the end of `section`.
    pub fn switch_section(&mut self, section: SectionId) {
        if let Some(text) = &mut self.text
            && (section != self.current || !self.section_is_printed)
        {
            Printer { text, symbols: &self.symbols, syntax: self.machine.syntax() }
                .section(&self.sections[section].spec);
            self.section_is_printed = true;
        }
        self.previous = core::mem::replace(&mut self.current, section);
    }

    #[inline]
    pub(crate) fn place(&self) -> Place {
        let section = &self.sections[self.current];
        Place { section: self.current, gaps: section.gaps.len() as u32, offset: section.offset() }
    }
}
