//! The option `--features`.

use std::sync::Arc;

use aog::Session;
use aog::vision::FeatureMap;
use clap::{Args, ValueEnum};

#[derive(Args, Default)]
pub(crate) struct Features {
    /// What photos are read with
    #[arg(long, value_enum, value_name = "NAME", default_value_t, ignore_case = true)]
    features: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Kind {
    /// Edges, colour and texture; nothing is downloaded
    #[default]
    BuiltIn,
    /// Also a pretrained network (88 MB, fetched once): more accurate on photos, and slower
    Dinov2,
}

impl Features {
    pub(crate) fn are_pretrained(&self) -> bool {
        self.features != Kind::BuiltIn
    }

    pub(crate) fn load(&self, session: &Session) -> Result<Option<Arc<dyn FeatureMap>>, aog::Error> {
        self.are_pretrained().then(|| session.dinov2()).transpose()
    }
}
