//! Where each slot lies in a function's frame.
//!
//! The *local area* holds spill slots first, since they are used most and small offsets are cheap, and then
//! the program's own slots, those of sibling scopes on top of each other. A slot's start and end are both
//! aligned, so a machine may count the area upwards from the stack pointer or downwards from a frame pointer.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use embcc_base::Position;
use embcc_ir::{Align, Convention, Function, Inst, Scope, Signature, Slot, SymbolFlags};

use crate::{MachineBlock, Refusal, RegisterSet, SpillSlot};

/// Every offset in a frame must fit a signed 32-bit displacement.
const LARGEST_FRAME: u64 = (1 << 31) - (1 << 16);

/// The bytes of one slot in the local area.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Its offset.
    pub start: u32,
    /// The offset just past it.
    pub end: u32,
}

/// The privilege at which an interrupt handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// The highest, or the only one.
    Machine,
    /// That of a kernel.
    Supervisor,
}

/// What a function needs of the stack.
#[derive(Default)]
pub struct Frame {
    /// Whether it must have no prologue and no epilogue. It then has no locals and no frame pointer.
    pub is_naked: bool,
    /// Set if it handles interrupts. It then makes no tail calls.
    pub interrupt: Option<Interrupt>,
    /// Whether code that is not trusted may call it. It then makes no tail calls.
    pub is_secure_entry: bool,
    /// Whether it must keep other registers for its caller than is usual. It then makes no tail calls.
    pub is_foreign: bool,
    /// Whether it keeps a frame pointer.
    pub has_frame_pointer: bool,
    /// Whether the stack pointer moves in its body.
    pub is_dynamic: bool,
    /// Whether the stack protector guards it. This is known once the slots are laid out.
    pub has_canary: bool,
    /// Whether it calls anything, and so must align the stack.
    pub makes_calls: bool,
    /// Whether a call in it may return twice, so that no memory may serve two purposes.
    pub returns_twice: bool,
    /// Whether a linker [may drop](crate::Machine::skips_missing_callees) one of its calls.
    pub(crate) has_optional_call: bool,
    /// For a variadic function that reads its unnamed arguments, how many registers the named ones take.
    pub saves_arguments: Option<[u8; 2]>,
    /// The size of the area for the arguments of its calls.
    pub outgoing_bytes: u32,
    /// The strictest alignment among those arguments.
    pub outgoing_align: Align,
    /// The size of the local area, a multiple of the stack's alignment.
    pub local_bytes: u32,
    /// Every unit that it writes.
    pub written: RegisterSet,
    /// The units that it can save at no cost in bytes.
    pub free_to_save: RegisterSet,
    /// What the functions that it jumps to may write.
    pub(crate) destroyed_by_tail_calls: RegisterSet,
    /// The units that allocation must leave alone.
    pub reserved: RegisterSet,
    /// The block that builds it, if that is not the entry. The blocks ahead of it in the order have no frame.
    pub(crate) opening: Option<MachineBlock>,
    /// If there is such a block, the units that those ahead of it must leave alone.
    pub(crate) saved_by_prologue: RegisterSet,
    /// How many blocks have been started when the prologue is due.
    pub(crate) blocks_before_prologue: usize,
    pub(crate) references: crate::references::References,
    pub(crate) used_slots: EntitySet<Slot>,
    /// Where the function starts in the source.
    pub(crate) position: Position,
    spills: PrimaryMap<SpillSlot, Extent>,
    slots: SecondaryMap<Slot, Extent>,
    sorted_slots: Vec<Slot>,
    scope_ends: SecondaryMap<Scope, u64>,
}

impl Frame {
    pub(crate) fn reset(&mut self) {
        (self.has_frame_pointer, self.is_dynamic, self.makes_calls, self.returns_twice) = Default::default();
        (self.saves_arguments, self.outgoing_bytes, self.outgoing_align, self.local_bytes) =
            Default::default();
        (self.written, self.free_to_save, self.destroyed_by_tail_calls, self.reserved) = Default::default();
        (self.opening, self.blocks_before_prologue, self.has_optional_call) = Default::default();
        self.references.clear();
        self.used_slots.clear();
        self.spills.clear();
    }

    /// Notes what a function's attributes ask for. Unlike the rest, this outlasts [`Self::reset`].
    pub(crate) fn set_kind(&mut self, flags: SymbolFlags, signature: &Signature) {
        let privilege =
            if flags.contains(SymbolFlags::SUPERVISOR) { Interrupt::Supervisor } else { Interrupt::Machine };
        self.interrupt = flags.contains(SymbolFlags::INTERRUPT).then_some(privilege);
        self.is_naked = flags.contains(SymbolFlags::NAKED);
        self.is_secure_entry = signature.guard.contains(Convention::SECURE_ENTRY);
        self.is_foreign = signature.guard.intersects(Convention::FOREIGN);
    }

    /// Whether it starts and ends as other functions do.
    pub fn is_ordinary(&self) -> bool {
        !self.is_naked && self.interrupt.is_none() && !self.is_secure_entry && !self.is_foreign
    }

    /// Where a slot of the program lies.
    #[inline]
    pub fn slot(&self, slot: Slot) -> Extent {
        self.slots[slot]
    }

    /// Where a spill slot lies.
    #[inline]
    pub fn spill_slot(&self, slot: SpillSlot) -> Extent {
        self.spills[slot]
    }

    /// A new spill slot of `bytes`, a power of two.
    pub(crate) fn new_spill_slot(&mut self, bytes: u32) -> SpillSlot {
        let start = self.local_bytes.next_multiple_of(bytes);
        self.local_bytes = start + bytes;
        self.spills.push(Extent { start, end: self.local_bytes })
    }

    /// Places the program's slots after the spill slots. Canaries go at the highest addresses, and within a scope
    /// the largest slots are nearest to them.
    pub(crate) fn lay_out(
        &mut self,
        function: &Function,
        stack_align: u32,
        is_downwards: bool,
    ) -> Result<(), Refusal> {
        let scope_of = |slot: Slot| if self.returns_twice { Scope::ROOT } else { function.slots[slot].scope };
        let used = || function.slots.keys().filter(|slot| self.used_slots.contains(*slot));
        let canaries = Vec::from_iter(used().filter(|slot| function.slots[*slot].is_canary));
        self.has_canary = !canaries.is_empty();
        let is_reversed = is_downwards && self.has_canary;
        self.sorted_slots.clear();
        self.sorted_slots.extend(used().filter(|slot| !function.slots[*slot].is_canary));
        let rank = |size: u64| if is_reversed { !size } else { size };
        self.sorted_slots
            .sort_unstable_by_key(|slot| (scope_of(*slot), rank(function.slots[*slot].size), *slot));
        let mut place = |after: u64, slot: Slot| {
            let align = u64::from(function.slots[slot].align.bytes());
            let start = after.next_multiple_of(align);
            let end = start + function.slots[slot].size.min(LARGEST_FRAME + 1).next_multiple_of(align);
            self.slots[slot] = Extent { start: start as u32, end: end as u32 };
            end
        };
        let (before, after) = if is_downwards { (&canaries[..], &[][..]) } else { (&[][..], &canaries[..]) };
        self.scope_ends[Scope::ROOT] = before.iter().copied().fold(self.local_bytes.into(), &mut place);
        let mut slots = self.sorted_slots.iter().copied().peekable();
        let mut size = 0;
        for (scope, data) in &function.scopes {
            let mut end = self.scope_ends[data.parent];
            while let Some(slot) = slots.next_if(|slot| scope_of(*slot) == scope) {
                end = place(end, slot);
            }
            self.scope_ends[scope] = end;
            size = size.max(end);
        }
        let size = after.iter().copied().fold(size, place);
        if size + u64::from(self.outgoing_bytes) > LARGEST_FRAME {
            let message = format!("the function needs more than {LARGEST_FRAME} bytes of stack");
            return Err(Refusal { position: self.position, message });
        }
        // As in GCC, arguments go on top of whatever the stack holds, which only a return would miss.
        let harms_caller = || self.outgoing_bytes > 0 && may_return_by_assembly(function);
        if self.is_naked && (size > 0 || harms_caller() || self.has_frame_pointer) {
            let message = "a naked function has no stack frame, and this one needs one".into();
            return Err(Refusal { position: self.position, message });
        }
        self.local_bytes = (size as u32).next_multiple_of(stack_align);
        self.outgoing_bytes = self.outgoing_bytes.next_multiple_of(stack_align);
        Ok(())
    }
}

/// Whether any path through a naked function ends other than in a call.
fn may_return_by_assembly(function: &Function) -> bool {
    let mut ends = function.order.iter().filter(|block| function.successors(**block).is_empty());
    ends.any(|block| {
        let last = function.previous(function.terminator(*block));
        !last.is_some_and(|last| matches!(function.inst(last), Inst::Call { .. }))
    })
}
