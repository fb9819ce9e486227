//! Concepts: triplets of edgelets, triplets of those, and so on.
//!
//! A concept's offsets are learned, but its springs are set by its level, since a cluster has at most 16 members.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::grid::Spring;

use crate::error::Error;

/// The directions of edgelets, in degrees clockwise from the horizontal.
pub(crate) const ANGLES: [u8; 4] = [0, 45, 90, 135];
/// The highest level. A fifth would be 243 edgelets, which is more than an outline at the model's size has.
pub(crate) const MOST_LEVELS: usize = 4;
/// A stretch of one cell costs this many standard deviations of the child's response.
const STIFFNESS: f32 = 1.2;

/// An entry of the level below, and where it rests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Child {
    pub(crate) entry: usize,
    pub(crate) offset: [i32; 2],
}

/// Three children around their middle.
pub(crate) type Concept = [Child; 3];

/// The concepts of each level from the first up. Level 0 holds the four edgelets, and is not stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Dictionary {
    pub(crate) levels: Vec<Vec<Concept>>,
}

/// How a child at this level is held by its parent. Larger parts bring more evidence, so their springs are stiffer.
pub(crate) fn spring(level: usize, offset: [i32; 2]) -> Spring {
    let reach = [0, 1, 1, 2, 2][level.min(MOST_LEVELS)];
    let stiffness = STIFFNESS * 3f32.powi(level as i32).sqrt() / f32::from(reach).max(1.0);
    Spring::new(offset.map(|offset| offset as f32), [stiffness; 2]).within([reach; 2])
}

impl Dictionary {
    pub(crate) fn len(&self, level: usize) -> usize {
        level.checked_sub(1).map_or(ANGLES.len(), |below| self.levels[below].len())
    }

    /// The edgelets of an entry when every part is at rest.
    pub(crate) fn shape(&self, level: usize, entry: usize) -> Vec<Child> {
        match level.checked_sub(1) {
            Some(below) => self.shape_of(below, &self.levels[below][entry]),
            None => vec![Child { entry, offset: [0, 0] }],
        }
    }

    /// The same for any concept whose children are of this level.
    pub(crate) fn shape_of(&self, below: usize, concept: &Concept) -> Vec<Child> {
        let placed = |&Child { entry, offset: [x, y] }: &Child| {
            let shape = self.shape(below, entry).into_iter();
            shape.map(move |Child { entry, offset }| Child { entry, offset: [offset[0] + x, offset[1] + y] })
        };
        concept.iter().flat_map(placed).collect()
    }

    /// Only what one entry is made of, with that entry alone on top.
    pub(crate) fn pruned(&self, level: usize, entry: usize) -> Self {
        let mut levels = Vec::new();
        let mut wanted = vec![entry];
        for below in (0..level).rev() {
            let mut concepts: Vec<Concept> = wanted.drain(..).map(|entry| self.levels[below][entry]).collect();
            for child in concepts.iter_mut().flatten().filter(|_| below > 0) {
                if !wanted.contains(&child.entry) {
                    wanted.push(child.entry);
                }
                child.entry = wanted.iter().position(|&entry| entry == child.entry).unwrap_or(0);
            }
            levels.insert(0, concepts);
        }
        Self { levels }
    }

    pub(crate) fn name(level: usize, entry: usize) -> String {
        match level {
            0 => format!("edgelet {}°", ANGLES[entry]),
            _ => format!("concept {level}.{}", entry + 1),
        }
    }

    /// Adds every entry to a graph, level by level, and returns the nodes of the top level.
    pub(crate) fn add_to(&self, builder: &mut GraphBuilder) -> Vec<NodeId> {
        let edgelets = (0..ANGLES.len()).map(|entry| builder.leaf(Self::name(0, entry))).collect();
        self.levels.iter().zip(1..).fold(edgelets, |below: Vec<NodeId>, (concepts, level)| {
            let node = |(entry, concept): (usize, &Concept)| {
                builder.and(Self::name(level, entry), concept.map(|child| below[child.entry]))
            };
            concepts.iter().enumerate().map(node).collect()
        })
    }
}

/// A dictionary, ready for inference. Each root holds one entry of the top level on the spring that a parent would.
#[derive(Debug, Clone)]
pub(crate) struct ConceptDetector {
    pub(crate) graph: Graph,
    /// By node and slot.
    pub(crate) springs: Vec<Vec<Spring>>,
}

impl ConceptDetector {
    pub(crate) fn new(dictionary: &Dictionary) -> Result<Self, Error> {
        let mut builder = GraphBuilder::new();
        let top = dictionary.add_to(&mut builder);
        let roots: Vec<NodeId> = top.into_iter().map(|node| builder.and("loose", [node])).collect();
        let mut springs = vec![Vec::new(); ANGLES.len()];
        for (below, concepts) in dictionary.levels.iter().enumerate() {
            springs.extend(concepts.iter().map(|concept| concept.map(|child| spring(below, child.offset)).to_vec()));
        }
        springs.extend(roots.iter().map(|_| vec![spring(dictionary.levels.len(), [0, 0])]));
        Ok(Self { graph: builder.build(roots)?, springs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_keeps_a_concept_s_shape_and_nothing_else() {
        let concept = |entries: [usize; 3], step: i32| {
            [0, 1, 2].map(|slot| Child { entry: entries[slot], offset: [step * slot as i32, slot as i32] })
        };
        let first = vec![concept([0, 0, 0], 1), concept([1, 2, 3], 1), concept([3, 3, 1], -1)];
        let dictionary = Dictionary { levels: vec![first, vec![concept([0, 1, 2], 4), concept([2, 1, 2], 3)]] };
        let pruned = dictionary.pruned(2, 1);
        assert_eq!((pruned.len(1), pruned.len(2)), (2, 1));
        assert_eq!(pruned.shape(2, 0), dictionary.shape(2, 1));
    }
}
