//! The patterns that a recipe can name. Each is a function of its colours and its parameters.

mod figure;
mod fluid;
mod ground;
mod masonry;
mod plant;
mod wood;

use std::sync::Arc;

use super::canvas::Canvas;
use super::color::Color;
use super::stencil::Stencil;

pub(super) use ground::grain;

/// A pattern with its colours and parameters filled in.
pub(super) type Brush = Arc<dyn Fn(&mut Canvas) + Send + Sync>;

/// `None` if no pattern or stencil has this name, or it takes other numbers of arguments.
pub(super) fn brush(name: &str, colors: &[Color], parameters: &[i32]) -> Option<Brush> {
    let arguments = Arguments { colors, parameters };
    match name {
        "grain" => arguments.bind(ground::grain),
        "mottle" => arguments.bind(ground::mottle),
        "specks" => arguments.bind(ground::specks),
        "patches" => arguments.bind(ground::patches),
        "pebbles" => arguments.bind(ground::pebbles),
        "ore" => arguments.bind(ground::ore),
        "fringe" => arguments.bind(ground::fringe),
        "cobbles" => arguments.bind(masonry::cobbles),
        "bricks" => arguments.bind(masonry::bricks),
        "cracks" => arguments.bind(masonry::cracks),
        "glaze" => arguments.bind(masonry::glaze),
        "planks" => arguments.bind(wood::planks),
        "bark" => arguments.bind(wood::bark),
        "rings" => arguments.bind(wood::rings),
        "leaves" => arguments.bind(plant::leaves),
        "blades" => arguments.bind(plant::blades),
        "strands" => arguments.bind(plant::strands),
        "shrub" => arguments.bind(plant::shrub),
        "buds" => arguments.bind(plant::buds),
        "liquid" => arguments.bind(fluid::liquid),
        "flames" => arguments.bind(fluid::flames),
        "rect" => arguments.bind(figure::rect),
        "frame" => arguments.bind(figure::frame),
        "bevel" => arguments.bind(figure::bevel),
        "lattice" => arguments.bind(figure::lattice),
        "ribs" => arguments.bind(figure::ribs),
        "spike" => arguments.bind(figure::spike),
        "flip" => arguments.bind(figure::flip),
        "transpose" => arguments.bind(figure::transpose),
        _ => arguments.bind_stencil(Stencil::find(name)?),
    }
}

pub(super) fn is_animated(name: &str) -> bool {
    matches!(name, "liquid" | "flames")
}

struct Arguments<'a> {
    colors: &'a [Color],
    parameters: &'a [i32],
}

impl Arguments<'_> {
    fn bind<const COLORS: usize, const PARAMETERS: usize>(
        self,
        pattern: fn(&mut Canvas, [Color; COLORS], [i32; PARAMETERS]),
    ) -> Option<Brush> {
        let colors = self.colors.try_into().ok()?;
        let parameters = self.parameters.try_into().ok()?;
        Some(Arc::new(move |canvas| pattern(canvas, colors, parameters)))
    }

    fn bind_stencil(self, stencil: &'static Stencil) -> Option<Brush> {
        let colors = self.colors.to_vec();
        let corner = self.parameters.try_into().ok()?;
        Some(Arc::new(move |canvas| stencil.draw(canvas, &colors, corner)))
    }
}
