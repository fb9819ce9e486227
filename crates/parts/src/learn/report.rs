//! What training tells its caller.

use std::collections::{BTreeSet, HashMap, HashSet};

use aog_vision::terminals::TerminalKind;

use super::class::LearnedClass;
use crate::model::class::Class;
use crate::model::graphs::Graphs;
use crate::model::node::descendants;
use crate::settings::TrainSettings;

/// What training did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainReport {
    /// What the model reads from images.
    pub terminals: TerminalKind,
    /// Whether the classes were learned as handwriting, with trained terminals in place of those.
    pub is_handwriting: bool,
    /// The parts of all classes, at all levels, each counted once.
    pub parts: usize,
    /// In the order of the model's classes.
    pub classes: Vec<ClassReport>,
    /// The places among the examples of the images whose objects were learned from, in order.
    pub photos: Vec<usize>,
    /// The false finds that the model keeps, so as to reject what is like them.
    pub counter_examples: usize,
    /// What the user should know, such as weak examples and boxes that were left out.
    pub warnings: Vec<String>,
}

/// What was learned of one class.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassReport {
    /// The class.
    pub label: String,
    /// The objects that it was learned from.
    pub objects: usize,
    /// The branches of its top OR: the looks that it can have.
    pub aspects: usize,
    /// Its parts, at all levels.
    pub parts: usize,
    /// How many of them another class uses too.
    pub shared: usize,
    /// How many of them come from the borrowed model.
    pub borrowed: usize,
}

fn parts_of(class: &Class) -> impl Iterator<Item = usize> {
    let root = class.root.identity();
    descendants([&class.root]).into_iter().map(|node| node.identity()).filter(move |&node| node != root)
}

impl TrainReport {
    pub(super) fn new(
        model: &Graphs,
        learned: &[LearnedClass],
        settings: &TrainSettings,
        mut warnings: Vec<String>,
    ) -> Self {
        let lent: HashSet<usize> =
            settings.borrow.iter().flat_map(|model| &model.lent().classes).flat_map(parts_of).collect();
        let mut users = HashMap::<usize, usize>::new();
        model.classes.iter().flat_map(parts_of).for_each(|part| *users.entry(part).or_default() += 1);
        let mut classes = Vec::new();
        for (class, learned) in model.classes.iter().zip(learned) {
            classes.push(ClassReport {
                label: class.label().to_owned(),
                objects: learned.sample_fits.len(),
                aspects: class.root.branches.len(),
                parts: parts_of(class).count(),
                shared: parts_of(class).filter(|part| users[part] > 1).count(),
                borrowed: parts_of(class).filter(|part| lent.contains(part)).count(),
            });
        }
        if settings.borrow.is_some() && classes.iter().all(|class| class.borrowed == 0) {
            warnings.push("no part of the borrowed model fits these objects, so all were learned anew".into());
        }
        let photos: BTreeSet<_> = learned.iter().flat_map(|own| own.objects).map(|object| object.sheet).collect();
        Self {
            terminals: model.terminals,
            is_handwriting: false,
            parts: users.len(),
            classes,
            photos: photos.into_iter().collect(),
            counter_examples: 0,
            warnings,
        }
    }
}
