//! The pixel classifier. Networks judge each segment by its words, tones and their layout. Linear *experts* judge the
//! Fisher vectors of regions around it, one of which follows what the networks believe. A blend weighs all those votes.

pub(crate) mod cues;
pub(crate) mod descriptors;
pub(crate) mod fisher;
pub(crate) mod network;
pub(crate) mod parameters;
pub(crate) mod photo;
pub(crate) mod regions;
mod segments;
pub(crate) mod vocabulary;

use ndarray::{Array2, ArrayView2, ArrayView3, s};
use rayon::prelude::*;

use network::{Network, beliefs};
use parameters::{Parameters, Reach};
use photo::Photo;
use regions::{covering, memberships, spread};
use vocabulary::Vocabulary;

use crate::Evidence;
use crate::algebra::{product, side_by_side};

#[derive(Clone)]
pub(crate) struct Classifier {
    pub(crate) parameters: Parameters,
    pub(crate) vocabularies: Vec<Vocabulary>,
    /// One from each fold.
    pub(crate) networks: Vec<Network>,
    /// Each is (Fisher vector, class).
    pub(crate) experts: Vec<Array2<f32>>,
    /// It has no cues and no units. With them it learns the training photos by heart.
    pub(crate) blend: Network,
}

impl Classifier {
    pub(crate) fn evidence(&self, lab: ArrayView3<f32>) -> Evidence {
        let photo = Photo::new(lab, &self.vocabularies, self.parameters);
        let mut opinion = Opinion::new(&photo, cues::cues(&photo).view(), &self.networks);
        let vote = |(expert, regions)| opinion.vote(&photo, &self.vocabularies, expert, regions);
        let votes: Vec<_> = self.experts.par_iter().zip(self.parameters.experts).map(vote).collect();
        opinion.votes.extend(votes);
        opinion.into_evidence(photo, &self.blend)
    }
}

/// What has been made of a photo so far. All arrays are (segment, class).
#[derive(Default)]
pub(crate) struct Opinion {
    /// The networks' probabilities.
    beliefs: Array2<f32>,
    pub(crate) votes: Vec<Array2<f32>>,
}

impl Opinion {
    /// That of at least one network.
    pub(crate) fn new(photo: &Photo, cues: ArrayView2<f32>, networks: &[Network]) -> Self {
        let beliefs = beliefs(networks, cues, Array2::zeros((cues.nrows(), 0)).view());
        Self { votes: vec![beliefs.mapv(|belief| (belief + photo.parameters.least_belief).ln())], beliefs }
    }

    pub(crate) fn memberships(&self, photo: &Photo, reach: Reach) -> Array2<f32> {
        memberships(photo, Some(self.beliefs.view()), reach)
    }

    /// An expert's vote, from up to `count` of its regions.
    pub(crate) fn vote(
        &self,
        photo: &Photo,
        vocabularies: &[Vocabulary],
        expert: &Array2<f32>,
        (reach, count): (Reach, usize),
    ) -> Array2<f32> {
        let regions = covering(&self.memberships(photo, reach), count);
        let mut outputs = Array2::zeros((regions.nrows(), expert.ncols()));
        for (kind, vocabulary) in vocabularies.iter().enumerate() {
            let weights = expert.slice(s![kind * fisher::BLOCK..(kind + 1) * fisher::BLOCK, ..]);
            outputs += &product(fisher::vectors(photo, kind, vocabulary, regions.view()).view(), weights);
        }
        spread(&regions, outputs.view()) * photo.parameters.vote_scale
    }

    pub(crate) fn into_evidence(self, photo: Photo, blend: &Network) -> Evidence {
        let cues = Array2::zeros((photo.segments(), 0));
        let votes = side_by_side(&self.votes);
        Evidence { rows: photo.owners, table: beliefs(std::slice::from_ref(blend), cues.view(), votes.view()) }
    }
}
