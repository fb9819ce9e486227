//! A class's compass to and from its stored form.

use super::checks::{GREATEST_LENGTH, bounded, in_range, require};
use super::v2::CompassV2;
use crate::Error;
use crate::features::Extractor;
use crate::model::{Appearance, Compass};

const MOST_HEADINGS: usize = 64;

impl From<&Compass> for CompassV2 {
    fn from(compass: &Compass) -> Self {
        Self {
            coarseness: compass.coarseness,
            feature_means: compass.extractor.means.to_vec(),
            templates: compass.appearance.templates.iter().copied().collect(),
        }
    }
}

impl CompassV2 {
    /// It has the feature parameters of its class's `extractor`.
    pub(super) fn open(self, extractor: Extractor) -> Result<Compass, Error> {
        in_range([&self.coarseness], 1.0, GREATEST_LENGTH)?;
        bounded(self.feature_means.iter().chain(&self.templates))?;
        let headings = self.templates.len() / Compass::LEVEL.taps();
        require((1..=MOST_HEADINGS).contains(&headings), "it has no headings, or too many")?;
        let means =
            self.feature_means.try_into().map_err(|_| Error::InvalidModel("it has the wrong number of features"))?;
        Ok(Compass {
            coarseness: self.coarseness,
            extractor: Extractor { means, ..extractor },
            appearance: Appearance::new(Compass::LEVEL, headings, self.templates)?,
        })
    }
}
