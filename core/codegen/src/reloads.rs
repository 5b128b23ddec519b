//! Drops the moves that fill a register with the constant or the spilled value that it holds already.
//!
//! The allocator sees one value at a time, so it makes the same constant on each edge that needs it. One walk
//! in the order of the code carries along what each register is a copy of. A block starts with what all of its
//! predecessors agree on, or with nothing if one of them is still to come.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::Type;

use crate::mir::Clobbers;
use crate::{Code, Instruction, InstructionKind, Location, MachineBlock, Move, Register, RegisterSet};

/// How many copies are kept in mind.
const MOST_COPIES: usize = 8;

/// That a register is a copy of a constant or a spill slot.
#[derive(Clone, Copy, PartialEq)]
struct Held {
    register: Register,
    units: RegisterSet,
    of: Location,
    ty: Type,
}

type Copies = heapless::Vec<Held, MOST_COPIES>;

#[derive(Clone, Default)]
struct Entry {
    /// How many edges into the block have not been passed yet.
    awaited: u32,
    /// Indexes [`Reloads::states`], once one has.
    state: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Reloads {
    entries: SecondaryMap<MachineBlock, Entry>,
    states: Vec<Copies>,
}

impl Reloads {
    pub fn run<Op: PartialEq>(&mut self, code: &mut Code<Op>) {
        let function = &code.function;
        // There, addresses change with the stack pointer, or control arrives along no edge.
        if function.frame.is_dynamic || function.frame.returns_twice || !function.labels.is_empty() {
            return;
        }
        self.entries.clear();
        self.states.clear();
        for edge in function.order.iter().flat_map(|block| function.outgoing(*block)) {
            self.entries[function.edges[edge].to].awaited += 1;
        }
        for position in 0..code.function.order.len() {
            let block = code.function.order[position];
            let mut copies = match self.entries[block] {
                Entry { awaited: 0, state: Some(state) } => self.states[state as usize].clone(),
                _ => Copies::new(),
            };
            let run = code.function.blocks[block].instructions;
            let mut end = run.start;
            for index in run.indices() {
                let instruction = code.function.instructions[index];
                if is_needed(code, &mut copies, &instruction) {
                    code.function.instructions[end as usize] = instruction;
                    end += 1;
                }
            }
            code.function.blocks[block].instructions.end = end;
            for edge in code.function.outgoing(block) {
                let entry = &mut self.entries[code.function.edges[edge].to];
                entry.awaited -= 1;
                match entry.state {
                    Some(state) => self.states[state as usize].retain(|copy| holds(code, &copies, copy)),
                    None => {
                        entry.state = Some(self.states.len() as u32);
                        self.states.push(copies.clone());
                    }
                }
            }
        }
    }
}

fn holds<Op: PartialEq>(code: &Code<Op>, copies: &Copies, wanted: &Held) -> bool {
    let is_same = |copy: &Held| match (copy.of, wanted.of) {
        (Location::Constant(own), Location::Constant(other)) => {
            code.recipes[own as usize] == code.recipes[other as usize]
        }
        (own, other) => own == other,
    };
    copies.iter().any(|copy| (copy.register, copy.ty) == (wanted.register, wanted.ty) && is_same(copy))
}

/// Notes what an instruction does to the copies, and says whether it does anything.
fn is_needed<Op: PartialEq>(code: &Code<Op>, copies: &mut Copies, instruction: &Instruction) -> bool {
    let function = &code.function;
    let overwrite = |copies: &mut Copies, place: Location, value| match place {
        Location::Register(register) => {
            copies.retain(|copy| !copy.units.meets(function.class(value).units_of(register)))
        }
        _ => copies.retain(|copy| copy.of != place),
    };
    match instruction.kind {
        InstructionKind::Move(index) => {
            let Move { from, to, value } = function.moves[index as usize];
            let copy = match (from, to) {
                (Location::Register(_), Location::Register(_)) => None,
                (of, Location::Register(register)) | (Location::Register(register), of) => {
                    let units = function.class(value).units_of(register);
                    Some(Held { register, units, of, ty: function.ty(value) })
                }
                _ => None,
            };
            if copy.is_some_and(|copy| holds(code, copies, &copy)) {
                return false;
            }
            overwrite(copies, to, value);
            if let Some(Err(copy)) = copy.map(|copy| copies.push(copy)) {
                copies.rotate_left(1);
                copies[MOST_COPIES - 1] = copy;
            }
        }
        InstructionKind::Ops if !copies.is_empty() => {
            let Clobbers { early, late } = function.clobbers[instruction.clobbers as usize];
            copies.retain(|copy| !copy.units.meets(early | late));
            for result in function.operands[instruction.operands()].iter().filter(|it| it.role.is_def()) {
                overwrite(copies, function.location(result), result.value);
            }
        }
        _ => {}
    }
    true
}
