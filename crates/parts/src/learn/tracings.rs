//! Tracings of printed examples, and what each of their edges is worth.
//!
//! Each example is laid on the others of its class. What they lack, such as a serial number or a wire, counts less.

mod strokes;
mod twins;
mod witness;

use aog_numeric::{mean, median, par_map};
use aog_vision::terminals::Terminals;

use self::strokes::Draft;
use self::witness::Witness;
use super::class::LearnedClass;
use crate::features::strokes::Foreign;
use crate::model::class::Class;
use crate::model::graphs::Graphs;
use crate::model::tracing::{Tolerances, Tracing};

/// So many examples of an aspect are traced, since each takes time to compare, and so many are asked about them.
const MOST_TRACED: usize = 3;
const MOST_ASKED: usize = 8;

struct Traced {
    /// For each aspect.
    tracings: Vec<Vec<Tracing>>,
    /// The quality of each example under the tracings of the others.
    held_out: Vec<f32>,
}

/// Gives tracings to the classes that are fit for them. `known` are those of the model that they join.
pub(super) fn add(model: &mut Graphs, learned: &mut [LearnedClass], sheets: &[Option<Terminals>], known: &[Class]) {
    /// A tracing that is found this well lacks no detail.
    const WHOLLY: f32 = 0.94;

    for (class, own) in model.classes.iter_mut().zip(&mut *learned) {
        if let Some(Traced { tracings, held_out }) = learn(own, sheets, &model.tolerances) {
            class.tracings = tracings;
            own.traced_fits = held_out;
        }
        own.class = class.clone();
    }
    let mut all_twins = twins::find(learned, known, sheets, &model.tolerances);
    for (index, twins) in all_twins.split_off(learned.len()).into_iter().enumerate() {
        twins.into_iter().for_each(|held| learned[held.twin.class].holds.push((index, held.twin)));
    }
    for ((class, own), twins) in model.classes.iter_mut().zip(learned).zip(all_twins) {
        own.held_by = twins.iter().filter(|held| held.found >= WHOLLY).map(|held| held.twin.class).collect();
        class.twins = twins.into_iter().map(|held| held.twin).collect();
    }
}

/// `None` if it has labelled parts, an aspect shows no edges, or the examples are no copies of each other.
fn learn(learned: &LearnedClass, sheets: &[Option<Terminals>], tolerances: &Tolerances) -> Option<Traced> {
    /// A tracing that is found less on another example is of another look, and learns nothing from it.
    const SAME_LOOK: f32 = 0.6;
    /// Examples that fit each other less well are left to the graph, which is looser.
    const PRINTED: f32 = 0.6;

    let class = &learned.class;
    // A labelled part may have looks that no example of the class shows.
    if class.root.branches.iter().flat_map(|aspect| &aspect.children).any(|child| !child.node.is_piece()) {
        return None;
    }
    let of_aspect = |aspect: usize| learned.sample_fits.iter().filter(move |fit| fit.branch == aspect).take(MOST_ASKED);
    let witnesses = par_map((0..class.root.branches.len()).flat_map(of_aspect), |fit| {
        Witness::new(learned, fit, sheets, tolerances)
    });
    let witnesses: Vec<_> = witnesses.into_iter().flatten().collect();
    let mut best = vec![None::<f32>; witnesses.len()];
    let mut tracings = Vec::new();
    for (aspect, branch) in class.root.branches.iter().enumerate() {
        let starts = par_map(&witnesses, |witness| witness.start(branch));
        let mut own = Vec::new();
        for (index, witness) in witnesses.iter().enumerate().filter(|it| it.1.aspect == aspect).take(MOST_TRACED) {
            let object = &learned.objects[witness.sample.object];
            let foreign = witness.sample.whole.foreign_edges(&witness.sample.pose);
            let is_foreign = |edge| foreign(edge) == Foreign::Along;
            let draft = Draft::new(object, &witness.patch, is_foreign, &starts[index].affine, branch);
            let Some(alone) = draft.tracing(None) else { continue };
            let others = || witnesses.iter().zip(&starts).enumerate().filter(move |it| it.0 != index);
            let alike = others().map(|(_, (other, start))| other.compare(&alone, start, tolerances));
            let alike: Vec<_> = alike.filter(|comparison| comparison.attempt.found >= SAME_LOOK).collect();
            let shares = (0..alone.points.len()).map(|at| mean(alike.iter().map(|other| 1.0 - other.misses[at])));
            let shares: Option<Vec<f32>> = (!alike.is_empty()).then(|| shares.collect());
            let tracing = draft.tracing(shares.as_deref()).unwrap_or_else(|| alone.clone());
            for (at, (other, start)) in others() {
                let foreign = other.sample.whole.foreign_edges(&other.sample.pose);
                let quality = other.compare(&tracing, start, tolerances).finish(foreign).quality(tolerances);
                best[at] = Some(best[at].map_or(quality, |best| best.max(quality)));
            }
            own.push(tracing);
        }
        tracings.push(Some(own).filter(|own| !own.is_empty())?);
    }
    // A hard example has its own tracing, and need not lower the threshold.
    let held_out: Vec<f32> =
        best.into_iter().zip(&witnesses).filter(|it| !it.1.sample.is_hard).filter_map(|it| it.0).collect();
    (held_out.is_empty() || median(held_out.iter().copied()) >= PRINTED).then_some(Traced { tracings, held_out })
}
