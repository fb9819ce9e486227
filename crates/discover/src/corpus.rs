//! The images as learning sees them, beside those that stand for chance.

use aog_vision::{Image, Pyramid};
use rayon::prelude::*;

use crate::Error;
use crate::edgelets::{Sheet, Whitening, scales};

/// The least size of an object that learning looks for, as a share of the image's mean side.
const LEAST_SHARE: f32 = 0.25;
/// With fewer backgrounds than this, decoys stand in for chance too.
const ENOUGH_BACKGROUNDS: usize = 20;
/// What is discovered must stand out in this share of the photos. In any large set, a few are alike.
const LEAST_COVERAGE: f32 = 0.4;

/// Whether so many of the photos are enough to say that something repeats.
pub(crate) fn covers(explained: usize, photos: usize) -> bool {
    explained as f32 >= LEAST_COVERAGE * photos as f32
}

pub(crate) struct Photo<'a> {
    pub(crate) pyramid: Pyramid<'a>,
    /// Its edgelets at every scale that is searched.
    pub(crate) sheets: Vec<Sheet>,
}

impl<'a> Photo<'a> {
    fn new(image: &'a Image, whitening: &Whitening) -> Self {
        let pyramid = Pyramid::new(image);
        let sheet = |scale| Sheet::whole(&pyramid, scale, 0.0, whitening);
        Self { sheets: Self::scales(image).into_iter().map(sheet).collect(), pyramid }
    }

    pub(crate) fn scales(image: &Image) -> Vec<f32> {
        scales(image, LEAST_SHARE)
    }

    pub(crate) fn image(&self) -> &'a Image {
        self.pyramid.image()
    }
}

pub(crate) struct Corpus<'a> {
    pub(crate) photos: Vec<Photo<'a>>,
    /// Photos without the object: the backgrounds if there are enough, and else [decoys](crate::chance) too.
    pub(crate) chance: Vec<Photo<'a>>,
    /// Images that the user knows to hold no object.
    pub(crate) backgrounds: &'a [Image],
    pub(crate) whitening: Whitening,
    pub(crate) seed: u64,
}

impl<'a> Corpus<'a> {
    pub(crate) fn new(
        images: &'a [Image],
        decoys: &'a [Image],
        backgrounds: &'a [Image],
        seed: u64,
    ) -> Result<Self, Error> {
        let decoys = decoys.iter().filter(|_| backgrounds.len() < ENOUGH_BACKGROUNDS);
        let images: Vec<&Image> = images.iter().collect();
        let chance: Vec<&Image> = backgrounds.iter().chain(decoys).collect();
        let whitening = Whitening::learn(&[&images[..], &chance[..]].concat())?;
        let [photos, chance] =
            [images, chance].map(|images| images.into_par_iter().map(|image| Photo::new(image, &whitening)).collect());
        Ok(Self { photos, chance, backgrounds, whitening, seed })
    }

    /// The half of the chance photos that models may learn to reject.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = &Photo<'a>> {
        self.chance.iter().step_by(2)
    }

    /// The other half, on which thresholds are set.
    pub(crate) fn held_out(&self) -> impl Iterator<Item = &Photo<'a>> {
        self.chance.iter().skip(1).step_by(2)
    }
}
