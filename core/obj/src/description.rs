//! What objects and images say of themselves, for the reports on flash and stack.
//!
//! An object lists its functions with their frames and what each refers to. The linker gives those their addresses,
//! and adds where every input section went and why. Each record is a section that is never loaded: a version, and
//! then the structure in `postcard`'s encoding. Sizes of symbols and sections are left to ELF's own tables.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Section, SectionFlags};

/// Holds an [`ObjectDescription`]. Other linkers leave it out.
pub const OBJECT_SECTION: &[u8] = b".embcc.frames";
/// Holds an [`ImageDescription`].
pub const IMAGE_SECTION: &[u8] = b".embcc.map";
/// Changes with the meaning of anything in this file.
const VERSION: u8 = 1;

/// Why a section does not hold a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// Another version of EmbCC wrote it.
    OtherVersion,
    /// It is damaged, or a tool has joined several.
    Damaged,
}

/// The contents of a description's section.
pub fn encode(description: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(description, alloc::vec![VERSION]).expect("a vector takes any number of bytes")
}

/// The reverse. The indices in the result have not been checked.
pub fn decode<Description: DeserializeOwned>(bytes: &[u8]) -> Result<Description, Unreadable> {
    match bytes.split_first().map(|(version, rest)| (*version, postcard::take_from_bytes(rest))) {
        Some((VERSION, Ok((description, [])))) => Ok(description),
        Some((VERSION, _)) | None => Err(Unreadable::Damaged),
        Some(_) => Err(Unreadable::OtherVersion),
    }
}

/// A set of the library's kinds of function pointer, a bit for each.
pub type Families = u8;

/// The pointers that a program hands to the library.
pub const CALLBACKS: Families = 1;
/// The lists of constructors and destructors.
pub const CONSTRUCTORS: Families = 1 << 1;
/// Pointers that are only passed down, from the function that takes the address to the one that calls it.
pub const PASSED_DOWN: Families = 1 << 2;

/// What one function does with the stack. Hand-written code is cut into functions wherever it can be entered.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    /// The most that it holds itself, with a return address that its call has pushed.
    pub bytes: u32,
    /// What else is known.
    pub traits: Traits,
    /// The pointers that it calls through.
    pub calls_through: Families,
    /// The pointers that may lead to it, if its address is taken.
    pub reached_through: Families,
}

/// See [`Frame::traits`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits(u16);

bitflags::bitflags! {
    impl Traits: u16 {
        /// It belongs to the built-in library, whose hand-written functions set the stack pointer and jump through
        /// registers only to start a stack or to return.
        const LIBRARY = 1;
        /// It calls through a pointer of no known family.
        const CALLS_POINTER = 1 << 1;
        /// It uses `alloca` or an array of variable length.
        const DYNAMIC = 1 << 2;
        /// It has the attribute of a handler.
        const INTERRUPT = 1 << 3;
        /// The outliner made it of parts of its callers.
        const ROUTINE = 1 << 4;
        /// Its assembly sets the stack pointer, or has an instruction that is written as a number.
        const SETS_STACK = 1 << 5;
        /// Its assembly jumps through a pointer.
        const JUMPS_TO_POINTER = 1 << 6;
        /// Its assembly takes stack inside a loop.
        const GROWS_IN_LOOP = 1 << 7;
        /// It may run on into what follows it.
        const RUNS_ON = 1 << 8;
        /// It is bytes in a section of code, and none was written as an instruction.
        const OPAQUE = 1 << 9;
        /// It is all assembly.
        const HAND_WRITTEN = 1 << 10;
        /// Its compiled code has inline assembly, and may have a loop.
        const LOOPS = 1 << 11;
        /// It has no instruction that returns.
        const NEVER_RETURNS = 1 << 12;
    }
}

bitflags::bitflags! {
    /// What a function does with an address.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        /// Calls it.
        const CALL = 1;
        /// Jumps there, and may still have its frame.
        const JUMP = 1 << 1;
        /// Jumps there once its frame is gone.
        const TAIL_CALL = 1 << 2;
        /// Keeps it, or reaches data through it.
        const ADDRESS = 1 << 3;
        /// The code generator refers to it of its own accord: a call, if it is code.
        const IMPLIED = 1 << 4;
    }
}

/// The index of an address in a table, and its [`Uses`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Edge(u64);

impl Edge {
    const USE_BITS: u32 = 5;

    /// An edge to the address of this index.
    pub fn new(target: usize, uses: Uses) -> Self {
        Self((target as u64) << Self::USE_BITS | u64::from(uses.bits()))
    }

    /// The index.
    pub fn target(self) -> usize {
        usize::try_from(self.0 >> Self::USE_BITS).unwrap_or(usize::MAX)
    }

    /// What is done with the address.
    pub fn uses(self) -> Uses {
        Uses::from_bits_truncate(self.0 as u8)
    }
}

/// A function that starts at a `Start`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Function<Start> {
    /// Where it is.
    pub start: Start,
    /// How far it is to the next function, or to the end of its section.
    pub size: u32,
    /// What it does with the stack.
    pub frame: Frame,
    /// How many edges it has. They follow those of the function before it.
    pub edge_count: u32,
}

/// Pairs each function with its edges.
pub fn with_edges<'a, Start>(
    functions: &'a [Function<Start>],
    mut edges: &'a [Edge],
) -> impl Iterator<Item = (&'a Function<Start>, &'a [Edge])> {
    functions
        .iter()
        .map(move |function| (function, edges.split_off(..function.edge_count as usize).unwrap_or(&[])))
}

/// An address in an object. Sections are numbered among those that take memory and precede the description, so that
/// neither stripping nor joining with `-r` changes a number.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ObjectTarget {
    /// A section and an offset.
    Local(u32, u32),
    /// The symbol of a relocation, given by its section and its index there. Another object may define it.
    Relocation(u32, u32),
}

/// What the compiler or the assembler knows of an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ObjectDescription {
    /// The name of its source, without folders.
    pub source: String,
    /// The number of its sections that take memory.
    pub section_count: u32,
    /// Their [`fingerprint`]. If a tool has changed that, the description no longer counts.
    pub fingerprint: u32,
    /// What its processor pushes for a call, and what more for an interrupt.
    pub pushed: [u32; 2],
    /// Each starts at a section and an offset. They are sorted.
    pub functions: Vec<Function<(u32, u32)>>,
    /// Those of all functions.
    pub edges: Vec<Edge>,
    /// What edges lead to.
    pub targets: Vec<ObjectTarget>,
}

/// Whether a section has a number in an [`ObjectDescription`].
pub fn is_numbered(section: &Section<'_>) -> bool {
    section.flags.contains(SectionFlags::ALLOCATE)
}

/// Whether the word at `offset` in the part at `address` is placed as the second of a vector table can be.
pub fn may_be_reset_vector(address: u64, offset: u64) -> bool {
    offset == 4 || address.wrapping_add(offset) % 128 == 4
}

/// A digest of the shapes of sections.
pub fn fingerprint<'a>(sections: impl Iterator<Item = &'a Section<'a>>) -> u32 {
    let numbers = sections.flat_map(|section| [section.size() as u32, section.relocations.len() as u32]);
    numbers.fold(0, |digest, number| (digest ^ number).wrapping_mul(0x0100_0193).rotate_left(5))
}

/// A memory of the linker's script.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    /// Its name.
    pub name: String,
    /// Its first address.
    pub origin: u64,
    /// Its size.
    pub length: u64,
    /// How far it is from the origin to the end of the last thing in it.
    pub used: u64,
}

/// Why a part is in an image whether or not anything refers to it, and what that makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// It is a table of handlers, or holds the gateways into secure code.
    Vectors,
    /// It lists constructors or destructors.
    Constructors,
    /// The script has `KEEP` for it, or it asks to be retained.
    Kept,
    /// Its file was linked without `--gc-sections`.
    Uncollected,
    /// Nothing but references keeps it.
    Referenced,
    /// It holds the merged strings or constants of all files.
    Merged,
}

/// An input section in an image.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Where it is at run time.
    pub address: u64,
    /// Its size there.
    pub size: u64,
    /// Indexes [`ImageDescription::files`].
    pub file: u32,
    /// Why it is there.
    pub role: Role,
    /// How many references it has. They follow those of the part before it.
    pub reference_count: u32,
}

/// What an address in an image is the address of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// Something in a section of code.
    Code,
    /// Something in another section.
    Data,
    /// A number, or a symbol of the script.
    Elsewhere,
    /// Something that a loader finds. In place of an address it has an index into [`ImageDescription::imports`].
    Import,
    /// A place in a section whose start or end is asked for, which keeps all of it.
    Bounded,
}

/// What the linker knows of an image.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImageDescription {
    /// The script's memories.
    pub regions: Vec<Region>,
    /// The names of the inputs.
    pub files: Vec<String>,
    /// In the order of the inputs.
    pub parts: Vec<Part>,
    /// Those that no described function has, and those of a vector table: an offset in the part, and where it leads.
    pub references: Vec<(u32, Edge)>,
    /// The address of each symbol that `-flto` has compiled again, and the file that it came from.
    pub origins: Vec<(u64, u32)>,
    /// The addresses that the command line and the script name.
    pub named: Vec<u64>,
    /// The most that an object's processor pushes for a call, and what more for an interrupt.
    pub pushed: [u32; 2],
    /// Several start at one address if they were folded.
    pub functions: Vec<Function<u64>>,
    /// Those of all functions.
    pub edges: Vec<Edge>,
    /// The names of what shared libraries define.
    pub imports: Vec<String>,
    /// What edges and references lead to.
    pub targets: Vec<(u64, Destination)>,
}
