//! A class as a function of bits.

use std::collections::HashMap;

use aog_graph::{BooleanBuilder, BooleanGraph, MAX_NODES, NodeId};

use super::hierarchy::Hierarchy;
use super::part::Part;
use super::window::moves;
use crate::error::{Error, require};

/// Slack can give few nodes very many edges, so those have a limit of their own.
const MAX_EDGES: usize = 1 << 24;

impl Hierarchy {
    /// The graph that accepts an image of the class's [`frame`](Self::frame) where a pattern of the class
    /// [responds](Self::respond) at the anchor. Its terminals are the image's bits in (channel, row, column) order.
    ///
    /// A part is an OR of votes, and slack an OR of places; an OR of one is left out. A graph has no notion of place,
    /// so a part has nodes of its own for each place where it is used.
    ///
    /// # Errors
    ///
    /// If there is no such class, or the graph would be too large or too deep.
    pub fn graph(&self, class: &str) -> Result<BooleanGraph, Error> {
        let frame = self.frame(class)?;
        let builder = BooleanBuilder::new(self.channels() * frame.size.0 * frame.size.1);
        let mut unfolding =
            Unfolding { layers: self.layers(), size: frame.size, builder, known: HashMap::new(), edges: 0 };
        let root = unfolding.node(self.layers().len(), self.class_index(class)?, (-frame.corner.0, -frame.corner.1))?;
        Ok(unfolding.builder.build(root)?)
    }
}

type Place = (isize, isize);

struct Unfolding<'a> {
    layers: &'a [Vec<Part>],
    size: (usize, usize),
    builder: BooleanBuilder,
    /// By level, channel and place. Level 0 is the image, and level 1 the lowest layer.
    known: HashMap<(usize, usize, Place), NodeId>,
    edges: usize,
}

impl Unfolding<'_> {
    fn node(&mut self, level: usize, channel: usize, place: Place) -> Result<NodeId, Error> {
        self.edges += 1;
        require(self.edges <= MAX_EDGES, "the number of edges in a class's graph", "at most 2^24")?;
        if let Some(&node) = self.known.get(&(level, channel, place)) {
            return Ok(node);
        }
        if self.known.len() > MAX_NODES {
            return Err(aog_graph::Error::TooManyNodes.into());
        }
        let node = if level == 0 { self.terminal(channel, place) } else { self.part(level, channel, place)? };
        self.known.insert((level, channel, place), node);
        Ok(node)
    }

    fn terminal(&mut self, channel: usize, (row, column): Place) -> NodeId {
        let terminal = (channel * self.size.0 + row as usize) * self.size.1 + column as usize;
        self.builder.on(format!("channel {channel} at {row}, {column}"), terminal)
    }

    fn part(&mut self, level: usize, channel: usize, place: Place) -> Result<NodeId, Error> {
        let part = &self.layers[level - 1][channel];
        let mut votes = Vec::new();
        for (index, pattern) in part.patterns().iter().enumerate() {
            let children = pattern.children();
            let children = children.map(|(child, to)| self.nearby(level - 1, child, (place.0 + to.0, place.1 + to.1)));
            let children = children.collect::<Result<Vec<_>, _>>()?;
            let name = if part.patterns().len() == 1 { part.name().into() } else { format!("{} {index}", part.name()) };
            votes.push(self.builder.vote(name, pattern.quorum(), children));
        }
        Ok(self.any(part.name(), votes))
    }

    /// A child within its slack of a place.
    fn nearby(&mut self, level: usize, channel: usize, place: Place) -> Result<NodeId, Error> {
        let Some(layer) = level.checked_sub(1) else { return self.node(level, channel, place) };
        let part = &self.layers[layer][channel];
        let places = moves(part.slack()).map(|to| self.node(level, channel, (place.0 + to.0, place.1 + to.1)));
        let places = places.collect::<Result<_, _>>()?;
        Ok(self.any(&format!("{} nearby", part.name()), places))
    }

    fn any(&mut self, name: &str, children: Vec<NodeId>) -> NodeId {
        if let [only] = children[..] { only } else { self.builder.or(name, children) }
    }
}
