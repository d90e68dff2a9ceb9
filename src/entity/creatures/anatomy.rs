//! Builds a creature from boxes that are painted by where each texel lies on the body, so that a
//! marking runs on across edges and no skin is laid out by hand.

use glam::{UVec2, UVec3, Vec2, Vec3};

use crate::{Bone, Cuboid, Direction, Image, Model};

const SKIN_SIDE: u32 = 96;

/// What a texel is, whichever skin gives it a colour.
#[derive(Clone, Copy)]
pub(super) enum Pigment {
    Coat,
    Belly,
    Marking,
    Trim,
    Pupil,
    Glint,
}

/// One skin's colours, as `0xrrggbb`.
pub(super) struct Palette {
    pub coat: u32,
    pub belly: u32,
    pub marking: u32,
    pub trim: u32,
}

/// The middle of a texel, in the model's units.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// From the plane of symmetry, to either side.
    pub out: f32,
    pub y: f32,
    pub z: f32,
    pub side: Direction,
}

impl Spot {
    /// Whether it is on one of the round dots that lie `spacing` apart in staggered rows.
    pub fn is_dotted(self, spacing: f32, radius: f32) -> bool {
        let (across, along) = match self.side.axis() {
            0 => (self.z, self.y),
            1 => (self.out, self.z),
            _ => (self.out, self.y),
        };
        let row = (along / spacing).round();
        let place = Vec2::new(across / spacing + row / 2.0, along / spacing);
        place.distance(place.round()) * spacing < radius
    }
}

/// A box by its lowest corner and its size, and how it is painted.
pub(super) struct Part(pub [f32; 3], pub [u32; 3], pub fn(Spot) -> Pigment);

struct Texel {
    index: usize,
    pigment: Pigment,
    shade: f32,
}

pub(super) struct Anatomy {
    model: Model,
    texels: Vec<Texel>,
    /// Where the next box is unfolded. Boxes fill the skin in shelves.
    cursor: UVec2,
    shelf_end: u32,
}

impl Anatomy {
    pub fn new(name: &str) -> Self {
        let model = Model::new(name, [SKIN_SIDE; 2]);
        Self { model, texels: Vec::new(), cursor: UVec2::ZERO, shelf_end: 0 }
    }

    pub fn bone(mut self, bone: Bone, parts: &[Part]) -> Self {
        let bone = parts.iter().fold(bone, |bone, part| bone.cuboid(self.unfold(part)));
        Self { model: self.model.bone(bone), ..self }
    }

    /// Adds a bone as `right_<name>`, and its mirror image as `left_<name>`. They share texels. If
    /// the parent is such a pair too, each follows its own side.
    pub fn pair(mut self, bone: Bone, parts: &[Part]) -> Self {
        let on_side = |side: &str| {
            let paired = bone.parent.as_ref().map(|parent| format!("{side}_{parent}"));
            let paired =
                paired.filter(|name| self.model.bones.iter().any(|bone| bone.name == *name));
            let parent = paired.or_else(|| bone.parent.clone());
            Bone { name: format!("{side}_{}", bone.name), parent, ..bone.clone() }
        };
        let (right, mut left) = (on_side("right"), on_side("left"));
        let right = parts.iter().fold(right, |bone, part| bone.cuboid(self.unfold(part)));
        let mirror = Vec3::new(-1.0, 1.0, 1.0);
        left.pivot *= mirror;
        left.rotation *= -mirror;
        left.quads.clone_from(&right.quads);
        for quad in &mut left.quads {
            quad.corners = quad.corners.map(|corner| corner * mirror);
            quad.corners.reverse();
            quad.uvs.reverse();
        }
        Self { model: self.model.bone(right).bone(left), ..self }
    }

    /// The model, with a skin for each palette.
    pub fn dressed(self, palettes: &[Palette]) -> Model {
        palettes.iter().fold(self.model, |model, palette| model.skin(skin(&self.texels, palette)))
    }

    fn unfold(&mut self, &Part(origin, size, paint): &Part) -> Cuboid {
        let size = UVec3::from(size);
        let unfolded = UVec2::new(2 * (size.x + size.z), size.z + size.y);
        if self.cursor.x + unfolded.x > SKIN_SIDE {
            self.cursor = UVec2::new(0, self.shelf_end);
        }
        let cuboid = Cuboid::new(origin, size.as_vec3().into()).uv(self.cursor.as_vec2().into());
        self.cursor.x += unfolded.x;
        self.shelf_end = self.shelf_end.max(self.cursor.y + unfolded.y);

        for (side, quad) in Direction::ALL.into_iter().zip(cuboid.quads()) {
            let ([first, below, _, beside], [from, _, to, _]) = (quad.corners, quad.uvs);
            let (min, max) = (from.min(to).as_uvec2(), from.max(to).as_uvec2());
            for texel in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| UVec2::new(x, y)))
            {
                let share = (texel.as_vec2() + 0.5 - from) / (to - from);
                let at = first + (beside - first) * share.x + (below - first) * share.y;
                let height = (at.y - origin[1]) / size.y as f32;
                self.texels.push(Texel {
                    index: (texel.y * SKIN_SIDE + texel.x) as usize,
                    pigment: paint(Spot { out: at.x.abs(), y: at.y, z: at.z, side }),
                    shade: 0.84 + 0.11 * height + 0.07 * grain(texel),
                });
            }
        }
        cuboid
    }
}

/// From 0 to 1, in strands two texels long.
fn grain(UVec2 { x, y }: UVec2) -> f32 {
    let strand = (x * SKIN_SIDE + (y + x) / 2).wrapping_mul(0x9e37_79b9);
    f32::from(((strand ^ strand >> 15).wrapping_mul(0x85eb_ca6b) >> 24) as u8) / 255.0
}

fn skin(texels: &[Texel], palette: &Palette) -> Image {
    let mut rgba = vec![[0; 4]; (SKIN_SIDE * SKIN_SIDE) as usize];
    for &Texel { index, pigment, shade } in texels {
        let (color, shade) = match pigment {
            Pigment::Coat => (palette.coat, shade),
            Pigment::Belly => (palette.belly, shade),
            Pigment::Marking => (palette.marking, shade),
            Pigment::Trim => (palette.trim, shade),
            Pigment::Pupil => (0x1d1622, 1.0),
            Pigment::Glint => (0xffffff, 1.0),
        };
        let [_, r, g, b] = u32::to_be_bytes(color).map(|level| (f32::from(level) * shade) as u8);
        rgba[index] = [r, g, b, 255];
    }
    Image::new([SKIN_SIDE; 2], rgba.as_flattened()).expect("there is a colour for each texel")
}
