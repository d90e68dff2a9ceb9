//! The boxes that a model file lists, and the faces that they make.

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};
use serde::Deserialize;

use crate::block::{
    Direction,
    model::{Face, Model},
    textures::{Paint, Texture},
};
use crate::formats::json::{Quarters, Scalar};

/// How far from its cell's centre a model may reach, in blocks: the game's 1.5, once rotated.
const MAX_REACH: f32 = 3.0;

/// In sixteenths of a block.
type Point = [Scalar<f32>; 3];

#[derive(Default, Deserialize)]
#[serde(expecting = "an element with from, to and faces")]
pub(super) struct Element {
    pub from: Point,
    pub to: Point,
    #[serde(default)]
    pub faces: BTreeMap<Side, ElementFace>,
    pub rotation: Option<Rotation>,
    pub shade: Option<Scalar<bool>>,
    pub shade_direction_override: Option<Side>,
    pub light_emission: Option<Scalar<f32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Side(pub Direction);

#[derive(Default, Deserialize)]
#[serde(expecting = "a face with a texture")]
pub(super) struct ElementFace {
    /// A variable, with or without its `#`.
    pub texture: String,
    pub uv: Option<[Scalar<f32>; 4]>,
    /// The game ignores a word that is no side.
    pub cullface: Option<String>,
    #[serde(default)]
    pub rotation: Quarters,
    pub tintindex: Option<Scalar<i32>>,
}

/// By `angle` about `axis`, or else about X, then Y, then Z; in degrees.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a rotation with an origin and angles")]
pub(super) struct Rotation {
    pub origin: Point,
    pub axis: Option<Axis>,
    pub angle: Scalar<f32>,
    pub x: Scalar<f32>,
    pub y: Scalar<f32>,
    pub z: Scalar<f32>,
    pub rescale: Scalar<bool>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Axis {
    #[serde(alias = "x")]
    X,
    #[serde(alias = "y")]
    Y,
    #[serde(alias = "z")]
    Z,
}

impl Element {
    /// `texture` looks up a variable.
    pub fn model(
        &self,
        smooth: bool,
        mut texture: impl FnMut(&str) -> Texture,
    ) -> Result<Model, String> {
        let shaded_as = self.shade_direction_override.map(|Side(side)| side);
        let shaded = shaded_as.is_some() || self.shade.is_none_or(|Scalar(shade)| shade);
        let emission = self.light_emission.map_or(0, |Scalar(level)| (level as u8).min(15));
        let mut model = Model::default();
        for (&Side(side), listed) in &self.faces {
            let tinted = listed.tintindex.is_some_and(|Scalar(index)| index >= 0);
            let paint = Paint { texture: texture(&listed.texture), tinted };
            let mut face = Face::of_box(vector(self.from), vector(self.to), side, paint);
            if let Some(uv) = listed.uv {
                face.set_uv(uv.map(|Scalar(edge)| edge));
            }
            face.uvs.rotate_left(listed.rotation.0.into());
            let cull = listed.cullface.as_deref().and_then(direction);
            model.push(Face { cull, shaded, shaded_as, smooth, emission, ..face });
        }
        if let Some(rotation) = &self.rotation {
            model = model.transformed(rotation.matrix(), vector(rotation.origin));
        }
        let is_near = |corner: &Vec3| (corner - 0.5).abs().cmple(Vec3::splat(MAX_REACH)).all();
        if !model.iter().flat_map(|face| &face.corners).all(is_near) {
            return Err("an element lies far outside its block".into());
        }
        if !model.iter().flat_map(|face| face.uvs).all(|uv| uv.is_finite()) {
            return Err("a face's uv is not finite".into());
        }
        Ok(model)
    }
}

impl Rotation {
    fn matrix(&self) -> Mat3 {
        let degrees = match self.axis {
            Some(axis) => Vec3::AXES[axis as usize] * self.angle.0,
            None => vector([self.x, self.y, self.z]),
        };
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        let turn = Mat3::from_rotation_z(z) * Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x);
        if !self.rescale.0 {
            return turn;
        }
        // Each edge is stretched until it spans as much of the block as it did before.
        let [x, y, z] = [0, 1, 2].map(|axis| turn.col(axis) / turn.col(axis).abs().max_element());
        Mat3::from_cols(x, y, z)
    }
}

impl TryFrom<String> for Side {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        direction(&name).map(Self).ok_or_else(|| format!("`{name}` is not a side such as north"))
    }
}

fn direction(name: &str) -> Option<Direction> {
    match &*name.to_ascii_lowercase() {
        "bottom" => Some(Direction::Down),
        name => Direction::named(name),
    }
}

fn vector(point: Point) -> Vec3 {
    point.map(|Scalar(coordinate)| coordinate).into()
}
