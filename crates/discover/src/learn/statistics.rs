//! A robust summary of scores.

use aog_numeric::{mean, sort_by_number};

/// The mean without the highest sixth and the lowest quarter of the values. A few near copies of one image cannot
/// raise it, and a few images without the object cannot sink it.
pub(crate) fn trimmed_mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    sort_by_number(&mut values, |&value| value);
    let count = values.len();
    mean(values.into_iter().take(count - (count + 2) / 6).skip(count / 4))
}
