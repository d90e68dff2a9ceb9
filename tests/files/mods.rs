//! Blocks that only a mod's models, or only their names, tell of.

use glam::Vec3;
use serde_json::{Value, json};
use voxlean::{Blocks, Pack};

use crate::{
    pack::{BLUE, Draft, Look, RED, png, world},
    save::Save,
};

/// A mod with one block, and the textures `solid` and `holed`.
pub fn mod_with(block: &str, model: Value) -> Draft {
    let blockstate = json!({"variants": {"": {"model": format!("grove:block/{block}")}}});
    let holed = png([16, 16], |x, _| if x == 0 { [0; 4] } else { RED });
    Draft::default()
        .file(&format!("assets/grove/blockstates/{block}.json"), blockstate.to_string())
        .file(&format!("assets/grove/models/block/{block}.json"), model.to_string())
        .file("assets/grove/textures/block/solid.png", png([16, 16], |_, _| BLUE))
        .file("assets/grove/textures/block/holed.png", holed)
}

fn child_of(parent: &str, texture: &str) -> Value {
    let texture = format!("grove:block/{texture}");
    let textures =
        json!({"all": texture, "cross": "#all", "side": "#all", "top": "#all", "bottom": "#all"});
    json!({"parent": format!("block/{parent}"), "textures": textures})
}

fn outline(look: &Look) -> Vec<[i32; 3]> {
    let corners = look.quads.as_flattened().iter();
    let mut corners = Vec::from_iter(
        corners.map(|own| (Vec3::from(own.position) * 64.0).round().as_ivec3().to_array()),
    );
    corners.sort_unstable();
    corners
}

#[test]
fn a_model_says_what_its_block_does_to_light() {
    let opacities = [
        ("thing", "cube_all", "solid", 15),
        ("thing", "cube_all", "holed", 0),
        ("thing", "leaves", "holed", 1),
        ("thing", "cross", "holed", 0),
        ("thing", "slab", "solid", 0),
        ("jack_o_lantern", "cube_all", "solid", 15),
        ("maple_log", "slab", "solid", 0),
    ];
    for (name, parent, texture, opacity) in opacities {
        let blocks = Blocks::vanilla();
        // A state that was met before the mod was given follows too.
        let block = blocks.state(&format!("grove:{name}")).unwrap();
        blocks.set_packs([mod_with(name, child_of(parent, texture)).pack()]);
        assert_eq!(blocks.opacity(block), opacity, "{name} as {parent} in {texture}");
    }
}

#[test]
fn a_tint_index_takes_the_biome_s_colour() {
    let tint = |pack: Draft, state| pack.show(state).quads[0][0].tint;
    let built_in = |state| Look::of(&world([], state, [0; 3])).quads[0][0].tint;
    assert_eq!(
        tint(mod_with("reed", child_of("tinted_cross", "holed")), "grove:reed"),
        built_in("fern")
    );
    assert_eq!(
        tint(mod_with("crown", child_of("leaves", "holed")), "grove:crown"),
        built_in("oak_leaves")
    );
    assert_eq!(tint(mod_with("reed", child_of("cross", "holed")), "grove:reed"), built_in("stone"));
}

#[test]
fn without_a_model_a_block_is_like_its_kin() {
    for kind in
        ["stairs[facing=east,half=top]", "wall_sign[facing=west]", "fence[north=true]", "sapling"]
    {
        let [own, kin] = ["grove:maple", "oak"]
            .map(|wood| Look::of(&world([], &format!("{wood}_{kind}"), [0; 3])));
        assert_eq!(outline(&own), outline(&kin), "{kind}");
        assert!(own.warnings[0].contains("unknown block grove:maple"), "{:?}", own.warnings);
    }
    let blocks = Blocks::vanilla();
    assert_eq!(blocks.emission(blocks.state("grove:amber_torch").unwrap()), 14);
    assert_eq!(blocks.opacity(blocks.state("grove:design").unwrap()), 15);
}

#[test]
fn a_model_without_elements_is_its_kin_in_its_particle_texture() {
    let look = mod_with("maple_chest", json!({"textures": {"particle": "grove:block/solid"}}))
        .show("grove:maple_chest[facing=east]");
    assert_eq!(outline(&look), outline(&Look::of(&world([], "chest[facing=east]", [0; 3]))));
    assert_eq!(look.colors(), [BLUE]);
}

#[test]
fn a_composite_is_its_visible_children() {
    let children = json!({"low": child_of("slab", "solid"), "plant": child_of("cross", "holed")});
    let composite = json!({"loader": "neoforge:composite", "children": children, "visibility": {"plant": false}});
    let nested = json!({"loader": {"id": "forge:separate_transforms"}, "base": composite});
    let slab = mod_with("table", child_of("slab", "solid")).show("grove:table");
    for model in [composite, nested] {
        let look = mod_with("table", model).show("grove:table");
        assert_eq!((outline(&look), look.colors()), (outline(&slab), vec![BLUE]));
    }
    let endless =
        json!({"loader": "forge:composite", "children": {"a": {"parent": "grove:block/table"}}});
    assert!(
        mod_with("table", endless).show("grove:table").warnings[0].contains("over 256 children")
    );
}

#[test]
fn a_folder_of_mods_is_one_pack_and_a_broken_mod_costs_only_itself() {
    let mods = Save::new()
        .file("grove.jar", mod_with("thing", child_of("cube_all", "solid")).zip())
        .file("code.jar", Draft::default().file("fabric.mod.json", "{}").zip())
        .file("old.jar.disabled", mod_with("thing", child_of("cube_all", "holed")).zip())
        .file("broken.jar", "PK");
    let mut look = Look::of(&world([Pack::open(mods.path()).unwrap()], "grove:thing", [0; 3]));
    assert!(look.warnings.remove(0).contains("broken.jar: it is not a zip"));
    assert_eq!(look.colors(), [BLUE]);
}

#[test]
fn a_block_whose_model_is_blank_shows_nothing_and_stops_no_light() {
    let blockstates = [
        json!({"variants": {"": {"model": "grove:block/ward"}}}),
        json!({"variants": {"": {"model": "block/air"}}}),
        json!({"multipart": [{"when": {"up": "true"}, "apply": {"model": "block/stone"}}]}),
    ];
    for blockstate in blockstates {
        let pack = Draft::default()
            .file("assets/grove/models/block/ward.json", "{}")
            .file("assets/grove/blockstates/ward.json", blockstate.to_string());
        let blocks = Blocks::vanilla();
        blocks.set_packs([pack.pack()]);
        let ward = blocks.state("grove:ward[up=false]").unwrap();
        assert_eq!((blocks.is_visible(ward), blocks.opacity(ward)), (false, 0), "{blockstate}");
    }
}
