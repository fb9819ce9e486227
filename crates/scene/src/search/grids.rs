//! Values on the cells of every node.

use aog_graph::NodeId;
use aog_numeric::sort_by_number;
use ndarray::Array3;

use crate::model::quadtree::Quadtree;
use crate::model::template::{CELLS, SIDE, cells};

pub(crate) struct Grids {
    channels: usize,
    /// (node, channel).
    planes: Vec<[f32; CELLS]>,
}

impl Grids {
    /// From the (row, column, channel) values on the cells of the leaves. A parent's cell is the mean of four.
    pub(crate) fn new(quadtree: &Quadtree, finest: &Array3<f32>) -> Self {
        let channels = finest.dim().2;
        let mut grids = Self { channels, planes: Vec::with_capacity(quadtree.sites.len() * channels) };
        for node in quadtree.graph.nodes() {
            let site = quadtree.site(node);
            let children = quadtree.graph.children(node);
            for channel in 0..channels {
                let own = |cell: usize| finest[[site.place(cell)[0], site.place(cell)[1], channel]];
                let pooled = |cell: usize| {
                    let (x, y) = (2 * (cell % SIDE), 2 * (cell / SIDE));
                    let below = &grids.plane(children[y / SIDE * 2 + x / SIDE], channel)[y % SIDE * SIDE + x % SIDE..];
                    (below[0] + below[1] + below[SIDE] + below[SIDE + 1]) / 4.0
                };
                let plane = if children.is_empty() { std::array::from_fn(own) } else { std::array::from_fn(pooled) };
                grids.planes.push(plane);
            }
        }
        grids
    }

    pub(crate) fn plane(&self, node: NodeId, channel: usize) -> &[f32; CELLS] {
        &self.planes[node.index() * self.channels + channel]
    }

    /// The sum over some cells of a node, over the number of all its cells.
    pub(crate) fn share(&self, node: NodeId, channel: usize, mask: u64) -> f32 {
        let plane = self.plane(node, channel);
        let sum =
            if mask == u64::MAX { ndarray::aview1(plane).sum() } else { cells(mask).map(|cell| plane[cell]).sum() };
        sum / CELLS as f32
    }

    /// The `count` channels among the first `among` whose sums over a node are greatest, the greatest first.
    pub(crate) fn greatest(&self, node: NodeId, among: usize, count: usize) -> Vec<(u8, f32)> {
        let mut all: Vec<_> = (0..among).map(|channel| (channel as u8, self.share(node, channel, u64::MAX))).collect();
        sort_by_number(&mut all, |&(_, share)| -share);
        all.truncate(count);
        all
    }
}
