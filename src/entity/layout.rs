//! Every bit that `shaders/entity.wgsl` reads. Both of its tables are texels of four words.
//!
//! ```text
//! record   x, y, z in 1/4096 of a block, wrapping; start of the clip in milliseconds, wrapping
//!          turn; | 31..16: skin's sprite | 15..0: clip's row |;
//!          | 31..11: extras' texel | 10: has poses | 9: has fade | 8: has style | 7..4: block light | 3..0: sky |
//! extras   those that the record names, in this order:
//!   style  | 31..24: low byte of a flash's milliseconds | 23..0: tint |; the clip's period in
//!          milliseconds, or 0 for its own, or all ones if paused; | 31..24: their high byte |
//!          23..0: the flash's colour |; when the flash begins
//!   fade   one for each, the oldest first: | 31: is the last | 30..27: shift | 26..16: milliseconds
//!          before that shift | 15..0: the former clip's row |; its start; its period; when the fade begins
//!   pose   a layer for each bone under one, then a key for each posed bone. The last is flagged
//!   layer  the clip's row; its start; its period; | 31..24: bone | 23: flag | 22: 1 |
//!
//! clip     length in milliseconds; whether it repeats; 0; 0. Then a joint for each bone, then keys
//! joint    pivot as three f32; | 31..13: first key, from the clip's start | 12: has scales |
//!          11..8: 0 for one key, or else 1 + log₂ of the spans between its keys | 7..0: parent |
//! key      turn; | 31..18: z's low bits | 17..0: x |; | 31..24: bone | 23: flag | 21..18: z | 17..0: y |
//!          A clip's key is flagged if it holds until the next. Its scale follows as three f32.
//!
//! turn     two words: three 16-bit Rodrigues parameters, then 16 bits of log₂ of a scale
//! batch    | 31..3: the row of eight records | 2..0: how many of them are in use, less one |
//! ```

use glam::{DVec3, Quat, UVec3, Vec3, Vec4};

use super::geometry::Pose;

pub(super) type Texel = [u32; 4];

/// The texels that records and clips are addressed in.
pub(super) const ROW: u32 = 16;
pub(super) const RECORD_TEXELS: u32 = 2;
pub(crate) const RECORDS_A_BATCH: u32 = ROW / RECORD_TEXELS;
pub(super) const MAX_RECORD_TEXELS: u32 = 1 << 21;
pub(super) const MAX_CLIP_TEXELS: u32 = ROW << 16;
pub(super) const MAX_TEXELS_A_CLIP: usize = 1 << 19;
/// At once, for one entity; the shader has the same number.
pub(super) const MAX_FADES: usize = 8;
/// In blocks, along each axis.
pub(super) const MAX_OFFSET: f32 = 32.0;

/// As a period: the clip keeps its own, and its clock stands at zero.
pub(super) const PAUSED: u32 = u32::MAX;
pub(super) const MAX_FLASH_SECONDS: f32 = 60.0;

const KEY_FLAG: u32 = 1 << 23;
const LAYER_FLAG: u32 = 1 << 22;
const STEPS_A_BLOCK: f64 = 4096.0;
const NO_PARENT: u32 = 255;

/// Differences of these are exact within half a million blocks, anywhere in the world.
pub(crate) fn position_words(position: DVec3) -> [u32; 3] {
    let steps = position * STEPS_A_BLOCK;
    [rounded(steps.x), rounded(steps.y), rounded(steps.z)].map(|steps| steps as u32)
}

pub(crate) fn clock_word(seconds: f64) -> u32 {
    rounded(seconds * 1000.0) as u32
}

/// As `number.round() as i64`, which is a call into libm on plain x86-64.
fn rounded(number: f64) -> i64 {
    (number + 0.5_f64.next_down().copysign(number)) as i64
}

pub(crate) fn batch_entry(first_texel: u32, records: u32) -> u32 {
    (first_texel / ROW) << 3 | (records - 1)
}

/// A clip as one entity plays it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Play {
    pub first_texel: u32,
    pub start: u32,
    /// Zero for the clip's own.
    pub period: u32,
}

pub(super) struct Record {
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: f32,
    pub sprite: u16,
    pub play: Play,
    pub light: [u8; 2],
    pub extras_texel: u32,
    /// Whether there is a style, a fade and any pose.
    pub has_extras: [bool; 3],
}

impl Record {
    pub fn texels(&self) -> [Texel; RECORD_TEXELS as usize] {
        let ([x, y, z], [low, high]) =
            (position_words(self.position), turn(self.rotation, self.scale));
        let ([sky, block], [style, fade, poses]) =
            (self.light.map(u32::from), self.has_extras.map(u32::from));
        let ids = u32::from(self.sprite) << 16 | (self.play.first_texel / ROW);
        let rest =
            self.extras_texel << 11 | poses << 10 | fade << 9 | style << 8 | block << 4 | sky;
        [[x, y, z, self.play.start], [low, high, ids, rest]]
    }
}

/// Changes the position and the rotation in a record's `texels`, and nothing else.
#[inline]
pub(super) fn moved(texels: [Texel; 2], position: DVec3, rotation: Quat) -> [Texel; 2] {
    let [[.., start], [_, high, ids, rest]] = texels;
    let ([x, y, z], [i, j, k]) = (position_words(position), rodrigues(rotation));
    [[x, y, z, start], [j << 16 | i, high & !0xffff | k, ids, rest]]
}

/// `flash` is its colour, when it begins and its seconds.
pub(super) fn style(tint: [u8; 3], play: Play, flash: Option<([u8; 3], f64, f32)>) -> Texel {
    let (color, begin, seconds) = flash.unwrap_or_default();
    let [low, high, ..] = clock_word(seconds.into()).to_le_bytes();
    let word = |[r, g, b]: [u8; 3], top| u32::from_le_bytes([r, g, b, top]);
    [word(tint, low), play.period, word(color, high), clock_word(begin)]
}

pub(super) fn layer(play: Play, bone: u8) -> Texel {
    [play.first_texel / ROW, play.start, play.period, u32::from(bone) << 24 | LAYER_FLAG]
}

pub(super) fn flagged([x, y, z, w]: Texel) -> Texel {
    [x, y, z, w | KEY_FLAG]
}

/// A length of over two seconds is rounded down, by less than a thousandth.
pub(super) fn fade(former: Play, begin: f64, seconds: f32, is_last: bool) -> Texel {
    let length = clock_word(seconds.into()).max(1);
    let shift = length.ilog2().saturating_sub(10);
    let word = u32::from(is_last) << 31 | shift << 27 | length >> shift << 16;
    [word | (former.first_texel / ROW), former.start, former.period, clock_word(begin)]
}

pub(super) fn clip(seconds: f32, repeats: bool) -> Texel {
    [clock_word(seconds.into()).max(1), repeats.into(), 0, 0]
}

/// `keys` is 1, or one more than a power of two.
pub(super) fn joint(
    pivot: Vec3,
    parent: Option<usize>,
    first_key: usize,
    keys: usize,
    has_scales: bool,
) -> Texel {
    let [x, y, z, _] = floats(pivot);
    let spans = (keys - 1).checked_ilog2().map_or(0, |log| log + 1);
    let parent = parent.map_or(NO_PARENT, |parent| parent as u32);
    [x, y, z, (first_key as u32) << 13 | u32::from(has_scales) << 12 | spans << 8 | parent]
}

pub(super) fn key(rotation: Quat, scale: f32, offset: Vec3, bone: u8) -> Texel {
    let steps = ((offset + MAX_OFFSET) * STEPS_A_BLOCK as f32).round().as_uvec3();
    let ([x, y, z], [low, high]) =
        (steps.to_array().map(|steps| steps.min((1 << 18) - 1)), turn(rotation, scale));
    [low, high, z << 18 | x, u32::from(bone) << 24 | z >> 14 << 18 | y]
}

/// A bone's pose in `clips` at `clock`, as `sample_joint` in the shader finds it.
pub(super) fn sample(clips: &[Texel], play: Play, bone: usize, clock: u32) -> Pose {
    let clip = &clips[play.first_texel as usize..];
    let ([length, repeats, ..], [.., joint]) = (clip[0], clip[1 + bone]);
    let period = i64::from(if matches!(play.period, 0 | PAUSED) { length } else { play.period });
    let now = if play.period == PAUSED { 0 } else { clock };
    let elapsed = i64::from(now.wrapping_sub(play.start).cast_signed());
    let elapsed = if repeats != 0 { elapsed.rem_euclid(period) } else { elapsed.clamp(0, period) };

    let (spans, has_scales) = (1_usize << (joint >> 8 & 15) >> 1, joint >> 12 & 1 != 0);
    let place = elapsed as f32 / period as f32 * spans as f32;
    let address = |key: usize| (joint >> 13) as usize + key * (1 + usize::from(has_scales));
    let pose_at = |key: usize| {
        let [low, high, x, y] = clip[address(key)];
        let parameters =
            (UVec3::new(low & 0xffff, low >> 16, high & 0xffff).as_vec3() - 32768.0) / 32767.0;
        let factor = 2.0 / (1.0 + parameters.length_squared());
        let steps = UVec3::new(x & 0x3ffff, y & 0x3ffff, x >> 18 | (y >> 18 & 15) << 14);
        let scale =
            has_scales.then(|| Vec3::from_slice(&clip[address(key) + 1].map(f32::from_bits)));
        Pose {
            rotation: Quat::from_vec4((parameters * factor).extend(factor - 1.0)),
            offset: steps.as_vec3() / STEPS_A_BLOCK as f32 - MAX_OFFSET,
            scale: scale.unwrap_or(Vec3::ONE),
        }
    };
    let key = place as usize;
    let holds = key == spans || clip[address(key)][3] & KEY_FLAG != 0;
    if holds { pose_at(key) } else { pose_at(key).towards(pose_at(key + 1), place.fract()) }
}

pub(super) fn floats(vector: Vec3) -> Texel {
    vector.extend(0.0).to_array().map(f32::to_bits)
}

fn turn(rotation: Quat, scale: f32) -> [u32; 2] {
    let [x, y, z] = rodrigues(rotation);
    let scale = rounded((scale.log2() * 2048.0 + 32768.0).into()).clamp(0, 0xffff) as u32;
    [y << 16 | x, scale << 16 | z]
}

/// The modified Rodrigues parameters are as fine everywhere, and decode without a branch.
fn rodrigues(rotation: Quat) -> [u32; 3] {
    /// Floats from this one up to its double are the whole numbers, in the order of their bits.
    const WHOLE: f32 = (1 << 23) as f32;
    let (rotation, one) = (Vec4::from(rotation), if rotation.w < 0.0 { -1.0 } else { 1.0 });
    let steps = rotation / (one + rotation.w) * 32767.0 + 32768.0;
    // The sum takes a tie to the even side, where rounding takes it up.
    let sum = steps + WHOLE;
    let sum = Vec4::select((steps - (sum - WHOLE)).cmpeq(Vec4::splat(0.5)), sum + 1.0, sum);
    [sum.x, sum.y, sum.z].map(|sum| sum.to_bits() & 0xffff)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]

        #[test]
        fn quick_rounding_is_exact(halves in -1_i64 << 44..1 << 44, nudge in -1_i64..=1, scale in 0..44) {
            let tie = (halves >> scale) as f64 / 2.0;
            let number = f64::from_bits(tie.to_bits().saturating_add_signed(nudge));
            prop_assert_eq!(rounded(number), number.round() as i64);
        }

        #[test]
        fn parameters_are_rounded_to_the_nearest(parts in prop::array::uniform4(-1.0..1.0_f32)) {
            let rotation = Quat::from_array(parts).normalize();
            let upright = if rotation.w < 0.0 { -rotation } else { rotation };
            let steps = upright.xyz() / (1.0 + upright.w) * 32767.0 + 32768.0;
            prop_assert_eq!(rodrigues(rotation), steps.round().as_uvec3().to_array());
        }
    }
}
