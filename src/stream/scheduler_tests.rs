//! The scheduler with no GPU and no thread: its workers are a function that makes up meshes.

use std::collections::BTreeMap;

use glam::{IVec2, IVec3, Vec3};
use proptest::prelude::*;
use web_time::Instant;

use super::{
    budget::Allowance,
    focus::{Eye, Focus, Reach},
    job::{BuiltChunk, BuiltNode, Job, Outcome},
    scheduler::Scheduler,
};
use crate::{
    ChunkPos, Stage,
    mesh::{EncodedPart, PartData},
    scene::Update,
    testing::seeded,
    world::{Changes, Node},
};

const CHUNK_BYTES: u64 = 1000;
const PAGE_BYTES: u64 = 10 * CHUNK_BYTES;
/// Each stack has a dark chunk, and a lit one above it. A coarse node has only that.
const HEIGHTS: [i32; 2] = [-1, 0];

#[derive(Default)]
struct Bench {
    scheduler: Scheduler,
    detail: Option<u32>,
    pages: Option<u64>,
    visible: Vec<ChunkPos>,
    running: Vec<Job>,
    /// The heights that have quads.
    resident: BTreeMap<Node, Vec<i32>>,
    jobs: usize,
}

impl Bench {
    fn look(&mut self, x: i32, reach: Reach) -> &mut Self {
        let eyes = vec![Eye::new(IVec3::new(x, 0, 0), Vec3::X)];
        let focus = Focus { eyes, reach, detail: self.detail, ..Focus::default() };
        self.scheduler.refocus(focus, || Some(std::iter::empty())).unwrap();
        self
    }

    /// One turn of the streamer, in which the job at `index` among the running ones finishes.
    fn turn(&mut self, index: usize) {
        if !self.running.is_empty() {
            let job = self.running.remove(index % self.running.len());
            self.scheduler.finish(Outcome::Built(build(job)), Instant::now());
        }
        let allowance = self.pages.map(|pages| Allowance { pages, page_bytes: PAGE_BYTES });
        self.scheduler.fit_budget(allowance, || self.visible.clone());
        self.remove();
        let store = |BuiltNode { job, chunks, .. }: &BuiltNode| {
            let heights = self.resident.entry(job.node).or_default();
            heights.retain(|&y| !job.work.includes(y));
            heights.extend(chunks.iter().filter(|own| !own.parts.is_empty()).map(|own| own.y));
            Ok(())
        };
        self.scheduler.upload(store).unwrap();
        self.scheduler.end_edit();
        self.remove();
        let before = self.running.len();
        self.running.extend(std::iter::from_fn(|| self.scheduler.next_job(3, Instant::now())));
        self.jobs += self.running.len() - before;
    }

    fn remove(&mut self) {
        for removal in self.scheduler.removals.drain(..) {
            let node = removal.node();
            match removal {
                Update::Hollowed(chunk) => {
                    self.resident.get_mut(&node).unwrap().retain(|&y| y != chunk.y);
                }
                _ => drop(self.resident.remove(&node).unwrap()),
            }
        }
    }

    /// Returns how many jobs that took.
    fn settle(&mut self) -> usize {
        self.jobs = 0;
        let is_settled = (0..100_000).any(|_| {
            // The budget has its say on the last node only in the turn after.
            [(); 2].map(|()| {
                self.turn(0);
                self.scheduler.progress().is_finished()
            }) == [true; 2]
        });
        assert!(is_settled, "it never rests");
        self.jobs
    }

    fn bytes(&self) -> u64 {
        self.resident.values().flatten().count() as u64 * CHUNK_BYTES
    }
}

/// The terrain ends 9,000 blocks to the west.
fn build(job: Job) -> BuiltNode {
    let chunk = |y| {
        let words = vec![0; CHUNK_BYTES as usize / 4].into();
        let data = PartData::Packed { words, layout: Default::default() };
        let parts = vec![EncodedPart { stage: Stage::Solid, spans: Box::default(), data }];
        BuiltChunk { y, parts, is_dark: y < 0, ..BuiltChunk::default() }
    };
    let is_air = job.node.x < -9000 / 32;
    let is_there = |y| !is_air && (y >= 0 || !job.node.is_coarse());
    let chunks =
        HEIGHTS.into_iter().filter(|&y| job.work.includes(y) && is_there(y)).map(chunk).collect();
    BuiltNode { is_complete: job.work.everything, job, chunks, sorted: Vec::new() }
}

fn node_at(x: i32) -> Node {
    ChunkPos::containing([x, 0, 0]).stack().into()
}

#[test]
fn each_node_is_built_once_and_a_step_builds_only_the_rim() {
    let mut bench = Bench::default();
    assert_eq!(bench.look(0, Reach::Distance(512)).settle(), bench.resident.len());
    assert_eq!(bench.look(32, Reach::Distance(512)).settle(), 33);
    assert_eq!(bench.look(0, Reach::Distance(512)).settle(), 0);
}

#[test]
fn hidden_chunks_go_first_and_one_that_is_seen_comes_back() {
    let mut bench = Bench::default();
    bench.look(0, Reach::Distance(256)).settle();
    let (nodes, whole_bytes) = (bench.resident.len(), bench.bytes());
    bench.pages = Some(whole_bytes * 3 / 4 / PAGE_BYTES);
    assert_eq!(
        (bench.settle(), bench.scheduler.radii().horizon, bench.resident.len()),
        (0, None, nodes)
    );
    assert_eq!([0, 200].map(|x| bench.resident[&node_at(x)].len()), [2, 1]);

    bench.visible.push(ChunkPos::containing([200, -1, 0]));
    assert_eq!((bench.settle(), bench.resident[&node_at(200)].len()), (1, 2));
    bench.pages = None;
    bench.settle();
    assert_eq!(bench.bytes(), whole_bytes);
}

#[test]
fn a_squeeze_lasts_until_the_allowance_changes() {
    let mut bench = Bench { pages: Some(40), ..Bench::default() };
    let horizon = |bench: &mut Bench| {
        bench.look(0, Reach::Distance(512)).settle();
        bench.scheduler.radii().horizon.unwrap()
    };
    let before = horizon(&mut bench);
    (0..9).for_each(|_| bench.scheduler.squeeze());
    assert!(horizon(&mut bench) < before * 95 / 100);
    bench.pages = Some(41);
    assert!(horizon(&mut bench) >= before);
}

#[test]
fn no_load_shows_part_of_an_edit_that_waits() {
    let mut bench = Bench::default();
    bench.look(0, Reach::Distance(64)).settle();
    let [near, other] = [0, 40].map(|x| ChunkPos::containing([x, 0, 0]));
    for pushed in [vec![], vec![ChunkPos::containing([0, -1, 0])]] {
        let (edited, pushed) = ([near, other].into_iter().collect(), pushed.into_iter().collect());
        bench.look(0, Reach::Distance(256)).scheduler.note_changes(&Changes { edited, pushed });
        bench.turn(0);
    }
    let mut heights = Vec::new();
    while !bench.scheduler.progress().is_finished() {
        let own = bench.running.first().filter(|job| job.node == node_at(0));
        heights.extend(own.map(|job| (job.is_edit, Vec::from_iter(job.work.heights.clone()))));
        bench.turn(0);
    }
    assert_eq!(heights, [(true, vec![-1, 0])]);
}

#[test]
fn a_whole_world_that_is_over_the_budget_is_no_error_from_afar_or_from_nowhere() {
    let mut bench = Bench { pages: Some(5), ..Bench::default() };
    let pushed = (-99..99).map(|z| ChunkPos::containing([0, 0, z * 32])).collect();
    bench.look(0, Reach::Whole).scheduler.note_changes(&Changes { pushed, ..Changes::default() });
    bench.settle();
    let (before, nowhere) = (bench.bytes(), Focus { reach: Reach::Whole, ..Focus::default() });
    bench.scheduler.refocus(nowhere, || Some(std::iter::empty())).unwrap();
    assert_eq!(
        (bench.settle(), bench.bytes(), bench.scheduler.least_allowance()),
        (0, before, None)
    );
    bench.look(-1_000_000_000, Reach::Whole).settle();
    assert_eq!(bench.scheduler.least_allowance(), None);
}

#[test]
fn a_whole_world_forgets_the_nodes_that_were_emptied() {
    let mut bench = Bench::default();
    bench.look(0, Reach::Whole);
    let pushed = (0..5000).map(|step| ChunkPos::containing([-10_000 - step * 32, 0, 0])).collect();
    bench.scheduler.note_changes(&Changes { pushed, ..Changes::default() });
    assert_eq!(bench.settle(), 5000);
    assert_eq!((bench.scheduler.progress().total, bench.resident.len()), (1024, 1024));
}

#[test]
fn the_whole_horizon_comes_first_and_then_the_ground_under_the_camera() {
    let mut bench = Bench { detail: Some(128), ..Bench::default() };
    bench.look(0, Reach::Distance(4096));
    while !bench.resident.contains_key(&node_at(0)) {
        bench.turn(0);
    }
    assert!(bench.jobs < 150, "{}", bench.jobs);
    for stack in [-4090, 4090].map(node_at) {
        assert!(stack.ancestors().any(|node| bench.resident.contains_key(&node)));
    }
}

#[test]
fn under_a_budget_the_detail_shrinks_and_grows_again_and_the_distance_stays() {
    let mut bench = Bench { detail: Some(256), ..Bench::default() };
    let details = [Some(70), Some(35), Some(70), Some(400), Some(50), None].map(|pages| {
        bench.pages = pages;
        bench.look(0, Reach::Distance(4096)).settle();
        let room =
            pages.map_or(u64::MAX, |pages| Allowance { pages, page_bytes: PAGE_BYTES }.room());
        assert!(bench.bytes() <= room && bench.scheduler.radii().horizon.is_none(), "{pages:?}");
        assert_eq!(bench.settle(), 0);
        bench.scheduler.radii().detail.unwrap()
    });
    let [first, lower, again, ample, cut, free] = details;
    assert!(lower < cut && cut < first.min(again) && first.max(again) < 256, "{details:?}");
    assert_eq!([ample, free], [256; 2]);
}

#[test]
fn a_budget_that_holds_not_even_the_least_detail_ends_the_terrain() {
    let mut bench = Bench { detail: Some(256), pages: Some(8), ..Bench::default() };
    bench.look(0, Reach::Distance(16_384)).settle();
    let radii = bench.scheduler.radii();
    assert!(radii.detail < Some(32) && radii.horizon.is_some());
    assert!(bench.resident.contains_key(&node_at(0)));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn with_levels_too_it_rests_within_the_budget_with_one_node_over_each_place(
        steps in prop::collection::vec((0..6_u8, -300..300_i32, 0..120_usize), 1..20)
    ) {
        let (mut bench, mut x) = (Bench { detail: Some(96), ..Bench::default() }, 0);
        for (kind, number, turns) in steps {
            match kind {
                0 => bench.pages = (number > -200).then(|| 12 + u64::from(number.unsigned_abs()) / 6),
                1 => bench.scheduler.note_changes(&Changes { edited: [ChunkPos::containing([x + number, 0, 0])].into_iter().collect(), ..Changes::default() }),
                2 => bench.detail = Some(number.unsigned_abs() / 2 + 1),
                3 => bench.look(x, Reach::Whole).turn(0),
                _ => x += number / i32::from(kind - 3).pow(4),
            }
            bench.look(x, Reach::Distance(1000));
            (0..turns).for_each(|turn| bench.turn(turn));
        }
        bench.settle();
        let room = bench.pages.map(|pages| Allowance { pages, page_bytes: PAGE_BYTES }.room());
        prop_assert!(bench.bytes() <= room.unwrap_or(u64::MAX));
        let horizon = bench.scheduler.radii().horizon;
        for stack in (-31..32).map(|step| node_at(x + step * 32)).filter(|own| horizon.is_none_or(|end| own.distance(&[IVec2::new(x, 0)]) < end)) {
            let over = bench.resident.keys().filter(|node| node.contains(stack)).count();
            prop_assert!(over == 1, "{stack:?}");
        }
        prop_assert_eq!(bench.settle(), 0);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn whatever_has_happened_it_rests_within_the_budget_and_whole_up_to_the_horizon(
        steps in prop::collection::vec((0..6_u8, -150..150_i32, 0..40_usize), 1..30)
    ) {
        let (mut bench, mut x) = (Bench::default(), 0);
        for (kind, number, turns) in steps {
            match kind {
                0 => bench.pages = (number > -100).then(|| 5 + u64::from(number.unsigned_abs()) / 4),
                1 | 2 => {
                    let edited = [-40, 0, 40].map(|z| ChunkPos::containing([x + number, -1, z]));
                    bench.scheduler.note_changes(&Changes { edited: edited.into_iter().collect(), ..Changes::default() });
                }
                _ => x += number / i32::from(kind - 2).pow(4),
            }
            bench.look(x, Reach::Distance(300));
            (0..turns).for_each(|turn| bench.turn(turn));
        }
        bench.settle();
        let room = bench.pages.map(|pages| Allowance { pages, page_bytes: PAGE_BYTES }.room());
        prop_assert!(bench.bytes() <= room.unwrap_or(u64::MAX));
        let (eye, horizon) = ([IVec2::new(x, 0)], bench.scheduler.radii().horizon.unwrap_or(300).min(300));
        let all = (-12..12).flat_map(|z| (-12..12).map(move |step| Node { z, ..node_at(x + step * 32) }));
        for node in all.filter(|node| node.distance(&eye) < horizon) {
            prop_assert!(bench.resident.get(&node).is_some_and(|heights| heights.contains(&0)), "{node:?}");
        }
        prop_assert!(bench.resident.keys().all(|node| node.distance(&eye) <= 332));
        prop_assert_eq!(bench.settle(), 0);
    }
}
