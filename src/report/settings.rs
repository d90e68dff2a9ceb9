//! How a renderer was set when it was profiled.

/// The settings that its [advice](super::MemoryReport::advice) starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Settings {
    /// In blocks; `None` if the world is held whole.
    pub distance: Option<u32>,
    /// The radius of full detail; `None` if all terrain has it.
    pub detail: Option<u32>,
    /// The X and Z of the camera that terrain is loaded around, if there is only one.
    pub eye: Option<[i32; 2]>,
    /// Whether a camera is narrow or orthographic, and so gets more detail than the radius gives.
    pub is_zoomed: bool,
    /// The views, with and without colour.
    pub views: u32,
    /// Whether the device can draw [`Geometry::Packed`](crate::Geometry::Packed).
    pub can_pack: bool,
}
