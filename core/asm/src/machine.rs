//! What the assembler must ask of an instruction set: its syntax, its branches, its fixups and its padding.

use embcc_obj::SymbolKind;

use crate::{Statement, Stream, TextError, Value};

/// An instruction set, as the assembler sees it.
pub trait Machine: Sync {
    /// How its assembly text differs from other machines'.
    fn syntax(&self) -> &'static Syntax;

    /// What starts a comment and what separates statements for Apple's assembler, if those differ.
    fn apple_syntax(&self) -> &'static Syntax {
        self.syntax()
    }

    /// Reads an instruction, from its mnemonic on, and writes it.
    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError>;

    /// Reads the operands of the directive `name`, which is in lower case; false if the machine has none such.
    fn parse_directive(&self, name: &[u8], statement: &mut Statement) -> Result<bool, TextError>;

    /// Reads the operands of a directive for integers of `size` bytes, if the machine has its own ways to write them.
    fn parse_integers(&self, _statement: &mut Statement, _size: u8) -> Option<Result<(), TextError>> {
        None
    }

    /// What the address of an instruction is a multiple of, on a machine with [`Syntax::mapping_symbols`].
    fn instruction_align(&self) -> u64 {
        2
    }

    /// The power of two that `.align` means when its operand is 0 or is left out.
    fn default_align_log2(&self) -> u8 {
        0
    }

    /// How many bytes a pointer to code counts in.
    fn code_address_unit(&self) -> u8 {
        1
    }

    /// Writes a pointer to code.
    fn write_code_address(&self, stream: &mut Stream, address: Value, size: u8) {
        stream.value(address, size);
    }

    /// What reads the instructions in a file of this format, if anything does.
    fn decoder(&self, _format: embcc_obj::Format) -> Option<alloc::boxed::Box<dyn crate::Decoder>> {
        None
    }

    /// Its parser of NASM's syntax, if it has one.
    fn nasm(&self) -> Option<crate::Dialect> {
        None
    }

    /// How every function's caller is found at its entry. The code generator and `.cfi_*` say what changes.
    fn call_frame(&self) -> Option<crate::CallFrame> {
        None
    }

    /// DWARF's number for a register that `.cfi_*` names, in lower case and without a sigil.
    fn dwarf_register_named(&self, _name: &[u8]) -> Option<u16> {
        None
    }

    /// Fills `bytes` with code that does nothing on a processor with these features.
    fn write_nops(&self, features: u64, bytes: &mut [u8]);

    /// The encodings of the branch `code`, shortest first. The last serves for targets in other sections too.
    fn branch_forms(&self, code: u16) -> &'static [BranchForm];

    /// Fills `bytes` with one form of a branch, and says where its distance goes.
    fn encode_branch(&self, code: u16, form: usize, bytes: &mut [u8]) -> Field;

    /// Whether a field of the machine's own kind holds a distance from itself rather than an address.
    fn is_relative(&self, kind: u8) -> bool;

    /// Stores `value` in the field of the machine's own kind that starts `bytes`; false if it does not fit.
    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool;

    /// The relocation type that lets the linker fill a field, if there is one.
    fn relocation(&self, reference: Reference) -> Option<u32>;

    /// What such a relocation is in Mach-O or COFF, if anything, in a section with these bytes and flags.
    fn translate(
        &self,
        _container: crate::ObjectFormat,
        _section: (&[u8], crate::SectionFlags),
        _relocation: &embcc_obj::Relocation,
    ) -> Option<crate::Translation> {
        None
    }

    /// How an object of this format tells the linker which instructions it may shorten, if it can.
    fn relaxation(&self, _format: embcc_obj::Format) -> Option<crate::Relaxation> {
        None
    }

    /// Called once the stream knows its processor. Printed text names the processor here.
    fn begin(&self, _stream: &mut Stream) {}

    /// Called before layout, to write what has been held back, such as literal pools and build attributes.
    fn end(&self, _stream: &mut Stream) {}

    /// Whether a relocation in such a field must name such a local symbol, rather than its section.
    fn keeps_symbol(&self, _field: FixupKind, _symbol: SymbolKind) -> bool {
        false
    }

    /// Whether a relative field makes an address, which has [`Syntax::function_bit`] if it is a function's.
    fn makes_address(&self, _field: FixupKind) -> bool {
        false
    }

    /// The offset that a relative field at `offset` counts its distance from.
    fn distance_origin(&self, _field: FixupKind, offset: u32) -> u32 {
        offset
    }

    /// Like [`Machine::apply_fixup`], for the addend of a relocation in a format that keeps addends in place.
    fn store_addend(&self, kind: u8, addend: i64, bytes: &mut [u8]) -> bool {
        self.apply_fixup(kind, addend, bytes)
    }
}

/// What a field asks of the linker.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The shape of the field.
    pub kind: FixupKind,
    /// What is wanted of the symbol.
    pub modifier: Modifier,
    /// Whether the field's own address is subtracted.
    pub is_relative: bool,
    /// Whether the symbol is the start of a section.
    pub is_to_section: bool,
    /// Added to the symbol.
    pub addend: i64,
}

/// The parts of GNU assembler syntax that vary by machine.
#[derive(Debug)]
pub struct Syntax {
    /// Starts a comment that runs to the end of the line.
    pub comment: &'static [u8],
    /// Separates statements on one line.
    pub separator: u8,
    /// Precedes `function` or `progbits` in printed text.
    pub type_sigil: char,
    /// How many bytes `.word` writes.
    pub word_size: u8,
    /// Whether `.align` counts bytes rather than bits.
    pub align_counts_bytes: bool,
    /// The `@` suffixes of symbols: entry `n` is `Modifier(n + 1)`.
    pub modifiers: &'static [ModifierSpelling],
    /// Whether a suffix is written `name(suffix)`, because `@` starts a comment.
    pub modifiers_in_parentheses: bool,
    /// The names of the symbols that mark where code and where data start in an executable section.
    pub mapping_symbols: Option<[&'static str; 2]>,
    /// Set in the value of every function's symbol.
    pub function_bit: u8,
}

/// Asks for something other than a symbol's address, such as its slot in the GOT. Machines number them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifier(pub u8);

impl Modifier {
    /// The address itself.
    pub const NONE: Self = Self(0);
    /// For 32 bits of data in COFF: its offset in its section of the program. Mach-O's debugging sections are never
    /// joined, so there it is the offset in the object.
    pub const SECTION_OFFSET: Self = Self(u8::MAX - 1);
    /// For COFF alone: its offset in the whole program.
    pub const IMAGE_OFFSET: Self = Self(u8::MAX);
}

/// Describes a [`Modifier`].
#[derive(Debug)]
pub struct ModifierSpelling {
    /// What follows the `@`.
    pub name: &'static str,
    /// Whether it makes its symbol a thread-local variable.
    pub is_thread_local: bool,
    /// Whether it means nothing for a local symbol.
    pub is_void_if_local: bool,
}

impl Syntax {
    pub(crate) fn spelling(&self, modifier: Modifier) -> Option<&ModifierSpelling> {
        self.modifiers.get(usize::from(modifier.0.checked_sub(1)?))
    }
}

/// The shape of a field that waits for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    /// An integer of so many bytes, signed or not.
    Data(u8),
    /// A kind that the machine numbers and fills.
    Machine(u8),
}

/// Declares a machine's kinds of field, with `ALL` to lead from the number in a [`FixupKind::Machine`] back to one.
#[macro_export]
macro_rules! fixup_kinds {
    ($(#[$meaning:meta])* $visibility:vis enum $name:ident { $($(#[$own:meta])* $kind:ident,)* }) => {
        $(#[$meaning])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($(#[$own])* $kind,)* }

        impl $name {
            $visibility const ALL: [Self; [$($name::$kind),*].len()] = [$(Self::$kind),*];
        }
    };
}

/// A field of an instruction that waits for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// From the start of the instruction.
    pub offset: u8,
    /// Its shape.
    pub kind: FixupKind,
    /// Added to the value, because the processor does not count distances from the field itself.
    pub bias: i8,
}

impl Field {
    pub(crate) fn biased(self, value: Value) -> Value {
        value.plus(i64::from(self.bias))
    }
}

/// One encoding of a branch.
#[derive(Clone, Copy, Debug)]
pub struct BranchForm {
    /// In bytes.
    pub size: u8,
    /// The farthest target behind it, counted from its first byte.
    pub backward: i32,
    /// The farthest target ahead of it, counted from its first byte.
    pub forward: i32,
    /// What the target must be aligned to. Only the shortest form may ask for more than 1.
    pub target_align: u8,
}

impl BranchForm {
    /// Whether it can jump `distance` bytes from its first byte.
    #[inline]
    pub fn reaches(self, distance: i64) -> bool {
        (i64::from(self.backward)..=i64::from(self.forward)).contains(&distance)
    }
}

/// The bytes of one instruction. The buffer has a fixed size so that it is copied without a call.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encoded {
    buffer: [u8; 32],
    length: usize,
}

impl Encoded {
    /// Appends the `count` low bytes of `value`, least significant first. An instruction has at most 16.
    #[inline]
    pub fn push_low_bytes(&mut self, value: u64, count: u8) {
        let start = self.length & 15;
        self.buffer[start..start + 8].copy_from_slice(&value.to_le_bytes());
        self.length += usize::from(count);
    }

    /// How many bytes there are.
    #[inline]
    pub fn length(&self) -> u8 {
        self.length as u8
    }

    #[inline]
    pub(crate) fn append_to(&self, bytes: &mut alloc::vec::Vec<u8>) {
        let end = bytes.len() + self.length;
        bytes.extend_from_slice(&self.buffer[..16]);
        bytes.truncate(end);
    }
}

/// Whether the magnitude of `value` fits in `size` bytes, which lets `~0x80` stand for a byte.
#[inline]
pub(crate) fn fits_in_bytes(value: i64, size: u8) -> bool {
    size >= 8 || value.unsigned_abs() >> (size * 8) == 0
}
