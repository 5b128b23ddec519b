//! What a link is asked to do, and what it gives back.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostics, Host, Reported};
use embcc_obj::Object;
use embcc_obj::embx::Capabilities;
use embcc_targets::{Board, Chip, ExecutableFormat, Target};

use crate::{DynamicOptions, Loading, Machine, Progress};

/// One link.
pub struct Request<'data> {
    /// Lends threads, and reads linker scripts.
    pub host: &'data dyn Host,
    /// The most threads to use. The output does not depend on it.
    pub threads: usize,
    /// What the program is for.
    pub target: &'static Target,
    /// The relocations of the target's machine.
    pub machine: &'data dyn Machine,
    /// The choices that the user made.
    pub options: &'data Options,
    /// Objects and archives, in command-line order.
    pub inputs: Vec<Input<'data>>,
    /// The last resort for undefined symbols.
    pub library: Option<&'data mut dyn Library>,
    /// Does link-time optimization.
    pub recompiler: Option<&'data mut dyn crate::Recompiler>,
}

/// Something to link.
pub enum Input<'data> {
    /// An object that is in memory already.
    Object(NamedObject<'data>),
    /// The bytes of an object file, an archive or a shared library.
    File {
        /// What messages and scripts call it.
        path: String,
        /// Its contents.
        bytes: &'data [u8],
        /// Whether every member of an archive is linked, needed or not.
        whole_archive: bool,
        /// Whether a shared library is left out unless something uses it.
        as_needed: bool,
        /// The name that `-l` found it by, which serves a shared library that has none of its own.
        searched_name: Option<String>,
    },
}

/// An object with the name that messages, scripts and maps know it by.
pub struct NamedObject<'data> {
    /// Usually the path of its source.
    pub name: String,
    /// The object.
    pub object: Object<'data>,
}

/// A library whose members are made on demand. Any definition in an [`Input`] beats the library's, unless that has
/// protected visibility.
pub trait Library {
    /// The members that define any of `symbols`, leaving out those given before, in an order that depends
    /// only on the arguments. Each call brings every symbol that has become undefined since the last, so that
    /// members can be compiled in parallel. A symbol that the library lacks is no error.
    fn members_defining(
        &mut self,
        symbols: &[&[u8]],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported>;

    /// Whether it stands in for an archive of this name that a script asks for and nobody has.
    fn replaces(&self, _file: &str) -> bool {
        false
    }

    /// Lets it see the link so far, before each request. It may fit its members to what it sees.
    fn observe(&mut self, _progress: &Progress<'_>) {}

    /// New versions of members that no longer fit, whose definitions replace those of the old ones. This is asked
    /// whenever nothing else is left to load.
    fn revised_members(
        &mut self,
        _diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        Ok(Vec::new())
    }
}

/// What to leave out of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strip {
    /// Nothing.
    #[default]
    Nothing,
    /// Debugging sections (`-S`).
    Debug,
    /// Debugging sections and the symbol table (`-s`).
    All,
}

/// What becomes of a section that the script does not mention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OrphanHandling {
    /// It goes after others of its kind.
    #[default]
    Place,
    /// It does, with a warning.
    Warn,
    /// The link fails.
    Error,
}

/// The choices that shape a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The output's format, if not the target's usual one.
    pub format: Option<ExecutableFormat>,
    /// What starts the output.
    pub loading: Loading,
    /// What a loader is told.
    pub dynamic: DynamicOptions,
    /// What an EMBX image declares; without it, what the linked code needs.
    pub capabilities: Option<Capabilities>,
    /// The entry symbol or address (`-e`), if not the script's or `_start`.
    pub entry: Option<String>,
    /// Symbols to fetch from archives and keep (`-u`).
    pub undefined: Vec<String>,
    /// Assignments of the form `NAME=EXPRESSION` (`--defsym`).
    pub definitions: Vec<String>,
    /// The paths of linker scripts (`-T`), which replace the default layout.
    pub scripts: Vec<String>,
    /// The board whose memories the program goes in, unless a script has a layout.
    pub board: Option<&'static Board>,
    /// The chip whose memories it goes in instead, with no room left for a boot loader.
    pub chip: Option<Chip>,
    /// Whether it is for the board's emulator alone.
    pub is_emulated: bool,
    /// Where to look for scripts that are not in the current folder (`-L`).
    pub search_folders: Vec<String>,
    /// What the absolute paths in a script that stands in for a library are below.
    pub sysroot: String,
    /// Where code starts (`-Ttext`).
    pub text_address: Option<u64>,
    /// Where writable data starts (`-Tdata`).
    pub data_address: Option<u64>,
    /// Where other output sections start (`--section-start`). The last for a name counts.
    pub section_addresses: Vec<(String, u64)>,
    /// How far below its address each section of the default layout is stored (`--lma-offset`).
    pub load_offset: Option<u64>,
    /// The most bytes that the program may store (`--rom-limit`).
    pub stored_limit: Option<u64>,
    /// What becomes of sections that the script does not mention.
    pub orphans: OrphanHandling,
    /// The symbols of `--wrap`.
    pub wrapped: Vec<String>,
    /// Whether to make one object of the inputs, not a program (`-r`).
    pub relocatable: bool,
    /// Whether to drop the sections of inputs that nothing refers to. Those of the [`Library`] always go.
    pub collect_garbage: bool,
    /// What to leave out.
    pub strip: Strip,
    /// Whether the stack may hold code; without it, only if an object asks.
    pub executable_stack: Option<bool>,
    /// Whether an ELF file gets a note that tells it from every other build.
    pub has_build_id: bool,
    /// Whether to fill [`Linked::removed_sections`].
    pub list_removed_sections: bool,
    /// Whether to fill [`Linked::import_library`].
    pub make_import_library: bool,
    /// Whether to fill [`Linked::outline`].
    pub make_outline: bool,
    /// Whether to fill [`Linked::map`].
    pub make_map: bool,
    /// Whether to leave code as long as it is, though its objects allow relaxation.
    pub keep_long_code: bool,
    /// Whether to make the program small, in each of the ways below that is not decided.
    pub for_size: bool,
    /// Whether to keep one copy of equal functions whose addresses are not taken.
    pub fold_code: Option<bool>,
    /// Whether a string may be the end of another.
    pub share_strings: Option<bool>,
    /// Whether a built-in layout orders sections by their alignment and use.
    pub pack_sections: Option<bool>,
    /// Whether to fill [`Linked::memory_usage`].
    pub report_memory_usage: bool,
    /// `--fatal-warnings`.
    pub fatal_warnings: bool,
}

impl Options {
    /// The board whose start-up code and console serve the program.
    pub fn serving_board(&self) -> Option<&'static Board> {
        self.board.or(self.chip.as_ref().and_then(|chip| chip.board))
    }

    /// Whether the default layout is that of a board or a chip.
    pub(crate) fn has_memories(&self) -> bool {
        self.board.is_some() || self.chip.is_some()
    }

    /// Why these choices cannot go together.
    pub(crate) fn conflict(&self) -> Option<&'static str> {
        let has_address = self.text_address.or(self.data_address).or(self.load_offset).is_some()
            || !self.section_addresses.is_empty();
        let shapes_program = has_address || !self.scripts.is_empty() || !self.definitions.is_empty();
        if self.relocatable
            && (shapes_program
                || self.collect_garbage
                || self.make_map
                || self.make_outline
                || self.strip != Strip::Nothing)
        {
            Some(
                "-r only joins objects: it takes no script, address or --defsym, and does not map, strip or collect",
            )
        } else if self.loading != Loading::Plain && (self.relocatable || has_address) {
            Some("-r and fixed addresses are for plain static programs")
        } else if self.dynamic.has_default_version
            && self.loading == Loading::Shared
            && self.dynamic.own_name.is_none()
        {
            Some("--default-symver needs the name that -soname gives")
        } else if self.load_offset.is_some() && !self.scripts.is_empty() {
            Some("--lma-offset is for the default layout; in a script, use AT")
        } else if self.load_offset.is_some() && self.has_memories() {
            Some("--lma-offset is for the default layout; a board says where its program is stored")
        } else {
            None
        }
    }

    pub(crate) fn section_address(&self, name: &[u8]) -> Option<u64> {
        self.section_addresses.iter().rfind(|(section, _)| section.as_bytes() == name).map(|it| it.1)
    }

    pub(crate) fn shrinks(&self, choice: Option<bool>) -> bool {
        choice.unwrap_or(self.for_size)
    }

    /// The choices that make a program small, by the names of their passes.
    pub fn passes(&mut self) -> [(&'static str, &mut Option<bool>); 3] {
        [
            ("fold-code", &mut self.fold_code),
            ("share-strings", &mut self.share_strings),
            ("pack-sections", &mut self.pack_sections),
        ]
    }

    pub(crate) fn format_for(&self, target: &Target) -> ExecutableFormat {
        self.format.unwrap_or(if self.loading.is_dynamic() {
            ExecutableFormat::Elf
        } else {
            target.system.executable_format
        })
    }
}

/// The result of a link. The texts are empty unless asked for.
#[derive(Debug, Default)]
pub struct Linked {
    /// The executable file.
    pub image: Vec<u8>,
    /// The same program as ELF, for a debugger, if it has debug information that its own format cannot hold.
    pub debug_image: Vec<u8>,
    /// The paths of the scripts that were read, included ones too, and of the files that they name.
    pub scripts_read: Vec<String>,
    /// A line for each section that garbage collection removed.
    pub removed_sections: Vec<String>,
    /// The object by which non-secure code calls this image.
    pub import_library: Vec<u8>,
    /// An ELF file with the program's symbols and description but no contents, even if it is stripped or EMBX.
    pub outline: Vec<u8>,
    /// Where every section and symbol went.
    pub map: String,
    /// How full each memory region is.
    pub memory_usage: String,
}
