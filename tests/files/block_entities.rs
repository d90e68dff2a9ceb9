//! Blocks that the game draws in code, and what their block entities add.

use embedded_graphics::{
    mock_display::MockDisplay,
    mono_font::{MonoTextStyle, iso_8859_1, iso_8859_5},
    pixelcolor::BinaryColor,
    prelude::*,
    text::{Baseline, Text},
};
use fastnbt::{IntArray, Value, nbt};
use glam::{IVec2, UVec2, Vec2, Vec3};
use voxlean::{Blocks, Schematic, World, WorldFile};

use crate::{
    nbt::{Longs, chunk, pack, with},
    pack::{BLUE, Draft, GREEN, Look, png},
    save::{Compression, Region, Save},
};

const SIGN: &str = "minecraft:oak_wall_sign";

/// A world with one block at 1,0,0 that faces south, and its block entity.
fn world_with(block: &str, version: i32, entity: Value) -> Save {
    let palette =
        nbt!([{ "Name": "minecraft:air" }, { "Name": block, "Properties": { "facing": "south" } }]);
    let data = pack((0..4096).map(|cell| usize::from(cell == 1)), 4, Longs::Padded);
    let section = nbt!({ "Y": 0_i8, "block_states": { "palette": palette, "data": data } });
    let fields = nbt!({ "DataVersion": version, "block_entities": [(with(nbt!({ "x": 1, "y": 0, "z": 0 }), entity))] });
    Save::new()
        .file("r.0.0.mca", Region::new().chunk([0, 0], &with(chunk([0, 0], vec![section]), fields)))
}

/// A letter's inked texels in rows, from the top left of those.
type Ink = Vec<IVec2>;

fn ink([from, to]: [IVec2; 2], is_inked: impl Fn(IVec2) -> bool) -> Ink {
    let texels = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| IVec2::new(x, y)));
    let inked = Vec::from_iter(texels.filter(|&at| is_inked(at)));
    let corner = inked.iter().copied().fold(IVec2::MAX, IVec2::min);
    inked.into_iter().map(|at| at - corner).collect()
}

/// The letters on a sign from left to right.
fn text(world: &World) -> Vec<Ink> {
    let mut look = Look::of(world);
    look.quads
        .retain(|quad| (0.005..0.07).contains(&(quad[2].position[0] - quad[0].position[0]).abs()));
    look.quads.sort_by(|a, b| a[0].position[0].total_cmp(&b[0].position[0]));
    let page = look.atlas.page(0, 0).unwrap();
    let size = UVec2::from(page.size()).as_ivec2();
    let picture = |quad: &[voxlean::Vertex; 4]| {
        let (_, placed) = look.atlas.place(*quad).next().unwrap();
        let [a, c] =
            [0, 2].map(|at| (Vec2::from(placed[at].uv) * size.as_vec2()).round().as_ivec2());
        ink([a.min(c), a.max(c)], |at| page.rgba()[(at.y * size.x + at.x) as usize * 4 + 3] > 0)
    };
    look.quads.iter().map(picture).collect()
}

/// The same from the font itself.
fn spelt(text: &str) -> Vec<Ink> {
    let picture = |letter: char| {
        let font = if letter > '\u{ff}' { &iso_8859_5::FONT_6X10 } else { &iso_8859_1::FONT_6X10 };
        let (mut display, style) = (MockDisplay::new(), MonoTextStyle::new(font, BinaryColor::On));
        Text::with_baseline(&letter.to_string(), Point::zero(), style, Baseline::Top)
            .draw(&mut display)
            .unwrap();
        ink([IVec2::ZERO, IVec2::new(6, 10)], |at| {
            display.get_pixel(Point::new(at.x, at.y)).is_some()
        })
    };
    text.chars().map(picture).collect()
}

#[test]
fn each_kind_takes_its_entity_texture() {
    let kinds = [
        ("chest[type=left]", "chest/normal_left"),
        ("waxed_exposed_copper_chest", "chest/copper_exposed"),
        ("light_blue_bed", "bed/light_blue"),
        ("dark_oak_wall_sign", "signs/dark_oak"),
        ("oak_wall_hanging_sign", "signs/hanging/oak"),
        ("wither_skeleton_wall_skull", "skeleton/wither_skeleton"),
        ("dragon_head", "enderdragon/dragon"),
        ("shulker_box", "shulker/shulker"),
        ("red_shulker_box[facing=east]", "shulker/shulker_red"),
        ("decorated_pot", "decorated_pot/decorated_pot_base decorated_pot/decorated_pot_side"),
    ];
    for (state, paths) in kinds {
        let add = |pack: Draft, path| {
            pack.asset(&format!("textures/entity/{path}.png"), png([64, 64], |_, _| GREEN))
        };
        assert_eq!(
            paths.split(' ').fold(Draft::default(), add).show(state).colors(),
            [GREEN],
            "{state}"
        );
    }
}

#[test]
fn a_head_s_face_looks_where_its_block_does() {
    let sheet = png([64, 32], |x, y| if (8..16).contains(&x) && y >= 8 { GREEN } else { BLUE });
    let pack = Draft::default().asset("textures/entity/creeper/creeper.png", sheet);
    for (state, middle) in [
        ("creeper_head[rotation=0]", [8.0, 4.0, 4.0]),
        ("creeper_wall_head[facing=east]", [8.0; 3]),
    ] {
        let look = pack.show(state);
        let face = look.quads.iter().find(|quad| look.color(quad) == GREEN).unwrap();
        let own = Vec3::from(face[0].position).midpoint(face[2].position.into()) * 16.0;
        assert!(own.abs_diff_eq(middle.into(), 0.1), "{state}: {own}");
    }
}

#[test]
fn a_sign_shows_its_text_in_every_form_and_as_text() {
    let front = |line: Value| nbt!({ "front_text": { "messages": [line] } });
    let forms = [
        (2586, nbt!({ "Text2": r#"{"text":"Hé","extra":[{"text":"§lЖ"},"]="]}"# }), "HéЖ]="),
        (3700, front(nbt!(r#""a/b""#)), "a/b"),
        (4325, front(nbt!(r#"{"text":1}"#)), r#"{"text":1}"#),
        (4325, front(nbt!({ "text": "x", "extra": [{ "": "y" }] })), "xy"),
        (4325, nbt!({ "front_text": 7, "patterns": "odd" }), ""),
    ];
    for (version, entity, expected) in forms {
        let save = world_with(SIGN, version, entity);
        let loaded = save.load();
        assert_eq!(text(&loaded.world), spelt(expected));
        assert_eq!(loaded.state_at([1, 0, 0]), format!("{SIGN}[facing=south]"));
    }
}

#[test]
fn text_survives_a_save_and_comes_from_schematics() {
    let words = nbt!({ "front_text": { "messages": ["Inn"] } });
    let save = world_with(SIGN, 4325, words.clone());
    let path = save.join("inn.voxlean");
    WorldFile::new(&path).save(&save.load().world).write(|_, _| {}).unwrap();
    assert_eq!(text(&WorldFile::open(&path, Blocks::vanilla()).unwrap().0), spelt("Inn"));

    let palette = nbt!([{ "Name": SIGN, "Properties": { "facing": "south" } }]);
    let corner = IntArray::new(vec![0; 3]);
    let blocks = nbt!({ "Palette": { "oak_wall_sign[facing=south]": 0 }, "Data": [B; 0], "BlockEntities": [{ "Pos": corner, "Data": (words.clone()) }] });
    let region = nbt!({
        "Position": { "x": 5, "y": 5, "z": 5 }, "Size": { "x": 1, "y": 1, "z": 1 },
        "BlockStatePalette": (palette.clone()), "BlockStates": [L; 0],
        "TileEntities": [(with(nbt!({ "x": 0, "y": 0, "z": 0 }), words.clone()))],
    });
    let files = [
        nbt!({ "size": [1, 1, 1], "palette": palette, "blocks": [{ "pos": [0, 0, 0], "state": 0, "nbt": words }] }),
        nbt!({ "Schematic": { "Width": 1_i16, "Height": 1_i16, "Length": 1_i16, "Blocks": blocks } }),
        nbt!({ "Regions": { "inn": region } }),
    ];
    for file in files {
        let schematic = Schematic::from_bytes("inn", &Compression::Gzip.apply(&file)).unwrap();
        assert_eq!(text(&World::new(Blocks::vanilla(), schematic)), spelt("Inn"), "{file:?}");
    }
}

#[test]
fn a_banner_shows_its_patterns_without_a_pack() {
    let forms = [
        nbt!({ "Patterns": [{ "Pattern": "vh", "Color": 11 }] }),
        nbt!({ "patterns": [{ "pattern": "minecraft:half_vertical", "color": "blue" }] }),
    ];
    for entity in forms {
        let save = world_with("minecraft:red_wall_banner", 4325, entity);
        let look = Look::of(&save.load().world);
        let is_tall =
            |quad: &&[voxlean::Vertex; 4]| (quad[0].position[1] - quad[2].position[1]).abs() > 1.0;
        let depth = |quad: &&[voxlean::Vertex; 4]| quad[0].position[2].min(quad[2].position[2]);
        let tall = look.quads.iter().filter(is_tall);
        let mut front = *tall.max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap();
        front.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
        let at = |share: f32| {
            look.texel(
                front[0].sprite,
                [front[0].uv[0] + share * (front[3].uv[0] - front[0].uv[0]), 0.3],
            )
        };
        let ([left_red, _, left_blue, _], [right_red, _, right_blue, _]) = (at(0.25), at(0.75));
        assert!(
            left_blue / 2 > left_red && right_red / 2 > right_blue,
            "{:?}",
            [at(0.25), at(0.75)]
        );
    }
}

#[test]
fn a_sign_s_letters_keep_their_colours_in_any_script() {
    let line = r##"{"text":"★","color":"yellow","extra":[{"text":"家","color":"#102030"},"§cx"]}"##;
    // A mod's block entity may use two spellings of a key at once.
    let entity = nbt!({ "Text1": line, "Patterns": 1, "patterns": 1 });
    let look = Look::of(&world_with(SIGN, 2586, entity).load().world);
    let page = look.atlas.page(0, 0).unwrap();
    for ink in [[255, 255, 85, 255], [16, 32, 48, 255], [255, 85, 85, 255]] {
        assert!(page.rgba().as_chunks().0.contains(&ink), "{ink:?}");
    }
    // The font's pixels that each quad spans. A Chinese letter takes two places.
    let width =
        |quad: &[voxlean::Vertex; 4]| (quad[2].position[0] - quad[0].position[0]).abs() * 96.0;
    let widths = Vec::from_iter(look.quads.iter().map(|quad| width(quad).round() as u8));
    assert!(widths.contains(&12) && widths.contains(&6), "{widths:?}");
}
