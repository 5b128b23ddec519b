//! Random functions for a made-up machine that is short of registers and has pairs, put through both
//! allocators and the checker.

use alloc::vec;
use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::OptLevel;
use embcc_ir::{SymbolId, Type};

use super::*;
use crate::mir::{BlockData, Clobbers, Edge, Home, ValueData};
use crate::{
    Constraint, InstructionKind, Location, MachineBlock, Operand, Recipe, RegisterClass, RegisterFile,
    RegisterSet, Role, VirtualRegister,
};

const fn class(allocatable: u64, units: u8, widest: Type) -> RegisterClass {
    let allocatable = RegisterSet(allocatable);
    RegisterClass { allocatable, preferred: allocatable, order: &[], units, widest, spill_bytes: 1 }
}

static FILE: RegisterFile = RegisterFile {
    classes: &[class(0xfff, 1, Type::I8), class(0x555, 2, Type::I16)],
    subsets: &[RegisterSet(0xff0)],
    callee_saved: RegisterSet(0xf00),
    frame_pointer: RegisterSet::EMPTY,
};

struct Generator {
    random: fastrand::Rng,
    function: MachineFunction,
    /// The values that the instruction being made may use.
    available: Vec<VirtualRegister>,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.random.usize(..limit)
    }

    fn new_value(&mut self, class: u8, home: Home) -> VirtualRegister {
        let ty = FILE.classes[usize::from(class)].widest;
        self.function.values.push(ValueData { ty, class, hint: Operand::IN_MEMORY, home, is_shared: false })
    }

    /// Value 0 and value 1 are the constants of the two classes.
    fn pick(&mut self, class: u8, may_be_constant: bool) -> VirtualRegister {
        let fits = |value: &&VirtualRegister| self.function.values[**value].class == class;
        let fitting: Vec<_> = self.available.iter().filter(fits).copied().collect();
        match may_be_constant && self.below(6) == 0 {
            true => VirtualRegister::new(class.into()),
            false => fitting[self.below(fitting.len())],
        }
    }

    fn instruction(&mut self, kind: InstructionKind, operands: &[Operand], clobbers: Clobbers) {
        let function = &mut self.function;
        function.instructions.push(Instruction {
            first_operand: function.operands.len() as u32,
            operand_count: operands.len() as u16,
            clobbers: function.clobbers.len() as u32,
            ..Instruction::bare(kind, Default::default())
        });
        function.operands.extend(operands);
        function.clobbers.push(clobbers);
        function.frame.written |= clobbers.early | clobbers.late;
        self.available
            .extend(operands.iter().filter(|operand| operand.role.is_def()).map(|operand| operand.value));
    }

    fn random_instruction(&mut self) {
        use Constraint::*;
        let [class, other] = [(); 2].map(|()| self.below(2) as u8);
        let (result, first, second) =
            (self.new_value(class, Home::Unneeded), self.pick(class, false), self.pick(other, false));
        let (moved, none) = (self.pick(class, true), Clobbers::default());
        let (def, early, read) = (
            |at| Operand::new(result, Role::Def, at),
            |at| Operand::new(result, Role::EarlyDef, at),
            |value, at| Operand::new(value, Role::Use, at),
        );
        let (operands, clobbers) = match self.below(8) {
            0 => (
                vec![def(Fixed(0)), read(moved, Fixed(2)), read(second, Fixed(0))],
                Clobbers { late: RegisterSet(0xff), ..none },
            ),
            1 => (
                vec![def(Fixed(2)), read(moved, Fixed(0)), read(second, Anywhere)],
                Clobbers { early: RegisterSet(0xc), ..none },
            ),
            2 => (vec![early(Register), read(moved, Tied(0)), read(second, Anywhere)], none),
            3 => (vec![early(Subset(0)), read(first, Register), read(second, Fixed(4))], none),
            4 => (vec![def(Subset(0)), read(second, Subset(0))], none),
            _ => (
                vec![def(Register), Operand::new(first, Role::ReusableUse, Register), read(second, Register)],
                none,
            ),
        };
        self.instruction(InstructionKind::Ops, &operands, clobbers);
    }

    /// Each block's successors. Every block is reachable, and loops need not be reducible.
    fn graph(&mut self) -> Vec<Vec<usize>> {
        let count = 1 + self.below(12);
        let mut successors = vec![Vec::new(); count];
        for block in 1..count {
            successors[self.below(block)].push(block);
            let (from, to) = (self.below(count), 1 + self.below(count - 1));
            successors[from].push(to);
        }
        successors.iter_mut().for_each(|targets| {
            targets.sort_unstable();
            targets.dedup();
        });
        successors
    }

    fn function(seed: u64) -> MachineFunction {
        let mut this = Self {
            random: fastrand::Rng::with_seed(seed),
            function: MachineFunction::new(&FILE),
            available: Vec::new(),
        };
        this.function.reset(SymbolId::new(0));
        for class in 0..2 {
            this.new_value(class, Home::Recipe(class.into()));
            this.function.recipe_traits.push(Recipe { op: (), is_storable: false, cost: 0 });
        }
        let successors = this.graph();
        let (mut made, mut at_end) = (Vec::<Vec<VirtualRegister>>::new(), Vec::new());
        for (block, targets) in successors.iter().enumerate() {
            let above = (0..block).filter(|dominator| !reaches_without(&successors, block, *dominator));
            this.available = above.flat_map(|dominator| made[dominator].clone()).collect();
            let inherited = this.available.len();
            this.block(block, targets);
            made.push(this.available[inherited..].to_vec());
            at_end.push(this.available.clone());
        }
        for edge in this.function.edges.keys() {
            let Edge { from, to, .. } = this.function.edges[edge];
            this.available = at_end[from.index()].clone();
            this.function.edges[edge].arguments = this.function.passed.len() as u32;
            for position in this.function.blocks[to].parameters.indices() {
                let argument = this.pick(this.function.values[this.function.passed[position]].class, true);
                this.function.passed.push(argument);
            }
        }
        let function = &mut this.function;
        for block in function.blocks.keys() {
            let start = function.incoming.len();
            function
                .incoming
                .extend(function.edges.iter().filter(|(_, edge)| edge.to == block).map(|(id, _)| id));
            function.blocks[block].incoming = Run::new(start, function.incoming.len());
        }
        this.function
    }

    fn block(&mut self, index: usize, targets: &[usize]) {
        let (start, first_parameter, first_edge) =
            (self.function.instructions.len(), self.function.passed.len(), self.function.edges.len());
        self.instruction(InstructionKind::Marker, &[], Clobbers::default());
        for position in 0..if index == 0 { 2 } else { self.below(6) } {
            let value = self.new_value(position as u8 % 2, Home::Unneeded);
            if index == 0 {
                self.instruction(
                    InstructionKind::Ops,
                    &[Operand::new(value, Role::Def, Constraint::Register)],
                    Clobbers::default(),
                );
            } else {
                self.function.passed.push(value);
                self.available.push(value);
            }
        }
        (0..self.below(14)).for_each(|_| self.random_instruction());
        let (tested, frequency) = (self.pick(0, false), 1 << (8 + self.below(10)));
        self.instruction(
            InstructionKind::Ops,
            &[Operand::new(tested, Role::Use, Constraint::Register)],
            Clobbers::default(),
        );
        for &to in targets {
            let (from, to) = (MachineBlock::new(index), MachineBlock::new(to));
            self.function.edges.push(Edge {
                from,
                to,
                frequency: frequency / targets.len() as u32,
                arguments: 0,
            });
        }
        self.function.blocks.push(BlockData {
            instructions: Run::new(start, self.function.instructions.len()),
            edges: Run::new(first_edge, self.function.edges.len()),
            parameters: Run::new(first_parameter, self.function.passed.len()),
            frequency,
            ..BlockData::default()
        });
    }
}

fn reaches_without(successors: &[Vec<usize>], goal: usize, avoided: usize) -> bool {
    let (mut seen, mut waiting) = (vec![false; successors.len()], vec![0]);
    while let Some(block) = waiting.pop() {
        if block != avoided && !core::mem::replace(&mut seen[block], true) {
            waiting.extend(&successors[block]);
        }
    }
    seen[goal]
}

fn allocate(allocator: &mut Allocator, level: OptLevel, seed: u64) -> MachineFunction {
    let mut function = Generator::function(seed);
    let outcome = allocator.allocate(&Options { level, ..Options::default() }, &mut function);
    assert!(outcome.is_ok(), "seed {seed} at {level:?} ran out of registers");
    function
}

#[test]
fn every_allocation_passes_the_checker() {
    let mut allocator = Allocator::default();
    for (seed, level) in (0..900).zip([OptLevel::None, OptLevel::Speed, OptLevel::Size].into_iter().cycle()) {
        let function = allocate(&mut allocator, level, seed);
        assert_eq!(check::run(&function, &allocator.schedule), Ok(()), "seed {seed} at {level:?}");
    }
}

#[test]
fn the_checker_notices_lost_stores_and_wrong_registers() {
    let mut allocator = Allocator::default();
    for seed in 0..50 {
        let mut function = allocate(&mut allocator, OptLevel::Speed, seed);
        assert_eq!(check::run(&function, &allocator.schedule), Ok(()));
        if function.moves.iter().any(|step| matches!(step.from, Location::Memory(_))) {
            let intact = function.moves.clone();
            function
                .moves
                .iter_mut()
                .filter(|step| matches!(step.to, Location::Memory(_)))
                .for_each(|step| step.to = step.from);
            assert!(check::run(&function, &allocator.schedule).is_err(), "seed {seed}");
            function.moves = intact;
        }
        function
            .operands
            .iter_mut()
            .filter(|operand| !operand.role.is_def())
            .for_each(|operand| operand.register ^= 2);
        assert!(check::run(&function, &allocator.schedule).is_err(), "seed {seed}");
    }
}
