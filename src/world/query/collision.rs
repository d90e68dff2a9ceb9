//! Axis-aligned boxes against the boxes of blocks.

use glam::{DVec3, IVec3};

use super::reader::Reader;
use crate::{
    BlockId, Direction, Error, Result, World,
    ray::{checked_point, crossings},
    world::points,
};

/// A swept box stops this far short of a block, and one that is no further inside only touches it.
/// It is well above what rounding does to a position, anywhere in a world.
const SKIN: f64 = 1.0 / (1 << 20) as f64;
/// A sweep looks at the cells along this many blocks of its way at a time.
const STRIDE: f64 = 2.0;
/// Bounds the time that one call takes.
const MAX_CELLS: f64 = (1 << 24) as f64;

/// One box of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The block's cell.
    pub position: [i32; 3],
    /// What is there.
    pub block: BlockId,
    /// The box's lowest and highest corner in the world.
    pub bounds: [[f64; 3]; 2],
}

/// How far a box got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// What to add to its position: all of the motion, or the part before the contact.
    pub moved: [f64; 3],
    /// What stopped it, if anything did.
    pub contact: Option<Contact>,
}

/// Where a swept box met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The box that it met.
    pub collider: Collider,
    /// The side of that box: [`Direction::Up`] for a floor.
    pub side: Direction,
    /// The share of the motion that came before, from 0 to 1.
    pub share: f64,
}

impl World {
    /// The boxes of blocks that overlap the one between two corners. Those that only touch it do not.
    ///
    /// # Errors
    /// [`Error::NotLoaded`] if some of that region is not in memory. Also if it is not finite, or has
    /// over 2²⁴ cells.
    pub fn colliders(&self, region: [[f64; 3]; 2]) -> Result<Vec<Collider>> {
        let ([min, max], mut found) = (shrunk(checked_box(region)?), Vec::new());
        check_cells((max - min + 1.0).element_product())?;
        let mut reader = Reader::new(self);
        for cell in cells([min, max]) {
            let overlaps = |own: &Collider| {
                let [low, high] = own.bounds.map(DVec3::from);
                low.cmplt(max).all() && high.cmpgt(min).all()
            };
            found.extend(reader.colliders(cell)?.filter(overlaps));
        }
        Ok(found)
    }

    /// Moves the box between two corners along `motion`, however long, until it meets a block.
    ///
    /// It stops about a millionth of a block short, so that it can go on along the surface, and it
    /// can leave a box that it starts in. To slide along walls and floors, sweep each axis in turn.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let slab = world.blocks().state("oak_slab")?;
    /// world.edit(|edit| edit.set([0, 0, 0], slab))?;
    /// let fall = world.sweep([[0.2, 9.0, 0.2], [0.8, 10.8, 0.8]], [0.0, -1000.0, 0.0])?;
    /// assert_eq!(fall.contact.unwrap().side, Direction::Up);
    /// assert!((fall.moved[1] + 8.5).abs() < 1e-5);
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotLoaded`] if it gets to terrain that is not in memory first. Also if a number is not
    /// finite, or it passes 2²⁴ cells without meeting anything.
    pub fn sweep(&self, bounds: [[f64; 3]; 2], motion: [f64; 3]) -> Result<Sweep> {
        let (start, motion) = (checked_box(bounds)?, DVec3::from(motion));
        if !motion.is_finite() {
            return Err(Error::invalid("a motion must be finite"));
        }
        let [min, max] = shrunk(start);
        let stride = (STRIDE / motion.abs().max_element()).min(1.0);
        let (mut reader, mut visited) = (Reader::new(self), 0.0);
        let (mut first, mut unloaded_at) = (None::<Impact>, f64::INFINITY);
        for step in 0_u32.. {
            let shares = [step, step + 1].map(|step| (f64::from(step) * stride).min(1.0));
            let [from, to] = shares.map(|share| motion * share);
            // Ahead, it reaches as far as a block that would have to stop it.
            let ahead =
                DVec3::select(motion.cmpeq(DVec3::ZERO), DVec3::ZERO, motion.signum() * 2.0 * SKIN);
            let region = [min + from.min(to + ahead), max + from.max(to + ahead)];
            visited += (region[1] - region[0] + 1.0).element_product();
            check_cells(visited)?;
            for cell in cells(region) {
                let Ok(colliders) = reader.colliders(cell) else {
                    let cube = [cell, cell + 1].map(|corner| corner.as_dvec3());
                    let entry = overlap(start, motion, cube).map(|(entry, _)| entry);
                    unloaded_at = unloaded_at.min(entry.unwrap_or(f64::INFINITY));
                    continue;
                };
                let impacts = colliders.filter_map(|collider| Impact::of(start, motion, collider));
                first = first
                    .into_iter()
                    .chain(impacts)
                    .min_by(|a, b| a.unclamped.total_cmp(&b.unclamped));
            }
            if first.is_some_and(|own| own.contact.share <= shares[1].min(unloaded_at)) {
                break;
            }
            if unloaded_at <= shares[1] {
                return Err(Error::NotLoaded);
            }
            if shares[1] == 1.0 {
                break;
            }
        }
        let contact = first.map(|own| own.contact);
        Ok(Sweep { moved: (motion * contact.map_or(1.0, |own| own.share)).into(), contact })
    }
}

#[derive(Clone, Copy)]
struct Impact {
    contact: Contact,
    /// As its share, but below zero for a box that starts nearer than it would have stopped.
    unclamped: f64,
}

impl Impact {
    fn of(start: [DVec3; 2], motion: DVec3, collider: Collider) -> Option<Self> {
        let solid = collider.bounds.map(DVec3::from);
        let (entry, axis) = overlap(start, motion, solid).filter(|(entry, _)| *entry >= 0.0)?;
        let unclamped = entry - 2.0 * SKIN / motion[axis].abs();
        let side = Direction::ALL[axis * 2 + usize::from(motion[axis] < 0.0)];
        let contact = Contact { collider, side, share: unclamped.max(0.0) };
        (unclamped < 1.0).then_some(Self { contact, unclamped })
    }
}

/// The share of `motion` at which `start` first lies deeper than the skin in `solid`, and on which
/// axis it comes in. `None` if it never will.
fn overlap(start: [DVec3; 2], motion: DVec3, solid: [DVec3; 2]) -> Option<(f64, usize)> {
    let [entries, exits] =
        crossings([solid[0] - start[1] + SKIN, solid[1] - start[0] - SKIN], motion);
    let axis = entries.max_position();
    (entries[axis].max(0.0) < exits.min_element()).then_some((entries[axis], axis))
}

impl Reader<'_> {
    fn colliders(&mut self, cell: IVec3) -> Result<impl Iterator<Item = Collider>> {
        let block = self.block(cell)?;
        let solids = if block == BlockId::AIR { &[] } else { &self.body(block).solids[..] };
        Ok(solids.iter().map(move |solid| {
            let bounds = solid.map(|corner| (cell.as_dvec3() + corner.as_dvec3()).into());
            Collider { position: cell.into(), block, bounds }
        }))
    }
}

/// A box that is thinner than this would slip between two blocks, so it is widened into its own cell.
const LEAST_SIDE: f64 = 4.0 * SKIN;

fn checked_box([a, b]: [[f64; 3]; 2]) -> Result<[DVec3; 2]> {
    let (a, b) = (checked_point(a)?, checked_point(b)?);
    Ok([a.min(b), a.max(b).max(a.min(b) + LEAST_SIDE)])
}

fn check_cells(count: f64) -> Result<()> {
    match count <= MAX_CELLS {
        true => Ok(()),
        false => Err(Error::invalid("one query may look at 16,777,216 cells; split it")),
    }
}

fn shrunk([min, max]: [DVec3; 2]) -> [DVec3; 2] {
    [min + SKIN, max - SKIN]
}

fn cells([min, max]: [DVec3; 2]) -> impl Iterator<Item = IVec3> {
    points(min.floor().as_ivec3(), max.floor().as_ivec3())
}
