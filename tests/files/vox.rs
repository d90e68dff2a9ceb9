//! Writes MagicaVoxel files, with none of the reader's code.

use voxlean::VoxScene;

pub type Dict<'a> = &'a [(&'a str, &'a str)];

/// The chunks within `MAIN`.
#[derive(Clone, Default)]
pub struct Vox(pub Vec<u8>);

impl Vox {
    pub fn chunk(mut self, id: &str, parts: &[&[u8]]) -> Self {
        let content = parts.concat();
        self.0.extend([id.as_bytes(), &words(&[content.len() as i32, 0]), &content].concat());
        self
    }

    /// Each voxel is X, Y, Z and a colour.
    pub fn model(self, size: [i32; 3], voxels: &[[u8; 4]]) -> Self {
        self.chunk("SIZE", &[&words(&size)])
            .chunk("XYZI", &[&words(&[voxels.len() as i32]), voxels.as_flattened()])
    }

    /// These colours from index 1 on, and then black.
    pub fn palette(self, colors: &[u32]) -> Self {
        let colors = colors.iter().chain(&[0; 256]).take(256);
        self.chunk(
            "RGBA",
            &[&colors.flat_map(|rgb| (rgb << 8 | 255).to_be_bytes()).collect::<Vec<_>>()],
        )
    }

    pub fn material(self, index: i32, properties: Dict) -> Self {
        self.chunk("MATL", &[&words(&[index]), &dict(properties)])
    }

    pub fn layer(self, id: i32, attributes: Dict) -> Self {
        self.chunk("LAYR", &[&words(&[id]), &dict(attributes), &words(&[-1])])
    }

    pub fn transform(self, id: i32, child: i32, frame: Dict) -> Self {
        self.transform_in(-1, id, child, &[], &[frame])
    }

    pub fn transform_in(
        self,
        layer: i32,
        id: i32,
        child: i32,
        attributes: Dict,
        frames: &[Dict],
    ) -> Self {
        let numbers = words(&[child, -1, layer, frames.len() as i32]);
        let frames: Vec<u8> = frames.iter().copied().flat_map(dict).collect();
        self.chunk("nTRN", &[&words(&[id]), &dict(attributes), &numbers, &frames])
    }

    pub fn group(self, id: i32, children: &[i32]) -> Self {
        self.chunk("nGRP", &[&words(&[id, 0, children.len() as i32]), &words(children)])
    }

    /// Each model with the frame from which it shows.
    pub fn shape(self, id: i32, models: &[(i32, &str)]) -> Self {
        let entry = |&(model, frame)| [words(&[model]), dict(&[("_f", frame)])].concat();
        let entries: Vec<u8> = models.iter().flat_map(entry).collect();
        self.chunk("nSHP", &[&words(&[id, 0, models.len() as i32]), &entries])
    }

    pub fn bytes(&self, version: i32) -> Vec<u8> {
        [b"VOX ", &words(&[version])[..], b"MAIN", &words(&[0, self.0.len() as i32]), &self.0]
            .concat()
    }

    pub fn open(&self) -> voxlean::Result<VoxScene> {
        VoxScene::from_bytes("test", &self.bytes(200))
    }
}

pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dict(pairs: Dict) -> Vec<u8> {
    let texts = pairs.iter().flat_map(|&(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [words(&[text.len() as i32]), text.into()].concat());
    words(&[pairs.len() as i32]).into_iter().chain(texts).collect()
}
