//! The animated patterns.

use crate::block::paint::color::Color;
use crate::block::paint::{canvas::Canvas, tile::SIZE};

/// Ripples of about `width` by `height` texels, drifting down `speed` texels a frame.
pub fn liquid(canvas: &mut Canvas, [trough, crest]: [Color; 2], [width, height, speed]: [i32; 3]) {
    let swell = canvas.noise([width, height]);
    let ripple = canvas.noise([width / 2, height / 2]);
    let drift = canvas.frame * speed;
    canvas.fill(|x, y| {
        let level = 0.75 * swell.at(x + y / 2 * 2, y - drift) + 0.6 * ripple.at(x, y - drift);
        // Squaring one side keeps troughs broad and calm and crests thin.
        trough.toward(crest, level * (1.0 + 0.5 * level) - 0.25)
    });
}

/// Tongues of fire rising to about `height` texels.
pub fn flames(canvas: &mut Canvas, [tip, core]: [Color; 2], [height]: [i32; 1]) {
    let tongues = canvas.noise([2, 8]);
    let flicker = canvas.noise([1, 2]);
    let rise = canvas.frame;
    canvas.overlay(|x, y| {
        let fuel = 1.0 - (SIZE - y) as f32 / height as f32;
        let heat = fuel + 0.45 * tongues.at(x, y + rise) + 0.15 * flicker.at(x, y + rise);
        (heat > 0.1).then(|| tip.toward(core, 2.2 * heat - 1.2))
    });
}
