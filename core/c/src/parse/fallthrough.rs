//! The rule that what runs after `[[fallthrough]];` is a label of its switch.
//!
//! The attribute stays open while the parser passes what does nothing, such as braces and the other branch of an
//! `if`. A label of the switch closes it. Anything else that it meets is reported.

use embcc_pp::TokenKind;

use super::Parser;
use super::attributes::Attributes;
use super::keywords::Keyword;

impl Parser<'_> {
    /// After the `;` of attributes, opens a `fallthrough` among them.
    pub(super) fn note_fallthrough(&mut self, attributes: &Attributes) {
        let position = attributes.get().and_then(|set| set.unplaced.fallthrough());
        self.jumps.fallthrough =
            position.filter(|_| !self.jumps.switches.is_empty()).or(self.jumps.fallthrough);
    }

    /// At the start of a block's item, checks that an open attribute may pass it.
    #[cold]
    pub(super) fn check_item_after_fallthrough(&mut self) {
        use TokenKind::{Colon, LeftBrace, LeftBracket, Semicolon};
        let may_reach_label = matches!(self.token.kind, LeftBrace | LeftBracket | Semicolon)
            || matches!(self.keyword, Keyword::Case | Keyword::Default)
            || self.at_identifier() && self.peek().kind == Colon;
        if !may_reach_label {
            self.stop_fallthrough();
        }
    }

    /// Reports an open attribute, at a point that it may not reach.
    #[inline]
    pub(super) fn stop_fallthrough(&mut self) {
        if let Some(position) = self.jumps.fallthrough.take() {
            self.forbidden(position, "'fallthrough' is not followed by 'case' or 'default'", &[]);
        }
    }
}
