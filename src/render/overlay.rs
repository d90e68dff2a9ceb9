//! Other ways to colour terrain, which show how it is stored.

/// What a view shows on terrain besides its textures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// Nothing.
    #[default]
    None,
    /// The outline of each quad, to see what was merged. Only [packed](crate::Geometry::Packed)
    /// terrain shows them, as indexed quads share their corners.
    Quads,
    /// Each chunk in the colour of its bytes: blue at 1 KiB, and then cyan, green, yellow and red at
    /// each fourfold, up to 256 KiB.
    ChunkBytes,
    /// Each level of detail in a colour of its own: white for full detail, and then red, yellow,
    /// green, cyan, blue and magenta in turn.
    Levels,
}

impl Overlay {
    /// The overrides of `shaders/overlay.wgsl`.
    pub(super) fn constants(self, geometry: crate::Geometry) -> [(&'static str, f64); 3] {
        let shows_quads = self == Self::Quads && geometry == crate::Geometry::Packed;
        [
            ("SHOWS_QUADS", shows_quads.into()),
            ("SHOWS_BYTES", (self == Self::ChunkBytes).into()),
            ("SHOWS_LEVELS", (self == Self::Levels).into()),
        ]
    }
}
