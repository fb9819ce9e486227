//! Finding the OR relations among borrowed patterns.

use aog_bits::BitImage;

use super::pattern::Pattern;
use super::window::ones;

/// The noise level is read from the density of the crops, and kept where its odds are finite and above 1.
const NOISE_RANGE: (f64, f64) = (0.01, 0.45);

/// The patterns that explain the crops as a mixture, each with the share of them that it explains best.
///
/// They are chosen one at a time, while one raises the log-likelihood by more than it costs to name it.
pub(super) fn choose<'a>(pool: &'a [Pattern], crops: &[BitImage]) -> Vec<(&'a Pattern, f64)> {
    let (channels, height, width) = crops[0].shape();
    let fitting: Vec<_> = pool.iter().filter(|pattern| pattern.bits().shape() == crops[0].shape()).collect();
    let on: usize = crops.iter().map(BitImage::count_ones).sum();
    let noise = (on as f64 / (crops.len() * channels * height * width) as f64).clamp(NOISE_RANGE.0, NOISE_RANGE.1);
    let ratios = |pattern: &&Pattern| crops.iter().map(|crop| log_ratio(pattern, crop, noise)).collect();
    let ratios: Vec<Vec<f64>> = fitting.iter().map(ratios).collect();

    let mut chosen = Vec::new();
    let mut likelihood = 0.0;
    loop {
        let with = |next: usize| (next, log_likelihood(&ratios, &[&chosen[..], &[next]].concat()));
        let best =
            (0..fitting.len()).filter(|next| !chosen.contains(next)).map(with).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((next, raised)) = best.filter(|best| best.1 > likelihood + (pool.len() as f64).ln()) else { break };
        chosen.push(next);
        likelihood = raised;
    }
    let winner = |crop: usize| chosen.iter().copied().max_by(|&a, &b| ratios[a][crop].total_cmp(&ratios[b][crop]));
    let share = |one| (0..crops.len()).filter(|&crop| winner(crop) == Some(one)).count() as f64 / crops.len() as f64;
    chosen.iter().map(|&one| (fitting[one], share(one))).filter(|&(_, share)| share > 0.0).collect()
}

/// ln P(crop | pattern) − ln P(crop | blank), which depends on the hits alone.
fn log_ratio(pattern: &Pattern, crop: &BitImage, noise: f64) -> f64 {
    let hits = ones(pattern.bits()).filter(|&(channel, row, column)| crop.get(channel, row, column)).count();
    (2.0 * hits as f64 - pattern.votes() as f64) * ((1.0 - noise) / noise).ln()
}

/// Of an even mixture of the chosen patterns and a blank, against blank crops. Without the blank, the first of two
/// alternatives would lose on the other's crops all that it gains on its own.
fn log_likelihood(ratios: &[Vec<f64>], chosen: &[usize]) -> f64 {
    let of_crop = |crop: usize| {
        let ratios = chosen.iter().map(|&one| ratios[one][crop]).chain([0.0]);
        let most = ratios.clone().fold(f64::MIN, f64::max);
        most + (ratios.map(|ratio| (ratio - most).exp()).sum::<f64>() / (chosen.len() + 1) as f64).ln()
    };
    (0..ratios[0].len()).map(of_crop).sum()
}
