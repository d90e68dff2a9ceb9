//! The first entity along a line.

use glam::{DVec3, Quat};

use super::{BoneId, Entities, EntityId, library::SharedModel, posing::bone_matrix};
use crate::ray::{Ray, crossings};

/// Where a ray met an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityHit {
    /// The entity.
    pub entity: EntityId,
    /// The bone whose face it met.
    pub bone: BoneId,
    /// In blocks, from the ray's origin.
    pub distance: f64,
    /// On the face.
    pub point: [f64; 3],
}

impl Entities {
    /// The first face that a ray meets within `reach`, of at most 8,192 blocks, among the entities
    /// that `stops_at` accepts. They are posed by the [clock](Self::set_clock) of the last frame, and
    /// clear texels count. Terrain is not in the way: give it the distance of
    /// [`World::cast_ray`](crate::World::cast_ray)'s hit as its reach.
    pub fn cast_ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        mut stops_at: impl FnMut(EntityId) -> bool,
    ) -> Option<EntityHit> {
        let (mut ray, mut nearest) = (Ray::new(origin, direction, reach).ok()?, None);
        let passes = |ray: &Ray, corners: [DVec3; 2]| {
            let [entries, exits] =
                crossings(corners.map(|corner| corner - ray.origin), ray.direction);
            entries.max_element().max(0.0) <= exits.min_element().min(ray.reach)
        };
        for (id, model) in self.library.models() {
            for (square, group) in self.groups.of(id) {
                if !passes(&ray, group.bounds(square, model.radius)) {
                    continue;
                }
                let radius = f64::from(model.radius * group.size);
                for &key in &group.members {
                    let centre = DVec3::from(self.instances[key].transform.position);
                    if passes(&ray, [centre - radius, centre + radius])
                        && stops_at(EntityId(key))
                        && let Some(hit) = self.hit(&ray, EntityId(key), model)
                    {
                        (ray.reach, nearest) = (hit.distance, Some(hit));
                    }
                }
            }
        }
        nearest
    }

    fn hit(
        &self,
        ray: &Ray,
        entity: EntityId,
        SharedModel { skeleton, description, .. }: &SharedModel,
    ) -> Option<EntityHit> {
        let instance = &self.instances[entity.0];
        let poses = Vec::from_iter(
            (0..skeleton.joints.len()).map(|bone| self.pose(instance, skeleton, bone)),
        );
        let (rotation, scale) =
            (Quat::from_array(instance.transform.rotation).normalize(), instance.transform.scale);
        let origin = DVec3::from(instance.transform.position) - ray.origin;
        let hits = description.bones.iter().enumerate().filter_map(|(index, bone)| {
            let matrix = bone_matrix(skeleton, index, |bone| poses[bone]);
            let posed =
                |corner| origin + (rotation * matrix.transform_point3(corner) * scale).as_dvec3();
            let corners = Vec::from_iter(bone.corners().map(posed));
            let triangles =
                corners.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [c, d, a]]);
            let distance =
                triangles.filter_map(|own| ray.distance_to(own)).min_by(f64::total_cmp)?;
            let bone = BoneId { model: instance.model, index: index as u8 };
            Some(EntityHit { entity, bone, distance, point: ray.at(distance).into() })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
