//! The packs in use, to reorder and remove.

use egui::{Align, Button, Label, Layout, Ui};

use crate::{
    packs::PackArg,
    viewer::{
        command::{Command, Dialog, Pane, Wanted},
        scene::Scene,
    },
};

/// The pack that wins is at the top, as in the game.
pub fn show(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    let (packs, game_packs) = (&scene.args.world.packs, &scene.input.game_files.packs);
    let rows = Vec::from_iter(packs.iter().enumerate().rev().filter_map(|(index, pack)| {
        let (name, paths) = match pack {
            PackArg::Path(path) => (path.file_name().unwrap_or(path.as_ref()), vec![path]),
            PackArg::Auto => ("The game's own files".as_ref(), game_packs.iter().collect()),
            PackArg::None => return None,
        };
        let paths = Vec::from_iter(paths.iter().map(|path| voxlean::printable(&path.display())));
        (!paths.is_empty()).then(|| (index, voxlean::printable(&name.display()), paths.join("\n")))
    }));

    let mut changed = packs.clone();
    for (row, (index, name, paths)) in rows.iter().enumerate() {
        let layout = Layout::right_to_left(Align::Center);
        ui.allocate_ui_with_layout([ui.available_width(), 0.0].into(), layout, |ui| {
            if ui.button("Remove").clicked() {
                changed.remove(*index);
            }
            for (label, other) in [("Down", row + 1), ("Up", row.wrapping_sub(1))] {
                if ui.add_enabled(other < rows.len(), Button::new(label)).clicked() {
                    changed.swap(*index, rows[other].0);
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label = Label::new(name).truncate().show_tooltip_when_elided(false);
                ui.add(label).on_hover_text(paths);
            });
        });
    }
    ui.label(if rows.is_empty() {
        "The built-in textures are in use."
    } else {
        "A higher one wins."
    });
    ui.horizontal_wrapped(|ui| {
        for (label, wanted) in [("Add a file", Wanted::Pack), ("Add a folder", Wanted::PackFolder)]
        {
            if ui.button(label).clicked() {
                commands.push(Command::Toggle(Pane::Dialog(Dialog::Path(wanted))));
            }
        }
        let lacks_own = !game_packs.is_empty() && !packs.contains(&PackArg::Auto);
        if lacks_own && ui.button("Add the game's").clicked() {
            changed.insert(0, PackArg::Auto);
        }
    });
    if changed != *packs {
        commands.push(Command::SetPacks(changed));
    }
}
