//! What a model's classes look like, for `aog show` and the reports.

use aog_draw::Portrait;
use aog_vision::PartSketch;
use aog_vision::conventions::natural_order;

use crate::Model;

impl Model {
    /// What each of these classes looks like, or else all: the mean shape of its landmarks, the edges of an example, or
    /// the pictures of its whole. A scene model and a mixture have none.
    pub fn portraits(&self, classes: &[String]) -> Vec<Portrait> {
        let portrait = |sketch: &PartSketch| {
            let label = sketch.node.as_str();
            let special = match self {
                Self::Scene(_) | Self::Mixture(_) => return None,
                Self::Object(model) => {
                    Some(model.mean_shapes(label)).filter(|it| !it.is_empty()).map(|it| Portrait::of_shapes(label, &it))
                }
                Self::Parts(model) => {
                    Some(model.edges(label)).filter(|it| !it.is_empty()).map(|it| Portrait::of_edges(label, &it))
                }
                Self::Discovered(_) => None,
            };
            special.or_else(|| Some(Portrait::of_sketch(sketch)))
        };
        self.sketches_of(classes).iter().filter_map(portrait).collect()
    }

    /// The [sketches](Self::sketches) of these classes, or else of all, by their names in natural order. A scene model
    /// has one for all its classes.
    pub fn sketches_of(&self, classes: &[String]) -> Vec<PartSketch> {
        if matches!(self, Self::Scene(_)) {
            return self.sketches();
        }
        let named = |(label, mut sketch): (&str, PartSketch)| {
            label.clone_into(&mut sketch.node);
            sketch
        };
        let mut sketches: Vec<_> = self.labels().into_iter().zip(self.sketches()).map(named).collect();
        sketches.retain(|sketch| classes.is_empty() || classes.contains(&sketch.node));
        sketches.sort_by(|one, other| natural_order(&one.node, &other.node));
        sketches
    }
}
