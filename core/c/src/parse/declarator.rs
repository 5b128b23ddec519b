//! Declarators and type names.
//!
//! A declarator reads inside out, so its pointers, arrays and parameter lists go on a stack in the order
//! that they apply, and the type is built once the whole of it, with any attributes after it, has been read.

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_base::{Name, Position, Span};
use embcc_pp::{Standard, Token, TokenKind};
use smallvec::SmallVec;

use super::attributes::{Attributes, Subject};
use super::keywords::Keyword;
use super::scope::{Entry, Meaning};
use super::specifiers::{Base, Specifiers, Storage};
use super::{NESTING_LIMIT, Parsed, Parser};
use crate::tree::{BinaryOperator, ExprId, LocalId};
use crate::types::{Class, Length, Qualifiers, Signature, Type, TypeKind};
use crate::unit::GlobalFlags;

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Named,
    Abstract,
    /// It may have one, and its type is adjusted to a pointer.
    Parameter,
}

pub(super) struct Declarator {
    pub name: Option<Name>,
    /// The name, or where it would be.
    pub span: Span,
    pub ty: Type,
    /// Its own and its specifiers'.
    pub attributes: Attributes,
    /// The list that makes it a function, which a definition needs.
    pub parameters: Option<Box<Parameters>>,
}

/// A parameter list.
#[derive(Default)]
pub(super) struct Parameters {
    pub locals: SmallVec<[LocalId; 6]>,
    is_variadic: bool,
    pub has_prototype: bool,
    /// The names of an old-style definition.
    pub identifiers: Vec<Token>,
    /// What its scope declared.
    pub scope: Vec<Entry>,
    /// What works out the sizes of its variable-length arrays.
    pub sizes: Vec<ExprId>,
    /// Where a parameter has `[*]`, which a definition cannot.
    pub unspecified_length: Option<Position>,
}

#[derive(Clone, Copy)]
pub(super) enum Bound {
    Known(Length),
    /// Known, though the standard takes it to be variable.
    Folded(u64),
    Computed(ExprId),
    Invalid,
}

pub(super) enum Derivation {
    Pointer(Qualifiers),
    /// `aligned`, just before or after a `*`.
    Aligned(u32),
    /// The qualifiers are there if the brackets hold any, or `static`.
    Array(Bound, Option<Qualifiers>, Position),
    Function(Box<Parameters>, Position),
}

pub(super) const UNSPECIFIED_LENGTH: &str = "'[*]' can only be in the parameters of a prototype";

impl Parser<'_> {
    /// `type-name`. The sizes of its variable-length arrays are left pending.
    #[inline(never)]
    pub(super) fn type_name(&mut self) -> Parsed<Type> {
        self.nested(|parser| {
            let start = parser.token;
            let specifiers = parser.declaration_specifiers()?;
            if parser.token == start {
                return Err(parser.expected("a type name"));
            }
            parser.check_type_name(&specifiers);
            parser.abstract_type(&specifiers)
        })
    }

    /// The rest of a type name, after its specifiers.
    pub(super) fn abstract_type(&mut self, specifiers: &Specifiers) -> Parsed<Type> {
        let Declarator { ty, attributes, .. } = self.declarator(specifiers, Naming::Abstract)?;
        self.place_typed_attributes(Subject::OTHER, ty, &attributes);
        Ok(attributes.align().map_or(ty, |align| self.unit.types.realigned(ty, align)))
    }

    pub(super) fn parenthesized_type_name(&mut self) -> Parsed<Type> {
        self.expect(TokenKind::LeftParen)?;
        let ty = self.type_name()?;
        self.expect(TokenKind::RightParen)?;
        Ok(ty)
    }

    /// `declarator` or `abstract-declarator`, with the `asm` label and attributes that follow it.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers, naming: Naming) -> Parsed<Declarator> {
        let attributes = specifiers.attributes.clone();
        let mut declarator = Declarator {
            name: None,
            span: self.token.span(),
            ty: specifiers.ty,
            attributes,
            parameters: None,
        };
        let start = self.derivations.len();
        self.derivations_of(&mut declarator, naming).inspect_err(|_| self.abandon(declarator.name))?;
        if naming == Naming::Named && self.keyword == Keyword::Asm {
            self.asm_label(&mut declarator.attributes)?;
        }
        self.attribute_specifiers(&mut declarator.attributes)?;
        self.derive(&mut declarator, start, naming)?;
        self.analyse_declarator(specifiers, &declarator, naming);
        Ok(declarator)
    }

    fn derivations_of(&mut self, declarator: &mut Declarator, naming: Naming) -> Parsed<()> {
        self.attribute_specifiers(&mut declarator.attributes)?;
        while self.eat(TokenKind::Star) {
            self.attributes_of(Subject::OTHER, &mut declarator.attributes)?;
            let (qualifiers, align) = self.type_qualifier_list(&mut declarator.attributes)?;
            self.derivations.push(Derivation::Pointer(qualifiers));
            if let Some(align) = align {
                self.derivations.push(Derivation::Aligned(align));
            }
        }
        let inner = self.derivations.len();
        if self.at_identifier() && naming != Naming::Abstract {
            let name = self.advance();
            (declarator.name, declarator.span) = (Some(name.name), name.span());
            self.leading_attributes(&mut declarator.attributes)?;
        } else if self.at(TokenKind::LeftParen) && (naming == Naming::Named || !self.at_parameter_list()) {
            self.nested(|parser| parser.parenthesized_declarator(declarator, naming))?;
        } else if naming == Naming::Named {
            return Err(self.expected_name("an identifier or '('"));
        }
        let suffixes = self.derivations.len();
        loop {
            let suffix = match self.token.kind {
                TokenKind::LeftBracket => self.array_suffix()?,
                TokenKind::LeftParen => {
                    let position = self.advance().position;
                    self.nested(|parser| parser.function_suffix(position))?
                }
                _ => break,
            };
            let is_function = matches!(suffix, Derivation::Function(..));
            self.derivations.push(suffix);
            let subject = if is_function { Subject::FUNCTION_TYPE } else { Subject::OTHER };
            self.attributes_of(subject, &mut declarator.attributes)?;
        }
        // Suffixes apply from right to left, and before whatever was in parentheses.
        if self.derivations.len() > suffixes {
            self.derivations[inner..suffixes].reverse();
            self.derivations[inner..].reverse();
        }
        Ok(())
    }

    fn parenthesized_declarator(&mut self, declarator: &mut Declarator, naming: Naming) -> Parsed<()> {
        let position = self.advance().position;
        let mut attributes = declarator.attributes.clone();
        let align = self.type_attributes(&mut attributes)?;
        // Only what follows attributes shows that they were a first parameter's.
        if naming != Naming::Named && (self.at_declaration() || self.at_standard_attribute()) {
            let function = self.function_suffix(position)?;
            self.derivations.push(function);
            return Ok(());
        }
        match align {
            Some(align) if self.at(TokenKind::Star) => self.derivations.push(Derivation::Aligned(align)),
            Some(align) => attributes.raise_alignment(align),
            None => {}
        }
        declarator.attributes = attributes;
        self.derivations_of(declarator, naming)?;
        self.expect(TokenKind::RightParen)
    }

    /// Whether the present `(` opens parameters and not a nested declarator.
    fn at_parameter_list(&mut self) -> bool {
        let next = self.peek();
        let keyword = self.keyword_of(next);
        matches!(next.kind, TokenKind::RightParen | TokenKind::Ellipsis)
            || (keyword.starts_declaration() && keyword != Keyword::Attribute)
            || self.is_typedef_name(next)
    }

    /// `type-qualifier-list`, and the alignment that attributes within it ask for.
    fn type_qualifier_list(&mut self, attributes: &mut Attributes) -> Parsed<(Qualifiers, Option<u32>)> {
        let (mut qualifiers, mut align) = (Qualifiers::empty(), None);
        loop {
            align = align.max(self.type_attributes(attributes)?);
            if !self.add_qualifier(&mut qualifiers) {
                return Ok((qualifiers, align));
            }
            if self.is_pedantic() {
                self.note_keyword();
            }
            self.advance();
        }
    }

    #[inline(never)]
    fn array_suffix(&mut self) -> Parsed<Derivation> {
        let position = self.advance().position;
        let mut is_static = self.eat_keyword(Keyword::Static);
        let (qualifiers, _) = self.type_qualifier_list(&mut Attributes::default())?;
        is_static = is_static || self.eat_keyword(Keyword::Static);
        let bound = if self.at(TokenKind::RightBracket) && !is_static {
            Bound::Known(Length::Unknown)
        } else if self.at(TokenKind::Star) && !is_static && self.peek().kind == TokenKind::RightBracket {
            self.advance();
            self.unspecified_bound(position)
        } else {
            let operands = self.forms.variable_operands;
            let length = self.nested(Self::assignment_expression)?;
            self.array_bound(length, operands)
        };
        self.expect(TokenKind::RightBracket)?;
        Ok(Derivation::Array(bound, (is_static || !qualifiers.is_empty()).then_some(qualifiers), position))
    }

    #[inline(never)]
    fn unspecified_bound(&mut self, position: Position) -> Bound {
        self.since(Standard::C99, position, "'[*]'");
        let Some(first) = &mut self.open_prototype else {
            self.error(position, UNSPECIFIED_LENGTH, &[]);
            return Bound::Invalid;
        };
        first.get_or_insert(position);
        Bound::Known(Length::Unspecified)
    }

    /// Judges a length that was read since the count of variable operands was `operands`.
    #[inline(never)]
    fn array_bound(&mut self, length: ExprId, operands: u32) -> Bound {
        let length = self.value(length);
        let (ty, position) = (self.ty(length), self.position(length));
        if !self.types().is(ty, Class::INTEGER) {
            self.error(position, "the length of an array must be an integer, not '{}'", &[&ty]);
            return Bound::Invalid;
        }
        let (count, in_block) = (self.evaluator().required().integer(length), self.scopes.depth() > 0);
        let is_variable = count.is_none() || self.has_variable_operands(operands);
        if is_variable && in_block {
            self.since(Standard::C99, position, "variable-length arrays");
        } else if count.is_some() {
            self.check_constant_form(length, operands);
        }
        match count {
            // It is wrong only if it is reached.
            Some(..0) if is_variable && in_block => return Bound::Computed(length),
            Some(..0) => self.error(position, "the length of an array cannot be negative", &[]),
            Some(count) => {
                if count == 0 && !is_variable {
                    self.extension(position, "arrays of length 0");
                }
                let count = u64::try_from(count).unwrap_or(u64::MAX);
                let is_folded = is_variable && in_block && self.is_at_least(Standard::C99);
                return if is_folded { Bound::Folded(count) } else { Bound::Known(Length::Fixed(count)) };
            }
            None if in_block || self.in_static_initializer || self.is_measuring => {
                return Bound::Computed(length);
            }
            None => self.error(position, "the length of an array at file scope must be constant", &[]),
        };
        Bound::Invalid
    }

    /// A parameter list, after its `(`.
    #[inline(never)]
    fn function_suffix(&mut self, position: Position) -> Parsed<Derivation> {
        let mut parameters = Box::<Parameters>::default();
        if self.at(TokenKind::RightParen) {
            parameters.has_prototype = self.is_at_least(Standard::C23);
        } else if self.at_identifier()
            && !self.is_typedef_name(self.token)
            && matches!(self.peek().kind, TokenKind::Comma | TokenKind::RightParen)
        {
            parameters.identifiers.push(self.advance());
            while self.eat(TokenKind::Comma) {
                parameters.identifiers.push(self.identifier()?);
            }
        } else {
            let outer = self.open_prototype.replace(None);
            let outcome = self.parameter_type_list(&mut parameters);
            parameters.unspecified_length = core::mem::replace(&mut self.open_prototype, outer).flatten();
            outcome?;
        }
        self.expect(TokenKind::RightParen)?;
        Ok(Derivation::Function(parameters, position))
    }

    fn parameter_type_list(&mut self, parameters: &mut Parameters) -> Parsed<()> {
        parameters.has_prototype = true;
        let pending = self.pending.len();
        self.scopes.open();
        loop {
            parameters.is_variadic = self.eat(TokenKind::Ellipsis);
            if parameters.is_variadic {
                if parameters.locals.is_empty() {
                    self.since(Standard::C23, self.previous, "'...' without a parameter before it");
                }
                break;
            }
            if !self.at_declaration()
                && !self.at_unknown_type()
                && self.keyword != Keyword::Extension
                && !self.at_standard_attribute()
            {
                return Err(self.expected_type("a parameter's type"));
            }
            let specifiers = self.declaration_specifiers()?;
            let declarator = self.declarator(&specifiers, Naming::Parameter)?;
            let is_lone =
                declarator.name.is_none() && parameters.locals.is_empty() && self.at(TokenKind::RightParen);
            if !(is_lone && declarator.ty == Type::VOID && specifiers.storage == Storage::None) {
                parameters.locals.push(self.declare_parameter(&specifiers, &declarator));
            }
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        if self.scopes.depth() == 1 {
            parameters.scope = self.scopes.innermost();
        }
        self.scopes.close();
        parameters.sizes.extend(self.pending.drain(pending..));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn declare_parameter(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> LocalId {
        let &Declarator { name, span, mut ty, .. } = declarator;
        if !matches!(specifiers.storage, Storage::None | Storage::Register)
            || specifiers.base == Base::Inferred
            || specifiers.is_constexpr
            || specifiers.flags.contains(GlobalFlags::THREAD_LOCAL)
        {
            self.error(span, "parameter '{}' can have no storage class but 'register'", &[&name]);
        } else if declarator.attributes.has_alignas() {
            self.error(span, "'_Alignas' cannot apply to parameter '{}'", &[&name]);
        } else {
            self.check_implicit_int(specifiers, span, name);
            self.check_not_function(Subject::PARAMETER, specifiers, declarator);
        }
        if ty.is_void() {
            self.error(span, "'void' must be the only parameter, and have no name or qualifier", &[]);
            ty = Type::ERROR;
        }
        let local = self.add_local(name, ty, span.start);
        self.body.locals[local].is_register = specifiers.storage == Storage::Register;
        self.body.locals[local].spelling = specifiers.spelling;
        if let Some(name) = name {
            self.declare(name, span, Meaning::Local(local));
        }
        local
    }

    /// Applies the derivations from `start` on to the declarator's type, and drops them.
    #[inline(never)]
    fn derive(&mut self, declarator: &mut Declarator, start: usize, naming: Naming) -> Parsed<()> {
        let (mut ty, end) = (declarator.ty, self.derivations.len());
        if let Some(attributes) = declarator.attributes.get() {
            ty = self.resized(ty, attributes, start < end);
        }
        for index in start..end {
            let is_last = index + 1 == end;
            ty = match core::mem::replace(&mut self.derivations[index], Derivation::Aligned(1)) {
                Derivation::Aligned(align) => self.unit.types.realigned(ty, align),
                Derivation::Pointer(qualifiers) => {
                    let pointer = self.unit.types.pointer_to(ty);
                    if qualifiers.contains(Qualifiers::RESTRICT) {
                        self.check_qualifiers(pointer, qualifiers, declarator.span.start);
                    }
                    pointer.with(qualifiers)
                }
                Derivation::Array(bound, qualifiers, position) if is_last && naming == Naming::Parameter => {
                    self.facts.array_parameters.push((declarator.name, declarator.span.start));
                    if let Bound::Computed(length) = bound {
                        self.pending.push(length);
                    }
                    if qualifiers.is_some() {
                        self.since(Standard::C99, position, "'static' or qualifiers in brackets");
                    }
                    let array = self.array_type(ty, Bound::Known(Length::Unknown), position);
                    self.unit
                        .types
                        .pointer_to(self.types().element(array))
                        .with(qualifiers.unwrap_or_default())
                }
                Derivation::Array(bound, qualifiers, position) => {
                    if qualifiers.is_some() {
                        self.error(
                            position,
                            "only the first brackets of a parameter can hold 'static' or qualifiers",
                            &[],
                        );
                    }
                    self.array_type(ty, bound, position)
                }
                Derivation::Function(parameters, position) => {
                    let function = self.function_type(ty, &parameters, position);
                    if !is_last || naming != Naming::Named {
                        self.check_no_identifiers(&parameters);
                    }
                    declarator.parameters = is_last.then_some(parameters);
                    function
                }
            };
            if u32::from(self.types().depth(ty)) > NESTING_LIMIT {
                return Err(self.too_deep());
            }
        }
        self.derivations.truncate(start);
        if naming == Naming::Parameter && self.types().is(ty, Class::ARRAY | Class::FUNCTION) {
            ty = self.unit.types.pointer_to(self.types().element(ty));
        }
        if let Some(set) = declarator.attributes.get() {
            ty = set.mode.filter(|_| start < end).map_or(ty, |mode| self.with_mode(ty, mode));
            ty = set.convention.map_or(ty, |asked| self.with_convention(ty, asked));
        }
        declarator.ty = ty;
        Ok(())
    }

    /// Reports an identifier list where no definition can follow.
    pub(super) fn check_no_identifiers(&mut self, parameters: &Parameters) {
        if let Some(&first) = parameters.identifiers.first() {
            self.forbidden(first, "parameter '{}' has no type, and this is not a definition", &[&first]);
        }
    }

    pub(super) fn array_type(&mut self, element: Type, bound: Bound, position: Position) -> Type {
        let types = self.types();
        let (size_type, element_size) = (types.size_type, types.size_of(element));
        let length = match bound {
            Bound::Invalid => return Type::ERROR,
            Bound::Folded(count) => {
                let array = self.array_type(element, Bound::Known(Length::Fixed(count)), position);
                return if array.is_error() { array } else { self.unit.types.with_folded_length(array) };
            }
            _ if element.is_error() => return Type::ERROR,
            _ if !types.is_complete(element) => Err("an array cannot have elements of type '{}'"),
            _ if element_size % u64::from(types.align_of(element)) != 0 => {
                Err("an array's elements of type '{}' would not all be aligned")
            }
            Bound::Known(Length::Fixed(count))
                if count.saturating_mul(element_size.max(1)) > types.largest_object() =>
            {
                Err("the array of '{}' is too large")
            }
            Bound::Known(Length::Fixed(count)) if types.is_variable_array(element) => {
                let count = self.integer(count.into(), size_type, position);
                Ok(self.variable_length(count, element))
            }
            Bound::Known(length) => Ok(length),
            Bound::Computed(count) => Ok(self.variable_length(count, element)),
        };
        if self.is_pedantic() && self.has_flexible_member(element) {
            self.extension(position, "an array of structures with a flexible array member");
        }
        match length {
            Ok(length) => self.unit.types.array_of(element, length),
            Err(problem) => {
                self.error(position, problem, &[&element]);
                Type::ERROR
            }
        }
    }

    /// Leaves pending the assignment of an array's size to a new local.
    fn variable_length(&mut self, count: ExprId, element: Type) -> Length {
        if let TypeKind::Array(_, Length::Unspecified) = self.types().kind(element) {
            return Length::Unspecified;
        }
        let position = self.position(count);
        let count = self.convert(count, self.types().size_type);
        let element_size = self.size_expression(element, position);
        let size = self.binary(BinaryOperator::Multiply, count, element_size, position);
        Length::Variable(self.assign_temporary(size))
    }

    fn function_type(&mut self, result: Type, parameters: &Parameters, position: Position) -> Type {
        self.analyse(|analysis| analysis.result_type(result, position));
        let mut result = self.types().plain(result);
        if self.types().is(result, Class::ARRAY | Class::FUNCTION) {
            self.error(position, "a function cannot return '{}'", &[&result]);
            result = Type::ERROR;
        }
        let &Parameters { is_variadic, has_prototype, .. } = parameters;
        let parameters =
            parameters.locals.iter().map(|&local| self.body[local].ty.keeping_atomic()).collect();
        self.unit.types.function(Signature {
            result,
            parameters,
            is_variadic,
            has_prototype,
            convention: Default::default(),
        })
    }
}
