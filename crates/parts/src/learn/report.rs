//! What training tells its caller.

use std::collections::{HashMap, HashSet};

use aog_vision::terminals::TerminalKind;

use super::TrainSettings;
use super::class::{Learned, Trial};
use crate::PartsModel;
use crate::matching::Turn;
use crate::model::{Class, descendants};

/// Among many examples some are always weak, so only the weakest few of a class are named.
const MOST_NAMED: usize = 3;

/// How far training has come.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The class being learned.
    pub class: &'a str,
    /// What is being done, in words.
    pub stage: &'static str,
    /// Stages finished, over all classes.
    pub done: usize,
    /// Stages in all.
    pub total: usize,
}

/// What training did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainReport {
    /// What the model reads from images.
    pub terminals: TerminalKind,
    /// The parts of all classes, at all levels, each counted once.
    pub parts: usize,
    /// In the order of the model's classes.
    pub classes: Vec<ClassReport>,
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
        model: &PartsModel,
        learned: &[Learned],
        settings: &TrainSettings,
        mut warnings: Vec<String>,
    ) -> Self {
        let lent: HashSet<usize> = settings.borrow.iter().flat_map(|model| &model.classes).flat_map(parts_of).collect();
        let mut users = HashMap::<usize, usize>::new();
        model.classes.iter().flat_map(parts_of).for_each(|part| *users.entry(part).or_default() += 1);
        let mut classes = Vec::new();
        for (class, learned) in model.classes.iter().zip(learned) {
            warnings.extend(weak_examples(model, class, learned));
            classes.push(ClassReport {
                label: class.label().to_owned(),
                objects: learned.trials.len(),
                aspects: class.root.branches.len(),
                parts: parts_of(class).count(),
                shared: parts_of(class).filter(|part| users[part] > 1).count(),
                borrowed: parts_of(class).filter(|part| lent.contains(part)).count(),
            });
        }
        if settings.borrow.is_some() && classes.iter().all(|class| class.borrowed == 0) {
            warnings.push("no part of the borrowed model fits these objects, so all were learned anew".into());
        }
        Self { terminals: model.terminals, parts: users.len(), classes, warnings }
    }
}

fn weak_examples(model: &PartsModel, class: &Class, learned: &Learned) -> Vec<String> {
    let describe = |object: usize| learned.objects[object].describe(class.label());
    let used: HashSet<usize> = learned.trials.iter().map(|trial| trial.specimen.object).collect();
    let unused = (0..learned.objects.len()).filter(|object| !used.contains(object));
    let mut warnings: Vec<_> =
        unused.map(|object| format!("{} was left out: its box is blank, or like no other", describe(object))).collect();

    // Handwriting and photos always have examples that stand apart.
    let is_typical = |trial: &&Trial| trial.held_out.is_some_and(|quality| quality >= class.threshold);
    let (count, typical) = (learned.trials.len(), learned.trials.iter().filter(is_typical).count());
    let mut weak: Vec<_> = learned.trials.iter().filter(|trial| count > 1 && !is_typical(trial)).collect();
    weak.sort_by(|a, b| a.held_out.unwrap_or(-1.0).total_cmp(&b.held_out.unwrap_or(-1.0)));
    if 2 * typical < count && count > 1 {
        warnings.push(format!(
            "the examples of `{}` differ much from each other; check their boxes, or mark more",
            class.label()
        ));
    } else if weak.len() <= MOST_NAMED || weak.len() * 10 > count {
        for trial in weak.into_iter().take(MOST_NAMED) {
            let advice = match rival(model, class, trial) {
                Some(other) => format!("it looks like a `{other}`; check its label"),
                None => "it is unlike the others; check its box, or mark more that look like it".to_owned(),
            };
            warnings.push(format!("{} is a weak example: {advice}", describe(trial.specimen.object)));
        }
    }
    warnings
}

/// The other class that accepts this example best, if any does.
fn rival<'m>(model: &'m PartsModel, own: &Class, trial: &Trial) -> Option<&'m str> {
    let others = model.classes.iter().filter(|other| other.label() != own.label() && other.cell == own.cell);
    let margin = |other: &Class| {
        let fits = other
            .root
            .branches
            .iter()
            .flat_map(|branch| Turn::all().map(|turn| trial.specimen.whole_quality(branch, turn)));
        fits.fold(f32::NEG_INFINITY, f32::max) - other.threshold
    };
    let accepting = others.map(|other| (other.label(), margin(other))).filter(|(_, margin)| *margin >= 0.0);
    accepting.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(label, _)| label)
}
