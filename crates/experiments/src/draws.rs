//! A score measured on a few random draws at each value of a setting.

use crate::plot::Series;

/// The scores at one value of the setting.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Draws {
    pub(crate) at: f64,
    pub(crate) mean: f64,
    pub(crate) least: f64,
    pub(crate) most: f64,
}

impl Draws {
    /// Gathers (value of the setting, score) pairs, in which those of one value are neighbours.
    pub(crate) fn gather(scores: impl IntoIterator<Item = (f64, f64)>) -> Vec<Self> {
        let summary = |alike: &[(f64, f64)]| {
            let scores = || alike.iter().map(|&(_, score)| score);
            Self {
                at: alike[0].0,
                mean: scores().sum::<f64>() / alike.len() as f64,
                least: scores().fold(f64::INFINITY, f64::min),
                most: scores().fold(f64::NEG_INFINITY, f64::max),
            }
        };
        Vec::from_iter(scores).chunk_by(|one, next| one.0 == next.0).map(summary).collect()
    }
}

/// The means, in a band from the worst draw to the best. So few draws would not support a confidence interval.
pub(crate) fn series(name: &str, curve: &[Draws]) -> Series {
    Series::curve(name, curve.iter().map(|draws| (draws.at, draws.mean)))
        .band(curve.iter().map(|draws| (draws.at, draws.least, draws.most)))
}

/// Such as `0.500 (0.400 to 0.600) from 1, 0.900 from 10`, where the preposition is `from`.
pub(crate) fn in_words(curve: &[Draws], preposition: &str) -> String {
    let words = |Draws { at, mean, least, most }: &Draws| {
        let range = if least < most { format!(" ({least:.3} to {most:.3})") } else { String::new() };
        format!("{mean:.3}{range} {preposition} {at}")
    };
    curve.iter().map(words).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_that_differ_are_told_with_their_range() {
        let curve = Draws::gather([(1.0, 0.7), (1.0, 0.4), (1.0, 0.4), (10.0, 0.9)]);
        assert_eq!(in_words(&curve, "from"), "0.500 (0.400 to 0.700) from 1, 0.900 from 10");
    }
}
