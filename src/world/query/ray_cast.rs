//! The first face along a line: a walk through the grid, and a test of each block's own quads.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::{
    BlockId, Direction, Fluid, Result, World,
    block::{
        Appearance,
        model::{UV_CORNERS, bounds_of},
    },
    ray::{Ray, crossings},
    world::points,
};

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The block's cell.
    pub position: [i32; 3],
    /// What is there.
    pub block: BlockId,
    /// Set if it met the fluid in that cell, and not the block's shape.
    pub fluid: Option<Fluid>,
    /// The way that the face looks, or most nearly does.
    pub side: Direction,
    /// In blocks, from the ray's origin.
    pub distance: f64,
    /// On the face.
    pub point: [f64; 3],
    /// The lowest and highest corner of the box around the block's shape, each from 0 to 1 in its cell.
    pub bounds: [[f32; 3]; 2],
}

impl Hit {
    /// The neighbouring cell on that side, where a block would be placed.
    pub fn beside(&self) -> [i32; 3] {
        (IVec3::from(self.position) + self.side.step()).into()
    }
}

/// What a ray may stop at. A `waterlogged` block is both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matter {
    /// A block's shape.
    Block(BlockId),
    /// A fluid's surface, which is level within each cell.
    Fluid(Fluid),
}

impl World {
    /// The first face of a block that a ray meets from the front within `reach`, of at most 8,192
    /// blocks. The faces are those that are drawn, with their clear texels. It passes through fluids,
    /// and through terrain that is not in memory.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], reach: f64) -> Option<Hit> {
        let stops_at = |matter| matches!(matter, Matter::Block(_));
        Caster::new(self, Ray::new(origin, direction, reach).ok()?, stops_at)
            .walk(|_| Ok(()))
            .ok()?
    }

    /// As [`cast_ray`](Self::cast_ray), but it passes through just what `stops_at` rejects.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let [water, grass] = [world.blocks().state("water")?, world.blocks().state("short_grass")?];
    /// world.edit(|edit| [water, grass].into_iter().zip(0..).for_each(|(id, y)| edit.set([0, y, 0], id)))?;
    /// let hit = world.cast_ray_filtered([0.5, 3.0, 0.1], [0.0, -1.0, 0.2], 9.0, |at| at != Matter::Block(grass))?;
    /// assert_eq!(hit.unwrap().fluid, Some(Fluid::Water));
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotLoaded`](crate::Error::NotLoaded) if it gets to terrain that is not in memory first.
    /// Also if a number is not finite, or the direction is zero.
    pub fn cast_ray_filtered(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        stops_at: impl FnMut(Matter) -> bool,
    ) -> Result<Option<Hit>> {
        Caster::new(self, Ray::new(origin, direction, reach)?, stops_at).walk(Err)
    }
}

struct Caster<'a, Filter> {
    reader: Reader<'a>,
    ray: Ray,
    stops_at: Filter,
    appearances: FxHashMap<BlockId, Arc<Appearance>>,
    nearest: Option<Hit>,
}

impl<'a, Filter: FnMut(Matter) -> bool> Caster<'a, Filter> {
    fn new(world: &'a World, ray: Ray, stops_at: Filter) -> Self {
        Self {
            reader: Reader::new(world),
            ray,
            stops_at,
            appearances: FxHashMap::default(),
            nearest: None,
        }
    }

    /// Amanatides and Woo's traversal. A model may reach into the next cell, so the ray takes the
    /// 3×3×3 cells around it along.
    fn walk(mut self, at_unloaded: fn(crate::Error) -> Result<()>) -> Result<Option<Hit>> {
        let Ray { origin, direction, reach } = self.ray;
        let (mut cell, mut arrivals) = (origin.floor().as_ivec3(), [IVec3::NEG_ONE, IVec3::ONE]);
        loop {
            match self.reader.block(cell) {
                Ok(BlockId::AIR) => {}
                Ok(block) => {
                    self.try_block(cell, block, |_| true);
                    self.try_fluid(cell, block);
                }
                Err(error) => at_unloaded(error)?,
            }
            for near in points(cell + arrivals[0], cell + arrivals[1]) {
                if let Some(block) = self.reader.block(near).ok().filter(|&own| own != BlockId::AIR)
                {
                    self.try_block(near, block, |own| own.quads.iter().any(|quad| quad.overhangs));
                }
            }
            let [_, exits] =
                crossings([cell, cell + 1].map(|at| at.as_dvec3() - origin), direction);
            let axis = exits.min_position();
            if exits[axis] > reach || self.nearest.is_some_and(|hit| hit.distance <= exits[axis]) {
                return Ok(self.nearest);
            }
            let step = IVec3::AXES[axis] * direction[axis].signum() as i32;
            (cell, arrivals) = (cell + step, [step + step.abs() - 1, step - step.abs() + 1]);
        }
    }

    fn try_block(&mut self, cell: IVec3, block: BlockId, may_be_met: fn(&Appearance) -> bool) {
        let Reader { bakery, terrain, .. } = &self.reader;
        let appearance = self
            .appearances
            .entry(block)
            .or_insert_with(|| bakery.appearance(block, &terrain.blocks));
        let shown = appearance.variant_at(cell);
        let quads = if may_be_met(shown) { bakery.quads(shown) } else { Vec::new() };
        if !quads.is_empty() && (self.stops_at)(Matter::Block(block)) {
            self.try_quads(cell, block, None, &quads);
        }
    }

    fn try_fluid(&mut self, cell: IVec3, block: BlockId) {
        let fluid = self.reader.body(block).fluid;
        let Some((fluid, depth)) = fluid.filter(|(own, _)| (self.stops_at)(Matter::Fluid(*own)))
        else {
            return;
        };
        let is_dry =
            Direction::ALL.map(|side| self.reader.depth_of(fluid, cell + side.step()).is_none());
        let size =
            Vec3::ONE.with_y(if is_dry[Direction::Up as usize] { depth as f32 } else { 1.0 });
        let sides = Direction::ALL.into_iter().filter(|&side| is_dry[side as usize]);
        let quads =
            Vec::from_iter(sides.map(|side| UV_CORNERS.map(|uv| side.unproject(uv) * size)));
        self.try_quads(cell, block, Some(fluid), &quads);
    }

    fn try_quads(
        &mut self,
        cell: IVec3,
        block: BlockId,
        fluid: Option<Fluid>,
        quads: &[[Vec3; 4]],
    ) {
        let (ray, corner) = (self.ray, cell.as_dvec3() - self.ray.origin);
        for [a, b, c] in quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [c, d, a]]) {
            let normal = (b - a).cross(c - a);
            let is_nearer =
                |distance: &f64| self.nearest.is_none_or(|hit| *distance < hit.distance);
            if normal.as_dvec3().dot(ray.direction) < 0.0
                && let Some(distance) =
                    ray.distance_to([a, b, c].map(|at| corner + at.as_dvec3())).filter(is_nearer)
            {
                let bounds = bounds_of(quads.as_flattened().iter().copied());
                self.nearest = Some(Hit {
                    position: cell.into(),
                    block,
                    fluid,
                    side: Direction::nearest(normal),
                    distance,
                    point: ray.at(distance).into(),
                    bounds: bounds.map(|corner| corner.clamp(Vec3::ZERO, Vec3::ONE).into()),
                });
            }
        }
    }
}
