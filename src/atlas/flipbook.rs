//! An animated image, as a host gives it.

use super::{Image, SpriteSource, Timeline};
use crate::{Error, Result};

/// Images that show in turn, for ever, by [`Mood::clock`](crate::Mood::clock). One [`Image`] converts into it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flipbook {
    frames: Vec<Image>,
    timeline: Timeline,
}

impl Flipbook {
    /// Each of `frames` shows for `seconds`. If it `blends`, it fades into the next meanwhile.
    ///
    /// # Errors
    /// Unless there are from 1 to 1,024 frames of one size, and `seconds` is above zero.
    pub fn new(
        frames: impl IntoIterator<Item = Image>,
        seconds: f32,
        blends: bool,
    ) -> Result<Self> {
        let frames = Vec::from_iter(frames.into_iter().take(1025));
        let are_alike = frames.iter().all(|frame| frame.size() == frames[0].size());
        if !((1..=1024).contains(&frames.len()) && are_alike && seconds > 0.0) {
            return Err(Error::invalid(
                "a flipbook has from 1 to 1,024 frames of one size, and each shows for more than 0 seconds",
            ));
        }
        let steps = (0..frames.len() as u32).map(|frame| (frame, seconds.into()));
        Ok(Self { frames, timeline: Timeline::new(steps, blends) })
    }

    pub(crate) fn source(&self) -> SpriteSource {
        SpriteSource::new(self.frames.clone(), self.timeline.clone())
    }
}

impl From<Image> for Flipbook {
    fn from(image: Image) -> Self {
        Self { frames: vec![image], timeline: Timeline::default() }
    }
}
