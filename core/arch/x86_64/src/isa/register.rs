//! A register is one byte: its bank, and the number that instructions encode.

use core::num::NonZeroU8;

use super::Size;

/// A register at one width: `eax` and `rax` differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(NonZeroU8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bank {
    Byte,
    Word,
    Dword,
    Qword,
    /// `ah` to `bh`, which have the numbers that `spl` to `dil` have after a REX prefix.
    HighByte,
    Xmm,
    X87,
    Segment,
    Control,
    Debug,
    InstructionPointer,
}

/// Each bank's names by number, in the order of [`Bank`].
#[rustfmt::skip]
pub(super) const BANKS: [(Bank, &[&str]); 11] = [
    (Bank::Byte, &["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"]),
    (Bank::Word, &["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"]),
    (Bank::Dword, &["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"]),
    (Bank::Qword, &["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"]),
    (Bank::HighByte, &["", "", "", "", "ah", "ch", "dh", "bh"]),
    (Bank::Xmm, &["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"]),
    (Bank::X87, &["st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)"]),
    (Bank::Segment, &["es", "cs", "ss", "ds", "fs", "gs"]),
    (Bank::Control, &["cr0", "", "cr2", "cr3", "cr4", "", "", "", "cr8"]),
    (Bank::Debug, &["dr0", "dr1", "dr2", "dr3", "dr4", "dr5", "dr6", "dr7"]),
    (Bank::InstructionPointer, &["rip"]),
];

macro_rules! qword_registers {
    ($($name:ident $number:literal)*) => {
        $(#[doc = concat!("General register ", $number, ".")]
        pub const $name: Self = Self::new(Bank::Qword, $number);)*
    };
}

impl Register {
    qword_registers!(RAX 0 RCX 1 RDX 2 RBX 3 RSP 4 RBP 5 RSI 6 RDI 7);
    qword_registers!(R8 8 R9 9 R10 10 R11 11 R12 12 R13 13 R14 14 R15 15);
    /// The count of a shift.
    pub const CL: Self = Self::new(Bank::Byte, 1);
    /// The base of an address that is counted from the next instruction.
    pub const RIP: Self = Self::new(Bank::InstructionPointer, 0);
    /// The segment of thread-local storage.
    pub const FS: Self = Self::new(Bank::Segment, 4);
    /// The segment that kernels use for each processor's data.
    pub const GS: Self = Self::new(Bank::Segment, 5);

    #[inline]
    pub(super) const fn new(bank: Bank, number: u8) -> Self {
        Self(NonZeroU8::MIN.saturating_add(((bank as u8) << 4 | number & 15) + 15))
    }

    /// General register `number` (0 to 15) at a size. Sizes other than the four integer ones give 64 bits.
    #[inline]
    pub const fn general(number: u8, size: Size) -> Self {
        let bank = match size {
            Size::Byte => Bank::Byte,
            Size::Word => Bank::Word,
            Size::Dword => Bank::Dword,
            _ => Bank::Qword,
        };
        Self::new(bank, number)
    }

    /// Bits 8 to 15 of general register `number`; only the first four have a name for them.
    pub fn high_byte(number: u8) -> Option<Self> {
        (number < 4).then(|| Self::new(Bank::HighByte, number + 4))
    }

    /// `xmm0` to `xmm15`.
    #[inline]
    pub const fn xmm(number: u8) -> Self {
        Self::new(Bank::Xmm, number)
    }

    /// `st(0)` to `st(7)`.
    #[inline]
    pub const fn x87(number: u8) -> Self {
        Self::new(Bank::X87, number & 7)
    }

    /// Its name, without the `%`.
    pub fn name(self) -> &'static str {
        BANKS[self.bank() as usize].1.get(usize::from(self.number())).unwrap_or(&"")
    }

    /// The number that instructions encode.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0.get() & 15
    }

    /// For a general register, its number and size; `ah` counts as a byte of register 0.
    pub fn as_general(self) -> Option<(u8, Size)> {
        match self.bank() {
            Bank::HighByte => Some((self.number() - 4, Size::Byte)),
            bank => Size::INTEGERS.get(bank as usize).map(|&size| (self.number(), size)),
        }
    }

    /// For an SSE register, its number.
    pub fn as_xmm(self) -> Option<u8> {
        (self.bank() == Bank::Xmm).then_some(self.number())
    }

    #[inline]
    pub(super) const fn bank(self) -> Bank {
        BANKS[(self.0.get() as usize >> 4) - 1].0
    }

    /// Whether it is in `bank`, without a look-up.
    #[inline]
    pub(super) const fn is_in(self, bank: Bank) -> bool {
        self.0.get() >> 4 == bank as u8 + 1
    }

    /// A number below 256 that no other register has.
    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0.get() as usize
    }
}
