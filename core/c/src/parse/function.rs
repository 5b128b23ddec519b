//! Function definitions.
//!
//! The parameters were declared as locals while the declarator was read, so a definition reopens their
//! scope. An old-style one receives promoted arguments in unnamed locals and converts them on entry.

use alloc::vec::Vec;

use embcc_base::{HashSet, Name, Position, Warning};
use embcc_pp::{Standard, TokenKind};

use super::declarator::{Declarator, Naming, Parameters, UNSPECIFIED_LENGTH};
use super::jumps::Guard;
use super::keywords::Keyword;
use super::report::DECLARED_HERE;
use super::scope::{Meaning, Namespace};
use super::specifiers::{Base, Specifiers, Storage};
use super::{Parsed, Parser};
use crate::tree::{Initializer, Local, LocalId, StmtKind};
use crate::types::{Class, Signature, Type};
use crate::unit::{Definition, FunctionDefinition, GlobalFlags, GlobalId};

/// The function whose body is being read.
#[derive(Clone, Copy)]
pub(super) struct Function {
    pub global: GlobalId,
    pub name: Name,
    pub result: Type,
    pub is_variadic: bool,
}

impl Parser<'_> {
    /// The rest of `function-definition`, after its declarator.
    #[inline(never)]
    pub(super) fn function_definition(
        &mut self,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
    ) -> Parsed<()> {
        let (Some(name), Some(parameters)) = (declarator.name, declarator.parameters.take()) else {
            return Ok(());
        };
        let Some(&Signature { mut result, is_variadic, .. }) = self.types().signature(declarator.ty) else {
            return Ok(());
        };
        let span = declarator.span;
        if self.scopes.depth() > 0 {
            self.check_no_brace_is_missing()?;
            self.scopes.bind(Namespace::Ordinary, name, Meaning::Error, span.start);
            return Err(self.error(span, "the nested function '{}' is not supported", &[&name]));
        }
        if !matches!(specifiers.storage, Storage::None | Storage::Extern | Storage::Static)
            || specifiers.is_constexpr
            || specifiers.base == Base::Inferred
            || specifiers.flags.contains(GlobalFlags::THREAD_LOCAL)
        {
            self.error(span, "the function '{}' can only be 'static' or 'extern'", &[&name]);
        }
        if !result.is_void() && !self.types().is_complete(result) {
            self.error(span, "E0005 '{}' returns the incomplete type '{}'", &[&name, &result]);
            result = Type::ERROR;
        }
        self.check_definition(specifiers, declarator, &parameters);
        if self.is_thorough() {
            self.analyse_definition(name, span, specifiers, parameters.has_prototype);
        }
        let prototype = self.adopt_prototype(name, declarator, &parameters);
        let global = self.declare_global(name, specifiers, declarator, true);

        self.scopes.reopen(&parameters.scope);
        self.pending.extend(&parameters.sizes);
        if parameters.has_prototype {
            self.body.parameters.extend(&parameters.locals);
        } else {
            let passed = self.old_style_parameters(&parameters, prototype.as_ref(), name)?;
            if prototype.is_none() {
                self.old_style_definitions.insert(global, passed);
            }
        }
        for index in 0..self.body.parameters.len() {
            let local = self.body[self.body.parameters[index]];
            self.require_size(local.ty, local.name, local.position);
        }
        self.run_pending(0);
        self.function = Some(Function { global, name, result, is_variadic });
        let outcome = self.function_body(global);
        self.function = None;
        outcome
    }

    /// The rules for a definition that a mere declaration is free of.
    #[inline(never)]
    fn check_definition(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        parameters: &Parameters,
    ) {
        self.check_function(specifiers, declarator);
        if declarator.attributes.has_alignas() {
            self.error(declarator.span, "'_Alignas' cannot apply to the function '{}'", &[&declarator.name]);
        }
        if let Some(position) = parameters.unspecified_length {
            self.error(position, UNSPECIFIED_LENGTH, &[]);
        }
        if !self.is_pedantic() {
            return;
        }
        if let Some(&first) = parameters.identifiers.first() {
            self.preprocessor.until(Standard::C23, first, "old-style definitions");
        }
        if let Some(&local) = parameters.locals.iter().find(|&&local| self.body[local].name.is_none()) {
            self.since(
                Standard::C23,
                self.body[local].position,
                "a parameter without a name in a definition",
            );
        }
        let returns_void =
            self.types().signature(declarator.ty).is_some_and(|signature| signature.result.is_void());
        if returns_void && specifiers.ty != Type::VOID {
            self.since(Standard::C11, declarator.span, "a definition that returns qualified 'void'");
        }
    }

    /// Gives an old-style definition the prototype that an earlier declaration had, as GCC does.
    fn adopt_prototype(
        &mut self,
        name: Name,
        declarator: &mut Declarator,
        parameters: &Parameters,
    ) -> Option<Signature> {
        let earlier = &self.unit.globals[self.scopes.linked(name).filter(|_| !parameters.has_prototype)?];
        let prototype = self
            .types()
            .signature(earlier.ty)
            .filter(|signature| signature.has_prototype && earlier.position != Position::NONE)?;
        if prototype.parameters.len() != parameters.identifiers.len() {
            let note = (earlier.position, DECLARED_HERE);
            self.error_with_note(
                declarator.span,
                "'{}' has another number of parameters in its prototype",
                &[&name],
                note,
            );
            return None;
        }
        let adopted =
            Signature { result: self.types().signature(declarator.ty)?.result, ..prototype.clone() };
        declarator.ty = self.unit.types.function(adopted.clone());
        Some(adopted)
    }

    /// The `declaration-list` between an old-style declarator and the body. Gives the types of the arguments.
    fn old_style_parameters(
        &mut self,
        parameters: &Parameters,
        prototype: Option<&Signature>,
        function: Name,
    ) -> Parsed<Vec<Type>> {
        let mut declared = Vec::new();
        while !self.at(TokenKind::LeftBrace) {
            if self.keyword == Keyword::StaticAssert || !(self.at_declaration() || self.at_unknown_type()) {
                return Err(self.expected("a parameter's declaration or '{'"));
            }
            let specifiers = self.declaration_specifiers()?;
            if self.at(TokenKind::Semicolon) {
                self.violation(
                    Warning::MissingDeclarations,
                    specifiers.position,
                    "this declares no parameter",
                    &[],
                );
            }
            while !self.at(TokenKind::Semicolon) {
                let declarator = self.declarator(&specifiers, Naming::Parameter)?;
                declared.push(self.declare_parameter(&specifiers, &declarator));
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect(TokenKind::Semicolon)?;
        }
        let (mut listed, mut passed) = (HashSet::default(), Vec::new());
        for (index, &token) in parameters.identifiers.iter().enumerate() {
            let local = match self
                .scopes
                .in_innermost(Namespace::Ordinary, token.name)
                .map(|binding| binding.meaning)
            {
                Some(Meaning::Local(local)) if !listed.contains(&local) => local,
                earlier => {
                    if earlier.is_none() && self.is_at_least(Standard::C99) {
                        self.violation(
                            Warning::ImplicitInt,
                            token,
                            "the type of '{}' defaults to 'int'",
                            &[&token],
                        );
                    }
                    let local = self.add_local(Some(token.name), Type::INT, token.position);
                    self.declare(token.name, token.span(), Meaning::Local(local));
                    local
                }
            };
            listed.insert(local);
            passed.push(self.receive_promoted(local, prototype.map(|prototype| prototype.parameters[index])));
        }
        for local in declared.into_iter().filter(|local| !listed.contains(local)) {
            let local = self.body[local];
            self.error(local.position, "'{}' is not a parameter of '{}'", &[&local.name, &function]);
        }
        Ok(passed)
    }

    /// Adds an old-style parameter, whose argument comes promoted or as the prototype says, and gives that type.
    fn receive_promoted(&mut self, local: LocalId, in_prototype: Option<Type>) -> Type {
        let Local { name, position, ty, .. } = self.body[local];
        let declared = ty.keeping_atomic();
        let promoted = self.types().promoted_argument(ty).with(declared.qualifiers());
        let passed = in_prototype.unwrap_or(promoted);
        if self.types().compatible(passed, declared) {
            if !self.types().compatible(passed, promoted) {
                self.extension(position, "a prototype with a type that an old-style definition promotes");
            }
            self.body.parameters.push(local);
            return passed;
        }
        if !self.types().compatible(passed, promoted) || !self.types().is(passed, Class::REAL) {
            self.error(
                position,
                "parameter '{}' has type '{}', but '{}' in the prototype",
                &[&name, &ty, &passed],
            );
            return passed;
        }
        let incoming = self.add_local(None, passed.unqualified(), position);
        self.body.parameters.push(incoming);
        let value = self.local_value(incoming, position);
        let value = self.convert(value, ty.unqualified());
        self.push_statement(StmtKind::Declare(local, Initializer::Value(value)), position);
        passed
    }

    fn function_body(&mut self, global: GlobalId) -> Parsed<()> {
        let start = self.token.position;
        self.recovery.start_function();
        self.block_items()?;
        self.leave_guards(Guard::NONE);
        self.scopes.close();
        let end = self.token.position;
        if let Some(Function { name, result: Type::INT, .. }) = self.function
            && self.names().bytes(name) == b"main"
        {
            let zero = self.integer(0, Type::INT, end);
            self.push_statement(StmtKind::Return(Some(zero)), end);
        }
        let body = self.block_from(0, start);
        self.resolve_jumps();
        let definition = FunctionDefinition { global, body, end };
        self.analyse_always(|analysis| analysis.function(definition));
        self.ready.push_back(Definition::Function(definition));
        self.expect(TokenKind::RightBrace)
    }
}
