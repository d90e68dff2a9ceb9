//! Reads a `.glb` file by the specification alone, as a viewer would.

use std::collections::HashSet;

use glam::{DVec3, Vec2, Vec3};
use serde_json::Value;
use voxlean::{GlbOptions, Image, World};

pub struct Glb {
    pub json: Value,
    data: Vec<u8>,
}

pub struct Triangle {
    /// In the world's coordinates.
    pub corners: [DVec3; 3],
    pub normal: Vec3,
    uvs: [Vec2; 3],
    colors: [Vec3; 3],
    pub material: usize,
}

impl Triangle {
    /// As long as its area, and pointing to where it is counter-clockwise from.
    pub fn area_vector(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    /// How far a ray goes until it meets its front.
    pub fn distance(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let normal = self.normal.as_dvec3();
        let distance = (self.corners[0] - origin).dot(normal) / direction.dot(normal);
        let is_met = direction.dot(normal) < 0.0 && distance > 0.0;
        (is_met && self.weights(origin + direction * distance).is_some()).then_some(distance)
    }

    /// The weights of its corners at `point`, if that lies on it.
    fn weights(&self, point: DVec3) -> Option<Vec3> {
        let ([a, b, c], area) = (self.corners.map(|corner| corner - point), self.area_vector());
        let parts = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(area));
        let weights = DVec3::from(parts) / (2.0 * area.length_squared());
        let is_on_it = a.dot(area.normalize()).abs() < 1e-4 && weights.min_element() >= 0.0;
        is_on_it.then(|| weights.as_vec3())
    }
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn vector(value: &Value) -> DVec3 {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap()).into()
}

impl Glb {
    pub fn of(world: &World) -> Self {
        Self::with(world, &GlbOptions::default())
    }

    pub fn with(world: &World, options: &GlbOptions) -> Self {
        let mut file = Vec::new();
        world.write_glb(&mut file, options, |_, _| {}).unwrap();
        let word = |at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
        assert_eq!((&file[..4], word(4), word(8)), (&b"glTF"[..], 2, file.len()));
        assert_eq!((word(12) % 4, &file[16..20]), (0, &b"JSON"[..]));
        let (json, rest) = file[20..].split_at(word(12));
        if !rest.is_empty() {
            assert_eq!((word(20 + json.len()), &rest[4..8]), (rest.len() - 8, &b"BIN\0"[..]));
        }
        let data = rest.get(8..).unwrap_or_default().to_vec();
        Self { json: serde_json::from_slice(json).unwrap(), data }
    }

    pub fn triangles(&self) -> Vec<Triangle> {
        let root = &self.json["nodes"][index(&self.json["scenes"][0]["nodes"][0])];
        let mut triangles = Vec::new();
        for child in root["children"].as_array().into_iter().flatten() {
            let node = &self.json["nodes"][index(child)];
            let origin = vector(&root["translation"]) + vector(&node["translation"]);
            for primitive in
                self.json["meshes"][index(&node["mesh"])]["primitives"].as_array().unwrap()
            {
                triangles.extend(self.triangles_of(primitive, origin));
            }
        }
        triangles
    }

    /// The sRGB colour and alpha that a viewer without lights shows at `point`, with its material.
    pub fn sample(&self, triangles: &[Triangle], point: [f64; 3]) -> ([u8; 4], &Value) {
        let hit = |triangle| Some((triangle, Triangle::weights(triangle, point.into())?));
        let (triangle, weights) = triangles.iter().find_map(hit).expect("a triangle is there");
        let uv: Vec2 = (0..3).map(|corner| triangle.uvs[corner] * weights[corner]).sum();
        let color: Vec3 = (0..3).map(|corner| triangle.colors[corner] * weights[corner]).sum();

        let material = &self.json["materials"][triangle.material];
        let texture = &material["pbrMetallicRoughness"]["baseColorTexture"];
        let texture = &self.json["textures"][index(&texture["index"])];
        let sampler = &self.json["samplers"][index(&texture["sampler"])];
        assert_eq!(sampler["magFilter"], 9728, "nearest");
        let uv = if sampler["wrapS"] == 33071 {
            uv.clamp(Vec2::ZERO, Vec2::splat(0.999))
        } else {
            uv - uv.floor()
        };
        let view = &self.json["images"][index(&texture["source"])]["bufferView"];
        let image = Image::from_png(self.view(view)).unwrap();
        let [width, height] = image.size().map(|side| side as f32);
        let place = (uv.y * height).floor() * width + (uv.x * width).floor();
        let mut texel = image.rgba().as_chunks::<4>().0[place as usize];
        for (level, factor) in texel.iter_mut().zip(color.to_array()) {
            *level = srgb(linear(*level) * factor);
        }
        (texel, material)
    }

    /// Checks that its vertices are distinct, all in use, and within the stated bounds.
    fn triangles_of(&self, primitive: &Value, origin: DVec3) -> Vec<Triangle> {
        let names = ["POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"];
        let attributes = names.map(|name| self.elements(&primitive["attributes"][name]));
        let [positions, normals, uvs, colors] = &attributes;
        let bits = |at: usize| attributes.each_ref().map(|all| all[at].map(f32::to_bits));
        let indices =
            Vec::from_iter(self.elements(&primitive["indices"]).iter().map(|at| at[0] as usize));
        assert_eq!(
            indices.iter().map(|&at| bits(at)).collect::<HashSet<_>>().len(),
            positions.len()
        );
        assert!(!indices.contains(&65_535));

        let position = |at: usize| Vec3::from_slice(&positions[at]).as_dvec3();
        let accessor = &self.json["accessors"][index(&primitive["attributes"]["POSITION"])];
        for (bound, pick) in [("min", DVec3::min as fn(_, _) -> _), ("max", DVec3::max)] {
            let found = (0..positions.len()).map(position).reduce(pick).unwrap();
            assert_eq!(found.as_vec3(), vector(&accessor[bound]).as_vec3());
        }
        let triangle = |corners: &[usize; 3]| Triangle {
            corners: corners.map(|at| origin + position(at)),
            normal: Vec3::from_slice(&normals[corners[0]]),
            uvs: corners.map(|at| Vec2::from_slice(&uvs[at])),
            colors: corners.map(|at| Vec3::from_slice(&colors[at]) / 65_535.0),
            material: index(&primitive["material"]),
        };
        indices.as_chunks().0.iter().map(triangle).collect()
    }

    fn view(&self, view: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(view)];
        assert_eq!(index(&view["byteOffset"]) % 4, 0);
        &self.data[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    fn elements(&self, accessor: &Value) -> Vec<[f32; 4]> {
        let accessor = &self.json["accessors"][index(accessor)];
        let bytes = &self.view(&accessor["bufferView"])[index(&accessor["byteOffset"])..];
        let width = accessor["type"].as_str().unwrap()[3..].parse().unwrap_or(1);
        let (size, read): (usize, fn(&[u8]) -> f32) = match index(&accessor["componentType"]) {
            5123 => (2, |bytes| u16::from_le_bytes(*bytes.first_chunk().unwrap()).into()),
            5126 => (4, |bytes| f32::from_le_bytes(*bytes.first_chunk().unwrap())),
            other => panic!("component type {other}"),
        };
        let stride = &self.json["bufferViews"][index(&accessor["bufferView"])]["byteStride"];
        let stride = index(stride).max(size * width);
        let element = |at: usize| {
            [0, 1, 2, 3].map(|part| {
                if part < width { read(&bytes[at * stride + part * size..]) } else { 0.0 }
            })
        };
        (0..index(&accessor["count"])).map(element).collect()
    }
}

pub fn linear(level: u8) -> f32 {
    match f32::from(level) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    }
}

pub fn srgb(light: f32) -> u8 {
    let error = |level: &u8| (linear(*level) - light).abs();
    (0..=255).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap()
}
