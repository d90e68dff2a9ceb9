//! Loads one world from its region files and from a `.voxlean` file, on one thread.
//!
//! `VOXLEAN_BENCH_WORLD` names the Minecraft world. Each round opens the file anew and reads every
//! column that has terrain, from the system's cache. Then the whole way from the region files to packed
//! meshes is timed, in this thread's CPU time. The last line is JSON.

use std::{ffi::OsStr, hint::black_box, time::Instant};

use cpu_time::ThreadTime;
use serde_json::json;
use voxlean::{Blocks, ColumnPos, Mesher, MinecraftWorld, PackedMesh, World, WorldFile};

/// The two take turns, and each one's fastest round counts.
const ROUNDS: usize = 25;

/// With a new table of blocks, so that looking states up and baking them count too.
fn milliseconds_to_meshes(input: &OsStr) -> voxlean::Result<f64> {
    let (blocks, start) = (Blocks::vanilla(), ThreadTime::now());
    let world = World::new(blocks, MinecraftWorld::open(input)?);
    let (mut mesher, mut packed) = (Mesher::default(), PackedMesh::default());
    for chunk in world.chunks()? {
        black_box(&mut packed).encode(mesher.mesh(&world, chunk)?);
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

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

    let to_meshes = (0..ROUNDS).try_fold(f64::INFINITY, |least, _| {
        milliseconds_to_meshes(&input).map(|own| own.min(least))
    })?;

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
    println!("and all of them go from their regions to meshes in {to_meshes:.1} ms");
    println!(
        "{}",
        json!({ "ratio": seconds[0] / seconds[1], "file_bytes": disk, "block_bytes": blocks, "light_bytes": light, "to_meshes_ms": to_meshes })
    );
    Ok(())
}
