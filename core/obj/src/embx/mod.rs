//! EMBX, the executable format of EmbLinkOS: a header, a table of segments, a table of the capabilities that
//! the program is to be granted, and the segments' bytes. It has no sections, symbols or relocations.
//!
//! The records below mirror the file, whose integers are all little-endian.

mod check;
mod write;

use crc::{CRC_32_ISCSI, Crc, Table};
use sha2::{Digest, Sha256};

pub use check::{Contents, Refusal, Rule, check, check_as_loader, check_layout};
pub use write::{seal, skeleton};

/// The first bytes of every image.
pub const MAGIC: [u8; 8] = *b"\x7fEMBX\r\n\x1a";
/// The name of each capability, starting with the one numbered 1.
pub const CAPABILITY_NAMES: [&str; 10] =
    ["filesystem", "network", "gpu", "audio", "camera", "usb", "serial", "rawdisk", "kernel_ext", "debug"];

const PAGE_SIZE: u64 = 4096;
const VERSION_MAJOR: u16 = 1;
const ABI_VERSION: u32 = 1;
const TYPE_APPLICATION: u16 = 1;
const BUILD_ID: core::ops::Range<usize> = 0x50..0x70;
const HEADER_CHECKSUM: core::ops::Range<usize> = 0x7c..0x80;

/// An integer or an array of bytes in a record.
trait Field: Sized {
    fn take(bytes: &mut &[u8]) -> Option<Self>;
    fn put(self, bytes: &mut &mut [u8]);
}

impl<const SIZE: usize> Field for [u8; SIZE] {
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off(..SIZE)?.try_into().ok()
    }

    fn put(self, bytes: &mut &mut [u8]) {
        let (field, rest) = core::mem::take(bytes).split_at_mut(SIZE);
        field.copy_from_slice(&self);
        *bytes = rest;
    }
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Field::take(bytes).map(Self::from_le_bytes)
            }

            fn put(self, bytes: &mut &mut [u8]) {
                self.to_le_bytes().put(bytes);
            }
        }
    )*};
}

integer_fields!(u16, u32, u64);

/// Declares a structure whose fields follow each other in the file with no gaps.
macro_rules! record {
    (#[$doc:meta] $name:ident { $(#[$field_doc:meta] $field:ident: $type:ty,)* }) => {
        #[$doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name {
            $(#[$field_doc] pub $field: $type,)*
        }

        impl $name {
            /// Its size in the file.
            pub const SIZE: usize = 0 $(+ size_of::<$type>())*;

            /// Reads one from the start of `bytes`, if they are enough.
            pub fn read(mut bytes: &[u8]) -> Option<Self> {
                Some(Self { $($field: Field::take(&mut bytes)?,)* })
            }

            /// Overwrites the first [`Self::SIZE`] of `bytes`.
            pub fn write(self, mut bytes: &mut [u8]) {
                $(self.$field.put(&mut bytes);)*
            }
        }
    };
}

record! {
    /// The start of an image.
    Header {
        /// [`MAGIC`].
        magic: [u8; 8],
        /// 1.
        version_major: u16,
        /// Ignored by the loader.
        version_minor: u16,
        /// [`Self::SIZE`].
        header_size: u32,
        /// 1 for an application, the only type that loads.
        binary_type: u16,
        /// 1 for x86-64.
        machine: u16,
        /// 1.
        abi_version: u32,
        /// 1 means position-independent, which is forbidden, and 2 stripped.
        flags: u64,
        /// Features that a loader must know.
        incompatible_features: u64,
        /// Features that a loader may ignore.
        compatible_features: u64,
        /// Where the program starts.
        entry: u64,
        /// Where the segment table starts.
        segment_offset: u32,
        /// How many entries it has.
        segment_count: u16,
        /// The size of each.
        segment_stride: u16,
        /// Where the capability table starts; 0 if it is empty.
        capability_offset: u32,
        /// How many entries it has.
        capability_count: u16,
        /// The size of each.
        capability_stride: u16,
        /// 0.
        grantor: u32,
        /// 0.
        reserved_before_id: u32,
        /// The SHA-256 of the file with this field and `checksum` zeroed.
        build_id: [u8; 32],
        /// The file's length.
        image_size: u64,
        /// 0.
        reserved_after_size: u32,
        /// The CRC32C of all that precedes it.
        checksum: u32,
    }
}

record! {
    /// An entry of the segment table.
    SegmentEntry {
        /// Only [`Self::LOAD`] is mapped.
        kind: u32,
        /// [`Self::READ`], [`Self::WRITE`] and [`Self::EXECUTE`].
        flags: u32,
        /// Where it is mapped.
        address: u64,
        /// Where its bytes are.
        file_offset: u64,
        /// How many there are.
        file_size: u64,
        /// How much memory it takes; the excess is zeroed.
        memory_size: u64,
        /// A power of two, at least a page.
        align: u64,
        /// The CRC32C of its bytes.
        checksum: u32,
        /// 0.
        reserved: u32,
        /// 0.
        physical_address: u64,
    }
}

record! {
    /// An entry of the capability table.
    CapabilityEntry {
        /// From 1, in the order of [`CAPABILITY_NAMES`].
        id: u32,
        /// 0.
        reserved_word: u32,
        /// 0.
        reserved_double_word: u64,
    }
}

impl SegmentEntry {
    /// The kind that is mapped.
    pub const LOAD: u32 = 1;
    /// The kind for dynamic linking, which is forbidden.
    pub const DYNAMIC: u32 = 2;
    /// The flag for memory that may be read.
    pub const READ: u32 = 1;
    /// The flag for memory that may be written.
    pub const WRITE: u32 = 2;
    /// The flag for code.
    pub const EXECUTE: u32 = 4;

    /// Its bytes, if `file` holds them all.
    pub fn payload<'file>(&self, file: &'file [u8]) -> Option<&'file [u8]> {
        file.get(usize::try_from(self.file_offset).ok()?..)?.get(..usize::try_from(self.file_size).ok()?)
    }
}

/// A set of capabilities, as the kernel's mask: bit n stands for the one numbered n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities(pub u32);

impl Capabilities {
    /// Everything that a program can hold.
    pub const ALL: Self = Self(((1 << CAPABILITY_NAMES.len()) - 1) << 1);
    /// The right to open files.
    pub const FILESYSTEM: Self = Self(1 << 1);
    /// The names that the specification lets an image declare. The loader takes one more.
    pub const DECLARABLE: &[&str] = CAPABILITY_NAMES.split_at(9).0;

    /// The declarable capability called `name`, in either case.
    pub fn named(name: &[u8]) -> Option<Self> {
        let index = Self::DECLARABLE.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(name))?;
        Some(Self(2 << index))
    }

    /// The numbers of its members, ascending.
    pub fn ids(self) -> impl Iterator<Item = u32> {
        (1..=CAPABILITY_NAMES.len() as u32).filter(move |id| self.0 >> id & 1 != 0)
    }

    /// The names of its members, in the order of their numbers.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.ids().map(|id| CAPABILITY_NAMES[id as usize - 1])
    }
}

impl core::ops::BitOrAssign for Capabilities {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    static CRC32C: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_ISCSI);
    CRC32C.checksum(bytes)
}

fn build_id(file: &[u8]) -> [u8; 32] {
    let mut header = [0; Header::SIZE];
    header.copy_from_slice(&file[..Header::SIZE]);
    header[BUILD_ID].fill(0);
    header[HEADER_CHECKSUM].fill(0);
    Sha256::new().chain_update(header).chain_update(&file[Header::SIZE..]).finalize().into()
}
