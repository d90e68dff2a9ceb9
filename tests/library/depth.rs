//! What the depth buffer and its samples decide.

use voxlean::{Block, Blocks, Geometry, Image, Shape, Target, World, wgpu};

use crate::{
    stage::{Gpu, SIZE, Stage, options},
    support::{image, painted},
};

#[test]
fn far_planes_that_are_close_together_do_not_fight() {
    let mut world = World::empty(Blocks::new());
    let floor = world.blocks().define(painted("test:floor", [255, 0, 0, 255]));
    let sheet = world.blocks().define(painted("test:sheet", [0, 255, 0, 255]).shape(Shape::Flat));
    world.edit(|edit| edit.fill([-40, 0, -40], [40, 0, 40], floor)).unwrap();
    world.edit(|edit| edit.fill([-42, 1, -42], [42, 1, 42], sheet)).unwrap();
    for (gpu, geometry) in [(Gpu::new(), Geometry::Packed), (Gpu::weakest(), Geometry::Indexed)] {
        let picture = Stage::new(&gpu, options(geometry))
            .look([300.0, 500.0, 100.0], [0.0; 3])
            .shoot(&mut world);
        assert!(picture.share(|[red, green, ..]| red == 0 && green > 0) > 0.003);
        assert_eq!(picture.share(|[red, _, blue, _]| red > 0 && blue == 0), 0.0);
    }
}

/// Past a quad's edge a tile repeats, so its far side would show along its near one.
#[test]
fn multisampling_reads_no_texel_from_beyond_a_quad() {
    let halves: Image = image(16, |_, y| if y < 8 { [0, 255, 0, 255] } else { [0, 0, 0, 255] });
    let mut world = World::empty(Blocks::new());
    let block = world.blocks().define(Block::new("test:halves").image(halves));
    world.edit(|edit| edit.set([0; 3], block)).unwrap();
    let mut target = Target::new(SIZE, wgpu::TextureFormat::Rgba8UnormSrgb);
    target.samples = 4;
    let mut stage = Stage::with_target(&Gpu::new(), options(Geometry::Packed), target);
    let picture = stage.look([0.9, 0.6, 2.2], [0.5, 0.5, 1.0]).shoot(&mut world);
    let lower_part = &picture.pixels[picture.pixels.len() * 6 / 10..];
    assert!(lower_part.iter().any(|[red, ..]| (1..255).contains(red)), "no edge is smoothed");
    assert!(lower_part.iter().all(|[_, green, ..]| *green == 0));
}
