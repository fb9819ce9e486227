//! The pixel classifier. Networks judge each segment by its words, tones and their layout. Linear *experts* judge the
//! Fisher vectors of regions around it, one of which follows what the networks believe. A blend weighs all those votes.

pub(crate) mod cues;
pub(crate) mod descriptors;
pub(crate) mod fisher;
pub(crate) mod network;
pub(crate) mod photo;
pub(crate) mod regions;
mod segments;
pub(crate) mod vocabulary;

use ndarray::{Array2, ArrayView2, ArrayView3, s};
use rayon::prelude::*;

use network::{Network, beliefs};
use photo::Photo;
use regions::{Reach, covering, memberships, spread};
use vocabulary::Vocabulary;

use crate::Evidence;
use crate::algebra::{product, side_by_side};

/// The experts' regions: near segments of one tone; segments that seem to be of one class; and the whole photo. So
/// many of each are judged in a photo.
pub(crate) const EXPERTS: [(Reach, usize); 3] = [
    (Reach { radius: 0.08, tone: 0.3, kinship: 0.0 }, 96),
    (Reach { radius: 0.3, tone: 0.0, kinship: 4.0 }, 48),
    (Reach { radius: f32::INFINITY, tone: 0.0, kinship: 0.0 }, 1),
];
/// An expert's output is about a probability. Times this, it is about as large as log odds.
const VOTE_SCALE: f32 = 5.0;
/// Keeps the networks from vetoing a class that they do not know.
const LEAST_BELIEF: f32 = 0.002;

#[derive(Clone)]
pub(crate) struct Classifier {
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
        let photo = Photo::new(lab, &self.vocabularies);
        let mut opinion = Opinion::new(cues::cues(&photo).view(), &self.networks);
        let vote = |(expert, regions)| opinion.vote(&photo, &self.vocabularies, expert, regions);
        let votes: Vec<_> = self.experts.par_iter().zip(EXPERTS).map(vote).collect();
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
    pub(crate) fn new(cues: ArrayView2<f32>, networks: &[Network]) -> Self {
        let beliefs = beliefs(networks, cues, Array2::zeros((cues.nrows(), 0)).view());
        Self { votes: vec![beliefs.mapv(|belief| (belief + LEAST_BELIEF).ln())], beliefs }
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
        spread(&regions, outputs.view()) * VOTE_SCALE
    }

    pub(crate) fn into_evidence(self, photo: Photo, blend: &Network) -> Evidence {
        let (cues, votes) = (Array2::zeros((photo.segments(), 0)), side_by_side(&self.votes));
        Evidence { rows: photo.owners, table: beliefs(std::slice::from_ref(blend), cues.view(), votes.view()) }
    }
}
