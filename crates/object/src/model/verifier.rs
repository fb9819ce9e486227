//! A second opinion on an outline's parse.
//!
//! Templates see edges, and clutter has enough of those to bend almost any outline around. The evidence for a parse is
//! therefore a sum of three terms:
//!
//! | Term | What it asks | Learned from |
//! |---|---|---|
//! | Cues | Does any object stand out here? | Several classes, by one logistic regression |
//! | Gradients | Is it shaped like this class, however faintly? | The class, as the mean of its normalised HOG |
//! | Surface | Has it this class's colours and texture? | The class, as a naive Bayes log-likelihood ratio |

pub(crate) const CUES: usize = 12;
pub(crate) const ATTRIBUTES: usize = 12;
/// The degrees of freedom of Student's t, whose heavy tails let one odd trait cost little.
const FREEDOM: f32 = 5.0;

/// What is measured of one parse.
#[derive(Debug, Clone, Default)]
pub(crate) struct Observation {
    pub(crate) cues: [f32; CUES],
    pub(crate) gradients: Vec<f32>,
    pub(crate) surface: [Option<f32>; ATTRIBUTES],
    pub(crate) is_grey: bool,
}

/// The weights of an [`Observation`]. What has none counts for nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Verifier {
    pub(crate) cue_weights: Vec<f32>,
    pub(crate) gradient_weights: Vec<f32>,
    pub(crate) surface: Vec<Attribute>,
    /// Added in an image without colour, where objects and clutter alike have less evidence.
    pub(crate) grey_allowance: f32,
}

/// One measure of a surface: its mean and standard deviation in the class, and in any part of any photo.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Attribute {
    pub(crate) own: [f32; 2],
    pub(crate) any: [f32; 2],
    pub(crate) weight: f32,
}

impl Verifier {
    pub(crate) fn evidence(&self, seen: &Observation) -> f32 {
        let dot = |values: &[f32], weights: &[f32]| values.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
        let surface = seen.surface.iter().zip(&self.surface).filter_map(|(value, it)| Some(it.evidence((*value)?)));
        dot(&seen.cues, &self.cue_weights)
            + dot(&seen.gradients, &self.gradient_weights)
            + surface.sum::<f32>()
            + self.grey_allowance * f32::from(seen.is_grey)
    }
}

impl Attribute {
    fn evidence(&self, value: f32) -> f32 {
        let log_density = |[mean, deviation]: [f32; 2]| {
            -(FREEDOM + 1.0) / 2.0 * (((value - mean) / deviation).powi(2) / FREEDOM).ln_1p() - deviation.ln()
        };
        self.weight * (log_density(self.own) - log_density(self.any))
    }
}
