//! Names and states in a table of blocks.
