//! The sections as they will be written, where that differs from how they were read.
//!
//! Merging, the trimming of unwind tables and the global offset table all work by replacing a section and
//! saying where its old offsets went. Layout and output see sections only through here, so whatever else
//! changes a section's size, as relaxation and veneers do, is one more user of [`Contents::replace`].

use alloc::boxed::Box;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_obj::Section;

use crate::inputs::{InputSection, Inputs};

/// A run of a section's bytes that moved as one. It lasts until the next piece starts.
#[derive(Clone, Copy)]
pub struct Piece {
    pub from: u32,
    pub to: u32,
}

impl Piece {
    /// In `to`: the bytes went nowhere.
    pub const REMOVED: u32 = u32::MAX;
}

#[derive(Clone)]
struct Redirection {
    home: InputSection,
    pieces: Vec<Piece>,
}

pub struct Contents<'link> {
    inputs: &'link Inputs<'link>,
    replacements: SecondaryMap<InputSection, Option<Box<Section<'static>>>>,
    redirections: SecondaryMap<InputSection, Option<Box<Redirection>>>,
    /// For a section that is left out, the equal one that stands in for it.
    stand_ins: SecondaryMap<InputSection, PackedOption<InputSection>>,
}

impl<'link> Contents<'link> {
    pub fn new(inputs: &'link Inputs<'link>) -> Self {
        Self {
            inputs,
            replacements: SecondaryMap::new(),
            redirections: SecondaryMap::new(),
            stand_ins: SecondaryMap::new(),
        }
    }

    /// The replacement's name is not used, and its relocations refer to the symbols of the same object.
    pub fn replace(&mut self, section: InputSection, replacement: Section<'static>) {
        self.replacements[section] = Some(Box::new(replacement));
    }

    /// Records that the bytes of `section` are now in `home`.
    pub fn redirect(&mut self, section: InputSection, home: InputSection, pieces: Vec<Piece>) {
        self.redirections[section] = Some(Box::new(Redirection { home, pieces }));
    }

    /// Leaves a section out, and has `home` stand in for it.
    pub fn fold(&mut self, section: InputSection, home: InputSection) {
        let Section { kind, flags, .. } = *self.inputs.section(section);
        self.replace(section, Section::new(&[][..], kind, flags));
        self.stand_ins[section] = home.into();
    }

    pub fn is_folded(&self, section: InputSection) -> bool {
        self.stand_ins[section].is_some()
    }

    #[inline]
    pub fn section(&self, section: InputSection) -> &Section<'link> {
        self.replacements[section].as_deref().unwrap_or_else(|| self.inputs.section(section))
    }

    /// Where a byte of an input section went, if it was kept.
    #[inline]
    pub fn locate(&self, mut section: InputSection, offset: u64) -> Option<(InputSection, u64)> {
        while let Some(home) = self.stand_ins[section].expand() {
            section = home;
        }
        let Some(redirection) = &self.redirections[section] else { return Some((section, offset)) };
        let pieces = &redirection.pieces;
        let index = pieces.partition_point(|piece| u64::from(piece.from) <= offset).saturating_sub(1);
        let piece = pieces.get(index).unwrap_or(&Piece { from: 0, to: 0 });
        let moved = (offset - u64::from(piece.from)).wrapping_add(piece.to.into());
        (piece.to != Piece::REMOVED).then_some((redirection.home, moved))
    }
}
