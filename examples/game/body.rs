//! A box that walks, falls, jumps and swims.

use glam::DVec3;
use voxlean::{Direction, Error, Result, World};

#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub feet: DVec3,
    pub is_on_ground: bool,
    pub is_blocked: bool,
    pub is_swimming: bool,
    rise: f64,
}

impl Body {
    pub fn at(feet: DVec3) -> Self {
        Self { feet, ..Self::default() }
    }

    pub fn bounds(&self) -> [[f64; 3]; 2] {
        [DVec3::new(-0.3, 0.0, -0.3), DVec3::new(0.3, 1.8, 0.3)].map(|at| (self.feet + at).into())
    }

    /// It waits wherever the terrain has yet to load.
    pub fn advance(
        &mut self,
        world: &World,
        velocity: DVec3,
        jumps: bool,
        seconds: f64,
    ) -> Result<()> {
        match self.advanced(world, velocity, jumps, seconds) {
            Err(Error::NotLoaded) => Ok(()),
            advanced => advanced.map(|advanced| *self = advanced),
        }
    }

    fn advanced(
        mut self,
        world: &World,
        velocity: DVec3,
        jumps: bool,
        seconds: f64,
    ) -> Result<Self> {
        self.is_swimming = world.fluid_at((self.feet + DVec3::Y * 0.4).into())?.is_some();
        self.rise = match (self.is_swimming, jumps) {
            (true, true) if self.is_blocked => 8.0,
            (true, true) => 3.0,
            (true, false) => (self.rise - 6.0 * seconds).max(-1.5),
            (false, true) if self.is_on_ground => 8.5,
            (false, _) => self.rise - 28.0 * seconds,
        };
        let motion =
            (velocity * if self.is_swimming { 0.5 } else { 1.0 }).with_y(self.rise) * seconds;
        (self.is_on_ground, self.is_blocked) = (false, false);
        for axis in [DVec3::Y, DVec3::X, DVec3::Z] {
            let sweep = world.sweep(self.bounds(), (motion * axis).into())?;
            self.feet += DVec3::from(sweep.moved);
            match sweep.contact.map(|contact| contact.side) {
                Some(side @ (Direction::Up | Direction::Down)) => {
                    (self.rise, self.is_on_ground) = (0.0, side == Direction::Up);
                }
                side => self.is_blocked |= side.is_some(),
            }
        }
        Ok(self)
    }
}
