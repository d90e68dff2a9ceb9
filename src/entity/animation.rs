//! How an entity gets from one clip or speed to the next without a jump.

use super::{
    ModelId, Playback,
    ids::belongs,
    layout::{self, MAX_FADES, Texel},
    library::Library,
};
use crate::{Error, Result};

impl Playback {
    pub(super) fn check(&self, model: ModelId, library: &Library) -> Result<()> {
        if !(self.start.is_finite()
            && (self.speed == 0.0 || (0.001..=1000.0).contains(&self.speed)))
        {
            return Err(Error::invalid(
                "a clip's start must be finite, and its speed 0 or from 0.001 to 1,000",
            ));
        }
        let exists = (self.clip.index as usize) < library.model(model)?.clips.len();
        belongs("clip", self.clip.model == model && exists)
    }
}

/// How an entity's animation differs from simply playing what it was last given.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Transition {
    /// Seconds that are added to the playback's start.
    delay: f64,
    /// The oldest first. Each leads to the next one's `from`, and the last to the playback.
    fades: Vec<Fade>,
}

#[derive(Clone, Copy, PartialEq)]
struct Fade {
    from: Option<Playback>,
    /// `None` until the next frame says what time it is.
    begin: Option<f64>,
    seconds: f32,
}

/// A clip over a bone and its children, in place of the entity's own.
#[derive(Clone, PartialEq)]
pub(super) struct Layer {
    pub playback: Playback,
    /// It has no fades.
    pub transition: Transition,
}

impl Layer {
    pub fn timed(&self) -> Option<Playback> {
        self.transition.timed(Some(self.playback))
    }
}

/// A colour that covers an entity, and fades.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flash {
    pub color: [u8; 3],
    /// `None` until the next frame says what time it is.
    pub begin: Option<f64>,
    pub seconds: f32,
}

impl Flash {
    pub fn is_over(&self, clock: f64) -> bool {
        self.begin.is_some_and(|begin| !(begin..begin + f64::from(self.seconds)).contains(&clock))
    }
}

impl Transition {
    /// `playback` as it is really timed.
    pub fn timed(&self, playback: Option<Playback>) -> Option<Playback> {
        playback.map(|playback| playback.starting_at(playback.start + self.delay))
    }

    pub fn is_fading(&self) -> bool {
        !self.fades.is_empty()
    }

    /// Goes from `former` to `next` at once. `clock` is that of the last frame, if there was one.
    pub fn cut(
        &mut self,
        [former, next]: [Option<Playback>; 2],
        clock: Option<f64>,
        library: &Library,
    ) {
        self.fades.clear();
        self.retime([former, next], clock, library);
    }

    /// Blends from whatever shows now, even if that is a blend.
    pub fn fade(
        &mut self,
        (former, next, seconds): (Option<Playback>, Playback, f32),
        clock: Option<f64>,
        library: &Library,
    ) {
        let from = self.timed(former);
        if !self.retime([former, Some(next)], clock, library) {
            self.fades.drain(..usize::from(self.fades.len() == MAX_FADES));
            self.fades.push(Fade { from, begin: next.given_start(), seconds });
        }
    }

    /// Whether [`advance`](Self::advance) would change anything.
    pub fn is_due(&self, clock: f64) -> bool {
        self.fades.iter().any(|fade| fade.begin.is_none() || fade.is_over(clock))
    }

    /// Begins the fades that wait for a frame, and ends those that are over.
    pub fn advance(&mut self, playback: Option<Playback>, clock: f64, library: &Library) {
        // A clip that plays once would otherwise be over before it has shown.
        if self.fades.last().is_some_and(|fade| fade.begin.is_none())
            && let Some(playback) = playback.filter(|&playback| !library.timing(playback).repeats)
        {
            self.delay = playback.time(clock);
        }
        self.fades.iter_mut().for_each(|fade| _ = fade.begin.get_or_insert(clock));
        let over = self.fades.iter().rposition(|fade| fade.is_over(clock));
        self.fades.drain(..over.map_or(0, |last| last + 1));
    }

    pub fn texels(&self, model: ModelId, library: &Library) -> impl Iterator<Item = Texel> {
        (1..).zip(&self.fades).map(move |(count, &Fade { from, begin, seconds })| {
            let is_last = count == self.fades.len();
            layout::fade(library.play(model, from), begin.unwrap_or_default(), seconds, is_last)
        })
    }

    /// What each fade starts from and how far it has got, the oldest first.
    pub fn shares(&self, clock: f64) -> impl Iterator<Item = (Option<Playback>, f32)> {
        self.fades.iter().map(move |&Fade { from, begin, seconds }| {
            let elapsed = begin.map_or(0.0, |begin| clock - begin) as f32;
            (from, (elapsed / seconds.max(0.001)).clamp(0.0, 1.0))
        })
    }

    /// If `next` is `former` but for its speed, has it go on from where that is, and returns true.
    fn retime(
        &mut self,
        playbacks: [Option<Playback>; 2],
        clock: Option<f64>,
        library: &Library,
    ) -> bool {
        let delay = std::mem::take(&mut self.delay);
        let [Some(former), Some(next)] = playbacks else { return false };
        if (former.clip, former.start) != (next.clip, next.start) {
            return false;
        }
        self.delay = delay;
        if let Some(clock) = clock.filter(|_| former.speed != next.speed) {
            let [before, after] = [former, next].map(|playback| library.timing(playback));
            let laps = (former.time(clock) - former.start - delay) / before.seconds;
            let progress = if before.repeats { laps.rem_euclid(1.0) } else { laps.min(1.0) };
            if progress >= 0.0 || former.speed == 0.0 || next.speed == 0.0 {
                self.delay = next.time(clock) - progress * after.seconds - next.start;
            }
        }
        true
    }
}

impl Fade {
    fn is_over(&self, clock: f64) -> bool {
        self.begin.is_some_and(|begin| clock >= begin + f64::from(self.seconds))
    }
}
