//! Arguments that a function's attributes, or the library's rules for it, speak against.

use embcc_base::Warning;

use super::{Analysis, FormatRule};
use crate::dialect::Dialect;
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;
use crate::unit::Linkage;

impl Analysis<'_> {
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
