//! What selection must know of a whole function before it starts: how often each value is used, which instructions
//! have effects between them, what the frame must offer, and the graph of blocks.

use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_asm::ObjectFormat;
use embcc_ir::{Block, CallEffects, FrameArea, Function, Inst, Module, Signature, Value};

use crate::mir::{BlockData, Edge, Run};
use crate::placement::Placement;
use crate::{EdgeId, Frame, Machine, MachineBlock, MachineFunction, Options, RegisterSet, VirtualRegister};

#[derive(Clone, Copy, Default)]
pub(super) struct ValueFacts {
    pub register: PackedOption<VirtualRegister>,
    /// Changes at each block and after each instruction with an effect; 0 until the survey has passed it.
    pub epoch: u32,
    pub uses: u8,
    /// How many of those are as the address of a load or a store.
    pub address_uses: u8,
    /// Whether it must be selected: it has an effect, or its value was asked for.
    pub is_needed: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockFacts {
    pub placed: PackedOption<MachineBlock>,
    /// The edge between it and the block being looked at.
    pub edge: PackedOption<EdgeId>,
}

/// What selection knows of a function before it starts.
#[derive(Default)]
pub(crate) struct Survey {
    pub(super) values: Vec<ValueFacts>,
    pub(super) blocks: SecondaryMap<Block, BlockFacts>,
    /// Whether anything may point into the frame.
    pub(super) exposes_frame: bool,
    has_calls: bool,
    reads_return_address: bool,
    /// Each constant that is shared, with its recipe.
    pub(super) dear_constants: Vec<(VirtualRegister, usize)>,
}

impl Survey {
    /// What selection made of a value.
    pub(crate) fn register(&self, value: Value) -> Option<VirtualRegister> {
        self.values[value.index()].register.expand()
    }

    /// Counts uses, and notes what the function needs of its frame.
    pub(super) fn take_stock(&mut self, function: &Function, placement: &Placement, frame: &mut Frame) {
        self.values.clear();
        self.values.resize(function.value_count(), ValueFacts::default());
        (self.exposes_frame, self.has_calls, self.reads_return_address) = Default::default();
        self.dear_constants.clear();
        let mut epoch = 0;
        for &block in &placement.order {
            epoch += 1;
            for value in function.insts(block) {
                for &operand in function.operands(value) {
                    let facts = &mut self.values[operand.index()];
                    facts.uses = facts.uses.saturating_add(1);
                    if facts.epoch == 0 {
                        self.note_early_use(function, operand, frame);
                    }
                }
                if let Inst::Load { address, .. } | Inst::Store { operands: [address, _], .. } =
                    *function.inst(value)
                {
                    let facts = &mut self.values[address.index()];
                    facts.address_uses = facts.address_uses.saturating_add(1);
                }
                let facts = &mut self.values[value.index()];
                facts.epoch = epoch;
                if function.has_side_effects(value) {
                    facts.is_needed = true;
                    epoch += 1;
                }
                self.note_frame_needs(function, value, frame);
            }
        }
    }

    /// A leaf is met for the first time, or a value ahead of its definition, which selection will reach first.
    fn note_early_use(&mut self, function: &Function, value: Value, frame: &mut Frame) {
        let facts = &mut self.values[value.index()];
        (facts.epoch, facts.is_needed) = (u32::MAX, true);
        if let Inst::SlotAddress(slot) = *function.inst(value) {
            frame.used_slots.insert(slot);
            self.exposes_frame = true;
        } else if let Inst::SymbolAddress(_) = function.inst(value) {
            frame.references.addresses.push(value);
        }
    }

    /// How many operands are `value`, up to 255.
    #[inline]
    pub(crate) fn use_count(&mut self, value: Value) -> &mut u8 {
        &mut self.values[value.index()].uses
    }

    #[inline]
    fn note_frame_needs(&mut self, function: &Function, value: Value, frame: &mut Frame) {
        match *function.inst(value) {
            Inst::Call { signature, effects, .. } => {
                let signature = &function.signatures[signature];
                self.has_calls = true;
                frame.references.calls.push(value);
                frame.returns_twice |= effects == CallEffects::ReturnsTwice;
                if signature.stack_bytes > 0 {
                    frame.outgoing_bytes = frame.outgoing_bytes.max(signature.stack_bytes);
                    let copies = signature.parameters.iter().filter_map(|parameter| parameter.copy);
                    frame.outgoing_align =
                        copies.fold(frame.outgoing_align, |all, (_, align)| all.max(align));
                }
                self.exposes_frame |= frame.returns_twice;
                return;
            }
            Inst::StackAllocate(..) | Inst::StackRestore(_) => frame.is_dynamic = true,
            Inst::ReturnAddress(0) => return self.reads_return_address = true,
            Inst::SaveContext(_) => (frame.returns_twice, frame.has_frame_pointer) = (true, true),
            Inst::FrameAddress(FrameArea::FramePointer(_)) | Inst::ReturnAddress(1..) => {
                frame.has_frame_pointer = true
            }
            Inst::FrameAddress(FrameArea::SavedArguments) => {
                frame.saves_arguments = function.signature.variadic
            }
            _ => return,
        }
        self.exposes_frame = true;
    }

    /// Settles whether the function keeps a frame pointer, and which registers it must leave alone.
    pub(super) fn plan_frame(
        &self,
        machine: &impl Machine,
        options: &Options,
        module: &Module,
        signature: &Signature,
        frame: &mut Frame,
    ) {
        if machine.pushes_arguments() {
            (frame.outgoing_bytes, frame.outgoing_align) = Default::default();
        }
        // Apple's tools follow the chain of frames.
        let is_chained = self.has_calls && options.addressing.format == ObjectFormat::MachO;
        let is_wanted = options.frame_pointer || !options.optimizes() || is_chained;
        let reaches_stack = self.exposes_frame
            || self.reads_return_address
            || signature.stack_bytes > 0
            || signature.variadic.is_some();
        let moves_stack = frame.is_dynamic || frame.outgoing_align.bytes() > machine.stack_align();
        frame.has_frame_pointer |=
            moves_stack || !frame.is_naked && (is_wanted || reaches_stack && !machine.has_stack_offsets());
        if frame.has_frame_pointer {
            frame.reserved = machine.registers().frame_pointer;
        }
        frame.reserved |= RegisterSet(module.reserved_registers);
    }

    /// Gives the machine function its blocks and edges, in the order of their placement.
    pub(super) fn copy_graph(
        &mut self,
        function: &Function,
        placement: &Placement,
        out: &mut MachineFunction,
    ) {
        self.blocks.clear();
        for &block in &placement.order {
            let data = BlockData {
                frequency: placement.frequency(block),
                is_aligned: placement.opens_hot_loop(block),
                ..BlockData::default()
            };
            self.blocks[block].placed = out.blocks.push(data).into();
        }
        for (index, &block) in placement.order.iter().enumerate() {
            let (from, first) = (MachineBlock::new(index), out.edges.len());
            for exit in placement.exits(block) {
                let Some(to) = self.blocks[exit.to].placed.expand() else { continue };
                out.edges.push(Edge {
                    from,
                    to,
                    frequency: placement.exit_frequency(block, exit),
                    arguments: 0,
                });
                out.blocks[to].incoming.end += 1;
            }
            out.blocks[from].edges = Run::new(first, out.edges.len());
        }
        let total = Run::share_out(out.blocks.values_mut().map(|block| &mut block.incoming));
        out.incoming.resize(total, EdgeId::new(0));
        for (id, edge) in &out.edges {
            let incoming = &mut out.blocks[edge.to].incoming;
            out.incoming[incoming.end as usize] = id;
            incoming.end += 1;
        }
        out.labels.extend(
            function.labels.iter().map(|&(symbol, block)| (self.blocks[block].placed.expand(), symbol)),
        );
        out.labels.sort_unstable();
    }
}
