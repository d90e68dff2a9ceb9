//! The host: it owns the device, the surface, the pass and the camera.

use std::{sync::Arc, time::Instant};

use glam::{DVec3, IVec3};
use voxlean::{Blocks, Camera, Generator, Mood, Options, Renderer, Target, ViewId, World, wgpu};
use winit::{event_loop::ActiveEventLoop, window::Window};

use crate::{Result, beacon::Beacon};

pub struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    depth: wgpu::TextureView,
    target: Target,
    world: World,
    renderer: Renderer,
    view: ViewId,
    beacon: Beacon,
    start: Instant,
}

impl Game {
    pub fn new(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::InstanceDescriptor::new_with_display_handle(display);
        let instance = wgpu::Instance::new(instance);
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let descriptor = Renderer::device_descriptor(&adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("the GPU cannot draw to a window")?;

        let blocks = Blocks::vanilla();
        let generator = Generator::new(&blocks, 7);
        let spawn = IVec3::from(generator.spawn());
        let mut world = World::new(blocks.clone(), generator);
        let [stone, water] = [blocks.state("stone")?, blocks.state("water")?];
        world.edit(|edit| {
            edit.fill((spawn - 5).into(), (spawn + IVec3::new(4, 1, 4)).into(), stone);
            edit.fill((spawn - 4).into(), (spawn + IVec3::new(3, 1, 3)).into(), water);
        })?;

        let target = Target::new([1, 1], configuration.format);
        let beacon = Beacon::new(&device, &target, spawn.as_dvec3() + DVec3::Y * 3.0);
        let mut renderer = Renderer::new(&device, Options::default())?;
        let view = renderer.add_view(target, orbit(beacon.position, 0.0))?;
        let (depth, start) = (target.create_depth(&device), Instant::now());
        let mut game = Self {
            window,
            surface,
            configuration,
            device,
            queue,
            depth,
            target,
            world,
            renderer,
            view,
            beacon,
            start,
        };
        game.fit_to_window().map(|()| game)
    }

    pub fn fit_to_window(&mut self) -> Result<()> {
        let largest = self.device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, largest));
        [self.configuration.width, self.configuration.height] = size;
        self.surface.configure(&self.device, &self.configuration);
        self.target.size = size;
        self.depth = self.target.create_depth(&self.device);
        Ok(self.renderer.set_target(self.view, self.target)?)
    }

    pub fn draw(&mut self) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::*;
        self.window.request_redraw();
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => frame,
            Timeout | Occluded => return Ok(()),
            Outdated => return self.fit_to_window(),
            Lost | Validation => return Err("the window's surface is gone".into()),
        };

        let mut mood = Mood::default();
        mood.clock = self.start.elapsed().as_secs_f64();
        let camera = orbit(self.beacon.position, mood.clock);
        self.renderer.set_mood(mood);
        self.renderer.set_camera(self.view, camera)?;
        self.beacon.follow(&self.queue, &camera, &self.target);
        let uploads = self.renderer.prepare(&mut self.world)?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let color = frame.texture.create_view(&Default::default());
        let mut pass = self.target.begin_pass(&mut encoder, &color, &self.depth);
        self.renderer.render_opaque(self.view, &mut pass);
        self.beacon.draw(&mut pass);
        self.renderer.render_translucent(self.view, &mut pass);
        drop(pass);

        self.queue.submit(uploads.chain([encoder.finish()]));
        self.queue.present(frame);
        Ok(())
    }
}

fn orbit(centre: DVec3, seconds: f64) -> Camera {
    let (sin, cos) = (seconds / 8.0).sin_cos();
    Camera::looking_at((centre + DVec3::new(cos, 0.9, sin) * 12.0).into(), centre.into())
}
