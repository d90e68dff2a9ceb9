//! Where Go to lands when it is given no height.

use glam::{DVec2, DVec3};
use voxlean::{ColumnPos, World};

use crate::{Result, framing::visible_heights};

const EYE_HEIGHT: f64 = 1.62;

/// The eye of a player who stands on the highest visible block at `place`, or under a roof on the
/// floor of the tallest cave there.
pub fn eye_at(world: &World, place: DVec2, has_roof: bool) -> Result<DVec3> {
    let [x, z] = place.floor().as_ivec2().into();
    let column = world.column(ColumnPos::containing([x, 0, z]))?;
    let pillar = visible_heights(&column, [x, z], world.blocks());
    let caves = pillar.windows(2).filter(|ends| has_roof && ends[1] - ends[0] > 2);
    let floor = caves.max_by_key(|ends| ends[1] - ends[0]).map(|ends| &ends[0]).or(pillar.last());
    let floor = floor.ok_or_else(|| {
        format!("there is no terrain at {x},{z}; give a height too, as X Y Z, to go there anyway")
    })?;
    // Whole numbers name a block, and so its middle.
    let place = place.map(|own| if own.fract() == 0.0 { own + 0.5 } else { own });
    Ok(DVec3::new(place.x, f64::from(floor + 1) + EYE_HEIGHT, place.y))
}

#[cfg(test)]
mod tests {
    use voxlean::Blocks;

    use super::*;

    #[test]
    fn it_lands_on_top_or_in_the_tallest_cave_and_never_in_the_void() {
        let mut world = World::empty(Blocks::vanilla());
        let [stone, barrier] = ["stone", "barrier"].map(|own| world.blocks().state(own).unwrap());
        let pillar = [(-20, stone), (-16, stone), (30, stone), (40, stone), (50, barrier)];
        for (y, block) in pillar {
            world.edit(|edit| edit.set([-3, y, 7], block)).unwrap();
        }
        let eye = |x, has_roof| eye_at(&world, DVec2::new(x, 7.25), has_roof).ok();
        assert_eq!(eye(-3.0, false), Some(DVec3::new(-2.5, 41.0 + EYE_HEIGHT, 7.25)));
        assert_eq!(eye(-2.75, true), Some(DVec3::new(-2.75, -15.0 + EYE_HEIGHT, 7.25)));
        assert_eq!(eye(-2.0, false), None);
    }
}
