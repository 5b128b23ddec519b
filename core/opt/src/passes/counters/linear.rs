//! Values that are linear in a loop's counters. Arithmetic wraps, so the rules of a ring hold exactly.

use embcc_base::SortCompactly;
use embcc_ir::{BinaryOp, Builder, Value};
use smallvec::{SmallVec, smallvec};

const TERM_LIMIT: usize = 5;

/// `value * times * factor`. Only `value` may change in the loop, and then it is a counter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) value: Value,
    pub(super) times: Option<Value>,
    pub(super) factor: i64,
}

/// A sum of terms, in ascending order, and a constant.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Linear {
    pub(super) terms: SmallVec<[Term; TERM_LIMIT]>,
    pub(super) constant: i64,
}

impl Linear {
    pub(super) fn constant(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub(super) fn sum(value: Value, constant: i64) -> Self {
        Self { terms: smallvec![Term { value, times: None, factor: 1 }], constant }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + other * factor`, unless that has too many terms.
    pub(super) fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        for term in &other.terms {
            let factor = term.factor.wrapping_mul(factor);
            match self.terms.binary_search_by_key(&(term.value, term.times), |own| (own.value, own.times)) {
                Ok(index) => self.terms[index].factor = self.terms[index].factor.wrapping_add(factor),
                Err(index) => self.terms.insert(index, Term { factor, ..*term }),
            }
        }
        self.terms.retain(|term| term.factor != 0);
        (self.terms.len() <= TERM_LIMIT).then_some(self)
    }

    pub(super) fn scaled(&self, factor: i64) -> Option<Self> {
        Self::default().plus(self, factor)
    }

    /// The product with a value that does not change, unless a term is a product already.
    pub(super) fn times(&self, invariant: Value) -> Option<Self> {
        let product = |term: &Term| term.times.is_none().then_some(Term { times: Some(invariant), ..*term });
        let terms = self.terms.iter().map(product).collect::<Option<_>>()?;
        Self { terms, constant: 0 }.plus(&Self::sum(invariant, 0), self.constant)
    }

    /// Computes it, with `renamed` values in its terms. Terms of one factor are scaled together.
    pub(super) fn build(&self, builder: &mut Builder<'_>, renamed: impl Fn(Value) -> Value) -> Value {
        let mut terms = self.terms.clone();
        terms.sort_compactly_by_key(|term| term.factor.unsigned_abs());
        let zero = builder.integer(builder.function.pointer, 0);
        let mut total = zero;
        for alike in terms.chunk_by(|first, second| first.factor == second.factor) {
            let mut part = zero;
            for term in alike {
                let value = renamed(term.value);
                let product =
                    term.times.map_or(value, |times| builder.binary(BinaryOp::Multiply, value, times));
                part = builder.binary(BinaryOp::Add, part, product);
            }
            let scaled = builder.binary_with(BinaryOp::Multiply, part, alike[0].factor);
            total = builder.binary(BinaryOp::Add, total, scaled);
        }
        builder.binary_with(BinaryOp::Add, total, self.constant)
    }
}
