//! What the renderer's rows hold, and what earlier versions called them.

use super::Row;

/// Each former name, with the present one.
const RENAMED: [(&str, &str); 3] = [
    ("looks", "materials"),
    ("templates", "block shapes"),
    ("sprites and templates", "sprites and block shapes"),
];

impl Row {
    /// What a renderer's row of this name holds, in a few words. `None` if the name says it all.
    pub fn meaning(&self) -> Option<&'static str> {
        Some(match self.present_name() {
            "solid" => "meshes of opaque faces",
            "cutout" => "meshes of faces with holes, such as leaves",
            "translucent" => "meshes of blended faces, such as water",
            "materials" => "a chunk's distinct pairings of sprite, shape and tint",
            "quad records" => "about three bytes for each rectangle that is drawn",
            "shading" => "the quads' sizes, and the light at their corners",
            "meshes in flight" => "meshes that are being built, uploaded or freed",
            "free in pages" => "room in the large buffers that meshes share",
            "culling" => "scratch space for finding what is visible",
            "draw table" => "where each run of quads lies",
            "draws" => "each view's list of what is visible",
            "quad indices" => "one index buffer for all quads",
            "block shapes" => "the corners of faces that are no whole side of a cube",
            "atlas" => "the textures of blocks",
            "sprite table" | "skin table" => "where each picture lies in its texture",
            "clips" => "animations, sampled into a table",
            "entity batches" => "each view's list of visible entities",
            "entity records" => "each entity's place, pose and tint",
            "entity depth" => "sorts translucent entities against water and glass",
            "staging" => "buffers that uploads pass through",
            "placeholder" => "stands in for a shadow map or a mirror",
            "occlusion" => "each view's pyramid of depths, and which chunks showed",
            "view" => "each view's camera, fog and sky",
            _ => return None,
        })
    }

    /// Its name, or what that has become since a report was saved with it.
    pub fn present_name(&self) -> &str {
        let renamed = RENAMED.iter().find(|(former, _)| *former == self.name);
        renamed.map_or(&self.name, |(_, present)| present)
    }
}
