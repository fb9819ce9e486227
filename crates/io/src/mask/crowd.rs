//! Tells a crowd, such as a field of nuclei, from an object in pieces: its components are many, round and of like size.

use crate::region::Region;

/// Fewer may be the pieces of one object.
const LEAST_MEMBERS: usize = 6;
/// A member's area is within this factor of the median.
const LIKENESS: f32 = 3.0;
/// Smaller components are noise unless the crowd itself is that small, and have no say.
const SPECK_PIXELS: f32 = 16.0;

/// If the components, largest first, are a crowd: the least area of one that is an object.
pub(super) fn least_area(components: &[Region]) -> Option<f32> {
    /// Clumps may hold the rest of the area.
    const MEMBERS_SHARE: f32 = 0.25;
    /// Of the median. The frame or a neighbour may leave little of an object.
    const SLIVER_SHARE: f32 = 0.05;
    let areas: Vec<_> = components.iter().map(|component| component.area() as f32).collect();
    let largest = *areas.first()?;
    let total: f32 = areas.iter().sum();
    let voters = areas.partition_point(|&area| area >= SPECK_PIXELS.min(largest / LIKENESS));
    let median = areas[voters / 2];
    let is_member =
        |&at: &usize| (median / LIKENESS..=median * LIKENESS).contains(&areas[at]) && is_round(&components[at]);
    let members: Vec<_> = (0..voters).filter(is_member).map(|at| areas[at]).collect();
    let are_many = members.len() >= LEAST_MEMBERS && 3 * members.len() >= voters;
    let is_crowd = are_many && 2.0 * largest < total && members.iter().sum::<f32>() >= MEMBERS_SHARE * total;
    is_crowd.then_some(SPECK_PIXELS.min(SLIVER_SHARE * median))
}

/// Bars and fences cut an object into strips, squares and diamonds, which are not.
fn is_round(component: &Region) -> bool {
    /// Of its box. A diamond has 0.5, a disc 0.79.
    const FILL: std::ops::Range<f32> = 0.58..0.92;
    const MOST_ELONGATION: f32 = 2.5;
    let bounds = component.bounds();
    FILL.contains(&(component.area() as f32 / bounds.area()))
        && bounds.width.max(bounds.height) <= MOST_ELONGATION * bounds.width.min(bounds.height)
}
