//! Surround suppression's test of whether two states are too close.

use std::f64::consts::TAU;

/// Where a part lies in the plane, as a [`Surround`] sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The first coordinate of its centre.
    pub x: f64,
    /// The second coordinate of its centre.
    pub y: f64,
    /// Its angle, in radians.
    pub angle: f64,
    /// Its size against the model's, above zero.
    pub scale: f64,
}

/// A window in position, angle and scale, for [`Composable::too_close`](crate::Composable::too_close).
///
/// ```
/// use aog_rcm::{Placement, Surround};
///
/// let window = Surround::new(4.0, 0.3, 1.5);
/// let better = Placement { x: 10.0, y: 10.0, angle: 0.1, scale: 2.0 };
/// assert!(window.contains(better, Placement { x: 17.0, angle: 6.2, ..better }));
/// assert!(!window.contains(better, Placement { scale: 1.0, ..better }));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Surround {
    /// The greatest distance between centres at scale 1. It grows with the scale.
    pub radius: f64,
    /// The greatest difference of angles, in radians.
    pub angle: f64,
    /// The greatest ratio of the larger scale to the smaller.
    pub scale_ratio: f64,
    /// The turn after which a part looks the same: 2π at first, and π for an edge that has no direction.
    pub period: f64,
}

impl Surround {
    /// A window with these limits. An infinite one ignores that coordinate.
    pub fn new(radius: f64, angle: f64, scale_ratio: f64) -> Self {
        Self { radius, angle, scale_ratio, period: TAU }
    }

    /// Whether `other` lies in the window around `centre`, edges included.
    pub fn contains(&self, centre: Placement, other: Placement) -> bool {
        let is_near =
            (other.x - centre.x).powi(2) + (other.y - centre.y).powi(2) <= (self.radius * centre.scale).powi(2);
        is_near && centre.scale.max(other.scale) <= self.scale_ratio * centre.scale.min(other.scale) && {
            let turn = (other.angle - centre.angle).rem_euclid(self.period);
            turn.min(self.period - turn) <= self.angle
        }
    }
}
