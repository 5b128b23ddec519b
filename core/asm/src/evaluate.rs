//! An expression over labels has a value only once sections are laid out, and layout itself may depend on it.
//!
//! So formulas are evaluated against whatever layout is present, each at most once per layout, and with an
//! explicit stack because a chain of aliases can be as long as the file.

use alloc::vec::Vec;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_obj::SectionId;

use crate::section::Section;
use crate::symbols::{Definition, FormulaId, Symbols};
use crate::{Symbol, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Xor,
    OrNot,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    LogicalAnd,
    LogicalOr,
}

/// Why an expression has no value.
pub(crate) type Problem = &'static str;

impl Operator {
    /// The result for two numbers. As in GNU as, a true comparison gives -1 and shifts are logical.
    pub fn apply(self, left: i64, right: i64) -> Result<i64, Problem> {
        let shift = u32::try_from(right).unwrap_or(u32::MAX);
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0 => return Err("division by zero"),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left.unbounded_shl(shift),
            Self::ShiftRight => (left as u64).unbounded_shr(shift) as i64,
            Self::Or => left | right,
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::OrNot => left | !right,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Equal => -i64::from(left == right),
            Self::NotEqual => -i64::from(left != right),
            Self::Less => -i64::from(left < right),
            Self::LessOrEqual => -i64::from(left <= right),
            Self::Greater => -i64::from(left > right),
            Self::GreaterOrEqual => -i64::from(left >= right),
            Self::LogicalAnd => i64::from(left != 0 && right != 0),
            Self::LogicalOr => i64::from(left != 0 || right != 0),
        })
    }

    /// Whether two addresses in one section give the same result wherever the section is put.
    pub fn compares_addresses(self) -> bool {
        use Operator::*;
        matches!(self, Subtract | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

/// `symbol + addend - relative_to`, the most that a relocation can express.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Resolved {
    pub symbol: Option<Symbol>,
    /// The section of the symbol, if it is in one.
    pub section: Option<SectionId>,
    /// The offset of the symbol in that section.
    pub address: i64,
    pub addend: i64,
    /// The section whose start is subtracted.
    pub relative_to: Option<SectionId>,
}

impl Resolved {
    fn number(addend: i64) -> Self {
        Self { addend, ..Self::default() }
    }

    pub fn as_number(self) -> Option<i64> {
        (self.symbol.is_none() && self.relative_to.is_none()).then_some(self.addend)
    }

    /// The distance from the start of the symbol's section.
    pub fn offset(self) -> i64 {
        self.address.wrapping_add(self.addend)
    }

    fn plus(self, offset: i64) -> Self {
        Self { addend: self.addend.wrapping_add(offset), ..self }
    }

    fn combine(operator: Operator, left: Self, right: Self) -> Result<Self, Problem> {
        let are_plain = left.relative_to.is_none() && right.relative_to.is_none();
        let share_a_base =
            left.section == right.section && (left.section.is_some() || left.symbol == right.symbol);
        match (operator, left.as_number(), right.as_number()) {
            (_, Some(left), Some(right)) => operator.apply(left, right).map(Self::number),
            (Operator::Add, Some(left), None) => Ok(right.plus(left)),
            (Operator::Add, None, Some(right)) => Ok(left.plus(right)),
            (Operator::Subtract, None, Some(right)) => Ok(left.plus(right.wrapping_neg())),
            _ if are_plain && share_a_base && operator.compares_addresses() => {
                operator.apply(left.offset(), right.offset()).map(Self::number)
            }
            (Operator::Subtract, ..) if are_plain && right.section.is_some() => {
                Ok(Self { relative_to: right.section, ..left.plus(right.offset().wrapping_neg()) })
            }
            (Operator::Add, ..) if left.relative_to.is_some() && right.relative_to.is_none() => {
                Self::cancel(left, right)
            }
            (Operator::Add, ..) if right.relative_to.is_some() && left.relative_to.is_none() => {
                Self::cancel(right, left)
            }
            _ => Err(NOT_RELOCATABLE),
        }
    }

    /// The sum of a value that subtracts a section and an address in that section.
    fn cancel(relative: Self, address: Self) -> Result<Self, Problem> {
        let sum = Self { relative_to: None, ..relative.plus(address.offset()) };
        if relative.relative_to == address.section { Ok(sum) } else { Err(NOT_RELOCATABLE) }
    }
}

pub(crate) const NOT_RELOCATABLE: Problem = "expression is neither a number nor a symbol plus a number";
const CIRCULAR: Problem = "symbol is defined in terms of itself";

#[derive(Clone, Copy, Default)]
struct Memo {
    /// One more than the layout for which evaluation has begun.
    stamp: u32,
    result: Option<Result<Resolved, Problem>>,
}

#[derive(Default)]
pub(crate) struct Evaluator {
    layout: u32,
    memos: SecondaryMap<FormulaId, Memo>,
    pending: Vec<FormulaId>,
}

/// What expressions are evaluated against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'stream> {
    pub symbols: &'stream Symbols,
    pub sections: &'stream PrimaryMap<SectionId, Section>,
}

impl Evaluator {
    /// Forgets all results, because addresses have changed.
    pub fn forget(&mut self) {
        self.layout += 1;
    }

    #[inline]
    pub fn evaluate(&mut self, scene: Scene, value: Value) -> Result<Resolved, Problem> {
        if let Some(formula) = self.unstarted(scene, value) {
            self.work_out(scene, formula);
        }
        self.known(scene, value)
    }

    #[inline]
    fn unstarted(&self, scene: Scene, value: Value) -> Option<FormulaId> {
        match scene.symbols.definition(value.symbol.expand()?) {
            Definition::Formula(formula) if self.memos[formula].stamp != self.layout + 1 => Some(formula),
            _ => None,
        }
    }

    #[inline(never)]
    fn work_out(&mut self, scene: Scene, root: FormulaId) {
        self.pending.push(root);
        while let Some(&id) = self.pending.last() {
            self.memos[id] = Memo { stamp: self.layout + 1, result: None };
            let formula = scene.symbols.formulas[id];
            match self.unstarted(scene, formula.left).or_else(|| self.unstarted(scene, formula.right)) {
                Some(operand) => self.pending.push(operand),
                None => {
                    let result = self.known(scene, formula.left).and_then(|left| {
                        Resolved::combine(formula.operator, left, self.known(scene, formula.right)?)
                    });
                    self.memos[id].result = Some(result);
                    self.pending.pop();
                }
            }
        }
    }

    /// The value of an operand whose formula, if it has one, has been started.
    #[inline(always)]
    fn known(&self, scene: Scene, value: Value) -> Result<Resolved, Problem> {
        let Some(symbol) = value.symbol.expand() else { return Ok(Resolved::number(value.addend)) };
        let itself = Resolved { symbol: Some(symbol), addend: value.addend, ..Resolved::default() };
        Ok(match scene.symbols.definition(symbol) {
            Definition::Undefined | Definition::Common { .. } => itself,
            Definition::Label(place) => {
                let address = scene.sections[place.section].address(place) as i64;
                Resolved { section: Some(place.section), address, ..itself }
            }
            Definition::Formula(formula) => {
                let result = self.memos[formula].result.ok_or(CIRCULAR)??;
                // A named alias has its own binding: references go to it, not to what it stands for.
                let is_alias = result.section.is_some() && result.relative_to.is_none();
                if is_alias && scene.symbols.attributes(symbol).is_some() {
                    Resolved { section: result.section, address: result.offset(), ..itself }
                } else {
                    result.plus(value.addend)
                }
            }
        })
    }
}
