//! A world without the rock that a cut from above goes through, so that the floors under it show.

use std::sync::Arc;

use super::{
    ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Revision, Section, SourceError,
    Supply, Terrain, World,
};
use crate::{BlockId, block::Optics};

impl World {
    /// Of a world that is [cropped](Self::cropped) to end at the height `cut`. Where there is an
    /// opaque block at that height, all is removed down to the first gap that has a floor.
    pub(crate) fn without_roof(&self, cut: i32) -> Self {
        Self::new(self.blocks().clone(), Roofless { cropped: self.terrain.clone(), cut })
    }
}

struct Roofless {
    cropped: Arc<Terrain>,
    cut: i32,
}

impl Roofless {
    /// The height of the lowest block of the roof at X and Z, if it has a gap and a floor under it.
    fn underside(&self, column: &Column, [x, z]: [u8; 2], optics: &[Optics]) -> Option<i32> {
        let top = column.block([x.into(), self.cut, z.into()]);
        optics.get(top.0 as usize).filter(|own| own.opacity == Optics::OPAQUE)?;
        let sections = column.sections_within(i32::MIN..=self.cut >> 4).rev();
        let heights = sections.flat_map(|(y, section)| {
            (y * 16..=self.cut.min(y * 16 + 15)).rev().map(move |y| (y, section))
        });
        let solid = heights.filter(|(y, own)| own.block([x, *y as u8, z]).bulk(optics).is_solid());
        let mut beside_roof = solid.zip((i32::MIN..=self.cut).rev());
        beside_roof.find(|&((y, _), unbroken)| y != unbroken).map(|(_, gap)| gap + 1)
    }
}

impl ChunkSource for Roofless {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let supply =
            self.cropped.source().map_or(Ok(Supply::Empty), |own| own.load(request, writer))?;
        let (column, optics) = (&mut writer.column, request.blocks().optics());
        let undersides: [i32; 256] = std::array::from_fn(|at| {
            self.underside(column, [at as u8 & 15, at as u8 >> 4], &optics).unwrap_or(i32::MAX)
        });
        for y in undersides.into_iter().fold(i32::MAX, i32::min) >> 4..=self.cut >> 4 {
            let section = column.section_mut(y);
            let mut cells = section.blocks.to_dense();
            for (height, layer) in (y * 16..).zip(cells.as_chunks_mut::<256>().0) {
                let roof = layer.iter_mut().zip(undersides).filter(|(_, own)| height >= *own);
                roof.for_each(|(block, _)| *block = BlockId::AIR);
            }
            section.blocks = Section::dense(&cells).blocks;
        }
        Ok(supply)
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        let Revision { source, version } = self.cropped.source()?.revision(columns)?;
        Some(Revision::new((source, "without its roof"), version))
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        self.cropped.source()?.columns()
    }

    fn has_sky(&self) -> bool {
        self.cropped.has_sky
    }
}
