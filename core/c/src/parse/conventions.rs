//! The attributes that choose a calling convention: `pcs`, `ms_abi`, `sysv_abi`, and the two of TrustZone.
//!
//! All but `cmse_nonsecure_entry` are part of a function's type, so that calls through pointers obey them. One
//! that asks for what is usual leaves the type as it is.

use embcc_base::{Name, Span, Warning};
use embcc_ir::Convention;
use embcc_pp::{Token, TokenKind};

use super::attributes::Attributes;
use super::{Parsed, Parser};
use crate::types::{Signature, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConventionAttribute {
    Pcs,
    /// `ms_abi` or `sysv_abi`.
    Foreign(Convention),
    NonSecureCall,
    NonSecureEntry,
}

impl Parser<'_> {
    /// What follows the attribute's `name`.
    #[cold]
    pub(super) fn convention_attribute(
        &mut self,
        which: ConventionAttribute,
        name: Token,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        let (asked, needs) = match which {
            ConventionAttribute::Pcs => (self.named_convention()?, "on this target"),
            ConventionAttribute::Foreign(asked) => (asked, "on this target"),
            ConventionAttribute::NonSecureCall => (Convention::NON_SECURE, "without '-mcmse'"),
            ConventionAttribute::NonSecureEntry => (Convention::SECURE_ENTRY, "without '-mcmse'"),
        };
        let offered = self.conventions.offered;
        if asked == Convention::HARD_FLOAT
            && !offered.contains(asked)
            && offered.contains(Convention::SOFT_FLOAT)
        {
            self.error(
                name,
                "'aapcs-vfp' needs a floating-point unit and '-mfloat-abi=softfp' or 'hard'",
                &[],
            );
        } else if !offered.contains(asked) {
            self.warn(Warning::Attributes, name, "the attribute '{}' is ignored {}", &[&name, &needs]);
        } else if asked == Convention::SECURE_ENTRY {
            attributes.edit().symbol.is_secure_entry = true;
        } else {
            let all = &mut attributes.edit().convention;
            *all = Some((all.map_or(asked, |(earlier, _)| earlier | asked), name));
        }
        Ok(())
    }

    /// The argument of `pcs`, in its parentheses.
    fn named_convention(&mut self) -> Parsed<Convention> {
        self.expect(TokenKind::LeftParen)?;
        let (position, name) = (self.token.position, self.string_as_name()?);
        self.expect(TokenKind::RightParen)?;
        Ok(match self.names().bytes(name) {
            b"aapcs" => Convention::SOFT_FLOAT,
            b"aapcs-vfp" => Convention::HARD_FLOAT,
            _ => {
                self.error(position, "the convention '{}' is not 'aapcs' or 'aapcs-vfp'", &[&name]);
                Convention::empty()
            }
        })
    }

    /// Gives a convention to a function type, or to the one that pointers and arrays lead to.
    #[cold]
    pub(super) fn with_convention(&mut self, ty: Type, (asked, name): (Convention, Token)) -> Type {
        let changed = match self.types().kind(ty) {
            TypeKind::Pointer(pointee) => {
                let pointee = self.with_convention(pointee, (asked, name));
                self.unit.types.pointer_to(pointee)
            }
            TypeKind::Array(element, length) => {
                let element = self.with_convention(element, (asked, name));
                self.unit.types.array_of(element, length)
            }
            TypeKind::Function(id) => {
                let signature = self.types()[id].clone();
                let convention = signature.convention | (asked - self.conventions.usual);
                let is_contrary = asked.contains(Convention::SOFT_FLOAT | Convention::HARD_FLOAT)
                    || asked.contains(Convention::FOREIGN);
                if is_contrary || convention.bits().count_ones() > 1 {
                    self.error(name, "'{}' conflicts with the function's other convention", &[&name]);
                } else if signature.is_variadic
                    && !(Convention::SOFT_FLOAT | Convention::FOREIGN).contains(asked)
                {
                    self.error(name, "a variadic function cannot have this '{}' attribute", &[&name]);
                }
                self.unit.types.function(Signature { convention, ..signature })
            }
            _ => {
                let message = "'{}' applies only to functions, and is ignored for '{}'";
                self.warn(Warning::Attributes, name, message, &[&name, &ty]);
                return ty;
            }
        };
        changed.with(ty.qualifiers())
    }

    /// The type with which a function is declared. It need not repeat the convention of an earlier declaration.
    #[inline]
    pub(super) fn declared_function_type(&mut self, name: Name, ty: Type, span: Span) -> Type {
        let convention_of = |ty: Type| self.types().signature(ty).map(|it| it.convention).unwrap_or_default();
        let (own, earlier) = (convention_of(ty), self.scopes.linked(name));
        let convention = earlier.map_or(own, |earlier| convention_of(self.unit.globals[earlier].ty));
        if own.contains(Convention::NON_SECURE) {
            self.error(
                span,
                "'{}' cannot be 'cmse_nonsecure_call'; only a pointer can lead to such code",
                &[&name],
            );
        }
        match self.types().signature(ty).filter(|_| own.is_empty() && !convention.is_empty()) {
            Some(signature) => self.unit.types.function(Signature { convention, ..signature.clone() }),
            None => ty.unqualified(),
        }
    }
}
