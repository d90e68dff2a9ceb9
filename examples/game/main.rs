//! A first-person game: `cargo run --release --example game [FILE.voxlean]`
//!
//! The mouse or the arrows look, WASD walks, Space jumps and swims, the left button or Q breaks, the
//! right or E places, and 1 to 3 pick a block. Escape saves and quits.

mod body;
mod content;
mod play;

use std::{collections::HashSet, mem::take, sync::Arc, time::Instant};

use glam::DVec2;
use play::{Game, Input};
use voxlean::{Mood, Options, Quality, Reach, Renderer, Target, ViewId, wgpu};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, ElementState::Pressed, KeyEvent, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, KeyCode::*, PhysicalKey::Code},
    window::{CursorGrabMode, Window, WindowId},
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: (wgpu::Device, wgpu::Queue),
    /// `None` until the surface is configured.
    depth: Option<wgpu::TextureView>,
    renderer: Renderer,
    view: ViewId,
}

impl Screen {
    fn new(events: &ActiveEventLoop, game: &Game) -> Result<Self> {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("game"))?);
        let grab = |mode| window.set_cursor_grab(mode);
        window.set_cursor_visible(
            grab(CursorGrabMode::Locked).or_else(|_| grab(CursorGrabMode::Confined)).is_err(),
        );
        let display = Box::new(events.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let gpu =
            pollster::block_on(adapter.request_device(&Renderer::device_descriptor(&adapter)))?;
        let configuration = surface.get_default_config(&adapter, 1, 1).ok_or("no usable window")?;

        let mut options = Options::default();
        (options.reach, options.quality) = (Reach::Distance(160), Quality::High);
        let mut renderer = Renderer::new(&gpu.0, options)?;
        let view = renderer.add_view(Target::new([1; 2], configuration.format), game.camera())?;
        Ok(Self { window, surface, configuration, gpu, depth: None, renderer, view })
    }

    fn draw(&mut self, game: &mut Game) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let Self { window, surface, configuration, gpu: (device, queue), renderer, view, .. } =
            self;
        window.request_redraw();
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1));
        let target = Target::new(size, configuration.format);
        self.depth.take_if(|_| size != [configuration.width, configuration.height]);
        let depth = self.depth.get_or_insert_with(|| {
            [configuration.width, configuration.height] = size;
            surface.configure(device, configuration);
            target.create_depth(device)
        });
        let (Success(frame) | Suboptimal(frame)) = surface.get_current_texture() else {
            self.depth = None;
            return Ok(());
        };

        let mut mood = Mood::at_hour((9.0 + game.clock / 30.0) as f32);
        mood.clock = game.clock;
        renderer.set_mood(mood);
        renderer.set_target(*view, target)?;
        renderer.set_camera(*view, game.camera())?;
        renderer.set_outline(*view, game.aim().and_then(|hit| game.world.outline(hit.position)))?;
        let uploads = renderer.prepare(&mut game.world)?;
        let mut encoder = device.create_command_encoder(&Default::default());
        let color = frame.texture.create_view(&Default::default());
        renderer.render(*view, &mut target.begin_pass(&mut encoder, &color, depth));
        queue.submit(uploads.chain([encoder.finish()]));
        queue.present(frame);
        Ok(())
    }
}

struct App {
    game: Game,
    screen: Option<Screen>,
    keys: HashSet<KeyCode>,
    input: Input,
    last_frame: Instant,
    outcome: Result<()>,
}

impl App {
    fn frame(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .as_secs_f64()
            .min(0.1);
        let axis = |less, more| {
            f64::from(self.keys.contains(&more)) - f64::from(self.keys.contains(&less))
        };
        self.input.walk = DVec2::new(axis(KeyA, KeyD), axis(KeyS, KeyW));
        self.input.turn +=
            DVec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowDown, ArrowUp)) * 2.0 * seconds;
        self.input.jumps = self.keys.contains(&Space);
        self.game.tick(take(&mut self.input), seconds)?;
        self.screen.as_mut().map_or(Ok(()), |screen| screen.draw(&mut self.game))
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = Screen::new(events, &self.game).map(|screen| self.screen = Some(screen));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested if self.outcome.is_ok() => self.outcome = self.frame(),
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::MouseInput { state: Pressed, button, .. } => {
                (self.input.strikes, self.input.places) =
                    (button == MouseButton::Left, button == MouseButton::Right);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: Code(key), state, .. },
                ..
            } => match key {
                _ if state != Pressed => _ = self.keys.remove(&key),
                Escape => events.exit(),
                KeyQ => self.input.strikes = true,
                KeyE => self.input.places = true,
                Digit1 | Digit2 | Digit3 => self.input.picks = Some(key as usize - Digit1 as usize),
                _ => _ = self.keys.insert(key),
            },
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.input.turn -= DVec2::from(delta) / 400.0;
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.outcome.is_err() {
            events.exit();
        }
    }
}

fn main() -> Result<()> {
    let game = Game::open(std::env::args_os().nth(1).unwrap_or("game.voxlean".into()).as_ref())?;
    let (keys, input, last_frame) = (HashSet::new(), Input::default(), Instant::now());
    let mut app = App { game, screen: None, keys, input, last_frame, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.game.save()?;
    app.outcome
}
