//! What the preprocessor gives the parser, a token to a line.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Reported;
use embcc_pp::TokenKind;

use super::Shown;
use super::places::Places;
use super::text::word_for;
use crate::message::printable;
use crate::translate::Unit;

impl Unit<'_> {
    pub(super) fn tokens(&mut self) -> Result<Shown, Reported> {
        let tokens = self.with_preprocessor(|mut preprocessor| {
            let all = core::iter::repeat_with(|| preprocessor.next_token());
            (
                Vec::from_iter(all.take_while(|token| token.kind != TokenKind::End)),
                preprocessor.dependencies(),
            )
        })?;
        let (sources, mut text) = (&self.context.sources, String::new());
        let mut places = Places::new(sources);
        for token in
            tokens.iter().filter(|it| self.options.inspect.system_headers || !sources.is_system(it.position))
        {
            let kind = match token.kind.spelling() {
                "" => word_for(&token.kind),
                _ => "punctuator".into(),
            };
            let place =
                places.find(token.position).map(|at| format!("{}:{}:{}", at.path, at.line, at.column));
            let spelling = String::from_utf8_lossy(token.spelling(&self.context.names));
            let note = if token.position.is_expanded() { "\tfrom a macro" } else { "" };
            text += &printable(&format!("{}\t{kind}\t{spelling}{note}", place.unwrap_or_default()));
            text.push('\n');
        }
        Ok(Shown { text, names: Vec::new() })
    }
}
