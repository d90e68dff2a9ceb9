//! Worlds without a renderer: what stays in memory, a host's own storage, and saves over a source.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use voxlean::{
    BlockId, Blocks, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnLoader, ColumnPos,
    Error, Geometry, Identity, Reach, Section, SectionPos, SourceError, Supply, World, WorldFile,
};

use crate::{
    saves::{name_at, save, set},
    stage::{Gpu, Stage, options},
    support::built,
};

/// Sand below zero, and whatever has been stored.
#[derive(Default)]
struct Plain {
    stored: Mutex<HashMap<ColumnPos, Arc<Column>>>,
    identity: Option<Identity>,
    /// No column is supplied before this.
    opens: Option<Instant>,
}

impl ChunkSource for Plain {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        assert!(request.column().x != 6666, "a cursed column");
        if self.opens > Some(Instant::now()) {
            return Ok(Supply::NotYet);
        }
        match self.stored.lock().unwrap().get(&request.column()) {
            Some(column) => writer.insert_column(Column::clone(column)),
            None => writer.insert(-1, Section::uniform(request.blocks().state("sand")?)),
        }
        Ok(Supply::Data)
    }

    fn identity(&self) -> Option<Identity> {
        self.identity.clone()
    }
}

fn walk_to(loader: &mut ColumnLoader, places: &[f64]) {
    let start = Instant::now();
    while loader
        .keep(places.iter().map(|&x| ([x, 0.0, 0.0], 40)))
        .map(|()| loader.pending())
        .unwrap()
        > 0
    {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::yield_now();
    }
}

#[test]
fn ram_follows_the_areas_of_all_loaders() {
    for workers in [0, 2] {
        let opens = Some(Instant::now() + Duration::from_millis(60));
        let world = World::new(Blocks::vanilla(), Plain { opens, ..Plain::default() });
        let [mut first, mut second] = [(); 2].map(|()| ColumnLoader::new(&world, workers).unwrap());
        walk_to(&mut second, &[0.0]);
        let ram = Vec::from_iter((1..400).map(|step| {
            let x = f64::from(step) * 32.0;
            walk_to(&mut first, &[x, -x]);
            assert!([-40, 0, 40].iter().all(|off| world.block([step * 32 + off, -1, 0]).is_some()));
            world.ram().block_bytes
        }));
        assert!(ram[398] <= ram[20] * 11 / 10, "{ram:?}");
        assert_eq!([0, 320].map(|x| world.block([x, 0, 0])), [Some(BlockId::AIR), None]);
        drop((first, second));
        assert_eq!(world.ram().columns, 0);
    }
}

#[test]
fn a_loader_and_a_renderer_take_nothing_from_each_other() {
    let (mut world, mut options) =
        (World::new(Blocks::vanilla(), Plain::default()), options(Geometry::Packed));
    options.reach = Reach::Distance(48);
    let (mut stage, mut loader) =
        (Stage::new(&Gpu::new(), options), ColumnLoader::new(&world, 1).unwrap());
    for x in [1000, 2000, 3000] {
        walk_to(&mut loader, &[-f64::from(x)]);
        stage.look([x.into(), 9.0, 0.0], [0.0; 3]).settle(&mut world);
        assert!(world.block([-x, 0, 0]).is_some());
        walk_to(&mut loader, &[]);
        assert_eq!(
            [x, -x, x - 1000].map(|x| world.block([x, 0, 0]).is_some()),
            [true, false, false]
        );
    }
}

#[test]
fn a_loader_that_stands_still_frees_strays_and_keeps_a_column_that_was_emptied() {
    let storage = Plain::default();
    storage.stored.lock().unwrap().insert(ColumnPos::new(0, 0), Arc::default());
    let mut world = World::new(Blocks::vanilla(), storage);
    let mut loader = ColumnLoader::new(&world, 0).unwrap();
    walk_to(&mut loader, &[0.0]);
    let held = world.ram().columns;
    ["stone", "air"].iter().for_each(|name| set(&mut world, [8; 3], name));
    (100..300).for_each(|x| drop(world.column(ColumnPos::new(x, 0))));
    walk_to(&mut loader, &[0.0]);
    assert_eq!((world.block([8; 3]), world.ram().columns), (Some(BlockId::AIR), held));
}

#[test]
fn a_loader_refuses_bad_areas_and_reports_a_panic() {
    let world = World::new(Blocks::vanilla(), Plain::default());
    let mut loader = ColumnLoader::new(&world, 0).unwrap();
    assert!(
        [([f64::NAN; 3], 1), ([0.0; 3], u32::MAX)]
            .into_iter()
            .all(|area| loader.keep([area]).is_err())
    );
    assert!(
        matches!(loader.keep([([6666.0 * 16.0; 3], 0)]), Err(Error::Worker(text)) if text.contains("cursed"))
    );
}

#[test]
fn a_changed_column_stays_until_the_host_has_stored_that_very_version() {
    let storage = Arc::new(Plain::default());
    let mut world = World::new(Blocks::vanilla(), storage.clone());
    let mut loader = ColumnLoader::new(&world, 0).unwrap();
    set(&mut world, [8, 0, 8], "glass");
    for (later, is_kept) in [(Some("stone"), true), (None, false)] {
        let changed = world.changed_columns();
        assert!(changed.iter().any(|own| own.position == ColumnPos::new(0, 0)));
        later.inspect(|name| set(&mut world, [8, 1, 8], name));
        for own in changed {
            storage.stored.lock().unwrap().insert(own.position, own.column.clone());
            world.mark_stored(&own);
        }
        walk_to(&mut loader, &[if is_kept { 500.0 } else { 900.0 }]);
        assert_eq!(world.block([8, 0, 8]).is_some(), is_kept);
    }
    assert!(world.changed_columns().is_empty());
    assert_eq!([0, 1].map(|y| name_at(&world, [8, y, 8])), ["minecraft:glass", "minecraft:stone"]);
}

#[test]
fn without_a_source_a_stored_column_stays_and_an_emptied_one_is_listed() {
    let mut world = built(&[]);
    let (section, stone) = (SectionPos::new(3, 0, 3), world.blocks().state("stone").unwrap());
    world.insert_section(section, Section::uniform(stone)).unwrap();
    world.changed_columns().iter().for_each(|own| world.mark_stored(own));
    drop(ColumnLoader::new(&world, 0));
    assert_eq!(world.block([48, 0, 48]), Some(stone));

    world.remove_section(section).unwrap();
    let [emptied] = &world.changed_columns()[..] else { panic!("not one column") };
    assert_eq!(emptied.column.sections().count(), 0);
    world.mark_stored(emptied);
    assert_eq!(world.columns().unwrap().count(), 0);
}

#[test]
fn any_source_lies_under_a_save_and_no_other_takes_its_place() {
    let named =
        |seed| Plain { identity: Some(Identity::new("test:plain", seed)), ..Plain::default() };
    for source in [Plain::default, || Plain {
        identity: Some(Identity::new("test:plain", 7)),
        ..Plain::default()
    }] {
        let folder = tempfile::tempdir().unwrap();
        let [path, copy] = ["a.voxlean", "b.voxlean"].map(|name| folder.path().join(name));
        let (mut world, file) = WorldFile::open_over(&path, Blocks::vanilla(), source()).unwrap();
        set(&mut world, [8, 0, 8], "glass");
        world.insert_column(ColumnPos::new(9, 9), Column::default()).unwrap();
        world.set_host_data("day 3");
        save(&world, &file);
        drop(ColumnLoader::new(&world, 0));
        assert_eq!(world.ram().columns, 0);
        save(&world, &WorldFile::new(&copy));

        for path in [&path, &copy] {
            let (world, file) = WorldFile::open_over(path, Blocks::vanilla(), source()).unwrap();
            let names =
                [[8, 0, 8], [8, -1, 8], [900, -1, 0], [150, -1, 150]].map(|at| name_at(&world, at));
            assert_eq!(
                names,
                ["glass", "sand", "sand", "air"].map(|name| format!("minecraft:{name}"))
            );
            assert!(file.columns().unwrap().len() <= 10);
            assert_eq!(
                (world.host_data(), world.seed()),
                (&b"day 3"[..], source().identity.map(|own| own.seed))
            );
            assert_eq!(file.source().unwrap(), Some(source().identity.unwrap_or_default()));
        }
        for refused in [
            WorldFile::open(&path, Blocks::vanilla()),
            WorldFile::open_over(&path, Blocks::vanilla(), named(8)),
        ] {
            assert!(refused.unwrap_err().to_string().contains("holds only the changes to"));
        }
        save(&built(&[]), &WorldFile::new(&copy));
        assert!(
            WorldFile::open_over(&copy, Blocks::vanilla(), source())
                .unwrap_err()
                .to_string()
                .contains("a whole world")
        );
    }
}
