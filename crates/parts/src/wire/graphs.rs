//! Between the graphs and their stored form, which is validated.

use std::collections::HashMap;
use std::sync::Arc;

use aog_detect::Calibration;
use aog_vision::terminals::{Filters, TerminalKind};
use aog_vision::{Point, Rect};

use super::v1::{BranchV1, NodeV1};
use super::v2::{ClassV2, FiltersV2, ModelV2, TolerancesV2, TracingV2, TwinV2, WeightsV2};
use crate::error::Error;
use crate::features::cells::Element;
use crate::model::class::{Class, Derived};
use crate::model::graphs::Graphs;
use crate::model::node::{Branch, Child, Node, descendants};
use crate::model::shading::Shading;
use crate::model::weights::Weights;

/// Copies fields between a stored type and its live one.
macro_rules! copied {
    ($from:expr, $to:ident: $($field:ident)*) => {
        $to { $($field: $from.$field),* }
    };
}

macro_rules! filters {
    ($from:expr, $to:ident) => {
        copied!($from, $to: pixels_a_cell least_contrast least_slope faintest_slope speckle_deviations direction_cosine
            wavelength envelope surround salience least_energy rival_share)
    };
}

macro_rules! weights {
    ($from:expr, $to:ident) => {
        copied!($from, $to: near stretch hidden unexplained askew crossing shading rim reshaping reshaped)
    };
}

/// A kind is stored as its place in this list.
const KINDS: [TerminalKind; 3] = [TerminalKind::Ink, TerminalKind::Sketch, TerminalKind::Gabor];

impl From<&Graphs> for ModelV2 {
    fn from(model: &Graphs) -> Self {
        let nodes = descendants(model.classes.iter().map(|class| &class.root));
        let indices: HashMap<usize, u32> = nodes.iter().map(|node| node.identity()).zip(0..).collect();
        let element = |element: &Element| (element.at.0 as i16, element.at.1 as i16, element.channel);
        let child =
            |child: &Child| (indices[&child.node.identity()], child.at.0 as i16, child.at.1 as i16, child.slack as u8);
        let branch = |Branch { elements, children, bounds, .. }: &Branch| match children[..] {
            [] => BranchV1::Elements(elements.iter().map(element).collect()),
            _ => BranchV1::Children(
                children.iter().map(child).collect(),
                [bounds.x, bounds.y, bounds.width, bounds.height],
            ),
        };
        let node = |node: &&Arc<Node>| NodeV1 {
            name: node.name.clone(),
            branches: node.branches.iter().map(|each| (branch(each), each.quorum_percent)).collect(),
        };
        let shading = |Shading { cells, slopes }: &Shading| {
            cells.iter().zip(slopes).map(|(at, slope)| (at.0 as i16, at.1 as i16, slope.x, slope.y)).collect()
        };
        let class = |&Class {
                         ref root,
                         ref shadings,
                         ref tracings,
                         ref twins,
                         cell,
                         sizes,
                         quarters,
                         may_turn,
                         is_cropped,
                         calibration,
                         clutter,
                         ..
                     }: &Class| ClassV2 {
            root: indices[&root.identity()],
            cell,
            sizes,
            quarters,
            may_turn,
            is_cropped,
            threshold: calibration.threshold,
            usual: calibration.usual,
            clutter,
            shadings: shadings.iter().map(shading).collect(),
            tracings: tracings.iter().map(|own| own.iter().map(TracingV2::store).collect()).collect(),
            twins: twins.iter().map(TwinV2::store).collect(),
        };

        Self {
            terminals: KINDS.iter().position(|&kind| kind == model.terminals).unwrap_or(KINDS.len()) as u8,
            filters: filters!(model.filters, FiltersV2),
            weights: weights!(model.weights, WeightsV2),
            tolerances: TolerancesV2::store(&model.tolerances),
            nodes: nodes.iter().map(node).collect(),
            classes: model.classes.iter().map(class).collect(),
        }
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(fault)) }
}

/// A node that has passed its checks.
struct Loaded {
    node: Arc<Node>,
    depth: usize,
    /// Its nodes and elements, counted once for each use.
    unfolded: usize,
}

impl TryFrom<ModelV2> for Graphs {
    type Error = Error;

    fn try_from(stored: ModelV2) -> Result<Self, Error> {
        let &terminals = KINDS.get(usize::from(stored.terminals)).ok_or(Error::InvalidModel("unknown terminals"))?;
        let filters = filters!(stored.filters, Filters);
        require(filters.check().is_ok(), "a filter is out of range")?;
        let weights = stored.weights.load()?;
        let mut nodes = Vec::new();
        for node in stored.nodes {
            nodes.push(node.load(&nodes, terminals)?);
        }
        let mut classes = stored.classes.iter().map(|class| class.load(&nodes)).collect::<Result<Vec<_>, _>>()?;
        require(!classes.is_empty(), "it has no class")?;
        require(classes.is_sorted_by(|a, b| a.label() < b.label()), "its classes repeat or are out of order")?;
        for (index, class) in stored.classes.iter().enumerate() {
            let twins = class.twins.iter().map(|twin| twin.load(&classes)).collect::<Option<_>>();
            classes[index].twins = twins.ok_or(Error::InvalidModel("a twin is out of range"))?;
        }
        let tolerances = stored.tolerances.load(classes.iter().any(Class::is_traced));
        let tolerances = tolerances.ok_or(Error::InvalidModel("a tolerance is out of range"))?;
        Ok(Self { terminals, filters, weights, tolerances, classes })
    }
}

fn earlier(nodes: &[Loaded], index: u32) -> Result<&Loaded, Error> {
    nodes.get(index as usize).ok_or(Error::InvalidModel("a part is used before it is given"))
}

const MOST_UNFOLDED: usize = 900_000;

impl NodeV1 {
    fn load(self, nodes: &[Loaded], terminals: TerminalKind) -> Result<Loaded, Error> {
        /// Limits that no trained model nears, and that keep the work of a parse bounded.
        const MOST_DEPTH: usize = 16;
        const MOST_REACH: i32 = 512;
        const MOST_SLACK: u8 = 16;

        let mut branches = Vec::new();
        let mut depth = 1;
        let mut unfolded = 1;
        for (branch, quorum_percent) in self.branches {
            let branch = match branch {
                BranchV1::Elements(elements) => load_elements(elements, terminals)?,
                BranchV1::Children(uses, [x, y, width, height]) => {
                    let is_near = [x, y, width, height].iter().all(|side| side.abs() <= 2.0 * MOST_REACH as f32);
                    require(is_near && width > 0.0 && height > 0.0, "a box is out of range")?;
                    let mut children = Vec::new();
                    for (index, x, y, slack) in uses {
                        let child = earlier(nodes, index)?;
                        require(slack <= MOST_SLACK, "a part moves too far")?;
                        depth = depth.max(child.depth + 1);
                        unfolded += child.unfolded;
                        children.push(Child {
                            node: child.node.clone(),
                            at: (x.into(), y.into()),
                            slack: slack.into(),
                        });
                    }
                    Branch::of_children(children, Rect::new(x, y, width, height))
                }
            };
            unfolded += 1 + branch.elements.len();
            require(branch.size > 0.0, "a part has an empty branch")?;
            require(depth <= MOST_DEPTH && unfolded <= MOST_UNFOLDED, "a part is too deep or too large")?;
            require(branch.reach() <= MOST_REACH, "a part reaches too far")?;
            require(quorum_percent <= 100, "a quorum is more than all")?;
            branches.push(Branch { quorum_percent, ..branch });
        }
        require(!self.name.is_empty() && !branches.is_empty(), "a part has no name or no branch")?;
        Ok(Loaded { node: Node::new(self.name, branches), depth, unfolded })
    }
}

impl WeightsV2 {
    fn load(self) -> Result<Weights, Error> {
        let Self { near, stretch, hidden, unexplained, askew, crossing, shading, rim, reshaping, reshaped } = self;
        let all = [near, stretch, hidden, unexplained, askew, crossing, shading, reshaped];
        let is_near = (0.0..=2.0).contains(&rim) && (1.0..=1.5).contains(&reshaping);
        require(is_near && all.iter().all(|weight| (0.0..=16.0).contains(weight)), "a weight is out of range")?;
        Ok(weights!(self, Weights))
    }
}

impl ClassV2 {
    fn load(&self, nodes: &[Loaded]) -> Result<Class, Error> {
        let Self { root, cell, sizes, quarters, may_turn, is_cropped, threshold, usual, clutter, ref shadings, .. } =
            *self;
        let is_ordered = 1e-3 <= sizes.0 && sizes.0 <= sizes.1 && sizes.1 <= 1e3;
        require(
            is_ordered && (1e-2..=1e5).contains(&cell) && threshold.abs() <= 2.0 && clutter.abs() <= 2.0,
            "a number is out of range",
        )?;
        require((1e-3..=4.0).contains(&(usual - threshold)), "a usual object is not above the threshold")?;
        require(quarters.contains(&true), "a class stands at no angle")?;
        let root = earlier(nodes, root)?.node.clone();
        let calibration = Calibration { threshold, usual };
        let is_sound = |stored: &Vec<(i16, i16, f32, f32)>| {
            stored.len() <= MOST_UNFOLDED && stored.iter().all(|&(_, _, x, y)| x.abs() <= 2.0 && y.abs() <= 2.0)
        };
        let fits = [0, root.branches.len()].contains(&shadings.len());
        require(fits && shadings.iter().all(is_sound), "a shading is out of range")?;
        let shading = |stored: &Vec<(i16, i16, f32, f32)>| {
            let (cells, slopes) = stored
                .iter()
                .map(|&(x, y, right, down)| ((i32::from(x), i32::from(y)), Point::new(right, down)))
                .unzip();
            Shading { cells, slopes }
        };
        let mut shadings: Vec<_> = shadings.iter().map(shading).collect();
        shadings.resize(root.branches.len(), Shading::default());
        let of_aspect = |own: &Vec<TracingV2>| {
            own.iter().map(TracingV2::load).collect::<Option<Vec<_>>>().filter(|own| !own.is_empty())
        };
        let tracings = self.tracings.iter().map(of_aspect).collect::<Option<Vec<_>>>();
        let tracings = tracings
            .filter(|all| [0, root.branches.len()].contains(&all.len()))
            .ok_or(Error::InvalidModel("a tracing is out of range"))?;
        Ok(Class {
            root,
            shadings,
            tracings,
            twins: Vec::new(),
            cell,
            sizes,
            quarters,
            may_turn,
            is_cropped,
            calibration,
            clutter,
            derived: Derived::default(),
        })
    }
}

fn load_elements(elements: Vec<(i16, i16, u8)>, terminals: TerminalKind) -> Result<Branch, Error> {
    let is_known = |&(_, _, channel): &(_, _, u8)| usize::from(channel) < terminals.channels();
    require(elements.iter().all(is_known) && elements.len() <= u16::MAX.into(), "an element is unknown")?;
    let element = |(x, y, channel): (i16, i16, u8)| Element { at: (x.into(), y.into()), channel };
    Ok(Branch::of_elements(elements.into_iter().map(element).collect()))
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::v1::{ClassV1, ModelV1};

    fn sound() -> ModelV2 {
        let piece =
            NodeV1 { name: "piece".into(), branches: vec![(BranchV1::Elements(vec![(0, 0, 7), (1, 0, 2)]), 85)] };
        let uses = BranchV1::Children(vec![(0, -3, 0, 2), (0, 3, 1, 1)], [-5.0, -2.0, 10.0, 4.0]);
        let class = ClassV1 { root: 1, cell: 2.0, sizes: (1.0, 1.2), quarters: [true; 4], threshold: 0.7 };
        ModelV1 {
            terminals: 1,
            nodes: vec![piece, NodeV1 { name: "pair".into(), branches: vec![(uses, 70)] }],
            classes: vec![class],
        }
        .into()
    }

    #[test]
    fn a_shared_part_stays_shared() {
        let model = Graphs::try_from(sound()).unwrap();
        let children = &model.classes[0].root.branches[0].children;
        assert!(Arc::ptr_eq(&children[0].node, &children[1].node));
        assert_eq!(ModelV2::from(&model).nodes.len(), 2);
    }

    #[test]
    fn broken_models_are_refused() {
        fn uses(uses: Vec<(u32, i16, i16, u8)>) -> Vec<(BranchV1, u8)> {
            vec![(BranchV1::Children(uses, [0.0, 0.0, 1.0, 1.0]), 85)]
        }
        let faults: [fn(&mut ModelV2); 20] = [
            |model| model.classes[0].tracings = vec![Vec::new()],
            // Its tolerances are still 0.
            |model| {
                model.classes[0].tracings = vec![vec![TracingV2 {
                    points: vec![([0.0, 0.0, 1.0, 0.0, 1.0], 0, 0)],
                    bounds: [1.0; 4],
                    text: [0.0; 4],
                }]]
            },
            |model| {
                model.classes[0].twins = vec![TwinV2 {
                    own_aspect: 0,
                    class: 1,
                    aspect: 0,
                    mirrored: false,
                    quarters: 0,
                    affine: [[1.0; 2]; 3],
                }]
            },
            |model| model.classes[0].shadings = vec![vec![(0, 0, f32::NAN, 0.0)]],
            |model| model.filters.surround = 1e9,
            |model| model.weights.near = f32::NAN,
            |model| model.classes[0].usual = 0.7,
            |model| model.nodes[0].branches[0].1 = 101,
            |model| model.terminals = 0,
            |model| model.terminals = 3,
            |model| model.classes.clear(),
            |model| model.classes[0].root = 2,
            |model| model.classes[0].cell = f32::NAN,
            |model| model.classes[0].sizes = (2.0, 1.0),
            |model| model.nodes[0].branches.clear(),
            |model| model.nodes[1].branches = uses(vec![]),
            |model| model.nodes[1].branches = uses(vec![(1, 0, 0, 0)]),
            |model| model.nodes[1].branches = uses(vec![(0, i16::MIN, 0, 0)]),
            |model| model.nodes[1].branches = uses(vec![(0, 0, 0, 200)]),
            // Each node doubles the one before it many times over.
            |model| {
                model
                    .nodes
                    .extend((1..6).map(|below| NodeV1 { name: "n".into(), branches: uses(vec![(below, 0, 0, 0); 30]) }))
            },
        ];
        for (index, fault) in faults.into_iter().enumerate() {
            let mut model = sound();
            fault(&mut model);
            assert!(Graphs::try_from(model).is_err(), "fault {index}");
        }
    }
}
