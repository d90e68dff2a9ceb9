//! The rich look: a shader for the hook, and the shadow maps, the mirror and the uniforms that it reads.
//!
//! Those are drawn by views like a host's, a depth-only one and a shaded one, in passes that go out
//! with a frame's uploads. They are drawn one after the other, and so share one list of draws.

mod bindings;
mod cascades;
mod mirror;
mod pass;
mod shadow_maps;
mod uniform;

use std::{collections::BTreeMap, sync::atomic::Ordering::Relaxed};

use super::{
    Quality, Shader, ViewId,
    layouts::Layouts,
    shader::Program,
    terrain_draws::TerrainDraws,
    view::{Frame, Resources, View},
    wgsl,
};
use crate::{
    Reach, Result,
    gpu::{Gpu, Uploader},
};
use bindings::{Bindings, Textures};
use mirror::Mirror;
use pass::Passes;
use shadow_maps::{Resolution, ShadowMaps};
pub(super) use uniform::LookUniform;

/// Where terrain never settles, the budget's horizon costs a step of quality after this many frames.
const PATIENT_FRAMES: u32 = 120;

pub(super) fn program(layouts: &Layouts) -> Program {
    Program { layout: Some(layouts.look.clone()), ..Shader::new(wgsl::LOOK).with_sky().program }
}

pub(super) struct Look {
    textures: Textures,
    /// Of each view that has this look. Shadows and the mirror follow the first.
    bindings: BTreeMap<ViewId, Bindings>,
    shadows: Option<ShadowMaps>,
    mirror: Option<Mirror>,
    draws: TerrainDraws,
    /// What its shadow maps should have.
    resolution: Option<Resolution>,
    sacrifice: Sacrifice,
}

/// The steps of quality that the budget has cost.
#[derive(Default)]
struct Sacrifice {
    steps: usize,
    frames_ago: u32,
    /// What was asked for. With anything else, it tries again.
    settings: Option<(Quality, Option<u64>, Reach, Option<u32>)>,
}

impl Sacrifice {
    /// Takes a step if terrain is cut while there is one to take. Returns whether it did.
    fn update(&mut self, Frame { gpu, options, resident, .. }: &Frame, has_more: bool) -> bool {
        let settings = Some((options.quality, gpu.ledger.budget(), options.reach, options.detail));
        if self.settings != settings {
            *self = Self { settings, ..Self::default() };
            return false;
        }
        let radii = resident.scene.radii;
        self.frames_ago = if radii.horizon.is_some() { self.frames_ago + 1 } else { 0 };
        let is_cut = resident.is_settled() && (radii.horizon.is_some() || radii.is_detail_cut);
        let is_due = has_more && (is_cut || self.frames_ago > PATIENT_FRAMES);
        if is_due {
            (self.steps, self.frames_ago) = (self.steps + 1, 0);
        }
        is_due
    }
}

impl Look {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            textures: Textures::new(gpu)?,
            bindings: BTreeMap::new(),
            shadows: None,
            mirror: None,
            draws: TerrainDraws::default(),
            resolution: None,
            sacrifice: Sacrifice::default(),
        })
    }

    /// The bytes of the shadow maps that it has or waits for, and those of its list of draws.
    pub fn claim(&self) -> (u64, u64) {
        (self.resolution.map_or(0, Resolution::bytes), self.draws.reserved_bytes())
    }

    pub fn targets_bytes(&self) -> u64 {
        self.mirror.as_ref().map_or(0, Mirror::bytes)
    }

    /// Returns whether all that the views read is up to date. They can be drawn even if it fails.
    pub fn prepare(
        &mut self,
        frame: &Frame,
        resources: Resources,
        views: &mut BTreeMap<ViewId, View>,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        let has_sacrificed = self.sacrifice.update(frame, self.resolution.is_some());
        let first = views.values().find(|view| !view.has_own_look());
        let (quality, budget) = (frame.options.quality, frame.gpu.ledger.budget());
        let has_light = first.is_some_and(|view| uniform::has_direct_light(&view.mood(frame)));
        self.resolution =
            Resolution::of(quality, budget, self.sacrifice.steps).filter(|_| has_light);
        let is_fresh = self.draw(frame, resources, first, uploader);

        self.bindings.retain(|id, _| views.get(id).is_some_and(|view| !view.has_own_look()));
        for (index, (&id, view)) in
            views.iter_mut().filter(|(_, view)| !view.has_own_look()).enumerate()
        {
            let mut bindings =
                self.bindings.remove(&id).map_or_else(|| Bindings::new(frame.gpu), Ok)?;
            let is_under_water = view.probe.is_in_water(frame.world, view.camera.position.into());
            let sky_light = view.probe.sky_light(frame.world, view.camera.block());
            let mirror = self.mirror.as_ref().filter(|_| index == 0);
            let uniform =
                LookUniform::new(&view.camera, &view.target, &view.mood(frame), frame.distance)
                    .with_shadows(&view.camera, self.shadows.as_ref())
                    .with_mirror(&view.camera, mirror.and_then(Mirror::plane))
                    .with_eye(is_under_water, sky_light, bindings.uniform.value);
            let maps = (self.shadows.as_ref().map(|own| &own.maps), mirror.map(|own| &own.color));
            view.bindings =
                Some(bindings.update(uniform, maps, &self.textures, frame, uploader)?);
            self.bindings.insert(id, bindings);
        }
        Ok(is_fresh? && !has_sacrificed)
    }

    /// Draws the shadow maps and the mirror for `view`. Returns whether they are up to date.
    fn draw(
        &mut self,
        frame: &Frame,
        resources: Resources,
        view: Option<&View>,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        let Self { textures, shadows, mirror, draws, resolution, .. } = self;
        shadows.take_if(|own| Some(own.resolution) != *resolution);
        mirror.take_if(|_| *resolution != Some(Resolution::HIGH));
        let Some((view, resolution)) = view.zip(*resolution) else {
            *draws = TerrainDraws::default();
            return Ok(true);
        };
        // A host that only waits for loading to end pays for no pass until then.
        let is_live = view.was_drawn.swap(false, Relaxed);
        if !is_live && !frame.resident.is_settled() {
            return Ok(false);
        }
        let mut passes = Passes { frame, resources, draws, uploader };
        let made = shadows.take().map_or_else(|| ShadowMaps::new(frame, resolution), Ok)?;
        let shadows = shadows.insert(made);
        let is_fresh = shadows.draw(view, is_live, &mut passes)?;
        if resolution == Resolution::HIGH {
            Mirror::draw(mirror, view, shadows, textures, &mut passes)?;
        }
        Ok(is_fresh)
    }
}
