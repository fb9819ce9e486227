//! The edge templates of `aog-pose` that a model holds beside its graphs.

use aog_pose::{PoseModel, Template};
use aog_vision::Pose;

#[derive(Debug, Clone)]
pub(crate) enum Templates {
    /// The graphs find the objects. Where one of these fits a printed symbol, it gives the exact pose. There may be none.
    Printed(Vec<(Template, Link)>),
    /// The templates find the parts.
    Rigid {
        model: PoseModel,
        /// One for each template.
        links: Vec<Link>,
    },
}

/// The aspect that was learned from a template's example.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub(crate) class: usize,
    pub(crate) aspect: usize,
    /// Places the aspect's cells, from the middle of its anchor, in the template's box frame.
    pub(crate) frame: Pose,
}
