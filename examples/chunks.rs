//! Blocks of its own, in a world whose ground is pulled from a source and whose tower is pushed in,
//! as if from a network. It writes `chunks.png`: `cargo run --example chunks`

mod support;

use support::{Result, Studio};
use voxlean::{
    Block, BlockId, Blocks, Camera, ChunkRequest, ChunkSource, ChunkWriter, Direction, Image,
    Section, SectionPos, Shape, SourceError, Supply, World,
};

/// Dunes with pools between them, without end.
struct Dunes {
    sand: BlockId,
    pool: BlockId,
}

impl ChunkSource for Dunes {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> std::result::Result<Supply, SourceError> {
        let [west, _, north] = request.column().section(0).min_block();
        let section = Section::from_fn(|cell| {
            let [x, y, z] = cell.map(i32::from);
            let wave = ((west + x) as f32 / 9.0).sin() * ((north + z) as f32 / 13.0).cos();
            match y {
                _ if y as f32 <= 6.0 + 5.0 * wave => self.sand,
                ..=4 => self.pool,
                _ => BlockId::AIR,
            }
        });
        writer.insert(0, section);
        Ok(Supply::Data)
    }
}

/// One storey as a server would send it: an index into a palette for each cell.
fn storey() -> [u16; 4096] {
    std::array::from_fn(|cell| {
        let (x, z, y) = (cell % 16, cell / 16 % 16, cell / 256);
        let is_wall = x % 15 == 0 || z % 15 == 0;
        let is_window = (5..11).contains(&y) && ((5..11).contains(&x) || (5..11).contains(&z));
        match (is_wall || y % 15 == 0, is_window) {
            (false, _) => 0,
            (true, false) => 1,
            (true, true) => 2,
        }
    })
}

fn main() -> Result<()> {
    let blocks = Blocks::new();
    let water = Image::new([1, 1], &[30, 130, 200, 170])?;
    let stripes = Image::new([1, 2], &[170, 70, 50, 255, 130, 50, 40, 255])?;
    let tiles = Image::new([1, 1], &[90, 90, 100, 255])?;
    let dunes = Dunes {
        sand: blocks.define(Block::new("game:sand").color([225, 195, 130])),
        pool: blocks.define(Block::new("game:pool").shape(Shape::Water).image(water)),
    };
    let palette = [
        BlockId::AIR,
        blocks.define(Block::new("game:brick").image(stripes).side_image(Direction::Up, tiles)),
        blocks.define(Block::new("game:lamp").color([255, 240, 170]).emits(14)),
    ];

    // A host that pushes everything needs no source, and starts from `World::empty`.
    let mut world = World::new(blocks, dunes);
    let mut studio = Studio::new(Camera::looking_at([50.0, 42.0, 58.0], [8.0, 20.0, 8.0]))?;
    // Sections can come at any time and in any order. Neighbours and light follow by themselves.
    for height in [2, 0, 1] {
        let section = Section::paletted(&palette, &storey())?;
        world.insert_section(SectionPos::new(0, height, 0), section)?;
        studio.tick(&mut world)?;
    }
    studio.photograph(&mut world, "chunks.png")?;
    println!("{}", studio.renderer.memory());
    Ok(())
}
