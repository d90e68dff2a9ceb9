//! Boxes and quads of a host's own.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::{Vec2, Vec3};

use super::{
    cuboid::{CELL, Cuboid, cuboid, surface},
    kit::Kit,
};
use crate::{
    Direction, Flipbook,
    block::{
        model::{Face, Model},
        textures::{Paint, Slot, Texture},
    },
};

/// A box or a quad of a [`Block`](crate::Block).
///
/// Lengths are sixteenths of a block from the cell's lowest corner, and are brought within −16 to 32.
/// It wears the block's images unless it has its own. A block with a `facing` property turns its
/// parts so that their north faces that way.
///
/// ```
/// # use voxlean::*;
/// let stool = Block::new("game:stool")
///     .part(Part::cuboid([6.0, 0.0, 6.0], [10.0, 8.0, 10.0]))
///     .part(Part::cuboid([2.0, 8.0, 2.0], [14.0, 10.0, 14.0]).color([200, 40, 40]));
/// ```
#[derive(Clone, Debug)]
pub struct Part {
    form: Form,
    texture: Option<Texture>,
    is_passable: bool,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Cuboid(Cuboid),
    Quad([Vec3; 4], [Vec2; 4]),
}

impl Part {
    /// The box between two opposite corners. Each side shows the piece of its image that a whole
    /// block has there. Things collide with as much of it as lies within the cell.
    pub fn cuboid(from: [f32; 3], to: [f32; 3]) -> Self {
        Self::of(Form::Cuboid(cuboid(near(from).to_array(), near(to).to_array())))
    }

    /// Any four-sided face, which shows from both sides and which nothing collides with. Texture
    /// coordinates are sixteenths of the image, from its top left. Repeat a corner for a triangle.
    pub fn quad(corners: [[f32; 3]; 4], uvs: [[f32; 2]; 4]) -> Self {
        let uvs =
            uvs.map(|[u, v]| (near([u, v, 0.0]).truncate() / 16.0).clamp(Vec2::ZERO, Vec2::ONE));
        Self::of(Form::Quad(corners.map(|corner| near(corner) / 16.0), uvs))
    }

    /// Gives it an [`Image`](crate::Image) or a [`Flipbook`] of its own.
    #[must_use]
    pub fn image(self, image: impl Into<Flipbook>) -> Self {
        let texture = Texture::Image(Arc::new(image.into()), "an image of a block's part".into());
        Self { texture: Some(texture), ..self }
    }

    /// Gives it an sRGB colour of its own.
    #[must_use]
    pub fn color(self, color: [u8; 3]) -> Self {
        Self { texture: Some(Texture::Plain(color)), ..self }
    }

    /// Lets things pass through it. Rays still meet it.
    #[must_use]
    pub fn passable(self) -> Self {
        Self { is_passable: true, ..self }
    }

    /// The share of the cell that it fills.
    pub(in crate::block) fn volume(&self) -> f32 {
        let Form::Cuboid(Cuboid { from, to }) = self.form else { return 0.0 };
        ((to.min(CELL.to) - from.max(CELL.from)).max(Vec3::ZERO) / 16.0).element_product()
    }

    fn of(form: Form) -> Self {
        Self { form, texture: None, is_passable: false }
    }
}

/// By all that shows of it from afar.
impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.volume().to_bits().hash(state);
    }
}

fn near(point: [f32; 3]) -> Vec3 {
    Vec3::from(point.map(|value| if value.is_nan() { 0.0 } else { value.clamp(-16.0, 32.0) }))
}

pub(super) fn assemble(parts: Vec<Part>, kit: &Kit) -> Model {
    let build = |Part { form, texture, is_passable }| {
        let own = texture.map(|texture| Paint { texture, tinted: true });
        let paint = |side| own.clone().unwrap_or_else(|| kit.skin.get(Slot::of(side)));
        match form {
            Form::Cuboid(cuboid) => {
                let mut model = surface(&[cuboid], paint);
                model.solids.retain(|_| !is_passable);
                model
            }
            Form::Quad(corners, uvs) => {
                let front = Face {
                    corners,
                    uvs,
                    cull: None,
                    ..CELL.face(Direction::North, &paint(Direction::North))
                };
                let mut back = front.clone();
                back.corners.reverse();
                back.uvs.reverse();
                Model::of_faces([front, back]).unshaded()
            }
        }
    };
    parts.into_iter().map(build).collect::<Model>().facing(kit.facing())
}
