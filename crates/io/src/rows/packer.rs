//! From numbers to bits, while finding out what threshold they call for.

use aog_bits::BitMatrix;

use super::strays::Strays;
use crate::Cause;

/// What is known of all values so far.
#[derive(Clone, Copy)]
pub(super) struct Range {
    least: f64,
    greatest: f64,
    pub(super) is_binary: bool,
}

impl Range {
    pub(super) fn threshold(self) -> f64 {
        if self.is_binary {
            0.5
        } else if self.least == self.greatest {
            // One value throughout: ON if it is positive.
            (self.least / 2.0).abs()
        } else {
            self.least.midpoint(self.greatest)
        }
    }

    pub(super) fn describe(self, threshold: f64) -> String {
        let Self { least, greatest, .. } = self;
        let outcome = match (least >= threshold, greatest >= threshold) {
            (true, _) => ", which is all of them",
            (_, false) => ", which is none of them",
            _ => "",
        };
        let [least, greatest, threshold] = [least, greatest, threshold].map(|value| value as f32);
        format!("Values run from {least} to {greatest}; those of at least {threshold} are ON{outcome}.")
    }
}

/// Thresholds rows. Without a threshold it takes the one that the first row calls for, which for 0/1 data and most
/// 8-bit images is the one that all rows call for, so that they need no second pass.
pub(super) struct Packer {
    threshold: Option<f64>,
    range: Range,
    strays: Strays,
    words: Vec<u64>,
}

impl Packer {
    pub(super) fn new(threshold: Option<f64>) -> Self {
        let range = Range { least: f64::INFINITY, greatest: f64::NEG_INFINITY, is_binary: true };
        Self { threshold, range, strays: Strays::default(), words: Vec::new() }
    }

    pub(super) fn range(&self) -> Range {
        self.range
    }

    pub(super) fn strays(&self) -> &Strays {
        &self.strays
    }

    pub(super) fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// `place` gives the row and column of a value in the file, from 1.
    pub(super) fn push_bytes(
        &mut self,
        bits: &mut BitMatrix,
        bytes: &[u8],
        place: impl Fn(usize) -> [usize; 2],
    ) -> Result<(), Cause> {
        let (least, greatest) =
            bytes.iter().fold((u8::MAX, 0), |(least, greatest), &byte| (least.min(byte), greatest.max(byte)));
        if greatest > 1 {
            self.strays.add(bytes.iter().map(|&byte| byte.into()), place);
        }
        let threshold = self.widen(least.into(), greatest.into(), greatest <= 1);
        if threshold > f64::from(u8::MAX) {
            return bits.push_words(&vec![0; bytes.len().div_ceil(64)]).map_err(bits_cause);
        }
        bits.push_bytes(bytes, threshold.ceil() as u8).map_err(bits_cause)
    }

    /// The values must be finite.
    pub(super) fn push_values(
        &mut self,
        bits: &mut BitMatrix,
        values: &[f64],
        place: impl Fn(usize) -> [usize; 2],
    ) -> Result<(), Cause> {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let is_binary = values.iter().fold(true, |all, &value| all & ((value == 0.0) | (value == 1.0)));
        if !is_binary {
            self.strays.add(values.iter().copied(), place);
        }
        let threshold = self.widen(least, greatest, is_binary);
        let word = |values: &[f64]| values.iter().rfold(0, |word, &value| word << 1 | u64::from(value >= threshold));
        self.words.clear();
        self.words.extend(values.chunks(64).map(word));
        bits.push_words(&self.words).map_err(bits_cause)
    }

    /// Takes in a row's range, and gives the threshold in force.
    fn widen(&mut self, least: f64, greatest: f64, is_binary: bool) -> f64 {
        self.range.least = self.range.least.min(least);
        self.range.greatest = self.range.greatest.max(greatest);
        self.range.is_binary &= is_binary;
        *self.threshold.get_or_insert(self.range.threshold())
    }
}

pub(super) fn bits_cause(error: aog_bits::Error) -> Cause {
    Cause::BadArray(error.to_string())
}
