//! The creatures that roam the generated world.
//!
//! Each square of the world may have one herd, which exists while the camera is near. Where a
//! creature is follows from the seed, its square and the clock, and from nothing that came before.

mod pasture;
mod roamer;
mod route;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use voxlean::{Generator, Model, ModelId, Reach, World};

use crate::{
    Result,
    population::{footing::Footings, random::Random},
};
use pasture::{Pasture, SIDE};
use roamer::{Roamer, Species};

/// How far from the camera the middle of an inhabited square can be.
const RANGE: f64 = 104.0;
/// A herd leaves this much further out than it came, so that it does not flicker.
const LINGER: f64 = 8.0;
const LARGEST_HERD: usize = 4;

pub struct Herds {
    seed: u64,
    range: f64,
    species: Vec<Species>,
    generator: Generator,
    footings: Footings,
    by_square: BTreeMap<[i32; 2], Vec<Roamer>>,
}

impl Herds {
    /// For a world that is generated from `seed`.
    pub fn new(world: &mut World, seed: u64, reach: Reach) -> Result<Self> {
        let creatures = Model::creatures();
        let species = creatures.iter().map(|model| Species::add(world.entities_mut(), model));
        Ok(Self {
            seed,
            range: range(reach),
            species: species.collect::<Result<_>>()?,
            generator: Generator::new(world.blocks(), seed),
            footings: Footings::new(world.blocks()),
            by_square: BTreeMap::new(),
        })
    }

    pub fn has_model(&self, model: ModelId) -> bool {
        self.species.iter().any(|species| species.model == model)
    }

    /// With a reach of under 16 blocks, all herds leave.
    pub fn set_reach(&mut self, reach: Reach) {
        self.range = range(reach);
    }

    /// One frame: moves every creature, and brings in at most one herd. It loads no terrain.
    pub fn advance(&mut self, world: &mut World, eye: [f64; 3], clock: f64) -> Result<()> {
        self.admit(world, DVec3::from(eye).xz(), 1)?;
        self.follow_routes(world, clock)
    }

    /// As [`advance`](Self::advance), but brings in every herd whose terrain is in memory.
    pub fn settle(&mut self, world: &mut World, eye: [f64; 3], clock: f64) -> Result<()> {
        self.admit(world, DVec3::from(eye).xz(), usize::MAX)?;
        self.follow_routes(world, clock)
    }

    fn follow_routes(&mut self, world: &mut World, clock: f64) -> Result<()> {
        let mut roamers = self.by_square.values_mut().flatten();
        roamers.try_for_each(|roamer| roamer.follow_route(world.entities_mut(), clock))
    }

    fn admit(&mut self, world: &mut World, eye: DVec2, most_herds: usize) -> Result<()> {
        let distance = |square: IVec2| eye.distance((square.as_dvec2() + 0.5) * f64::from(SIDE));
        let is_left_behind =
            |square: &[i32; 2], _: &mut _| distance((*square).into()) > self.range + LINGER;
        for roamer in self.by_square.extract_if(.., is_left_behind).flat_map(|(_, herd)| herd) {
            roamer.remove(world.entities_mut())?;
        }

        let [first, last] = [-self.range, self.range]
            .map(|edge| ((eye + edge) / f64::from(SIDE)).floor().as_ivec2());
        let vacant: Vec<IVec2> = (first.y..=last.y)
            .flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
            .filter(|&square| distance(square) <= self.range)
            .filter(|square| !self.by_square.contains_key(&square.to_array()))
            .filter(|&square| Pasture::is_in_memory(world, square))
            .take(most_herds)
            .collect();
        for square in vacant {
            let herd = self.spawn_herd(world, square)?;
            self.by_square.insert(square.into(), herd);
        }
        Ok(())
    }

    fn spawn_herd(&mut self, world: &mut World, square: IVec2) -> Result<Vec<Roamer>> {
        let mut random = Random::at(self.seed, square.into());
        let species = &self.species[random.below(self.species.len())];
        let mut pasture = Pasture::new(world, square, &self.generator, &mut self.footings);
        let routes: Vec<_> = (0..random.below(LARGEST_HERD + 1))
            .filter_map(|_| match species.flies() {
                true => Some(pasture.flight(&mut random)),
                false => pasture.walk(&mut random),
            })
            .collect();
        let spawn = |route| Roamer::spawn(world.entities_mut(), species, route, &mut random);
        routes.into_iter().map(spawn).collect()
    }
}

/// A square in range lies wholly on terrain that is drawn.
fn range(reach: Reach) -> f64 {
    match reach {
        Reach::Distance(blocks) => RANGE.min(f64::from(blocks) - f64::from(SIDE) * 0.75),
        _ => RANGE,
    }
}

#[cfg(test)]
mod tests {
    use voxlean::{Blocks, ColumnPos, Transform};

    use super::*;

    /// A generated world without herds yet, and a place to look from.
    fn scene() -> (World, Herds, [f64; 3]) {
        let blocks = Blocks::vanilla();
        let generator = Generator::new(&blocks, 0);
        let eye = generator.spawn().map(f64::from);
        let mut world = World::new(blocks, generator);
        let herds = Herds::new(&mut world, 0, Reach::Distance(96)).unwrap();
        (world, herds, eye)
    }

    fn load_around(world: &World, eye: [f64; 3]) {
        let ColumnPos { x, z } = ColumnPos::containing(eye.map(|at| at as i32));
        for index in 0..13 * 13 {
            world.column(ColumnPos::new(x + index % 13 - 6, z + index / 13 - 6)).unwrap();
        }
    }

    fn transforms(world: &World) -> Vec<Transform> {
        let entities = world.entities();
        let mut all: Vec<_> =
            entities.iter().map(|(id, _)| entities.transform(id).unwrap()).collect();
        all.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
        all
    }

    #[test]
    fn walkers_keep_to_the_ground_and_fliers_to_the_air() {
        let (mut world, mut herds, eye) = scene();
        load_around(&world, eye);
        let (mut grounded, mut stepping) = (0, 0);
        for tick in 0..300 {
            herds.settle(&mut world, eye, f64::from(tick) * 0.37).unwrap();
            for Transform { position, .. } in transforms(&world) {
                let [x, y, z] = position.map(|at| at.floor() as i32);
                assert_eq!(
                    world.blocks().opacity(world.block([x, y, z]).unwrap()),
                    0,
                    "{position:?}"
                );
                match position[1] - f64::from(herds.generator.surface([x, z]) + 1) {
                    0.0 => grounded += 1,
                    0.0..=2.0 => stepping += 1,
                    height => assert!(height > 10.0, "{position:?}"),
                }
            }
        }
        assert!(grounded > 1000 && grounded > 2 * stepping, "{grounded} and {stepping}");
    }

    #[test]
    fn herds_load_nothing_and_do_not_depend_on_the_past() {
        let (mut world, mut herds, eye) = scene();
        herds.settle(&mut world, eye, 0.0).unwrap();
        assert_eq!((world.ram().columns, world.entities().len()), (0, 0));
        load_around(&world, eye);
        herds.settle(&mut world, eye, 50.0).unwrap();
        let at_once = transforms(&world);

        herds.advance(&mut world, [eye[0] + 1000.0, eye[1], eye[2]], 0.0).unwrap();
        assert!(world.entities().is_empty() && !at_once.is_empty());
        (0..=50).for_each(|second| herds.advance(&mut world, eye, second.into()).unwrap());
        assert_eq!(transforms(&world), at_once);
    }
}
