//! A voxel-terrain renderer on wgpu that needs little video memory and loads without stutter.
//!
//! A [`World`] owns all that lives on the CPU. A [`Renderer`] is middleware: it borrows the host's
//! device and pass, and never submits or waits.
//!
//! ```no_run
//! # use voxlean::*;
//! # fn host(device: &wgpu::Device, queue: &wgpu::Queue, mut encoder: wgpu::CommandEncoder,
//! #         pass: &wgpu::RenderPassDescriptor) -> Result<()> {
//! let blocks = Blocks::vanilla();
//! let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
//! let mut renderer = Renderer::new(device, Options::default())?;
//! let target = Target::new([1280, 720], wgpu::TextureFormat::Bgra8UnormSrgb);
//! let camera = Camera::looking_at([0.0, 110.0, 0.0], [60.0, 70.0, 60.0]);
//! let view = renderer.add_view(target, camera)?;
//!
//! // Each frame:
//! let stone = blocks.state("stone")?;
//! world.edit(|edit| edit.fill([0, 80, 0], [3, 83, 3], stone))?;
//! renderer.set_camera(view, camera)?;
//! let uploads = renderer.prepare(&mut world)?;
//! renderer.render(view, &mut encoder.begin_render_pass(pass));
//! queue.submit(uploads.chain([encoder.finish()]));
//! println!("{}", renderer.memory());
//! # Ok(())
//! # }
//! ```

mod atlas;
mod block;
mod cpu;
mod entity;
mod error;
mod formats;
mod gpu;
mod mesh;
mod render;
mod report;
mod stream;
mod world;

pub use atlas::{Atlas, AtlasOptions, Image, Reduction, SpriteId, Sprites};
pub use block::{BiomeColors, BiomeId, Block, BlockId, Blocks, Direction, Shape, Stage, Tint};
pub use entity::{
    Bone, BoneId, BonePose, Channel, Clip, ClipId, Cuboid, Easing, Entities, EntityId, Keyframe,
    Model, ModelId, Playback, SkinId, Transform,
};
pub use error::{Error, Result, Warning};
#[cfg(feature = "bedrock")]
pub use formats::bedrock::{BedrockModel, LoadedModel};
#[cfg(feature = "gltf")]
pub use formats::gltf::GlbOptions;
#[cfg(feature = "minecraft")]
pub use formats::minecraft::MinecraftWorld;
#[cfg(feature = "packs")]
pub use formats::pack::Pack;
#[cfg(feature = "saves")]
pub use formats::save::{Save, WorldFile};
#[cfg(feature = "schematics")]
pub use formats::schematic::Schematic;
#[cfg(feature = "vox")]
pub use formats::vox::VoxScene;
#[cfg(feature = "wire")]
pub use formats::wire::{WireDecoder, WireEncoder};
pub use gpu::Usage;
pub use mesh::{IndexedMesh, Mesh, MeshOptions, Mesher, PackedMesh, Vertex};
pub use render::{
    Camera, Fog, FrameStats, Mood, Options, Overlay, Projection, Renderer, Sky, Target, Uploads,
    ViewId,
};
pub use report::{
    AllocatorStats, Balance, Basis, BlockCost, Change, ChunkCost, Comparison, EntityStats, Flight,
    FlightLog, FrameTotals, MemoryReport, ModelCost, Moment, PageMap, PageRange, Percentiles, Row,
    SpriteCost, SquareCost, Technique,
};
pub use stream::{Geometry, Progress, Reach, TerrainStats};
pub use wgpu;
pub use world::{
    ChunkPos, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Edit, Generator, Hit,
    Light, LightLevels, RamReport, Section, SectionPos, SourceError, Supply, World,
};
