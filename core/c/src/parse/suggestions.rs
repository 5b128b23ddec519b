//! Errors that come with a guess at what was meant, or with the edit that mends them.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, ErrorCode, Name, Position, Reported, Span, Warning, nearest};
use embcc_pp::Token;

use super::Parser;
use super::keywords::Keyword;
use super::scope::Meaning;
use crate::tree::{Stmt, StmtKind};
use crate::types::{Class, Type};
use crate::unit::GlobalFlags;

/// A guess looks at every name, so only the first diagnostics of a unit get one.
const MOST_GUESSES: usize = 100;

/// What an undeclared name is used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Value,
    Function,
    Type,
}

impl Parser<'_> {
    fn guess(&self, name: Name, candidates: impl Iterator<Item = Name>) -> Option<String> {
        let word = self.names().bytes(name);
        let texts = candidates.map(|candidate| self.names().bytes(candidate));
        let usual = texts.filter(|text| word.starts_with(b"_") || !text.starts_with(b"_"));
        let is_early = self.preprocessor.context.diagnostics.all().len() < MOST_GUESSES;
        is_early.then(|| nearest(word, usual)).flatten().map(|text| String::from_utf8_lossy(text).into())
    }

    fn may_be_meant(&self, name: Name, role: Role) -> bool {
        let is_callable = |ty: Type| {
            role == Role::Value || (role == Role::Function && self.types().signature(ty).is_some())
        };
        match self.scopes.meaning(name) {
            Meaning::Type(ty) => role == Role::Type && !ty.is_error(),
            Meaning::Local(local) => self.body.locals.get(local).is_some_and(|local| is_callable(local.ty)),
            Meaning::Global(global) => {
                let global = &self.unit.globals[global];
                is_callable(global.ty) && !global.flags.contains(GlobalFlags::IMPLICIT)
            }
            Meaning::VariableArray(_) | Meaning::Enumerator(_) => role == Role::Value,
            // Too many names are one slip away from a short keyword.
            _ if self.keywords.get(name) != Keyword::None => {
                role == Role::Type || self.names().bytes(name).len() > 4
            }
            _ => self.preprocessor.is_known_macro(name),
        }
    }

    /// Reports a name that no scope declares.
    #[cold]
    #[inline(never)]
    pub(super) fn undeclared(&mut self, token: Token, role: Role) {
        let implicit = Warning::ImplicitFunctionDeclaration;
        if role == Role::Function && !self.preprocessor.context.diagnostics.policy.wants(implicit) {
            return;
        }
        let latest_first = (0..self.names().count() as u32).rev().map(Name::from_u32);
        let guess = self.guess(token.name, latest_first.filter(|&name| self.may_be_meant(name, role)));
        let name = self.names().text(token.name).into_owned();
        let template = match role {
            Role::Value => "'{}' is not declared",
            Role::Function => "implicit declaration of function '{}'",
            Role::Type => "unknown type name '{}'",
        };
        self.report(template, &[&token], &|message| {
            let diagnostic = if role == Role::Function {
                Diagnostic::violation(implicit, token, message)
            } else {
                Diagnostic::error(token, message)
            };
            guess.iter().fold(diagnostic.about_missing(ErrorCode::UNDECLARED, &name), Diagnostic::with_guess)
        });
    }

    /// Takes back the advice on names that were only used too early.
    pub(super) fn withdraw_guesses(&mut self) {
        let context = &mut *self.preprocessor.context;
        for diagnostic in context.diagnostics.all_mut() {
            let name = diagnostic.subject.as_ref().and_then(|subject| context.names.find(subject.as_bytes()));
            if let Some(global) =
                name.and_then(|name| self.scopes.linked(name)).map(|id| &self.unit.globals[id])
                && global.flags.contains(GlobalFlags::DEFINED)
            {
                (diagnostic.subject, diagnostic.fix) = (None, None);
            }
        }
    }

    /// Adds the names of a record's members, and of those of its anonymous members.
    fn member_names(&self, ty: Type, names: &mut Vec<Name>) {
        for member in self.types().as_record(ty).map_or(&[][..], |record| self.types().members(record)) {
            match member.name {
                Some(name) => names.push(name),
                None => self.member_names(member.ty, names),
            }
        }
    }

    /// Reports that `ty` has no member `name`, by a template that mentions both.
    #[cold]
    #[inline(never)]
    pub(super) fn no_member(&mut self, template: &str, ty: Type, name: Token) -> Reported {
        let mut names = Vec::new();
        self.member_names(ty, &mut names);
        let guess = self.guess(name.name, names.into_iter());
        let points_to_record =
            self.types().pointee(ty).is_some_and(|pointee| self.types().is(pointee, Class::RECORD));
        let dot = Span { start: Position(name.position.0.saturating_sub(1)), length: 1 };
        let needs_arrow = points_to_record && self.is_spelt(dot, b".");
        self.report(template, &[&ty, &name], &|message| {
            let error = guess.iter().fold(Diagnostic::error(name, message), Diagnostic::with_guess);
            if needs_arrow { error.with_fix(dot, "->") } else { error }
        })
    }

    /// Reports `->` after something of type `ty`, which is no pointer.
    #[cold]
    #[inline(never)]
    pub(super) fn misplaced_arrow(&mut self, ty: Type, position: Position) {
        let arrow = Span { start: position, length: 2 };
        let needs_dot = self.types().is(ty, Class::RECORD) && self.is_spelt(arrow, b"->");
        self.report("E0004 '->' needs a pointer, not '{}'", &[&ty], &|message| {
            let error = Diagnostic::error(arrow, message);
            if needs_dot { error.with_fix(arrow, ".") } else { error }
        });
    }

    fn is_spelt(&self, span: Span, text: &[u8]) -> bool {
        self.preprocessor
            .context
            .sources
            .text_around(span.start)
            .is_some_and(|(_, rest)| rest.starts_with(text))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn undefined_label(&mut self, name: Name, start: Position) {
        let defined = self.body.stmts.values().filter_map(|statement| match *statement {
            Stmt { kind: StmtKind::Label(label), .. } => self.body[label].name,
            _ => None,
        });
        let (guess, span) =
            (self.guess(name, defined), Span { start, length: self.names().bytes(name).len() as u32 });
        self.report("the label '{}' is never defined", &[&name], &|message| {
            guess.iter().fold(Diagnostic::error(span, message), Diagnostic::with_guess)
        });
    }

    /// Reports that the token just passed lacks its `;`.
    #[cold]
    #[inline(never)]
    pub(super) fn forgotten_semicolon(&mut self) {
        let last = self.previous;
        let end = Position(last.position.0.saturating_add(last.length.into()));
        // The last token of a macro's argument is not where the statement ends.
        let between =
            self.preprocessor.context.sources.text_around(end).map(|(_, rest)| rest.trim_ascii_start());
        let is_sure = between.is_some_and(|rest| !rest.starts_with(b")") && !rest.starts_with(b","));
        self.report("E0002 expected ';' after '{}'", &[&last], &|message| {
            let error = Diagnostic::error(last, message);
            if is_sure { error.with_fix(end, ";") } else { error }
        });
    }
}
