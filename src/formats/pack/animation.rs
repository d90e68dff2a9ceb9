//! A texture's `.mcmeta`, which cuts its image into frames and times them.

use glam::UVec2;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::formats::json::Scalar;
use crate::{
    Image,
    atlas::{Rect, SpriteSource, Timeline},
};

const TICK_SECONDS: f64 = 0.05;
/// Of the image, and of the list that orders them.
const MAX_FRAMES: usize = 4096;
/// Models lay their faces out on stills that are twice as tall as wide.
const LEAST_STRIP_FRAMES: usize = 3;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct TextureMeta {
    pub animation: Option<Animation>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object as the animation")]
pub(super) struct Animation {
    /// In ticks.
    frametime: Option<Scalar<f64>>,
    frames: Option<Vec<Frame>>,
    width: Option<Scalar<u32>>,
    height: Option<Scalar<u32>>,
    #[serde(default)]
    interpolate: Scalar<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a frame is neither a number nor an object with an index")]
enum Frame {
    Index(Scalar<i64>),
    Timed { index: Scalar<i64>, time: Option<Scalar<f64>> },
}

impl Animation {
    /// Frames lie in rows from the top. Texels that make no whole frame are left out.
    /// `sheet` is the file's image scaled down by `factor`.
    pub fn cut(&self, sheet: &Image, factor: u32) -> Result<SpriteSource, String> {
        let whole = sheet.extent();
        let scaled = |Scalar(side): Scalar<u32>| side.div_ceil(factor);
        let size = match [self.width, self.height].map(|side| side.map(scaled)) {
            [None, None] => UVec2::splat(whole.min_element()),
            [width, height] => UVec2::new(width.unwrap_or(whole.x), height.unwrap_or(whole.y)),
        };
        if size.min_element() == 0 || size.cmpgt(whole).any() {
            let (UVec2 { x, y }, [width, height]) = (size, sheet.size());
            return Err(format!("frames of {x}×{y} do not fit an image of {width}×{height}"));
        }
        let grid = whole / size;
        let count = grid.element_product();
        if self.frames.as_ref().map_or(0, Vec::len).max(count as usize) > MAX_FRAMES {
            return Err(format!("it has over {MAX_FRAMES} frames"));
        }
        let origin = |index| UVec2::new(index % grid.x, index / grid.x) * size;
        let frames = (0..count).map(|index| sheet.crop(Rect { origin: origin(index), size }));
        Ok(SpriteSource::new(frames.collect(), self.timeline(count)))
    }

    /// As in the game, a step is skipped if its frame does not exist or it takes no time.
    fn timeline(&self, count: u32) -> Timeline {
        let in_order: Vec<_> = (0..count).map(|index| Frame::Index(Scalar(index.into()))).collect();
        let listed = self.frames.as_ref().filter(|frames| !frames.is_empty());
        let steps = listed.unwrap_or(&in_order).iter().filter_map(|frame| {
            let (Scalar(index), time) = match *frame {
                Frame::Index(index) => (index, None),
                Frame::Timed { index, time } => (index, time),
            };
            let ticks = time.or(self.frametime).map_or(1.0, |Scalar(ticks)| ticks);
            let index = u32::try_from(index).ok()?;
            (index < count && ticks > 0.0).then_some((index, ticks * TICK_SECONDS))
        });
        Timeline::new(steps, self.interpolate.0)
    }
}

/// How many frames a `.mcmeta` would cut `image` into, and how many of those differ. `None` unless
/// it has the shape of an animation.
pub(super) fn frames_of_strip(image: &Image) -> Option<[u32; 2]> {
    let width = image.size()[0] as usize;
    let frames = image.rgba().chunks_exact(width.checked_pow(2)?.checked_mul(4)?);
    (LEAST_STRIP_FRAMES..=MAX_FRAMES)
        .contains(&frames.len())
        .then(|| [frames.len(), FxHashSet::from_iter(frames).len()].map(|count| count as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::json;

    #[test]
    fn a_frame_shows_for_its_own_time_or_else_the_common_one() {
        let text =
            br#"{"frametime": 2.5, "interpolate": true, "frames": [1, {"index": 0, "time": 4}]}"#;
        let timeline = json::parse::<Animation>(text).unwrap().timeline(2);
        assert_eq!(timeline, Timeline::new([(1, 0.125), (0, 0.2)], true));
    }
}
