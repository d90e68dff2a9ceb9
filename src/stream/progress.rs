//! How far loading has come.

/// How much terrain is still to be loaded, meshed or uploaded, in pieces of no promised size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pieces that are not up to date.
    pub pending: u32,
    /// All pieces within reach.
    pub total: u32,
}

impl Progress {
    /// Whether what is drawn is final, until a camera or the world changes.
    pub fn is_finished(self) -> bool {
        self.pending == 0
    }
}
