//! What is always on the screen: the menu, the status and the aim, and at first how to move.

use bytesize::ByteSize;
use egui::{Align2, Area, Color32, Frame, RichText, Stroke, Ui, vec2};
use voxlean::{BlockId, Blocks, Hit, Progress};

use super::{Readings, colors::BACKDROP};
use crate::{
    platform,
    viewer::{
        command::{Command, Dialog, Pane, Wanted},
        scene::Scene,
    },
};

const MARGIN: f32 = 8.0;
const PADDING: f32 = 6.0;
const OPENING: [(&str, Command); 2] = [
    ("Open", Command::Toggle(Pane::Dialog(Dialog::Path(Wanted::File)))),
    ("Open folder", Command::Toggle(Pane::Dialog(Dialog::Path(Wanted::Folder)))),
];
const PANES: [(&str, Pane); 5] = [
    ("Go to", Pane::Dialog(Dialog::GoTo)),
    ("Blocks", Pane::Dialog(Dialog::Blocks)),
    ("Settings", Pane::Controls),
    ("Profiler", Pane::Profiler),
    ("Keys (F1)", Pane::Dialog(Dialog::Keys)),
];
/// For a finger, which has no buttons.
const EDITS: [(&str, Command); 3] =
    [("Break", Command::Break), ("Place", Command::Place), ("Pick", Command::Pick)];

pub fn show(
    ui: &Ui,
    Readings { scene, history, aim, has_tapped, .. }: &Readings,
    commands: &mut Vec<Command>,
) {
    let (blocks, pose) = (scene.input.world.blocks(), scene.controller.pose);
    let width = ui.available_width() - 2.0 * (MARGIN + PADDING);
    card(ui, "menu", Align2::LEFT_TOP, |ui| {
        ui.set_max_width(width.max(0.0));
        let mode = (if pose.is_orbiting { "Fly" } else { "Orbit" }, Command::Orbit);
        let panes = PANES.map(|(name, pane)| (name, Command::Toggle(pane)));
        commands.extend(buttons(
            ui,
            OPENING.into_iter().chain(platform::MENU).chain(panes).chain([mode]),
        ));
    });
    card(ui, "status", Align2::LEFT_BOTTOM, |ui| {
        if scene.empty_view.sees_no_terrain {
            let [x, y, z] = scene.input.start.floor().to_array();
            ui.strong(format!("no terrain is in view; turn, or go to {x},{y},{z}"));
        }
        if let Some(hit) = *aim {
            ui.strong(describe(blocks, hit));
            if *has_tapped && scene.settings.is_editable {
                commands.extend(buttons(ui, EDITS));
            }
        }
        if scene.editor.held != BlockId::AIR && scene.settings.is_editable {
            ui.label(format!("holding {}", short_name(blocks, scene.editor.held)));
        }
        if let Some(percent) = scene.document.saving_percent() {
            ui.label(format!("saving, {percent}%"));
        }
        if scene.screenshot.is_some() {
            ui.strong("the screenshot waits for loading; Esc cancels");
        }
        ui.label(format!("facing {}  ·  {}", pose.heading(), mode(scene)));
        let [x, y, z] = pose.eye().map(f64::floor);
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

/// The commands of those that were clicked.
fn buttons(ui: &mut Ui, all: impl IntoIterator<Item = (&'static str, Command)>) -> Vec<Command> {
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = all.into_iter().filter(|(name, _)| ui.button(*name).clicked());
        clicked.map(|(_, command)| command).collect()
    });
    row.inner
}

/// Under the menu. Clicks go through it.
pub fn show_how_to_move(ui: &Ui, Readings { scene, has_mouse, .. }: &Readings) {
    const FLY: &str = "W A S D fly. Space rises, and Shift sinks.";
    let (is_orbiting, is_map) = (scene.controller.pose.is_orbiting, scene.controller.is_map);
    let lines = match (is_orbiting, is_map, platform::has_touch_screen()) {
        (true, true, true) => ["Drag to move, and pinch to zoom.", "Two fingers turn."],
        (true, false, true) => ["Drag to turn, and pinch to zoom.", "Two fingers move."],
        (false, _, true) => ["Drag on the left to fly,", "and on the right to look around."],
        (true, true, _) => ["Drag to move, and use the wheel to zoom.", "The right button turns."],
        (true, false, _) => ["Drag to turn, and use the wheel to zoom.", FLY],
        _ if *has_mouse => ["Move the mouse to look around. Esc lets go of it.", FLY],
        _ => ["Click, and move the mouse to look around.", FLY],
    };
    let keys = (!platform::has_touch_screen()).then_some("F1 lists all keys.");
    let place = ui.available_rect_before_wrap().center_top() + vec2(0.0, 96.0);
    let area = Area::new(egui::Id::unique("how to move")).interactable(false);
    framed(ui, area.pivot(Align2::CENTER_TOP).fixed_pos(place), |ui| {
        for line in lines.into_iter().chain(keys) {
            ui.label(RichText::new(line).strong().size(15.0));
        }
    });
}

fn mode(Scene { controller, settings, .. }: &Scene) -> String {
    let parts = [
        Some(match controller.pose.is_orbiting {
            true => "orbiting".to_owned(),
            false => format!("flying, {:.0} blocks/s", controller.speed),
        }),
        settings.is_orthographic.then(|| "orthographic".to_owned()),
        settings.cut.map(|height| format!("cut above y {height}")),
        (!settings.is_animated).then(|| "paused".to_owned()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("  ·  ")
}

/// A small box in a corner, or at an edge, of what the panels leave free.
pub fn card(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let free = ui.available_rect_before_wrap().shrink(MARGIN);
    let area = Area::new(egui::Id::unique(name));
    framed(ui, area.pivot(corner).fixed_pos(corner.pos_in_rect(&free)), contents);
}

fn framed(ui: &Ui, area: Area, contents: impl FnOnce(&mut Ui)) {
    area.show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        Frame::new().fill(BACKDROP).corner_radius(5).inner_margin(PADDING).show(ui, contents)
    });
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
