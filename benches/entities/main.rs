//! Instanced entities beside the plain way, with the same creature and crowd, in one run.
//!
//! Memory is what each entity after the first adds, and ours includes its slack. Time is the render
//! thread's CPU time for a frame: posing or `prepare`, recording, `finish` and `submit`. The plain way
//! costs the same whether entities move or not. The last line is JSON: its figures over ours, and our
//! milliseconds for a crowd that would take the plain way a gigabyte.

#[path = "../host/mod.rs"]
mod host;
mod instanced;
mod plain;
mod subject;

use host::{Host, Result, median_ms};
use instanced::Instanced;
use plain::Plain;

const COUNTS: [usize; 2] = [1_000, 10_000];
const LARGE_COUNT: usize = 100_000;
const WARM_UP_FRAMES: usize = 2;
const TIMED_FRAMES: usize = 9;

/// The median of `frame`, which is given the clock.
fn milliseconds(host: &Host, mut frame: impl FnMut(f32) -> Result<()>) -> Result<f64> {
    let frames =
        (1..=WARM_UP_FRAMES + TIMED_FRAMES).map(|number| host.time(|| frame(number as f32 / 60.0)));
    Ok(median_ms(frames.collect::<Result<Vec<_>>>()?.split_off(WARM_UP_FRAMES)))
}

/// Of a frame in which the host moves every entity.
fn all_moving(host: &Host, ours: &mut Instanced) -> Result<f64> {
    milliseconds(host, |clock| ours.move_all(clock).and_then(|()| ours.frame(host, clock)))
}

fn main() -> Result<()> {
    let host = &Host::new([64, 64])?;
    let bytes_with_one = Instanced::new(host, &subject::crowd(1))?.reserved_bytes();
    println!("{}\n{:<36}{:>10}{:>10}{:>8}", host.adapter, "", "plain", "voxlean", "ratio");
    let mut figures = serde_json::Map::new();
    for count in COUNTS {
        let crowd = subject::crowd(count);
        let (mut plain, mut ours) = (Plain::new(host, &crowd), Instanced::new(host, &crowd)?);
        let our_bytes = (ours.reserved_bytes() - bytes_with_one) as f64 / (count - 1) as f64;
        let plain_time = milliseconds(host, |clock| {
            plain.frame(host, clock);
            Ok(())
        })?;
        let in_place = milliseconds(host, |clock| ours.frame(host, clock))?;
        let moving = all_moving(host, &mut ours)?;

        for (key, what, plain, ours) in [
            ("memory", "bytes an added entity", plain.bytes_an_entity(), our_bytes),
            ("time", "ms a frame", plain_time, in_place),
            ("time_moving", "ms a frame, all moving", plain_time, moving),
        ] {
            println!("{count:>6} {what:<29}{plain:>10.2}{ours:>10.2}{:>8.1}", plain / ours);
            figures.insert(format!("{key}_{count}"), (plain / ours).into());
        }
    }
    let moving = all_moving(host, &mut Instanced::new(host, &subject::crowd(LARGE_COUNT))?)?;
    println!("{LARGE_COUNT:>6} {:<39}{moving:>10.2}", "ms a frame, all moving");
    figures.insert(format!("moving_ms_{LARGE_COUNT}"), moving.into());
    println!("{}", serde_json::Value::from(figures));
    Ok(())
}
