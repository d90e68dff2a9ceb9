//! The library in a page of one's own, with Web Workers:
//! `scripts/build-wasm --example page examples/page/built`, and then serve `examples/page`.

use voxlean::{
    Blocks, Camera, Generator, Options, Port, RemoteWorker, Renderer, Target, ViewId, WebWorker,
    World, wgpu,
};
use wasm_bindgen::prelude::*;

/// The page and its workers each make the same one.
fn world() -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Generator::new(&blocks, 7))
}

/// What each worker runs.
#[wasm_bindgen]
pub fn serve() {
    RemoteWorker::serve(world());
}

/// What the page's script holds.
#[wasm_bindgen]
pub struct Game {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    target: Target,
    depth: wgpu::TextureView,
    world: World,
    renderer: Renderer,
    view: ViewId,
}

#[wasm_bindgen]
impl Game {
    /// On WebGPU, or else on WebGL 2.
    pub async fn open(
        canvas: web_sys::HtmlCanvasElement,
        workers: Vec<web_sys::Worker>,
    ) -> Result<Self, JsError> {
        let [width, height] = [canvas.width(), canvas.height()];
        let backends = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::util::new_instance_with_webgpu_detection(backends).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await?;
        let (device, queue) =
            adapter.request_device(&Renderer::device_descriptor(&adapter)).await?;
        let configuration = surface.get_default_config(&adapter, width, height);
        let configuration = configuration.ok_or(JsError::new("the GPU cannot draw to a canvas"))?;
        surface.configure(&device, &configuration);

        let target = Target::new([width, height], configuration.format);
        let mut renderer = Renderer::new(&device, Options::default())?;
        let ports = workers.into_iter().map(|own| Box::new(WebWorker::new(own)) as Box<dyn Port>);
        renderer.set_remote_workers(ports.collect());
        let (view, depth) = (renderer.add_view(target, flight(0.0))?, target.create_depth(&device));
        Ok(Self { surface, device, queue, target, depth, world: world(), renderer, view })
    }

    /// Returns whether terrain is still loading.
    pub fn frame(&mut self, seconds: f64) -> Result<bool, JsError> {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas is lost"));
        };
        self.renderer.set_camera(self.view, flight(seconds))?;
        let uploads = self.renderer.prepare(&mut self.world)?;
        let color = frame.texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer
            .render(self.view, &mut self.target.begin_pass(&mut encoder, &color, &self.depth));
        self.queue.submit(uploads.chain([encoder.finish()]));
        self.queue.present(frame);
        Ok(!self.renderer.progress().is_finished())
    }
}

fn flight(seconds: f64) -> Camera {
    let x = 20.0 * seconds;
    Camera::looking_at([x, 130.0, 0.0], [x + 90.0, 70.0, 30.0])
}

fn main() {}
