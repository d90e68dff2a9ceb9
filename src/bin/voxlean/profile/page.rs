//! A report as one page that needs no other file and no script. maud escapes every name.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use voxlean::{Image, MemoryReport, Row};

use super::{
    charts,
    findings::{self, size},
};
use crate::Result;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// What a saved report does not hold.
#[derive(Default)]
pub struct Pictures {
    pub frame: Option<Image>,
    pub atlas: Vec<Image>,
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
                (headlines(report))
                main {
                    (section("Since the baseline", [findings::growth(report)]))
                    section {
                        h2 { "Reserved video memory" }
                        (charts::treemap(&rows))
                    }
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

fn headlines(report: &MemoryReport) -> Markup {
    let (total, faces) = (Row::sum(&report.video_rows()), report.terrain_stats.faces);
    let a_face = || format!("{:.2} B", report.terrain.used_bytes as f64 / faces as f64);
    let figures = [
        ("on the device, less targets", report.device_bytes().map(size)),
        ("used", Some(size(total.used_bytes))),
        ("reserved", Some(size(total.reserved_bytes))),
        ("the renderer's peak", Some(size(report.peak_reserved_bytes))),
        ("budget", report.budget_bytes.map(size)),
        ("a face of terrain", (faces > 0).then(a_face)),
        ("RAM", Some(size(Row::sum(&report.ram).used_bytes))),
    ];
    html! { dl { @for (name, figure) in figures { @if let Some(figure) = figure { div { dt { (name) } dd { (figure) } } } } } }
}

fn data_url(image: &Image) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(image.to_png()?)))
}
