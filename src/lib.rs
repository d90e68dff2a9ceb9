//! A voxel-terrain renderer on wgpu that needs little video memory and loads without stutter.

mod atlas;
mod block;
mod error;
mod formats;
mod gpu;
mod mesh;
mod render;
mod stream;
mod world;

pub use atlas::{Atlas, AtlasOptions, Image, SpriteId, Sprites};
pub use block::{BiomeColors, BiomeId, Block, BlockId, Blocks, Direction, Shape, Stage, Tint};
pub use error::{Error, Result, Warning};
#[cfg(feature = "minecraft")]
pub use formats::minecraft::MinecraftWorld;
pub use gpu::Usage;
pub use mesh::{IndexedMesh, Mesh, MeshOptions, Mesher, PackedMesh, Vertex};
pub use render::{
    Camera, Fog, FrameStats, MemoryReport, Mood, Options, Projection, Renderer, Sky, Target,
    Uploads, ViewId,
};
pub use stream::{Geometry, Progress, Reach, TerrainStats};
pub use wgpu;
pub use world::{
    ChunkPos, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Edit, Generator, Light,
    LightLevels, RamReport, Section, SectionPos, SourceError, Supply, World,
};
