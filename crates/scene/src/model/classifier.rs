//! The pixel classifier: four voters on each superpixel, and a linear blend of their votes (stacking).
//!
//! | Voter | Sees | Is |
//! |---|---|---|
//! | MLPs | Words nearby, colour and roughness around it, and its place | One from each fold |
//! | Near expert | The Fisher vector of near superpixels of the same tone | Ridge regression |
//! | Kin expert | That of those which the MLPs give the same class, so roughly one object | The same |
//! | Photo expert | That of the whole photo | The same |
//!
//! The paper boosts on texton layout instead, which takes hours to train. The blend gives each vote one weight and each
//! class a bias: an MLP in its place overfits the training photos.

use ndarray::Array2;

use super::mlp::Mlp;
use crate::features::parameters::Parameters;
use crate::features::vocabulary::Vocabulary;

#[derive(Clone)]
pub(crate) struct Classifier {
    pub(crate) parameters: Parameters,
    pub(crate) vocabularies: Vec<Vocabulary>,
    /// One from each fold.
    pub(crate) networks: Vec<Mlp>,
    /// Each is (Fisher vector, class).
    pub(crate) experts: Vec<Array2<f32>>,
    /// It has no cues and no units. With them it learns the training photos by heart.
    pub(crate) blend: Mlp,
}
