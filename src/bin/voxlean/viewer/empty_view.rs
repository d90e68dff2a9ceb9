//! Notices when no terrain is in view.

use voxlean::{Camera, Renderer, ViewId};

/// Counting what is drawn can take longer than a frame. So it counts once when the view comes to
/// rest, and in each frame only while there is nothing to count.
#[derive(Default)]
pub struct EmptyViewDetector {
    pub sees_no_terrain: bool,
    /// The camera and the size of the last frame.
    last: Option<(Camera, [u32; 2])>,
    has_counted: bool,
}

impl EmptyViewDetector {
    /// Call it after each `prepare`.
    pub fn watch(&mut self, renderer: &Renderer, view: ViewId, camera: Camera, size: [u32; 2]) {
        let is_still = self.last.replace((camera, size)) == Some((camera, size));
        let is_at_rest = is_still && renderer.progress().is_finished();
        if self.sees_no_terrain || (is_at_rest && !self.has_counted) {
            self.sees_no_terrain =
                renderer.frame_stats(view).is_ok_and(|stats| stats.quads_drawn == 0);
        }
        self.has_counted = is_at_rest;
    }
}
