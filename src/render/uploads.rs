//! The command buffers that wait for the host to submit them.

use std::{collections::VecDeque, fmt, sync::Arc};

use parking_lot::Mutex;

/// The command buffers that one [`prepare`](super::Renderer::prepare) has ready. Submit them, in
/// order and ahead of the frame: `queue.submit(uploads.chain([encoder.finish()]))`.
///
/// Those that are not taken out stay with the renderer, and come again with the next frame's.
#[must_use = "nothing reaches the GPU until these are submitted"]
pub struct Uploads(pub(super) Outbox);

#[derive(Clone, Default)]
pub(super) struct Outbox(Arc<Mutex<VecDeque<wgpu::CommandBuffer>>>);

impl Outbox {
    pub fn push(&self, commands: wgpu::CommandBuffer) {
        self.0.lock().push_back(commands);
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}

impl Iterator for Uploads {
    type Item = wgpu::CommandBuffer;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.0.lock().pop_front()
    }
}

impl fmt::Debug for Uploads {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Uploads").field("waiting", &self.0.0.lock().len()).finish()
    }
}
