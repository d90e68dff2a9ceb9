//! Errors, warnings and news, shown in the window for a while and also printed.

use std::{fmt::Display, time::Duration};

use egui::{Align2, Label, RichText, Ui};
use web_time::Instant;

use super::{
    colors::{AMBER, GREEN, RED},
    hud,
};
use crate::{Result, console};

const LIFETIME: Duration = Duration::from_secs(10);
const MOST_SHOWN: usize = 4;
/// Left free for the status, where there is room for both.
const STATUS_WIDTH: f32 = 390.0;

#[derive(Default)]
pub struct Notices {
    shown: Vec<Notice>,
    warnings_seen: usize,
}

struct Notice {
    kind: &'static str,
    text: String,
    since: Instant,
}

impl Notices {
    /// Shows the error, if `outcome` is one.
    pub fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.tell("error", error)).ok()
    }

    pub fn tell(&mut self, kind: &'static str, message: &impl Display) {
        if self.add(kind, message) {
            console::tell(kind, message);
        }
    }

    /// Shows the warnings and notes that were printed since the last call.
    pub fn follow_console(&mut self) {
        for warning in console::warnings_from(self.warnings_seen) {
            self.warnings_seen += 1;
            self.add("warning", &warning);
        }
        console::take_notes().iter().for_each(|note| _ = self.add("note", note));
    }

    /// A click dismisses one.
    pub fn show(&mut self, ui: &Ui) {
        self.shown.retain(|notice| notice.since.elapsed() < LIFETIME);
        if self.shown.is_empty() {
            return;
        }
        let free = ui.available_width() - 32.0;
        let beside_status = Some(free - STATUS_WIDTH).filter(|width| *width >= 240.0);
        let width = beside_status.unwrap_or(free).clamp(80.0, 420.0);
        let corner =
            if beside_status.is_some() { Align2::RIGHT_BOTTOM } else { Align2::LEFT_CENTER };
        hud::card(ui, "notices", corner, |ui| {
            ui.set_width(width);
            self.shown.retain(|Notice { kind, text, .. }| {
                let color = match *kind {
                    "error" => RED,
                    "warning" => AMBER,
                    _ => GREEN,
                };
                let label = Label::new(RichText::new(format!("{kind}: {text}")).color(color));
                !ui.add(label.wrap().sense(egui::Sense::click())).clicked()
            });
        });
    }

    /// Returns whether it is new. One that keeps coming is shown once. Warnings make way first.
    fn add(&mut self, kind: &'static str, message: &impl Display) -> bool {
        let (text, before) = (voxlean::printable(message), self.shown.len());
        self.shown.retain(|notice| notice.text != text);
        let is_new = self.shown.len() == before;
        self.shown.push(Notice { kind, text, since: Instant::now() });
        if self.shown.len() > MOST_SHOWN {
            self.shown
                .remove(self.shown.iter().position(|notice| notice.kind == "warning").unwrap_or(0));
        }
        is_new
    }
}
