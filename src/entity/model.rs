//! A model as its maker describes it.

use glam::{Vec2, Vec3};

use super::{
    Clip, Cuboid,
    geometry::{Quad, UNITS_A_BLOCK},
};
use crate::Image;

/// Bones with boxes on them, and the skins and clips that go with those.
///
/// Lengths are in sixteenths of a block. The model stands on its origin with Y up, and faces −Z.
/// Rotations are right-handed, in degrees, about X, then Y, then Z.
///
/// ```
/// # use voxlean::*;
/// let swing = [0.0, 30.0, 0.0].into_iter().zip([0.0, 0.5, 1.0]);
/// let swing = swing.map(|(degrees, time)| Keyframe::new(time, [degrees, 0.0, 0.0]));
/// let pendulum = Model::new("pendulum", [16, 16])
///     .bone(Bone::new("arm").pivot([0.0, 12.0, 0.0]).cuboid(Cuboid::new([-1.0, 0.0, -1.0], [2.0, 12.0, 2.0])))
///     .clip(Clip::new("swing", 1.0).keyframes("arm", Channel::Rotation, swing));
///
/// let mut world = World::empty(Blocks::new());
/// let entities = world.entities_mut();
/// let model = entities.add_model(&pendulum)?;
/// let entity = entities.spawn(model, Transform::at([0.5, 64.0, 0.5]))?;
/// entities.play(entity, Some(Playback::new(entities.clip(model, "swing")?)))?;
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) name: String,
    pub(crate) texture_size: Vec2,
    pub(crate) bones: Vec<Bone>,
    pub(crate) skins: Vec<Image>,
    pub(crate) clips: Vec<Clip>,
}

impl Model {
    /// A model without bones. `name` appears in errors. Texture coordinates count from the top left
    /// of a picture of `texture_size`, and a skin of any size is stretched to that.
    pub fn new(name: &str, texture_size: [u32; 2]) -> Self {
        let texture_size = Vec2::from(texture_size.map(|side| side.max(1) as f32));
        Self {
            name: name.into(),
            texture_size,
            bones: Vec::new(),
            skins: Vec::new(),
            clips: Vec::new(),
        }
    }

    /// Adds a bone, before or after its parent. There can be 255.
    #[must_use]
    pub fn bone(mut self, bone: Bone) -> Self {
        self.bones.push(bone);
        self
    }

    /// Adds a skin. Entities start with the first, and a model without one is plain grey.
    #[must_use]
    pub fn skin(mut self, image: Image) -> Self {
        self.skins.push(image);
        self
    }

    /// Adds a clip.
    #[must_use]
    pub fn clip(mut self, clip: Clip) -> Self {
        self.clips.push(clip);
        self
    }

    /// Has all clips so far repeat, even those that were made to play once.
    #[must_use]
    pub fn repeating(mut self) -> Self {
        self.clips.iter_mut().for_each(|clip| clip.repeats = true);
        self
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A rigid part of a [`Model`]. Its pivot and boxes are in the model's coordinates, as they lie
/// before any bone is turned.
#[derive(Clone, Debug)]
pub struct Bone {
    pub(crate) name: String,
    pub(crate) parent: Option<String>,
    pub(crate) pivot: Vec3,
    pub(crate) rotation: Vec3,
    pub(crate) quads: Vec<Quad>,
}

impl Bone {
    /// An empty bone without a parent, that turns about the origin.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            parent: None,
            pivot: Vec3::default(),
            rotation: Vec3::default(),
            quads: Vec::new(),
        }
    }

    /// Has it follow the bone of that name.
    #[must_use]
    pub fn parent(mut self, name: &str) -> Self {
        self.parent = Some(name.into());
        self
    }

    /// Sets the point that it turns and scales about.
    #[must_use]
    pub fn pivot(mut self, pivot: [f32; 3]) -> Self {
        self.pivot = pivot.into();
        self
    }

    /// Turns it and its children at rest. A clip's angles are added to these.
    #[must_use]
    pub fn rotation(mut self, degrees: [f32; 3]) -> Self {
        self.rotation = degrees.into();
        self
    }

    /// Adds a box.
    #[must_use]
    pub fn cuboid(mut self, cuboid: Cuboid) -> Self {
        self.quads.extend(cuboid.quads());
        self
    }

    /// Adds any four-sided face, which shows from both sides. Repeat a corner for a triangle.
    #[must_use]
    pub fn quad(mut self, corners: [[f32; 3]; 4], uvs: [[f32; 2]; 4]) -> Self {
        self.quads.push(Quad { corners: corners.map(Vec3::from), uvs: uvs.map(Vec2::from) });
        self
    }

    /// In blocks.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.quads.iter().flat_map(|quad| quad.corners).map(|corner| corner / UNITS_A_BLOCK)
    }
}
