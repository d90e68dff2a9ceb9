//! The entities that one view draws: a list of batches, and a range of it for each model.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};

use super::{crowd::Crowd, layouts::Layouts};
use crate::{
    Entities, ModelId, Result,
    entity::{RECORDS_A_BATCH, batch_entry},
    gpu::{Category, Gpu, Table, Uploader},
    scene::Frustum,
};

/// Further away, positions wrap around.
const FARTHEST: f64 = 500_000.0;

struct Draw {
    model: ModelId,
    instances: Range<u32>,
    has_translucent_skin: bool,
}

#[derive(Default)]
pub(super) struct CrowdDraws {
    draws: Vec<Draw>,
    batches: Vec<u32>,
    bound: Option<Bound>,
}

struct Bound {
    table: Table,
    /// What the table holds.
    batches: Vec<u32>,
    records: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

impl CrowdDraws {
    /// Lists the groups that are within `reach` of `eye`, measured level, and that `frustum` sees.
    pub fn build(&mut self, entities: &Entities, eye: DVec3, reach: f64, frustum: &Frustum) {
        self.draws.clear();
        self.batches.clear();
        for (id, model) in entities.library.models() {
            let first = self.batches.len() as u32;
            for (square, group) in entities.groups.of(id) {
                let [min, max] = group.bounds(square, model.radius);
                let (centre, half) = (min.midpoint(max) - eye, (max - min) / 2.0);
                let gap = (centre.abs() - half).max(DVec3::ZERO);
                let is_near = gap.xz().length() <= reach.min(FARTHEST) && gap.y <= FARTHEST;
                if is_near && frustum.sees_box(centre.as_vec3(), half.as_vec3()) {
                    self.batches
                        .extend(group.batches().map(|(first, count)| batch_entry(first, count)));
                }
            }
            let instances = first * RECORDS_A_BATCH..self.batches.len() as u32 * RECORDS_A_BATCH;
            if !instances.is_empty() && !model.mesh.indices.is_empty() {
                let has_translucent_skin = entities.library.has_translucent_skin(model);
                self.draws.push(Draw { model: id, instances, has_translucent_skin });
            }
        }
        self.batches.resize(self.batches.len().next_multiple_of(4), 0);
    }

    /// Uploads the list if it has changed.
    pub fn upload(
        &mut self,
        crowd: &Crowd,
        layouts: &Layouts,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let (texels, records) = (bytemuck::cast_slice(&self.batches), &crowd.records.table);
        // Room for all of them, so that turning round makes no new table.
        let most = records.0.raw.height() as usize * 4;
        let bound = match self.bound.take().filter(|bound| bound.records == records.0.raw) {
            Some(bound) => bound,
            None => {
                let table = Table::blank(gpu, Category::Entities, "voxlean entity batches", most)?;
                let bind_group = layouts.bind_crowd(gpu, records, &table);
                Bound { table, batches: Vec::new(), records: records.0.raw.clone(), bind_group }
            }
        };
        let bound = self.bound.insert(bound);
        if bound.batches != self.batches {
            bound.table.write(0, texels, uploader)?;
            bound.table.set_used(texels.len());
            bound.batches.clone_from(&self.batches);
        }
        Ok(())
    }

    pub fn count(&self, are_translucent: bool) -> u32 {
        self.of(are_translucent).count() as u32
    }

    /// The pipeline and the view must be bound.
    pub fn record(&self, are_translucent: bool, crowd: &Crowd, pass: &mut wgpu::RenderPass) {
        let Some(bound) = &self.bound else { return };
        pass.set_bind_group(1, &crowd.assets, &[]);
        pass.set_bind_group(2, &bound.bind_group, &[]);
        for draw in self.of(are_translucent) {
            let Some(model) = crowd.models.get(&draw.model) else { continue };
            pass.set_vertex_buffer(0, model.vertices.slice());
            pass.set_index_buffer(model.indices.slice(), model.index_format);
            pass.draw_indexed(0..model.index_count, 0, draw.instances.clone());
        }
    }

    fn of(&self, are_translucent: bool) -> impl Iterator<Item = &Draw> {
        self.draws.iter().filter(move |draw| draw.has_translucent_skin || !are_translucent)
    }
}
