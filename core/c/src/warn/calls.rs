//! Arguments that a function's attributes, or the library's rules for it, speak against; and attributes that its
//! parameters speak against.

use embcc_base::{Span, Warning};

use super::{Advice, Analysis, FormatRule};
use crate::dialect::Dialect;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Type};
use crate::unit::Linkage;

impl Analysis<'_> {
    /// A declarator of type `ty`, whose attributes may name parameters by their numbers.
    pub fn advised(&mut self, span: Span, ty: Type, advice: Advice) {
        let types = self.types();
        let Some(signature) = types.signature(ty).filter(|signature| signature.has_prototype) else { return };
        let count = signature.parameters.len();
        // A transparent union may stand for a pointer.
        let may_point = |index: usize| {
            let parameter = signature.parameters.get(index);
            parameter.map(|&ty| ty.is_error() || types.is(ty, Class::POINTER | Class::RECORD))
        };
        let mut complain = |attribute: &str, number: usize, what: &str| {
            let message = format_args!("'{attribute}' names parameter {number}, which is not {what}");
            self.warn(Warning::Attributes, span, message);
        };
        if let Some(FormatRule { format, first_value, .. }) = advice.format {
            if may_point(usize::from(format) - 1) != Some(true) {
                complain("format", format.into(), "a string");
            } else if first_value != 0 && (!signature.is_variadic || usize::from(first_value) != count + 1) {
                complain("format", first_value.into(), "the '...'");
            }
        }
        let listed = if advice.nonnull == Advice::ALL_PARAMETERS { 0 } else { advice.nonnull };
        let is_wrong =
            |&index: &usize| listed >> index & 1 != 0 && !may_point(index).unwrap_or(signature.is_variadic);
        if let Some(index) = (0..(u32::BITS - listed.leading_zeros()) as usize).find(is_wrong) {
            complain("nonnull", index + 1, "a pointer");
        }
    }

    /// A call, with its arguments as they were written.
    pub fn call(&mut self, function: ExprId, arguments: &[ExprId], dialect: &Dialect) {
        let Some(signature) = self.types().signature(self.ty(function)) else { return };
        let advice = self.advice_on(function);
        let library_name = match self.body[function].kind {
            ExprKind::Global(global) if self.unit.globals[global].linkage == Linkage::External => {
                self.name_of(function)
            }
            _ => None,
        };
        let name = library_name
            .map(|name| self.context.names.bytes(name))
            .filter(|name| dialect.knows_builtin(name))
            .unwrap_or_default();
        let format = advice.format.or_else(|| FormatRule::of_library_function(name, signature));
        match (name, arguments) {
            (b"memset", &[pointer, value, size]) => {
                self.check_byte_count(&[pointer], size);
                self.check_transposed(value, size);
            }
            (
                b"memcpy" | b"memmove" | b"memcmp" | b"strncpy" | b"strncat" | b"strncmp",
                &[first, second, size],
            ) => self.check_byte_count(&[first, second], size),
            (b"snprintf" | b"vsnprintf", &[pointer, size, ..]) => self.check_byte_count(&[pointer], size),
            _ => {}
        }
        if let Some(rule) = format {
            self.check_format(rule, arguments);
        }
        arguments.windows(2).for_each(|pair| self.check_unordered(pair[0], pair[1]));
        for (index, &argument) in arguments.iter().enumerate() {
            match signature.parameters.get(index) {
                None => self.check_promoted(argument),
                Some(&ty) => {
                    let is_nonnull = index < 32 && advice.nonnull >> index & 1 != 0;
                    if is_nonnull && self.types().is(ty, Class::POINTER) && self.constant(argument) == Some(0)
                    {
                        let span = self.context.sources.resolve(self.body[argument].position.into());
                        self.warn(
                            Warning::Nonnull,
                            span,
                            format_args!("argument {} must not be null", index + 1),
                        );
                    }
                }
            }
        }
    }

    fn check_transposed(&mut self, value: ExprId, size: ExprId) {
        let position = self.body[size].position;
        let is_written_zero = self.constant(size) == Some(0)
            && self.context.sources.text_around(position).is_some_and(|(_, text)| text.starts_with(b"0"));
        if is_written_zero && !self.is_in_macro && self.constant(value) != Some(0) {
            self.warn(
                Warning::MemsetTransposedArgs,
                position,
                format_args!("'memset' is given the length 0; are its last two arguments swapped?"),
            );
        }
    }
}
