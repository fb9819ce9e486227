//! The points of a template's edges, as each level of the search needs them.

use aog_vision::Point;

/// The steps of an [`Edge`]'s profile, and of a [`Probe`]'s.
pub(crate) const EDGE_STEPS: usize = 5;
pub(crate) const PROBE_STEPS: usize = 7;
/// The most marks of a level. Their responses on the top one then add up within a byte.
pub(crate) const MOST_COARSE: usize = 63;
pub(crate) const MOST_MIDDLE: usize = 128;

/// A place, and the unit vector in which the image gets lighter there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Mark {
    pub(crate) at: Point,
    pub(crate) normal: Point,
}

/// The marks of one of the two upper levels.
#[derive(Debug, Clone)]
pub(crate) struct Marks {
    /// The side of the level's cells.
    pub(crate) cell: f32,
    pub(crate) marks: Vec<Mark>,
}

/// What evidence is counted in.
#[derive(Debug, Clone)]
pub(crate) struct Edge {
    pub(crate) mark: Mark,
    /// Up to 1; less for a faint edge, and for one as soft as a shadow's.
    pub(crate) weight: f32,
    /// How much less its profile correlates with itself one cell further.
    pub(crate) sharpness: f32,
    /// The gradient across it and along it, a cell apart.
    pub(crate) profile: [Point; EDGE_STEPS],
}

/// What the last digits of a pose are measured with.
#[derive(Debug, Clone)]
pub(crate) struct Probe {
    pub(crate) mark: Mark,
    /// Up to 1; less where the example did not show the edge, and it was made up.
    pub(crate) trust: f32,
    /// The grey levels across it, less their mean.
    pub(crate) levels: [f32; PROBE_STEPS],
    /// What a shift by one step does to them, less what a change of brightness and contrast can do.
    pub(crate) slopes: [f32; PROBE_STEPS],
}

/// The probes of one level.
#[derive(Debug, Clone)]
pub(crate) struct Probes {
    /// The length of a step.
    pub(crate) spacing: f32,
    pub(crate) probes: Vec<Probe>,
}

/// The ends of a profile weigh less, since whatever lies beside the part reaches into them.
const TAPER: [f32; EDGE_STEPS] = [0.3, 0.8, 1.0, 0.8, 0.3];

/// How a stretch of gradients compares with an edge's profile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Likeness {
    /// Negative if dark and light are swapped.
    pub(crate) correlation: f32,
    /// Its contrast over that of the profile.
    pub(crate) gain: f32,
}

impl Edge {
    /// Its say between poses or classes that look alike. Light and shade must not outvote a small notch.
    pub(crate) fn vote(&self) -> f32 {
        self.weight * self.weight
    }

    #[inline]
    pub(crate) fn likeness(&self, seen: &[Point]) -> Likeness {
        let mut product = 0.0;
        let mut own_energy = 1e-6;
        let mut energy = 1e-6;
        for ((own, seen), taper) in self.profile.iter().zip(seen).zip(TAPER) {
            product += taper * own.dot(*seen);
            own_energy += taper * own.dot(*own);
            energy += taper * seen.dot(*seen);
        }
        Likeness { correlation: product / (own_energy * energy).sqrt(), gain: product.abs() / own_energy + 1e-6 }
    }
}

impl Likeness {
    /// From 0 to 1: whether anything like the edge is there, as it is when the light comes from another side.
    pub(crate) fn trace(self, usual: f32) -> f32 {
        const CORRELATIONS: (f32, f32) = (0.5, 0.75);

        self.graded(CORRELATIONS, usual)
    }

    /// From 0 to 1: whether it is the edge, with either side the darker, in a part that has the `usual` gain.
    pub(crate) fn presence(self, usual: f32) -> f32 {
        /// Presence grows between these correlations. A sharp edge has the first when it is over a cell off, or 50°.
        const CORRELATIONS: (f32, f32) = (0.62, 0.85);

        self.graded(CORRELATIONS, usual)
    }

    fn graded(self, correlations: (f32, f32), usual: f32) -> f32 {
        /// Shares of the usual gain. Shadows dim an edge so far, and the ground's grain is dimmer.
        const GAINS: (f32, f32) = (0.12, 0.25);

        let rise = |value: f32, (low, high): (f32, f32)| ((value - low) / (high - low)).clamp(0.0, 1.0);
        rise(self.correlation.abs(), correlations) * rise((self.gain / usual).min(2.0 * usual / self.gain), GAINS)
    }
}
