//! Terrain that comes, changes and goes while it is drawn, and hosts that misbehave.

use std::sync::{
    Arc, RwLock,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use voxlean::{
    BlockId, Blocks, Camera, ChunkRequest, ChunkSource, ChunkWriter, Error, Geometry, Model, Reach,
    Section, SectionPos, SourceError, Supply, Target, Transform, World, wgpu,
};

use crate::{
    stage::{Gpu, Stage, options},
    support::{Random, built, generated, painted, points, state},
};

/// A plain whose top is at height zero, once `answer` lets it through.
struct Plain<F>(BlockId, F);

impl<F: Fn(&ChunkRequest) -> Result<Supply, SourceError> + Send + Sync + 'static> ChunkSource
    for Plain<F>
{
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        writer.insert(-1, Section::uniform(self.0));
        self.1(request)
    }
}

fn plain(
    answer: impl Fn(&ChunkRequest) -> Result<Supply, SourceError> + Send + Sync + 'static,
) -> (World, Stage) {
    let blocks = Blocks::vanilla();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.renderer.set_reach(Reach::Distance(40)).unwrap();
    stage.look([0.0, 5.0, 0.0], [0.0; 3]);
    (World::new(blocks.clone(), Plain(blocks.state("sand").unwrap(), answer)), stage)
}

#[test]
fn sections_pushed_late_and_in_any_order_end_as_if_they_had_all_been_there() {
    let (gpu, mut random) = (Gpu::new(), Random::new(5));
    let mut whole = World::empty(Blocks::vanilla());
    let kinds = ["air", "air", "air", "stone", "oak_leaves", "water", "glowstone"]
        .map(|name| state(&whole, name));
    let mut sections: Vec<_> = points([-1; 3], [0, 0, 2])
        .map(|[x, y, z]| (SectionPos::new(x, y, z), Section::from_fn(|_| random.pick(&kinds))))
        .collect();
    sections
        .iter()
        .for_each(|(position, section)| whole.insert_section(*position, section.clone()).unwrap());
    let mut reference = Stage::new(&gpu, options(Geometry::Packed));
    let expected = reference.look([30.0, 25.0, 50.0], [0.0, 0.0, 16.0]).shoot(&mut whole);

    for workers in [0, 3] {
        let mut options = options(Geometry::Packed);
        options.workers = workers;
        let (mut stage, mut world) =
            (Stage::new(&gpu, options), World::empty(whole.blocks().clone()));
        let stray = SectionPos::new(1, 0, 0);
        world.insert_section(stray, Section::uniform(kinds[3])).unwrap();
        sections.sort_by_cached_key(|_| random.below(1000));
        for (position, section) in &sections {
            world.insert_section(*position, section.clone()).unwrap();
            (0..random.below(8)).for_each(|_| stage.tick(&mut world).unwrap());
        }
        world.remove_section(stray).unwrap();
        assert!(stage.look([30.0, 25.0, 50.0], [0.0, 0.0, 16.0]).shoot(&mut world) == expected);
        assert_eq!(
            stage.renderer.memory().terrain_stats,
            reference.renderer.memory().terrain_stats
        );
    }
}

#[test]
fn the_meshes_of_one_edit_appear_in_one_frame() {
    let mut world = built(&[([-70, 0, -70], [69, 0, 69], "stone")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    stage.settle(&mut world);
    let faces = |thickness: u64| 2 * 140 * 140 + 4 * 140 * thickness;
    let stone = state(&world, "stone");
    world.edit(|edit| edit.fill([-70, 1, -70], [69, 40, 69], stone)).unwrap();
    let settled = stage.run_until(&mut world, |renderer| {
        let is_drawn = renderer.is_drawn([-70, 0, -70], [69, 40, 69]);
        assert_eq!(renderer.memory().terrain_stats.faces, faces(if is_drawn { 41 } else { 1 }));
        is_drawn
    });
    settled.unwrap();
}

#[test]
fn a_source_that_is_not_ready_is_asked_again() {
    let is_ready = Arc::new(AtomicBool::new(false));
    let gate = is_ready.clone();
    let (mut world, mut stage) = plain(move |request| {
        Ok(if request.column().x < 0 || gate.load(Ordering::Relaxed) {
            Supply::Data
        } else {
            Supply::NotYet
        })
    });
    stage.renderer.set_reach(Reach::Distance(200)).unwrap();
    stage
        .run_until(&mut world, |renderer| renderer.is_drawn([-190, -1, 0], [-170, -1, 0]))
        .unwrap();
    assert!(
        !stage.renderer.is_drawn([0, -1, 0], [0, -1, 0])
            && !stage.renderer.progress().is_finished()
    );
    assert!(matches!(world.edit(|edit| edit.set([0; 3], BlockId::AIR)), Err(Error::NotLoaded)));

    is_ready.store(true, Ordering::Relaxed);
    assert_eq!(stage.shoot(&mut world).background_share(), 0.0);
}

#[test]
fn frames_go_on_while_every_worker_is_stalled_in_the_source() {
    let (gate, stalled) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
    let (own_gate, count) = (gate.clone(), stalled.clone());
    let (mut world, mut stage) = plain(move |request| {
        if request.column().x > 20 {
            count.fetch_add(1, Ordering::Relaxed);
            drop(own_gate.read());
        }
        Ok(Supply::Data)
    });
    let (closed, before) = (gate.write().unwrap(), stage.shoot(&mut world));
    let far = Camera::looking_at([900.0, 5.0, 0.0], [900.0, 0.0, 0.0]);
    stage.renderer.add_view(Target::new([8; 2], wgpu::TextureFormat::Rgba8Unorm), far).unwrap();
    stage.run_until(&mut world, |_| stalled.load(Ordering::Relaxed) == 2).unwrap();

    // With all that a frame asks of the world: the blocks at the eye, light for entities, and edits.
    let (gold, entities) = (state(&world, "gold_block"), world.entities_mut());
    let model = entities.add_model(&Model::creatures()[0]).unwrap();
    entities.spawn(model, Transform::at([30.0, 0.0, 0.0])).unwrap();
    for step in 0..20 {
        world.edit(|edit| edit.set([0, step, 0], gold)).unwrap();
        stage.look([0.0, step.into(), 0.0], [0.0, -9.0, 0.0]).tick(&mut world).unwrap();
    }
    assert!(stage.look([0.0, 5.0, 0.0], [0.0; 3]).snap(&mut world) == before);
    assert!(!stage.renderer.progress().is_finished());

    // Nor does another world wait for them.
    assert!(
        stage
            .run_until(&mut World::empty(Blocks::new()), |own| own.progress().is_finished())
            .is_ok()
    );
    drop(closed);
}

#[test]
fn an_edit_in_every_frame_shows_and_lets_the_rest_load() {
    for workers in [0, 1] {
        let (mut world, mut options) = (generated(), options(Geometry::Packed));
        (options.workers, options.reach) = (workers, Reach::Distance(128));
        let mut stage = Stage::new(&Gpu::new(), options);
        let blocks = [BlockId::AIR, state(&world, "glowstone")];
        stage.look([0.0, 130.0, 0.0], [0.0; 3]);
        let is_loaded = (0..5000).any(|frame| {
            world.edit(|edit| edit.set([0, 120, 0], blocks[frame % 2])).unwrap();
            stage.tick(&mut world).unwrap();
            let corners = [[-90, 0, -90], [90, 0, -90], [-90, 0, 90], [90, 0, 90]];
            corners.into_iter().all(|block| stage.renderer.is_drawn(block, block))
        });
        let memory = stage.renderer.memory();
        assert!(is_loaded && memory.chunks_uploaded > memory.terrain_stats.chunks + 4, "{memory}");
    }
}

#[test]
fn a_source_s_error_is_a_warning_and_its_panic_an_error() {
    let (mut world, mut stage) =
        plain(
            |request| {
                if request.column().x == 1 { Err("torn page".into()) } else { Ok(Supply::Data) }
            },
        );
    stage.settle(&mut world);
    assert_eq!(
        world.take_warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["torn page"]
    );
    assert_eq!(
        [[0, -1, 0], [16, -1, 0]].map(|at| world.block(at)),
        [Some(state(&world, "sand")), None]
    );

    let (mut world, mut stage) = plain(|request| match request.column().x {
        ..8 => Ok(Supply::Data),
        _ => panic!("the source is broken"),
    });
    // So that it comes amid uploads.
    stage.renderer.set_reach(Reach::Distance(200)).unwrap();
    let error = stage.run_until(&mut world, |_| false).unwrap_err();
    assert!(
        matches!(&error, Error::Worker(message) if message == "the source is broken"),
        "{error}"
    );
}

#[test]
fn an_endless_world_cannot_be_held_whole() {
    let (mut world, mut stage) = plain(|_| Ok(Supply::Data));
    stage.renderer.set_reach(Reach::Whole).unwrap();
    assert!(matches!(stage.run_until(&mut world, |_| false), Err(Error::EndlessWorld)));
}

#[test]
fn edits_outlast_the_unloading_of_their_surroundings() {
    let (mut world, mut stage) = plain(|_| Ok(Supply::Data));
    let gold = state(&world, "gold_block");
    world.edit(|edit| edit.set([0, 0, 0], gold)).unwrap();
    let before = stage.shoot(&mut world);
    stage.look([900.0, 5.0, 0.0], [900.0, 0.0, 0.0]).settle(&mut world);
    assert_eq!([world.block([0, 0, 0]), world.block([-20, -1, 20])], [Some(gold), None]);
    assert!(stage.look([0.0, 5.0, 0.0], [0.0; 3]).shoot(&mut world) == before);
}

#[test]
fn uploads_that_are_left_come_again_and_those_that_are_thrown_away_are_an_error() {
    let (mut world, mut stage) = plain(|_| Ok(Supply::Data));
    for _ in 0..200 {
        drop(stage.renderer.prepare(&mut world).unwrap());
    }
    let expected = stage.shoot(&mut world);
    assert_eq!(expected.background_share(), 0.0);

    stage.look([1.0, 5.0, 0.0], [0.0; 3]).renderer.prepare(&mut world).unwrap().for_each(drop);
    assert!(matches!(stage.renderer.prepare(&mut world), Err(Error::UploadsNotSubmitted(_))));
    assert!(stage.look([0.0, 5.0, 0.0], [0.0; 3]).shoot(&mut world) == expected);
}

#[test]
fn a_block_that_is_defined_again_changes_on_screen() {
    let mut world = World::empty(Blocks::new());
    let block = world.blocks().define(painted("test:lamp", [200, 0, 0, 255]));
    world.edit(|edit| edit.fill([-9, -1, -9], [9, -1, 9], block)).unwrap();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    assert_eq!(
        stage.look([0.0, 3.0, 0.0], [0.0; 3]).shoot(&mut world).at(0.5, 0.5),
        [200, 0, 0, 255]
    );
    let atlas = stage.renderer.memory().atlas;

    assert_eq!(world.blocks().define(painted("test:lamp", [0, 90, 0, 255])), block);
    assert_eq!(stage.shoot(&mut world).at(0.5, 0.5), [0, 90, 0, 255]);
    assert_eq!(stage.renderer.memory().atlas, atlas);
}
