//! The paper's recursive graph learning: learn a layer, detect its parts, and learn the next on their maps.

use std::borrow::Cow;

use aog_bits::BitImage;

use super::detect::detect_layer;
use super::hierarchy::{Hierarchy, check_layers};
use super::labels::{Labelled, Role, Roles, roles};
use super::learn_part::PartLearner;
use super::part::Part;
use super::pattern::Pattern;
use super::settings::Settings;
use crate::error::{Error, require};

impl Hierarchy {
    /// Learns a class for each first name of the labels, and a part for each other name that is not borrowed.
    ///
    /// A name without parts is learned from the images, and any other from the maps of the layer that holds its highest
    /// part. A class without part boxes is learned from the highest borrowed layer, if there is one. What is needed
    /// further up is handed on by a part of one bit with the same name. Borrowed parts come first in their layers, and
    /// the others in the order of their names.
    ///
    /// # Errors
    ///
    /// As [`Part::learn`]; and if there are no boxes, a label has an empty name, a part contains itself, or the
    /// borrowed layers are not valid or read other channels than the images have.
    pub fn learn(examples: &[Labelled], settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        if !settings.borrowed_layers.is_empty() {
            check_layers(&settings.borrowed_layers)?;
        }
        let roles = roles(examples, &settings.borrowed_layers)?;
        require(!roles.is_empty(), "the number of labelled boxes", "at least 1")?;
        let top = roles.values().map(|role| role.last_layer).max().unwrap_or(0);
        let maps = examples.iter().map(|example| Cow::Borrowed(&example.image)).collect();
        let mut learner = LayerLearner { settings, roles, layers: Vec::new(), maps, spreads: Vec::new() };
        for _ in 0..top {
            let layer = learner.next_layer()?;
            learner.step_onto(layer)?;
        }
        let classes = learner.next_layer()?;
        learner.layers.push(classes);
        Self::new(learner.layers)
    }
}

struct LayerLearner<'a> {
    settings: &'a Settings,
    roles: Roles<'a>,
    layers: Vec<Vec<Part>>,
    /// What the next layer reads of each example.
    maps: Vec<Cow<'a, BitImage>>,
    /// For each of their channels, the cells by which slack has grown one detection.
    spreads: Vec<usize>,
}

impl LayerLearner<'_> {
    fn next_layer(&self) -> Result<Vec<Part>, Error> {
        let index = self.layers.len();
        let below = self.layers.last().map_or(&[][..], Vec::as_slice);
        let borrowed = self.settings.borrowed_layers.get(index).into_iter().flatten();
        let mut layer = borrowed.map(|part| part.widened(below.len())).collect::<Result<Vec<_>, _>>()?;
        for (&name, role) in &self.roles {
            if role.layer == index && !role.is_borrowed {
                layer.push(self.learn(name, role)?);
            } else if (role.layer + 1..=role.last_layer).contains(&index)
                && layer.iter().all(|part| part.name() != name)
            {
                let bit = BitImage::from_fn((below.len(), 1, 1), |channel, _, _| below[channel].name() == name)?;
                layer.push(Part::new(name, vec![Pattern::new(bit, 1)?], 0)?);
            }
        }
        Ok(layer)
    }

    fn learn(&self, name: &str, role: &Role) -> Result<Part, Error> {
        let settings = self.settings;
        let (shift, slack) =
            if role.is_class { (settings.object_shift, 0) } else { (settings.part_shift, settings.slack) };
        let pool = if self.layers.is_empty() { &settings.borrowed_patterns[..] } else { &[] };
        let boxes: Vec<_> = role.boxes.iter().map(|&(example, window)| (&*self.maps[example], window)).collect();
        Part::new(name, PartLearner { name, settings, shift, pool, spreads: &self.spreads }.patterns(&boxes)?, slack)
    }

    fn step_onto(&mut self, layer: Vec<Part>) -> Result<(), Error> {
        for map in &mut self.maps {
            *map = Cow::Owned(detect_layer(&layer, map)?);
        }
        // A pattern keeps all its hits for as far as its tightest child lets it move.
        let spread_of = |child: usize| self.spreads.get(child).copied().unwrap_or(0);
        let inherited = |pattern: &Pattern| pattern.children().map(|(child, _)| spread_of(child)).min().unwrap_or(0);
        let spread = |part: &Part| part.slack() + part.patterns().iter().map(inherited).max().unwrap_or(0);
        self.spreads = layer.iter().map(spread).collect();
        self.layers.push(layer);
        Ok(())
    }
}
