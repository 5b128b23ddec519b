//! Calls to built-in functions.
//!
//! The [`table`] gives each a prototype and a form. Arguments are read and converted as for any call, and the
//! form is then folded, spelt with operators, or made a [`Builtin`] node.

mod atomic;
mod bits;
mod constant_calls;
mod form;
mod library;
mod numeric;
mod object_size;
mod special;
mod table;

use alloc::vec::Vec;

use embcc_base::{Name, Position};
use embcc_pp::{Token, TokenKind};
use embcc_targets::FloatRank;
use smallvec::SmallVec;

use self::form::Form;
use self::table::Row;
use super::check::Purpose;
use super::{Parsed, Parser};
use crate::builtin::Builtin;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Qualifiers, Signature, Type};
use crate::unit::{GlobalFlags, GlobalId, Linkage};

/// Whether a name, with its prefix, is that of a builtin.
pub(super) fn exists(name: &[u8]) -> bool {
    name.starts_with(b"__") && table::find(name).is_some()
}

/// A call that is being expanded.
#[derive(Clone, Copy)]
struct Call {
    name: Name,
    row: Row,
    position: Position,
}

impl Parser<'_> {
    /// The row of a library function that is known by its name alone.
    fn library_row(&self, name: Name) -> Option<Row> {
        let name = self.names().bytes(name);
        let is_enabled = self.dialect.knows_builtin(name);
        table::find_in_library(name)
            .filter(|row| (is_enabled || row.form == Form::Alloca) && row.is_function())
    }

    /// The type that a library function has when it is called without a declaration.
    pub(super) fn library_type(&mut self, name: Name) -> Option<Type> {
        self.library_row(name).map(|row| self.prototype(row))
    }

    /// What the name of an external function says about it.
    pub(super) fn flags_by_name(&self, name: Name) -> GlobalFlags {
        match self.names().bytes(name) {
            b"setjmp" | b"_setjmp" | b"__setjmp" | b"sigsetjmp" | b"__sigsetjmp" | b"savectx" | b"vfork"
            | b"getcontext" => GlobalFlags::RETURNS_TWICE,
            b"abort" | b"exit" | b"_Exit" if self.library_row(name).is_some() => GlobalFlags::NO_RETURN,
            _ if self.library_row(name).is_some_and(|row| row.form != Form::Library) => {
                GlobalFlags::EXPANDED_INLINE
            }
            _ => GlobalFlags::empty(),
        }
    }

    /// The type that a letter of a prototype stands for; `None` for `?` and `.`.
    fn lettered_type(&mut self, letter: u8, family: Type) -> Option<Type> {
        let types = &mut self.unit.types;
        Some(match letter {
            b'v' => Type::VOID,
            b'b' => Type::BOOL,
            b'i' => Type::INT,
            b'l' => Type::LONG,
            b'L' => Type::LONG_LONG,
            b'D' => Type::LONG_DOUBLE,
            b'z' => types.size_type,
            b'j' => Type::integer(types.model.widest_rank(), true),
            b'I' => Type::UNSIGNED,
            b'Q' => Type::UNSIGNED_INT128,
            b'1' | b'2' | b'4' | b'8' => types.integer_of_size((letter - b'0').into(), false)?,
            b'p' => Type::VOID_POINTER,
            b'P' => types.pointer_to(Type::VOID.with(Qualifiers::CONST)),
            b's' => types.pointer_to(Type::CHAR),
            b'S' => types.pointer_to(Type::CHAR.with(Qualifiers::CONST)),
            b'n' => types.pointer_to(Type::INT),
            b'T' => family,
            b'U' => family.unsigned_version(),
            b'C' => types.complex_of(family),
            b't' => types.pointer_to(family),
            b'u' => types.pointer_to(family.unsigned_version()),
            b'a' => self.va_list_parameter_type(),
            _ => return None,
        })
    }

    /// Whether the target has the types that a row names.
    fn has_types_of(&self, row: Row) -> bool {
        let model = &self.types().model;
        (model.int128.is_some() || !row.prototype.contains('Q'))
            && (model.floating(FloatRank::Float128).is_some()
                || !matches!(row.family, Type::FLOAT128 | Type::FLOAT64X))
    }

    fn prototype(&mut self, row: Row) -> Type {
        let mut types = row.prototype.bytes().filter_map(|letter| self.lettered_type(letter, row.family));
        let (result, parameters) = (types.next().unwrap_or(Type::VOID), types.collect());
        self.unit.types.function(Signature {
            result,
            parameters,
            is_variadic: row.prototype.ends_with('.'),
            has_prototype: true,
            convention: Default::default(),
        })
    }

    /// The rest of the expression that starts with an undeclared name, if that is a builtin's.
    #[inline(never)]
    pub(super) fn builtin_expression(&mut self, name: Token) -> Parsed<Option<ExprId>> {
        let row = table::find(self.names().bytes(name.name));
        let Some(row) = row.filter(|row| self.has_types_of(*row)) else {
            if !self.names().bytes(name.name).starts_with(b"__builtin_") {
                return Ok(None);
            }
            return Err(self.error(name, "the builtin '{}' is not supported", &[&name]));
        };
        let call = Call { name: name.name, row, position: name.position };
        if row.form == Form::Library {
            return self.library_builtin(call).map(Some);
        }
        if !self.at(TokenKind::LeftParen) && self.has_library_function(call) {
            return Ok(Some(self.library_place(call)));
        }
        self.expect(TokenKind::LeftParen)?;
        if row.prototype.is_empty() {
            return self.nested(|parser| parser.builtin_with_types(call)).map(Some);
        }
        let start = self.argument_expression_list()?;
        if let Form::Checked(first, count) = row.form {
            return Ok(Some(self.checked_call(call, start, first..first + count)));
        }
        Ok(Some(self.expand(call, start)))
    }

    fn library_name(&self, call: Call) -> Vec<u8> {
        let name = self.names().bytes(call.name);
        name.strip_prefix(b"__builtin_").unwrap_or(name).to_vec()
    }

    /// Whether a builtin that is expanded in place also stands for a function, which has an address.
    #[cold]
    fn has_library_function(&self, call: Call) -> bool {
        let bare = self.names().bytes(call.name).strip_prefix(b"__builtin_");
        bare.and_then(table::find_in_library).is_some_and(|row| row.is_function() && row.form != Form::Alloca)
    }

    /// The library function that a builtin stands for.
    #[inline(never)]
    fn library_place(&mut self, call: Call) -> ExprId {
        self.routine_place(&self.library_name(call), call.row, call.position)
    }

    /// That function, or the whole call if it may be a constant.
    #[inline(never)]
    fn library_builtin(&mut self, call: Call) -> Parsed<ExprId> {
        let (bare, function) = (self.library_name(call), self.library_place(call));
        if !constant_calls::is_known(&bare) || !self.at(TokenKind::LeftParen) {
            return Ok(function);
        }
        self.advance();
        let start = self.argument_expression_list()?;
        let result = self.call(function, start, call.position);
        Ok(self.constant_call(&bare, result))
    }

    /// In a static initializer, works out a `call` of a function that has the name of one of the library's.
    #[inline(never)]
    pub(super) fn call_before_start(&mut self, function: ExprId, call: ExprId) -> ExprId {
        let ExprKind::Global(global) = self.body[function].kind else { return call };
        let global = &self.unit.globals[global];
        let Some(name) = global.name.filter(|&name| global.is_foreign() && self.library_row(name).is_some())
        else {
            return call;
        };
        let name = self.names().bytes(name).to_vec();
        self.constant_call(&name, call)
    }

    /// Expands a call to a library function such as `abs`, if it is declared as the library has it.
    pub(super) fn expand_library_call(
        &mut self,
        global: GlobalId,
        start: usize,
        position: Position,
    ) -> Option<ExprId> {
        let global = &self.unit.globals[global];
        let (name, declared) = (global.name.filter(|_| global.linkage == Linkage::External)?, global.ty);
        let row = self.library_row(name)?;
        let prototype = self.prototype(row);
        let agrees = row.form == Form::Alloca || self.types().compatible(declared, prototype);
        // Any other payload is for the library to read.
        let is_known = row.form != Form::Nan
            || matches!(self.body[*self.arguments.get(start)?].kind, ExprKind::String(_));
        (agrees && is_known && self.arguments.len() - start == row.prototype.len() - 1)
            .then(|| self.expand(Call { name, row, position }, start))
    }

    /// Converts and pops the arguments stacked from `start`, and builds the call's tree.
    #[inline(never)]
    fn expand(&mut self, call: Call, start: usize) -> ExprId {
        let Call { name, row, position } = call;
        let mut arguments: SmallVec<[ExprId; 6]> = self.arguments.drain(start..).collect();
        let letters = &row.prototype.trim_end_matches('.').as_bytes()[1..];
        if arguments.len() < letters.len()
            || (arguments.len() > letters.len() && !row.prototype.ends_with('.'))
        {
            self.wrong_argument_count(Some(name), letters.len(), arguments.len(), position);
            return self.erroneous(position);
        }
        for (number, (argument, &letter)) in (1..).zip(arguments.iter_mut().zip(letters)) {
            if let Some(ty) = self.lettered_type(letter, row.family) {
                let value = self.convert_as_if_assigned(*argument, ty, Purpose::Argument(number, Some(name)));
                *argument = self.without_width(value);
            }
        }
        if arguments.iter().any(|&argument| self.ty(argument).is_error()) {
            return self.erroneous(position);
        }
        let pending = self.pending.len();
        let result_type = self.lettered_type(row.prototype.as_bytes()[0], row.family);
        let result = match (row.form, &arguments[..]) {
            (Form::Operation(builtin), _) => {
                self.body.calls_returns_twice |= builtin == Builtin::SetJump;
                Some(self.builtin(builtin, &arguments, result_type.unwrap_or(Type::VOID), position))
            }
            (Form::Bits(bits), &[value, ref rest @ ..]) => self.expand_bits(bits, value, rest),
            (Form::TypeGeneric, _) => self.type_generic_call(&arguments, position),
            (Form::Atomic(atomic), _) => self.expand_atomic(atomic, &arguments, position),
            _ => self.expand_numeric(call, &arguments).or_else(|| self.expand_special(call, &arguments)),
        };
        let result = match (result, result_type) {
            (Some(result), Some(ty)) => self.convert(result, ty),
            (Some(result), None) => result,
            (None, _) => self.invalid(position, "the arguments do not suit '{}'", &[&name]),
        };
        self.after_pending(pending, result)
    }

    /// Leaves arguments pending, to be evaluated only for their effects.
    fn discard(&mut self, arguments: &[ExprId]) {
        for &argument in arguments {
            let value = self.value(argument);
            if !self.is_literal(value) {
                self.pending.push(value);
            }
        }
    }
}
