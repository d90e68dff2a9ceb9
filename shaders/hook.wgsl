// What `shade` is told of a fragment. `docs/shading.md` promises these fields to hosts.

struct Surface {
    position: vec3<f32>,
    normal: vec3<f32>,
    albedo: vec3<f32>,
    flat_albedo: vec3<f32>,
    alpha: f32,
    sky_light: f32,
    block_light: f32,
    occlusion: f32,
    emission: f32,
    baked_light: vec3<f32>,
    cell_width: f32,
    is_water: bool,
    is_cut_face: bool,
    is_foliage: bool,
    is_entity: bool,
}

// Of the flat face that `position` lies on, towards the camera.
fn face_normal(position: vec3<f32>) -> vec3<f32> {
    return normalize(cross(normalize(dpdy(position)), normalize(dpdx(position))));
}
