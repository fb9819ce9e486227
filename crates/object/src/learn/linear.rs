//! The features of a field's terms: its energy is their dot product with the weights.

use aog_graph::NodeId;
use aog_rcm::grid::{Cell, LinearGrid};
use aog_rcm::learning::Features;

use crate::model::{Role, Term};
use crate::search::Field;

impl LinearGrid for Field<'_> {
    fn data_features(&self, node: NodeId, cell: Cell, features: &mut Features) {
        if let Role::Type { part, branch } = self.topology.role(node)
            && let Some(&[response, ..]) = self.responses(part, branch, cell)
        {
            features.add(Term::Appearance.index(part), -f64::from(response));
            if let Some(curve) = self.curve(part) {
                features.add_all(curve.start, curve.features(response));
            }
        }
    }

    fn spring_features(&self, node: NodeId, slot: usize, parent: Cell, child: Cell, features: &mut Features) {
        if let Some((part, spring)) = self.plain_spring(node, slot) {
            features.add(Term::Deformation.index(part), spring.energy(parent, child).into());
        }
    }

    fn bias_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        features.add(Term::Surprise.index(self.topology.role(node).part()), self.surprise(node, slot).into());
    }

    fn clique_features(&self, node: NodeId, _parent: Cell, children: &[Option<Cell>], features: &mut Features) {
        features
            .add(Term::Triangles.index(self.topology.role(node).part()), self.triangle_energy(node, children).into());
    }

    fn missing_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        if let Some(part) = self.hideable(node, slot) {
            features.add(Term::Hidden.index(part), 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use aog_rcm::grid::{self, OnGrid};
    use aog_rcm::learning::add_features;
    use aog_vision::{Annotation, Example, Image, Mask, Pose, Pyramid, Rect};
    use rand::RngExt;

    use super::*;
    use crate::TrainSettings;
    use crate::features::CellGrid;
    use crate::learn::random::{Stream, generator};
    use crate::model::Curve;

    #[test]
    fn energy_is_the_weights_times_the_features() {
        let mask = Mask::from_fn(140, 140, |x, y| (20..120).contains(&y) && (20..20 + y.min(90)).contains(&x));
        let paint = |x, y| if mask.get(x, y) { [150, 60, 30] } else { [(x * y) as u8, 200, 160] };
        let image = Image::from_fn(140, 140, paint);
        let examples = [Example::new("wedge", image, vec![Annotation::from_mask("wedge", mask).unwrap()])];
        let (model, _) = crate::train(&examples, &[], &TrainSettings::default(), &|_| {}).unwrap();
        let hierarchy = &model.classes[0].hierarchy;
        // The view cuts the wedge, so that some parts are hidden.
        let view = CellGrid::covering(&Pose::scaled(1.0), &Rect::new(0.0, 0.0, 140.0, 100.0));
        let maps = view.maps(&Pyramid::new(&examples[0].image), &hierarchy.extractor);
        let mut random = generator(0, Stream::TrainingViews, 0);
        let mut weights = model.classes[0].weights.clone();
        weights.extend(hierarchy.parts.iter().flat_map(|_| Curve::flat(&[-1.0, 6.0])));
        weights.iter_mut().for_each(|weight| *weight = (*weight + 0.2) * random.random_range(0.3..2.0));

        let scored = OnGrid(Field::dense(hierarchy, &weights, &maps));
        let parse = grid::solve(&scored.0).unwrap().best(scored.0.topology.root).unwrap();
        let mut features = Features::new(weights.len());
        add_features(&scored, &parse, &mut features).unwrap();
        assert!((features.dot(&weights) - parse.energy).abs() < 1e-4 * parse.energy.abs());
        for term in [Term::Appearance, Term::Deformation, Term::Triangles, Term::Hidden] {
            assert!((0..hierarchy.parts.len()).any(|part| features.as_slice()[term.index(part)] != 0.0), "{term:?}");
        }
    }
}
