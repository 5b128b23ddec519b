//! Where the parser meets the [analyses](crate::warn) behind warnings.
//!
//! Those that are off by default cost one test of a flag, and are kept out of the frames of the recursion.

use alloc::boxed::Box;

use embcc_base::{Name, Position, Span};
use embcc_pp::{Standard, Token};

use super::Parser;
use super::attributes::Attributes;
use super::declarator::{Declarator, Naming};
use super::scope::{Meaning, Namespace};
use super::specifiers::{Specifiers, Storage};
use crate::tree::{ExprId, StmtKind};
use crate::types::Class;
use crate::unit::GlobalFlags;
use crate::warn::Analysis;

impl Parser<'_> {
    /// For the analyses that are on by default, which return at once in the usual case.
    #[inline(always)]
    pub(super) fn analysis(&mut self) -> Analysis<'_> {
        Analysis {
            unit: &self.unit,
            body: &self.body,
            facts: &mut self.facts,
            parentheses: self.open.parentheses,
            is_in_macro: self.preprocessor.is_expanding(),
            context: self.preprocessor.context,
        }
    }

    #[inline(always)]
    pub(super) fn is_thorough(&self) -> bool {
        let diagnostics = &self.preprocessor.context.diagnostics;
        diagnostics.policy.is_thorough() && diagnostics.error_count() == 0
    }

    /// Runs an analysis, if any that is off by default is wanted.
    #[inline(always)]
    pub(super) fn analyse(&mut self, check: impl FnOnce(&mut Analysis)) {
        if self.is_thorough() {
            self.analyse_always(check);
        }
    }

    #[inline(never)]
    pub(super) fn analyse_always(&mut self, check: impl FnOnce(&mut Analysis)) {
        check(&mut self.analysis());
    }

    /// Reads an operand that is never evaluated if `condition` is the constant `truth`.
    #[inline(always)]
    pub(super) fn skipped_if<T>(
        &mut self,
        condition: ExprId,
        truth: Option<bool>,
        rule: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_skipped =
            truth.is_some_and(|truth| self.is_literal(condition) && self.is_zero(condition) != truth);
        self.facts.unevaluated += u32::from(is_skipped);
        let effect = self.forms.effect;
        let outcome = rule(self);
        self.facts.unevaluated -= u32::from(is_skipped);
        // C89 excuses effects in a constant expression only under `sizeof`.
        if is_skipped && self.is_at_least(Standard::C99) {
            self.forms.effect = effect;
        }
        outcome
    }

    #[inline(always)]
    pub(super) fn analyse_infix(&mut self, operator: Token, left: ExprId, right: ExprId, result: ExprId) {
        if self.is_literal(result) {
            self.note_folding(result, &[left, right]);
            self.analyse_always(|analysis| analysis.folded(operator, left, right, result));
        }
        self.analyse(|analysis| analysis.infix(operator, left, right, result));
    }

    /// Looks at a call whose arguments are stacked from `start`.
    #[inline(never)]
    pub(super) fn analyse_call(&mut self, function: ExprId, start: usize) {
        let (arguments, dialect) = (core::mem::take(&mut self.arguments), self.dialect);
        self.analysis().call(function, &arguments[start..], &dialect);
        self.arguments = arguments;
    }

    /// Notes the use of an enumeration constant.
    #[inline]
    pub(super) fn analyse_mention(&mut self, name: Name, span: Span) {
        let declared = self.scopes.get(Namespace::Ordinary, name).position;
        self.analysis().mentioned(name, span, declared);
    }

    /// What [`Specifiers`] keep of the name of a type that was declared at `declared`.
    #[inline]
    pub(super) fn deprecation(&self, name: Token, declared: Position) -> Option<Box<(Token, Position)>> {
        self.facts.is_deprecated((Some(name.name), declared)).then(|| Box::new((name, declared)))
    }

    #[inline(always)]
    pub(super) fn analyse_declarator(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        naming: Naming,
    ) {
        if declarator.attributes.get().is_some() || specifiers.deprecated.is_some() || self.is_thorough() {
            self.analyse_declarator_fully(specifiers, declarator, naming);
        }
    }

    #[inline(never)]
    fn analyse_declarator_fully(&mut self, specifiers: &Specifiers, declarator: &Declarator, naming: Naming) {
        let &Declarator { name, span, ty, ref attributes, .. } = declarator;
        let (advice, is_typedef) = (attributes.advice(), specifiers.storage == Storage::Typedef);
        let is_function = self.types().is(ty, Class::FUNCTION) && !is_typedef;
        self.facts.advise((name, span.start), advice);
        let numbered = attributes.get().map_or(&[][..], |set| &set.numbered);
        self.analysis().advised(span, ty, advice, numbered);
        if let Some(&(name, declared)) = specifiers.deprecated.as_deref() {
            self.analysis().deprecated_type(name.name, name.span(), declared, advice);
        }
        self.facts.has_noreturn_pointers |= !is_function && attributes.has(GlobalFlags::NO_RETURN);
        self.facts.excused_types.extend((is_typedef && advice.may_be_unused).then_some(ty.unqualified()));
        if ty != specifiers.ty {
            let earlier = name.filter(|_| is_function).and_then(|name| self.scopes.linked(name));
            self.analyse(|analysis| analysis.derived(span, ty, earlier));
        }
        if let Some(name) = name.filter(|_| self.function.is_some() && naming == Naming::Named) {
            if is_typedef {
                self.analyse(|analysis| analysis.local_typedef(name, span.start));
            } else if is_function || specifiers.storage == Storage::Extern {
                self.analyse(|analysis| analysis.nested_extern(name, span));
            }
        }
    }

    /// Looks at what a name is about to hide.
    #[inline(never)]
    pub(super) fn analyse_hiding(&mut self, name: Name, meaning: Meaning) {
        let (Meaning::Local(local) | Meaning::VariableArray(local)) = meaning else { return };
        let hidden = self.scopes.get(Namespace::Ordinary, name);
        let is_local = match hidden.meaning {
            Meaning::Local(_) | Meaning::VariableArray(_) => true,
            // Many a variable is called `index` or `time`, and none is mistaken for the function.
            Meaning::Global(global) if !self.types().is(self.unit.globals[global].ty, Class::FUNCTION) => {
                false
            }
            Meaning::Type(_) | Meaning::Enumerator(_) => false,
            _ => return,
        };
        self.analysis().hides(local, hidden.position, is_local);
    }

    #[inline(never)]
    pub(super) fn analyse_definition(
        &mut self,
        name: Name,
        span: Span,
        specifiers: &Specifiers,
        has_prototype: bool,
    ) {
        let is_exported =
            specifiers.storage != Storage::Static && !specifiers.flags.contains(GlobalFlags::INLINE);
        let earlier = self.scopes.linked(name);
        self.analysis().defining(name, span, has_prototype, is_exported, earlier);
    }

    /// Keeps what the attributes of an enumeration constant say.
    #[inline]
    pub(super) fn advise_on_enumerator(&mut self, name: Token, attributes: &Attributes) {
        self.facts.advise((Some(name.name), name.position), attributes.advice());
        self.facts.excused_enumerators.extend(attributes.advice().may_be_unused.then_some(name.name));
    }

    /// Lets the label just read go unused, if its attributes say so.
    #[inline]
    pub(super) fn advise_on_label(&mut self, attributes: &Attributes) {
        if attributes.advice().may_be_unused
            && let Some(StmtKind::Label(label)) = self.statements.last().map(|&last| self.body[last].kind)
        {
            self.facts.excused_labels.push(label);
        }
    }
}
