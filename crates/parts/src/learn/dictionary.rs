//! The parts that are known already, from a borrowed model or an earlier class.

use std::collections::HashSet;
use std::sync::Arc;

use aog_numeric::{par_map, sort_by_number};
use aog_vision::terminals::TerminalKind;

use super::pieces::{SLACK, cells_a_piece, cut, piece};
use crate::features::cells::{Cell, Element, cell, drawn, minus, plus};
use crate::features::turn::Turn;
use crate::model::node::{Child, Node, descendants};
use crate::search::place::{Matcher, Window};
use crate::search::response_map::ResponseMap;
use crate::settings::TrainSettings;

/// A known piece stands in for a new one if its elements earn this share of their credit: six in seven on their very
/// cells, and the rest next to them. Less lets the side of a hexagon pass for an arc.
const SAME: f32 = 0.95;

pub(super) struct Dictionary {
    pub(super) kind: TerminalKind,
    pub(super) seed: u64,
    pieces: Vec<Arc<Node>>,
    /// The labelled parts of a borrowed model, the largest first.
    pub(super) borrowed: Vec<Arc<Node>>,
    names: HashSet<String>,
}

impl Dictionary {
    pub(super) fn new(kind: TerminalKind, settings: &TrainSettings) -> Self {
        let roots = settings.borrow.iter().flat_map(|model| &model.lent().classes).map(|class| &class.root);
        let uses = roots.flat_map(|root| &root.branches).flat_map(|aspect| &aspect.children);
        let known = descendants(uses.map(|child| &child.node));
        let names = known.iter().map(|node| node.name.clone()).collect();
        let (pieces, mut borrowed): (Vec<_>, Vec<_>) = known.into_iter().cloned().partition(|node| node.is_piece());
        borrowed.retain(|node| {
            settings.borrow_alternatives || descendants([node]).iter().all(|node| node.branches.len() == 1)
        });
        sort_by_number(&mut borrowed, |node| -node.size());
        Self { kind, seed: settings.seed, pieces, borrowed, names }
    }

    /// Pieces that together make the shape of so many examples: known ones where they fit, and new ones for the rest.
    pub(super) fn express(&mut self, elements: &[Element], examples: usize) -> Vec<Child> {
        let mut left = elements.to_vec();
        let mut children = Vec::new();
        let first = Canvas::new(self.kind, &left);
        let promising = par_map(&self.pieces, |node| first.find(node).map(|_| node.clone()));
        let mut promising: Vec<_> = promising.into_iter().flatten().collect();
        sort_by_number(&mut promising, |node| -node.size());
        for node in promising {
            while let Some(at) = Canvas::new(self.kind, &left).find(&node) {
                let placed =
                    node.branches[0].elements.iter().map(|element| Element { at: plus(element.at, at), ..*element });
                let near = |element: Element| {
                    (0..9).map(move |step| Element { at: plus(element.at, (step % 3 - 1, step / 3 - 1)), ..element })
                };
                let covered: HashSet<Element> = placed.flat_map(near).collect();
                left.retain(|element| !covered.contains(element));
                children.push(Child { node: node.clone(), at, slack: SLACK });
            }
        }
        for elements in cut(&left, cells_a_piece(elements)) {
            let child = piece(self.new_name(), &elements, examples);
            self.pieces.push(child.node.clone());
            children.push(child);
        }
        children
    }

    fn new_name(&mut self) -> String {
        let names = (self.pieces.len() + 1..).map(|number| format!("piece {number}"));
        names.into_iter().find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }
}

/// Elements drawn as terminals, to look for pieces in.
struct Canvas {
    responses: ResponseMap,
    /// The elements' cell at the response map's corner.
    corner: Cell,
}

impl Canvas {
    fn new(kind: TerminalKind, elements: &[Element]) -> Self {
        let (map, corner) = drawn(kind, elements);
        Self { responses: ResponseMap::new(map), corner }
    }

    /// Where the piece lies wholly on the elements, if anywhere.
    fn find(&self, piece: &Node) -> Option<Cell> {
        let branch = &piece.branches[0];
        let map = &self.responses.map;
        let width = (map.width() + 1).checked_sub(branch.bounds.width as usize).filter(|&width| width > 0)?;
        let height = (map.height() + 1).checked_sub(branch.bounds.height as usize).filter(|&height| height > 0)?;
        let corner = minus((0, 0), cell(branch.bounds.grown(-0.5).corners()[0]));
        let (at, value) = Matcher { responses: &self.responses, turn: Turn::default() }
            .best(branch, Window { corner, width, height });
        (value / branch.size + 0.5 >= SAME).then(|| plus(at, self.corner))
    }
}
