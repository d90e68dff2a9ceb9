//! The WGSL sources, joined into modules around a `shade` function.

use rustc_hash::FxHashSet;

use super::shader::Program;
use crate::Geometry;

macro_rules! joined {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),*) };
}

pub(super) const CULL: &str = joined!("levels" "cull");
pub(super) const LOOK: &str =
    joined!("look/uniform" "look/noise" "look/sky" "look/shadows" "look/water" "look/shade");

pub(super) fn occlusion(is_multisampled: bool) -> String {
    let kind = if is_multisampled { "texture_multisampled_2d" } else { "texture_2d" };
    format!("{CULL}{}alias DepthTexture = {kind}<f32>;", joined!("occlusion"))
}

/// What a host's shader may name of ours.
const PUBLIC: [&str; 5] = ["Surface", "Output", "fogged", "sky_color", "for_target"];
const PRIVATE_PREFIX: &str = "voxlean_";

/// All that a view's modules depend on.
#[derive(Clone, Copy)]
pub(super) struct Recipe<'a> {
    /// `None` for the plain look.
    pub program: Option<&'a Program>,
    /// The colour attachments.
    pub formats: &'a [wgpu::TextureFormat],
    pub is_gl: bool,
}

impl Recipe<'_> {
    pub fn has_sky(self) -> bool {
        self.program.is_none_or(|program| program.has_sky)
    }

    /// With the sky.
    pub fn terrain(self, geometry: Geometry) -> String {
        let vertices = match geometry {
            Geometry::Packed => joined!("packed"),
            Geometry::Indexed => joined!("indexed"),
        };
        let sky = if self.has_sky() { joined!("sky") } else { "" };
        self.module(&[joined!("overlay" "levels" "terrain"), vertices, sky].concat())
    }

    /// With the outline.
    pub fn entities(self) -> String {
        self.module(joined!("entity" "outline"))
    }

    /// A host's source comes first, so that an error's line is its own.
    fn module(self, subject: &str) -> String {
        let ours = [joined!("view" "hook" "surface"), subject, &self.outputs()].concat();
        match self.program {
            None => ours + joined!("plain"),
            Some(program) => format!("{}\n{}", program.source, with_private_names(&ours)),
        }
    }

    /// `Output`, and `Written`, which is that as a fragment leaves it.
    ///
    /// On OpenGL wgpu uses no clip control, so the rasteriser's depth passes through −1 to 1 and keeps
    /// 24 bits at best: 0.08 of a block, 256 blocks away. So a fragment writes the same value itself,
    /// at the cost of the early depth test.
    fn outputs(self) -> String {
        let scalar = |format: &wgpu::TextureFormat| match format.sample_type(None, None) {
            Some(wgpu::TextureSampleType::Uint) => "u32",
            Some(wgpu::TextureSampleType::Sint) => "i32",
            _ => "f32",
        };
        let scalars =
            self.formats.iter().map(scalar).chain(self.formats.is_empty().then_some("f32"));
        let (fields, values): (String, String) = scalars
            .enumerate()
            .map(|(at, scalar)| {
                (format!("@location({at}) color{at}: vec4<{scalar}>, "), format!("out.color{at}, "))
            })
            .unzip();
        let (depth_field, depth) = if self.is_gl {
            ("@builtin(frag_depth) depth: f32", "clip.z / clip.w")
        } else {
            ("", "")
        };
        format!(
            "struct Output {{ {fields}}}\nstruct Written {{ {fields}{depth_field} }}\n\
             fn written(out: Output, position: vec3<f32>) -> Written {{\n\
             let clip = view.to_clip * vec4(position, 1.0);\nreturn Written({values}{depth});\n}}\n"
        )
    }
}

/// Renames what `source` declares, so that a host can neither collide with it nor come to rely on
/// it. Entry points and overrides keep their names, as pipelines go by those.
fn with_private_names(source: &str) -> String {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let lines = source.lines().zip([""].into_iter().chain(source.lines()));
    let declared = lines
        .filter(|(_, before)| !matches!(*before, "@vertex" | "@fragment"))
        .filter_map(|(line, _)| {
            let rest = match line.starts_with("@group") {
                true => line.split(':').next()?.rsplit(' ').next(),
                false => ["fn ", "struct ", "const "]
                    .into_iter()
                    .find_map(|word| line.strip_prefix(word)),
            };
            rest?
                .split(|character| !is_letter(character))
                .next()
                .filter(|name| !PUBLIC.contains(name))
        });
    let private = FxHashSet::from_iter(declared);
    let pieces = source.split_inclusive(|character| !is_letter(character));
    let prefix = |piece: &str| {
        if private.contains(piece.trim_end_matches(|own| !is_letter(own))) {
            PRIVATE_PREFIX
        } else {
            ""
        }
    };
    pieces.flat_map(|piece| [prefix(piece), piece]).collect()
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;
    use crate::render::{
        Shader,
        cull_uniform::{CullUniform, DepthTest},
        look::LookUniform,
        uniform::ViewUniform,
    };

    fn parse(source: &str) -> naga::Module {
        naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    }

    const PLAIN: Recipe = Recipe { program: None, formats: &[], is_gl: false };

    fn modules() -> Vec<String> {
        let look = Shader::new(LOOK).with_sky().program;
        let recipes = [false, true]
            .map(|is_gl| [None, Some(&look)].map(|program| Recipe { program, is_gl, ..PLAIN }));
        let drawing = recipes.into_iter().flatten().flat_map(|own| {
            [own.terrain(Geometry::Packed), own.terrain(Geometry::Indexed), own.entities()]
        });
        drawing.chain([CULL.to_owned(), occlusion(false), occlusion(true)]).collect()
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
        assert_same_layout!(&PLAIN.entities(), "View", ViewUniform: to_clip from_clip eye encodes_srgb
            sky_light seam_constant block_light seam_by_distance ambient_light haze horizon fade_start
            zenith fade_end to_sun far_depth sun has_fog home clock);
        assert_same_layout!(CULL, "Cull", CullUniform: planes eye facing_groups home directory shift
            nodes swept_min batches swept_max distances nearest fronts rooms buckets skips_dark
            occluder_distances depth_test);
        assert_same_layout!(CULL, "DepthTest", DepthTest: to_clip size samples far_depth tolerance);
        let look = Shader::new(LOOK).program;
        assert_same_layout!(&Recipe { program: Some(&look), ..PLAIN }.entities(), "Look", LookUniform: to_shadow
            to_mirror radii shadow_centre cascades to_light mirror_height direct_light haze sky_light
            fade_start block_light fade_end ambient_light backdrop horizon cloud_cover zenith
            is_under_water to_sun clock sun eye_openness parallel_rays cloud_origin ripple_origin);
    }
}
