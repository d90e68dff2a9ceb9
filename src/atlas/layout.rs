//! The search for the smallest pages into which guillotiere fits a set of rectangles.

use std::cmp::Reverse;

use glam::UVec2;
use guillotiere::{SimpleAtlasAllocator, size2};

/// How many page shapes are tried before more slack is allowed.
const SHAPES_PER_ROUND: usize = 8;

/// A rectangle to place. `alignment` is a power of two that divides both sides.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub size: UVec2,
    pub alignment: u32,
}

/// Where an item went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub page: u32,
    pub origin: UVec2,
}

pub(super) struct Layout {
    pub page_size: UVec2,
    pub pages: u32,
    /// One for each item, in the items' order.
    pub slots: Vec<Slot>,
}

/// Places `items` on at least `min_pages` equal pages. No item may be larger than `max_side`,
/// which must be a multiple of every alignment.
pub(super) fn arrange(items: &[Item], max_side: u32, min_pages: u32) -> Layout {
    // Coarser alignments go first, so that every cut made so far lies on the current item's grid.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| {
        let Item { size, alignment } = items[index];
        Reverse((alignment, size.y, size.x))
    });
    let grid = order.first().map_or(1, |&index| items[index].alignment);
    let largest = items.iter().fold(UVec2::splat(grid), |size, item| size.max(item.size));
    let largest = largest.map(|side| side.next_multiple_of(grid));
    let area: u64 = items.iter().map(|item| item.size.as_u64vec2().element_product()).sum();

    let mut slack = 0;
    loop {
        let wanted = area + slack;
        let pages = (wanted.div_ceil(u64::from(max_side).pow(2)) as u32).max(min_pages);
        let layout = page_shapes(wanted.div_ceil(pages.into()), largest, grid, max_side)
            .find_map(|page_size| fill(items, &order, page_size, pages));
        match layout {
            Some(layout) => return layout,
            None => slack += (slack / 3).max(area / 200).max(1),
        }
    }
}

/// The smallest page sizes of at least `area`, on the grid, and of equal ones the squarest first.
fn page_shapes(area: u64, largest: UVec2, grid: u32, max_side: u32) -> impl Iterator<Item = UVec2> {
    let side = (area.isqrt() as u32).next_multiple_of(grid);
    let narrowest = (side / 4).next_multiple_of(grid).clamp(largest.x, max_side);
    let widest = (side * 4).clamp(narrowest, max_side);
    let mut shapes: Vec<UVec2> = (narrowest..=widest)
        .step_by(grid as usize)
        .map(|width| {
            let height = (area.div_ceil(width.into()) as u32).next_multiple_of(grid);
            UVec2::new(width, height.max(largest.y))
        })
        .filter(|shape| shape.y <= max_side)
        .collect();
    shapes.sort_by_key(|shape| (shape.as_u64vec2().element_product(), shape.max_element()));
    // A page that the largest item tiles exactly often fits where a slightly smaller one cannot.
    let tiled: Vec<UVec2> =
        shapes.iter().copied().filter(|shape| shape.x % largest.x == 0).take(2).collect();
    shapes.into_iter().take(SHAPES_PER_ROUND).chain(tiled)
}

fn fill(items: &[Item], order: &[usize], page_size: UVec2, pages: u32) -> Option<Layout> {
    let signed = |size: UVec2| size2(size.x as i32, size.y as i32);
    let mut allocators: Vec<_> =
        (0..pages).map(|_| SimpleAtlasAllocator::new(signed(page_size))).collect();
    let mut slots = vec![Slot::default(); items.len()];
    for &index in order {
        slots[index] = (0..).zip(&mut allocators).find_map(|(page, allocator)| {
            let corner = allocator.allocate(signed(items[index].size))?.min;
            Some(Slot { page, origin: UVec2::new(corner.x as u32, corner.y as u32) })
        })?;
    }
    Some(Layout { page_size, pages, slots })
}
