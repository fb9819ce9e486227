//! The pretrained network of a run.

use std::ops::ControlFlow;
use std::sync::Arc;

use aog_pretrained::Dinov2;
use aog_vision::FeatureMap;

use crate::error::{Error, Result, ensure};
use crate::{Model, Session};

impl Session {
    /// DINOv2, from the session's [`weights`](Self::weights). A download is told as progress.
    pub fn dinov2(&self) -> Result<Arc<dyn FeatureMap>> {
        let observer = |done: usize, total: usize| {
            if done == 0 {
                self.note(format_args!("Fetching DINOv2 ({} MB) from {}", total / 1_000_000, self.weights.endpoint));
            }
            let told = self.progress("fetching DINOv2", done / 1_000_000, total / 1_000_000);
            if told.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        match Dinov2::load(&self.weights, &observer) {
            Err(aog_pretrained::Error::Cancelled) => Err(Error::Cancelled),
            loaded => Ok(Arc::new(loaded?)),
        }
    }
}

impl Model {
    /// The name of the feature map that it was trained with, if any.
    pub fn features(&self) -> Option<&str> {
        match self {
            Self::Object(model) => model.features(),
            Self::Scene(model) => model.features(),
            Self::Discovered(model) => model.features(),
            Self::Parts(_) | Self::Mixture(_) => None,
        }
    }

    /// Gives a loaded model that feature map, without which it cannot parse. Fails if it is another.
    pub fn attach(&mut self, features: Arc<dyn FeatureMap>) -> Result<()> {
        match self {
            Self::Object(model) => Ok(model.attach(features)?),
            Self::Scene(model) => Ok(model.attach(features)?),
            Self::Discovered(model) => Ok(model.attach(features)?),
            Self::Parts(_) | Self::Mixture(_) => Ok(()),
        }
    }

    /// Attaches the session's network if the model needs one. Nothing is fetched that would not serve.
    pub fn attach_from(&mut self, session: &Session) -> Result<()> {
        let Some(name) = self.features() else { return Ok(()) };
        ensure!(
            session.weights.folder.is_some() || name == Dinov2::usual_name(),
            "it was trained with weights from a folder (`{name}`); name that folder with --weights or AOG_WEIGHTS"
        );
        self.attach(session.dinov2()?)
    }
}
