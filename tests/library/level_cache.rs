//! Distant terrain that is read once, and kept in memory or on disk.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use voxlean::{
    Block, BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Geometry,
    LevelCache, Revision, Section, Shape, SourceError, Supply, World, WorldFile,
};

use crate::{
    levels::{is_red, stage, with_levels},
    stage::{Gpu, Picture, Stage, Tolerance},
    support::{built, generated, painted, state},
};

/// In columns, from the origin on.
const SIDE: i32 = 32;

type Reads = Arc<Mutex<BTreeMap<ColumnPos, u32>>>;

/// Terraces, of which those of the first 8×8 columns change with `version`.
struct Terraces {
    version: i32,
    reads: Reads,
}

impl Terraces {
    fn version_at(&self, at: ColumnPos) -> i32 {
        if at.x.max(at.z) < 8 { self.version } else { 0 }
    }
}

impl ChunkSource for Terraces {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let at = request.column();
        if at.x.min(at.z) < 0 || at.x.max(at.z) >= SIDE {
            return Ok(Supply::Empty);
        }
        *self.reads.lock().unwrap().entry(at).or_default() += 1;
        let names = ["grass_block", "oak_log[axis=x]", "water", "vox:ff0000"];
        let kind = if self.version_at(at) > 0 { 3 } else { (at.x + at.z / 2) as usize % 3 };
        let (block, height) = (request.blocks().state(names[kind])?, (at.x * 5 + at.z * 3) % 15);
        let section =
            Section::from_fn(|[_, y, _]| if i32::from(y) <= height { block } else { BlockId::AIR });
        writer.insert(
            0,
            section.with_biome(request.blocks().biome(["swamp", "desert"][at.z as usize % 2])),
        );
        Ok(Supply::Data)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new((0..SIDE * SIDE).map(|index| ColumnPos::new(index % SIDE, index / SIDE))))
    }

    fn revision(&self, [first, _]: [ColumnPos; 2]) -> Option<Revision> {
        Some(Revision::new("terraces", self.version_at(first)))
    }
}

fn open(version: i32, cache: Option<LevelCache>) -> (World, Reads) {
    let reads = Reads::default();
    let mut world = World::new(Blocks::vanilla(), Terraces { version, reads: reads.clone() });
    cache.into_iter().for_each(|cache| world.set_level_cache(cache));
    (world, reads)
}

/// From so far off that nothing is at full detail.
fn from_afar(gpu: &Gpu) -> Stage {
    let mut stage = stage(gpu, 48, 2048);
    stage.look([-120.0, 250.0, -120.0], [200.0, 0.0, 200.0]);
    stage
}

/// The picture, and how many columns were read for it.
fn visit(gpu: &Gpu, version: i32, folder: &Path) -> (Picture, u32) {
    let (mut world, reads) = open(version, Some(LevelCache::new(folder)));
    let picture = from_afar(gpu).shoot(&mut world);
    assert_eq!(world.take_warnings(), []);
    (picture, reads.lock().unwrap().values().sum())
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all = Vec::from_iter(
        paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }),
    );
    all.sort();
    all
}

#[test]
fn without_a_cache_a_column_is_read_once_however_the_levels_change() {
    let (mut world, reads) = open(0, None);
    let mut stage = from_afar(&Gpu::new());
    for away in [-900.0, -120.0, -1500.0, -300.0] {
        stage.look([away, 250.0, -120.0], [200.0, 0.0, 200.0]).settle(&mut world);
    }
    assert_eq!(
        Vec::from_iter(reads.lock().unwrap().values().copied()),
        [1; (SIDE * SIDE) as usize]
    );
}

#[test]
fn a_second_opening_reads_only_what_has_changed_and_shows_no_stale_terrain() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let [first, second, changed, again] =
        [0, 0, 1, 1].map(|version| visit(&gpu, version, folder.path()));
    assert_eq!([first.1, second.1, changed.1, again.1], [1024, 0, 64, 0]);
    second.0.assert_like(&first.0, Tolerance::OTHER_PAGES);
    again.0.assert_like(&from_afar(&gpu).shoot(&mut open(1, None).0), Tolerance::OTHER_PAGES);
    assert!(first.0.share(is_red) == 0.0 && changed.0.share(is_red) > 0.01);
}

#[test]
fn an_interrupted_build_resumes_and_two_can_share_the_folder() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let (mut world, reads) = open(0, Some(LevelCache::new(folder.path())));
    let mut options = with_levels(Geometry::Packed, 48, 2048);
    options.workers = 0;
    let mut stage = Stage::new(&gpu, options);
    stage
        .look([-1500.0, 250.0, 0.0], [0.0; 3])
        .run_until(&mut world, |_| reads.lock().unwrap().len() > 400)
        .unwrap();
    drop(stage);
    let left = 1024 - reads.lock().unwrap().len() as u32;
    let visits = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| visit(&gpu, 0, folder.path())))
            .map(|own| own.join().unwrap())
    });
    for (picture, reads) in visits {
        assert!(left > 0 && reads <= left + 16, "{reads} of {left}");
        picture.assert_like(&from_afar(&gpu).shoot(&mut open(0, None).0), Tolerance::OTHER_PAGES);
    }
}

#[test]
fn files_that_are_damaged_swapped_or_lost_are_made_again() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let (whole, _) = visit(&gpu, 0, folder.path());
    let files = files(folder.path());
    let other = fs::read(&files[0]).unwrap();
    for (index, file) in files.iter().enumerate() {
        let mut bytes = fs::read(file).unwrap();
        let at = 12 + index * 31 % (bytes.len() - 12);
        match index % 4 {
            0 => bytes[at] ^= 0x55,
            1 => bytes.truncate(at),
            2 => bytes.clone_from(&other),
            _ => bytes.fill(0),
        }
        fs::write(file, bytes).unwrap();
    }
    let [mended, again] = [(); 2].map(|()| visit(&gpu, 0, folder.path()));
    assert_eq!([mended.1, again.1], [1024, 0]);
    mended.0.assert_like(&whole, Tolerance::OTHER_PAGES);
}

#[test]
fn it_outlasts_a_change_of_look_but_not_of_shape_and_holds_no_edit() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let shoot = |block: Block, has_tower: bool| {
        let (mut world, reads) = open(0, Some(LevelCache::new(folder.path())));
        world.blocks().define(block);
        if has_tower {
            let red = state(&world, "vox:ff0000");
            world.edit(|edit| edit.fill([99, 0, 99], [109, 150, 109], red)).unwrap();
        }
        let picture = from_afar(&gpu).shoot(&mut world);
        (picture.share(is_red) > 0.0, reads.lock().unwrap().len() > 100)
    };
    let [green, red] =
        [[0, 255, 0, 255], [255, 0, 0, 255]].map(|color| painted("grass_block", color));
    assert_eq!(shoot(green.clone(), true), (true, true));
    assert_eq!(shoot(green, false), (false, false));
    assert_eq!(shoot(red.clone(), false), (true, false));
    assert_eq!(shoot(red.shape(Shape::Air), false), (false, true));
}

#[test]
fn it_stays_under_its_limit_and_deletes_only_its_own_files() {
    const LIMIT: u64 = 100 << 10;
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "mine").unwrap();
    visit(&gpu, 0, folder.path());
    let (mut world, _) = open(1, Some(LevelCache::new(folder.path()).with_limit(LIMIT)));
    assert!(from_afar(&gpu).shoot(&mut world).share(is_red) > 0.01);
    let count = files(folder.path()).len() as u64 - 1;
    assert!(notes.exists() && count > 0 && count * 4096 <= LIMIT, "{count}");
}

#[test]
fn a_cache_that_cannot_be_written_is_one_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut world, _) = open(1, Some(LevelCache::new(file.path())));
    assert!(from_afar(&Gpu::new()).shoot(&mut world).share(is_red) > 0.01);
    let [warning] = &world.take_warnings()[..] else { panic!("not one warning") };
    assert!(warning.to_string().contains("the cache cannot be written"), "{warning}");
}

#[test]
fn a_new_save_under_the_same_name_does_not_show_the_former_one() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    for block in ["vox:ff0000", "vox:0000ff"] {
        let file = WorldFile::new(folder.path().join("build.voxlean"));
        _ = fs::remove_file(file.path());
        file.save(&built(&[([0; 3], [60; 3], block)])).write(|_, _| {}).unwrap();
        let (mut world, _) = WorldFile::open(file.path(), Blocks::vanilla()).unwrap();
        world.set_level_cache(LevelCache::new(folder.path().join("cache")));
        assert_eq!(from_afar(&gpu).shoot(&mut world).share(is_red) > 0.0, block == "vox:ff0000");
    }
}

#[test]
fn a_save_shows_its_edits_from_afar_as_they_were_last_saved() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let (mut world, mut file) = (generated(), WorldFile::new(folder.path().join("world.voxlean")));
    for block in ["vox:ff0000", "air", "vox:ff0000"] {
        let id = state(&world, block);
        world.edit(|edit| edit.fill([-3, 100, -3], [3, 250, 3], id)).unwrap();
        file.save(&world).write(|_, _| {}).unwrap();
        (world, file) = WorldFile::open(file.path(), Blocks::vanilla()).unwrap();
        world.set_level_cache(LevelCache::new(folder.path().join("cache")));
        let picture =
            stage(&gpu, 32, 1024).look([600.0, 200.0, 0.0], [0.0, 200.0, 0.0]).shoot(&mut world);
        assert_eq!(picture.share(is_red) > 0.0, block != "air");
    }
    assert!(files(&folder.path().join("cache")).len() < 30, "what the generator gives is not kept");
}
