//! The pipelines for one kind of target.

use super::{
    Overlay, Target, draw_list::DrawInstance, entity_depth::EntityDepth, layouts::Layouts,
    outline::OutlineVertex, shader::Program, wgsl::Recipe,
};
use crate::{
    Geometry, Result, Stage,
    entity::ModelVertex,
    gpu::{Gpu, unsupported},
    mesh::IndexedVertex,
};

const INDEXED_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<IndexedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![2 => Uint32],
};

const MODEL_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<ModelVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint16x2, 2 => Uint32],
};

const OUTLINE_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<OutlineVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32],
};

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Terrain(Stage),
    /// Opaque terrain in colour, while the atlas has no overflow.
    MainAtlasTerrain(Stage),
    /// Solid terrain in colour, which ends at the view distance.
    CutOffTerrain,
    /// Translucent terrain, on one side of the [`EntityDepth`].
    SplitTerrain {
        is_in_front: bool,
    },
    Entities {
        are_translucent: bool,
    },
    EntityDepth,
    Sky,
    Outline,
}

impl Subject {
    const ALL: [Self; 13] = [
        Self::Terrain(Stage::Solid),
        Self::Terrain(Stage::Cutout),
        Self::Terrain(Stage::Translucent),
        Self::MainAtlasTerrain(Stage::Solid),
        Self::MainAtlasTerrain(Stage::Cutout),
        Self::CutOffTerrain,
        Self::SplitTerrain { is_in_front: false },
        Self::SplitTerrain { is_in_front: true },
        Self::EntityDepth,
        Self::Entities { are_translucent: false },
        Self::Entities { are_translucent: true },
        Self::Sky,
        Self::Outline,
    ];

    /// In drawing order.
    pub const OPAQUE: [Self; 4] = [
        Self::Terrain(Stage::Solid),
        Self::Terrain(Stage::Cutout),
        Self::Entities { are_translucent: false },
        Self::Sky,
    ];

    fn is_translucent(self) -> bool {
        matches!(
            self,
            Self::Terrain(Stage::Translucent)
                | Self::SplitTerrain { .. }
                | Self::Entities { are_translucent: true }
                | Self::Outline
        )
    }

    pub fn writes_depth(self) -> bool {
        !self.is_translucent() && self != Self::Sky
    }

    /// Its label, and its fragment shaders with and without colour.
    fn names(self) -> (&'static str, Option<&'static str>, Option<&'static str>) {
        match self {
            Self::MainAtlasTerrain(stage) => Self::Terrain(stage).names(),
            Self::Terrain(Stage::Solid) => ("voxlean solid", Some("solid_fragment"), None),
            Self::CutOffTerrain => ("voxlean solid", Some("cut_off_fragment"), None),
            Self::Terrain(Stage::Cutout) => {
                ("voxlean cutout", Some("cutout_fragment"), Some("cutout_depth_fragment"))
            }
            Self::Terrain(Stage::Translucent) | Self::SplitTerrain { .. } => {
                ("voxlean translucent", Some("translucent_fragment"), None)
            }
            Self::Entities { are_translucent: false } => {
                ("voxlean entities", Some("entity_fragment"), Some("entity_depth_fragment"))
            }
            Self::Entities { are_translucent: true } => {
                ("voxlean translucent entities", Some("entity_translucent_fragment"), None)
            }
            Self::EntityDepth => {
                ("voxlean entity depth", None, Some("entity_translucent_depth_fragment"))
            }
            Self::Sky => ("voxlean sky", Some("sky_fragment"), None),
            Self::Outline => ("voxlean outline", Some("outline_fragment"), None),
        }
    }
}

/// All that a view's pipelines depend on.
#[derive(Clone, PartialEq)]
pub(super) struct Style {
    target: Target,
    overlay: Overlay,
    program: Option<Program>,
}

impl Style {
    /// `program` is `None` for the plain look.
    pub fn new(target: &Target, overlay: Overlay, program: Option<&Program>) -> Self {
        let program = program.filter(|_| target.color.is_some()).cloned();
        Self { target: Target { size: [0; 2], encode_srgb: false, ..*target }, overlay, program }
    }

    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }

    pub fn has_bindings(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.layout.is_some())
    }

    fn formats(&self) -> Vec<wgpu::TextureFormat> {
        let more = self.program.iter().flat_map(|program| &program.more_targets).copied();
        self.target.color.into_iter().chain(more).collect()
    }
}

/// A target without colour has only those that write depth.
#[derive(Clone)]
pub(super) struct Pipelines {
    pub style: Style,
    all: Vec<(Subject, wgpu::RenderPipeline)>,
}

impl Pipelines {
    /// For the subjects that `is_wanted`.
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        style: Style,
        is_wanted: impl Fn(Subject) -> bool,
    ) -> Result<Self> {
        let recipe =
            Recipe { program: style.program.as_ref(), formats: &style.formats(), is_gl: gpu.is_gl };
        let host_lines = recipe.program.map_or(0, |program| program.source.lines().count());
        let modules = [
            gpu.shader("voxlean terrain", recipe.terrain(layouts.geometry), host_lines)?,
            gpu.shader("voxlean entities", recipe.entities(), host_lines)?,
        ];
        let is_drawn = |subject: &Subject| match subject {
            _ if !is_wanted(*subject) => false,
            Subject::Sky if !recipe.has_sky() => false,
            Subject::EntityDepth | Subject::MainAtlasTerrain(_) | Subject::CutOffTerrain => {
                style.target.color.is_some()
            }
            _ => style.target.color.is_some() || subject.writes_depth(),
        };
        let build = |device: &wgpu::Device| {
            let drawn = Subject::ALL.into_iter().filter(is_drawn);
            drawn
                .map(|subject| (subject, pipeline(device, layouts, &modules, &style, subject)))
                .collect()
        };
        let blame = unsupported(match style.program {
            None => "this device cannot draw to that target",
            Some(_) => {
                "the shader, its bindings and its targets do not suit each other or this device"
            }
        });
        let all = gpu.attempt(wgpu::ErrorFilter::Validation, build, blame)?;
        Ok(Self { style, all })
    }

    pub fn get(&self, subject: Subject) -> Option<&wgpu::RenderPipeline> {
        self.all.iter().find(|(own, _)| *own == subject).map(|(_, pipeline)| pipeline)
    }
}

fn pipeline(
    device: &wgpu::Device,
    layouts: &Layouts,
    [terrain_module, entity_module]: &[wgpu::ShaderModule; 2],
    style: &Style,
    subject: Subject,
) -> wgpu::RenderPipeline {
    let Style { target, overlay, program } = style;
    let target =
        if subject == Subject::EntityDepth { &EntityDepth::target(target) } else { target };
    let Layouts { view, assets, crowd, page, .. } = layouts;
    let own =
        program.as_ref().and_then(|own| own.layout.as_ref()).filter(|_| target.color.is_some());
    let (module, entry_point, groups, buffers): (_, _, &[_], &[_]) =
        match (subject, layouts.geometry) {
            (Subject::Sky, _) => {
                (terrain_module, "sky_vertex", &[Some(view), None, None, own], &[])
            }
            (Subject::Outline, _) => (
                entity_module,
                "outline_vertex",
                &[Some(view), None, None, own],
                &[Some(OUTLINE_VERTICES)],
            ),
            (Subject::Entities { .. } | Subject::EntityDepth, _) => (
                entity_module,
                "entity_vertex",
                &[Some(view), Some(assets), Some(crowd), own],
                &[Some(MODEL_VERTICES)],
            ),
            (_, Geometry::Packed) => (
                terrain_module,
                "quad_vertex",
                &[Some(view), Some(assets), Some(page), own],
                &[Some(DrawInstance::LAYOUT)],
            ),
            (_, Geometry::Indexed) => (
                terrain_module,
                "quad_vertex",
                &[Some(view), Some(assets), Some(page), own],
                &[Some(DrawInstance::LAYOUT), Some(INDEXED_VERTICES)],
            ),
        };
    let (label, with_color, without_color) = subject.names();
    let fragment = if target.color.is_some() { with_color } else { without_color };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: groups,
        immediate_size: 0,
    });
    let overlay = overlay.constants(layouts.geometry);
    let constants = match subject {
        Subject::Terrain(_) | Subject::CutOffTerrain => overlay.to_vec(),
        Subject::MainAtlasTerrain(_) => [&overlay[..], &[("MAY_OVERFLOW", 0.0)]].concat(),
        Subject::SplitTerrain { is_in_front } => {
            [&overlay[..], &[("SIDE_OF_ENTITIES", if is_in_front { 1.0 } else { -1.0 })]].concat()
        }
        _ => Vec::new(),
    };
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let hides_backs = matches!(
        subject,
        Subject::Terrain(Stage::Solid | Stage::Cutout)
            | Subject::MainAtlasTerrain(_)
            | Subject::CutOffTerrain
    );
    // All alike, as WebGL can do no other.
    let formats = if target.color.is_some() { style.formats() } else { Vec::new() };
    let can_blend = |format: &wgpu::TextureFormat| {
        format
            .guaranteed_format_features(device.features())
            .flags
            .contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
    };
    let is_blended =
        subject.is_translucent() && (program.is_none() || formats.iter().all(can_blend));
    let blend = is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    let colors = Vec::from_iter(
        formats.into_iter().map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() })),
    );
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry_point),
            compilation_options: options.clone(),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            cull_mode: hides_backs.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_write_enabled: Some(subject.writes_depth()),
            ..target.depth_stencil()
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: fragment.map(|entry_point| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: options.clone(),
            targets: &colors,
        }),
        multiview_mask: None,
        cache: None,
    })
}
