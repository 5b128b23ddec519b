//! Declaration specifiers: the storage class and base type that a declaration starts with.

use alloc::boxed::Box;

use embcc_base::{Name, Position, Warning};
use embcc_pp::{Standard, Token, TokenKind};
use embcc_targets::FloatRank;

use super::attributes::{Attributes, Subject};
use super::keywords::Keyword;
use super::scope::{Meaning, Namespace};
use super::suggestions::Role;
use super::type_words::Words;
use super::{Parsed, Parser};
use crate::types::{Class, Qualifiers, Type};
use crate::unit::{GlobalFlags, Spelling, Typedef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    None,
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

/// Where the base type came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    /// Nowhere: it is `int`, as in old C.
    Implicit,
    /// `__auto_type`, or C23's `auto`: the initializer will give it.
    Inferred,
    /// A structure, union or enumeration specifier.
    Tag,
    /// Any other specifier.
    Written,
}

pub(super) struct Specifiers {
    pub ty: Type,
    pub base: Base,
    pub storage: Storage,
    pub is_constexpr: bool,
    /// Whether `auto` is written, which from C23 may go with another storage class.
    pub has_auto: bool,
    /// Whether they declare a tag, and do not merely use one.
    pub declares_tag: bool,
    /// With `-funsigned-bitfields`: whether they give an integer type and say nothing of its sign.
    pub leaves_sign_open: bool,
    /// What `inline`, `_Noreturn` and `_Thread_local` say.
    pub flags: GlobalFlags,
    pub attributes: Attributes,
    pub position: Position,
    /// The `typedef` name among them.
    pub typedef_name: Option<Name>,
    pub spelling: Spelling,
    /// That name or their tag, if it is deprecated, and where it was declared. A declarator may excuse it.
    pub deprecated: Option<Box<(Token, Position)>>,
}

const ONE_STORAGE_CLASS: &str = "a declaration can have only one storage class";

fn extended_float(keyword: Keyword) -> Option<FloatRank> {
    Some(match keyword {
        Keyword::Fp16 => FloatRank::Fp16,
        Keyword::BFloat16 => FloatRank::BFloat16,
        Keyword::Float16 => FloatRank::Float16,
        Keyword::Float32 => FloatRank::Float32,
        Keyword::Float32x => FloatRank::Float32x,
        Keyword::Float64 => FloatRank::Float64,
        Keyword::Float64x => FloatRank::Float64x,
        Keyword::Float128 => FloatRank::Float128,
        _ => return None,
    })
}

fn qualifier(keyword: Keyword) -> Option<Qualifiers> {
    Some(match keyword {
        Keyword::Const => Qualifiers::CONST,
        Keyword::Volatile => Qualifiers::VOLATILE,
        Keyword::Restrict => Qualifiers::RESTRICT,
        Keyword::Atomic => Qualifiers::ATOMIC,
        Keyword::Flash => Qualifiers::FLASH,
        _ => return None,
    })
}

impl Parser<'_> {
    #[inline]
    pub(super) fn is_typedef_name(&self, token: Token) -> bool {
        token.kind == TokenKind::Identifier && matches!(self.scopes.meaning(token.name), Meaning::Type(_))
    }

    #[inline]
    pub(super) fn starts_type_name(&self, token: Token) -> bool {
        self.keyword_of(token).starts_type_name() || self.is_typedef_name(token)
    }

    #[inline]
    pub(super) fn at_declaration(&self) -> bool {
        self.keyword.starts_declaration() || self.is_typedef_name(self.token)
    }

    /// Whether an undeclared name is followed by a declarator, and so was meant as a type.
    #[inline]
    pub(super) fn at_unknown_type(&mut self) -> bool {
        self.at_identifier()
            && matches!(self.scopes.meaning(self.token.name), Meaning::Undeclared | Meaning::Error)
            && {
                let next = self.peek();
                let keyword = self.keyword_of(next);
                next.kind == TokenKind::Star
                    || (next.kind == TokenKind::Identifier
                        && (keyword == Keyword::None || qualifier(keyword).is_some()))
            }
    }

    /// `declaration-specifiers`, which may be none at all.
    pub(super) fn declaration_specifiers(&mut self) -> Parsed<Specifiers> {
        let mut specifiers = Specifiers {
            ty: Type::INT,
            base: Base::Written,
            storage: Storage::None,
            is_constexpr: false,
            has_auto: false,
            declares_tag: false,
            leaves_sign_open: false,
            flags: GlobalFlags::empty(),
            attributes: core::mem::take(&mut self.leading),
            position: self.token.position,
            typedef_name: None,
            spelling: None.into(),
            deprecated: None,
        };
        let mut words = Words::default();
        self.leading_attributes(&mut specifiers.attributes)?;
        let first = self.token.position;
        loop {
            if self.is_pedantic() {
                self.note_keyword();
            }
            let keyword = self.keyword;
            match keyword {
                Keyword::None if !self.at(TokenKind::Identifier) || !words.is_empty() => break,
                Keyword::None => match self.typedef_name(&mut specifiers) {
                    Some(ty) => words.set_main(ty, true),
                    None => break,
                },
                Keyword::Struct | Keyword::Union | Keyword::Enum => {
                    let (ty, declares_tag) = self.nested(|parser| {
                        parser.tag_specifier(&mut specifiers, parser.token.position == first)
                    })?;
                    words.set_main(ty, true);
                    (specifiers.base, specifiers.declares_tag) = (Base::Tag, declares_tag);
                    if self.lacks_semicolon_after_tag() {
                        words = Words::default();
                        (specifiers.base, specifiers.storage) = (Base::Written, Storage::None);
                    }
                }
                Keyword::Typeof | Keyword::TypeofUnqualified => {
                    words.set_main(self.typeof_specifier()?, true)
                }
                Keyword::Atomic if self.peek().kind == TokenKind::LeftParen => {
                    words.set_main(self.atomic_type_specifier()?, true);
                    words.qualifiers |= Qualifiers::ATOMIC;
                }
                Keyword::BitInt => {
                    words.set_main(self.nested(Self::bit_int_specifier)?, false);
                    words.is_bit_precise = true;
                }
                Keyword::Attribute => self.attribute_specifiers(&mut specifiers.attributes)?,
                Keyword::Alignas => self.alignment_specifier(&mut specifiers.attributes)?,
                _ if self.one_word_specifier(&mut specifiers, &mut words) => _ = self.advance(),
                _ => break,
            }
        }
        self.finish_specifiers(&mut specifiers, words);
        specifiers.leaves_sign_open =
            self.dialect.unsigned_bit_fields && self.leaves_sign_open(&specifiers, words);
        let subject = if self.types().is(specifiers.ty, Class::FUNCTION) {
            Subject::FUNCTION_TYPE
        } else {
            Subject::OTHER
        };
        self.attributes_of(subject, &mut specifiers.attributes)?;
        Ok(specifiers)
    }

    fn leaves_sign_open(&self, specifiers: &Specifiers, words: Words) -> bool {
        let Some(name) = specifiers.typedef_name else {
            let plain = [Type::CHAR, Type::SHORT, Type::INT, Type::LONG, Type::LONG_LONG];
            return words.signed.is_none() && plain.contains(&self.types().plain(specifiers.ty));
        };
        let declared = self.scopes.get(Namespace::Ordinary, name).position;
        self.conformance.typedefs_without_sign.contains(&(name, declared))
    }

    #[inline(never)]
    fn typedef_name(&mut self, specifiers: &mut Specifiers) -> Option<Type> {
        let ty = match self.scopes.meaning(self.token.name) {
            Meaning::Type(ty) => ty,
            _ if !self.at_unknown_type() => return None,
            Meaning::Error => {
                self.note_damage();
                Type::ERROR
            }
            _ => {
                let token = self.token;
                self.undeclared(token, Role::Type);
                self.scopes.bind_outermost(Namespace::Ordinary, token.name, Meaning::Type(Type::ERROR));
                Type::ERROR
            }
        };
        let declared = self.scopes.get(Namespace::Ordinary, self.token.name).position;
        self.facts.use_typedef(self.token.name, declared);
        specifiers.typedef_name = Some(self.token.name);
        if self.dialect.debug {
            let name = self.token.name;
            let built_in = Typedef { name, ty, spelling: None.into(), is_global: false };
            let id =
                self.typedef_ids.entry((name, declared)).or_insert_with(|| self.unit.typedefs.push(built_in));
            specifiers.spelling = (*id).into();
        }
        specifiers.deprecated = self.deprecation(self.token, declared);
        self.advance();
        Some(ty)
    }

    /// Notes the present keyword, if it is a specifier.
    #[inline(never)]
    fn one_word_specifier(&mut self, specifiers: &mut Specifiers, words: &mut Words) -> bool {
        let token = self.token;
        let (mut storage, mut is_repeated) = (Storage::None, false);
        match self.keyword {
            Keyword::Void => words.set_main(Type::VOID, false),
            Keyword::Bool => words.set_main(Type::BOOL, false),
            Keyword::Char => words.set_main(Type::CHAR, false),
            Keyword::Int => words.set_main(Type::INT, false),
            Keyword::Float => words.set_main(Type::FLOAT, false),
            Keyword::Double => words.set_main(Type::DOUBLE, false),
            keyword
                if let Some(rank) = extended_float(keyword)
                    && self.types().model.floating(rank).is_some() =>
            {
                words.set_main(Type::floating(rank), false)
            }
            Keyword::Int128 if self.types().model.int128.is_some() => words.set_main(Type::INT128, false),
            Keyword::Int128 | Keyword::Float64x | Keyword::Float128 | Keyword::UnsupportedType => {
                self.error(token, "the type '{}' is not supported", &[&token]);
                words.set_main(Type::ERROR, false);
            }
            Keyword::VaList => words.set_main(self.va_list_type(), true),
            Keyword::AutoType => {
                words.set_main(Type::INT, true);
                specifiers.base = Base::Inferred;
            }
            Keyword::Short => words.shorts = words.shorts.saturating_add(1),
            Keyword::Long => {
                words.longs = words.longs.saturating_add(1);
                if words.longs == 2 {
                    self.preprocessor.since_as(Warning::LongLong, Standard::C99, token, "'long long'");
                }
            }
            Keyword::Complex => words.is_contradictory |= core::mem::replace(&mut words.is_complex, true),
            Keyword::Signed | Keyword::Unsigned => {
                words.is_contradictory |= words.signed.replace(self.keyword == Keyword::Signed).is_some();
            }
            Keyword::Typedef => storage = Storage::Typedef,
            Keyword::Extern => storage = Storage::Extern,
            Keyword::Static => storage = Storage::Static,
            Keyword::Auto => is_repeated = core::mem::replace(&mut specifiers.has_auto, true),
            Keyword::Constexpr => is_repeated = core::mem::replace(&mut specifiers.is_constexpr, true),
            Keyword::Register => storage = Storage::Register,
            Keyword::Inline => specifiers.flags |= GlobalFlags::INLINE,
            Keyword::Noreturn => specifiers.flags |= GlobalFlags::NO_RETURN,
            Keyword::ThreadLocal if !self.types().model.has_thread_storage => {
                _ = self.error(self.token, "thread-local variables are not supported on this machine", &[])
            }
            Keyword::ThreadLocal => {
                is_repeated = specifiers.flags.contains(GlobalFlags::THREAD_LOCAL);
                specifiers.flags |= GlobalFlags::THREAD_LOCAL;
            }
            Keyword::Extension => {}
            _ => return self.add_qualifier(&mut words.qualifiers),
        }
        if is_repeated
            || storage != Storage::None
                && core::mem::replace(&mut specifiers.storage, storage) != Storage::None
        {
            self.error(token, ONE_STORAGE_CLASS, &[]);
        }
        true
    }

    /// Adds the present keyword to `qualifiers`, if it is one.
    pub(super) fn add_qualifier(&mut self, qualifiers: &mut Qualifiers) -> bool {
        let Some(qualifier) = qualifier(self.keyword) else { return false };
        if qualifiers.contains(qualifier) {
            self.since(Standard::C99, self.token, "repeating a qualifier");
        }
        *qualifiers |= qualifier;
        true
    }

    /// Settles what `auto` means, and whether it and `constexpr` go with the other storage classes.
    #[inline(never)]
    fn settle_storage(&mut self, specifiers: &mut Specifiers) {
        let (storage, is_constexpr) = (specifiers.storage, specifiers.is_constexpr);
        let mut clashes = is_constexpr
            && (matches!(storage, Storage::Typedef | Storage::Extern)
                || specifiers.flags.contains(GlobalFlags::THREAD_LOCAL));
        if specifiers.has_auto && specifiers.base == Base::Implicit && self.is_at_least(Standard::C23) {
            specifiers.base = Base::Inferred;
            clashes |= storage == Storage::Typedef;
        } else if specifiers.has_auto {
            clashes |= storage != Storage::None || is_constexpr;
            specifiers.storage = if clashes { storage } else { Storage::Auto };
        }
        if clashes {
            self.error(specifiers.position, ONE_STORAGE_CLASS, &[]);
            specifiers.is_constexpr = false;
        }
    }

    /// Checks qualifiers that are being added to a type.
    #[inline(never)]
    pub(super) fn check_qualifiers(&mut self, ty: Type, qualifiers: Qualifiers, position: Position) {
        let types = self.types();
        let element = types.innermost_element(ty);
        let points_to_object =
            types.pointee(element).is_some_and(|pointee| !types.is(pointee, Class::FUNCTION));
        if qualifiers.contains(Qualifiers::RESTRICT) && !points_to_object {
            self.error(position, "'restrict' needs a pointer to an object, not '{}'", &[&ty]);
        } else if qualifiers.contains(Qualifiers::ATOMIC) && types.is(ty, Class::ARRAY | Class::FUNCTION) {
            self.error(position, "'_Atomic' cannot qualify '{}'", &[&ty]);
        } else if types.is(ty, Class::FUNCTION) {
            self.extension(position, "qualifiers on a function type");
        } else if ty.qualifiers().intersects(qualifiers) && !qualifiers.contains(Qualifiers::ATOMIC) {
            self.since(Standard::C99, position, "repeating a qualifier");
        }
    }

    #[inline(never)]
    fn finish_specifiers(&mut self, specifiers: &mut Specifiers, words: Words) {
        if words.is_empty() {
            specifiers.base = Base::Implicit;
        }
        if specifiers.has_auto || specifiers.is_constexpr {
            self.settle_storage(specifiers);
        }
        let ty = match words.real_type() {
            _ if words.main == Some(Type::ERROR) => Type::ERROR,
            Some(ty) if self.types().is_signed(ty) && self.types().bits_of(ty) == 1 => {
                self.error(specifiers.position, "a signed '_BitInt' needs at least 2 bits", &[]);
                Type::ERROR
            }
            Some(ty) if words.is_complex => {
                if words.main.is_none() || !self.types().is(ty, Class::FLOAT) {
                    self.extension(specifiers.position, "'_Complex' without a floating type");
                }
                self.unit.types.complex_of(ty)
            }
            Some(ty) => ty,
            None if self.is_damaged() && self.error_count() > 0 => Type::ERROR,
            None => {
                self.error(specifiers.position, "these type specifiers do not go together", &[]);
                Type::ERROR
            }
        };
        specifiers.ty = ty.with(words.qualifiers);
        // An inferred type is checked once it is known.
        if !words.qualifiers.is_empty() && specifiers.base != Base::Inferred {
            self.check_qualifiers(ty, words.qualifiers, specifiers.position);
        }
    }

    /// `specifier-qualifier-list`, which `what` starts with.
    pub(super) fn specifier_qualifier_list(&mut self, what: &str) -> Parsed<Specifiers> {
        let start = self.token;
        let specifiers = self.declaration_specifiers()?;
        if specifiers.base == Base::Implicit && self.token == start {
            return Err(self.expected_type(what));
        }
        self.check_only_type(&specifiers, what);
        Ok(specifiers)
    }

    #[inline(never)]
    fn atomic_type_specifier(&mut self) -> Parsed<Type> {
        let keyword = self.advance();
        let ty = self.parenthesized_type_name()?;
        if ty != ty.unqualified() {
            self.error(keyword, "'_Atomic' cannot apply to the qualified type '{}'", &[&ty]);
        }
        Ok(ty)
    }

    #[inline(never)]
    fn typeof_specifier(&mut self) -> Parsed<Type> {
        let keeps_qualifiers = self.keyword == Keyword::Typeof;
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        let effect = self.forms.effect;
        let ty = self.unevaluated_unless(
            |parser, &ty| parser.types().is(ty, Class::VARIABLY_MODIFIED),
            |parser| match parser.starts_type_name(parser.token) {
                true => parser.type_name(),
                false => parser
                    .nested(Self::expression)
                    .map(|expr| parser.type_of_operand(expr, parser.forms.effect != effect, "typeof")),
            },
        )?;
        self.expect(TokenKind::RightParen)?;
        Ok(if keeps_qualifiers { ty } else { ty.unqualified() })
    }

    #[inline(never)]
    fn alignment_specifier(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let keyword = self.advance();
        attributes.edit().has_alignas = true;
        self.expect(TokenKind::LeftParen)?;
        if self.starts_type_name(self.token) {
            let pending = self.pending.len();
            let ty = self.type_name()?;
            self.pending.truncate(pending);
            if self.types().is_complete(ty) {
                attributes.raise_alignment(self.types().align_of(ty));
            } else {
                self.error(keyword, "E0005 '{}' cannot apply to the incomplete type '{}'", &[&keyword, &ty]);
            }
        } else {
            self.alignment(attributes)?;
        }
        self.expect(TokenKind::RightParen)
    }
}
