//! Proves an allocation right, knowing nothing of how it was made.
//!
//! The function is run symbolically: each location holds the set of values that it is known to equal on
//! every path. Once that is stable, every operand must find its value where it was told to look.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use embcc_base::SortCompactly;

use super::Schedule;
use crate::mir::{Home, Run};
use crate::{
    Constraint, Location, MachineBlock, MachineFunction, Operand, RegisterSet, Role, VirtualRegister,
};

/// The index of an instruction, and what is wrong with it.
type Fault = (usize, String);

/// Which values each location holds, sorted.
#[derive(Clone, Default, PartialEq)]
struct Contents(Vec<(Spot, VirtualRegister)>);

/// A location, and how many units into it; for a register, always none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot(Location, u8);

impl Spot {
    fn within(location: Location, unit: u8) -> Self {
        match location {
            Location::Register(register) => Self(Location::Register(register + unit), 0),
            _ => Self(location, unit),
        }
    }
}

pub(super) fn run(function: &MachineFunction, schedule: &Schedule) -> Result<(), Fault> {
    let mut checker = Checker {
        function,
        schedule,
        constants: vec![Vec::new(); function.recipe_traits.len()],
        crosses_blocks: crossing_values(function),
    };
    for (value, data) in &function.values {
        if let Home::Recipe(recipe) = data.home {
            checker.constants[recipe as usize].push(value);
        }
    }
    let mut at_top: Vec<Option<Contents>> = vec![None; function.blocks.len()];
    at_top[0] = Some(Contents::default());
    // Contents only shrink, so a fault that shows before they are stable is a fault afterwards too.
    let mut waiting = BTreeSet::from([MachineBlock::new(0)]);
    let mut current = MachineBlock::new(0);
    while let Some(&block) = waiting.range(current..).next().or(waiting.first()) {
        waiting.remove(&block);
        current = block;
        let mut contents = at_top[block.index()].clone().unwrap_or_default();
        for index in function.blocks[block].instructions.indices() {
            checker.run_moves(&mut contents, schedule.before[index]);
            checker.run_instruction(&mut contents, index).map_err(|fault| (index, fault))?;
        }
        for edge in function.outgoing(block) {
            let to = function.edges[edge].to;
            let mut arriving = checker.follow(contents.clone(), edge);
            if let Some(known) = &at_top[to.index()] {
                arriving.0.retain(|entry| known.0.binary_search(entry).is_ok());
            }
            if at_top[to.index()].as_ref() != Some(&arriving) {
                at_top[to.index()] = Some(arriving);
                waiting.insert(to);
            }
        }
    }
    Ok(())
}

/// For each value, whether any block but the one that defines it uses it. The rest need not be tracked far.
fn crossing_values(function: &MachineFunction) -> Vec<bool> {
    let mut last_seen: Vec<Option<MachineBlock>> = vec![None; function.values.len()];
    let mut crosses = vec![false; function.values.len()];
    for (block, data) in &function.blocks {
        let instructions = function.instructions[data.instructions.indices()].iter();
        let operands = instructions.flat_map(|instruction| &function.operands[instruction.operands()]);
        let bindings = function.outgoing(block).flat_map(|edge| function.bindings(edge));
        for value in operands.map(|operand| operand.value).chain(bindings.map(|(_, argument)| argument)) {
            crosses[value.index()] |=
                last_seen[value.index()].replace(block).is_some_and(|other| other != block);
        }
        function.parameters(block).iter().for_each(|parameter| crosses[parameter.index()] = true);
    }
    crosses
}

struct Checker<'a> {
    function: &'a MachineFunction,
    schedule: &'a Schedule,
    /// The values that each recipe makes.
    constants: Vec<Vec<VirtualRegister>>,
    crosses_blocks: Vec<bool>,
}

impl Checker<'_> {
    fn run_moves(&self, contents: &mut Contents, moves: Run) {
        for step in &self.function.moves[moves.indices()] {
            // A move takes along whatever lies in any of its units.
            let units = 0..self.function.class(step.value).units;
            let moved: Vec<(u8, VirtualRegister)> = match step.from {
                Location::Constant(recipe) => {
                    self.constants[recipe as usize].iter().map(|value| (0, *value)).collect()
                }
                from => units
                    .flat_map(|unit| contents.at(Spot::within(from, unit)).map(move |value| (unit, value)))
                    .collect(),
            };
            self.overwrite(contents, step.to, step.value);
            moved.into_iter().for_each(|(unit, value)| contents.add(Spot::within(step.to, unit), value));
        }
    }

    fn run_instruction(&self, contents: &mut Contents, index: usize) -> Result<(), String> {
        let instruction = &self.function.instructions[index];
        let operands = &self.function.operands[instruction.operands()];
        let clobbers = self.function.clobbers[instruction.clobbers as usize];
        let expect = |contents: &Contents, place: Location, value| match contents
            .0
            .binary_search(&(Spot(place, 0), value))
        {
            Ok(_) => Ok(()),
            Err(_) if matches!(place, Location::Constant(recipe) if self.constants[recipe as usize].contains(&value)) => {
                Ok(())
            }
            Err(_) => Err(format!("{value} is not in {place:?}")),
        };
        for operand in operands.iter().filter(|operand| !operand.role.is_def()) {
            match operand.constraint {
                Constraint::Tied(result) => {
                    expect(contents, self.place(&operands[usize::from(result)])?, operand.value)?
                }
                Constraint::Fixed(_) => expect(contents, self.place(operand)?, operand.value)?,
                _ => {}
            }
        }
        self.destroy(contents, clobbers.early);
        self.define(contents, operands, Role::EarlyDef)?;
        for operand in
            operands.iter().filter(|operand| !operand.role.is_def() && !operand.constraint.is_met_by_move())
        {
            expect(contents, self.place(operand)?, operand.value)?;
        }
        self.define(contents, operands, Role::Def)?;
        let results = operands.iter().filter(|operand| operand.role.is_def());
        let spared = results.clone().fold(RegisterSet::EMPTY, |all, result| match result.constraint {
            Constraint::Fixed(register) => all | self.function.class(result.value).units_of(register),
            _ => all,
        });
        self.destroy(contents, (clobbers.early | clobbers.late) & !spared);
        results.into_iter().try_for_each(|result| expect(contents, self.place(result)?, result.value))
    }

    fn define(&self, contents: &mut Contents, operands: &[Operand], role: Role) -> Result<(), String> {
        for result in operands.iter().filter(|operand| operand.role == role) {
            let place = self.place(result)?;
            contents.0.retain(|(_, value)| *value != result.value);
            self.overwrite(contents, place, result.value);
            contents.add(Spot(place, 0), result.value);
        }
        Ok(())
    }

    /// Where an operand is, if its constraint allows that.
    fn place(&self, operand: &Operand) -> Result<Location, String> {
        let is_allowed = match (operand.constraint, operand.register()) {
            (Constraint::Fixed(fixed), register) => register == Some(fixed),
            (_, Some(register)) => self.function.allowed(operand).contains(register),
            (constraint, None) => {
                constraint == Constraint::Anywhere
                    && self.function.values[operand.value].home != Home::Unneeded
            }
        };
        let units = operand.register().map(|register| self.function.class(operand.value).units_of(register));
        match units {
            _ if !is_allowed => Err(format!("{operand:?} breaks its constraint")),
            Some(units) if units.meets(!self.function.frame.written) => {
                Err(format!("{operand:?} is not saved"))
            }
            _ => Ok(self.function.location(operand)),
        }
    }

    fn follow(&self, mut contents: Contents, edge: crate::EdgeId) -> Contents {
        self.run_moves(&mut contents, self.schedule.along[edge]);
        let mut bindings: Vec<_> =
            self.function.bindings(edge).map(|(parameter, argument)| (argument, parameter)).collect();
        bindings.sort_compactly();
        let mut parameters = self.function.parameters(self.function.edges[edge].to).to_vec();
        parameters.sort_compactly();
        let mut renamed = Vec::with_capacity(contents.0.len());
        for (place, value) in contents.0 {
            let bound = bindings[bindings.partition_point(|(argument, _)| *argument < value)..].iter();
            renamed.extend(
                bound
                    .take_while(|(argument, _)| *argument == value)
                    .map(|(_, parameter)| (place, *parameter)),
            );
            if self.crosses_blocks[value.index()] && parameters.binary_search(&value).is_err() {
                renamed.push((place, value));
            }
        }
        renamed.sort_compactly();
        Contents(renamed)
    }

    fn overwrite(&self, contents: &mut Contents, place: Location, value: VirtualRegister) {
        match place {
            Location::Register(register) => {
                self.destroy(contents, self.function.class(value).units_of(register))
            }
            _ => contents.0.retain(|(other, _)| other.0 != place),
        }
    }

    fn destroy(&self, contents: &mut Contents, units: RegisterSet) {
        if !units.is_empty() {
            contents.0.retain(|&(Spot(place, _), value)| match place {
                Location::Register(register) => !self.function.class(value).units_of(register).meets(units),
                _ => true,
            });
        }
    }
}

impl Contents {
    fn at(&self, spot: Spot) -> impl Iterator<Item = VirtualRegister> {
        let entries = self.0[self.0.partition_point(|(other, _)| *other < spot)..].iter();
        entries.take_while(move |(other, _)| *other == spot).map(|(_, value)| *value)
    }

    fn add(&mut self, place: Spot, value: VirtualRegister) {
        if let Err(position) = self.0.binary_search(&(place, value)) {
            self.0.insert(position, (place, value));
        }
    }
}
