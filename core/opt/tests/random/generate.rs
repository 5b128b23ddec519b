//! Makes random units as a front end would, with every variable in a slot, and with defined behaviour.
//!
//! Constants come from a small set and subexpressions are reused, so that the optimizer's rules do fire.

use std::sync::Arc;

use embcc_ir::{
    Access, Align, BinaryOp, Block, Builder, CallEffects, Case, Condition, Data, Definition, Extension,
    Function, Inst, Likelihood, Linkage, Module, Parameter, Place, Signature, Symbol, SymbolId, SymbolKind,
    Type, UnaryOp, Value,
};
use proptest::prelude::*;
use proptest::test_runner::TestRng;

pub const INTEGERS: [Type; 6] = [Type::I8, Type::I16, Type::I32, Type::I32, Type::I64, Type::I64];
const OBJECT_SIZE: i64 = 16;
const TABLE_LENGTH: i64 = 64;
pub const ACCESS: Access = Access::plain(Align::BYTE);

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Expressions,
    Programs,
}

pub fn interesting(random: &mut TestRng) -> i64 {
    let power = 1i64 << [3, 4, 5, 7, 8, 15, 16, 31, 32, 63][random.random_range(0..10)];
    match random.random_range(0..10) {
        0..5 => random.random_range(-2..8),
        5..8 => power.wrapping_add(random.random_range(-1..2)),
        8 => power.wrapping_neg(),
        _ => random.random::<i64>() >> random.random_range(0..64),
    }
}

fn signature(parameters: &[Type]) -> Arc<Signature> {
    let plain = |(ty, register): (&Type, u8)| Parameter {
        ty: *ty,
        place: Place::Register(register),
        copy: None,
        widened: None,
    };
    let (parameters, results) =
        (parameters.iter().zip(0..).map(plain).collect(), vec![plain((&Type::I64, 0))]);
    Arc::new(Signature { parameters, results, ..Signature::default() })
}

pub struct Generator<'unit> {
    pub random: &'unit mut TestRng,
    pub builder: Builder<'unit>,
    style: Style,
    pub print: SymbolId,
    /// Words that nothing writes.
    table: SymbolId,
    callees: &'unit [Function],
    pub variables: Vec<(Value, Type)>,
    /// Loop counters, which are only read.
    counters: Vec<(Value, Type)>,
    /// Those of the loops that walk arrays.
    pub indices: Vec<(Value, Type)>,
    /// A variable that holds 0, 1 or 2.
    pub stride: Value,
    pub objects: Vec<Value>,
    /// A variable that points to one of the first two objects.
    pub pointer: Value,
    /// Values that dominate the current place.
    pub recent: Vec<Value>,
    /// Blocks further on that may be jumped to.
    pub exits: Vec<Block>,
}

impl Generator<'_> {
    /// Functions that take three `I64`s. Each may call the earlier ones, and only the last is external.
    pub fn unit(random: &mut TestRng, module: &mut Module, style: Style) -> Vec<Function> {
        let print = module.symbols.push(Symbol::new(
            Some(module.names.intern(b"print")),
            SymbolKind::Function,
            Linkage::External,
        ));
        let mut entries = vec![0; 4 * TABLE_LENGTH as usize];
        let (width, least) = (random.random_range(4..20), -random.random_range(0..2) << 3);
        for entry in entries.chunks_mut(4) {
            module.byte_order.write(entry, random.random_range(least..1i64 << width) as u128);
        }
        let mut add_data = |size: i64, bytes: Vec<u8>| {
            module.symbols.push(Symbol {
                definition: Definition::Data(Data { size: size as u64, bytes, references: Vec::new() }),
                align: Type::I32.natural_align(),
                ..Symbol::new(None, SymbolKind::Data, Linkage::Internal)
            })
        };
        let table = add_data(4 * TABLE_LENGTH, entries);
        let globals = [(); 2].map(|()| {
            let is_blank = random.random_ratio(1, 3);
            add_data(OBJECT_SIZE, if is_blank { Vec::new() } else { random.random::<[u8; 12]>().into() })
        });
        let mut functions = Vec::new();
        for remaining in (0..if style == Style::Programs { 3 } else { 1 }).rev() {
            let linkage = if remaining == 0 { Linkage::External } else { Linkage::Internal };
            let symbol =
                Symbol::new(Some(module.names.intern(&[b'a' + remaining])), SymbolKind::Function, linkage);
            let symbol = module.symbols.push(Symbol { definition: Definition::Function, ..symbol });
            let mut function = Function::new(symbol, signature(&[Type::I64; 3]), module.pointer);
            let mut builder = Builder::new(&mut function, module.byte_order);
            let (objects, pointer) = (
                globals.map(|global| builder.symbol_address(global)).into(),
                builder.new_slot(8, Align::BYTE, None),
            );
            let (variables, counters, indices, recent, exits) = Default::default();
            let stride = builder.new_slot(8, Align::BYTE, None);
            Generator {
                random,
                builder,
                style,
                print,
                table,
                callees: &functions,
                variables,
                counters,
                indices,
                stride,
                objects,
                pointer,
                recent,
                exits,
            }
            .body();
            functions.push(function);
        }
        functions
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn body(&mut self) {
        if self.style == Style::Programs && self.callees.is_empty() && self.random.random_ratio(1, 4) {
            self.style = Style::Expressions;
            return self.recursive_body();
        }
        let parameters = [0, 1, 2].map(|index| self.builder.push(Inst::Parameter(index), Type::I64));
        for parameter in parameters {
            let (slot, ty) = (self.builder.new_slot(8, Align::BYTE, None), self.pick(&INTEGERS));
            let value = self.builder.resize(parameter, ty, Extension::Zero);
            self.builder.store(slot, 0, value, ACCESS);
            self.variables.push((slot, ty));
        }
        for index in [1, 2] {
            self.objects.insert(index, self.builder.new_slot(OBJECT_SIZE as u64, Align::BYTE, None));
            self.builder.zero_memory(self.objects[index], OBJECT_SIZE as u64, ACCESS);
        }
        let pointer = self.builder.function.pointer;
        let (choice, stride) = (
            self.builder.binary_with(BinaryOp::And, parameters[0], 1),
            self.builder.binary_with(BinaryOp::UnsignedRemainder, parameters[1], 3),
        );
        let (target, stride) =
            (self.builder.select(choice, self.objects[0], self.objects[1]), self.resize(stride, pointer));
        let target = self.pick(&[target, self.objects[1]]);
        self.builder.store(self.pointer, 0, target, ACCESS);
        self.builder.store(self.stride, 0, stride, ACCESS);
        for _ in 0..self.random.random_range(1..8) {
            if self.style == Style::Programs { self.statement(3) } else { self.print(4) }
        }
        self.finish();
    }

    /// A function without memory that counts its first argument down, and swaps the others.
    fn recursive_body(&mut self) {
        let [count, first, second] =
            [0, 1, 2].map(|index| self.builder.push(Inst::Parameter(index), Type::I64));
        let [again, done] = [(); 2].map(|()| self.builder.new_block());
        let (count, slot) =
            (self.builder.binary_with(BinaryOp::And, count, 7), self.builder.new_slot(8, Align::BYTE, None));
        self.variables.push((slot, Type::I64));
        self.builder.store(slot, 0, first, ACCESS);
        self.builder.branch(count, again, done, Likelihood::Unknown);
        self.builder.start_block(again);
        let (less, changed) =
            (self.builder.binary_with(BinaryOp::Add, count, -1), self.expression(Type::I64, 2));
        let result = self.call(self.builder.function.symbol, &[less, second, changed]);
        if self.random.random_ratio(3, 4) {
            self.builder.store(slot, 0, result, ACCESS);
        }
        self.builder.start_block(done);
        let result = self.variable();
        let results = self.builder.function.value_list(&[result]);
        self.builder.terminate(Inst::Return(results));
    }

    fn finish(&mut self) {
        let result = self.expression(Type::I64, 2);
        let results = self.builder.function.value_list(&[result]);
        self.builder.terminate(Inst::Return(results));
    }

    pub fn call(&mut self, callee: SymbolId, arguments: &[Value]) -> Value {
        let types: Vec<Type> = arguments.iter().map(|argument| self.builder.function.ty(*argument)).collect();
        let operands = [&[self.builder.symbol_address(callee)], arguments].concat();
        let (signature, operands) = (
            self.builder.function.signatures.push(signature(&types)),
            self.builder.function.value_list(&operands),
        );
        self.builder.push(Inst::Call { signature, operands, effects: CallEffects::Any }, Type::I64)
    }

    fn print(&mut self, depth: u32) {
        let ty = self.pick(&INTEGERS);
        let value = self.expression(ty, depth);
        self.call(self.print, &[value]);
    }

    fn constant(&mut self, ty: Type) -> Value {
        self.builder.integer(ty, interesting(self.random))
    }

    pub fn resize(&mut self, value: Value, ty: Type) -> Value {
        let extension = self.pick(&[Extension::Zero, Extension::Sign]);
        self.builder.resize(value, ty, extension)
    }

    pub fn variable(&mut self) -> Value {
        let (slot, ty) = self.pick(&[&self.variables[..], &self.counters].concat());
        self.builder.load(ty, slot, 0, ACCESS)
    }

    /// An address and an offset with `size` bytes behind them.
    fn place(&mut self, size: u32) -> (Value, i64) {
        let (pointer, object) = (self.builder.function.pointer, self.pick(&self.objects.clone()));
        let room = OBJECT_SIZE - i64::from(size);
        let offset = self.pick(&[0, 0, 1, 4, 8]).min(room);
        match self.random.random_range(0..10) {
            0..3 => (self.builder.load(pointer, self.pointer, 0, ACCESS), offset),
            3 if room >= 7 => {
                let index = self.variable();
                let index = self.builder.binary_with(BinaryOp::And, index, 7);
                let index = self.resize(index, pointer);
                (self.builder.binary(BinaryOp::Add, object, index), 0)
            }
            4 => (self.builder.binary_with(BinaryOp::Add, object, offset), 0),
            _ => (object, offset),
        }
    }

    fn expression(&mut self, ty: Type, depth: u32) -> Value {
        let value = match self.random.random_range(if depth == 0 { 0..5 } else { 2..21 }) {
            2 if !self.recent.is_empty() => {
                self.recent[self.random.random_range(self.recent.len().saturating_sub(5)..self.recent.len())]
            }
            3 if self.style == Style::Programs => {
                let (address, offset) = self.place(ty.bytes());
                self.builder.load(ty, address, offset, ACCESS)
            }
            0..5 => self.variable(),
            5..8 => {
                let other = self.pick(&INTEGERS);
                self.expression(other, depth - 1)
            }
            8 => {
                let (op, operand) =
                    (self.pick(&[UnaryOp::Negate, UnaryOp::Not]), self.expression(ty, depth - 1));
                self.builder.unary(op, ty, operand)
            }
            9 | 10 => self.comparison(depth - 1),
            11 => {
                let (condition, first, second) =
                    (self.comparison(depth - 1), self.operand(ty, depth - 1), self.operand(ty, depth - 1));
                self.builder.select(condition, first, second)
            }
            19 if self.style == Style::Programs => self.table_entry(),
            20 if self.style == Style::Programs => self.gathered_bytes(ty),
            _ => self.arithmetic(ty, depth - 1),
        };
        self.recent.push(value);
        self.resize(value, ty)
    }

    fn table_entry(&mut self) -> Value {
        let index = self.variable();
        let index = self.builder.binary_with(BinaryOp::And, index, TABLE_LENGTH / 2 - 1);
        let index = self.resize(index, self.builder.function.pointer);
        let (offset, table) = (
            self.builder.binary_with(BinaryOp::ShiftLeft, index, 2),
            self.builder.symbol_address(self.table),
        );
        let (address, skipped) =
            (self.builder.binary(BinaryOp::Add, table, offset), self.pick(&[0, 0, 4, 32]));
        self.builder.load(Type::I32, address, skipped, Access::plain(Type::I32.natural_align()))
    }

    fn operand(&mut self, ty: Type, depth: u32) -> Value {
        if self.random.random() { self.constant(ty) } else { self.expression(ty, depth) }
    }

    /// Any condition on integers.
    fn condition(&mut self) -> Condition {
        use Condition::*;
        let strict = self.pick(&[Equal, SignedLess, SignedGreater, UnsignedLess, UnsignedGreater]);
        strict.inverse().filter(|_| self.random.random()).unwrap_or(strict)
    }

    fn comparison(&mut self, depth: u32) -> Value {
        let (condition, left) =
            (self.condition(), if depth == 0 { self.variable() } else { self.any_expression(depth) });
        let right = self.operand(self.builder.function.ty(left), depth);
        self.builder.compare(condition, Type::I32, left, right)
    }

    fn any_expression(&mut self, depth: u32) -> Value {
        let ty = self.pick(&INTEGERS);
        self.expression(ty, depth)
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> Value {
        use BinaryOp::*;
        let op = self.pick(&[
            Add,
            Add,
            Add,
            Subtract,
            Subtract,
            Multiply,
            And,
            And,
            Or,
            Or,
            Xor,
            ShiftLeft,
            ShiftLeft,
            SignedShiftRight,
            UnsignedShiftRight,
            SignedDivide,
            UnsignedDivide,
            SignedRemainder,
            UnsignedRemainder,
            RotateLeft,
        ]);
        let left =
            if self.random.random_ratio(1, 10) { self.constant(ty) } else { self.expression(ty, depth) };
        let mut right = self.operand(ty, depth);
        let largest_count = i64::from(ty.bits()) - 1;
        if op.is_shift() {
            right = self.builder.binary_with(And, right, largest_count);
        } else if op.is_division() && self.builder.function.as_bits(right).is_none_or(|divisor| divisor == 0)
        {
            right = self.builder.binary_with(Or, right, 1);
        }
        if op != RotateLeft {
            return self.builder.binary(op, left, right);
        }
        let rest = self.builder.unary(UnaryOp::Negate, ty, right);
        let rest = self.builder.binary_with(And, rest, largest_count);
        let (up, down) = (
            self.builder.binary(ShiftLeft, left, right),
            self.builder.binary(UnsignedShiftRight, left, rest),
        );
        let join = self.pick(&[Or, Xor, Add]);
        self.builder.binary(join, up, down)
    }

    fn statement(&mut self, depth: u32) {
        match self.random.random_range(0..if depth == 0 { 11 } else { 24 }) {
            0..4 => {
                let (slot, ty) = self.pick(&self.variables.clone());
                let value = self.operand(ty, 1);
                self.builder.store(slot, 0, value, ACCESS);
            }
            4..7 => {
                let mut value = self.any_expression(1);
                if self.builder.function.ty(value) == Type::I32 && self.random.random_ratio(1, 4) {
                    value = self.builder.unary(UnaryOp::Reinterpret, Type::F32, value);
                }
                let (address, offset) = self.place(self.builder.function.ty(value).bytes());
                self.builder.store(address, offset, value, ACCESS);
            }
            7 | 8 => self.print(1),
            9 if !self.callees.is_empty() => {
                let callee = self.callees[self.random.random_range(0..self.callees.len())].symbol;
                let arguments = [(); 3].map(|()| self.operand(Type::I64, 0));
                let result = self.call(callee, &arguments);
                self.recent.push(result);
            }
            9 | 10 => self.move_memory(),
            11..16 => self.choice(depth - 1),
            16..19 => self.counted_loop(depth - 1),
            19 => self.switch(depth - 1),
            _ => self.array_loop(depth - 1),
        }
    }

    fn move_memory(&mut self) {
        let [to, from] = [(); 2].map(|()| self.pick(&self.objects.clone()));
        let size = self.pick(&[3, 4, 8, 12, 16]);
        match self.random.random_range(0..4) {
            0 => self.builder.zero_memory(to, size, ACCESS),
            1 => self.builder.store(self.pointer, 0, self.objects[self.random.random_range(0..2)], ACCESS),
            _ => self.builder.copy_memory(to, from, size, ACCESS),
        }
    }

    /// Statements in `block` that go on to `next`, or now and then somewhere else.
    pub fn arm(&mut self, block: Block, next: Block, depth: u32) {
        self.recent.clear();
        self.builder.start_block(block);
        (0..self.random.random_range(0..3)).for_each(|_| self.statement(depth));
        match self.random.random_range(0..16) {
            0 => self.finish(),
            1 | 2 if !self.exits.is_empty() => {
                let exit = self.pick(&self.exits.clone());
                self.builder.jump(exit);
            }
            _ => self.builder.jump(next),
        }
        self.recent.clear();
    }

    fn choice(&mut self, depth: u32) {
        let [first, second, join] = [(); 3].map(|()| self.builder.new_block());
        let tested = self.variable();
        while self.random.random() {
            let (condition, bound) = (self.condition(), self.constant(self.builder.function.ty(tested)));
            let condition = self.builder.compare(condition, Type::I32, tested, bound);
            let (next, early) = (self.builder.new_block(), self.pick(&[first, second]));
            self.builder.branch(condition, next, early, Likelihood::Unknown);
            self.builder.start_block(next);
        }
        let condition = self.comparison(0);
        self.builder.branch(condition, first, second, Likelihood::Unknown);
        self.arm(first, join, depth);
        self.arm(second, join, depth);
        self.builder.start_block(join);
    }

    fn switch(&mut self, depth: u32) {
        let (selector, join, (slot, ty)) =
            (self.variable(), self.builder.new_block(), self.pick(&self.variables.clone()));
        let (start, is_table) = (interesting(self.random), self.random.random());
        let blocks: Vec<Block> =
            (0..self.random.random_range(2..7)).map(|_| self.builder.new_block()).collect();
        let mut cases = Vec::new();
        for (&block, low) in blocks[1..].iter().zip((0..).map(|index| start.wrapping_add(2 * index))) {
            cases.push((Case { low, high: low.wrapping_add(self.random.random_range(0..2)) }, block));
        }
        self.builder.switch(selector, blocks[0], cases);
        for (index, &block) in blocks.iter().enumerate() {
            if is_table {
                self.builder.start_block(block);
                let value = self.constant(ty);
                self.builder.store(slot, 0, value, ACCESS);
                self.builder.jump(join);
            } else {
                let next = self.pick(&[join, *blocks.get(index + 1).unwrap_or(&join)]);
                self.arm(block, next, depth);
            }
        }
        self.builder.start_block(join);
    }

    /// A loop whose counter may wrap on the way, and that is now and then entered in the middle.
    fn counted_loop(&mut self, depth: u32) {
        let (slot, ty) = (self.builder.new_slot(8, Align::BYTE, None), self.pick(&INTEGERS));
        let [test, body, step, exit] = [(); 4].map(|()| self.builder.new_block());
        let (start, stride) = (self.operand(ty, 0), self.pick(&[1, 1, -1, 2]));
        let distance = stride * self.pick(&[0, 1, 2, 3, 4, 4, 20]);
        let end = self.builder.binary_with(BinaryOp::Add, start, distance);
        self.builder.store(slot, 0, start, ACCESS);
        if self.random.random_ratio(1, 8) {
            let condition = self.comparison(0);
            self.builder.branch(condition, test, body, Likelihood::Unknown);
        }
        self.builder.start_block(test);
        let condition = self.pick(&[
            Condition::NotEqual,
            Condition::SignedLess,
            Condition::SignedLess,
            Condition::UnsignedLess,
        ]);
        let counter = self.builder.load(ty, slot, 0, ACCESS);
        let condition = self.builder.compare(
            if stride < 0 { condition.swapped() } else { condition },
            Type::I32,
            counter,
            end,
        );
        self.builder.branch(condition, body, exit, Likelihood::Unknown);
        self.counters.push((slot, ty));
        self.exits.extend([step, exit]);
        self.arm(body, step, depth);
        self.exits.truncate(self.exits.len() - 2);
        self.counters.pop();
        self.end_counted_loop((slot, ty), stride, [step, test, exit]);
    }

    /// Fills `step`, which moves the counter on and goes back to `test`, and starts `exit`.
    pub fn end_counted_loop(
        &mut self,
        (slot, ty): (Value, Type),
        stride: i64,
        [step, test, exit]: [Block; 3],
    ) {
        self.builder.start_block(step);
        let counter = self.builder.load(ty, slot, 0, ACCESS);
        let counter = self.builder.binary_with(BinaryOp::Add, counter, stride);
        self.builder.store(slot, 0, counter, ACCESS);
        self.builder.jump(test);
        self.builder.start_block(exit);
    }
}
