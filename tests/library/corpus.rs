//! The memory figures on the reference regions.

use std::path::Path;

use voxlean::{Blocks, Geometry, MinecraftWorld, World};

use crate::stage::{Gpu, Stage, Tolerance, options};

pub fn open(name: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/worlds").join(name);
    World::new(Blocks::vanilla(), MinecraftWorld::open(path).unwrap())
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_face_takes_at_most_5_bytes_packed_and_48_indexed_for_the_same_picture() {
    let gpu = Gpu::new();
    // The faces as an independent count found them.
    let regions = [
        ("forest", 722_452, [150.0, 100.0, 190.0], [96.0, 64.0, 96.0]),
        ("village", 1_076_664, [-310.0, 80.0, -520.0], [-335.0, 64.0, -560.0]),
    ];
    for (name, faces, eye, target) in regions {
        let mut world = open(name);
        let [packed, indexed] =
            [(Geometry::Packed, 5), (Geometry::Indexed, 48)].map(|(geometry, limit)| {
                let mut stage = Stage::new(&gpu, options(geometry));
                let picture = stage.look(eye, target).shoot(&mut world);
                let memory = stage.renderer.memory();
                assert!(memory.terrain_stats.faces >= faces, "{name} has lost faces:\n{memory}");
                assert!(memory.terrain.used_bytes <= faces * limit, "{name}:\n{memory}");
                picture
            });
        packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
        assert_eq!(world.take_warnings(), []);
    }
}
