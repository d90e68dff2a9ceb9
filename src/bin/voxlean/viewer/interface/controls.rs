//! The panel of live settings.

use std::ops::RangeInclusive;

use egui::{
    Checkbox, CollapsingHeader, Color32, ComboBox, Response, Slider, SliderClamping, Ui,
    emath::Numeric,
};
use voxlean::{Geometry, Options, Overlay, Quality, Reach};

use super::pack_list;
use crate::{
    args::MAX_DISTANCE,
    args::{OVERWORLD, short_name},
    viewer::{
        camera_controller::CameraController,
        command::Command,
        scene::Scene,
        settings::{DISTANCE, Load, Settings},
    },
};

const MEBIBYTE: u64 = 1 << 20;
const FIRST_BUDGET: u64 = 64 * MEBIBYTE;
const SLIDER_WIDTH: f32 = 165.0;
/// The colours of [`Overlay::ChunkBytes`].
const HEAT: [(&str, [u8; 3]); 5] = [
    ("1", [90, 90, 255]),
    ("4", [60, 255, 255]),
    ("16", [60, 255, 60]),
    ("64", [255, 255, 60]),
    ("256 KiB", [255, 60, 60]),
];

/// What the user set and asked for in one frame.
pub struct UiOutput {
    pub settings: Settings,
    pub speed: f64,
    pub commands: Vec<Command>,
}

pub fn show(ui: &mut Ui, scene: &Scene, UiOutput { settings, speed, commands }: &mut UiOutput) {
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    let geometry = scene.renderer.memory().geometry;
    section(ui, "World", true, |ui| {
        commands.extend(dimension(ui, scene).map(Command::Dimension));
        ui.add_enabled_ui(scene.input.showcase.is_none(), |ui| cut(ui, scene, &mut settings.cut));
        time(ui, settings);
        ui.checkbox(&mut settings.is_editable, "Clicks break and place blocks");
    });
    section(ui, "Resource packs", true, |ui| pack_list::show(ui, scene, commands));
    section(ui, "Camera", true, |ui| camera(ui, settings, speed));
    section(ui, "Picture", true, |ui| {
        picture(ui, settings);
        crate::platform::show_controls(ui, scene, settings);
    });
    section(ui, "Creatures", false, |ui| {
        let headcount = &mut settings.load.headcount;
        let herds = Checkbox::new(&mut headcount.has_herds, "Herds roam the generated world");
        ui.add_enabled(scene.input.world.seed().is_some(), herds);
        labelled(ui, "Creatures that stand in view", log_slider(&mut headcount.crowd, 0..=100_000));
    });
    section(ui, "Video memory", false, |ui| memory(ui, &mut settings.load, geometry));
    section(ui, "Debug views", false, |ui| debug(ui, settings, geometry));
}

fn section(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(egui::RichText::new(title).strong());
    header.default_open(starts_open).show_unindented(ui, contents);
    ui.separator();
}

/// It leaves alone a value from the command line that is beyond its range.
pub fn slider<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range).clamping(SliderClamping::Edits).update_while_editing(false)
}

fn log_slider<T: Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    slider(value, range).logarithmic(true)
}

pub fn labelled(ui: &mut Ui, label: &str, slider: Slider) -> Response {
    ui.label(label);
    ui.add(slider)
}

/// The other one that was chosen, if the world has any.
fn dimension(ui: &mut Ui, scene: &Scene) -> Option<String> {
    let others = Some(&scene.input.other_dimensions).filter(|others| !others.is_empty())?;
    let present = short_name(scene.args.world.dimension.as_deref().unwrap_or(OVERWORLD));
    let mut names = Vec::from_iter(others.iter().map(|name| short_name(name)));
    names.push(present.clone());
    names.sort_by_key(|name| {
        (name != OVERWORLD, name != "nether", name.contains(':'), name.clone())
    });
    let mut chosen = &present;
    ui.horizontal(|ui| {
        ui.label("Dimension");
        let list = ComboBox::from_id_salt("dimension").selected_text(voxlean::printable(&present));
        list.truncate().show_ui(ui, |ui| {
            for name in &names {
                ui.selectable_value(&mut chosen, name, voxlean::printable(name));
            }
        });
    });
    (*chosen != present).then(|| chosen.clone())
}

/// Each height is a new world to load, so a drag counts only once it ends.
fn cut(ui: &mut Ui, scene: &Scene, cut: &mut Option<i32>) {
    let (mut is_cut, id) = (cut.is_some(), ui.scope_id().with("dragged cut"));
    let dragged = ui.data_mut(|data| data.remove_temp(id));
    let mut height = dragged.or(*cut).unwrap_or(scene.input.start.y.floor() as i32);
    ui.checkbox(&mut is_cut, "Hide the blocks above a height");
    let [low, high] = match scene.input.object() {
        Some([min, max]) => [min.y as i32, max.y as i32 - 1],
        None => [-64, 319],
    };
    let slider = slider(&mut height, low..=high).clamping(SliderClamping::Never).prefix("y ");
    if ui.add_enabled(is_cut, slider).dragged() {
        ui.data_mut(|data| data.insert_temp(id, height));
    } else {
        *cut = is_cut.then_some(height);
    }
}

fn time(ui: &mut Ui, settings: &mut Settings) {
    let on_the_clock = |hour: f64, _| {
        let minutes = (hour * 60.0).round() as u32;
        format!("{}:{:02}", minutes / 60, minutes % 60)
    };
    let hour = slider(&mut settings.hour, 0.0..=24.0).custom_formatter(on_the_clock);
    let hour = hour.custom_parser(|text| crate::args::hour(text).ok().map(f64::from));
    labelled(ui, "Time of day", hour);
    ui.checkbox(&mut settings.day_passes, "Let the day pass, an hour each minute");
    ui.checkbox(&mut settings.is_animated, "Animate water, clouds and creatures");
}

fn camera(ui: &mut Ui, settings: &mut Settings, speed: &mut f64) {
    let fov = slider(&mut settings.fov, 10.0..=120.0).max_decimals(0).suffix("°");
    labelled(ui, "Field of view, from bottom to top", fov);
    ui.checkbox(&mut settings.is_orthographic, "Orthographic, without perspective");
    let speed = log_slider(speed, CameraController::SPEEDS).max_decimals(0).suffix(" blocks/s");
    labelled(ui, "Flying speed", speed);
}

fn picture(ui: &mut Ui, settings: &mut Settings) {
    let load = &mut settings.load;
    let mut distance = match load.reach {
        Reach::Distance(blocks) => blocks,
        _ => DISTANCE,
    };
    let label = match load.reach {
        Reach::Whole => "View distance (now the whole input)",
        _ => "View distance",
    };
    if labelled(ui, label, log_slider(&mut distance, 32..=MAX_DISTANCE).suffix(" blocks")).changed()
    {
        load.reach = Reach::Distance(distance);
    }
    let mut options = Options::default();
    (options.reach, options.detail) = (load.reach, load.detail);
    let mut detail = load.detail.or(options.detail_radius()).unwrap_or(distance);
    let slider = log_slider(&mut detail, 32..=2048).suffix(" blocks");
    if labelled(ui, "Full detail up to", slider).changed() {
        load.detail = Some(detail);
    }
    ui.horizontal(|ui| {
        ui.label("Quality");
        for (quality, name, meaning) in [
            (Quality::Low, "low", "Baked light and fog"),
            (Quality::Medium, "medium", "Shadows, clouds, and water that mirrors the sky"),
            (Quality::High, "high", "Sharper shadows, and water that mirrors the shore"),
        ] {
            ui.radio_value(&mut load.quality, quality, name).on_hover_text(meaning);
        }
    });
    ui.checkbox(&mut settings.has_msaa, "Smooth edges (4× MSAA)");
}

fn memory(ui: &mut Ui, load: &mut Load, in_use: Geometry) {
    let mut is_capped = load.budget.is_some();
    if ui.checkbox(&mut is_capped, "Use no more than").changed() {
        load.budget = is_capped.then_some(FIRST_BUDGET);
    }
    let mut mebibytes = load.budget.unwrap_or(FIRST_BUDGET) / MEBIBYTE;
    if ui.add_enabled(is_capped, log_slider(&mut mebibytes, 4..=4096).suffix(" MiB")).changed() {
        load.budget = Some(mebibytes * MEBIBYTE);
    }
    ui.label("Store terrain as");
    for (geometry, name) in [
        (Geometry::Packed, "packed quads, the smallest"),
        (Geometry::Indexed, "indexed vertices, for any GPU"),
    ] {
        if ui.radio(in_use == geometry, name).clicked() && in_use != geometry {
            load.geometry = Some(geometry);
        }
    }
}

fn debug(ui: &mut Ui, settings: &mut Settings, geometry: Geometry) {
    ui.label("Colour terrain by");
    ui.radio_value(&mut settings.overlay, Overlay::None, "its textures");
    ui.add_enabled_ui(geometry == Geometry::Packed, |ui| {
        ui.radio_value(&mut settings.overlay, Overlay::Quads, "the outlines of merged faces")
            .on_disabled_hover_text("Only packed quads have them");
    });
    ui.radio_value(&mut settings.overlay, Overlay::ChunkBytes, "the memory that each chunk takes");
    if settings.overlay == Overlay::ChunkBytes {
        ui.horizontal(|ui| {
            HEAT.map(|(size, [r, g, b])| ui.colored_label(Color32::from_rgb(r, g, b), size))
        });
    }
    ui.radio_value(&mut settings.overlay, Overlay::Levels, "its level of detail");
    ui.checkbox(&mut settings.is_culling_frozen, "Keep drawing only what is seen from here");
}
