//! The cascades' depth maps, each drawn again only when it has to be.

use glam::{DVec3, IVec3};

use super::{
    cascades::{self, Cascade},
    pass::{Passes, SceneState},
    uniform::direct_light,
};
use crate::{
    Camera, Overlay, Quality, Result, Target,
    gpu::{Category, Texture},
    render::{
        pipelines::{Pipelines, Style},
        view::{Frame, View},
    },
    report::{MEDIUM_CASCADES, MEDIUM_SIDE},
    world::CHUNK_SIZE,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
/// They take at most one part in this many of a budget.
const BUDGET_PARTS: u64 = 4;
/// Entities cast into cascades up to this radius, which so are drawn again while there are any.
const ENTITY_RADIUS: f32 = 192.0;
/// While frames are drawn, a cascade waits a frame for each so many blocks of its radius, up to a limit.
const BLOCKS_A_FRAME: f32 = 64.0;
const LONGEST_WAIT: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Resolution {
    cascades: u32,
    /// A multiple of 16, as cascades move by sixteenths.
    pub side: u32,
}

impl Resolution {
    pub const HIGH: Self = Self { cascades: 4, side: 1152 };
    const MEDIUM: Self = Self { cascades: MEDIUM_CASCADES, side: MEDIUM_SIDE };

    /// So many `steps` below what `quality` and `budget` allow. `None` for no shadows.
    pub fn of(quality: Quality, budget: Option<u64>, steps: usize) -> Option<Self> {
        let wanted =
            [Self::HIGH, Self::MEDIUM].into_iter().skip(usize::from(quality < Quality::High));
        wanted
            .filter(|own| budget.is_none_or(|budget| own.bytes() <= budget / BUDGET_PARTS))
            .nth(steps)
    }

    pub fn bytes(self) -> u64 {
        FORMAT.theoretical_memory_footprint(self.extent())
    }

    fn extent(self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.side, height: self.side, depth_or_array_layers: self.cascades }
    }
}

/// What one map holds.
struct Drawn {
    cascade: Cascade,
    scene: SceneState,
    has_entities: bool,
    frames_ago: u32,
}

pub(super) struct ShadowMaps {
    pub resolution: Resolution,
    _texture: Texture,
    /// All of them, to be sampled.
    pub maps: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
    view: View,
    drawn: Vec<Drawn>,
    /// Where the camera that they follow is.
    pub centre: DVec3,
}

impl ShadowMaps {
    pub fn new(&Frame { gpu, layouts, .. }: &Frame, resolution: Resolution) -> Result<Self> {
        let texture =
            gpu.texture(Category::Lighting, "voxlean shadow maps", resolution.extent(), 1, FORMAT)?;
        texture.charge.set_used(texture.charge.reserved());
        let layer = |base_array_layer| {
            texture.raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let target = Target { depth: FORMAT, ..Target::depth_only([resolution.side; 2]) };
        let pipelines =
            Pipelines::new(gpu, layouts, Style::new(&target, Overlay::None, None), |_| true)?;
        Ok(Self {
            resolution,
            maps: texture.raw.create_view(&Default::default()),
            layers: (0..resolution.cascades).map(layer).collect(),
            _texture: texture,
            view: View::new(
                gpu,
                layouts,
                pipelines,
                target,
                Camera::looking_at([0.0; 3], [1.0; 3]),
            )?,
            drawn: Vec::new(),
            centre: DVec3::ZERO,
        })
    }

    /// Those that are drawn, each with its matrix from `origin`.
    pub fn cascades(&self, origin: [f64; 3]) -> impl Iterator<Item = (f32, [[f32; 4]; 4])> {
        self.drawn.iter().map(move |Drawn { cascade, .. }| {
            (cascade.radius, cascade.camera.matrix_from(origin, &self.view.target))
        })
    }

    /// Returns whether all are up to date. Far ones take their time only if the view `is_live`.
    pub fn draw(&mut self, view: &View, is_live: bool, passes: &mut Passes) -> Result<bool> {
        let (frame, scene) = (passes.frame, passes.scene_state());
        self.centre = view.camera.position.into();
        let home = view.camera.chunk().0;
        let [low, high] = frame.resident.scene.bounds().unwrap_or([home - 2, home + 2]);
        let terrain =
            [low, high + IVec3::ONE].map(|chunk| chunk.as_dvec3() * f64::from(CHUNK_SIZE));
        let (to_light, _) = direct_light(&view.mood(frame));
        let wanted = cascades::fit(
            self.centre,
            frame.distance.into(),
            terrain,
            to_light,
            self.resolution.cascades,
        );
        self.drawn.truncate(wanted.len());

        let mut is_fresh = true;
        for (index, cascade) in wanted.into_iter().enumerate() {
            let has_entities = (cascade.radius <= ENTITY_RADIUS || index == 0)
                && !frame.world.entities().is_empty();
            if let Some(drawn) = self.drawn.get_mut(index) {
                drawn.frames_ago += 1;
                let is_stale = (drawn.cascade, drawn.scene, drawn.has_entities)
                    != (cascade, scene, has_entities);
                let wait = ((cascade.radius / BLOCKS_A_FRAME) as u32).min(LONGEST_WAIT)
                    * u32::from(index > 0);
                if !(is_stale || has_entities) || (is_live && drawn.frames_ago < wait) {
                    drawn.frames_ago = drawn.frames_ago.min(LONGEST_WAIT);
                    is_fresh &= !is_stale;
                    continue;
                }
            }
            passes.draw(&mut self.view, cascade.camera, has_entities, None, &self.layers[index])?;
            let drawn = Drawn { cascade, scene, has_entities, frames_ago: 0 };
            match self.drawn.get_mut(index) {
                Some(former) => *former = drawn,
                None => self.drawn.push(drawn),
            }
        }
        Ok(is_fresh)
    }
}
