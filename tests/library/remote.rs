//! Workers that share no memory with the renderer. Threads that do are the oracle.

use std::sync::atomic::Ordering::Relaxed;

use voxlean::{
    BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Error, Geometry, Light,
    LightLevels, Port, Reach, Section, SectionPos, SourceError, Supply, WorkerState, World,
};

use crate::{
    pack::{Color, Draft, GREEN, RED},
    remote_crew::{Crew, End, Weather},
    stage::{GEOMETRIES, Gpu, Picture, Stage, Tolerance, options},
    support::{generated, state},
};

const EYE: [f64; 3] = [-20.0, 130.0, -20.0];
const MIDDLE: [f64; 3] = [8.0, 70.0, 8.0];

fn stage(gpu: &Gpu, geometry: Geometry, distance: u32, detail: Option<u32>) -> Stage {
    let mut options = options(geometry);
    (options.reach, options.detail) = (Reach::Distance(distance), detail);
    let mut stage = Stage::new(gpu, options);
    stage.look(EYE, MIDDLE);
    stage
}

/// With stacks and two coarse levels.
fn levels(gpu: &Gpu) -> Stage {
    stage(gpu, Geometry::Packed, 160, Some(40))
}

#[track_caller]
fn assert_same(remote: &Picture, local: &Picture) {
    remote.assert_like(local, Tolerance::OTHER_PAGES);
}

fn warnings(world: &World) -> String {
    Vec::from_iter(world.take_warnings().iter().map(ToString::to_string)).join("\n")
}

fn repaint(world: &World, color: Color) {
    world.blocks().set_packs([Draft::default().texture("stone", color).pack()]);
}

/// High over the ground: a floor with a pool, panes, a lamp, models and a sign with text.
fn build_terrace(world: &mut World) {
    let parts = [
        ([-12, 120, -12], [4, 120, 4], "stone"),
        ([-8, 121, -8], [-5, 122, -5], "water"),
        ([-11, 121, -6], [-11, 123, -2], "red_stained_glass"),
        ([-3, 121, -10], [-3, 123, 1], "blue_stained_glass_pane[north=true,south=true]"),
        ([-10, 121, -10], [-10, 121, -10], "torch"),
        ([-7, 121, -11], [-5, 121, -11], "oak_stairs"),
    ]
    .map(|(from, to, name)| (from, to, state(world, name)));
    let text = [("rotation", "6"), ("@front", "white/glowing/48656c6c6f/776f726c64")];
    let sign = world.blocks().saved_state("oak_sign", text);
    let edit = world.edit(|edit| {
        parts.into_iter().for_each(|(from, to, block)| edit.fill(from, to, block));
        edit.set([-12, 121, -12], sign);
    });
    edit.unwrap();
}

#[test]
fn remote_workers_draw_what_threads_do_in_both_encodings() {
    let gpu = Gpu::new();
    let painted = || {
        let world = generated();
        repaint(&world, RED);
        world
    };
    for geometry in GEOMETRIES {
        let [mut remote, mut local] = [(); 2].map(|()| stage(&gpu, geometry, 400, Some(64)));
        let [mut world, mut twin] = [painted(), painted()];
        [&mut world, &mut twin].into_iter().for_each(build_terrace);
        let mut crew = Crew::hire(&mut remote, 3, painted);
        // The later eyes have the panes and the pool sorted again.
        let pool = [-6.0, 121.0, -6.0];
        for (eye, at) in [(EYE, MIDDLE), ([-13.5, 122.5, -13.5], pool), ([3.0, 125.0, 2.0], pool)] {
            let picture = crew.shoot(remote.look(eye, at), &mut world);
            assert_same(&picture, &local.look(eye, at).shoot(&mut twin));
        }
        let [own, expected] = [&remote, &local].map(|stage| stage.renderer.memory().terrain_stats);
        assert_eq!(own.quads, expected.quads);
        assert!(remote.renderer.profile(&world).levels.len() >= 3);
        assert_eq!(warnings(&world), warnings(&twin));
    }
}

#[test]
fn the_renderer_s_world_gets_lit_columns_near_the_camera_and_loads_none() {
    let (gpu, own, theirs) = (Gpu::new(), Weather::default(), Weather::default());
    let (mut stage, mut world) = (stage(&gpu, Geometry::Packed, 100, None), own.world());
    let mut crew = Crew::hire(&mut stage, 2, || theirs.world());
    crew.settle(&mut stage, &mut world).unwrap();
    assert!(world.cast_ray(EYE, [0.0, -1.0, 0.0], 200.0).is_some());
    crew.run(&mut stage, &mut world, 60);

    let twin = generated();
    for block in [[-20, 40, -20], [50, 64, -20], [-20, 70, -90]] {
        let position = ColumnPos::containing(block);
        twin.light(block).unwrap();
        let [column, expected] = [&world, &twin].map(|world| {
            let column = world.column(position).unwrap();
            let section = |(y, section): (i32, &Section)| {
                let names = (0..16).map(|at| world.blocks().describe(section.block([at, at, 3])));
                (y, Vec::from_iter(names), section.light().cloned())
            };
            Vec::from_iter(column.sections().map(section))
        });
        assert!(column == expected, "{block:?}");
    }
    assert_eq!(own.loads.load(Relaxed), 0);
    // A stack that found no neighbour's work in memory would load 64 columns.
    let stacks = 45;
    assert!(theirs.loads.load(Relaxed) < stacks * 20, "{:?}", theirs.loads);
}

#[test]
fn edits_and_cuts_reach_the_workers() {
    let (gpu, weather) = (Gpu::new(), Weather::default());
    let [mut remote, mut local] = [levels(&gpu), levels(&gpu)];
    let mut crew = Crew::hire(&mut remote, 2, || weather.world());
    let mut compare = |[world, twin]: &mut [World; 2]| {
        let picture = crew.shoot(&mut remote, world);
        assert_same(&picture, &local.shoot(twin));
        picture
    };
    let fill = |worlds: &mut [World; 2], from, to, name| {
        for world in worlds {
            let block = state(world, name);
            world.edit(|edit| edit.fill(from, to, block)).unwrap();
        }
    };
    let mut worlds = [weather.world(), weather.world()];
    let untouched = compare(&mut worlds);
    fill(&mut worlds, [-10, 40, -10], [0, 100, 0], "air");
    fill(&mut worlds, [70, 40, 40], [90, 110, 60], "gold_block");
    let edited = compare(&mut worlds);
    assert!(edited != untouched);

    let open = [[i32::MIN; 3], [i32::MAX, 60, i32::MAX]];
    let mut cuts = worlds.each_ref().map(|world| world.cropped(open));
    let cut = compare(&mut cuts);
    fill(&mut cuts, [4, 55, 4], [12, 60, 12], "diamond_block");
    assert!(cut != edited && compare(&mut cuts) != cut);
    assert_same(&compare(&mut worlds), &edited);
}

#[test]
fn pushed_sections_with_their_light_and_removed_columns_reach_the_workers() {
    let gpu = Gpu::new();
    let [mut remote, mut local] = [(); 2].map(|()| Stage::new(&gpu, options(Geometry::Packed)));
    let mut crew = Crew::hire(&mut remote, 2, || World::empty(Blocks::vanilla()));
    let [mut world, mut twin] = [(); 2].map(|()| World::empty(Blocks::vanilla()));
    let changes: [fn(&mut World); 3] = [
        |world| {
            let sand = Section::uniform(state(world, "sand"));
            (0..3).for_each(|x| {
                world.insert_section(SectionPos::new(x, 0, 0), sand.clone()).unwrap()
            });
        },
        |world| {
            let dusk = Light::new(LightLevels::uniform(3), LightLevels::uniform(6));
            world.set_light(SectionPos::new(0, 1, 0), dusk).unwrap();
        },
        |world| world.remove_column(ColumnPos::new(1, 0)).unwrap(),
    ];
    let (eye, at, mut former) = ([24.0, 35.0, 35.0], [24.0, 8.0, 8.0], None);
    for change in changes {
        [&mut world, &mut twin].into_iter().for_each(change);
        let picture = crew.shoot(remote.look(eye, at), &mut world);
        assert_same(&picture, &local.look(eye, at).shoot(&mut twin));
        assert!(former.as_ref() != Some(&picture));
        former = Some(picture);
    }
}

#[test]
fn a_source_may_answer_late_and_fail_for_a_while() {
    let (gpu, weather) = (Gpu::new(), Weather::default());
    let expected = levels(&gpu).shoot(&mut weather.world());
    let (mut stage, mut world) = (levels(&gpu), weather.world());
    let mut crew = Crew::hire(&mut stage, 2, || weather.world());

    weather.set(Some(|_| Some(Some(Supply::NotYet))));
    stage
        .run_until(&mut world, |_| {
            crew.0.iter_mut().any(|own| own.worker.step() == WorkerState::Waiting)
        })
        .unwrap();
    // Until the workers give jobs back.
    let is_idle = |worker: &mut voxlean::RemoteWorker| worker.step() == WorkerState::Idle;
    while !crew.0.iter_mut().all(|own| is_idle(&mut own.worker)) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    crew.run(&mut stage, &mut world, 3);
    assert!(!stage.renderer.progress().is_finished());

    weather.set(Some(|at| match [at.x, at.z] {
        [0, 0] => Some(Some(Supply::Damaged)),
        [4..=6, 2..=4] => Some(None),
        _ => None,
    }));
    assert!(crew.shoot(&mut stage, &mut world) != expected);
    assert!(warnings(&world).contains("torn page"));
    assert_eq!(world.omissions().damaged, 1);

    weather.set(None);
    stage.run_until(&mut world, |_| crew.0.iter_mut().all(|own| is_idle(&mut own.worker))).unwrap();
    assert_same(&crew.shoot(&mut stage, &mut world), &expected);
}

#[test]
fn no_job_is_lost_when_workers_die_or_are_replaced() {
    let (gpu, weather) = (Gpu::new(), Weather::default());
    let expected = levels(&gpu).shoot(&mut weather.world());
    for (deaths, is_replaced) in [(1, false), (2, false), (0, true), (2, true)] {
        let own = Weather::default();
        let (mut stage, mut world) = (levels(&gpu), own.world());
        let mut crew = Crew::hire(&mut stage, 2, || weather.world());
        crew.run(&mut stage, &mut world, 2);
        // They have jobs that they never answer.
        stage.tick(&mut world).unwrap();
        crew.0[..deaths].iter().for_each(|own| own.far.is_cut.store(true, Relaxed));
        (0..3).for_each(|_| stage.tick(&mut world).unwrap());
        if is_replaced {
            crew = Crew::hire(&mut stage, 3, || weather.world());
        }
        assert_same(&crew.shoot(&mut stage, &mut world), &expected);
        assert_eq!(own.loads.load(Relaxed) > 0, deaths == 2);
    }
}

#[test]
fn new_workers_bring_a_new_pack_and_serve_a_new_renderer() {
    let gpu = Gpu::new();
    let new_stage = || stage(&gpu, Geometry::Packed, 48, None);
    let (mut remote, mut local, mut world) = (new_stage(), new_stage(), generated());
    build_terrace(&mut world);
    let mut pictures = Vec::new();
    for color in [RED, GREEN] {
        repaint(&world, color);
        let mut crew = Crew::hire(&mut remote, 2, || {
            let replica = generated();
            repaint(&replica, color);
            replica
        });
        pictures.push(crew.shoot(&mut remote, &mut world));
        if color == GREEN {
            // As after a lost device, with answers to the former renderer on their way.
            crew.run(remote.look([90.0, 130.0, 0.0], MIDDLE), &mut world, 1);
            remote = new_stage();
            crew.join(&mut remote.renderer);
            pictures.push(crew.shoot(&mut remote, &mut world));
        }
    }
    let expected = local.shoot(&mut world);
    assert!(pictures[0] != expected);
    pictures[1..].iter().for_each(|picture| assert_same(picture, &expected));
}

#[test]
fn a_damaged_message_closes_its_port_with_a_warning() {
    let gpu = Gpu::new();
    let new_stage = || stage(&gpu, Geometry::Packed, 48, None);
    let expected = new_stage().shoot(&mut generated());
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |message| message.truncate(message.len() / 2),
        |message| *message.iter_mut().nth_back(6).unwrap() ^= 4,
    ];
    for (damage, is_request) in damages.into_iter().flat_map(|own| [(own, true), (own, false)]) {
        let (mut stage, mut world) = (new_stage(), generated());
        let mut crew = Crew::hire(&mut stage, 2, generated);
        let spoil = |from: &End, to: &End| {
            let mut messages = Vec::from_iter(to.incoming.try_iter());
            damage(messages.last_mut().unwrap());
            messages.into_iter().for_each(|message| from.send(message));
        };
        stage.tick(&mut world).unwrap();
        if is_request {
            spoil(&crew.0[0].near, &crew.0[0].far);
        } else {
            crew.work();
            spoil(&crew.0[0].far, &crew.0[0].near);
        }
        assert_same(&crew.shoot(&mut stage, &mut world), &expected);
        assert!(warnings(&world).contains("a worker is no longer used: a message is damaged"));
        // The test's own two ends and the worker's are all that is left of the channel.
        assert_eq!(std::sync::Arc::strong_count(&crew.0[0].near.is_cut), 3);
    }
}

struct Flat(BlockId);

impl ChunkSource for Flat {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        assert!(request.column().z > -100, "out of bounds");
        writer.insert(3, Section::uniform(self.0));
        Ok(Supply::Data)
    }
}

fn flat() -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Flat(blocks.state("sand").unwrap()))
}

#[test]
fn a_source_s_panic_is_an_error_and_the_workers_go_on() {
    let (mut stage, mut world) = (stage(&Gpu::new(), Geometry::Packed, 48, None), flat());
    let mut crew = Crew::hire(&mut stage, 1, flat);
    let failure = crew.settle(stage.look([0.0, 80.0, -5000.0], MIDDLE), &mut world);
    assert!(matches!(failure, Err(Error::Worker(panic)) if panic == "out of bounds"));
    assert!(crew.shoot(stage.look(EYE, MIDDLE), &mut world).background_share() < 0.9);
}

#[test]
fn a_long_flight_shows_no_trend_in_either_side_s_memory() {
    let (mut stage, mut world) = (stage(&Gpu::new(), Geometry::Packed, 96, None), flat());
    let mut crew = Crew::hire(&mut stage, 2, flat);
    let mut peaks = [[0; 2]; 2];
    for step in 0..120 {
        let x = f64::from(step) * 96.0;
        crew.settle(stage.look([x, 90.0, 0.0], [x + 50.0, 60.0, 0.0]), &mut world).unwrap();
        let theirs = crew.0.iter().map(|own| own.worker.ram().columns).max().unwrap();
        for (peak, columns) in
            peaks[step as usize / 60].iter_mut().zip([world.ram().columns, theirs])
        {
            *peak = columns.max(*peak);
        }
    }
    let [early, late] = peaks;
    assert!((0..2).all(|side| early[side] > 0 && late[side] < early[side] * 5 / 4), "{peaks:?}");
}
