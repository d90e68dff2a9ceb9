//! Depth precision and sampling at the edges of faces.
