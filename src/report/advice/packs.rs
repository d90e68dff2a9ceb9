//! Advice on the block textures of each resource pack.
//!
//! A line that scales textures gives a rule, and names only as examples: files that are alike share
//! a sprite, of which the report knows one name, and it stays until all of them are changed.

use std::collections::BTreeMap;

use bytesize::ByteSize;

use super::{Advice, PAGE_SIDE};
use crate::{MemoryReport, SpriteCost, SpriteImage, Strip};

/// That of the game's own textures.
const USUAL_WIDTH: u32 = 16;
/// Fewer textures than this do not tell a pack's resolution.
const LEAST_SAMPLE: usize = 8;
const MOST_NAMES: usize = 6;
const MCMETA: &str = r#"a file NAME.png.mcmeta that holds {"animation":{}}"#;

#[derive(Clone, Copy)]
struct Texture<'a> {
    sprite: &'a SpriteCost,
    image: SpriteImage,
}

pub(super) fn advise(report: &MemoryReport) -> Vec<Advice> {
    let mut packs = BTreeMap::<&str, Vec<Texture>>::new();
    for sprite in report.sprites.iter().filter(|own| own.file.contains("/textures/block/")) {
        if let Some((pack, image)) =
            sprite.pack.as_ref().zip(sprite.image.or(evident_strip(sprite)))
        {
            packs.entry(pack).or_default().push(Texture { sprite, image });
        }
    }
    let atlas = ByteSize(report.atlas.used_bytes);
    let lines = packs.iter().flat_map(|(pack, textures)| {
        let pack = Pack { name: pack, textures, usual_width: usual_width(textures), atlas };
        [pack.wide_strips(), pack.repeating_strips(), pack.wide_textures(), pack.halved()]
    });
    lines.flatten().collect()
}

/// For a report that was saved without its sprites' images. No trimmed still is so long and wide.
fn evident_strip(
    &SpriteCost { size: [width, height], frames, .. }: &SpriteCost,
) -> Option<SpriteImage> {
    (frames == 1 && width >= 128 && height / width >= 8).then(|| {
        let strip = Strip { frames: height / width, distinct_frames: height / width };
        SpriteImage { width, reduction: 1, strip: Some(strip) }
    })
}

/// The median, leaving out strips.
fn usual_width(textures: &[Texture]) -> u32 {
    let plain = textures.iter().filter(|texture| texture.image.strip.is_none());
    let mut widths = Vec::from_iter(plain.map(|texture| texture.image.width));
    widths.sort_unstable();
    if widths.len() < LEAST_SAMPLE {
        USUAL_WIDTH
    } else {
        widths[widths.len() / 2].max(USUAL_WIDTH)
    }
}

struct Pack<'a> {
    name: &'a str,
    /// The largest first.
    textures: &'a [Texture<'a>],
    usual_width: u32,
    /// What the whole atlas uses.
    atlas: ByteSize,
}

impl Pack<'_> {
    fn wide_strips(&self) -> Option<Advice> {
        let (Self { name, usual_width, .. }, width) = (self, self.widest());
        let strips = self.select(|own| own.image.strip.is_some() && own.image.width > width)?;
        let now = sum(&strips, Texture::bytes);
        // Frames that are cut apart fit a page, and so are no longer reduced.
        let added = sum(&strips, |strip| strip.bytes_when_cut(1.0)) - now;
        let caution = match added > now / 100.0 {
            true => format!(" The .mcmeta alone would add {}.", ByteSize(added as u64)),
            false => String::new(),
        };
        let text = format!(
            "In {name}, animation strips that lack their .mcmeta {} Scale each strip that is wider \
             than {width} texels down to {width} wide, as the usual width is {usual_width}, and give \
             it {MCMETA}.{caution}",
            self.cost(&strips)
        );
        let after = sum(&strips, |strip| strip.bytes_when_cut(strip.scale_to(width)));
        Some(Advice::new(text, now - after))
    }

    fn repeating_strips(&self) -> Option<Advice> {
        let saving = |strip: &Texture| strip.bytes() - strip.bytes_when_cut(1.0);
        let mut strips = self.select(|own| own.image.strip.is_some() && saving(own) > 0.0)?;
        strips.truncate(MOST_NAMES);
        let text = format!(
            "In {}, give each of these animation strips {MCMETA}: {}. Frames that repeat are then \
             stored once, and they play instead of being squeezed onto one face.",
            self.name,
            names(&strips)
        );
        Some(Advice::new(text, sum(&strips, saving)))
    }

    fn wide_textures(&self) -> Option<Advice> {
        let (Self { name, usual_width, .. }, width) = (self, self.widest());
        let wide = self.select(|own| own.image.strip.is_none() && own.image.width > width)?;
        let text = format!(
            "In {name}, oversized textures {} Scale each block texture that is wider than {width} \
             texels down to {width} wide, as the usual width is {usual_width}.{}",
            self.cost(&wide),
            if self.wide_strips().is_some() {
                " Strips without a .mcmeta are not counted."
            } else {
                ""
            },
        );
        Some(Advice::new(text, sum(&wide, |own| own.bytes() - own.bytes_at(own.scale_to(width)))))
    }

    fn halved(&self) -> Option<Advice> {
        let Self { name, usual_width, textures, .. } = *self;
        let text = format!(
            "Halve the width and height of every block texture in {name}, from the usual \
             {usual_width} texels to {}.",
            usual_width / 2
        );
        let saving = sum(textures, |own| own.bytes() - own.bytes_at(0.5));
        (usual_width / 2 >= USUAL_WIDTH).then(|| Advice::new(text, saving))
    }

    /// That a texture has cause to be: packs draw running fluids two blocks wide.
    fn widest(&self) -> u32 {
        self.usual_width.saturating_mul(2)
    }

    fn select(&self, is_wanted: impl Fn(&Texture) -> bool) -> Option<Vec<Texture<'_>>> {
        Some(Vec::from_iter(self.textures.iter().copied().filter(is_wanted)))
            .filter(|chosen| !chosen.is_empty())
    }

    fn cost(&self, textures: &[Texture]) -> String {
        let (bytes, atlas) = (ByteSize(sum(textures, Texture::bytes) as u64), self.atlas);
        format!("take {bytes} of the atlas's {atlas}: {}.", names(textures))
    }
}

impl Texture<'_> {
    fn bytes(&self) -> f64 {
        self.sprite.bytes as f64
    }

    fn scale_to(&self, width: u32) -> f64 {
        f64::from(width) / f64::from(self.image.width)
    }

    /// Once its file's sides are multiplied by `scale`.
    fn bytes_at(&self, scale: f64) -> f64 {
        let [width, height] = self.sprite.size.map(|side| f64::from(side.max(1)));
        let mut growth = scale * f64::from(self.image.reduction);
        while width.max(height) * growth > f64::from(PAGE_SIDE) {
            growth /= 2.0;
        }
        // Sprites are trimmed to the grid of their smallest mip level.
        let grid = (f64::from(self.image.width) * scale).clamp(1.0, 16.0).log2().floor().exp2();
        let share = |side: f64| (side * growth / grid).ceil() * grid / side;
        self.bytes() * share(width) * share(height)
    }

    /// The same for a strip that has also been given its `.mcmeta`.
    fn bytes_when_cut(&self, scale: f64) -> f64 {
        let share =
            |strip: Strip| f64::from(strip.distinct_frames) / f64::from(strip.frames.max(1));
        let growth = scale * f64::from(self.image.reduction);
        self.bytes() * growth * growth * self.image.strip.map_or(1.0, share)
    }
}

fn sum<'a>(textures: &[Texture<'a>], bytes: impl Fn(&Texture<'a>) -> f64) -> f64 {
    textures.iter().map(bytes).sum()
}

fn names(textures: &[Texture]) -> String {
    let mut names =
        Vec::from_iter(textures.iter().take(MOST_NAMES).map(|Texture { sprite, .. }| {
            sprite.file.rsplit("/textures/block/").next().unwrap_or_default().to_owned()
        }));
    if textures.len() > MOST_NAMES {
        names.push(format!("{} more", textures.len() - MOST_NAMES));
    }
    match &names[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
