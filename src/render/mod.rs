//! The renderer: views, culling, the passes and the profile.

mod bindings;
mod camera;
mod cluster_list;
mod compute;
mod crowd;
mod crowd_draws;
mod cull_pipelines;
mod cull_uniform;
mod daylight;
mod draw_list;
mod entity_depth;
mod layouts;
mod look;
mod mood;
mod needs;
mod occlusion_culler;
mod options;
mod outline;
mod overlay;
mod pipelines;
mod profile;
mod renderer;
mod resident;
mod session;
mod shader;
mod sheet_texture;
mod target;
mod terrain_draws;
#[cfg(test)]
mod tests;
mod uniform;
mod uploads;
mod view;
mod wgsl;

pub use camera::{Camera, Projection};
pub use mood::{Backdrop, Fog, Mood, Sky};
pub use options::{Options, Quality};
pub use overlay::Overlay;
pub use renderer::Renderer;
pub use shader::Shader;
pub use target::{Target, Tile};
pub use uploads::Uploads;
pub use view::ViewId;
