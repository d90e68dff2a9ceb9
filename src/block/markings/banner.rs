//! A banner's cloth: layers of patterns, each a mask in one dye.

use glam::{UVec2, Vec2};

use super::{PATTERNS, dye, fields};
use crate::{
    Image,
    block::{
        model::Face,
        state::{Properties, namespaced},
        textures::{Paint, Texture},
    },
};

/// The game draws no more.
const MAX_LAYERS: usize = 16;
/// Of a pattern's sheet, on which the cloth's front and back stand side by side.
const SHEET: u32 = 64;
const CLOTH: Vec2 = Vec2::new(20.0, 40.0);

/// The cloth of the banner of this name, if that starts with a dye.
pub(crate) fn cloth(banner: &str, properties: &Properties) -> Option<Texture> {
    let base = banner.rsplit(':').next()?.strip_suffix("_banner")?.trim_end_matches("_wall");
    let fields = Vec::from_iter([base, "base"].into_iter().chain(fields(properties, PATTERNS)));
    let layer = |[dye, pattern]: &[&str; 2]| {
        let mask = namespaced(pattern).replacen(':', ":entity/banner/", 1);
        Some((Texture::Named(mask.into()), dye::colors(dye)?[0]))
    };
    dye::colors(base)?;
    Some(Texture::Dyed(
        fields.as_chunks().0.iter().take(1 + MAX_LAYERS).filter_map(layer).collect(),
    ))
}

/// Shows the patterns, if there are any, on one side of the cloth.
pub(super) fn paint(face: &mut Face, is_back: bool, banner: &str, properties: &Properties) {
    let is_patterned = fields(properties, PATTERNS).next().is_some();
    let Some(texture) = cloth(banner, properties).filter(|_| is_patterned) else { return };
    let (middle, right) =
        (face.corners[0].midpoint(face.corners[2]), glam::Vec3::Y.cross(face.normal()));
    let origin = Vec2::new(if is_back { 22.0 } else { 1.0 }, 1.0);
    face.paint = Paint { texture, tinted: false };
    face.uvs = face.corners.map(|corner| {
        let far =
            Vec2::new(((corner - middle).dot(right) > 0.0).into(), (corner.y < middle.y).into());
        (origin + far * CLOTH) / SHEET as f32
    });
}

/// Our own drawing of the mask `texture`, for when no pack has one.
pub(in crate::block) fn built_in_pattern(texture: &str) -> Option<Image> {
    let name = texture.strip_prefix("minecraft:entity/banner/")?;
    cover(name, Vec2::ZERO)?;
    Some(Image::from_fn(UVec2::splat(SHEET), |at| {
        let texel = at.as_vec2() - 0.5;
        // The back is the front's mirror image.
        let on_cloth = Vec2::new(if texel.x > 20.5 { 41.0 - texel.x } else { texel.x }, texel.y);
        let alpha = cover(name, (on_cloth / CLOTH).clamp(Vec2::ZERO, Vec2::ONE)).unwrap_or(0.0);
        [230, 230, 230, (alpha * 255.0) as u8]
    }))
}

/// How much a pattern covers a point of the cloth, which is from 0 to 1 from its top left.
fn cover(pattern: &str, Vec2 { x, y }: Vec2) -> Option<f32> {
    // From the middle, in widths of the cloth.
    let (across, down) = ((x - 0.5).abs(), (y - 0.5) * 2.0);
    let (radius, teeth) = (across.hypot(down), 0.12 - ((x * 3.0).fract() - 0.5).abs() * 0.2);
    let edge = (0.5 - across).min(1.0 - down.abs());
    let spot = |at: [f32; 2], size: f32| (across - at[0]).abs().max((down - at[1]).abs()) < size;
    let is_covered = match pattern {
        "gradient" => return Some(1.0 - y),
        "gradient_up" => return Some(y),
        "base" => true,
        "square_bottom_left" => x < 0.5 && y > 2.0 / 3.0,
        "square_bottom_right" => x > 0.5 && y > 2.0 / 3.0,
        "square_top_left" => x < 0.5 && y < 1.0 / 3.0,
        "square_top_right" => x > 0.5 && y < 1.0 / 3.0,
        "stripe_bottom" => y > 2.0 / 3.0,
        "stripe_top" => y < 1.0 / 3.0,
        "stripe_left" => x < 1.0 / 3.0,
        "stripe_right" => x > 2.0 / 3.0,
        "stripe_center" => across < 1.0 / 6.0,
        "stripe_middle" => down.abs() < 0.2,
        "stripe_downright" => (x - y).abs() < 0.17,
        "stripe_downleft" => (1.0 - x - y).abs() < 0.17,
        "small_stripes" => (0.25..0.75).contains(&(x * 4.0).fract()),
        "cross" => (across - down.abs() / 2.0).abs() < 0.1,
        "straight_cross" => across.min(down.abs()) < 0.1,
        "triangle_bottom" => y > 0.6 + across * 0.8,
        "triangle_top" => y < 0.4 - across * 0.8,
        "triangles_bottom" => y > 1.0 - teeth,
        "triangles_top" => y < teeth,
        "diagonal_left" => x + y < 1.0,
        "diagonal_up_right" => x + y > 1.0,
        "diagonal_up_left" => y > x,
        "diagonal_right" => y < x,
        "half_vertical" => x < 0.5,
        "half_vertical_right" => x > 0.5,
        "half_horizontal" => y < 0.5,
        "half_horizontal_bottom" => y > 0.5,
        "circle" => radius < 0.26,
        "rhombus" => across / 0.4 + down.abs() / 0.65 < 1.0,
        "border" => edge < 0.1,
        "curly_border" => edge < 0.13 + 0.07 * ((x + 2.0 * y) * 19.0).sin(),
        "bricks" => (y * 10.0).fract() > 0.25 && (x * 4.0 + (y * 10.0).floor() / 2.0).fract() > 0.2,
        "creeper" | "skull" | "piglin" => {
            radius < 0.35 && !spot([0.14, -0.08], 0.07) && !spot([0.0, 0.16], 0.08)
        }
        "flower" => radius < 0.25 + 0.12 * (down.atan2(across) * 6.0).cos(),
        "globe" | "mojang" | "flow" | "guster" => radius < 0.38 && (radius * 8.0).fract() < 0.55,
        _ => return None,
    };
    Some(is_covered.into())
}
