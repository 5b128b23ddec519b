//! What the passes over one function know of the rest of the unit.

use alloc::boxed::Box;

use cranelift_entity::SecondaryMap;
use embcc_ir::{
    CallEffects, Data, Definition, Function, Inst, Linkage, Module, SymbolFlags, SymbolId, SymbolKind, Value,
};

use crate::Options;
use crate::analysis::{Aliases, Graph, Inspect, Location};

pub(crate) type Bodies = SecondaryMap<SymbolId, Option<Box<Function>>>;
pub(crate) type Summaries = SecondaryMap<SymbolId, Summary>;

/// What is known of a symbol. The default claims nothing.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// Data whose address leaves no function and lies in no object.
    pub(crate) is_private: bool,
    /// Private data that nothing writes.
    pub(crate) is_constant: bool,
    /// How many calls name it.
    pub(crate) calls: u32,
    /// Whether it is an alias or has one.
    pub(crate) is_aliased: bool,
    /// Whether one call is all that keeps it in the unit.
    pub(crate) has_one_use: bool,
    pub(crate) is_called: bool,
    /// Whether it is compiled as it is written, whatever the level of its callers.
    pub(crate) is_unoptimized: bool,
    /// Whether this unit's direct calls are all the uses it has.
    pub(crate) is_only_called: bool,
    /// A bit for each of its first parameters that it ignores.
    pub(crate) ignored_parameters: u32,
    /// Whether its body is ready to be inlined, as far as it ever will be.
    pub(crate) is_ready: bool,
    pub(crate) can_be_inlined: bool,
    /// Whether it calls something that returns twice.
    pub(crate) may_resume: bool,
    pub(crate) allocates_stack: bool,
    pub(crate) size: u32,
    pub(crate) frame_bytes: u64,
    pub(crate) effects: CallEffects,
    /// Weaker than effects that only read: it may also run for ever.
    pub(crate) never_writes: bool,
    pub(crate) never_returns: bool,
    /// The ids of the symbols set aside for the labels of functions that are inlined into it.
    pub(crate) spare_labels: (u32, u32),
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            is_private: false,
            is_constant: false,
            calls: 0,
            is_aliased: false,
            has_one_use: false,
            is_called: false,
            is_unoptimized: false,
            is_only_called: false,
            ignored_parameters: 0,
            is_ready: false,
            can_be_inlined: false,
            may_resume: false,
            allocates_stack: false,
            size: 0,
            frame_bytes: 0,
            effects: CallEffects::Any,
            never_writes: false,
            never_returns: false,
            spare_labels: (0, 0),
        }
    }
}

impl Summary {
    /// Notes what a function's body says of its size and of inlining it.
    pub(super) fn measure(&mut self, function: &Function) {
        (self.size, self.may_resume, self.allocates_stack) = (0, false, false);
        let mut needs_own_frame = false;
        for value in function.placed() {
            self.size = self.size.saturating_add(function.cost(value));
            match function.inst(value) {
                Inst::Call { effects: CallEffects::ReturnsTwice, .. } | Inst::SaveContext(_) => {
                    self.may_resume = true
                }
                Inst::FrameAddress(_)
                | Inst::ReturnAddress(_)
                | Inst::IndirectJump(..)
                | Inst::ResumeContext(_) => {
                    needs_own_frame = true;
                }
                Inst::StackAllocate(..) => self.allocates_stack = true,
                _ => {}
            }
        }
        let copies =
            function.signature.parameters.iter().filter_map(|parameter| Some(u64::from(parameter.copy?.0)));
        self.frame_bytes =
            function.slots.values().map(|slot| slot.size).chain(copies).fold(0, u64::saturating_add);
        self.can_be_inlined = !needs_own_frame && !self.may_resume;
    }

    /// Notes what callers may assume of a function. A recursive call counts as unknown.
    pub(super) fn infer_effects(&mut self, function: &Function, graph: &Graph, unit: &Unit<'_>) {
        let has_copies = function.signature.parameters.iter().any(|parameter| parameter.copy.is_some());
        let mut effects = if has_copies { CallEffects::Reads } else { CallEffects::None };
        let (mut writes, mut returns) = (false, false);
        // Assembly and `va_start` may read arguments without naming them.
        let is_plain = function.asms.is_empty() && function.signature.variadic.is_none();
        let parameters = function
            .signature
            .parameters
            .iter()
            .zip(0..u32::BITS)
            .filter(|(parameter, _)| is_plain && parameter.copy.is_none());
        self.ignored_parameters = parameters.fold(0, |bits, (_, index)| bits | 1 << index);
        for value in function.placed() {
            let is_local = || {
                matches!(
                    function.inst(function.base_and_offset(function.operands(value)[0]).0),
                    Inst::SlotAddress(_)
                )
            };
            effects = effects.max(match *function.inst(value) {
                Inst::Load { access, .. } | Inst::Store { access, .. } if access.is_plain() && is_local() => {
                    continue;
                }
                Inst::Load { access, .. } if access.is_plain() => CallEffects::Reads,
                Inst::Call { effects, .. } => effects.min(CallEffects::Any),
                Inst::Return(_) => {
                    returns = true;
                    continue;
                }
                Inst::Parameter(index) => {
                    self.ignored_parameters &= !1u32.unbounded_shl(index);
                    continue;
                }
                Inst::Phi { .. } | Inst::ExtraResult(..) => continue,
                Inst::Jump(_) | Inst::Branch { .. } | Inst::Switch(..) | Inst::Unreachable => continue,
                Inst::FrameAddress(_) => CallEffects::Any,
                inst if inst.is_pure() => continue,
                _ => CallEffects::Any,
            });
            writes = writes || Aliases::may_write(function, unit, value);
        }
        // Assembly can return by itself.
        self.never_returns = !returns && function.asms.is_empty();
        self.never_writes = !writes;
        self.effects = if !returns || graph.has_cycle() { CallEffects::Any } else { effects };
    }
}

/// The unit, as one function's passes see it.
#[derive(Clone, Copy)]
pub(crate) struct Unit<'unit> {
    pub(crate) module: &'unit Module,
    pub(crate) options: &'unit Options,
    pub(crate) summaries: &'unit Summaries,
    pub(super) bodies: &'unit Bodies,
    /// Whether the front end has finished, so that symbols are as they will stay.
    pub(crate) is_complete: bool,
}

impl<'unit> Unit<'unit> {
    /// The same, for a function that has settings of its own.
    pub(crate) fn with_options(&self, options: &'unit Options) -> Self {
        Self { options, ..*self }
    }

    /// A body to inline.
    pub(crate) fn body(&self, symbol: SymbolId) -> Option<&'unit Function> {
        self.bodies[symbol].as_deref().filter(|_| self.summaries[symbol].is_ready)
    }

    /// The content of an object that is certain never to change.
    #[inline]
    pub(crate) fn constant_data(&self, symbol: SymbolId) -> Option<&'unit Data> {
        let symbol =
            self.module.symbols.get(symbol).filter(|symbol| symbol.flags.contains(SymbolFlags::READ_ONLY))?;
        let Definition::Data(data) = &symbol.definition else { return None };
        (self.is_complete && matches!(symbol.linkage, Linkage::Internal | Linkage::External)).then_some(data)
    }

    /// Whether any function may name a symbol's address as a leaf.
    pub(crate) fn has_plain_address(&self, symbol: SymbolId) -> bool {
        matches!(self.module.symbols[symbol].kind, SymbolKind::Function | SymbolKind::Data)
    }

    /// Whether two symbols may name one object.
    pub(crate) fn may_coincide(&self, first: SymbolId, second: SymbolId) -> bool {
        let name = |symbol: SymbolId| self.module.symbols[symbol].name;
        first == second
            || !self.is_complete
            || self.summaries[first].is_aliased && self.summaries[second].is_aliased
            || name(first).is_some() && name(first) == name(second)
    }

    /// Whether `value` is the address of a slot, or of a symbol that this unit defines for certain.
    pub(crate) fn is_never_null(&self, function: &Function, value: Value) -> bool {
        match *function.inst(value) {
            Inst::SymbolAddress(symbol) if self.is_complete => {
                let symbol = &self.module.symbols[symbol];
                symbol.linkage != Linkage::Weak
                    && matches!(symbol.definition, Definition::Function | Definition::Data(_))
            }
            inst => matches!(inst, Inst::SlotAddress(_)),
        }
    }

    /// Whether `location` is sure to lie within a slot or an object of this unit.
    pub(crate) fn is_inside_object(&self, function: &Function, location: &Location) -> bool {
        let size = match *function.inst(location.base) {
            Inst::SlotAddress(slot) => function.slots[slot].size,
            Inst::SymbolAddress(symbol)
                if let Definition::Data(data) = &self.module.symbols[symbol].definition =>
            {
                data.size
            }
            _ => return false,
        };
        u64::try_from(location.offset).is_ok_and(|offset| offset.saturating_add(location.size) <= size)
    }
}
