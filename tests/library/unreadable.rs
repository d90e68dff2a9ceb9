//! Columns that a source fails to supply, or supplies late.

use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::tempdir;
use voxlean::{
    BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Error, Geometry, Light,
    LightLevels, Section, SectionPos, SourceError, Supply, World, WorldFile,
};

use crate::{
    saves::{name_at, open, save},
    stage::{Gpu, Stage, options},
    support::state,
};

const ORIGIN: ColumnPos = ColumnPos::new(0, 0);

/// `None` is an error.
type Answer = Arc<Mutex<Option<Supply>>>;

/// One column, with sand in its sections 0 and 1.
struct Flaky(Answer);

impl ChunkSource for Flaky {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        if request.column() != ORIGIN {
            return Ok(Supply::Empty);
        }
        let sand = Section::uniform(request.blocks().state("sand")?);
        (0..2).for_each(|y| writer.insert(y, sand.clone()));
        self.0.lock().ok_or("torn page".into())
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new([ORIGIN].into_iter()))
    }
}

fn flaky(answer: Option<Supply>) -> (World, Answer) {
    let answer = Arc::new(Mutex::new(answer));
    (World::new(Blocks::vanilla(), Flaky(answer.clone())), answer)
}

#[test]
fn a_column_that_cannot_be_read_refuses_changes_until_it_can() {
    for failure in [None, Some(Supply::Damaged)] {
        let (mut world, answer) = flaky(failure);
        let section = SectionPos::new(0, 5, 0);
        let refusals = [
            world.edit(|edit| edit.set([0; 3], BlockId::AIR)),
            world.insert_section(section, Section::uniform(BlockId::AIR)),
            world.set_light(section, Light::OPEN_SKY),
            world.remove_section(section),
        ];
        for refusal in refusals.map(Result::unwrap_err) {
            assert!(
                matches!(refusal, Error::Unreadable { .. } | Error::Damaged { .. }),
                "{refusal}"
            );
        }
        assert_eq!(world.block([1; 3]), None);
        assert_eq!(world.column(ORIGIN).is_err(), failure.is_none());
        assert_eq!(world.omissions().damaged, u64::from(failure.is_some()));

        *answer.lock() = Some(Supply::Data);
        world.edit(|edit| edit.set([0; 3], BlockId::AIR)).unwrap();
        assert_eq!(
            (world.block([1; 3]), world.omissions().damaged),
            (Some(state(&world, "sand")), 0)
        );
    }
}

#[test]
fn it_is_drawn_by_itself_once_it_can_be_read() {
    for workers in [0, 2] {
        let ((mut world, answer), mut options) = (flaky(None), options(Geometry::Packed));
        options.workers = workers;
        let mut stage = Stage::new(&Gpu::new(), options);
        assert_eq!(
            stage.look([8.0, 34.0, 8.0], [8.0; 3]).shoot(&mut world).background_share(),
            1.0
        );
        assert_eq!(
            Vec::from_iter(world.take_warnings().iter().map(ToString::to_string)),
            ["torn page"]
        );

        *answer.lock() = Some(Supply::Data);
        stage.run_until(&mut world, |renderer| renderer.memory().terrain_stats.chunks > 0).unwrap();
        assert_eq!(stage.shoot(&mut world).background_share(), 0.0);
    }
}

#[test]
fn neither_a_save_nor_an_export_goes_on_without_it() {
    let (folder, (world, _)) = (tempdir().unwrap(), flaky(None));
    let file = WorldFile::new(folder.path().join("w"));
    std::fs::write(file.path(), "the last good one").unwrap();
    assert!(matches!(file.save(&world).write(|_, _| {}), Err(Error::Unreadable { .. })));
    assert_eq!(std::fs::read(file.path()).unwrap(), b"the last good one");
    assert!(world.write_glb(Vec::new(), &Default::default(), |_, _| {}).is_err());
}

#[test]
fn what_is_pushed_into_a_late_column_joins_it() {
    let (folder, (mut world, answer)) = (tempdir().unwrap(), flaky(Some(Supply::NotYet)));
    let (glass, dim) = (state(&world, "glass"), LightLevels::uniform(3));
    world.set_light(SectionPos::new(0, 0, 0), Light::new(dim.clone(), dim)).unwrap();
    world.remove_section(SectionPos::new(0, 1, 0)).unwrap();
    world.insert_section(SectionPos::new(0, 2, 0), Section::uniform(glass)).unwrap();
    let heights = [0, 16, 32].map(|y| [0, y, 0]);
    assert_eq!(heights.map(|at| world.block(at)), [None, Some(BlockId::AIR), Some(glass)]);

    let file = WorldFile::new(folder.path().join("w"));
    assert!(matches!(file.save(&world).write(|_, _| {}), Err(Error::NotLoaded)));
    *answer.lock() = Some(Supply::Data);
    save(&world, &file);
    for world in [&open(file.path()).0, &world] {
        let names = heights.map(|at| name_at(world, at));
        assert_eq!(names, ["minecraft:sand", "minecraft:air", "minecraft:glass"]);
        assert_eq!(world.light([0; 3]).unwrap(), [3, 3]);
    }
}

#[test]
fn removed_sections_leave_memory_and_the_file_but_still_hide_a_source() {
    let (folder, mut world) = (tempdir().unwrap(), World::empty(Blocks::vanilla()));
    let (file, stone) = (WorldFile::new(folder.path().join("w")), state(&world, "stone"));
    let places = || (0..500).map(|x| SectionPos::new(x, 0, 0));
    places().for_each(|at| world.insert_section(at, Section::uniform(stone)).unwrap());
    save(&world, &file);
    places().for_each(|at| world.remove_section(at).unwrap());
    assert_eq!((world.ram(), world.columns().unwrap().count()), (Default::default(), 0));
    save(&world, &file);
    assert_eq!(file.columns().unwrap(), []);

    let (mut world, _) = flaky(Some(Supply::Data));
    (0..2).for_each(|y| world.remove_section(ORIGIN.section(y)).unwrap());
    assert_eq!(name_at(&world, [0; 3]), "minecraft:air");
    assert!(world.ram().block_bytes > 0);
}
