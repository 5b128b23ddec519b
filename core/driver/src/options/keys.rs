//! What options mean, apart from how they are spelt.

use embcc_base::OptLevel;
use embcc_c::{Inlining, StackProtection};
use embcc_link::{Loading, OrphanHandling, SelfBinding};
use embcc_targets::Independence;

/// The meaning of a row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Help,
    Version,
    Completions,
    HelpWarnings,
    Explain,
    /// Accepted, because it cannot change what the output means.
    Ignored,
    /// Known and not supported; the row's text says why.
    Refused,
    Output,
    Record,
    Command(CommandKey),
    Compile(CompileKey),
    Inspect(InspectKey),
    Machine(MachineKey),
    Warning(WarningKey),
    Dependency(DependencyKey),
    Link(LinkKey),
    Pack(PackKey),
    Map(MapKey),
    Stack(StackKey),
    /// `embdbg` is given the addresses that follow calls.
    ReturnAddresses,
    List(super::ListKey),
    Edit(super::EditKey),
    Dump(super::DumpKey),
    /// One word for the linker's own command line.
    LinkerWord,
    /// Several, separated by commas.
    LinkerWords,
    /// Words for the preprocessor, likewise.
    PreprocessorWords,
    PreprocessorWord,
    /// Words for the assembler, separated by commas.
    AssemblerWords,
    /// `embar`'s operation and modifiers, written with a dash.
    ArchiveLetters,
    /// What `embas` makes.
    AssembledFormat,
    Quiet,
    ParentCapability,
    /// Where `verify` finds the files of a record.
    MovedFolder,
}

/// The last stage that `embcc` runs. Given two, the earlier wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Preprocess,
    Check,
    Inspect,
    Assembly,
    Object,
    #[default]
    Link,
}

/// Options that say what `embcc` is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandKey {
    StopAfter(Stage),
    Language,
    NoLineMarkers,
    DumpMacros,
    Ask(Query),
    Verbose,
    KeepStages,
    Threads,
    ToolFolder,
    /// With the level, unless that is the value or is not stated.
    Debug(Option<u8>),
    DwarfVersion,
    UnwindTables(bool),
    Exceptions(bool),
    Colour(Option<bool>),
    Json(bool),
    ListEdits,
    Fix,
    NoStandardLibraries,
    NoStartFiles,
    StartFile,
    Static,
    NoDefaultLibraries,
}

/// A question about the toolchain, whose answer is all that the command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Target,
    Macros,
    MajorVersion,
    FullVersion,
    Program,
    File,
    Runtime,
    SearchFolders,
    Sysroot,
    Multiarch,
    Variant,
    BoardOptions,
    /// One whose answer is always this.
    Fixed(&'static str),
}

/// Options that say how a source is translated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompileKey {
    Target,
    Jobs,
    Define,
    Undefine,
    IncludeFolder,
    QuoteFolder,
    SystemFolder,
    LateFolder,
    EmbedFolder,
    IncludeFile,
    MacroFile,
    OnlyStandardMacros,
    KeepDefinitions,
    GeneratedHeaders,
    NoStandardIncludes,
    Libc,
    Picolibc,
    PrefixMap { macros: bool, debug: bool },
    Standard,
    Ansi,
    Freestanding(bool),
    Builtins(bool),
    NoBuiltin,
    Common(bool),
    SignedChar(bool),
    ShortEnums(bool),
    ShortWideCharacters(bool),
    SingleConstants(bool),
    UnsignedBitFields(bool),
    Gnu89Inline(bool),
    Visibility,
    Stubs(bool),
    Sysroot,
    MicrosoftLayout(bool),
    MicrosoftExtensions(bool),
    Interposition(bool),
    ThreadModel,
    PackRecords,
    StorageOrder,
    Inlining(Inlining),
    JumpTables(bool),
    TailCalls(bool),
    FixedRegister,
    Trigraphs,
    Level(OptLevel),
    Smallest,
    NoPass,
    FunctionSections(bool),
    StackUsage,
    Protect(StackProtection),
    DataSections(bool),
    BothSections,
    WholeProgram(bool),
    FramePointer(bool),
    FunctionAlignment,
}

/// Options that ask what the compiler did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InspectKey {
    Remarks,
    TimeReport,
    Only,
    After,
    SystemHeaders,
}

/// Options that pick a processor and an ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MachineKey {
    Board,
    Cpu,
    Mcu,
    Architecture,
    Abi,
    Fpu,
    FloatAbi,
    NamedFloatAbi(&'static str),
    CodeModel,
    OldestMacos,
    Independence(Option<Independence>),
    Thumb(bool),
    UnalignedAccess(bool),
    SaveRestore(bool),
    Relax(bool),
    Cmse,
    Sse(bool),
    X87(bool),
    GeneralRegistersOnly,
    SixtyFourBits,
}

/// Options that choose warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WarningKey {
    Silence,
    Enable(bool),
    AllAreErrors(bool),
    IsError(bool),
    InSystemHeaders(bool),
    FatalErrors(bool),
    /// As `Enable` of this name.
    Named(&'static str),
    /// As `IsError` of this name.
    NamedError(&'static str),
    PedanticErrors,
    MaxErrors,
}

/// Which headers a make rule lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listed {
    AllHeaders,
    UserHeaders,
}

/// Options that ask for make rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DependencyKey {
    Only(Listed),
    Also(Listed),
    AlsoToFile(Listed),
    File,
    Target,
    QuotedTarget,
    Phony,
}

/// The linker's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKey {
    Entry,
    Undefined,
    Script,
    LibraryFolder,
    Library,
    Strip,
    GcSections(bool),
    TextAddress,
    DataAddress,
    ZerosAddress,
    SectionAddress,
    StackAddress,
    LoadOffset,
    StoredLimit,
    Orphans(OrphanHandling),
    Wrap,
    Relocatable,
    Embx,
    Capability,
    WholeArchive(bool),
    Define,
    StripDebug,
    PrintGcSections(bool),
    ForSize,
    FoldCode(bool),
    ImportLibrary,
    Relax(bool),
    MapFile,
    PrintMap,
    Trace,
    Doctor,
    ShowVersion,
    FatalWarnings(bool),
    PrintMemoryUsage,
    Loading(Loading),
    NoPie,
    OnlyStatic(bool),
    AsNeeded(bool),
    BuildId(bool),
    PushState,
    PopState,
    Dynamic(DynamicKey),
    /// `-z`.
    Keyword,
}

/// Options that matter only to a loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DynamicKey {
    Interpreter,
    NoInterpreter,
    OwnName,
    RunPath,
    SharesRunPaths(bool),
    VersionScript,
    DefaultVersion,
    ExportsAll(bool),
    Export,
    PrivateArchives,
    SelfBinding(SelfBinding),
    ForbidsUndefined,
    ChecksLibraries(bool),
}

/// Options that shape an image for flash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PackKey {
    Format,
    Fill,
    PadTo,
    StoreCrc,
    AppendCrc,
    Family,
    Only,
    Remove,
}

/// The options of `embmap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MapKey {
    Top,
    Why,
    Diff,
    Page,
    LinkMap,
    Region,
    MostFlash,
    MostRam,
    MostInRegion,
}

/// Options for the bound on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackKey {
    Report,
    /// Also for the other reports.
    Json,
    Limit,
    Entry,
    Handler,
    Ignore,
    Nesting,
    Assume,
    Calls,
}
