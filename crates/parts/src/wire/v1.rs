//! Format 1. These types never change, and refer to nothing that may.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub(super) struct ModelV1 {
    /// Ink, sketch or Gabor, from 0.
    pub(super) terminals: u8,
    /// Each after its children.
    pub(super) nodes: Vec<NodeV1>,
    pub(super) classes: Vec<ClassV1>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NodeV1 {
    pub(super) name: String,
    /// Each with its quorum, in percent.
    pub(super) branches: Vec<(BranchV1, u8)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum BranchV1 {
    /// Column, row and channel.
    Elements(Vec<(i16, i16, u8)>),
    /// Node, column, row and slack; then the box.
    Children(Vec<(u32, i16, i16, u8)>, [f32; 4]),
}

#[derive(Deserialize)]
pub(super) struct ClassV1 {
    pub(super) root: u32,
    pub(super) cell: f32,
    pub(super) sizes: (f32, f32),
    pub(super) quarters: [bool; 4],
    pub(super) threshold: f32,
}
