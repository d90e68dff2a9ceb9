//! A report's details as tables.

use std::collections::BTreeMap;

use bytesize::ByteSize;
use voxlean::{
    Basis, Comparison, FrameStats, LevelCost, MemoryReport, Percentiles, Row, printable,
};

use super::table::{
    Column::{Figure, Text},
    Table,
};

/// The JSON has the rest.
const MOST_RANKED: usize = 10;
const MOST_CHANGES: usize = 30;
/// Of the advice in a terminal, beside its figures.
const TEXT_COLUMNS: usize = 68;

pub fn size(bytes: u64) -> String {
    ByteSize(bytes).to_string()
}

/// For a terminal. The verdict leads, and the advice comes last, where it stays on the screen.
pub fn text(report: &MemoryReport) -> String {
    let lead = [
        report.verdict.as_ref().map(ToString::to_string),
        growth(report).map(|own| own.to_string()),
    ];
    let comparisons = report.comparisons.iter().map(comparison);
    let tables =
        [facts(report), balance(report), levels(report)].into_iter().chain(rankings(report));
    let tables = tables.chain(comparisons).flatten().map(|table| table.to_string());
    let parts = lead.into_iter().flatten().chain([report.to_string()]).chain(tables);
    Vec::from_iter(parts.chain([advice(report)])).join("\n\n")
}

fn advice(report: &MemoryReport) -> String {
    let (advice, mut text) = (report.advice(), format!("{:>10}  advice\n", "would save"));
    for line in &advice {
        let mut figure = size(line.saving_bytes);
        for words in textwrap::wrap(&printable(&line.text), wrapping()) {
            text += &format!("{:>10}  {words}\n", std::mem::take(&mut figure));
        }
    }
    text + crate::remark::on_advice(report, &advice)
}

/// Keeps options and the names of files whole, so that they can be copied.
fn wrapping() -> textwrap::Options<'static> {
    let options = textwrap::Options::new(TEXT_COLUMNS).break_words(false);
    options.word_splitter(textwrap::WordSplitter::NoHyphenation)
}

pub fn glossary(rows: &[Row]) -> Option<Table> {
    let meanings =
        Row::walk(rows).filter_map(|(_, row)| Some((row.present_name(), row.meaning()?)));
    let rows = BTreeMap::from_iter(meanings).into_iter();
    Table::new([Text("row"), Text("holds")], rows.map(|(name, own)| [name.into(), own.into()]))
}

pub fn tree(title: &'static str, rows: &[Row]) -> Option<Table> {
    let rows = Row::walk(rows).map(|(depth, row @ Row { usage, .. })| {
        [
            "    ".repeat(depth) + row.present_name(),
            size(usage.used_bytes),
            size(usage.reserved_bytes),
        ]
    });
    Table::new([Text(title), Figure("used"), Figure("reserved")], rows)
}

pub fn facts(report: &MemoryReport) -> Option<Table> {
    if report.is_of_sprites_alone() {
        return None;
    }
    let FrameStats { draws, calls, quads_drawn, .. } = report.frame;
    let separately = if calls > draws {
        format!(", or {calls} calls without multi-draws")
    } else {
        String::new()
    };
    let mut facts = vec![
        ("adapter", report.adapter.clone()),
        ("frame", format!("{quads_drawn} quads in {draws} draws{separately}")),
    ];
    facts.extend(report.scene.clone().map(|scene| ("scene", scene)));
    if let Some(flight) = &report.flight {
        let Percentiles { p50, p99, max, .. } = flight.render_thread_ms;
        let (frames, chunks) = (flight.frames, flight.chunks_uploaded);
        facts.push(("flight", format!("{frames} frames, {chunks} chunks uploaded")));
        facts.push(("render thread", format!("median {p50:.2} ms, p99 {p99:.2}, max {max:.2}")));
    }
    Table::new([Text("run"), Text("")], facts.into_iter().map(|(name, fact)| [name.into(), fact]))
}

pub fn balance(report: &MemoryReport) -> Option<Table> {
    let balance = (!report.is_of_sprites_alone()).then(|| report.balance())?;
    let parts = [
        ("payload", Some(balance.payload_bytes)),
        ("slack in buffers", Some(balance.slack_bytes)),
        ("staging", Some(balance.staging_bytes)),
        ("colour and depth targets", Some(balance.targets_bytes)),
        ("the driver's padding", balance.padding_bytes),
        ("wgpu's own, and unlisted", balance.unlisted_bytes),
        ("the allocator's reserve", balance.allocator_reserve_bytes),
        ("all that wgpu reports", report.allocator.map(|allocator| allocator.reserved_bytes)),
    ];
    let rows = parts.map(|(name, bytes)| [name.into(), bytes.map_or("no report".into(), size)]);
    Table::new([Text("device memory"), Figure("bytes")], rows)
}

/// `None` if all is at full detail.
pub fn levels(report: &MemoryReport) -> Option<Table> {
    report.levels.iter().find(|level| level.cell > 1)?;
    let rows = report.levels.iter().map(
        |&LevelCost { cell, chunks, quads, used_bytes, reach, .. }| {
            [
                format!("{cell}×{cell}"),
                reach.to_string(),
                chunks.to_string(),
                quads.to_string(),
                size(used_bytes),
            ]
        },
    );
    Table::new(
        [Text("cells"), Figure("out to"), Figure("chunks"), Figure("quads"), Figure("bytes")],
        rows,
    )
}

pub fn rankings(report: &MemoryReport) -> [Option<Table>; 4] {
    let chunks = report.chunks.iter().take(MOST_RANKED).map(|chunk| {
        let [x, y, z] = chunk.min;
        [format!("{x},{y},{z}"), chunk.quads.to_string(), size(chunk.bytes)]
    });
    let blocks = report.block_types.iter().take(MOST_RANKED);
    let blocks =
        blocks.map(|block| [block.name.clone(), block.quads.to_string(), size(block.bytes)]);
    let sprites = report.sprites.iter().take(MOST_RANKED).map(|sprite| {
        let ([width, height], frames) = (sprite.size, sprite.frames);
        let pack = sprite.pack.clone().unwrap_or_default();
        let is_strip = sprite.image.is_some_and(|image| image.strip.is_some());
        let file = format!("{}{}", sprite.file, if is_strip { " (no .mcmeta)" } else { "" });
        [file, format!("{width}×{height}×{frames}"), size(sprite.bytes), pack]
    });
    let models = report.models.iter().take(MOST_RANKED);
    let models =
        models.map(|model| [model.name.clone(), model.entities.to_string(), size(model.bytes())]);
    [
        Table::new([Text("heaviest chunks"), Figure("quads"), Figure("bytes")], chunks),
        Table::new([Text("costliest blocks"), Figure("quads"), Figure("bytes")], blocks),
        Table::new(
            [Text("largest sprites"), Figure("texels"), Figure("bytes"), Text("pack")],
            sprites,
        ),
        Table::new([Text("largest models"), Figure("entities"), Figure("bytes")], models),
    ]
}

pub fn basis(basis: Basis) -> &'static str {
    if basis == Basis::Measured { "measured" } else { "computed" }
}

fn comparison(Comparison { subject, techniques, .. }: &Comparison) -> Option<Table> {
    let plainest = techniques.first()?.bytes as f64;
    let rows = techniques.iter().map(|technique| {
        let mark = if technique.is_in_use { " (in use)" } else { "" };
        [
            format!("{subject}: {}{mark}", technique.name),
            size(technique.bytes),
            format!("{:.1}×", plainest / technique.bytes.max(1) as f64),
            basis(technique.basis).into(),
            technique.method.clone(),
        ]
    });
    Table::new(
        [Text("technique"), Figure("bytes"), Figure("saving"), Text("basis"), Text("method")],
        rows,
    )
}

pub fn growth(report: &MemoryReport) -> Option<Table> {
    let signed = |bytes: i64| match bytes {
        0 => "0 B".into(),
        _ => format!("{}{}", if bytes < 0 { '-' } else { '+' }, size(bytes.unsigned_abs())),
    };
    let changes = report.growth.as_ref()?;
    let rows = changes.iter().take(MOST_CHANGES).map(|change| {
        let [used, reserved] = [change.used_growth(), change.reserved_growth()].map(signed);
        [change.path.join(" / "), used, reserved, size(change.after.used_bytes)]
    });
    let remark = match changes.len() {
        0 => Some("nothing has changed".into()),
        1..=MOST_CHANGES => None,
        count => Some(format!("and {} that grew less, or shrank", count - MOST_CHANGES)),
    };
    let remark = remark.map(|remark| [remark, String::new(), String::new(), String::new()]);
    let columns = [Text("since the baseline"), Figure("used"), Figure("reserved"), Figure("now")];
    Table::new(columns, rows.chain(remark))
}
