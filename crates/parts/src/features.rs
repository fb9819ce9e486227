//! What a model sees: oriented terminals on a grid of cells, less the lines that cross a symbol, and the shading of
//! photos. The terminals themselves are those of `aog-vision`.

pub(crate) mod affine;
pub(crate) mod cells;
pub(crate) mod channel;
mod crossing;
pub(crate) mod edges;
pub(crate) mod hull;
pub(crate) mod slopes;
pub(crate) mod strokes;
pub(crate) mod turn;
