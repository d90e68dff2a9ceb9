//! The viewer's commands that need the browser, and what the user asks of that.

use super::{dropped, js};
use crate::{
    Result,
    device::Gpu,
    viewer::{
        Parts,
        command::{Command, Dialog, PlatformCommand, Wanted},
        scene::Scene,
    },
};

#[derive(Default)]
pub struct Shell {
    /// For the next frame.
    commands: Vec<Command>,
}

impl Shell {
    /// What the user has asked for outside the canvas. Call it in each frame.
    pub fn poll(
        &mut self,
        Parts { scene, interface, display }: Parts,
        has_mouse: bool,
    ) -> Vec<Command> {
        if let Some(address) = scene.document.take_new_address() {
            let mut settings = scene.settings;
            address.adjust(&mut settings);
            scene.controller.pose = address.place().map_or(scene.controller.pose, |own| own.pose);
            interface.notices.check(scene.apply(&display.gpu, settings));
        }
        scene.document.fov = scene.settings.fov;
        if let Some(paths) = js::take_drop() {
            scene.args.world.files = dropped::files();
            let paths = paths.iter().filter_map(|path| path.as_string().map(Into::into));
            self.commands.extend(dropped::to_open(&scene.args.world.files, paths.collect()));
        }
        // The browser takes the Esc that frees the mouse.
        self.commands.extend((js::take_mouse_release() && has_mouse).then_some(Command::Cancel));
        std::mem::take(&mut self.commands)
    }

    /// The browser's picker takes the place of the interface's prompt.
    pub fn ask_for(&mut self, wanted: Wanted, Parts { interface, .. }: Parts) {
        interface.close_dialog();
        match wanted {
            Wanted::File | Wanted::Pack => js::pick(false),
            Wanted::Folder | Wanted::PackFolder => js::pick(true),
            Wanted::Output => self.commands.push(Command::Platform(PlatformCommand::Save)),
        }
    }

    /// Nothing has to be asked first.
    pub fn obey(
        &mut self,
        command: PlatformCommand,
        Parts { scene, interface, .. }: Parts,
    ) -> Result<Option<Dialog>> {
        match command {
            PlatformCommand::Save => {
                scene.document.start_download(&scene.input.world, scene.editor.state)?
            }
            PlatformCommand::CopyView if scene.document.has_link() => {
                scene.document.flush();
                js::copy_link();
                interface.notices.tell("copied", &"the link to this view");
            }
            PlatformCommand::CopyView => {
                return Err("this is on your computer alone, so it has no link; `voxlean publish` makes one".into());
            }
            _ => {}
        }
        Ok(None)
    }

    /// Of the frame that has just been drawn, at its own size. Returns the file's name.
    pub fn screenshot(&self, _: &mut Scene, _: &Gpu, _: u32) -> Result<String> {
        const NAME: &str = "voxlean.png";
        js::download_picture(NAME);
        Ok(NAME.into())
    }
}
