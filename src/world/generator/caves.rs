//! Tunnels and caverns.

use glam::{IVec2, Vec3};

use super::{
    canvas::{Canvas, FLOOR, above},
    land::Sites,
    noise::{Noise, Random, ramp},
    palette::Material,
};

/// Noise is sampled this many blocks apart and interpolated between.
const STEP: i32 = 4;
const LAVA_LEVEL: i32 = FLOOR + 7;
/// The rock that is left between a cave and the surface or the sea.
const ROOF: i32 = 6;

pub(super) struct Caves {
    /// Tunnels run where both of these are near zero.
    tunnels: [Noise; 2],
    caverns: Noise,
}

impl Caves {
    pub fn new(random: Random) -> Self {
        Self {
            tunnels: ["tunnels", "galleries"].map(|name| Noise::new(random.named(name), 75.0, 1)),
            caverns: Noise::new(random.named("caverns"), 70.0, 2),
        }
    }

    pub fn carve(&self, canvas: &mut Canvas, sites: &Sites) {
        let layers = (sites.highest() - FLOOR) / STEP + 2;
        let pillars: [[Vec<Vec3>; 5]; 5] = std::array::from_fn(|z| {
            std::array::from_fn(|x| {
                let place = canvas.origin + IVec2::new(x as i32, z as i32) * STEP;
                (0..layers).map(|layer| self.sample(place, FLOOR + layer * STEP)).collect()
            })
        });
        for place in Sites::places() {
            let site = sites.at(place);
            let top = match site.is_cavernous {
                true => site.height,
                false => site.height.min(sites.lowest_beside(place)) - ROOF,
            };
            let [x, z] = (place / STEP).to_array().map(|cell| cell as usize);
            let across = (place % STEP).as_vec2() / STEP as f32;
            let layer = |layer: usize| {
                let along =
                    |z: usize| pillars[z][x][layer].lerp(pillars[z][x + 1][layer], across.x);
                along(z).lerp(along(z + 1), across.y)
            };
            let mut upper = layer(0);
            for (index, bottom) in (FLOOR..=top).step_by(STEP as usize).enumerate() {
                let lower = std::mem::replace(&mut upper, layer(index + 1));
                for y in bottom.max(FLOOR + 2)..=top.min(bottom + STEP - 1) {
                    let field = lower.lerp(upper, (y - bottom) as f32 / STEP as f32);
                    if field.truncate().length_squared() < 0.016 || field.z > 0.0 {
                        let filling = if y <= LAVA_LEVEL { Material::Lava } else { Material::Air };
                        canvas.fill(place, y..=y, filling);
                    }
                }
            }
        }
    }

    /// The two tunnel fields, and one that is positive in caverns.
    fn sample(&self, place: IVec2, y: i32) -> Vec3 {
        // Stretching Y makes caves wider than they are high.
        let at = above(place, y * 3 / 2);
        let threshold = 0.44 + 0.5 * ramp(15.0, 70.0, y as f32);
        Vec3::new(
            self.tunnels[0].solid(at),
            self.tunnels[1].solid(at),
            self.caverns.solid(at) - threshold,
        )
    }
}
