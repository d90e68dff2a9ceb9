//! What a game asks of a world: sweeps and rays against `World::block`, a server's RAM over a long
//! walk, and a column's bytes on the wire against those in a save.
//!
//! `cargo bench --bench game -- [MINECRAFT_WORLD...]`. The last line is JSON.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use voxlean::{
    Blocks, ColumnLoader, ColumnPos, Generator, MinecraftWorld, WireDecoder, WireEncoder, World,
    WorldFile,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PLAYERS: u32 = 8;
const WALK_BLOCKS: u32 = 20_000;
const RADIUS: u32 = 64;

fn generated() -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Generator::new(&blocks, 0))
}

/// The least of several rounds, for one place.
fn nanoseconds<T>(places: &[DVec3], call: impl Fn(DVec3) -> T) -> f64 {
    let round = |_| {
        let start = Instant::now();
        places.iter().for_each(|&place| drop(black_box(call(black_box(place)))));
        start.elapsed().as_secs_f64() * 1e9 / places.len() as f64
    };
    (0..20).map(round).fold(f64::INFINITY, f64::min)
}

fn queries() -> Result<Value> {
    let world = generated();
    let spawn = DVec3::from(world.spawn().unwrap_or_default().map(f64::from));
    let mut loader = ColumnLoader::new(&world, 0)?;
    loader.keep([(spawn.into(), 128)])?;
    let on_ground = |step: u32| {
        let level = DVec2::from_angle(f64::from(step) * 2.4) * f64::from(step).sqrt();
        let above = spawn + DVec3::new(level.x, 100.0, level.y);
        world.cast_ray(above.into(), [0.0, -1.0, 0.0], 200.0).map(|hit| DVec3::from(hit.point))
    };
    let places = Vec::from_iter((0..4000).filter_map(on_ground));
    let block = nanoseconds(&places, |feet| world.block(feet.floor().as_ivec3().into()));
    let player = |feet: DVec3| {
        [[-0.3, 0.0, -0.3], [0.3, 1.8, 0.3]].map(|at| (feet + DVec3::from(at)).into())
    };
    let sweep = nanoseconds(&places, |feet| world.sweep(player(feet), [0.3, -0.4, 0.2]));
    let ray = nanoseconds(&places, |feet| {
        world.cast_ray((feet + DVec3::Y * 1.6).into(), [1.0, -0.4, 0.3], 5.0)
    });
    println!(
        "a block takes {block:.0} ns, a player's sweep {sweep:.0}, and a ray of 5 blocks {ray:.0}"
    );
    Ok(json!({"sweep_in_blocks": sweep / block, "ray_in_blocks": ray / block}))
}

/// `None` where there is no `/proc`.
fn resident_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn server() -> Result<Value> {
    let (world, mut samples) = (generated(), Vec::new());
    let mut loader = ColumnLoader::new(&world, 2)?;
    for walked in (16..=WALK_BLOCKS).step_by(16) {
        let place = |player| {
            let level = DVec2::from_angle(f64::from(player) * 0.8) * f64::from(walked);
            ([level.x, 70.0, level.y], RADIUS)
        };
        loader.keep((0..PLAYERS).map(place))?;
        while loader.pending() > 0 {
            std::thread::sleep(Duration::from_millis(1));
        }
        if walked % 2000 == 0 {
            let (ram, process) = (world.ram(), resident_mebibytes());
            let terrain = (ram.block_bytes + ram.light_bytes) as f64 / f64::from(1 << 20);
            println!(
                "after {walked} blocks: {} columns in {terrain:.1} MiB; the process has {process:.1?}",
                ram.columns
            );
            samples.push(json!({"blocks": walked, "terrain_mib": terrain, "process_mib": process}));
        }
    }
    Ok(samples.into())
}

fn wire(name: &str, source: &World, positions: &[ColumnPos]) -> Result<Value> {
    let (folder, mut world) = (tempfile::tempdir()?, World::empty(source.blocks().clone()));
    let (mut encoder, mut decoder) = (WireEncoder::new(source.blocks()), WireDecoder::new());
    let columns = positions.iter().filter_map(|&at| Some((at, source.read_source(at).ok()??)));
    let columns = Vec::from_iter(columns);
    let start = Instant::now();
    let messages = columns
        .iter()
        .map(|(at, column)| encoder.column(*at, column))
        .collect::<voxlean::Result<Vec<_>>>()?;
    let encoding = start.elapsed();
    messages.iter().try_for_each(|message| decoder.apply(message, &mut world).map(drop))?;
    let [encoding, decoding] = [encoding, start.elapsed() - encoding]
        .map(|time| time.as_secs_f64() * 1e3 / columns.len() as f64);

    let path = folder.path().join("copy.voxlean");
    WorldFile::new(&path).save(&world).write(|_, _| {})?;
    let sql =
        "SELECT (SELECT sum(length(record)) FROM columns) + (SELECT sum(length(name)) FROM names)";
    let saved: i64 = rusqlite::Connection::open(&path)?.query_one(sql, [], |row| row.get(0))?;
    let [sent, saved] =
        [messages.concat().len() as f64, saved as f64].map(|bytes| bytes / columns.len() as f64);
    println!(
        "{name}: a column takes {sent:.0} bytes on the wire and {saved:.0} in a save; {encoding:.2} ms to send and {decoding:.2} to receive"
    );
    Ok(json!({"world": name, "wire_over_save": sent / saved}))
}

fn main() -> Result<()> {
    let (queries, server) = (queries()?, server()?);
    let square = Vec::from_iter((0..400).map(|at| ColumnPos::new(at % 20, at / 20)));
    let mut columns = vec![wire("generated", &generated(), &square)?];
    for path in std::env::args().skip(1).filter(|word| word != "--bench") {
        let world = World::new(Blocks::vanilla(), MinecraftWorld::open(&path)?);
        columns.push(wire(&path, &world, &Vec::from_iter(world.columns()?))?);
    }
    println!("{}", json!({"queries": queries, "server": server, "columns": columns}));
    Ok(())
}
