//! Culling by the depth buffer draws fewer quads, and the same picture.

use voxlean::{
    Camera, Error, Geometry, Options, Projection, Reach, Target, ViewId, World,
    wgpu::{self, TextureFormat},
};

use crate::{
    stage::{Gpu, Picture, Stage, Tolerance, options},
    support::{Random, built, generated, state},
};

const SIZE: [u32; 2] = [192, 108];
const EYE: [f64; 3] = [0.5, 5.0, 20.5];

/// A view that culls by depth, and one beside it that never does.
struct Pair {
    stage: Stage,
    plain: ViewId,
    target: Target,
    world: World,
}

impl Pair {
    fn new(gpu: &Gpu, options: Options, target: Target, world: World, camera: Camera) -> Self {
        let mut stage = Stage::with_target(gpu, options, target);
        let plain = stage.renderer.add_view(target, camera).unwrap();
        let mut pair = Self { stage, plain, target, world };
        pair.look(camera);
        pair.stage.settle(&mut pair.world);
        pair
    }

    fn at_wall(gpu: &Gpu, target: Target) -> Self {
        Self::new(gpu, options(Geometry::Packed), target, walled(), at_wall())
    }

    fn look(&mut self, camera: Camera) -> &mut Self {
        for view in [self.stage.view, self.plain] {
            self.stage.renderer.set_camera(view, camera).unwrap();
        }
        self
    }

    /// One frame. Fails unless the pictures agree, and returns the share of the quads that is drawn.
    #[track_caller]
    fn frame(&mut self, draw: fn(&Stage, ViewId, Target) -> Picture) -> f64 {
        let Self { stage, plain, target, world } = self;
        stage.tick(world).unwrap();
        draw(stage, stage.view, *target)
            .assert_like(&stage.draw(*plain, *target), Tolerance::EXACT);
        let [left, all] =
            [stage.view, *plain].map(|view| stage.renderer.frame_stats(view).unwrap().quads_drawn);
        left as f64 / all as f64
    }

    #[track_caller]
    fn cull(&mut self) -> f64 {
        self.frame(Stage::draw_unoccluded)
    }

    #[track_caller]
    fn cull_until_at_rest(&mut self) -> f64 {
        self.cull();
        self.cull();
        self.cull()
    }
}

fn target() -> Target {
    Target::new(SIZE, TextureFormat::Rgba8UnormSrgb)
}

fn at_wall() -> Camera {
    Camera::looking_at(EYE, [0.5, 5.0, 0.0])
}

/// A wall, which closes no portal, with glass before it and a heap of every stage behind it.
fn walled() -> World {
    let mut world = built(&[
        ([-60, -40, 8], [60, 50, 8], "bricks"),
        ([-2, 2, 12], [2, 4, 12], "red_stained_glass"),
    ]);
    let states = ["stone", "oak_leaves", "blue_stained_glass"].map(|name| state(&world, name));
    let mut random = Random::new(3);
    let heap = |edit: &mut voxlean::Edit| {
        for _ in 0..1500 {
            let [x, y, z] = random.point(-14, 14);
            edit.set([x, y + 5, z - 50], random.pick(&states));
        }
    };
    world.edit(heap).unwrap();
    world
}

#[test]
fn among_hills_quads_fall_and_no_pixel_changes_however_the_camera_moves() {
    let mut options = options(Geometry::Packed);
    (options.reach, options.detail) = (Reach::Distance(512), Some(96));
    let above = Camera::looking_at([0.5, 150.0, 0.5], [9.0, 140.0, 0.0]);
    let mut pair = Pair::new(&Gpu::as_wanted(), options, target(), generated(), above);
    let hit = pair.world.cast_ray(above.position, [0.0, -1.0, 0.0], 150.0).unwrap();
    let y = f64::from(hit.beside()[1]) + 1.6;
    let facing = |radians: f64| {
        Camera::looking_at([0.5, y, 0.5], [0.5 + radians.sin(), y, 0.5 - radians.cos()])
    };

    let shares =
        [0.0, 1.6, 3.1, 4.7].map(|radians| pair.look(facing(radians)).cull_until_at_rest());
    assert!(shares.iter().sum::<f64>() / 4.0 < 0.6, "{shares:?}");
    for step in 0..8 {
        pair.look(facing(4.7 + f64::from(step) * 0.07)).cull();
    }
    for camera in [above, facing(2.0), above] {
        pair.look(camera).cull();
    }
}

#[test]
fn every_kind_of_depth_hides_what_is_behind_a_wall_and_shows_it_through_a_hole() {
    let changes: [fn(&mut Target); 6] = [
        |_| {},
        |target| target.reversed_depth = false,
        |target| target.samples = 4,
        |target| target.depth = TextureFormat::Depth16Unorm,
        |target| target.depth = TextureFormat::Depth24PlusStencil8,
        |target| target.color = None,
    ];
    let gpu = Gpu::new();
    for change in changes {
        let mut target = target();
        change(&mut target);
        let mut pair = Pair::at_wall(&gpu, target);
        let share = pair.cull_until_at_rest();
        assert!(share < 0.1 || (gpu.is_gl() && target.samples > 1), "{share} with {target:?}");

        // No frame is drawn until the hole is there, so the next must find what has appeared.
        pair.world.edit(|edit| edit.set([0, 5, 8], Default::default())).unwrap();
        pair.stage.settle(&mut pair.world);
        assert!(pair.cull() > 2.0 * share.min(0.1), "{target:?}");
    }
}

#[test]
fn it_works_without_perspective_on_opengl_and_after_resizing() {
    for gpu in [Gpu::new(), Gpu::gl()] {
        let mut pair = Pair::at_wall(&gpu, target());
        let flat =
            at_wall().with_projection(Projection::Orthographic { height: 40.0, depth: 200.0 });
        assert!(pair.look(flat).cull_until_at_rest() < 0.1);
        for size in [[64, 301], [320, 7]] {
            pair.target.size = size;
            for view in [pair.stage.view, pair.plain] {
                pair.stage.renderer.set_target(view, pair.target).unwrap();
            }
            pair.look(Camera::looking_at([0.5, 5.0, 9.5], [0.5, 5.0, 0.0]));
            let share = pair.cull_until_at_rest();
            assert!(share < 0.1 || size[1] == 7, "{share}");
        }
    }
}

#[test]
fn any_frame_may_go_without_it_and_a_view_that_stops_gives_its_memory_back() {
    let mut pair = Pair::at_wall(&Gpu::new(), target());
    let has_pyramid = |pair: &Pair| {
        let rows = pair.stage.renderer.profile(&pair.world).rows;
        rows.iter().flat_map(|row| &row.children).any(|row| row.name == "occlusion")
    };
    assert!(!has_pyramid(&pair));
    pair.cull_until_at_rest();
    for _ in 0..3 {
        assert_eq!(pair.frame(Stage::draw), 1.0);
        assert!(pair.cull() < 0.1);
    }
    // The same frame again, and one whose commands are never submitted.
    let Pair { stage, plain, target, .. } = &pair;
    assert!(stage.draw_unoccluded(stage.view, *target) == stage.draw(*plain, *target));
    cull_against(stage, SIZE, wgpu::TextureUsages::TEXTURE_BINDING).unwrap();
    assert!(pair.cull_until_at_rest() < 0.1 && has_pyramid(&pair));

    let behind = Camera::looking_at([0.5, 5.0, 0.5], [0.5, 5.0, -9.0]);
    let share = pair.look(behind).cull();
    assert!((0.97..=1.0).contains(&share), "with nothing hidden, the two counts agree: {share}");
    (0..300).for_each(|_| pair.stage.tick(&mut pair.world).unwrap());
    assert!(!has_pyramid(&pair));
}

#[test]
fn it_does_nothing_where_the_cpu_culls_or_the_depth_is_another_camera_s() {
    for (gpu, geometry) in
        [(Gpu::weakest(), Geometry::Indexed), (Gpu::without_compute(true), Geometry::Packed)]
    {
        let mut pair = Pair::new(&gpu, options(geometry), target(), walled(), at_wall());
        assert_eq!(pair.cull_until_at_rest(), 1.0);
    }
    let mut pair = Pair::at_wall(&Gpu::new(), target());
    pair.cull_until_at_rest();
    for view in [pair.stage.view, pair.plain] {
        pair.stage.renderer.set_culling_camera(view, Some(at_wall())).unwrap();
    }
    assert_eq!(pair.look(Camera::looking_at([0.5, 5.0, 0.5], [0.5, 5.0, -9.0])).cull(), 1.0);
}

/// Records both calls with a depth of this size and usage, and drops the commands.
fn cull_against(stage: &Stage, size: [u32; 2], usage: wgpu::TextureUsages) -> voxlean::Result<()> {
    let Stage { gpu: Gpu { device, .. }, renderer, view, .. } = stage;
    let texture = |[width, height]: [u32; 2], format, usage| {
        device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    };
    let [color, depth] = [TextureFormat::Rgba8UnormSrgb, target().depth]
        .map(|format| texture(size, format, usage).create_view(&Default::default()));
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.render_occluders(*view, &mut target().begin_pass(&mut encoder, &color, &depth));
    renderer.cull_occluded(*view, &mut encoder, depth.texture())
}

#[test]
fn a_depth_that_does_not_suit_is_refused_and_so_is_a_test_without_occluders() {
    let mut pair = Pair::at_wall(&Gpu::new(), target());
    pair.cull_until_at_rest();
    let Stage { gpu, renderer, view, .. } = &pair.stage;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let depth = target().create_depth(&gpu.device);
    let outcomes = [
        (renderer.cull_occluded(*view, &mut encoder, depth.texture()), "render_occluders"),
        (cull_against(&pair.stage, [64, 64], wgpu::TextureUsages::TEXTURE_BINDING), "size"),
        (cull_against(&pair.stage, SIZE, wgpu::TextureUsages::empty()), "TEXTURE_BINDING"),
    ];
    for (outcome, word) in outcomes {
        assert!(matches!(outcome, Err(Error::InvalidArgument(text)) if text.contains(word)));
    }
    assert!(pair.cull() < 0.1);
}
