//! Declarations, at file scope and in blocks.
//!
//! Each declarator becomes a typedef, a local, or a global that [`super::linkage`] reconciles with earlier
//! declarations. Whatever must happen at run time is pushed as statements of the enclosing block.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Name, Position, Span};
use embcc_pp::{Standard, Token, TokenKind};

use super::declaration_rules::INCOMPLETE;
use super::declarator::{Declarator, Naming};
use super::jumps::GuardKind;
use super::keywords::Keyword;
use super::report::DECLARED_HERE;
use super::scope::{Meaning, Namespace};
use super::specifiers::{Base, Specifiers, Storage};
use super::{Parsed, Parser};
use crate::builtin::Builtin;
use crate::constant::Value;
use crate::tree::{BinaryOperator, ExprId, Initializer, Local, LocalId, StmtKind};
use crate::types::{Class, Qualifiers, Type};
use crate::unit::{Definition, GlobalFlags, GlobalId, Linkage, Spelling, Typedef};

impl Parser<'_> {
    /// `external-declaration`.
    pub(super) fn external_declaration(&mut self) -> Parsed<()> {
        self.pending.clear();
        self.statements.clear();
        self.jumps.reset();
        self.constants.locals.clear();
        self.forms.start_definition();
        let kind = self.token.kind;
        match kind {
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
            _ if self.at_identifier() || self.at_declaration() || self.at_standard_attribute() => {
                self.declaration()
            }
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
        let start = self.token;
        let specifiers = self.declaration_specifiers()?;
        if self.at(TokenKind::Semicolon) {
            self.check_without_declarator(&specifiers);
            self.advance();
            self.note_fallthrough(&specifiers.attributes);
            self.run_pending(pending);
            return Ok(());
        }
        if specifiers.base == Base::Implicit && self.ends_statement_attributes(start) {
            return Ok(());
        }
        let (mut is_first, has_specifiers) = (true, self.token != start);
        loop {
            let mut declarator = self.declarator(&specifiers, Naming::Named)?;
            if !has_specifiers && self.is_stray_statement(start, &declarator) {
                return Err(self.expected_instead_of(start, "a declaration"));
            }
            self.check_implicit_int(&specifiers, declarator.span, declarator.name);
            if is_first && self.at_function_body(&declarator) {
                return self.function_definition(&specifiers, &mut declarator);
            }
            if !has_specifiers && !self.is_at_least(Standard::C99) {
                self.forbidden(declarator.span, "'{}' has no type or storage class", &[&declarator.name]);
            }
            if !is_first && specifiers.base == Base::Inferred {
                self.error(
                    declarator.span,
                    "a declaration that infers its type can declare only one name",
                    &[],
                );
            }
            self.run_pending(pending);
            let name = declarator.name;
            self.init_declarator(&specifiers, &mut declarator).inspect_err(|_| self.distrust(name))?;
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon).inspect_err(|_| self.distrust(name));
            }
            is_first = false;
        }
    }

    /// Whether specifiers that began at `start` were only the attributes of the statement that comes next.
    #[inline(never)]
    fn ends_statement_attributes(&self, start: Token) -> bool {
        use Keyword::*;
        self.function.is_some()
            && self.keyword_of(start) == Attribute
            && self.previous.kind == TokenKind::RightParen
            && (self.at(TokenKind::LeftBrace)
                || matches!(
                    self.keyword,
                    If | Switch | While | Do | For | Goto | Break | Continue | Return | Asm
                ))
    }

    fn at_function_body(&self, declarator: &Declarator) -> bool {
        declarator.parameters.as_ref().is_some_and(|parameters| {
            self.at(TokenKind::LeftBrace) || (!parameters.identifiers.is_empty() && self.at_declaration())
        })
    }

    /// `static_assert-declaration`.
    #[inline(never)]
    pub(super) fn static_assert_declaration(&mut self) -> Parsed<()> {
        self.note_keyword();
        let keyword = self.advance();
        self.expect(TokenKind::LeftParen)?;
        let holds = self.integer_constant_expression("a static assertion")? != Some(0);
        let message = if self.eat(TokenKind::Comma) { Some(self.assertion_message()?) } else { None };
        if message.is_none() && self.is_at_least(Standard::C11) {
            self.since(Standard::C23, keyword, "a static assertion without a message");
        }
        match message {
            _ if holds => {}
            Some(message) => _ = self.error(keyword, "static assertion failed: {}", &[&message]),
            None => _ = self.error(keyword, "static assertion failed", &[]),
        }
        self.expect(TokenKind::RightParen)?;
        self.expect(TokenKind::Semicolon)
    }

    /// The string literals of a static assertion, as they are written.
    fn assertion_message(&mut self) -> Parsed<String> {
        let mut pieces = Vec::new();
        while self.at(TokenKind::String) {
            let piece = self.advance();
            pieces.push(self.names().text(piece.name).into_owned());
        }
        if pieces.is_empty() {
            Err(self.expected("a string literal"))
        } else {
            Ok(pieces.join(" ").replace("\" \"", ""))
        }
    }

    /// Declares one name, and reads its initializer.
    fn init_declarator(&mut self, specifiers: &Specifiers, declarator: &mut Declarator) -> Parsed<()> {
        let Some(name) = declarator.name else { return Ok(()) };
        let mut inferred_from = None;
        if specifiers.base == Base::Inferred {
            inferred_from = Some(self.inferring_initializer(name, specifiers, declarator)?);
        }
        if specifiers.is_constexpr {
            declarator.ty = declarator.ty.with(Qualifiers::CONST);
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
                    self.initializer(Type::ERROR, inferred_from, false)?;
                }
            }
            Some(Storage::Register) if self.scopes.depth() == 0 => {
                self.global_register(name, specifiers, declarator)
            }
            Some(Storage::Typedef) => {
                let position = declarator.span.start;
                if specifiers.leaves_sign_open && !self.preprocessor.context.sources.is_system(position) {
                    self.conformance.typedefs_without_sign.insert((name, position));
                }
                self.declare_typedef(name, specifiers.spelling, declarator)
            }
            Some(Storage::Auto | Storage::Register) if self.types().is_variable_array(declarator.ty) => {
                self.variable_array(name, declarator, has_initializer)?
            }
            Some(storage @ (Storage::Auto | Storage::Register)) => {
                let local = self.add_local(Some(name), declarator.ty, declarator.span.start);
                let entry = &mut self.body.locals[local];
                entry.is_register = storage == Storage::Register;
                entry.spelling = specifiers.spelling;
                entry.align = entry.align.max(declarator.attributes.align().unwrap_or(1));
                self.declare(name, declarator.span, Meaning::Local(local));
                let initializer = if specifiers.is_constexpr {
                    self.underspecified(name, |parser| parser.constant_initializer(local, inferred_from))?
                } else if has_initializer {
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
                if specifiers.is_constexpr {
                    self.constants.globals.insert(global);
                    self.underspecified(name, |parser| parser.static_initializer(global, inferred_from))?;
                } else if has_initializer {
                    self.static_initializer(global, inferred_from)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the initializer of `name`, in which that name cannot be used.
    fn underspecified<T>(&mut self, name: Name, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let meaning = self.scopes.replace_meaning(name, Meaning::Underspecified);
        let outcome = rule(self);
        self.scopes.replace_meaning(name, meaning);
        outcome
    }

    /// Reads the initializer that gives a variable its type.
    #[inline(never)]
    fn inferring_initializer(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
    ) -> Parsed<ExprId> {
        if declarator.ty != specifiers.ty || !self.eat(TokenKind::Equal) {
            self.scopes.bind(Namespace::Ordinary, name, Meaning::Error, declarator.span.start);
            let keyword = if specifiers.has_auto { "auto" } else { "__auto_type" };
            return Err(self.error(
                declarator.span,
                "'{}' needs a plain name and an initializer",
                &[&keyword],
            ));
        }
        // The initializer of `__auto_type` sees the name's outer meaning.
        let read = |parser: &mut Self| parser.nested(Self::assignment_expression);
        let value = if specifiers.has_auto { self.underspecified(name, read) } else { read(self) }?;
        let value = self.value(value);
        self.check_qualifiers(self.ty(value), specifiers.ty.qualifiers(), declarator.span.start);
        declarator.ty = self.ty(value).with(specifiers.ty.qualifiers());
        Ok(value)
    }

    /// Binds an ordinary identifier that has no linkage, and so cannot be declared twice in a scope.
    #[inline]
    pub(super) fn declare(&mut self, name: Name, span: Span, mut meaning: Meaning) {
        if let Some(earlier) = self.scopes.in_innermost(Namespace::Ordinary, name) {
            self.error_with_note(span, "redeclaration of '{}'", &[&name], (earlier.position, DECLARED_HERE));
            // Either declaration may be the one that was meant.
            meaning = Meaning::Error;
        } else if self.is_thorough() {
            self.analyse_hiding(name, meaning);
        }
        self.scopes.bind(Namespace::Ordinary, name, meaning, span.start);
    }

    #[inline(never)]
    fn declare_typedef(&mut self, name: Name, spelling: Spelling, declarator: &Declarator) {
        let &Declarator { span, mut ty, ref attributes, .. } = declarator;
        if let Some(align) = attributes.align() {
            ty = self.unit.types.realigned(ty, align);
        }
        self.apply_transparency(ty, attributes);
        self.guard_type(ty, span.start);
        let mut is_global = false;
        if let Some(earlier) = self.scopes.in_innermost(Namespace::Ordinary, name)
            && let Meaning::Type(earlier_type) = earlier.meaning
        {
            self.check_repeated_typedef(name, span, ty, earlier_type, earlier.position);
            let types = self.types();
            let was_realigned = earlier_type.unqualified() != types.plain(earlier_type);
            if was_realigned && types.align_of(earlier_type) > types.align_of(ty) {
                ty = earlier_type;
            }
            self.scopes.bind(Namespace::Ordinary, name, Meaning::Type(ty), span.start);
        } else {
            self.declare(name, span, Meaning::Type(ty));
            is_global = self.scopes.depth() == 0;
        }
        let typedef = Typedef { name, ty, spelling, is_global };
        if self.dialect.debug {
            self.typedef_ids.insert((name, span.start), self.unit.typedefs.push(typedef));
        } else if is_global {
            self.unit.typedefs.push(typedef);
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
            if specifiers.storage == Storage::Static && !has_initializer && !self.types().is_complete(ty) {
                self.extension(span, "a static tentative definition of incomplete type");
            }
            let global = self.declare_global(name, specifiers, declarator, has_initializer);
            let is_imported = declarator.attributes.has(GlobalFlags::IMPORTED);
            let is_reference =
                is_imported || self.unit.globals[global].flags.contains(GlobalFlags::WEAK_REFERENCE);
            if !has_initializer && specifiers.storage != Storage::Extern && !is_reference {
                self.unit.globals[global].flags |= GlobalFlags::TENTATIVE;
            }
            return global;
        }
        let global = self.add_global(Some(name), ty, Linkage::None, span.start);
        self.apply_attributes(global, specifiers, declarator);
        self.unit.globals[global].flags |= GlobalFlags::DEFINED;
        self.declare(name, span, Meaning::Global(global));
        self.guard_type(ty, span.start);
        if !ty.is_const() {
            self.note_static(global, span.start);
        }
        if !has_initializer {
            self.define_zeroed(global);
        }
        global
    }

    /// Reports an object that is defined with an incomplete type.
    pub(super) fn require_size(&mut self, ty: Type, name: Option<Name>, position: Position) {
        if !self.types().is_complete(ty) {
            self.error(position, INCOMPLETE, &[&name, &ty]);
            self.recovery.missed_definitions.insert(self.types().plain(ty));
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
            spelling: None.into(),
            literal: None.into(),
        })
    }

    /// Brings an initialized local into scope, with its attributes.
    #[inline(never)]
    fn finish_local(&mut self, id: LocalId, initializer: Initializer, declarator: &Declarator) {
        let &Declarator { name, span, ty, ref attributes, .. } = declarator;
        self.push_statement(StmtKind::Declare(id, initializer), span.start);
        self.analyse(|analysis| analysis.initialized(id, initializer));
        self.guard_type(ty, span.start);
        if let Initializer::Value(value) = initializer
            && ty.is_const()
            && let Some(Value::Real(real)) = self.evaluator().reading_locals().value(value)
        {
            self.body.locals[id].literal = self.real(real, ty.unqualified(), span.start).into();
        }
        let Some(attributes) = attributes.get() else { return };
        let local = &mut self.body.locals[id];
        local.asm_register = attributes.symbol.asm_name.filter(|_| local.is_register);
        if let (Some(function), Some(name)) = (attributes.cleanup, name) {
            if self.dialect.exceptions {
                self.error(
                    span,
                    "'cleanup' is not supported with -fexceptions: it would not run when an exception passes",
                    &[],
                );
            }
            let variable = self.named(name, span);
            let address = self.address_of(variable, span.start);
            self.arguments.push(address);
            let call = self.call(function, self.arguments.len() - 1, span.start);
            self.jumps.guard(GuardKind::Cleanup(call), span.start);
        }
    }

    /// Declares a variable-length array as a pointer to stack memory, which is freed when its scope is left.
    #[inline(never)]
    fn variable_array(&mut self, name: Name, declarator: &Declarator, is_zeroed: bool) -> Parsed<()> {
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
        if is_zeroed {
            self.since(Standard::C23, self.token, "an empty initializer");
            self.advance();
            self.zero_bytes(pointer, arguments[0], position);
            self.expect(TokenKind::RightBrace)?;
        }
        Ok(())
    }

    /// Pushes a loop that clears the `size` bytes at a pointer.
    fn zero_bytes(&mut self, pointer: LocalId, size: ExprId, position: Position) {
        let pending = self.pending.len();
        let left = self.assign_temporary(size);
        self.run_pending(pending);
        let (byte_pointer, counter) =
            (self.unit.types.pointer_to(Type::CHAR), self.local_place(left, position));
        let [zero, one] = [0, 1].map(|value| self.integer(value, Type::INT, position));
        let index = self.update(BinaryOperator::Subtract, counter, one, false, position);
        let start = self.local_value(pointer, position);
        let start = self.convert(start, byte_pointer);
        let byte = self.subscript(start, index, position);
        let store = self.assign(byte, zero, position);
        let body = self.add_statement(StmtKind::Expression(store), position);
        let condition = Some(self.value(counter));
        self.push_statement(StmtKind::Loop { condition, step: None, body }, position);
    }
}
