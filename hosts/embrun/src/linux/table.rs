//! The kernel's tables of descriptors and handles: a fixed number of slots, of which the lowest free one is used.

use rustix::io::Errno;

use super::Result;

pub(super) struct Table<T, const SIZE: usize>([Option<T>; SIZE]);

impl<T, const SIZE: usize> Default for Table<T, SIZE> {
    fn default() -> Self {
        Self([const { None }; SIZE])
    }
}

impl<T, const SIZE: usize> Table<T, SIZE> {
    pub fn free_slots(&self) -> usize {
        SIZE - self.iter().count()
    }

    pub fn add(&mut self, item: T) -> Result<i32> {
        let index = self.0.iter().position(Option::is_none).ok_or(Errno::MFILE)?;
        self.0[index] = Some(item);
        Ok(index as i32)
    }

    pub fn slot(&mut self, index: i32) -> Result<&mut Option<T>> {
        self.0.get_mut(index as usize).ok_or(Errno::BADF)
    }

    pub fn get(&self, index: i32) -> Result<&T> {
        self.0.get(index as usize).and_then(Option::as_ref).ok_or(Errno::BADF)
    }

    pub fn remove(&mut self, index: i32) -> Result<T> {
        self.slot(index)?.take().ok_or(Errno::BADF)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten()
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&T) -> bool) {
        self.0.iter_mut().for_each(|slot| drop(slot.take_if(|item| !keeps(item))));
    }
}
