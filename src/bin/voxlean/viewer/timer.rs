//! How long the GPU takes for each pass of a frame.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use voxlean::wgpu;

use crate::device::Gpu;

/// Each has two timestamps, in this order.
pub const PASSES: [&str; 3] = ["opaque", "translucent", "interface"];
const QUERIES: u32 = 2 * PASSES.len() as u32;

/// Times one frame at a time, and never waits for it.
pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// Says whether the frame in flight could be read.
    in_flight: Option<Receiver<bool>>,
    pub milliseconds: [f64; PASSES.len()],
}

impl Timer {
    pub const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY;

    /// `None` if the device has no timestamps.
    pub fn new(Gpu { device, .. }: &Gpu) -> Option<Self> {
        use wgpu::BufferUsages as Usages;
        let (label, size) = (Some("timestamps"), (QUERIES * wgpu::QUERY_SIZE).into());
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        device.features().contains(Self::FEATURES).then(|| Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            }),
            resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readback: buffer(Usages::MAP_READ | Usages::COPY_DST),
            in_flight: None,
            milliseconds: Default::default(),
        })
    }

    /// The queries for this frame's passes, unless an earlier frame still has them.
    pub fn begin(&mut self, gpu: &Gpu) -> Option<wgpu::QuerySet> {
        match self.in_flight.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return None,
            Some(Ok(true)) => self.read(gpu),
            _ => {}
        }
        self.in_flight = None;
        Some(self.queries.clone())
    }

    /// After all passes of a frame that [`begin`](Self::begin) gave queries to.
    pub fn end(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let (sender, receiver) = mpsc::channel();
        encoder.resolve_query_set(&self.queries, 0..QUERIES, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, None);
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., move |mapped| {
            // Nobody listens once the viewer has closed.
            let _ = sender.send(mapped.is_ok());
        });
        self.in_flight = Some(receiver);
    }

    fn read(&mut self, gpu: &Gpu) {
        if let Ok(bytes) = self.readback.get_mapped_range(..) {
            let ticks: [[u64; 2]; PASSES.len()] = bytemuck::pod_read_unaligned(&bytes);
            let period = f64::from(gpu.queue.get_timestamp_period());
            self.milliseconds =
                ticks.map(|[start, end]| end.saturating_sub(start) as f64 * period / 1e6);
        }
        self.readback.unmap();
    }
}
