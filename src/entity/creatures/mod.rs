//! The built-in creatures. Each file shapes, paints and animates one.

mod anatomy;
mod capling;
mod dappler;
mod motion;
mod skimmer;

use super::Model;

impl Model {
    /// The built-in creatures: `capling` on two legs, `dappler` on four, and `skimmer` on wings.
    ///
    /// Each has three skins, a bone named `head`, and the clips `idle` and `walk`. The skimmer also
    /// has `fly`. Feet keep their grip when a walker covers one block a second, times its scale.
    pub fn creatures() -> Vec<Self> {
        vec![capling::model(), dappler::model(), skimmer::model()]
    }
}
