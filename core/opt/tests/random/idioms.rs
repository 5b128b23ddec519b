//! Shapes that random choices would hardly ever make: loops that walk arrays, and words gathered from bytes.

use embcc_ir::{Align, BinaryOp, Condition, Extension, Likelihood, Type, Value};
use proptest::prelude::*;

use crate::generate::{ACCESS, Generator, INTEGERS};

impl Generator<'_> {
    /// A constant, or something from 0 to 7.
    fn small_number(&mut self, ty: Type) -> Value {
        if self.random.random() {
            return self.builder.integer(ty, self.random.random_range(0..8));
        }
        let value = self.variable();
        let value = self.builder.binary_with(BinaryOp::And, value, 7);
        self.builder.resize(value, ty, Extension::Zero)
    }

    fn any_object(&mut self) -> Value {
        let (object, pointer) = (self.pick(&self.objects.clone()), self.builder.function.pointer);
        if self.random.random() { object } else { self.builder.load(pointer, self.pointer, 0, ACCESS) }
    }

    /// The address of an element of `size` bytes, by an index from 0 to 7.
    fn element(&mut self, object: Value, size: u32) -> Value {
        let (pointer, (slot, ty)) = (self.builder.function.pointer, self.pick(&self.indices.clone()));
        let mut index = self.builder.load(ty, slot, 0, ACCESS);
        if self.random.random_ratio(1, 4) {
            let last = self.builder.integer(ty, 7);
            index = self.builder.binary(BinaryOp::Subtract, last, index);
        }
        let index = self.resize(index, pointer);
        let stride = match self.random.random_range(0..4) {
            0 => self.builder.load(pointer, self.stride, 0, ACCESS),
            _ => self.builder.integer(pointer, size.into()),
        };
        let distance = self.builder.binary(BinaryOp::Multiply, index, stride);
        self.builder.binary(BinaryOp::Add, object, distance)
    }

    /// A loop whose counter stays between 0 and 7 in its body, and is looked at afterwards now and then.
    pub fn array_loop(&mut self, depth: u32) {
        use Condition::*;
        let (slot, ty) = (self.builder.new_slot(8, Align::BYTE, None), self.pick(&INTEGERS));
        let [test, body, step, exit] = [(); 4].map(|()| self.builder.new_block());
        let [start, mut end] = [(); 2].map(|()| self.small_number(ty));
        let (condition, stride) = self.pick(&[
            (SignedLess, 1),
            (SignedLess, 2),
            (UnsignedLess, 1),
            (UnsignedLess, 4),
            (SignedLessOrEqual, 1),
            (UnsignedLessOrEqual, 2),
            (SignedGreater, -1),
            (SignedGreater, -2),
            (SignedGreaterOrEqual, -1),
            (UnsignedGreater, -1),
            (NotEqual, -1),
        ]);
        if condition == NotEqual {
            end = self.builder.integer(ty, 0);
        }
        self.builder.store(slot, 0, start, ACCESS);
        self.builder.start_block(test);
        let counter = self.builder.load(ty, slot, 0, ACCESS);
        let condition = self.builder.compare(condition, Type::I32, counter, end);
        self.builder.branch(condition, body, exit, Likelihood::Unknown);
        self.builder.start_block(body);
        self.recent.clear();
        self.indices.push((slot, ty));
        (0..self.random.random_range(1..4)).for_each(|_| self.move_element());
        if self.random.random_ratio(1, 3) {
            let rest = self.builder.new_block();
            self.exits.extend([step, exit]);
            self.arm(rest, step, depth);
            self.exits.truncate(self.exits.len() - 2);
        }
        self.indices.pop();
        self.recent.clear();
        self.end_counted_loop((slot, ty), stride, [step, test, exit]);
        if self.random.random_ratio(1, 3) {
            let last = self.builder.load(ty, slot, 0, ACCESS);
            self.call(self.print, &[last]);
        }
    }

    /// Adds an element to a variable, and now and then stores the sum in an element or in a fixed place.
    fn move_element(&mut self) {
        let ((slot, ty), narrow) = (self.pick(&self.variables.clone()), self.pick(&[Type::I8, Type::I16]));
        let [from, to] = [(); 2].map(|()| self.any_object());
        let address = self.element(from, narrow.bytes());
        let (element, old) =
            (self.builder.load(narrow, address, 0, ACCESS), self.builder.load(ty, slot, 0, ACCESS));
        let element = self.resize(element, ty);
        let sum = self.builder.binary(BinaryOp::Add, old, element);
        self.builder.store(slot, 0, sum, ACCESS);
        let address = match self.random.random_range(0..3) {
            0 => return,
            1 => to,
            _ => self.element(to, narrow.bytes()),
        };
        let stored = self.resize(sum, narrow);
        self.builder.store(address, 0, stored, ACCESS);
    }

    /// Bytes of a value or of memory, in order or in reverse, and now and then with one out of place.
    pub fn gathered_bytes(&mut self, ty: Type) -> Value {
        let (count, is_reversed) =
            (self.pick(&[2, 4, 8]).min(ty.bytes().into()), self.random.random::<bool>());
        let (object, source, is_loaded) = (self.any_object(), self.variable(), self.random.random::<bool>());
        let (source, mut word) = (self.resize(source, ty), self.builder.integer(ty, 0));
        for place in 0..count {
            let index = match self.random.random_ratio(1, 16) {
                true => self.random.random_range(0..count),
                false if is_reversed => count - 1 - place,
                false => place,
            };
            let byte = if is_loaded {
                let byte = self.builder.load(Type::I8, object, index + 4, ACCESS);
                self.builder.resize(byte, ty, Extension::Zero)
            } else {
                let shifted = self.builder.binary_with(BinaryOp::UnsignedShiftRight, source, 8 * index);
                self.builder.binary_with(BinaryOp::And, shifted, 0xff)
            };
            let placed = self.builder.binary_with(BinaryOp::ShiftLeft, byte, 8 * place);
            word = self.builder.binary(BinaryOp::Or, word, placed);
        }
        word
    }
}
