//! `voxlean atlas`: the packed sprites as a PNG.

use bytesize::ByteSize;
use serde_json::json;
use voxlean::{Atlas, AtlasOptions, Image, World};

use crate::{
    Result,
    census::Census,
    cli::AtlasArgs,
    console,
    input::{self, Input},
    output::OutputFile,
};

pub fn run(args: &AtlasArgs) -> Result<()> {
    let output = OutputFile::at(&args.output, &["png"])?;
    let (sprites, world) = match &args.input {
        Some(path) => {
            let input = Input::open(path, &args.world)?;
            let (census, world) =
                (Census::take(&input, args.world.workers_or_all_cores(), |_, _| {})?, input.world);
            (world.blocks().sprites_with(census.states.into_keys()), world)
        }
        None => {
            let blocks = input::blocks(&args.world, None)?;
            (blocks.all_sprites(), World::empty(blocks))
        }
    };
    let atlas = Atlas::pack(&sprites, AtlasOptions::default())?;
    console::warn(world.take_warnings().iter().chain(atlas.warnings()));

    let ([width, height], pages) = (atlas.page_size(), atlas.page_count());
    let stacked = (0..pages).filter_map(|page| Some(atlas.page(page, 0)?.rgba().to_vec()));
    output.save(&Image::new([width, height * pages], &stacked.collect::<Vec<_>>().concat())?)?;

    let (sprites, occupancy, bytes) = (sprites.len(), atlas.occupancy(), atlas.bytes());
    if args.json {
        let report = json!({
            "sprites": sprites,
            "occupancy": occupancy,
            "bytes": bytes,
            "width": width,
            "height": height,
            "pages": pages,
            "warnings": console::warnings(),
        });
        return console::print_json(format_args!("{report:#}"));
    }
    console::print(format_args!(
        "{sprites} sprites fill {:.1}% of {pages} × {width}×{height} texels, {} with mip levels",
        occupancy * 100.0,
        ByteSize(bytes)
    ))
}
