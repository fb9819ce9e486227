//! The poses at which a class is looked for.

use aog_vision::conventions::wrapped;
use aog_vision::{ParseSettings, Rect, Rotation};

use crate::{Class, Sampling};

const RIGHT_ANGLES: [f32; 4] = [0.0, 90.0, 180.0, -90.0];
/// An object longer than this many times the image would lie mostly outside it.
const LONGEST: f32 = 1.5;
/// The default search reaches this factor beyond the sizes that training saw, each way.
pub(crate) const WIDENING: f32 = 3.0;

/// Sizes, turns and facings.
#[derive(Debug, Clone, PartialEq)]
pub struct Range {
    /// Image pixels per model pixel, least and greatest. It is empty if the first is the greater.
    pub scales: (f32, f32),
    /// The angles around which the object may be turned, in degrees.
    pub headings: Vec<f32>,
    /// The degrees either way from each heading; 180 is every turn.
    pub turn: f32,
    /// The most degrees between two views.
    pub angle_step: f32,
    /// Whether mirror images count.
    pub mirror: bool,
    /// The part of the image to search, if not all.
    pub area: Option<Rect>,
}

impl Range {
    /// Objects of these lengths in pixels, as far as the frame can hold and the model can see them, at the turns and
    /// facings of the settings.
    pub fn new(class: &Class, lengths: (f32, f32), frame: &Rect, settings: &ParseSettings) -> Self {
        let greatest = lengths.1.min(LONGEST * frame.width.max(frame.height));
        let seen = RIGHT_ANGLES.into_iter().zip(class.seen.quarters).filter_map(|(angle, seen)| seen.then_some(angle));
        let as_trained = Self {
            scales: ((lengths.0 / class.length).max(class.sampling.least_scale), greatest / class.length),
            headings: seen.collect(),
            turn: class.seen.turn,
            angle_step: class.sampling.angle_step,
            mirror: settings.mirror && !class.symmetric,
            area: None,
        };
        as_trained.turned(settings.rotation)
    }

    /// One scale, upright and unmirrored, everywhere.
    pub fn upright(scale: f32) -> Self {
        Self { scales: (scale, scale), headings: vec![0.0], turn: 0.0, angle_step: 90.0, mirror: false, area: None }
    }

    /// The same with other turns. [`Rotation::AsTrained`] changes nothing.
    pub fn turned(&self, rotation: Rotation) -> Self {
        match rotation {
            Rotation::None => Self { turn: 0.0, ..self.clone() },
            Rotation::Within(turn) => Self { turn, ..self.clone() },
            Rotation::Quarters => Self { headings: RIGHT_ANGLES.into(), turn: 0.0, ..self.clone() },
            _ => self.clone(),
        }
    }

    /// Whether an object at this scale and angle is wanted.
    pub fn holds(&self, scale: f32, angle: f32) -> bool {
        (self.scales.0..=self.scales.1).contains(&scale) && self.degrees_beyond(angle) < 1e-3
    }

    /// How far an angle lies outside the range.
    pub fn degrees_beyond(&self, angle: f32) -> f32 {
        let nearest = self.headings.iter().map(|heading| wrapped(angle - heading).abs()).fold(180.0, f32::min);
        (nearest - self.turn).max(0.0)
    }

    /// The angles of its views: each heading, and evenly spaced turns from it.
    pub(crate) fn angles(&self) -> Vec<f32> {
        let turn = self.turn.clamp(0.0, 180.0);
        let count = (turn / self.angle_step.max(1.0)).ceil() as i32;
        let mut angles = Vec::new();
        for heading in &self.headings {
            for step in -count..=count {
                // Rounded, so that an angle which two headings reach is searched once.
                let angle = (wrapped(heading + turn * step as f32 / count.max(1) as f32) * 100.0).round() / 100.0;
                if !angles.contains(&angle) {
                    angles.push(angle);
                }
            }
        }
        angles
    }

    /// The scales of its views, from small to large. Every scale of the range lies within half a step of one.
    pub(crate) fn levels(&self, &Sampling { scale_step, anchor, .. }: &Sampling) -> Vec<f32> {
        let (least, greatest) = self.scales;
        if least > greatest {
            return Vec::new();
        }
        if let Some(anchor) = anchor {
            let level = |scale: f32| (scale / anchor).log(scale_step).round() as i32;
            return (level(least)..=level(greatest)).map(|level| anchor * scale_step.powi(level)).collect();
        }
        let count = ((greatest / least).log(scale_step) - 1e-3).ceil().max(1.0);
        (0..count as usize).map(|level| least * (greatest / least).powf((level as f32 + 0.5) / count)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(headings: &[f32], turn: f32, angle_step: f32) -> Range {
        Range { scales: (0.7, 5.0), headings: headings.into(), turn, angle_step, mirror: true, area: None }
    }

    #[test]
    fn turns_are_evenly_spaced_and_none_is_tried_twice() {
        assert_eq!(range(&[0.0], 20.0, 15.0).angles(), [-20.0, -10.0, 0.0, 10.0, 20.0]);
        assert_eq!(range(&[0.0, 90.0], 180.0, 90.0).angles(), [180.0, -90.0, 0.0, 90.0]);
        assert_eq!(range(&[90.0], 0.0, 15.0).angles(), [90.0]);
    }

    #[test]
    fn a_turn_is_measured_from_the_nearest_heading_across_the_seam() {
        let range = range(&[0.0, 180.0], 10.0, 15.0);
        assert_eq!([-175.0, 30.0, -100.0].map(|angle| range.degrees_beyond(angle)), [0.0, 20.0, 70.0]);
    }

    #[test]
    fn every_scale_is_within_half_a_step_of_a_level() {
        for anchor in [None, Some(1.3)] {
            let sampling = Sampling {
                scale_step: 1.25,
                anchor,
                least_scale: 0.1,
                angle_step: 15.0,
                turns_itself: false,
                tile: (9, 9),
                patience: None,
            };
            let levels = range(&[0.0], 0.0, 15.0).levels(&sampling);
            assert!(levels.len() <= 10);
            for scale in (70..=500).map(|hundredths| hundredths as f32 / 100.0) {
                assert!(levels.iter().any(|level| (level / scale).log(1.25).abs() <= 0.501), "{scale} in {levels:?}");
            }
        }
    }
}
