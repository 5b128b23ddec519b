//! Keeps inputs safe on a host that cannot say whether two paths name one file.
//!
//! There a file's identity is its normalized path, which misses links. So a file is not replaced while it holds
//! the same bytes as one that was read under another name.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use spin::mutex::SpinMutex;

use crate::{HostError, normalize_path};

/// The path and the size of each file that has been read.
#[derive(Default)]
pub struct InputGuard(SpinMutex<Vec<(String, usize)>>);

impl InputGuard {
    /// Notes that a file has been read.
    pub fn note(&self, path: &str, size: usize) {
        self.0.lock().push((path.into(), size));
    }

    /// Whether any file that has been read has this size. If not, a file of that size needs no [`Self::check`].
    pub fn has_size(&self, size: u64) -> bool {
        self.0.lock().iter().any(|(_, known)| *known as u64 == size)
    }

    /// Fails if giving `path` the `new_bytes` may lose an input. `read` must not note what it reads.
    pub fn check(
        &self,
        path: &str,
        new_bytes: &[u8],
        read: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<(), HostError> {
        // Files that `mktemp` made are all alike, and have nothing to lose.
        let Some(old_bytes) = read(path).filter(|old| !old.is_empty() && old != new_bytes) else {
            return Ok(());
        };
        let (name, files_read) = (normalize_path(path), self.0.lock());
        let mut suspects = files_read
            .iter()
            .filter(|(input, size)| *size == old_bytes.len() && normalize_path(input) != name);
        suspects.find(|(input, _)| read(input).is_some_and(|bytes| bytes == old_bytes)).map_or(Ok(()), |(input, _)| {
            Err(HostError::Other(format!(
                "that could overwrite the input '{input}', which holds the same bytes; if it is a copy, remove it"
            )))
        })
    }
}
