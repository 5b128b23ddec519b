//! The attributes that make another type of the one that is written: `mode` and `vector_size`.

use embcc_base::Position;
use embcc_pp::{Token, bare_name};

use super::AttributeSet;
use crate::parse::Parser;
use crate::types::{Class, Type, Types};

/// Vectors are worked on lane by lane, so their length bounds the code for one operator.
const MOST_LANES: u64 = 1024;

/// The class and the number of bits of a machine mode.
fn mode_named(name: &[u8], types: &Types) -> Option<(Class, u32)> {
    Some(match bare_name(name) {
        b"QI" | b"byte" => (Class::INTEGER, 8),
        b"HI" => (Class::INTEGER, 16),
        b"SI" => (Class::INTEGER, 32),
        b"DI" => (Class::INTEGER, 64),
        b"TI" => (Class::INTEGER, 128),
        b"word" | b"pointer" | b"unwind_word" => (Class::INTEGER, types.bits_of(Type::VOID_POINTER)),
        &[format, class @ (b'F' | b'C')] => {
            let formats = [(b'H', 16), (b'S', 32), (b'D', 64), (b'X', 80), (b'T', 128)];
            let (_, bits) = formats.into_iter().find(|&(letter, _)| letter == format)?;
            (if class == b'F' { Class::FLOAT } else { Class::COMPLEX }, bits)
        }
        _ => return None,
    })
}

impl Parser<'_> {
    /// Applies attributes to the type that a declaration's specifiers give. A `mode` is about the declared type,
    /// and so waits if that `is_derived` from this one.
    #[inline(never)]
    pub(crate) fn resized(&mut self, mut ty: Type, attributes: &AttributeSet, is_derived: bool) -> Type {
        if attributes.byte_order.is_some() {
            let problem = "'scalar_storage_order' must be on the definition of a structure or union";
            self.error(self.previous.position, problem, &[]);
        }
        if let Some(mode) = attributes.mode.filter(|_| !is_derived) {
            ty = self.with_mode(ty, mode);
        }
        attributes.vector_size.map_or(ty, |(size, position)| self.vector_of_size(ty, size, position))
    }

    fn vector_of_size(&mut self, ty: Type, size: u64, position: Position) -> Type {
        let types = self.types();
        let (element, lanes) = (types.underlying(ty), size / types.size_of(ty).max(1));
        if !types.is(ty, Class::REAL) || element == Type::BOOL || types.is(ty, Class::BIT_PRECISE) {
            self.error(position, "a vector cannot have elements of type '{}'", &[&ty]);
        } else if lanes * types.size_of(ty) != size || !lanes.is_power_of_two() || lanes > MOST_LANES {
            self.error(position, "a vector must have a power of 2 elements, and at most {}", &[&MOST_LANES]);
        } else {
            return self.unit.types.vector_of(element, lanes as u32).with(ty.qualifiers());
        }
        Type::ERROR
    }

    /// The type of the same class as `ty` that has a machine mode.
    #[inline(never)]
    pub(crate) fn with_mode(&mut self, ty: Type, mode: Token) -> Type {
        let Some(resized) = self.find_in_mode(ty, mode) else {
            self.error(mode, "the mode '{}' is not supported for '{}'", &[&mode, &ty]);
            return Type::ERROR;
        };
        resized.with(ty.qualifiers())
    }

    fn find_in_mode(&mut self, ty: Type, mode: Token) -> Option<Type> {
        let types = self.types();
        let (class, bits) = mode_named(self.names().bytes(mode.name), types)?;
        let has_bits = |&ty: &Type| types.bits_of(ty) == bits;
        match class {
            Class::INTEGER if types.is(ty, Class::POINTER) => Some(ty).filter(has_bits),
            _ if !types.is(ty, class) => None,
            Class::INTEGER => types.integer_of_size((bits / 8).into(), types.is_signed(ty)).filter(has_bits),
            _ => {
                let floats = [Type::FLOAT16, Type::FLOAT, Type::DOUBLE, Type::LONG_DOUBLE, Type::FLOAT128];
                let float = floats.into_iter().find(|&ty| types.value_bytes(ty) as u32 * 8 == bits)?;
                Some(if class == Class::COMPLEX { self.unit.types.complex_of(float) } else { float })
            }
        }
    }
}
