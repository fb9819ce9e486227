//! Near twins: templates that fit each other's examples but for a few edges.

use aog_numeric::par_map;
use aog_vision::Rect;

use super::look::{Look, best_fit};
use super::telling::telling;
use crate::model::template::{Template, Twin};
use crate::search::fit::window;

/// Gives each template its twins. `looks` holds their examples.
pub(super) fn add(templates: &mut [Template], looks: &[Look]) {
    /// Twins differ in radius by less than this factor, and each has this evidence on the other's example.
    const SIMILAR_SIZE: f32 = 1.5;
    const ALIKE: f32 = 0.5;

    let lacking = |(own, other): (usize, usize)| {
        let ratio = templates[own].layout.radius / templates[other].layout.radius;
        let Look { patch, origin, .. } =
            Some(&looks[other]).filter(|_| own != other && ratio.max(ratio.recip()) < SIMILAR_SIZE)?;
        let bounds = Rect::around([*origin]).grown(templates[other].layout.radius);
        let fit = best_fit(&templates[own], &patch.greys, bounds, &[1.0]).filter(|fit| fit.evidence >= ALIKE)?;
        Some(telling(&templates[own], &window(&templates[own], &patch.greys, &fit.pose), &[fit.pose]))
    };
    let count = templates.len();
    let all = par_map((0..count * count).map(|at| (at / count, at % count)), lacking);
    for (own, template) in templates.iter_mut().enumerate() {
        let twin = |other: usize| {
            let telling = all[other * count + own].as_ref().and(all[own * count + other].clone())?;
            Some(Twin { template: other, telling })
        };
        template.twins = (0..count).filter_map(twin).collect();
    }
}
