//! The stored form of what finds a group's classes, which follows that of their graphs from format 2 on.

use aog_handwriting::HandwritingModel;
use aog_pose::{PoseModel, Template};
use aog_vision::{Point, Pose};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::model::class::Class;
use crate::model::graphs::Graphs;
use crate::model::group::{Finder, Link};

const _: () = assert!(aog_pose::FORMAT_VERSION == 1, "another form of templates needs another version here");
const _: () = assert!(aog_handwriting::FORMAT_VERSION == 1, "another form of handwriting needs another version here");

/// A class, an aspect, and the frame: its origin, scale and angle, and whether it mirrors.
type LinkV2 = (u32, u32, [f32; 4], bool);

#[derive(Serialize, Deserialize)]
pub(super) enum FinderV2 {
    Graphs(Vec<(Template, LinkV2)>),
    Rigid(PoseModel, Vec<LinkV2>),
    Handwriting(Box<HandwritingModel>),
}

impl From<&Finder> for FinderV2 {
    fn from(finder: &Finder) -> Self {
        let stored = |&Link { class, aspect, frame }: &Link| {
            (class as u32, aspect as u32, [frame.origin.x, frame.origin.y, frame.scale, frame.angle], frame.mirrored)
        };
        match finder {
            Finder::Graphs(all) => Self::Graphs(all.iter().map(|it| (it.0.clone(), stored(&it.1))).collect()),
            Finder::Rigid { model, links } => Self::Rigid(model.clone(), links.iter().map(stored).collect()),
            Finder::Handwriting(model) => Self::Handwriting(model.clone()),
        }
    }
}

impl FinderV2 {
    pub(super) fn validated(self, graphs: &Graphs) -> Result<Finder, Error> {
        let link = |(class, aspect, [x, y, scale, angle], mirrored): LinkV2| {
            let frame = Pose { origin: Point::new(x, y), scale, angle, mirrored };
            let link = Link { class: class as usize, aspect: aspect as usize, frame };
            let exists = graphs.classes.get(link.class).is_some_and(|class| link.aspect < class.root.branches.len());
            let is_sound = exists && [x, y, angle].iter().all(|it| it.abs() < 1e6) && (1e-3..1e6).contains(&scale);
            is_sound.then_some(link).ok_or(Error::InvalidModel("an edge template belongs to no aspect"))
        };
        match self {
            Self::Graphs(all) => {
                Ok(Finder::Graphs(all.into_iter().map(|it| Ok((it.0, link(it.1)?))).collect::<Result<_, Error>>()?))
            }
            Self::Handwriting(model) if graphs.classes.iter().map(Class::label).eq(model.labels()) => {
                Ok(Finder::Handwriting(model))
            }
            Self::Handwriting(_) => Err(Error::InvalidModel("its handwriting has other classes than its graphs")),
            Self::Rigid(model, links) if links.is_empty() || links.len() != model.templates().len() => {
                Err(Error::InvalidModel("its edge templates and their aspects differ in number"))
            }
            Self::Rigid(model, links) => {
                Ok(Finder::Rigid { model, links: links.into_iter().map(link).collect::<Result<_, _>>()? })
            }
        }
    }
}
