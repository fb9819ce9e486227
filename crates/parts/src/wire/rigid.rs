//! The stored form of a model's edge templates, which follows that of its graphs from format 2 on.

use aog_pose::{PoseModel, Template};
use aog_vision::{Point, Pose};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::model::graphs::Graphs;
use crate::model::rigid::{Link, Templates};

const _: () = assert!(aog_pose::FORMAT_VERSION == 1, "another form of templates needs another version here");

/// A class, an aspect, and the frame: its origin, scale and angle, and whether it mirrors.
type LinkV2 = (u32, u32, [f32; 4], bool);

#[derive(Serialize, Deserialize)]
pub(super) enum TemplatesV2 {
    Printed(Vec<(Template, LinkV2)>),
    Rigid(PoseModel, Vec<LinkV2>),
}

impl From<&Templates> for TemplatesV2 {
    fn from(templates: &Templates) -> Self {
        let stored = |&Link { class, aspect, frame }: &Link| {
            (class as u32, aspect as u32, [frame.origin.x, frame.origin.y, frame.scale, frame.angle], frame.mirrored)
        };
        match templates {
            Templates::Printed(all) => Self::Printed(all.iter().map(|it| (it.0.clone(), stored(&it.1))).collect()),
            Templates::Rigid { model, links } => Self::Rigid(model.clone(), links.iter().map(stored).collect()),
        }
    }
}

impl TemplatesV2 {
    pub(super) fn validated(self, graphs: &Graphs) -> Result<Templates, Error> {
        let link = |(class, aspect, [x, y, scale, angle], mirrored): LinkV2| {
            let frame = Pose { origin: Point::new(x, y), scale, angle, mirrored };
            let link = Link { class: class as usize, aspect: aspect as usize, frame };
            let exists = graphs.classes.get(link.class).is_some_and(|class| link.aspect < class.root.branches.len());
            let is_sound = exists && [x, y, angle].iter().all(|it| it.abs() < 1e6) && (1e-3..1e6).contains(&scale);
            is_sound.then_some(link).ok_or(Error::InvalidModel("an edge template belongs to no aspect"))
        };
        match self {
            Self::Printed(all) => {
                Ok(Templates::Printed(all.into_iter().map(|it| Ok((it.0, link(it.1)?))).collect::<Result<_, Error>>()?))
            }
            Self::Rigid(model, links) if links.is_empty() || links.len() != model.templates().len() => {
                Err(Error::InvalidModel("its edge templates and their aspects differ in number"))
            }
            Self::Rigid(model, links) => {
                Ok(Templates::Rigid { model, links: links.into_iter().map(link).collect::<Result<_, _>>()? })
            }
        }
    }
}
