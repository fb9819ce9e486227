//! A class with several looks has a [`Class`] for each, one after the other under one label. Users see one OR at the root,
//! over the types of all their wholes.

use std::collections::BTreeMap;

use aog_graph::{Graph, GraphBuilder, Kind, NodeId};
use aog_vision::PartSketch;

use super::Class;
use crate::Error;

/// The graph of each label that has several looks.
pub(super) fn graphs(classes: &[Class]) -> Result<BTreeMap<String, Graph>, Error> {
    let several = classes.chunk_by(|a, b| a.label == b.label).filter(|looks| looks.len() > 1);
    several.map(|looks| Ok((looks[0].label.clone(), graph(looks)?))).collect()
}

fn graph(looks: &[Class]) -> Result<Graph, Error> {
    let mut builder = GraphBuilder::new();
    let mut wholes = Vec::new();
    for topology in looks.iter().map(|look| &look.hierarchy.full) {
        let graph = &topology.graph;
        let mut copies = Vec::<NodeId>::new();
        for node in graph.nodes() {
            let children: Vec<NodeId> = graph.children(node).iter().map(|child| copies[child.index()]).collect();
            match graph.kind(node) {
                _ if node == topology.root => wholes.extend(children),
                Kind::Leaf => copies.push(builder.leaf(graph.name(node))),
                Kind::And => copies.push(builder.and(graph.name(node), children)),
                Kind::Or => copies.push(builder.or(graph.name(node), children)),
            }
        }
    }
    let root = builder.or(&looks[0].label, wholes);
    Ok(builder.build([root])?)
}

/// The wholes of all looks as the pictures of one, with all their parts below it.
pub(super) fn sketch<'a>(looks: impl Iterator<Item = &'a Class>) -> Option<PartSketch> {
    looks.map(|look| look.sketch(look.hierarchy.root())).reduce(|mut all, next| {
        all.pictures.extend(next.pictures);
        all.children.extend(next.children);
        all
    })
}
