//! The sprites and templates that meshes refer to, on the GPU.

use std::{collections::BTreeMap, sync::Arc};

use super::repacking::{Demand, Held};
use crate::{
    Blocks, Result, Sprites,
    block::{Assets, AssetsVersion, Bakery, Generation},
    gpu::{AtlasPages, AtlasTextures, Category, Claimant, Gpu, PageUpload, Table, Uploader},
};

/// The atlas may take one part in this many of the budget, and as much again while it is repacked.
const ATLAS_PARTS: u64 = 6;
/// A draft ends when this many stacks have brought no new sprite, even if loading never rests.
const CALM_STACKS: usize = 64;

/// What the meshes of one generation refer to. It is replaced, not changed, when they need more.
#[derive(Clone)]
pub(crate) struct AssetTextures {
    pub generation: Generation,
    pub atlas: Arc<AtlasTextures>,
    pub templates: Arc<Table>,
    /// What the bakery holds of both. Asking it could mean waiting for a worker.
    pub ram_bytes: u64,
}

/// Numbers the passes over all bakeries. Each covers the meshes that were made before it began.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Round(u64);

/// Each bakery that a staged mesh came from, and what the GPU has of it.
pub(super) struct AssetStore {
    gpu: Gpu,
    /// For its warnings.
    blocks: Blocks,
    /// What the upload stage's staging buffers take.
    staging_bytes: u64,
    generations: BTreeMap<Generation, (Arc<Bakery>, Option<Resident>)>,
    /// The generations that the present round has yet to finish, the next one last.
    remaining: Vec<Generation>,
    incoming: Option<Incoming>,
    /// How many stacks have been meshed since the GPU last got a new sprite.
    pub calm_stacks: usize,
    begun: Round,
    pub finished: Round,
}

struct Resident {
    textures: AssetTextures,
    plan: AtlasPlan,
}

/// What an atlas was made for.
#[derive(Clone)]
struct AtlasPlan {
    version: AssetsVersion,
    share: Option<u64>,
    held: Held,
    /// Those that the main pages were packed from.
    main_sprites: Arc<Sprites>,
    /// About what it takes once it is no draft.
    final_bytes: u64,
}

/// Assets on their way to the GPU.
struct Incoming {
    assets: Assets,
    plan: AtlasPlan,
    /// `None` if the sprites are as they were.
    pages: Option<NewPages>,
}

struct NewPages {
    pages: Arc<AtlasPages>,
    is_overflow: bool,
    upload: PageUpload,
}

impl AssetStore {
    pub fn new(gpu: &Gpu, blocks: Blocks, staging_bytes: u64) -> Self {
        let store = Self {
            gpu: gpu.clone(),
            blocks,
            staging_bytes,
            generations: BTreeMap::new(),
            remaining: Vec::new(),
            incoming: None,
            calm_stacks: 0,
            begun: Round::default(),
            finished: Round::default(),
        };
        store.claim(0);
        store
    }

    pub fn follow(&mut self, bakery: &Arc<Bakery>) {
        self.generations.entry(bakery.generation).or_insert_with(|| (bakery.clone(), None));
    }

    /// Only between rounds.
    pub fn forget_before(&mut self, generation: Generation) {
        self.generations = self.generations.split_off(&generation);
        self.claim(0);
    }

    /// The round that a mesh which is made now has to wait for.
    pub fn next_round(&self) -> Round {
        Round(self.begun.0 + 1)
    }

    pub fn is_in_round(&self) -> bool {
        self.begun > self.finished
    }

    /// What a repacking has to go through.
    pub fn sprite_count(&self) -> usize {
        self.residents().map(|resident| resident.plan.main_sprites.len()).sum()
    }

    /// Whether a round would upload anything. `is_idle` if no terrain is being meshed.
    pub fn is_stale(&self, is_idle: bool) -> bool {
        self.generations.values().any(|(bakery, resident)| {
            resident.as_ref().is_none_or(|Resident { plan, .. }| {
                plan.version != bakery.assets_version() || !self.can_keep(plan, is_idle)
            })
        })
    }

    pub fn begin_round(&mut self) {
        self.begun = self.next_round();
        self.remaining = self.generations.keys().rev().copied().collect();
    }

    /// Goes on with the round as far as the staging buffers allow, and gives `deliver` what is whole.
    pub fn advance(
        &mut self,
        is_idle: bool,
        uploader: &mut Uploader,
        mut deliver: impl FnMut(AssetTextures),
    ) -> Result<()> {
        while let Some(&generation) = self.remaining.last() {
            let _span = tracing::debug_span!("upload assets").entered();
            if self.incoming.is_none() {
                self.incoming = self.start(generation, is_idle)?;
            }
            if let Some(Incoming { pages: Some(new), .. }) = &mut self.incoming
                && !new.pages.send(&mut new.upload, uploader, |own| !own.pool().would_overdraw())?
            {
                return Ok(());
            }
            if let Some(incoming) = &self.incoming {
                let resident = self.finish(generation, incoming, uploader)?;
                deliver(resident.textures.clone());
                self.generations.entry(generation).and_modify(|(_, own)| *own = Some(resident));
                self.incoming = None;
                self.claim(0);
            }
            self.remaining.pop();
        }
        self.finished = self.begun;
        Ok(())
    }

    /// `None` if the GPU has all that it needs.
    fn start(&mut self, generation: Generation, is_idle: bool) -> Result<Option<Incoming>> {
        let (share, (bakery, former)) = (self.share(), &self.generations[&generation]);
        let former = former.as_ref().map(|own| &own.plan);
        let suiting = former.filter(|plan| self.can_keep(plan, is_idle));
        if suiting.is_some_and(|plan| plan.version == bakery.assets_version()) {
            return Ok(None);
        }
        let assets = bakery.assets();
        let version = assets.version;
        if let Some(plan) = suiting.filter(|plan| plan.version.sprites == version.sprites) {
            return Ok(Some(Incoming {
                assets,
                plan: AtlasPlan { version, ..plan.clone() },
                pages: None,
            }));
        }

        if former.is_none_or(|plan| plan.version.sprites != version.sprites) {
            self.calm_stacks = 0;
        }
        let (held, packed, former_share) = former
            .map_or((Held::Little, Arc::default(), None), |plan| {
                (plan.held, plan.main_sprites.clone(), plan.share)
            });
        let (all, newer) = (assets.sprites.stored_bytes(), assets.sprites.newer_than(&packed));
        let demand = Demand { all, newer: newer.stored_bytes(), share, former_share };
        let repack = held.next(demand, self.is_calm(is_idle));
        let (sprites, main_sprites) = match repack.is_overflow {
            true => (&newer, packed),
            false => (&assets.sprites, Arc::new(assets.sprites.clone())),
        };
        let layout = AtlasPages::arrange(sprites, repack.max_bytes, &self.gpu)?;
        layout.warnings().iter().for_each(|warning| self.blocks.warnings().push(warning));
        self.claim(layout.bytes() + size_of_val(assets.templates.as_slice()) as u64);
        let pages = Arc::new(AtlasPages::blank(layout, Category::Atlas, &self.gpu)?);
        let upload = PageUpload::default();
        let final_bytes = all.min(share.unwrap_or(u64::MAX));
        Ok(Some(Incoming {
            assets,
            plan: AtlasPlan { version, share, held: repack.outcome, main_sprites, final_bytes },
            pages: Some(NewPages { pages, is_overflow: repack.is_overflow, upload }),
        }))
    }

    /// Adds the tables to pages that are full.
    fn finish(
        &self,
        generation: Generation,
        Incoming { assets, plan, pages }: &Incoming,
        uploader: &mut Uploader,
    ) -> Result<Resident> {
        let (gpu, former) = (&self.gpu, self.generations[&generation].1.as_ref());
        let atlas = match (pages, former.map(|former| &former.textures.atlas)) {
            (Some(NewPages { pages, is_overflow, .. }), former) => {
                let (main, overflow) = match former.filter(|_| *is_overflow) {
                    Some(former) => (former.main.clone(), Some(pages.clone())),
                    None => (pages.clone(), None),
                };
                Arc::new(AtlasTextures::new(main, overflow, Category::Atlas, gpu, uploader)?)
            }
            (None, former) => former.expect("only an earlier atlas spares new pages").clone(),
        };
        let templates =
            match former.filter(|own| own.plan.version.templates == plan.version.templates) {
                Some(former) => former.textures.templates.clone(),
                None => {
                    let corners = bytemuck::cast_slice(assets.templates.as_slice());
                    let label = "voxlean block shapes";
                    Arc::new(Table::new(gpu, Category::TerrainTables, label, corners, uploader)?)
                }
            };
        let ram_bytes = assets.sprites.ram_bytes() + templates.0.charge.used();
        let textures = AssetTextures { generation, atlas, templates, ram_bytes };
        Ok(Resident { textures, plan: plan.clone() })
    }

    fn is_calm(&self, is_idle: bool) -> bool {
        is_idle || self.calm_stacks >= CALM_STACKS
    }

    /// Whether an atlas can stay as it is for the same sprites.
    fn can_keep(&self, plan: &AtlasPlan, is_idle: bool) -> bool {
        plan.share == self.share() && !(plan.held.is_provisional() && self.is_calm(is_idle))
    }

    fn share(&self) -> Option<u64> {
        self.gpu.ledger.budget().map(|budget| budget / ATLAS_PARTS)
    }

    fn residents(&self) -> impl Iterator<Item = &Resident> {
        self.generations.values().filter_map(|(_, resident)| resident.as_ref())
    }

    /// Keeps room for what there is or will be, and for the larger of its replacement and `coming` bytes.
    fn claim(&self, coming: u64) {
        let sizes = self.residents().map(|Resident { textures, plan }| {
            let draft_of = if plan.held.is_provisional() { plan.final_bytes } else { 0 };
            textures.atlas.reserved_bytes().max(draft_of) + textures.templates.0.charge.reserved()
        });
        let held: u64 = sizes.sum();
        self.gpu.ledger.claim(Claimant::Assets, self.staging_bytes + held + held.max(coming));
    }
}
