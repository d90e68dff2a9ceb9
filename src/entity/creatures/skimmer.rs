//! A crested glider, with jointed wings and two streamers for a tail.

use super::{
    anatomy::{Anatomy, Palette, Part, Pigment, Pigment::*, Spot},
    motion::Wave,
};
use crate::{Bone, Channel, Clip, Direction::*, Model};

const LEG: f32 = 5.0;
const PALETTES: [Palette; 3] = [
    Palette { coat: 0xff9a2e, belly: 0xfff0c4, marking: 0x5b2f86, trim: 0x3f3a52 },
    Palette { coat: 0x22b5c4, belly: 0xfff0c9, marking: 0x27408f, trim: 0xff8a3a },
    Palette { coat: 0xf58fb0, belly: 0xfff1ee, marking: 0x8c2f6b, trim: 0xffd35c },
];

pub(super) fn model() -> Model {
    let on = |parent, name, pivot| Bone::new(name).parent(parent).pivot(pivot);
    Anatomy::new("skimmer")
        .bone(
            Bone::new("body").pivot([0.0, 7.0, 0.0]),
            &[Part([-3.0, 4.0, -5.0], [6, 6, 11], breast)],
        )
        .bone(
            on("body", "head", [0.0, 10.0, -4.0]),
            &[
                Part([-2.5, 9.0, -8.0], [5, 5, 5], face),
                Part([-1.0, 10.0, -13.0], [2, 2, 5], |_| Trim),
            ],
        )
        .bone(
            on("head", "crest", [0.0, 13.0, -6.0]).rotation([-35.0, 0.0, 0.0]),
            &[Part([-0.5, 12.5, -6.5], [1, 2, 7], |_| Marking)],
        )
        .pair(on("body", "wing", [3.0, 9.5, -3.0]), &[Part([3.0, 9.0, -4.0], [7, 1, 7], feathers)])
        .pair(
            on("wing", "wingtip", [10.0, 9.5, -3.0]),
            &[Part([10.0, 9.0, -4.0], [9, 1, 5], feathers)],
        )
        .pair(
            on("body", "streamer", [1.5, 8.5, 5.0]).rotation([-8.0, 10.0, 0.0]),
            &[Part([0.5, 8.0, 5.0], [2, 1, 12], |spot| if spot.z > 13.0 { Marking } else { Coat })],
        )
        .pair(
            on("body", "leg", [1.5, LEG, 0.5]),
            &[
                Part([1.0, 1.0, 0.0], [1, 4, 1], |_| Trim),
                Part([0.5, 0.0, -2.0], [2, 1, 3], |_| Trim),
            ],
        )
        .dressed(&PALETTES)
        .clip(idle())
        .clip(walk())
        .clip(fly())
}

fn breast(spot: Spot) -> Pigment {
    if spot.y < 6.5 - spot.z / 2.5 { Belly } else { Coat }
}

fn face(spot: Spot) -> Pigment {
    match (spot.side, -spot.z as u8, spot.y as u8) {
        (East | West, 6, 12) => Glint,
        (East | West, 6..=7, 11..=12) => Pupil,
        (North, _, 11..=12) if spot.out > 1.5 => Pupil,
        (_, _, 13..) => Marking,
        (_, _, ..=10) => Belly,
        _ => Coat,
    }
}

fn feathers(spot: Spot) -> Pigment {
    let trailing_edge = if spot.out < 10.0 { 1.0 } else { -1.0 } + (spot.out % 2.0).floor();
    match spot.side {
        _ if spot.out > 16.0 || spot.z > trailing_edge => Marking,
        Down => Belly,
        _ => Coat,
    }
}

/// Lays the wings back along the flanks.
fn folded(clip: Clip) -> Clip {
    clip.swaying_both("wing", Wave::of([2.0, 0.0, 0.0]).about([80.0, -78.0, 0.0]))
        .swaying_both("wingtip", Wave::of([0.0; 3]).about([0.0, -8.0, 0.0]))
        .curve("right_wingtip", Channel::Position, |_| [-4.0, 0.3, 0.0])
        .curve("left_wingtip", Channel::Position, |_| [4.0, 0.3, 0.0])
}

fn idle() -> Clip {
    folded(Clip::new("idle", 3.0))
        .swaying("head", Wave::of([0.0, 40.0, 10.0]))
        .swaying("crest", Wave::of([12.0, 0.0, 0.0]).beats(2))
        .swaying_both("streamer", Wave::of([5.0, 3.0, 0.0]).beats(2))
}

fn walk() -> Clip {
    folded(Clip::new("walk", 0.6))
        .striding("leg", LEG, 0.0)
        .waving("head", Channel::Position, Wave::of([0.0, 0.0, 0.8]).beats(2))
        .swaying_both("streamer", Wave::of([5.0, 0.0, 0.0]).beats(2))
}

/// High enough that the wings clear the ground.
fn fly() -> Clip {
    Clip::new("fly", 0.9)
        .waving("body", Channel::Position, Wave::of([0.0, -1.2, 0.0]).about([0.0, 10.0, 0.0]))
        .waving("head", Channel::Position, Wave::of([0.0, 0.6, 0.0]).about([0.0, -2.0, -1.5]))
        .swaying_both("wing", Wave::of([0.0, 0.0, 36.0]).about([0.0, 0.0, 8.0]))
        .swaying_both("wingtip", Wave::of([0.0, 0.0, 28.0]).lagging(0.18))
        .swaying_both("streamer", Wave::of([9.0, 0.0, 0.0]).lagging(0.35))
        .swaying_both("leg", Wave::of([0.0; 3]).about([-80.0, 0.0, 0.0]))
}
