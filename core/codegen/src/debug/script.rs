//! A function's notes, put in terms of what selection has made of its values.
//!
//! Keys number first the parts of variables, then the virtual registers, then the recipes of constants.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use embcc_base::{ByteOrder, HashMap};
use embcc_ir::{
    Block, Content, Function, Holder, Inst, Module, Note, Origin, Place, Reading, Source, Type, Value,
};

use super::facts::{Fixed, Part};
use super::source::Storage;
use crate::mir::{Home, Run};
use crate::placement::Placement;
use crate::select::Survey;
use crate::{DebugDetail, Machine, MachineFunction, Options, RegisterSet, VirtualRegister};

/// Later than any event.
const NEVER: u32 = u32::MAX;

/// Where a part gets its value from.
#[derive(Clone, Copy)]
pub(super) enum Supply {
    Nothing,
    Fixed(u32),
    Key(u32),
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Statement(Origin),
    Binding { part: u32, supply: Supply, reading: Reading },
}

/// What a script is written from.
#[derive(Clone, Copy)]
pub(crate) struct Selected<'a> {
    pub function: &'a Function,
    /// Its blocks, in the order of the machine's.
    pub placement: &'a Placement,
    pub survey: &'a Survey,
    pub byte_order: ByteOrder,
    pub follows_variables: bool,
    pub is_optimized: bool,
    /// The registers that may be overwritten without an instruction saying so.
    pub unsafe_units: RegisterSet,
    word: Type,
    /// The floating-point types that registers hold, a bit for each.
    hard_floats: u32,
}

impl<'a> Selected<'a> {
    pub fn new(
        machine: &impl Machine,
        options: &Options,
        module: &Module,
        function: &'a Function,
        (placement, survey): (&'a Placement, &'a Survey),
    ) -> Self {
        let floats = [Type::F32, Type::F64, Type::F80, Type::F128].into_iter();
        Self {
            function,
            placement,
            survey,
            byte_order: module.byte_order,
            follows_variables: options.debug == DebugDetail::Variables,
            unsafe_units: machine.changed_after_allocation(options),
            is_optimized: options.optimizes(),
            word: machine.word(),
            hard_floats: floats.filter(|ty| machine.has_float(*ty)).map(|ty| 1 << ty as u32).sum(),
        }
    }

    /// How many bytes of a value of this type one register holds.
    fn part_size(&self, ty: Type) -> u32 {
        if self.hard_floats >> ty as u32 & 1 != 0 { ty.bytes() } else { ty.bytes().min(self.word.bytes()) }
    }
}

#[derive(Default)]
pub(super) struct Script {
    pub events: Vec<Event>,
    /// The events of each block.
    pub blocks: Vec<Run>,
    /// For each instruction, how many events come before it.
    pub due: SecondaryMap<Value, u32>,
    pub parts: Vec<Part>,
    pub fixed: Vec<Fixed>,
    /// The virtual registers that a variable may come to have the value of.
    pub watched: EntitySet<VirtualRegister>,
    /// What each recipe makes that a phi takes.
    pub constants: HashMap<u32, u32>,
    /// The last event that reads each, unless it is also read beyond its own block.
    last_uses: SecondaryMap<VirtualRegister, u32>,
    /// The block whose events are being written.
    block: Option<Block>,
    first_parts: SecondaryMap<Holder, u32>,
    fixed_ids: HashMap<Fixed, u32>,
}

impl Script {
    pub fn write(&mut self, selected: Selected<'_>, code: &MachineFunction) {
        let function = selected.function;
        self.events.clear();
        self.blocks.clear();
        self.watched.clear();
        (self.fixed, self.fixed_ids, self.constants) = Default::default();
        self.cut_holders(selected);
        self.watched.extend(code.passed.iter().copied());
        self.last_uses.clear();
        code.passed.iter().for_each(|passed| self.last_uses[*passed] = NEVER);
        for &block in &selected.placement.order {
            let start = self.events.len();
            self.block = Some(block);
            for value in function.insts(block) {
                function.notes.before(value).for_each(|note| self.add(selected, code, note));
                self.due[value] = self.events.len() as u32;
                function.phi_inputs(value).for_each(|(_, input)| self.note_constant(selected, code, input));
            }
            self.blocks.push(Run::new(start, self.events.len()));
        }
        // Arguments are fetched from the stack before the notes that name them, and need not wait for those.
        let is_parameter = |value: &Value| matches!(function.inst(*value), Inst::Parameter(_));
        if let Some(body) = function.insts(function.entry()).find(|value| !is_parameter(value)) {
            let parameters = function.insts(function.entry()).take_while(is_parameter);
            parameters.for_each(|parameter| self.due[parameter] = self.due[body]);
        }
    }

    fn cut_holders(&mut self, selected: Selected<'_>) {
        self.parts.clear();
        for (holder, data) in &selected.function.notes.holders {
            self.first_parts[holder] = self.parts.len() as u32;
            let (size, step) = (data.ty.bytes(), selected.part_size(data.ty));
            for at in (0..size.max(1)).step_by(step.max(1) as usize) {
                let offset = data.offset
                    + if selected.byte_order == ByteOrder::Little { at } else { size - step - at };
                // A value that is no power of two in size is followed by padding.
                let size = if step == 0 { 0 } else { step.next_power_of_two() as u8 };
                self.parts.push(Part {
                    variable: data.variable,
                    offset,
                    size,
                    variable_size: data.variable_size,
                });
            }
        }
    }

    #[inline]
    pub fn key_of(&self, code: &MachineFunction, value: VirtualRegister) -> u32 {
        match code.values[value].home {
            Home::Recipe(recipe) => self.key_of_recipe(code, recipe),
            _ => self.parts.len() as u32 + value.as_u32(),
        }
    }

    /// Whether no event after this one needs to know where `key` is.
    #[inline]
    pub fn is_last_use(&self, key: u32, event: u32) -> bool {
        let register = (key as usize).checked_sub(self.parts.len()).map(VirtualRegister::new);
        register.is_some_and(|register| self.last_uses[register] == event)
    }

    pub fn key_of_recipe(&self, code: &MachineFunction, recipe: u32) -> u32 {
        (self.parts.len() + code.values.len()) as u32 + recipe
    }

    pub fn intern(&mut self, fixed: Fixed) -> u32 {
        *self.fixed_ids.entry(fixed).or_insert_with(|| {
            self.fixed.push(fixed);
            self.fixed.len() as u32 - 1
        })
    }

    fn note_constant(&mut self, selected: Selected<'_>, code: &MachineFunction, input: Value) {
        let ty = selected.function.ty(input);
        if let Some(register) = selected.survey.register(input).filter(|register| code.is_constant(*register))
            && let Some((Supply::Fixed(fixed), reading)) =
                self.supply(selected, code, Content::of(input, ty), 0, ty.bytes())
            && reading.is_plain()
        {
            self.constants.insert(self.key_of(code, register), fixed);
        }
    }

    fn add(&mut self, selected: Selected<'_>, code: &MachineFunction, note: Note) {
        let (holder, content) = match note {
            Note::Statement(origin) => return self.events.push(Event::Statement(origin)),
            Note::Binding(holder, content) if selected.follows_variables => (holder, content),
            Note::Binding(..) => return,
        };
        let ty = selected.function.notes.holders[holder].ty;
        let step = selected.part_size(ty);
        for (part, at) in
            (self.first_parts[holder]..).zip((0..ty.bytes().max(1)).step_by(step.max(1) as usize))
        {
            let found = self.supply(selected, code, content, at, step);
            let (supply, reading) = found.unwrap_or((Supply::Nothing, content.reading));
            self.events.push(Event::Binding { part, supply, reading });
        }
    }

    /// Finds `size` bytes of `content`, of which `at` bytes are less significant.
    fn supply(
        &mut self,
        selected: Selected<'_>,
        code: &MachineFunction,
        mut content: Content,
        mut at: u32,
        size: u32,
    ) -> Option<(Supply, Reading)> {
        let Selected { function, survey, .. } = selected;
        let on_stack = |value: Value| match *function.inst(value) {
            Inst::Parameter(index) if function.block_of(value).is_some() => {
                let parameter = function.signature.parameters[index as usize];
                let Place::Stack(offset) = parameter.place else { return None };
                Some(parameter.copy.map_or(Fixed::In as fn(_) -> _, |_| Fixed::AddressOf)(Storage::Argument(
                    offset,
                )))
            }
            _ => None,
        };
        // A move need not keep what an extension that took no code has promised.
        let register_of = |value: Value| {
            let is_whole = |register: &_| code.ty(*register).bytes() >= function.ty(value).bytes();
            survey.register(value).filter(|register| !code.is_constant(*register)).filter(is_whole)
        };
        let number = |number: i128| {
            let unused = 64 - 8 * size.clamp(1, 8);
            Fixed::Number((number as i64) << unused >> unused)
        };
        let plain = Reading::plain(size as u8);
        let (fixed, reading) = loop {
            content = function.simplified(content, |value| {
                function.notes.halves[value].is_some()
                    || on_stack(value).is_some()
                    || register_of(value).is_some()
            });
            let Content { source, reading } = content;
            let left = u32::from(reading.bytes).saturating_sub(at);
            let own = if left >= size {
                Reading { addend: reading.addend, ..plain }
            } else {
                Reading { bytes: left as u8, ..reading }
            };
            match source {
                Source::Unknown | Source::Argument(_) => return None,
                Source::Slot => break (Fixed::Home, plain),
                Source::Bits(bits) => {
                    break (number(reading.apply(u64::from_le_bytes(bits)) >> (8 * at)), plain);
                }
                _ if at > 0 && reading.addend != 0 => return None,
                _ if left == 0 => break ((reading.is_signed == Some(false)).then(|| number(0))?, plain),
                Source::Holder(holder) => {
                    let step = selected.part_size(function.notes.holders[holder].ty);
                    return (at.is_multiple_of(step) && u32::from(own.bytes) <= step)
                        .then_some((Supply::Key(self.first_parts[holder] + at / step), own));
                }
                Source::Value(value) if let Some([low, high]) = function.notes.halves[value] => {
                    let half = function.ty(value).bytes() / 2;
                    content = match at.checked_sub(half) {
                        Some(within) => {
                            at = within;
                            let reading = Reading { bytes: reading.bytes - half as u8, ..reading };
                            Content { source: Source::Value(high), reading }
                        }
                        None if at + u32::from(own.bytes) > half => return None,
                        None if u32::from(reading.bytes) <= half => {
                            Content { source: Source::Value(low), reading }
                        }
                        None => {
                            let reading = Reading { addend: reading.addend, ..Reading::plain(half as u8) };
                            Content { source: Source::Value(low), reading }
                        }
                    };
                }
                _ if at > 0 => return None,
                Source::Symbol(symbol) => break (Fixed::SymbolAddress(symbol), own),
                Source::Value(value) if let Inst::SlotAddress(slot) = *function.inst(value) => {
                    break (Fixed::SlotAddress(slot), own);
                }
                Source::Value(value) if let Some(fixed) = on_stack(value) => break (fixed, own),
                Source::Value(value) => {
                    // A debugger computes with integer registers only.
                    let register = register_of(value)
                        .filter(|register| own.is_plain() || code.ty(*register).is_integer())?;
                    self.watched.insert(register);
                    let own_use =
                        if function.block_of(value) == self.block { self.events.len() as u32 } else { NEVER };
                    self.last_uses[register] = self.last_uses[register].max(own_use);
                    return Some((Supply::Key(self.parts.len() as u32 + register.index() as u32), own));
                }
            }
        };
        Some((Supply::Fixed(self.intern(fixed)), reading))
    }
}
