//! Loads one world from its region files and from a `.voxlean` file, on one thread.
//!
//! `VOXLEAN_BENCH_WORLD` names the Minecraft world. Each round opens the file anew and reads every
//! column that has terrain, from the system's cache. The last line is JSON.

use std::{hint::black_box, time::Instant};

use serde_json::json;
use voxlean::{Blocks, ColumnPos, MinecraftWorld, World, WorldFile};

/// The two take turns, and each one's fastest round counts.
const ROUNDS: usize = 25;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(input) = std::env::var_os("VOXLEAN_BENCH_WORLD") else {
        eprintln!("Set VOXLEAN_BENCH_WORLD to a Minecraft world to run this benchmark.");
        return Ok(());
    };
    let (blocks, folder) = (Blocks::vanilla(), tempfile::tempdir()?);
    let file = WorldFile::new(folder.path().join("world.voxlean"));
    let from_regions = || Ok(World::new(blocks.clone(), MinecraftWorld::open(&input)?));
    let from_file = || Ok(WorldFile::open(file.path(), blocks.clone())?.0);

    let (world, start) = (from_regions()?, Instant::now());
    file.save(&world).write(|_, _| {})?;
    let (converting, columns): (_, Vec<ColumnPos>) =
        (start.elapsed().as_secs_f64(), file.columns()?);

    let mut seconds = [f64::INFINITY; 2];
    let openers: [&dyn Fn() -> voxlean::Result<World>; 2] = [&from_regions, &from_file];
    for (way, open) in openers.iter().enumerate().cycle().take(2 * ROUNDS) {
        let (start, world) = (Instant::now(), open()?);
        columns.iter().try_for_each(|&column| {
            world.read_source(column).map(|column| drop(black_box(column)))
        })?;
        seconds[way] = seconds[way].min(start.elapsed().as_secs_f64());
    }

    columns.iter().try_for_each(|&column| world.column(column).map(drop))?;
    let a_column = |whole: f64| (whole / columns.len() as f64).round();
    let [regions, ours, converting] =
        [seconds[0], seconds[1], converting].map(|seconds| a_column(seconds * 1e6));
    let [disk, blocks, light] =
        [file.path().metadata()?.len(), world.ram().block_bytes, world.ram().light_bytes]
            .map(|bytes| a_column(bytes as f64));
    println!("each of {} columns", columns.len());
    println!("takes {disk} bytes on disk, and in RAM {blocks} of blocks and {light} of light,");
    println!(
        "converts in {converting} µs, and loads in {ours} µs, against {regions} from its region"
    );
    println!(
        "{}",
        json!({ "ratio": seconds[0] / seconds[1], "file_bytes": disk, "block_bytes": blocks, "light_bytes": light })
    );
    Ok(())
}
