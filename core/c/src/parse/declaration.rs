//! Declarations, at file scope and in blocks.
//!
//! Each declarator becomes a typedef, a local, or a global that [`super::linkage`] reconciles with earlier
//! declarations. Whatever must happen at run time is pushed as statements of the enclosing block.

use embcc_base::{Name, Position, Span, Warning};
use embcc_pp::{Standard, TokenKind};

use super::declarator::{Declarator, Naming};
use super::jumps::GuardKind;
use super::keywords::Keyword;
use super::report::DECLARED_HERE;
use super::scope::{Meaning, Namespace};
use super::specifiers::{Base, Specifiers, Storage};
use super::{Parsed, Parser};
use crate::builtin::Builtin;
use crate::tree::{ExprId, Initializer, Local, LocalId, StmtKind};
use crate::types::{Class, Type};
use crate::unit::{Definition, GlobalFlags, GlobalId, Linkage};

impl Parser<'_> {
    /// `external-declaration`.
    pub(super) fn external_declaration(&mut self) -> Parsed<()> {
        self.pending.clear();
        self.statements.clear();
        self.jumps.reset();
        while self.eat_keyword(Keyword::Extension) {}
        match self.token.kind {
            TokenKind::Semicolon => {
                self.extension(self.token, "an extra ';' outside a function");
                self.expect(TokenKind::Semicolon)
            }
            _ if self.keyword == Keyword::Asm => {
                let position = self.advance().position;
                self.expect(TokenKind::LeftParen)?;
                self.plain_text()?;
                self.ready.push_back(Definition::Asm(self.text.clone(), position));
                self.expect(TokenKind::RightParen)?;
                self.expect(TokenKind::Semicolon)
            }
            TokenKind::Star | TokenKind::LeftParen => self.declaration(),
            _ if self.at_identifier() || self.at_declaration() => self.declaration(),
            _ => Err(self.expected("a declaration")),
        }
    }

    /// `declaration`, or at file scope `function-definition`.
    #[inline(never)]
    pub(super) fn declaration(&mut self) -> Parsed<()> {
        if self.keyword == Keyword::StaticAssert {
            return self.static_assert_declaration();
        }
        let pending = self.pending.len();
        let specifiers = self.declaration_specifiers()?;
        if self.eat(TokenKind::Semicolon) {
            if specifiers.base == Base::Written && !specifiers.ty.is_error() {
                self.warn(Warning::MissingDeclarations, specifiers.position, "this declares nothing", &[]);
            }
            self.run_pending(pending);
            return Ok(());
        }
        let mut is_first = true;
        loop {
            let mut declarator = self.declarator(&specifiers, Naming::Named)?;
            if specifiers.base == Base::Implicit && self.is_at_least(Standard::C99) {
                self.violation(
                    Warning::ImplicitInt,
                    declarator.span,
                    "the type of '{}' defaults to 'int'",
                    &[&declarator.name],
                );
            }
            if is_first && self.at_function_body(&declarator) {
                return self.function_definition(&specifiers, &mut declarator);
            }
            self.run_pending(pending);
            self.init_declarator(&specifiers, &mut declarator)?;
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon);
            }
            is_first = false;
        }
    }

    fn at_function_body(&self, declarator: &Declarator) -> bool {
        declarator.parameters.as_ref().is_some_and(|parameters| {
            self.at(TokenKind::LeftBrace) || (!parameters.identifiers.is_empty() && self.at_declaration())
        })
    }

    /// `static_assert-declaration`.
    #[inline(never)]
    pub(super) fn static_assert_declaration(&mut self) -> Parsed<()> {
        let keyword = self.advance();
        self.since(Standard::C11, keyword, "'_Static_assert'");
        self.expect(TokenKind::LeftParen)?;
        let holds = self.integer_constant_expression("a static assertion")? != Some(0);
        let message = if self.eat(TokenKind::Comma) { Some(self.string_as_name()?) } else { None };
        if message.is_none() && self.is_pedantic() {
            self.since(Standard::C23, keyword, "a static assertion without a message");
        }
        match message {
            _ if holds => {}
            Some(message) => _ = self.error(keyword, "static assertion failed: \"{}\"", &[&message]),
            None => _ = self.error(keyword, "static assertion failed", &[]),
        }
        self.expect(TokenKind::RightParen)?;
        self.expect(TokenKind::Semicolon)
    }

    /// Declares one name, and reads its initializer.
    fn init_declarator(&mut self, specifiers: &Specifiers, declarator: &mut Declarator) -> Parsed<()> {
        let Some(name) = declarator.name else { return Ok(()) };
        let mut inferred_from = None;
        if specifiers.base == Base::Inferred {
            inferred_from = Some(self.inferring_initializer(specifiers, declarator)?);
        }
        let has_initializer = inferred_from.is_some() || self.eat(TokenKind::Equal);
        match self.check_declarator(specifiers, declarator, has_initializer) {
            None => {
                let meaning = if specifiers.storage == Storage::Typedef {
                    Meaning::Type(Type::ERROR)
                } else {
                    Meaning::Error
                };
                self.scopes.bind(Namespace::Ordinary, name, meaning, declarator.span.start);
                if has_initializer {
                    self.initializer(Type::ERROR, inferred_from)?;
                }
            }
            Some(Storage::Typedef) => self.declare_typedef(name, declarator),
            Some(Storage::Auto | Storage::Register) if self.types().is_variable_array(declarator.ty) => {
                self.variable_array(name, declarator)
            }
            Some(storage @ (Storage::Auto | Storage::Register)) => {
                let local = self.add_local(Some(name), declarator.ty, declarator.span.start);
                self.body.locals[local].is_register = storage == Storage::Register;
                self.declare(name, declarator.span, Meaning::Local(local));
                let initializer = if has_initializer {
                    self.automatic_initializer(local, inferred_from)?
                } else {
                    Initializer::None
                };
                self.finish_local(local, initializer, declarator);
            }
            _ if self.types().is(declarator.ty, Class::FUNCTION) => {
                _ = self.declare_global(name, specifiers, declarator, false)
            }
            _ => {
                let global = self.declare_static_object(name, specifiers, declarator, has_initializer);
                if has_initializer {
                    self.static_initializer(global, inferred_from)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the initializer of an `__auto_type` variable, which gives it its type.
    #[inline(never)]
    fn inferring_initializer(
        &mut self,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
    ) -> Parsed<ExprId> {
        if declarator.ty != specifiers.ty || !self.eat(TokenKind::Equal) {
            return Err(self.error(
                declarator.span,
                "'__auto_type' needs a plain name and an initializer",
                &[],
            ));
        }
        let value = self.nested(Self::assignment_expression)?;
        let value = self.value(value);
        declarator.ty = self.ty(value).with(specifiers.ty.qualifiers());
        Ok(value)
    }

    /// The storage class, with `auto` filled in; `None` if the specifiers do not suit the declarator.
    #[inline(never)]
    fn check_declarator(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        has_initializer: bool,
    ) -> Option<Storage> {
        let (in_block, class) = (self.scopes.depth() > 0, self.types().class(declarator.ty));
        let (is_function, is_variable_array) =
            (class.contains(Class::FUNCTION), self.types().is_variable_array(declarator.ty));
        let storage = match specifiers.storage {
            Storage::None if in_block && !is_function => Storage::Auto,
            storage => storage,
        };
        let is_automatic = matches!(storage, Storage::Auto | Storage::Register);
        let is_object = !is_function && storage != Storage::Typedef;
        let alignas = declarator.attributes.get().filter(|set| set.has_alignas).map(|set| set.symbol.align);
        let problem = match storage {
            _ if declarator.ty.is_error() => return None,
            _ if alignas.is_some() && (!is_object || storage == Storage::Register) => {
                "'_Alignas' cannot apply to '{}', which is not an object in memory"
            }
            _ if alignas.flatten().is_some_and(|align| align < self.types().align_of(declarator.ty)) => {
                "'_Alignas' cannot give '{}' less alignment than '{}' has"
            }
            Storage::Register if !in_block && is_object => {
                "the global register variable '{}' is not supported"
            }
            _ if is_automatic && (is_function || !in_block) => "'{}' cannot have automatic storage",
            Storage::Static if is_function && in_block => {
                "the function '{}' cannot be declared 'static' in a block"
            }
            _ if has_initializer && !is_object => "'{}' is not a variable, and cannot have an initializer",
            _ if has_initializer && is_variable_array => {
                "the variable-length array '{}' cannot have an initializer"
            }
            Storage::Extern if has_initializer && in_block => {
                "'{}' is 'extern' in a block, and cannot have an initializer"
            }
            _ if specifiers.flags.contains(GlobalFlags::THREAD_LOCAL) && (is_automatic || !is_object) => {
                "'{}' cannot be thread-local, since it is not a static or external variable"
            }
            Storage::None | Storage::Extern if class.contains(Class::VARIABLY_MODIFIED) => {
                "'{}' has linkage, and cannot have a variably modified type"
            }
            Storage::Static if is_variable_array => "the size of the static '{}' is not constant",
            _ if (is_automatic || has_initializer)
                && !class.contains(Class::COMPLETE)
                && !(has_initializer && class.contains(Class::ARRAY)) =>
            {
                INCOMPLETE
            }
            _ => return Some(storage),
        };
        self.error(declarator.span, problem, &[&declarator.name, &declarator.ty]);
        None
    }

    /// Binds an ordinary identifier that has no linkage, and so cannot be declared twice in a scope.
    #[inline]
    pub(super) fn declare(&mut self, name: Name, span: Span, meaning: Meaning) {
        if let Some(earlier) = self.scopes.in_innermost(Namespace::Ordinary, name) {
            self.error_with_note(span, "redeclaration of '{}'", &[&name], (earlier.position, DECLARED_HERE));
        }
        self.scopes.bind(Namespace::Ordinary, name, meaning, span.start);
    }

    #[inline(never)]
    fn declare_typedef(&mut self, name: Name, declarator: &Declarator) {
        let &Declarator { span, mut ty, ref attributes, .. } = declarator;
        if let Some(align) = attributes.align() {
            ty = self.unit.types.realigned(ty, align);
        }
        if attributes.get().is_some_and(|set| set.is_transparent)
            && let Some(record) = self.types().as_record(ty).filter(|&id| self.types().record(id).is_union)
        {
            self.unit.types.make_transparent(record);
        }
        if self.types().is(ty, Class::VARIABLY_MODIFIED) {
            self.jumps.guard(GuardKind::VariablyModified, span.start);
        }
        if let Some(earlier) = self.scopes.in_innermost(Namespace::Ordinary, name)
            && let Meaning::Type(earlier_type) = earlier.meaning
        {
            self.check_same_type(name, span, ty, earlier_type, earlier.position);
            self.scopes.bind(Namespace::Ordinary, name, Meaning::Type(ty), span.start);
        } else {
            self.declare(name, span, Meaning::Type(ty));
            if self.scopes.depth() == 0 {
                self.unit.typedefs.push((name, ty));
            }
        }
    }

    /// Reports two declarations of a name whose types are not compatible.
    pub(super) fn check_same_type(
        &mut self,
        name: Name,
        span: Span,
        ty: Type,
        earlier: Type,
        earlier_at: Position,
    ) -> bool {
        let agree = self.types().compatible(ty, earlier);
        if !agree {
            let template = "conflicting types for '{}': '{}' here, and '{}' before";
            self.error_with_note(span, template, &[&name, &ty, &earlier], (earlier_at, DECLARED_HERE));
        }
        agree
    }

    /// Declares an object of static or thread storage.
    #[inline(never)]
    fn declare_static_object(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        has_initializer: bool,
    ) -> GlobalId {
        let &Declarator { span, ty, .. } = declarator;
        if specifiers.storage == Storage::Extern || self.scopes.depth() == 0 {
            let global = self.declare_global(name, specifiers, declarator, has_initializer);
            if !has_initializer && specifiers.storage != Storage::Extern {
                self.unit.globals[global].flags |= GlobalFlags::TENTATIVE;
            }
            return global;
        }
        let global = self.add_global(Some(name), ty, Linkage::None, span.start);
        self.apply_attributes(global, specifiers, declarator);
        self.unit.globals[global].flags |= GlobalFlags::DEFINED;
        self.declare(name, span, Meaning::Global(global));
        if !has_initializer {
            self.define_zeroed(global);
        }
        global
    }

    /// Reports an object that is defined with an incomplete type.
    pub(super) fn require_size(&mut self, ty: Type, name: Option<Name>, position: Position) {
        if !self.types().is_complete(ty) {
            self.error(position, INCOMPLETE, &[&name, &ty]);
        }
    }

    pub(super) fn add_local(&mut self, name: Option<Name>, ty: Type, position: Position) -> LocalId {
        let align = self.types().align_of(ty);
        self.body.locals.push(Local {
            name,
            position,
            ty,
            align,
            is_address_taken: false,
            is_register: false,
            asm_register: None,
        })
    }

    /// Brings an initialized local into scope, with its attributes.
    #[inline(never)]
    fn finish_local(&mut self, id: LocalId, initializer: Initializer, declarator: &Declarator) {
        let &Declarator { name, span, ty, ref attributes, .. } = declarator;
        self.push_statement(StmtKind::Declare(id, initializer), span.start);
        if self.types().is(ty, Class::VARIABLY_MODIFIED) {
            self.jumps.guard(GuardKind::VariablyModified, span.start);
        }
        let Some(attributes) = attributes.get() else { return };
        let local = &mut self.body.locals[id];
        local.align = local.align.max(attributes.symbol.align.unwrap_or(1));
        local.asm_register = attributes.symbol.asm_name.filter(|_| local.is_register);
        if attributes.symbol.section.is_some() || attributes.flags.contains(GlobalFlags::WEAK) {
            self.error(span, "the automatic variable '{}' cannot have a section or be weak", &[&name]);
        }
        if let (Some(function), Some(name)) = (attributes.cleanup, name) {
            let variable = self.named(name, span);
            let address = self.address_of(variable, span.start);
            self.arguments.push(address);
            let call = self.call(function, self.arguments.len() - 1, span.start);
            self.jumps.guard(GuardKind::Cleanup(call), span.start);
        }
    }

    /// Declares a variable-length array as a pointer to stack memory, which is freed when its scope is left.
    #[inline(never)]
    fn variable_array(&mut self, name: Name, declarator: &Declarator) {
        let (ty, position) = (declarator.ty, declarator.span.start);
        let pending = self.pending.len();
        let stack = self.builtin(Builtin::StackSave, &[], Type::VOID_POINTER, position);
        let stack = self.stable(stack);
        self.run_pending(pending);
        let restore = self.builtin(Builtin::StackRestore, &[stack], Type::VOID, position);
        self.jumps.guard(GuardKind::Stack(restore), position);

        let align = self.types().align_of(ty).max(declarator.attributes.align().unwrap_or(1));
        let arguments = [
            self.size_expression(ty, position),
            self.integer(align.into(), self.types().size_type, position),
        ];
        let pointer_type = self.unit.types.pointer_to(ty);
        let memory = self.builtin(Builtin::Alloca, &arguments, pointer_type, position);
        let pointer = self.add_local(Some(name), pointer_type, position);
        self.declare(name, declarator.span, Meaning::VariableArray(pointer));
        self.finish_local(pointer, Initializer::Value(memory), declarator);
    }
}

const INCOMPLETE: &str = "'{}' has the incomplete type '{}'";
