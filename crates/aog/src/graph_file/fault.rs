//! A mistake in the text of a graph, and what may have been meant.

/// A mistake at a byte of the text.
pub(super) struct Fault(pub(super) usize, pub(super) String);

/// A question that offers the known name nearest to a misspelt one, if any is near.
pub(super) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
    let nearest = known.into_iter().min_by_key(|other| distance(other))?;
    (distance(nearest) <= name.chars().count().div_ceil(3)).then(|| format!("; did you mean `{nearest}`?"))
}
