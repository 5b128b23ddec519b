//! How a machine shows in the files of each format, and what GNU's tools print of it.

use alloc::string::String;

use crate::{Architecture, TARGETS};

type MemoryUsage = fn(Option<&str>, &dyn Fn(&str) -> u64) -> String;

/// What the formats and the binary utilities must know of one machine.
#[derive(Debug)]
pub struct FileConventions {
    /// What people call the machine.
    pub title: &'static str,
    /// GNU's name for each of its formats, and whether addresses have 64 bits there.
    pub format_names: &'static [(&'static str, bool)],
    /// What `objdump -m` calls it, each list of names with the format that it stands for.
    pub machine_names: &'static [(&'static [&'static str], &'static str)],
    /// The values of `objdump -M` that ask for what the disassembler does anyway.
    pub usual_styles: &'static [&'static str],
    /// What `objdump -f` calls the architecture of a file.
    pub describe: fn(&FileTraits) -> String,
    /// If `objdump -p` prints `e_flags`: the words for some values, each after a mask and what that leaves.
    pub flag_words: Option<&'static [(u32, u32, &'static str)]>,
    /// The tags of the build attributes whose values are strings.
    pub string_attributes: &'static [u64],
    /// The bits of a function's symbol that are no part of its address.
    pub mode_bits: u64,
    /// Whether symbols such as `$d` mark where code turns to data.
    pub has_mapping_symbols: bool,
    /// Whether local labels stay in objects for the linker to relax by.
    pub keeps_labels: bool,
    /// The sections that belong in another memory than flash, and so in an image only if it asks for them.
    pub unflashed_sections: &'static [&'static [u8]],
    /// What `size -C` prints, given the name of a chip and the size of each section.
    pub memory_usage: Option<MemoryUsage>,
    /// Its numbers in Mach-O, if it has any.
    pub macho: Option<MachONumbers>,
    /// Its numbers in COFF, likewise.
    pub coff: Option<CoffNumbers>,
}

impl FileConventions {
    pub(crate) const PLAIN: Self = Self {
        title: "",
        format_names: &[],
        machine_names: &[],
        usual_styles: &[],
        describe: |_| "UNKNOWN!".into(),
        flag_words: None,
        string_attributes: &[],
        mode_bits: 0,
        has_mapping_symbols: false,
        keeps_labels: false,
        unflashed_sections: &[],
        memory_usage: None,
        macho: None,
        coff: None,
    };

    /// Those of the machine with this `e_machine`. One that is not ours has nothing particular.
    pub fn of(elf_machine: u16) -> &'static Self {
        Architecture::numbered(elf_machine).map_or(&Self::PLAIN, |architecture| &architecture.files)
    }
}

/// What an ELF file says of the processor that it needs.
pub struct FileTraits<'file> {
    /// `e_flags`.
    pub flags: u32,
    /// Whether addresses have 64 bits.
    pub is_64_bit: bool,
    /// The number that a build attribute has.
    pub attribute: &'file dyn Fn(u64) -> Option<u64>,
}

/// A machine in Mach-O.
#[derive(Clone, Copy, Debug)]
pub struct MachONumbers {
    /// The header's `cputype` and `cpusubtype`.
    pub processor: (u32, u32),
    /// The type of relocation for an address.
    pub address: u8,
    /// That for an address which is subtracted from the next.
    pub subtractor: u8,
}

/// A machine in COFF: its number, and then its types of relocation.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "these are COFF's names")]
pub struct CoffNumbers {
    pub machine: u16,
    pub addr64: u16,
    pub addr32: u16,
    pub addr32nb: u16,
    pub rel32: u16,
    pub secrel: u16,
}

/// Machines that are not ours, and whose files people try.
const OTHER_MACHINES: [(u16, &str); 5] =
    [(3, "x86"), (8, "MIPS"), (20, "PowerPC"), (21, "PowerPC"), (94, "Xtensa")];

impl Architecture {
    /// Each machine, once.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let kin = TARGETS.chunk_by(|one, next| one.architecture.name == next.architecture.name);
        kin.map(|targets| targets[0].architecture)
    }

    /// The one with this `e_machine`.
    pub fn numbered(elf_machine: u16) -> Option<&'static Self> {
        Self::all().find(|it| it.elf_machine == elf_machine)
    }
}

/// What people call the machine with this `e_machine`, for telling them that a file is for the wrong one.
pub fn machine_name(elf_machine: u16) -> Option<&'static str> {
    let other = || OTHER_MACHINES.iter().find(|(number, _)| *number == elf_machine).map(|(_, name)| *name);
    Architecture::numbered(elf_machine).map(|architecture| architecture.files.title).or_else(other)
}
