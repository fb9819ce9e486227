//! The middle level: finer shifts, turns and scales around a peak, by Steger's sum over normalised gradients.

use aog_numeric::{argmax, sort_by_number};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose, Rect};

use super::scan::angle_step;
use crate::features::gradients::Gradients;
use crate::features::greys::Greys;
use crate::features::ridges::Ridges;
use crate::features::vectorised;
use crate::model::template::Template;

/// The shifts that are tried along each axis, in cells: a vector's lanes.
const SHIFTS: usize = 8;

pub(crate) struct Tracker<'a> {
    template: &'a Template,
    gradients: Gradients,
    ridges: Ridges,
}

impl<'a> Tracker<'a> {
    /// For any turn at about this place and scale.
    pub(crate) fn new(template: &'a Template, greys: &Greys, pose: &Pose) -> Self {
        let cell = template.middle.cell * pose.scale;
        let reach = 1.06 * template.layout.radius * pose.scale + (SHIFTS / 2 + 2) as f32 * cell;
        let gradients = Gradients::over(greys, Rect::around([pose.origin]).grown(reach), cell);
        Self { template, ridges: Ridges::new(&gradients), gradients }
    }

    /// The distinct poses near those of a peak that are worth a fit, best first.
    pub(crate) fn best(&self, poses: &[Pose]) -> Vec<Pose> {
        /// A part of which half is hidden has this share, and clutter seldom does.
        const LEAST: f32 = 0.36;
        /// A pose is kept if it has this much of the best one's share.
        const RIVAL: f32 = 0.85;
        /// Thirds of the step between two scans.
        const SCALES: [f32; 3] = [1.0, 0.96, 1.04];

        let step = angle_step(self.template);
        let turned = |pose: &Pose, scale: f32| {
            [0.0, -1.0, 1.0].map(|by| self.shifted(&Pose { angle: pose.angle + by * step / 3.0, scale, ..*pose }))
        };
        let mut tried: Vec<_> = SCALES.iter().flat_map(|factor| turned(&poses[0], poses[0].scale * factor)).collect();
        let scale = tried[argmax(tried.iter().map(|it| it.0))].1.scale;
        tried.extend(poses[1..].iter().flat_map(|pose| turned(pose, scale)));
        sort_by_number(&mut tried, |it| -it.0);
        let least = LEAST.max(RIVAL * tried[0].0);
        let mut distinct = Vec::<Pose>::new();
        for (_, pose) in tried.into_iter().take_while(|it| it.0 >= least) {
            if !distinct.iter().any(|other| is_same_turn(other, &pose, step)) {
                distinct.push(pose);
            }
        }
        distinct
    }

    /// The best shift of a pose, and the share of the marks that agree there.
    pub(crate) fn shifted(&self, pose: &Pose) -> (f32, Pose) {
        let sums = vectorised!(self.sums(pose));
        let best = argmax(sums.as_flattened().iter().copied());
        let shift = |step: usize| step as f32 - 0.5 * (SHIFTS - 1) as f32;
        let origin = pose.origin + Point::new(shift(best % SHIFTS), shift(best / SHIFTS)) * self.gradients.grid.scale;
        (sums.as_flattened()[best] / self.template.middle.marks.len() as f32, Pose { origin, ..*pose })
    }

    #[inline(always)]
    fn sums(&self, pose: &Pose) -> [[f32; SHIFTS]; SHIFTS] {
        /// What a mark counts whose dark and light are swapped.
        const SWAPPED: f32 = 0.8;

        let width = self.gradients.width;
        let placed = self.gradients.place(pose);
        let mut sums = [[0.0; SHIFTS]; SHIFTS];
        for mark in &self.template.middle.marks {
            let first = placed.point(mark.at) - Point::new(0.5, 0.5) * (SHIFTS - 1) as f32;
            let normal = placed.direction(mark.normal);
            let start = (first.y as usize).saturating_mul(width).saturating_add(first.x as usize);
            let (Some(rightwards), Some(downwards)) =
                (self.ridges.rightwards.get(start..), self.ridges.downwards.get(start..))
            else {
                continue;
            };
            if rightwards.len() < SHIFTS * width {
                continue;
            }
            for (row, sums) in sums.iter_mut().enumerate() {
                let xs = &rightwards[row * width..][..SHIFTS];
                let ys = &downwards[row * width..][..SHIFTS];
                for lane in 0..SHIFTS {
                    let across = xs[lane] * normal.x + ys[lane] * normal.y;
                    let along = ys[lane] * normal.x - xs[lane] * normal.y;
                    let agreement = across * across - along * along;
                    let agreement = if agreement > 0.0 { agreement } else { 0.0 };
                    sums[lane] += agreement * if across > 0.0 { 1.0 } else { SWAPPED };
                }
            }
        }
        sums
    }
}

/// Whether two poses face one way, and differ by less than so many degrees.
pub(crate) fn is_same_turn(a: &Pose, b: &Pose, degrees: f32) -> bool {
    a.mirrored == b.mirrored && wrapped(a.angle - b.angle).abs() < degrees
}
