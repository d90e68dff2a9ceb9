//! Ambient occlusion and smooth light at the corners of a face.
//!
//! A corner looks at the four cells that touch it in the layer in front of the face. Its light is
//! their mean, without the opaque ones, and without the diagonal one if both others are opaque.
//! Faces that share a corner thus agree on it, which is what lets them share a vertex.
//!
//! ```text
//! corner   | 11..10: occlusion, 0 to 3 | 9..5: block light | 4..0: sky light |   (light in half levels)
//! ```

use fearless_simd::{ExtractToken, prelude::*, u8x16, u16x8, u32x4, u64x2};
use glam::IVec3;

use super::{
    class::Class,
    light_grid::LightGrid,
    masks::{Mask, Masks},
    quad::Quad,
};
use crate::block::Direction;

/// The shading of one corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Corner(pub u16);

impl Corner {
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

/// The ways in which a face can grow and look the same, a bit each.
#[derive(Clone, Copy)]
pub(super) struct Stretch(pub u8);

impl Stretch {
    pub const ACROSS: Self = Self::new(true, false);
    pub const UP: Self = Self::new(false, true);

    #[inline(always)]
    pub const fn new(across: bool, up: bool) -> Self {
        Self(across as u8 | (up as u8) << 1)
    }
}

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

    #[inline(always)]
    pub const fn stretch(self) -> Stretch {
        let across = (self.0 ^ self.0 >> 16) & 0x0000_ffff_0000_ffff == 0;
        let up = (self.0 ^ self.0.rotate_right(16)) & 0xffff_0000_ffff_0000 == 0;
        Stretch::new(across, up)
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
        // Each corner's three channels, 16 bits apart, so that one product weighs them all.
        let mut corners = [0; 4];
        for (index, spread) in corners.iter_mut().enumerate() {
            let [sky, block, occlusion] = self.corner(index).channels();
            *spread = u64::from(sky) | u64::from(block) << 16 | u64::from(occlusion) << 32;
        }
        let ([a, b, c, d], mut shading) = (corners, 0);
        for (index, [u, v]) in points.into_iter().enumerate() {
            let (u, v) = (u64::from(u), u64::from(v));
            let sum = (a * (16 - u) + b * u) * (16 - v) + (d * (16 - u) + c * u) * v;
            let [_, sky, _, block, _, occlusion, ..] = (sum + 128 * EVERY_CORNER).to_le_bytes();
            let corner = Corner::new([sky.into(), block.into(), occlusion.into()]);
            shading |= u64::from(corner.0) << (16 * index);
        }
        Self(shading)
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

/// How that occlusion stretches. Light need not be asked: neighbours agree on the corners that they
/// share, so theirs is equal only where it is even.
static STRETCHES: [Stretch; 512] = {
    let (mut table, mut ring) = ([Stretch(0); 512], 0);
    while ring < 512 {
        table[ring] = Shading(OCCLUSION[ring]).stretch();
        ring += 1;
    }
    table
};

/// How the corners take their light from a [`LightGrid::square`].
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Recipe {
    /// Two cells of each corner and then its other two, with the square's zero for those that do not count.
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
        picks[corner * 2 + 1] = pick(a, has_a);
        picks[corner * 2 + 8] = pick(b, has_b);
        picks[corner * 2 + 9] = pick(diagonal, has_diagonal);
        weights[corner] = [512, 256, 171, 128][has_a + has_b + has_diagonal];
        weights[corner + 4] = weights[corner];
        index += 1;
    }
    table
};

/// Shades faces of one chunk. `front` is always the open cell that a face looks into.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a, S> {
    pub simd: S,
    pub masks: &'a Masks,
    open: &'a Mask,
    clear: &'a Mask,
    light: &'a LightGrid,
    /// Set if all cells have the same light.
    even: Option<Shading>,
}

impl<S: Simd> ExtractToken for Shader<'_, S> {
    type S = S;

    #[inline(always)]
    fn token(&self) -> S {
        self.simd
    }
}

impl<'a, S: Simd> Shader<'a, S> {
    pub fn new(simd: S, masks: &'a Masks, light: &'a LightGrid) -> Self {
        Self {
            simd,
            masks,
            open: &masks[Class::Open],
            clear: masks.clear(),
            light,
            even: light.uniform.map(Shading::flat),
        }
    }

    /// With the light too, if that is the same everywhere. Otherwise [`add_light`](Self::add_light) follows.
    #[inline(always)]
    pub fn occlusion(self, front: IVec3, side: Direction) -> (Shading, Stretch) {
        let clear = self.clear.ring(self.simd, front, side) % 512;
        (Shading(self.even.unwrap_or_default().0 | OCCLUSION[clear]), STRETCHES[clear])
    }

    /// To whole faces on `side`. It is a loop of its own, as the two together need too many registers.
    #[inline(always)]
    pub fn add_light(self, faces: &mut [Quad], side: Direction) {
        if self.even.is_none() {
            for face in faces {
                face.shading.0 |= self.uneven_light(face.patch.cell() + side.step(), side).0;
            }
        }
    }

    #[inline(always)]
    pub fn occluded_light(self, front: IVec3, side: Direction) -> Shading {
        Shading(self.occlusion(front, side).0.0 | self.smooth_light(front, side).0)
    }

    #[inline]
    pub fn flat_light(self, cell: IVec3) -> Shading {
        self.even.unwrap_or_else(|| Shading::flat(self.light.at(cell)))
    }

    #[inline(always)]
    pub fn smooth_light(self, front: IVec3, side: Direction) -> Shading {
        match self.even {
            Some(even) => even,
            None => self.uneven_light(front, side),
        }
    }

    #[inline(always)]
    fn uneven_light(self, front: IVec3, side: Direction) -> Shading {
        let [a, b, c] = self.light.square(front, side.plane_axes());
        // Dark faces come in crowds, so this branch can be predicted.
        if a | b | c == 0 {
            return Shading(0);
        }
        let recipe = &RECIPES[self.open.ring(self.simd, front, side) % 512];
        let cells: u8x16<S> = u32x4::load_array(self.simd, [a, b, c, 0]).bitcast();
        let picked = cells.swizzle_dyn(u8x16::load_array_ref(self.simd, &recipe.picks));
        let sky: u64x2<S> = (picked & 15).pairwise_widening_add().bitcast();
        let block: u64x2<S> = (picked >> 4).pairwise_widening_add().bitcast();
        let sums: u16x8<S> = (sky.zip_low(block) + sky.zip_high(block)).bitcast();
        let means = (sums * u16x8::load_array_ref(self.simd, &recipe.weights) + 128) >> 8;
        let [sky, block] = means.bitcast::<u64x2<S>>().to_array();
        Shading(sky | block << 5)
    }
}
