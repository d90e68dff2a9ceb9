//! A host's own shading, as it hands that to a view.

use std::sync::Arc;

/// WGSL that turns a `Surface` into a view's colours, in place of the built-in look. Terrain of
/// every level and entities all go through it. `docs/shading.md` says what it may use.
///
/// ```
/// # use voxlean::*;
/// let g_buffer = Shader::new(
///     "fn shade(surface: Surface) -> Output {
///          return Output(vec4(surface.albedo, surface.alpha), vec4(surface.normal, surface.alpha));
///      }",
/// )
/// .with_more_targets([wgpu::TextureFormat::Rgba16Float]);
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    pub(super) program: Program,
    pub(super) bind_group: Option<wgpu::BindGroup>,
}

/// All of a shader that pipelines depend on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Program {
    pub source: Arc<str>,
    pub layout: Option<wgpu::BindGroupLayout>,
    pub more_targets: Vec<wgpu::TextureFormat>,
    pub has_sky: bool,
}

impl Shader {
    /// `source` defines `fn shade(surface: Surface) -> Output`.
    pub fn new(source: &str) -> Self {
        let program = Program {
            source: source.into(),
            layout: None,
            more_targets: Vec::new(),
            has_sky: false,
        };
        Self { program, bind_group: None }
    }

    /// With what its `@group(3)` is bound to. Setting it again with only another `group` compiles nothing.
    #[must_use]
    pub fn with_bindings(
        mut self,
        layout: &wgpu::BindGroupLayout,
        group: &wgpu::BindGroup,
    ) -> Self {
        (self.program.layout, self.bind_group) = (Some(layout.clone()), Some(group.clone()));
        self
    }

    /// With colour attachments after the view's own. `Output` has a field for each.
    #[must_use]
    pub fn with_more_targets(
        mut self,
        formats: impl IntoIterator<Item = wgpu::TextureFormat>,
    ) -> Self {
        self.program.more_targets = formats.into_iter().collect();
        self
    }

    /// Says that it also defines `fn sky(direction: vec3<f32>) -> Output`. Without that, no sky is drawn.
    #[must_use]
    pub fn with_sky(mut self) -> Self {
        self.program.has_sky = true;
        self
    }
}
