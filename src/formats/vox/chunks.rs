//! Cuts a file into its chunks.
//!
//! `dot_vox` is given single chunks and never the file. On a whole file it recurses without a limit,
//! forgets the ids of nodes, and drops what it cannot parse, which renumbers all that follows.

use std::fmt;

use glam::UVec3;

use crate::SourceError;

/// A voxel's coordinates are bytes.
pub(super) const MAX_SIDE: u32 = 256;
/// Of nodes, layers and materials together, which take a dozen times more once they are parsed.
const MAX_DESCRIPTION_BYTES: usize = 32 << 20;
const DESCRIPTIONS: [&[u8; 4]; 7] = [b"nTRN", b"nGRP", b"nSHP", b"LAYR", b"RGBA", b"MATL", b"MATT"];

#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub id: &'a [u8; 4],
    pub content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Takes one from the front of `bytes`.
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let id = bytes.split_off(..4)?.try_into().ok()?;
        let [content, children] = take_words(bytes)?;
        let content = bytes.split_off(..content as usize)?;
        Some(Self { id, content, children: bytes.split_off(..children as usize)? })
    }

    pub fn malformed(self) -> SourceError {
        damaged(format_args!("one of its {} chunks is malformed", self.id.escape_ascii()))
    }
}

/// What the editor calls a model.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub size: UVec3,
    /// X, Y, Z and the colour's index.
    pub voxels: &'a [[u8; 4]],
}

#[derive(Default)]
pub(super) struct Chunks<'a> {
    pub shapes: Vec<Shape<'a>>,
    /// The other chunks that we know, in the file's order.
    pub descriptions: Vec<Chunk<'a>>,
}

impl<'a> Chunks<'a> {
    /// Any version is read, as the number did not change when the format did.
    pub fn split(bytes: &'a [u8]) -> Result<Self, SourceError> {
        let cut_short = || damaged("it is cut short");
        let rest = bytes.strip_prefix(b"VOX ");
        let mut rest = rest.ok_or("this is no MagicaVoxel file; give a .vox that it has saved")?;
        let [_version] = take_words(&mut rest).ok_or_else(cut_short)?;
        let main = Chunk::take(&mut rest).ok_or_else(cut_short)?;
        if main.id != b"MAIN" {
            return Err(damaged("it has no MAIN chunk"));
        }

        let (mut chunks, mut rest) = (Self::default(), main.children);
        let (mut size, mut description_bytes) = (None, 0);
        while !rest.is_empty() {
            let chunk = Chunk::take(&mut rest).ok_or_else(cut_short)?;
            match chunk.id {
                b"SIZE" => size = Some(read_size(chunk)?),
                b"XYZI" => {
                    let size = size.take().ok_or_else(|| damaged("a model has no size"))?;
                    chunks.shapes.push(Shape { size, voxels: read_voxels(chunk)? });
                }
                id if DESCRIPTIONS.contains(&id) => {
                    description_bytes += size_of::<Chunk>() + chunk.content.len();
                    if description_bytes > MAX_DESCRIPTION_BYTES {
                        return Err("its scene graph is over 32 MiB; export a smaller part".into());
                    }
                    chunks.descriptions.push(chunk);
                }
                _ => {}
            }
        }
        match chunks.shapes.is_empty() {
            true => Err(damaged("it has no model")),
            false => Ok(chunks),
        }
    }
}

/// Takes little-endian words from the front of `bytes`.
pub(super) fn take_words<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u32; COUNT]> {
    let words = bytes.split_off(..COUNT * 4)?.as_chunks().0;
    Some(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
}

fn read_size(mut chunk: Chunk) -> Result<UVec3, SourceError> {
    match take_words(&mut chunk.content).ok_or_else(|| chunk.malformed())? {
        [x, y, z] if x.max(y).max(z) > MAX_SIDE => {
            Err(damaged(format_args!("a model's size is {x}×{y}×{z}, and a side may be up to 256")))
        }
        size => Ok(size.into()),
    }
}

fn read_voxels(mut chunk: Chunk<'_>) -> Result<&[[u8; 4]], SourceError> {
    let [count] = take_words(&mut chunk.content).ok_or_else(|| chunk.malformed())?;
    let stored = chunk.content.as_chunks().0;
    stored.get(..count as usize).ok_or_else(|| {
        damaged(format_args!("a model counts {count} voxels and holds {}", stored.len()))
    })
}

pub(super) fn damaged(problem: impl fmt::Display) -> SourceError {
    format!("the MagicaVoxel file is damaged: {problem}; save or download it again").into()
}
