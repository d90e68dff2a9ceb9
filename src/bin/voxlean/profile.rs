//! `voxlean profile`: the memory that a scene takes.

use bytesize::ByteSize;
use serde_json::{Value, json};
use voxlean::{Geometry, Renderer, Usage};

use crate::{Result, args::ProfileArgs, console, fly::Flight, offscreen::Offscreen};

pub fn run(args: &ProfileArgs) -> Result<()> {
    let mut offscreen = Offscreen::load(
        &args.scene,
        args.scene.world.workers_or_all_cores(),
        Renderer::WANTED_FEATURES,
    )?;
    let flight = args.fly.map(|frames| Flight::fly(&mut offscreen, frames)).transpose()?;
    offscreen.draw_finished()?;
    let Offscreen { gpu, world, renderer, canvas, color, .. } = &offscreen;
    console::report_warnings(world);
    let (memory, frame, ram) = (renderer.memory(), renderer.frame_stats(canvas.view)?, world.ram());
    let info = gpu.adapter.get_info();
    let adapter = format!("{} ({:?})", info.name, info.backend);
    let targets_bytes: u64 = [color, &canvas.depth]
        .iter()
        .map(|texture| texture.format().theoretical_memory_footprint(texture.size()))
        .sum();
    let allocator = gpu
        .device
        .generate_allocator_report()
        .map(|report| [report.total_allocated_bytes, report.total_reserved_bytes]);

    if args.json {
        let stats = memory.terrain_stats;
        let terrain = json!({ "chunks": stats.chunks, "faces": stats.faces, "quads": stats.quads, "vertices": stats.vertices });
        let stats = memory.entity_stats;
        let entities = json!({ "count": stats.count, "models": stats.models, "draws": frame.entity_draws, "instance_bytes": stats.instance_bytes });
        return console::print(format_args!(
            "{:#}",
            json!({
                "adapter": adapter,
                "geometry": if memory.geometry == Geometry::Packed { "packed" } else { "indexed" },
                "terrain": with_usage(memory.terrain, terrain),
                "atlas": with_usage(memory.atlas, json!({})),
                "entities": with_usage(memory.entities, entities),
                "staging": with_usage(memory.staging, json!({})),
                "total": with_usage(memory.total(), json!({})),
                "frame": { "draws": frame.draws, "quads_drawn": frame.quads_drawn },
                "ram": { "block_bytes": ram.block_bytes, "light_bytes": ram.light_bytes },
                "targets_bytes": targets_bytes,
                "allocator": allocator.map(|[allocated, reserved]| json!({ "allocated_bytes": allocated, "reserved_bytes": reserved })),
                "budget_bytes": memory.budget_bytes,
                "horizon": memory.horizon,
                "reduced_sprites": memory.reduced_sprites.iter().map(|sprite| json!({ "name": sprite.name, "from": sprite.from, "to": sprite.to })).collect::<Value>(),
                "flight": flight.as_ref().map(|flight| {
                    let [p50, p99, max] = flight.render_thread();
                    json!({ "frames": flight.frames.len(), "peak_reserved_bytes": flight.peak_reserved_bytes, "chunks_uploaded": flight.chunks_uploaded, "render_thread_ms": { "p50": p50, "p99": p99, "max": max } })
                }),
                "warnings": console::warnings(),
            })
        ));
    }
    let allocator = match allocator.map(|bytes| bytes.map(ByteSize)) {
        Some([allocated, reserved]) => {
            format!("{allocated} allocated in {reserved}, targets and wgpu's own included")
        }
        None => "no report on this backend".to_owned(),
    };
    let mut rows = vec![
        ("adapter", adapter),
        ("frame", format!("{} quads in {} draws", frame.quads_drawn, frame.draws)),
        ("targets", format!("{}, outside the total", ByteSize(targets_bytes))),
        ("allocator", allocator),
        (
            "RAM",
            format!(
                "{} of blocks and {} of light in {} columns",
                ByteSize(ram.block_bytes),
                ByteSize(ram.light_bytes),
                ram.columns
            ),
        ),
    ];
    rows.extend(flight.map(|flight| {
let ([p50, p99, max], frames, peak) = (flight.render_thread(), flight.frames.len(), ByteSize(flight.peak_reserved_bytes));
("flight", format!("{frames} frames, {} chunks uploaded, peak {peak}; render thread {p50:.2} ms, p99 {p99:.2}, max {max:.2}", flight.chunks_uploaded))
}));
    console::print(format_args!(
        "{memory}\n\n{}",
        rows.iter()
            .map(|(name, value)| format!("{name:<12}{value}"))
            .collect::<Vec<_>>()
            .join("\n")
    ))
}

fn with_usage(usage: Usage, mut object: Value) -> Value {
    object["used_bytes"] = usage.used_bytes.into();
    object["reserved_bytes"] = usage.reserved_bytes.into();
    object
}
