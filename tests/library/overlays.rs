//! The debug views.

use voxlean::{Camera, Geometry, Overlay};

use crate::{
    stage::{Gpu, Stage, options},
    support::{built, points},
};

#[test]
fn a_merged_quad_is_outlined_at_its_edge_and_nowhere_within() {
    let mut world = built(&[([0; 3], [15, 0, 15], "snow_block")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let dark_share =
        |stage: &mut Stage, world: &mut _| stage.shoot(world).share(|pixel| pixel[0] < 190);
    assert_eq!(dark_share(stage.look([8.0, 16.0, 8.0], [8.0, 0.0, 8.0]), &mut world), 0.0);
    stage.renderer.set_overlay(stage.view, Overlay::Quads).unwrap();
    assert!(dark_share(&mut stage, &mut world) > 0.001);
    assert_eq!(dark_share(stage.look([8.0, 5.0, 8.0], [8.0, 0.0, 8.0]), &mut world), 0.0);
}

#[test]
fn a_light_chunk_is_a_cold_colour_and_a_heavy_one_a_warm() {
    let mut world = built(&[([-32, 0, 0], [-1, 0, 31], "stone")]);
    let stone = world.blocks().state("stone").unwrap();
    let checkered = points([0, -32, 0], [31, -1, 31]).filter(|[x, y, z]| (x + y + z) % 2 == 0);
    world.edit(|edit| checkered.for_each(|at| edit.set(at, stone))).unwrap();
    for (gpu, geometry) in [(Gpu::new(), Geometry::Packed), (Gpu::weakest(), Geometry::Indexed)] {
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_overlay(stage.view, Overlay::ChunkBytes).unwrap();
        let picture = stage.look([0.0, 20.0, 16.0], [0.0, 0.0, 16.0]).shoot(&mut world);
        let [light, heavy] = [0.3, 0.7].map(|x| picture.at(x, 0.5));
        assert!(
            light[0] < light[1].max(light[2]) / 2 && heavy[2] < heavy[0] / 2,
            "{light:?} and {heavy:?}"
        );
    }
}

#[test]
fn frozen_culling_keeps_what_the_other_camera_sees_in_its_place() {
    let mut world =
        built(&[([-100, 0, 0], [-70, 0, 31], "stone"), ([70, 0, 0], [95, 0, 31], "stone")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.look([0.0, 140.0, 16.0], [0.0, 0.0, 16.0]);
    let east_alone = stage.shoot(&mut built(&[([70, 0, 0], [95, 0, 31], "stone")]));
    let both = stage.shoot(&mut world);

    let eastwards = Camera::looking_at([40.0, 9.0, 16.0], [80.0, 0.0, 16.0]);
    stage.renderer.set_culling_camera(stage.view, Some(eastwards)).unwrap();
    assert!(
        stage.shoot(&mut world).pixels == east_alone.pixels && both.pixels != east_alone.pixels
    );
    stage.renderer.set_culling_camera(stage.view, None).unwrap();
    assert!(stage.shoot(&mut world).pixels == both.pixels);
}
