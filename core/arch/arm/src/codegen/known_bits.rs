//! What is known of all 32 bits of a value's register, which lets extensions and masks be left out.
//!
//! Selection keeps the promises made here: narrow loads and constants are widened with zeros, and the
//! bitwise operations work on whole registers.

use embcc_ir::{BinaryOp, Extension, Function, Inst, Type, UnaryOp, Value};

/// How many instructions one question may look at.
const BUDGET: u32 = 12;

/// A narrow constant, as a register holds it.
#[inline]
pub(super) fn word_of(function: &Function, value: Value) -> Option<u32> {
    function.as_integer(value).map(|number| function.ty(value).zero_extend(number as u128) as u32)
}

/// How many low bits of the register may be set.
pub(super) fn significant_bits(function: &Function, value: Value) -> u32 {
    Search { function, budget: BUDGET, open_phi: None }.bits(value)
}

struct Search<'a> {
    function: &'a Function,
    budget: u32,
    /// The outermost phi being looked at. No operation within it adds bits, so a way round to it brings none.
    open_phi: Option<Value>,
}

impl Search<'_> {
    fn bits(&mut self, value: Value) -> u32 {
        let function = self.function;
        if let Some(word) = word_of(function, value) {
            return 32 - word.leading_zeros();
        }
        let Some(budget) = self.budget.checked_sub(1) else { return 32 };
        self.budget = budget;
        match *function.inst(value) {
            Inst::Load { .. } => function.ty(value).bits(),
            Inst::Compare(..) => 1,
            Inst::Unary(UnaryOp::Truncate, whole) => self.bits(whole),
            Inst::Unary(UnaryOp::ZeroExtend, part) => self.bits(part).min(function.ty(part).bits()),
            Inst::Binary(BinaryOp::And, [left, right]) => self.bits(right).min(self.bits(left)),
            Inst::Binary(BinaryOp::Or | BinaryOp::Xor, arms) => self.widest(&arms),
            Inst::Binary(BinaryOp::UnsignedShiftRight, [shifted, count]) => {
                let bits = self.bits(shifted).min(function.ty(value).bits());
                bits.saturating_sub(word_of(function, count).map_or(0, |count| count % 32))
            }
            // Round a loop it would add bits each time.
            Inst::Binary(BinaryOp::ShiftLeft, [shifted, count]) if self.open_phi.is_none() => {
                let bits = word_of(function, count).map(|count| count.saturating_add(self.bits(shifted)));
                bits.filter(|bits| *bits <= function.ty(value).bits()).unwrap_or(32)
            }
            Inst::Select(_) => self.widest(&function.operands(value)[1..]),
            Inst::Phi { .. } if self.open_phi == Some(value) => 0,
            Inst::Phi { .. } => {
                let outer = self.open_phi;
                self.open_phi.get_or_insert(value);
                let bits = self.widest(function.operands(value));
                self.open_phi = outer;
                bits
            }
            _ => match function.promised_extension(value) {
                Some((ty, Extension::Zero)) => ty.bits(),
                _ => 32,
            },
        }
    }

    fn widest(&mut self, values: &[Value]) -> u32 {
        let widen = |all: u32, value: &Value| Some(all.max(self.bits(*value))).filter(|bits| *bits < 32);
        values.iter().try_fold(0, widen).unwrap_or(32)
    }
}

/// Whether the register of a value already holds it widened in this way.
pub(super) fn is_extended(function: &Function, value: Value, extension: Extension) -> bool {
    let ty = function.ty(value);
    if ty == Type::I32
        || significant_bits(function, value) + u32::from(extension == Extension::Sign) <= ty.bits()
    {
        return true;
    }
    let whole = if let Inst::Unary(UnaryOp::Truncate, whole) = *function.inst(value) { whole } else { value };
    let signed_source = match *function.inst(whole) {
        Inst::Unary(UnaryOp::SignExtend, part) => Some((function.ty(part), Extension::Sign)),
        _ => function.promised_extension(whole),
    };
    extension == Extension::Sign && signed_source.is_some_and(|(from, how)| how == extension && from <= ty)
}

/// The operand of an instruction that would leave its register as it is.
#[inline]
pub(super) fn same_register(function: &Function, value: Value) -> Option<Value> {
    match *function.inst(value) {
        Inst::Unary(UnaryOp::Truncate, whole) => Some(whole),
        Inst::Unary(UnaryOp::ZeroExtend, part) => {
            is_extended(function, part, Extension::Zero).then_some(part)
        }
        Inst::Unary(UnaryOp::SignExtend, part) => {
            is_extended(function, part, Extension::Sign).then_some(part)
        }
        Inst::Binary(BinaryOp::And, [bits, mask]) => {
            let kept = word_of(function, mask)?.trailing_ones();
            (kept > 0 && significant_bits(function, bits) <= kept).then_some(bits)
        }
        _ => None,
    }
}
