//! Whole columns on the wire.

use voxlean::{
    Blocks, Column, ColumnPos, Error, Geometry, Light, LightLevels, Section, WireDecoder,
    WireEncoder, World, WorldFile,
};

use crate::{
    saves::{name_at, save, set},
    stage::{Gpu, Stage, Tolerance, options},
    support::{Random, built, generated, points, state},
};

fn send_all(server: &World, positions: &[ColumnPos]) -> Vec<Vec<u8>> {
    let mut encoder = WireEncoder::new(server.blocks());
    positions.iter().map(|&at| encoder.column(at, &server.column(at).unwrap()).unwrap()).collect()
}

#[test]
fn a_client_joins_with_columns_goes_on_with_edits_and_lets_go() {
    let (mut server, mut client) = (generated(), World::client(Blocks::vanilla()));
    let colors = Vec::from_iter((0..300).map(|color| state(&server, &format!("vox:{color:06x}"))));
    let (mut random, levels) = (Random::new(3), LightLevels::from_fn(|[x, y, _]| x ^ y));
    let lit = Section::from_fn(|_| random.pick(&colors))
        .with_light(Light::new(levels, LightLevels::uniform(3)));
    server.insert_section(ColumnPos::new(-1, 0).section(12), lit).unwrap();
    client.insert_column(ColumnPos::new(-1, 0), Column::default()).unwrap();
    [-3, 3].into_iter().for_each(|x| set(&mut client, [x, 900, 3], "sponge"));
    assert_eq!([-3, 3].map(|x| client.block([x, 900, 3]).is_some()), [true, false]);
    let (mut encoder, mut decoder, position) =
        (WireEncoder::new(server.blocks()), WireDecoder::new(), ColumnPos::new(-1, 0));
    let (glass, column) = (state(&server, "glass"), server.column(position).unwrap());
    decoder.apply(&encoder.column(position, &column).unwrap(), &mut client).unwrap();
    for ((_, ours), (_, theirs)) in
        column.sections().zip(client.column(position).unwrap().sections())
    {
        let biome =
            |world: &World, section: &Section| world.blocks().biome_name(section.biome([9; 3]));
        assert_eq!((biome(&server, ours), ours.light()), (biome(&client, theirs), theirs.light()));
    }
    server.edit(|edit| edit.set([-5, 5, 5], glass)).unwrap();
    decoder
        .apply(&encoder.edits(|edit| edit.set([-5, 5, 5], glass)).unwrap(), &mut client)
        .unwrap();
    assert!(points([-16, -64, 0], [-1, 210, 15]).chain([[-3, 900, 3]]).all(|at| name_at(
        &server, at
    ) == name_at(
        &client, at
    )));

    decoder.apply(&encoder.column_removal(position).unwrap(), &mut client).unwrap();
    assert!(matches!(client.fluid_at([-5.0, 5.0, 5.0]), Err(Error::NotLoaded)));
    assert_eq!(
        (client.bounds(), client.block([-5, 5, 5]), client.changed_columns().len()),
        (None, None, 0)
    );
}

#[test]
fn a_renderer_shows_a_column_that_replaces_another() {
    let mut server =
        built(&[([0; 3], [31, 3, 15], "stone"), ([20, 4, 5], [22, 6, 9], "glowstone")]);
    let mut client = built(&[([0; 3], [15, 3, 15], "stone"), ([16, 0, 0], [31, 70, 15], "sand")]);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let expected = stage.look([4.0, 16.0, 28.0], [16.0, 4.0, 8.0]).shoot(&mut server);
    stage.settle(&mut client);
    WireDecoder::new().apply(&send_all(&server, &[ColumnPos::new(1, 0)])[0], &mut client).unwrap();
    stage.shoot(&mut client).assert_like(&expected, Tolerance::OTHER_PAGES);
}

#[test]
fn each_column_takes_no_more_than_in_a_save() {
    let positions = Vec::from_iter((0..24).map(|at| ColumnPos::new(at * 7, 0)));
    for server in [generated(), built(&[([0; 3], [24 * 7 * 16, 40, 15], "stone")])] {
        let (folder, mut copy) =
            (tempfile::tempdir().unwrap(), World::empty(server.blocks().clone()));
        positions.iter().for_each(|&at| {
            copy.insert_column(at, Column::clone(&server.column(at).unwrap())).unwrap()
        });
        let file = WorldFile::new(folder.path().join("a.voxlean"));
        save(&copy, &file);
        let database = rusqlite::Connection::open(file.path()).unwrap();
        // The second time round, as names are sent and saved once.
        let messages = send_all(&copy, &positions.repeat(2));
        for (at, message) in positions.iter().zip(&messages[positions.len()..]) {
            let sql = "SELECT length(record) FROM columns WHERE position = ?";
            let saved: u32 = database.query_one(sql, [at.x], |row| row.get(0)).unwrap();
            assert!(message.len() <= saved as usize, "{} bytes against {saved}", message.len());
        }
    }
}

#[test]
fn a_column_that_was_sent_wrong_is_refused_or_read_and_never_half_of_each() {
    let server = built(&[([0; 3], [9, 20, 3], "a:a"), ([2; 3], [5; 3], "b:b[c=d]")]);
    let message = send_all(&server, &[ColumnPos::new(0, 0)]).remove(0);
    let (content, mut refusals) = (&message[..message.len() - 4], 0);
    for bit in 8..content.len() * 8 {
        let (mut changed, mut client) = (content.to_vec(), World::empty(Blocks::new()));
        changed[bit / 8] ^= 1 << (bit % 8);
        changed.extend(crc32fast::hash(&changed).to_le_bytes());
        if let Err(error) = WireDecoder::new().apply(&changed, &mut client) {
            assert!(
                matches!(error, Error::BadMessage(_))
                    && client.blocks().ids().len() == 3
                    && client.bounds().is_none(),
                "{error}"
            );
            refusals += 1;
        }
    }
    assert!(refusals > 100);
}
