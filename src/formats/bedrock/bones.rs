//! A geometry's bones and cubes, and their way into a model's space.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json_lenient::Value;

use super::{polygons::Polygons, space::converted};
use crate::{
    Bone, Channel, Cuboid, Direction,
    formats::json::{Quarters, Scalar},
};

/// A polygon counts as a cube.
const MAX_CUBES: usize = 10_000;
/// The game measures a bone without a parent from here.
const ROOT_ANCHOR: Vec3 = Vec3::new(0.0, 24.0, 0.0);

pub(super) struct Bones(Vec<FileBone>);

#[derive(Deserialize)]
pub(super) struct FileBone {
    pub name: String,
    parent: Option<String>,
    #[serde(flatten)]
    shape: Shape,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shape {
    pivot: Triple,
    rotation: Triple,
    bind_pose_rotation: Triple,
    mirror: Scalar<bool>,
    inflate: Scalar<f32>,
    #[serde(rename = "neverRender")]
    never_render: Scalar<bool>,
    cubes: Vec<Cube>,
    poly_mesh: Polygons,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cube {
    origin: Triple,
    size: Triple,
    pivot: Option<Triple>,
    rotation: Triple,
    mirror: Option<Scalar<bool>>,
    inflate: Option<Scalar<f32>>,
    uv: Option<Uv>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`uv` must be two numbers, or faces that each have a `uv`")]
enum Uv {
    Unfolded(Pair),
    Faces(BTreeMap<String, Face>),
}

#[derive(Deserialize)]
struct Face {
    uv: Pair,
    uv_size: Option<Pair>,
    #[serde(default)]
    uv_rotation: Quarters,
}

type Pair = [Scalar<f32>; 2];
type Triple = [Scalar<f32>; 3];

fn pair(numbers: Pair) -> Vec2 {
    numbers.map(|number| number.0).into()
}

fn triple(numbers: Triple) -> Vec3 {
    numbers.map(|number| number.0).into()
}

fn point(numbers: Triple) -> [f32; 3] {
    converted(Channel::Position, triple(numbers))
}

fn degrees(numbers: Triple) -> [f32; 3] {
    converted(Channel::Rotation, triple(numbers))
}

impl Bones {
    /// Afterwards no two have one name, and every parent is the exact name of one.
    pub fn read(bones: &[Value], warn: impl Fn(String)) -> Result<Self, String> {
        let mut cubes = 0;
        let read = |value: &Value| {
            let name = value["name"].as_str().ok_or("a bone has no name")?;
            let bone = FileBone::deserialize(value)
                .map_err(|error| format!("the bone `{name}` is malformed ({error})"))?;
            cubes += bone.shape.cubes.len() + bone.shape.poly_mesh.count();
            match cubes <= MAX_CUBES {
                true => Ok(bone),
                false => Err(format!("the bone `{name}` takes it over {MAX_CUBES} cubes")),
            }
        };
        let mut bones = Self(bones.iter().map(read).collect::<Result<_, _>>()?);
        let parents: Vec<_> = (0..bones.0.len()).map(|bone| bones.parent_of(bone, &warn)).collect();
        bones.number_repeated_names(&warn);
        for (bone, parent) in parents.into_iter().enumerate() {
            bones.0[bone].parent = parent.map(|parent| bones.0[parent].name.clone());
        }
        Ok(bones)
    }

    /// Of several with the parent's name, the last before the bone, as in Blockbench.
    fn parent_of(&self, bone: usize, warn: impl Fn(String)) -> Option<usize> {
        let FileBone { name, parent, .. } = &self.0[bone];
        let parent = parent.as_deref().filter(|parent| !parent.is_empty())?;
        let others = || (0..bone).rev().chain(bone + 1..self.0.len());
        let found = others().find(|&other| self.0[other].name == parent).or_else(|| {
            others().chain([bone]).find(|&other| self.0[other].name.eq_ignore_ascii_case(parent))
        });
        if found.is_none() {
            warn(format!(
                "the bone `{name}` has the parent `{parent}`, which does not exist, so it has none"
            ));
        }
        found
    }

    fn number_repeated_names(&mut self, warn: impl Fn(String)) {
        let mut taken: FxHashSet<_> = self.0.iter().map(|bone| bone.name.clone()).collect();
        let mut seen = FxHashSet::default();
        for FileBone { name, .. } in &mut self.0 {
            if !seen.insert(name.clone()) {
                warn(format!("several bones are named `{name}`, and clips move only the first"));
                let mut numbered = (2..).map(|number| format!("{name}#{number}"));
                *name = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
            }
        }
    }

    /// The bone of that name, or failing that of that name in another case.
    pub fn find(&self, name: &str) -> Option<&FileBone> {
        let exact = self.0.iter().find(|bone| bone.name == name);
        exact.or_else(|| self.0.iter().find(|bone| bone.name.eq_ignore_ascii_case(name)))
    }

    /// What a channel holds before any clip plays, in the file's space: Molang's `this`.
    pub fn at_rest(&self, bone: &FileBone, channel: Channel) -> Vec3 {
        let parent = bone.parent.as_deref().and_then(|name| self.find(name));
        let anchor = parent.map_or(ROOT_ANCHOR, |parent| triple(parent.shape.pivot));
        match channel {
            Channel::Rotation => triple(bone.shape.rotation),
            Channel::Position => triple(bone.shape.pivot) - anchor,
            Channel::Scale => Vec3::ONE,
        }
    }

    pub fn build(&self, texture_size: [u32; 2]) -> Vec<Bone> {
        let texture_size = Vec2::from(texture_size.map(|side| side as f32));
        let build = |FileBone { name, parent, shape }: &FileBone| {
            let bone = Bone::new(name).pivot(point(shape.pivot)).rotation(degrees(shape.rotation));
            let bone = Bone { parent: parent.clone(), ..bone };
            if shape.never_render.0 {
                return bone;
            }
            let bone = shape.cubes.iter().map(|cube| cube.build(shape)).fold(bone, Bone::cuboid);
            shape.poly_mesh.add_to(bone, texture_size)
        };
        self.0.iter().map(build).collect()
    }
}

impl Cube {
    fn build(&self, bone: &Shape) -> Cuboid {
        let (origin, size) = (triple(self.origin), triple(self.size));
        let centre = converted(Channel::Position, origin + size / 2.0);
        let cuboid =
            Cuboid::new(converted(Channel::Position, origin + size * Vec3::X), size.into())
                .inflated(self.inflate.unwrap_or(bone.inflate).0)
                .rotated(self.pivot.map_or(centre, point), degrees(self.rotation))
                .rotated(point(bone.pivot), degrees(bone.bind_pose_rotation));
        let cuboid = if self.mirror.unwrap_or(bone.mirror).0 { cuboid.mirrored() } else { cuboid };
        match &self.uv {
            None => cuboid,
            Some(Uv::Unfolded(corner)) => cuboid.uv(pair(*corner).into()),
            // Without any face it would be unfolded, and one of no size has nothing to show.
            Some(Uv::Faces(faces)) if faces.is_empty() => Cuboid::new(centre, [0.0; 3]),
            Some(Uv::Faces(faces)) => (faces.iter())
                .filter_map(|(side, face)| Some((Direction::named(side)?, face)))
                .fold(cuboid, |cuboid, (side, face)| {
                    cuboid.face(side, face.rectangle(side, size), face.uv_rotation.0)
                }),
        }
    }
}

impl Face {
    fn rectangle(&self, side: Direction, cube_size: Vec3) -> [f32; 4] {
        let own_size = Vec2::from(side.plane_axes().map(|axis| cube_size[axis]));
        let start = pair(self.uv);
        let end = start + self.uv_size.map_or(own_size, pair);
        match side {
            // The file gives these two from the opposite corner.
            Direction::Up | Direction::Down => [end.x, end.y, start.x, start.y],
            _ => [start.x, start.y, end.x, end.y],
        }
    }
}
