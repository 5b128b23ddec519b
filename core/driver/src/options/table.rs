//! Every option of every tool. Parsing, `--help` and `docs/options.md` all read this table.
//!
//! A spelling says how it takes its value:
//!
//! | Spelling | Value |
//! |---|---|
//! | `-c` | none |
//! | `-o <file>` | joined, or the next word |
//! | `-std=<name>`, `-W<name>` | joined |
//! | `--target=<triple>` | after `=`, or the next word |

use embcc_base::OptLevel;
use embcc_c::{Inlining, StackProtection};
use embcc_link::{Loading, OrphanHandling, SelfBinding};
use embcc_targets::Independence;

use super::keys::Key::{
    Command, Compile, Dependency, Ignored, Link, Machine, Map, Pack, Refused, Stack, Warning,
};
use super::keys::{
    CommandKey, CompileKey, DependencyKey, DynamicKey, InspectKey, Key, LinkKey, Listed, MachineKey, MapKey,
    PackKey, Query, StackKey, Stage, WarningKey,
};
use super::{Group, Row, Tool};

const CC: &[Tool] = &[Tool::Compiler];
const AS: &[Tool] = &[Tool::Assembler];
const LD: &[Tool] = &[Tool::Linker];
const CC_LD: &[Tool] = &[Tool::Compiler, Tool::Linker];
const AR: &[Tool] = &[Tool::Archiver];
const WRITERS: &[Tool] = &[Tool::Compiler, Tool::Linker, Tool::Assembler, Tool::Archiver, Tool::Packer];
const PACK: &[Tool] = &[Tool::Packer];
const CC_LD_PACK: &[Tool] = &[Tool::Compiler, Tool::Linker, Tool::Packer];
const MAP: &[Tool] = &[Tool::Mapper];
const DBG: &[Tool] = &[Tool::Debugger];
const REPORTERS: &[Tool] = &[Tool::Compiler, Tool::Linker, Tool::Mapper, Tool::Debugger];
const VERIFY: &[Tool] = &[Tool::Verifier];
const CHECKERS: &[Tool] = &[Tool::Reader, Tool::Verifier];
const READ: &[Tool] = &[Tool::Reader];

/// Each row reads: tools, native spellings, GNU spellings, meaning, text.
macro_rules! table {
    ($($title:literal { $($tools:expr, $native:expr, $gnu:expr => $key:expr, $text:literal;)* })*) => {
        &[$(Group {
            title: $title,
            rows: &[$(Row { tools: $tools, native: &$native, gnu: &$gnu, key: $key, text: $text }),*],
        }),*]
    };
}
pub(super) use table;

pub(super) static GROUPS: &[Group] = table! {
    "General" {
        Tool::ALL, ["--help"], [] => Key::Help, "List the options";
        Tool::ALL, ["--version"], [] => Key::Version, "Print the version";
        CC_LD_PACK, ["--output=<file>"], ["-o <file>"] => Key::Output, "Write the result to this file";
        CC_LD, ["--target=<triple>"], [] => Compile(CompileKey::Target), "Build for this target";
        CC, ["-j", "-j<count>"], [] => Compile(CompileKey::Jobs), "Use at most this many threads; the default is one per core";
        AR, [], ["-<letters>"] => Key::ArchiveLetters, "The operation and its modifiers; the dash is optional";
        CHECKERS, ["--quiet"], ["-q"] => Key::Quiet, "Print only what is wrong";
        READ, ["--parent-cap=<name>"], [] => Key::ParentCapability, "Check as if the parent process held only the capabilities so named";
    }
    "Questions" {
        CC, ["--print-target"], ["-dumpmachine"] => Command(CommandKey::Ask(Query::Target)), "Print the target's triple";
        CC, ["--print-target=<name>"], [] => Command(CommandKey::Ask(Query::Program)), "Print this in its place, as -dumpmachine does under the name NAME-gcc";
        CC, ["--dump-predef"], [] => Command(CommandKey::Ask(Query::Macros)), "Print the predefined macros";
        CC, [], ["-dumpversion"] => Command(CommandKey::Ask(Query::MajorVersion)), "Print the version of GCC that __GNUC__ claims";
        CC, [], ["-dumpfullversion"] => Command(CommandKey::Ask(Query::FullVersion)), "Print all three parts of that version";
        CC, ["--print-board-options"], [] => Command(CommandKey::Ask(Query::BoardOptions)), "Print the options of GCC that compile as --board does";
        CC, [], ["-print-file-name=<file>", "--print-file-name=<file>"] => Command(CommandKey::Ask(Query::File)), "Print where a library is, or else its name";
        CC, [], ["-print-prog-name=<name>", "--print-prog-name=<name>"] => Command(CommandKey::Ask(Query::Program)), "Print the name: embcc starts no other program";
        CC, [], ["-print-libgcc-file-name", "--print-libgcc-file-name"] => Command(CommandKey::Ask(Query::Runtime)), "Print -lgcc, which links the built-in runtime";
        CC, [], ["-print-search-dirs", "--print-search-dirs"] => Command(CommandKey::Ask(Query::SearchFolders)), "Print where libraries are sought";
        CC, [], ["-print-sysroot", "--print-sysroot"] => Command(CommandKey::Ask(Query::Sysroot)), "Print the folder of --sysroot";
        CC, [], ["-print-multiarch", "--print-multiarch"] => Command(CommandKey::Ask(Query::Multiarch)), "Print Debian's name for the target";
        CC, [], ["-print-multi-directory", "--print-multi-directory", "-print-multi-os-directory", "--print-multi-os-directory"] => Command(CommandKey::Ask(Query::Variant)), "Print the folder of another C library that suits the processor, or else a dot";
        CC, [], ["-print-multi-lib", "--print-multi-lib"] => Command(CommandKey::Ask(Query::Fixed(".;"))), "List that one variant";
        CC, ["--verbose"], ["-v"] => Command(CommandKey::Verbose), "Tell the version, the target and where headers are sought, then go on";
        LD, [], ["-v", "-V", "--verbose"] => Link(LinkKey::ShowVersion), "Print the version, then link if there are inputs";
        CC, ["--completions=<shell>"], [] => Key::Completions, "Print a script that completes options in bash, fish or zsh";
    }
    "Inspection" {
        CC, ["--remarks", "--remarks=<format>"], ["-fopt-info", "-fopt-info-all"] => Key::Inspect(InspectKey::Remarks), "Explain the optimizer's decisions, as text or json";
        CC, ["--time-report"], ["-ftime-report"] => Key::Inspect(InspectKey::TimeReport), "Show where compile time went";
        CC, ["--only=<names>"], [] => Key::Inspect(InspectKey::Only), "Inspect, or remark on, just these functions, objects or types";
        CC, ["--after=<step>"], [] => Key::Inspect(InspectKey::After), "Inspect the IR or the machine IR as this step leaves it";
        CC, ["--with-system-headers"], [] => Key::Inspect(InspectKey::SystemHeaders), "Also inspect, and remark on, what system headers hold";
    }
    "Stages" {
        CC, [], ["-E"] => Command(CommandKey::StopAfter(Stage::Preprocess)), "Preprocess only";
        CC, ["--syntax-only"], ["-fsyntax-only"] => Command(CommandKey::StopAfter(Stage::Check)), "Check the sources and write nothing";
        CC, [], ["-S"] => Command(CommandKey::StopAfter(Stage::Assembly)), "Write assembly";
        CC, [], ["-c"] => Command(CommandKey::StopAfter(Stage::Object)), "Write objects and do not link";
        CC, ["--keep-temps"], ["-save-temps", "-save-temps=obj"] => Command(CommandKey::KeepStages), "With -c, also write each C source as .i and .s beside its object";
        CC, ["--lang=<name>"], ["-x <name>"] => Command(CommandKey::Language), "Read later inputs as c, cpp-output, assembler, assembler-with-cpp or nasm; none goes by suffix";
    }
    "Preprocessor" {
        CC, [], ["-D <name[=value]>"] => Compile(CompileKey::Define), "Define a macro, as 1 if no value is given";
        CC, [], ["-U <name>"] => Compile(CompileKey::Undefine), "Undefine a macro";
        CC, [], ["-iquote <folder>"] => Compile(CompileKey::QuoteFolder), "Search here for headers named in quotes";
        CC, [], ["-I <folder>"] => Compile(CompileKey::IncludeFolder), "Search here for headers";
        CC, ["--system-include=<folder>"], ["-isystem <folder>"] => Compile(CompileKey::SystemFolder), "Search here for system headers, before the built-in ones";
        CC, [], ["-idirafter <folder>"] => Compile(CompileKey::LateFolder), "Search here for system headers, after the built-in ones";
        CC, ["--embed-dir=<folder>"], [] => Compile(CompileKey::EmbedFolder), "Search this folder for the files of #embed";
        CC, ["--include=<file>"], ["-include <file>"] => Compile(CompileKey::IncludeFile), "Include this file before the source";
        CC, [], ["-imacros <file>"] => Compile(CompileKey::MacroFile), "Take this file's macros, and nothing else of it, before any -include";
        CC, [], ["-undef"] => Compile(CompileKey::OnlyStandardMacros), "Predefine only the standard's macros";
        CC, ["--no-std-include"], ["-nostdinc"] => Compile(CompileKey::NoStandardIncludes), "Do not search the built-in headers";
        CC, [], ["-Wp,<words>"] => Key::PreprocessorWords, "Take these words as options; -MD and -MMD are followed by their file";
        CC, [], ["-Xpreprocessor <word>"] => Key::PreprocessorWord, "The same for one word";
        CC, [], ["-pthread"] => Command(CommandKey::Threads), "Except on bare metal, define _REENTRANT, and link the system's libpthread";
        CC, ["--no-line-markers"], ["-P"] => Command(CommandKey::NoLineMarkers), "With -E, leave out line markers";
        CC, [], ["-dM"] => Command(CommandKey::DumpMacros), "With -E, print the macros defined at the end instead";
        CC, [], ["-dD"] => Compile(CompileKey::KeepDefinitions), "With -E, keep each #define and #undef of the files and the command line";
    }
    "Assembly in NASM's syntax" {
        AS, ["--output=<file>"], ["-o <file>"] => Key::Output, "Write the result to this file; the default is the source's name with .o or .bin";
        AS, ["--format=<name>"], ["-f <name>"] => Key::AssembledFormat, "Make an object (elf64, the default) or a flat binary (bin)";
        AS, [], ["-D <name[=value]>", "-d <name[=value]>"] => Compile(CompileKey::Define), "Define a single-line macro, as empty if no value is given";
        AS, [], ["-U <name>", "-u <name>"] => Compile(CompileKey::Undefine), "Undefine a single-line macro";
        AS, [], ["-I <folder>", "-i <folder>"] => Compile(CompileKey::IncludeFolder), "Search here for the files of %include and incbin";
        AS, ["--include=<file>"], ["-P <file>", "-p <file>"] => Compile(CompileKey::IncludeFile), "Include this file before the source";
        AS, [], ["-Ox", "-g", "-F <format>", "-w<name>", "-W<name>"] => Ignored, "Encodings are always the shortest, no debug information is written, and warnings are fixed";
    }
    "Make rules" {
        CC, [], ["-M"] => Dependency(DependencyKey::Only(Listed::AllHeaders)), "Print a make rule and do not compile";
        CC, ["--deps-only"], ["-MM"] => Dependency(DependencyKey::Only(Listed::UserHeaders)), "As -M, without system headers";
        CC, [], ["-MD"] => Dependency(DependencyKey::Also(Listed::AllHeaders)), "Compile, and write a make rule to a .d file";
        CC, [], ["-MMD"] => Dependency(DependencyKey::Also(Listed::UserHeaders)), "As -MD, without system headers";
        CC, [], ["-MF <file>"] => Dependency(DependencyKey::File), "Write the rule to this file";
        CC, ["--deps-all=<file>"], [] => Dependency(DependencyKey::AlsoToFile(Listed::AllHeaders)), "As -MD -MF";
        CC, ["--deps=<file>"], [] => Dependency(DependencyKey::AlsoToFile(Listed::UserHeaders)), "As -MMD -MF";
        CC, ["--deps-target=<text>"], ["-MT <text>"] => Dependency(DependencyKey::Target), "Add a target to the rule, as written";
        CC, [], ["-MQ <file>"] => Dependency(DependencyKey::QuotedTarget), "Add a target to the rule, escaped for make";
        CC, ["--deps-phony"], ["-MP"] => Dependency(DependencyKey::Phony), "Add an empty rule for each header";
        CC, [], ["-MG"] => Compile(CompileKey::GeneratedHeaders), "With -M or -MM, list a missing header as one that the build makes";
    }
    "Language" {
        CC, ["--std=<name>"], ["-std=<name>"] => Compile(CompileKey::Standard), "Follow this standard; the default is gnu17";
        CC, [], ["-ansi"] => Compile(CompileKey::Ansi), "As -std=c89";
        CC, ["--freestanding"], ["-ffreestanding"] => Compile(CompileKey::Freestanding(true)), "Assume no C library";
        CC, [], ["-fhosted"] => Compile(CompileKey::Freestanding(false)), "Assume a C library (default)";
        CC, ["--no-builtins"], ["-fno-builtin"] => Compile(CompileKey::Builtins(false)), "Give library functions no special meaning";
        CC, [], ["-fbuiltin"] => Compile(CompileKey::Builtins(true)), "Know what library functions do (default)";
        CC, ["--no-builtin=<name>"], ["-fno-builtin-<name>"] => Compile(CompileKey::NoBuiltin), "Give this library function no special meaning";
        CC, ["--common"], ["-fcommon"] => Compile(CompileKey::Common(true)), "Make tentative definitions common symbols";
        CC, ["--no-common"], ["-fno-common"] => Compile(CompileKey::Common(false)), "Make tentative definitions ordinary ones (default)";
        CC, ["--char=signed"], ["-fsigned-char", "-fno-unsigned-char"] => Compile(CompileKey::SignedChar(true)), "Make plain char signed";
        CC, ["--char=unsigned"], ["-funsigned-char", "-fno-signed-char"] => Compile(CompileKey::SignedChar(false)), "Make plain char unsigned";
        CC, [], ["-funsigned-bitfields", "-fno-signed-bitfields"] => Compile(CompileKey::UnsignedBitFields(true)), "Make a bit-field unsigned unless its type is written with signed, or is a system header's";
        CC, [], ["-fsigned-bitfields", "-fno-unsigned-bitfields"] => Compile(CompileKey::UnsignedBitFields(false)), "Give it the sign of its type (default)";
        CC, ["--enums=short"], ["-fshort-enums"] => Compile(CompileKey::ShortEnums(true)), "Give an enumeration the smallest type that holds it";
        CC, ["--enums=int"], ["-fno-short-enums"] => Compile(CompileKey::ShortEnums(false)), "Make an enumeration at least as wide as int";
        CC, ["--trigraphs"], ["-trigraphs"] => Compile(CompileKey::Trigraphs), "Replace trigraphs, as -std=c89 to -std=c17 do";
        CC, ["--wchar=short"], ["-fshort-wchar"] => Compile(CompileKey::ShortWideCharacters(true)), "Make wchar_t an unsigned short";
        CC, ["--wchar=int"], ["-fno-short-wchar"] => Compile(CompileKey::ShortWideCharacters(false)), "Give wchar_t 32 bits (default)";
        CC, ["--float-constants=single"], ["-fsingle-precision-constant"] => Compile(CompileKey::SingleConstants(true)), "Make a floating constant without a suffix a float";
        CC, ["--float-constants=double"], ["-fno-single-precision-constant"] => Compile(CompileKey::SingleConstants(false)), "Make it a double (default)";
        CC, ["--pack", "--pack=<bytes>"], ["-fpack-struct", "-fpack-struct=<bytes>"] => Compile(CompileKey::PackRecords), "Align no member of a structure to more than this; 1 if it is not given";
        CC, ["--storage-order=<order>"], ["-fsso-struct=<order>"] => Compile(CompileKey::StorageOrder), "Store the scalars of structures as big-endian, little-endian or native";
        CC, [], ["-fgnu89-inline"] => Compile(CompileKey::Gnu89Inline(true)), "Give inline its GNU C89 meaning";
        CC, [], ["-fno-gnu89-inline"] => Compile(CompileKey::Gnu89Inline(false)), "Give inline the meaning that -std implies (default)";
    }
    "Code" {
        CC, ["--opt=none"], ["-O0"] => Compile(CompileKey::Level(OptLevel::None)), "Do not optimize (default)";
        CC, ["--opt=basic", "--opt=debug"], ["-O", "-O1", "-Og"] => Compile(CompileKey::Level(OptLevel::Basic)), "Run the cheap optimizations";
        CC, ["--opt=speed", "--opt=max"], ["-O2", "-O3", "-O4", "-O5", "-O6", "-O9", "-Ofast"] => Compile(CompileKey::Level(OptLevel::Speed)), "Optimize for run time";
        CC, ["--opt=size"], ["-Os"] => Compile(CompileKey::Level(OptLevel::Size)), "Optimize for size";
        CC, ["--opt=min-size"], ["-Oz"] => Compile(CompileKey::Smallest), "Optimize for size, and share repeated code at the cost of calls";
        CC, ["--no-pass=<name>"], [] => Compile(CompileKey::NoPass), "Skip one pass of the optimizer, the code generator or the linker";
        CC, ["--lto"], ["-flto", "-flto=<jobs>"] => Compile(CompileKey::WholeProgram(true)), "Optimize the program as a whole; give it to the compilations and to the link";
        CC, ["--no-lto"], ["-fno-lto"] => Compile(CompileKey::WholeProgram(false)), "Optimize each source alone (default)";
        CC, ["--stack-protector"], ["-fstack-protector"] => Compile(CompileKey::Protect(StackProtection::Buffers)), "Check for overruns in functions with alloca, or a buffer of eight bytes or more";
        CC, ["--stack-protector=strong"], ["-fstack-protector-strong"] => Compile(CompileKey::Protect(StackProtection::Strong)), "Also in those with any array, or that take a local's address";
        CC, ["--stack-protector=all"], ["-fstack-protector-all"] => Compile(CompileKey::Protect(StackProtection::All)), "In every function that lacks the attribute no_stack_protector";
        CC, ["--stack-protector=explicit"], ["-fstack-protector-explicit"] => Compile(CompileKey::Protect(StackProtection::Explicit)), "Only in those with the attribute stack_protect";
        CC, ["--no-stack-protector"], ["-fno-stack-protector"] => Compile(CompileKey::Protect(StackProtection::None)), "In none (default)";
        CC, ["--stack-usage"], ["-fstack-usage"] => Compile(CompileKey::StackUsage), "Write the size of each function's frame to a .su file beside the output";
        CC, ["--sections=functions"], ["-ffunction-sections"] => Compile(CompileKey::FunctionSections(true)), "Give each function a section of its own";
        CC, [], ["-fno-function-sections"] => Compile(CompileKey::FunctionSections(false)), "Let functions share a section (default)";
        CC, ["--sections=data"], ["-fdata-sections"] => Compile(CompileKey::DataSections(true)), "Give each variable a section of its own";
        CC, [], ["-fno-data-sections"] => Compile(CompileKey::DataSections(false)), "Let variables share sections (default)";
        CC, ["--sections=functions,data", "--sections=data,functions"], [] => Compile(CompileKey::BothSections), "Give each function and each variable a section of its own";
        CC, ["--inline=auto"], ["-finline", "-finline-functions"] => Compile(CompileKey::Inlining(Inlining::Any)), "Inline wherever it pays (default)";
        CC, ["--inline=declared"], ["-fno-inline-functions"] => Compile(CompileKey::Inlining(Inlining::Declared)), "Inline only functions that are declared inline";
        CC, ["--inline=none"], ["-fno-inline"] => Compile(CompileKey::Inlining(Inlining::Never)), "Inline only functions that have always_inline";
        CC, ["--jump-tables"], ["-fjump-tables"] => Compile(CompileKey::JumpTables(true)), "Let a switch jump through a table (default)";
        CC, ["--no-jump-tables"], ["-fno-jump-tables"] => Compile(CompileKey::JumpTables(false)), "Let a switch branch only by comparisons";
        CC, ["--tail-calls"], ["-foptimize-sibling-calls"] => Compile(CompileKey::TailCalls(true)), "Let a function end by jumping to another (default)";
        CC, ["--no-tail-calls"], ["-fno-optimize-sibling-calls"] => Compile(CompileKey::TailCalls(false)), "Keep the caller's frame during every call";
        CC, ["--visibility=<name>"], ["-fvisibility=<name>"] => Compile(CompileKey::Visibility), "Make definitions default, hidden, protected or internal";
        CC, ["--fixed-register=<name>"], ["-ffixed-<name>"] => Compile(CompileKey::FixedRegister), "Leave this register alone, as a global register variable has it left";
        CC, ["--align-functions=<bytes>"], ["-falign-functions=<bytes>"] => Compile(CompileKey::FunctionAlignment), "Start every function at a multiple of this, rounded up to a power of two";
        CC, ["--frame-pointer"], ["-fno-omit-frame-pointer"] => Compile(CompileKey::FramePointer(true)), "Keep a frame pointer in every function";
        CC, ["--no-frame-pointer"], ["-fomit-frame-pointer"] => Compile(CompileKey::FramePointer(false)), "Let optimized code omit the frame pointer (default)";
        CC, ["--debug"], ["-g", "-ggdb", "-ggdb<level>", "-gdwarf", "-gstabs"] => Command(CommandKey::Debug(None)), "Write debug information: lines, call frames, types and variables";
        CC, [], ["-g0"] => Command(CommandKey::Debug(Some(0))), "Cancel -g";
        CC, ["--debug=lines"], ["-g1", "-gline-tables-only"] => Command(CommandKey::Debug(Some(1))), "The same without types and variables";
        CC, ["--debug=variables"], ["-g2"] => Command(CommandKey::Debug(Some(2))), "The same with them";
        CC, ["--debug=macros"], ["-g3"] => Command(CommandKey::Debug(Some(3))), "The same with macros too";
        CC, ["--dwarf=<version>"], ["-gdwarf-<version>"] => Command(CommandKey::DwarfVersion), "As -g, in DWARF 5 (the default) or 4; 2 and 3 give 4";
        CC, ["--unwind-tables"], ["-funwind-tables", "-fasynchronous-unwind-tables"] => Command(CommandKey::UnwindTables(true)), "On Linux, describe every function in .eh_frame (the default)";
        CC, ["--no-unwind-tables"], ["-fno-unwind-tables", "-fno-asynchronous-unwind-tables"] => Command(CommandKey::UnwindTables(false)), "Do not";
        CC, [], ["-fexceptions"] => Command(CommandKey::Exceptions(true)), "Let the exceptions of C++ pass, by those tables; the attribute cleanup is then refused";
        CC, [], ["-fno-exceptions"] => Command(CommandKey::Exceptions(false)), "Do not provide for them (default)";
        CC, [], ["-gstrict-dwarf", "-gno-strict-dwarf", "-gcolumn-info", "-gno-column-info", "-grecord-gcc-switches", "-gno-record-gcc-switches", "-fvar-tracking", "-fno-var-tracking", "-fvar-tracking-assignments", "-fno-var-tracking-assignments", "-feliminate-unused-debug-types"] => Ignored, "These only shape debug information";
    }
    "Position-independent code" {
        CC, [], ["-fPIC"] => Machine(MachineKey::Independence(Some(Independence { is_shared: true, is_large: true }))), "x86-64 and AArch64: make code for a shared library";
        CC, [], ["-fpic"] => Machine(MachineKey::Independence(Some(Independence { is_shared: true, is_large: false }))), "As -fPIC, with __PIC__ 1 and not 2";
        CC, [], ["-fPIE"] => Machine(MachineKey::Independence(Some(Independence { is_shared: false, is_large: true }))), "Make code for a program that may be loaded anywhere";
        CC, [], ["-fpie"] => Machine(MachineKey::Independence(Some(Independence { is_shared: false, is_large: false }))), "As -fPIE, with __PIE__ 1 and not 2";
        CC, [], ["-fno-pic", "-fno-PIC", "-fno-pie", "-fno-PIE"] => Machine(MachineKey::Independence(None)), "Make code for a fixed address (default), except on macOS and Windows";
        CC, [], ["-fplt"] => Compile(CompileKey::Stubs(true)), "Call other modules through the PLT (default)";
        CC, [], ["-fno-plt"] => Compile(CompileKey::Stubs(false)), "Call other modules through the GOT";
        CC, [], ["-fsemantic-interposition"] => Compile(CompileKey::Interposition(true)), "Let other modules replace a shared library's public functions (default)";
        CC, [], ["-fno-semantic-interposition"] => Compile(CompileKey::Interposition(false)), "Inline them, and call them directly";
        CC, [], ["-ftls-model=<name>"] => Compile(CompileKey::ThreadModel), "Reach thread-local variables no slower than by global-dynamic, local-dynamic, initial-exec or local-exec";
    }
    "macOS and Windows" {
        CC, ["--macos-min=<version>"], ["-mmacos-version-min=<version>", "-mmacosx-version-min=<version>"] => Machine(MachineKey::OldestMacos), "Run on macOS from this version on; the default is 11.0";
        CC, [], ["-mms-bitfields"] => Compile(CompileKey::MicrosoftLayout(true)), "Lay out bit-fields by Microsoft's rules (default on Windows)";
        CC, [], ["-mno-ms-bitfields"] => Compile(CompileKey::MicrosoftLayout(false)), "Lay them out by the rules of System V";
        CC, [], ["-fms-extensions"] => Compile(CompileKey::MicrosoftExtensions(true)), "Let a structure with a tag or a typedef be an anonymous member (default on Windows)";
        CC, [], ["-fno-ms-extensions"] => Compile(CompileKey::MicrosoftExtensions(false)), "Cancel -fms-extensions";
    }
    "Processor" {
        CC, ["--board=<name>"], [] => Machine(MachineKey::Board), "Build for this board: its processor, memories, start-up code and console";
        CC, ["--mcu=<name>"], ["-mmcu=<name>"] => Machine(MachineKey::Mcu), "AVR: build for this chip, such as atmega328p";
        CC, ["--cpu=<name>"], ["-mcpu=<name>"] => Machine(MachineKey::Cpu), "Build for this CPU";
        CC, ["--isa=<name>"], ["-march=<name>"] => Machine(MachineKey::Architecture), "Build for this instruction set";
        CC, ["--abi=<name>"], ["-mabi=<name>"] => Machine(MachineKey::Abi), "Follow this calling convention";
        CC, ["--fpu=<name>"], ["-mfpu=<name>"] => Machine(MachineKey::Fpu), "Arm: name the floating-point unit";
        CC, ["--float-abi=<name>"], ["-mfloat-abi=<name>"] => Machine(MachineKey::FloatAbi), "Arm: soft uses no floating-point unit, softfp computes with it, and hard passes arguments in it too";
        CC, [], ["-msoft-float"] => Machine(MachineKey::NamedFloatAbi("soft")), "As -mfloat-abi=soft";
        CC, [], ["-mhard-float"] => Machine(MachineKey::NamedFloatAbi("hard")), "As -mfloat-abi=hard";
        CC, ["--code-model=<name>"], ["-mcmodel=<name>"] => Machine(MachineKey::CodeModel), "Say where the program may lie: medlow or medany on RISC-V, small or kernel on x86-64, small on AArch64";
        CC, ["--isa=thumb"], ["-mthumb"] => Machine(MachineKey::Thumb(true)), "Arm: use Thumb instructions (default)";
        CC, ["--isa=arm"], ["-marm"] => Machine(MachineKey::Thumb(false)), "Arm: ask for A32 instructions, which no Cortex-M has";
        CC, ["--unaligned-access"], ["-munaligned-access", "-mno-strict-align"] => Machine(MachineKey::UnalignedAccess(true)), "Let code load and store at any address";
        CC, ["--no-unaligned-access"], ["-mno-unaligned-access", "-mstrict-align"] => Machine(MachineKey::UnalignedAccess(false)), "Reach what may be misaligned in smaller pieces";
        CC, ["--save-restore"], ["-msave-restore", "-mcall-prologues"] => Machine(MachineKey::SaveRestore(true)), "RISC-V, AVR: allow shared routines to save and restore registers";
        CC, ["--no-save-restore"], ["-mno-save-restore", "-mno-call-prologues"] => Machine(MachineKey::SaveRestore(false)), "RISC-V, AVR: save and restore registers in each function";
        CC, [], ["-mrelax"] => Machine(MachineKey::Relax(true)), "RISC-V, AVR: let the linker shorten calls and addresses (default)";
        CC, [], ["-mno-relax"] => Machine(MachineKey::Relax(false)), "RISC-V, AVR: cancel -mrelax";
        CC, ["--cmse"], ["-mcmse"] => Machine(MachineKey::Cmse), "Arm: build for TrustZone's secure state";
        CC, ["--no-sse"], ["-mno-sse", "-mno-sse2"] => Machine(MachineKey::Sse(false)), "x86-64: touch no vector register, and refuse code that needs one";
        CC, [], ["-msse", "-msse2"] => Machine(MachineKey::Sse(true)), "x86-64: use SSE2 (default)";
        CC, ["--no-80387"], ["-mno-80387"] => Machine(MachineKey::X87(false)), "x86-64: touch no x87 register, and refuse code that needs one";
        CC, [], ["-m80387"] => Machine(MachineKey::X87(true)), "x86-64: use the x87 for long double (default)";
        CC, ["--general-regs-only"], ["-mgeneral-regs-only"] => Machine(MachineKey::GeneralRegistersOnly), "x86-64: as -mno-sse -mno-80387. Arm: needs -mfloat-abi=soft. AArch64: no floating point";
        CC, [], ["-m64"] => Machine(MachineKey::SixtyFourBits), "x86-64: build 64-bit code (default)";
        CC, ["--assembler-arg=<word>"], ["-Wa,<words>", "-Xassembler <word>"] => Key::AssemblerWords, "The assembler takes --defsym NAME=VALUE; its options for listings (-a), warnings and debugging, and -mimplicit-it, are ignored; others are refused";
    }
    "Diagnostics" {
        CC, ["--warn=<name>"], ["-W<name>"] => Warning(WarningKey::Enable(true)), "Turn a warning on; all and extra name groups";
        CC, ["--no-warn=<name>"], ["-Wno-<name>"] => Warning(WarningKey::Enable(false)), "Turn a warning off";
        CC, ["--no-warnings"], ["-w"] => Warning(WarningKey::Silence), "Report no warnings";
        CC, ["--warnings-are-errors"], ["-Werror"] => Warning(WarningKey::AllAreErrors(true)), "Make every warning an error";
        CC, ["--no-warnings-are-errors"], ["-Wno-error"] => Warning(WarningKey::AllAreErrors(false)), "Cancel -Werror";
        CC, ["--error=<name>"], ["-Werror=<name>"] => Warning(WarningKey::IsError(true)), "Turn a warning on, as an error";
        CC, ["--no-error=<name>"], ["-Wno-error=<name>"] => Warning(WarningKey::IsError(false)), "Keep a warning a warning under -Werror";
        CC, ["--warn-in-system-headers"], ["-Wsystem-headers"] => Warning(WarningKey::InSystemHeaders(true)), "Report warnings in system headers too";
        CC, [], ["-Wno-system-headers"] => Warning(WarningKey::InSystemHeaders(false)), "Cancel -Wsystem-headers";
        CC, [], ["-W"] => Warning(WarningKey::Named("extra")), "As -Wextra";
        CC, ["--pedantic"], ["-pedantic"] => Warning(WarningKey::Named("pedantic")), "Warn of all that the chosen standard forbids";
        CC, ["--pedantic-errors"], ["-pedantic-errors"] => Warning(WarningKey::PedanticErrors), "Make all that the chosen standard forbids an error";
        CC, [], ["-Werror-implicit-function-declaration"] => Warning(WarningKey::NamedError("implicit-function-declaration")), "As -Werror=implicit-function-declaration";
        CC, ["--fatal-errors"], ["-Wfatal-errors"] => Warning(WarningKey::FatalErrors(true)), "Report nothing after a source's first error";
        CC, [], ["-Wno-fatal-errors"] => Warning(WarningKey::FatalErrors(false)), "Cancel -Wfatal-errors";
        CC, ["--max-errors=<count>"], ["-fmax-errors=<count>", "-ferror-limit=<count>"] => Warning(WarningKey::MaxErrors), "Show at most this many errors per source; the default is 20, and 0 shows all";
        CC, ["--help-warnings"], ["--help=warnings"] => Key::HelpWarnings, "List the warnings";
        CC, ["--explain", "--explain=<code>"], [] => Key::Explain, "Say what an error's code or a warning's name means, or list the codes";
        CC, ["--fix"], [] => Command(CommandKey::Fix), "Make the edits that the diagnostics are certain of, and compile nothing";
        CC, ["--diagnostics=json"], ["-fdiagnostics-format=json"] => Command(CommandKey::Json(true)), "Write the diagnostics as one JSON array";
        CC, ["--diagnostics=text"], ["-fdiagnostics-format=text"] => Command(CommandKey::Json(false)), "Write them as text (default)";
        CC, [], ["-fdiagnostics-parseable-fixits"] => Command(CommandKey::ListEdits), "Add a line for tools to each diagnostic that offers an edit";
        LD, ["--doctor"], [] => Link(LinkKey::Doctor), "Write nothing, and give the likely cause of each undefined symbol";
        CC, ["--color=always"], ["-fdiagnostics-color", "-fcolor-diagnostics", "-fdiagnostics-color=always"] => Command(CommandKey::Colour(Some(true))), "Colour diagnostics";
        CC, ["--color=never"], ["-fno-diagnostics-color", "-fno-color-diagnostics", "-fdiagnostics-color=never"] => Command(CommandKey::Colour(Some(false))), "Do not colour diagnostics";
        CC, ["--color=auto"], ["-fdiagnostics-color=auto"] => Command(CommandKey::Colour(None)), "Colour diagnostics on a terminal, unless NO_COLOR is set (default)";
    }
    "Linking" {
        CC_LD, ["--library-path=<folder>"], ["-L <folder>"] => Link(LinkKey::LibraryFolder), "Search here for libraries";
        CC, [], ["-B <folder>"] => Command(CommandKey::ToolFolder), "As -L, and as -isystem for the folder include in it";
        CC_LD, ["--library=<name>"], ["-l <name>"] => Link(LinkKey::Library), "Link libNAME.a, or with -l:FILE that file";
        CC_LD, ["--entry=<symbol>"], ["-e <symbol>"] => Link(LinkKey::Entry), "Start the program here; the default is _start";
        CC_LD, ["--undefined=<symbol>"], ["-u <symbol>"] => Link(LinkKey::Undefined), "Link this symbol in and keep it";
        CC_LD, ["--link-script=<file>", "--script=<file>"], ["-T <file>"] => Link(LinkKey::Script), "Lay the program out by this linker script";
        CC_LD, [], ["-Ttext <address>", "-Ttext=<address>"] => Link(LinkKey::TextAddress), "Put the code at this address";
        CC_LD, [], ["-Tdata <address>", "-Tdata=<address>"] => Link(LinkKey::DataAddress), "Put the data at this address";
        LD, [], ["-Tbss <address>", "-Tbss=<address>"] => Link(LinkKey::ZerosAddress), "Put the zeroed data at this address";
        LD, ["--section-start=<name=address>"], [] => Link(LinkKey::SectionAddress), "Put this output section at this address";
        CC, [], ["-Tstack <address>", "-Tstack=<address>"] => Link(LinkKey::StackAddress), "Define __stack_top, where the built-in start-up code of RISC-V and of boards begins the stack";
        CC_LD, ["--lma-offset=<number>"], [] => Link(LinkKey::LoadOffset), "Store the default layout this far below where it runs";
        CC_LD, ["--rom-limit=<bytes>"], [] => Link(LinkKey::StoredLimit), "Fail if the program stores more than this";
        LD, ["--orphan-handling=place"], [] => Link(LinkKey::Orphans(OrphanHandling::Place)), "Put sections that the script omits after others of their kind (default)";
        LD, ["--orphan-handling=warn"], [] => Link(LinkKey::Orphans(OrphanHandling::Warn)), "Place them, with a warning for each that takes memory";
        LD, ["--orphan-handling=error"], [] => Link(LinkKey::Orphans(OrphanHandling::Error)), "Fail if any of them takes memory";
        LD, ["--wrap=<symbol>"], ["-wrap <symbol>", "-wrap=<symbol>"] => Link(LinkKey::Wrap), "Send other objects' references to __wrap_SYMBOL, and __real_SYMBOL to the symbol";
        CC_LD, ["--relocatable"], ["-r"] => Link(LinkKey::Relocatable), "Join the inputs into one object, to be linked again";
        CC_LD, ["--strip-all"], ["-s"] => Link(LinkKey::Strip), "Leave out the symbol table";
        CC_LD, ["--gc-sections"], [] => Link(LinkKey::GcSections(true)), "Drop the sections that nothing refers to";
        CC_LD, ["--no-gc-sections"], [] => Link(LinkKey::GcSections(false)), "Keep every section of the inputs (default)";
        LD, ["--fatal-warnings"], [] => Link(LinkKey::FatalWarnings(true)), "Fail if the linker gives a warning";
        LD, ["--no-fatal-warnings"], [] => Link(LinkKey::FatalWarnings(false)), "Cancel --fatal-warnings";
        LD, ["--relax"], [] => Link(LinkKey::Relax(true)), "RISC-V, AVR: shorten calls and addresses (default)";
        LD, ["--no-relax"], [] => Link(LinkKey::Relax(false)), "Cancel --relax";
        LD, ["--optimize-size"], [] => Link(LinkKey::ForSize), "Fold equal functions, share the ends of strings and pack sections, as embcc does at -Os and -Oz";
        LD, ["--icf=safe"], [] => Link(LinkKey::FoldCode(true)), "Keep one copy of equal functions whose addresses are not taken";
        LD, ["--icf=none"], [] => Link(LinkKey::FoldCode(false)), "Keep every copy";
        LD, ["--print-gc-sections"], [] => Link(LinkKey::PrintGcSections(true)), "List the sections that --gc-sections drops";
        LD, ["--no-print-gc-sections"], [] => Link(LinkKey::PrintGcSections(false)), "Cancel --print-gc-sections";
        LD, ["--strip-debug"], ["-S"] => Link(LinkKey::StripDebug), "Leave out debugging sections";
        LD, ["--whole-archive"], [] => Link(LinkKey::WholeArchive(true)), "Link every member of the archives that follow";
        LD, ["--no-whole-archive"], [] => Link(LinkKey::WholeArchive(false)), "Link only the members that are needed (default)";
        LD, ["--defsym=<name=value>"], [] => Link(LinkKey::Define), "Define a symbol by an expression";
        LD, ["--Map=<file>"], ["-Map <file>", "-Map=<file>"] => Link(LinkKey::MapFile), "Write where every section and symbol went";
        LD, ["--print-map"], ["-M"] => Link(LinkKey::PrintMap), "As -Map, to standard output";
        LD, ["--trace"], ["-t"] => Link(LinkKey::Trace), "List the files that the link reads";
        LD, ["--print-memory-usage"], [] => Link(LinkKey::PrintMemoryUsage), "Print how full the script's memory regions are";
        LD, ["--build-id", "--build-id=sha1", "--build-id=fast", "--build-id=tree"], [] => Link(LinkKey::BuildId(true)), "Add a note with 20 bytes of the ELF file's SHA-256";
        LD, ["--build-id=none"], [] => Link(LinkKey::BuildId(false)), "Add none (default)";
        LD, ["--out-implib=<file>"], [] => Link(LinkKey::ImportLibrary), "Arm: write the addresses of the secure gateways to this object";
        CC_LD, [], ["-z <keyword>"] => Link(LinkKey::Keyword), "execstack, noexecstack, defs, undefs, now, lazy, relro, norelro, nodelete or origin; text, separate-code and page sizes of up to 4096 change nothing";
        CC_LD, ["--embx"], [] => Link(LinkKey::Embx), "Write an EMBX image";
        CC_LD, ["--cap=<name>"], [] => Link(LinkKey::Capability), "Declare a capability in the EMBX image";
        CC, ["--no-start-files"], ["-nostartfiles"] => Command(CommandKey::NoStartFiles), "Leave out the built-in start-up code";
        CC, ["--no-default-libs"], ["-nodefaultlibs"] => Command(CommandKey::NoDefaultLibraries), "Leave out the built-in library, unless -lc or the like asks for it";
        CC, ["--no-stdlib"], ["-nostdlib"] => Command(CommandKey::NoStandardLibraries), "As -nostartfiles -nodefaultlibs";
        CC, ["--linker-arg=<word>"], ["-Xlinker <word>"] => Key::LinkerWord, "Pass one word to the linker";
        CC, [], ["-Wl,<words>"] => Key::LinkerWords, "Pass words, separated by commas, to the linker";
    }
    "Other C libraries, and shared libraries" {
        CC, ["--libc=<name>"], [] => Compile(CompileKey::Libc), "Use the built-in C library (embcc, the default), the one that is installed (system), or picolibc; auto takes the installed one for a chip that the built-in one does not know";
        CC, [], ["--specs=picolibc.specs", "-specs=picolibc.specs"] => Compile(CompileKey::Picolibc), "As --libc=picolibc";
        CC, ["--crt0=<name>"], [] => Command(CommandKey::StartFile), "Start with that library's crt0-NAME.o";
        CC, ["--oslib=<name>"], [] => Link(LinkKey::Library), "Link the system calls in libNAME.a, as -l does";
        CC, ["--sysroot=<folder>"], ["-isysroot <folder>"] => Compile(CompileKey::Sysroot), "Use the C library or the SDK in this folder";
        CC, ["--static"], ["-static"] => Command(CommandKey::Static), "Use no shared library, as the built-in library never does";
        CC_LD, ["--shared"], ["-shared"] => Link(LinkKey::Loading(Loading::Shared)), "Make a shared library";
        CC_LD, ["--pie"], ["-pie"] => Link(LinkKey::Loading(Loading::PositionIndependent)), "Make a program that may be loaded anywhere; the default with --libc=system";
        CC_LD, ["--no-pie"], ["-no-pie"] => Link(LinkKey::NoPie), "Make a program for a fixed address";
        LD, ["--static"], ["-Bstatic", "-static"] => Link(LinkKey::OnlyStatic(true)), "Let later -l options find only archives";
        LD, [], ["-Bdynamic"] => Link(LinkKey::OnlyStatic(false)), "Let them find shared libraries too (default)";
        LD, [], ["--as-needed"] => Link(LinkKey::AsNeeded(true)), "Leave out later shared libraries that nothing uses";
        LD, [], ["--no-as-needed"] => Link(LinkKey::AsNeeded(false)), "Have every one loaded (default)";
        LD, [], ["--push-state"] => Link(LinkKey::PushState), "Remember -Bstatic, --as-needed and --whole-archive";
        LD, [], ["--pop-state"] => Link(LinkKey::PopState), "Go back to what was remembered";
        LD, [], ["-soname <name>", "-soname=<name>", "--soname=<name>", "-h <name>"] => Link(LinkKey::Dynamic(DynamicKey::OwnName)), "Name the library for its users";
        LD, [], ["-rpath <folder>", "-rpath=<folder>", "--rpath=<folder>"] => Link(LinkKey::Dynamic(DynamicKey::RunPath)), "Have the loader search here for libraries";
        LD, [], ["--enable-new-dtags"] => Link(LinkKey::Dynamic(DynamicKey::SharesRunPaths(false))), "Write those folders as DT_RUNPATH (default)";
        LD, [], ["--disable-new-dtags"] => Link(LinkKey::Dynamic(DynamicKey::SharesRunPaths(true))), "Write them as DT_RPATH";
        LD, [], ["--dynamic-linker=<file>", "-dynamic-linker <file>"] => Link(LinkKey::Dynamic(DynamicKey::Interpreter)), "Have this loader start the program";
        LD, [], ["--no-dynamic-linker"] => Link(LinkKey::Dynamic(DynamicKey::NoInterpreter)), "Name no loader: the program relocates itself";
        LD, [], ["--version-script=<file>", "-version-script <file>", "-version-script=<file>"] => Link(LinkKey::Dynamic(DynamicKey::VersionScript)), "Choose the symbols that are offered, and their versions";
        LD, [], ["--default-symver"] => Link(LinkKey::Dynamic(DynamicKey::DefaultVersion)), "Give the symbols that have no version the name of -soname as theirs";
        CC_LD, [], ["-rdynamic", "-export-dynamic", "--export-dynamic"] => Link(LinkKey::Dynamic(DynamicKey::ExportsAll(true))), "Offer all of a program's symbols to libraries";
        LD, [], ["-E"] => Link(LinkKey::Dynamic(DynamicKey::ExportsAll(true))), "As --export-dynamic";
        LD, [], ["--no-export-dynamic"] => Link(LinkKey::Dynamic(DynamicKey::ExportsAll(false))), "Offer those that the linked libraries name (default)";
        LD, [], ["--export-dynamic-symbol=<name>"] => Link(LinkKey::Dynamic(DynamicKey::Export)), "Offer the symbols so named too";
        LD, [], ["--exclude-libs=<names>"] => Link(LinkKey::Dynamic(DynamicKey::PrivateArchives)), "Offer nothing from these archives, or from ALL";
        LD, [], ["-Bsymbolic"] => Link(LinkKey::Dynamic(DynamicKey::SelfBinding(SelfBinding::All))), "Bind a library's references to its own definitions";
        LD, [], ["-Bsymbolic-functions"] => Link(LinkKey::Dynamic(DynamicKey::SelfBinding(SelfBinding::Functions))), "The same, for functions alone";
        LD, [], ["--no-undefined", "--unresolved-symbols=report-all"] => Link(LinkKey::Dynamic(DynamicKey::ForbidsUndefined)), "As -z defs: a library must find every symbol when it is linked";
        LD, [], ["--no-allow-shlib-undefined"] => Link(LinkKey::Dynamic(DynamicKey::ChecksLibraries(true))), "What the linked libraries leave undefined must be found (default for a program)";
        LD, [], ["--allow-shlib-undefined"] => Link(LinkKey::Dynamic(DynamicKey::ChecksLibraries(false))), "It need not be (default for a library)";
    }
    "Images for flash" {
        PACK, ["--format=<name>"], ["-O <name>"] => Pack(PackKey::Format), "Write bin, hex, srec or uf2; by default, what the output's suffix says";
        CC_LD_PACK, ["--fill=<byte>"], ["--gap-fill=<byte>"] => Pack(PackKey::Fill), "Fill gaps with this byte, not 0, and in every format";
        CC_LD_PACK, ["--pad-to=<address>"], [] => Pack(PackKey::PadTo), "Fill up to this address";
        CC_LD_PACK, ["--crc32=<symbol>"], [] => Pack(PackKey::StoreCrc), "Store in the four bytes at this symbol the CRC-32 of all the others";
        CC_LD_PACK, ["--append-crc32"], [] => Pack(PackKey::AppendCrc), "End the image with its CRC-32";
        CC_LD_PACK, ["--uf2-family=<id>"], [] => Pack(PackKey::Family), "Mark a UF2 image as for this family, by number or by a name such as rp2040";
        PACK, ["--only-section=<name>"], ["-j <name>"] => Pack(PackKey::Only), "Take only the sections so named; wildcards are allowed";
        PACK, ["--remove-section=<name>"], ["-R <name>"] => Pack(PackKey::Remove), "Leave out this section";
    }
    "Reports on a program" {
        MAP, ["--top=<count>"], [] => Map(MapKey::Top), "List this many of the largest, or all";
        MAP, ["--why=<symbol>"], [] => Map(MapKey::Why), "Show the chain of references that keeps this symbol";
        MAP, ["--diff=<image>"], [] => Map(MapKey::Diff), "Show what has changed since this older image";
        MAP, ["--html=<file>"], [] => Map(MapKey::Page), "Write a treemap as one self-contained page";
        MAP, ["--map=<file>"], [] => Map(MapKey::LinkMap), "Take regions and files from the map of GNU ld, for an image that it linked";
        MAP, ["--region=<name:origin:length>"], [] => Map(MapKey::Region), "Measure this memory too";
        MAP, ["--max-flash=<size>"], [] => Map(MapKey::MostFlash), "Fail if more bytes are stored";
        MAP, ["--max-ram=<size>"], [] => Map(MapKey::MostRam), "Fail if variables take more bytes";
        MAP, ["--max-region=<name=size>"], [] => Map(MapKey::MostInRegion), "Fail if more of a region is used; the size may be a percentage";
        CC_LD, ["--stack-report"], [] => Stack(StackKey::Report), "Print the worst-case depth of the stack, of an image or of what is linked";
        CC_LD, ["--stack-limit=<size>"], [] => Stack(StackKey::Limit), "Fail if the stack can be deeper, or has no bound";
        CC_LD, ["--stack-entry=<functions>"], [] => Stack(StackKey::Entry), "These start a stack too, as threads do";
        CC_LD, ["--stack-handler=<functions>"], [] => Stack(StackKey::Handler), "These are interrupt handlers too";
        CC_LD, ["--stack-ignore=<functions>"], [] => Stack(StackKey::Ignore), "These never run on this stack, although their addresses are taken";
        CC_LD, ["--stack-nesting=<count>"], [] => Stack(StackKey::Nesting), "At most this many handlers are active at once; the default is all";
        CC_LD, ["--stack-assume=<function=size>"], [] => Stack(StackKey::Assume), "It takes at most this much, with all that it calls";
        CC_LD, ["--stack-calls=<caller=callees>"], [] => Stack(StackKey::Calls), "Its indirect calls reach only these functions";
        DBG, ["--return-addresses"], [] => Key::ReturnAddresses, "The addresses follow calls, as in a backtrace";
        REPORTERS, ["--json"], [] => Stack(StackKey::Json), "Print the report on memory, the stack or addresses as JSON";
    }
    "Reproducible builds" {
        WRITERS, ["--record=<file>"], [] => Key::Record, "Write a record of this command, for embcc verify";
        CC, ["--prefix-map=<old=new>"], ["-ffile-prefix-map=<old=new>"] => Compile(CompileKey::PrefixMap { macros: true, debug: true }), "Replace this start of any path that goes into the compiled code";
        CC, ["--macro-prefix-map=<old=new>"], ["-fmacro-prefix-map=<old=new>"] => Compile(CompileKey::PrefixMap { macros: true, debug: false }), "Replace this start of the paths in __FILE__ and __BASE_FILE__";
        CC, ["--debug-prefix-map=<old=new>"], ["-fdebug-prefix-map=<old=new>"] => Compile(CompileKey::PrefixMap { macros: false, debug: true }), "Replace this start of the paths in debug information";
        CC, [], ["-fprofile-prefix-map=<old=new>"] => Ignored, "Nothing to replace: no profile information is written";
        VERIFY, ["--prefix-map=<old=new>"], [] => Key::MovedFolder, "Look under the new start for the record's paths that have the old one";
    }
    "Accepted and ignored" {
        LD, [], ["-nostdlib", "-O<level>"] => Ignored, "These change nothing";
        LD, [], ["-rpath-link <folder>", "-rpath-link=<folder>", "--undefined-version", "--no-undefined-version"] => Ignored, "The libraries that libraries need are not read, and a version script may name what is missing";
        LD, [], ["--hash-style=<style>", "--eh-frame-hdr"] => Ignored, "A dynamic file always has both hash tables, and an index for unwinding";
        CC, [], ["-static-libgcc", "-shared-libgcc"] => Ignored, "The runtime is always linked in";
        CC, ["--wrap-overflow"], ["-fwrapv", "-fno-wrapv", "-fstrict-overflow", "-fno-strict-overflow"] => Ignored, "Signed overflow always wraps";
        CC, ["--strict-aliasing", "--no-strict-aliasing"], ["-fstrict-aliasing", "-fno-strict-aliasing"] => Ignored, "Types never decide what may alias";
        CC, [], ["-fdelete-null-pointer-checks", "-fno-delete-null-pointer-checks"] => Ignored, "Address 0 may always be read";
        CC, [], ["-mno-mmx", "-mno-3dnow", "-mno-sse3", "-mno-ssse3", "-mno-sse4", "-mno-avx", "-mno-avx2", "-mno-fp-ret-in-387", "-mfpmath=sse"] => Ignored, "Generated code uses nothing beyond SSE2 and the x87";
        CC, [], ["-mfp16-format=ieee", "-fexcess-precision=16"] => Ignored, "The 16-bit floats are IEEE's, and each operation on them is rounded";
        CC, [], ["-falign-<what>", "-fno-align-<what>", "-fconserve-stack", "-fno-reorder-blocks", "-fno-partial-inlining", "-fno-inline-small-functions", "-fno-split-wide-types", "-mstrict-X", "-fno-tree-<pass>", "-fno-ipa-<pass>"] => Ignored, "These tune passes that only GCC has";
        CC, ["--no-red-zone"], ["-mno-red-zone", "-mred-zone"] => Ignored, "Nothing is ever kept below the stack pointer";
        CC, ["--fast-math", "--no-math-errno", "--fp-contract=<mode>"], ["-ffast-math", "-fno-fast-math", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=<mode>"] => Ignored, "Floating point is always computed as written";
        CC, ["--unroll", "--no-unroll", "--tune=<cpu>"], ["-funroll-loops", "-fno-unroll-loops", "-mtune=<cpu>", "-moutline-atomics", "-mno-outline-atomics", "-momit-leaf-frame-pointer"] => Ignored, "These are hints about speed";
        CC, [], ["-ffat-lto-objects", "-fno-fat-lto-objects", "-fuse-linker-plugin", "-flto-partition=<kind>"] => Ignored, "Objects always have machine code, and the program is one partition";
        CC, [], ["-fno-stack-clash-protection", "-fcf-protection=none", "-fno-ident"] => Ignored, "These turn off what is never on";
        CC, [], ["-fmessage-length=<width>", "-fdiagnostics-show-option", "-fno-diagnostics-show-caret", "-ftrack-macro-expansion=<level>"] => Ignored, "These only shape diagnostics";
        CC, [], ["-pipe", "--specs=nano.specs", "--specs=nosys.specs", "-specs=nano.specs", "-specs=nosys.specs"] => Ignored, "There is one process and one C library";
        CC, ["--endian=little"], ["-mlittle-endian", "-mthumb-interwork", "-mno-thumb-interwork", "-mno-long-calls", "-mbranch-protection=none", "-mno-omit-leaf-frame-pointer", "-misa-spec=2.2"] => Ignored, "These ask for what always holds";
        CC, [], ["-mslow-flash-data", "-msmall-data-limit=<bytes>", "-mexplicit-relocs", "-mno-explicit-relocs", "-fmerge-constants", "-fno-move-loop-invariants"] => Ignored, "These are hints about the shape of code";
        CC, [], ["-fstrict-volatile-bitfields"] => Ignored, "A volatile bit-field is always accessed at the width of its type";
        CC, [], ["-finput-charset=UTF-8", "-finput-charset=utf-8", "-fexec-charset=UTF-8", "-fexec-charset=utf-8", "-masm=att"] => Ignored, "These are the defaults";
        CC, [], ["-C", "-CC", "-fverbose-asm", "-frecord-gcc-switches", "-gz", "-gz=<method>"] => Ignored, "Output has no comments, no copy of the command and no compression";
        CC, [], ["--param <name=value>", "--param=<name=value>", "-fstrict-flex-arrays", "-fstrict-flex-arrays=<level>"] => Ignored, "These tune or permit optimizations that only GCC has";
        CC, [], ["-frandom-seed=<text>"] => Ignored, "Nothing is random";
        CC, [], ["-fno-rtti", "-fno-threadsafe-statics", "-fno-use-cxa-atexit", "-Qunused-arguments"] => Ignored, "These mean nothing for C";
        CC, ["--stack-info"], [] => Ignored, "Every object describes its frames and calls";
        CC, [], ["-fcyclomatic-complexity", "-fcallgraph-info", "-fcallgraph-info=<parts>"] => Ignored, "No report of complexity or of calls is written; see --stack-report";
        LD, ["--cref", "--warn-common", "--warn-section-align", "--no-warn-rwx-segments", "--no-warn-mismatch", "--no-wchar-size-warning", "--no-enum-size-warning", "--check-sections"], [] => Ignored, "These only shape diagnostics and the map";
        AR, [], ["--plugin=<file>"] => Ignored, "Every object has its own symbols";
        LD, [], ["-m <emulation>", "-EL"] => Ignored, "The inputs say which machine a link is for";
        LD, [], ["-plugin <file>", "-plugin-opt=<text>"] => Ignored, "An object without machine code is refused";
        CC, [], ["-fuse-ld=<name>"] => Ignored, "embcc starts no other program";
        LD, ["--sort-common", "--sort-common=<order>", "--sort-section=alignment", "--nmagic"], ["-n"] => Ignored, "These only save padding";
        LD, ["--cmse-implib"], [] => Ignored, "An import library always lists the secure gateways";
        PACK, ["--strip-all"], ["-S"] => Ignored, "An image has no symbols";
        LD, ["--start-group", "--end-group"], ["-(", "-)"] => Ignored, "The order of archives never matters";
    }
    "Refused" {
        CC_LD, [], ["-static-pie"] => Refused, "a static program has a fixed address; use -static or -pie";
        LD, ["--in-implib=<file>"], [] => Refused, "gateways cannot be kept at the addresses of an earlier import library";
        LD, [], ["-q", "--emit-relocs"] => Refused, "a program keeps no relocations; use -r or -pie";
        LD, [], ["--unique", "--unique=<section>"] => Refused, "name the sections in a linker script";
        LD, ["--sort-section=name"], [] => Refused, "use SORT in a linker script";
        LD, ["--just-symbols=<file>"], [] => Refused, "use --defsym, or assignments in a linker script";
        LD, [], ["-Ttext-segment <address>", "-Trodata-segment <address>"] => Refused, "use -Ttext, -Tdata or a linker script";
        LD, [], ["-Tstack <address>", "-Tstack=<address>"] => Refused, "only the start-up code that embcc links sets a stack; use --defsym with your own";
        CC, [], ["-emit-llvm"] => Refused, "EmbCC has an IR of its own";
        CC, ["--sanitize=<list>", "--coverage"], ["-fsanitize=<list>", "-fprofile-<kind>", "-pg", "-finstrument-functions"] => Refused, "instrumentation is not supported";
        PACK, ["--manifest=<file>"], [] => Refused, "no manifest is written";
        CC, ["--endian=big"], ["-mbig-endian"] => Refused, "every target is little-endian";
        CC, [], ["-m32", "-mx32"] => Refused, "32-bit x86 code is not supported";
        CC, [], ["-mlong-calls", "-mpure-code"] => Refused, "calls and constants have only their usual forms";
        CC, [], ["--specs=rdimon.specs", "-specs=rdimon.specs"] => Refused, "there is no semihosting library; use --board, or define _write";
        CC, [], ["--specs=<file>", "-specs <file>"] => Refused, "spec files are not read, but for --specs=nano.specs, nosys.specs and picolibc.specs; another C library takes --sysroot";
        CC, [], ["-I-"] => Refused, "it is obsolete; use -iquote";
        CC, [], ["-traditional", "-traditional-cpp", "-fdirectives-only"] => Refused, "the preprocessor follows ISO C, whole";
        CC, [], ["-finput-charset=<name>", "-fexec-charset=<name>"] => Refused, "the bytes of a source go into its strings as they are";
        CC, [], ["-fstack-clash-protection", "-fcf-protection", "-fcf-protection=<kind>", "-ftrivial-auto-var-init=<value>", "-fzero-call-used-regs=<which>", "-ftrapv"] => Refused, "the only hardening is -fstack-protector";
        CC, [], ["-fopenmp"] => Refused, "there is no OpenMP";
        CC, [], ["-masm=intel"] => Refused, "inline assembly has AT&T's syntax; .asm files have NASM's";
        CC, [], ["-gsplit-dwarf"] => Refused, "debug information stays in the object; use objcopy --only-keep-debug";
    }
};
