//! Runs the IR that the generator makes, and what the optimizer makes of it.

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_ir::{Definition, Function, Inst, Module, SymbolId, Type, Value, evaluate};

/// The distance between the addresses of symbols, which is more than any is large.
const SYMBOL_SPACING: usize = 2048;
/// Stands for what is undefined.
const JUNK: u8 = 0xa5;

struct Machine<'unit> {
    module: &'unit Module,
    functions: &'unit [Function],
    memory: Vec<u8>,
    /// The arguments of every call of a function without a body.
    output: Vec<u128>,
    fuel: u32,
}

/// The output and the result of the last function; none if it runs too long.
pub fn run(module: &Module, functions: &[Function], arguments: [u64; 3]) -> Option<Vec<u128>> {
    let mut memory = vec![0; SYMBOL_SPACING * (module.symbols.len() + 1)];
    for (id, symbol) in &module.symbols {
        if let Definition::Data(data) = &symbol.definition {
            memory[address_of(id)..][..data.bytes.len()].copy_from_slice(&data.bytes);
        }
    }
    let mut machine = Machine { module, functions, memory, output: Vec::new(), fuel: 100_000 };
    let result = machine.call(functions.last()?, &arguments.map(u128::from))?;
    machine.output.push(result);
    Some(machine.output)
}

fn address_of(symbol: SymbolId) -> usize {
    SYMBOL_SPACING * (symbol.index() + 1)
}

impl Machine<'_> {
    fn call(&mut self, function: &Function, arguments: &[u128]) -> Option<u128> {
        let frame = self.memory.len();
        let mut slots = Vec::new();
        for slot in function.slots.values() {
            slots.push(self.memory.len() as u128);
            self.memory.resize(self.memory.len() + slot.size as usize, JUNK);
        }
        let mut values: SecondaryMap<Value, u128> = SecondaryMap::new();
        for value in function.values() {
            values[value] = match *function.inst(value) {
                Inst::SymbolAddress(symbol) => address_of(symbol) as u128,
                Inst::SlotAddress(slot) => slots[slot.index()],
                _ => function.as_bits(value).unwrap_or(function.ty(value).zero_extend(JUNK.into())),
            };
        }
        let mut block = function.entry();
        loop {
            let from = block;
            for value in function.insts(from).skip(function.phis(from).count()) {
                self.fuel = self.fuel.checked_sub(1)?;
                let operands: Vec<u128> =
                    function.operands(value).iter().map(|operand| values[*operand]).collect();
                match *function.inst(value) {
                    Inst::Parameter(index) => {
                        values[value] = function.ty(value).zero_extend(arguments[index as usize])
                    }
                    Inst::Jump(target) => block = target,
                    Inst::Branch { targets, .. } => block = targets[usize::from(operands[0] == 0)],
                    Inst::Switch(selector, table) => {
                        block = function.jump_tables[table]
                            .target_for(function.ty(selector).sign_extend(operands[0]) as i64);
                    }
                    Inst::Return(_) => {
                        self.memory.truncate(frame);
                        return Some(operands[0]);
                    }
                    _ => values[value] = self.execute(function, value, &operands)?,
                }
            }
            let input = |phi| {
                function
                    .phi_inputs(phi)
                    .find(|(source, _)| *source == from)
                    .map(|(_, input)| (phi, values[input]))
            };
            let inputs: Vec<_> = function.phis(block).map(|phi| input(phi).unwrap()).collect();
            inputs.into_iter().for_each(|(phi, input)| values[phi] = input);
        }
    }

    fn bytes(&mut self, pointer: Type, base: u128, offset: i32, size: u128) -> &mut [u8] {
        &mut self.memory[pointer.zero_extend(base.wrapping_add(offset as u128)) as usize..][..size as usize]
    }

    fn execute(&mut self, function: &Function, value: Value, operands: &[u128]) -> Option<u128> {
        let (ty, pointer, byte_order) = (function.ty(value), function.pointer, self.module.byte_order);
        Some(match (*function.inst(value), operands) {
            (Inst::Unary(op, operand), &[bits]) => evaluate::unary(op, function.ty(operand), ty, bits)?,
            (Inst::Binary(op, _), &[left, right]) => evaluate::binary(op, ty, left, right)?,
            (Inst::Compare(condition, [first, _]), &[left, right]) => {
                evaluate::compare(condition, function.ty(first), left, right).into()
            }
            (Inst::Select(_), &[condition, first, second]) => {
                if condition != 0 {
                    first
                } else {
                    second
                }
            }
            (Inst::Load { offset, .. }, &[address]) => {
                byte_order.read(self.bytes(pointer, address, offset, ty.bytes().into()))
            }
            (Inst::Store { operands: [_, stored], offset, .. }, &[address, bits]) => {
                byte_order
                    .write(self.bytes(pointer, address, offset, function.ty(stored).bytes().into()), bits);
                0
            }
            (Inst::MemoryCopy(..), &[to, from, size]) => {
                self.memory.copy_within(from as usize..(from + size) as usize, to as usize);
                0
            }
            (Inst::MemoryFill(..), &[to, byte, size]) => {
                self.bytes(pointer, to, 0, size).fill(byte as u8);
                0
            }
            (Inst::Call { .. }, &[callee, ref arguments @ ..]) => {
                match self.functions.iter().find(|function| address_of(function.symbol) as u128 == callee) {
                    Some(function) => self.call(function, arguments)?,
                    None => {
                        self.output.extend(arguments);
                        0
                    }
                }
            }
            (inst, _) => panic!("cannot run {inst:?}"),
        })
    }
}
