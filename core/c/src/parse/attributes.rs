//! GNU attributes: which exist, and what a declaration's lists add up to.
//!
//! An attribute is honoured, ignored because it cannot change what a correct program does, or refused
//! because it can. Few declarations have any, so the sum is boxed.

mod query;

use alloc::boxed::Box;

use embcc_base::{ByteOrder, Name, Position, Span, Warning};
use embcc_pp::{Token, TokenKind};

use super::conventions::ConventionAttribute;
use super::keywords::Keyword;
use super::{Parsed, Parser};
use crate::tree::ExprId;
use crate::types::{Class, Member, Qualifiers, RecordId, Type};
use crate::unit::{DEFAULT_PRIORITY, GlobalFlags, GlobalId, Linkage, SymbolAttributes, Visibility};
use crate::warn::Advice;

/// The greatest alignment that ELF tools agree on.
const LARGEST_ALIGNMENT: i128 = 1 << 28;
/// Vectors are worked on lane by lane, so their length bounds the code for one operator.
const MOST_LANES: u64 = 1024;

/// What attributes, `_Alignas` and an `asm` label say.
#[derive(Clone, Copy, Default)]
pub(super) struct AttributeSet {
    pub flags: GlobalFlags,
    pub symbol: SymbolAttributes,
    pub advice: Advice,
    /// Whether `_Alignas` gave the alignment, which has stricter rules than `aligned`.
    pub has_alignas: bool,
    pub unplaced: super::standard_attributes::Unplaced,
    pub is_packed: bool,
    pub is_transparent: bool,
    /// What `ms_struct` or `gcc_struct` asks for.
    pub microsoft_layout: Option<bool>,
    /// The function that `cleanup` names.
    pub cleanup: Option<ExprId>,
    /// What `scalar_storage_order` asks for.
    pub byte_order: Option<ByteOrder>,
    /// What `pcs` and `cmse_nonsecure_call` ask for, and the last of them.
    pub convention: Option<(embcc_ir::Convention, Token)>,
    pub mode: Option<Token>,
    pub vector_size: Option<(u64, Position)>,
}

impl AttributeSet {
    /// A weak reference is a declaration of its target's symbol. `alias` may name that instead.
    fn refer_weakly(&mut self, target: Option<Name>) {
        self.flags |= GlobalFlags::WEAK_REFERENCE;
        self.symbol.asm_name = target.or(self.symbol.alias.take()).or(self.symbol.asm_name);
    }
}

#[derive(Clone, Default)]
pub(super) struct Attributes(Option<Box<AttributeSet>>);

impl Attributes {
    #[inline]
    pub fn get(&self) -> Option<&AttributeSet> {
        self.0.as_deref()
    }

    #[inline(never)]
    pub fn edit(&mut self) -> &mut AttributeSet {
        self.0.get_or_insert_default()
    }

    #[inline]
    pub fn align(&self) -> Option<u32> {
        self.get()?.symbol.align
    }

    #[inline]
    pub fn is_packed(&self) -> bool {
        self.get().is_some_and(|set| set.is_packed)
    }

    pub fn raise_alignment(&mut self, align: u32) {
        self.edit().symbol.align = self.align().max(Some(align));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attribute {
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
    Interrupt,
    Mode,
    NoInit,
    Optimize,
    Packed,
    OfProgramSpace(GlobalFlags),
    Section,
    StorageOrder,
    ThreadModel,
    TransparentUnion,
    VectorSize,
    Visibility,
    WeakReference,
    /// It means something only to the linker of Windows.
    Windows(GlobalFlags),
    MicrosoftLayout(bool),
    Harmless,
    Unsupported,
}

/// A name without the underscores that guard it against macros.
pub(super) fn bare(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"__").and_then(|rest| rest.strip_suffix(b"__")).unwrap_or(name)
}

#[rustfmt::skip]
fn attribute_named(name: &[u8]) -> Option<Attribute> {
    Some(match bare(name) {
        b"alias" => Attribute::Alias,
        b"aligned" => Attribute::Aligned,
        b"always_inline" => Attribute::Flags(GlobalFlags::ALWAYS_INLINE),
        b"cleanup" => Attribute::Cleanup,
        b"cmse_nonsecure_call" => Attribute::Convention(ConventionAttribute::NonSecureCall),
        b"cmse_nonsecure_entry" => Attribute::Convention(ConventionAttribute::NonSecureEntry),
        b"cold" => Attribute::Flags(GlobalFlags::COLD),
        b"common" => Attribute::Flags(GlobalFlags::COMMON),
        b"const" | b"__const" => Attribute::Flags(GlobalFlags::CONST),
        b"constructor" => Attribute::Constructor,
        b"copy" => Attribute::Copy,
        b"destructor" => Attribute::Destructor,
        b"error" => Attribute::Complaint { is_error: true },
        b"flatten" => Attribute::Flags(GlobalFlags::FLATTEN),
        b"gnu_inline" => Attribute::Flags(GlobalFlags::GNU_INLINE),
        b"interrupt" | b"isr" => Attribute::Interrupt,
        b"mode" => Attribute::Mode,
        b"ms_abi" => Attribute::Convention(ConventionAttribute::Foreign(embcc_ir::Convention::MICROSOFT)),
        b"sysv_abi" => Attribute::Convention(ConventionAttribute::Foreign(embcc_ir::Convention::SYSTEM_V)),
        b"ms_struct" => Attribute::MicrosoftLayout(true),
        b"gcc_struct" => Attribute::MicrosoftLayout(false),
        b"dllexport" => Attribute::Windows(GlobalFlags::EXPORTED),
        b"dllimport" => Attribute::Windows(GlobalFlags::IMPORTED),
        b"selectany" => Attribute::Windows(GlobalFlags::PICK_ANY),
        b"naked" => Attribute::Flags(GlobalFlags::NAKED | GlobalFlags::NO_INLINE | GlobalFlags::NO_IPA),
        b"noinit" => Attribute::NoInit,
        b"nocommon" => Attribute::Flags(GlobalFlags::NO_COMMON),
        b"noinline" => Attribute::Flags(GlobalFlags::NO_INLINE),
        b"noipa" => Attribute::Flags(GlobalFlags::NO_INLINE | GlobalFlags::NO_IPA),
        b"noreturn" => Attribute::Flags(GlobalFlags::NO_RETURN),
        b"optimize" => Attribute::Optimize,
        b"packed" => Attribute::Packed,
        b"pcs" => Attribute::Convention(ConventionAttribute::Pcs),
        b"progmem" => Attribute::OfProgramSpace(GlobalFlags::PROGRAM_MEMORY),
        b"signal" => Attribute::OfProgramSpace(GlobalFlags::INTERRUPT | GlobalFlags::SIGNAL),
        // They allow a function to save no registers.
        b"OS_main" | b"OS_task" => Attribute::OfProgramSpace(GlobalFlags::empty()),
        b"pure" => Attribute::Flags(GlobalFlags::PURE),
        b"retain" => Attribute::Flags(GlobalFlags::RETAIN | GlobalFlags::USED),
        b"returns_twice" => Attribute::Flags(GlobalFlags::RETURNS_TWICE),
        b"scalar_storage_order" => Attribute::StorageOrder,
        b"section" => Attribute::Section,
        b"no_stack_protector" => Attribute::Flags(GlobalFlags::UNPROTECTED),
        b"stack_protect" => Attribute::Flags(GlobalFlags::PROTECTED),
        b"tls_model" => Attribute::ThreadModel,
        b"transparent_union" => Attribute::TransparentUnion,
        b"unused" => Attribute::Flags(GlobalFlags::UNUSED),
        b"used" => Attribute::Flags(GlobalFlags::USED),
        b"vector_size" => Attribute::VectorSize,
        b"visibility" => Attribute::Visibility,
        b"warning" => Attribute::Complaint { is_error: false },
        b"weak" | b"weak_import" => Attribute::Flags(GlobalFlags::WEAK),
        b"weakref" => Attribute::WeakReference,

        b"access" | b"alloc_align" | b"alloc_size" | b"artificial" | b"assume_aligned" | b"cdecl"
        | b"counted_by" | b"deprecated" | b"designated_init" | b"externally_visible"
        | b"fallthrough" | b"fd_arg" | b"fd_arg_read" | b"fd_arg_write" | b"flag_enum"
        | b"format" | b"format_arg" | b"hot" | b"leaf" | b"malloc" | b"may_alias" | b"no_icf"
        | b"no_instrument_function" | b"no_profile_instrument_function" | b"no_reorder" | b"no_sanitize"
        | b"no_sanitize_address" | b"no_sanitize_thread" | b"no_sanitize_undefined" | b"no_split_stack"
        | b"no_stack_limit" | b"noclone" | b"nonnull" | b"nonstring" | b"noplt"
        | b"nothrow" | b"returns_nonnull" | b"sentinel"
        // Only 32-bit x86 tells these apart.
        | b"fastcall" | b"stdcall" | b"thiscall"
        | b"unavailable" | b"uninitialized" | b"warn_if_not_aligned" | b"warn_unused_result"
        // The linker's veneers make every call reach.
        | b"long_call" | b"short_call" => Attribute::Harmless,

        b"address_space" | b"ext_vector_type" | b"force_align_arg_pointer" | b"ifunc"
        | b"no_caller_saved_registers" | b"overloadable" | b"persistent"
        | b"symver" | b"target" | b"target_clones" => Attribute::Unsupported,

        _ => return None,
    })
}

/// Answers `__has_attribute`.
pub(super) fn is_supported(name: &[u8]) -> bool {
    attribute_named(name)
        .is_some_and(|attribute| !matches!(attribute, Attribute::Unsupported | Attribute::Windows(_)))
}

pub(super) fn visibility_named(name: &[u8]) -> Option<Visibility> {
    Some(match name {
        b"default" => Visibility::Default,
        b"hidden" => Visibility::Hidden,
        b"protected" => Visibility::Protected,
        b"internal" => Visibility::Internal,
        _ => return None,
    })
}

pub(super) fn byte_order_named(name: &[u8]) -> Option<ByteOrder> {
    match name {
        b"big-endian" => Some(ByteOrder::Big),
        b"little-endian" => Some(ByteOrder::Little),
        _ => None,
    }
}

impl Parser<'_> {
    /// Any number of `__attribute__((...))`.
    #[inline]
    pub(super) fn attribute_specifiers(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while self.keyword == Keyword::Attribute {
            self.attribute_specifier(attributes)?;
        }
        Ok(())
    }

    /// Attributes where none has an effect: on statements.
    #[inline]
    pub(super) fn ignored_attributes(&mut self) -> Parsed<()> {
        self.attribute_specifiers(&mut Attributes::default())
    }

    #[inline(never)]
    fn attribute_specifier(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        self.expect(TokenKind::LeftParen)?;
        loop {
            if self.at(TokenKind::Identifier) {
                let name = self.advance();
                self.nested(|parser| parser.attribute(name, attributes))?;
            }
            if !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightParen)?;
                return self.expect(TokenKind::RightParen);
            }
        }
    }

    /// What follows an attribute's name.
    pub(super) fn attribute(&mut self, name: Token, attributes: &mut Attributes) -> Parsed<()> {
        let has_arguments = self.at(TokenKind::LeftParen) && self.peek().kind != TokenKind::RightParen;
        match attribute_named(self.names().bytes(name.name)) {
            None => self.warn(Warning::Attributes, name, "unknown attribute '{}' is ignored", &[&name]),
            Some(Attribute::OfProgramSpace(flags)) if self.types().model.has_program_space => {
                attributes.edit().flags |= flags
            }
            Some(Attribute::Unsupported | Attribute::OfProgramSpace(_)) => {
                _ = self.error(name, "the attribute '{}' is not supported", &[&name])
            }
            Some(Attribute::Harmless) => self.advisory_attribute(name, attributes)?,
            Some(Attribute::Convention(which)) => self.convention_attribute(which, name, attributes)?,
            Some(Attribute::Flags(flags)) => attributes.edit().flags |= flags,
            Some(Attribute::Windows(flags))
                if self.dialect.object_format == embcc_targets::ObjectFormat::Coff =>
            {
                attributes.edit().flags |= flags
            }
            Some(Attribute::Windows(_)) => {
                self.warn(Warning::Attributes, name, "the attribute '{}' is ignored on this target", &[&name])
            }
            Some(Attribute::MicrosoftLayout(on)) => attributes.edit().microsoft_layout = Some(on),
            Some(Attribute::Packed) => attributes.edit().is_packed = true,
            Some(Attribute::TransparentUnion) => attributes.edit().is_transparent = true,
            Some(Attribute::NoInit) => {
                attributes.edit().symbol.section = Some(self.preprocessor.context.names.intern(b".noinit"))
            }
            Some(attribute) if has_arguments => {
                self.advance();
                self.attribute_argument(attribute, attributes)?;
                return self.expect(TokenKind::RightParen);
            }
            Some(Attribute::Aligned) => {
                attributes.raise_alignment(self.types().model.biggest_alignment.into())
            }
            Some(Attribute::Interrupt) => attributes.edit().flags |= GlobalFlags::INTERRUPT,
            Some(Attribute::WeakReference) => attributes.edit().refer_weakly(None),
            Some(Attribute::Constructor) => attributes.edit().symbol.constructor = Some(DEFAULT_PRIORITY),
            Some(Attribute::Destructor) => attributes.edit().symbol.destructor = Some(DEFAULT_PRIORITY),
            Some(_) => _ = self.error(name, "the attribute '{}' needs an argument", &[&name]),
        }
        if self.at(TokenKind::LeftParen) { self.skip_parentheses() } else { Ok(()) }
    }

    fn attribute_argument(&mut self, attribute: Attribute, attributes: &mut Attributes) -> Parsed<()> {
        let position = self.token.position;
        match attribute {
            Attribute::Alias if attributes.edit().flags.contains(GlobalFlags::WEAK_REFERENCE) => {
                attributes.edit().refer_weakly(Some(self.string_as_name()?))
            }
            Attribute::Alias => attributes.edit().symbol.alias = Some(self.string_as_name()?),
            Attribute::WeakReference => attributes.edit().refer_weakly(Some(self.string_as_name()?)),
            Attribute::Complaint { is_error } => {
                attributes.edit().symbol.complaint = Some((self.string_as_name()?, is_error))
            }
            Attribute::Section => attributes.edit().symbol.section = Some(self.string_as_name()?),
            Attribute::Mode => attributes.edit().mode = Some(self.identifier()?),
            Attribute::Cleanup => attributes.edit().cleanup = Some(self.assignment_expression()?),
            Attribute::Optimize => self.optimize_arguments(attributes)?,
            Attribute::Copy => self.copy_attributes(attributes)?,
            Attribute::Aligned => self.alignment(attributes)?,
            Attribute::Visibility => {
                let name = self.string_as_name()?;
                let visibility = visibility_named(self.names().bytes(name));
                if visibility.is_none() {
                    self.error(position, "unknown visibility '{}'", &[&name]);
                }
                attributes.edit().symbol.visibility = visibility;
            }
            Attribute::ThreadModel => {
                let name = self.string_as_name()?;
                let text = self.names().text(name);
                let found = embcc_ir::ThreadModel::NAMES.iter().find(|(names, _)| names.contains(&&*text));
                if found.is_none() {
                    self.error(position, "unknown model of thread-local storage '{}'", &[&name]);
                }
                attributes.edit().symbol.thread_model = found.map(|(_, model)| *model);
            }
            Attribute::StorageOrder => {
                let name = self.string_as_name()?;
                let order = byte_order_named(self.names().bytes(name));
                if order.is_none() {
                    self.error(position, "the order must be 'big-endian' or 'little-endian'", &[]);
                }
                attributes.edit().byte_order = order;
            }
            Attribute::Interrupt => {
                let kind = self.string_as_name()?;
                match &self.names().bytes(kind).to_ascii_lowercase()[..] {
                    b"supervisor" => attributes.edit().flags |= GlobalFlags::SUPERVISOR,
                    b"machine" | b"irq" | b"fiq" | b"swi" | b"abort" | b"undef" => {}
                    _ => _ = self.error(position, "the kind of interrupt '{}' is not supported", &[&kind]),
                }
                attributes.edit().flags |= GlobalFlags::INTERRUPT;
            }
            Attribute::VectorSize => {
                let size = self.integer_constant_expression("a vector size")?;
                attributes.edit().vector_size = size.map(|size| (u64::try_from(size).unwrap_or(0), position));
            }
            _ => match self.integer_constant_expression("a priority")?.map(u16::try_from).transpose() {
                Ok(priority) if attribute == Attribute::Constructor => {
                    attributes.edit().symbol.constructor = priority
                }
                Ok(priority) => attributes.edit().symbol.destructor = priority,
                Err(_) => _ = self.error(position, "a priority must be from 0 to 65535", &[]),
            },
        }
        Ok(())
    }

    /// The constant of `aligned` or `_Alignas`.
    pub(super) fn alignment(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let position = self.token.position;
        match self.integer_constant_expression("an alignment")? {
            None | Some(0) => {}
            Some(align @ 1..=LARGEST_ALIGNMENT) if align.count_ones() == 1 => {
                attributes.raise_alignment(align as u32)
            }
            Some(align) => {
                self.error(
                    position,
                    "the alignment {} is not a power of 2 from 1 to {}",
                    &[&align, &LARGEST_ALIGNMENT],
                );
            }
        }
        Ok(())
    }

    /// Adjacent plain string literals, as one name.
    pub(super) fn string_as_name(&mut self) -> Parsed<Name> {
        self.plain_text()?;
        Ok(self.preprocessor.context.names.intern(&self.text))
    }

    /// Checks a declaration that has `weakref`, and makes it one of another unit's symbol.
    pub(super) fn make_weak_reference(&mut self, id: GlobalId, span: Span) {
        let global = &mut self.unit.globals[id];
        let is_valid = global.linkage == Linkage::Internal
            && global.attributes.asm_name.is_some()
            && !global.flags.contains(GlobalFlags::DEFINED);
        global.linkage = Linkage::External;
        global.flags |= GlobalFlags::WEAK;
        if !is_valid {
            self.error(span, "a 'weakref' must be static, name its target, and have no definition", &[]);
        }
    }

    /// Refuses the members whose bytes cannot be reversed.
    pub(super) fn check_reversed_members(&mut self, record: RecordId) {
        let types = self.types();
        let is_refused = |member: &&Member| {
            let mut ty = member.ty;
            while ty.is_reversed() && types.is(ty, Class::ARRAY | Class::COMPLEX) {
                ty = types.element(ty);
            }
            ty.is_reversed()
                && (ty.is_atomic() || types.is(ty, Class::WIDE) || !types.value_bytes(ty).is_power_of_two())
        };
        if let Some(&Member { position, ty, .. }) = types.members(record).iter().find(is_refused) {
            let ty = ty.without(Qualifiers::REVERSED);
            self.error(position, "storing '{}' in the reverse byte order is not supported", &[&ty]);
        }
    }

    /// Applies `mode` and `vector_size` to the type that a declaration's specifiers give.
    #[inline(never)]
    pub(super) fn resized(&mut self, mut ty: Type, attributes: &AttributeSet) -> Type {
        if let Some(mode) = attributes.mode {
            let Some(resized) = self.with_mode(ty, mode) else {
                self.error(mode, "the mode '{}' is not supported for '{}'", &[&mode, &ty]);
                return Type::ERROR;
            };
            ty = resized.with(ty.qualifiers());
        }
        if attributes.byte_order.is_some() {
            let position = self.previous.position;
            self.error(
                position,
                "'scalar_storage_order' must be on the definition of a structure or union",
                &[],
            );
        }
        let Some((size, position)) = attributes.vector_size else { return ty };
        let element = self.types().underlying(ty);
        let element_size = self.types().size_of(element);
        if !self.types().is(ty, Class::REAL)
            || element == Type::BOOL
            || self.types().is(ty, Class::BIT_PRECISE)
        {
            self.error(position, "a vector cannot have elements of type '{}'", &[&ty]);
        } else if size % element_size != 0
            || !(size / element_size).is_power_of_two()
            || size / element_size > MOST_LANES
        {
            self.error(position, "a vector must have a power of 2 elements, and at most {}", &[&MOST_LANES]);
        } else {
            return self.unit.types.vector_of(element, (size / element_size) as u32).with(ty.qualifiers());
        }
        Type::ERROR
    }

    /// The type of the same class as `ty` that has a machine mode.
    pub(super) fn with_mode(&mut self, ty: Type, mode: Token) -> Option<Type> {
        let types = self.types();
        let (class, bits) = match bare(self.names().bytes(mode.name)) {
            b"QI" | b"byte" => (Class::INTEGER, 8),
            b"HI" => (Class::INTEGER, 16),
            b"SI" => (Class::INTEGER, 32),
            b"DI" => (Class::INTEGER, 64),
            b"TI" => (Class::INTEGER, 128),
            b"word" | b"pointer" | b"unwind_word" => (Class::INTEGER, types.bits_of(Type::VOID_POINTER)),
            &[format, class @ (b'F' | b'C')] => {
                let bits = [(b'H', 16), (b'S', 32), (b'D', 64), (b'X', 80), (b'T', 128)]
                    .iter()
                    .find(|row| row.0 == format)?
                    .1;
                (if class == b'F' { Class::FLOAT } else { Class::COMPLEX }, bits)
            }
            _ => return None,
        };
        if !types.is(ty, class) {
            return None;
        }
        if class == Class::INTEGER {
            return types
                .integer_of_size((bits / 8).into(), types.is_signed(ty))
                .filter(|&ty| types.bits_of(ty) == bits);
        }
        let floats = [Type::FLOAT16, Type::FLOAT, Type::DOUBLE, Type::LONG_DOUBLE, Type::FLOAT128];
        let float = floats
            .into_iter()
            .find(|&ty| types.float_format(ty).is_some_and(|format| format.bits() == bits))?;
        Some(if class == Class::COMPLEX { self.unit.types.complex_of(float) } else { float })
    }
}
