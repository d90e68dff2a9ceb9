//! The viewer's frames, and the commands between them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    time::{Duration, Instant},
};

use glam::DVec2;
use voxlean::{Hit, Uploads, wgpu};
use winit::{event::WindowEvent, event_loop::ActiveEventLoop};

use super::{
    command::{Command, Dialog, Pane, Wanted},
    display::Display,
    editor::Editor,
    file_dialog::FileDialog,
    history::History,
    input_handler::InputHandler,
    interface::{Interface, Readings, describe},
    opening,
    recovery::Leftover,
    render_command,
    saver::Written,
    scene::Scene,
    screenshot,
    settings::Settings,
    timer::Timer,
};
use crate::{
    Result, args::SceneArgs, canvas::timestamps, console, input::Input, showcase::Showcase,
};

const TITLE_INTERVAL: Duration = Duration::from_millis(250);
/// A driver that has crashed takes a few seconds to come back.
const RECONNECTION_TIME: Duration = Duration::from_secs(20);
const RECONNECTION_PAUSE: Duration = Duration::from_millis(500);

pub struct Viewer {
    scene: Scene,
    interface: Interface,
    timer: Option<Timer>,
    display: Display,
    input_handler: InputHandler,
    history: History,
    file_dialog: Option<FileDialog>,
    /// A command that would drop the scene, until its edits are saved or given up.
    waiting: Option<Command>,
    last_frame: Instant,
    last_title: Instant,
}

impl Viewer {
    pub fn open(events: &ActiveEventLoop, args: &SceneArgs, input: Input) -> Result<Self> {
        let display = Display::open(events, args.size, &Settings::of(args).load.options(args))?;
        display.window.request_redraw();
        let mut viewer = Self {
            scene: Scene::new(
                &display.gpu,
                display.target(),
                args.clone(),
                input,
                Settings::of(args),
            )?,
            interface: Interface::new(&display),
            timer: Timer::new(&display.gpu),
            display,
            input_handler: InputHandler::default(),
            history: History::default(),
            file_dialog: None,
            waiting: None,
            last_frame: Instant::now(),
            last_title: Instant::now(),
        };
        viewer.scene.find_leftovers();
        viewer.offer_recovery();
        Ok(viewer)
    }

    /// Fails only if the window cannot go on. Any other error is shown in it.
    pub fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        let is_taken =
            self.interface.handle(&self.display.window, event, self.input_handler.has_mouse);
        let commands = match event {
            WindowEvent::RedrawRequested => {
                let (chosen, saved) = (self.follow_file_dialog(), self.follow_save());
                // egui's painter panics if the device is lost under it.
                let drawn = catch_unwind(AssertUnwindSafe(|| self.frame()));
                let commands = match self.display.loss()? {
                    Some(cause) => self.reconnect(&cause).map(|()| Vec::new())?,
                    None => drawn.unwrap_or_else(|panic| resume_unwind(panic))?,
                };
                chosen.into_iter().chain(saved).chain(commands).collect()
            }
            WindowEvent::Destroyed => {
                events.exit();
                Vec::new()
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                self.display.window.request_redraw();
                Vec::new()
            }
            _ => Vec::from_iter(self.input_handler.handle(
                event,
                is_taken,
                &mut self.scene.controller,
            )),
        };
        for command in commands {
            let outcome = self.admit(command).map_or(Ok(()), |command| self.obey(command, events));
            self.interface.notices.check(outcome);
        }
        Ok(())
    }

    pub fn mouse_moved(&mut self, counts: DVec2) {
        if self.input_handler.has_mouse {
            self.scene.controller.turn(counts);
        }
    }

    fn offer_recovery(&mut self) {
        if !self.scene.leftovers.is_empty() {
            self.interface.toggle(Pane::Dialog(Dialog::Recovery));
            self.input_handler.take_mouse(&self.display.window, false);
        }
    }

    /// Shows the same scene, with its edits, on a new device.
    fn reconnect(&mut self, cause: &str) -> Result<()> {
        let Self { scene, interface, display, timer, .. } = self;
        let (options, since) = (scene.settings.load.options(&scene.args), Instant::now());
        while let Err(error) = display.reconnect(&options) {
            if since.elapsed() > RECONNECTION_TIME {
                return Err(format!("the GPU was lost, and {error}").into());
            }
            std::thread::sleep(RECONNECTION_PAUSE);
        }
        scene.renew_renderer(&display.gpu, display.target())?;
        interface.move_to(display);
        *timer = Timer::new(&display.gpu);
        let cause = if cause.is_empty() { String::new() } else { format!(" ({cause})") };
        interface.notices.tell("warning", &format_args!("the GPU was lost{cause}, and is back"));
        display.window.request_redraw();
        Ok(())
    }

    /// Holds back a command that would lose edits or cut a save off, and asks the user if need be.
    fn admit(&mut self, command: Command) -> Option<Command> {
        let drops_scene = match &command {
            Command::Discard => return self.waiting.take(),
            Command::Open(path) => !opening::is_pack(path),
            other => matches!(other, Command::Dimension(_) | Command::Quit),
        };
        let is_saving = self.scene.saver.percent().is_some();
        if !(drops_scene && (is_saving || self.scene.has_unsaved_edits())) {
            return Some(command);
        }
        self.waiting = Some(command);
        self.interface.close_dialog();
        (!is_saving).then_some(Command::Toggle(Pane::Dialog(Dialog::Unsaved)))
    }

    fn follow_file_dialog(&mut self) -> Option<Command> {
        let answer = self.file_dialog.as_mut()?.poll()?;
        self.interface.answer(self.file_dialog.take()?.wanted, answer)
    }

    /// Tells of a save that has ended, and returns what was waiting for it to succeed.
    fn follow_save(&mut self) -> Option<Command> {
        let Some(outcome) = self.scene.poll_save() else {
            // Closing the question is an answer too.
            let is_asking = matches!(
                self.interface.dialog(),
                Some(Dialog::Unsaved | Dialog::Path(Wanted::Output))
            );
            self.waiting.take_if(|_| !is_asking && self.scene.saver.percent().is_none());
            return None;
        };
        let (waiting, notices) = (self.waiting.take(), &mut self.interface.notices);
        match notices.check(outcome)? {
            Written::World(file, _) => notices.tell("saved", &file.path().display()),
            Written::Export(path) => notices.tell("exported", &path.display()),
        }
        waiting
    }

    fn obey(&mut self, command: Command, events: &ActiveEventLoop) -> Result<()> {
        let aim = self.aim();
        let Self { scene, interface, display, input_handler, .. } = self;
        match (command, aim) {
            (Command::Break, Some(hit)) => {
                scene.edit(|editor, world| editor.break_block(world, hit))?
            }
            (Command::Place, Some(hit)) => scene.place(hit)?,
            (Command::Pick, Some(hit)) => scene.editor.held = hit.block,
            (Command::Break | Command::Place | Command::Pick, None) | (Command::Discard, _) => {}
            (Command::Choose(name), _) => {
                scene.editor.held = scene.shown().blocks().state(&name)?
            }
            (Command::Undo, _) => scene.edit(Editor::undo)?,
            (Command::Redo, _) => scene.edit(Editor::redo)?,
            (Command::GoTo(destination), _) => scene.go_to(destination)?,
            (Command::Orbit, _) => {
                scene.toggle_orbit(aim);
                input_handler.take_mouse(&display.window, false);
            }
            (Command::ToggleCut | Command::MoveCut(_), _) if scene.cut.is_none() => {
                let usual = scene.input.start.y.floor() as i32;
                scene.set_cut(Some(aim.map_or(usual, |hit| hit.position[1])));
            }
            (Command::ToggleCut, _) => scene.set_cut(None),
            (Command::MoveCut(layers), _) => {
                scene.set_cut(scene.settings.cut.map(|own| own + layers))
            }
            (Command::ToggleAnimation, _) => scene.settings.is_animated ^= true,
            (Command::Open(path), _) => {
                opening::open(&path, scene, &display.gpu)?;
                interface.notices.tell("opened", &path.display());
                self.offer_recovery();
            }
            (Command::Dimension(name), _) => {
                opening::open_dimension(name, scene, &display.gpu)?;
                self.offer_recovery();
            }
            (Command::AddPack(path), _) => opening::add_pack(&path, scene)?,
            (Command::SetPacks(packs), _) => opening::set_packs(packs, scene)?,
            (Command::Save, _) => match scene.saver.file.clone() {
                Some(file) => scene.save(file)?,
                None => self.toggle(Pane::Dialog(Dialog::Path(Wanted::Output))),
            },
            (Command::SaveAs(path), _) => scene.save_as(path)?,
            (Command::Recover, _) => scene.recover()?,
            (Command::Forget, _) => scene.leftovers.drain(..).try_for_each(Leftover::discard)?,
            (Command::ResetDevice, _) => display.loses_device = true,
            (Command::Screenshot { is_large }, _) => {
                let scale = if is_large { scene.settings.screenshot_scale } else { 1 };
                scene.screenshot = Some((scene.controller.pose, scale));
            }
            (Command::CopyView, _) => self.copy_view()?,
            (Command::Toggle(pane), _) => self.toggle(pane),
            (command @ (Command::TakeMouse | Command::Cancel), _) => {
                let is_free = !input_handler.has_mouse && interface.dialog().is_none();
                scene.screenshot.take_if(|_| command == Command::Cancel && is_free);
                interface.close_dialog();
                input_handler.take_mouse(&display.window, command == Command::TakeMouse);
            }
            (Command::Quit, _) => {
                scene.give_up_edits();
                events.exit();
            }
        }
        Ok(())
    }

    fn toggle(&mut self, pane: Pane) {
        if !self.interface.toggle(pane) {
            return;
        }
        self.input_handler.take_mouse(&self.display.window, false);
        if let (Pane::Dialog(Dialog::Path(wanted)), None) = (pane, &self.file_dialog) {
            self.file_dialog = FileDialog::open(wanted, &self.scene.origin, &self.display.window);
        }
    }

    /// It is printed too, for where there is no clipboard.
    fn copy_view(&mut self) -> Result<()> {
        let command = render_command::of(&self.scene)?;
        console::tell("command", &command);
        self.interface.copy(command);
        self.interface.notices.tell("copied", &"the render command for this view");
        let omissions = render_command::omissions(&self.scene);
        if !omissions.is_empty() {
            let warning = format!("that command cannot give {}", omissions.join(", or "));
            self.interface.notices.tell("warning", &warning);
        }
        Ok(())
    }

    /// Takes the screenshot that was asked for, once all has loaded.
    fn follow_screenshot(&mut self) {
        let Self { scene, interface, display, .. } = self;
        let is_loaded = scene.renderer.progress().is_finished();
        if let Some((_, scale)) = scene.screenshot.take_if(|_| is_loaded)
            && let Some(path) =
                interface.notices.check(screenshot::save(scene, &display.gpu, scale))
        {
            interface.notices.tell("saved", &path.display());
        }
    }

    /// The block under the cursor, or in the middle of the window while the mouse is taken.
    fn aim(&self) -> Option<Hit> {
        let middle = DVec2::from(self.scene.canvas.target.size.map(f64::from)) / 2.0;
        let cursor = self.input_handler.cursor.filter(|_| !self.interface.has_pointer());
        self.scene.aim(if self.input_handler.has_mouse { middle } else { cursor? })
    }

    /// Returns what the interface asks for.
    fn frame(&mut self) -> Result<Vec<Command>> {
        let Some(frame) = self.display.acquire(self.scene.settings.has_vsync)? else {
            return Ok(Vec::new());
        };
        let size = self.display.target().size;
        if size != self.scene.canvas.target.size {
            self.scene.resize(&self.display.gpu, size)?;
        }
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        self.interface.notices.check(self.scene.advance(seconds));
        self.interface.shows_how_to_move &= !self.scene.controller.has_moved;
        self.history.record(seconds, &self.scene.renderer.memory());

        let (aim, Self { scene, interface, display, history, timer, input_handler, .. }) =
            (self.aim(), &mut *self);
        let gpu_milliseconds = timer.as_ref().map(|timer| timer.milliseconds);
        let readings =
            Readings { scene, history, gpu_milliseconds, aim, has_mouse: input_handler.has_mouse };
        let ui_output = interface.lay_out(display, &readings);
        scene.controller.speed = ui_output.speed;
        interface.notices.check(scene.apply(&display.gpu, ui_output.settings));
        interface.notices.check(scene.select(aim));
        let prepared = scene.prepare(&display.gpu);
        if display.loss()?.is_some() {
            return Ok(Vec::new());
        }
        let uploads = interface.notices.check(prepared);

        self.draw(uploads, &frame.texture);
        self.display.present(frame);
        self.follow_screenshot();
        if self.last_title.elapsed() >= TITLE_INTERVAL {
            self.last_title = Instant::now();
            self.display.window.set_title(&self.title(aim));
            console::report_warnings(&self.scene.input.world);
            self.interface.notices.follow_console();
        }
        Ok(ui_output.commands)
    }

    fn draw(&mut self, uploads: Option<Uploads>, color: &wgpu::Texture) {
        let (gpu, color) = (&self.display.gpu, color.create_view(&Default::default()));
        let mut encoder = gpu.encoder("frame");
        let mut timer = self.timer.as_mut().filter(|_| self.interface.shows_profiler());
        let queries = timer.as_mut().and_then(|timer| timer.begin(gpu));
        self.scene.canvas.record(&mut encoder, &self.scene.renderer, &color, queries.as_ref());
        self.interface.paint(
            gpu,
            &mut encoder,
            &color,
            queries.as_ref().map(|queries| timestamps(queries, 2)),
        );
        if let (Some(timer), Some(_)) = (timer, queries) {
            timer.end(&mut encoder);
        }
        gpu.queue.submit(uploads.into_iter().flatten().chain([encoder.finish()]));
    }

    fn title(&self, aim: Option<Hit>) -> String {
        let Scene { input, origin, controller, renderer, .. } = &self.scene;
        let [x, y, z] = controller.pose.eye().map(f64::floor);
        let mark = if self.scene.has_unsaved_edits() { "*" } else { "" };
        let parts = [
            Some(format!("{} - voxlean{mark}", origin.name())),
            self.interface.dialog().map(|dialog| dialog.title().to_owned()),
            input.showcase.as_ref().and_then(Showcase::clip_name).map(str::to_owned),
            Some(format!("{x},{y},{z}")),
            aim.map(|hit| describe(input.world.blocks(), hit)),
            (!renderer.progress().is_finished()).then(|| "loading".to_owned()),
        ];
        voxlean::printable(&Vec::from_iter(parts.into_iter().flatten()).join(" | "))
    }
}
