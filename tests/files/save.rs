//! Writes worlds into temporary folders, and reads them back.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use fastnbt::Value;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde::{Serialize, Serializer};
use tempfile::TempDir;
use twox_hash::XxHash32;
use voxlean::{Blocks, Column, ColumnPos, MinecraftWorld, World};

use crate::nbt::{STONE, filled_chunk};

pub const SECTOR: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub enum Compression {
    Gzip = 1,
    Zlib = 2,
    None = 3,
    Lz4 = 4,
}

impl Compression {
    pub const ALL: [Self; 4] = [Self::Gzip, Self::Zlib, Self::None, Self::Lz4];

    pub fn apply(self, nbt: &Value) -> Vec<u8> {
        let plain = fastnbt::to_bytes(&Sorted(nbt)).unwrap();
        let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
        match self {
            Self::Gzip => GzEncoder::new(&mut packed, level).write_all(&plain).unwrap(),
            Self::Zlib => ZlibEncoder::new(&mut packed, level).write_all(&plain).unwrap(),
            Self::None => packed = plain,
            Self::Lz4 => packed = plain.chunks(512).chain([&[][..]]).flat_map(lz4_block).collect(),
        }
        packed
    }
}

/// Writes compounds in the order of their keys, so that a seeded test sees the same bytes each time.
struct Sorted<'a>(&'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Compound(fields) => {
                let fields = fields.iter().map(|(key, value)| (key, Sorted(value)));
                fields.collect::<BTreeMap<_, _>>().serialize(serializer)
            }
            Value::List(items) => serializer.collect_seq(items.iter().map(Sorted)),
            other => other.serialize(serializer),
        }
    }
}

/// As lz4-java does, this stores a block that compression would not shrink.
fn lz4_block(plain: &[u8]) -> Vec<u8> {
    let compressed = lz4_flex::compress(plain);
    let (method, data) =
        if compressed.len() < plain.len() { (0x20, &compressed[..]) } else { (0x10, plain) };
    let checksum = XxHash32::oneshot(0x9747_b28c, plain) & 0x0fff_ffff;
    let numbers = [data.len() as u32, plain.len() as u32, checksum].map(u32::to_le_bytes);
    [b"LZ4Block", &[method][..], numbers.as_flattened(), data].concat()
}

/// The bytes of a region file, whose last chunk has no padding.
pub struct Region(pub Vec<u8>);

impl Region {
    pub fn new() -> Self {
        Self(vec![0; 2 * SECTOR])
    }

    /// A chunk of stone at each position.
    pub fn of_stone(positions: &[[i32; 2]]) -> Self {
        positions.iter().fold(Self::new(), |region, &at| region.chunk(at, &filled_chunk(at, STONE)))
    }

    pub fn chunk(self, slot: [i32; 2], nbt: &Value) -> Self {
        self.raw(slot, Compression::Zlib as u8, &Compression::Zlib.apply(nbt))
    }

    pub fn raw(mut self, [x, z]: [i32; 2], kind: u8, data: &[u8]) -> Self {
        let sector = self.0.len().div_ceil(SECTOR);
        let entry = (sector << 8 | (data.len() + 5).div_ceil(SECTOR).min(255)) as u32;
        let slot = (z.rem_euclid(32) * 32 + x.rem_euclid(32)) as usize;
        self.0[slot * 4..][..4].copy_from_slice(&entry.to_be_bytes());
        self.0.resize(sector * SECTOR, 0);
        self.0.extend([&(data.len() as u32 + 1).to_be_bytes()[..], &[kind], data].concat());
        self
    }
}

impl AsRef<[u8]> for Region {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// A folder that is deleted when it is dropped.
pub struct Save(TempDir);

impl Save {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Adds a file, and the folders above it.
    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn load(&self) -> Loaded {
        Loaded::from(MinecraftWorld::open(self.path()).unwrap())
    }
}

/// A world that has been read to the end.
pub struct Loaded {
    pub world: World,
    /// Those that hold data, sorted.
    pub columns: Vec<[i32; 2]>,
    pub warnings: Vec<String>,
}

impl From<MinecraftWorld> for Loaded {
    fn from(source: MinecraftWorld) -> Self {
        let world = World::new(Blocks::vanilla(), source);
        let holds_data = |&column: &ColumnPos| world.read_source(column).unwrap().is_some();
        let mut columns: Vec<_> =
            world.columns().unwrap().filter(holds_data).map(|at| [at.x, at.z]).collect();
        columns.sort_unstable();
        let warnings = world.take_warnings().iter().map(ToString::to_string).collect();
        Self { world, columns, warnings }
    }
}

impl Loaded {
    /// A world of one chunk, which must be at the origin.
    pub fn chunk(nbt: &Value) -> Self {
        let save = Save::new().file("r.0.0.mca", Region::new().chunk([0, 0], nbt));
        let loaded = save.load();
        // Keeps the column in memory, as its file is about to go.
        loaded.origin();
        loaded
    }

    pub fn origin(&self) -> Arc<Column> {
        self.world.column(ColumnPos::new(0, 0)).unwrap()
    }

    pub fn state_at(&self, block: [i32; 3]) -> String {
        let column = self.world.column(ColumnPos::containing(block)).unwrap();
        self.world.blocks().describe(column.block(block))
    }

    #[track_caller]
    pub fn assert_clean(&self, columns: &[[i32; 2]]) {
        assert_eq!((&self.columns[..], &self.warnings[..]), (columns, &[][..]));
    }

    #[track_caller]
    pub fn assert_one_warning(&self, phrases: &[&str]) {
        let [warning] = &self.warnings[..] else { panic!("not one warning: {:?}", self.warnings) };
        assert!(phrases.iter().all(|phrase| warning.contains(phrase)), "{phrases:?}: {warning}");
    }
}
