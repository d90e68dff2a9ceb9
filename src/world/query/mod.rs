//! Questions about the terrain that is in memory. None of them loads any.

mod collision;
mod fluid;
mod outline;
mod ray_cast;
mod reader;

pub use collision::{Collider, Contact, Sweep};
pub use fluid::Immersion;
pub use outline::Outline;
pub use ray_cast::{Hit, Matter};
