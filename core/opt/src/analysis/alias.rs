//! Whether two accesses can touch the same bytes.
//!
//! Types play no part. Accesses are apart if they lie at disjoint offsets from one base, or in different
//! objects. An object is *private* if its address only ever has modest offsets added and is accessed or compared:
//! then no pointer from elsewhere leads into it.

use cranelift_entity::SecondaryMap;
use embcc_ir::{AccessKind, BinaryOp, CallEffects, Cfg, Function, Inst, MemoryOrder, UnaryOp, Value};
use smallvec::{SmallVec, smallvec};

use super::{Inspect, reset};
use crate::unit::Unit;

/// How many terms of an address are examined for the object that it points into.
const TERM_LIMIT: usize = 12;
/// An offset this large may lead to a mirror of the object, such as one that bypasses a cache.
const MIRROR_DISTANCE: u64 = 1 << 20;

/// What is done with the address of a slot or a symbol.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) escapes: bool,
    pub(crate) is_read: bool,
    pub(crate) is_written: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Object {
    /// The slot or symbol whose address this leaf is.
    Named(Value),
    /// What a parameter points into: nothing in this frame.
    Outside,
    /// Any that is not private.
    Public,
    Any,
}

/// Bytes of memory.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) base: Value,
    pub(crate) offset: i64,
    /// `u64::MAX` if unknown.
    pub(crate) size: u64,
    object: Object,
}

impl Location {
    /// The leaf of the slot or symbol that it lies in.
    pub(crate) fn named_object(&self) -> Option<Value> {
        if let Object::Named(leaf) = self.object { Some(leaf) } else { None }
    }

    fn end(&self) -> i128 {
        i128::from(self.offset) + i128::from(self.size)
    }

    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.base == other.base
            && self.size != u64::MAX
            && self.offset <= other.offset
            && other.end() <= self.end()
    }
}

/// What an instruction reads, or what it writes.
#[derive(Clone, Copy)]
pub(crate) enum Touch {
    Nothing,
    Only(Location),
    /// Whatever another function or thread could.
    Shared,
}

#[derive(Default)]
pub(crate) struct Aliases {
    /// The leaf that each address was derived from.
    sources: SecondaryMap<Value, Option<Value>>,
    usage: SecondaryMap<Value, Usage>,
}

impl Aliases {
    pub(crate) fn compute(&mut self, function: &Function, cfg: &Cfg) {
        reset(&mut self.sources, function.value_count());
        reset(&mut self.usage, function.value_count());
        for &block in cfg.reverse_postorder() {
            for value in
                function.insts(block).skip_while(|value| matches!(function.inst(*value), Inst::Phi { .. }))
            {
                for (index, operand) in function.operands(value).iter().enumerate() {
                    if let Some(leaf) = self.source(function, *operand) {
                        self.note_use(function, value, index, leaf);
                    }
                }
            }
        }
        for phi in cfg.reverse_postorder().iter().flat_map(|block| function.phis(*block)) {
            for input in function.operands(phi) {
                if let Some(leaf) = self.source(function, *input) {
                    self.usage[leaf].escapes = true;
                }
            }
        }
    }

    #[inline]
    pub(crate) fn source(&self, function: &Function, value: Value) -> Option<Value> {
        match function.inst(value) {
            Inst::SlotAddress(_) | Inst::SymbolAddress(_) => Some(value),
            _ => self.sources[value],
        }
    }

    fn note_use(&mut self, function: &Function, user: Value, index: usize, leaf: Value) {
        let distance = match *function.inst(user) {
            Inst::Load { offset, .. } | Inst::Store { offset, .. } => offset.into(),
            Inst::Binary(_, [_, term]) => function.as_integer(term).unwrap_or(0),
            _ => 0,
        };
        self.usage[leaf].escapes |= distance.unsigned_abs() >= MIRROR_DISTANCE;
        match (*function.inst(user), index) {
            (Inst::Binary(BinaryOp::Add, _), _) | (Inst::Binary(BinaryOp::Subtract, _), 0) => {
                if let Some(other) = self.sources[user].replace(leaf) {
                    (self.usage[leaf].escapes, self.usage[other].escapes) = (true, true);
                }
            }
            (Inst::Compare(..), _) => {}
            (Inst::Load { access, .. }, 0) | (Inst::MemoryCopy(access, _), 1) if access.is_plain() => {
                self.usage[leaf].is_read = true;
            }
            (Inst::Store { access, .. } | Inst::MemoryCopy(access, _) | Inst::MemoryFill(access, _), 0)
                if access.is_plain() =>
            {
                self.usage[leaf].is_written = true;
            }
            _ => self.usage[leaf].escapes = true,
        }
    }

    /// What this function does with the address that `leaf` is.
    pub(crate) fn usage(&self, leaf: Value) -> Usage {
        self.usage[leaf]
    }

    fn is_private(&self, function: &Function, unit: &Unit<'_>, leaf: Value) -> bool {
        !self.usage[leaf].escapes
            && !matches!(*function.inst(leaf), Inst::SymbolAddress(symbol) if !unit.summaries[symbol].is_private)
    }

    pub(crate) fn locate(
        &self,
        function: &Function,
        unit: &Unit<'_>,
        address: Value,
        offset: i32,
        size: u64,
    ) -> Location {
        let (base, displacement) = function.base_and_offset(address);
        let offset = function.pointer.sign_extend(displacement.wrapping_add(offset.into()) as u128) as i64;
        let object = match function.inst(base) {
            Inst::SlotAddress(_) | Inst::SymbolAddress(_) => Object::Named(base),
            Inst::Parameter(_) => Object::Outside,
            Inst::Binary(BinaryOp::Add | BinaryOp::Subtract, _) => self.object_of_sum(function, unit, base),
            _ => Object::Public,
        };
        Location { base, offset, size, object }
    }

    /// Addresses are integers, so a term as wide as one could be the distance to another object. A scaled or
    /// extended term is taken for an index.
    fn object_of_sum(&self, function: &Function, unit: &Unit<'_>, sum: Value) -> Object {
        let mut terms: SmallVec<[Value; TERM_LIMIT]> = smallvec![sum];
        let (mut named, mut is_certain) = (None, true);
        for _ in 0..TERM_LIMIT {
            let Some(term) = terms.pop().map(|term| function.resolve(term)) else {
                return named.filter(|_| is_certain).map_or(Object::Public, Object::Named);
            };
            match *function.inst(term) {
                Inst::SlotAddress(_) | Inst::SymbolAddress(_) if self.is_private(function, unit, term) => {
                    return Object::Named(term);
                }
                Inst::SlotAddress(_) | Inst::SymbolAddress(_) => is_certain &= named.replace(term).is_none(),
                Inst::Binary(BinaryOp::Add, operands) => terms.extend(operands),
                Inst::Binary(BinaryOp::Subtract, [left, _]) => {
                    terms.push(left);
                    is_certain = false;
                }
                Inst::Integer(_) | Inst::Binary(BinaryOp::ShiftLeft | BinaryOp::Multiply, _) => {}
                Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, _) => {}
                _ => is_certain = false,
            }
        }
        Object::Any
    }

    fn area(&self, function: &Function, unit: &Unit<'_>, address: Value, size: Value) -> Touch {
        let size = function.as_integer(size).and_then(|size| u64::try_from(size).ok());
        Touch::Only(self.locate(function, unit, address, 0, size.unwrap_or(u64::MAX)))
    }

    /// What `value` may change. An access that orders others counts as changing all that is shared.
    #[inline]
    pub(crate) fn writes(&self, function: &Function, unit: &Unit<'_>, value: Value) -> Touch {
        match *function.inst(value) {
            _ if !Self::may_write(function, unit, value) => Touch::Nothing,
            Inst::Store { operands: [address, stored], offset, access } if !orders(access.kind) => {
                Touch::Only(self.locate(function, unit, address, offset, function.ty(stored).bytes().into()))
            }
            Inst::MemoryCopy(_, [address, _, size]) | Inst::MemoryFill(_, [address, _, size]) => {
                self.area(function, unit, address, size)
            }
            _ => Touch::Shared,
        }
    }

    #[inline]
    pub(crate) fn may_write(function: &Function, unit: &Unit<'_>, value: Value) -> bool {
        match *function.inst(value) {
            Inst::Load { access, .. } => orders(access.kind),
            Inst::Call { effects, .. } => {
                effects > CallEffects::Reads
                    && function.direct_callee(value).is_none_or(|callee| !unit.summaries[callee].never_writes)
            }
            Inst::AsmGoto(..) => true,
            inst => !inst.is_pure() && !inst.is_terminator() && function.has_side_effects(value),
        }
    }

    /// What `value` may read, or let another function or thread read.
    pub(crate) fn reads(&self, function: &Function, unit: &Unit<'_>, value: Value) -> Touch {
        match *function.inst(value) {
            Inst::Load { address, offset, access } if access.is_plain() => {
                Touch::Only(self.locate(function, unit, address, offset, function.ty(value).bytes().into()))
            }
            Inst::MemoryCopy(access, [_, address, size]) if access.is_plain() => {
                self.area(function, unit, address, size)
            }
            Inst::Store { access, .. } | Inst::MemoryFill(access, _) if access.is_plain() => Touch::Nothing,
            Inst::Parameter(_) | Inst::Phi { .. } | Inst::ExtraResult(..) => Touch::Nothing,
            inst if inst.is_pure() => Touch::Nothing,
            _ => Touch::Shared,
        }
    }

    /// Whether `touch` may include any byte of `location`.
    pub(crate) fn overlaps(
        &self,
        function: &Function,
        unit: &Unit<'_>,
        touch: &Touch,
        location: &Location,
    ) -> bool {
        let is_slot = |leaf: Value| matches!(function.inst(leaf), Inst::SlotAddress(_));
        let other = match (touch, location.named_object().map(|leaf| (leaf, *function.inst(leaf)))) {
            (Touch::Nothing, _) => return false,
            (_, Some((_, Inst::SymbolAddress(symbol)))) if unit.constant_data(symbol).is_some() => {
                return false;
            }
            (Touch::Shared, Some((leaf, Inst::SlotAddress(_)))) => return self.usage[leaf].escapes,
            (Touch::Shared, _) => return true,
            (Touch::Only(other), _) => other,
        };
        if other.base == location.base {
            return i128::from(other.offset) < location.end() && i128::from(location.offset) < other.end();
        }
        match (other.object, location.object) {
            (Object::Any, _) | (_, Object::Any) => true,
            (Object::Named(first), Object::Named(second)) => {
                match (*function.inst(first), *function.inst(second)) {
                    (Inst::SymbolAddress(first), Inst::SymbolAddress(second)) => {
                        unit.may_coincide(first, second)
                    }
                    _ => first == second,
                }
            }
            (Object::Named(leaf), pointee) | (pointee, Object::Named(leaf)) => {
                !(self.is_private(function, unit, leaf) || pointee == Object::Outside && is_slot(leaf))
            }
            _ => true,
        }
    }
}

fn orders(kind: AccessKind) -> bool {
    matches!(kind, AccessKind::Atomic(order) if order != MemoryOrder::Relaxed)
}
