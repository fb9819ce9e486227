//! Runs the pixel classifier. MLPs classify each superpixel by its words, tones and their layout. Linear *experts*
//! classify the Fisher vectors of regions around it, one of which follows what the MLPs predict. A blend weighs all
//! those votes.

use aog_numeric::{par_map, product};
use ndarray::{Array2, ArrayView2, ArrayView3, s};

use crate::evidence::Evidence;
use crate::features::matrix::side_by_side;
use crate::features::parameters::Neighbourhood;
use crate::features::photo::SegmentedPhoto;
use crate::features::regions::{covering, memberships, spread};
use crate::features::vocabulary::Vocabulary;
use crate::features::{context, fisher};
use crate::model::classifier::Classifier;
use crate::model::mlp::{Mlp, beliefs};

impl Classifier {
    pub(crate) fn evidence(&self, lab: ArrayView3<f32>) -> Evidence {
        let photo = SegmentedPhoto::new(lab, &self.vocabularies, self.parameters);
        let mut predictions = Predictions::new(&photo, context::cues(&photo).view(), &self.networks);
        let vote = |(expert, regions)| predictions.vote(&photo, &self.vocabularies, expert, regions);
        let votes = par_map(self.experts.iter().zip(self.parameters.experts), vote);
        predictions.votes.extend(votes);
        predictions.into_evidence(photo, &self.blend)
    }
}

/// The votes on a photo so far. All arrays are (segment, class).
#[derive(Default)]
pub(crate) struct Predictions {
    /// The networks' probabilities.
    beliefs: Array2<f32>,
    pub(crate) votes: Vec<Array2<f32>>,
}

impl Predictions {
    /// Starts with the vote of at least one network.
    pub(crate) fn new(photo: &SegmentedPhoto, cues: ArrayView2<f32>, networks: &[Mlp]) -> Self {
        let beliefs = beliefs(networks, cues, Array2::zeros((cues.nrows(), 0)).view());
        Self { votes: vec![beliefs.mapv(|belief| (belief + photo.parameters.least_belief).ln())], beliefs }
    }

    pub(crate) fn memberships(&self, photo: &SegmentedPhoto, reach: Neighbourhood) -> Array2<f32> {
        memberships(photo, Some(self.beliefs.view()), reach)
    }

    /// An expert's vote, from up to `count` of its regions.
    pub(crate) fn vote(
        &self,
        photo: &SegmentedPhoto,
        vocabularies: &[Vocabulary],
        expert: &Array2<f32>,
        (reach, count): (Neighbourhood, usize),
    ) -> Array2<f32> {
        let regions = covering(&self.memberships(photo, reach), count);
        let mut outputs = Array2::zeros((regions.nrows(), expert.ncols()));
        for (kind, vocabulary) in vocabularies.iter().enumerate() {
            let weights = expert.slice(s![kind * fisher::BLOCK..(kind + 1) * fisher::BLOCK, ..]);
            outputs += &product(fisher::vectors(photo, kind, vocabulary, regions.view()).view(), weights);
        }
        spread(&regions, outputs.view()) * photo.parameters.vote_scale
    }

    pub(crate) fn into_evidence(self, photo: SegmentedPhoto, blend: &Mlp) -> Evidence {
        let cues = Array2::zeros((photo.segments(), 0));
        let votes = side_by_side(&self.votes);
        Evidence {
            rows: photo.owners.mapv(u32::from),
            table: beliefs(std::slice::from_ref(blend), cues.view(), votes.view()),
        }
    }
}
