//! A report as one page that needs no other file and no script. maud escapes every name.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use voxlean::{Atlas, Image, MemoryReport, Row, Verdict, printable};

use super::{
    charts,
    findings::{self, size},
};
use crate::Result;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// A larger atlas is shown by one of its mip levels, so that the page stays small enough to send.
const LARGEST_PICTURE_SIDE: u32 = 2048;

/// What a saved report does not hold.
#[derive(Default)]
pub struct Pictures {
    frame: Option<Image>,
    atlas: Vec<Image>,
}

impl Pictures {
    pub fn new(frame: Option<Image>, atlas: Option<&Atlas>) -> Self {
        let pages = |atlas: &Atlas| {
            let [width, height] = atlas.page_size();
            let fits = |level: &u32| width.max(height) >> level <= LARGEST_PICTURE_SIDE;
            let level = (0..atlas.level_count()).find(fits).unwrap_or(atlas.level_count() - 1);
            (0..atlas.page_count()).filter_map(|page| atlas.page(page, level)).collect()
        };
        Self { frame, atlas: atlas.map(pages).unwrap_or_default() }
    }
}

pub fn of(title: &str, report: &MemoryReport, pictures: &Pictures) -> Result<String> {
    let rows = report.video_rows();
    let frame = pictures.frame.as_ref().map(data_url).transpose()?;
    let atlas: Vec<String> = pictures.atlas.iter().map(data_url).collect::<Result<_>>()?;
    let [chunks, blocks, sprites, models] = findings::rankings(report);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) " · voxlean" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                @if let Some(own) = &report.verdict { (verdict(own)) }
                (headlines(report))
                (advice(report))
                main {
                    (section("Since the baseline", [findings::growth(report)]))
                    (section("Reserved video memory", [(!report.is_of_sprites_alone()).then(|| charts::treemap(&rows))]))
                    (section("The frame", [frame.map(|url| html! { img src=(url) alt="the frame"; })]))
                    (section("What each technique saves", report.comparisons.iter().map(|each| Some(charts::comparison(each)))))
                    (section("Row by row", [findings::tree("video memory", &rows), findings::tree("RAM", &report.ram)]))
                    (section("The flight", [report.flight.as_ref().map(charts::timeline)]))
                    (section("Levels of detail", [findings::levels(report)]))
                    (section("Terrain from above", [charts::heat_map(&report.heat_map)]))
                    (section("What is expensive", [chunks, blocks]))
                    (section("Sprites and models", [sprites, models]))
                    (section("The atlas", atlas.iter().map(|url| Some(html! { img.atlas src=(url) alt="a page of the atlas"; }))))
                    (section("The device", [findings::balance(report), findings::facts(report)]))
                    (section("What the rows hold", [findings::glossary(&rows)]))
                    (section("Warnings", report.warnings.iter().map(|warning| Some(html! { p { (warning) } }))))
                }
            }
        }
    };
    Ok(page.into_string())
}

/// Nothing, if it has no parts.
fn section(title: &str, parts: impl IntoIterator<Item = Option<impl maud::Render>>) -> Markup {
    let parts = Vec::from_iter(parts.into_iter().flatten());
    html! { @if !parts.is_empty() { section { h2 { (title) } @for part in &parts { (part) } } } }
}

fn verdict(Verdict { is_over, text, other_scene, .. }: &Verdict) -> Markup {
    html! {
        section.verdict.failed[*is_over == Some(true)].passed[*is_over == Some(false)] {
            h2 { (is_over.map_or("Against the baseline", |is_over| if is_over { "Failed" } else { "Passed" })) }
            p.sentence { (text) "." }
            @if let Some(why) = other_scene { p { b { "The baseline is of another scene: " } (printable(why)) "." } }
        }
    }
}

fn advice(report: &MemoryReport) -> Markup {
    let advice = report.advice();
    html! {
        section {
            h2 { "What would save memory" }
            @for line in &advice { .advice { b.figure { (size(line.saving_bytes)) } span { (printable(&line.text)) } } }
            small { (crate::remark::on_advice(report, &advice)) }
        }
    }
}

fn headlines(report: &MemoryReport) -> Markup {
    let (total, faces) = (Row::sum(&report.video_rows()), report.terrain_stats.faces);
    let a_face = || format!("{:.2} B", report.terrain.used_bytes as f64 / faces as f64);
    let figures = [
        ("on the device, less targets", report.device_bytes().map(size)),
        ("used", Some(size(total.used_bytes))),
        ("reserved", Some(size(total.reserved_bytes))),
        (
            "the renderer's peak",
            (!report.is_of_sprites_alone()).then(|| size(report.peak_reserved_bytes)),
        ),
        ("budget", report.budget_bytes.map(size)),
        ("a face of terrain", (faces > 0).then(a_face)),
        ("RAM", (!report.ram.is_empty()).then(|| size(Row::sum(&report.ram).used_bytes))),
    ];
    html! { dl { @for (name, figure) in figures { @if let Some(figure) = figure { div { dt { (name) } dd { (figure) } } } } } }
}

fn data_url(image: &Image) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(image.to_png()?)))
}
