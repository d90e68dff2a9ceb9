//! A toadstool that waddles on two legs, with a sprout on its cap.

use super::{
    anatomy::{Anatomy, Palette, Part, Pigment, Pigment::*, Spot},
    motion::Wave,
};
use crate::{Bone, Clip, Direction::*, Model};

const LEG: f32 = 6.0;
const PALETTES: [Palette; 3] = [
    Palette { coat: 0xe8492f, belly: 0xf6e7c8, marking: 0xfff8e6, trim: 0x8a5a3a },
    Palette { coat: 0x7a5ae0, belly: 0xe6e4f4, marking: 0x9ff3ea, trim: 0x4a4070 },
    Palette { coat: 0xf7b526, belly: 0xfaeed2, marking: 0xb5541c, trim: 0x7a4a26 },
];

pub(super) fn model() -> Model {
    let limb = |name, pivot| Bone::new(name).parent("body").pivot(pivot);
    Anatomy::new("capling")
        .bone(Bone::new("body").pivot([0.0, LEG, 0.0]), &[Part([-4.5, 5.0, -3.5], [9, 6, 7], stem)])
        .bone(limb("head", [0.0, 11.0, 0.0]), &[Part([-4.0, 11.0, -3.0], [8, 7, 6], face)])
        .bone(
            Bone::new("cap").parent("head").pivot([0.0, 18.0, 0.0]).rotation([10.0, 0.0, 0.0]),
            &[
                Part([-9.0, 17.5, -9.0], [18, 3, 18], cap),
                Part([-7.0, 20.5, -7.0], [14, 3, 14], cap),
                Part([-4.0, 23.5, -4.0], [8, 1, 8], cap),
            ],
        )
        .bone(
            Bone::new("sprout").parent("cap").pivot([2.5, 24.0, 1.5]).rotation([0.0, 0.0, -15.0]),
            &[
                Part([2.0, 24.0, 1.0], [1, 3, 1], |_| Belly),
                Part([0.5, 27.0, -0.5], [4, 2, 4], |_| Coat),
            ],
        )
        .pair(
            limb("arm", [4.5, 10.5, 0.0]).rotation([0.0, 0.0, 25.0]),
            &[Part([3.5, 5.5, -1.0], [2, 5, 2], |spot| if spot.y < 7.0 { Trim } else { Belly })],
        )
        .pair(
            limb("leg", [2.5, LEG, 0.0]),
            &[
                Part([1.5, 2.0, -1.0], [2, 4, 2], |_| Belly),
                Part([1.0, 0.0, -3.0], [3, 2, 5], |_| Trim),
            ],
        )
        .dressed(&PALETTES)
        .clip(idle())
        .clip(walk())
}

fn stem(spot: Spot) -> Pigment {
    let collar = if spot.side == North && spot.out < 1.0 { 8.0 } else { 9.0 };
    if spot.y > collar { Coat } else { Belly }
}

fn face(spot: Spot) -> Pigment {
    match (spot.side, spot.out as u8, spot.y as u8) {
        (North, 2, 15) => Glint,
        (North, 1..=2, 14..=15) | (North, 0, 12) => Pupil,
        (North, 3, 13) => Coat,
        _ => Belly,
    }
}

fn cap(spot: Spot) -> Pigment {
    match spot.side {
        Down if (spot.z.atan2(spot.out) * 16.0).sin() > 0.5 => Trim,
        Down => Belly,
        _ if spot.is_dotted(6.3, 1.7) => Marking,
        _ => Coat,
    }
}

fn idle() -> Clip {
    Clip::new("idle", 4.0)
        .swaying("head", Wave::of([0.0, 28.0, 5.0]))
        .swaying("cap", Wave::of([4.0, 0.0, 0.0]).beats(2))
        .swaying("sprout", Wave::of([0.0, 0.0, 12.0]).beats(3))
        .swaying_both("arm", Wave::of([0.0, 0.0, 8.0]).beats(2))
}

fn walk() -> Clip {
    let swing = Wave::of([40.0, 0.0, 0.0]);
    Clip::new("walk", 0.8)
        .striding("leg", LEG, 0.0)
        .swaying("right_arm", swing.lagging(0.25))
        .swaying("left_arm", swing.lagging(0.75))
        .swaying("head", Wave::of([0.0, 0.0, 5.0]))
        .swaying("cap", Wave::of([0.0, 0.0, 5.0]).lagging(0.15))
        .swaying("sprout", Wave::of([0.0, 0.0, 18.0]).lagging(0.3))
}
