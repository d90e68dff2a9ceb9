//! The page's charts, in inline SVG. Their colours are in `page.css`.

use maud::{Markup, html};
use treemap::{MapItem, Mappable, Rect, TreemapLayout};
use voxlean::{Comparison, Flight, Moment, Row, SquareCost};

use super::findings::{basis, size};

/// About a phone's width in pixels, so that labels keep their size there.
const TREEMAP_SIZE: [f64; 2] = [380.0, 280.0];
const LETTER_SIZE: [f64; 2] = [6.6, 13.0];
const SERIES: usize = 6;
const SQUARE_BLOCKS: i32 = 32;

fn series(index: usize) -> String {
    format!("series-{}", index % SERIES)
}

pub fn treemap(rows: &[Row]) -> Markup {
    let [width, height] = TREEMAP_SIZE;
    let whole = Rect::from_points(0.0, 0.0, width, height);
    html! {
        svg.treemap viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="a treemap of video memory" {
            @for (index, bounds) in divide(rows, whole) { g.(series(index)) { (tiles(&rows[index], &[], bounds)) } }
        }
        p.legend { @for (index, row) in rows.iter().enumerate() {
            span.(series(index)) { (row.name) " " (size(row.usage.reserved_bytes)) }
        } }
    }
}

/// The index and the share of `whole` of each row that takes any memory.
fn divide(rows: &[Row], whole: Rect) -> Vec<(usize, Rect)> {
    let bytes = |&index: &usize| rows[index].usage.reserved_bytes;
    let mut order = Vec::from_iter((0..rows.len()).filter(|index| bytes(index) > 0));
    // The layout sorts its items this way, and keeps no key.
    order.sort_by_key(|index| std::cmp::Reverse(bytes(index)));
    let mut items =
        Vec::from_iter(order.iter().map(|index| MapItem::with_size(bytes(index) as f64)));
    TreemapLayout::new().layout_items(&mut items, whole);
    order.into_iter().zip(items.iter().map(|item| *item.bounds())).collect()
}

fn tiles(row: &Row, parents: &[&str], bounds: Rect) -> Markup {
    let path = [parents, &[row.present_name()]].concat();
    let (Rect { x, y, w, h }, [letter_width, line_height]) = (bounds, LETTER_SIZE);
    let bytes = size(row.usage.reserved_bytes);
    let label = path[usize::from(path.len() > 1)..].iter().copied().chain([&*bytes]);
    let fits = label.clone().all(|line| line.chars().count() as f64 * letter_width + 6.0 <= w)
        && label.clone().count() as f64 * line_height + 4.0 <= h;
    html! {
        @if row.children.is_empty() {
            g.slack[row.usage.used_bytes == 0] {
                title { (path.join(" / ")) ": " (size(row.usage.used_bytes)) " used of " (bytes) }
                rect x=(x as f32) y=(y as f32) width=(w as f32) height=(h as f32) {}
                @for (number, line) in (1..).zip(label).filter(|_| fits) {
                    text x=((x + 4.0) as f32) y=((y + f64::from(number) * line_height) as f32) { (line) }
                }
            }
        }
        @for (index, bounds) in divide(&row.children, bounds) { (tiles(&row.children[index], &path, bounds)) }
    }
}

pub fn comparison(Comparison { subject, techniques, .. }: &Comparison) -> Markup {
    let most = techniques.iter().map(|technique| technique.bytes).fold(1, u64::max) as f32;
    html! {
        h3 { (subject) }
        @for technique in techniques {
            .pair {
                span { (technique.name) @if technique.is_in_use { " (in use)" } }
                b.figure { (size(technique.bytes)) }
            }
            svg.bar.in-use[technique.is_in_use] aria-hidden="true" {
                rect width={ (technique.bytes as f32 / most * 100.0) "%" } height="100%" {}
            }
            small { (basis(technique.basis)) ": " (technique.method) }
        }
    }
}

pub fn timeline(flight: &Flight) -> Markup {
    let of = |figure: fn(&Moment) -> f64| Vec::from_iter(flight.timeline.iter().map(figure));
    let memory = [
        ("reserved", of(|moment| moment.usage.reserved_bytes as f64)),
        ("used", of(|moment| moment.usage.used_bytes as f64)),
    ];
    let uploads = [("chunks uploaded", of(|moment| moment.chunks_uploaded as f64))];
    let time = [("render thread", of(|moment| moment.render_thread_ms))];
    html! {
        (plot(&memory, 0, |bytes| size(bytes as u64)))
        (plot(&uploads, 2, |chunks| format!("{chunks} a frame")))
        (plot(&time, 3, |time| format!("{time:.2} ms")))
        .pair { small { "frame 0" } small { (flight.frames) } }
    }
}

/// From zero to the highest value of `lines`.
fn plot(lines: &[(&str, Vec<f64>)], first_series: usize, describe: fn(f64) -> String) -> Markup {
    let highest = lines.iter().flat_map(|(_, values)| values).copied().fold(0.0, f64::max);
    let points = |values: &[f64]| {
        String::from_iter(values.iter().enumerate().map(|(index, value)| {
            let x = index as f64 / (values.len() - 1).max(1) as f64;
            format!("{x:.4},{:.3} ", 1.0 - value / highest.max(f64::MIN_POSITIVE))
        }))
    };
    html! {
        .pair {
            span.legend { @for (index, (name, _)) in (first_series..).zip(lines) { span.(series(index)) { (name) } } }
            small.figure { "up to " (describe(highest)) }
        }
        svg.plot viewBox="0 -0.03 1 1.05" preserveAspectRatio="none" aria-hidden="true" {
            @for (index, (_, values)) in (first_series..).zip(lines) { polyline.(series(index)) points=(points(values)) {} }
        }
    }
}

/// North is up. `None` without terrain.
pub fn heat_map(squares: &[SquareCost]) -> Option<Markup> {
    let cell = |square: &SquareCost| square.min.map(|block| block.div_euclid(SQUARE_BLOCKS));
    let along = |axis: usize| squares.iter().map(move |square| cell(square)[axis]);
    let (left, top) = (along(0).min()?, along(1).min()?);
    let (width, height) = (along(0).max()? - left + 1, along(1).max()? - top + 1);
    let most = squares.iter().map(|square| square.bytes).max()?;
    let color = |bytes: u64| {
        let heat = bytes as f32 / most.max(1) as f32;
        format!("hsl({:.0} 75% {:.0}%)", 250.0 + 160.0 * heat, 25.0 + 40.0 * heat)
    };
    Some(html! {
        svg.heat viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="a heat map of terrain bytes" {
            @for square in squares {
                @let [x, z] = cell(square);
                rect x=(x - left) y=(z - top) width="1" height="1" fill=(color(square.bytes)) {
                    title { "x " (square.min[0]) ", z " (square.min[1]) ": " (size(square.bytes)) }
                }
            }
        }
        p.legend { @for bytes in [0, most / 2, most] { span style={ "--series:" (color(bytes)) } { (size(bytes)) } } }
        small {
            "A square is 32×32 blocks. North is up, and the top left is at x "
            (left * SQUARE_BLOCKS) ", z " (top * SQUARE_BLOCKS) "."
        }
    })
}
