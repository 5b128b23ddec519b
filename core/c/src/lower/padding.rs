//! `__builtin_clear_padding`: the bits that a type uses are worked out here, and the runtime masks with them.

use alloc::vec::Vec;

use embcc_base::HashSet;
use embcc_ir::{Align, Value};

use super::function::Lowerer;
use super::place::low_bits;
use crate::types::{Class, Type, Types};

/// The mask is held in memory, by the compiler and by the program.
const LARGEST_MASK: u64 = 1 << 20;

/// Sets the bits that belong to some member, at any depth.
pub(super) fn used_bits(types: &Types, whole: Type) -> Vec<u8> {
    let mut mask = alloc::vec![0; types.size_of(whole) as usize];
    let (mut pending, mut seen) = (alloc::vec![(whole, 0)], HashSet::default());
    while let Some((ty, offset)) = pending.pop() {
        let size = types.size_of(ty) as usize;
        if size == 0 || !seen.insert((ty, offset)) {
            continue;
        }
        if let Some(record) = types.as_record(ty) {
            for member in types.members(record) {
                let start = offset + member.offset as usize;
                match member.bit_field {
                    None => pending.push((member.ty, start)),
                    Some(field) if member.name.is_some() => {
                        let (unit, order) =
                            (&mut mask[start..][..field.unit_bytes.into()], types.byte_order(member.ty));
                        order.write(unit, order.read(unit) | low_bits(field.width) << field.shift);
                    }
                    Some(_) => {}
                }
            }
        } else if types.is(ty, Class::ARRAY | Class::COMPLEX | Class::VECTOR) {
            let element = types.element(ty);
            pending.extend(
                (offset..offset + size)
                    .step_by(types.size_of(element) as usize)
                    .map(|start| (element, start)),
            );
        } else {
            mask[offset..][..types.value_bytes(ty)].fill(0xff);
        }
    }
    mask
}

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub fn clear_padding(&mut self, ty: Type, address: Value, size: Value) {
        let ty = self.types.innermost_element(ty);
        if self.types.size_of(ty) > LARGEST_MASK {
            let message = "the padding of a structure larger than 1 MiB cannot be cleared";
            self.context.diagnostics.error(self.builder.origin.position, message);
            return;
        }
        let mask = used_bits(self.types, ty);
        if mask.iter().any(|byte| *byte != 0xff) {
            let size_type = self.types.size_type;
            let length = self.number(size_type, mask.len() as i128);
            let mask = self.shared.symbols.constant(mask, Align::BYTE);
            let mask = self.builder.symbol_address(mask);
            let arguments = [
                (Type::VOID_POINTER, address),
                (size_type, size),
                (Type::VOID_POINTER, mask),
                (size_type, length),
            ];
            self.call_runtime("__clear_padding", Type::VOID, &arguments);
        }
    }
}
