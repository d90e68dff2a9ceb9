//! The game's sixteen dyes.

/// In the order of their numbers: each one's name, its colour on cloth, and its colour as text.
pub(crate) const DYES: [(&str, u32, u32); 16] = [
    ("white", 0xf9fffe, 0xffffff),
    ("orange", 0xf9801d, 0xff681f),
    ("magenta", 0xc74ebd, 0xff00ff),
    ("light_blue", 0x3ab3da, 0x9ac0cd),
    ("yellow", 0xfed83d, 0xffff00),
    ("lime", 0x80c71f, 0xbfff00),
    ("pink", 0xf38baa, 0xff69b4),
    ("gray", 0x474f52, 0x808080),
    ("light_gray", 0x9d9d97, 0xd3d3d3),
    ("cyan", 0x169c9c, 0x00ffff),
    ("purple", 0x8932b8, 0xa020f0),
    ("blue", 0x3c44aa, 0x0000ff),
    ("brown", 0x835432, 0x8b4513),
    ("green", 0x5e7c16, 0x00ff00),
    ("red", 0xb02e26, 0xff0000),
    ("black", 0x1d1d21, 0x000000),
];

/// Its colours on cloth and as text.
pub(super) fn colors(dye: &str) -> Option<[[u8; 3]; 2]> {
    let &(_, cloth, text) = DYES.iter().find(|(name, ..)| *name == dye)?;
    Some([cloth, text].map(|packed| [16, 8, 0].map(|shift| (packed >> shift) as u8)))
}
