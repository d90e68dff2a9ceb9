//! Reading users' files, through the library and through the `voxlean` command.

mod bedrock;
mod bedrock_pictures;
mod build_commands;
mod builds;
mod chunks;
mod commands;
mod confinement;
mod convert;
mod corpus;
mod crowds;
mod damage;
mod folders;
mod images;
mod light;
mod limits;
mod local_paths;
mod nbt;
mod pack;
mod packs_blockstates;
mod packs_files;
mod packs_models;
mod palettes;
mod peaks;
mod profiles;
#[cfg(target_os = "linux")]
mod recovery;
mod refusals;
mod regions;
mod run;
mod save;
mod schematic;
mod schematics;
mod tables;
#[cfg(target_os = "linux")]
mod viewer;
mod vox;
mod vox_looks;
mod vox_scenes;
mod world_files;
