//! A model at work on one page, as a [`Detector`].

use aog_detect::{Candidate, Class, Detail, Detector, Error, Medium, Sampling, Seen, View, suppress};
use aog_numeric::sort_by_number;
use aog_vision::{Detection, Image, ParseSettings, Part, Point, Pose, Rotation};

use super::peaks::{Peak, clash, peaks};
use crate::features::{Ink, PAPER_BLOCK, inputs};
use crate::model::boxes::weighted_mean;
use crate::model::{self, HandwritingModel, Level, part_name};
use crate::network::CELL;

/// The factors by which a tile is also enlarged (test-time augmentation).
const LOOKS: [f32; 5] = [1.0, 1.15, 0.87, 1.32, 0.76];

pub(super) struct PageDetector<'a> {
    model: &'a HandwritingModel,
    classes: Vec<Class>,
    image: &'a Image,
    ink: Ink<'a>,
    looks: usize,
}

pub(super) fn search_classes(model: &HandwritingModel) -> Vec<Class> {
    /// Model pixels along a side of a tile. It takes about 30 MB.
    const TILE: usize = 448;

    let describe = |model::Class { label, level, size, .. }: &model::Class| {
        let length = size.x.max(size.y);
        Class {
            label: label.clone(),
            length,
            seen: Seen { pixels: Some((length * level.scale, length * level.scale)), ..Seen::UPRIGHT },
            symmetric: true,
            other_turns: Rotation::None,
            sampling: Sampling {
                // Each search has only one level, which may lie anywhere.
                scale_step: 1.01,
                anchor: Some(level.scale),
                least_scale: 0.3,
                // Training slants and tilts symbols by more than half of this.
                angle_step: 22.5,
                turns_itself: false,
                tile: (TILE, TILE),
                patience: None,
            },
            calibration: model.calibration,
        }
    };
    model.classes.iter().map(describe).collect()
}

impl<'a> PageDetector<'a> {
    pub(super) fn new(model: &'a HandwritingModel, image: &'a Image, settings: &ParseSettings) -> Self {
        let looks = if settings.exact { LOOKS.len() } else { 3 };
        Self { model, classes: search_classes(model), image, ink: Ink::new(image), looks }
    }

    /// The peaks in and around a tile that is enlarged by this factor.
    fn look(&self, view: &View, level: Level, classes: &[usize], factor: f32) -> Vec<Peak> {
        /// Model pixels around a tile that the network is shown too, so that symbols at its border are whole.
        const CONTEXT: f32 = 32.0;

        let pose = Pose { scale: view.pose.scale / factor, ..view.pose }.shifted(Point::new(-CONTEXT, -CONTEXT));
        let side = |pixels: usize| ((pixels as f32 * factor + 2.0 * CONTEXT) as usize).next_multiple_of(CELL);
        let ink = self.ink.read(&pose, side(view.width), side(view.height), PAPER_BLOCK);
        // Most of a large sheet is blank.
        if ink.iter().all(|&tone| tone <= 0.0) {
            return Vec::new();
        }
        peaks(self.model, inputs(ink.view(), level.gain), classes, &pose)
    }
}

/// One peak for each symbol, with its mean probability and box over all looks.
fn joined(looks: Vec<Vec<Peak>>) -> Vec<Peak> {
    /// Peaks of one class whose boxes overlap so much are one symbol.
    const SAME: f32 = 0.35;

    let count = looks.len();
    let numbered = looks.into_iter().enumerate().flat_map(|(look, peaks)| peaks.into_iter().map(move |it| (look, it)));
    let mut left: Vec<_> = numbered.collect();
    sort_by_number(&mut left, |(_, peak)| -peak.probability);
    let mut joined = Vec::new();
    while let Some((_, leader)) = left.first().cloned() {
        let mut same = vec![left.remove(0)];
        same.extend(left.extract_if(.., |(_, it)| it.class == leader.class && it.bounds.iou(&leader.bounds) > SAME));
        let votes = (0..count).filter_map(|look| same.iter().find(|it| it.0 == look));
        let votes = votes.map(|(_, peak)| (peak.bounds, peak.probability));
        let probability = votes.clone().map(|vote| vote.1).sum::<f32>() / count as f32;
        joined.push(Peak { bounds: weighted_mean(votes), probability, ..leader });
    }
    joined
}

impl Detector for PageDetector<'_> {
    type Parse = Peak;
    type Error = Error;

    fn image(&self) -> &Image {
        self.image
    }

    fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn medium(&self) -> Medium {
        Medium::Manuscript
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<Peak>>, Error> {
        let classes: Vec<usize> = view.targets.iter().map(|target| target.class).collect();
        let Some(level) = classes.first().map(|&class| self.model.classes[class].level) else { return Ok(Vec::new()) };
        let factors = &LOOKS[..if view.is_probe { 1 } else { self.looks }];
        let mut peaks = joined(factors.iter().map(|&factor| self.look(view, level, &classes, factor)).collect());
        // A peak on the border of two tiles may move across it. Both then have it, and suppression keeps one.
        let own = view.bounds().grown(0.5 * CELL as f32);
        let frame = self.image.bounds();
        peaks.retain(|peak| own.holds(view.pose.to_model(peak.bounds.centre())) && frame.holds(peak.bounds.centre()));
        let candidate = |peak: Peak| Candidate {
            class: peak.class,
            pose: Pose { origin: peak.bounds.centre(), ..view.pose },
            bounds: peak.bounds,
            evidence: peak.probability,
            parse: peak,
        };
        let peaks = suppress(peaks, |peak| peak.bounds, |peak| peak.probability, |a, b| clash(&a.bounds, &b.bounds));
        Ok(peaks.into_iter().map(candidate).collect())
    }

    fn clashes(&self, a: &Candidate<Peak>, b: &Candidate<Peak>) -> bool {
        clash(&a.bounds, &b.bounds)
    }

    fn suggested_scale(&self, candidate: &Candidate<Peak>) -> f32 {
        let size = self.model.classes[candidate.class].size;
        (candidate.bounds.area() / (size.x * size.y)).sqrt()
    }

    fn finish(&self, candidate: &Candidate<Peak>, _: Detail) -> Result<Detection, Error> {
        let label = &self.model.classes[candidate.class].label;
        let posed = |mut part: Part| {
            part.scale = candidate.pose.scale;
            part.angle = candidate.pose.angle;
            part
        };
        let mut root = posed(Part::new(label, candidate.bounds, 0.0));
        for (index, placed) in candidate.parse.parts.iter().enumerate() {
            let mut part = posed(Part::new(part_name(index), placed.bounds, placed.value));
            part.branch = placed.branch;
            root.children.push(part);
        }
        Ok(Detection::new(label, root))
    }
}
