//! Matches a sum against `anchor + base + index * scale + displacement`.

use embcc_ir::{BinaryOp, Function, Inst, ThreadModel, Value};

use super::Selection;
use crate::codegen::op::{Address, Anchor};

/// The small code model leaves this much room above its last symbol.
const FARTHEST_FROM_ANCHOR: i64 = 1 << 24;
/// How many additions deep a match looks.
const DEEPEST_SUM: u8 = 3;

/// An address whose registers are still values.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub anchor: Anchor,
    pub base: Option<Value>,
    pub index: Option<(Value, u8)>,
    pub displacement: i64,
}

/// An address that needs no register, as an anchor and an offset.
#[inline]
pub(super) fn fixed(function: &Function, value: Value) -> Option<(Anchor, i32)> {
    use embcc_codegen::Anchor as Shared;
    let (anchor, offset) = Shared::of(function, value, FARTHEST_FROM_ANCHOR as u32)?;
    let anchor = match anchor {
        Shared::Slot(slot) => Anchor::Slot(slot),
        Shared::Frame(area) => Anchor::Frame(area),
        Shared::Symbol(symbol) => Anchor::Symbol(symbol),
        Shared::Table(table) => Anchor::Table(table),
    };
    Some((anchor, offset))
}

impl Terms {
    const EMPTY: Self = Self { anchor: Anchor::None, base: None, index: None, displacement: 0 };

    #[inline]
    fn displaced(self, by: i64) -> Option<Self> {
        let displacement = self.displacement.checked_add(by)?;
        let limit = if self.anchor == Anchor::None { 1 << 31 } else { FARTHEST_FROM_ANCHOR };
        (-limit..limit).contains(&displacement).then_some(Self { displacement, ..self })
    }

    #[inline]
    fn anchored(self, anchor: Anchor, offset: i32) -> Option<Self> {
        let anchored =
            (self.anchor == Anchor::None).then_some(Self { anchor, ..self })?.displaced(offset.into())?;
        match self.base {
            Some(base) if anchor.is_in_frame() => Self { base: None, ..anchored }.indexed(base, 1),
            _ => Some(anchored),
        }
    }

    #[inline]
    fn indexed(self, index: Value, scale: u8) -> Option<Self> {
        self.index.is_none().then_some(Self { index: Some((index, scale)), ..self })
    }

    #[inline]
    fn with_register(self, value: Value) -> Option<Self> {
        match self.base {
            None if !self.anchor.is_in_frame() => Some(Self { base: Some(value), ..self }),
            _ => self.indexed(value, 1),
        }
    }
}

impl Selection<'_, '_> {
    /// The address `value + offset`, with its registers added to the instruction being built.
    #[inline]
    pub(super) fn address(&mut self, value: Value, offset: i32) -> Address {
        let start = Terms { displacement: offset.into(), ..Terms::EMPTY };
        let terms = match *self.function.inst(value) {
            Inst::ThreadLocalAddress(symbol) if self.thread_model(symbol) == ThreadModel::LocalExec => {
                start.anchored(Anchor::ThreadLocal(symbol), 0)
            }
            _ => self.add_term(start, value, 0),
        };
        self.registers_of(terms.unwrap_or(Terms { base: Some(value), ..start }))
    }

    /// The terms of `left + right`, for a `lea`.
    pub(super) fn sum(&self, operands: [Value; 2]) -> Option<Terms> {
        self.add_both(Terms::EMPTY, operands, 1)
    }

    #[inline]
    pub(super) fn registers_of(&mut self, terms: Terms) -> Address {
        let base = terms.base.map(|base| self.read(base));
        let (index, scale) = terms.index.map_or((None, 1), |(index, scale)| (Some(self.read(index)), scale));
        Address { anchor: terms.anchor, base, index, scale, displacement: terms.displacement as i32 }
    }

    #[inline]
    fn add_term(&self, terms: Terms, value: Value, depth: u8) -> Option<Terms> {
        let folded = match fixed(self.function, value) {
            // An address that counts from the instruction has no room for registers.
            Some((Anchor::Symbol(symbol), _))
                if self.is_position_independent()
                    && (depth > 0 || self.options.addressing.needs_slot(self.module, symbol)) =>
            {
                self.look_into(terms, value, depth)
            }
            Some((anchor, offset)) => terms.anchored(anchor, offset),
            None => self.look_into(terms, value, depth),
        };
        folded.or_else(|| terms.with_register(value))
    }

    fn look_into(&self, terms: Terms, value: Value, depth: u8) -> Option<Terms> {
        match *self.function.inst(value) {
            Inst::Integer(number) => terms.displaced(number),
            // Scaling is free wherever the shift stands; a sum from elsewhere may have left a loop.
            Inst::Binary(BinaryOp::Add, _) if !self.is_local(value) => None,
            // A sum that is wanted anyway would only keep its operands alive as well.
            Inst::Binary(BinaryOp::Add, operands)
                if depth < DEEPEST_SUM && (self.has_one_use(value) || self.is_only_an_address(value)) =>
            {
                self.add_both(terms, operands, depth + 1)
            }
            Inst::Binary(op, [index, amount]) => match (op, self.function.as_integer(amount)?) {
                (BinaryOp::ShiftLeft, shift @ 1..=3) => terms.indexed(index, 1 << shift),
                (BinaryOp::Multiply, scale @ (2 | 4 | 8)) => terms.indexed(index, scale as u8),
                _ => None,
            },
            _ => None,
        }
    }

    fn add_both(&self, terms: Terms, [left, right]: [Value; 2], depth: u8) -> Option<Terms> {
        let with_right =
            self.add_term(terms, right, depth).and_then(|terms| self.add_term(terms, left, depth));
        with_right.or_else(|| terms.with_register(left)?.with_register(right))
    }
}
