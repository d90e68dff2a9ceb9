//! Maps of the arenas' pages, found through the meshes in them so that no worker is waited for.

use std::collections::BTreeMap;

use crate::{
    PageMap, PageRange, Stage,
    gpu::{LABEL_PREFIX, Page, Serial},
    render::crowd::Crowd,
    scene::Scene,
};

pub(super) fn maps(scene: &Scene, crowd: Option<&Crowd>) -> Vec<PageMap> {
    let parts = scene.meshes().flat_map(|(_, mesh)| &mesh.parts);
    let terrain = parts.flat_map(|part| part.ranges().map(|range| (range, Some(part.stage))));
    let models = crowd.into_iter().flat_map(|crowd| crowd.models.values());
    let models = models.flat_map(|model| [(&model.vertices, None), (&model.indices, None)]);

    let mut pages = BTreeMap::<Serial, (&Page, BTreeMap<Serial, Option<Stage>>)>::new();
    for (range, stage) in terrain.chain(models) {
        let (_, stages) = pages.entry(range.page.serial).or_insert((&range.page, BTreeMap::new()));
        stages.insert(range.serial, stage);
    }
    pages.into_values().map(|(page, stages)| map(page, &stages)).collect()
}

fn map(page: &Page, stages: &BTreeMap<Serial, Option<Stage>>) -> PageMap {
    let ranges = page.tenants().into_iter().map(|(serial, tenant)| PageRange {
        offset: tenant.offset,
        bytes: tenant.bytes,
        stage: stages.get(&serial).copied().flatten(),
    });
    let mut ranges = Vec::from_iter(ranges);
    ranges.sort_unstable_by_key(|range| range.offset);
    let charge = page.memory.charge();
    let label = charge.label().trim_start_matches(LABEL_PREFIX).into();
    PageMap { label, bytes: charge.reserved(), ranges }
}
