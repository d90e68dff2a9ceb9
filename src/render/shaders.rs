//! The WGSL sources, joined into modules.

use crate::Geometry;

macro_rules! joined {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

pub(super) fn entities(is_gl: bool) -> String {
    [joined!("view" "surface" "entity"), depth(is_gl)].concat()
}

/// With the sky.
pub(super) fn terrain(geometry: Geometry, is_gl: bool) -> String {
    let vertices = match geometry {
        Geometry::Packed => joined!("packed"),
        Geometry::Indexed => joined!("indexed"),
    };
    [joined!("view" "sky" "surface" "overlay" "levels" "terrain"), vertices, depth(is_gl)].concat()
}

pub(super) const CULL: &str = joined!("levels" "cull");

fn depth(is_gl: bool) -> &'static str {
    if is_gl { joined!("exact_depth") } else { joined!("raster_depth") }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;
    use crate::render::{cull_uniform::CullUniform, uniform::ViewUniform};

    fn parse(source: &str) -> naga::Module {
        naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    fn modules() -> impl Iterator<Item = String> {
        let drawing = [false, true].into_iter().flat_map(|is_gl| {
            [terrain(Geometry::Packed, is_gl), terrain(Geometry::Indexed, is_gl), entities(is_gl)]
        });
        drawing.chain([CULL.to_owned()])
    }

    /// Whether WGSL's grammar lets these two binary operators meet without parentheses.
    fn may_meet(first: &str, second: &str) -> bool {
        let is_any = |operators: &[&str]| operators.contains(&first) || operators.contains(&second);
        if is_any(&["&", "|", "^"]) {
            return first == second;
        }
        if is_any(&["&&", "||"]) {
            return !(is_any(&["&&"]) && is_any(&["||"]));
        }
        !is_any(&["<<", ">>"]) || is_any(&["==", "!=", "<", ">", "<=", ">="])
    }

    /// The first two operators that meet and may not. A binary one has a space on each side.
    fn forbidden_mix(line: &str) -> Option<[&str; 2]> {
        const OPERATORS: &str = "& | ^ && || << >> == != < > <= >= + - * / %";
        let mut levels = vec![Vec::new()];
        for word in line.split("//").next()?.split(' ') {
            if OPERATORS.split(' ').any(|operator| operator == word) {
                let met: &mut Vec<&str> = levels.last_mut()?;
                if let Some(first) = met.iter().find(|first| !may_meet(first, word)) {
                    return Some([first, word]);
                }
                met.push(word);
            }
            for character in word.chars() {
                match character {
                    '(' | '[' => levels.push(Vec::new()),
                    ')' | ']' if levels.len() > 1 => drop(levels.pop()),
                    ',' | ';' => levels.last_mut()?.clear(),
                    _ => {}
                }
            }
        }
        None
    }

    /// Browsers refuse what naga lets pass.
    #[test]
    fn no_operators_are_mixed_without_parentheses() {
        for line in
            ["a >> 2u & b", "f(a) ^ (b + c) >> 1u", "a + b << c", "a && b == c || d", "a & b != 0u"]
        {
            assert!(forbidden_mix(line).is_some(), "{line}");
        }
        for line in ["(a >> 2u) & b & c", "f(a & b, c | d) * 2u + e", "a && b >> 1u == c"] {
            assert_eq!(forbidden_mix(line), None, "{line}");
        }
        for source in modules() {
            source.lines().for_each(|line| assert_eq!(forbidden_mix(line), None, "{line}"));
        }
    }

    #[test]
    fn all_modules_are_valid_without_any_capability() {
        for source in modules() {
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&parse(&source))
                .unwrap();
        }
    }

    /// Compares a struct of a module with a Rust type, whose fields are listed.
    macro_rules! assert_same_layout {
        ($source:expr, $name:literal, $type:ty: $($field:ident)*) => {
            let ours = vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),*];
            assert_eq!(layout_of($source, $name), (ours, size_of::<$type>()));
        };
    }

    fn layout_of(source: &str, name: &str) -> (Vec<(String, usize)>, usize) {
        let module = parse(source);
        let (_, kind) =
            module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &kind.inner else {
            panic!("{name} is no struct")
        };
        let fields = members.iter().map(|own| (own.name.clone().unwrap(), own.offset as usize));
        (fields.collect(), *span as usize)
    }

    #[test]
    fn the_uniforms_have_the_shaders_layouts() {
        assert_same_layout!(&entities(false), "View", ViewUniform: to_clip from_clip eye encodes_srgb
            sky_light seam_constant block_light seam_by_distance ambient_light haze horizon fade_start
            zenith fade_end to_sun far_depth sun has_fog home clock);
        assert_same_layout!(CULL, "Cull", CullUniform: planes eye culls_back_faces home directory shift
            nodes swept_min batches swept_max distances nearest fronts rooms buckets);
    }
}
