//! The poses that lay most of a template on its own example, and the edges that tell each from the true one.

use aog_numeric::{mean, median, sort_by_number};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose};

use super::telling::telling;
use crate::features::gradients::Gradients;
use crate::features::greys::Greys;

use crate::model::template::{Symmetry, Template};
use crate::search::fit::{self, Fit, Freedom};
use crate::search::scan::{Responses, Turn, angle_step};
use crate::search::track::{Tracker, is_same_turn};

/// With less evidence, the search itself tells a pose from the true one.
const ALIKE: f32 = 0.5;
/// So it does with less than this share of the best other pose's, which shows how much of the template is ground.
const NEARLY: f32 = 0.7;
const SAME_SIZE: Freedom = Freedom { turns: true, scales: (1.0, 1.0) };

/// The template with its symmetries. Its example lies at `origin`.
pub(super) fn added(mut template: Template, greys: &Greys, origin: Point) -> Template {
    let own = Pose { origin, ..Pose::scaled(1.0) };
    let example = Example { template: &template, window: fit::window(&template, greys, &own), own };
    let fits = example.fits(greys);
    let pivot = example.pivot(&fits);
    let poses = match pivot {
        Some(pivot) => around(&template, pivot),
        None => fits
            .iter()
            .filter(|fit| fit.evidence >= NEARLY * fits[0].evidence)
            .map(|fit| fit.pose.seen_from(&own))
            .collect(),
    };
    let symmetries = poses.into_iter().map(|pose| Symmetry { pose, telling: example.telling(&pose) }).collect();
    template.symmetries = symmetries;
    template.pivot = pivot;
    template
}

struct Example<'a> {
    template: &'a Template,
    window: Gradients,
    own: Pose,
}

impl Example<'_> {
    /// At other turns than the true one.
    fn fits(&self, greys: &Greys) -> Vec<Fit> {
        /// In cells of the scan: how far the centre of a symmetry may be from the template's.
        const REACH: usize = 4;
        /// The share of the coarse marks that is worth a fit.
        const LEAST_SHARE: f32 = 0.45;

        let template = self.template;
        let step = 0.5 * angle_step(template);
        let responses = Responses::around(template, greys, self.own.origin, 1.0, REACH);
        let mut fits = Vec::new();
        for mirrored in [false, true] {
            for angle in (0..(360.0 / step).round() as usize).map(|count| count as f32 * step) {
                let peaks = responses.peaks(&[Turn::new(template, angle, mirrored)], LEAST_SHARE);
                let Some(peak) = peaks.first() else { continue };
                let (_, start) = Tracker::new(template, greys, &peak.poses[0]).shifted(&peak.poses[0]);
                fits.extend(fit::fit(template, 0, &self.window, start, SAME_SIZE).filter(|fit| fit.evidence >= ALIKE));
            }
        }
        sort_by_number(&mut fits, |fit| -fit.evidence);
        let mut distinct = Vec::<Fit>::new();
        for fit in fits {
            let is_same = |other: &Pose| is_same_turn(other, &fit.pose, step);
            if !is_same(&self.own) && !distinct.iter().any(|other| is_same(&other.pose)) {
                distinct.push(fit);
            }
        }
        distinct
    }

    /// The centre, if the template fits at any turn about it as well as at its best ones. That of a gear does not.
    fn pivot(&self, fits: &[Fit]) -> Option<Point> {
        /// The golden angle, whose multiples fall on no tooth's.
        const ODD_TURN: f32 = 137.508;
        const AS_WELL: f32 = 0.93;
        const LEAST_TURNS: usize = 16;

        let turned: Vec<&Fit> =
            fits.iter().filter(|fit| !fit.pose.mirrored && wrapped(fit.pose.angle).abs() > 45.0).collect();
        let fixed_point = |fit: &&Fit| {
            let Pose { origin: shift, angle, .. } = fit.pose.seen_from(&self.own);
            (shift + Point::new(-shift.y, shift.x) * (0.5 * angle).to_radians().tan().recip()) * 0.5
        };
        let points: Vec<Point> = turned.iter().map(fixed_point).collect();
        let pivot = Point::new(median(points.iter().map(|at| at.x)), median(points.iter().map(|at| at.y)));
        let anyhow = mean((1..12).map(|count| self.count(&about(pivot, count as f32 * ODD_TURN, false)).evidence));
        (turned.len() >= LEAST_TURNS && anyhow >= AS_WELL * turned[0].evidence).then_some(pivot)
    }

    fn count(&self, pose: &Pose) -> Fit {
        fit::count(self.template, 0, &self.window, self.own.compose(pose), SAME_SIZE)
    }

    fn telling(&self, pose: &Pose) -> Vec<u16> {
        let back = Pose::scaled(1.0).seen_from(pose);
        telling(self.template, &self.window, &[self.own.compose(pose), self.own.compose(&back)])
    }
}

fn about(pivot: Point, angle: f32, mirrored: bool) -> Pose {
    Pose { origin: pivot, scale: 1.0, angle: wrapped(angle), mirrored }.shifted(pivot * -1.0)
}

/// The turns of a round part, in both facings.
fn around(template: &Template, pivot: Point) -> Vec<Pose> {
    /// The cells by which the rim moves from one to the next. A notch is found within half of that.
    const STRIDE: f32 = 1.5;

    let count = (std::f32::consts::TAU * template.layout.radius / template.cell / STRIDE) as usize;
    let pose = |index: usize| about(pivot, 360.0 * index as f32 / count as f32, index >= count);
    (1..2 * count).map(pose).collect()
}
