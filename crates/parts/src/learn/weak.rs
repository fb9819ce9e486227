//! Examples that do not belong with the others of their class.

use std::collections::HashSet;

use aog_numeric::sort_by_number;

use super::class::LearnedClass;
use super::sample::SampleFit;
use crate::features::turn::Turn;
use crate::model::class::{Class, Derived};
use crate::model::graphs::Graphs;
use crate::model::node::Node;

/// Among many examples some are always weak, so only the weakest few of a class are named.
const MOST_NAMED: usize = 3;
/// An example looks like another class from this quality on, if that class accepts it.
const LOOKS_LIKE: f32 = 0.7;

/// Warns of weak examples, and removes those that are plainly of another class.
pub(super) fn review(model: &mut Graphs, learned: &mut [LearnedClass]) -> Vec<String> {
    let before = model.clone();
    let mut warnings = Vec::new();
    for (class, learned) in model.classes.iter_mut().zip(learned) {
        let used: HashSet<usize> = learned.sample_fits.iter().map(|sample_fit| sample_fit.sample.object).collect();
        for object in (0..learned.objects.len()).filter(|object| !used.contains(object)) {
            let object = learned.objects[object].describe(class.label());
            warnings.push(format!("{object} was left out: its box is blank, or too tight to show an outline"));
        }
        warnings.extend(remove_mislabelled(&before, class, learned));
        warnings.extend(name_weakest(&before, class, learned));
    }
    warnings
}

/// A lone example has a branch to itself, which would claim every object of the class that it really is of. A
/// hard one is there for being unlike the others, and a person has vouched for it.
fn remove_mislabelled(model: &Graphs, class: &mut Class, learned: &mut LearnedClass) -> Vec<String> {
    if learned.sample_fits.iter().all(|sample_fit| sample_fit.held_out.is_none()) {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    let mut removed = HashSet::new();
    for sample_fit in learned.sample_fits.iter().filter(|it| it.held_out.is_none() && !it.sample.is_hard) {
        if let Some(other) = confusable_class(model, class, sample_fit) {
            let object = learned.objects[sample_fit.sample.object].describe(class.label());
            warnings.push(format!("{object} was left out: it looks like a `{other}`; check its label"));
            removed.insert(sample_fit.branch);
        }
    }
    if !removed.is_empty() {
        let kept = (0..class.shadings.len()).filter(|index| !removed.contains(index));
        let (branches, shadings) = kept.map(|at| (class.root.branches[at].clone(), class.shadings[at].clone())).unzip();
        class.root = Node::new(class.label(), branches);
        class.shadings = shadings;
        class.derived = Derived::default();
        learned.sample_fits.retain(|sample_fit| !removed.contains(&sample_fit.branch));
        for sample_fit in &mut learned.sample_fits {
            sample_fit.branch -= removed.iter().filter(|&&gone| gone < sample_fit.branch).count();
        }
        learned.class = class.clone();
    }
    warnings
}

fn name_weakest(model: &Graphs, class: &Class, learned: &LearnedClass) -> Vec<String> {
    let count = learned.sample_fits.len();
    let is_weak = |sample_fit: &&SampleFit| {
        count > 1
            && !sample_fit.sample.is_hard
            && sample_fit.held_out.is_none_or(|quality| quality < class.calibration.threshold)
    };
    let mut weak: Vec<_> = learned.sample_fits.iter().filter(is_weak).collect();
    if 2 * weak.len() > count {
        let label = class.label();
        return vec![format!("the examples of `{label}` differ much from each other; check their boxes, or mark more")];
    }
    // Handwriting and photos always have a few in a hundred that stand apart.
    if weak.len() > MOST_NAMED && 10 * weak.len() <= count {
        return Vec::new();
    }
    sort_by_number(&mut weak, |sample_fit| sample_fit.held_out.unwrap_or(-1.0));
    let warn = |sample_fit: &SampleFit| {
        let advice = match confusable_class(model, class, sample_fit) {
            Some(other) => format!("it looks like a `{other}`; check its label"),
            None => "it is unlike the others; check its box, or mark more that look like it".to_owned(),
        };
        format!("{} is a weak example: {advice}", learned.objects[sample_fit.sample.object].describe(class.label()))
    };
    weak.into_iter().take(MOST_NAMED).map(warn).collect()
}

/// The other class that this example looks most like, if any.
fn confusable_class<'m>(model: &'m Graphs, own: &Class, sample_fit: &SampleFit) -> Option<&'m str> {
    let turns: Vec<_> = Turn::all().collect();
    let others = model.classes.iter().filter(|other| other.label() != own.label() && other.cell == own.cell);
    let alike = others
        .map(|other| (other, sample_fit.sample.class_quality(other, &turns)))
        .filter(|(other, quality)| *quality >= other.calibration.threshold.max(LOOKS_LIKE));
    alike.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other.label())
}
