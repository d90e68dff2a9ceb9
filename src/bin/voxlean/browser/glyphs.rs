//! The interface's text in the browser's own font, which has every script and costs no download.

use egui::{
    ColorImage,
    epaint::text::{GlyphBitmap, GlyphRasterizer, RasterizedGlyph},
    vec2,
};

use super::js;

pub fn install_fonts(context: &egui::Context) {
    context.add_glyph_rasterizer(GlyphRasterizer::new("browser", |wanted| {
        let glyph = js::draw_glyph(wanted.cluster, wanted.font_size_px, wanted.subpixel_offset_px);
        let image =
            ColorImage::from_rgba_unmultiplied([glyph.width(), glyph.height()], &glyph.rgba());
        let bitmap =
            GlyphBitmap { image, offset_px: vec2(glyph.left(), glyph.top()), is_color: false };
        Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
    }));
}
