//! Designators, which point the path at a sub-object.
//!
//! A range designates its first element. Once that has its value, its entries are copied to the others.

use alloc::vec::Vec;

use embcc_base::{Position, Reported};
use embcc_pp::{Standard, Token, TokenKind};

use super::{Effect, Initialization, Path};
use crate::parse::{Parsed, Parser};
use crate::types::Class;

/// A range designator is expanded, so this bounds the memory that a few tokens can ask for.
const MOST_REPEATED_VALUES: u64 = embcc_base::work_limit(1 << 22);

/// A range designator.
pub(super) struct Range {
    /// That of its array in the path.
    depth: usize,
    /// How many elements follow the first.
    more: u64,
    /// Where the entries for the first start.
    first_entry: usize,
}

impl Parser<'_> {
    /// `designation`, if there is one. It points the path at the sub-object that it names.
    #[inline(never)]
    pub(super) fn designation(
        &mut self,
        path: &mut Path,
        initialization: &mut Initialization,
    ) -> Parsed<Vec<Range>> {
        let mut ranges = Vec::new();
        let is_old_style = self.at_identifier() && self.peek().kind == TokenKind::Colon;
        if !is_old_style && !self.at(TokenKind::Dot) && !self.at(TokenKind::LeftBracket) {
            return Ok(ranges);
        }
        initialization.has_designators = true;
        self.since(Standard::C99, self.token, "designators");
        path.truncate(1);
        loop {
            if is_old_style || self.eat(TokenKind::Dot) {
                let name = self.identifier()?;
                self.designate_member(path, name, initialization)?;
            } else {
                let more = self.array_designator(path)?;
                let (depth, first_entry) = (path.len() - 1, initialization.entries.len());
                ranges.extend((more > 0).then_some(Range { depth, more, first_entry }));
            }
            if is_old_style || (!self.at(TokenKind::Dot) && !self.at(TokenKind::LeftBracket)) {
                if !self.eat(if is_old_style { TokenKind::Colon } else { TokenKind::Equal }) || is_old_style {
                    self.extension(self.previous, "a designator without '='");
                }
                return Ok(ranges);
            }
            self.descend(path, initialization);
        }
    }

    fn designate_member(
        &mut self,
        path: &mut Path,
        name: Token,
        initialization: &mut Initialization,
    ) -> Parsed<()> {
        while let Some(cursor) = path.last_mut() {
            let types = self.types();
            let Some((record, member)) = types
                .as_record(cursor.ty)
                .and_then(|record| Some((record, types.find_member(record, name.name)?)))
            else {
                if self.is_new_mistake_about(cursor.ty, Some(name.name)) {
                    self.no_member("E0004 '{}' has no member '{}'", cursor.ty, name);
                }
                return Err(Reported);
            };
            cursor.index = types.member_index(record, member) as u64;
            if types.member(member).name.is_some() {
                break;
            }
            self.descend(path, initialization);
        }
        Ok(())
    }

    /// Reads `[first]` or `[first ... last]`, and gives how many elements follow the first.
    fn array_designator(&mut self, path: &mut Path) -> Parsed<u64> {
        let position = self.advance().position;
        let first = self.integer_constant_expression("an index")?;
        let last = self.range_end(first, "an index")?;
        self.expect(TokenKind::RightBracket)?;
        let (Some(first), Some(last), Some(cursor)) = (first, last, path.last_mut()) else {
            return Err(Reported);
        };
        if !self.types().is(cursor.ty, Class::ARRAY) {
            return Err(self.error(position, "'{}' is not an array, and has no index", &[&cursor.ty]));
        }
        if first < 0 || last < first || last >= self.element_count(cursor.ty).into() {
            return Err(self.error(position, "the index is outside '{}'", &[&cursor.ty]));
        }
        cursor.index = first as u64;
        Ok((last - first) as u64)
    }

    /// Copies the entries of the first element of each range over the others, and points the path at the last.
    #[inline(never)]
    pub(super) fn repeat_over(
        &mut self,
        ranges: &[Range],
        path: &mut Path,
        position: Position,
        initialization: &mut Initialization,
    ) {
        let entries = &mut initialization.entries;
        for entry in &mut entries[ranges[0].first_entry..] {
            if let Effect::Store(value) = &mut entry.effect
                && !self.in_static_initializer
                && !self.types().is(entry.slot.ty, Class::ARRAY)
            {
                *value = self.stable(*value);
            }
        }
        for &Range { depth, more, first_entry } in ranges.iter().rev() {
            let Some(cursor) = path.get_mut(depth) else { continue };
            let stride = self.types().size_of(self.types().element(cursor.ty));
            let originals = first_entry..entries.len();
            cursor.index += more;
            for inner in &mut path[depth + 1..] {
                inner.offset = inner.offset.saturating_add(more.saturating_mul(stride));
            }
            let copies = more.saturating_mul(originals.len().max(1) as u64);
            if copies.saturating_add(originals.end as u64) > MOST_REPEATED_VALUES {
                self.error(
                    position,
                    "ranges in one initializer can set at most {} values",
                    &[&MOST_REPEATED_VALUES],
                );
                continue;
            }
            for copy in 1..=more {
                for original in originals.clone() {
                    let mut entry = entries[original];
                    entry.slot.offset = entry.slot.offset.saturating_add(copy * stride);
                    entries.push(entry);
                }
            }
        }
    }
}
