//! A least-recently-used cache of bytes.

use std::{collections::VecDeque, io, sync::Arc};

use parking_lot::Mutex;

/// Bounds the search, where the entries are small.
const MAX_ENTRIES: usize = 256;

/// Keeps up to `BYTES`, and always the latest.
#[derive(Default)]
pub(in crate::formats) struct Recent<Key, const BYTES: usize>(Mutex<VecDeque<(Key, Arc<Vec<u8>>)>>);

impl<Key: PartialEq, const BYTES: usize> Recent<Key, BYTES> {
    /// `read` runs without the lock, so two threads may both read what neither has found.
    pub fn get(
        &self,
        key: Key,
        read: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> io::Result<Arc<Vec<u8>>> {
        let known = self.0.lock().iter().find(|(own, _)| *own == key).map(|(_, own)| own.clone());
        let bytes = known.map_or_else(|| read().map(Arc::new), Ok)?;

        let (mut kept, mut total) = (self.0.lock(), bytes.len());
        kept.truncate(MAX_ENTRIES);
        kept.retain(|(own, older)| {
            *own != key && {
                total += older.len();
                total <= BYTES
            }
        });
        kept.push_front((key, bytes.clone()));
        Ok(bytes)
    }
}
