//! What the classifier's evidence depends on besides what it learns. A model stores those that it was trained with.

/// A kind of region around a segment.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood {
    /// The standard deviation of its window, in units of the root of the photo's area.
    pub(crate) radius: f32,
    /// How sharply it shuts out segments of another tone, and those that are believed to be of another class.
    pub(crate) tone: f32,
    pub(crate) kinship: f32,
}

pub(crate) const COUNTED: usize = 2;
pub(crate) const WINDOWS: usize = 8;
pub(crate) const EXPERTS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Parameters {
    /// A photo is cut into about this many segments.
    pub(crate) segments: f32,
    /// But they are at least this many pixels across, so that each holds descriptors.
    pub(crate) least_step: f32,
    /// The difference in colour that counts as much as the distance between two segments.
    pub(crate) compactness: f32,
    /// The total gradient, in L\* a pixel, under which a descriptor fades: noise is not to look like texture.
    pub(crate) faint: f32,
    /// The regions whose words are counted.
    pub(crate) counted: [Neighbourhood; COUNTED],
    /// Windows around the segment, above, below and beside it, and all of the photo: x, y and radius.
    pub(crate) layout: [(f32, f32, f32); WINDOWS],
    /// The experts' regions: near segments of one tone; segments that seem to be of one class; and the whole photo. So
    /// many of each are classified in a photo.
    pub(crate) experts: [(Neighbourhood, usize); EXPERTS],
    /// An expert's output is about a probability. Times this, it is about as large as log odds.
    pub(crate) vote_scale: f32,
    /// Keeps the networks from vetoing a class that they do not know.
    pub(crate) least_belief: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            segments: 280.0,
            least_step: 8.0,
            compactness: 14.0,
            faint: 1.0,
            counted: [
                Neighbourhood { radius: 0.05, tone: 0.7, kinship: 0.0 },
                Neighbourhood { radius: 0.15, tone: 0.3, kinship: 0.0 },
            ],
            layout: [
                (0.0, 0.0, 0.08),
                (0.0, -0.12, 0.06),
                (0.0, 0.12, 0.06),
                (0.12, 0.0, 0.06),
                (0.0, -0.3, 0.14),
                (0.0, 0.3, 0.14),
                (0.3, 0.0, 0.14),
                (0.0, 0.0, f32::INFINITY),
            ],
            experts: [
                (Neighbourhood { radius: 0.08, tone: 0.3, kinship: 0.0 }, 96),
                (Neighbourhood { radius: 0.3, tone: 0.0, kinship: 4.0 }, 48),
                (Neighbourhood { radius: f32::INFINITY, tone: 0.0, kinship: 0.0 }, 1),
            ],
            vote_scale: 5.0,
            least_belief: 0.002,
        }
    }
}
