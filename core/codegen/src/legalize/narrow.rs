//! C computes in `int` what often fits a byte, and on some machines every byte of an operation is an instruction.
//!
//! A forward sweep finds how many low bits of each integer can be other than zero, and a backward sweep how many
//! of them anything depends on. An operation that does not look upwards then takes the narrowest type that
//! holds the lesser. Each operand is resized just ahead of its use, where selection can fold that.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::ByteOrder;
use embcc_ir::BinaryOp::*;
use embcc_ir::UnaryOp::*;
use embcc_ir::{BinaryOp, Builder, Cfg, Condition, Extension, Function, Inst, Type, Value};

/// A function whose loops have not settled after so many sweeps is left as it is.
const MOST_SWEEPS: usize = 16;
/// The bits of a shift's count that matter.
const COUNT_BITS: u32 = 8;

#[derive(Clone, Copy)]
struct Bits {
    original: Type,
    significant: u32,
    demanded: u32,
}

#[derive(Default)]
pub(super) struct Narrower {
    values: Vec<Bits>,
    /// The instructions, each after those that dominate it.
    order: Vec<Value>,
}

fn holding(bits: u32) -> Type {
    Type::integer(bits.div_ceil(8).next_power_of_two().into()).unwrap_or(Type::I128)
}

fn count_of(function: &Function, count: Value) -> Option<u32> {
    function.as_bits(count).map(|count| count.min(128) as u32)
}

impl Narrower {
    pub fn run(&mut self, builder: &mut Builder<'_>, cfg: &Cfg, byte_order: ByteOrder) {
        self.list(builder.function, cfg);
        self.order.iter().for_each(|value| _ = compare_before_extending(builder, *value));
        self.list(builder.function, cfg);
        let function = &*builder.function;
        self.values.clear();
        self.values.extend(function.values().map(|value| {
            let (original, is_listed) =
                (function.ty(value), function.block_of(value).is_some_and(|it| cfg.is_reachable(it)));
            let known = function.as_bits(value).map(|bits| 128 - bits.leading_zeros());
            Bits {
                original,
                significant: known.unwrap_or(if is_listed { 0 } else { original.bits() }),
                demanded: 0,
            }
        }));
        if (0..MOST_SWEEPS).all(|_| self.sweep_forwards(function))
            || (0..MOST_SWEEPS).all(|_| self.sweep_backwards(function))
        {
            return;
        }
        let mut order = core::mem::take(&mut self.order);
        order.retain(|&value| {
            let is_dead = self.values[value.index()].demanded == 0 && is_optional(builder.function, value);
            match is_dead {
                true => builder.function.remove(value),
                false => {
                    let Bits { original, demanded, .. } = self.values[value.index()];
                    let ty = self.narrowest(builder.function, value, byte_order);
                    if !builder.function.notes.is_empty() {
                        builder.function.notes.is_partial[value] =
                            ty != original || demanded < original.bits();
                    }
                    builder.function.set_type(value, ty)
                }
            }
            !is_dead
        });
        order.iter().for_each(|value| self.adapt(builder, cfg, *value));
        builder.function.resolve_aliases();
        self.order = order;
    }

    fn list(&mut self, function: &Function, cfg: &Cfg) {
        self.order.clear();
        self.order.extend(cfg.reverse_postorder().iter().flat_map(|block| function.insts(*block)));
    }

    fn significant(&self, value: Value) -> u32 {
        self.values[value.index()].significant
    }

    fn is_natural(&self, value: Value) -> bool {
        self.significant(value) < self.values[value.index()].original.bits()
    }

    /// Says whether anything has changed, as does the next.
    fn sweep_forwards(&mut self, function: &Function) -> bool {
        let mut has_changed = false;
        for &value in &self.order {
            let (of, all) = (|value| self.significant(value), function.ty(value).bits());
            let bits = match *function.inst(value) {
                Inst::Compare(..) => 1,
                Inst::Unary(ZeroExtend | Truncate, operand) => of(operand),
                Inst::Unary(SignExtend, operand) if self.is_natural(operand) => of(operand),
                Inst::Select([_, first, second]) => of(first).max(of(second)),
                // In whole types, so that a counter settles at once.
                Inst::Phi { .. } => {
                    holding(function.operands(value).iter().copied().map(of).fold(0, u32::max)).bits()
                }
                Inst::Binary(op, [left, right]) => match self.without_sign(op, [left, right]) {
                    And | UnsignedRemainder => of(left).min(of(right)),
                    Or | Xor => of(left).max(of(right)),
                    Add => of(left).max(of(right)) + 1,
                    Multiply => of(left) + of(right),
                    ShiftLeft => count_of(function, right).map_or(all, |count| of(left) + count),
                    UnsignedShiftRight => of(left).saturating_sub(count_of(function, right).unwrap_or(0)),
                    UnsignedDivide => of(left),
                    _ => all,
                },
                _ => all,
            };
            let known = &mut self.values[value.index()].significant;
            has_changed |= bits.min(all) > *known;
            *known = bits.min(all).max(*known);
        }
        has_changed
    }

    /// The unsigned operation, if no operand can be negative.
    fn without_sign(&self, op: BinaryOp, [left, right]: [Value; 2]) -> BinaryOp {
        match op {
            SignedShiftRight if self.is_natural(left) => UnsignedShiftRight,
            SignedDivide if self.is_natural(left) && self.is_natural(right) => UnsignedDivide,
            SignedRemainder if self.is_natural(left) && self.is_natural(right) => UnsignedRemainder,
            _ => op,
        }
    }

    fn sweep_backwards(&mut self, function: &Function) -> bool {
        let mut has_changed = false;
        for &value in self.order.iter().rev() {
            let own = self.values[value.index()].demanded;
            if own == 0 && is_optional(function, value) {
                continue;
            }
            for (index, operand) in function.operands(value).iter().enumerate() {
                let bits = match (*function.inst(value), index) {
                    (Inst::Binary(op, _), 1) if op.is_shift() => COUNT_BITS,
                    (Inst::Binary(And, [_, mask]), 0) if function.as_bits(mask).is_some() => {
                        own.min(self.significant(mask))
                    }
                    (Inst::Binary(ShiftLeft, [_, count]), _) => {
                        own.saturating_sub(count_of(function, count).unwrap_or(0))
                    }
                    (Inst::Binary(SignedShiftRight | UnsignedShiftRight, [_, count]), _) => {
                        count_of(function, count).map_or(u32::MAX, |count| own + count)
                    }
                    (Inst::Binary(Add | Subtract | Multiply | And | Or | Xor, _) | Inst::Phi { .. }, _)
                    | (Inst::Unary(Negate | Not | Truncate | ZeroExtend | SignExtend, _), _)
                    | (Inst::Select(_), 1..) => own,
                    _ => u32::MAX,
                };
                let known = &mut self.values[operand.index()];
                let bits = bits.min(known.original.bits()).max(1);
                has_changed |= bits > known.demanded;
                known.demanded = known.demanded.max(bits);
            }
        }
        has_changed
    }

    /// The type in which to compute a value.
    fn narrowest(&self, function: &Function, value: Value, byte_order: ByteOrder) -> Type {
        let Bits { original, significant, demanded } = self.values[value.index()];
        let needed = significant.min(demanded);
        let bits = match *function.inst(value) {
            Inst::Compare(..) | Inst::Select(_) | Inst::Phi { .. } => needed,
            Inst::Unary(Negate | Not | Truncate | ZeroExtend | SignExtend, _) => needed,
            Inst::Load { .. } if is_optional(function, value) && byte_order == ByteOrder::Little => needed,
            Inst::Binary(op, [left, right]) => {
                match (self.without_sign(op, [left, right]), count_of(function, right)) {
                    (ShiftLeft, Some(count)) => needed.max(count + 1),
                    (Add | Subtract | Multiply | And | Or | Xor | ShiftLeft, _) => needed,
                    (UnsignedShiftRight | SignedShiftRight, Some(count)) => {
                        self.significant(left).min(demanded + count).max(count + 1)
                    }
                    (UnsignedShiftRight, None) => self.significant(left),
                    (UnsignedDivide | UnsignedRemainder, _) => {
                        self.significant(left).max(self.significant(right))
                    }
                    _ => return original,
                }
            }
            _ => return original,
        };
        holding(bits).min(original)
    }

    /// Gives an instruction the operands that its new type calls for.
    fn adapt(&self, builder: &mut Builder<'_>, cfg: &Cfg, value: Value) {
        let (inst, ty) = (*builder.function.inst(value), builder.function.ty(value));
        let original = |operand: Value| self.values[operand.index()].original;
        let enough = |operand: Value| holding(self.significant(operand)).min(original(operand));
        builder.move_before(value);
        if let Inst::Unary(op @ (Truncate | ZeroExtend | SignExtend), operand) = inst
            && (op != SignExtend || ty <= original(operand) || self.is_natural(operand))
        {
            let resized = resize(builder, operand, ty);
            return builder.function.replace(value, resized);
        }
        let sources: Vec<_> = if let Inst::Phi { .. } = inst {
            builder.function.phi_inputs(value).map(|(from, _)| from).collect()
        } else {
            Vec::new()
        };
        match builder.function.inst_mut(value) {
            Inst::Binary(op, operands) => *op = self.without_sign(*op, *operands),
            Inst::Compare(condition, operands) if operands.iter().all(|it| self.is_natural(*it)) => {
                *condition = condition.unsigned()
            }
            _ => {}
        }
        for index in 0..builder.function.operands(value).len() {
            let operand = builder.function.operands(value)[index];
            let wanted = match (inst, index) {
                _ if let Some(&from) = sources.get(index) => {
                    let Some(end) = builder.function.last(from).filter(|_| cfg.is_reachable(from)) else {
                        continue;
                    };
                    builder.move_before(end);
                    ty
                }
                (Inst::Binary(op, _), 1) if op.is_shift() => holding(COUNT_BITS),
                (Inst::Binary(..) | Inst::Unary(Negate | Not, _), _) | (Inst::Select(_), 1..) => ty,
                (Inst::Compare(_, [left, right]), _) => enough(left).max(enough(right)),
                (Inst::Select(_) | Inst::Branch { .. }, _) => enough(operand),
                _ => original(operand),
            };
            builder.function.operands_mut(value)[index] = resize(builder, operand, wanted);
        }
    }
}

fn is_optional(function: &Function, value: Value) -> bool {
    let inst = function.inst(value);
    inst.is_pure()
        || matches!(inst, Inst::Phi { .. } | Inst::Load { .. }) && !function.has_side_effects(value)
}

fn resize(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let value = builder.function.resolve(value);
    match *builder.function.inst(value) {
        Inst::Undefined => builder.undefined(ty),
        _ => builder.resize(value, ty, Extension::Zero),
    }
}

/// Has a comparison look at what was extended: with another such value, with a constant, or with a range.
fn compare_before_extending(builder: &mut Builder<'_>, value: Value) -> Option<()> {
    use Condition::*;
    let function = &*builder.function;
    let Inst::Compare(condition, [left, right]) = *function.inst(value) else { return None };
    let is_range =
        matches!(condition, UnsignedLess | UnsignedLessOrEqual | UnsignedGreater | UnsignedGreaterOrEqual);
    let (extended, offset) = match *function.inst(left) {
        Inst::Binary(Add, [term, offset]) if is_range => (term, function.as_integer(offset)?),
        _ => (left, 0),
    };
    let Inst::Unary(op @ (SignExtend | ZeroExtend), narrow) = *function.inst(extended) else { return None };
    let ty = function.ty(narrow);
    let least = if op == SignExtend { -1 << (ty.bits() - 1) } else { 0 };
    let fits = |number: i128| (least..least + (1 << ty.bits())).contains(&number);
    let right = match *function.inst(right) {
        _ if op == ZeroExtend && offset == 0 => return None,
        Inst::Unary(SignExtend, other) if offset == 0 && function.ty(other) == ty => other,
        Inst::Integer(number)
            if (offset == 0 || number >= 0)
                && [number, 0].into_iter().all(|end| fits(i128::from(end) - i128::from(offset))) =>
        {
            builder.integer(ty, number)
        }
        _ => return None,
    };
    builder.move_before(value);
    let left = builder.binary_with(Add, narrow, offset);
    *builder.function.inst_mut(value) = Inst::Compare(condition, [left, right]);
    Some(())
}
