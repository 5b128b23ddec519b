//! Which warnings there are, and which are wanted where.
//!
//! The command line gives the first [`WarningLevels`], and each `#pragma GCC diagnostic` new ones from its place
//! on. Some warnings are found long after their place has been read, so the levels are looked up by position.

mod table;

use alloc::vec::Vec;

use self::table::ROWS;
pub use self::table::Warning;
use crate::{Position, Severity, SourceMap};

/// The warnings of GCC and Clang that have no analysis here. Makefiles pass them, so they are accepted.
const FOREIGN_NAMES: &str = include_str!("foreign.txt");

impl Warning {
    /// The name that follows `-W`.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// What it is about, in a line.
    pub fn explanation(self) -> &'static str {
        ROWS[self as usize].text
    }

    /// The other names that turn it on, the narrowest first.
    pub fn groups(self) -> impl Iterator<Item = &'static str> {
        ROWS[self as usize].groups.iter().copied().filter(|group| !group.starts_with('-'))
    }

    /// The last word on it, by the narrowest name of which `setting` has one.
    pub fn chosen(self, setting: impl Fn(&str) -> Option<bool>) -> Option<bool> {
        let groups = ROWS[self as usize].groups.iter().copied();
        [self.name()].into_iter().chain(groups).chain(["everything"]).find_map(|name| {
            match name.strip_prefix('-') {
                Some(name) => setting(name).filter(|is_on| !is_on),
                None => setting(name),
            }
        })
    }

    /// Every name that `-W` takes. Those that reach a warning come first.
    pub fn known_names() -> impl Iterator<Item = &'static str> {
        let own = Self::ALL.iter().flat_map(|warning| [warning.name()].into_iter().chain(warning.groups()));
        own.chain(["everything"]).chain(FOREIGN_NAMES.split_ascii_whitespace())
    }

    /// The known name that `text` spells, and false if a level after it, as in `format=0`, turns it off.
    pub fn parse_name(text: &str) -> Option<(&'static str, bool)> {
        let find = |text| Self::known_names().find(|name| *name == text);
        find(text).map(|name| (name, true)).or_else(|| {
            let (name, level) = text.split_once('=')?;
            Some((find(name)?, !matches!(level, "0" | "none")))
        })
    }
}

/// A set of warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarningSet([u64; ROWS.len().div_ceil(64)]);

impl WarningSet {
    /// No warning.
    pub const EMPTY: Self = Self([0; _]);

    /// Those that are on unless turned off.
    pub const DEFAULT: Self = {
        let (mut set, mut index) = (Self::EMPTY, 0);
        while index < ROWS.len() {
            set.set(Warning::ALL[index], ROWS[index].is_default);
            index += 1;
        }
        set
    };

    /// Whether it holds `warning`.
    #[inline]
    pub fn contains(&self, warning: Warning) -> bool {
        self.0[warning as usize / 64] >> (warning as usize % 64) & 1 != 0
    }

    /// Adds or removes `warning`.
    pub const fn set(&mut self, warning: Warning, is_member: bool) {
        let (word, bit) = (&mut self.0[warning as usize / 64], warning as usize % 64);
        *word = *word & !(1 << bit) | (is_member as u64) << bit;
    }
}

/// What becomes of each warning.
#[derive(Clone, Copy, Debug)]
pub struct WarningLevels {
    /// Those that are reported.
    pub enabled: WarningSet,
    /// Those that are errors if they are reported.
    pub errors: WarningSet,
}

/// What `#pragma GCC diagnostic` asks for.
#[derive(Clone, Copy, Debug)]
pub enum WarningPragma<'name> {
    /// Saves the levels.
    Push,
    /// Goes back to the levels last saved, or else to those of the command line.
    Pop,
    /// Sets the level of the warnings that a name reaches; `None` ignores them.
    Set(&'name str, Option<Severity>),
}

/// The levels of the warnings throughout one unit.
#[derive(Debug)]
pub struct WarningPolicy {
    first: WarningLevels,
    /// Each with the [`reading_order`] of the place from which it holds, ascending.
    changes: Vec<(Vec<u32>, WarningLevels)>,
    pushed: Vec<WarningLevels>,
    /// Those that have been enabled anywhere so far.
    wanted: WarningSet,
    is_thorough: bool,
}

impl Default for WarningPolicy {
    fn default() -> Self {
        Self::new(WarningLevels { enabled: WarningSet::DEFAULT, errors: WarningSet::EMPTY })
    }
}

impl WarningPolicy {
    /// Starts from the levels of the command line.
    pub fn new(first: WarningLevels) -> Self {
        let (changes, pushed) = (Vec::new(), Vec::new());
        let mut policy = Self { first, changes, pushed, wanted: WarningSet::EMPTY, is_thorough: false };
        policy.want(first.enabled);
        policy
    }

    fn want(&mut self, set: WarningSet) {
        for ((wanted, new), default) in self.wanted.0.iter_mut().zip(set.0).zip(WarningSet::DEFAULT.0) {
            *wanted |= new;
            self.is_thorough |= new & !default != 0;
        }
    }

    /// Whether looking for `warning` can be worth the time.
    #[inline]
    pub fn wants(&self, warning: Warning) -> bool {
        self.wanted.contains(warning)
    }

    /// Whether any warning that is off by default is wanted.
    #[inline]
    pub fn is_thorough(&self) -> bool {
        self.is_thorough
    }

    /// Obeys a pragma, from `position` on.
    pub fn apply(&mut self, pragma: WarningPragma, position: Position, sources: &SourceMap) {
        let mut levels = self.changes.last().map_or(self.first, |change| change.1);
        match pragma {
            WarningPragma::Push => return self.pushed.push(levels),
            WarningPragma::Pop => levels = self.pushed.pop().unwrap_or(self.first),
            WarningPragma::Set(name, level) => {
                let setting = |other: &str| (other == name).then_some(level.is_some());
                for &warning in Warning::ALL.iter().filter(|warning| warning.chosen(setting).is_some()) {
                    levels.enabled.set(warning, level.is_some());
                    levels.errors.set(warning, level == Some(Severity::Error));
                }
            }
        }
        self.want(levels.enabled);
        let mut order = reading_order(position, sources);
        // Within one use of a macro positions tell nothing, so what any of its pragmas ignores stays ignored.
        if let [.., (_, within), (end, _)] = &mut self.changes[..]
            && *end > order
        {
            within.enabled.0.iter_mut().zip(levels.enabled.0).for_each(|(word, new)| *word &= new);
            order.clone_from(end);
        }
        self.changes.pop_if(|(last, _)| *last == order);
        self.changes.push((order, levels));
    }

    /// How `warning` is reported at `position`, if at all.
    pub fn severity(&self, warning: Warning, position: Position, sources: &SourceMap) -> Option<Severity> {
        let order = if self.changes.is_empty() { Vec::new() } else { reading_order(position, sources) };
        let passed = &self.changes[..self.changes.partition_point(|(start, _)| *start <= order)];
        let levels = passed.last().map_or(&self.first, |change| &change.1);
        let severity = if levels.errors.contains(warning) { Severity::Error } else { Severity::Warning };
        levels.enabled.contains(warning).then_some(severity)
    }
}

/// A key that sorts positions in the order that they are read.
pub fn reading_order(position: Position, sources: &SourceMap) -> Vec<u32> {
    let position = sources.resolve(position.into()).start;
    let mut chain: Vec<_> = [position].into_iter().chain(sources.include_chain(position)).collect();
    chain.reverse();
    // The main file is the first to be opened, but is read after those that the command line includes.
    let is_in_main_file = sources.file_of(chain[0]).is_some_and(|file| file.as_u32() == 0);
    [is_in_main_file.into()].into_iter().chain(chain.iter().map(|position| position.0)).collect()
}

#[test]
fn no_name_is_listed_twice() {
    let mut names: Vec<_> = Warning::ALL.iter().map(|warning| warning.name()).collect();
    names.sort_unstable();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}
