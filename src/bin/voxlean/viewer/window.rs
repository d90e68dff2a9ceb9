//! The viewer's frames, and the commands between them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    time::Duration,
};

use glam::DVec2;
use voxlean::{Hit, Uploads, wgpu};
use web_time::Instant;
use winit::{event::WindowEvent, event_loop::ActiveEventLoop};

use super::{
    Start,
    command::{Command, Dialog, Pane, Wanted},
    display::{Connection, Display},
    editor::Editor,
    history::History,
    input_handler::InputHandler,
    interface::{Interface, Readings, describe},
    opening,
    scene::Scene,
    timer::Timer,
};
use crate::{
    Result, args::slope, canvas::timestamps, console, platform::Shell, showcase::Showcase,
};

const TITLE_INTERVAL: Duration = Duration::from_millis(250);

/// What the platform's [`Shell`] works on.
pub struct Parts<'a> {
    pub scene: &'a mut Scene,
    pub interface: &'a mut Interface,
    pub display: &'a mut Display,
}

pub struct Viewer {
    scene: Scene,
    interface: Interface,
    timer: Option<Timer>,
    display: Display,
    /// While the device is lost, with the cause.
    reconnection: Option<(Connection, String)>,
    input_handler: InputHandler,
    history: History,
    shell: Shell,
    /// A command that would drop the scene, until its edits are saved or given up.
    waiting: Option<Command>,
    last_frame: Instant,
    last_title: Instant,
}

impl Viewer {
    pub fn open(display: Display, Start { args, input, settings }: Start) -> Result<Self> {
        let mut viewer = Self {
            scene: Scene::new(&display.gpu, display.target(), args, input, settings)?,
            interface: Interface::new(&display),
            timer: Timer::new(&display.gpu),
            display,
            reconnection: None,
            input_handler: InputHandler::default(),
            history: History::default(),
            shell: Shell::default(),
            waiting: None,
            last_frame: Instant::now(),
            last_title: Instant::now(),
        };
        viewer.welcome();
        Ok(viewer)
    }

    /// Fails only if the window cannot go on. Any other error is shown in it.
    pub fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        let Self { scene, interface, display: Display { window, .. }, input_handler, .. } = self;
        let is_taken = interface.handle(window, event, input_handler.has_mouse);
        let commands = match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::Destroyed => {
                events.exit();
                Vec::new()
            }
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                window.request_redraw();
                Vec::new()
            }
            _ => {
                Vec::from_iter(input_handler.handle(window, event, is_taken, &mut scene.controller))
            }
        };
        for command in commands {
            let command = match command {
                Command::Open(path) if opening::is_pack(&self.scene.args.world.files, &path) => {
                    Command::AddPack(path)
                }
                other => other,
            };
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

    /// Asks what the platform has to ask about a scene that has just been opened.
    fn welcome(&mut self) {
        if let Some(dialog) = self.scene.document.welcome() {
            self.toggle(Pane::Dialog(dialog));
        }
    }

    /// A frame or, while the device is lost, a step towards a new one.
    fn redraw(&mut self) -> Result<Vec<Command>> {
        let Self { scene, interface, display, shell, input_handler, .. } = self;
        let mut commands = shell.poll(Parts { scene, interface, display }, input_handler.has_mouse);
        commands.extend(self.follow_save());
        if self.reconnection.is_none() {
            // egui's painter panics if the device is lost under it.
            let drawn = catch_unwind(AssertUnwindSafe(|| self.frame()));
            match self.display.loss()? {
                Some(cause) => {
                    let options = self.scene.settings.load.options(&self.scene.args);
                    self.reconnection = Some((self.display.reconnect(options), cause));
                }
                None => commands.extend(drawn.unwrap_or_else(|panic| resume_unwind(panic))?),
            }
        }
        self.follow_reconnection().map(|()| commands)
    }

    /// Shows the same scene, with its edits, on the new device once that is there.
    fn follow_reconnection(&mut self) -> Result<()> {
        let Self { scene, interface, display, timer, reconnection, .. } = self;
        let Some((connection, cause)) = reconnection else { return Ok(()) };
        let Some(connected) = connection.poll() else { return Ok(()) };
        *display = connected?;
        scene.renew_renderer(&display.gpu, display.target())?;
        interface.move_to(display);
        *timer = Timer::new(&display.gpu);
        let cause = if cause.is_empty() { String::new() } else { format!(" ({cause})") };
        interface.notices.tell("warning", &format_args!("the GPU was lost{cause}, and is back"));
        *reconnection = None;
        Ok(())
    }

    /// Holds back a command that would lose edits or cut a save off, and asks the user if need be.
    fn admit(&mut self, command: Command) -> Option<Command> {
        if command == Command::Discard {
            return self.waiting.take();
        }
        let drops_scene =
            matches!(command, Command::Open(_) | Command::Dimension(_) | Command::Quit);
        let is_saving = self.scene.document.saving_percent().is_some();
        if !(drops_scene && (is_saving || self.scene.has_unsaved_edits())) {
            return Some(command);
        }
        self.waiting = Some(command);
        self.interface.close_dialog();
        (!is_saving).then_some(Command::Toggle(Pane::Dialog(Dialog::Unsaved)))
    }

    /// Tells of a save that has ended, and returns what was waiting for it to succeed.
    fn follow_save(&mut self) -> Option<Command> {
        let Some(outcome) = self.scene.document.poll_save(self.scene.editor.state) else {
            // Closing the question is an answer too.
            let is_asking = matches!(
                self.interface.dialog(),
                Some(Dialog::Unsaved | Dialog::Path(Wanted::Output))
            );
            self.waiting.take_if(|_| !is_asking && self.scene.document.saving_percent().is_none());
            return None;
        };
        let (waiting, notices) = (self.waiting.take(), &mut self.interface.notices);
        let (verb, name) = notices.check(outcome)?;
        notices.tell(verb, &name);
        waiting
    }

    fn obey(&mut self, command: Command, events: &ActiveEventLoop) -> Result<()> {
        let aim = self.aim();
        let Self { scene, interface, display, input_handler, shell, .. } = self;
        match (command, aim) {
            (Command::Break | Command::Place, _) if !scene.settings.is_editable => {}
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
            (Command::AddPack(path), _) => {
                opening::add_pack(&path, scene)?;
                interface.notices.tell("opened", &path.display());
            }
            (Command::Open(path), _) => {
                opening::open(&path, scene, &display.gpu)?;
                interface.notices.tell("opened", &path.display());
                self.welcome();
            }
            (Command::Dimension(name), _) => {
                opening::open_dimension(name, scene, &display.gpu)?;
                self.welcome();
            }
            (Command::SetPacks(packs), _) => opening::set_packs(packs, scene)?,
            (Command::Screenshot { is_large }, _) => {
                let scale = if is_large { scene.settings.screenshot_scale } else { 1 };
                scene.screenshot = Some((scene.controller.pose, scale));
            }
            (Command::Platform(command), _) => {
                if let Some(dialog) = shell.obey(command, Parts { scene, interface, display })? {
                    self.toggle(Pane::Dialog(dialog));
                }
            }
            (Command::Toggle(pane), _) => self.toggle(pane),
            (command @ (Command::TakeMouse | Command::Cancel), _) => {
                let is_free = !input_handler.has_mouse && interface.dialog().is_none();
                scene.screenshot.take_if(|_| command == Command::Cancel && is_free);
                interface.close_dialog();
                input_handler.take_mouse(&display.window, command == Command::TakeMouse);
            }
            (Command::Quit, _) => {
                scene.document.give_up_edits();
                events.exit();
            }
        }
        Ok(())
    }

    fn toggle(&mut self, pane: Pane) {
        if !self.interface.toggle(pane) {
            return;
        }
        let Self { scene, interface, display, input_handler, shell, .. } = self;
        input_handler.take_mouse(&display.window, false);
        if let Pane::Dialog(Dialog::Path(wanted)) = pane {
            shell.ask_for(wanted, Parts { scene, interface, display });
        }
    }

    /// The block under the cursor or the last tap, or in the middle of the window while the mouse is taken.
    fn aim(&self) -> Option<Hit> {
        let middle = DVec2::from(self.scene.canvas.target.size.map(f64::from)) / 2.0;
        let cursor = self.input_handler.cursor.filter(|_| !self.interface.has_pointer());
        let cursor = self.input_handler.fingers.tapped.or(cursor);
        self.scene.aim(if self.input_handler.has_mouse { middle } else { cursor? })
    }

    /// Returns what the interface asks for.
    fn frame(&mut self) -> Result<Vec<Command>> {
        if self.display.loss()?.is_some() {
            return Ok(Vec::new());
        }
        let Some(frame) = self.display.acquire(self.scene.settings.has_vsync)? else {
            return Ok(Vec::new());
        };
        let size = self.display.target().size;
        if size != self.scene.canvas.target.size {
            self.scene.resize(&self.display.gpu, size)?;
        }
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let height = f64::from(size[1]) / self.display.window.scale_factor();
        self.scene.controller.pixel_span = 2.0 * slope(self.scene.settings.fov) / height;
        self.interface.notices.check(self.scene.advance(seconds));
        self.interface.shows_how_to_move &= !self.scene.controller.has_moved;
        self.history.record(seconds, &self.scene.renderer.memory());

        let (aim, Self { scene, interface, display, history, timer, input_handler, .. }) =
            (self.aim(), &mut *self);
        let gpu_milliseconds = timer.as_ref().map(|timer| timer.milliseconds);
        let (has_mouse, has_tapped) =
            (input_handler.has_mouse, input_handler.fingers.tapped.is_some());
        let readings = Readings { scene, history, gpu_milliseconds, aim, has_mouse, has_tapped };
        let ui_output = interface.lay_out(display, &readings);
        scene.controller.speed = ui_output.speed;
        interface.notices.check(scene.apply(&display.gpu, ui_output.settings));
        interface.notices.check(scene.select(aim));
        let prepared = scene.prepare(&display.gpu);
        if display.loss()?.is_some() {
            return Ok(Vec::new());
        }
        let uploads = interface.notices.check(prepared);
        let is_loaded = scene.renderer.progress().is_finished();
        let screenshot = scene.screenshot.take_if(|_| is_loaded);
        interface.is_hidden = screenshot.is_some() || !scene.settings.shows_interface;

        self.draw(uploads, &frame.texture);
        self.display.present(frame);
        let Self { scene, interface, display, shell, .. } = self;
        if let Some((_, scale)) = screenshot
            && let Some(name) =
                interface.notices.check(shell.screenshot(scene, &display.gpu, scale))
        {
            interface.notices.tell("saved", &name);
        }
        if self.last_title.elapsed() >= TITLE_INTERVAL {
            self.last_title = Instant::now();
            self.display.window.set_title(&self.title(aim));
            console::report_warnings(&self.scene.input.world);
            self.interface.notices.follow_console();
        }
        Ok(ui_output.commands)
    }

    fn draw(&mut self, uploads: Option<Uploads>, frame: &wgpu::Texture) {
        let Self { scene, interface, display, timer, .. } = self;
        let commands = display.draw(frame, |gpu, encoder, color| {
            let mut timer = timer.as_mut().filter(|_| interface.shows_profiler());
            let queries = timer.as_mut().and_then(|timer| timer.begin(gpu));
            scene.canvas.record(encoder, &scene.renderer, color, queries.as_ref());
            interface.paint(
                gpu,
                encoder,
                color,
                queries.as_ref().map(|queries| timestamps(queries, 2)),
            );
            if let (Some(timer), Some(_)) = (timer, queries) {
                timer.end(encoder);
            }
        });
        display.gpu.queue.submit(uploads.into_iter().flatten().chain([commands]));
    }

    fn title(&self, aim: Option<Hit>) -> String {
        let Scene { input, document, controller, renderer, .. } = &self.scene;
        let [x, y, z] = controller.pose.eye().map(f64::floor);
        let mark = if self.scene.has_unsaved_edits() { "*" } else { "" };
        let parts = [
            Some(format!("{} - voxlean{mark}", document.name())),
            self.interface.dialog().map(|dialog| dialog.title().to_owned()),
            input.showcase.as_ref().and_then(Showcase::clip_name).map(str::to_owned),
            Some(format!("{x},{y},{z}")),
            aim.map(|hit| describe(input.world.blocks(), hit)),
            (!renderer.progress().is_finished()).then(|| "loading".to_owned()),
        ];
        voxlean::printable(&Vec::from_iter(parts.into_iter().flatten()).join(" | "))
    }
}
