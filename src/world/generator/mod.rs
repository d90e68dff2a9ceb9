//! A seeded, endless landscape.

mod canvas;
mod caves;
mod ground;
mod land;
mod noise;
mod palette;
mod plants;
mod survey;

use glam::IVec2;

use super::{ChunkRequest, ChunkSource, ChunkWriter, Identity, SourceError, Supply, Survey};
use crate::block::Blocks;
use canvas::Canvas;
use caves::Caves;
use land::{Land, SEA_LEVEL};
use noise::Random;
use palette::Palette;

/// Hills, mountains, caves, seas and forests without end. A seed always gives the same world.
pub struct Generator {
    seed: u64,
    land: Land,
    caves: Caves,
    random: Random,
    palette: Palette,
}

impl Generator {
    /// Saved worlds count on this version's output for good. Any change to it is a new version,
    /// beside this one.
    pub(crate) const NAME: &str = "voxlean:generator/1";

    /// A generator that builds with Minecraft's block names from `blocks`, which must be the table
    /// of the world that it feeds.
    pub fn new(blocks: &Blocks, seed: u64) -> Self {
        let random = Random::new(seed);
        Self {
            seed,
            land: Land::new(random),
            caves: Caves::new(random),
            random,
            palette: Palette::new(blocks),
        }
    }

    /// The height of the ground or the water at `[x, z]`, without trees.
    pub fn surface(&self, position: [i32; 2]) -> i32 {
        self.land.site(position.into()).height.max(SEA_LEVEL)
    }

    /// A place to start: on low, dry land near the origin.
    pub fn spawn(&self) -> [i32; 3] {
        let spiral = (0..4096).map(|step| {
            (glam::Vec2::from_angle(step as f32 * 2.4) * 24.0 * (step as f32).sqrt()).as_ivec2()
        });
        let mut pleasant = spiral.filter(|&at| self.land.site(at).is_lush_lowland());
        let IVec2 { x, y: z } = pleasant.next().unwrap_or_default();
        [x, self.surface([x, z]) + 1, z]
    }
}

impl ChunkSource for Generator {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let column = request.column();
        let origin = IVec2::new(column.x, column.z) * 16;
        let sites = self.land.sites(origin);
        let mut canvas = Canvas::new(origin, sites.highest().max(SEA_LEVEL) + plants::TALLEST);
        ground::lay(&mut canvas, &sites, self.random);
        ground::scatter_veins(&mut canvas, self.random);
        self.caves.carve(&mut canvas, &sites);
        plants::grow_trees(&mut canvas, &self.land, self.random);
        plants::cover_ground(&mut canvas, &sites, self.random);

        let biomes = std::array::from_fn(|cell| {
            let centre = IVec2::new(cell as i32 & 3, cell as i32 >> 2 & 3) * 4 + 2;
            self.palette.biome(sites.at(centre).biome)
        });
        for (y, section) in (canvas::FLOOR / 16..).zip(canvas.sections(&self.palette)) {
            writer.insert(y, section?.with_biomes(&biomes));
        }
        Ok(Supply::Data)
    }

    fn survey(&self, survey: &mut Survey) {
        survey::answer(survey, &self.land, self.random, &self.palette);
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        Some(self.spawn())
    }

    fn identity(&self) -> Option<Identity> {
        Some(Identity::new(Self::NAME, self.seed))
    }
}

impl std::fmt::Debug for Generator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Generator").finish_non_exhaustive()
    }
}
