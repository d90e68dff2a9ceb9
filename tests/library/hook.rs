//! A host's own shading.

use voxlean::{
    Camera, Error, Geometry, Model, Mood, Options, Projection, Shader, Target, Transform, World,
    wgpu::{self, util::DeviceExt},
};

use crate::{
    levels::with_levels,
    stage::{BACKGROUND, GEOMETRIES, Gpu, SIZE, Stage, Tolerance, bare_mood, options},
    support::{built, generated},
};

/// Shows three channels of the surface as they are, in a linear target.
fn showing(channels: &str) -> Option<Shader> {
    Some(Shader::new(&format!(
        "fn shade(surface: Surface) -> Output {{ return Output(vec4({channels}, 1.0)); }}"
    )))
}

fn linear_stage(gpu: &Gpu, options: Options) -> Stage {
    Stage::with_target(gpu, options, Target::new(SIZE, wgpu::TextureFormat::Rgba8Unorm))
}

/// The middle of the picture of what lies at `x`, from straight above.
fn from_above(stage: &mut Stage, world: &mut World, x: f64, channels: &str) -> [u8; 3] {
    stage.renderer.set_shader(stage.view, showing(channels)).unwrap();
    let [r, g, b, _] =
        stage.look([x + 0.5, 9.0, 0.5], [x + 0.5, 0.0, 0.5]).shoot(world).at(0.5, 0.5);
    [r, g, b]
}

#[test]
fn a_surface_says_what_it_is_in_both_encodings() {
    let kinds = ["vox:ff8000", "vox:ffffff[light=9]", "water", "oak_leaves", "oak_slab"];
    let row = (0..).step_by(40).zip(kinds).map(|(x, name)| ([x - 1, 0, -1], [x + 1, 1, 1], name));
    let mut world = built(&Vec::from_iter(row));
    let model = world.entities_mut().add_model(&Model::creatures()[0]).unwrap();
    world.entities_mut().spawn(model, Transform::at([200.5, 0.0, 0.5])).unwrap();
    let flags = "f32(surface.is_water), f32(surface.is_foliage), f32(surface.is_entity)";
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        let mut stage = linear_stage(&gpu, options(geometry));
        let mut shows = |x, channels| from_above(&mut stage, &mut world, x, channels);
        assert_eq!(shows(0.0, "surface.albedo"), [255, 55, 0]);
        assert_eq!(
            shows(0.0, "-surface.position.y / 21.0, surface.sky_light, surface.occlusion"),
            [85, 255, 255]
        );
        assert_eq!(
            shows(40.0, "surface.emission, surface.block_light, surface.alpha"),
            [153, 136, 255]
        );
        assert_eq!([0.0, 80.0, 200.0].map(|x| shows(x, flags)), [[0; 3], [255, 0, 0], [0, 0, 255]]);
        assert_eq!([0.0, 160.0].map(|x| shows(x, "surface.normal")), [[0, 255, 0]; 2]);
        assert!(shows(200.0, "surface.normal")[1] > 200);
        stage.renderer.set_shader(stage.view, showing(flags)).unwrap();
        assert!(
            stage
                .look([120.5, 5.0, 0.5], [120.5, 0.0, 0.5])
                .shoot(&mut world)
                .share(|own| own == [0, 255, 0, 255])
                > 0.05
        );
    }
}

#[test]
fn the_plain_look_can_be_written_for_it_and_distant_terrain_goes_through_it() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let mut stage = Stage::new(&gpu, with_levels(Geometry::Packed, 32, 300));
    stage.renderer.set_mood(Mood::at_hour(17.0));
    let plain = stage.look([0.0, 150.0, 0.0], [200.0, 60.0, 0.0]).shoot(&mut world);
    // It also declares names that the renderer has.
    let source = "struct Fragment { view: f32 } fn bits() {} const atlas = 1; fn vertex() {}
        fn shade(surface: Surface) -> Output {
            return Output(vec4(for_target(fogged(surface.albedo * surface.baked_light, surface.position)), surface.alpha));
        }
        fn sky(direction: vec3<f32>) -> Output { return Output(vec4(for_target(sky_color(direction)), 1.0)); }";
    stage.renderer.set_shader(stage.view, Some(Shader::new(source).with_sky())).unwrap();
    stage.shoot(&mut world).assert_like(&plain, Tolerance::SAME_DEVICE);

    stage.renderer.set_shader(stage.view, showing("vec3(f32(surface.cell_width > 1.0))")).unwrap();
    let picture = stage.shoot(&mut world);
    assert_eq!([picture.at(0.5, 0.0), picture.at(0.5, 0.6)], [BACKGROUND, [255; 4]]);
}

#[test]
fn an_error_names_the_host_s_line_and_leaves_the_view_as_it_was() {
    let (mut stage, mut world) = (
        Stage::new(&Gpu::new(), options(Geometry::Packed)),
        built(&[([-9; 3], [9, -1, 9], "sand")]),
    );
    let before = stage.look([0.0, 5.0, 0.0], [1.0, 0.0, 0.0]).shoot(&mut world);
    let faults = [
        (
            "// one\nfn shade(surface: Surface) -> Output {\n    return Output(vec4(surface.colour, 1.0));\n}",
            Some(3),
        ),
        ("fn shade(surface: Surface) -> Output {\r\n\r\n    let a = 1 +;\r\n}", Some(3)),
        (
            "\n\n\nfn shade(surface: Surface) -> Output { return Output(vec4(view.eye, 1.0)); }",
            Some(4),
        ),
        ("\nfn shade(surface: Surface) -> Output { _ = surface.alpha; }", Some(2)),
        (
            "fn shade(surface: Surface) -> Output {\n\n    let a = surface.albedo + vec2(surface.alpha);\n    return Output(vec4(1.0));\n}",
            Some(3),
        ),
        (
            "fn shade(surface: Surface) -> Output {\n    let a = 1.0;\n\n    return surface.albedo;\n}",
            Some(4),
        ),
        ("fn paint() {}", None),
    ];
    for (source, expected) in faults {
        let error = stage.renderer.set_shader(stage.view, Some(Shader::new(source))).unwrap_err();
        assert!(
            matches!(error, Error::Shader { line, .. } if line == expected),
            "{source}: {error}"
        );
    }
    let unbound = "@group(3) @binding(0) var<uniform> tint: vec4<f32>; fn shade(surface: Surface) -> Output { return Output(tint); }";
    assert!(matches!(
        stage.renderer.set_shader(stage.view, Some(Shader::new(unbound))),
        Err(Error::Unsupported(_))
    ));
    stage.shoot(&mut world).assert_like(&before, Tolerance::EXACT);
}

#[test]
fn it_has_its_own_bind_group_and_more_targets_even_under_webgl_s_limits() {
    let (gpu, mut world) = (Gpu::weakest(), built(&[([-9; 3], [9, -1, 9], "water")]));
    let (device, mut stage) = (&gpu.device, linear_stage(&gpu, options(Geometry::Indexed)));
    let ty = wgpu::BindingType::Buffer {
        ty: Default::default(),
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    }];
    let layout =
        &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let group = |color: [f32; 4]| {
        let (contents, usage) = (bytemuck::bytes_of(&color), wgpu::BufferUsages::UNIFORM);
        let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    };
    let source = "@group(3) @binding(0) var<uniform> tint: vec4<f32>; fn shade(surface: Surface) -> Output { return Output(tint); }";
    stage.look([0.0, 5.0, 0.0], [1.0, 0.0, 0.0]);
    for color in [[0, 1, 0, 1], [0, 0, 1, 1]] {
        let shader = Shader::new(source).with_bindings(layout, &group(color.map(f32::from)));
        stage.renderer.set_shader(stage.view, Some(shader)).unwrap();
        assert_eq!(stage.shoot(&mut world).at(0.5, 0.5), color.map(|level: u8| level * 255));
    }
    let two =
        Shader::new("fn shade(surface: Surface) -> Output { return Output(vec4(0.0), vec4(7u)); }");
    stage
        .renderer
        .set_shader(stage.view, Some(two.clone().with_more_targets([wgpu::TextureFormat::R32Uint])))
        .unwrap();
    assert!(matches!(
        stage.renderer.set_shader(stage.view, Some(two)),
        Err(Error::Shader { line: Some(1), .. })
    ));
}

#[test]
fn a_view_can_have_its_own_mood_and_a_depth_only_one_a_bias() {
    let (mut stage, mut world) = (
        Stage::new(&Gpu::new(), options(Geometry::Packed)),
        built(&[([-9; 3], [9, -1, 9], "sand")]),
    );
    let camera = Camera::looking_at([0.0, 5.0, 0.0], [3.0, 0.0, 0.0]);
    let target = Target::new(SIZE, wgpu::TextureFormat::Rgba8UnormSrgb);
    let other = stage.renderer.add_view(target, camera).unwrap();
    let mut night = bare_mood();
    night.sky_light = [0.1; 3];
    stage.renderer.set_view_mood(other, Some(night)).unwrap();
    let day = stage.look([0.0, 5.0, 0.0], [3.0, 0.0, 0.0]).shoot(&mut world);
    assert!(stage.draw(other, target).at(0.5, 0.5)[0] < day.at(0.5, 0.5)[0] / 2);
    stage.renderer.set_view_mood(other, None).unwrap();
    stage.settle(&mut world);
    stage.draw(other, target).assert_like(&day, Tolerance::EXACT);

    let [plain, biased] = [0.0, -4.0].map(|slope_scale| {
        let mut target = Target::depth_only(SIZE);
        target.depth_bias.slope_scale = slope_scale;
        let sun = camera.with_projection(Projection::Orthographic { height: 8.0, depth: 20.0 });
        let view = stage.renderer.add_view(target, sun).unwrap();
        stage.settle(&mut world);
        f32::from_le_bytes(stage.draw(view, target).at(0.5, 0.5))
    });
    // Four pixels of 1/24 block, on ground whose slope to the camera is 3/5.
    assert!(((plain - biased) * 20.0 - 0.1).abs() < 0.01, "{plain}, {biased}");
}
