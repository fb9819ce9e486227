//! The constants that shape the features.

/// What the features depend on besides the pixels. A model stores those that it was trained with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Parameters {
    /// Gradients weaker than this are sensor and JPEG noise, which normalising must not blow up.
    pub noise_floor: f32,
    /// Keeps one very strong edge from outvoting the rest of a template.
    pub clip: f32,
    /// Brings L to about the range of the other channels.
    pub lightness_unit: f32,
    /// The same for a and b.
    pub chroma_unit: f32,
    /// The chroma that counts half. Without this limit the inks of a poster outshout any photo.
    pub chroma_knee: f32,
    /// A change of hue marks a border more surely than one of lightness, which may be a shadow.
    pub border_chroma_weight: f32,
    /// The Lab difference at which a border in plain surroundings has half its greatest value.
    pub border_knee: f32,
    /// How much the borders around one weaken it.
    pub border_rivalry: f32,
    /// The value that the strongest border approaches.
    pub greatest_border: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self::from([0.025, 0.5, 256.0, 50.0, 30.0, 2.0, 12.0, 0.7, 1.3])
    }
}

/// In the order of the fields.
impl From<[f32; 9]> for Parameters {
    fn from(values: [f32; 9]) -> Self {
        let [noise_floor, clip, lightness_unit, chroma_unit, chroma_knee, borders @ ..] = values;
        let [border_chroma_weight, border_knee, border_rivalry, greatest_border] = borders;
        Self {
            noise_floor,
            clip,
            lightness_unit,
            chroma_unit,
            chroma_knee,
            border_chroma_weight,
            border_knee,
            border_rivalry,
            greatest_border,
        }
    }
}

impl From<Parameters> for [f32; 9] {
    fn from(it: Parameters) -> Self {
        [
            it.noise_floor,
            it.clip,
            it.lightness_unit,
            it.chroma_unit,
            it.chroma_knee,
            it.border_chroma_weight,
            it.border_knee,
            it.border_rivalry,
            it.greatest_border,
        ]
    }
}
