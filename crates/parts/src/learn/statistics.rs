//! The usual value of a sample.

use aog_numeric::sort_by_number;

/// The middle value, or the greater of the two in the middle; zero for no values. Unlike an interpolated median it is
/// one of the values, so a size is that of a real example.
pub(super) fn upper_median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    sort_by_number(&mut values, |&value| value);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
