//! The saved forms, which stay as they are when the types in memory change.

use aog_bits::BitMatrix;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::require;
use crate::{Error, Mixture, Statistics};

/// The version of a serialised [`Mixture`].
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
enum MixtureV1 {
    Shared { weights: Vec<f64>, columns: usize, words: Vec<u64>, noise_level: f64 },
    PerBit { weights: Vec<f64>, probabilities: Vec<f64> },
}

#[derive(Serialize, Deserialize)]
struct StatisticsV1 {
    rows: u64,
    log_likelihood: f64,
    masses: Vec<f64>,
    ones: Vec<f64>,
}

impl Serialize for Mixture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let weights = self.weights.clone();
        let columns = self.columns();
        let noise_level = self.noise_level;
        match self.probabilities.clone() {
            None => MixtureV1::Shared { weights, columns, words: self.templates.view().words().to_vec(), noise_level },
            Some(probabilities) => MixtureV1::PerBit { weights, probabilities },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mixture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}

impl Mixture {
    /// Reads a mixture that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        match version {
            1 => open(MixtureV1::deserialize(body)?).map_err(D::Error::custom),
            _ => Err(D::Error::custom(format!("format version {version} is unknown"))),
        }
    }
}

fn open(saved: MixtureV1) -> Result<Mixture, Error> {
    match saved {
        MixtureV1::PerBit { weights, probabilities } => Mixture::with_probabilities(weights, probabilities),
        MixtureV1::Shared { weights, columns, words, noise_level } => {
            let mut templates = BitMatrix::with_columns(columns);
            words.chunks(columns.div_ceil(64).max(1)).try_for_each(|row| templates.push_words(row))?;
            Mixture::with_shared_noise(weights, templates, noise_level)
        }
    }
}

impl Serialize for Statistics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { rows, log_likelihood, masses, ones } = self.clone();
        StatisticsV1 { rows, log_likelihood, masses, ones }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Statistics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StatisticsV1 { rows, log_likelihood, masses, ones } = StatisticsV1::deserialize(deserializer)?;
        let is_sound = !ones.is_empty()
            && ones.len().is_multiple_of(masses.len())
            && log_likelihood.is_finite()
            && masses.iter().chain(&ones).all(|sum| (0.0..f64::INFINITY).contains(sum));
        require(is_sound, "statistics", "finite sums, with a row of them for each component")
            .map_err(D::Error::custom)?;
        Ok(Self { rows, log_likelihood, masses, ones })
    }
}
