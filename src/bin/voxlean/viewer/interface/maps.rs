//! Pictures of what is in video memory: each arena page, and the atlas.

use bytesize::ByteSize;
use egui::{Color32, ColorImage, Rect, Sense, TextureHandle, TextureOptions, Ui, vec2};
use voxlean::{Atlas, PageMap, Stage};

use super::colors::{AMBER, BLUE, GREEN, VIOLET};

const STRIP_HEIGHT: f32 = 7.0;
/// Of the copy of the atlas that is shown. A larger page is shown at a lower mip level.
const LARGEST_SIDE: u32 = 1024;
const KINDS: [(&str, Option<Stage>, Color32); 4] = [
    ("solid", Some(Stage::Solid), VIOLET),
    ("cutout", Some(Stage::Cutout), GREEN),
    ("translucent", Some(Stage::Translucent), BLUE),
    ("other", None, AMBER),
];

/// A strip for each page, with its ranges in the colours of their stages.
pub fn pages(ui: &mut Ui, pages: &[PageMap]) {
    ui.horizontal(|ui| KINDS.map(|(name, _, color)| ui.colored_label(color, name)));
    ui.spacing_mut().item_spacing.y = 2.0;
    for page in pages {
        let (strip, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::hover());
        if !ui.is_rect_visible(strip) {
            continue;
        }
        ui.painter().rect_filled(strip, 0, Color32::from_gray(45));
        let x = |offset: u64| strip.left() + strip.width() * offset as f32 / page.bytes as f32;
        for range in &page.ranges {
            let color =
                KINDS.iter().find(|kind| kind.1 == range.stage).map_or(AMBER, |kind| kind.2);
            let area = Rect::from_x_y_ranges(
                x(range.offset)..=x(range.offset + range.bytes),
                strip.y_range(),
            );
            ui.painter().rect_filled(area, 0, color);
        }
        response.on_hover_ui(|ui| {
            let used = ByteSize(page.ranges.iter().map(|range| range.bytes).sum());
            ui.label(format!(
                "{}: {used} of {} in {} ranges",
                page.label,
                ByteSize(page.bytes),
                page.ranges.len()
            ));
        });
    }
}

/// The interface's own copy of the atlas.
#[derive(Default)]
pub struct AtlasPicture {
    /// The address and the bytes of the atlas that it shows. One is never changed, only replaced.
    source: Option<(usize, u64)>,
    pages: Vec<TextureHandle>,
}

impl AtlasPicture {
    pub fn show(&mut self, ui: &mut Ui, atlas: &Atlas) {
        let [width, height] = atlas.page_size();
        let source = (std::ptr::from_ref(atlas).addr(), atlas.bytes());
        if self.source.replace(source) != Some(source) {
            let level =
                (0..atlas.level_count()).find(|level| width.max(height) >> level <= LARGEST_SIDE);
            let images = (0..atlas.page_count())
                .filter_map(|page| atlas.page(page, level.unwrap_or(atlas.level_count() - 1)));
            let load = |image: voxlean::Image| {
                let image = ColorImage::from_rgba_unmultiplied(
                    image.size().map(|side| side as usize),
                    image.rgba(),
                );
                ui.ctx().load_texture("atlas", image, TextureOptions::NEAREST)
            };
            self.pages = images.map(load).collect();
        }
        ui.label(format!(
            "{width}×{height}, {:.1}% filled, {}",
            atlas.occupancy() * 100.0,
            ByteSize(atlas.bytes())
        ));
        let scale = (ui.available_width() / width.max(1) as f32).min(2.0);
        for page in &self.pages {
            ui.image((page.id(), vec2(width as f32, height as f32) * scale));
        }
    }
}
