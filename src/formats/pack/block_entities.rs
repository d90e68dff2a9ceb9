//! Models for the blocks that the game draws in code, laid out as a pack's entity textures are.
//!
//! Measures are in texels of the game's own sheets, and so in sixteenths of a block.

use glam::{Mat3, Vec2, Vec3};

use super::{
    location::{Kind, Location},
    stack::Stack,
};
use crate::block::{
    Block,
    Direction::{self, Down, East, North, South, Up, West},
    Shape, markings,
    model::{Face, Model, Turn},
    state::Properties,
    textures::{Paint, Texture},
};

/// Keeps a box's faces off those of another that it overlaps.
const CLEARANCE: f32 = 0.02;
/// Signs and banners are drawn smaller than their texels.
const TWO_THIRDS: f32 = 2.0 / 3.0;

/// `None` for another kind of block, or if no pack has its texture.
pub(super) fn model(block: &Block, properties: &Properties, stack: &Stack) -> Option<Model> {
    let Location { namespace, path } = Location::new(&block.name);
    let wanted = Wanted { namespace: &namespace, name: &path, properties, stack };
    let facing = Direction::named(properties.get("facing"));
    let spin = properties.get("rotation").parse().map_or(0.0, |steps: u8| f32::from(steps) * 22.5);
    // All are built to face south, as at rotation 0. One on a wall has that to its north.
    let model = match block.shape_of(properties) {
        Shape::Chest => wanted.chest()?,
        Shape::Bed => wanted.bed()?,
        shape @ (Shape::Sign | Shape::WallSign) => wanted.sign(shape == Shape::WallSign)?,
        shape @ (Shape::HangingSign | Shape::WallHangingSign) => {
            wanted.hanging_sign(shape == Shape::WallHangingSign)?
        }
        shape @ (Shape::Banner | Shape::WallBanner) => wanted.banner(shape == Shape::WallBanner)?,
        Shape::Head => wanted.head()?.spun(180.0),
        Shape::WallHead => wanted.head()?.moved([0.0, 4.0, -4.0]),
        _ if path == "decorated_pot" => wanted.pot()?.spun(180.0),
        _ if path.ends_with("shulker_box") => {
            return Some(wanted.shulker_box()?.turned(Turn::pointing(facing.unwrap_or(Up))));
        }
        _ => return None,
    };
    Some(match facing {
        Some(front) => model.facing(front.opposite()),
        None => model.spun(spin),
    })
}

/// An entity texture, on which each box is unfolded: its two ends in a row over its four sides.
struct Sheet {
    paint: Paint,
    size: Vec2,
}

impl Sheet {
    /// The box of `size` from `corner`, unfolded from `origin`. Its sides are upside down on the sheet.
    fn cuboid(&self, origin: [i16; 2], corner: [i8; 3], size: [u8; 3]) -> Model {
        self.inflated(origin, corner, size, 0.0)
    }

    fn inflated(&self, origin: [i16; 2], corner: [i8; 3], size: [u8; 3], by: f32) -> Model {
        let ([u, v], [width, height, depth]) = (origin.map(f32::from), size.map(f32::from));
        let from = Vec3::from(corner.map(f32::from));
        let to = from + Vec3::new(width, height, depth);
        let upright =
            |left: f32, across: f32| [u + left + across, v + depth + height, u + left, v + depth];
        Model::of_faces(Direction::ALL.map(|side| {
            let [left, top, right, bottom] = match side {
                Down => [u + depth, v, u + depth + width, v + depth],
                Up => [u + depth + width, v + depth, u + depth + 2.0 * width, v],
                West => upright(0.0, depth),
                North => upright(depth, width),
                East => upright(depth + width, depth),
                South => upright(2.0 * depth + width, width),
            };
            let mut face = Face::of_box(from - by, to + by, side, self.paint.clone());
            let [first, last] =
                [[left, top], [right, bottom]].map(|at| Vec2::from(at) * 16.0 / self.size);
            face.set_uv([first.x, first.y, last.x, last.y]);
            Face { cull: None, ..face }
        }))
    }
}

/// Stands up a model whose Y runs down and whose front is to -Z, with its origin at `height` on the cell's axis.
fn stood_up(model: Model, scale: f32, height: f32) -> Model {
    let half_turn = Mat3::from_diagonal(Vec3::new(scale, -scale, -scale));
    model.transformed(half_turn, Vec3::ZERO).moved([8.0, height, 8.0])
}

struct Wanted<'a> {
    namespace: &'a str,
    name: &'a str,
    properties: &'a Properties,
    stack: &'a Stack,
}

impl Wanted<'_> {
    /// The first of `paths` below `entity/` that a pack has. Mods put theirs in their namespace or the game's.
    fn sheet(&self, paths: &[&str], size: [u16; 2]) -> Option<Sheet> {
        let paint = Paint {
            texture: Texture::Named(self.find(paths)?.0.texture_name().into()),
            tinted: false,
        };
        Some(Sheet { paint, size: size.map(f32::from).into() })
    }

    /// With how many packs lie above the one that has it.
    fn find(&self, paths: &[&str]) -> Option<(Location, usize)> {
        let images = paths.iter().flat_map(|path| {
            [self.namespace, "minecraft"]
                .map(|namespace| Location::new(&format!("{namespace}:entity/{path}")))
        });
        let found = images.filter_map(|image| {
            let depth = self.stack.find(&image, Kind::Texture)?.layer.depth;
            Some((image, depth))
        });
        found.min_by_key(|(_, depth)| *depth)
    }

    /// Its name without the words that say which kind of block it is.
    fn material(&self) -> String {
        let kinds = [
            "wall", "hanging", "sign", "banner", "bed", "skull", "head", "chest", "shulker", "box",
            "waxed",
        ];
        Vec::from_iter(self.name.split('_').filter(|word| !kinds.contains(word))).join("_")
    }

    fn chest(&self) -> Option<Model> {
        let name = match &*self.material() {
            "" => "chest/normal".to_owned(),
            own => own
                .strip_suffix("_copper")
                .map_or(format!("chest/{own}"), |age| format!("chest/copper_{age}")),
        };
        let (ending, x, width, latch) = match self.properties.get("type") {
            "left" => ("_left", 0, 15, [0, 1]),
            "right" => ("_right", 1, 15, [15, 1]),
            _ => ("", 1, 14, [7, 2]),
        };
        let path = format!("{name}{ending}");
        let sheet = self.sheet(&[&path], [64, 64])?;
        // Until 1.15 a double chest had one sheet, and a single one's was the right way up.
        let depth_of = |path: &str| self.find(&[path]).map(|(_, depth)| depth);
        let is_old = depth_of("chest/normal_double") == depth_of(&path)
            && depth_of("chest/normal_left") != depth_of(&path);
        let parts = [
            ([0, 19], [x, 0, 1], [width, 10, 14], 0.0),
            ([0, 0], [x, 9, 1], [width, 5, 14], CLEARANCE),
            ([0, 0], [latch[0], 7, 15], [latch[1] as u8, 4, 1], 0.0),
        ];
        let part = |(origin, corner, size, by): (_, [i8; 3], [u8; 3], _)| {
            let middle = Vec3::from(corner.map(f32::from)) + Vec3::from(size.map(f32::from)) / 2.0;
            let turn = Mat3::from_rotation_x(f32::from(is_old) * std::f32::consts::PI);
            sheet.inflated(origin, corner, size, by).transformed(turn, middle)
        };
        let seam = [("_left", West), ("_right", East)].into_iter().find(|(own, _)| *own == ending);
        Some(
            parts
                .into_iter()
                .map(part)
                .collect::<Model>()
                .without(seam.map(|(_, side)| side).as_slice()),
        )
    }

    fn bed(&self) -> Option<Model> {
        let sheet = self.sheet(&[&format!("bed/{}", self.material())], [64, 64])?;
        let (top, end, legs) = match self.properties.get("part") {
            "head" => (0, -8, [6, 18]),
            _ => (22, 5, [0, 12]),
        };
        let lie_down = Mat3::from_rotation_x(std::f32::consts::FRAC_PI_2);
        let mattress =
            sheet.cuboid([0, top], [0; 3], [16, 16, 6]).transformed(lie_down, Vec3::ZERO);
        let leg = |(x, top)| stood_up(sheet.cuboid([50, top], [x, -3, -end - 3], [3; 3]), 1.0, 0.0);
        let legs: Model = [-8, 5].into_iter().zip(legs).map(leg).collect();
        Some((mattress.moved([0.0, 9.0, 0.0]) + legs.without(&[Up])).spun(180.0))
    }

    fn sign(&self, is_on_wall: bool) -> Option<Model> {
        let own = format!("signs/{}", self.material());
        let sheet = self
            .sheet(&[&own, &format!("signs/{}/{}", self.namespace, self.material())], [64, 32])?;
        let board = stood_up(sheet.cuboid([0, 0], [-12, -14, -1], [24, 12, 2]), TWO_THIRDS, 8.0);
        let post = stood_up(sheet.cuboid([0, 14], [-1, -2, -1], [2, 14, 2]), TWO_THIRDS, 8.0);
        Some(if is_on_wall { board.moved([0.0, -5.0, -7.0]) } else { board + post.without(&[Up]) })
    }

    fn hanging_sign(&self, is_on_wall: bool) -> Option<Model> {
        let sheet = self.sheet(&[&format!("signs/hanging/{}", self.material())], [64, 32])?;
        let chain = |(x, (left, degrees)): (f32, (i16, f32))| {
            let links = sheet.cuboid([left, 6], [0, -6, 0], [3, 6, 0]).moved([-1.5, 0.0, 0.0]);
            links
                .transformed(Mat3::from_rotation_y(degrees.to_radians()), Vec3::ZERO)
                .moved([x, 0.0, 0.0])
        };
        let mut model = sheet.cuboid([0, 12], [-7, 0, -1], [14, 10, 2])
            + match self.properties.is("attached") {
                true => sheet.cuboid([14, 6], [-6, -6, 0], [12, 6, 0]),
                false => [-5.0, 5.0]
                    .into_iter()
                    .flat_map(|x| [(x, (0, -45.0)), (x, (6, 45.0))])
                    .map(chain)
                    .collect(),
            };
        if is_on_wall {
            model = model + sheet.cuboid([0, 0], [-8, -6, -2], [16, 2, 4]);
        }
        Some(stood_up(model, 1.0, 10.0))
    }

    fn banner(&self, is_on_wall: bool) -> Option<Model> {
        let wood = self.sheet(&["banner/banner_base", "banner_base"], [64, 64])?;
        let texture = markings::cloth(self.name, &Properties::default())?;
        let cloth = Sheet { paint: Paint { texture, tinted: false }, size: wood.size };
        let flag = cloth.cuboid([0, 0], [-10, -44, -2], [20, 40, 1])
            + wood.cuboid([0, 42], [-10, -44, -1], [20, 2, 2]);
        let model = match is_on_wall {
            true => flag.moved([0.0, 23.5, 10.5]),
            false => flag + wood.cuboid([44, 0], [-1, -42, -1], [2, 42, 2]),
        };
        Some(stood_up(model, TWO_THIRDS, 0.0))
    }

    fn head(&self) -> Option<Model> {
        let skull = |sheet: &Sheet| sheet.cuboid([0, 0], [-4, -8, -4], [8; 3]);
        let with_hat =
            |sheet: Sheet| skull(&sheet) + sheet.inflated([32, 0], [-4, -8, -4], [8; 3], 0.25);
        let model = match &*self.material() {
            "skeleton" => skull(&self.sheet(&["skeleton/skeleton"], [64, 32])?),
            "wither_skeleton" => skull(&self.sheet(&["skeleton/wither_skeleton"], [64, 32])?),
            "creeper" => skull(&self.sheet(&["creeper/creeper"], [64, 32])?),
            "zombie" => with_hat(self.sheet(&["zombie/zombie"], [64, 64])?),
            "player" => with_hat(self.sheet(&["player/wide/steve", "steve"], [64, 64])?),
            "piglin" => piglin_head(&self.sheet(&["piglin/piglin"], [64, 64])?),
            "dragon" => dragon_head(&self.sheet(&["enderdragon/dragon"], [256, 256])?),
            _ => return None,
        };
        Some(stood_up(model, 1.0, 0.0))
    }

    fn shulker_box(&self) -> Option<Model> {
        let path = format!("shulker/shulker_{}", self.material());
        let sheet = self.sheet(&[path.trim_end_matches('_')], [64, 64])?;
        let base = sheet.inflated([0, 28], [-8, -8, -8], [16, 8, 16], -2.0 * CLEARANCE);
        Some(stood_up(
            base + sheet.inflated([0, 0], [-8, -16, -8], [16, 12, 16], -CLEARANCE),
            1.0,
            0.0,
        ))
    }

    /// As at `facing=north`, which is the way that its maker looked, so its front is to the south.
    fn pot(&self) -> Option<Model> {
        let base = self.sheet(&["decorated_pot/decorated_pot_base"], [32, 32])?;
        let neck = base.inflated([0, 0], [-4, -20, -4], [8, 3, 8], -0.1)
            + base.inflated([0, 5], [-3, -17, -3], [6, 1, 6], 0.2);
        let ends = base.cuboid([-14, 13], [1, 0, 1], [14, 16, 14]).without(&Direction::AROUND);
        let mut model = stood_up(neck, 1.0, 0.0) + ends;
        let mut sherds = markings::fields(self.properties, markings::SHERDS);
        for side in [North, West, East, South] {
            let pattern =
                format!("decorated_pot/{}_pottery_pattern", sherds.next().unwrap_or_default());
            let paint = self
                .sheet(&[&pattern], [16; 2])
                .or_else(|| self.sheet(&["decorated_pot/decorated_pot_side"], [16; 2]))?
                .paint;
            model.push(Face::of_box(
                Vec3::new(1.0, 0.0, 1.0),
                Vec3::new(15.0, 16.0, 15.0),
                side,
                paint,
            ));
        }
        Some(model)
    }
}

fn piglin_head(sheet: &Sheet) -> Model {
    let ear = |left, x, outwards: f32| {
        let ear = sheet.cuboid([left, 6], [x, 0, -2], [1, 5, 4]);
        ear.transformed(Mat3::from_rotation_z(-0.6 * outwards), Vec3::ZERO).moved([
            4.5 * outwards,
            -6.0,
            0.0,
        ])
    };
    sheet.cuboid([0, 0], [-5, -8, -4], [10, 8, 8])
        + sheet.cuboid([31, 1], [-2, -4, -5], [4, 4, 1])
        + sheet.cuboid([2, 4], [2, -2, -5], [1, 2, 1])
        + sheet.cuboid([2, 0], [-3, -2, -5], [1, 2, 1])
        + ear(51, 0, 1.0)
        + ear(39, -1, -1.0)
}

fn dragon_head(sheet: &Sheet) -> Model {
    let horn_and_nostril = |x| {
        sheet.cuboid([0, 0], [x, -12, -4], [2, 4, 6])
            + sheet.cuboid([112, 0], [x, -3, -22], [2, 2, 4])
    };
    let head = sheet.cuboid([112, 30], [-8, -8, -10], [16; 3])
        + sheet.cuboid([176, 44], [-6, -1, -24], [12, 5, 16])
        + sheet.cuboid([176, 65], [-6, 4, -24], [12, 4, 16])
        + horn_and_nostril(-5)
        + horn_and_nostril(3);
    head.transformed(Mat3::IDENTITY * 0.75, Vec3::ZERO).moved([0.0, -6.0, 0.0])
}
