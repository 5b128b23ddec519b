//! How the program departs from the chosen standard.
//!
//! An extension or a newer feature is accepted, and mentioned only under `-pedantic`. A violation of a
//! constraint that old code relies on is a warning. `-pedantic-errors` makes errors of both.

use alloc::vec::Vec;

use embcc_base::{HashMap, HashSet, Name, Position, Span, Warning};
use embcc_pp::Standard;

use super::keywords::Keyword;
use super::report::Shown;
use super::{Parsed, Parser};
use crate::tree::ExprId;
use crate::types::{Class, RecordId, Type};
use crate::unit::{GlobalFlags, GlobalId, Linkage};

/// What is remembered only to be reported.
#[derive(Default)]
pub(super) struct Conformance {
    /// The uses of static functions that had no definition yet.
    pub used_early: Vec<GlobalId>,
    /// For a global that some block gave a fuller type, the type that each declaration sees, by its position.
    /// Those from before that block share [`Position::NONE`].
    pub visible_types: HashMap<(GlobalId, Position), Type>,
    /// The functions that have been reported as undeclared.
    pub called_undeclared: HashSet<Name>,
    /// The records that have a flexible array member.
    pub flexible_records: HashSet<RecordId>,
    /// With `-funsigned-bitfields`, the user's typedefs that leave their sign open, and where they are declared.
    pub typedefs_without_sign: HashSet<(Name, Position)>,
    /// What inline functions do that an inline definition may not: the function, the static, and where.
    statics_in_inline: Vec<(GlobalId, GlobalId, Position)>,
}

impl Parser<'_> {
    /// Whether the standard is `first` or a later one.
    #[inline]
    pub(super) fn is_at_least(&self, first: Standard) -> bool {
        self.preprocessor.options().standard >= first
    }

    /// Whether checks that serve only `-pedantic` are worth making.
    #[inline]
    pub(super) fn is_pedantic(&self) -> bool {
        self.preprocessor.options().pedantic
    }

    /// Notes the use of `what`, which no standard has.
    #[inline]
    pub(super) fn extension(&mut self, span: impl Into<Span>, what: &str) {
        self.preprocessor.extension(span, what);
    }

    /// Notes the use of `what`, which `first` was the first standard to have.
    #[inline]
    pub(super) fn since(&mut self, first: Standard, span: impl Into<Span>, what: &str) {
        self.preprocessor.since(first, span, what);
    }

    /// Warns of something that ISO C does not allow, and that has no warning of its own.
    #[cold]
    pub(super) fn forbidden(&mut self, span: impl Into<Span>, template: &str, subjects: &[&dyn Shown]) {
        self.violation(Warning::ConstraintViolation, span, template, subjects);
    }

    /// Reads something that may follow `__extension__`, which hides it from `-pedantic`.
    #[inline(always)]
    pub(super) fn maybe_extension<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let was_pedantic = self.is_pedantic();
        while self.eat_keyword(Keyword::Extension) {
            self.preprocessor.set_pedantic(false);
        }
        let outcome = rule(self);
        self.preprocessor.set_pedantic(was_pedantic);
        outcome
    }

    /// Notes that the present token, if it is a keyword, may be younger than the standard.
    #[inline(never)]
    pub(super) fn note_keyword(&mut self) {
        let (first, what) = match self.token.spelling(self.names()) {
            b"_Bool" => (Standard::C99, "'_Bool'"),
            b"_Complex" => (Standard::C99, "'_Complex'"),
            b"__func__" => (Standard::C99, "'__func__'"),
            b"_Alignas" => (Standard::C11, "'_Alignas'"),
            b"_Alignof" => (Standard::C11, "'_Alignof'"),
            b"_Atomic" => (Standard::C11, "'_Atomic'"),
            b"_Generic" => (Standard::C11, "'_Generic'"),
            b"_Noreturn" => (Standard::C11, "'_Noreturn'"),
            b"_Static_assert" => (Standard::C11, "'_Static_assert'"),
            b"_Thread_local" => (Standard::C11, "'_Thread_local'"),
            b"_BitInt" => (Standard::C23, "'_BitInt'"),
            b"__int128" => return self.extension(self.token, "'__int128'"),
            b"__label__" => return self.extension(self.token, "'__label__'"),
            b"__FUNCTION__" | b"__PRETTY_FUNCTION__" => {
                return self.extension(self.token, "other names for '__func__'");
            }
            _ => return,
        };
        self.since(first, self.token, what);
    }

    /// Notes that an expression names, or an inline function defines, something static.
    #[inline(never)]
    pub(super) fn note_static(&mut self, id: GlobalId, position: Position) {
        let globals = &self.unit.globals;
        if !globals[id].flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE) {
            self.conformance.used_early.push(id);
        }
        if let Some(function) = self.function
            && globals[function.global].is_inline_definition()
        {
            self.conformance.statics_in_inline.push((function.global, id, position));
        }
    }

    /// Reports the statics of the functions whose definitions are still only inline when the unit ends.
    pub(super) fn check_inline_definitions(&mut self) {
        for (function, id, position) in core::mem::take(&mut self.conformance.statics_in_inline) {
            let (function, object) = (&self.unit.globals[function], &self.unit.globals[id]);
            if function.is_inline_definition() && !function.flags.contains(GlobalFlags::GNU_INLINE) {
                let template = match object.linkage {
                    Linkage::None => "the static '{}' can be modified, but '{}' is inline and not static",
                    _ => "'{}' is static, but is used in '{}', which is inline and not static",
                };
                let (object, function) = (object.name, function.name);
                self.violation(Warning::StaticInInline, position, template, &[&object, &function]);
            }
        }
    }

    /// Notes a conversion or comparison between a pointer to a function and a pointer to an object.
    #[inline(never)]
    pub(super) fn check_pointer_kinds(&mut self, value: ExprId, other: Type) {
        let types = self.types();
        let (Some(from), Some(to)) = (types.pointee(self.ty(value)), types.pointee(other)) else { return };
        if types.is(from, Class::FUNCTION) != types.is(to, Class::FUNCTION)
            && !self.is_null_pointer_constant(value)
        {
            self.extension(self.position(value), "mixing pointers to functions and to objects");
        }
    }
}
