//! Training: from boxes to templates.
//!
//! 1. A [`patch`] is cut around an example. If the crop touches a silhouette, it gets its ground back.
//! 2. Its [`contours`] are traced, less those of the ground.
//! 3. A [`draft`] takes each level's marks from them. Edges that the other examples of its [`look`] lack are dropped.
//! 4. The template is fitted to itself for its [`symmetries`], and to the other looks for its [`twins`].

mod contours;
mod draft;
mod drawings;
mod edgels;
mod look;
mod patch;
mod probes;
mod sample;
mod symmetries;
mod telling;
mod twins;

use aog_detect::unobserved;
use aog_numeric::par_map;
use aog_vision::{Image, ParseSettings, Rotation};

pub use self::drawings::{are_drawings, may_be_written};
pub use self::look::{Look, looks};
pub use self::sample::Sample;
use crate::model::PoseModel;

/// A model that searches for these looks. `backgrounds` hold no part, and can only raise thresholds.
pub fn train(looks: &[Look], backgrounds: &[&Image]) -> PoseModel {
    /// How far a threshold lies above the best fit to a background, and at least below a usual part.
    const CLEARANCE: f32 = 0.02;

    let mut templates = par_map(looks, |look| symmetries::added(look.template.clone(), &look.patch.greys, look.origin));
    twins::add(&mut templates, looks);
    let mut model = PoseModel { templates };
    let mut settings = ParseSettings::default();
    settings.rotation = Rotation::Within(180.0);
    let best = |image: &&Image| {
        let found = model.find(image, &settings, &unobserved).unwrap_or_default();
        found.iter().map(|it| (it.index, it.template.calibration.evidence(it.score))).collect::<Vec<_>>()
    };
    for (index, evidence) in par_map(backgrounds, best).into_iter().flatten() {
        let calibration = &mut model.templates[index].calibration;
        calibration.threshold = calibration.threshold.max((evidence + CLEARANCE).min(calibration.usual - CLEARANCE));
    }
    model
}
