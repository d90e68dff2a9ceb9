//! A voxel-terrain renderer on wgpu that needs little video memory and loads without stutter.
//!
//! A [`World`] owns all that lives on the CPU. A [`Renderer`] is middleware: it borrows the host's
//! device and pass, and never submits or waits.
//!
//! ```
//! # use voxlean::*;
//! # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
//! # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
//! let blocks = Blocks::vanilla();
//! let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
//! let mut renderer = Renderer::new(&device, Options::default())?;
//! let target = Target::new([640, 360], wgpu::TextureFormat::Bgra8UnormSrgb);
//! let camera = Camera::looking_at([0.0, 110.0, 0.0], [60.0, 70.0, 60.0]);
//! let view = renderer.add_view(target, camera)?;
//! # let [color, depth] = [target.color.unwrap(), target.depth].map(|format| {
//! #     let size = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };
//! #     let texture = device.create_texture(&wgpu::TextureDescriptor {
//! #         label: None, size, mip_level_count: 1, sample_count: 1, format, view_formats: &[],
//! #         dimension: wgpu::TextureDimension::D2, usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
//! #     });
//! #     texture.create_view(&Default::default())
//! # });
//!
//! // Each frame:
//! let stone = blocks.state("stone")?;
//! world.edit(|edit| edit.fill([0, 80, 0], [3, 83, 3], stone))?;
//! renderer.set_camera(view, camera)?;
//! let uploads = renderer.prepare(&mut world)?;
//! let mut encoder = device.create_command_encoder(&Default::default());
//! renderer.render(view, &mut target.begin_pass(&mut encoder, &color, &depth));
//! queue.submit(uploads.chain([encoder.finish()]));
//! println!("{}", renderer.memory());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | draw | [`Renderer`], [`Target`], [`Camera`], [`Mood`] |
//! | have blocks of your own | [`Blocks`], [`Block`], [`Part`] |
//! | supply and change terrain | [`World`], [`ChunkSource`], [`Section`] |
//! | collide and aim | [`World::sweep`], [`World::cast_ray`], [`World::fluid_at`] |
//! | mesh in a browser's workers | `Renderer::set_remote_workers`, `RemoteWorker` |
//! | run a server | [`ColumnLoader`], [`World::changed_columns`] |
//! | add things that move | [`Entities`], [`Model`] |
//! | feed another engine | [`Mesher`], [`Atlas`] |
//! | read files where there is no disk | [`Files`] |
//! | write a map, a mesh or a build | `World::map`, `World::write_glb`, `World::write_schem`, `World::write_vox` |
//! | put a world on the web | `World::publish`, `PublishedWorld` |
//! | see where the memory goes | [`MemoryReport`] |
//!
//! Y is up, north is −Z, and a block is one unit. Vectors are arrays. Structs of options are made
//! with `default` or `new`, and then changed field by field. Each file format has a Cargo feature;
//! the default, `cli`, turns on all of them and the binary.

mod atlas;
mod bits;
mod block;
mod entity;
mod error;
mod formats;
mod gpu;
#[cfg(feature = "png")]
mod map;
mod mesh;
mod ray;
mod render;
mod report;
mod scene;
mod stream;
#[cfg(test)]
mod testing;
mod text;
mod threads;
#[cfg(feature = "workers")]
mod transfer;
mod world;

pub use atlas::{Atlas, AtlasOptions, Flipbook, Image, Reduction, SpriteId, Sprites};
pub use block::{
    BiomeColors, BiomeId, Block, BlockId, Blocks, Direction, Fluid, Part, Shape, Stage, Tint,
};
pub use entity::{
    Attachment, Bone, BoneId, BonePose, Channel, Clip, ClipId, Cuboid, Easing, Entities, EntityHit,
    EntityId, Keyframe, Model, ModelId, Playback, SkinId, Transform,
};
pub use error::{Error, Result, Warning};
#[cfg(any(feature = "published", feature = "reports", feature = "saves"))]
pub use formats::atomic_file::AtomicFile;
#[cfg(feature = "bedrock")]
pub use formats::bedrock::BedrockModel;
pub use formats::files::{FileReader, Files};
#[cfg(feature = "gltf")]
pub use formats::gltf::{GlbOptions, GltfModel};
#[cfg(feature = "cache")]
pub use formats::level_cache::LevelCache;
#[cfg(any(feature = "bedrock", feature = "gltf"))]
pub use formats::loaded_model::LoadedModel;
#[cfg(feature = "minecraft")]
pub use formats::minecraft::MinecraftWorld;
#[cfg(feature = "packs")]
pub use formats::pack::Pack;
#[cfg(feature = "published")]
pub use formats::published::{Publication, PublishOptions, PublishedWorld};
#[cfg(feature = "saves")]
pub use formats::save::{Save, WorldFile};
#[cfg(feature = "schematics")]
pub use formats::schematic::Schematic;
#[cfg(feature = "vox")]
pub use formats::vox::VoxScene;
#[cfg(feature = "wire")]
pub use formats::wire::{WireDecoder, WireEncoder};
pub use gpu::Usage;
#[cfg(feature = "png")]
pub use map::{Map, MapOptions};
// For the benchmarks alone: no part of the API.
#[doc(hidden)]
pub use mesh::PackedMesh;
pub use mesh::{Geometry, IndexedMesh, Mesh, MeshOptions, Mesher, Vertex};
pub use render::{
    Backdrop, Camera, Fog, Mood, Options, Overlay, Projection, Quality, Renderer, Shader, Sky,
    Target, Tile, Uploads, ViewId,
};
pub use report::{
    Advice, AllocatorStats, Balance, Basis, BlockCost, Change, ChunkCost, Comparison, EntityStats,
    Flight, FlightLog, FrameStats, LevelCost, Limit, MemoryReport, ModelCost, Moment, NodeCost,
    PageMap, PageRange, Percentiles, Row, Settings, SpriteCost, SpriteImage, SquareCost, Strip,
    Technique, Verdict,
};
pub use scene::TerrainStats;
#[cfg(all(feature = "workers", target_family = "wasm"))]
pub use stream::WebWorker;
#[cfg(feature = "workers")]
pub use stream::{Port, RemoteWorker, WorkerState};
pub use stream::{Progress, Reach};
pub use text::printable;
pub use wgpu;
pub use world::{
    ChangedColumn, ChunkPos, ChunkRequest, ChunkSource, ChunkWriter, Collider, Column,
    ColumnLoader, ColumnPos, Contact, Edit, Generator, Hit, Identity, Immersion, Light,
    LightLevels, Matter, Omissions, Outline, Pillar, Provenance, RamReport, Revision, Section,
    SectionPos, SourceError, Supply, Survey, Sweep, World,
};
