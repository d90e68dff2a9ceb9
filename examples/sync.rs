//! Keeps a client's world equal to a server's, through messages alone.
//!
//! `cargo run --example sync`

use voxlean::{
    BlockId, Blocks, Edit, EntityId, Generator, Model, Result, Transform, WireDecoder, WireEncoder,
    World,
};

const HERD: u32 = 20;

/// Both ends start alike, with their entities in the same order: its index is an entity's number.
fn start() -> Result<(World, Vec<EntityId>)> {
    let blocks = Blocks::vanilla();
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
    let entities = world.entities_mut();
    let model = entities.add_model(&Model::creatures()[0])?;
    let herd = (0..HERD).map(|_| entities.spawn(model, Transform::at([0.0; 3])));
    let herd = herd.collect::<Result<_>>()?;
    Ok((world, herd))
}

fn main() -> Result<()> {
    let ((mut server, server_herd), (mut client, client_herd)) = (start()?, start()?);
    let (mut encoder, mut decoder) = (WireEncoder::new(server.blocks()), WireDecoder::new());
    let bricks = server.blocks().state("bricks")?;

    for tick in 0..5 {
        // The server builds one more storey with a window, and the herd walks round it.
        let storey = |edit: &mut Edit| {
            edit.fill([0, 90 + tick * 3, 0], [7, 92 + tick * 3, 7], bricks);
            edit.set([3, 91 + tick * 3, 0], BlockId::AIR);
        };
        server.edit(storey)?;
        let mut moves = Vec::new();
        for (number, &entity) in (0..).zip(&server_herd) {
            let angle = f64::from(number) * 0.3 + f64::from(tick) * 0.05;
            let place = Transform::at([20.0 * angle.cos(), 90.0, -20.0 * angle.sin()]);
            let place = place.with_yaw(angle as f32);
            server.entities_mut().set_transform(entity, place)?;
            moves.push((number, place));
        }
        let messages = [encoder.edits(storey)?, encoder.movements(moves)?];
        let [edit_bytes, move_bytes] = messages.each_ref().map(Vec::len);
        println!("tick {tick}: 2 edits in {edit_bytes} bytes, {HERD} movements in {move_bytes}");

        // The client has nothing but these bytes.
        for message in messages {
            for (number, place) in decoder.apply(&message, &mut client)? {
                client.entities_mut().set_transform(client_herd[number as usize], place)?;
            }
        }
    }

    // Ids belong to one table, so the blocks are compared by name.
    for at in (0..16 * 16 * 128).map(|cell| [cell % 16, cell / 256, cell / 16 % 16]) {
        let state = |world: &World| world.block(at).map(|block| world.blocks().describe(block));
        assert_eq!(state(&server), state(&client));
    }
    for (&ours, &theirs) in server_herd.iter().zip(&client_herd) {
        let ours = server.entities().transform(ours)?.position;
        let theirs = client.entities().transform(theirs)?.position;
        assert!((0..3).all(|axis| (ours[axis] - theirs[axis]).abs() <= 1.0 / 512.0));
    }
    println!("the worlds are equal");
    Ok(())
}
