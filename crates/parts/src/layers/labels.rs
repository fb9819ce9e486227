//! Labelled boxes, and the layer that each label belongs to.

use std::collections::{BTreeMap, BTreeSet};

use aog_bits::BitImage;
use aog_graph::MAX_DEPTH;

use super::part::Part;
use super::window::Window;
use crate::error::{Error, require_of};

/// An image with boxes around objects and their parts.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Labelled {
    /// The image.
    pub image: BitImage,
    /// Boxes with labels such as `dog`, `dog/head` and `dog/head/ear`. A part is known by the last name of its label,
    /// so `dog/ear` and `cat/ear` train one part, which both classes share.
    pub boxes: Vec<(String, Window)>,
}

impl Labelled {
    /// An image without boxes.
    pub fn new(image: BitImage) -> Self {
        Self { image, boxes: Vec::new() }
    }

    /// The same with one more box.
    #[must_use]
    pub fn with(mut self, label: impl Into<String>, window: Window) -> Self {
        self.boxes.push((label.into(), window));
        self
    }
}

/// What the labels say of one name.
#[derive(Default)]
pub(super) struct Role<'a> {
    /// Each with the index of its image.
    pub(super) boxes: Vec<(usize, Window)>,
    pub(super) is_class: bool,
    pub(super) is_borrowed: bool,
    /// The layer in which it is learned or borrowed.
    pub(super) layer: usize,
    /// The highest layer that must have its map.
    pub(super) last_layer: usize,
    children: BTreeSet<&'a str>,
}

pub(super) type Roles<'a> = BTreeMap<&'a str, Role<'a>>;

/// Puts each name one layer above its highest child, and each class above all borrowed layers.
pub(super) fn roles<'a>(examples: &'a [Labelled], borrowed: &[Vec<Part>]) -> Result<Roles<'a>, Error> {
    let mut roles = read(examples)?;
    for (&name, role) in &mut roles {
        let lent = borrowed.iter().position(|layer| layer.iter().any(|part| part.name() == name));
        role.is_borrowed = lent.is_some();
        role.layer = lent.unwrap_or(if role.is_class { borrowed.len() } else { 0 });
        if role.is_borrowed {
            role.children.clear();
        }
    }
    let edges = roles.iter().flat_map(|(&parent, role)| role.children.iter().map(move |&child| (parent, child)));
    let edges: Vec<_> = edges.collect();
    while let Some(&(parent, child)) = edges.iter().find(|(parent, child)| roles[parent].layer <= roles[child].layer) {
        let layer = roles[child].layer + 1;
        require_of(parent, layer < MAX_DEPTH, "contains itself, or more than 64 layers of parts")?;
        roles.entry(parent).or_default().layer = layer;
    }
    for (parent, child) in edges {
        let below = roles[parent].layer - 1;
        let child = roles.entry(child).or_default();
        child.last_layer = child.last_layer.max(below);
    }
    let top = roles.values().map(|role| role.layer).fold(borrowed.len(), usize::max);
    roles.values_mut().filter(|role| role.is_class).for_each(|role| role.last_layer = top);
    Ok(roles)
}

fn read(examples: &[Labelled]) -> Result<Roles<'_>, Error> {
    let mut roles = Roles::new();
    for (index, example) in examples.iter().enumerate() {
        for (label, window) in &example.boxes {
            let names: Vec<&str> = label.split('/').collect();
            require_of(label, !names.contains(&""), "has an empty name in its label")?;
            roles.entry(names[0]).or_default().is_class = true;
            for pair in names.windows(2) {
                roles.entry(pair[0]).or_default().children.insert(pair[1]);
            }
            roles.entry(names[names.len() - 1]).or_default().boxes.push((index, *window));
        }
    }
    Ok(roles)
}
