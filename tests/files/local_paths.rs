//! No output says where files lie on the computer that made it.
