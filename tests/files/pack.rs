//! Writes small resource packs, and shows what blocks look like in them.

use std::io::{Cursor, Write};

use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use voxlean::{Atlas, Blocks, ChunkPos, MeshOptions, Mesher, Pack, SpriteId, Stage, Vertex, World};
use zip::{ZipWriter, write::SimpleFileOptions};

pub type Color = [u8; 4];

pub const RED: Color = [255, 0, 0, 255];
pub const GREEN: Color = [0, 255, 0, 255];
pub const BLUE: Color = [0, 0, 255, 255];

pub fn png([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> Color) -> Vec<u8> {
    let texels: Vec<u8> = (0..width * height).flat_map(|i| texel(i % width, i / width)).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&texels).unwrap();
    bytes
}

/// A pack's files, by path.
#[derive(Clone, Default)]
pub struct Draft(pub Vec<(String, Vec<u8>)>);

impl Draft {
    /// With a texture and a cube for each of `red`, `green` and `blue`.
    pub fn with_cubes() -> Self {
        let colors = [("red", RED), ("green", GREEN), ("blue", BLUE)];
        colors.into_iter().fold(Self::default(), |draft, (name, color)| {
            let textures = json!({"all": format!("block/{name}")});
            let cube = json!({"parent": "block/cube_all", "textures": textures});
            draft.texture(name, color).model(name, cube)
        })
    }

    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.retain(|(other, _)| other != path);
        self.0.push((path.into(), bytes.into()));
        self
    }

    pub fn asset(self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.file(&format!("assets/minecraft/{path}"), bytes)
    }

    pub fn texture(self, name: &str, color: Color) -> Self {
        self.asset(&format!("textures/block/{name}.png"), png([16, 16], |_, _| color))
    }

    pub fn model(self, name: &str, json: impl ToString) -> Self {
        self.asset(&format!("models/block/{name}.json"), json.to_string())
    }

    pub fn blockstate(self, name: &str, json: impl ToString) -> Self {
        self.asset(&format!("blockstates/{name}.json"), json.to_string())
    }

    /// Gives stone this variant, or list of variants.
    pub fn stone(self, variant: Value) -> Self {
        self.blockstate("stone", json!({"variants": {"": variant}}))
    }

    pub fn renamed(self, rename: impl Fn(&str) -> String) -> Self {
        Self(self.0.into_iter().map(|(path, bytes)| (rename(&path), bytes)).collect())
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.0 {
            zip.start_file(path, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn pack(&self) -> Pack {
        Pack::from_bytes("draft.zip", self.zip()).unwrap()
    }

    /// One block of `state`, in this pack alone.
    pub fn show(&self, state: &str) -> Look {
        Look::of(&world([self.pack()], state, [0; 3]))
    }
}

/// Filled with `state` from the origin to `corner`.
pub fn world(packs: impl IntoIterator<Item = Pack>, state: &str, corner: [i32; 3]) -> World {
    let mut world = World::empty(Blocks::vanilla());
    world.blocks().set_packs(packs);
    let block = world.blocks().state(state).unwrap();
    world.edit(|edit| edit.fill([0; 3], corner, block)).unwrap();
    world
}

/// The chunk at the origin.
pub struct Look {
    pub quads: Vec<[Vertex; 4]>,
    pub translucent_quads: usize,
    pub warnings: Vec<String>,
    pub atlas: Atlas,
}

impl Look {
    pub fn of(world: &World) -> Self {
        let mut mesher = Mesher::new(MeshOptions::default());
        let mesh = mesher.mesh(world, ChunkPos::containing([0; 3])).unwrap();
        let stages = [Stage::Solid, Stage::Cutout, Stage::Translucent];
        Self {
            quads: stages.into_iter().flat_map(|stage| mesh.quads(stage)).collect(),
            translucent_quads: mesh.quads(Stage::Translucent).count(),
            warnings: world.take_warnings().iter().map(ToString::to_string).collect(),
            atlas: Atlas::pack(&world.blocks().sprites(), Default::default()).unwrap(),
        }
    }

    /// Of the first frame.
    pub fn texel(&self, sprite: SpriteId, uv: [f32; 2]) -> Color {
        let (page, [u, v]) = self.atlas.locate(sprite, uv).unwrap();
        let page = self.atlas.page(page, 0).unwrap();
        let [width, height] = page.size().map(|side| side as f32);
        page.rgba().as_chunks().0[((v * height).floor() * width + (u * width).floor()) as usize]
    }

    pub fn color(&self, quad: &[Vertex; 4]) -> Color {
        self.texel(
            quad[0].sprite,
            Vec2::from(quad[0].uv).midpoint(quad[2].uv.into()).fract_gl().into(),
        )
    }

    /// The distinct colours in the middle of the quads, sorted. There must be no warning.
    #[track_caller]
    pub fn colors(&self) -> Vec<Color> {
        assert_eq!(self.warnings, [""; 0]);
        let mut colors: Vec<Color> = self.quads.iter().map(|quad| self.color(quad)).collect();
        colors.sort_unstable_by(|a, b| b.cmp(a));
        colors.dedup();
        colors
    }

    /// The texture coordinates of the first vertex at `point`; both in sixteenths.
    #[track_caller]
    pub fn uv_at(&self, point: [f32; 3]) -> [f32; 2] {
        let is_there =
            |v: &&Vertex| (Vec3::from(v.position) * 16.0).abs_diff_eq(point.into(), 0.01);
        let vertex = self.quads.as_flattened().iter().find(is_there);
        vertex.unwrap_or_else(|| panic!("no {point:?} in {:?}", self.quads)).uv.map(|x| x * 16.0)
    }

    /// Checks for the look that stone has without packs, and one warning that holds `words`.
    #[track_caller]
    pub fn assert_stone_fell_back(&self, words: &str) {
        let built_in = Self::of(&world([], "stone", [0; 3]));
        let colors = |look: &Self| Vec::from_iter(look.quads.iter().map(|quad| look.color(quad)));
        assert_eq!(colors(self), colors(&built_in));
        let warnings = &self.warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(words)), "{words}: {warnings:?}");
    }
}
