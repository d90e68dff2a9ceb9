//! The viewer keeps edits through a kill and a lost device.
