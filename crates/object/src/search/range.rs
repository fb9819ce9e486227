//! Which sizes and turns of the object are searched.

use aog_vision::{Image, Rect};

use crate::model::{Class, Sizes};
use crate::{Error, ParseSettings, Rotation};

/// The default range is this much wider, each way, than the one seen in training.
const WIDENING: f32 = 1.5;
/// Crops say nothing of the frame, so the search starts a little below their size.
const BELOW_CROPS: f32 = 0.8;
/// Below an eighth of the model's resolution there is nothing left of the parts to see.
const LEAST_SCALE: f32 = 0.125;
/// Templates and springs bear half of this without loss.
pub(super) const ANGLE_STEP: f32 = 15.0;
const MOST_MEGAPIXELS: f32 = 2048.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    /// Image pixels per model pixel, least and greatest.
    pub(crate) scales: (f32, f32),
    /// The degrees around which `rotation` is taken.
    pub(crate) heading: f32,
    pub(crate) rotation: Rotation,
    pub(crate) mirror: bool,
    /// The part of the image to search, if not all.
    pub(crate) area: Option<Rect>,
}

impl Sizes {
    /// The least length, in pixels, that is searched by default in an image of this size.
    pub(crate) fn least_length(&self, width: usize, height: usize) -> f32 {
        let frame = (width as f32 * height as f32).sqrt();
        self.least_crop.map_or(self.shares.0 * frame / WIDENING, |crop| BELOW_CROPS * crop)
    }
}

impl Range {
    pub(crate) fn new(sizes: &Sizes, image: &Image, settings: &ParseSettings) -> Result<Self, Error> {
        let (width, height) = (image.width() as f32, image.height() as f32);
        let frame = (width * height).sqrt();
        let usual_greatest = sizes.least_crop.map_or(sizes.shares.1 * frame * WIDENING, |_| f32::INFINITY);
        let (least, greatest) =
            settings.size.unwrap_or((sizes.least_length(image.width(), image.height()), usual_greatest));
        // An object much larger than the image would lie mostly outside it.
        let greatest = greatest.min(WIDENING * width.max(height));
        let scales = ((least / sizes.length).max(LEAST_SCALE), greatest / sizes.length);
        let megapixels = (frame / scales.0).powi(2) / 1e6;
        if megapixels > MOST_MEGAPIXELS {
            let (width, height) = (image.width(), image.height());
            return Err(Error::SearchTooLarge { size: least, width, height, megapixels, limit: MOST_MEGAPIXELS });
        }
        Ok(Self {
            scales,
            heading: 0.0,
            rotation: settings.rotation.or_trained(sizes.turn),
            mirror: settings.mirror,
            area: None,
        })
    }

    /// The middles of equal steps across the range, at least `per_octave` of them an octave.
    pub(super) fn scale_steps(&self, per_octave: f32) -> Vec<f32> {
        let octaves = (self.scales.1 / self.scales.0).log2();
        let count = if octaves >= 0.0 { (octaves * per_octave).ceil().max(1.0) as usize } else { 0 };
        (0..count).map(|step| self.scales.0 * (octaves * (step as f32 + 0.5) / count as f32).exp2()).collect()
    }

    pub(super) fn angle_steps(&self) -> Vec<f32> {
        self.rotation.angles(ANGLE_STEP).into_iter().map(|turn| self.heading + turn).collect()
    }

    pub(super) fn holds(&self, scale: f32, angle: f32) -> bool {
        let turn_allowed = match self.rotation {
            Rotation::Within(limit) => limit == 180.0 || (angle - self.heading).abs() <= limit,
            _ => self.angle_steps().contains(&angle),
        };
        turn_allowed && (self.scales.0..=self.scales.1).contains(&scale)
    }
}

/// What is searched for each class, in words. Poses that all share are named once.
pub(crate) fn describe(classes: &[Class], settings: &ParseSettings) -> String {
    let poses = |class: &Class| {
        let mut settings = settings.clone();
        settings.rotation = settings.rotation.or_trained(class.sizes.turn);
        settings.describe_poses()
    };
    let alike = classes.chunk_by(|class, next| poses(class) == poses(next)).map(|classes| {
        let sizes = classes.iter().map(|class| format!("{} {}", class.label, describe_sizes(&class.sizes, settings)));
        format!("{}; {}", sizes.collect::<Vec<_>>().join(", "), poses(&classes[0]))
    });
    alike.collect::<Vec<_>>().join("; ")
}

fn describe_sizes(sizes: &Sizes, settings: &ParseSettings) -> String {
    match (settings.size, sizes.least_crop) {
        (Some((least, greatest)), _) => format!("{least} to {greatest} pixels long"),
        (None, Some(crop)) => format!("from {:.0} pixels long up to the whole image", BELOW_CROPS * crop),
        (None, None) => {
            let (least, greatest) = (100.0 * sizes.shares.0 / WIDENING, 100.0 * sizes.shares.1 * WIDENING);
            format!("{least:.0}% to {greatest:.0}% as long as the image's mean side")
        }
    }
}
