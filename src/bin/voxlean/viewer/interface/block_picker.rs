//! The list of blocks to choose from, with their icons.

use std::{collections::HashMap, time::Duration};

use egui::{Button, ColorImage, ScrollArea, TextureHandle, Ui, load::SizedTexture, vec2};
use voxlean::Blocks;
use web_time::Instant;

const ICON_POINTS: f32 = 32.0;
const CELL: egui::Vec2 = vec2(230.0, 36.0);
const HEIGHT: f32 = 320.0;
/// What one frame spends on new icons. The others follow in the next.
const ICON_TIME: Duration = Duration::from_millis(8);

pub struct BlockPicker {
    names: Vec<String>,
    /// Of the names that have been in view.
    icons: HashMap<String, TextureHandle>,
}

impl BlockPicker {
    pub fn new(blocks: &Blocks) -> Self {
        let short = |name: String| name.trim_start_matches("minecraft:").to_owned();
        Self { names: blocks.names().into_iter().map(short).collect(), icons: HashMap::new() }
    }

    /// Lists what matches `text`. If that `is_entered`, it takes a state as it is typed, or else
    /// the best match.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        blocks: &Blocks,
        text: &str,
        is_entered: bool,
    ) -> Option<String> {
        let wanted = text.trim().to_lowercase().replace(' ', "_");
        let wanted = wanted.trim_start_matches("minecraft:");
        let mut matches = Vec::from_iter(
            self.names.iter().map(|name| &**name).filter(|own| own.contains(wanted)),
        );
        matches.sort_by_key(|name| (*name != wanted, !name.starts_with(wanted)));
        let entered =
            if wanted.contains('[') { Some(text.trim()) } else { matches.first().copied() };
        let mut chosen = entered.filter(|_| is_entered);

        let columns = if ui.ctx().viewport_rect().width() < 2.2 * CELL.x { 1 } else { 2 };
        let (start, rows) = (Instant::now(), Vec::from_iter(matches.chunks(columns)));
        let mut cell = |ui: &mut Ui, name: &str| {
            if !self.icons.contains_key(name) && start.elapsed() < ICON_TIME {
                self.icons.extend(icon(ui, blocks, name).map(|icon| (name.to_owned(), icon)));
            }
            let (label, size) = (voxlean::printable(&name), egui::Vec2::splat(ICON_POINTS));
            let button = match self.icons.get(name) {
                Some(icon) => Button::image_and_text(SizedTexture::new(icon, size), label),
                None => Button::new(label),
            };
            let button = button.right_text("").truncate().frame_when_inactive(false);
            ui.add_sized(CELL, button.selected(entered == Some(name) && !wanted.is_empty()))
        };
        ui.set_width((CELL.x + ui.spacing().item_spacing.x) * columns as f32);
        let list = ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT);
        list.auto_shrink(false).show_rows(ui, CELL.y, rows.len(), |ui, in_view| {
            for row in &rows[in_view] {
                ui.horizontal(|ui| {
                    for &name in *row {
                        if cell(ui, name).clicked() {
                            chosen = Some(name);
                        }
                    }
                });
            }
        });
        chosen.map(str::to_owned)
    }
}

fn icon(ui: &Ui, blocks: &Blocks, name: &str) -> Option<TextureHandle> {
    let side = (ICON_POINTS * ui.ctx().pixels_per_point()).round() as u32;
    let icon = blocks.icon(blocks.state(name).ok()?, side);
    let image =
        ColorImage::from_rgba_unmultiplied(icon.size().map(|own| own as usize), icon.rgba());
    Some(ui.ctx().load_texture(name, image, Default::default()))
}
