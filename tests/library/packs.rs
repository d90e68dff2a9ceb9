//! Resource packs on screen.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use glam::{DVec3, IVec3};
use serde_json::json;
use voxlean::{
    Blocks, Camera, ChunkRequest, ChunkSource, ChunkWriter, Direction, Projection, Reach, Section,
    SourceError, Supply, World,
};

use crate::{
    pack::{BLUE, Color, Draft, GREEN, RED, png, world},
    stage::{GEOMETRIES, Gpu, Stage, bare_mood, options},
};

/// Shade darkens a colour, but leaves which of its channels are lit.
fn hue([red, green, blue, _]: Color) -> Color {
    [red, green, blue, 255].map(|channel| 255 * u8::from(channel > 32))
}

/// Stone as a red cube, with a green plane just outside `side`.
fn veneered(side: Direction, is_plane_first: bool) -> Draft {
    let name = format!("{side:?}").to_lowercase();
    let normal = IVec3::from(side.normal()).as_dvec3();
    let [from, to] = [0.0, 16.0]
        .map(|edge| (edge * (1.0 - normal.abs()) + 8.0 * normal.abs() + 8.002 * normal).to_array());
    let face = |texture| json!({&name: {"texture": texture, "cullface": &name}});
    let mut elements = [
        json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": face("#back")}),
        json!({"from": from, "to": to, "faces": face("#front")}),
    ];
    elements.rotate_left(is_plane_first.into());
    let textures = json!({"back": "block/red", "front": "block/green"});
    Draft::with_cubes().model("stone", json!({"textures": textures, "elements": elements}))
}

#[test]
fn a_plane_a_five_hundredth_of_a_texel_in_front_of_another_hides_it() {
    let gpu = Gpu::new();
    for (side, is_plane_first) in [
        (Direction::Up, true),
        (Direction::Up, false),
        (Direction::North, true),
        (Direction::East, false),
    ] {
        let normal = IVec3::from(side.normal());
        let corner = (1 - normal.abs()) * 23;
        let mut world = world([veneered(side, is_plane_first).pack()], "stone", corner.into());
        let (centre, normal) = (corner.as_dvec3() / 2.0 + 0.5, normal.as_dvec3());
        let along = (1.0 - normal.abs()) * DVec3::new(0.8, 0.5, 0.6);
        for geometry in GEOMETRIES {
            let mut stage = Stage::new(&gpu, options(geometry));
            let eyes = [(1.5, 0.3), (1.5, 4.0), (20.0, 20.0), (15.0, 45.0)];
            // OpenGL maps depth from −1 to 1, which loses the precision of reversed depth far away.
            for &(height, aside) in &eyes[..if gpu.is_gl() { 2 } else { 4 }] {
                let eye = centre + normal * height + along * aside;
                let picture = stage.look(eye.into(), centre.into()).shoot(&mut world);
                let [front, back] =
                    [GREEN, RED].map(|color| picture.share(|seen| hue(seen) == color));
                // Only where the plane ends can the eye see past it.
                assert!(
                    front > 0.005 && back < front * 0.002,
                    "{geometry:?} {side:?} from {eye}: {back} of {front}"
                );
            }
        }
        assert_eq!(world.take_warnings(), []);
    }
}

/// A plain of stone that counts the columns asked of it.
struct Counted(Arc<AtomicUsize>);

impl ChunkSource for Counted {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        writer.insert(-1, Section::uniform(request.blocks().state("stone")?));
        Ok(Supply::Data)
    }
}

#[test]
fn swapping_packs_keeps_the_chunks_and_frees_the_old_sprites() {
    let gpu = Gpu::new();
    let stone = |side, color| {
        Draft::default().asset("textures/block/stone.png", png([side; 2], |_, _| color)).pack()
    };
    for geometry in GEOMETRIES {
        let loads = Arc::new(AtomicUsize::new(0));
        let mut world = World::new(Blocks::vanilla(), Counted(loads.clone()));
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_reach(Reach::Distance(40)).unwrap();
        stage.look([0.0, 5.0, 0.0], [0.0; 3]);
        let [small, large, small_again] =
            [(16, RED), (512, GREEN), (16, BLUE)].map(|(side, color)| {
                world.blocks().set_packs([stone(side, color)]);
                assert_eq!(hue(stage.shoot(&mut world).at(0.5, 0.5)), color);
                // What the GPU may still be reading is freed a few frames later.
                (0..8).for_each(|_| stage.tick(&mut world).unwrap());
                (loads.load(Ordering::Relaxed), stage.renderer.memory().atlas.reserved_bytes)
            });
        assert!(large.1 > small.1 + (1 << 20), "{small:?} {large:?}");
        assert_eq!(small_again, small, "{geometry:?}: columns loaded, and bytes of the atlas");
    }
}

#[test]
fn an_animated_sprite_shows_its_frames_in_order_for_their_times() {
    let gpu = Gpu::new();
    let (cyan, yellow) = ([0, 255, 255, 255], [255, 255, 0, 255]);
    let strip = png([16, 48], |_, y| [RED, GREEN, BLUE][y as usize / 16]);
    for (interpolate, film) in [
        (false, [(0.0, BLUE), (0.45, BLUE), (0.5, GREEN), (2.45, GREEN), (2.5, RED), (3.0, BLUE)]),
        (true, [(0.0, BLUE), (0.25, cyan), (0.5, GREEN), (1.5, yellow), (2.5, RED), (3.25, cyan)]),
    ] {
        let frames = json!([2, {"index": 1, "time": 40}, 0]);
        let meta =
            json!({"animation": {"frametime": 10, "interpolate": interpolate, "frames": frames}});
        let draft = Draft::default().asset("textures/block/stone.png", strip.clone());
        let draft = draft.asset("textures/block/stone.png.mcmeta", meta.to_string());
        let mut world = world([draft.pack()], "stone", [0; 3]);
        for geometry in GEOMETRIES {
            let (mut stage, mut mood) = (Stage::new(&gpu, options(geometry)), bare_mood());
            let mut camera = Camera::looking_at([0.5, 4.0, 0.5], [0.5; 3]);
            camera.projection = Projection::Orthographic { height: 1.0, depth: 8.0 };
            stage.renderer.set_camera(stage.view, camera).unwrap();
            stage.settle(&mut world);
            for (seconds, color) in film {
                mood.clock = seconds;
                stage.renderer.set_mood(mood);
                let seen = stage.snap(&mut world).at(0.5, 0.5);
                assert_eq!(hue(seen), color, "{geometry:?} at {seconds}, fading: {interpolate}");
            }
        }
    }
}
