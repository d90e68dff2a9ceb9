//! Messages that must be refused, and the bytes of those that must not.

use proptest::prelude::*;
use voxlean::{
    BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, Error, SourceError, Supply, Transform,
    WireDecoder, WireEncoder, World,
};

use crate::support::{points, seeded};

/// Edits with new names, movements, and then each again, building on the first.
fn stream() -> [Vec<u8>; 4] {
    let blocks = Blocks::new();
    let [a, b] = ["a:a", "b:b[c=d]"].map(|name| blocks.state(name).unwrap());
    let mut encoder = WireEncoder::new(&blocks);
    let mut tilted = Transform::at([-40.5, 2.0, 3.0]).with_scale(2.0);
    tilted.rotation = [0.5; 4];
    let messages = [
        encoder.edits(|edit| {
            edit.fill([-1, 0, 0], [2, 1, 3], a);
            edit.set([-2, 1, 2], b);
        }),
        encoder.movements([(1, Transform::at([1.0, 2.0, 3.0]).with_yaw(1.0)), (200, tilted)]),
        encoder.edits(|edit| edit.set([3, 3, 3], b)),
        encoder.movements([(200, Transform::at([-41.0, 2.0, 3.0]).with_scale(2.0))]),
    ];
    messages.map(Result::unwrap)
}

/// The blocks around the origin, the size of the table, and its unread warnings.
fn content(world: &World) -> impl PartialEq + std::fmt::Debug + use<> {
    let blocks = Vec::from_iter(points([-4; 3], [4; 3]).map(|at| world.block(at)));
    (blocks, world.bounds(), format!("{:?}", world.blocks()), world.take_warnings())
}

/// A stream's first message, with a correct checksum.
fn sealed(content: &[u8]) -> Vec<u8> {
    [content, &crc32fast::hash(content).to_le_bytes()].concat()
}

/// The bytes follow from `docs/wire.md` alone. Recordings of version 1 must stay readable.
#[test]
fn version_1_is_as_specified() {
    let blocks = Blocks::new();
    let (block, mut encoder) = (blocks.state("a:b").unwrap(), WireEncoder::new(&blocks));
    let hex =
        |message: Vec<u8>| String::from_iter(message.iter().map(|byte| format!("{byte:02x}")));
    let edits = encoder.edits(|edit| edit.set([33, 2, -1], block)).unwrap();
    assert_eq!(hex(edits), "110103613a62010400020282f8d744ee5d");
    assert_eq!(
        stream().map(hex),
        [
            "110203613a6108623a625b633d645d02ffffffff010000000000000006000002000006000008000008f04104eaa449dd",
            "120201000140000c8c827100e005100063aaa9a63a0000200000001053154591",
            "11000100000002c61801fc83cdb1",
            "1201c801001740000c000097e06f2f"
        ]
    );
}

#[test]
fn a_cut_off_corrupt_or_misplaced_message_changes_nothing() {
    let stream = stream();
    let [mut world, mut unharmed] = [(); 2].map(|()| World::empty(Blocks::new()));
    let [mut decoder, mut unharmed_decoder] = [(); 2].map(|()| WireDecoder::new());
    for message in &stream {
        let cut = (0..message.len()).map(|length| message[..length].to_vec());
        let flipped = (0..message.len() * 8).map(|bit| {
            let mut message = message.clone();
            message[bit / 8] ^= 1 << (bit % 8);
            message
        });
        let others = stream.iter().filter(|other| *other != message).cloned();
        for bad in cut.chain(flipped).chain(others).chain([[message, &[0][..]].concat()]) {
            assert!(matches!(decoder.apply(&bad, &mut world), Err(Error::BadMessage(_))));
        }
        assert_eq!(content(&world), content(&unharmed));
        assert_eq!(
            decoder.apply(message, &mut world).unwrap(),
            unharmed_decoder.apply(message, &mut unharmed).unwrap()
        );
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    /// A faulty sender gets its checksums right.
    #[test]
    fn a_malformed_message_changes_nothing(which in 0..2_usize, place: prop::sample::Index, byte: u8) {
        let stream = stream();
        let mut changed = stream[which][..stream[which].len() - 4].to_vec();
        *place.get_mut(&mut changed) = byte;
        // A source that never answers keeps a well-formed edit from filling a huge box.
        let (mut waiting, mut decoder) = (World::new(Blocks::new(), Late), WireDecoder::new());
        let before = content(&waiting);
        if decoder.apply(&sealed(&changed), &mut waiting).is_err() {
            prop_assert_eq!(content(&waiting), before);
            let mut world = World::empty(Blocks::new());
            let moved = stream.map(|message| decoder.apply(&message, &mut world).unwrap());
            prop_assert_eq!(moved[3][0].1.position, [-41.0, 2.0, 3.0]);
        }
    }
}

struct Late;

impl ChunkSource for Late {
    fn load(&self, _: &ChunkRequest, _: &mut ChunkWriter) -> Result<Supply, SourceError> {
        Ok(Supply::NotYet)
    }
}

#[test]
fn edits_of_terrain_that_is_late_can_be_given_again() {
    let (mut world, mut decoder) = (World::new(Blocks::new(), Late), WireDecoder::new());
    let (before, [message, ..]) = (content(&world), stream());
    assert!(matches!(decoder.apply(&message, &mut world), Err(Error::NotLoaded)));
    assert_eq!(content(&world), before);
    assert!(decoder.apply(&message, &mut World::empty(Blocks::new())).is_ok());
}

#[test]
fn a_refusal_names_its_cause() {
    let cases: [(&[u8], &str); 8] = [
        (&[0x21, 0, 0], "of version 2, or damaged, and this release reads version 1"),
        (&[0x19], "of type 9"),
        (&[0x12, 0, 0], "goes on after"),
        (&[0x12, 0xff, 0xff, 0xff, 0xff, 0x0f], "ends in a field"),
        (&[0x12, 0xff, 0xff, 0xff, 0xff, 0x1f], "over 32 bits"),
        (&[0x11, 1, 1, 0xff, 0], "not that of a block state"),
        (&[0x11, 0, 1, 0, 0, 0, 2, 0, 0], "never sent"),
        (&[&[0x11, 0, 1, 1][..], &[0; 11], &[0xff; 10]].concat(), "from the origin"),
    ];
    for (content, cause) in cases {
        let outcome = WireDecoder::new().apply(&sealed(content), &mut World::empty(Blocks::new()));
        let refusal = outcome.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_batch_that_cannot_be_sent_leaves_the_stream_as_it_was() {
    let blocks = Blocks::new();
    let (good, odd) = (blocks.state("a:a").unwrap(), blocks.saved_state("a b", []));
    let [mut encoder, mut unharmed] = [(); 2].map(|()| WireEncoder::new(&blocks));
    for (corner, block) in [([i32::MAX; 3], good), ([100_000; 3], BlockId::AIR), ([0; 3], odd)] {
        let refused = encoder.edits(|edit| {
            edit.set([0; 3], good);
            edit.fill([0; 3], corner, block);
        });
        assert!(refused.is_err());
    }
    let far = (0, Transform::at([500.0; 3]));
    assert!(encoder.movements([far, (1, Transform::at([f64::NAN; 3]))]).is_err());

    let next = |encoder: &mut WireEncoder| {
        [encoder.edits(|edit| edit.set([0; 3], good)), encoder.movements([far])].map(Result::unwrap)
    };
    assert_eq!(next(&mut encoder), next(&mut unharmed));
}

#[test]
fn a_few_bytes_cannot_ask_for_unbounded_work() {
    let blocks = Blocks::new();
    let block = blocks.state("a:a").unwrap();
    for corner in [[767, 0, 767], [0, 32_768 * 16, 0]] {
        let refusal = WireEncoder::new(&blocks).edits(|edit| edit.fill([0; 3], corner, block));
        assert!(refusal.unwrap_err().to_string().contains("32,768 sections in 2,048 columns"));
    }
    // One fill of 65,536 × 1 × 1 blocks, as the first release could send.
    let sides = [0xfe, 0xff, 0x01, 0, 0, 0, 0, 0, 0, 0];
    let message = sealed(&[&[0x11, 1, 3][..], b"a:a", &[1, 1], &[0; 11], &sides].concat());
    let mut world = World::empty(Blocks::new());
    let refusal = WireDecoder::new().apply(&message, &mut world).unwrap_err();
    assert!(matches!(&refusal, Error::BadMessage(text) if text.contains("2,048 columns")));
    WireDecoder::new().without_limits().apply(&message, &mut world).unwrap();
    assert_eq!(world.bounds(), Some([[0; 3], [65_535, 0, 0]]));
}
