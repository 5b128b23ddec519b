//! The options of the tools that stand in for GNU's binary utilities: a part of the [table](super::table).

use embcc_binutils::{NameFormat, NameOrder, Radix, SizeFormat, Stripping};

use super::keys::Key::{self, Dump, Edit, Ignored, List, Refused};
use super::table::table;
use super::{Group, Row, Tool};

const NM: &[Tool] = &[Tool::Lister];
const SIZE: &[Tool] = &[Tool::Sizer];
const COPY: &[Tool] = &[Tool::Copier];
const STRIP: &[Tool] = &[Tool::Stripper];
const DUMP: &[Tool] = &[Tool::Dumper];
const EDITORS: &[Tool] = &[Tool::Copier, Tool::Stripper];

/// Options of `nm` and `size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListKey {
    Names(NameFormat),
    Order(NameOrder),
    Sizes(SizeFormat),
    Radix(Radix),
    NamedRadix,
    NamedFormat,
    Reverse,
    ShowSizes,
    ShowFiles,
    ShowAll,
    ShowSpecial,
    Dynamic,
    External,
    Defined(bool),
    NoWeak,
    Totals,
    Chip,
    InputFormat,
}

/// Options of `objcopy` and `strip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EditKey {
    InputFormat,
    OutputFormat,
    Strip(Stripping),
    OnlyDebugging,
    DiscardLocals,
    DiscardLabels,
    OnlySection,
    RemoveSection,
    RenameSection,
    SectionFlags,
    SectionAlignment,
    AddSection,
    UpdateSection,
    DumpSection,
    DebugLink,
    LoadAddress,
    AllAddresses,
    Symbol(SymbolEdit),
    SymbolsInFile(SymbolEdit),
    LocalizeHidden,
    WeakenAll,
    PrefixSymbols,
}

/// Options of `objdump`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DumpKey {
    FileHeader,
    PrivateHeaders,
    SectionHeaders,
    Symbols,
    DynamicSymbols,
    Relocations,
    DynamicRelocations,
    AllHeaders,
    Contents,
    Code,
    OnlySymbol,
    AllAsCode,
    Source,
    LineNumbers,
    OnlySection,
    Start,
    Stop,
    Zeros,
    Wide,
    Bytes(bool),
    Format,
    Machine,
    Origin,
    Style,
}

/// What is done to a symbol that an option names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolEdit {
    Keep,
    Strip,
    KeepGlobal,
    Localize,
    Globalize,
    Weaken,
    Rename,
}

pub(super) static GROUPS: &[Group] = table! {
    "Listing symbols" {
        NM, [], ["-B"] => List(ListKey::Names(NameFormat::Bsd)), "Print value, letter and name (default)";
        NM, [], ["-P", "--portability"] => List(ListKey::Names(NameFormat::Posix)), "Print name, letter, value and size";
        NM, [], ["-j", "--just-symbols"] => List(ListKey::Names(NameFormat::Bare)), "Print only names";
        NM, [], ["-f <name>", "--format=<name>"] => List(ListKey::NamedFormat), "Print as bsd, posix or just-symbols";
        NM, [], ["-t <radix>", "--radix=<radix>"] => List(ListKey::NamedRadix), "Write numbers in the radix d, o or x";
        NM, [], ["-n", "-v", "--numeric-sort"] => List(ListKey::Order(NameOrder::Address)), "Sort by address, not by name";
        NM, [], ["--size-sort"] => List(ListKey::Order(NameOrder::Size)), "Sort by size, and leave out what has none";
        NM, [], ["-p", "--no-sort"] => List(ListKey::Order(NameOrder::AsStored)), "Do not sort";
        NM, [], ["-r", "--reverse-sort"] => List(ListKey::Reverse), "Sort backwards";
        NM, [], ["-S", "--print-size"] => List(ListKey::ShowSizes), "Print sizes too";
        NM, [], ["-A", "-o", "--print-file-name"] => List(ListKey::ShowFiles), "Start each line with the file's name";
        NM, [], ["-a", "--debug-syms"] => List(ListKey::ShowAll), "List the symbols of files and sections too";
        NM, [], ["--special-syms"] => List(ListKey::ShowSpecial), "List the marks of code and data too";
        NM, [], ["-D", "--dynamic"] => List(ListKey::Dynamic), "List the dynamic symbols, without their versions";
        NM, [], ["-g", "--extern-only"] => List(ListKey::External), "Leave out local symbols";
        NM, [], ["-U", "--defined-only"] => List(ListKey::Defined(true)), "Leave out undefined symbols";
        NM, [], ["-u", "--undefined-only"] => List(ListKey::Defined(false)), "Leave out defined symbols";
        NM, [], ["-W", "--no-weak"] => List(ListKey::NoWeak), "Leave out weak symbols";
        NM, [], ["-C", "--demangle", "--no-demangle", "--without-symbol-versions"] => Ignored, "Names are printed as they are stored";
        NM, [], ["-l", "--line-numbers"] => Refused, "use 'embdbg symbolize'";
    }
    "Listing sizes" {
        SIZE, [], ["-B"] => List(ListKey::Sizes(SizeFormat::Berkeley)), "Print text, data and bss, with constants as text (default)";
        SIZE, [], ["-G"] => List(ListKey::Sizes(SizeFormat::Gnu)), "The same, with constants as data";
        SIZE, [], ["-A"] => List(ListKey::Sizes(SizeFormat::SystemV)), "Print each section";
        SIZE, [], ["--format=<name>"] => List(ListKey::NamedFormat), "Print as berkeley, gnu or sysv";
        SIZE, [], ["-d"] => List(ListKey::Radix(Radix::Decimal)), "Write decimal numbers (default)";
        SIZE, [], ["-o"] => List(ListKey::Radix(Radix::Octal)), "Write octal numbers";
        SIZE, [], ["-x"] => List(ListKey::Radix(Radix::Hexadecimal)), "Write hexadecimal numbers";
        SIZE, [], ["--radix=<radix>"] => List(ListKey::NamedRadix), "Write numbers in the radix 8, 10 or 16";
        SIZE, [], ["--target=<name>"] => List(ListKey::InputFormat), "The format of the files, such as ihex; their contents show it anyway";
        SIZE, [], ["-t", "--totals"] => List(ListKey::Totals), "End with the sums";
        SIZE, [], ["-C", "--format=avr"] => List(ListKey::Sizes(SizeFormat::Memories)), "AVR: say how much flash, RAM and EEPROM the program takes";
        SIZE, [], ["--mcu=<name>"] => List(ListKey::Chip), "With -C, say too how full this chip is";
    }
    "Dumping and disassembling" {
        DUMP, [], ["-f", "--file-headers"] => Dump(DumpKey::FileHeader), "Show the machine, the kind of file and the entry point";
        DUMP, [], ["-p", "--private-headers"] => Dump(DumpKey::PrivateHeaders), "Show the segments, the dynamic section and the versions of symbols";
        DUMP, [], ["-h", "--section-headers", "--headers"] => Dump(DumpKey::SectionHeaders), "Show the sections' sizes, addresses and flags";
        DUMP, [], ["-t", "--syms"] => Dump(DumpKey::Symbols), "Show the symbols";
        DUMP, [], ["-T", "--dynamic-syms"] => Dump(DumpKey::DynamicSymbols), "Show the dynamic symbols";
        DUMP, [], ["-r", "--reloc"] => Dump(DumpKey::Relocations), "Show the relocations; with -d, among the instructions";
        DUMP, [], ["-R", "--dynamic-reloc"] => Dump(DumpKey::DynamicRelocations), "Show the relocations for the loader";
        DUMP, [], ["-x", "--all-headers"] => Dump(DumpKey::AllHeaders), "The same as -f -p -h -t -r";
        DUMP, [], ["-s", "--full-contents"] => Dump(DumpKey::Contents), "Show the contents of sections in hexadecimal";
        DUMP, [], ["-d", "--disassemble"] => Dump(DumpKey::Code), "Disassemble the sections of code";
        DUMP, [], ["--disassemble=<symbol>"] => Dump(DumpKey::OnlySymbol), "Disassemble only the functions so named";
        DUMP, [], ["-D", "--disassemble-all"] => Dump(DumpKey::AllAsCode), "Disassemble every section";
        DUMP, [], ["-S", "--source"] => Dump(DumpKey::Source), "Disassemble, with the lines of the source";
        DUMP, [], ["-l", "--line-numbers"] => Dump(DumpKey::LineNumbers), "With -d, name each instruction's file and line";
        DUMP, [], ["-j <name>", "--section=<name>"] => Dump(DumpKey::OnlySection), "Show only the sections so named";
        DUMP, [], ["--start-address=<address>"] => Dump(DumpKey::Start), "Leave out contents, instructions and relocations before this address";
        DUMP, [], ["--stop-address=<address>"] => Dump(DumpKey::Stop), "Leave them out from this address on";
        DUMP, [], ["-z", "--disassemble-zeroes"] => Dump(DumpKey::Zeros), "Do not skip runs of zeros";
        DUMP, [], ["-w", "--wide"] => Dump(DumpKey::Wide), "Keep a section's flags, and an instruction's bytes, on one line";
        DUMP, [], ["--no-show-raw-insn"] => Dump(DumpKey::Bytes(false)), "Leave out the bytes of instructions";
        DUMP, [], ["--show-raw-insn"] => Dump(DumpKey::Bytes(true)), "Show them (default)";
        DUMP, [], ["-b <name>", "--target=<name>"] => Dump(DumpKey::Format), "With binary, take the input as the contents of a section .data; ELF, ihex and srec need not be named";
        DUMP, [], ["-m <name>", "--architecture=<name>"] => Dump(DumpKey::Machine), "The machine of those bytes: i386:x86-64, arm, aarch64, riscv:rv32, riscv:rv64 or avr";
        DUMP, [], ["--adjust-vma=<address>"] => Dump(DumpKey::Origin), "The address of the first of them";
        DUMP, [], ["-M <style>", "--disassembler-options=<style>"] => Dump(DumpKey::Style), "Only force-thumb, reg-names-std, att, suffix and x86-64, which are how code is shown anyway";
        DUMP, [], ["-C", "--demangle"] => Ignored, "Names are printed as they are stored";
        DUMP, [], ["-W", "--dwarf", "--dwarf=<part>", "-g", "--debugging"] => Refused, "DWARF is not listed; -S and 'embdbg symbolize' read it";
    }
    "Copying and stripping" {
        STRIP, [], ["-o <file>"] => Key::Output, "Write the result to this file, not over the input";
        COPY, [], ["-I <name>", "--input-target=<name>"] => Edit(EditKey::InputFormat), "With binary, take the input as the contents of a section .data; ELF, ihex and srec need not be named";
        COPY, [], ["-O <name>", "--output-target=<name>"] => Edit(EditKey::OutputFormat), "Write binary, ihex, srec, uf2, or an ELF format such as elf32-littlearm";
        COPY, [], ["-S", "--strip-all"] => Edit(EditKey::Strip(Stripping::All)), "Remove debugging information, and every symbol that no relocation names";
        STRIP, [], ["-s", "--strip-all"] => Edit(EditKey::Strip(Stripping::All)), "The same (default)";
        COPY, [], ["-g", "--strip-debug"] => Edit(EditKey::Strip(Stripping::Debugging)), "Remove debugging information";
        STRIP, [], ["-g", "-S", "-d", "--strip-debug"] => Edit(EditKey::Strip(Stripping::Debugging)), "Remove only debugging information";
        EDITORS, [], ["--strip-unneeded"] => Edit(EditKey::Strip(Stripping::Unneeded)), "Remove debugging information, and the symbols that no link can need";
        EDITORS, [], ["--only-keep-debug"] => Edit(EditKey::OnlyDebugging), "Keep only what a debugger needs beside the stripped file";
        COPY, [], ["--add-gnu-debuglink=<file>"] => Edit(EditKey::DebugLink), "Tell debuggers that this file has the debugging information";
        EDITORS, [], ["-x", "--discard-all"] => Edit(EditKey::DiscardLocals), "Remove local symbols and debugging information";
        EDITORS, [], ["-X", "--discard-locals"] => Edit(EditKey::DiscardLabels), "Remove local symbols that start with .L";
        COPY, [], ["-j <name>", "--only-section=<name>"] => Edit(EditKey::OnlySection), "Take only the sections so named; wildcards are allowed";
        EDITORS, [], ["-R <name>", "--remove-section=<name>"] => Edit(EditKey::RemoveSection), "Remove the sections so named";
        COPY, [], ["--rename-section=<old=new[,flags]>"] => Edit(EditKey::RenameSection), "Rename a section, and perhaps set its flags";
        COPY, [], ["--set-section-flags=<name=flags>"] => Edit(EditKey::SectionFlags), "Set a section's flags, such as alloc,load,readonly,code";
        COPY, [], ["--set-section-alignment=<name=bytes>"] => Edit(EditKey::SectionAlignment), "Set a section's alignment";
        COPY, [], ["--add-section=<name=file>"] => Edit(EditKey::AddSection), "Add a section with the file's contents";
        COPY, [], ["--update-section=<name=file>"] => Edit(EditKey::UpdateSection), "Replace a section's contents; a loaded one cannot grow";
        COPY, [], ["--dump-section=<name=file>"] => Edit(EditKey::DumpSection), "Write a section's contents to the file";
        COPY, [], ["--change-section-lma=<name=address>"] => Edit(EditKey::LoadAddress), "In an image for flash, store a section here; + or - in place of = moves it";
        COPY, [], ["--change-addresses=<distance>", "--adjust-vma=<distance>"] => Edit(EditKey::AllAddresses), "In an image for flash, move everything";
        COPY, [], ["--gap-fill=<byte>"] => Key::Pack(super::PackKey::Fill), "In an image for flash, fill gaps with this byte";
        COPY, [], ["--pad-to=<address>"] => Key::Pack(super::PackKey::PadTo), "In an image for flash, fill up to this address";
        EDITORS, [], ["-K <symbol>", "--keep-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::Keep)), "Do not strip this symbol";
        EDITORS, [], ["-N <symbol>", "--strip-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::Strip)), "Remove this symbol";
        COPY, [], ["-G <symbol>", "--keep-global-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::KeepGlobal)), "Make every definition local but those so named";
        COPY, [], ["-L <symbol>", "--localize-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::Localize)), "Make this symbol local";
        COPY, [], ["--globalize-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::Globalize)), "Make this symbol global";
        COPY, [], ["-W <symbol>", "--weaken-symbol=<symbol>"] => Edit(EditKey::Symbol(SymbolEdit::Weaken)), "Make this symbol weak";
        COPY, [], ["--redefine-sym=<old=new>"] => Edit(EditKey::Symbol(SymbolEdit::Rename)), "Rename a symbol";
        COPY, [], ["--keep-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Keep)), "As -K, for each line of the file";
        COPY, [], ["--strip-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Strip)), "As -N, for each line";
        COPY, [], ["--keep-global-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::KeepGlobal)), "As -G, for each line";
        COPY, [], ["--localize-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Localize)), "As -L, for each line";
        COPY, [], ["--globalize-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Globalize)), "As --globalize-symbol, for each line";
        COPY, [], ["--weaken-symbols=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Weaken)), "As -W, for each line";
        COPY, [], ["--redefine-syms=<file>"] => Edit(EditKey::SymbolsInFile(SymbolEdit::Rename)), "Rename by each line, which has an old name and a new one";
        COPY, [], ["--localize-hidden"] => Edit(EditKey::LocalizeHidden), "Make hidden symbols local";
        COPY, [], ["--weaken"] => Edit(EditKey::WeakenAll), "Make every global symbol weak";
        COPY, [], ["--prefix-symbols=<text>"] => Edit(EditKey::PrefixSymbols), "Put this before every symbol's name";
        COPY, [], ["-B <name>", "--binary-architecture=<name>", "--no-change-warnings", "--change-warnings"] => Ignored, "The format names the machine, and a section that is absent is passed over";
        EDITORS, [], ["-D", "--enable-deterministic-archives", "-p", "--preserve-dates"] => Ignored, "No file holds a date";
    }
};
