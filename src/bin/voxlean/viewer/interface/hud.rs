//! What is always on the screen: the menu, the status and the aim.

use bytesize::ByteSize;
use egui::{Align2, Area, Color32, Frame, Stroke, Ui, vec2};
use voxlean::{BlockId, Blocks, Hit, Progress};

use super::{Readings, colors::BACKDROP};
use crate::viewer::command::{Command, Dialog, Pane};

const MENU: [(&str, Pane); 7] = [
    ("Open", Pane::Dialog(Dialog::Open)),
    ("Save as", Pane::Dialog(Dialog::SaveAs)),
    ("Go to", Pane::Dialog(Dialog::GoTo)),
    ("Blocks", Pane::Dialog(Dialog::Blocks)),
    ("Controls", Pane::Controls),
    ("Profiler", Pane::Profiler),
    ("Keys (F1)", Pane::Dialog(Dialog::Keys)),
];

pub fn show(ui: &Ui, Readings { scene, history, aim, .. }: &Readings, commands: &mut Vec<Command>) {
    let (blocks, [x, y, z]) =
        (scene.input.world.blocks(), scene.controller.camera().position.map(f64::floor));
    card(ui, "menu", Align2::LEFT_TOP, |ui| {
        ui.horizontal(|ui| {
            let clicked = MENU.into_iter().filter(|(name, _)| ui.button(*name).clicked());
            commands.extend(clicked.map(|(_, pane)| Command::Toggle(pane)));
        });
    });
    card(ui, "status", Align2::LEFT_BOTTOM, |ui| {
        if scene.lookout.sees_no_terrain {
            let [x, y, z] = scene.input.start.floor().to_array();
            ui.strong(format!("no terrain is in view; turn, or go to {x},{y},{z}"));
        }
        if let Some(hit) = *aim {
            ui.strong(describe(blocks, hit));
        }
        if scene.editor.held != BlockId::AIR {
            ui.label(format!("holding {}", short_name(blocks, scene.editor.held)));
        }
        if let Some(percent) = scene.saver.percent() {
            ui.label(format!("saving, {percent}%"));
        }
        let (memory, rate) =
            (ByteSize(scene.renderer.memory().total().reserved_bytes), history.frames_a_second());
        let loading = match scene.renderer.progress() {
            progress if progress.is_finished() => String::new(),
            Progress { pending, total, .. } => {
                format!("  ·  loading, {}%", 100 * u64::from(total - pending) / u64::from(total))
            }
        };
        ui.label(format!("{x}, {y}, {z}  ·  {memory}  ·  {rate:.0} fps{loading}"));
    });
}

/// A small box in a corner, or at an edge, of what the panels leave free.
pub fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let free = ui.available_rect_before_wrap().shrink(8.0);
    Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&free)).show(
        ui.ctx(),
        |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            Frame::new().fill(BACKDROP).corner_radius(5).inner_margin(6).show(ui, contents)
        },
    );
}

pub fn describe(blocks: &Blocks, Hit { block, position: [x, y, z], .. }: Hit) -> String {
    format!("{} at {x},{y},{z}", short_name(blocks, block))
}

pub fn draw_crosshair(ui: &Ui, Readings { has_mouse, .. }: &Readings) {
    let (screen, stroke) = (ui.ctx().viewport_rect(), Stroke::new(1.5, Color32::WHITE));
    for arm in [vec2(7.0, 0.0), vec2(0.0, 7.0)].into_iter().filter(|_| *has_mouse) {
        ui.painter().line_segment([screen.center() - arm, screen.center() + arm], stroke);
    }
}

fn short_name(blocks: &Blocks, block: BlockId) -> String {
    blocks.describe(block).trim_start_matches("minecraft:").to_owned()
}
