//! Whether hand-written code gives back the stack that it takes, and returns to where it came from.
//!
//! The instructions of a function are followed once, in order. A branch forwards carries what is held to its label.

use alloc::collections::BTreeMap;

use embcc_targets::stack::{Flow, Growth, Link};

pub(super) struct Balance {
    /// The bytes that have been taken and not given back. None after a jump, until a branch leads here.
    held: Option<u32>,
    /// The most that is held on the way to each label ahead.
    ahead: BTreeMap<u64, u32>,
    /// What was held before the link register was pushed.
    above_link: Option<u32>,
    has_set_link: bool,
    has_set_resumption: bool,
}

impl Balance {
    pub fn new() -> Self {
        let ahead = BTreeMap::new();
        Self { held: Some(0), ahead, above_link: None, has_set_link: false, has_set_resumption: false }
    }

    pub fn holds_any(&self) -> bool {
        self.held > Some(0) || self.ahead.values().any(|held| *held > 0)
    }

    /// Follows the instruction at `offset`. True if it is a return that leads somewhere other than back.
    pub fn step(
        &mut self,
        offset: u64,
        (flow, growth, link): (Flow, Growth, Link),
        label: Option<u64>,
    ) -> bool {
        while let Some(entry) = self.ahead.first_entry().filter(|entry| *entry.key() <= offset) {
            self.held = self.held.max(Some(entry.remove()));
        }
        let before = self.held;
        let after = match growth {
            Growth::Bytes(bytes @ 1..) => Some(before.unwrap_or(0).saturating_add(bytes)),
            Growth::Releases(bytes) => before.map(|held| held.saturating_sub(bytes)),
            _ => before,
        };
        if let (Flow::Jump | Flow::Branch, Some(label), Some(held)) =
            (flow, label.filter(|at| *at > offset), after)
        {
            let known = self.ahead.entry(label).or_default();
            *known = held.max(*known);
        }
        self.held = after.filter(|_| !matches!(flow, Flow::Jump | Flow::PointerJump | Flow::Return));
        match link {
            Link::Untouched => {}
            Link::Saves => {
                self.above_link = self.above_link.or(before.or(Some(0)).filter(|_| !self.has_set_link))
            }
            Link::Restores => self.has_set_link = false,
            Link::Sets => self.has_set_link = true,
            Link::SetsResumption => self.has_set_resumption = true,
            Link::Returns => return self.has_set_link,
            Link::Resumes => return self.has_set_resumption,
            Link::ReturnsAsCalled => return before > Some(0),
            // What a conditional return pops is not counted, so only the push can be checked.
            Link::ReturnsBySaved => {
                return self.above_link.is_none() || flow == Flow::Return && after > self.above_link;
            }
        }
        false
    }
}
