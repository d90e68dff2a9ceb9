//! The clock and the time of day change the picture, and no mesh.

use voxlean::{Mood, World};

use crate::{
    stage::{GEOMETRIES, Gpu, Picture, Stage, bare_mood, options},
    support::built,
};

/// The very next frame in `mood`, which must leave the workers nothing to do.
fn next_frame(stage: &mut Stage, world: &mut World, mood: Mood) -> Picture {
    let terrain = stage.renderer.memory().terrain;
    stage.renderer.set_mood(mood);
    let picture = stage.snap(world);
    assert!(stage.renderer.progress().is_finished());
    assert_eq!(stage.renderer.memory().terrain, terrain);
    picture
}

#[test]
fn fluids_move_with_the_clock_and_with_nothing_else() {
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        for (block, moves) in [("water", true), ("lava", true), ("stone", false)] {
            let mut world = built(&[([0, 0, 0], [9, 0, 9], block)]);
            let mut stage = Stage::new(&gpu, options(geometry));
            stage.look([5.0, 3.0, 5.0], [5.0, 0.0, 5.0]).settle(&mut world);
            let [first, later, again] = [0.4, 1.3, 0.4].map(|clock| {
                let mut mood = bare_mood();
                mood.clock = clock;
                next_frame(&mut stage, &mut world, mood)
            });
            assert_eq!(first != later, moves, "{geometry:?} {block}");
            assert!(first == again, "{geometry:?} {block}");
        }
    }
}

#[test]
fn dusk_is_warm_and_night_is_dim_and_blue_but_for_lamps() {
    let gpu = Gpu::new();
    for geometry in GEOMETRIES {
        let mut world = built(&[
            ([0, 0, 0], [40, 0, 9], "white_concrete"),
            ([35, 1, 4], [35, 1, 4], "glowstone"),
        ]);
        let mut stage = Stage::new(&gpu, options(geometry));
        let mut ground_by_hour = |x: f64| {
            stage.look([x, 4.0, 4.5], [x, 0.0, 4.5]).settle(&mut world);
            [12.0, 18.0, 0.0]
                .map(|hour| next_frame(&mut stage, &mut world, Mood::at_hour(hour)).at(0.5, 0.5))
        };
        let [noon, dusk, night] = ground_by_hour(4.5);
        assert!(dusk[1] < noon[1] && dusk[0] > dusk[2] + 20, "{dusk:?}");
        assert!((40..noon[1] / 2).contains(&night[1]) && night[2] > night[0] + 20, "{night:?}");
        let [.., lamplit] = ground_by_hour(33.5);
        assert!(lamplit[0] / 2 > night[0] && lamplit[0] > lamplit[2], "{lamplit:?}");
    }
}
