//! The panel that says where the memory goes.

use std::time::Duration;

use bytesize::ByteSize;
use egui::{
    Align, CollapsingHeader, Color32, Layout, Rect, Sense, Ui, collapsing_header::CollapsingState,
    vec2,
};
use voxlean::{Advice, LevelCost, MemoryReport, Row, Usage, printable};
use web_time::Instant;

use super::{
    Readings,
    colors::{AMBER, BLUE, GREEN, VIOLET},
    maps::{self, AtlasPicture},
    plots,
};
use crate::{remark, viewer::timer::PASSES};

/// The details visit every chunk, so they are not read each frame.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
const COLORS: [Color32; 4] = [BLUE, GREEN, AMBER, VIOLET];
const COLUMN_WIDTH: f32 = 66.0;

#[derive(Default)]
pub struct Profiler {
    report: Option<(Instant, MemoryReport, Vec<Advice>)>,
    atlas: AtlasPicture,
}

impl Profiler {
    pub fn show(&mut self, ui: &mut Ui, readings: &Readings) {
        let Readings { scene, history, .. } = readings;
        self.report.take_if(|(since, ..)| since.elapsed() >= REFRESH_INTERVAL);
        let (_, report, lines) = self.report.get_or_insert_with(|| {
            let report = scene.renderer.profile(scene.shown());
            let lines = report.advice();
            (Instant::now(), report, lines)
        });
        section(ui, "Video memory", |ui| video_memory(ui, report));
        section(ui, "What would save memory", |ui| advice(ui, report, lines));
        section(ui, "Levels of detail", |ui| levels(ui, report));
        section(ui, "RAM", |ui| report.ram.iter().for_each(|row| tree(ui, row, None)));
        section(ui, "Frame", |ui| {
            frame(ui, readings, report);
            plots::show(ui, history, report.budget_bytes);
        });
        section(ui, "Arena pages", |ui| maps::pages(ui, &report.pages));
        if let Some(atlas) = scene.renderer.atlas() {
            section(ui, "Atlas", |ui| self.atlas.show(ui, atlas));
        }
    }
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(egui::RichText::new(title).strong())
        .default_open(true)
        .show_unindented(ui, contents);
}

fn video_memory(ui: &mut Ui, report: &MemoryReport) {
    let total = report.total();
    let limit = report
        .budget_bytes
        .map_or("with no budget".into(), |bytes| format!("of a budget of {}", ByteSize(bytes)));
    ui.label(format!("{} reserved {limit}", ByteSize(total.reserved_bytes)));
    bar(ui, &report.rows, report.budget_bytes.unwrap_or(0).max(total.reserved_bytes));
    if let Some(blocks) = report.horizon {
        ui.colored_label(AMBER, format!("the budget ends the terrain at {blocks} blocks"));
    }
    if !report.reduced_sprites.is_empty() {
        ui.colored_label(
            AMBER,
            format!("{} sprites have lost detail", report.reduced_sprites.len()),
        );
    }
    ui.horizontal(|ui| columns(ui, ["used", "reserved"].map(String::from)));
    report
        .rows
        .iter()
        .zip(COLORS.into_iter().cycle())
        .for_each(|(row, color)| tree(ui, row, Some(color)));
}

fn advice(ui: &mut Ui, report: &MemoryReport, lines: &[Advice]) {
    for Advice { text, saving_bytes, .. } in lines {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(GREEN, ByteSize(*saving_bytes).to_string());
            ui.label(printable(text));
        });
    }
    ui.add(egui::Label::new(egui::RichText::new(remark::on_advice(report, lines)).weak()).wrap());
}

fn levels(ui: &mut Ui, report: &MemoryReport) {
    for &LevelCost { cell, reach, used_bytes, .. } in &report.levels {
        ui.horizontal(|ui| {
            ui.label(format!("{cell}×{cell} blocks"));
            columns(ui, [format!("to {reach}"), ByteSize(used_bytes).to_string()]);
        });
    }
}

/// Each row's reserved bytes as a share of `whole`, bright where they are used.
fn bar(ui: &mut Ui, rows: &[Row], whole: u64) {
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    ui.painter().rect_filled(bar, 0, Color32::from_gray(45));
    let (x, mut start) =
        (|bytes: u64| bar.left() + bar.width() * bytes as f32 / whole.max(1) as f32, 0);
    for (Row { usage, .. }, color) in rows.iter().zip(COLORS.into_iter().cycle()) {
        for (bytes, color) in
            [(usage.reserved_bytes, color.gamma_multiply(0.35)), (usage.used_bytes, color)]
        {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(x(start)..=x(start + bytes), bar.y_range()),
                0,
                color,
            );
        }
        start += usage.reserved_bytes;
    }
}

fn tree(ui: &mut Ui, row: &Row, color: Option<Color32>) {
    let Usage { used_bytes, reserved_bytes, .. } = row.usage;
    let line = |ui: &mut Ui| {
        let name = ui.colored_label(color.unwrap_or(ui.visuals().text_color()), &row.name);
        if let Some(meaning) = row.meaning() {
            name.on_hover_text(meaning);
        }
        columns(ui, [used_bytes, reserved_bytes].map(|bytes| ByteSize(bytes).to_string()));
    };
    if row.children.is_empty() {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            line(ui);
        });
    } else {
        let state = CollapsingState::load_with_default_open(
            ui.ctx(),
            ui.make_persistent_id(&row.name),
            false,
        );
        state
            .show_header(ui, line)
            .body(|ui| row.children.iter().for_each(|child| tree(ui, child, None)));
    }
}

/// Against the right edge.
fn columns(ui: &mut Ui, cells: [String; 2]) {
    let layout = Layout::right_to_left(Align::Center);
    ui.with_layout(layout, |ui| {
        for cell in cells.into_iter().rev() {
            ui.allocate_ui_with_layout(vec2(COLUMN_WIDTH, ui.available_height()), layout, |ui| {
                ui.set_min_width(COLUMN_WIDTH);
                ui.label(cell);
            });
        }
    });
}

fn frame(ui: &mut Ui, Readings { gpu_milliseconds, .. }: &Readings, report: &MemoryReport) {
    let (frame, terrain) = (report.frame, report.terrain_stats);
    ui.label(format!("{} of {} quads in {} draws", frame.quads_drawn, terrain.quads, frame.draws));
    ui.label(match gpu_milliseconds {
        Some(times) => {
            let passes = PASSES.iter().zip(times).map(|(name, time)| format!("{name} {time:.1}"));
            format!("GPU ms: {}", Vec::from_iter(passes).join(", "))
        }
        None => "this GPU has no timestamps".into(),
    });
}
