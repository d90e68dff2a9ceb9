//! Plays `examples/game` by scripted input.

#[path = "../../examples/game/body.rs"]
mod body;
#[path = "../../examples/game/content.rs"]
mod content;
#[path = "../../examples/game/play.rs"]
mod play;

use glam::{DVec2, DVec3};
use play::{Game, Input};
use voxlean::{BlockId, Geometry, Reach};

use crate::stage::{Gpu, Stage, Tolerance, options};

/// As `input` for so many sixtieths of a second. Loading takes no game time.
fn press(game: &mut Game, input: Input, ticks: u32) {
    for _ in 0..ticks {
        game.tick(input, 1.0 / 60.0).unwrap();
        while game.loader.pending() > 0 {
            std::thread::yield_now();
        }
    }
}

fn face(game: &mut Game, point: DVec3) {
    let way = (point - DVec3::from(game.camera().position)).normalize();
    let turn = DVec2::new((-way.x).atan2(-way.z), way.y.asin()) - game.gaze;
    press(game, Input { turn, ..Input::default() }, 1);
}

#[test]
fn a_player_walks_jumps_swims_builds_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, idle) = (folder.path().join("game.voxlean"), Input::default());
    let game = &mut Game::open(&path).unwrap();
    press(game, idle, 90);
    let start = game.player.feet;
    assert!(game.player.is_on_ground && (start.y - 16.0).abs() < 1e-4, "{start}");

    press(game, Input { jumps: true, ..idle }, 18);
    assert!(game.player.feet.y > start.y + 1.1);
    press(game, idle, 40);
    assert!(game.player.is_on_ground && game.player.feet.distance(start) < 1e-4);

    // The ground under the feet goes, and no block can be placed where the player stands.
    face(game, start - DVec3::new(0.0, 9.0, 0.01));
    press(game, Input { strikes: true, ..idle }, 1);
    press(game, idle, 40);
    press(game, Input { places: true, ..idle }, 1);
    assert!(
        game.world.block([0, 15, 0]) == Some(BlockId::AIR)
            && (game.player.feet.y - 15.0).abs() < 1e-4
    );

    // Out of the hole, down the hill and into the lake, where the player sinks or floats.
    face(game, DVec3::new(41.0, 16.0, 0.5));
    press(game, Input { walk: DVec2::Y, jumps: true, ..idle }, 660);
    press(game, idle, 200);
    let bed = game.player.feet;
    assert!(game.player.is_swimming && game.player.is_on_ground && bed.x > 30.0, "{bed}");
    face(game, bed + DVec3::new(2.0, 0.0, 0.0));
    let cell = game.aim().unwrap().beside();
    press(game, Input { picks: Some(2), places: true, ..idle }, 1);
    assert_eq!(
        game.world.blocks().describe(game.world.block(cell).unwrap()),
        "game:lamp[lit=true]"
    );
    press(game, Input { jumps: true, ..idle }, 200);
    assert!((9.0..10.5).contains(&game.player.feet.y), "{}", game.player.feet);

    let (creature, feet) = (game.creature.0, game.creature.1.feet);
    assert!(feet.distance(game.player.feet) < 3.5, "{feet}");
    face(game, feet + DVec3::Y * 0.7);
    press(game, Input { strikes: true, ..idle }, 1);
    let entities = game.world.entities();
    assert!(entities.flash_color(creature).unwrap().is_some());
    assert!(
        DVec3::from(entities.transform(game.held).unwrap().position)
            .distance(game.camera().position.into())
            < 1.0
    );
    press(game, idle, 200);
    game.save().unwrap();

    let resumed = &mut Game::open(&path).unwrap();
    assert_eq!(
        (resumed.camera(), resumed.slot, resumed.creature.1.feet),
        (game.camera(), 2, game.creature.1.feet)
    );
    let mut options = options(Geometry::Packed);
    options.reach = Reach::Distance(64);
    let mut stage = Stage::new(&Gpu::new(), options);
    let [before, after] = [game, resumed].map(|game| {
        face(game, DVec3::from(cell.map(f64::from)));
        let mut mood = voxlean::Mood::default();
        mood.clock = game.clock;
        stage.renderer.set_mood(mood);
        stage.renderer.set_camera(stage.view, game.camera()).unwrap();
        let picture = stage.shoot(&mut game.world);
        assert_eq!(game.world.block([0, 15, 0]), Some(BlockId::AIR));
        picture
    });
    after.assert_like(&before, Tolerance::BAKED_POSE);
}

#[test]
fn it_has_at_most_500_lines() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game")).unwrap();
    let lines: usize = files
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap().lines().count())
        .sum();
    assert!(lines <= 500, "{lines}");
}
