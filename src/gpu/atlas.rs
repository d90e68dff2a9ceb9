//! An atlas in video memory: its pages, and the table that locates its sprites.

use std::sync::Arc;

use super::{AtlasPages, Category, Gpu, PageUpload, Table, Uploader, sprite_table};
use crate::{Atlas, Result};

pub(crate) struct AtlasTextures {
    pub main: Arc<AtlasPages>,
    /// The sprites that came after `main` was packed, which then need not be held twice to grow.
    pub overflow: Option<Arc<AtlasPages>>,
    pub sprites: Table,
}

impl AtlasTextures {
    pub fn new(
        main: Arc<AtlasPages>,
        overflow: Option<Arc<AtlasPages>>,
        category: Category,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let label = if category == Category::Entities {
            "voxlean skin table"
        } else {
            "voxlean sprite table"
        };
        let records = sprite_table::records(&main, overflow.as_deref(), 0.0);
        Ok(Self { main, overflow, sprites: Table::new(gpu, category, label, &records, uploader)? })
    }

    /// Uploads all of `layout` now. `former` holds an earlier state of its sprites.
    pub fn at_once(
        layout: Atlas,
        former: Option<&Self>,
        category: Category,
        gpu: &Gpu,
        uploader: &mut Uploader,
    ) -> Result<Self> {
        let pages = AtlasPages::blank(layout, category, gpu)?;
        match former.filter(|_| pages.is_worth_copying_into(gpu)) {
            Some(former) => pages.fill_from(&former.main, uploader)?,
            None => _ = pages.send(&mut PageUpload::default(), uploader, |_| true)?,
        }
        Self::new(pages.into(), None, category, gpu, uploader)
    }

    /// The main pages first.
    pub fn layouts(&self) -> impl Iterator<Item = &Atlas> {
        self.pages().map(|pages| &pages.layout)
    }

    /// What its sprites and their table take, without the gaps.
    pub fn used_bytes(&self) -> u64 {
        self.pages().map(|pages| pages.texture.charge.used()).sum::<u64>()
            + self.sprites.0.charge.used()
    }

    pub fn reserved_bytes(&self) -> u64 {
        self.pages().map(|pages| pages.texture.charge.reserved()).sum::<u64>()
            + self.sprites.0.charge.reserved()
    }

    /// Moves the animated sprites from the time `from` to `to`, uploading only the rows that change.
    pub fn animate(&self, from: f64, to: f64, uploader: &mut Uploader) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let [shown, wanted] = [from, to]
            .map(|seconds| sprite_table::records(&self.main, self.overflow.as_deref(), seconds));
        self.sprites.update(&shown, &wanted, uploader)
    }

    fn pages(&self) -> impl Iterator<Item = &AtlasPages> {
        [&*self.main].into_iter().chain(self.overflow.as_deref())
    }
}
