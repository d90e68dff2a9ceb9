//! The interface's colours.

use egui::Color32;

pub const BACKDROP: Color32 = Color32::from_rgb(22, 26, 33);
pub const BLUE: Color32 = Color32::from_rgb(86, 166, 240);
pub const GREEN: Color32 = Color32::from_rgb(110, 200, 120);
pub const AMBER: Color32 = Color32::from_rgb(240, 180, 80);
pub const VIOLET: Color32 = Color32::from_rgb(180, 140, 240);
pub const RED: Color32 = Color32::from_rgb(245, 110, 100);
