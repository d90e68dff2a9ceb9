//! The blocks of one section: a palette, and each cell's index into it in the smallest of three forms.
//!
//! Indices lie in bit planes: plane *n* holds bit *n* of each. That takes no more room than packing
//! them side by side, and "which cells hold this block?" becomes a few ANDs over whole planes, so the
//! mesher gets its masks without ever unpacking a section.

mod plane;
mod runs;
mod sparse;

use std::ops::Range;

pub(crate) use plane::{Plane, rows_of};
#[cfg(any(feature = "published", feature = "saves", feature = "wire"))]
pub(crate) use runs::Run;
pub(crate) use runs::Runs;
use sparse::Sparse;

use crate::{
    block::BlockId,
    cpu::{Cpu, compiled_for, set_bits, with_best_cpu},
};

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
    pub fn paletted(palette: &[BlockId], indices: &[u16; 4096]) -> Option<Self> {
        Self::from_runs(palette, &Runs::of(indices, |index| index))
    }

    /// `None` if an index is past the end of `palette`.
    pub fn from_runs(palette: &[BlockId], runs: &Runs) -> Option<Self> {
        let (palette, renumbered) = ordered(palette, &runs.counts(palette.len())?);
        if let [only] = palette[..] {
            return Some(Self::uniform(only));
        }
        let planes = runs.planes(bits_for(palette.len()), &renumbered);
        let mut exceptions = [0; 64];
        find(planes.as_flattened(), 64, palette.len() - 1, 0..64, &mut exceptions);
        exceptions.iter_mut().for_each(|word| *word = !*word);
        let exception_planes = &planes[..bits_for(palette.len() - 1)];
        let sparse = with_best_cpu!(|cpu| Sparse::within(
            cpu,
            size_of_val(&*planes),
            &exceptions,
            exception_planes
        ));
        let form = sparse.map_or(Form::Dense(planes), Form::Sparse);
        Some(Self { palette: palette.into(), form })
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

    /// Sorts the cells of `words` into planes. `classes` gives a bit for each plane that a palette
    /// entry belongs in. Returns those bits of all entries: no other plane is written.
    #[inline(always)]
    pub fn classify(
        &self,
        cpu: impl Cpu,
        classes: impl Fn(usize, BlockId) -> u16,
        words: Range<usize>,
        planes: &mut [Plane],
    ) -> u16 {
        let last = self.palette.len() - 1;
        // Exceptions are sorted as they are packed, and spread out once for each class.
        let (source, stride, span, background) = match &self.form {
            Form::Uniform => (&[][..], 64, words.clone(), None),
            Form::Dense(planes) => (planes.as_flattened(), 64, words.clone(), None),
            Form::Sparse(sparse) => {
                let (planes, stride) = sparse.planes();
                (
                    planes,
                    stride,
                    sparse.packed_span(&words),
                    Some(classes(last, self.palette[last])),
                )
            }
        };
        let (mut filled, mut matches) = (0, [0; 64]);
        let listed = &self.palette[..last + usize::from(background.is_none())];
        for (index, &block) in listed.iter().enumerate() {
            let classes = classes(index, block);
            if classes == 0 {
                continue;
            }
            let matches = &mut matches[span.clone()];
            find(source, stride, index, span.clone(), matches);
            for class in set_bits(classes.into()) {
                let plane = &mut planes[class as usize][span.clone()];
                match filled >> class & 1 {
                    0 => plane.copy_from_slice(matches),
                    _ => plane.iter_mut().zip(&*matches).for_each(|(word, more)| *word |= more),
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
                sparse.spread(cpu, plane, background >> class & 1 == 1, words.clone());
            }
            filled |= background;
        }
        filled
    }

    /// The cells that hold palette entry `index`.
    pub fn cells_of(&self, index: usize) -> Plane {
        let mut cells = [[0; 64]];
        with_best_cpu!(|cpu| compiled_for!(cpu, {
            self.classify(cpu, |entry, _| u16::from(entry == index), 0..64, &mut cells)
        }));
        cells[0]
    }

    /// The planes of every cell's index, which may be put together in `scratch`.
    pub fn planes<'a>(&'a self, cpu: impl Cpu, scratch: &'a mut Vec<Plane>) -> &'a [Plane] {
        match &self.form {
            Form::Uniform => &[],
            Form::Dense(planes) => planes,
            Form::Sparse(sparse) => {
                let (last, (packed, stride)) = (self.palette.len() - 1, sparse.planes());
                scratch.resize(bits_for(self.palette.len()), [0; 64]);
                compiled_for!(cpu, {
                    for (bit, plane) in scratch.iter_mut().enumerate() {
                        match packed.get(bit * stride..(bit + 1) * stride) {
                            Some(packed) => plane[..stride].copy_from_slice(packed),
                            None => plane[..stride].fill(0),
                        }
                        sparse.spread(cpu, plane, last >> bit & 1 == 1, 0..64);
                    }
                });
                scratch
            }
        }
    }

    pub fn runs(&self) -> Runs {
        with_best_cpu!(|cpu| Runs::of_planes(self.planes(cpu, &mut Vec::new())))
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

/// Sets `matches` to the places in `words` where `planes`, each `stride` long, spell `index`.
#[inline(always)]
fn find(planes: &[u64], stride: usize, index: usize, words: Range<usize>, matches: &mut [u64]) {
    matches.fill(u64::MAX);
    for (bit, start) in
        (0..).map(|bit| (bit, bit * stride)).take_while(|(_, start)| *start < planes.len())
    {
        let invert = ((index >> bit & 1) as u64).wrapping_sub(1);
        for (matched, word) in
            matches.iter_mut().zip(&planes[start + words.start..start + words.end])
        {
            *matched &= word ^ invert;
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
