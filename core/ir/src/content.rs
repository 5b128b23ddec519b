//! The value that a [note](crate::Note) gives a variable.
//!
//! The instruction that computed it may be gone, or may never get a register. If that only converted another value or
//! added a constant to it, the debugger can do the same.

use serde::{Deserialize, Serialize};

use crate::{BinaryOp, Extension, Function, Holder, Inst, SymbolId, Type, UnaryOp, Value};

/// How many instructions are looked through.
const STEP_LIMIT: usize = 8;

/// Where a [`Content`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// Nowhere that is known.
    Unknown,
    /// A value of the function.
    Value(Value),
    /// A constant's bytes, the least significant first.
    Bits([u8; 8]),
    /// The address of a symbol.
    Symbol(SymbolId),
    /// An argument that the function does not use, and that is known only where it is inlined.
    Argument(u32),
    /// What another holder has now.
    Holder(Holder),
    /// The variable's own slot.
    Slot,
}

/// How to get from a source to a value: take its low bytes, extend those, and add a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Reading {
    /// How many bytes.
    pub bytes: u8,
    /// Whether their sign is extended; none if they are enough.
    pub is_signed: Option<bool>,
    /// The constant.
    pub addend: i32,
}

impl Reading {
    /// Takes so many bytes as they are.
    pub const fn plain(bytes: u8) -> Self {
        Self { bytes, is_signed: None, addend: 0 }
    }

    /// Whether it only takes bytes.
    pub fn is_plain(self) -> bool {
        self == Self::plain(self.bytes)
    }

    /// One reading that does the same as this one does to the result of `inner`, if there is such.
    pub fn after(self, inner: Self) -> Option<Self> {
        let addend = self.addend.checked_add(inner.addend)?;
        match (self.bytes <= inner.bytes, self.is_signed) {
            (_, Some(_)) if inner.addend != 0 => None,
            (true, _) => Some(Self { addend, ..self }),
            (false, Some(false)) if inner.is_signed == Some(true) => None,
            (false, _) => inner.is_signed.map(|_| Self { addend, ..inner }),
        }
    }

    /// What it makes of a constant.
    pub fn apply(self, bits: u64) -> i128 {
        let unused = 128 - 8 * u32::from(self.bytes.clamp(1, 8));
        let high = u128::from(bits) << unused;
        let extended =
            if self.is_signed == Some(true) { high as i128 >> unused } else { (high >> unused) as i128 };
        extended + i128::from(self.addend)
    }
}

/// A value, as a debugger can find it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// Where it comes from.
    pub source: Source,
    /// What is done to that.
    pub reading: Reading,
}

impl Content {
    /// Nothing that can be shown.
    pub const UNKNOWN: Self = Self { source: Source::Unknown, reading: Reading::plain(0) };

    /// A value of type `ty`, as it is.
    pub fn of(value: Value, ty: Type) -> Self {
        Self { source: Source::Value(value), reading: Reading::plain(ty.bytes() as u8) }
    }
}

impl Function {
    /// The same content in terms of a constant, the address of a slot, or a value that `is_available`.
    pub fn simplified(&self, mut content: Content, is_available: impl Fn(Value) -> bool) -> Content {
        for _ in 0..STEP_LIMIT {
            let Source::Value(value) = content.source else { return content };
            let (named, value) = (value, self.resolve(value));
            if self.notes.is_partial[named] || self.notes.is_partial[value] {
                break;
            }
            if matches!(self.inst(value), Inst::SlotAddress(_))
                || !self.inst(value).is_leaf() && is_available(value)
            {
                return Content { source: Source::Value(value), ..content };
            }
            let Some(inner) = self.definition_of(value) else { break };
            let Some(reading) = content.reading.after(inner.reading) else { break };
            content = Content { reading, ..inner };
        }
        Content::UNKNOWN
    }

    fn definition_of(&self, value: Value) -> Option<Content> {
        let whole = Content::of(value, self.ty(value));
        let extended = |operand: Value, extension: Extension| {
            let Content { source, reading } = Content::of(operand, self.ty(operand));
            Content { source, reading: Reading { is_signed: Some(extension == Extension::Sign), ..reading } }
        };
        let bits = |bits: u128| Source::Bits((bits as u64).to_le_bytes());
        Some(match *self.inst(value) {
            Inst::Integer(_) | Inst::Float(_) => Content { source: bits(self.as_bits(value)?), ..whole },
            Inst::Wide(_) => {
                let number = i64::try_from(self.as_bits(value)? as i128).ok()?;
                Content {
                    source: bits(number as u128),
                    reading: Reading { is_signed: Some(true), ..Reading::plain(8) },
                }
            }
            Inst::SymbolAddress(symbol) => Content { source: Source::Symbol(symbol), ..whole },
            Inst::Parameter(index) => Content { source: Source::Argument(index), ..whole },
            Inst::Unary(UnaryOp::Truncate | UnaryOp::Reinterpret, operand) => {
                Content { source: Source::Value(operand), ..whole }
            }
            Inst::Unary(UnaryOp::ZeroExtend, operand) => extended(operand, Extension::Zero),
            Inst::Unary(UnaryOp::SignExtend, operand) => extended(operand, Extension::Sign),
            Inst::Binary(BinaryOp::Add, [left, right]) => {
                let addend = self.as_integer(self.resolve(right))?.try_into().ok()?;
                Content { source: Source::Value(left), reading: Reading { addend, ..whole.reading } }
            }
            _ => return None,
        })
    }
}
