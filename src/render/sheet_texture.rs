//! A [`Sheet`]'s copy in video memory.

use crate::{
    Result,
    entity::{Revision, Sheet},
    gpu::{Category, Gpu, Table, Uploader},
};

/// Changes that are fewer texels apart than this go up together, which is quicker than two copies.
const BRIDGED_GAP: usize = 48;

pub(super) struct SheetTexture {
    pub table: Table,
    label: &'static str,
    seen: Revision,
}

impl SheetTexture {
    pub fn new(gpu: &Gpu, label: &'static str, sheet: &Sheet) -> Result<Self> {
        let table = Table::roomy(gpu, Category::Entities, label, sheet.texels().len())?;
        Ok(Self { table, label, seen: Revision::default() })
    }

    /// The bytes that following `sheet` will add.
    pub fn growth(texture: Option<&Self>, sheet: &Sheet) -> u64 {
        let held = texture.map_or(0, |texture| texture.table.0.charge.reserved());
        let needed = size_of_val(sheet.texels()) as u64;
        if needed <= held { 0 } else { needed + needed / 8 - held }
    }

    /// Uploads what has changed. If the table no longer suits the sheet, it is replaced.
    pub fn follow(&mut self, sheet: &Sheet, gpu: &Gpu, uploader: &mut Uploader) -> Result<()> {
        let texels = sheet.texels();
        if !self.table.suits(texels.len()) {
            let table = Table::roomy(gpu, Category::Entities, self.label, texels.len())?;
            table.copy_from(&self.table, uploader)?;
            self.table = table;
        }
        let mut changes = sheet.changes_since(self.seen).peekable();
        while let Some(mut run) = changes.next() {
            while let Some(next) = changes.next_if(|next| next.start <= run.end + BRIDGED_GAP) {
                run.end = next.end;
            }
            self.table.write(run.start, &texels[run], uploader)?;
        }
        self.seen = sheet.revision();
        Ok(())
    }
}
