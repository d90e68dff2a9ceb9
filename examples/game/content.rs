//! The game's own blocks, terrain and models.

use voxlean::{
    Block, BlockId, Blocks, Bone, Channel, ChunkRequest, ChunkSource, ChunkWriter, Clip, Cuboid,
    Direction, Flipbook, Identity, Image, Model, Part, Result, Section, Shape, SourceError, Supply,
};

/// Water fills the cells below this height.
const SEA_LEVEL: i32 = 10;

fn speckled([r, g, b]: [u8; 3], alpha: u8, seed: u32) -> Image {
    Image::painted([16; 2], |[x, y]| {
        let shade = ((x * 16 + y + seed).wrapping_mul(0x9e37_79b1) >> 28) as u8;
        [r - shade, g - shade, b - shade, alpha]
    })
}

/// Returns what the player can place.
pub fn define_blocks(blocks: &Blocks) -> Result<[BlockId; 3]> {
    let plain = |name, color| Block::new(name).image(speckled(color, 255, 0));
    blocks.define(
        plain("game:turf", [120, 90, 60])
            .side_image(Direction::Up, speckled([90, 160, 70], 255, 0)),
    );
    let ripples =
        Flipbook::new((0..4).map(|frame| speckled([50, 110, 200], 170, frame)), 0.5, true)?;
    blocks.define(Block::new("game:water").shape(Shape::Water).image(ripples));
    let lamp = plain("game:lamp", [90, 70, 50])
        .property("lit", [true, false])
        .part(Part::cuboid([7.0, 0.0, 7.0], [9.0, 10.0, 9.0]))
        .when("lit", true, |lit| {
            lit.emits(14)
                .part(Part::cuboid([5.0, 10.0, 5.0], [11.0, 16.0, 11.0]).color([255, 210, 120]))
        });
    Ok([plain("game:rock", [140; 3]), plain("game:step", [190, 150, 90]).shape(Shape::Slab), lamp]
        .map(|own| blocks.define(own)))
}

/// Rolling hills, with lakes between.
pub struct Hills;

impl Hills {
    /// Of the first cell above the ground.
    pub fn height(x: i32, z: i32) -> i32 {
        let [x, z] = [x, z].map(f64::from);
        (11.0 + 5.0 * (x / 13.0).cos() * (z / 17.0).cos() + 2.0 * (z / 7.0 + x / 29.0).sin()) as i32
    }
}

impl ChunkSource for Hills {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let state = |name| request.blocks().state(name);
        let [rock, turf, water] = [state("game:rock")?, state("game:turf")?, state("game:water")?];
        for section in (-1..2).map(|y| request.column().section(y)) {
            let block = |cell: [u8; 3]| {
                let [x, y, z] =
                    [0, 1, 2].map(|axis| section.min_block()[axis] + i32::from(cell[axis]));
                match Self::height(x, z) - y {
                    2.. => rock,
                    1 => turf,
                    _ if y < SEA_LEVEL => water,
                    _ => BlockId::AIR,
                }
            };
            writer.insert(section.y, Section::from_fn(block));
        }
        Ok(Supply::Data)
    }

    fn identity(&self) -> Option<Identity> {
        Some(Identity::new("game:hills/1", 0))
    }
}

/// What the player sees of their own body. Its origin is the eye.
pub fn arm() -> Model {
    let sleeve = Cuboid::new([5.0, -7.5, -10.0], [2.0, 2.0, 10.0]);
    let swing = |time: f32| [-35.0 * (time * 4.0 * std::f32::consts::PI).sin(), 0.0, 0.0];
    Model::new("arm", [32, 16])
        .bone(Bone::new("arm").pivot([6.0, -6.5, 0.0]).cuboid(sleeve))
        .bone(Bone::new("hand").parent("arm").pivot([6.0, -7.0, -11.5]))
        .skin(speckled([220, 170, 130], 255, 0))
        .clip(Clip::new("swing", 0.25).once().curve("arm", Channel::Rotation, swing))
}
