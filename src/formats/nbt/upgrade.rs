//! States whose meaning has changed between versions of the game, as today's game reads them.
//!
//! A name that is only spelt otherwise today is one of its block's former names in the table.

use crate::block::state::{Properties, State};

/// The data version from which none of this applies.
const LAST_CHANGE: i32 = 2531;

/// `version`, if any state may have changed its meaning since.
pub(in crate::formats) fn outdated(version: Option<i32>) -> Option<i32> {
    version.filter(|own| (super::FLATTENING..LAST_CHANGE).contains(own))
}

/// `None` if it means today what it did in a file of `version`.
pub(in crate::formats) fn upgraded(
    name: &str,
    properties: impl FnOnce() -> Properties,
    version: Option<i32>,
) -> Option<State> {
    let version = outdated(version)?;
    let (name, properties) = match name.strip_prefix("minecraft:").unwrap_or(name) {
        "purple_shulker_box" if version < 1474 => ("shulker_box", properties()),
        "pumpkin" if version < 1480 => ("carved_pumpkin", properties()),
        "stone_slab" if version < 1802 => ("smooth_stone_slab", properties()),
        "redstone_wire" => ("redstone_wire", with_loose_ends(&properties())),
        _ => return None,
    };
    Some(State { name: format!("minecraft:{name}"), properties })
}

/// Until 1.16 a wire listed only what it touched, and ran on along each axis unless it touched across.
fn with_loose_ends(wire: &Properties) -> Properties {
    let touches = |side: &str| !matches!(wire.get(side), "" | "none");
    let axes = [["north", "south"], ["east", "west"]];
    let free = [0, 1].into_iter().filter(|axis| !axes[1 - axis].into_iter().any(touches));
    let loose = free.flat_map(|axis| axes[axis]).filter(|side| !touches(side));
    Properties::new(loose.map(|side| (side, "side"))).or(wire)
}

/// For a name that the game has since changed, the last release that knew it.
#[cfg(feature = "schematics")]
pub(in crate::formats) fn last_version_of(name: &str) -> Option<i32> {
    match name.strip_prefix("minecraft:")? {
        "sign" | "wall_sign" => Some(1631),
        "grass_path" => Some(2586),
        "grass" => Some(3578),
        "chain" => Some(4440),
        _ => None,
    }
}
