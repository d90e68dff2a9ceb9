//! The WGSL sources, joined into one module for each encoding.

use crate::Geometry;

macro_rules! with_shared {
    ($own:literal) => {
        concat!(
            include_str!("../../shaders/view.wgsl"),
            include_str!("../../shaders/sky.wgsl"),
            include_str!("../../shaders/terrain.wgsl"),
            include_str!($own),
        )
    };
}

pub(super) fn source(geometry: Geometry) -> &'static str {
    match geometry {
        Geometry::Packed => with_shared!("../../shaders/packed.wgsl"),
        Geometry::Indexed => with_shared!("../../shaders/indexed.wgsl"),
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;
    use crate::render::uniform::ViewUniform;

    fn parse(geometry: Geometry) -> naga::Module {
        let source = source(geometry);
        naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    #[test]
    fn both_modules_are_valid_without_any_capability() {
        for geometry in [Geometry::Packed, Geometry::Indexed] {
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&parse(geometry))
                .unwrap();
        }
    }

    #[test]
    fn the_view_uniform_has_the_shader_s_layout() {
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(ViewUniform, $field))),*] };
        }
        let ours = offsets!(to_clip from_clip eye encodes_srgb sky_light seam_constant block_light seam_by_distance
            ambient_light haze horizon fade_start zenith fade_end to_sun far_depth sun has_fog);

        let module = parse(Geometry::Indexed);
        let (_, view) =
            module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("View")).unwrap();
        let naga::TypeInner::Struct { members, span } = &view.inner else {
            panic!("View is no struct")
        };
        let theirs: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize))
            .collect();
        assert_eq!(theirs, ours);
        assert_eq!(*span as usize, size_of::<ViewUniform>());
    }
}
