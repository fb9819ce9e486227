//! Which classes are searched at right angles that training never showed.

use aog_vision::terminals::TerminalKind;

use super::class::LearnedClass;
use super::sample::Sample;
use super::style::is_printed;
use crate::features::turn::Turn;
use crate::model::class::Class;
use crate::model::graphs::Graphs;

/// Photos of parts from one machine agree this well in their shading.
const MACHINE_MADE: f32 = 0.85;

pub(super) fn decide(model: &mut Graphs, learned: &[LearnedClass]) {
    let shows_turns = model.classes.iter().any(|class| class.quarters[1..].contains(&true));
    let is_photo = model.terminals == TerminalKind::Gabor;
    // Writing stands upright, and its loose shapes would fit much clutter once turned.
    if !(is_photo || is_printed(learned) || shows_turns) {
        return;
    }
    let classes = &model.classes;
    let confuses = |a: usize, b: usize| {
        // Tracings see details that the graphs do not.
        let differ = classes[a].is_traced() && classes[b].is_traced() && !learned[a].held_by.contains(&b);
        !differ && turns_into(&classes[a], &classes[b], &learned[b])
    };
    // A symbol that only lies within another, turned, does not go both ways.
    let are_twins = |a: usize, b: usize| classes[a].cell == classes[b].cell && confuses(a, b) && confuses(b, a);
    let pairs = (0..classes.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    let twins: Vec<usize> = pairs.filter(|&[a, b]| are_twins(a, b)).flatten().collect();
    for (index, class) in model.classes.iter_mut().enumerate() {
        // Parts on a bench lie any way round. Things that vary, such as cars, are seen from the ground.
        class.may_turn = !twins.contains(&index) && (!is_photo || class.shadings[0].agreement() >= MACHINE_MADE);
    }
}

/// So many examples of each class are tried under the others, turned.
const TRIED: usize = 3;
/// A turn makes one class into another if it gains this much, and comes this close to how the other's own examples fit.
const TURN_GAIN: f32 = 0.1;
const CLOSE: f32 = 0.08;
/// Boxes whose sides differ by a greater factor hold different shapes.
const SAME_SIDES: f32 = 1.3;

/// Whether a turn that training never showed makes `class` look like most of the examples of `other`.
fn turns_into(class: &Class, other: &Class, examples: &LearnedClass) -> bool {
    let bounds = class.root.branches[0].bounds;
    let passes = |sample: &Sample, turn: Turn| {
        let turned = turn.bounds(bounds);
        let own = sample.bounds;
        let ratios = [turned.width / own.width, turned.height / own.height];
        ratios.iter().all(|ratio| ratio.max(ratio.recip()) < SAME_SIDES) && {
            let quality = sample.class_quality(class, &[turn]);
            quality >= class.calibration.threshold.max(other.calibration.usual - CLOSE)
                && quality >= sample.class_quality(class, &[Turn::default()]) + TURN_GAIN
        }
    };
    let tried = &examples.sample_fits[..examples.sample_fits.len().min(TRIED)];
    let mut unseen = Turn::all().filter(|turn| !turn.mirrored && !class.quarters[usize::from(turn.quarters)]);
    unseen.any(|turn| {
        let misses = tried.iter().filter(|sample_fit| !passes(&sample_fit.sample, turn));
        misses.take(tried.len().div_ceil(2)).count() < tried.len().div_ceil(2)
    })
}
