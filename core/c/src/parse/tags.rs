//! Structure, union and enumeration specifiers.
//!
//! This file reads and checks members and enumerators; [`crate::types`] lays them out.

use alloc::vec::Vec;

use embcc_base::{ByteOrder, Position, Warning};
use embcc_pp::{Token, TokenKind};

use super::attributes::Attributes;
use super::declarator::{Declarator, Naming};
use super::keywords::Keyword;
use super::report::{DECLARED_HERE, DEFINED_HERE};
use super::scope::{Meaning, Namespace};
use super::specifiers::{Base, Specifiers};
use super::{NESTING_LIMIT, Parsed, Parser};
use crate::types::{Class, Length, Member, MemberDeclaration, RecordRules, Type, TypeKind};

impl Parser<'_> {
    /// `struct-or-union-specifier` or `enum-specifier`.
    #[inline(never)]
    pub(super) fn tag_specifier(&mut self) -> Parsed<Type> {
        let (keyword, start) = (self.keyword, self.advance().position);
        let mut attributes = Attributes::default();
        self.attribute_specifiers(&mut attributes)?;
        let tag = if self.at(TokenKind::LeftBrace) { None } else { Some(self.identifier()?) };
        let position = tag.map_or(start, |tag| tag.position);
        let ty = self.tagged_type(keyword, tag, position);
        if self.eat(TokenKind::LeftBrace) {
            self.open_tags.push(ty);
            match keyword {
                Keyword::Enum => self.enumerator_list(ty, position, &mut attributes)?,
                _ => self.member_declaration_list(ty, position, &mut attributes)?,
            }
            self.open_tags.pop();
        }
        Ok(ty)
    }

    /// The type that a tag names, which the token after it may make a new one.
    #[inline(never)]
    fn tagged_type(&mut self, keyword: Keyword, tag: Option<Token>, position: Position) -> Type {
        let defines = self.at(TokenKind::LeftBrace);
        let earlier = tag.and_then(|tag| match defines || self.at(TokenKind::Semicolon) {
            true => self.scopes.in_innermost(Namespace::Tag, tag.name),
            false => Some(self.scopes.get(Namespace::Tag, tag.name)),
        });
        let mut name = tag.map(|tag| tag.name);
        if let (Some(tag), Some(earlier)) = (tag, earlier)
            && let Meaning::Type(ty) = earlier.meaning
        {
            let (declared_as, defined_at) = match self.types().as_record(ty).map(|id| self.types().record(id))
            {
                Some(record) => {
                    (if record.is_union { Keyword::Union } else { Keyword::Struct }, record.position)
                }
                None => (Keyword::Enum, earlier.position),
            };
            if declared_as != keyword {
                self.error_with_note(
                    tag,
                    "the tag '{}' already names '{}'",
                    &[&tag, &ty],
                    (earlier.position, DECLARED_HERE),
                );
            } else if defines && (self.types().is_complete(ty) || self.open_tags.contains(&ty)) {
                self.error_with_note(tag, "redefinition of '{}'", &[&ty], (defined_at, DEFINED_HERE));
            } else {
                return ty;
            }
            if !defines {
                return Type::ERROR;
            }
            name = None;
        }
        let ty = match keyword {
            Keyword::Enum => self.unit.types.declare_enumeration(name, position),
            _ => self.unit.types.declare_record(name, position, keyword == Keyword::Union),
        };
        if let Some(name) = name {
            self.scopes.bind(Namespace::Tag, name, Meaning::Type(ty), position);
        }
        ty
    }

    #[inline(never)]
    fn member_declaration_list(
        &mut self,
        ty: Type,
        position: Position,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        let mut members = Vec::new();
        while !self.at(TokenKind::RightBrace) && !self.at(TokenKind::End) {
            self.recovering(|parser| parser.member_declaration(&mut members));
        }
        // A pragma just after the brace is read with the next token, and must not reach this record.
        let pragmas = (self.pragmas.pack, self.pragmas.byte_order);
        self.expect(TokenKind::RightBrace)?;
        self.attribute_specifiers(attributes)?;
        self.complete_record(ty, position, &members, attributes, pragmas)
    }

    fn member_declaration(&mut self, members: &mut Vec<MemberDeclaration>) -> Parsed<()> {
        while self.eat_keyword(Keyword::Extension) {}
        if self.keyword == Keyword::StaticAssert {
            return self.static_assert_declaration();
        }
        if self.eat(TokenKind::Semicolon) {
            return Ok(());
        }
        let specifiers = self.specifier_qualifier_list("a member")?;
        if self.eat(TokenKind::Semicolon) {
            self.anonymous_member(&specifiers, members);
            return Ok(());
        }
        loop {
            self.member_declarator(&specifiers, members)?;
            if !self.eat(TokenKind::Comma) {
                return if self.at(TokenKind::RightBrace) {
                    Ok(())
                } else {
                    self.expect(TokenKind::Semicolon)
                };
            }
        }
    }

    #[inline(never)]
    fn anonymous_member(&mut self, specifiers: &Specifiers, members: &mut Vec<MemberDeclaration>) {
        let &Specifiers { ty, position, ref attributes, .. } = specifiers;
        let is_untagged = self.types().as_record(ty).is_some_and(|id| self.types().record(id).tag.is_none());
        if is_untagged && specifiers.base == Base::Tag {
            let (align, is_packed) = (attributes.align(), attributes.is_packed());
            members.push(MemberDeclaration { name: None, position, ty, width: None, align, is_packed });
        } else if !matches!(self.types().kind(ty), TypeKind::Enumeration(_) | TypeKind::Error) {
            self.warn(Warning::MissingDeclarations, position, "this declares no member", &[]);
        }
    }

    #[inline(never)]
    fn member_declarator(
        &mut self,
        specifiers: &Specifiers,
        members: &mut Vec<MemberDeclaration>,
    ) -> Parsed<()> {
        let naming = if self.at(TokenKind::Colon) { Naming::Abstract } else { Naming::Named };
        let mut declarator = self.declarator(specifiers, naming)?;
        let mut width = None;
        if self.eat(TokenKind::Colon) {
            width = Some(self.integer_constant_expression("a bit-field's width")?.unwrap_or(1));
            self.attribute_specifiers(&mut declarator.attributes)?;
        }
        let is_valid = self.check_member(&declarator, width);
        members.push(MemberDeclaration {
            name: declarator.name,
            position: declarator.span.start,
            ty: if is_valid { declarator.ty } else { Type::ERROR },
            width: width.filter(|_| is_valid).map(|width| width as u8),
            align: declarator.attributes.align(),
            is_packed: declarator.attributes.is_packed(),
        });
        Ok(())
    }

    #[inline(never)]
    fn check_member(&mut self, declarator: &Declarator, width: Option<i128>) -> bool {
        let &Declarator { name, span, ty, .. } = declarator;
        let types = self.types();
        let widest = if types.plain(ty) == Type::BOOL { 1 } else { types.bits_of(ty) };
        let problem = match width {
            _ if types.is(ty, Class::FUNCTION) => "member '{}' has the function type '{}'",
            _ if types.is(ty, Class::VARIABLY_MODIFIED) => {
                "member '{}' has the variably modified type '{}', which is not supported"
            }
            _ if !types.is(ty, Class::COMPLETE | Class::ARRAY) => "member '{}' has the incomplete type '{}'",
            None => return true,
            Some(_) if !types.is(ty, Class::INTEGER) || ty.is_atomic() => {
                "bit-field '{}' cannot have the type '{}'"
            }
            Some(..0) => "bit-field '{}' has a negative width",
            Some(0) if name.is_some() => "bit-field '{}' has a name but no width",
            Some(width) if width > widest.into() => "bit-field '{}' is wider than its type '{}'",
            Some(129..) => "bit-field '{}' is wider than 128 bits, which is not supported",
            Some(_) => return true,
        };
        self.error(span, problem, &[&name, &ty]);
        false
    }

    #[inline(never)]
    fn complete_record(
        &mut self,
        ty: Type,
        position: Position,
        members: &[MemberDeclaration],
        attributes: &Attributes,
        (pack, byte_order): (Option<u32>, Option<ByteOrder>),
    ) -> Parsed<()> {
        let Some(id) = self.types().as_record(ty) else { return Ok(()) };
        let is_union = self.types().record(id).is_union;
        for member in members.iter().rev().skip(1).filter(|_| !is_union) {
            if let TypeKind::Array(_, Length::Unknown) = self.types().kind(member.ty) {
                self.error(
                    member.position,
                    "flexible array member '{}' is not the last member",
                    &[&member.name],
                );
            }
        }
        let byte_order = attributes.get().and_then(|set| set.byte_order).or(byte_order);
        let rules =
            RecordRules { is_packed: attributes.is_packed(), align: attributes.align(), pack, byte_order };
        for (member, earlier) in self.unit.types.complete_record(ty, position, members, rules) {
            self.error_with_note(
                member.position,
                "duplicate member '{}'",
                &[&member.name],
                (earlier.position, DECLARED_HERE),
            );
        }
        if is_union && attributes.get().is_some_and(|set| set.is_transparent) {
            self.unit.types.make_transparent(id);
        }
        self.check_reversed_members(id);
        let spans_too_much = |member: &&Member| member.bit_field.is_some_and(|field| field.unit_bytes > 16);
        if let Some(&member) = self.types().members(id).iter().find(spans_too_much) {
            self.error(member.position, "a bit-field that spans more than 16 bytes is not supported", &[]);
        }
        if self.types().size_of(ty) > self.types().largest_object() {
            self.error(position, "'{}' is too large", &[&ty]);
            return Err(self.give_up());
        }
        if u32::from(self.types().depth(ty)) > NESTING_LIMIT { Err(self.too_deep()) } else { Ok(()) }
    }

    #[inline(never)]
    fn enumerator_list(&mut self, ty: Type, position: Position, attributes: &mut Attributes) -> Parsed<()> {
        let mut own = Vec::new();
        let mut next = 0;
        loop {
            let name = self.identifier()?;
            self.ignored_attributes()?;
            let mut written_type = None;
            if self.eat(TokenKind::Equal) {
                let value = self.nested(Self::conditional_expression)?;
                if let Some(constant) = self.integer_constant(value, "an enumerator's value") {
                    (next, written_type) = (constant, Some(self.types().promoted(self.ty(value))));
                }
            }
            own.push(self.scopes.enumerators.len());
            self.declare_enumerator(name, next, written_type);
            self.unit.types.add_enumerator(ty, name.name, next);
            next = next.saturating_add(1);
            if !self.eat(TokenKind::Comma) || self.at(TokenKind::RightBrace) {
                break;
            }
        }
        self.expect(TokenKind::RightBrace)?;
        self.attribute_specifiers(attributes)?;
        self.complete_enumeration(ty, position, &own, attributes);
        Ok(())
    }

    /// The narrowest integer type of at least `size` bytes that holds a range.
    fn type_holding(&self, low: i128, high: i128, size: u64) -> Option<Type> {
        let types = self.types();
        let mut candidates =
            [1, 2, 4, 8].into_iter().filter_map(|bytes| types.integer_of_size(size.max(bytes), low < 0));
        candidates.find(|&ty| types.wrap(ty, low) == low && types.wrap(ty, high) == high)
    }

    #[inline(never)]
    fn declare_enumerator(&mut self, name: Token, value: i128, written_type: Option<Type>) {
        let ty = match self.types().wrap(Type::INT, value) == value {
            true => Type::INT,
            false => written_type.or(self.type_holding(value, value, 1)).unwrap_or(Type::INT),
        };
        self.declare(name.name, name.span(), Meaning::Enumerator(self.scopes.enumerators.len() as u32));
        self.scopes.enumerators.push((value, ty));
    }

    #[inline(never)]
    fn complete_enumeration(&mut self, ty: Type, position: Position, own: &[usize], attributes: &Attributes) {
        let values = own.iter().map(|&index| self.scopes.enumerators[index].0);
        let (low, high) = values.fold((0, 0), |(low, high), value| (value.min(low), value.max(high)));
        let mode = attributes.get().and_then(|set| set.mode).and_then(|mode| self.with_mode(Type::INT, mode));
        let is_short = attributes.is_packed() || self.types().model.short_enums;
        let least = mode.unwrap_or(if is_short { Type::CHAR } else { Type::INT });
        let underlying = self.type_holding(low, high, self.types().size_of(least)).unwrap_or_else(|| {
            self.error(position, "no integer type holds every value of '{}'", &[&ty]);
            Type::LONG_LONG
        });
        self.unit.types.complete_enumeration(ty, underlying, position);
        for &index in own {
            let (_, constant_type) = &mut self.scopes.enumerators[index];
            if *constant_type != Type::INT {
                *constant_type = ty;
            }
        }
    }
}
