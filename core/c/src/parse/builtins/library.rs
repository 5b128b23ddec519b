//! The builtins that choose a function to call: the `_chk` family and `__builtin_tgmath`.

use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::Position;

use super::Call;
use super::table::{self, Row};
use crate::parse::Parser;
use crate::tree::ExprId;
use crate::types::{Class, Type};

impl Parser<'_> {
    /// A function of the library or the runtime, whether or not it is declared.
    pub(super) fn routine_place(&mut self, name: &[u8], row: Row, position: Position) -> ExprId {
        let (name, ty) = (self.intern(name), self.prototype(row));
        let global = self.assumed_function(name, ty, Position::NONE);
        self.global_place(global, ty, position)
    }

    pub(super) fn call_routine(
        &mut self,
        name: &[u8],
        row: Row,
        arguments: &[ExprId],
        position: Position,
    ) -> ExprId {
        let (function, start) = (self.routine_place(name, row, position), self.arguments.len());
        self.arguments.extend(arguments);
        self.call(function, start, position)
    }

    /// Calls the plain function if there is nothing to check, and else the one that checks. The `added`
    /// arguments are those that only the second takes.
    #[inline(never)]
    pub(super) fn checked_call(&mut self, call: Call, start: usize, added: Range<usize>) -> ExprId {
        let mut arguments: Vec<_> = self.arguments.drain(start..).collect();
        let name = self.names().bytes(call.name)["__builtin_".len()..].to_vec();
        let plain = &name["__".len()..name.len() - "_chk".len()];
        let (letters, size_type) = (&call.row.prototype.as_bytes()[1..], self.types().size_type);
        let size_at = |index: usize| {
            Some(self.types().wrap(size_type, self.evaluator().integer(*arguments.get(index)?)?))
        };
        let room = size_at(added.end - 1);
        let length = letters[..added.start].iter().position(|letter| *letter == b'z').and_then(size_at);
        let is_safe = letters[added.end - 1] != b'z'
            || room == Some(self.types().wrap(size_type, -1))
            || plain != b"strncat" && length.zip(room).is_some_and(|(length, room)| length <= room);
        let Some(row) = table::find_in_library(plain).filter(|_| is_safe && added.end <= arguments.len())
        else {
            return self.call_routine(&name, call.row, &arguments, call.position);
        };
        let (pending, dropped) = (self.pending.len(), arguments.drain(added).collect::<Vec<_>>());
        self.discard(&dropped);
        let result = self.call_routine(plain, row, &arguments, call.position);
        self.after_pending(pending, result)
    }

    /// Of the functions that lead the arguments, calls the one whose types suit the rest as `<tgmath.h>` says.
    #[inline(never)]
    pub(super) fn type_generic_call(&mut self, all: &[ExprId], position: Position) -> Option<ExprId> {
        let types = self.types();
        let count = types.signature(self.ty(all[0]))?.parameters.len();
        let (functions, arguments) = all.split_at(all.len().checked_sub(count)?);
        let parameters = |function: &ExprId| {
            types
                .signature(self.ty(*function))
                .map(|signature| &signature.parameters[..])
                .filter(|list| list.len() == count)
        };
        let lists: Vec<_> = functions.iter().map(parameters).collect::<Option<_>>()?;
        let generic: Vec<_> =
            (0..count).filter(|&index| lists.iter().any(|list| list[index] != lists[0][index])).collect();
        let real = |&index: &usize| match types.promoted(types.element(self.ty(arguments[index]))) {
            ty if types.is(ty, Class::FLOAT) => ty,
            _ => Type::DOUBLE,
        };
        let wanted = generic.iter().map(real).reduce(|left, right| types.common_real(left, right))?;
        let is_complex =
            generic.iter().any(|&index| self.class_of(arguments[index]).contains(Class::COMPLEX));
        let candidates = functions.iter().zip(&lists).map(|(function, list)| (*function, list[generic[0]]));
        let suitable = candidates
            .filter(|&(_, ty)| types.element(ty) >= wanted && types.is(ty, Class::COMPLEX) >= is_complex);
        let (function, _) =
            suitable.min_by_key(|&(_, ty)| (types.element(ty), types.is(ty, Class::COMPLEX)))?;
        let start = self.arguments.len();
        self.arguments.extend(arguments);
        Some(self.call(function, start, position))
    }
}
