//! What a host chooses: its device, its target, its views, and geometry of its own.

use voxlean::{
    Block, Blocks, Camera, Geometry, Model, Options, Projection, Reach, Renderer, Shape, Target,
    Transform, World,
    wgpu::{self, TextureFormat},
};

use crate::{
    stage::{GEOMETRIES, Gpu, SIZE, Stage, Tolerance, bare_mood, options},
    support::{built, generated, painted},
};

const FLOOR: [u8; 4] = [40, 160, 90, 255];
const WALL: [u8; 4] = [200, 60, 30, 255];
/// What the host draws. It is the same in every encoding.
const SHEET: [f32; 3] = [1.0, 1.0, 0.0];

/// On a floor, from the west: a wall, nothing, glass up high and glass low down.
fn strips() -> World {
    let mut world = World::empty(Blocks::new());
    let glass = Block::shape(painted("test:glass", [0, 0, 255, 128]), Shape::Glass);
    let [floor, wall, glass] = [painted("test:floor", FLOOR), painted("test:wall", WALL), glass]
        .map(|block| world.blocks().define(block));
    let filled = world.edit(|edit| {
        edit.fill([-24, 0, -12], [23, 0, 11], floor);
        edit.fill([-24, 1, -12], [-13, 5, 11], wall);
        edit.fill([0, 5, -12], [11, 5, 11], glass);
        edit.fill([12, 1, -12], [23, 1, 11], glass);
    });
    filled.map(|()| world).unwrap()
}

fn overhead() -> Camera {
    Camera::looking_at([0.0, 26.0, 0.0], [0.0; 3])
}

/// The host's own: a level sheet over the northern half, between the two heights of glass.
fn sheet(device: &wgpu::Device, camera: &Camera, target: &Target) -> wgpu::RenderPipeline {
    let to_clip = camera.matrix_from([0.0, 3.5, 0.0], target);
    let numbers = to_clip.as_flattened().iter().map(|number| format!("{number:?}"));
    let source = format!(
        "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            var corners = array(vec2(-200.0, 0.0), vec2(200.0, 0.0), vec2(0.0, -200.0));
            return mat4x4f({}) * vec4(corners[index].x, 0.0, corners[index].y, 1.0);
        }}
        @fragment fn fragment() -> @location(0) vec4f {{ return vec4(1.0, 1.0, 0.0, 1.0); }}",
        Vec::from_iter(numbers).join(", ")
    );
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(target.depth_stencil()),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[target.color.map(Into::into)],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn from_srgb([r, g, b, _]: [u8; 4]) -> [f32; 3] {
    [r, g, b].map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    })
}

/// The linear colour at the middle of each strip, in the northern half and then the southern.
fn probe(bytes: &[u8], target: &Target) -> [[[f32; 3]; 4]; 2] {
    let format = target.color.unwrap();
    // Of a half that is not negative, the bits need only a wider exponent.
    let half = |bits| f32::from_bits(u32::from(u16::from_le_bytes(bits)) << 13) * 2f32.powi(112);
    let linear = |pixel: usize| match format {
        TextureFormat::Rgba16Float => [0, 1, 2].map(|at| half(bytes.as_chunks().0[pixel * 4 + at])),
        _ if format.is_srgb() || target.encode_srgb => from_srgb(bytes.as_chunks().0[pixel]),
        _ => [0, 1, 2].map(|at| f32::from(bytes[pixel * 4 + at]) / 255.0),
    };
    [66, 126].map(|y| [50, 125, 195, 268].map(|x| linear(y * SIZE[0] as usize + x)))
}

fn is_near(a: [f32; 3], b: [f32; 3]) -> bool {
    (0..3).all(|channel| (a[channel] - b[channel]).abs() < 0.01)
}

#[test]
fn a_hosts_geometry_goes_between_the_stages_on_every_kind_of_target() {
    let (gpu, mut world) = (Gpu::new(), strips());
    let target = |format| Target::new(SIZE, format);
    let [srgb, encoded, hdr] =
        [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm, TextureFormat::Rgba16Float]
            .map(target);
    let mut linear = encoded;
    linear.encode_srgb = false;
    let conventions = [(1, true), (1, false), (4, true), (4, false)];
    for (mut target, geometry) in [srgb, encoded, hdr, linear].into_iter().zip(GEOMETRIES.repeat(2))
    {
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_camera(stage.view, overhead()).unwrap();
        for convention in conventions {
            (target.samples, target.reversed_depth) = convention;
            stage.renderer.set_target(stage.view, target).unwrap();
            stage.settle(&mut world);
            let sheet = sheet(&gpu.device, &overhead(), &target);
            let bytes = stage.record(target, |pass| {
                stage.renderer.render_opaque(stage.view, pass);
                pass.set_pipeline(&sheet);
                pass.draw(0..3, 0..1);
                stage.renderer.render_translucent(stage.view, pass);
            });

            let [north, south] = probe(&bytes, &target);
            let [wall, floor] = [WALL, FLOOR].map(from_srgb);
            let seen = format!("{target:?} shows {north:?} and {south:?}");
            assert!(is_near(south[0], wall) && is_near(south[1], floor), "{seen}");
            assert!(south[2][2] > floor[2] && south[3][2] > floor[2], "no glass: {seen}");
            assert!(is_near(north[0], wall), "the wall must hide the sheet: {seen}");
            assert!(is_near(north[1], SHEET), "the sheet must hide the floor: {seen}");
            assert!(north[2][0] > 0.03 && north[2][2] > 0.2, "glass must blend over it: {seen}");
            assert!(is_near(north[3], SHEET), "it must hide the glass below: {seen}");
        }
    }
}

#[test]
fn a_float_target_keeps_light_that_is_brighter_than_white() {
    let target = Target::new(SIZE, TextureFormat::Rgba16Float);
    let mut stage = Stage::with_target(&Gpu::new(), options(Geometry::Packed), target);
    let mut glare = bare_mood();
    glare.sky_light = [8.0; 3];
    stage.renderer.set_mood(glare);
    stage.renderer.set_camera(stage.view, overhead()).unwrap();
    stage.settle(&mut strips());
    let bytes = stage.record(target, |pass| stage.renderer.render(stage.view, pass));
    let wall = probe(&bytes, &target)[1][0];
    assert!(wall[0] > 4.0 && is_near(wall.map(|light| light / 8.0), from_srgb(WALL)), "{wall:?}");
}

#[test]
fn multisampling_softens_edges() {
    let (gpu, mut world) = (Gpu::new(), strips());
    let [hard, soft] = [1, 4].map(|samples| {
        let mut target = Target::new(SIZE, TextureFormat::Rgba8UnormSrgb);
        target.samples = samples;
        let mut stage = Stage::with_target(&gpu, options(Geometry::Packed), target);
        // At the wall's corner from above, so that only its top and the background show.
        let picture = stage.look([-23.0, 9.0, -11.0], [-23.1, 6.0, -11.3]).shoot(&mut world);
        picture.share(|[_, _, blue, _]| (60..240).contains(&blue))
    });
    assert!(hard == 0.0 && soft > 0.001, "{hard} and {soft} of the pixels are mixed");
}

#[test]
fn what_the_renderer_would_like_gives_packed_batches_and_nothing_gives_the_same_picture() {
    let least = wgpu::Limits::downlevel_webgl2_defaults();
    let [(wanted, packed, batched), (bare, indexed, separate)] =
        [Gpu::as_wanted(), Gpu::with_limits(least)].map(|gpu| {
            let mut stage = Stage::new(&gpu, Options::default());
            let picture = stage.look([3.0, 26.0, 9.0], [0.0; 3]).shoot(&mut strips());
            let draws = stage.renderer.frame_stats(stage.view).unwrap().draws;
            (picture, stage.renderer.memory().geometry, draws)
        });
    assert_eq!([packed, indexed], GEOMETRIES);
    assert!(batched < separate, "{batched} and {separate} draws");
    wanted.assert_like(&bare, Tolerance::SAME_DEVICE);
    assert!(Renderer::WANTED_LIMITS.check_limits(&wgpu::Limits::defaults()));
}

fn distant_sun() -> Camera {
    Camera::looking_at([600.0, 800.0, 0.0], [0.0; 3])
        .with_projection(Projection::Orthographic { height: 8.0, depth: 1100.0 })
}

#[test]
fn a_shadow_view_loads_terrain_only_if_it_is_alone() {
    let (mut world, mut stage) = (generated(), Stage::new(&Gpu::new(), options(Geometry::Packed)));
    stage.renderer.set_reach(Reach::Distance(8)).unwrap();
    stage.renderer.add_view(Target::depth_only([64; 2]), distant_sun()).unwrap();
    let loaded = |renderer: &Renderer| [0, 600].map(|x| renderer.is_drawn([x, 0, 0], [x, 0, 0]));
    stage.settle(&mut world);
    assert_eq!(loaded(&stage.renderer), [true, false]);

    stage.renderer.remove_view(stage.view).unwrap();
    stage.settle(&mut world);
    assert_eq!(loaded(&stage.renderer), [false, true]);
}

#[test]
fn entities_cast_shadows_for_a_sun_beyond_the_reach() {
    let mut world = built(&[([-8, -1, -8], [7, -1, 7], "stone")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(32)).unwrap();
    let target = Target::depth_only([64; 2]);
    let shadow = stage.renderer.add_view(target, distant_sun()).unwrap();
    stage.settle(&mut world);
    let ground = stage.draw(shadow, target);
    assert_eq!(ground.share(|depth| f32::from_le_bytes(depth) > 0.0), 1.0);

    let model = world.entities_mut().add_model(&Model::creatures()[0]).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();
    stage.settle(&mut world);
    assert!(stage.draw(shadow, target) != ground);
}
