//! Changes from one playback to another.
