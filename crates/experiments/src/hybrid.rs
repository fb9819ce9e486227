//! A grammar of several classes mixed, and how well its aspects tell them apart.

use anyhow::{Context as _, Result};
use aog::discover::{DiscoverSettings, DiscoveredModel, discover};
use aog::{Findings, Image};

use crate::Table;
use crate::unlabelled::{Class, best};

pub(crate) struct Hybrid {
    pub(crate) model: DiscoveredModel,
    /// Each aspect's label, and the class of most of its training images.
    pub(crate) names: Vec<(String, &'static str)>,
    /// By class and test image.
    pub(crate) found: Vec<Vec<Findings>>,
    pub(crate) table: Table,
    pub(crate) accuracy: f64,
}

impl Hybrid {
    pub(crate) fn learn(classes: &[Class], background: &Class, settings: &DiscoverSettings) -> Result<Self> {
        let images: Vec<Image> = classes.iter().flat_map(Class::images).collect();
        let truth: Vec<&str> = classes.iter().flat_map(|class| class.training.iter().map(|_| class.name)).collect();
        let (model, report) = discover(&images, &background.images(), settings, &|_| {})?;
        let found = classes.iter().map(|class| class.parse(&model)).collect::<Result<Vec<_>>>()?;
        let mut table =
            Table::new("hybrid", &["aspect", "named", "training images", "of that class", "test images", "right"]);
        let mut names = Vec::new();
        let mut all_right = 0;
        for aspect in report.aspects {
            let votes = |name: &str| aspect.images.iter().filter(|&&image| truth[image] == name).count();
            let named =
                (0..classes.len()).max_by_key(|&class| votes(classes[class].name)).context("there is no class")?;
            let given =
                |found: &[Findings]| found.iter().filter_map(best).filter(|best| best.label == aspect.label).count();
            let name = classes[named].name;
            let total = found.iter().map(|one| given(one)).sum::<usize>();
            let right = given(&found[named]);
            table.push(&[&aspect.label, &name, &aspect.images.len(), &votes(name), &total, &right]);
            names.push((aspect.label, name));
            all_right += right;
        }
        let accuracy = all_right as f64 / found.iter().map(Vec::len).sum::<usize>() as f64;
        Ok(Self { model, names, found, table, accuracy })
    }
}
