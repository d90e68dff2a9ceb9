//! The passes that the viewer and the headless commands both draw.

use voxlean::{Geometry, Options, Renderer, Target, Uploads, ViewId, wgpu};

use crate::{background::Background, device::Gpu};

/// The two timestamps of a frame's pass.
pub fn timestamps(query_set: &wgpu::QuerySet, pass: u32) -> wgpu::RenderPassTimestampWrites<'_> {
    wgpu::RenderPassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: Some(2 * pass),
        end_of_pass_write_index: Some(2 * pass + 1),
    }
}

pub fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    texture.format().theoretical_memory_footprint(texture.size())
        * u64::from(texture.sample_count())
}

/// One view with its depth buffer.
#[derive(Clone)]
pub struct Canvas {
    pub view: ViewId,
    pub target: Target,
    depth: wgpu::Texture,
    /// The colour before it is resolved, with MSAA.
    samples: Option<wgpu::TextureView>,
    pub background: Background,
    /// Whether frames leave out what the depth buffer hides, where the device can.
    pub culls_occluded: bool,
}

/// What one pass draws.
#[derive(Clone, Copy, PartialEq)]
enum Layers {
    Occluders,
    All,
    Opaque,
    Translucent,
}

impl Canvas {
    pub fn new(gpu: &Gpu, view: ViewId, target: Target, background: Option<Background>) -> Self {
        use wgpu::TextureUsages as Usages;
        let attachment = |label, format, usage| {
            gpu.multisampled(label, target.size, target.samples, format, usage)
        };
        let can_read_depth = gpu.device.limits().max_compute_workgroups_per_dimension > 0
            && (target.samples == 1 || gpu.adapter.get_info().backend != wgpu::Backend::Gl);
        let reading = if can_read_depth { Usages::TEXTURE_BINDING } else { Usages::empty() };
        let samples = target.color.filter(|_| target.samples > 1).map(|format| {
            attachment("samples", format, Usages::empty()).create_view(&Default::default())
        });
        Self {
            view,
            target,
            depth: attachment("depth", target.depth, reading),
            samples,
            background: background.unwrap_or_default(),
            culls_occluded: false,
        }
    }

    /// Whether there is distant terrain for the GPU to cull. Only then are frames surely heavy enough
    /// to be worth a second pass and twice the opaque draws.
    pub fn gains_by_occlusion(options: &Options) -> bool {
        options.detail_radius().is_some() && options.geometry != Some(Geometry::Indexed)
    }

    /// What its depth and its samples take.
    pub fn bytes(&self) -> u64 {
        let textures = self.samples.iter().map(wgpu::TextureView::texture).chain([&self.depth]);
        textures.map(texture_bytes).sum()
    }

    /// Submits `uploads` and a frame drawn into `color`.
    pub fn draw(&self, gpu: &Gpu, renderer: &Renderer, uploads: Uploads, color: &wgpu::Texture) {
        let mut encoder = gpu.encoder("frame");
        self.record(&mut encoder, renderer, &color.create_view(&Default::default()), None);
        gpu.queue.submit(uploads.chain([encoder.finish()]));
    }

    /// One pass; or, to time them with `queries`, an opaque and a translucent one. Occluders have a
    /// pass before those, which is timed with the opaque one.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        renderer: &Renderer,
        color: &wgpu::TextureView,
        queries: Option<&wgpu::QuerySet>,
    ) {
        let [mut opaque, translucent] = [0, 1].map(|pass| Some(timestamps(queries?, pass)));
        if self.has_occluders() {
            let start = opaque.as_mut().map(|both| wgpu::RenderPassTimestampWrites {
                query_set: both.query_set,
                beginning_of_pass_write_index: both.beginning_of_pass_write_index.take(),
                end_of_pass_write_index: None,
            });
            renderer.render_occluders(
                self.view,
                &mut self.pass(encoder, color, Layers::Occluders, start),
            );
            let culled = renderer.cull_occluded(self.view, encoder, &self.depth);
            culled.expect("the depth is made for the view");
        }
        if queries.is_none() {
            return renderer.render(self.view, &mut self.pass(encoder, color, Layers::All, None));
        }
        renderer.render_opaque(self.view, &mut self.pass(encoder, color, Layers::Opaque, opaque));
        renderer.render_translucent(
            self.view,
            &mut self.pass(encoder, color, Layers::Translucent, translucent),
        );
    }

    pub fn has_occluders(&self) -> bool {
        self.culls_occluded && self.depth.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
    }

    fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        layers: Layers,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'a> {
        use wgpu::{LoadOp::*, Operations, StoreOp::*};
        let background = self.background.clear_color(self.target.encode_srgb);
        let is_first = match self.has_occluders() {
            true => layers == Layers::Occluders,
            false => layers != Layers::Translucent,
        };
        let is_last = matches!(layers, Layers::All | Layers::Translucent);
        let resolve_target = (is_last && self.samples.is_some()).then_some(color);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(["occluders", "scene", "opaque", "translucent"][layers as usize]),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.samples.as_ref().unwrap_or(color),
                depth_slice: None,
                resolve_target,
                ops: Operations {
                    load: if is_first { Clear(background) } else { Load },
                    store: if resolve_target.is_some() { Discard } else { Store },
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(Operations {
                    load: if is_first { Clear(self.target.far_depth()) } else { Load },
                    store: if is_last { Discard } else { Store },
                }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}
