//! A published world's files: how they are replaced, fetched and refused.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use voxlean::{
    Blocks, ColumnPos, Error, Image, MapOptions, Publication, PublishOptions, PublishedWorld, World,
};

use crate::{
    pack::{Draft, RED},
    publish::{estate, files_in, open, saved, world_of},
    run::within,
    save::{Region, Save},
};

fn publish(world: &World, site: &Save, change: impl FnOnce(&mut PublishOptions)) -> Publication {
    let mut options = PublishOptions::default();
    change(&mut options);
    world.publish(site.path(), &options, |_, _| {}).unwrap()
}

fn names_in(site: &Save) -> BTreeSet<String> {
    files_in(site.path()).into_keys().collect()
}

/// A server whose answers come only when it is told to deliver them.
#[derive(Clone, Default)]
struct Server(Arc<Mutex<Traffic>>);

#[derive(Default)]
struct Traffic {
    files: BTreeMap<String, Vec<u8>>,
    requested: BTreeSet<String>,
    arrived: BTreeMap<String, Vec<u8>>,
    sent: Vec<String>,
}

impl Server {
    fn of(site: &Save) -> (Self, PublishedWorld) {
        let (server, files) = (Self::default(), files_in(site.path()));
        let client = server.clone();
        let source = PublishedWorld::new(&files[PublishedWorld::INDEX], move |name| {
            let mut traffic = client.0.lock();
            let file = traffic.arrived.remove(name);
            traffic.requested.extend(file.is_none().then(|| name.to_owned()));
            Ok(file)
        });
        server.0.lock().files = files;
        (server, source.unwrap())
    }

    /// Delivers what has been requested, for as long as `attempt` finds something not loaded.
    fn serve<T>(&self, attempt: impl Fn() -> voxlean::Result<T>) -> T {
        loop {
            match attempt() {
                Err(Error::NotLoaded) => {}
                outcome => return outcome.unwrap(),
            }
            let Traffic { files, requested, arrived, sent } = &mut *self.0.lock();
            assert!(!requested.is_empty(), "it waits for nothing");
            for name in std::mem::take(requested) {
                arrived.insert(name.clone(), files[&name].clone());
                sent.push(name);
            }
        }
    }

    fn sent(&self) -> Vec<String> {
        self.0.lock().sent.clone()
    }
}

#[test]
fn a_rerun_writes_what_changed_and_keeps_one_generation_for_its_visitors() {
    let (mut world, site) = (estate(), Save::new().file("index.json", "{}"));
    let first = publish(&world, &site, |_| {});
    assert_eq!((first.written_files, first.written_bytes), (first.files, first.bytes));
    let dates = || {
        let date = |name: &String| fs::metadata(site.join(name)).unwrap().modified().unwrap();
        Vec::from_iter(names_in(&site).iter().map(date))
    };
    let (before, again) = (dates(), publish(&world, &site, |options| options.threads = 2));
    assert_eq!((again.files, again.written_files, again.deleted_files), (first.files, 0, 0));
    assert_eq!(dates(), before);

    let (visitor, glass) = (open(site.path()), world.blocks().state("glass").unwrap());
    world.edit(|edit| edit.set([100, 44, 30], glass)).unwrap();
    // A leaf, the three nodes over it, and the index.
    let second = publish(&world, &site, |_| {});
    assert_eq!((second.written_files, second.deleted_files), (5, 0));
    let name = |world: &World| {
        world.blocks().name(world.column(ColumnPos::new(6, 1)).unwrap().block([100, 44, 30]))
    };
    assert_eq!([name(&visitor), name(&open(site.path()))], ["minecraft:air", "minecraft:glass"]);

    let third = publish(&world, &site, |_| {});
    assert!(third.deleted_files > 0 && names_in(&site).len() as u64 == third.files);
}

#[test]
fn a_run_that_hides_more_deletes_at_once_but_only_its_own_files() {
    let foreign = ["00/000000000000000000000000000000.bin", "notes.txt"];
    let (world, site) = (estate(), Save::new().file(foreign[0], "mine").file(foreign[1], "vxlp"));
    publish(&world, &site, |options| options.underground = true);
    for crop in [None, Some([[0, i32::MIN, 0], [40, i32::MAX, 40]])] {
        let fresh = Save::new();
        publish(&world, &fresh, |options| options.crop = crop);
        assert!(publish(&world, &site, |options| options.crop = crop).deleted_files > 0);
        assert_eq!(names_in(&site), &names_in(&fresh) | &foreign.map(String::from).into());
    }
}

#[test]
fn ids_do_not_show_in_the_files() {
    let halves = [("oak_planks", [0; 3], [7, 15, 15]), ("bricks", [8, 0, 0], [15; 3])];
    let [first, second] = [halves, [halves[1], halves[0]]].map(|fills| {
        let site = Save::new();
        publish(&world_of(&[&fills]), &site, |_| {});
        files_in(site.path())
    });
    assert_eq!(first, second);
}

#[test]
fn files_that_come_late_are_asked_for_again_and_fetched_once() {
    let (original, site) = (estate(), Save::new());
    publish(&original, &site, |options| {
        options.packs = vec![Draft::default().texture("stone", RED).pack()];
        options.host_data = b"\0mine\xff".into();
        options.underground = true;
    });
    let (server, source) = Server::of(&site);
    assert_eq!(source.host_data(), b"\0mine\xff");
    assert!(matches!(source.packs(), Err(Error::NotLoaded)));
    assert_eq!(server.serve(|| source.packs()).len(), 1);

    let fetched = World::new(Blocks::vanilla(), source);
    assert!(matches!(fetched.column(ColumnPos::new(0, 0)), Err(Error::NotLoaded)));
    assert_eq!(fetched.columns().unwrap().count(), 12 * 12);
    for position in fetched.columns().unwrap() {
        let at = position.section(2).min_block().map(|own| own + 11);
        let column = server.serve(|| fetched.column(position));
        let expected = original.blocks().name(original.block(at).unwrap());
        assert_eq!(fetched.blocks().name(column.block(at)), expected, "{at:?}");
    }
    let sent = server.sent();
    assert_eq!(BTreeSet::from_iter(&sent).len(), sent.len());
    assert_eq!(fetched.take_warnings(), []);
}

#[test]
fn coarse_levels_need_no_leaf_even_through_a_crop() {
    let (world, site) = (estate(), Save::new());
    publish(&world, &site, |_| {});
    let map = |world: &World, crop| {
        let (mut options, mut file) = (MapOptions::default(), Vec::new());
        (options.scale, options.crop) = (0.25, crop);
        world.map(&options)?.write_png(&mut file, |_, _| {})?;
        Image::from_png(&file)
    };
    // The second leaves out the floating island, and the third cuts through the ground.
    for crop in [[[-64, 0, -64], [127, 99, 127]], [[32, 0, 32], [127, 60, 127]], [[0; 3], [15; 3]]]
    {
        let (server, source) = Server::of(&site);
        let fetched = World::new(Blocks::vanilla(), source);
        assert!(server.serve(|| map(&fetched, crop)) == map(&world, crop).unwrap(), "{crop:?}");
        // The roots, and the four nodes of the map's level.
        assert!(server.sent().len() <= 8, "{:?}", server.sent());
    }
}

#[test]
fn the_index_stays_small_however_scattered_the_world_is() {
    let mut world = World::empty(Blocks::vanilla());
    let glass = world.blocks().state("glass").unwrap();
    let places = (0..520).map(|step| [step * 128, 0, 0]);
    let places = Vec::from_iter(places.chain([[-1_000_000_000, 0, 1_000_000_000]]));
    places.iter().for_each(|&at| world.edit(|edit| edit.set(at, glass)).unwrap());
    let site = Save::new();
    publish(&world, &site, |options| options.underground = true);
    assert!(fs::metadata(site.join("index.json")).unwrap().len() < 2048);

    assert_eq!(open(site.path()).columns().unwrap().count(), places.len() * 16);
    let (server, source) = Server::of(&site);
    let fetched = World::new(Blocks::vanilla(), source);
    assert!(matches!(fetched.columns().err(), Some(Error::EndlessWorld)));
    for at in [places[7], places[520]] {
        let column = server.serve(|| fetched.column(ColumnPos::containing(at)));
        assert_eq!(fetched.blocks().name(column.block(at)), "minecraft:glass");
    }
}

#[test]
fn a_damaged_file_is_named_and_the_next_run_mends_it() {
    let (world, site) = (world_of(&[&[("glass", [0; 3], [1; 3])]]), Save::new());
    publish(&world, &site, |_| {});
    for (name, whole) in files_in(site.path()).into_iter().filter(|own| own.0.ends_with(".bin")) {
        let mut altered = whole.clone();
        altered[whole.len() / 2] ^= 1;
        let huge = [b"vxlp", &[0xff; 4][..], &whole[8..]].concat();
        for bytes in [&altered[..], &whole[..whole.len() / 2], &huge, b"<!doctype html>", b""] {
            fs::write(site.join(&name), bytes).unwrap();
            let read = open(site.path());
            assert_eq!(read.read_source(ColumnPos::new(0, 0)).unwrap(), None);
            let [warning] = &read.take_warnings()[..] else { panic!("not one warning") };
            assert!(warning.to_string().contains(&format!("{name}: it is damaged")), "{warning}");
        }
        assert_eq!(publish(&world, &site, |_| {}).written_files, 1);

        fs::remove_file(site.join(&name)).unwrap();
        let error = open(site.path()).column(ColumnPos::new(0, 0)).unwrap_err();
        assert!(error.to_string().contains("it is missing"), "{error}");
        fs::write(site.join(&name), whole).unwrap();
    }
}

#[test]
fn an_index_that_is_newer_damaged_or_foreign_is_neither_read_nor_replaced() {
    let save = saved(&world_of(&[&[("glass", [0; 3], [1; 3])]]));
    within(&save, "publish in.voxlean site").exits(0);
    let path = save.join("site/world/index.json");
    let index: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let with = |key: &str, value: Value| {
        let mut index = index.clone();
        index[key] = value;
        index.to_string()
    };
    for (text, problem, remedy) in [
        (with("version", json!(2)), "version 2", "update"),
        (with("root_level", json!(200)), "out of range", "publish"),
        (with("footprint", json!([[0, 0, 99_999, 99_999]])), "out of range", "publish"),
        (with("look", json!("../../in.voxlean")), "not a hash", "publish"),
        (index.to_string()[..50].into(), "not JSON", "publish"),
        (json!({"mine": 1}).to_string(), "not the index", "another folder"),
    ] {
        fs::write(&path, &text).unwrap();
        within(&save, "inspect site").assert_refused(problem, remedy);
        within(&save, "publish in.voxlean site").assert_refused(problem, remedy);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, "{}\n").unwrap();
    within(&save, "inspect site").assert_refused("no world has been published", "voxlean publish");
}

#[test]
fn a_refused_run_leaves_the_site_as_it_was() {
    let save = Save::new().file("server/world/region/r.0.0.mca", Region::of_stone(&[[0, 0]]));
    within(&save, "publish server/world site").exits(0);
    let before = files_in(save.path());
    within(&save, "publish server/world server").assert_refused("world's own folder", "another");
    within(&save, "publish site site").assert_refused("published already", "made from");
    within(&save, "publish server/world site --crop 0,99,0:9,99,9")
        .assert_refused("no block to publish", "choose a part");
    assert!(files_in(save.path()) == before);
}
