//! Figures too particular for a formula, drawn as text in `stencils.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::canvas::Canvas;
use super::color::Color;

/// The shadow, body and highlight marks of a layer's first, second and third colour.
const MARKS: [&str; 3] = ["123", "abc", "xyz"];
const SHADES: [i32; 3] = [-24, 0, 18];
const BLANK: char = '.';

static STENCILS: LazyLock<HashMap<&str, Stencil>> = LazyLock::new(|| {
    let mut lines = include_str!("stencils.txt").lines();
    let mut stencils = HashMap::new();
    while let Some(name) = lines.next() {
        let rows = lines.by_ref().take_while(|line| !line.is_empty());
        let stencil = Stencil::parse(rows).unwrap_or_else(|| panic!("bad mark in stencil {name}"));
        stencils.insert(name, stencil);
    }
    stencils
});

struct Dot {
    x: i32,
    y: i32,
    color: usize,
    shade: i32,
}

pub(super) struct Stencil(Vec<Dot>);

impl Stencil {
    pub fn find(name: &str) -> Option<&'static Self> {
        STENCILS.get(name)
    }

    fn parse<'a>(rows: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut dots = Vec::new();
        for (y, row) in (0..).zip(rows) {
            for (x, mark) in (0..).zip(row.chars()).filter(|&(_, mark)| mark != BLANK) {
                let color = MARKS.iter().position(|marks| marks.contains(mark))?;
                let shade = SHADES[MARKS[color].find(mark)?];
                dots.push(Dot { x, y, color, shade });
            }
        }
        Some(Self(dots))
    }

    /// Marks for which `colors` has no entry are left out.
    pub fn draw(&self, canvas: &mut Canvas, colors: &[Color], [left, top]: [i32; 2]) {
        for dot in &self.0 {
            if let Some(color) = colors.get(dot.color) {
                canvas.set_clipped(left + dot.x, top + dot.y, color.shade(dot.shade));
            }
        }
    }
}
