//! The one description of a creature and a crowd that both ways draw. It has the size of the
//! built-in capling: 13 boxes on 8 bones.

use std::f32::consts::TAU;

use glam::Vec3;
use voxlean::{Bone, Camera, Channel, Clip, Cuboid, Image, Model};

pub const SKIN_SIDE: u32 = 96;
const CLIP_SECONDS: f32 = 0.8;

pub struct Limb {
    /// An earlier one.
    pub parent: Option<usize>,
    pub pivot: [f32; 3],
    /// About X, in degrees.
    swing: f32,
    /// Each by its lowest corner and its size.
    pub boxes: &'static [[[f32; 3]; 2]],
}

impl Limb {
    pub fn degrees_at(&self, time: f32) -> f32 {
        self.swing * (time * TAU / CLIP_SECONDS).sin()
    }
}

#[rustfmt::skip]
pub static LIMBS: [Limb; 8] = [
    Limb { parent: None, pivot: [0., 6., 0.], swing: 3., boxes: &[[[-4.5, 5., -3.5], [9., 6., 7.]]] },
    Limb { parent: Some(0), pivot: [0., 11., 0.], swing: 5., boxes: &[[[-4., 11., -3.], [8., 7., 6.]]] },
    Limb { parent: Some(1), pivot: [0., 18., 0.], swing: 5., boxes: &[
        [[-9., 17.5, -9.], [18., 3., 18.]], [[-7., 20.5, -7.], [14., 3., 14.]], [[-4., 23.5, -4.], [8., 1., 8.]],
    ] },
    Limb { parent: Some(2), pivot: [2.5, 24., 1.5], swing: 18., boxes: &[
        [[2., 24., 1.], [1., 3., 1.]], [[0.5, 27., -0.5], [4., 2., 4.]],
    ] },
    Limb { parent: Some(0), pivot: [4.5, 10.5, 0.], swing: 40., boxes: &[[[3.5, 5.5, -1.], [2., 5., 2.]]] },
    Limb { parent: Some(0), pivot: [-4.5, 10.5, 0.], swing: -40., boxes: &[[[-5.5, 5.5, -1.], [2., 5., 2.]]] },
    Limb { parent: Some(0), pivot: [2.5, 6., 0.], swing: -32., boxes: &[
        [[1.5, 2., -1.], [2., 4., 2.]], [[1., 0., -3.], [3., 2., 5.]],
    ] },
    Limb { parent: Some(0), pivot: [-2.5, 6., 0.], swing: 32., boxes: &[
        [[-3.5, 2., -1.], [2., 4., 2.]], [[-4., 0., -3.], [3., 2., 5.]],
    ] },
];

pub fn skin() -> Image {
    let rgba = [200, 90, 60, 255].repeat((SKIN_SIDE * SKIN_SIDE) as usize);
    Image::new([SKIN_SIDE; 2], &rgba).expect("there is a colour for each texel")
}

/// With one clip, `walk`.
pub fn model() -> Model {
    let (mut model, mut walk) =
        (Model::new("subject", [SKIN_SIDE; 2]), Clip::new("walk", CLIP_SECONDS));
    for (index, limb) in LIMBS.iter().enumerate() {
        let name = index.to_string();
        let bone = Bone::new(&name).pivot(limb.pivot);
        let bone = limb.parent.iter().fold(bone, |bone, parent| bone.parent(&parent.to_string()));
        let cuboids = limb.boxes.iter().map(|&[origin, size]| Cuboid::new(origin, size));
        model = model.bone(cuboids.fold(bone, Bone::cuboid));
        walk = walk.curve(&name, Channel::Rotation, |time| [limb.degrees_at(time), 0.0, 0.0]);
    }
    model.skin(skin()).clip(walk)
}

pub struct Member {
    pub position: Vec3,
    pub yaw: f32,
    /// When its clip began.
    pub start: f32,
}

/// On a square grid about the origin, two blocks apart.
pub fn crowd(count: usize) -> Vec<Member> {
    let side = count.isqrt();
    let member = |number: usize| {
        let [x, z] = [number % side, number / side].map(|step| 2.0 * step as f32 - side as f32);
        Member { position: Vec3::new(x, 0.0, z), yaw: number as f32, start: number as f32 * -0.013 }
    };
    (0..count).map(member).collect()
}

/// It sees all of a crowd of 10,000, so neither way gains by culling.
pub fn camera() -> Camera {
    Camera::looking_at([0.0, 170.0, 0.0], [0.0; 3])
}
