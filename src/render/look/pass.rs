//! Draws one of the look's own views, in order with a frame's uploads.

use crate::{
    Camera, Result, TerrainStats,
    gpu::Uploader,
    render::{
        Options,
        pipelines::Subject,
        terrain_draws::TerrainDraws,
        view::{Frame, Resources, View},
    },
    scene::{Occlusion, Viewpoint},
};

/// Changes when a mesh does, and not when one only moves in memory or is sorted again.
pub(super) type SceneState = (u64, TerrainStats);

pub(super) struct Passes<'a> {
    pub frame: &'a Frame<'a>,
    pub resources: Resources<'a>,
    pub draws: &'a mut TerrainDraws,
    pub uploader: &'a mut Uploader,
}

impl Passes<'_> {
    pub fn scene_state(&self) -> SceneState {
        (self.frame.resident.scene.uploads, self.frame.resident.scene.stats)
    }

    /// Clears the attachments, and draws the opaque terrain that the sky can see.
    pub fn draw(
        &mut self,
        view: &mut View,
        camera: Camera,
        has_entities: bool,
        color: Option<&wgpu::TextureView>,
        depth: &wgpu::TextureView,
    ) -> Result<()> {
        view.camera = camera;
        std::mem::swap(&mut view.draws, self.draws);
        let drawn = self.record(view, has_entities, color, depth);
        view.draws.clear();
        std::mem::swap(&mut view.draws, self.draws);
        drawn
    }

    fn record(
        &mut self,
        view: &mut View,
        has_entities: bool,
        color: Option<&wgpu::TextureView>,
        depth: &wgpu::TextureView,
    ) -> Result<()> {
        let frame =
            &Frame { options: &Options { cull: true, ..*self.frame.options }, ..*self.frame };
        let (home, frustum) = (view.camera.chunk(), view.camera.frustum(&view.target));
        let resources =
            Resources { crowd: self.resources.crowd.filter(|_| has_entities), ..self.resources };
        view.prepare_terrain(
            frame,
            Viewpoint { home, frustum, occlusion: Occlusion::Dark },
            self.uploader,
        )?;
        if has_entities {
            view.prepare_entities(frame, resources.crowd, self.uploader)?;
        }
        let color = color.map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        });
        let mut pass = self.uploader.encoder()?.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(if color.is_some() { "voxlean mirror" } else { "voxlean shadows" }),
            color_attachments: color.as_slice(),
            depth_stencil_attachment: Some(view.target.depth_attachment(depth)),
            ..Default::default()
        });
        Subject::OPAQUE.into_iter().for_each(|subject| view.draw(subject, resources, &mut pass));
        Ok(())
    }
}
