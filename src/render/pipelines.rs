//! The pipelines for one kind of target.

use super::{
    Overlay, Target, draw_list::DrawInstance, entity_depth::EntityDepth, layouts::Layouts,
};
use crate::{Error, Geometry, Result, Stage, entity::ModelVertex, gpu::Gpu, mesh::IndexedVertex};

const INDEXED_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<IndexedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![2 => Uint32x3],
};

const MODEL_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<ModelVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint16x2, 2 => Uint32],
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
}

impl Subject {
    const ALL: [Self; 12] = [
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
    ];

    fn is_translucent(self) -> bool {
        matches!(
            self,
            Self::Terrain(Stage::Translucent)
                | Self::SplitTerrain { .. }
                | Self::Entities { are_translucent: true }
        )
    }

    fn writes_depth(self) -> bool {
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
        }
    }
}

/// A target without colour has only those that write depth.
#[derive(Clone)]
pub(super) struct Pipelines(Vec<(Subject, wgpu::RenderPipeline)>);

impl Pipelines {
    pub fn new(gpu: &Gpu, layouts: &Layouts, target: &Target, overlay: Overlay) -> Result<Self> {
        let build = |device: &wgpu::Device| {
            let drawn = Subject::ALL.into_iter().filter(|subject| {
                target.color.is_some()
                    || (subject.writes_depth()
                        && !matches!(
                            subject,
                            Subject::EntityDepth
                                | Subject::MainAtlasTerrain(_)
                                | Subject::CutOffTerrain
                        ))
            });
            Self(
                drawn
                    .map(|subject| (subject, pipeline(device, layouts, target, subject, overlay)))
                    .collect(),
            )
        };
        gpu.attempt(wgpu::ErrorFilter::Validation, build).map_err(|error| {
            let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Error::Unsupported(format!("this device cannot draw to that target ({cause})"))
        })
    }

    pub fn get(&self, subject: Subject) -> Option<&wgpu::RenderPipeline> {
        self.0.iter().find(|(own, _)| *own == subject).map(|(_, pipeline)| pipeline)
    }

    /// Whether pipelines made for `a` also serve `b`.
    pub fn are_shared(a: &Target, b: &Target) -> bool {
        Target { size: b.size, encode_srgb: b.encode_srgb, ..*a } == *b
    }
}

fn pipeline(
    device: &wgpu::Device,
    layouts: &Layouts,
    target: &Target,
    subject: Subject,
    overlay: Overlay,
) -> wgpu::RenderPipeline {
    let target =
        if subject == Subject::EntityDepth { &EntityDepth::target(target) } else { target };
    let Layouts { view, assets, crowd, page, terrain_module, entity_module, .. } = layouts;
    let (module, entry_point, groups, buffers): (_, _, &[_], &[_]) =
        match (subject, layouts.geometry) {
            (Subject::Sky, _) => (terrain_module, "sky_vertex", &[Some(view)], &[]),
            (Subject::Entities { .. } | Subject::EntityDepth, _) => (
                entity_module,
                "entity_vertex",
                &[Some(view), Some(assets), Some(crowd)],
                &[Some(MODEL_VERTICES)],
            ),
            (_, Geometry::Packed) => (
                terrain_module,
                "vertex",
                &[Some(view), Some(assets), page.as_ref()],
                &[Some(DrawInstance::LAYOUT)],
            ),
            (_, Geometry::Indexed) => (
                terrain_module,
                "vertex",
                &[Some(view), Some(assets)],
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
    let blend = subject.is_translucent().then_some(wgpu::BlendState::ALPHA_BLENDING);
    let color = target.color.map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() }));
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
            targets: color.as_slice(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
