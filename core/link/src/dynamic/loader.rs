//! What the user and the machine say about a link for a loader.

use alloc::string::String;
use alloc::vec::Vec;

use crate::GotEntryKind;

/// What starts the output, and what is then left to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loading {
    /// It is a program that is complete as it is.
    #[default]
    Plain,
    /// It is a static program of the system's C library, which resolves indirect functions.
    Static,
    /// It is a program at a fixed address that uses shared libraries.
    Dynamic,
    /// The same, at any address (`-pie`).
    PositionIndependent,
    /// It is a shared library (`-shared`).
    Shared,
}

impl Loading {
    /// Whether it meets other modules when it runs.
    pub fn is_dynamic(self) -> bool {
        self >= Self::Dynamic
    }

    /// Whether its address is unknown until then.
    pub fn is_movable(self) -> bool {
        self >= Self::PositionIndependent
    }
}

/// Which of a shared library's own definitions its references are bound to, whatever other modules define.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelfBinding {
    /// Those that are hidden or protected.
    #[default]
    Private,
    /// Functions too (`-Bsymbolic-functions`).
    Functions,
    /// All (`-Bsymbolic`).
    All,
}

/// The choices that matter only to a loader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DynamicOptions {
    /// The path of the loader (`--dynamic-linker`).
    pub interpreter: Option<String>,
    /// The name by which users of a library will ask for it (`-soname`).
    pub own_name: Option<String>,
    /// Where the loader is to look for libraries (`-rpath`).
    pub run_paths: Vec<String>,
    /// Whether those serve the libraries' own needs too (`--disable-new-dtags`).
    pub shares_run_paths: bool,
    /// The paths of `--version-script`.
    pub version_scripts: Vec<String>,
    /// Whether a symbol that gets no version has `own_name` for one (`--default-symver`).
    pub has_default_version: bool,
    /// Whether a program offers every global symbol to libraries (`--export-dynamic`).
    pub exports_all: bool,
    /// Symbols that it offers in any case (`--export-dynamic-symbol`), as wildcards.
    pub exported: Vec<String>,
    /// The archives whose symbols are not offered, or `ALL` (`--exclude-libs`).
    pub private_archives: Vec<String>,
    /// `-Bsymbolic`.
    pub self_binding: SelfBinding,
    /// Whether a shared library must find every symbol now (`-z defs`).
    pub forbids_undefined: bool,
    /// Whether what the linked libraries leave undefined must be found; by default, in a program.
    pub checks_libraries: Option<bool>,
    /// Whether functions are bound at start-up, not at their first call (`-z now`).
    pub binds_now: bool,
    /// Whether what only the loader writes stays writable (`-z norelro`).
    pub leaves_tables_writable: bool,
    /// Further bits of `DT_FLAGS_1`.
    pub flags: u32,
}

/// What a type of relocation needs to know of its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// Nothing that a loader decides.
    Nothing,
    /// Something to jump to.
    Call,
    /// Its address, in a whole word, which a loader can write.
    Word,
    /// Its address, in a field that no loader writes.
    Address,
    /// Its distance from the place, or its offset in a page.
    Distance,
    /// Entries of the global offset table.
    Table(GotEntryKind),
    /// Its distance from the thread pointer.
    ThreadOffset,
}

/// The types of the relocations that a machine's loader applies.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is named in the machine's ABI")]
pub struct LoaderRelocations {
    pub relative: u32,
    pub word: u32,
    pub table_entry: u32,
    pub stub_slot: u32,
    pub copy: u32,
    pub indirect: u32,
    pub module: u32,
    pub block_offset: u32,
    pub thread_offset: u32,
    pub descriptor: u32,
}

/// A machine's part in dynamic linking.
///
/// Where a thread-local relocation is given a [`got_entry`](crate::Values::got_entry), the machine must leave its
/// code as it is, and not rewrite it to a constant offset.
pub trait Loader: Sync {
    /// Its loader's relocations.
    fn relocations(&self) -> &'static LoaderRelocations;

    /// What a relocation of this type in an object needs.
    fn demand(&self, kind: u32) -> Demand;

    /// The size of the code that all stubs share, and of each stub.
    fn stub_sizes(&self) -> (usize, usize);

    /// Adds the shared code, which is at `address` and calls the loader through the reserved `slots`.
    fn write_shared_stub(&self, code: &mut Vec<u8>, address: u64, slots: u64);

    /// Adds the stub of this number, which jumps through `slot`. `code` starts at `address`, with the shared code.
    /// Gives what the slot holds until the function is bound.
    fn write_stub(&self, code: &mut Vec<u8>, address: u64, number: u32, slot: u64) -> u64;
}
