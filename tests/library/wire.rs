//! What messages carry, and how small they are.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Quat};
use proptest::prelude::*;
use voxlean::{BlockId, Blocks, Edit, Transform, WireDecoder, WireEncoder, World};

use crate::support::{Random, points, seeded, state};

/// Of a message that holds nothing: its tag, a count and its checksum.
const EMPTY_MOVEMENTS_BYTES: usize = 6;

fn kinds(blocks: &Blocks, count: usize) -> Vec<BlockId> {
    (0..count).map(|kind| blocks.state(&format!("test:block[kind={kind}]")).unwrap()).collect()
}

fn posed(position: DVec3, rotation: Quat) -> Transform {
    let mut transform = Transform::at(position.into());
    transform.rotation = rotation.into();
    transform
}

fn any_transform() -> impl Strategy<Value = Transform> {
    let position =
        prop_oneof![[-20.0..20.0, -20.0..20.0, -20.0..20.0], [-1e9..=1e9, -1e9..=1e9, -1e9..=1e9]];
    let tilted = [-2.0_f32..2.0, -2.0..2.0, -2.0..2.0, -2.0..2.0].prop_map(Quat::from_array);
    let rotation = prop_oneof![(-7.0_f32..7.0).prop_map(Quat::from_rotation_y), tilted];
    (position, rotation, prop_oneof![Just(1.0), 0.0_f32..10_000.0])
        .prop_map(|(position, rotation, scale)| posed(position.into(), rotation).with_scale(scale))
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn edits_keep_two_worlds_equal(seed: u64, far in prop::sample::select(vec![0, 30_000_000, 40 - (1 << 30)])) {
        let mut random = Random::new(seed);
        let [mut ours, mut theirs] = [(); 2].map(|()| World::empty(Blocks::new()));
        // The same states get other ids in the other table.
        state(&theirs, "test:first");
        let kinds = [kinds(ours.blocks(), 40), vec![BlockId::AIR]].concat();
        let (mut encoder, mut decoder) = (WireEncoder::new(ours.blocks()), WireDecoder::new());
        for _ in 0..4 {
            let changes = Vec::from_iter((0..random.below(60)).map(|_| {
                let from = random.point(far - 4, far + 4);
                let to = if random.below(6) == 0 { random.point(far - 9, far + 9) } else { from };
                (from, to, random.pick(&kinds))
            }));
            let batch = |edit: &mut Edit| changes.iter().for_each(|&(from, to, block)| edit.fill(from, to, block));
            ours.edit(batch).unwrap();
            prop_assert_eq!(decoder.apply(&encoder.edits(batch).unwrap(), &mut theirs).unwrap(), []);
        }
        for at in points([far - 10; 3], [far + 10; 3]) {
            let [ours, theirs] = [&ours, &theirs].map(|world| world.blocks().describe(world.block(at).unwrap()));
            prop_assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn movements_arrive_within_the_stated_errors(
        batches in prop::collection::vec(prop::collection::vec((prop_oneof![0_u32..8, any::<u32>(), Just(u32::MAX)], any_transform()), 0..30), 1..12),
    ) {
        let mut world = World::empty(Blocks::new());
        let (mut encoder, mut decoder) = (WireEncoder::new(world.blocks()), WireDecoder::new());
        for batch in batches {
            let message = encoder.movements(batch.iter().copied()).unwrap();
            let (sent, got) = (BTreeMap::from_iter(batch), decoder.apply(&message, &mut world).unwrap());
            prop_assert_eq!(sent.len(), got.len());
            for ((number, sent), (got_number, got)) in sent.into_iter().zip(got) {
                prop_assert_eq!((number, sent.scale), (got_number, got.scale));
                prop_assert!(DVec3::from(sent.position).abs_diff_eq(got.position.into(), 1.0 / 512.0));
                let [sent, got] = [sent, got].map(|at| Quat::from_array(at.rotation).as_dquat().normalize());
                prop_assert!(sent.angle_between(got).to_degrees() < 0.4);
            }
        }
    }
}

#[test]
fn scattered_edits_average_at_most_4_bytes() {
    // Even with as many states in the stream as the game has.
    for (states, edits, most_bytes) in [(1, 16, 3.0), (16, 100, 2.6), (30_000, 100, 4.0)] {
        let (blocks, mut random) = (Blocks::new(), Random::new(1));
        let (kinds, mut encoder) = (kinds(&blocks, states), WireEncoder::new(&blocks));
        encoder.edits(|edit| kinds.iter().for_each(|&kind| edit.set([0; 3], kind))).unwrap();
        let scatter = |edit: &mut Edit| {
            (0..edits).for_each(|_| edit.set(random.point(-4096, -4065), random.pick(&kinds)))
        };
        let average = encoder.edits(scatter).unwrap().len() as f64 / f64::from(edits);
        assert!(average <= most_bytes, "{states} states: {average}");
    }
}

#[test]
fn a_fill_is_of_constant_size_and_a_name_is_sent_once() {
    let blocks = Blocks::vanilla();
    let (stone, mut encoder) = (blocks.state("stone").unwrap(), WireEncoder::new(&blocks));
    let mut size = |from: [i32; 3], sides: [i32; 3]| {
        let to = IVec3::from(from) + IVec3::from(sides) - 1;
        encoder.edits(|edit| edit.fill(from, to.into(), stone)).unwrap().len()
    };
    assert_eq!(size([0; 3], [2, 1, 1]), 29 + 1 + "minecraft:stone".len());
    for (from, sides) in
        [([0; 3], [2, 1, 1]), ([-30_000_000; 3], [256; 3]), ([0; 3], [1 << 15, 1, 1])]
    {
        assert_eq!(size(from, sides), 29);
    }
}

#[test]
fn a_movement_takes_at_most_12_bytes() {
    let mut encoder = WireEncoder::new(&Blocks::new());
    // The worst case: a high number, far out, a long step and a tumble.
    let (number, start) = ((1 << 21) - 1, DVec3::splat(-9e8));
    encoder.movements([(number, Transform::at(start.into()))]).unwrap();
    for step in 1..20 {
        let tumble = Quat::from_rotation_x(step as f32);
        let moved = posed(start + f64::from(step) * DVec3::new(15.99, -15.99, 3.0), tumble);
        assert_eq!(encoder.movements([(number, moved)]).unwrap().len(), EMPTY_MOVEMENTS_BYTES + 12);
    }
}

#[test]
fn a_crowd_takes_under_12_bytes_each_at_first_sight_and_then_8() {
    let (mut encoder, mut random) = (WireEncoder::new(&Blocks::new()), Random::new(2));
    let homes = Vec::from_iter((0..1000).map(|_| IVec3::from(random.point(-900, 900)).as_dvec3()));
    for (walked, most_bytes) in [(0.0, 11_000), (0.3, 8_000)] {
        let place = |home: &DVec3| posed(home + walked, Quat::from_rotation_y(home.x as f32));
        let message = encoder.movements((0..).zip(homes.iter().map(place))).unwrap();
        assert!(message.len() <= most_bytes, "{}", message.len());
    }
}
