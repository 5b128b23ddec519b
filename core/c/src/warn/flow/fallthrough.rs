//! Cases that run into the next without saying so, by an attribute or by a comment.

use embcc_base::{Diagnostic, Position, Warning};

use super::{Fall, Graph};
use crate::tree::LabelId;
use crate::warn::Analysis;

/// Whether `text` holds "fall through", "FALLTHRU", "falls-through" or the like.
fn speaks_of_falling(text: &[u8]) -> bool {
    let starts = |text: &[u8], word: &[u8]| {
        text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    (0..text.len()).filter(|&start| starts(&text[start..], b"fall")).any(|start| {
        let rest = &text[start + 4..];
        starts(&rest[rest.iter().take_while(|byte| b"sS \t-_".contains(byte)).count()..], b"thr")
    })
}

impl Analysis<'_> {
    pub(super) fn check_fallthrough(&mut self, graph: &Graph) {
        if !self.wants(Warning::ImplicitFallthrough) {
            return;
        }
        for &Fall { from, last_statement, label } in &graph.falls {
            let position = self.body[label].position;
            // The attribute counts if no other case was made between it and this one.
            let earlier =
                (0..label.as_u32()).rfind(|&id| self.body.labels[LabelId::from_u32(id)].name.is_none());
            let attributes = &self.facts.fallthroughs;
            let next = attributes
                .get(attributes.partition_point(|&count| earlier.is_some_and(|id| count <= id as usize)));
            let has_attribute = next.is_some_and(|&count| count <= label.as_u32() as usize);
            if graph.blocks[from].is_reachable
                && !has_attribute
                && !self.may_be_commented(last_statement, position)
            {
                let message = "the case before can run into this one; add 'break', or '/* fall through */' if that is meant";
                self.report(Diagnostic::warning(Warning::ImplicitFallthrough, position, message));
            }
        }
    }

    fn may_be_commented(&self, from: Position, to: Position) -> bool {
        if self.context.sources.macro_texts_between(from, to).any(speaks_of_falling) {
            return true;
        }
        let [from, to] = [from, to].map(|position| self.context.sources.resolve(position.into()).start);
        let between = self
            .context
            .sources
            .text_around(from)
            .and_then(|(_, text)| text.get(..to.0.checked_sub(from.0)? as usize));
        between.is_none_or(speaks_of_falling)
    }
}
