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
    light_grid::LightGrid,
    masks::{Class, Mask, Masks},
};
use crate::block::Direction;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(super) struct Shading(u64);

const EVERY_CORNER: u64 = 0x0001_0001_0001_0001;

impl Shading {
    /// The light of one cell at every corner.
    #[inline]
    fn flat(light: u8) -> Self {
        let [sky, block] = [light & 15, light >> 4].map(|level| u16::from(level) * 2);
        Self(u64::from(Corner::new([sky, block, 0]).0) * EVERY_CORNER)
    }

    #[inline]
    pub fn corner(self, index: usize) -> Corner {
        Corner((self.0 >> (16 * index)) as u16)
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

    /// Whether to split the quad between corners 1 and 3 rather than 0 and 2. The choice follows
    /// from the values alone, so a scene that is turned or mirrored shades the same.
    #[inline]
    pub fn splits_odd(self) -> bool {
        let rank = |index| {
            let [sky, block, occlusion] = self.corner(index).channels();
            // The corner itself comes last, so that only equal corners tie.
            u32::from((3 - occlusion) * 16 + sky + block) << 16 | u32::from(self.corner(index).0)
        };
        let (a, b, c, d) = (rank(0), rank(1), rank(2), rank(3));
        (b + d, b.max(d)) > (a + c, a.max(c))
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

/// For each ring of open cells, what each corner's sum of light is multiplied by to give 256 times
/// its mean in half levels, and whether its diagonal cell counts.
static WEIGHTS: [([u16; 4], [u8; 4]); 512] = {
    let mut table = [([0; 4], [0; 4]); 512];
    let mut index = 0;
    while index < 512 * 4 {
        let (open, corner) = (index / 4, index % 4);
        let [a, b, diagonal] = TOUCHING[corner];
        let (a, b) = (open >> a & 1, open >> b & 1);
        let diagonal = open >> diagonal & (a | b);
        table[open].0[corner] = [512, 256, 171, 128][a + b + diagonal];
        table[open].1[corner] = diagonal as u8;
        index += 1;
    }
    table
};

/// Shades faces of one chunk. `front` is always the open cell that a face looks into.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub masks: &'a Masks,
    clear: &'a Mask,
    light: &'a LightGrid,
    /// Set if all cells have the same light.
    even: Option<Shading>,
}

impl<'a> Shader<'a> {
    pub fn new(masks: &'a Masks, light: &'a LightGrid) -> Self {
        Self { masks, clear: masks.clear(), light, even: light.uniform.map(Shading::flat) }
    }

    #[inline(always)]
    pub fn occluded_light(self, front: IVec3, side: Direction) -> Shading {
        Shading(self.smooth_light(front, side).0 | OCCLUSION[self.clear.ring(front, side) % 512])
    }

    pub fn flat_light(self, cell: IVec3) -> Shading {
        self.even.unwrap_or_else(|| Shading::flat(self.light.at(LightGrid::offset(cell))))
    }

    #[inline(always)]
    pub fn smooth_light(self, front: IVec3, side: Direction) -> Shading {
        if let Some(even) = self.even {
            return even;
        }
        let [across, up] = side.plane_axes();
        let (across, up) = (LightGrid::STRIDES[across], LightGrid::STRIDES[up]);
        let first = LightGrid::offset(front).wrapping_sub(across + up);
        let mut cells = [0; 9];
        for (index, cell) in (0..).zip(&mut cells) {
            *cell = self.light.at(first.wrapping_add(index % 3 * across + index / 3 * up));
        }
        if cells.iter().fold(0, |differences, cell| differences | cell ^ cells[4]) == 0 {
            return Shading::flat(cells[4]);
        }
        let open = self.masks[Class::Open].ring(front, side) % 512;
        let (weights, diagonals) = &WEIGHTS[open];
        // Sky and block light, 16 bits apart, so that they are summed and divided together.
        let pair =
            |index: usize, count: u32| ((u32::from(cells[index]) * 0x1001) & 0x000f_000f) * count;
        let beside = |index: usize| pair(index, open as u32 >> index & 1);
        let mut corners = 0;
        for (corner, [a, b, diagonal]) in TOUCHING.into_iter().enumerate() {
            let sum = pair(4, 1) + beside(a) + beside(b) + pair(diagonal, diagonals[corner].into());
            let halves = (sum * u32::from(weights[corner]) + 0x0080_0080) >> 8;
            corners |= u64::from(halves & 31 | halves >> 11 & 31 << 5) << (16 * corner);
        }
        Shading(corners)
    }
}
