//! Attributes that name a parameter by its number, where the function has no such parameter.

use embcc_base::{Name, Span, Warning};
use embcc_pp::bare_name;

use super::{Advice, Analysis, FormatRule};
use crate::types::{Class, Signature, Type};

/// What an attribute needs a parameter to be.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Integer,
    Pointer,
    WritablePointer,
    String,
    Ellipsis,
}

/// One number among the arguments of an attribute.
#[derive(Clone, Copy)]
pub(crate) struct NumberedParameter {
    pub attribute: Name,
    /// From 1.
    pub number: u8,
    pub wanted: Wanted,
}

impl Analysis<'_> {
    /// A declarator of type `ty`, whose attributes may name parameters.
    pub fn advised(&mut self, span: Span, ty: Type, advice: Advice, numbered: &[NumberedParameter]) {
        let Some(signature) = self.types().signature(ty).filter(|signature| signature.has_prototype) else {
            return;
        };
        if let Some(FormatRule { format, first_value, .. }) = advice.format
            && self.check_parameter(span, signature, b"format", format, Wanted::String)
            && first_value != 0
        {
            self.check_parameter(span, signature, b"format", first_value, Wanted::Ellipsis);
        }
        let listed = if advice.nonnull == Advice::ALL_PARAMETERS { 0 } else { advice.nonnull };
        for index in (0..u32::BITS - listed.leading_zeros()).filter(|index| listed >> index & 1 != 0) {
            if (index as usize) < signature.parameters.len() || !signature.is_variadic {
                self.check_parameter(span, signature, b"nonnull", index as u8 + 1, Wanted::Pointer);
            }
        }
        for &NumberedParameter { attribute, number, wanted } in numbered {
            let attribute = bare_name(self.context.names.bytes(attribute)).to_vec();
            self.check_parameter(span, signature, &attribute, number, wanted);
        }
    }

    /// Whether a parameter is what is wanted. If not, that has been reported.
    fn check_parameter(
        &mut self,
        span: Span,
        signature: &Signature,
        attribute: &[u8],
        number: u8,
        wanted: Wanted,
    ) -> bool {
        let (types, index) = (self.types(), usize::from(number) - 1);
        let parameter = signature.parameters.get(index).copied();
        let is = |class| parameter.is_some_and(|ty| ty.is_error() || types.is(ty, class));
        // A transparent union may stand for a pointer.
        let may_point = is(Class::POINTER | Class::RECORD);
        let (suits, what) = match wanted {
            Wanted::Integer => (is(Class::INTEGER), "an integer"),
            Wanted::String => (may_point, "a string"),
            Wanted::WritablePointer
                if parameter.and_then(|ty| types.pointee(ty)).is_some_and(Type::is_const) =>
            {
                (false, "a pointer to something that can be changed")
            }
            Wanted::Pointer | Wanted::WritablePointer => (may_point, "a pointer"),
            Wanted::Ellipsis => (signature.is_variadic && index == signature.parameters.len(), "the '...'"),
        };
        if !suits {
            let attribute = attribute.escape_ascii();
            self.warn(
                Warning::Attributes,
                span,
                format_args!("'{attribute}' names parameter {number}, which is not {what}"),
            );
        }
        suits
    }
}
