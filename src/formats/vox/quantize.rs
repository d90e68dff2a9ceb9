//! Fewer colours, by splitting the group that spreads the most at its mean, again and again.

use glam::Vec4;

use crate::block::Swatch;

/// About how much the eye makes of a level of red, green and blue, and then of a step of a finish.
const SALIENCE: Vec4 = Vec4::new(3.0, 4.0, 2.0, 8.0);

/// A swatch with its weight.
type Member = (Swatch, f32);

/// At most `count` groups, each with the swatch that stands for it. `swatches` come with their
/// voxels. Matte, glass and glowing ones never share a group.
pub(super) fn quantize(
    swatches: impl Iterator<Item = (Swatch, u64)>,
    count: usize,
) -> Vec<(Swatch, Vec<Swatch>)> {
    let mut groups = vec![Vec::new(); 3];
    for (swatch, voxels) in swatches {
        let finish = if swatch.light > 0 { 2 } else { usize::from(swatch.glass > 0) };
        // By the count itself, buried rock would take all colours from what is seen.
        groups[finish].push((swatch, (voxels as f32).ln_1p()));
    }
    groups.retain(|members| !members.is_empty());
    let mut groups = Vec::from_iter(groups.into_iter().map(Group::of));
    while groups.len() < count
        && let Some(widest) =
            (0..groups.len()).filter(|&index| groups[index].members.len() > 1).max_by(|&a, &b| {
                groups[a].spread.element_sum().total_cmp(&groups[b].spread.element_sum())
            })
    {
        let halves = groups.swap_remove(widest).split();
        groups.extend(halves);
    }
    let listed = |group: &Group| group.members.iter().map(|&(swatch, _)| swatch).collect();
    groups.iter().map(|group| (group.swatch(), listed(group))).collect()
}

fn point(Swatch { color: [r, g, b], glass, light }: Swatch) -> Vec4 {
    [r, g, b, if light > 0 { light } else { glass }].map(f32::from).into()
}

struct Group {
    members: Vec<Member>,
    mean: Vec4,
    /// The weighted squares of the distances from the mean, along each axis.
    spread: Vec4,
}

impl Group {
    fn of(members: Vec<Member>) -> Self {
        let sum = |of: &dyn Fn(Vec4) -> Vec4| -> Vec4 {
            members.iter().map(|&(swatch, weight)| of(point(swatch)) * weight).sum()
        };
        let mean = sum(&|point| point) / sum(&|_| Vec4::ONE);
        let spread = sum(&|point| ((point - mean) * SALIENCE).map(|gap| gap * gap));
        Self { members, mean, spread }
    }

    /// It must have two members.
    fn split(self) -> [Self; 2] {
        let Self { mut members, mean, spread } = self;
        let along = |&(swatch, _): &Member| (point(swatch) - mean)[spread.max_position()];
        members.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let below = members.partition_point(|member| along(member) < 0.0);
        let upper = members.split_off(below.clamp(1, members.len() - 1));
        [members, upper].map(Self::of)
    }

    fn swatch(&self) -> Swatch {
        let [r, g, b, amount] = self.mean.round().as_u8vec4().to_array();
        let (glass, light) = if self.members[0].0.light > 0 { (0, amount) } else { (amount, 0) };
        Swatch { color: [r, g, b], glass, light }
    }
}
