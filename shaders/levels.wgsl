// The levels of detail. `Level` in Rust has the same rule.

// In blocks.
fn cell_size(level: u32) -> vec3<i32> {
    return vec3(1) << vec3(level, clamp(level, 1u, 6u) - 1u, level);
}
