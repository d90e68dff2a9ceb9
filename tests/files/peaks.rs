//! The peak of video memory, against what a scene ends with.
