//! Classes that are searched for together: their graphs, and what finds them.

use aog_handwriting::HandwritingModel;
use aog_pose::{PoseModel, Template};
use aog_vision::Pose;

use super::class::Class;
use super::graphs::Graphs;
use crate::features::channel::Channel;

#[derive(Debug, Clone)]
pub(crate) struct Group {
    pub(crate) graphs: Graphs,
    pub(crate) finder: Finder,
    /// The one in which their examples were read.
    pub(crate) channel: Channel,
}

#[derive(Debug, Clone)]
pub(crate) enum Finder {
    /// The graphs find the objects. Where one of these fits a printed symbol, it gives the exact pose. There may be none.
    Graphs(Vec<(Template, Link)>),
    /// Edge templates find the parts.
    Rigid {
        model: PoseModel,
        /// One for each template.
        links: Vec<Link>,
    },
    /// Trained terminals find the symbols, and the graphs only lend their parts.
    Handwriting(Box<HandwritingModel>),
}

/// The aspect that was learned from a template's example.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub(crate) class: usize,
    pub(crate) aspect: usize,
    /// Places the aspect's cells, from the middle of its anchor, in the template's box frame.
    pub(crate) frame: Pose,
}

impl Group {
    pub(crate) fn class(&self, label: &str) -> Option<&Class> {
        self.graphs.classes.iter().find(|class| class.label() == label)
    }
}
