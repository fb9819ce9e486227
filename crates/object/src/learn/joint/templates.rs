//! A model's templates, springs and odds as one vector of weights.
//!
//! Templates are held in whitened form. A learner's step then changes a template by a linear discriminant, and its
//! regulariser measures a change by the variance of its response on ordinary photos.

use aog_rcm::Parse;
use aog_rcm::grid::{Cell, OnGrid};
use aog_structured::Features;
use ndarray::{Array2, ArrayView2};

use super::WeightedHierarchy;
use super::problem::Parametrisation;
use crate::Error;
use crate::learn::whitening::{Whitener, Whitening};
use crate::level::Level;
use crate::model::{Appearance, Role, Term, Under};
use crate::search::Field;
/// What a step of 1 in the vector is worth, beside a template's unit variance: in the surprise of a child's type, and of
/// the whole's. The latter is the threshold, which must be nearly free.
const SURPRISE_UNIT: f64 = 3.0;
const WHOLE_UNIT: f64 = 30.0;
/// No spring may go slack: its weight keeps this share of its start.
const FLOOR: f64 = 0.1;

pub(super) struct Templates<'a> {
    start: &'a WeightedHierarchy,
    whiteners: [Option<Whitener>; 4],
    /// For each part, where its templates begin.
    templates: Vec<usize>,
    /// For each part, type and link, where its surprises begin.
    surprises: Vec<Vec<Vec<usize>>>,
    /// Where the surprises of the whole begin. The weight of each part's stretch follows them.
    whole: usize,
}

impl<'a> Templates<'a> {
    pub(super) fn new(start: &'a WeightedHierarchy, whitening: &Whitening) -> Self {
        let parts = &start.hierarchy.parts;
        let mut next = 0;
        let mut take = |count: usize| {
            next += count;
            next - count
        };
        let templates =
            parts.iter().map(|part| take(part.appearance.as_ref().map_or(0, |it| it.templates.len()))).collect();
        let mut surprises = vec![Vec::new(); parts.len()];
        for (starts, part) in surprises.iter_mut().zip(parts) {
            for kind in &part.types {
                starts.push(kind.links.iter().map(|link| take(link.surprises.len())).collect());
            }
        }
        let is_used = |level: Level| parts.iter().any(|part| part.level == level && part.appearance.is_some());
        let whiteners = Level::ALL.map(|level| is_used(level).then(|| whitening.whitener(level)));
        Self { start, whiteners, templates, surprises, whole: next }
    }

    fn dimension(&self) -> usize {
        self.stretch(self.templates.len())
    }

    fn stretch(&self, part: usize) -> usize {
        self.whole + self.start.hierarchy.surprises.len() + part
    }

    fn weight(&self, term: Term, part: usize) -> f64 {
        self.start.weights[term.index(part)]
    }
}

impl Parametrisation for Templates<'_> {
    fn start(&self) -> Vec<f64> {
        let hierarchy = &self.start.hierarchy;
        let mut vector = Vec::with_capacity(self.dimension());
        for (part, model) in hierarchy.parts.iter().enumerate() {
            if let (Some(appearance), Some(whitener)) = (&model.appearance, &self.whiteners[model.level as usize]) {
                let rows = appearance.templates.iter().copied().collect::<Vec<_>>();
                let whitened = whitener.whitened_templates(as_rows(&rows, model.level));
                vector.extend(whitened.iter().map(|&tap| f64::from(tap) * self.weight(Term::Appearance, part)));
            }
        }
        for link in hierarchy.parts.iter().flat_map(|part| &part.types).flat_map(|kind| &kind.links) {
            let factor = self.weight(Term::Surprise, link.child) / SURPRISE_UNIT;
            vector.extend(link.surprises.iter().map(|&surprise| f64::from(surprise) * factor));
        }
        let factor = self.weight(Term::Surprise, hierarchy.root()) / WHOLE_UNIT;
        vector.extend(hierarchy.surprises.iter().map(|&surprise| f64::from(surprise) * factor));
        vector.extend((0..hierarchy.parts.len()).map(|part| self.weight(Term::Deformation, part)));
        vector
    }

    fn lower_bounds(&self) -> Vec<f64> {
        let bound = |(index, start)| if index < self.stretch(0) { f64::NEG_INFINITY } else { FLOOR * start };
        self.start().iter().enumerate().map(bound).collect()
    }

    fn decode(&self, vector: &[f64]) -> Result<WeightedHierarchy, Error> {
        let WeightedHierarchy { mut hierarchy, mut weights } = self.start.clone();
        let fill = |values: &mut [f32], from: usize, factor: f64| {
            values.iter_mut().zip(&vector[from..]).for_each(|(value, entry)| *value = (entry * factor) as f32);
        };
        for (level, whitener) in Level::ALL.into_iter().zip(&self.whiteners) {
            let Some(whitener) = whitener else { continue };
            // One product for all parts of a level is several times faster than one for each.
            let parts = hierarchy.parts.iter_mut().enumerate();
            let mut parts: Vec<_> =
                parts.filter(|(_, model)| model.level == level && model.appearance.is_some()).collect();
            let mut rows = Vec::new();
            for (part, model) in &parts {
                let factor = self.weight(Term::Appearance, *part).recip();
                let taps = &vector[self.templates[*part]..][..model.types.len() * level.taps()];
                rows.extend(taps.iter().map(|tap| (tap * factor) as f32));
            }
            let mut taps = whitener.templates(as_rows(&rows, level)).into_iter();
            for (_, model) in &mut parts {
                let own = taps.by_ref().take(model.types.len() * level.taps()).collect();
                model.appearance = Some(Appearance::new(level, model.types.len(), own)?);
            }
        }
        for (part, (model, starts)) in hierarchy.parts.iter_mut().zip(&self.surprises).enumerate() {
            for (link, &from) in model.types.iter_mut().flat_map(|kind| &mut kind.links).zip(starts.iter().flatten()) {
                fill(&mut link.surprises, from, SURPRISE_UNIT / self.weight(Term::Surprise, link.child));
            }
            weights[Term::Deformation.index(part)] = vector[self.stretch(part)];
        }
        let factor = WHOLE_UNIT / self.weight(Term::Surprise, hierarchy.root());
        fill(&mut hierarchy.surprises, self.whole, factor);
        Ok(WeightedHierarchy { hierarchy, weights })
    }

    fn add_features(
        &self,
        OnGrid(field): &OnGrid<Field>,
        parse: &Parse<Cell>,
        features: &mut Features,
    ) -> Result<(), Error> {
        let mut patches: [(Vec<usize>, Vec<f32>); 4] = Default::default();
        for subtree in parse.subtrees() {
            match field.topology.role(subtree.node) {
                Role::Type { part, branch } => {
                    let model = &field.hierarchy.parts[part];
                    if let Some(patch) = model.appearance.as_ref().and_then(|_| field.patch(model.level, subtree.state))
                    {
                        let (starts, rows) = &mut patches[model.level as usize];
                        starts.push(self.templates[part] + branch * model.level.taps());
                        rows.extend(patch);
                    }
                    for (slot, child) in subtree.selected() {
                        if let Some((part, spring)) = field.plain_spring(subtree.node, slot) {
                            let stretch = f64::from(spring.energy(subtree.state, child.state));
                            features.add(self.stretch(part), stretch);
                        }
                    }
                }
                Role::Choice { under, .. } => {
                    let (from, unit) = under.map_or((self.whole, WHOLE_UNIT), |Under { parent, branch, slot }| {
                        (self.surprises[parent][branch][slot], SURPRISE_UNIT)
                    });
                    subtree.selected().for_each(|(choice, _)| features.add(from + choice, unit));
                }
            }
        }
        for ((level, whitener), (starts, rows)) in Level::ALL.into_iter().zip(&self.whiteners).zip(patches) {
            let whitened = whitener.as_ref().map_or(Array2::zeros((0, 0)), |it| it.patches(as_rows(&rows, level)));
            for (start, patch) in starts.into_iter().zip(whitened.outer_iter()) {
                features.add_all(start, patch.as_slice().unwrap_or_default().iter().map(|tap| -tap));
            }
        }
        Ok(())
    }
}

fn as_rows(taps: &[f32], level: Level) -> ArrayView2<'_, f32> {
    let shape = (taps.len() / level.taps(), level.taps());
    ArrayView2::from_shape(shape, taps).unwrap_or_else(|_| ArrayView2::from(&[[0.0; 0]; 0]))
}

#[cfg(test)]
mod tests {
    use aog_vision::{Image, Point, Pose, Pyramid};

    use super::super::{NegativeImages, Positive, Visibility, warps};
    use super::*;
    use crate::learn::estimate::Estimator;
    use crate::learn::node::Node;
    use crate::learn::sample::Jitter;
    use crate::model::Form;

    #[test]
    fn the_energy_of_a_parse_is_the_vector_times_its_features() {
        let image = Image::from_fn(120, 120, |x, y| [(x * y % 251) as u8, (x / 7 * 40) as u8, (y / 5 * 70) as u8]);
        let pyramid = Pyramid::new(&image);
        let pose = Pose { origin: image.bounds().centre(), ..Pose::scaled(1.0) };
        let points = vec![Point::new(-15.0, 4.0), Point::new(12.0, -9.0)];
        let visibilities = vec![Visibility::Visible; 2];
        let positives = [Positive { pyramid: &pyramid, photo: 0, pose, bounds: image.bounds(), points, visibilities }];
        let mut nodes = vec![Node::point(0), Node::point(1)];
        nodes.push(Node::over(Level::Triplet, vec![0, 1], &nodes));
        let nodes = &nodes;
        let levels = [Level::Point, Level::Triplet];
        let whitening = &NegativeImages::new(&[], &positives, 0).whitening(&positives, &levels, 0.01).unwrap();
        let warps = warps(&positives, nodes, 6, Jitter { size: 0.1, turn: 10.0 }, 0);
        let samples = &warps.iter().map(|warp| warp.sample(nodes, &whitening.extractor)).collect::<Vec<_>>();
        let types = &vec![(0..6).map(|warp| Some(warp % 2)).collect(); 3];
        let estimator =
            Estimator { label: "", form: Form::Jointed, nodes, samples, sample_weight: 1.0, types, whitening };
        let start = WeightedHierarchy::new(estimator.estimate(&|_| true).unwrap(), [1.0, 2.0, 1.0, 1.0], 0.7);

        let parametrisation = Templates::new(&start, whitening);
        let moved = |(index, weight): (usize, f64)| weight * (1.0 + 0.1 * (index as f64).sin());
        let vector: Vec<f64> = parametrisation.start().into_iter().enumerate().map(moved).collect();
        for (model, vector) in
            [(start.clone(), parametrisation.start()), (parametrisation.decode(&vector).unwrap(), vector)]
        {
            let maps = model.maps(&pyramid, &warps[1].view);
            let mut features = Features::new(parametrisation.dimension());
            let (field, parse) = model.best_parse(&maps).unwrap().unwrap();
            parametrisation.add_features(&OnGrid(field), &parse, &mut features).unwrap();
            assert!((features.dot(&vector) / parse.energy - 1.0).abs() < 1e-3, "{}", parse.energy);
        }
    }
}
