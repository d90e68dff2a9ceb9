//! The blocks of one section: a palette, and each cell's index into it in the smallest of three forms.
//!
//! Indices lie in bit planes: plane *n* holds bit *n* of each. That takes no more room than packing
//! them side by side, and "which cells hold this block?" becomes a few ANDs over whole planes, so the
//! mesher gets its masks without ever unpacking a section.

mod plane;
mod runs;
mod sparse;
mod transpose;
mod unpack;

use fearless_simd::{Level, dispatch, prelude::*, u64x4};
pub(crate) use plane::{Plane, rows_of};
#[cfg(any(feature = "published", feature = "saves", feature = "wire"))]
pub(crate) use runs::Run;
pub(crate) use runs::Runs;
use sparse::{Sparse, VECTOR_WORDS};
#[cfg(feature = "minecraft")]
pub(crate) use transpose::planes_of;
pub(crate) use transpose::planes_of_indices;

use crate::{bits::set_bits, block::BlockId};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BlockGrid {
    /// Distinct, and each used by some cell. The last is the most common.
    palette: Box<[BlockId]>,
    form: Form,
}

#[derive(Debug, PartialEq, Eq)]
enum Form {
    Uniform,
    /// The cells that do not hold the palette's last entry.
    Sparse(Sparse),
    Dense(Box<[Plane]>),
}

impl BlockGrid {
    pub fn uniform(block: BlockId) -> Self {
        Self { palette: Box::new([block]), form: Form::Uniform }
    }

    pub fn dense(cells: &[BlockId; 4096]) -> Self {
        let mut palette = Vec::new();
        let runs = Runs::of(cells, |block| position_or_push(&mut palette, block));
        Self::from_runs(&palette, &runs).expect("each index was given out by this palette")
    }

    /// `None` if an index is past the end of `palette`.
    pub fn from_planes(palette: &[BlockId], planes: &[Plane]) -> Option<Self> {
        let mut found = Vec::with_capacity(palette.len().min(64));
        transpose::split(&[u64::MAX; 64], planes, 0, &mut found);
        let mut counts = vec![0; palette.len()];
        for (index, cells) in &found {
            *counts.get_mut(*index)? = dispatch!(Level::new(), _ => {
                cells.iter().map(|word| word.count_ones()).sum::<u32>() as u16
            });
        }
        let (palette, renumbered) = ordered(palette, &counts);
        let mut planes = vec![[0; 64]; bits_for(palette.len())];
        for (index, cells) in &found {
            let planes = planes.iter_mut().enumerate();
            for (_, plane) in planes.filter(|(bit, _)| renumbered[*index] >> bit & 1 == 1) {
                plane.iter_mut().zip(cells).for_each(|(word, cells)| *word |= cells);
            }
        }
        Some(Self::in_smallest_form(palette, planes.into()))
    }

    /// `None` if an index is past the end of `palette`.
    pub fn from_runs(palette: &[BlockId], runs: &Runs) -> Option<Self> {
        let (palette, renumbered) = ordered(palette, &runs.counts(palette.len())?);
        let planes = runs.planes(bits_for(palette.len()), &renumbered);
        Some(Self::in_smallest_form(palette, planes))
    }

    /// `palette` is [`ordered`].
    fn in_smallest_form(palette: Vec<BlockId>, planes: Box<[Plane]>) -> Self {
        if let [only] = palette[..] {
            return Self::uniform(only);
        }
        let mut exceptions = [0; 64];
        for (bit, plane) in planes.iter().enumerate() {
            let background = (((palette.len() - 1) >> bit & 1) as u64).wrapping_neg();
            exceptions
                .iter_mut()
                .zip(plane)
                .for_each(|(differs, word)| *differs |= word ^ background);
        }
        let exception_planes = &planes[..bits_for(palette.len() - 1)];
        let limit = size_of_val(&*planes);
        let sparse = dispatch!(Level::new(), simd => {
            Sparse::within(simd, limit, &exceptions, exception_planes)
        });
        let form = sparse.map_or(Form::Dense(planes), Form::Sparse);
        Self { palette: palette.into(), form }
    }

    pub fn palette(&self) -> &[BlockId] {
        &self.palette
    }

    #[inline]
    pub fn get(&self, cell: u16) -> BlockId {
        let (word, bit) = (usize::from(cell >> 6 & 63), cell & 63);
        self.palette[match &self.form {
            Form::Uniform => 0,
            Form::Sparse(sparse) => {
                sparse.index(word, bit.into()).unwrap_or(self.palette.len() - 1)
            }
            Form::Dense(planes) => planes
                .iter()
                .rfold(0, |index, plane| index << 1 | (plane[word] >> bit & 1) as usize),
        }]
    }

    /// Sorts the cells of the words that are `wanted`, a bit each, into planes. `classes` gives a bit for each plane that a palette
    /// entry belongs in. Returns those bits of all entries: no other plane is written.
    #[inline(always)]
    pub fn classify(
        &self,
        simd: impl Simd,
        classes: impl Fn(usize, BlockId) -> u16,
        wanted: u64,
        planes: &mut [Plane],
    ) -> u16 {
        let words = wanted.trailing_zeros() as usize..64 - wanted.leading_zeros() as usize;
        let last = self.palette.len() - 1;
        // Exceptions are sorted as they are packed, and spread out once for each class.
        let (listed, stride, span, background) = match &self.form {
            Form::Uniform | Form::Dense(_) => (&self.palette[..], 64, words, None),
            Form::Sparse(sparse) => {
                let background = Some(classes(last, self.palette[last]));
                (&self.palette[..last], sparse.planes().1, sparse.packed_span(&words), background)
            }
        };
        let (source, bits, mut filled) = (self.words(), bits_for(listed.len()), 0);
        let vectors = span.start / VECTOR_WORDS..span.end.div_ceil(VECTOR_WORDS);
        let mut matches = [u64x4::splat(simd, 0); 64 / VECTOR_WORDS];
        for (index, &block) in listed.iter().enumerate() {
            let classes = classes(index, block);
            if classes == 0 {
                continue;
            }
            let matches = &mut matches[vectors.clone()];
            matches.fill(u64x4::splat(simd, u64::MAX));
            for bit in 0..bits {
                let invert = u64x4::splat(simd, ((index >> bit & 1) as u64).wrapping_sub(1));
                let plane = source[bit * stride + vectors.start * VECTOR_WORDS..].as_chunks().0;
                for (matched, words) in matches.iter_mut().zip(plane) {
                    *matched &= u64x4::load_array_ref(simd, words) ^ invert;
                }
            }
            for class in set_bits(classes.into()) {
                let kept = u64x4::splat(simd, u64::from(filled >> class & 1).wrapping_neg());
                let plane = &mut planes[class as usize].as_chunks_mut().0[vectors.clone()];
                for (words, &matched) in plane.iter_mut().zip(&*matches) {
                    (u64x4::load_array_ref(simd, words) & kept | matched).store_array(words);
                }
            }
            filled |= classes;
        }
        if let (Form::Sparse(sparse), Some(background)) = (&self.form, background) {
            for class in set_bits((filled | background).into()) {
                let plane = &mut planes[class as usize];
                if filled >> class & 1 == 0 {
                    plane[span.clone()].fill(0);
                }
                sparse.spread(simd, plane, background >> class & 1 == 1, wanted);
            }
            filled |= background;
        }
        filled
    }

    /// The cells that hold palette entry `index`.
    pub fn cells_of(&self, index: usize) -> Plane {
        let mut cells = [[0; 64]];
        dispatch!(Level::new(), simd => {
            self.classify(simd, |entry, _| u16::from(entry == index), u64::MAX, &mut cells)
        });
        cells[0]
    }

    pub fn runs(&self) -> Runs {
        match &self.form {
            Form::Uniform => Runs::of_planes(&[]),
            Form::Dense(planes) => Runs::of_planes(planes),
            Form::Sparse(sparse) => {
                let (last, (packed, stride)) = (self.palette.len() - 1, sparse.planes());
                let mut planes = vec![[0; 64]; bits_for(self.palette.len())];
                for (plane, packed) in planes.iter_mut().zip(packed.chunks(stride)) {
                    plane[..stride].copy_from_slice(packed);
                }
                dispatch!(Level::new(), simd => for (bit, plane) in planes.iter_mut().enumerate() {
                    sparse.spread(simd, plane, last >> bit & 1 == 1, u64::MAX);
                });
                Runs::of_planes(&planes)
            }
        }
    }

    pub fn to_dense(&self) -> [BlockId; 4096] {
        let mut cells = [BlockId::AIR; 4096];
        for (index, span) in self.runs().spans() {
            cells[span].fill(self.palette[usize::from(index)]);
        }
        cells
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.palette) + size_of_val(self.words())
    }

    /// What its indices take, in whichever form.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.form {
            Form::Uniform => &[],
            Form::Sparse(sparse) => sparse.words(),
            Form::Dense(planes) => planes.as_flattened(),
        }
    }
}

fn bits_for(entries: usize) -> usize {
    entries.next_power_of_two().ilog2() as usize
}

/// The distinct entries that are used, with the most common last, and the new index of each old one.
fn ordered(palette: &[BlockId], counts: &[u16]) -> (Vec<BlockId>, Vec<u16>) {
    let mut used = Vec::from_iter((0..palette.len()).filter(|&index| counts[index] > 0));
    used.sort_unstable_by_key(|&index| palette[index]);
    let mut kinds = Vec::from_iter(used.chunk_by(|&a, &b| palette[a] == palette[b]));
    kinds.sort_by_cached_key(|same| same.iter().map(|&index| counts[index]).sum::<u16>());
    let mut renumbered = vec![0; palette.len()];
    for (new, same) in (0..).zip(&kinds) {
        same.iter().for_each(|&old| renumbered[old] = new);
    }
    (kinds.iter().map(|same| palette[same[0]]).collect(), renumbered)
}

fn position_or_push(palette: &mut Vec<BlockId>, block: BlockId) -> u16 {
    palette.iter().position(|&entry| entry == block).unwrap_or_else(|| {
        palette.push(block);
        palette.len() - 1
    }) as u16
}

#[cfg(test)]
mod tests;
