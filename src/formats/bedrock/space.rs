//! From a file's space to a model's, which is its mirror image in X and the one that Blockbench shows.

use glam::Vec3;

use crate::Channel;

/// A value of the file, as a model has it.
pub(super) fn converted(channel: Channel, Vec3 { x, y, z }: Vec3) -> [f32; 3] {
    match channel {
        Channel::Rotation => [-x, -y, z],
        Channel::Position => [-x, y, z],
        Channel::Scale => [x, y, z],
    }
}
