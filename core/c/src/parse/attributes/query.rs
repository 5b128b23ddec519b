//! The attributes that a declaration already has: `__builtin_has_attribute` asks for one, and `copy` takes them.

use embcc_pp::TokenKind;

use super::Attributes;
use super::table::{Attribute, Row, row_named};
use crate::parse::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Type};
use crate::unit::GlobalFlags;

/// As in GCC, what governs inlining, linkage and visibility is not copied.
const COPIED: GlobalFlags = GlobalFlags::NO_RETURN
    .union(GlobalFlags::RETURNS_TWICE)
    .union(GlobalFlags::CONST)
    .union(GlobalFlags::PURE)
    .union(GlobalFlags::COLD)
    .union(GlobalFlags::USED)
    .union(GlobalFlags::UNUSED);

impl Parser<'_> {
    /// The argument of `copy`.
    #[inline(never)]
    pub(super) fn copy_attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let source = self.assignment_expression()?;
        let ExprKind::Global(global) = self.body[source].kind else {
            self.error(
                self.position(source),
                "'copy' is supported only from a function or a static object",
                &[&self.ty(source)],
            );
            return Ok(());
        };
        let (global, set) = (&self.unit.globals[global], attributes.edit());
        set.flags |= global.flags & COPIED;
        set.symbol.section = set.symbol.section.or(global.attributes.section);
        set.symbol.align = set.symbol.align.max(global.attributes.align);
        Ok(())
    }

    /// The second argument of `__builtin_has_attribute`, and whether the first has that attribute.
    #[inline(never)]
    pub(crate) fn has_attribute(&mut self, ty: Type, operand: Option<ExprId>) -> Parsed<bool> {
        let (name, mut asked) = (self.token, Attributes::default());
        let row = row_named(self.names().bytes(name.name)).filter(|_| self.at(TokenKind::Identifier));
        let has_arguments = self.peek().kind == TokenKind::LeftParen;
        let Some(Row { attribute, .. }) = row else { return Err(self.expected("an attribute")) };
        self.advance();
        if has_arguments {
            self.attribute(name, &mut asked)?;
        }
        let (flags, own) = match operand.map(|operand| self.body[operand].kind) {
            Some(ExprKind::Global(id)) => (self.unit.globals[id].flags, self.unit.globals[id].attributes),
            _ => Default::default(),
        };
        let (types, asked) = (self.types(), asked.edit().symbol);
        fn agree<T: PartialEq>(own: Option<T>, asked: Option<T>) -> bool {
            own.is_some() && (asked.is_none() || asked == own)
        }
        Ok(match attribute {
            Attribute::Flags(wanted) => flags.contains(wanted),
            Attribute::WeakReference => flags.contains(GlobalFlags::WEAK_REFERENCE),
            Attribute::Indirect => flags.contains(GlobalFlags::INDIRECT),
            Attribute::Alias => agree(own.alias, asked.alias),
            Attribute::Section => agree(own.section, asked.section),
            Attribute::Visibility => agree(own.visibility, asked.visibility),
            Attribute::Constructor => agree(own.constructor, asked.constructor),
            Attribute::Destructor => agree(own.destructor, asked.destructor),
            Attribute::Complaint { is_error } => own.complaint.is_some_and(|own| own.1 == is_error),
            Attribute::VectorSize if !has_arguments => types.is(ty, Class::VECTOR),
            Attribute::Aligned if own.align.is_some() || !types.is(ty, Class::RECORD) => {
                let align = operand.map_or(types.align_of(ty), |operand| self.alignment_of(operand));
                let is_changed =
                    align != types.align_of(types.plain(ty)) || ty.unqualified() != types.plain(ty);
                agree(own.align.or(is_changed.then_some(align)), asked.align)
            }
            _ => {
                return Err(self.error(
                    name,
                    "asking whether this has the attribute '{}' is not supported",
                    &[&name],
                ));
            }
        })
    }
}
