//! Reading GNU attributes, and what a declaration's lists add up to.
//!
//! The [`table`] says what each one is, and [`placement`] checks what it stands on. Few declarations have any, so
//! the sum is boxed.

mod advice;
mod placement;
mod query;
mod resizing;
mod table;

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, Name, Position, Warning};
use embcc_pp::{Token, TokenKind};
use embcc_targets::ObjectFormat;
use smallvec::SmallVec;

pub(super) use self::placement::Subject;
use self::placement::Written;
pub(super) use self::table::is_supported;
use self::table::{Arguments, Attribute, row_named};
use super::keywords::Keyword;
use super::standard_attributes::Unplaced;
use super::{Parsed, Parser};
use crate::tree::ExprId;
use crate::unit::{DEFAULT_PRIORITY, GlobalFlags, SymbolAttributes, Visibility};
use crate::warn::{Advice, NumberedParameter};

/// The greatest alignment that ELF tools agree on.
const LARGEST_ALIGNMENT: i128 = 1 << 28;

/// What attributes, `_Alignas` and an `asm` label say.
#[derive(Clone, Default)]
pub(crate) struct AttributeSet {
    pub flags: GlobalFlags,
    pub symbol: SymbolAttributes,
    pub advice: Advice,
    /// The parameters that `access`, `alloc_size` and their kin name.
    pub numbered: Vec<NumberedParameter>,
    /// The arguments of `symver`.
    pub versions: Vec<Name>,
    /// Whether `_Alignas` gave the alignment, which has stricter rules than `aligned`.
    pub has_alignas: bool,
    /// The standard attributes among them.
    pub unplaced: Unplaced,
    /// The GNU ones.
    written: SmallVec<[Written; 2]>,
    pub is_packed: bool,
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
pub(crate) struct Attributes(Option<Box<AttributeSet>>);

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

    /// Whether `_Alignas` is among them.
    #[inline]
    pub fn has_alignas(&self) -> bool {
        self.get().is_some_and(|set| set.has_alignas)
    }

    /// Whether they give all of these flags.
    #[inline]
    pub fn has(&self, flags: GlobalFlags) -> bool {
        self.get().is_some_and(|set| set.flags.contains(flags))
    }

    pub fn raise_alignment(&mut self, align: u32) {
        self.edit().symbol.align = self.align().max(Some(align));
    }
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

    /// Any number of them inside a declarator, where `aligned` is about the type that has been derived so far.
    /// Gives that alignment.
    #[inline]
    pub(super) fn type_attributes(&mut self, attributes: &mut Attributes) -> Parsed<Option<u32>> {
        if self.keyword == Keyword::Attribute { self.some_type_attributes(attributes) } else { Ok(None) }
    }

    #[inline(never)]
    fn some_type_attributes(&mut self, attributes: &mut Attributes) -> Parsed<Option<u32>> {
        let set = attributes.edit();
        let (align, is_packed, start) = (set.symbol.align.take(), set.is_packed, set.written.len());
        self.attribute_specifiers(attributes)?;
        let set = attributes.edit();
        for written in set.written.drain(start..).collect::<SmallVec<[_; 2]>>() {
            match written.row.attribute {
                Attribute::Aligned => {}
                Attribute::Packed => {
                    let template = "the attribute '{}' is ignored inside a declarator";
                    self.warn(Warning::Attributes, written.name, template, &[&written.name]);
                }
                _ => set.written.push(written),
            }
        }
        set.is_packed = is_packed;
        Ok(core::mem::replace(&mut set.symbol.align, align))
    }

    /// Any number of them before a statement, or in place of one.
    #[inline]
    pub(super) fn statement_attributes(&mut self) -> Parsed<()> {
        if self.keyword == Keyword::Attribute { self.some_statement_attributes() } else { Ok(()) }
    }

    #[inline(never)]
    fn some_statement_attributes(&mut self) -> Parsed<()> {
        let mut attributes = Attributes::default();
        self.attribute_specifiers(&mut attributes)?;
        let subject = if self.at(TokenKind::Semicolon) { Subject::NOTHING } else { Subject::OTHER };
        self.place_attributes(subject, &attributes);
        Ok(())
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
        match row_named(self.names().bytes(name.name)) {
            None => self.warn(Warning::Attributes, name, "unknown attribute '{}' is ignored", &[&name]),
            Some(row) if row.arguments == Arguments::Never && has_arguments => {
                self.error(name, "the attribute '{}' takes no argument", &[&name]);
            }
            Some(row) if row.arguments == Arguments::Always && !has_arguments => {
                self.error(name, "the attribute '{}' needs an argument", &[&name]);
            }
            Some(row) => {
                // System headers have thousands that say nothing, and warnings about those are never shown.
                if row.attribute != Attribute::Harmless || !self.preprocessor.is_in_system_header() {
                    attributes.edit().written.push(Written { name, row });
                }
                match row.attribute {
                    Attribute::Harmless => self.advisory_attribute(name, has_arguments, attributes)?,
                    Attribute::Convention(which) => self.convention_attribute(which, name, attributes)?,
                    attribute if has_arguments && attribute != Attribute::Unsupported => {
                        self.advance();
                        self.attribute_argument(attribute, attributes)?;
                        return self.expect(TokenKind::RightParen);
                    }
                    attribute => self.attribute_alone(attribute, name, attributes.edit()),
                }
            }
        }
        if self.at(TokenKind::LeftParen) { self.skip_parentheses() } else { Ok(()) }
    }

    /// Carries out an attribute that has no argument.
    #[inline(never)]
    fn attribute_alone(&mut self, attribute: Attribute, name: Token, set: &mut AttributeSet) {
        let model = &self.types().model;
        match attribute {
            Attribute::Flags(flags) => set.flags |= flags,
            Attribute::OfProgramSpace(flags) if model.has_program_space => set.flags |= flags,
            Attribute::Windows(flags) if self.dialect.object_format == ObjectFormat::Coff => {
                set.flags |= flags
            }
            Attribute::Windows(_) => {
                self.warn(Warning::Attributes, name, "the attribute '{}' is ignored on this target", &[&name])
            }
            Attribute::MicrosoftLayout(is_on) => set.microsoft_layout = Some(is_on),
            Attribute::Packed => set.is_packed = true,
            // It waits among the written ones until the type is complete.
            Attribute::TransparentUnion => {}
            Attribute::NoInit => set.symbol.section = Some(self.intern(b".noinit")),
            Attribute::Aligned => {
                set.symbol.align = set.symbol.align.max(Some(model.biggest_alignment.into()))
            }
            Attribute::Interrupt => set.flags |= GlobalFlags::INTERRUPT,
            Attribute::WeakReference => set.refer_weakly(None),
            Attribute::Constructor => set.symbol.constructor = Some(DEFAULT_PRIORITY),
            Attribute::Destructor => set.symbol.destructor = Some(DEFAULT_PRIORITY),
            _ => _ = self.error(name, "the attribute '{}' is not supported", &[&name]),
        }
    }

    /// The argument of `ifunc` or `symver`.
    #[cold]
    fn attribute_for_loader(&mut self, attribute: Attribute, set: &mut AttributeSet) -> Parsed<()> {
        let (position, name) = (self.token.position, self.string_as_name()?);
        if self.dialect.object_format != ObjectFormat::Elf {
            self.error(position, "only ELF has the attributes 'ifunc' and 'symver'", &[]);
        } else if attribute == Attribute::Indirect {
            (set.flags, set.symbol.alias) = (set.flags | GlobalFlags::INDIRECT, Some(name));
        } else if self.names().bytes(name).contains(&b'@') {
            set.versions.push(name);
        } else {
            self.error(position, "'symver' takes NAME@VERSION or NAME@@VERSION, not '{}'", &[&name]);
        }
        Ok(())
    }

    /// The strings of `target`. A function that only may use more instructions is right without them.
    #[cold]
    fn target_arguments(&mut self) -> Parsed<()> {
        let optional = self.preprocessor.options().target.architecture.optional_extensions;
        loop {
            let (position, list) = (self.token.position, self.string_as_name()?);
            let list = self.names().text(list).into_owned();
            let mut words = list.split([',', '+']).map(str::trim).filter(|word| !word.is_empty());
            if let Some(word) = words.find(|word| !optional.iter().any(|start| word.starts_with(start))) {
                self.error(position, "'{}' is not supported in the attribute 'target'", &[&word]);
            }
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }

    fn attribute_argument(&mut self, attribute: Attribute, attributes: &mut Attributes) -> Parsed<()> {
        let position = self.token.position;
        match attribute {
            Attribute::Indirect | Attribute::Version => {
                self.attribute_for_loader(attribute, attributes.edit())?
            }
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
            Attribute::Target => self.target_arguments()?,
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
}
