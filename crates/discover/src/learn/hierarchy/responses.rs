//! How well every entry of a level fits everywhere in a photo, kept so that new triplets can be tried quickly.

use aog_rcm::{grid, suppress};

use crate::error::Error;
use crate::features::edgelet_map::EdgeletMap;
use crate::learn::training_set::Photo;
use crate::model::dictionary::{Child, Concept, ConceptDetector};
use crate::search::concepts::cell;

/// Scores are kept in these steps. Three of the largest still fit the type.
const UNIT: f32 = 1.0 / 32.0;
const LIMIT: f32 = 10_000.0;

/// Where a concept lies in a photo.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Instance {
    /// Which of the photo's edgelet maps.
    pub(super) scale: usize,
    pub(super) at: [i32; 2],
    pub(super) score: f32,
}

pub(super) struct Responses {
    pub(super) layers: Vec<Layer>,
}

/// One edgelet map's responses.
pub(super) struct Layer {
    size: [i32; 2],
    /// (entry, row, column): the score of the entry's best instance on a spring around each cell.
    loose: Vec<i16>,
    /// The strongest instances that lie apart, each as its entry and its cell.
    pub(super) instances: Vec<Child>,
}

impl Responses {
    /// Detects the dictionary's top level. Instances are kept at least `spacing` cells apart.
    pub(super) fn new(detector: &ConceptDetector, photo: &Photo, spacing: i32) -> Result<Self, Error> {
        let layer = |edgelet_map: &EdgeletMap| {
            let laid = detector.over(edgelet_map.facing(false));
            let window = edgelet_map.facing(false).window();
            let solution = grid::solve(&laid)?;
            let roots = detector.graph.roots();
            let mut loose = Vec::with_capacity(roots.len() * window.area());
            let mut best: Vec<_> =
                window.cells().map(|at| (Child { entry: 0, offset: [at.x, at.y] }, f32::INFINITY)).collect();
            for (entry, &root) in roots.iter().enumerate() {
                let node = detector.graph.children(root)[0];
                for (child, least) in &mut best {
                    loose.push((-solution.energy(root, cell(child.offset)) / UNIT).clamp(-LIMIT, LIMIT) as i16);
                    let energy = solution.energy(node, cell(child.offset));
                    if energy < *least {
                        child.entry = entry;
                        *least = energy;
                    }
                }
            }
            let keep = window.area() / (5 * (spacing * spacing) as usize) + 3;
            let kept = suppress(best, keep, |one| one.1.into(), |a, b| distance(a.0.offset, b.0.offset) < spacing);
            let size = [window.width() as i32, window.height() as i32];
            Ok(Layer { size, loose, instances: kept.into_iter().map(|one| one.0).collect() })
        };
        Ok(Self { layers: photo.edgelet_maps.iter().map(layer).collect::<Result<_, Error>>()? })
    }

    /// The best instance of a new concept. Its score is zero where it fits on no edgelet map.
    pub(super) fn best(&self, concept: &Concept) -> Instance {
        let best = self.layers.iter().enumerate().filter_map(|(scale, layer)| Some((scale, layer.best(concept)?)));
        let best = best.max_by_key(|(_, (_, score))| *score).filter(|(_, (_, score))| *score > 0);
        best.map_or_else(Instance::default, |(scale, (at, score))| Instance {
            scale,
            at,
            score: f32::from(score) * UNIT,
        })
    }

    /// What a child would add to an instance of its parent.
    pub(super) fn score(&self, parent: &Instance, child: Child) -> f32 {
        let Some(layer) = self.layers.get(parent.scale) else { return 0.0 };
        let [x, y] = [0, 1].map(|axis| parent.at[axis] + child.offset[axis]);
        let is_inside = (0..layer.size[0]).contains(&x) && (0..layer.size[1]).contains(&y);
        if is_inside { f32::from(layer.row(child.entry, x, y)[0].max(0)) * UNIT } else { 0.0 }
    }
}

impl Layer {
    /// An entry's scores from a cell on.
    #[inline]
    fn row(&self, entry: usize, x: i32, y: i32) -> &[i16] {
        &self.loose[(entry * self.size[1] as usize + y as usize) * self.size[0] as usize + x as usize..]
    }

    fn best(&self, concept: &Concept) -> Option<([i32; 2], i16)> {
        // The cells from which every child lies on the edgelet map.
        let [columns, rows] = [0, 1].map(|axis| {
            let [a, b, c] = concept.map(|child| child.offset[axis]);
            -a.min(b).min(c).min(0)..self.size[axis] - a.max(b).max(c).max(0)
        });
        if columns.is_empty() {
            return None;
        }
        let sums = |y: i32| {
            let [a, b, c] = concept.map(|Child { entry, offset }| {
                &self.row(entry, columns.start + offset[0], y + offset[1])[..columns.len()]
            });
            a.iter().zip(b).zip(c).map(|((a, b), c)| a.wrapping_add(*b).wrapping_add(*c))
        };
        let (score, y) = rows.map(|y| (sums(y).fold(i16::MIN, i16::max), y)).max()?;
        Some(([columns.start + sums(y).position(|sum| sum == score)? as i32, y], score))
    }
}

/// The larger of the distances across and down.
pub(super) fn distance(from: [i32; 2], to: [i32; 2]) -> i32 {
    (from[0] - to[0]).abs().max((from[1] - to[1]).abs())
}
