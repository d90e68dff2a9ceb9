//! No change of clip or speed makes an entity jump.

use voxlean::{
    Blocks, Bone, Channel, Clip, ClipId, Cuboid, EntityId, Geometry, Model, Playback, Transform,
    World,
};

use crate::stage::{BACKGROUND, Gpu, Stage, bare_mood, options};

/// A small cube whose clips put it at different places along X.
struct Slider {
    world: World,
    stage: Stage,
    entity: EntityId,
    /// Poses at −1, 0 and 1; a repeating slide from −1 to 1 in four seconds; and the same once.
    clips: Vec<ClipId>,
}

impl Slider {
    fn new() -> Self {
        let pose = |x: f32| {
            Clip::new("pose", 0.0).curve("all", Channel::Position, move |_| [x * 16.0, 0.0, 0.0])
        };
        let slide = Clip::new("slide", 4.0)
            .curve("all", Channel::Position, |time| [time * 8.0 - 16.0, 0.0, 0.0]);
        let cube = Model::new("cube", [16, 16])
            .bone(Bone::new("all").cuboid(Cuboid::new([-1.0; 3], [2.0; 3])));
        let clips = [pose(-1.0), pose(0.0), pose(1.0), slide.clone(), slide.once()];
        let mut world = World::empty(Blocks::new());
        let entities = world.entities_mut();
        let model = entities.add_model(&clips.into_iter().fold(cube, Model::clip)).unwrap();
        let entity = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
        let clips = entities.clips(model).unwrap().map(|(_, clip)| clip).collect();
        Self { world, stage: Stage::new(&Gpu::new(), options(Geometry::Packed)), entity, clips }
    }

    fn play(&mut self, playback: Playback) {
        self.world.entities_mut().play(self.entity, Some(playback)).unwrap();
    }

    fn fade_to(&mut self, clip: usize, seconds: f32) {
        let playback = Playback::new(self.clips[clip]);
        self.world.entities_mut().fade_to(self.entity, playback, seconds).unwrap();
    }

    #[track_caller]
    fn assert_at(&mut self, clock: f64, x: f64) {
        let mut mood = bare_mood();
        mood.clock = clock;
        self.stage.renderer.set_mood(mood);
        let picture = self.stage.look([0.0, 0.0, 2.0], [0.0; 3]).shoot(&mut self.world);
        let [width, height] = picture.size.map(f64::from);
        let covered = (0..).zip(&picture.pixels).filter(|(_, pixel)| **pixel != BACKGROUND);
        let columns = Vec::from_iter(covered.map(|(index, _)| f64::from(index) % width + 0.5));
        let middle = columns.iter().sum::<f64>() / columns.len() as f64 - width / 2.0;
        let seen = middle / height * 4.0 * 35_f64.to_radians().tan();
        assert!((seen - x).abs() < 0.03, "at {clock} s it is at {seen:.2}, not {x}");
    }
}

#[test]
fn a_fade_begins_when_it_is_asked_for_and_goes_on_from_another() {
    let mut slider = Slider::new();
    slider.play(Playback::new(slider.clips[0]));
    slider.fade_to(2, 4.0);
    slider.assert_at(100.0, -1.0);
    slider.assert_at(101.0, -0.5);
    // Asking again for the same changes nothing.
    slider.fade_to(2, 4.0);
    slider.assert_at(103.0, 0.5);

    slider.fade_to(0, 4.0);
    slider.assert_at(103.0, 0.5);
    slider.fade_to(1, 2.0);
    slider.assert_at(103.0, 0.5);
    slider.assert_at(104.0, 0.25);
    slider.assert_at(105.0, 0.0);
    assert_eq!(slider.stage.renderer.memory().entity_stats.instance_bytes, 32);

    slider.fade_to(4, 0.0);
    slider.assert_at(106.0, -1.0);
    slider.assert_at(109.0, 0.5);
}

#[test]
fn a_change_of_speed_keeps_the_clip_s_phase() {
    for (clip, start) in [(3, 0.0), (4, 1000.0)] {
        let mut slider = Slider::new();
        let slide = Playback::new(slider.clips[clip]).starting_at(start);
        slider.play(slide);
        slider.assert_at(1001.0, -0.5);
        for _ in 0..2 {
            slider.play(slide.with_speed(2.0));
            slider.assert_at(1001.0, -0.5);
        }
        slider.assert_at(1002.0, 0.5);
        slider.play(slide.with_speed(0.3));
        slider.assert_at(1003.0, 0.65);
        slider.play(slide.starting_at(1003.0));
        slider.assert_at(1003.0, -1.0);
    }
}
