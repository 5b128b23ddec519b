//! The arguments of the `optimize` attribute and pragma.
//!
//! Only a level has an effect. The other words name GCC's passes, or promises that always hold here.

use embcc_base::OptLevel;
use embcc_pp::TokenKind;

use super::attributes::Attributes;
use super::{Parsed, Parser};

/// The last level in some strings and numbers, each of which may list several options.
pub(super) fn level_among(arguments: &[&[u8]]) -> Option<OptLevel> {
    let options = arguments.iter().flat_map(|argument| argument.split(|byte| b"\", ".contains(byte)));
    options.rev().find_map(|option| match option.strip_prefix(b"-").unwrap_or(option) {
        b"O0" | b"0" => Some(OptLevel::None),
        b"O" | b"O1" | b"1" | b"Og" => Some(OptLevel::Basic),
        [b'O', b'2'..=b'9'] | [b'2'..=b'9'] | b"Ofast" => Some(OptLevel::Speed),
        b"Os" | b"s" | b"Oz" => Some(OptLevel::Size),
        _ => None,
    })
}

impl Parser<'_> {
    /// The level of the function being read.
    pub(super) fn present_level(&self) -> OptLevel {
        let global = self.function.as_ref().and_then(|function| self.scopes.linked(function.name));
        let own = global.and_then(|global| self.unit.globals[global].attributes.level);
        own.unwrap_or(self.preprocessor.options().opt_level)
    }

    /// What stands between the attribute's parentheses.
    pub(super) fn optimize_arguments(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        loop {
            let level = if self.at(TokenKind::String) {
                self.plain_text()?;
                level_among(&[&self.text])
            } else {
                let number = self.integer_constant_expression("a level of optimization")?;
                number.and_then(|number| level_among(&[&[b'0' + number.clamp(0, 3) as u8]]))
            };
            let symbol = &mut attributes.edit().symbol;
            symbol.level = level.or(symbol.level);
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }
}
