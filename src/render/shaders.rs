//! The WGSL sources, joined into modules.

use crate::Geometry;

macro_rules! joined {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

pub(super) const ENTITIES: &str = joined!("view" "surface" "entity");

/// With the sky.
pub(super) fn terrain(geometry: Geometry) -> &'static str {
    match geometry {
        Geometry::Packed => joined!("view" "sky" "surface" "overlay" "terrain" "packed"),
        Geometry::Indexed => joined!("view" "sky" "surface" "overlay" "terrain" "indexed"),
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;
    use crate::render::uniform::ViewUniform;

    fn parse(source: &str) -> naga::Module {
        naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    #[test]
    fn all_modules_are_valid_without_any_capability() {
        for source in [terrain(Geometry::Packed), terrain(Geometry::Indexed), ENTITIES] {
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&parse(source))
                .unwrap();
        }
    }

    #[test]
    fn the_view_uniform_has_the_shader_s_layout() {
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(ViewUniform, $field))),*] };
        }
        let ours = offsets!(to_clip from_clip eye encodes_srgb sky_light seam_constant block_light seam_by_distance
            ambient_light haze horizon fade_start zenith fade_end to_sun far_depth sun has_fog home clock);

        let module = parse(ENTITIES);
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
