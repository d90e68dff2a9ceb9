//! Every bit that `shaders/entity.wgsl` reads. Both of its tables are texels of four words.
//!
//! ```text
//! record   x, y, z in 1/4096 of a block, wrapping; start of the clip in milliseconds, wrapping
//!          turn; | 31..16: skin's sprite | 15..0: clip's row |;
//!          | 31..11: extras' texel | 10: has poses | 9: has fade | 8: has style | 7..4: block light | 3..0: sky |
//! extras   those that the record names, in this order:
//!   style  tint; the clip's period in milliseconds, or 0 for its own; 0; 0
//!   fade   one for each, the oldest first: | 31: is the last | 30..27: shift | 26..16: milliseconds
//!          before that shift | 15..0: the former clip's row |; its start; its period; when the fade begins
//!   pose   a key for each posed bone, flagged if it is the last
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

use glam::{DVec3, Quat, Vec3};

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

const STEPS_A_BLOCK: f64 = 4096.0;
const NO_PARENT: u32 = 255;

/// Differences of these are exact within half a million blocks, anywhere in the world.
pub(crate) fn position_words(position: DVec3) -> [u32; 3] {
    (position * STEPS_A_BLOCK).round().to_array().map(|steps| steps as i64 as u32)
}

pub(crate) fn clock_word(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as i64 as u32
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

pub(super) fn style([r, g, b]: [u8; 3], play: Play) -> Texel {
    [u32::from_le_bytes([r, g, b, 0]), play.period, 0, 0]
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

pub(super) fn key(rotation: Quat, scale: f32, offset: Vec3, bone: u8, is_flagged: bool) -> Texel {
    let steps = ((offset + MAX_OFFSET) * STEPS_A_BLOCK as f32).round().as_uvec3();
    let ([x, y, z], [low, high]) =
        (steps.to_array().map(|steps| steps.min((1 << 18) - 1)), turn(rotation, scale));
    [
        low,
        high,
        z << 18 | x,
        u32::from(bone) << 24 | u32::from(is_flagged) << 23 | z >> 14 << 18 | y,
    ]
}

pub(super) fn floats(vector: Vec3) -> Texel {
    vector.extend(0.0).to_array().map(f32::to_bits)
}

/// The modified Rodrigues parameters are as fine everywhere, and decode without a branch.
fn turn(rotation: Quat, scale: f32) -> [u32; 2] {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let parameters = rotation.xyz() / (1.0 + rotation.w);
    let [x, y, z] = (parameters * 32767.0 + 32768.0).round().as_uvec3().to_array();
    let scale = u32::from((scale.log2() * 2048.0 + 32768.0).round() as u16);
    [y << 16 | x, scale << 16 | z]
}
