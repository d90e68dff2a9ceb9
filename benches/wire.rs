//! What the costliest messages within the limits take to apply, on terrain that is not yet generated.
//!
//! The last line is JSON, with the seconds of each over those of generating as many columns.

use std::time::Instant;

use serde_json::json;
use voxlean::{Blocks, ColumnPos, Generator, Result, WireDecoder, WireEncoder, World};

const COLUMNS: i32 = 2048;

fn generated() -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Generator::new(&blocks, 0))
}

fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let world = generated();
    let read = |x| world.column(ColumnPos::containing([x * 16, 0, 0])).map(drop);
    let generating = seconds(|| (0..COLUMNS).try_for_each(read))?;
    println!("generating {COLUMNS} columns takes {generating:.2} s");

    let glass = world.blocks().state("glass")?;
    // No section is covered whole, so each has to be unpacked.
    let one_fill = vec![([0, 0, 1], [COLUMNS * 16 - 1, 255, 15])];
    let scattered = Vec::from_iter((0..COLUMNS).map(|x| ([x * 64, 0, 0], [x * 64 + 14, 255, 15])));
    let mut ratios = json!({});
    for (name, boxes) in [("one_fill", one_fill), ("scattered", scattered)] {
        let message = WireEncoder::new(world.blocks())
            .edits(|edit| boxes.iter().for_each(|&(min, max)| edit.fill(min, max, glass)))?;
        let mut receiver = generated();
        let applying = seconds(|| WireDecoder::new().apply(&message, &mut receiver).map(drop))?;
        println!("{name}: {} bytes take {applying:.2} s", message.len());
        ratios[name] = json!(applying / generating);
    }
    println!("{ratios}");
    Ok(())
}
