//! Statements whose layout suggests another structure than they have.
//!
//! A governed statement is always a block. It has no braces if it starts where its first statement does.

use embcc_base::{Position, Span, Warning};

use super::Analysis;
use crate::tree::{Stmt, StmtId, StmtKind};

/// The white space that starts the last line of `before`, and whether that is all of the line.
fn indentation(before: &[u8]) -> (&[u8], bool) {
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let length = line.iter().take_while(|byte| b" \t".contains(byte)).count();
    (&line[..length], length == line.len())
}

/// Whether the last `else` in `text` is on a line that is indented by less than `inner`.
fn has_outdented_else(text: &[u8], inner: &[u8]) -> bool {
    let line = text.rsplit(|&byte| byte == b'\n').find(|line| line.windows(4).any(|word| word == b"else"));
    line.is_some_and(|line| !line.starts_with(inner))
}

/// Generated code has lines of megabytes, and no layout to be misled by.
const LONGEST_LINE: usize = 300;

impl Analysis<'_> {
    pub(super) fn check_layout(&mut self) {
        let body = self.body;
        for statement in body.stmts.values() {
            match statement.kind {
                StmtKind::If { then, otherwise, .. } => {
                    self.check_empty_body(
                        otherwise.unwrap_or(then),
                        if otherwise.is_some() { "else" } else { "if" },
                    );
                    if otherwise.is_none()
                        && self.unbraced_statement(body[then]).is_some_and(|inner| {
                            matches!(inner.kind, StmtKind::If { otherwise: Some(_), .. })
                        })
                    {
                        self.warn(
                            Warning::DanglingElse,
                            statement.position,
                            format_args!("the 'else' belongs to the inner 'if'; add braces"),
                        );
                    }
                }
                StmtKind::Block(list) if self.wants(Warning::MisleadingIndentation) => {
                    for pair in body[list].windows(2) {
                        if let Some(keyword) = self.seems_to_govern(body[pair[0]], body[pair[1]]) {
                            self.warn(
                                Warning::MisleadingIndentation,
                                body[pair[1]].position,
                                format_args!("this is indented as if the '{keyword}' above governed it"),
                            );
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn check_empty_body(&mut self, block: StmtId, keyword: &str) {
        let Stmt { kind, position } = self.body[block];
        if matches!(kind, StmtKind::Block(list) if self.body[list].is_empty())
            && self.context.sources.text_around(position).is_some_and(|(_, text)| text.starts_with(b";"))
        {
            self.warn(
                Warning::EmptyBody,
                Span { start: position, length: 1 },
                format_args!("this ';' is the whole body of the '{keyword}'"),
            );
        }
    }

    /// The last statement of a block without braces. A `for` is such a block, after its first clause.
    fn unbraced_statement(&self, block: Stmt) -> Option<Stmt> {
        let StmtKind::Block(list) = block.kind else { return None };
        Some(self.body[*self.body[list].last()?]).filter(|last| last.position == block.position)
    }

    /// The keyword of `first`, if `next` lines up with the one statement that it governs.
    fn seems_to_govern(&self, first: Stmt, next: Stmt) -> Option<&'static str> {
        let mut guard = self.unbraced_statement(first).unwrap_or(first);
        let (keyword, governed) = loop {
            match guard.kind {
                StmtKind::If { otherwise: Some(last), .. }
                    if matches!(self.body[last].kind, StmtKind::If { .. }) =>
                {
                    guard = self.body[last]
                }
                StmtKind::If { otherwise: Some(last), .. } => break ("else", last),
                StmtKind::If { then, .. } => break ("if", then),
                StmtKind::Loop { body, .. } => {
                    break (if matches!(first.kind, StmtKind::Block(_)) { "for" } else { "while" }, body);
                }
                _ => return None,
            }
        };
        let governed = self.unbraced_statement(self.body[governed])?;
        let [outer, inner, following] =
            [first, governed, next].map(|statement| self.indentation_at(statement.position));
        let ((outer, _), (inner, true), (following, true)) = (outer?, inner?, following?) else {
            return None;
        };
        let between = self
            .context
            .sources
            .text_around(first.position)?
            .1
            .get(..next.position.0.checked_sub(first.position.0)? as usize)?;
        let is_misleading = inner == following && inner.len() > outer.len() && inner.starts_with(outer);
        // Conditional compilation excuses any layout, and an `else` may be indented further than its `if`.
        let is_excused =
            || between.contains(&b'#') || (keyword == "else" && !has_outdented_else(between, inner));
        (is_misleading && !matches!(next.kind, StmtKind::Label(_)) && !is_excused()).then_some(keyword)
    }

    fn indentation_at(&self, position: Position) -> Option<(&[u8], bool)> {
        let (before, _) = self.context.sources.text_around(position)?;
        Some(indentation(&before[before.len().saturating_sub(LONGEST_LINE)..]))
    }
}
