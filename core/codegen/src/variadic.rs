//! What `va_start` and `va_arg` do on every machine: a pointer in the `va_list` walks over the arguments in memory.

use embcc_ir::{AbiType, Access, Align, BinaryOp, Builder, FrameArea, Inst, Value};

/// The member of a `va_list` that points to the next argument in memory.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentCursor {
    offset: i64,
    access: Access,
}

impl ArgumentCursor {
    /// The one at this offset in its list. It and every argument have at least this alignment.
    pub const fn new(offset: i64, align: Align) -> Self {
        Self { offset, access: Access::plain(align) }
    }

    /// Points it just past the named arguments at the start of `area`.
    pub fn start(self, builder: &mut Builder<'_>, list: Value, area: FrameArea, named_bytes: u32) {
        let area = builder.push(Inst::FrameAddress(area), builder.function.ty(list));
        let unnamed = builder.binary_with(BinaryOp::Add, area, named_bytes.into());
        builder.store(list, self.offset, unnamed, self.access);
    }

    /// Moves it past an argument of `size` bytes that starts at a multiple of `align`, and gives that one's address.
    pub fn take(self, builder: &mut Builder<'_>, list: Value, size: u64, align: Align) -> Value {
        let mut address = builder.load(builder.function.ty(list), list, self.offset, self.access);
        if align > self.access.align {
            address = builder.align_up(address, align);
        }
        let padded = size.next_multiple_of(self.access.align.bytes().into());
        let next = builder.binary_with(BinaryOp::Add, address, padded as i64);
        builder.store(list, self.offset, next, self.access);
        address
    }

    /// The address of a value that is passed by reference, given that of the argument.
    pub fn referent(self, builder: &mut Builder<'_>, argument: Value) -> Value {
        builder.load(builder.function.ty(argument), argument, 0, self.access)
    }

    /// The address of a copy of an argument, for one whose place is less aligned than its type.
    pub fn aligned_copy(self, builder: &mut Builder<'_>, argument: Value, ty: &AbiType) -> Value {
        let (size, align) = ty.layout();
        let copy = builder.new_slot(size, align, None);
        builder.copy_memory(copy, argument, size, self.access);
        copy
    }
}
