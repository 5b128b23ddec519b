//! The one table of GNU attributes: what each does, what it may stand on, and whether it takes arguments.
//!
//! An attribute is honoured, harmless because it cannot change what a correct program does, or refused because
//! it can.

use embcc_ir::Convention;
use embcc_pp::{Options, bare_name};
use embcc_targets::ObjectFormat;

use super::placement::Subject;
use crate::parse::conventions::ConventionAttribute;
use crate::unit::GlobalFlags;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attribute {
    Flags(GlobalFlags),
    Alias,
    Aligned,
    Cleanup,
    Complaint {
        is_error: bool,
    },
    Constructor,
    Convention(ConventionAttribute),
    Copy,
    Destructor,
    /// `ifunc`.
    Indirect,
    Interrupt,
    Mode,
    NoInit,
    Optimize,
    Packed,
    /// It exists only where code has an address space of its own.
    OfProgramSpace(GlobalFlags),
    Section,
    StorageOrder,
    Target,
    ThreadModel,
    TransparentUnion,
    VectorSize,
    /// `symver`.
    Version,
    Visibility,
    WeakReference,
    /// It means something only to the linker of Windows.
    Windows(GlobalFlags),
    MicrosoftLayout(bool),
    Harmless,
    Unsupported,
}

/// Whether an attribute has anything in parentheses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arguments {
    Never,
    Maybe,
    Always,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub attribute: Attribute,
    pub subjects: Subject,
    pub arguments: Arguments,
}

const FUNCTION: Subject = Subject::FUNCTION;
/// A function, or a pointer to one.
const CALLEE: Subject = FUNCTION.union(Subject::FUNCTION_POINTER);
/// Anything that has the type of a function.
const SIGNATURE: Subject = CALLEE.union(Subject::FUNCTION_TYPEDEF);
const SYMBOL: Subject = FUNCTION.union(Subject::STATIC);
const VARIABLE: Subject = Subject::STATIC.union(Subject::AUTOMATIC);
/// What is declared with a type, or is one that has no members.
const TYPED: Subject = Subject::NAME.difference(Subject::ENUMERATOR).union(FUNCTION).union(Subject::OTHER);
/// Anything that is there. An attribute that has this may be checked where it is applied.
const ANY: Subject = Subject::NOTHING.complement();

#[rustfmt::skip]
pub(super) fn row_named(name: &[u8]) -> Option<Row> {
    use Arguments::{Always, Maybe, Never};
    use Attribute::{Flags, Harmless, OfProgramSpace, Windows};
    let convention = Attribute::Convention;
    let (attribute, subjects, arguments) = match bare_name(name) {
        b"alias" => (Attribute::Alias, SYMBOL, Always),
        b"aligned" => (Attribute::Aligned, (TYPED | Subject::TAG) - Subject::PARAMETER, Maybe),
        b"always_inline" => (Flags(GlobalFlags::ALWAYS_INLINE), FUNCTION, Never),
        b"cleanup" => (Attribute::Cleanup, Subject::AUTOMATIC, Always),
        b"cmse_nonsecure_call" => (convention(ConventionAttribute::NonSecureCall), TYPED, Never),
        b"cmse_nonsecure_entry" => (convention(ConventionAttribute::NonSecureEntry), FUNCTION, Never),
        b"cold" => (Flags(GlobalFlags::COLD), FUNCTION | Subject::LABEL, Never),
        b"common" => (Flags(GlobalFlags::COMMON), VARIABLE, Never),
        b"const" | b"__const" => (Flags(GlobalFlags::CONST), CALLEE, Never),
        b"constructor" => (Attribute::Constructor, FUNCTION, Maybe),
        b"copy" => (Attribute::Copy, ANY, Always),
        b"destructor" => (Attribute::Destructor, FUNCTION, Maybe),
        b"dllexport" => (Windows(GlobalFlags::EXPORTED), ANY, Never),
        b"dllimport" => (Windows(GlobalFlags::IMPORTED), ANY, Never),
        b"error" => (Attribute::Complaint { is_error: true }, FUNCTION, Always),
        b"flatten" => (Flags(GlobalFlags::FLATTEN), FUNCTION, Never),
        b"gcc_struct" => (Attribute::MicrosoftLayout(false), Subject::RECORD, Never),
        b"gnu_inline" => (Flags(GlobalFlags::GNU_INLINE), FUNCTION, Never),
        b"ifunc" => (Attribute::Indirect, FUNCTION, Always),
        b"interrupt" | b"isr" => (Attribute::Interrupt, CALLEE, Maybe),
        b"mode" => (Attribute::Mode, TYPED | Subject::ENUMERATION, Always),
        b"ms_abi" => (convention(ConventionAttribute::Foreign(Convention::MICROSOFT)), TYPED, Never),
        b"ms_struct" => (Attribute::MicrosoftLayout(true), Subject::RECORD, Never),
        b"naked" => (Flags(GlobalFlags::NAKED | GlobalFlags::NO_INLINE | GlobalFlags::NO_IPA), FUNCTION, Never),
        b"no_stack_protector" => (Flags(GlobalFlags::UNPROTECTED), FUNCTION, Never),
        b"nocommon" => (Flags(GlobalFlags::NO_COMMON), VARIABLE, Never),
        b"noinit" => (Attribute::NoInit, Subject::STATIC, Never),
        b"noinline" => (Flags(GlobalFlags::NO_INLINE), FUNCTION, Never),
        b"noipa" => (Flags(GlobalFlags::NO_INLINE | GlobalFlags::NO_IPA), FUNCTION, Never),
        b"noreturn" => (Flags(GlobalFlags::NO_RETURN), CALLEE, Never),
        b"optimize" => (Attribute::Optimize, FUNCTION, Always),
        // They allow a function to save no registers.
        b"OS_main" | b"OS_task" => (OfProgramSpace(GlobalFlags::empty()), SIGNATURE, Never),
        b"packed" => (Attribute::Packed, Subject::TAG | Subject::MEMBER, Never),
        b"pcs" => (convention(ConventionAttribute::Pcs), TYPED, Always),
        b"progmem" => (OfProgramSpace(GlobalFlags::PROGRAM_MEMORY), ANY, Never),
        b"pure" => (Flags(GlobalFlags::PURE), FUNCTION, Never),
        b"retain" => (Flags(GlobalFlags::RETAIN | GlobalFlags::USED), SYMBOL, Never),
        b"returns_twice" => (Flags(GlobalFlags::RETURNS_TWICE), FUNCTION, Never),
        b"scalar_storage_order" => (Attribute::StorageOrder, TYPED | Subject::RECORD, Always),
        b"section" => (Attribute::Section, SYMBOL, Always),
        b"selectany" => (Windows(GlobalFlags::PICK_ANY), ANY, Never),
        b"signal" => (OfProgramSpace(GlobalFlags::INTERRUPT | GlobalFlags::SIGNAL), FUNCTION, Never),
        b"stack_protect" => (Flags(GlobalFlags::PROTECTED), FUNCTION, Never),
        b"symver" => (Attribute::Version, SYMBOL, Always),
        b"sysv_abi" => (convention(ConventionAttribute::Foreign(Convention::SYSTEM_V)), TYPED, Never),
        b"target" => (Attribute::Target, FUNCTION, Always),
        b"tls_model" => (Attribute::ThreadModel, Subject::THREAD_LOCAL, Always),
        b"transparent_union" => (Attribute::TransparentUnion, Subject::RECORD | Subject::TYPEDEF, Never),
        b"unused" => (Flags(GlobalFlags::UNUSED), ANY, Never),
        b"used" => (Flags(GlobalFlags::USED), SYMBOL | Subject::TYPEDEF, Never),
        b"vector_size" => (Attribute::VectorSize, TYPED, Always),
        b"visibility" => (Attribute::Visibility, Subject::PUBLIC, Always),
        b"warning" => (Attribute::Complaint { is_error: false }, FUNCTION, Always),
        b"weak" | b"weak_import" => (Flags(GlobalFlags::WEAK), SYMBOL, Never),
        b"weakref" => (Attribute::WeakReference, SYMBOL, Maybe),

        b"artificial" | b"leaf" | b"no_icf" | b"no_instrument_function" | b"no_profile_instrument_function"
        | b"no_sanitize_address" | b"no_sanitize_thread" | b"no_sanitize_undefined" | b"no_split_stack"
        | b"no_stack_limit" | b"noclone" | b"noplt" | b"nothrow" => (Harmless, FUNCTION, Never),
        b"access" | b"fd_arg" | b"fd_arg_read" | b"fd_arg_write" | b"format" => (Harmless, SIGNATURE, Always),
        b"alloc_align" | b"alloc_size" | b"assume_aligned" | b"format_arg" => (Harmless, Subject::RETURNS_POINTER, Always),
        // Only 32-bit x86 tells these apart.
        b"cdecl" | b"fastcall" | b"stdcall" | b"thiscall"
        // The linker's veneers make every call reach.
        | b"long_call" | b"short_call" => (Harmless, SIGNATURE, Never),
        b"counted_by" => (Harmless, Subject::MEMBER, Always),
        b"deprecated" | b"unavailable" => (Harmless, ANY - Subject::LABEL, Maybe),
        b"designated_init" => (Harmless, Subject::RECORD, Never),
        b"externally_visible" => (Harmless, Subject::PUBLIC, Never),
        b"fallthrough" => (Harmless, Subject::NOTHING | Subject::LABEL, Never),
        b"flag_enum" => (Harmless, Subject::ENUMERATION, Never),
        b"hot" => (Harmless, FUNCTION | Subject::LABEL, Never),
        b"malloc" => (Harmless, Subject::RETURNS_POINTER, Maybe),
        b"may_alias" => (Harmless, ANY, Never),
        b"no_reorder" => (Harmless, FUNCTION | VARIABLE, Never),
        b"no_sanitize" => (Harmless, FUNCTION, Always),
        b"nonnull" => (Harmless, SIGNATURE, Maybe),
        b"nonstring" => (Harmless, VARIABLE | Subject::PARAMETER | Subject::MEMBER, Never),
        b"returns_nonnull" => (Harmless, Subject::RETURNS_POINTER, Never),
        b"sentinel" => (Harmless, Subject::VARIADIC, Maybe),
        b"uninitialized" => (Harmless, Subject::AUTOMATIC, Never),
        b"warn_if_not_aligned" => (Harmless, TYPED | Subject::TAG, Maybe),
        b"warn_unused_result" => (Harmless, Subject::RETURNS_VALUE, Never),

        b"address_space" | b"ext_vector_type" | b"force_align_arg_pointer"
        | b"no_caller_saved_registers" | b"overloadable" | b"persistent"
        | b"target_clones" => (Attribute::Unsupported, Subject::all(), Maybe),

        _ => return None,
    };
    Some(Row { attribute, subjects, arguments })
}

/// Answers `__has_attribute`.
pub(crate) fn is_supported(name: &[u8], options: &Options) -> bool {
    let system = options.target.system;
    row_named(name).is_some_and(|row| match row.attribute {
        // A program that asks for `target` goes on to use intrinsics.
        Attribute::Unsupported | Attribute::Target => false,
        Attribute::OfProgramSpace(_) => options.data_model.has_program_space,
        Attribute::Windows(_) => system.object_format == ObjectFormat::Coff,
        Attribute::Version => system.object_format == ObjectFormat::Elf,
        Attribute::Indirect => options.has_indirect_functions,
        _ => true,
    })
}
