//! One line after the preprocessor: a label, and then a directive, data or an instruction.
//!
//! A label needs no colon, so a line's first word is one exactly when it means nothing else.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::{SectionFlags, SectionKind};
use embcc_base::Position;

use super::cursor::{Cursor, Kind, lower_case};
use super::expression::{Sum, register_named};
use super::symbols::Declaration;
use super::{Assembler, Parsed, data, look_up, rows, text};

const ALIGNMENT_LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Bits,
    Use(u8),
    Default,
    Section,
    Absolute,
    Origin,
    Declare(Declaration),
    Common,
    Equate,
    Align {
        reserves: bool,
    },
    AlignSection,
    Structure,
    EndStructure,
    Instance,
    At,
    EndInstance,
    /// It restricts what is accepted or reported, and changes no byte.
    Ignored,
}

#[rustfmt::skip]
const DIRECTIVES: &[(&str, Directive)] = {
    use Directive::*;
    &[
        ("bits", Bits), ("use16", Use(2)), ("use32", Use(4)), ("use64", Use(8)), ("default", Default),
        ("section", Section), ("segment", Section), ("absolute", Absolute), ("org", Origin),
        ("global", Declare(Declaration::Global)), ("static", Declare(Declaration::Static)),
        ("extern", Declare(Declaration::Extern)), ("required", Declare(Declaration::Required)), ("common", Common),
        ("equ", Equate), ("align", Align { reserves: false }), ("alignb", Align { reserves: true }),
        ("sectalign", AlignSection), ("struc", Structure), ("endstruc", EndStructure), ("istruc", Instance),
        ("at", At), ("iend", EndInstance), ("cpu", Ignored),
    ]
};

/// Directives that exist only in brackets.
const BRACKETED: &[(&str, Directive)] = &[("warning", Directive::Ignored), ("list", Directive::Ignored)];

const SECTION_FLAGS: &[(&str, SectionFlags)] = &[
    ("alloc", SectionFlags::ALLOCATE),
    ("exec", SectionFlags::EXECUTE),
    ("write", SectionFlags::WRITE),
    ("tls", SectionFlags::THREAD_LOCAL),
];

const SECTION_KINDS: &[(&str, SectionKind)] = &[
    ("progbits", SectionKind::DATA),
    ("nobits", SectionKind::ZEROED),
    ("note", SectionKind::NOTE),
    ("preinit_array", SectionKind::PREINIT_ARRAY),
    ("init_array", SectionKind::INIT_ARRAY),
    ("fini_array", SectionKind::FINI_ARRAY),
];

/// An open `struc` or `istruc`.
pub(super) struct Structure {
    name: Vec<u8>,
    is_instance: bool,
    start: Sum,
    pub position: Position,
}

pub(super) fn has_meaning(word: &[u8]) -> bool {
    let word = lower_case(word);
    rows::is_instruction(&word) || data::is_data(&word) || look_up(DIRECTIVES, &word).is_some()
}

impl Assembler<'_, '_> {
    pub(super) fn statement(&mut self, line: &[u8]) -> Parsed {
        let cursor = &mut Cursor::new(line);
        if cursor.is_at_end() {
            return Ok(());
        }
        self.output.line_start = self.output.here();
        self.output.stream.iter_mut().for_each(|stream| stream.set_position(self.pass.position));
        if let Some(inside) = cursor.rest.strip_prefix(b"[") {
            *cursor = Cursor::new(inside.strip_suffix(b"]").ok_or("expected ']' at the end of the line")?);
            let directive = cursor.keyword(DIRECTIVES).or_else(|| cursor.keyword(BRACKETED));
            let unknown = || format!("unknown or unsupported directive '{}'", text(cursor.peek().1));
            return self.directive(directive.ok_or_else(unknown)?, cursor);
        }
        let mut after = *cursor;
        let first = after.take(Kind::Name).ok_or_else(|| cursor.unexpected("a label or an instruction"))?;
        let has_colon = after.eat(":");
        if has_colon || !has_meaning(first) {
            if register_named(first).is_some() {
                return Err(format!("the register '{0}' cannot be a label; write '${0}'", text(first)));
            } else if !has_colon && !after.is_at_end() && !has_meaning(after.peek().1) {
                return Err(format!("unknown or unsupported instruction '{}'", text(first)));
            } else if after.eat_word("equ") {
                let value = self.expression(&mut after)?;
                return after.expect_end().and_then(|()| self.define(first, value));
            } else if !has_colon && after.is_at_end() {
                self.warn(format!(
                    "'{}' is no instruction, and is taken as a label without a colon",
                    text(first)
                ));
            }
            self.define_label(first)?;
            *cursor = after;
        }
        match cursor.keyword(DIRECTIVES) {
            Some(Directive::Section) => {
                self.section(cursor).map(|()| self.pass.last_section = self.output.current)
            }
            Some(directive) => self.directive(directive, cursor),
            None if cursor.is_at_end() => Ok(()),
            None => self.contents(cursor, 1).and_then(|()| cursor.expect_end()),
        }
    }

    fn directive(&mut self, directive: Directive, cursor: &mut Cursor) -> Parsed {
        match directive {
            Directive::Bits => {
                let mode = cursor.keyword(&[("16", 2), ("32", 4), ("64", 8)]);
                self.pass.mode = mode.ok_or_else(|| cursor.unexpected("16, 32 or 64"))?;
            }
            Directive::Use(mode) => self.pass.mode = mode,
            Directive::Default => {
                let is_relative = cursor.keyword(&[("rel", true), ("abs", false)]);
                self.pass.prefers_relative =
                    is_relative.ok_or_else(|| cursor.unexpected("'rel' or 'abs'"))?;
            }
            Directive::Section => self.section(cursor)?,
            Directive::Absolute => self.output.absolute = Some(self.expression(cursor)?),
            Directive::Origin if !self.output.is_flat => return Err("'org' is only for '-f bin'".into()),
            Directive::Origin => {
                let origin = self.number(cursor)? as u64;
                if *self.output.origin.get_or_insert(origin) != origin {
                    return Err("the program already has another origin".into());
                }
            }
            Directive::Declare(declaration) => loop {
                self.declare(declaration, cursor)?;
                if !cursor.eat(",") {
                    break;
                }
            },
            Directive::Common => self.common(cursor)?,
            Directive::Equate => return Err("'equ' must follow a name".into()),
            Directive::Align { reserves } => self.align(cursor, reserves)?,
            Directive::AlignSection => {
                let align = self.alignment(cursor)?;
                self.output.align_section(align);
            }
            Directive::Structure | Directive::Instance => {
                self.open_structure(cursor, directive == Directive::Instance)?
            }
            Directive::EndStructure => {
                let Structure { name, start, .. } = self.take_structure(false)?;
                let size = self.output.here().plus(&start, -1);
                self.output.absolute = None;
                self.define(&[&name, &b"_size"[..]].concat(), size)?;
            }
            Directive::At => self.member(cursor)?,
            Directive::EndInstance => {
                let Structure { name, start, .. } = self.take_structure(true)?;
                let size = self.value_of(&[&name, &b"_size"[..]].concat())?;
                self.pad_to(start.plus(&size, 1))?;
            }
            Directive::Ignored => cursor.rest = b"",
        }
        cursor.expect_end()
    }

    pub(super) fn alignment(&mut self, cursor: &mut Cursor) -> Parsed<u64> {
        let align = Some(self.number(cursor)? as u64).filter(|align| align.is_power_of_two());
        align
            .filter(|&align| align <= ALIGNMENT_LIMIT)
            .ok_or_else(|| "alignment must be a power of two up to 2^30".into())
    }

    fn align(&mut self, cursor: &mut Cursor, reserves: bool) -> Parsed {
        let align = self.alignment(cursor)?;
        self.output.align_section(align);
        let padding = (self.output.here().number as u64).wrapping_neg() % align;
        if cursor.eat(",") {
            return self.contents(cursor, padding);
        }
        const NOP: u8 = 0x90;
        self.output.repeat(&[if reserves || self.output.is_blank() { 0 } else { NOP }], padding);
        Ok(())
    }

    fn section(&mut self, cursor: &mut Cursor) -> Parsed {
        if cursor.is_at_end() {
            return Err("expected the name of a section".into());
        }
        let index = self.output.section(cursor.phrase());
        while !cursor.is_at_end() {
            let attribute = cursor.name()?;
            let is_flat = self.output.is_flat;
            let negated = attribute.strip_prefix(b"no").and_then(|flag| look_up(SECTION_FLAGS, flag));
            match &lower_case(attribute)[..] {
                b"align" if cursor.eat("=") => {
                    let align = Some(self.alignment(cursor)?);
                    self.output.sections[index].align = self.output.sections[index].align.max(align);
                }
                b"start" if is_flat && cursor.eat("=") => {
                    self.output.sections[index].stored_at = Some(self.number(cursor)? as u64)
                }
                b"vstart" if is_flat && cursor.eat("=") => {
                    self.output.sections[index].runs_at = Some(self.number(cursor)? as u64)
                }
                word => {
                    let spec = &mut self.output.sections[index].spec;
                    match (look_up(SECTION_FLAGS, word), negated, look_up(SECTION_KINDS, word)) {
                        (Some(flag), ..) => spec.flags.insert(flag),
                        (_, Some(flag), _) => spec.flags.remove(flag),
                        (.., Some(kind)) if index > 0 || kind == spec.kind => spec.kind = kind,
                        _ => {
                            return Err(format!("unknown or unsupported section attribute '{}'", text(word)));
                        }
                    }
                }
            }
        }
        self.output.switch(index);
        Ok(())
    }

    fn open_structure(&mut self, cursor: &mut Cursor, is_instance: bool) -> Parsed {
        let name = cursor.name()?;
        if self.pass.structure.is_some() {
            return Err("one structure inside another is not supported".into());
        }
        if !is_instance {
            let start = if cursor.eat(",") { self.expression(cursor)? } else { Sum::default() };
            self.output.absolute = Some(start);
        }
        let (start, position) = (self.output.here(), self.pass.position);
        self.pass.structure = Some(Structure { name: name.to_vec(), is_instance, start, position });
        if is_instance { Ok(()) } else { self.define_label(name) }
    }

    fn take_structure(&mut self, is_instance: bool) -> Parsed<Structure> {
        let open = self.pass.structure.take_if(|open| open.is_instance == is_instance);
        open.ok_or_else(|| format!("no '{}' is open here", if is_instance { "istruc" } else { "struc" }))
    }

    /// The rest of `at member, data`.
    fn member(&mut self, cursor: &mut Cursor) -> Parsed {
        let structure = self.take_structure(true)?;
        let (name, start) = (structure.name.clone(), structure.start.clone());
        self.pass.structure = Some(structure);
        let first = self.value_of(&name)?;
        let outer = core::mem::replace(&mut self.pass.scope, name);
        let offset = self.expression(cursor);
        self.pass.scope = outer;
        self.pad_to(start.plus(&offset?, 1).plus(&first, -1))?;
        self.output.line_start = self.output.here();
        if cursor.eat(",") && !cursor.is_at_end() { self.contents(cursor, 1) } else { Ok(()) }
    }

    fn pad_to(&mut self, address: Sum) -> Parsed {
        let padding = address.plus(&self.output.here(), -1).as_number().and_then(|size| size.try_into().ok());
        self.output
            .repeat(&[0], padding.ok_or("the data before this has passed the place where it belongs")?);
        Ok(())
    }
}
