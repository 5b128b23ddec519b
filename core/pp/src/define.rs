//! `#define` and `#undef`. A body is analysed once, here, so that expansion only copies.

use alloc::format;

use embcc_base::{Diagnostic, Name, Reported, Span, Warning};

use crate::macros::{Form, Item, Macro, MacroId, Role};
use crate::token::flag;
use crate::{Preprocessor, Standard, Token, TokenKind};

/// Parameters are searched one by one.
const MAX_PARAMETERS: usize = 4096;

impl Preprocessor<'_> {
    pub(crate) fn define_directive(&mut self) -> Result<(), Reported> {
        let name = self.changeable_macro_name()?;
        let mut definition = self.read_definition()?;
        definition.definition =
            Span { start: name.position, length: self.lexer.position().0 - name.position.0 };
        if self.macros.any_poisoned {
            for index in definition.body.clone() {
                self.check_not_poisoned(self.macros.items[index as usize].token)?;
            }
        }
        if self.options.keeps_definitions {
            self.kept_directives.push((name.position, self.define_line(name.name, &definition)));
        }
        if self.options.is_expanded {
            return Ok(());
        } else if let Some(old) = self.macro_named(name.name) {
            if self.is_same_definition(old, &definition) {
                return Ok(());
            }
            let message = format!("'{}' redefined", self.context.names.text(name.name));
            let mut warning = Diagnostic::violation(Warning::MacroRedefined, name, message);
            if let Span { start, length: 1.. } = self.macros[old].definition {
                warning = warning.with_note(Span { start, ..name.span() }, "the previous definition is here");
            }
            self.context.diagnostics.report(warning);
        }
        let id = self.macros.add(definition);
        self.macros.bind(name.name, Some(id));
        Ok(())
    }

    pub(crate) fn undef_directive(&mut self) -> Result<(), Reported> {
        let name = self.changeable_macro_name()?;
        let is_standard = |spelling: &[u8]| {
            spelling.starts_with(b"__STDC_")
                || matches!(spelling, b"__FILE__" | b"__LINE__" | b"__DATE__" | b"__TIME__")
        };
        if self.options.pedantic
            && is_standard(self.context.names.bytes(name.name))
            && self.macro_named(name.name).is_some_and(|id| self.macros[id].definition.length == 0)
        {
            self.extension(name, "undefining a predefined macro");
        }
        if self.options.keeps_definitions {
            let line = [b"#undef ", self.context.names.bytes(name.name), b"\n"].concat();
            self.kept_directives.push((name.position, line));
        }
        self.macros.bind(name.name, None);
        self.expect_line_end("undef");
        Ok(())
    }

    pub(crate) fn macro_name(&mut self) -> Result<Token, Reported> {
        let name = self.lex();
        match name.kind {
            TokenKind::Identifier => self.check_not_poisoned(name).map(|()| name),
            TokenKind::End => Err(self.error(name, "macro name missing")),
            _ => Err(self.error(name, "macro names must be identifiers")),
        }
    }

    fn changeable_macro_name(&mut self) -> Result<Token, Reported> {
        let name = self.macro_name()?;
        if name.name == self.known.defined {
            return Err(self.error(name, "'defined' cannot be used as a macro name"));
        }
        self.check_not_variadic_name(name);
        Ok(name)
    }

    pub(crate) fn check_not_poisoned(&mut self, token: Token) -> Result<(), Reported> {
        if self.macros.any_poisoned
            && token.kind == TokenKind::Identifier
            && self.macro_named(token.name).is_some_and(|id| self.macros[id].form == Form::Poisoned)
        {
            let message = format!("attempt to use poisoned '{}'", self.context.names.text(token.name));
            return Err(self.error(token, message));
        }
        Ok(())
    }

    fn is_same_definition(&self, old: MacroId, new: &Macro) -> bool {
        let (macros, names) = (&self.macros, &self.context.names);
        let key = |item: &Item| {
            let Item { token, role, pastes_to_previous, index } = *item;
            (token.spelling(names), token.has(flag::SPACE_BEFORE), role, pastes_to_previous, index)
        };
        let old = &macros[old];
        old.form == new.form
            && macros.parameters(old) == macros.parameters(new)
            && macros.body(old).iter().map(key).eq(macros.body(new).iter().map(key))
    }

    /// Reads what follows a macro's name.
    pub(crate) fn read_definition(&mut self) -> Result<Macro, Reported> {
        let mut definition = Macro::without_body(Form::Plain);
        let mut first = self.lex();
        if first.kind == TokenKind::LeftParen && !first.has(flag::SPACE_BEFORE) {
            definition.parameters.start = self.macros.parameters.len() as u32;
            definition.form = self.read_parameters()?;
            definition.parameters.end = self.macros.parameters.len() as u32;
            first = self.lex();
        } else if first.kind != TokenKind::End
            && !first.has(flag::SPACE_BEFORE)
            && !self.options.assembler
            && self.options.standard >= Standard::C99
        {
            self.violation(
                Warning::ConstraintViolation,
                first,
                "a macro's name must be followed by white space".into(),
            );
        }
        first.flags &= !flag::SPACING;
        definition.body.start = self.macros.items.len() as u32;
        self.read_items(&mut definition, first, false)?;
        definition.body.end = self.macros.items.len() as u32;
        Ok(definition)
    }

    fn read_parameters(&mut self) -> Result<Form, Reported> {
        let start = self.macros.parameters.len();
        loop {
            let mut token = self.lex();
            let earlier = &self.macros.parameters[start..];
            let name = match token.kind {
                TokenKind::RightParen if earlier.is_empty() => return Ok(Form::Function),
                _ if earlier.len() == MAX_PARAMETERS => {
                    return Err(
                        self.error(token, format!("a macro has more than {MAX_PARAMETERS} parameters"))
                    );
                }
                TokenKind::Ellipsis => {
                    self.since_as(Warning::VariadicMacros, Standard::C99, token, "macros with '...'");
                    self.known.va_args
                }
                TokenKind::Identifier if earlier.contains(&token.name) => {
                    let name = self.context.names.text(token.name);
                    return Err(self.error(token, format!("duplicate macro parameter '{name}'")));
                }
                TokenKind::Identifier => {
                    self.check_not_variadic_name(token);
                    core::mem::replace(&mut token, self.lex()).name
                }
                _ => return Err(self.error(token, "expected a parameter name")),
            };
            self.macros.parameters.push(name);
            match token.kind {
                TokenKind::Comma => {}
                TokenKind::RightParen => return Ok(Form::Function),
                TokenKind::Ellipsis => {
                    if self.options.pedantic && name != self.known.va_args {
                        let message = format_args!("ISO C does not allow a name before a macro's '...'");
                        self.report_pedantic(Warning::VariadicMacros, token.span(), message);
                    }
                    let close = self.lex();
                    return self.expect(close, TokenKind::RightParen, "after '...'").map(|()| Form::Variadic);
                }
                _ => return Err(self.error(token, "expected ',' or ')' in the macro's parameter list")),
            }
        }
    }

    /// Reads from `token` to the end of the line, or to the parenthesis that closes a `__VA_OPT__`.
    fn read_items(
        &mut self,
        definition: &mut Macro,
        mut token: Token,
        in_optional: bool,
    ) -> Result<(), Reported> {
        let mut previous: Option<usize> = None;
        let mut paste: Option<Token> = None;
        let mut depth = 0u32;
        loop {
            let mut item = Item { token, role: Role::Itself, pastes_to_previous: paste.is_some(), index: 0 };
            match token.kind {
                TokenKind::End if in_optional => return Err(self.error(token, "unterminated __VA_OPT__")),
                TokenKind::End => break,
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if in_optional && depth == 0 => break,
                TokenKind::RightParen => depth = depth.saturating_sub(1),
                TokenKind::HashHash => {
                    paste = Some(token);
                    let Some(left) = previous.map(|index| &mut self.macros.items[index]) else { break };
                    if left.role == Role::Expanded {
                        left.role = Role::Verbatim;
                    }
                    if definition.form == Form::Plain {
                        definition.form = Form::Pasting;
                    }
                    token = self.lex();
                    continue;
                }
                TokenKind::Hash if matches!(definition.form, Form::Function | Form::Variadic) => {
                    self.read_stringized(definition, &mut item)?;
                }
                TokenKind::Identifier => {
                    (item.role, item.index) = self.role_of(definition, token.name);
                    if item.role == Role::Itself {
                        self.check_not_variadic_name(token);
                    }
                }
                _ => {}
            }
            if paste.take().is_some() && item.role == Role::Expanded {
                item.role = Role::Verbatim;
            }
            previous = Some(self.macros.items.len());
            self.macros.items.push(item);
            if matches!(item.role, Role::Optional | Role::StringizedOptional) {
                if in_optional {
                    return Err(self.error(token, "__VA_OPT__ may not appear inside __VA_OPT__"));
                }
                self.read_optional(definition)?;
            }
            token = self.lex();
        }
        paste.map_or(Ok(()), |paste| {
            Err(self.error(paste, "'##' cannot appear at either end of a macro expansion"))
        })
    }

    /// Reports `__VA_ARGS__` or `__VA_OPT__` where no `...` gives it a meaning.
    #[inline]
    pub(crate) fn check_not_variadic_name(&mut self, token: Token) {
        if token.name == self.known.va_args || token.name == self.known.va_opt {
            let message = format!("'{}' can only be in the body of a macro with '...'", self.shown(token));
            self.violation(Warning::ConstraintViolation, token, message);
        }
    }

    fn role_of(&self, definition: &Macro, name: Name) -> (Role, u16) {
        match self.macros.parameters(definition).iter().position(|parameter| *parameter == name) {
            Some(index) => (Role::Expanded, index as u16),
            None if name == self.known.va_opt && definition.form == Form::Variadic => (Role::Optional, 0),
            None => (Role::Itself, 0),
        }
    }

    /// Reads the operand of the `#` in `item`.
    fn read_stringized(&mut self, definition: &Macro, item: &mut Item) -> Result<(), Reported> {
        let bookmark = self.lexer.bookmark();
        let operand = self.lex();
        match (operand.kind == TokenKind::Identifier).then(|| self.role_of(definition, operand.name)) {
            Some((Role::Expanded, index)) => (item.role, item.index) = (Role::Stringized, index),
            Some((Role::Optional, _)) => item.role = Role::StringizedOptional,
            _ if self.options.assembler => self.lexer.return_to(bookmark),
            _ => return Err(self.error(item.token, "'#' is not followed by a macro parameter")),
        }
        Ok(())
    }

    /// Reads the parentheses of the `__VA_OPT__` that is the last item.
    fn read_optional(&mut self, definition: &mut Macro) -> Result<(), Reported> {
        let start = self.macros.items.len();
        self.since(Standard::C23, self.macros.items[start - 1].token, "__VA_OPT__");
        let open = self.lex();
        self.expect(open, TokenKind::LeftParen, "after __VA_OPT__")?;
        let mut first = self.lex();
        first.flags &= !flag::SPACING;
        self.read_items(definition, first, true)?;
        let length = u16::try_from(self.macros.items.len() - start);
        self.macros.items[start - 1].index =
            length.map_err(|_| self.error(open, "__VA_OPT__ holds more than 65535 tokens"))?;
        Ok(())
    }
}
