//! `voxlean map`: a world of any size from straight above.

use voxlean::{AtomicFile, Backdrop, MapOptions};

use crate::{
    Result, args::WorldArgs, cli::MapArgs, console, crop::Crop, export::advise_crop, files_read,
    input::Input, output::OutputFile,
};

pub fn run(args: &MapArgs) -> Result<()> {
    OutputFile::at(&args.output, &["png"])?;
    // The map crops the world itself, as it needs to know which sides are open.
    let uncropped = WorldArgs { crop: None, ..args.world.clone() };
    let mut input = Input::open_or_generate(args.input.as_deref(), args.seed, &uncropped)?;
    input.use_cache(args.cache.clone());
    let (crop, mut options) = (args.world.crop.unwrap_or(Crop::OPEN), MapOptions::default());
    options.scale = args.scale;
    options.crop = crop.bounds();
    options.threads = args.world.workers_or_all_cores();

    let draft = AtomicFile::create(&args.output, &files_read::all())?;
    let bar = console::progress_bar("drawing");
    let drawn = input
        .world
        .map(&options)
        .and_then(|map| map.write_png(draft.file(), console::progress_on(&bar)).map(|()| map));
    bar.finish_and_clear();
    console::report_warnings(&input.world);
    let map = drawn.map_err(advise_crop)?;
    draft.commit()?;

    if input.backdrop == Backdrop::Nether && crop.max.y == Crop::OPEN.max.y {
        console::note("this shows the Nether's roof; see under it with --crop ,,:,100,".into());
    }
    let ([width, height], [[west, north], [east, south]]) = (map.size(), map.bounds());
    console::print(format_args!(
        "{width}×{height} pixels, from x {west}, z {north} at the top left to x {east}, z {south}"
    ))
}
