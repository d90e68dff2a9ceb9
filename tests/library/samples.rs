//! The Rust samples of the README and `docs/`, named after their pages. `manual.rs` checks that
//! each stands here line for line, so a page needs no hidden lines. A function's parameters are
//! what its sample takes for granted.
#![expect(dead_code, unused_variables, reason = "a sample is compiled whether or not it is run")]

use std::f32::consts::TAU;

use voxlean::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn readme_frame(
    (device, queue): (wgpu::Device, wgpu::Queue),
    mut encoder: wgpu::CommandEncoder,
    [color, depth]: [wgpu::TextureView; 2],
) -> Outcome {
    let blocks = Blocks::vanilla();
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
    let mut renderer = Renderer::new(&device, Options::default())?;
    let target = Target::new([1280, 720], wgpu::TextureFormat::Bgra8UnormSrgb);
    let camera = Camera::looking_at([0.0, 110.0, 0.0], [60.0, 70.0, 60.0]);
    let view = renderer.add_view(target, camera)?;
    // Each frame:
    let uploads = renderer.prepare(&mut world)?;
    renderer.render(view, &mut target.begin_pass(&mut encoder, &color, &depth));
    queue.submit(uploads.chain([encoder.finish()]));
    Ok(())
}

fn embedding_occlusion(
    (mut world, mut renderer, view): (World, Renderer, ViewId),
    [mut first_pass, mut second_pass]: [wgpu::RenderPass; 2],
    (mut encoder, depth_texture): (wgpu::CommandEncoder, wgpu::Texture),
) -> Outcome {
    let uploads = renderer.prepare(&mut world)?;
    renderer.render_occluders(view, &mut first_pass); // Clears and stores. Your own occluders can follow.
    drop(first_pass);
    renderer.cull_occluded(view, &mut encoder, &depth_texture)?;
    renderer.render(view, &mut second_pass); // Loads the same attachments.
    Ok(())
}

fn blocks_in_code(rgba: Vec<u8>) -> Outcome {
    let blocks = Blocks::new();
    let lamp = blocks.define(Block::new("game:lamp").color([255, 220, 140]).emits(14));
    let turf = blocks.define(
        Block::new("game:turf")
            .shape(Shape::Slab)
            .image(Image::from_png(&std::fs::read("soil.png")?)?)
            .side_image(Direction::Up, Image::new([16, 16], &rgba)?),
    );
    Ok(())
}

fn blocks_with_states(blocks: &Blocks, frames: [Image; 2]) -> Outcome {
    let flames = Flipbook::new(frames, 0.2, false)?; // 0.2 s each, without blending
    let stove = Block::new("game:stove")
        .property("facing", ["north", "east", "south", "west"])
        .property("lit", [false, true])
        .part(Part::cuboid([1.0, 0.0, 1.0], [15.0, 12.0, 15.0]))
        .when("lit", true, |lit| lit.emits(13).side_image(Direction::North, flames));
    let cold = blocks.define(stove);
    let hot = blocks.with_property(cold, "lit", true)?;
    Ok(())
}

fn blocks_in_a_biome(blocks: &Blocks) {
    let moss = blocks.define(Block::new("game:moss").color([200; 3]).tint(Tint::Grass));
    let mut colors = BiomeColors::default();
    colors.grass = [120, 90, 200];
    let heath = blocks.define_biome("game:heath", colors);
    let section = Section::from_fn(|_| moss).with_biome(heath);
}

async fn embedding_frame(
    adapter: wgpu::Adapter,
    mut world: World,
    camera: Camera,
    format: wgpu::TextureFormat,
    [color, depth]: [wgpu::TextureView; 2],
) -> Outcome {
    let (device, queue) = adapter.request_device(&Renderer::device_descriptor(&adapter)).await?;
    let mut renderer = Renderer::new(&device, Options::default())?;
    let target = Target::new([1280, 720], format);
    let view = renderer.add_view(target, camera)?;

    // Each frame:
    renderer.set_camera(view, camera)?;
    let uploads = renderer.prepare(&mut world)?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = target.begin_pass(&mut encoder, &color, &depth); // or a pass of your own
    renderer.render(view, &mut pass);
    drop(pass);
    queue.submit(uploads.chain([encoder.finish()]));
    Ok(())
}

fn entities_model(world: &mut World, image: Image) -> Outcome {
    let rod = Cuboid::new([-1.0, 0.0, -1.0], [2.0, 12.0, 2.0]); // its corner and its size
    let arm = Bone::new("arm").pivot([0.0, 12.0, 0.0]).cuboid(rod);
    let angles = |time: f32| [30.0 * (time * TAU).sin(), 0.0, 0.0];
    let swing = Clip::new("swing", 1.0).curve("arm", Channel::Rotation, angles);
    let pendulum = Model::new("pendulum", [16, 16]).bone(arm).skin(image).clip(swing);

    let entities = world.entities_mut();
    let model = entities.add_model(&pendulum)?;
    let entity = entities.spawn(model, Transform::at([0.5, 64.0, 0.5]).with_yaw(1.0))?;
    entities.play(entity, Some(Playback::new(entities.clip(model, "swing")?)))?;
    Ok(())
}

fn formats_without_a_disk(
    level: Vec<u8>,
    length: u64,
    read_at: fn(u64, &mut [u8]) -> std::io::Result<()>,
) -> Outcome {
    let mut files = Files::in_memory();
    files.insert("My World/level.dat", level);
    files.insert_lazy("My World/region/r.0.0.mca", length, read_at);
    let world = MinecraftWorld::open_in(&files, "My World", None)?;
    Ok(())
}

fn games_sweep(
    world: &World,
    [mut feet, mut velocity]: [[f64; 3]; 2],
    seconds: f64,
    box_around: fn([f64; 3]) -> [[f64; 3]; 2],
) -> Outcome {
    // Each axis in turn, so that it slides along floors and walls.
    for axis in [1, 0, 2] {
        let mut step = [0.0; 3];
        step[axis] = velocity[axis] * seconds;
        let sweep = world.sweep(box_around(feet), step)?;
        feet[axis] += sweep.moved[axis];
        if sweep.contact.is_some() {
            velocity[axis] = 0.0;
        }
    }
    Ok(())
}

fn games_ray(
    world: &World,
    (renderer, view): (&mut Renderer, ViewId),
    camera: Camera,
    grass: BlockId,
) -> Outcome {
    let is_solid = |matter| matches!(matter, Matter::Block(block) if block != grass);
    let hit = world.cast_ray_filtered(camera.position, camera.forward(), 5.0, is_solid)?;
    renderer.set_outline(view, hit.and_then(|hit| world.outline(hit.position)))?;
    Ok(())
}

struct Player {
    feet: [f64; 3],
}

fn games_loader(mut world: World, players: &[Player], seconds: f64) -> Outcome {
    let mut loader = ColumnLoader::new(&world, 2)?; // threads

    // Each tick:
    loader.keep(players.iter().map(|player| (player.feet, 96)))?;
    world.entities_mut().set_clock(seconds); // a renderer does this by itself
    Ok(())
}

trait Storage {
    fn put(&self, position: ColumnPos, column: &Column);
}

fn games_saving(world: &mut World, storage: impl Storage) {
    for changed in world.changed_columns() {
        storage.put(changed.position, &changed.column); // any thread may do this
        world.mark_stored(&changed);
    }
}

fn packs_stacked(blocks: &Blocks, bytes: Vec<u8>) -> Outcome {
    blocks.set_packs([Pack::open("26.3.jar")?, Pack::from_bytes("mine", bytes)?]);
    Ok(())
}

fn profiling_own_rows(renderer: &Renderer, world: World) -> Outcome {
    let mut report = renderer.profile(&world);
    report.rows.push(Row::group("game", [Row::new("shadow map", Usage::full(16 << 20))]));
    report.save("frame.json")?; // needs the feature `reports`
    Ok(())
}

pub fn shading_own_shader(
    (renderer, view): (&mut Renderer, ViewId),
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
) -> Outcome {
    let shader = Shader::new(
        "@group(3) @binding(0) var<uniform> to_sun: vec3<f32>;

        fn shade(surface: Surface) -> Output {
            let color = surface.albedo * (0.3 + 0.7 * max(dot(surface.normal, to_sun), 0.0));
            return Output(vec4(for_target(fogged(color, surface.position)), surface.alpha));
        }",
    );
    renderer.set_shader(view, Some(shader.with_bindings(&layout, &group)))?;
    Ok(())
}

fn shading_shadow_map(renderer: &mut Renderer, [far_above, player]: [[f64; 3]; 2]) -> Outcome {
    let sun = Camera::looking_at(far_above, player)
        .with_projection(Projection::Orthographic { height: 128.0, depth: 1000.0 });
    let mut target = Target::depth_only([2048; 2]);
    target.depth_bias.slope_scale = -2.0;
    let shadows = renderer.add_view(target, sun)?;
    Ok(())
}

fn wire_stream(
    [mut server, mut client]: [World; 2],
    glass: BlockId,
    entity_numbered: fn(u32) -> EntityId,
) -> Outcome {
    let mut encoder = WireEncoder::new(server.blocks());
    let changes = |edit: &mut Edit| edit.set([3, 70, -9], glass);
    server.edit(changes)?;
    let edits = encoder.edits(changes)?;
    let moves = encoder.movements([(7, Transform::at([0.5, 71.0, 2.0]))])?;

    let mut decoder = WireDecoder::new();
    for message in [edits, moves] {
        for (number, transform) in decoder.apply(&message, &mut client)? {
            client.entities_mut().set_transform(entity_numbered(number), transform)?;
        }
    }
    Ok(())
}

fn world_files_saving() -> Outcome {
    let (mut world, file) = WorldFile::open("home.voxlean", Blocks::vanilla())?;
    let glass = world.blocks().state("glass")?;
    world.edit(|edit| edit.set([0, 70, 0], glass))?;

    let save = file.save(&world); // notes the world as it is, and touches no file
    let saving = std::thread::spawn(|| save.write(|done, total| println!("{done} of {total}")));
    Ok(())
}

trait Seeded: ChunkSource {
    fn new(seed: u64) -> Self;
}

fn world_files_over_a_source<Hills: Seeded>(blocks: Blocks, fresh_seed: u64) -> Outcome {
    let seed = WorldFile::new("home.voxlean").source()?.map_or(fresh_seed, |source| source.seed);
    // This makes the file if there is none.
    let (world, file) = WorldFile::open_over("home.voxlean", blocks, Hills::new(seed))?;
    Ok(())
}
