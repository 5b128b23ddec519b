//! Structure, union and enumeration specifiers.
//!
//! This file reads and checks tags and members; [`crate::types`] lays them out.

use alloc::vec::Vec;

use embcc_base::{ByteOrder, Position, Warning};
use embcc_pp::{Standard, Token, TokenKind};

use super::attributes::{Attributes, Subject};
use super::declarator::{Declarator, Naming};
use super::keywords::Keyword;
use super::report::{DECLARED_HERE, DEFINED_HERE};
use super::scope::{Meaning, Namespace};
use super::specifiers::{Base, Specifiers};
use super::{NESTING_LIMIT, Parsed, Parser};
use crate::types::{
    Class, Identity, Length, Member, MemberDeclaration, Qualifiers, RecordId, RecordRules, Type, TypeKind,
};

/// A definition is compared with this many of the latest that have its tag, which keeps the time linear.
const MOST_COMPARED_DEFINITIONS: usize = 256;

impl Parser<'_> {
    /// `struct-or-union-specifier` or `enum-specifier`, and whether it declares a tag. One that `is_first` among
    /// the specifiers and has a `;` after it always does.
    #[inline(never)]
    pub(super) fn tag_specifier(
        &mut self,
        specifiers: &mut Specifiers,
        is_first: bool,
    ) -> Parsed<(Type, bool)> {
        let (keyword, start) = (self.keyword, self.advance().position);
        let mut attributes = Attributes::default();
        let has_standard_attributes = self.at_standard_attribute();
        self.attributes_of(Subject::TAG, &mut attributes)?;
        self.attribute_specifiers(&mut attributes)?;
        let is_untagged =
            self.at(TokenKind::LeftBrace) || keyword == Keyword::Enum && self.at(TokenKind::Colon);
        let tag = if is_untagged { None } else { Some(self.identifier()?) };
        let fixed = if keyword == Keyword::Enum { self.enum_type_specifier()? } else { None };
        let position = tag.map_or(start, |tag| tag.position);
        let is_alone = is_first && self.at(TokenKind::Semicolon);
        if !self.at(TokenKind::LeftBrace) {
            if is_untagged {
                return Err(self.expected("'{'"));
            }
            if has_standard_attributes && (keyword == Keyword::Enum || !is_alone) {
                self.forbidden(position, "attributes can apply to a tag only where it is declared", &[]);
            }
        }
        let is_new =
            tag.is_some_and(|tag| self.scopes.get(Namespace::Tag, tag.name).meaning == Meaning::Undeclared);
        let (ty, repeated) = self.tagged_type(keyword, tag, fixed, is_alone, position);
        if !self.eat(TokenKind::LeftBrace) {
            specifiers.deprecated = tag.and_then(|tag| self.deprecation(tag, self.defined_at(ty)));
            return Ok((ty, is_alone || is_new));
        }
        self.open_tags.push(repeated.unwrap_or(ty));
        match keyword {
            Keyword::Enum => self.enumerator_list(ty, position, repeated.is_some(), &mut attributes)?,
            _ => self.member_declaration_list(ty, position, &mut attributes)?,
        }
        self.open_tags.pop();
        self.facts.advise((tag.map(|tag| tag.name), position), attributes.advice());
        Ok(match tag {
            Some(tag) if self.is_at_least(Standard::C23) => {
                (self.identify_definition(ty, tag, repeated), true)
            }
            _ => (ty, tag.is_some()),
        })
    }

    /// The type that a tag names, which the token after it may make a new one. With it comes the type whose
    /// definition is about to be repeated, as C23 allows.
    #[inline(never)]
    fn tagged_type(
        &mut self,
        keyword: Keyword,
        tag: Option<Token>,
        fixed: Option<Type>,
        is_alone: bool,
        position: Position,
    ) -> (Type, Option<Type>) {
        let defines = self.at(TokenKind::LeftBrace);
        let declares = if keyword == Keyword::Enum {
            fixed.is_some() && self.at(TokenKind::Semicolon)
        } else {
            is_alone
        };
        let earlier = tag.and_then(|tag| match defines || declares {
            true => self.scopes.in_innermost(Namespace::Tag, tag.name),
            false => Some(self.scopes.get(Namespace::Tag, tag.name)),
        });
        let (mut name, mut repeated) = (tag.map(|tag| tag.name), None);
        if let (Some(tag), Some(earlier)) = (tag, earlier)
            && let Meaning::Type(ty) = earlier.meaning
        {
            let (declared_as, is_defined) = match self.types().kind(ty) {
                TypeKind::Record(id) if self.types().record(id).is_union => {
                    (Keyword::Union, self.types().is_complete(ty))
                }
                TypeKind::Enumeration(id) => (Keyword::Enum, !self.types().enumeration(id).values.is_empty()),
                _ => (Keyword::Struct, self.types().is_complete(ty)),
            };
            let (is_open, note) = (self.open_tags.contains(&ty), (earlier.position, DECLARED_HERE));
            if declared_as != keyword {
                self.error_with_note(tag, "the tag '{}' already names '{}'", &[&tag, &ty], note);
            } else if (defines || declares) && fixed != self.fixed_type(ty) {
                self.error_with_note(tag, "'{}' had another underlying type before", &[&ty], note);
            } else if !defines || !is_defined && !is_open {
                if keyword == Keyword::Enum && !defines && !self.types().is_complete(ty) {
                    self.extension(tag, "naming an enumeration before its definition ends");
                }
                return (ty, None);
            } else if is_open || !self.is_at_least(Standard::C23) {
                self.error_with_note(
                    tag,
                    "redefinition of '{}'",
                    &[&ty],
                    (self.defined_at(ty), DEFINED_HERE),
                );
            } else {
                repeated = Some(ty);
            }
            if !defines {
                return (Type::ERROR, None);
            }
            name = name.filter(|_| repeated.is_some());
        }
        let ty = match keyword {
            Keyword::Enum => self.unit.types.declare_enumeration(name, position),
            _ => self.unit.types.declare_record(name, position, keyword == Keyword::Union),
        };
        if let Some(underlying) = fixed {
            self.unit.types.fix_enumeration(ty, underlying, position);
        } else if keyword == Keyword::Enum && !defines {
            self.extension(position, "naming an enumeration before its definition ends");
        }
        if let (Some(name), None) = (name, repeated) {
            self.scopes.bind(Namespace::Tag, name, Meaning::Type(ty), position);
        }
        (ty, repeated)
    }

    fn defined_at(&self, ty: Type) -> Position {
        match self.types().kind(ty) {
            TypeKind::Record(id) => self.types().record(id).position,
            TypeKind::Enumeration(id) => self.types().enumeration(id).position,
            _ => Position::NONE,
        }
    }

    /// Makes a definition compatible with an earlier one of the same tag and contents, and gives its type.
    #[inline(never)]
    fn identify_definition(&mut self, ty: Type, tag: Token, repeated: Option<Type>) -> Type {
        if let Some(earlier) = repeated {
            if self.unit.types.identify(ty, earlier, true) != Identity::Same {
                let note = (self.defined_at(earlier), DEFINED_HERE);
                self.error_with_note(tag, "redefinition of '{}' with other contents", &[&earlier], note);
            }
            return earlier;
        }
        let mut distinct = self.tag_definitions.remove(&tag.name).unwrap_or_default();
        let mut latest = distinct.iter().rev().take(MOST_COMPARED_DEFINITIONS);
        if !latest.any(|&earlier| self.compare_definitions(ty, earlier)) {
            distinct.push(ty);
        }
        self.tag_definitions.insert(tag.name, distinct);
        for (later, earlier) in self.undecided_definitions.remove(&ty).unwrap_or_default() {
            self.compare_definitions(later, earlier);
        }
        ty
    }

    /// Whether two definitions are alike. If that cannot be known yet, they are compared again later.
    fn compare_definitions(&mut self, later: Type, earlier: Type) -> bool {
        let identity = self.unit.types.identify(later, earlier, false);
        if let Identity::Awaiting(awaited) = identity {
            let waiting = self.undecided_definitions.entry(awaited).or_default();
            waiting.extend((waiting.len() < MOST_COMPARED_DEFINITIONS).then_some((later, earlier)));
        }
        identity == Identity::Same
    }

    #[inline(never)]
    fn member_declaration_list(
        &mut self,
        ty: Type,
        position: Position,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        let (mut members, errors) = (Vec::new(), self.error_count());
        let (first, was_damaged) = (self.token, self.is_damaged());
        while !self.at(TokenKind::RightBrace) && !self.at(TokenKind::End) && !self.has_left_members(first) {
            self.recovering(|parser| {
                parser.maybe_extension(|parser| parser.member_declaration(&mut members))
            });
        }
        if was_damaged || self.error_count() > errors {
            self.note_damage();
            self.recovery.damaged_records.insert(ty);
        }
        // A pragma just after the brace is read with the next token, and must not reach this record.
        let pragmas =
            (self.pragmas.pack.or(self.dialect.pack), self.pragmas.byte_order.or(self.dialect.storage_order));
        self.expect(TokenKind::RightBrace)?;
        self.attribute_specifiers(attributes)?;
        self.place_attributes(Subject::RECORD, attributes);
        self.complete_record(ty, position, &members, attributes, pragmas)
    }

    fn member_declaration(&mut self, members: &mut Vec<MemberDeclaration>) -> Parsed<()> {
        if self.keyword == Keyword::StaticAssert {
            return self.static_assert_declaration();
        }
        if self.eat(TokenKind::Semicolon) {
            self.extension(self.previous, "an extra ';' among members");
            return Ok(());
        }
        let specifiers = self.specifier_qualifier_list("a member")?;
        if self.at(TokenKind::Semicolon) || self.at(TokenKind::RightBrace) && specifiers.base == Base::Tag {
            self.anonymous_member(&specifiers, members);
        } else {
            self.member_declarator(&specifiers, members)?;
            while self.eat(TokenKind::Comma) {
                self.member_declarator(&specifiers, members)?;
            }
        }
        if self.at(TokenKind::RightBrace) {
            self.forbidden(self.previous, "the last member has no ';'", &[]);
            return Ok(());
        }
        self.expect(TokenKind::Semicolon).inspect_err(|_| _ = members.pop())
    }

    #[inline(never)]
    fn anonymous_member(&mut self, specifiers: &Specifiers, members: &mut Vec<MemberDeclaration>) {
        let &Specifiers { ty, position, ref attributes, .. } = specifiers;
        let is_untagged = self.types().as_record(ty).is_some_and(|id| self.types().record(id).tag.is_none());
        let is_admitted = self.dialect.microsoft_extensions
            && self.types().is(ty, Class::RECORD)
            && self.types().is_complete(ty);
        if is_untagged && specifiers.base == Base::Tag || is_admitted {
            self.since(Standard::C11, position, "anonymous structures and unions");
            // GCC gives attributes to declarators, and here is none.
            self.check_before_tag(attributes);
            let align = attributes.align().filter(|_| attributes.has_alignas());
            members.push(MemberDeclaration {
                name: None,
                position,
                ty,
                spelling: None.into(),
                width: None,
                align,
                is_packed: false,
            });
        } else if !ty.is_error() {
            self.violation(Warning::MissingDeclarations, position, "this declares no member", &[]);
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
            if let Some(mode) = declarator.attributes.get().and_then(|set| set.mode) {
                declarator.ty = self.with_mode(declarator.ty, mode);
            }
        }
        let is_valid = self.check_member(&declarator, width);
        if is_valid && width.is_some() && specifiers.leaves_sign_open {
            let unsigned = self.types().plain(declarator.ty).unsigned_version();
            declarator.ty = unsigned.with(declarator.ty.qualifiers());
        }
        members.push(MemberDeclaration {
            name: declarator.name,
            position: declarator.span.start,
            ty: if is_valid { declarator.ty } else { Type::ERROR },
            spelling: specifiers.spelling,
            width: width.filter(|_| is_valid).map(|width| width as u8),
            align: declarator.attributes.align(),
            is_packed: declarator.attributes.is_packed(),
        });
        Ok(())
    }

    #[inline(never)]
    fn check_member(&mut self, declarator: &Declarator, width: Option<i128>) -> bool {
        let &Declarator { name, span, ty, .. } = declarator;
        self.place_typed_attributes(Subject::MEMBER, ty, &declarator.attributes);
        if self.is_pedantic() {
            self.note_member_extensions(declarator, width.is_some());
        }
        let types = self.types();
        let alignas = declarator.attributes.get().filter(|set| set.has_alignas).map(|set| set.symbol.align);
        let widest = if types.underlying(ty) == Type::BOOL { 1 } else { types.bits_of(ty) };
        let problem = match width {
            _ if types.is(ty, Class::FUNCTION) => "member '{}' has the function type '{}'",
            _ if types.is(ty, Class::VARIABLY_MODIFIED) => {
                "member '{}' has the variably modified type '{}', which is not supported"
            }
            _ if !types.is(ty, Class::COMPLETE | Class::ARRAY) => {
                "E0005 member '{}' has the incomplete type '{}'"
            }
            Some(_) if alignas.is_some() => "'_Alignas' cannot apply to bit-field '{}'",
            None if alignas.flatten().is_some_and(|align| align < types.align_of(ty)) => {
                "'_Alignas' cannot give '{}' less alignment than '{}' has"
            }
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
        self.recovery.missed_definitions.insert(self.types().plain(ty));
        false
    }

    fn note_member_extensions(&mut self, declarator: &Declarator, is_bit_field: bool) {
        let &Declarator { span, ty, .. } = declarator;
        if self.types().is(ty, Class::HAS_FOLDED_LENGTH) {
            self.extension(span, "a member whose length is not an integer constant expression");
        } else if is_bit_field && !matches!(self.types().plain(ty), Type::INT | Type::UNSIGNED | Type::BOOL) {
            self.since(Standard::C99, span, "a bit-field whose type is not 'int'");
        }
    }

    /// Checks where a record's flexible array members are, and that it has a member with a name.
    fn check_members(&mut self, id: RecordId, position: Position, members: &[MemberDeclaration]) {
        let is_union = self.types().record(id).is_union;
        let mut named = 0;
        for (index, member) in members.iter().enumerate() {
            if let TypeKind::Array(_, Length::Unknown) = self.types().kind(member.ty) {
                self.conformance.flexible_records.insert(id);
                if is_union {
                    self.extension(member.position, "a flexible array member in a union");
                } else if index + 1 < members.len() {
                    self.error(
                        member.position,
                        "flexible array member '{}' is not the last member",
                        &[&member.name],
                    );
                } else if named == 0 {
                    self.extension(member.position, "a flexible array member without another member");
                } else {
                    self.since(Standard::C99, member.position, "flexible array members");
                }
            } else if self.is_pedantic() && self.has_flexible_member(member.ty) {
                if is_union {
                    self.conformance.flexible_records.insert(id);
                } else {
                    self.extension(member.position, "a member that has a flexible array member");
                }
            }
            named += usize::from(member.name.is_some() || member.width.is_none());
        }
        if named == 0 && self.error_count() == 0 {
            self.extension(position, "a structure or union without named members");
        }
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
        self.check_members(id, position, members);
        let byte_order = attributes.get().and_then(|set| set.byte_order).or(byte_order);
        let is_microsoft =
            attributes.get().and_then(|set| set.microsoft_layout).unwrap_or(self.dialect.microsoft_layout);
        let rules = RecordRules {
            is_packed: attributes.is_packed(),
            align: attributes.align(),
            pack,
            byte_order,
            is_microsoft,
        };
        for (member, earlier) in self.unit.types.complete_record(ty, position, members, rules) {
            self.error_with_note(
                member.position,
                "duplicate member '{}'",
                &[&member.name],
                (earlier.position, DECLARED_HERE),
            );
        }
        self.apply_transparency(ty, attributes);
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

    /// Refuses the members whose bytes cannot be reversed.
    fn check_reversed_members(&mut self, record: RecordId) {
        let types = self.types();
        let is_refused = |member: &&Member| {
            let ty = types.element(types.innermost_element(member.ty));
            ty.is_reversed()
                && (ty.is_atomic() || types.is(ty, Class::WIDE) || !types.value_bytes(ty).is_power_of_two())
        };
        if let Some(&Member { position, ty, .. }) = types.members(record).iter().find(is_refused) {
            let ty = ty.without(Qualifiers::REVERSED);
            self.error(position, "storing '{}' in the reverse byte order is not supported", &[&ty]);
        }
    }

    /// Whether a structure ends in a flexible array member, or a union has a member that does.
    pub(super) fn has_flexible_member(&self, ty: Type) -> bool {
        self.types().as_record(ty).is_some_and(|id| self.conformance.flexible_records.contains(&id))
    }
}
