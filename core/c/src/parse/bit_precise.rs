//! `_BitInt`: its specifier and its constants.

use alloc::vec::Vec;

use embcc_base::Position;
use embcc_pp::{BitPreciseLiteral, Token, TokenKind};
use embcc_targets::DataModel;
use num_bigint::{BigInt, Sign};

use super::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;
use crate::wide_constant::encode;

const WIDEST: u32 = DataModel::WIDEST_BIT_INT;

impl Parser<'_> {
    /// `_BitInt(N)`, as the signed type.
    #[inline(never)]
    pub(super) fn bit_int_specifier(&mut self) -> Parsed<Type> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let position = self.token.position;
        let width = self.integer_constant_expression("the width of a '_BitInt'")?;
        self.expect(TokenKind::RightParen)?;
        Ok(match width.map(u32::try_from) {
            Some(Ok(width @ 1..=WIDEST)) => self.unit.types.bit_int(width, true),
            None => Type::ERROR,
            Some(_) => {
                self.error(position, "the width of a '_BitInt' must be from 1 to {}", &[&WIDEST]);
                Type::ERROR
            }
        })
    }

    /// A constant with the suffix `wb`, in the narrowest type that holds it.
    #[inline(never)]
    pub(super) fn bit_precise_constant(&mut self, token: Token, literal: BitPreciseLiteral) -> ExprId {
        let significant =
            literal.digit_values(self.names().bytes(token.name)).skip_while(|digit| *digit == 0);
        // One digit more than the widest type has bits is enough to be refused.
        let digits: Vec<u8> = significant.take(WIDEST as usize + 1).collect();
        let value = BigInt::from_radix_be(Sign::Plus, &digits, literal.radix).unwrap_or_default();
        let width = value.bits().max(1) as u32 + u32::from(!literal.is_unsigned);
        if width > WIDEST {
            return self.invalid(token, "the constant needs more than {} bits", &[&WIDEST]);
        }
        let ty = self.unit.types.bit_int(width, !literal.is_unsigned);
        self.exact_integer(&value, ty, token.position)
    }

    /// The literal for a number that is in the range of its type.
    pub(super) fn exact_integer(&mut self, value: &BigInt, ty: Type, position: Position) -> ExprId {
        if let Ok(small) = i128::try_from(value) {
            return self.integer(small, ty, position);
        }
        let bytes = self.intern(&encode(self.types(), ty, value));
        self.node(ExprKind::Wide(bytes), ty, position)
    }
}
