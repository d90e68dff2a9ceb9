//! The library through its public API. One binary, because each one links wgpu.

mod allocator;
mod atlas;
mod blocks;
mod budget;
mod corpus;
mod creatures;
mod culling;
mod depth;
mod depth_copy;
mod entities;
mod export;
mod extremes;
mod fades;
mod glb;
mod hook;
mod hosts;
mod level_cache;
mod levels;
mod light;
mod look;
mod memory;
mod mesher;
mod mishaps;
mod moods;
mod oracle;
mod overlays;
#[path = "../files/pack.rs"]
#[expect(dead_code, reason = "the tests of files use the rest")]
mod pack;
mod packs;
mod pictures;
mod rays;
mod save_damage;
mod save_mishaps;
mod saves;
mod skinning;
mod sprites;
mod stage;
mod streaming;
mod support;
mod translucency;
mod unreadable;
mod version_1;
mod wire;
mod wire_damage;
mod world;
