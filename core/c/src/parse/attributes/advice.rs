//! The attributes that change nothing but messages. Most of those are only passed over.

use embcc_base::{Name, Warning};
use embcc_pp::{Token, TokenKind, bare_name};

use super::Attributes;
use crate::formats::Family;
use crate::parse::{Parsed, Parser};
use crate::unit::GlobalFlags;
use crate::warn::{Advice, FormatRule, NumberedParameter, Wanted};

impl Attributes {
    #[inline]
    pub fn advice(&self) -> Advice {
        self.get().map_or_else(Advice::default, |set| Advice {
            may_be_unused: set.flags.contains(GlobalFlags::UNUSED),
            ..set.advice
        })
    }
}

impl Parser<'_> {
    /// What follows the name. Arguments that it does not need are left for the caller to pass.
    #[inline(never)]
    pub(super) fn advisory_attribute(
        &mut self,
        name: Token,
        has_arguments: bool,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        match bare_name(self.names().bytes(name.name)) {
            b"fallthrough" => self.note_fallthrough_attribute(),
            b"warn_unused_result" => attributes.edit().advice.is_result_needed = true,
            word @ (b"deprecated" | b"unavailable") => {
                attributes.edit().advice.is_unavailable |= word == b"unavailable";
                attributes.edit().advice.deprecated = Some(self.reason(has_arguments)?);
            }
            b"format" => attributes.edit().advice.format = self.format_rule()?,
            _ if !self.is_thorough() && self.preprocessor.is_in_system_header() => {}
            b"access" => self.access_arguments(name, attributes)?,
            b"alloc_size" => self.numbered_parameters(name, &[Wanted::Integer; 2], attributes)?,
            b"alloc_align" => self.numbered_parameters(name, &[Wanted::Integer], attributes)?,
            b"format_arg" => self.numbered_parameters(name, &[Wanted::String], attributes)?,
            b"nonnull" => {
                let parameters = if has_arguments { self.parameter_set()? } else { Advice::ALL_PARAMETERS };
                attributes.edit().advice.nonnull |= parameters;
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the statements so far run into the next `case` without a warning.
    pub(crate) fn note_fallthrough_attribute(&mut self) {
        self.facts.fallthroughs.push(self.body.labels.len());
    }

    /// The string in parentheses, which is empty unless it `is_given`.
    fn reason(&mut self, is_given: bool) -> Parsed<Name> {
        if !is_given {
            return Ok(self.intern(b""));
        }
        self.advance();
        let reason = self.string_as_name()?;
        self.expect(TokenKind::RightParen).map(|()| reason)
    }

    /// A number that counts parameters from 1; `None` for one that is wrong, or more than is kept track of.
    fn parameter_number(&mut self, least: i128) -> Parsed<Option<u8>> {
        let position = self.token.position;
        let number = self.integer_constant_expression("the number of a parameter")?;
        if number.is_some_and(|number| number < least) {
            self.warn(Warning::Attributes, position, "parameters are numbered from 1", &[]);
            return Ok(None);
        }
        Ok(number.and_then(|number| number.try_into().ok()))
    }

    /// Passes a `(` or `,`, and reads the numbers of one or more parameters up to the `)`.
    fn numbered_parameters(
        &mut self,
        attribute: Token,
        kinds: &[Wanted],
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        for &wanted in kinds {
            self.advance();
            let number = self.parameter_number(1)?;
            let numbered =
                number.map(|number| NumberedParameter { attribute: attribute.name, number, wanted });
            attributes.edit().numbered.extend(numbered);
            if !self.at(TokenKind::Comma) {
                break;
            }
        }
        self.expect(TokenKind::RightParen)
    }

    /// The arguments of `access`: a mode, a pointer, and perhaps its size.
    fn access_arguments(&mut self, attribute: Token, attributes: &mut Attributes) -> Parsed<()> {
        self.advance();
        let mode = self.identifier()?;
        let pointer = match bare_name(self.names().bytes(mode.name)) {
            b"none" | b"read_only" => Wanted::Pointer,
            b"read_write" | b"write_only" => Wanted::WritablePointer,
            _ => {
                self.error(
                    mode,
                    "the mode '{}' is not 'none', 'read_only', 'read_write' or 'write_only'",
                    &[&mode],
                );
                Wanted::Pointer
            }
        };
        if !self.at(TokenKind::Comma) {
            return Err(self.expected("','"));
        }
        self.numbered_parameters(attribute, &[pointer, Wanted::Integer], attributes)
    }

    /// The arguments of `nonnull`, as a bit for each parameter.
    fn parameter_set(&mut self) -> Parsed<u32> {
        let mut set = 0;
        self.advance();
        loop {
            set |= self.parameter_number(1)?.map_or(0, |number| 1u32.unbounded_shl((number - 1).into()));
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::RightParen).map(|()| set);
            }
        }
    }

    /// The arguments of `format`; `None` for a kind of format that is not checked.
    fn format_rule(&mut self) -> Parsed<Option<FormatRule>> {
        self.advance();
        let kind = self.identifier()?;
        self.expect(TokenKind::Comma)?;
        let format = self.parameter_number(1)?;
        self.expect(TokenKind::Comma)?;
        let first_value = self.parameter_number(0)?;
        self.expect(TokenKind::RightParen)?;
        let family = match bare_name(self.names().bytes(kind.name)) {
            b"printf" | b"gnu_printf" => Family::Print,
            b"scanf" | b"gnu_scanf" => Family::Scan,
            _ => return Ok(None),
        };
        Ok(format.zip(first_value).map(|(format, first_value)| FormatRule { family, format, first_value }))
    }
}
