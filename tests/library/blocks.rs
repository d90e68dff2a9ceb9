//! Which states a table gives out.

use serde_json::json;
use voxlean::{Block, Blocks, Shape};

use crate::pack::{Draft, RED};

#[test]
fn a_state_has_only_the_properties_and_values_of_its_block() {
    let blocks = Blocks::vanilla();
    blocks.define(Block::new("game:turf").shape(Shape::Slab));
    blocks.define(Block::new("game:lamp"));
    for (text, cause) in [
        ("oak_log[axes=x]", "no property `axes`; choose from axis"),
        ("oak_log[axis=w]", "cannot be `w`; choose from x, y, z"),
        ("nether_portal[axis=y]", "choose from x, z"),
        ("wheat[age=8]", "cannot be `8`"),
        ("stone[waterlogged=true]", "no property `waterlogged`; leave it out"),
        ("game:turf[type=left]", "choose from bottom, double, top"),
        ("game:lamp[lit=true]", "no property `lit`"),
        ("vox:ff8800[glass=101]", "from 0 to 100"),
        ("vox:ff8800[shine=1]", "only `glass`"),
    ] {
        let refusal = blocks.state(text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    for text in ["kelp[age=25]", "game:turf[type=top,waterlogged=true]", "mod:unknown[any=thing]"] {
        blocks.state(text).unwrap();
    }
    assert_eq!(blocks.describe(blocks.saved_state("stone", [("a", "b")])), "minecraft:stone[a=b]");
}

#[test]
fn every_default_state_and_every_name_that_was_defined_reads_back() {
    let blocks = Blocks::vanilla();
    for name in ["game:red lamp", "game:lamp[2]", " lamp", ""] {
        let id = blocks.define(Block::new(name).shape(Shape::Slab));
        assert_eq!(blocks.state(name).unwrap(), id);
        assert_ne!(blocks.state(&format!("{name}[type=top]")).unwrap(), id);
    }
    for name in blocks.names() {
        let id = blocks.state(&name).unwrap();
        assert_eq!(blocks.state(&blocks.describe(id)).unwrap(), id);
    }
}

#[test]
fn a_pack_s_model_of_a_block_s_own_name_is_found_in_any_namespace() {
    let pack = Draft::with_cubes()
        .file("assets/mod/models/block/ruby.json", json!({"parent": "block/red"}).to_string());
    assert_eq!(pack.show("mod:ruby").colors(), [RED]);
}

#[test]
fn a_sign_s_text_is_no_property() {
    let blocks = Blocks::vanilla();
    let sign = blocks.saved_state("oak_sign", [("rotation", "6"), ("@front", "white//4869")]);
    let values = ["rotation", "@front"].map(|name| blocks.property(sign, name));
    assert_eq!(values, [Some("6".into()), None]);
}
