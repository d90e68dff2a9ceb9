//! The viewer's frames, and the commands between them.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    time::{Duration, Instant},
};

use glam::DVec2;
use voxlean::{Hit, Uploads, WorldFile, wgpu};
use winit::{event::WindowEvent, event_loop::ActiveEventLoop};

use super::{
    command::{Command, Dialog, Pane},
    display::Display,
    history::History,
    input_handler::InputHandler,
    interface::{Interface, Readings, describe},
    opening,
    recovery::Leftover,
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
                let saved = self.follow_save();
                // egui's painter panics if the device is lost under it.
                let drawn = catch_unwind(AssertUnwindSafe(|| self.frame()));
                let commands = match self.display.loss()? {
                    Some(cause) => self.reconnect(&cause).map(|()| Vec::new())?,
                    None => drawn.unwrap_or_else(|panic| resume_unwind(panic))?,
                };
                [Vec::from_iter(saved), commands].concat()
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
            self.scene.update_journal();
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
            other => *other == Command::Quit,
        };
        let is_saving = self.scene.saver.percent().is_some();
        if !(drops_scene && (is_saving || self.scene.has_unsaved_edits())) {
            return Some(command);
        }
        self.waiting = Some(command);
        self.interface.close_dialog();
        (!is_saving).then_some(Command::Toggle(Pane::Dialog(Dialog::Unsaved)))
    }

    /// Tells of a save that has ended, and returns what was waiting for it to succeed.
    fn follow_save(&mut self) -> Option<Command> {
        let Some(outcome) = self.scene.poll_save() else {
            // Closing the question is an answer too.
            let is_asking =
                matches!(self.interface.dialog(), Some(Dialog::Unsaved | Dialog::SaveAs));
            self.waiting.take_if(|_| !is_asking && self.scene.saver.percent().is_none());
            return None;
        };
        let (waiting, file) = (self.waiting.take(), self.interface.notices.check(outcome)?);
        self.interface.notices.tell("saved", &file.path().display());
        waiting
    }

    fn obey(&mut self, command: Command, events: &ActiveEventLoop) -> Result<()> {
        let aim = self.aim();
        let Self { scene, interface, display, input_handler, .. } = self;
        let (world, editor) = (&mut scene.input.world, &mut scene.editor);
        match (command, aim) {
            (Command::Break, Some(hit)) => editor.break_block(world, hit)?,
            (Command::Place, Some(hit)) => editor.place(world, hit)?,
            (Command::Pick, Some(hit)) => editor.held = hit.block,
            (Command::Break | Command::Place | Command::Pick, None) | (Command::Discard, _) => {}
            (Command::Choose(name), _) => editor.held = world.blocks().state(&name)?,
            (Command::Undo, _) => editor.undo(world)?,
            (Command::Redo, _) => editor.redo(world)?,
            (Command::GoTo(position), _) => scene.controller.go_to(position.into()),
            (Command::Orbit, _) => {
                scene.toggle_orbit(aim);
                input_handler.take_mouse(&display.window, false);
            }
            (Command::Open(path), _) => {
                opening::open(&path, scene, &display.gpu)?;
                interface.notices.tell("opened", &path.display());
                self.offer_recovery();
            }
            (Command::Save, _) => match scene.saver.file.clone() {
                Some(file) => scene.save(file)?,
                None => self.obey(Command::Toggle(Pane::Dialog(Dialog::SaveAs)), events)?,
            },
            (Command::SaveAs(path), _) => scene.save(WorldFile::new(path))?,
            (Command::Recover, _) => scene.recover()?,
            (Command::Forget, _) => scene.leftovers.drain(..).try_for_each(Leftover::discard)?,
            (Command::ResetDevice, _) => display.loses_device = true,
            (Command::Screenshot, _) => {
                let path = screenshot::save(scene, &display.gpu, display.configuration.format)?;
                interface.notices.tell("saved", &path.display());
            }
            (Command::Toggle(pane), _) => {
                if interface.toggle(pane) {
                    input_handler.take_mouse(&display.window, false);
                }
            }
            (command @ (Command::TakeMouse | Command::Cancel), _) => {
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
        let Scene { input, controller, renderer, .. } = &self.scene;
        let [x, y, z] = controller.camera().position.map(f64::floor);
        let parts = [
            Some(if self.scene.has_unsaved_edits() { "voxlean*" } else { "voxlean" }.to_owned()),
            self.interface.dialog().map(|dialog| dialog.title().to_owned()),
            input.showcase.as_ref().and_then(Showcase::clip_name).map(str::to_owned),
            Some(format!("{x},{y},{z}")),
            aim.map(|hit| describe(input.world.blocks(), hit)),
            (!renderer.progress().is_finished()).then(|| "loading".to_owned()),
        ];
        voxlean::printable(&Vec::from_iter(parts.into_iter().flatten()).join(" | "))
    }
}
