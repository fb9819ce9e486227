//! What a model brings to the search.

use std::ops::ControlFlow;

use aog_vision::{Detection, Image, Pose, Progress, Rect};

use crate::{Class, Error, Medium, Range, View};

/// Is told of each view and each refinement before it is worked on, and may cancel the search.
pub type Observer<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// An [`Observer`] that lets every search run.
pub fn unobserved(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// A place where an object may be, with the model's own record `P` of its parts.
#[derive(Debug, Clone)]
pub struct Candidate<P> {
    /// Its place among the detector's classes.
    pub class: usize,
    /// Its size, turn and facing.
    pub pose: Pose,
    /// Its box in the image.
    pub bounds: Rect,
    /// Higher is better. That of a proposal only orders the proposals of its class. That of a refined candidate is what
    /// the class's [`Calibration`](crate::Calibration) holds for.
    pub evidence: f32,
    /// Which part lies where.
    pub parse: P,
}

/// A refined candidate with its calibrated score.
#[derive(Debug, Clone)]
pub struct Scored<P> {
    /// The candidate.
    pub candidate: Candidate<P>,
    /// Its calibrated evidence, less the penalty of a size or turn that training never showed.
    pub score: f32,
}

/// A rough guess at an object, before any parse.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    /// Its size, turn and facing, with the origin at its middle.
    pub pose: Pose,
    /// Higher is likelier.
    pub strength: f32,
}

/// When a model's [`Sighting`]s are asked for, and which of them are scanned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Headings {
    /// The degrees either way from which on they save time.
    pub least_turn: f32,
    /// So many places are tried however weak they are.
    pub places: usize,
    /// Any other is tried if it has this strength.
    pub strong: f32,
}

impl Headings {
    /// For a model's own templates on steered features. A few turns are better scanned in full, and a response has no
    /// scale to call it strong by.
    pub const STEERED: Self = Self { least_turn: 45.0, places: 8, strong: f32::INFINITY };
}

/// How much work goes into a candidate that is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// A near miss: its parse as it is.
    Parse,
    /// The best near miss where nothing is accepted, which people still use: its keypoints are refined.
    Keypoints,
    /// An accepted object: it gets a mask too.
    Full,
}

/// A model at work on one image. It holds what its views share, such as the image's pyramid.
pub trait Detector: Sync {
    /// The model's own record of a candidate's parts.
    type Parse: Send + Sync;
    /// Why the model failed.
    type Error: From<Error> + Send;

    /// The image that is searched.
    fn image(&self) -> &Image;

    /// What is searched for.
    fn classes(&self) -> &[Class];

    /// What kind of image the model is for.
    fn medium(&self) -> Medium {
        Medium::Photo
    }

    /// The candidates of one tile at one size and turn, found cheaply.
    fn propose(&self, view: &View) -> Result<Vec<Candidate<Self::Parse>>, Self::Error>;

    /// How far [`sight`](Self::sight) can be trusted for a class, if it answers. That spares a photo the scan of every turn.
    fn headings(&self, _class: usize) -> Option<Headings> {
        None
    }

    /// Where in an upright tile objects may lie, and which way they head. Those near these angles are wanted.
    fn sight(&self, _view: &View, _angles: &[f32]) -> Result<Vec<Sighting>, Self::Error> {
        Ok(Vec::new())
    }

    /// The candidates of a class that need no view, as those from interest points do. It is asked once.
    fn propose_anywhere(&self, _class: usize, _limits: &Range) -> Result<Vec<Candidate<Self::Parse>>, Self::Error> {
        Ok(Vec::new())
    }

    /// The full parse of one object, from at least one proposal for it, best first. Its pose keeps within `limits`.
    /// Unless its evidence reaches `promising` at the first try, it is not worth more time.
    fn refine(
        &self,
        proposals: Vec<Candidate<Self::Parse>>,
        _limits: &Range,
        _promising: f32,
    ) -> Result<Option<Candidate<Self::Parse>>, Self::Error> {
        Ok(proposals.into_iter().next())
    }

    /// Whether what [`refine`](Self::refine) gives depends on its earlier calls, as with a cache. They are then made in turn.
    fn refines_in_turn(&self) -> bool {
        false
    }

    /// Whether two refined candidates, whose boxes meet, claim the same evidence.
    fn clashes(&self, a: &Candidate<Self::Parse>, b: &Candidate<Self::Parse>) -> bool;

    /// Whether a proposal lies so much on an accepted object that it is not worth refining.
    fn covers(&self, object: &Candidate<Self::Parse>, proposal: &Candidate<Self::Parse>) -> bool {
        self.clashes(object, proposal)
    }

    /// What a candidate gains, in points of score, against those that it clashes with. A whole may so beat its pieces.
    fn precedence(&self, _scored: &Scored<Self::Parse>) -> f32 {
        0.0
    }

    /// Once a whole sheet is searched, may raise the scores of candidates for what their neighbours account for.
    fn explain_away(&self, _found: &mut [Scored<Self::Parse>]) {}

    /// The scale that the places of a candidate's parts suggest. A sheet's scale is found between the levels by this.
    fn suggested_scale(&self, candidate: &Candidate<Self::Parse>) -> f32 {
        candidate.pose.scale
    }

    /// The score above 0 that clutter can reach for a class of a plain shape. Only what a match has beyond it says
    /// anything of a sheet's scale.
    fn chance(&self, _class: usize) -> f32 {
        0.0
    }

    /// A candidate as users see it. Its score is set afterwards, and its box becomes that of its mask if it has one.
    fn finish(&self, candidate: &Candidate<Self::Parse>, detail: Detail) -> Result<Detection, Self::Error>;
}
