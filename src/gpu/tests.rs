//! Arenas under random use, and a renderer on a device that runs out of memory.

use std::sync::{atomic::Ordering::Relaxed, mpsc};

use proptest::prelude::*;

use super::{page_memory::PageMemory, *};
use crate::{
    Blocks, Camera, ChunkPos, Generator, Options, Reach, Renderer, Target, World, testing::device,
};

const PAGE_BYTES: u64 = 16 << 10;

/// Whether to take a range or free one, a number for its length or its place, and whether it is translucent.
type Step = (bool, u16, bool);

fn arena() -> (Arena, Uploader, Gpu, wgpu::Queue, mpsc::Receiver<wgpu::CommandBuffer>) {
    let (device, queue) = device();
    let (gpu, (sender, commands)) = (Gpu::new(&device), mpsc::channel());
    let pool = StagingPool::new(&gpu, "test", PAGE_BYTES..=PAGE_BYTES, 4, Shortage::Overdraw);
    let uploader = Uploader::new(pool, move |buffer| sender.send(buffer).unwrap());
    let layout = ArenaLayout {
        category: Category::Meshes,
        label: "test",
        kind: PageKind::Buffer(wgpu::BufferUsages::VERTEX),
        unit_bytes: 4,
        page_units: PAGE_BYTES / 4,
        binding: None,
    };
    (Arena::new(&gpu, layout), uploader, gpu, queue, commands)
}

#[test]
fn ranges_that_cannot_share_a_page_are_left_where_they_are() {
    let (mut arena, mut uploader, _gpu, _queue, _commands) = arena();
    let owner = Some(Owner { chunk: ChunkPos::containing([0; 3]).into(), is_translucent: false });
    let bytes = vec![0; PAGE_BYTES as usize * 5 / 8];
    let _live = [(); 8].map(|()| arena.store(&bytes, owner, &mut uploader).unwrap());
    assert!(arena.compact(false, &mut uploader).unwrap().is_empty());
}

#[test]
fn compaction_rests_when_each_range_needs_a_page_that_it_does_not_fill() {
    let (mut arena, mut uploader, _gpu, _queue, _commands) = arena();
    let owner = Some(Owner { chunk: ChunkPos::containing([0; 3]).into(), is_translucent: false });
    let mut live = [(); 8].map(|()| arena.allocate(PAGE_BYTES * 5 / 4, owner).unwrap());
    let rests = (0..40).any(|_| {
        let moves = arena.compact(false, &mut uploader).unwrap();
        let is_resting = moves.is_empty();
        for Move { from, to, .. } in moves {
            *live.iter_mut().find(|range| range.serial == from).unwrap() = to;
        }
        is_resting
    });
    assert!(rests);
}

#[test]
fn translucent_ranges_of_any_size_end_in_one_page_that_follows_their_sum() {
    let owner = Some(Owner { chunk: ChunkPos::containing([0; 3]).into(), is_translucent: true });
    for bytes in [12, 400, 812] {
        let (mut arena, mut uploader, gpu, _queue, _commands) = arena();
        let mut live = Vec::new();
        for count in [1, 2, 3, 40_000 / bytes, 20, 1] {
            live.resize_with(count, || arena.store(&vec![0; bytes], owner, &mut uploader).unwrap());
            let rests = (0..3).any(|_| {
                let moves = arena.compact(false, &mut uploader).unwrap();
                let is_resting = moves.is_empty();
                for Move { from, to, .. } in moves {
                    *live.iter_mut().find(|range| range.serial == from).unwrap() = to;
                }
                is_resting
            });
            assert!(rests && live.iter().all(|range| range.page.serial == live[0].page.serial));
            let usage = gpu.ledger.usage(Category::Meshes);
            assert!(usage.reserved_bytes <= 2 * usage.used_bytes + PAGE_BYTES / 8, "{usage:?}");
        }
    }
}

#[test]
fn pages_grow_with_what_is_expected_and_end_with_little_unused() {
    let (mut arena, _uploader, gpu, ..) = arena();
    let live = Vec::from_iter((1..=640).map(|count| {
        arena.growth = f64::from(640 - count) / f64::from(count);
        arena.allocate(PAGE_BYTES / 4, None).unwrap()
    }));
    let pages = std::collections::BTreeSet::from_iter(live.iter().map(|range| range.page.serial));
    assert!(pages.len() <= 32, "{} pages in place of 160", pages.len());
    assert!(gpu.ledger.usage(Category::Meshes).reserved_bytes <= 165 * PAGE_BYTES);
}

fn check_arena(steps: &[Step]) {
    let (mut arena, mut uploader, gpu, queue, commands) = arena();
    let (device, mut live) = (&gpu.device, Vec::<(u32, Allocation)>::new());
    let compact =
        |arena: &mut Arena, live: &mut Vec<(u32, Allocation)>, uploader: &mut Uploader| {
            let moves = arena.compact(false, uploader).unwrap();
            let has_moved = !moves.is_empty();
            for Move { from, to, .. } in moves {
                live.iter_mut().find(|(_, range)| range.serial == from).unwrap().1 = to;
            }
            has_moved
        };
    for (tag, &(takes, number, is_translucent)) in (0..).zip(steps) {
        if takes || live.is_empty() {
            let owner = Owner { chunk: ChunkPos::containing([0; 3]).into(), is_translucent };
            let words = vec![tag; 64 + usize::from(number % 200)];
            live.push((
                tag,
                arena.store(bytemuck::cast_slice(&words), Some(owner), &mut uploader).unwrap(),
            ));
        } else {
            live.swap_remove(usize::from(number) % live.len());
        }
        if tag % 16 == 0 {
            compact(&mut arena, &mut live, &mut uploader);
        }
    }
    live.retain(|(tag, _)| tag % 3 != 0);
    assert!((0..500).any(|_| !compact(&mut arena, &mut live, &mut uploader)), "it never rests");
    let Usage { used_bytes, reserved_bytes } = gpu.ledger.usage(Category::Meshes);
    assert_eq!(used_bytes, live.iter().map(|(_, range)| range.bytes()).sum::<u64>());
    assert!(
        reserved_bytes <= used_bytes * 115 / 100 + PAGE_BYTES,
        "{used_bytes} in {reserved_bytes}"
    );

    // Ranges that overlapped would have overwritten one another's tags.
    let descriptor = wgpu::BufferDescriptor {
        label: None,
        size: used_bytes.max(4),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    };
    let (readback, mut expected) = (device.create_buffer(&descriptor), Vec::<u32>::new());
    for (tag, range) in &live {
        uploader.copy_buffer(range.slice(), readback.slice(4 * expected.len() as u64..)).unwrap();
        expected.resize(expected.len() + range.bytes() as usize / 4, *tag);
    }
    uploader.flush();
    queue.submit(commands.try_iter());
    readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(readback.get_mapped_range(..).unwrap().starts_with(bytemuck::cast_slice(&expected)));
    drop(live);
    assert_eq!(gpu.ledger.usage(Category::Meshes), Usage::default());
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::testing::seeded(8) })]

    #[test]
    fn ranges_never_overlap_or_leak_and_compaction_keeps_their_contents(
        steps in prop::collection::vec((prop::bool::weighted(0.65), any::<u16>(), prop::bool::weighted(0.1)), 100..3000)
    ) {
        check_arena(&steps);
    }
}

#[test]
fn rows_of_a_texture_page_are_written_and_moved() {
    const ROW: u64 = 512;
    let (_, mut uploader, gpu, queue, commands) = arena();
    let [source, target] = [(); 2].map(|()| {
        PageMemory::new(&gpu, PageKind::Texture, Category::Meshes, "test", 8 * ROW, ROW).unwrap()
    });
    let bytes = Vec::from_iter((0..3 * ROW).map(|index| (index % 251) as u8));
    source.write(2 * ROW, &bytes, &mut uploader).unwrap();
    source.copy_to(&target, [2 * ROW, 5 * ROW], 3 * ROW, &mut uploader).unwrap();

    let PageMemory::Texture(Texture { raw: texture, .. }) = &target else { unreachable!() };
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 8 * ROW, usage, mapped_at_creation: false };
    let buffer = &gpu.device.create_buffer(&descriptor);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW as u32), ..Default::default() };
    let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
    uploader.encoder().unwrap().copy_texture_to_buffer(
        texture.as_image_copy(),
        copy,
        texture.size(),
    );
    uploader.flush();
    queue.submit(commands.try_iter());
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(*buffer.get_mapped_range(5 * ROW..).unwrap(), *bytes);
}

#[test]
fn a_failed_allocation_lowers_the_budget_and_rendering_goes_on() {
    const DEVICE_BYTES: u64 = 9 << 20;
    let ((device, queue), blocks) = (device(), Blocks::vanilla());
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 2));
    let mut renderer =
        Renderer::new(&device, Options { reach: Reach::Distance(400), ..Options::default() })
            .unwrap();
    renderer.gpu.device_bytes.store(DEVICE_BYTES, Relaxed);
    let target = Target::new([64; 2], wgpu::TextureFormat::Rgba8Unorm);
    let view = renderer.add_view(target, Camera::looking_at([0.0, 130.0, 0.0], [50.0; 3])).unwrap();
    while !renderer.progress().is_finished() {
        queue.submit(renderer.prepare(&mut world).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let memory = renderer.memory();
    assert!(memory.budget_bytes.is_some_and(|budget| budget <= DEVICE_BYTES), "{memory}");
    assert!(memory.horizon.is_some_and(|blocks| blocks > 64), "{memory}");
    assert!(renderer.frame_stats(view).unwrap().quads_drawn > 10_000);
}
