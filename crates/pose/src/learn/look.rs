//! Sorting the examples of a class into looks, each of which one template fits.

use aog_detect::{Range, unobserved};
use aog_numeric::{mean, par_map};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose, Rect};

use super::draft::Draft;
use super::patch::Patch;
use super::sample::Sample;
use super::symmetries;
use crate::features::greys::Greys;
use crate::model::template::Template;
use crate::search::fit::{self, Fit, Freedom};
use crate::search::pass::Searcher;

/// One way that a class looks, such as one side of a part.
pub struct Look {
    pub(super) template: Template,
    pub(super) patch: Patch,
    /// The template's origin in its example.
    pub(super) origin: Point,
    examples: Vec<usize>,
    agreement: f32,
}

impl Look {
    /// The places among the samples of those that it fits. The first is the one that it was made from, whose angle is 0.
    pub fn examples(&self) -> &[usize] {
        &self.examples
    }

    /// The usual share of the first example's edges that the others have; zero if there are none.
    pub fn agreement(&self) -> f32 {
        self.agreement
    }
}

impl Template {
    /// A template that is only to [`align`](Self::align) with, from the first sample. `None` if that has no structure, or
    /// is like none of the others.
    pub fn learn(label: &str, samples: &[Sample]) -> Option<Self> {
        /// A template is round if it keeps this evidence at each of these turns, which no polygon has in common.
        const ROUND: f32 = 0.85;
        const TURNS: [f32; 2] = [17.0, 41.0];
        const MOST_PROBES: usize = 300;

        let usable = usable(samples);
        let (&first, others) = usable.split_first()?;
        let Look { mut template, patch, origin, examples, .. } = look(label, samples, first, others, false)?;
        let own = Pose { origin, ..Pose::scaled(1.0) };
        let window = fit::window(&template, &patch.greys, &own);
        let freedom = Freedom { turns: false, scales: (1.0, 1.0) };
        let turned = |angle| fit::fit(&template, 0, &window, Pose { angle, ..own }, freedom);
        let is_round = TURNS.into_iter().all(|angle| turned(angle).is_some_and(|fit| fit.evidence >= ROUND));
        template.pivot = is_round.then(Point::default);
        // A model may hold a hundred of these, for symbols that are too small to gain from more probes.
        template.probes.drain(..template.probes.len().saturating_sub(1 + usize::from(template.cell > 2.0)));
        for level in &mut template.probes {
            level.probes = level.probes.iter().step_by(level.probes.len() / MOST_PROBES + 1).cloned().collect();
        }
        (examples.len() > 1 || others.is_empty()).then_some(template)
    }
}

fn usable(samples: &[Sample]) -> Vec<usize> {
    let is_usable = |&index: &usize| {
        let Sample { image, bounds, .. } = samples[index];
        bounds.intersection(&image.bounds()).area() >= 0.25 * bounds.area() && bounds.width.min(bounds.height) >= 1.0
    };
    (0..samples.len()).filter(is_usable).collect()
}

/// Up to `most` looks of a class, each made from the first example that no earlier one fits. Examples without structure
/// are in none.
pub fn looks(label: &str, samples: &[Sample], most: usize) -> Vec<Look> {
    let mut left = usable(samples);
    let mut looks = Vec::new();
    while !left.is_empty() && looks.len() < most {
        let first = left.remove(0);
        looks.extend(look(label, samples, first, &left, true));
        left.retain(|index| !looks.last().is_some_and(|look: &Look| look.examples.contains(index)));
    }
    looks
}

/// Without `minds_details`, a detail that alone tells which way round the part lies may be lost.
fn look(label: &str, samples: &[Sample], first: usize, others: &[usize], minds_details: bool) -> Option<Look> {
    /// The evidence from which another example is of the same look. The rest may be the ground in the first one's box.
    const ALIKE: f32 = 0.6;
    /// An edge stays if the others have it this often.
    const COMMON: f32 = 0.35;
    /// The degrees from a right angle beyond which an example shows that parts lie at any angle.
    const ASKEW: f32 = 10.0;

    let sample = &samples[first];
    let patch = Patch::new(sample);
    let mut draft = Draft::new(sample, &patch)?;
    let mut template = draft.template(label, sample, &patch)?;
    if minds_details && !others.is_empty() {
        template = symmetries::added(template, &patch.greys, draft.origin);
    }
    let fitted = |&index: &usize| {
        let other = &samples[index];
        let scales = [1.0, (other.bounds.area() / sample.bounds.area()).sqrt()];
        let fit = best_fit(&template, &Patch::new(other).greys, other.bounds, &scales)?;
        (fit.evidence >= ALIKE).then_some((index, fit))
    };
    let (members, fits): (Vec<usize>, Vec<Fit>) = par_map(others, fitted).into_iter().flatten().unzip();
    if !fits.is_empty() {
        let mut shares = (0..).map(|edge| mean(fits.iter().map(|fit| fit.found[edge])));
        draft.edges.retain(|_| shares.next().is_some_and(|share| share >= COMMON));
        template = draft.template(label, sample, &patch).unwrap_or(template);
        let scales = fits.iter().map(|fit| fit.pose.scale);
        template.scales = (scales.clone().fold(1.0, f32::min), scales.fold(1.0, f32::max));
        template.is_turned = fits.iter().any(|fit| wrapped(4.0 * fit.pose.angle).abs() > 4.0 * ASKEW);
    }
    let agreement = mean(fits.iter().map(|fit| fit.evidence));
    Some(Look { template, patch, agreement, origin: draft.origin, examples: [vec![first], members].concat() })
}

/// The best fit near the middle of a box, at any turn and about one of these scales.
pub(super) fn best_fit(template: &Template, greys: &Greys, bounds: Rect, scales: &[f32]) -> Option<Fit> {
    /// Of the box's longer side.
    const REACH: f32 = 0.25;
    /// What a turn or a mirror image must gain, so that a symmetric part is taken to lie upright.
    const TURN_PRICE: f32 = 0.03;

    let area = Rect::around([bounds.centre()]).grown(REACH * bounds.width.max(bounds.height));
    let is_new = |&(index, scale): &(usize, &f32)| index == 0 || (scale / scales[0]).ln().abs() > 0.05;
    let mut best = None::<(f32, Fit)>;
    // Symmetries choose the turn better than evidence does.
    for (turn, price) in
        [(0.0, 0.0), (180.0, TURN_PRICE)].into_iter().skip(usize::from(!template.symmetries.is_empty()))
    {
        let range = Range { turn, mirror: turn > 0.0, area: Some(area), ..Range::upright(1.0) };
        let searcher = Searcher::new(template, 0, greys, range, &unobserved);
        for (_, &scale) in scales.iter().enumerate().filter(is_new) {
            for fit in searcher.pass(scale, false).unwrap_or_default() {
                if best.as_ref().is_none_or(|best| fit.evidence - price > best.0) {
                    best = Some((fit.evidence - price, fit));
                }
            }
        }
        if best.as_ref().is_some_and(|best| best.0 > 1.0 - 2.0 * TURN_PRICE) {
            break;
        }
    }
    best.map(|best| best.1)
}
