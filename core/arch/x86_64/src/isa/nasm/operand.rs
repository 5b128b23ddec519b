//! The operands of an instruction, as they are written.

use smallvec::SmallVec;

use embcc_base::SortCompactly;

use super::cursor::Cursor;
use super::expression::{Base, Sum, Term, register_named};
use super::{Assembler, Parsed, Width, text};
use crate::isa::Register;
use crate::isa::encode::ESCAPE;
use crate::isa::register::Bank;

const WIDTHS: &[(&str, Width)] =
    &[("byte", 1), ("word", 2), ("dword", 4), ("long", 4), ("qword", 8), ("tword", 10), ("oword", 16)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Short,
    Near,
    Far,
}

#[derive(Clone)]
pub(super) enum Form {
    Register(Register),
    Memory(Address),
    Value(Sum),
    /// A segment and an offset.
    Far(Sum, Sum),
}

#[derive(Clone)]
pub(super) struct Written {
    pub form: Form,
    pub width: Option<Width>,
    pub reach: Option<Reach>,
    /// Whether a shorter encoding than `width` says is ruled out.
    pub is_strict: bool,
}

impl Written {
    pub fn plain(form: Form) -> Self {
        Self { form, width: None, reach: None, is_strict: false }
    }
}

#[derive(Clone)]
pub(super) struct Address {
    pub segment: Option<Register>,
    /// May be [`Register::RIP`].
    pub base: Option<Register>,
    /// With its scale.
    pub index: Option<(Register, u8)>,
    pub displacement: Sum,
    /// Stated inside the brackets.
    pub displacement_width: Option<Width>,
    pub width: Width,
}

pub(super) fn width_of(register: Register) -> Option<Width> {
    register.as_general().map(|(_, size)| 1 << size as u8)
}

const NO_ADDRESS: &str = "these registers cannot form an address";

impl Address {
    pub fn is_absolute(&self) -> bool {
        self.base.is_none() && self.index.is_none()
    }

    /// Makes a base and an index of the registers in the displacement. A multiple of 2, 3, 5 or 9 is both.
    fn take_registers(&mut self, may_split: bool) -> Parsed {
        let mut registers = SmallVec::<[(Register, Term); 2]>::new();
        self.displacement.terms.retain(|term| match term.base {
            Base::Register(register) => {
                registers.push((register, *term));
                false
            }
            _ => true,
        });
        registers.sort_compactly_by_key(|(register, term)| {
            (term.factor != 1, register.number() != ESCAPE, term.is_scaled)
        });
        let (base, index) = match registers[..] {
            [] => return Ok(()),
            [(only, term)] => match term.factor {
                1 if may_split || !term.is_scaled => (Some(only), None),
                2 if may_split => (Some(only), Some((only, 1))),
                3 | 5 | 9 => (Some(only), Some((only, term.factor - 1))),
                factor => (None, Some((only, factor))),
            },
            [(base, Term { factor: 1, .. }), (index, term)] if base.bank() == index.bank() => {
                (Some(base), Some((index, term.factor)))
            }
            _ => return Err(NO_ADDRESS.into()),
        };
        self.width = width_of(registers[0].0).filter(|&width| width > 1).ok_or(NO_ADDRESS)?;
        self.base = base;
        self.index = match index {
            Some((index, scale @ (1 | 2 | 4 | 8))) if index.number() != ESCAPE => Some((index, scale as u8)),
            Some(_) => return Err(NO_ADDRESS.into()),
            None => None,
        };
        Ok(())
    }
}

/// Reads `es:` or its kin, if that is next.
fn segment(cursor: &mut Cursor) -> Option<Register> {
    let mut after = *cursor;
    let register = register_named(after.name().ok()?).filter(|register| register.is_in(Bank::Segment));
    register.filter(|_| after.eat(":")).inspect(|_| *cursor = after)
}

impl Assembler<'_, '_> {
    /// `address_width` is what a prefix has asked for.
    pub(super) fn operand(&mut self, cursor: &mut Cursor, address_width: Option<Width>) -> Parsed<Written> {
        let (mut width, mut reach, mut is_strict) = (None, None, false);
        loop {
            if let Some(stated) = cursor.keyword(WIDTHS) {
                width = Some(stated);
            } else if let Some(stated) =
                cursor.keyword(&[("short", Reach::Short), ("near", Reach::Near), ("far", Reach::Far)])
            {
                reach = Some(stated);
            } else if cursor.eat_word("strict") {
                is_strict = true;
            } else {
                break;
            }
        }
        let outer_segment = segment(cursor);
        let form = if cursor.eat("[") {
            Form::Memory(self.address(cursor, outer_segment, address_width)?)
        } else if outer_segment.is_some() {
            return Err(cursor.unexpected("'['"));
        } else {
            refuse_missing_register(cursor.peek().1)?;
            let value = self.expression(cursor)?;
            match value.terms[..] {
                [Term { base: Base::Register(register), factor: 1, .. }] if value.number == 0 => {
                    Form::Register(register)
                }
                _ if cursor.eat(":") => {
                    width = cursor.keyword(WIDTHS).or(width);
                    Form::Far(value, self.expression(cursor)?)
                }
                _ => Form::Value(value),
            }
        };
        if let Form::Register(register) = form
            && width.take().is_some_and(|stated| width_of(register).is_some_and(|own| own != stated))
        {
            return Err(alloc::format!("'{}' does not have the stated size", register.name()));
        }
        Ok(Written { form, width, reach, is_strict })
    }

    fn address(
        &mut self,
        cursor: &mut Cursor,
        mut prefix: Option<Register>,
        mut width: Option<Width>,
    ) -> Parsed<Address> {
        let (mut displacement_width, mut is_relative, mut may_split) = (None, None, true);
        loop {
            if let Some(stated) = cursor.keyword(WIDTHS) {
                displacement_width = Some(stated);
            } else if let Some(stated) = cursor.keyword(&[("a16", 2), ("a32", 4), ("a64", 8)]) {
                width = Some(stated);
            } else if let Some(stated) = cursor.keyword(&[("rel", true), ("abs", false)]) {
                is_relative = Some(stated);
            } else if let Some(stated) = segment(cursor) {
                prefix = Some(stated);
            } else if cursor.eat_word("nosplit") {
                may_split = false;
            } else {
                break;
            }
        }
        let (displacement, mode) = (self.expression(cursor)?, self.pass.mode);
        cursor.expect("]")?;
        let implied = displacement_width.filter(|&stated| mode < 8 && matches!(stated, 2 | 4));
        let mut address = Address {
            segment: prefix,
            base: None,
            index: None,
            displacement,
            displacement_width,
            width: width.or(implied).unwrap_or(mode),
        };
        address.take_registers(may_split)?;
        if width.is_some_and(|stated| stated != address.width)
            || (address.width == 8) != (mode == 8) && address.width != 4
        {
            return Err(alloc::format!("a {}-bit address cannot be used here", address.width * 8));
        }
        let is_thread_local = matches!(prefix, Some(Register::FS | Register::GS));
        let is_wanted = is_relative
            .unwrap_or(self.pass.prefers_relative && !is_thread_local && displacement_width != Some(8));
        let is_number = address.displacement.terms.is_empty() && !address.displacement.is_unknown;
        if mode == 8 && is_wanted && address.is_absolute() && !is_number {
            address.base = Some(Register::RIP);
        }
        Ok(address)
    }
}

/// The registers of extensions that the table lacks would otherwise be undefined symbols.
fn refuse_missing_register(name: &[u8]) -> Parsed {
    match super::cursor::lower_case(name)[..] {
        [b'y' | b'z', b'm', b'm', b'0'..=b'9', ..] | [b'm', b'm', b'0'..=b'7'] if name.len() <= 5 => {
            Err(alloc::format!("the register '{}' is not supported", text(name)))
        }
        _ => Ok(()),
    }
}
