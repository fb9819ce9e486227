//! Deformable AND/OR object models, learned from a few labelled images.
