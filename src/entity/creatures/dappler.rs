//! A spotted grazer on four legs, with a long neck, antlers and a plume of a tail.

use super::{
    anatomy::{Anatomy, Palette, Part, Pigment, Pigment::*, Spot},
    motion::Wave,
};
use crate::{Bone, Clip, Direction::*, Model};

const LEG: f32 = 10.0;
const PALETTES: [Palette; 3] = [
    Palette { coat: 0xd9873a, belly: 0xfcefd6, marking: 0xfff6e0, trim: 0x5a3a2c },
    Palette { coat: 0x5f86b8, belly: 0xe9f1f8, marking: 0xcdf0ff, trim: 0xf2cf6b },
    Palette { coat: 0xf4ede4, belly: 0xffffff, marking: 0xd9776a, trim: 0xa8453e },
];

pub(super) fn model() -> Model {
    let on = |parent, name, pivot| Bone::new(name).parent(parent).pivot(pivot);
    let leg = |z| [Part([1.5, 0.0, z], [2, 11, 2], |spot| if spot.y < 2.0 { Trim } else { Coat })];
    Anatomy::new("dappler")
        .bone(
            Bone::new("body").pivot([0.0, LEG, 0.0]),
            &[Part([-4.0, 9.0, -8.0], [8, 8, 16], flank)],
        )
        .bone(
            on("body", "neck", [0.0, 14.0, -6.0]).rotation([-18.0, 0.0, 0.0]),
            &[Part(
                [-2.0, 13.0, -8.0],
                [4, 10, 4],
                |spot| if spot.z < -7.0 { Belly } else { Coat },
            )],
        )
        .bone(
            on("neck", "head", [0.0, 22.0, -6.0]).rotation([18.0, 0.0, 0.0]),
            &[
                Part([-3.5, 21.0, -10.0], [7, 6, 7], face),
                Part([-1.5, 21.0, -13.0], [3, 3, 3], muzzle),
            ],
        )
        .pair(
            on("head", "ear", [3.0, 25.5, -5.0]).rotation([0.0, 0.0, 20.0]),
            &[Part(
                [3.0, 24.5, -5.5],
                [5, 2, 1],
                |spot| if spot.side == North { Belly } else { Coat },
            )],
        )
        .pair(
            on("head", "antler", [2.0, 27.0, -6.0]).rotation([12.0, 0.0, -22.0]),
            &[
                Part([1.5, 26.5, -6.5], [1, 8, 1], |_| Trim),
                Part([2.5, 30.5, -6.5], [3, 1, 1], |_| Trim),
            ],
        )
        .bone(
            on("body", "tail", [0.0, 15.5, 7.0]).rotation([-50.0, 0.0, 0.0]),
            &[Part(
                [-1.5, 14.0, 7.0],
                [3, 3, 7],
                |spot| if spot.z > 11.0 { Marking } else { Coat },
            )],
        )
        .pair(on("body", "foreleg", [2.5, LEG, -5.5]), &leg(-6.5))
        .pair(on("body", "hind_leg", [2.5, LEG, 5.5]), &leg(4.5))
        .dressed(&PALETTES)
        .clip(idle())
        .clip(walk())
}

fn flank(spot: Spot) -> Pigment {
    match spot.side {
        _ if spot.y < 11.0 => Belly,
        North if spot.out < 2.0 => Belly,
        Up | East | West if spot.y > 12.0 && spot.is_dotted(3.3, 0.95) => Marking,
        _ => Coat,
    }
}

fn face(spot: Spot) -> Pigment {
    let is_near_front = spot.z < -9.0;
    match (spot.out.round() as u8, spot.y as u8) {
        (3.., 25) if spot.side == North => Glint,
        (2.., 24..=25) if is_near_front => Pupil,
        (0, 24..) if spot.z < -7.0 => Marking,
        (_, ..=22) if spot.z < -6.0 => Belly,
        _ => Coat,
    }
}

fn muzzle(spot: Spot) -> Pigment {
    if spot.y > 23.0 && spot.z < -12.0 && spot.out < 0.5 { Pupil } else { Belly }
}

/// It lowers its head to graze, and looks up again.
fn idle() -> Clip {
    Clip::new("idle", 6.0)
        .swaying("neck", Wave::of([44.0, 0.0, 0.0]).about([-44.0, 0.0, 0.0]).lagging(0.75))
        .swaying("head", Wave::of([-20.0, 0.0, 0.0]).about([20.0, 0.0, 0.0]).lagging(0.75))
        .swaying_both("ear", Wave::of([0.0, 12.0, 8.0]).beats(4))
        .swaying("tail", Wave::of([0.0, 22.0, 0.0]).beats(5))
}

fn walk() -> Clip {
    Clip::new("walk", 1.1)
        .striding("foreleg", LEG, 0.0)
        .striding("hind_leg", LEG, 0.5)
        .swaying("neck", Wave::of([4.0, 0.0, 0.0]).beats(2))
        .swaying_both("ear", Wave::of([0.0, 0.0, 8.0]).beats(2).lagging(0.2))
        .swaying("tail", Wave::of([0.0, 16.0, 0.0]))
}
