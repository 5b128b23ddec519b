//! How to find a function's caller. Registers have their DWARF numbers.

/// What holds on a machine at the first instruction of every function.
#[derive(Clone, Copy, Debug)]
pub struct CallFrame {
    /// The column of the return address.
    pub return_address: u8,
    /// The rules.
    pub at_entry: &'static [Unwind],
}

/// A change in how the caller's frame is found.
#[derive(Clone, Copy, Debug)]
pub enum Unwind {
    /// The canonical frame address, the stack pointer before the call, is this register plus this offset.
    FrameAddress(u16, u32),
    /// The caller's value of this register is saved this many bytes below that address.
    Saved(u16, u32),
    /// The rules as they stand will be needed again, after an epilogue.
    Remember,
    /// They hold again.
    Restore,
}
