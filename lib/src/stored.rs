//! How a file's text is kept: as it is or, where this crate is built for the least size, deflated.

use alloc::borrow::Cow;

#[cfg(not(deflated))]
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stored(pub &'static str);

#[cfg(not(deflated))]
impl Stored {
    pub fn text(&self) -> Cow<'static, str> {
        Cow::Borrowed(self.0)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// A part of what a block inflates to.
#[cfg(deflated)]
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stored {
    pub block: &'static [u8],
    pub start: u32,
    pub end: u32,
}

#[cfg(deflated)]
impl Stored {
    pub fn text(&self) -> Cow<'static, str> {
        let block = miniz_oxide::inflate::decompress_to_vec(self.block).expect("the build deflated it");
        let text = str::from_utf8(&block[self.start as usize..self.end as usize]);
        Cow::Owned(text.expect("the build read it as text").into())
    }

    pub fn size(&self) -> usize {
        (self.end - self.start) as usize
    }
}
