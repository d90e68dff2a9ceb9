//! The window, its surface and its frames.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use glam::DVec2;
use voxlean::{Mood, Renderer, Target, World, wgpu};
use winit::{
    dpi::PhysicalSize,
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{KeyCode, PhysicalKey},
    window::{CursorGrabMode, Window},
};

use super::flight::Flight;
use crate::{
    Result,
    args::SceneArgs,
    console,
    device::{self, Canvas, Gpu},
    framing,
    input::{self, Input},
    population::{self, Herds, Outlook},
    showcase::Showcase,
};

const TITLE_INTERVAL: Duration = Duration::from_millis(500);
/// After a longer pause, the camera does not jump to catch up.
const LONGEST_STEP_SECONDS: f64 = 0.5;

pub struct Viewer {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    canvas: Canvas,
    background: Option<[u8; 3]>,
    gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    world: World,
    showcase: Option<Showcase>,
    herds: Option<Herds>,
    mood: Mood,
    flight: Flight,
    has_mouse: bool,
    last_frame: Instant,
    last_title: Instant,
    frames_since_title: u32,
}

impl Viewer {
    pub fn open(events: &ActiveEventLoop, scene: &SceneArgs, mut input: Input) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("voxlean")
            .with_inner_size(PhysicalSize::<u32>::from(scene.size));
        let window = Arc::new(events.create_window(attributes)?);
        let display = Box::new(events.owned_display_handle());
        let instance = device::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window.clone()).ok();
        let gpu = Gpu::open(&instance, surface.as_ref(), Renderer::WANTED_FEATURES)?;
        let (surface, mut configuration) = surface
            .and_then(|surface| {
                surface
                    .get_default_config(&gpu.adapter, 1, 1)
                    .map(|configuration| (surface, configuration))
            })
            .ok_or(
                "this GPU cannot draw to a window; update its driver, or use `voxlean render`",
            )?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let mut renderer = Renderer::new(&gpu.device, input::options(scene))?;
        let camera = framing::at_start(scene, &input);
        let target = Target::new([1, 1], configuration.format);
        let background = input.background(scene);
        let canvas = Canvas::new(&gpu, renderer.add_view(target, camera)?, target, background);
        let outlook = Outlook {
            camera,
            target: Target::new(scene.size, configuration.format),
            reach: input::options(scene).reach,
            has_sky: input.has_sky,
        };
        let herds = population::populate(scene, &mut input.world, &outlook)?;
        let mut viewer = Self {
            renderer,
            surface,
            configuration,
            canvas,
            background,
            gpu,
            instance,
            window,
            mood: input.mood(scene),
            world: input.world,
            showcase: input.showcase,
            herds,
            flight: Flight::new(camera),
            has_mouse: false,
            last_frame: Instant::now(),
            last_title: Instant::now(),
            frames_since_title: 0,
        };
        viewer.fit_window().map(|()| viewer)
    }

    pub fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::Resized(_) => return self.fit_window(),
            WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Focused(false) => {
                self.flight.held.clear();
                self.take_mouse(false);
            }
            WindowEvent::MouseInput {
                state: ElementState::Pressed,
                button: MouseButton::Left,
                ..
            } => self.take_mouse(true),
            WindowEvent::MouseWheel { delta, .. } => self.flight.change_speed(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
            }),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => match key {
                _ if !state.is_pressed() => drop(self.flight.held.remove(&key)),
                KeyCode::Escape => self.take_mouse(false),
                KeyCode::KeyQ if self.flight.is_control_held() => events.exit(),
                _ => drop(self.flight.held.insert(key)),
            },
            _ => {}
        }
        Ok(())
    }

    pub fn mouse_moved(&mut self, counts: DVec2) {
        if self.has_mouse {
            self.flight.turn(counts);
        }
    }

    fn take_mouse(&mut self, is_taken: bool) {
        // Each platform supports only one of the two ways to hold the cursor.
        let modes = if is_taken {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined][..]
        } else {
            &[CursorGrabMode::None]
        };
        self.has_mouse =
            modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok()) && is_taken;
        self.window.set_cursor_visible(!self.has_mouse);
    }

    fn fit_window(&mut self) -> Result<()> {
        let size = <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.clamp(1, self.gpu.largest_side()));
        [self.configuration.width, self.configuration.height] = size;
        self.surface.configure(&self.gpu.device, &self.configuration);
        let target = Target::new(size, self.configuration.format);
        self.renderer.set_target(self.canvas.view, target)?;
        self.canvas = Canvas::new(&self.gpu, self.canvas.view, target, self.background);
        self.window.request_redraw();
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::*;
        let (frame, is_suboptimal) = match self.surface.get_current_texture() {
            Success(frame) => (frame, false),
            Suboptimal(frame) => (frame, true),
            Occluded => return Ok(()),
            Timeout | Outdated => return self.fit_window(),
            Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                return self.fit_window();
            }
            Validation => {
                return Err("the window's surface is not usable; update the GPU's driver".into());
            }
        };
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        self.flight.advance(seconds.min(LONGEST_STEP_SECONDS));
        self.mood.clock += seconds;
        if let Some(showcase) = &mut self.showcase {
            showcase.advance(self.world.entities_mut(), self.mood.clock)?;
        }
        self.renderer.set_mood(self.mood);
        self.renderer.set_camera(self.canvas.view, self.flight.camera())?;
        if let Some(herds) = &mut self.herds {
            herds.advance(&mut self.world, self.flight.camera().position, self.mood.clock)?;
        }
        let uploads = self.renderer.prepare(&mut self.world)?;
        self.canvas.draw(&self.gpu, &self.renderer, uploads, &frame.texture);
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.window.request_redraw();
        self.update_title();
        if is_suboptimal { self.fit_window() } else { Ok(()) }
    }

    fn update_title(&mut self) {
        self.frames_since_title += 1;
        let elapsed = self.last_title.elapsed();
        if elapsed < TITLE_INTERVAL {
            return;
        }
        let rate = f64::from(std::mem::take(&mut self.frames_since_title)) / elapsed.as_secs_f64();
        let [x, y, z] = self.flight.camera().position;
        let memory = ByteSize(self.renderer.memory().total().reserved_bytes);
        let loading = if self.renderer.progress().is_finished() { "" } else { " | loading" };
        let clip = self.showcase.as_ref().and_then(Showcase::clip_name);
        let clip = clip.map(|name| format!(" | {}", console::printable(&name))).unwrap_or_default();
        self.window.set_title(&format!(
            "voxlean{clip} | {x:.0},{y:.0},{z:.0} | {memory} | {rate:.0} fps{loading}"
        ));
        self.last_title = Instant::now();
        console::report_warnings(&self.world);
    }
}
