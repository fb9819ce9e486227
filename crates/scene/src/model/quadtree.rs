//! The quadtree and its states, without any weights.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::Parse;
use aog_vision::LabelMap;
use ndarray::Array2;

use super::template::{CELLS, REGIONS, SIDE, Template};
use crate::error::{Error, require};

/// A leaf of the deepest tree is a few pixels across.
const MOST_DEPTH: usize = 7;
const MOST_TEMPLATES: usize = 256;
/// A photo takes about a kilobyte for each class at each leaf.
const MOST_CLASSES_IN_LEAVES: usize = 1 << 18;

/// A template, and a class for each of its regions. Those that it lacks repeat the first class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct State {
    pub(crate) template: u8,
    pub(crate) classes: [u8; REGIONS],
}

impl State {
    pub(crate) fn whole(class: u8) -> Self {
        Self { template: 0, classes: [class; REGIONS] }
    }

    /// A template whose regions all have one class is the whole.
    pub(crate) fn new(template: usize, classes: [u8; REGIONS]) -> Self {
        if classes == [classes[0]; REGIONS] {
            Self::whole(classes[0])
        } else {
            Self { template: template as u8, classes }
        }
    }
}

/// Where a node lies. The root is at level 0.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) level: usize,
    pub(crate) column: usize,
    pub(crate) row: usize,
}

impl Site {
    /// The (row, column) of one of its cells, among those of its level.
    pub(crate) fn place(self, cell: usize) -> [usize; 2] {
        [self.row * SIDE + cell / SIDE, self.column * SIDE + cell % SIDE]
    }
}

#[derive(Clone)]
pub(crate) struct Quadtree {
    pub(crate) depth: usize,
    pub(crate) classes: usize,
    /// The first is the whole.
    pub(crate) templates: Vec<Template>,
    pub(crate) quarters: Vec<[[u64; REGIONS]; 4]>,
    pub(crate) graph: Box<Graph>,
    /// By node.
    pub(crate) sites: Vec<Site>,
}

impl Quadtree {
    pub(crate) fn new(depth: usize, templates: &[Template], classes: usize) -> Result<Self, Error> {
        require((1..=MOST_DEPTH).contains(&depth), "depth", "from 1 to 7")?;
        require((1..=LabelMap::MAX_CLASSES).contains(&classes), "classes", "from 1 to 255")?;
        require(classes << (2 * (depth - 1)) <= MOST_CLASSES_IN_LEAVES, "depth", "at most 6 with over 64 classes")?;
        let cut = templates.iter().copied().filter(|&template| template != Template::WHOLE);
        let templates: Vec<Template> = [Template::WHOLE].into_iter().chain(cut).collect();
        require(templates.len() <= MOST_TEMPLATES, "templates", "at most 256")?;
        let mut builder = GraphBuilder::new();
        let mut sites = Vec::new();
        let root = grow(&mut builder, &mut sites, Site { level: 0, column: 0, row: 0 }, depth);
        let quarters = templates.iter().map(Template::quarters).collect();
        Ok(Self { depth, classes, templates, quarters, graph: Box::new(builder.build([root])?), sites })
    }

    pub(crate) fn site(&self, node: NodeId) -> Site {
        self.sites[node.index()]
    }

    /// Cells along a side of the photo, at the leaves.
    pub(crate) fn side(&self) -> usize {
        SIDE << (self.depth - 1)
    }

    /// The area of a node, in leaves.
    pub(crate) fn area(&self, level: usize) -> f64 {
        f64::from(1 << (2 * (self.depth - 1 - level)))
    }

    /// The cells and the class of each region that a state has.
    pub(crate) fn regions(&self, state: &State) -> impl Iterator<Item = (u64, usize)> + use<> {
        let masks = self.templates[usize::from(state.template)].masks;
        masks.into_iter().zip(state.classes.map(usize::from)).filter(|&(mask, _)| mask != 0)
    }

    /// The same with regions of one class joined. Those left over have no cells.
    pub(crate) fn areas(&self, state: &State) -> [(u64, usize); REGIONS] {
        let mut areas = [(0, usize::from(state.classes[0])); REGIONS];
        for (region, (mask, class)) in self.regions(state).enumerate() {
            let first = (0..region).find(|&other| state.classes[other] == state.classes[region]).unwrap_or(region);
            areas[first] = (areas[first].0 | mask, class);
        }
        areas
    }

    /// The labels at each level of a parse, from the root down.
    pub(crate) fn paint(&self, parse: &Parse<State>) -> Vec<LabelMap> {
        let mut levels: Vec<Array2<u8>> = (0..self.depth).map(|level| Array2::zeros([SIDE << level; 2])).collect();
        for Parse { node, state, .. } in parse.subtrees() {
            let site = self.site(*node);
            let template = &self.templates[usize::from(state.template)];
            (0..CELLS).for_each(|cell| levels[site.level][site.place(cell)] = state.classes[template.region_of(cell)]);
        }
        levels.iter().map(|it| LabelMap::from_fn(it.ncols(), it.nrows(), |x, y| Some(it[[y, x]].into()))).collect()
    }
}

fn grow(builder: &mut GraphBuilder, sites: &mut Vec<Site>, site: Site, depth: usize) -> NodeId {
    let Site { level, column, row } = site;
    let name = format!("level {} at {column}, {row}", level + 1);
    let node = if level + 1 == depth {
        builder.leaf(name)
    } else {
        let child = |slot: usize| Site { level: level + 1, column: 2 * column + slot % 2, row: 2 * row + slot / 2 };
        let children = [0, 1, 2, 3].map(|slot| grow(builder, sites, child(slot), depth));
        builder.and(name, children)
    };
    sites.push(site);
    node
}
