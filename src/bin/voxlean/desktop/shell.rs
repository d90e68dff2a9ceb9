//! The viewer's commands that need the file system, and the system's dialogs for them.

use std::path::PathBuf;

use voxlean::{AtomicFile, WorldFile};

use super::{
    file_dialog::{Answer, FileDialog},
    recovery::Leftover,
    render_command, screenshot,
};
use crate::{
    Result, console,
    device::Gpu,
    export_format::ExportFormat,
    viewer::{
        Parts,
        command::{Command, Dialog, PlatformCommand, Wanted},
        interface::Interface,
        scene::Scene,
    },
};

#[derive(Default)]
pub struct Shell {
    file_dialog: Option<FileDialog>,
}

impl Shell {
    /// What the user has asked for outside the window. Call it in each frame.
    pub fn poll(&mut self, Parts { interface, .. }: Parts, _has_mouse: bool) -> Vec<Command> {
        let mut answered = || {
            let (answer, wanted) =
                (self.file_dialog.as_mut()?.poll()?, self.file_dialog.take()?.wanted);
            match answer {
                Answer::Chosen(path) => interface.answer(wanted, Some(path)),
                Answer::Cancelled => interface.answer(wanted, None),
                Answer::NotShown => None,
            }
        };
        Vec::from_iter(answered())
    }

    /// Opens the system's dialog over the interface's prompt.
    pub fn ask_for(&mut self, wanted: Wanted, Parts { scene, display, .. }: Parts) {
        if self.file_dialog.is_none() {
            self.file_dialog = FileDialog::open(wanted, &scene.document.origin, &display.window);
        }
    }

    /// Returns what has to be asked first.
    pub fn obey(
        &mut self,
        command: PlatformCommand,
        Parts { scene, interface, display }: Parts,
    ) -> Result<Option<Dialog>> {
        match command {
            PlatformCommand::Save => match scene.document.saver.file.clone() {
                Some(file) => save(scene, file)?,
                None => return Ok(Some(Dialog::Path(Wanted::Output))),
            },
            PlatformCommand::SaveAs(path) => save_as(scene, path)?,
            PlatformCommand::Recover => recover(scene)?,
            PlatformCommand::Forget => {
                scene.document.leftovers.drain(..).try_for_each(Leftover::discard)?
            }
            PlatformCommand::CopyView => copy_view(scene, interface)?,
            PlatformCommand::ResetDevice => display.loses_device = true,
        }
        Ok(None)
    }

    /// Returns the file's name.
    pub fn screenshot(&self, scene: &mut Scene, gpu: &Gpu, scale: u32) -> Result<String> {
        Ok(screenshot::save(scene, gpu, scale)?.display().to_string())
    }
}

/// Starts a save. Herds are left out, as the seed brings them back.
fn save(scene: &mut Scene, file: WorldFile) -> Result<()> {
    let save = file.save(&scene.input.world).with_models(|model| !scene.is_herded(model));
    scene.document.saver.save(file, save, scene.editor.state)
}

/// Starts a save or an export, by the ending of `path`.
fn save_as(scene: &mut Scene, path: PathBuf) -> Result<()> {
    // The part must not take the place of the whole.
    if scene.args.world.crop.is_some() {
        AtomicFile::check(&path, scene.args.input.as_slice())?;
    }
    match ExportFormat::of(&path)? {
        ExportFormat::Voxlean => save(scene, WorldFile::new(path)),
        _ => scene.document.saver.export(path, &scene.input.world),
    }
}

/// Makes the leftover edits again. A journal of which any fails is kept.
fn recover(scene: &mut Scene) -> Result<()> {
    for leftover in std::mem::take(&mut scene.document.leftovers) {
        scene.edit(|editor, world| editor.recover(world, &leftover.entries))?;
        scene.document.journal.take_place_of(leftover);
    }
    Ok(())
}

/// It is printed too, for where there is no clipboard.
fn copy_view(scene: &Scene, interface: &mut Interface) -> Result<()> {
    let command = render_command::of(scene)?;
    console::tell("command", &command);
    interface.copy(command);
    interface.notices.tell("copied", &"the render command for this view");
    let omissions = render_command::omissions(scene);
    if !omissions.is_empty() {
        let warning = format!("that command cannot give {}", omissions.join(", or "));
        interface.notices.tell("warning", &warning);
    }
    Ok(())
}
