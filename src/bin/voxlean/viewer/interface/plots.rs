//! Memory, uploads and frame time over the last half minute.

use egui::{Color32, Ui};
use egui_plot::{HLine, Line, Plot};

use super::colors::{AMBER, BLUE, GREEN, RED, VIOLET};
use crate::viewer::history::{History, SECONDS, Sample};

type Series = (&'static str, Color32, fn(&Sample) -> f64);

pub fn show(ui: &mut Ui, history: &History, budget_bytes: Option<u64>) {
    plot(
        ui,
        history,
        "MiB",
        budget_bytes.map(mebibytes),
        &[
            ("reserved", VIOLET, |sample| mebibytes(sample.memory.reserved_bytes)),
            ("used", BLUE, |sample| mebibytes(sample.memory.used_bytes)),
        ],
    );
    plot(
        ui,
        history,
        "chunks a second",
        None,
        &[("uploaded", GREEN, |sample| sample.chunks_uploaded as f64 / sample.seconds)],
    );
    plot(
        ui,
        history,
        "ms a frame",
        None,
        &[
            ("longest", AMBER, |sample| sample.longest_frame_seconds * 1e3),
            ("mean", BLUE, |sample| sample.seconds * 1e3 / f64::from(sample.frames)),
        ],
    );
}

fn mebibytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

fn plot(ui: &mut Ui, history: &History, unit: &str, limit: Option<f64>, series: &[Series]) {
    let latest = history.samples.back().copied().unwrap_or(Sample {
        frames: 1,
        seconds: 1.0,
        ..Sample::default()
    });
    ui.horizontal(|ui| {
        for &(name, color, value) in series {
            ui.colored_label(color, format!("{name} {:.1}", value(&latest)));
        }
        ui.weak(unit);
    });
    let plot = Plot::new(unit)
        .height(44.0)
        .include_x(-SECONDS)
        .include_x(0.0)
        .include_y(0.0)
        .include_y(1.0);
    let still =
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    still.show_axes(false).show_grid(false).show(ui, |plot| {
        for &(name, color, value) in series {
            let points =
                history.samples.iter().map(|sample| [sample.time - latest.time, value(sample)]);
            plot.line(Line::new(name, Vec::from_iter(points)).color(color).fill(0.0));
        }
        if let Some(limit) = limit {
            plot.hline(HLine::new("budget", limit).color(RED));
        }
    });
}
