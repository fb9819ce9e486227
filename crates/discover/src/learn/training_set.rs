//! The images as learning sees them, beside those that stand for chance.

use aog_numeric::par_map;
use aog_vision::{Image, Pyramid};

use crate::error::Error;
use crate::features::edgelet_map::EdgeletMap;
use crate::features::scales::scales;
use crate::features::whitening::Whitening;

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
    pub(crate) edgelet_maps: Vec<EdgeletMap>,
}

impl<'a> Photo<'a> {
    fn new(image: &'a Image, whitening: &Whitening) -> Self {
        let pyramid = Pyramid::new(image);
        let edgelet_map = |scale| EdgeletMap::whole(&pyramid, scale, 0.0, whitening);
        Self { edgelet_maps: scales(image).into_iter().map(edgelet_map).collect(), pyramid }
    }

    pub(crate) fn image(&self) -> &'a Image {
        self.pyramid.image()
    }
}

pub(crate) struct TrainingSet<'a> {
    pub(crate) photos: Vec<Photo<'a>>,
    /// Photos without the object: the backgrounds if there are enough, and else [decoys](mod@super::decoys) too.
    pub(crate) chance: Vec<Photo<'a>>,
    /// Images that the user knows to hold no object.
    pub(crate) backgrounds: &'a [Image],
    pub(crate) whitening: Whitening,
    pub(crate) seed: u64,
}

impl<'a> TrainingSet<'a> {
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
        let [photos, chance] = [images, chance].map(|images| par_map(images, |image| Photo::new(image, &whitening)));
        Ok(Self { photos, chance, backgrounds, whitening, seed })
    }

    /// The half of the chance photos that models may learn to reject.
    pub(crate) fn negatives(&self) -> impl Iterator<Item = &Photo<'a>> {
        self.chance.iter().step_by(2)
    }

    /// The other half, on which thresholds are set.
    pub(crate) fn held_out(&self) -> impl Iterator<Item = &Photo<'a>> {
        self.chance.iter().skip(1).step_by(2)
    }
}
