//! All that the linker knows of a machine: what its relocations need, and how they are applied.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use embcc_obj::{Format, Object, Relocation, Section, SectionKind, Symbol};
use embcc_targets::Choices;

/// A machine's relocations. Offsets come from files, so an implementation must check them.
pub trait Machine: Sync {
    /// The name of a relocation type, for messages.
    fn relocation_name(&self, kind: u32) -> Option<&'static str>;

    /// What a relocation in `code` needs, decided before addresses are known. `is_in_image` tells whether its
    /// symbol lies in a section of the program, rather than being absolute or missing.
    fn plan(&self, code: &[u8], relocation: &Relocation, is_in_image: bool) -> Plan;

    /// Applies a relocation to `code`, the bytes of its section.
    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied;

    /// What the table's entry for an address holds.
    fn address_entry(&self, address: u64) -> u64 {
        address
    }

    /// How far from the thread pointer a thread's block of that size and alignment starts.
    fn thread_block_offset(&self, size: u64, align: u64) -> i64;

    /// Harmless instructions, repeated to fill the gaps between pieces of code.
    fn code_padding(&self) -> &'static [u8];

    /// The addend that `code` holds for a relocation, on a machine that keeps addends in place.
    fn addend_in_place(&self, _code: &[u8], _relocation: &Relocation) -> Option<i64> {
        None
    }

    /// Adds what the machine's linker makes for an object, before the object joins the link.
    fn prepare(&self, _object: &mut Object<'_>) {}

    /// What holds for all the objects of a link, if they can be linked together.
    fn combine(&self, _objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
        Ok(Combined::default())
    }

    /// Options that make code which can join these objects and run wherever they do, if the objects tell.
    fn choices_behind(&self, _objects: &[&Object<'_>]) -> Option<Choices> {
        Some(Choices::default())
    }

    /// Whether a type of relocation only calls or jumps to its symbol, from any distance.
    fn is_call(&self, kind: u32) -> bool;

    /// Whether [`Machine::needs_veneer`] can ever be true.
    fn has_veneers(&self) -> bool {
        false
    }

    /// Whether a relocation is a call that does not reach its symbol, but does reach the end of `code`.
    fn needs_veneer(&self, _code: &[u8], _relocation: &Relocation, _values: &Values) -> bool {
        false
    }

    /// Appends veneers to a section of `object`, and sends to them the relocations with these indices.
    fn add_veneers(&self, _object: &Object<'_>, _section: &mut Section<'_>, _calls: &[(usize, Values)]) {}

    /// The object by which a less trusted program calls an image with these symbols, on a machine that has one.
    fn import_library(&self, _image: &[Symbol<'_>], _format: Format) -> Option<Object<'static>> {
        None
    }

    /// Its part in dynamic linking, if it has a loader.
    fn loader(&self) -> Option<&dyn crate::Loader> {
        None
    }

    /// Its part in relaxation, if its code may be shortened.
    fn relaxer(&self) -> Option<&dyn crate::Relaxer> {
        None
    }
}

/// The ABI of a whole program.
#[derive(Clone, Debug, Default)]
pub struct Combined {
    /// ELF's `e_flags`.
    pub flags: u32,
    /// The kind of the sections that hold attributes, and the contents that replace them all.
    pub attributes: Option<(SectionKind, Vec<u8>)>,
}

/// Why objects cannot be linked: one or two of them by index, each with what to say after its name.
#[derive(Clone, Debug)]
pub struct Conflict(pub Vec<(usize, String)>);

/// What a relocation needs of the linker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    /// Nothing but addresses.
    Direct,
    /// An entry in the global offset table.
    Indirect(GotEntryKind),
    /// It rewrites the code up to this offset, which makes the relocations in between void.
    RewritesUpTo(u64),
}

/// What an entry of the global offset table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GotEntryKind {
    /// A symbol's address.
    Address,
    /// A thread-local symbol's distance from the thread pointer.
    ThreadPointerOffset,
    /// The number of the module that has a thread-local symbol; [`Self::BlockOffset`] follows.
    Module,
    /// A thread-local symbol's offset in its module's block.
    BlockOffset,
    /// The number of this module; [`Self::Blank`] follows.
    OwnModule,
    /// The function that finds a thread-local symbol; [`Self::Blank`] follows, for its argument.
    Descriptor,
    /// Nothing that the linker knows.
    Blank,
}

impl GotEntryKind {
    /// What the next entry holds, if the two are a pair.
    pub(crate) fn second(self) -> Option<Self> {
        match self {
            Self::Module => Some(Self::BlockOffset),
            Self::OwnModule | Self::Descriptor => Some(Self::Blank),
            _ => None,
        }
    }
}

/// The numbers that relocations are computed from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Values {
    /// The address of the relocated place.
    pub place: u64,
    /// The symbol's address.
    pub symbol: u64,
    /// The symbol's size.
    pub symbol_size: u64,
    /// Whether the symbol is a function's.
    pub is_function: bool,
    /// Whether the symbol is weak and undefined, or was removed. Its address then means nothing, and it
    /// passes for thread-local too.
    pub is_missing: bool,
    /// The symbol's offsets, if it is thread-local.
    pub thread_local: Option<ThreadOffsets>,
    /// The address of the global offset table.
    pub got: u64,
    /// The address of the entry that the [`Plan`] asked for.
    pub got_entry: Option<u64>,
    /// Whether the relocated section is part of the running program, unlike debugging information.
    pub is_loaded: bool,
    /// Whether addresses have 64 bits rather than 32.
    pub is_64_bit: bool,
}

/// Where a thread-local symbol is.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadOffsets {
    /// From the start of a thread's block.
    pub in_block: u64,
    /// From the thread pointer, in two's complement.
    pub from_thread_pointer: u64,
}

/// The outcome of applying a relocation.
pub type Applied = Result<(), RelocationError>;

/// The bytes of a section from the place of a relocation on.
#[inline]
pub fn relocated_bytes<'code>(
    code: &'code mut [u8],
    relocation: &Relocation,
) -> Result<&'code mut [u8], RelocationError> {
    usize::try_from(relocation.offset)
        .ok()
        .and_then(|offset| code.get_mut(offset..))
        .ok_or(RelocationError::OutsideSection)
}

/// Why a relocation could not be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationError {
    /// The type is unknown, or has no meaning in a static executable.
    Unsupported,
    /// The place overruns its section.
    OutsideSection,
    /// The instructions around the place are not those that the type requires.
    UnexpectedCode,
    /// The type is for thread-local symbols and the symbol is not one, or the reverse.
    ThreadLocalMismatch,
    /// The value is not a multiple of the unit that the instruction counts in.
    Misaligned,
    /// The value does not fit.
    OutOfRange {
        /// Whether it is a distance from the place, rather than an address or an offset.
        is_distance: bool,
        /// The value.
        value: i64,
        /// The least that fits.
        minimum: i64,
        /// The greatest that fits.
        maximum: i64,
    },
}

impl RelocationError {
    /// [`Self::OutOfRange`], unless `value` is in `range`.
    #[inline]
    pub fn check(value: i64, range: RangeInclusive<i64>, is_distance: bool) -> Result<(), Self> {
        let (minimum, maximum) = (*range.start(), *range.end());
        range.contains(&value).then_some(()).ok_or(Self::OutOfRange { is_distance, value, minimum, maximum })
    }
}

impl Values {
    /// The symbol's offsets, for a relocation that needs a thread-local one.
    pub fn thread_offsets(&self) -> Result<ThreadOffsets, RelocationError> {
        self.thread_local
            .or(self.is_missing.then(ThreadOffsets::default))
            .ok_or(RelocationError::ThreadLocalMismatch)
    }
}

/// The answer to [`Machine::relocation_name`], from the constants that a machine knows.
#[macro_export]
macro_rules! relocation_names {
    ($kind:expr, $($name:ident)*) => {
        [$(($name, stringify!($name))),*].iter().find(|known| known.0 == $kind).map(|known| known.1)
    };
}
