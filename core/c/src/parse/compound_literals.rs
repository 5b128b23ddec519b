//! Compound literals, and the unnamed objects that other constructs are spelt with.
//!
//! One outside any function, in a static initializer or marked `static` is a global. Any other is a local, whose
//! declaration hangs from the expression and runs each time that is evaluated.

use embcc_base::Position;
use embcc_pp::{Standard, TokenKind};

use super::initializer::{Effect, Entry, Initialization, Slot};
use super::specifiers::{Base, Storage};
use super::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind, Initializer, LocalId, StmtKind};
use crate::types::{Class, Member, Qualifiers, Type};
use crate::unit::{GlobalFlags, Linkage};

/// What stands in the parentheses of a cast, of `sizeof` or of a compound literal.
#[derive(Clone, Copy)]
pub(super) struct LiteralType {
    pub ty: Type,
    storage: Storage,
    is_constexpr: bool,
    is_thread_local: bool,
}

impl Parser<'_> {
    /// A parenthesized type name. Before a brace, it may have a storage class and an alignment.
    #[inline(never)]
    pub(super) fn literal_type(&mut self) -> Parsed<LiteralType> {
        self.advance();
        let (specifiers, ty) = self.nested(|parser| {
            let specifiers = parser.declaration_specifiers()?;
            let ty = parser.abstract_type(&specifiers)?;
            Ok((specifiers, ty))
        })?;
        self.expect(TokenKind::RightParen)?;
        let (storage, is_constexpr) = (specifiers.storage, specifiers.is_constexpr);
        let is_thread_local = specifiers.flags.contains(GlobalFlags::THREAD_LOCAL);
        if !self.at(TokenKind::LeftBrace) {
            self.check_type_name(&specifiers);
        } else if matches!(storage, Storage::Typedef | Storage::Extern | Storage::Auto)
            || !(specifiers.flags - GlobalFlags::THREAD_LOCAL).is_empty()
            || specifiers.base == Base::Inferred
        {
            let template =
                "a compound literal can only be 'static', 'register', 'constexpr' or 'thread_local'";
            self.error(specifiers.position, template, &[]);
        } else if specifiers.attributes.has_alignas()
            && self.types().align_of(ty) < self.types().align_of(self.types().plain(ty))
        {
            self.error(specifiers.position, "'_Alignas' cannot give less alignment than '{}' has", &[&ty]);
        } else if storage != Storage::None || is_constexpr || is_thread_local {
            self.since(Standard::C23, specifiers.position, "a storage class in a compound literal");
        }
        Ok(LiteralType { ty, storage, is_constexpr, is_thread_local })
    }

    /// The braces of a compound literal, whose type left things pending since there were `pending`.
    #[inline(never)]
    pub(super) fn compound_literal(
        &mut self,
        literal: LiteralType,
        pending: usize,
        position: Position,
    ) -> Parsed<ExprId> {
        let ty = self.check_literal(literal, position);
        let operands = self.forms.variable_operands;
        let place =
            if self.scopes.depth() == 0 || self.in_static_initializer || literal.storage == Storage::Static {
                let global = self.add_global(None, ty, Linkage::None, position);
                self.unit.globals[global].flags.set(GlobalFlags::THREAD_LOCAL, literal.is_thread_local);
                self.constants.globals.extend(literal.is_constexpr.then_some(global));
                self.static_initializer(global, None)?;
                self.global_place(global, self.unit.globals[global].ty, position)
            } else {
                let local = self.add_local(None, ty, position);
                self.body.locals[local].is_register = literal.storage == Storage::Register;
                let initializer = match literal.is_constexpr {
                    true => self.constant_initializer(local, None)?,
                    false => self.literal_initializer(local)?,
                };
                self.automatic_literal(local, initializer, pending, position)
            };
        self.forms.variable_operands = operands.wrapping_add(1);
        Ok(place)
    }

    #[inline(never)]
    fn literal_initializer(&mut self, local: LocalId) -> Parsed<Initializer> {
        let initialization = self.initializer(self.body[local].ty, None, false)?;
        Ok(self.local_initializer(local, initialization))
    }

    /// The type of the object.
    #[inline(never)]
    fn check_literal(&mut self, literal: LiteralType, position: Position) -> Type {
        let LiteralType { ty, storage, is_constexpr, is_thread_local } = literal;
        let in_block = self.scopes.depth() > 0;
        self.since(Standard::C99, position, "compound literals");
        if in_block && self.in_static_initializer && storage != Storage::Static && !is_constexpr {
            self.extension(position, "an automatic compound literal in a static initializer");
        }
        if self.types().has_folded_size(ty) {
            self.extension(position, "a compound literal whose length is not an integer constant expression");
        }
        let problem =
            if self.types().is_variable_array(ty) || !self.types().is(ty, Class::COMPLETE | Class::ARRAY) {
                "a compound literal cannot have the type '{}'"
            } else if is_constexpr && !self.suits_constant(ty) {
                "a 'constexpr' compound literal cannot have the type '{}'"
            } else if storage == Storage::Register && !in_block {
                "a compound literal outside a function cannot be 'register'"
            } else if is_thread_local && in_block && storage != Storage::Static {
                "a 'thread_local' compound literal in a function must be 'static'"
            } else {
                return if is_constexpr { ty.with(Qualifiers::CONST) } else { ty };
            };
        self.error(position, problem, &[&ty]);
        Type::ERROR
    }

    #[inline(never)]
    fn automatic_literal(
        &mut self,
        local: LocalId,
        initializer: Initializer,
        pending: usize,
        position: Position,
    ) -> ExprId {
        let declaration = self.add_statement(StmtKind::Declare(local, initializer), position);
        let place = self.node(ExprKind::CompoundLiteral(local, declaration), self.body[local].ty, position);
        if self.pending.len() <= pending {
            return place;
        }
        let pointer = self.unit.types.pointer_to(self.ty(place));
        let address = self.address(place, pointer, position);
        let address = self.after_pending(pending, address);
        self.dereference(address, position)
    }

    /// An unnamed object whose parts are at these slots.
    pub(super) fn aggregate_place(
        &mut self,
        ty: Type,
        parts: impl IntoIterator<Item = (Slot, ExprId)>,
        position: Position,
    ) -> ExprId {
        let entries =
            parts.into_iter().map(|(slot, value)| Entry { slot, effect: Effect::Store(value) }).collect();
        let initialization = Initialization::of(ty, entries);
        if self.in_static_initializer {
            let global = self.add_global(None, ty, Linkage::None, position);
            self.define_initialized(global, initialization, true);
            self.global_place(global, ty, position)
        } else {
            let local = self.add_local(None, ty, position);
            let initializer = self.local_initializer(local, initialization);
            self.automatic_literal(local, initializer, self.pending.len(), position)
        }
    }

    /// A union with one member set.
    pub(super) fn union_value(&mut self, ty: Type, member: Member, value: ExprId) -> ExprId {
        let value = self.convert(value, member.ty.unqualified());
        let slot = Slot { ty: member.ty, offset: member.offset, bit_field: member.bit_field };
        let place = self.aggregate_place(ty, [(slot, value)], self.position(value));
        self.value(place)
    }
}
