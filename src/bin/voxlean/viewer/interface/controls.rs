//! The panel of live settings.

use egui::{Checkbox, Color32, Slider, SliderClamping, Ui};
use voxlean::{Geometry, Options, Overlay, Quality, Reach};

use crate::viewer::{
    camera_controller::CameraController,
    scene::Scene,
    settings::{DISTANCE, Load, Settings},
};

const MEBIBYTE: u64 = 1 << 20;
const FIRST_BUDGET: u64 = 64 * MEBIBYTE;
/// The colours of [`Overlay::ChunkBytes`].
const HEAT: [(&str, [u8; 3]); 5] = [
    ("1", [90, 90, 255]),
    ("4", [60, 255, 255]),
    ("16", [60, 255, 60]),
    ("64", [255, 255, 60]),
    ("256 KiB", [255, 60, 60]),
];

pub fn show(ui: &mut Ui, scene: &Scene, settings: &mut Settings, speed: &mut f64) {
    let geometry = scene.renderer.memory().geometry;
    ui.heading("Terrain");
    terrain(ui, &mut settings.load, geometry);

    section(ui, "Scene");
    let headcount = &mut settings.load.headcount;
    ui.add(slider(&mut headcount.crowd, 0..=100_000).text("entities"));
    ui.add_enabled(
        scene.input.world.seed().is_some(),
        Checkbox::new(&mut headcount.has_herds, "herds roam"),
    );
    ui.add(
        Slider::new(&mut settings.hour, 0.0..=24.0)
            .clamping(SliderClamping::Edits)
            .max_decimals(1)
            .text("hour"),
    );
    ui.checkbox(&mut settings.day_passes, "an hour passes each minute");
    ui.add(slider(speed, CameraController::SPEEDS).max_decimals(0).text("speed"));

    section(ui, "Picture");
    ui.horizontal(|ui| {
        for (quality, name) in
            [(Quality::Low, "low"), (Quality::Medium, "medium"), (Quality::High, "high")]
        {
            ui.radio_value(&mut settings.load.quality, quality, name);
        }
    });
    ui.checkbox(&mut settings.has_msaa, "4× MSAA");
    ui.checkbox(&mut settings.has_vsync, "vsync");

    section(ui, "Debug");
    debug(ui, settings, geometry);
}

fn section(ui: &mut Ui, title: &str) {
    ui.separator();
    ui.heading(title);
}

/// It leaves alone a value from the command line that is beyond its range.
fn slider<T: egui::emath::Numeric>(
    value: &mut T,
    range: std::ops::RangeInclusive<T>,
) -> Slider<'_> {
    Slider::new(value, range)
        .logarithmic(true)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
}

fn terrain(ui: &mut Ui, load: &mut Load, in_use: Geometry) {
    let mut distance = match load.reach {
        Reach::Distance(blocks) => blocks,
        _ => DISTANCE,
    };
    if ui.add(slider(&mut distance, 32..=65_536).text("distance")).changed() {
        load.reach = Reach::Distance(distance);
    }
    let mut options = Options::default();
    (options.reach, options.detail) = (load.reach, load.detail);
    let mut detail = load.detail.or(options.detail_radius()).unwrap_or(distance);
    if ui.add(slider(&mut detail, 32..=2048).text("full detail")).changed() {
        load.detail = Some(detail);
    }

    let mut is_capped = load.budget.is_some();
    if ui.checkbox(&mut is_capped, "cap video memory").changed() {
        load.budget = is_capped.then_some(FIRST_BUDGET);
    }
    let mut mebibytes = load.budget.unwrap_or(FIRST_BUDGET) / MEBIBYTE;
    if ui.add_enabled(is_capped, slider(&mut mebibytes, 4..=4096).text("MiB")).changed() {
        load.budget = Some(mebibytes * MEBIBYTE);
    }

    ui.horizontal(|ui| {
        for (geometry, name) in [(Geometry::Packed, "packed"), (Geometry::Indexed, "indexed")] {
            if ui.radio(in_use == geometry, name).clicked() && in_use != geometry {
                load.geometry = Some(geometry);
            }
        }
    });
}

fn debug(ui: &mut Ui, settings: &mut Settings, geometry: Geometry) {
    ui.radio_value(&mut settings.overlay, Overlay::None, "textures");
    ui.add_enabled_ui(geometry == Geometry::Packed, |ui| {
        ui.radio_value(&mut settings.overlay, Overlay::Quads, "quad outlines")
            .on_disabled_hover_text("only packed terrain has them");
    });
    ui.radio_value(&mut settings.overlay, Overlay::ChunkBytes, "chunks by their bytes");
    if settings.overlay == Overlay::ChunkBytes {
        ui.horizontal(|ui| {
            HEAT.map(|(size, [r, g, b])| ui.colored_label(Color32::from_rgb(r, g, b), size))
        });
    }
    ui.radio_value(&mut settings.overlay, Overlay::Levels, "levels of detail");
    ui.checkbox(&mut settings.is_culling_frozen, "freeze culling");
}
