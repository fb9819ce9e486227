//! The tree of parts of a class that is labelled by boxes: for each aspect, regions that cover its box, and details.

use aog_vision::Point;

use super::parts::{details, facings, tiles};
use crate::learn::joint::{Positive, TruePart, Truth, Visibility, Warp};
use crate::learn::node::Node;
use crate::learn::whitening::Whitening;
use crate::level::Level;

const DETAILS: usize = 10;
/// By level, the cells that a part of a labelled object may lie from where it rests.
const SLACKS: [usize; 4] = [3, 2, 0, 1];

/// The parts of all aspects, each at a point of its own.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) nodes: Vec<Node>,
    /// Where each rests, from the middle of the box.
    rests: Vec<Point>,
    /// Which aspect each belongs to; `None` for the whole.
    aspects: Vec<Option<usize>>,
}

impl Plan {
    /// Finds the parts within each aspect's `areas`, and gives each positive its facing and the parts' resting places.
    pub(super) fn new(positives: &mut [Positive], aspects: &[usize], areas: &[Point], whitening: &Whitening) -> Self {
        let mut plan = Self::default();
        let mut regions = Vec::new();
        for (aspect, &area) in areas.iter().enumerate() {
            let own: Vec<usize> = (0..positives.len()).filter(|&index| aspects[index] == aspect).collect();
            let mirror = facings(&own.iter().map(|&index| &positives[index]).collect::<Vec<_>>(), area, whitening);
            own.iter().zip(mirror).for_each(|(&index, mirror)| positives[index].pose.mirrored ^= mirror);
            let members = own.iter().map(|&index| &positives[index]).collect::<Vec<_>>();
            let tiles = tiles(area);
            let mut children = vec![Vec::new(); tiles.len()];
            for detail in details(&members, area, DETAILS, whitening) {
                let distance = |tile: usize| (tiles[tile] - detail).length();
                let nearest = (0..tiles.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
                children[nearest].push(plan.add(Level::Point, detail, Some(aspect), Vec::new()));
            }
            for (tile, children) in tiles.into_iter().zip(children) {
                regions.push(plan.add(Level::Triplet, tile, Some(aspect), children));
            }
        }
        plan.add(Level::Whole, Point::default(), None, regions);
        for positive in positives {
            positive.points = plan.rests.clone();
            positive.visibilities = vec![Visibility::Visible; plan.rests.len()];
        }
        plan
    }

    /// The whole has no template: its regions see all of it, and a crop shows nothing around it.
    fn add(&mut self, level: Level, rest: Point, aspect: Option<usize>, children: Vec<usize>) -> usize {
        let number = self.nodes.iter().filter(|node| node.level == level).count();
        let name = aspect.map(|_| format!("{}{number}", if level == Level::Point { "detail" } else { "region" }));
        self.nodes.push(Node { name, level, has_template: aspect.is_some(), children, points: vec![self.rests.len()] });
        self.rests.push(rest);
        self.aspects.push(aspect);
        self.rests.len() - 1
    }

    /// The type of a part in an object of an aspect.
    pub(super) fn kind(&self, part: usize, aspect: usize) -> Option<usize> {
        self.aspects[part].map_or(Some(aspect), |own| (own == aspect).then_some(0))
    }

    /// The object facing either way. The model picks the facing, and the places of the parts.
    pub(super) fn truths(&self, warp: &Warp, aspect: usize) -> Vec<Truth> {
        let part = |(part, &position): (usize, &Point)| TruePart {
            position,
            slack: SLACKS[self.nodes[part].level as usize],
            labelled: self.aspects[part].is_none(),
            types: self.kind(part, aspect).map_or(0, |kind| 1 << kind),
        };
        let parts: Vec<TruePart> = warp.positions.iter().enumerate().map(part).collect();
        let mirrored = warp.view.reflected_about(warp.positions[self.nodes.len() - 1].x);
        [warp.view, mirrored].map(|view| Truth { view, parts: parts.clone() }).into()
    }
}
