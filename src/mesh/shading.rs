//! Ambient occlusion and smooth light at the corners of a face.
//!
//! A corner looks at the four cells that touch it in the layer in front of the face. Its light is
//! their mean, without the opaque ones, and without the diagonal one if both others are opaque.
//! Faces that share a corner thus agree on it, which is what lets them share a vertex.
//!
//! ```text
//! corner   | 11..10: occlusion, 0 to 3 | 9..5: block light | 4..0: sky light |   (light in half levels)
//! ```

use glam::IVec3;

use super::{
    class::Class,
    light_grid::LightGrid,
    masks::{Mask, Masks},
};
use crate::{block::Direction, cpu::Cpu};

/// The shading of one corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Corner(pub u16);

impl Corner {
    pub const BITS: u32 = 12;

    fn new([sky, block, occlusion]: [u16; 3]) -> Self {
        Self(sky | block << 5 | occlusion << 10)
    }

    /// Sky light, block light and occlusion.
    #[inline]
    pub fn channels(self) -> [u16; 3] {
        [self.0 & 31, self.0 >> 5 & 31, self.0 >> 10]
    }
}

/// Four corners, 16 bits apart. On a whole side they go (0,0), (1,0), (1,1), (0,1) in its width and
/// height; on any other quad they follow its template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Shading(pub u64);

const EVERY_CORNER: u64 = 0x0001_0001_0001_0001;

impl Shading {
    /// The light of one cell at every corner.
    #[inline]
    pub fn flat(light: u8) -> Self {
        let [sky, block] = [light & 15, light >> 4].map(|level| u16::from(level) * 2);
        Self(u64::from(Corner::new([sky, block, 0]).0) * EVERY_CORNER)
    }

    #[inline]
    pub fn corner(self, index: usize) -> Corner {
        Corner((self.0 >> (16 * index)) as u16)
    }

    /// Of water, which has no occlusion: the most of that marks a face where the world ends.
    pub fn as_cut_face(self) -> Self {
        Self(self.0 | (u64::from(Corner::new([0, 0, 3]).0) * EVERY_CORNER))
    }

    pub fn has_sky_light(self) -> bool {
        self.0 & (31 * EVERY_CORNER) != 0
    }

    /// Zero if the two are equal.
    #[inline]
    pub fn difference(self, other: Self) -> u64 {
        self.0 ^ other.0
    }

    /// Zero if stretching it along the width changes nothing.
    #[inline]
    pub fn change_across(self) -> u64 {
        (self.0 ^ self.0 >> 16) & 0x0000_ffff_0000_ffff
    }

    /// Zero if stretching it along the height changes nothing.
    #[inline]
    pub fn change_upwards(self) -> u64 {
        (self.0 ^ self.0.rotate_right(16)) & 0xffff_0000_ffff_0000
    }

    /// See [`splits_odd`].
    #[inline]
    pub fn splits_odd(self) -> bool {
        splits_odd([0, 1, 2, 3].map(|index| self.corner(index).0.into()))
    }

    /// The shading at four points of the face, each in sixteenths of its width and height.
    pub fn resampled(self, points: [[u8; 2]; 4]) -> Self {
        if self.0 == self.0.rotate_right(16) {
            return self;
        }
        Self(points.iter().rfold(0, |corners, point| {
            let [u, v] = point.map(u16::from);
            let weights = [(16 - u) * (16 - v), u * (16 - v), u * v, (16 - u) * v];
            let channels = std::array::from_fn(|channel| {
                let weighted =
                    (0..4).map(|index| self.corner(index).channels()[channel] * weights[index]);
                (weighted.sum::<u16>() + 128) >> 8
            });
            corners << 16 | u64::from(Corner::new(channels).0)
        }))
    }
}

/// Whether to split a quad between corners 1 and 3 rather than 0 and 2. The choice follows from the
/// values alone, so a scene that is turned or mirrored shades the same.
#[inline(always)]
pub(super) fn splits_odd([a, b, c, d]: [u32; 4]) -> bool {
    // The corner itself comes last, so that only equal corners tie.
    let rank = |corner: u32| {
        ((3 - (corner >> 10)) * 16 + (corner & 31) + (corner >> 5 & 31)) << 16 | corner
    };
    let (a, b, c, d) = (rank(a), rank(b), rank(c), rank(d));
    (b + d > a + c) | (b + d == a + c) & (b.max(d) > a.max(c))
}

/// For each corner, its two side cells and its diagonal one, as bits of a 3×3 [`Mask::ring`].
pub(super) const TOUCHING: [[usize; 3]; 4] = [[1, 3, 0], [1, 5, 2], [7, 5, 8], [7, 3, 6]];

/// The occlusion of all four corners, by the ring of cells that cast no shade.
static OCCLUSION: [u64; 512] = {
    let mut table = [0; 512];
    let mut index = 0;
    while index < 512 * 4 {
        let (shading, corner) = (!(index / 4) as u64, index % 4);
        let [a, b, diagonal] = TOUCHING[corner];
        let (a, b, diagonal) = (shading >> a & 1, shading >> b & 1, shading >> diagonal & 1);
        table[index / 4] |= (a + b + (diagonal | a & b)) << (16 * corner + 10);
        index += 1;
    }
    table
};

/// How the corners take their light from a [`LightGrid::square`].
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Recipe {
    /// Each corner's four cells, with the square's zero for those that do not count.
    picks: [u8; 16],
    /// What gives 256 times a corner's mean in half levels: for sky light, and again for block light.
    weights: [u16; 8],
}

/// By the ring of open cells.
static RECIPES: [Recipe; 512] = {
    const fn pick(cell: usize, counts: usize) -> u8 {
        if counts == 1 { (cell / 3 * 4 + cell % 3) as u8 } else { 15 }
    }
    let mut table = [Recipe { picks: [pick(4, 1); 16], weights: [0; 8] }; 512];
    let mut index = 0;
    while index < 512 * 4 {
        let (open, corner) = (index / 4, index % 4);
        let [a, b, diagonal] = TOUCHING[corner];
        let (has_a, has_b) = (open >> a & 1, open >> b & 1);
        let has_diagonal = open >> diagonal & (has_a | has_b);
        let Recipe { picks, weights } = &mut table[open];
        picks[corner * 4 + 1] = pick(a, has_a);
        picks[corner * 4 + 2] = pick(b, has_b);
        picks[corner * 4 + 3] = pick(diagonal, has_diagonal);
        weights[corner] = [512, 256, 171, 128][has_a + has_b + has_diagonal];
        weights[corner + 4] = weights[corner];
        index += 1;
    }
    table
};

/// Shades faces of one chunk. `front` is always the open cell that a face looks into.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a, C> {
    pub cpu: C,
    pub masks: &'a Masks,
    open: &'a Mask,
    clear: &'a Mask,
    light: &'a LightGrid,
    /// Set if all cells have the same light.
    even: Option<Shading>,
}

impl<'a, C: Cpu> Shader<'a, C> {
    pub fn new(cpu: C, masks: &'a Masks, light: &'a LightGrid) -> Self {
        Self {
            cpu,
            masks,
            open: &masks[Class::Open],
            clear: masks.clear(),
            light,
            even: light.uniform.map(Shading::flat),
        }
    }

    #[inline(always)]
    pub fn occluded_light(self, front: IVec3, side: Direction) -> Shading {
        let clear = self.clear.ring(self.cpu, front, side) % 512;
        let light = match self.even {
            Some(even) => even,
            None if std::ptr::eq(self.clear, self.open) => self.light_among(clear, front, side),
            None => self.light_among(self.open.ring(self.cpu, front, side), front, side),
        };
        Shading(light.0 | OCCLUSION[clear])
    }

    #[inline]
    pub fn flat_light(self, cell: IVec3) -> Shading {
        self.even.unwrap_or_else(|| Shading::flat(self.light.at(LightGrid::offset(cell))))
    }

    #[inline(always)]
    pub fn smooth_light(self, front: IVec3, side: Direction) -> Shading {
        match self.even {
            Some(even) => even,
            None => self.light_among(self.open.ring(self.cpu, front, side), front, side),
        }
    }

    /// `open` is the ring of open cells around `front`.
    #[inline(always)]
    fn light_among(self, open: usize, front: IVec3, side: Direction) -> Shading {
        let recipe = &RECIPES[open % 512];
        let cells = self.light.square(LightGrid::offset(front), side.plane_axes());
        let mut means = self.cpu.nibble_sums(cells, recipe.picks);
        for (mean, weight) in means.iter_mut().zip(&recipe.weights) {
            *mean = (*mean * weight + 128) >> 8;
        }
        let [sky, block]: [u64; 2] = bytemuck::cast(means);
        Shading(sky | block << 5)
    }
}
