//! The editor's transforms, in integers: a turn or a mirroring by right angles, and then a step.

use dot_vox::Dict;
use glam::I64Vec3;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Each has a single 1 or −1.
    rows: [I64Vec3; 3],
    step: I64Vec3,
}

impl Placement {
    pub const IDENTITY: Self = Self { rows: I64Vec3::AXES, step: I64Vec3::ZERO };
    /// From the editor's axes, where Z is up, to ours. It is a turn, so nothing is mirrored.
    pub const Y_UP: Self =
        Self { rows: [I64Vec3::X, I64Vec3::Z, I64Vec3::NEG_Y], step: I64Vec3::ZERO };

    /// `None` if a value is malformed. `dot_vox` would panic on such a turn, and skip such a step.
    pub fn of_frame(frame: &Dict) -> Option<Self> {
        let mut placement = Self::IDENTITY;
        if let Some(text) = frame.get("_r") {
            placement.rows = rows(text.trim().parse().ok()?)?;
        }
        if let Some(text) = frame.get("_t") {
            let numbers = text.split_whitespace().map(|number| number.parse::<i32>().ok());
            let step: [i32; 3] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
            placement.step = step.map(i64::from).into();
        }
        Some(placement)
    }

    /// `inner`, and then this.
    pub fn around(self, inner: Self) -> Self {
        let [x, y, z] = inner.rows;
        Self {
            rows: self.rows.map(|row| x * row.x + y * row.y + z * row.z),
            step: self.turn(inner.step) + self.step,
        }
    }

    /// The cell that the centre of `cell` lands in.
    pub fn cell(self, cell: I64Vec3) -> I64Vec3 {
        (self.turn(cell * 2 + 1) >> 1) + self.step
    }

    fn turn(self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }
}

/// `| 6..4: which rows are negative | 3..2: the second row's axis | 1..0: the first row's |`
fn rows(byte: u8) -> Option<[I64Vec3; 3]> {
    let [first, second] = [byte & 3, byte >> 2 & 3].map(usize::from);
    if first == second || first.max(second) == 3 {
        return None;
    }
    let axes = [first, second, 3 - first - second].map(|axis| I64Vec3::AXES[axis]);
    Some(std::array::from_fn(|row| if byte >> (4 + row) & 1 == 0 { axes[row] } else { -axes[row] }))
}
