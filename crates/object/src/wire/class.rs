//! A class and its parts to and from their stored form.

use std::collections::BTreeSet;
use std::sync::Arc;

use aog_detect::Calibration;
use aog_vision::{FeatureSlot, Point};
use ndarray::Array2;

use super::checks::{GREATEST_LENGTH, GREATEST_VALUE, bounded, in_range, matrix, require};
use super::outline;
use super::v1::{FormV1, LinkV1, PartV1, TypeV1};
use super::v2::{ClassV2, ModelV2, VerifierV2};
use crate::Error;
use crate::features::Extractor;
use crate::level::Level;
use crate::model::{
    Class, Curve, Form, Hierarchy, Link, MOST_PARTS, ObjectModel, Output, PartModel, PartType, Sizes, Term, Triangle,
    triangles,
};

const MOST_TYPES: usize = 64;

impl From<&ObjectModel> for ModelV2 {
    fn from(model: &ObjectModel) -> Self {
        let class = |class: &Class| ClassV2 {
            label: class.label.clone(),
            parts: class.hierarchy.parts.iter().map(PartV1::from).collect(),
            form: FormV1::from(class),
            surprises: class.hierarchy.surprises.clone(),
            feature_parameters: class.hierarchy.extractor.parameters.into(),
            feature_means: class.hierarchy.extractor.means.to_vec(),
            weights: class.weights.clone(),
            verifier: if let Output::Mask(verifier, _) = &class.output {
                verifier.into()
            } else {
                VerifierV2::default()
            },
            oddest_hue: if let Output::Mask(_, segmenter) = &class.output { segmenter.oddest_hue } else { None },
            mask_zoom: if let Output::Mask(_, segmenter) = &class.output { segmenter.zoom } else { 1.0 },
            threshold: class.calibration.threshold,
            usual_evidence: class.calibration.usual,
            length: class.sizes.length,
            pixels: class.sizes.pixels,
            shares: class.sizes.shares,
            turn: class.sizes.turn,
            compass: class.compass.as_ref().map(Into::into),
            bends: matches!(&class.output, Output::Keypoints(landmarks) if landmarks.bends),
            doubt: if let Output::Keypoints(landmarks) = &class.output {
                landmarks.doubt.as_ref().map(Into::into)
            } else {
                None
            },
            outline: class.outline.as_ref().map(Into::into),
            terminals: class.terminals.as_deref().map(Into::into),
        };
        Self {
            classes: model.classes.iter().map(class).collect(),
            cells: model.cells.clone(),
            counter_examples: model.counter_examples.stored(),
            features: model.features.as_ref().map(|slot| (slot.name().to_owned(), slot.channels() as u32)),
        }
    }
}

impl From<&Class> for FormV1 {
    fn from(class: &Class) -> Self {
        let flat = |matrix: &Array2<f32>| matrix.iter().copied().collect();
        match (&class.output, &class.hierarchy.form) {
            (Output::Mask(_, segmenter), _) => {
                Self::Outline(segmenter.networks.iter().map(|network| network.layers.each_ref().map(flat)).collect())
            }
            (Output::Keypoints(landmarks), Form::Jointed) => Self::Jointed(landmarks.into()),
            (Output::Keypoints(landmarks), _) => Self::Rigid(landmarks.into()),
            (Output::Box, Form::Boxed(sizes)) => Self::Boxed(sizes.iter().map(|size| [size.x, size.y]).collect()),
            (Output::Box, _) => Self::Boxed(Vec::new()),
        }
    }
}

impl From<&PartModel> for PartV1 {
    fn from(part: &PartModel) -> Self {
        let pair = |point: Point| [point.x, point.y];
        let link = |link: &Link| LinkV1 {
            child: link.child as u32,
            offset: pair(link.offset),
            variance: link.variance,
            surprises: link.surprises.clone(),
        };
        let kind = |kind: &PartType| TypeV1 {
            name: kind.name.clone(),
            silhouette: kind.silhouette.iter().copied().collect(),
            links: kind.links.iter().map(link).collect(),
            triangles: kind.triangles.iter().map(|triangle| (triangle.corners.map(pair), triangle.spread)).collect(),
        };
        Self {
            level: part.level as u8,
            name: part.name.clone(),
            types: part.types.iter().map(kind).collect(),
            templates: part.appearance.iter().flat_map(|appearance| appearance.templates.iter().copied()).collect(),
        }
    }
}

impl TryFrom<ModelV2> for ObjectModel {
    type Error = Error;

    fn try_from(ModelV2 { classes, cells, counter_examples, features }: ModelV2) -> Result<Self, Error> {
        require(
            classes.len() + cells.len() > 0
                && classes.is_sorted_by(|a, b| a.label <= b.label)
                && cells.is_sorted_by(|a, b| a.label() < b.label())
                && cells.iter().all(|cell| classes.iter().all(|class| class.label != cell.label())),
            "its classes are missing or out of order",
        )?;
        let features = features.map(|(name, channels)| FeatureSlot::empty(name, channels as usize));
        let open = |class: ClassV2| class.open(features.as_ref().map(FeatureSlot::channels));
        let mut model = Self::new(classes.into_iter().map(open).collect::<Result<_, _>>()?, cells)?;
        model.features = features;
        model.counter_examples = aog_detect::CounterExamples::from_stored(counter_examples)
            .ok_or(Error::InvalidModel("a counter-example is out of range"))?;
        Ok(model)
    }
}

impl ClassV2 {
    fn open(self, channels: Option<usize>) -> Result<Class, Error> {
        require(self.parts.len() <= MOST_PARTS, "it has too many parts")?;
        let mut parts = Vec::new();
        for part in self.parts {
            parts.push(part.open(&parts)?);
        }
        let mut children: Vec<usize> = parts.iter().flat_map(|part| part.children.iter().copied()).collect();
        children.sort_unstable();
        let has_root = parts.last().is_some_and(|root| root.level == Level::Whole);
        require(has_root && children.into_iter().eq(0..parts.len() - 1), "its parts are not a tree")?;

        let split = self.weights.split_at_checked(parts.len() * Term::ALL.len());
        let (plain, curves) = split.ok_or(Error::InvalidModel("it has the wrong number of weights"))?;
        require(Curve::are_valid(curves, parts.len()), "its kernel's curves are damaged")?;
        curves.iter().try_for_each(|&value| bounded(&[value as f32]))?;
        for (term, &weight) in Term::ALL.iter().cycle().zip(plain) {
            in_range(&[weight as f32], if *term == Term::Hidden { -GREATEST_VALUE } else { 0.0 }, GREATEST_VALUE)?;
        }
        bounded(self.feature_means.iter().chain([&self.threshold, &self.usual_evidence]))?;
        require(self.threshold < self.usual_evidence, "its threshold is above its usual object")?;
        in_range(&self.feature_parameters, 1e-6, GREATEST_VALUE)?;
        in_range(
            [&self.pixels, &self.shares].into_iter().flatten().flat_map(|it| [&it.0, &it.1]),
            1e-6,
            GREATEST_VALUE,
        )?;
        in_range([&self.mask_zoom], 0.5, 4.0)?;
        in_range([&self.turn], 0.0, 180.0)?;
        in_range(&[self.length], 1.0, GREATEST_LENGTH)?;
        let means =
            self.feature_means.try_into().map_err(|_| Error::InvalidModel("it has the wrong number of features"))?;
        let extractor = Extractor { parameters: self.feature_parameters.into(), means };
        let whole_types = parts.last().map_or(0, |whole| whole.types.len());
        require(self.surprises.len() == whole_types, "the whole has the wrong number of surprises")?;
        bounded(&self.surprises)?;
        let (form, mut output) =
            self.form.open((self.verifier, self.oddest_hue, self.mask_zoom), self.bends, parts.len(), whole_types)?;
        if let Output::Keypoints(landmarks) = &mut output {
            landmarks.doubt = self.doubt.map(|doubt| doubt.open(landmarks.mean.len())).transpose()?;
        }
        let hierarchy = Hierarchy { surprises: self.surprises, ..Hierarchy::new(parts, extractor, form)? };
        Ok(Class {
            outline: self.outline.map(|shape| shape.open(hierarchy.outline_points())).transpose()?,
            terminals: self.terminals.map(|it| it.open(hierarchy.parts.len(), channels).map(Arc::new)).transpose()?,
            hierarchy,
            compass: self.compass.map(|compass| compass.open(extractor)).transpose()?,
            label: self.label,
            weights: self.weights,
            output,
            calibration: Calibration { threshold: self.threshold, usual: self.usual_evidence },
            sizes: Sizes { length: self.length, pixels: self.pixels, shares: self.shares, turn: self.turn },
        })
    }
}

impl FormV1 {
    fn open(
        self,
        (verifier, oddest_hue, zoom): (VerifierV2, Option<f32>, f32),
        bends: bool,
        parts: usize,
        whole_types: usize,
    ) -> Result<(Form, Output), Error> {
        Ok(match self {
            Self::Outline(networks) => {
                (Form::Outline, Output::Mask(verifier.open()?, outline::open_segmenter(networks, oddest_hue, zoom)?))
            }
            Self::Rigid(landmarks) => (Form::Rigid, Output::Keypoints(landmarks.open(parts, bends)?)),
            Self::Jointed(landmarks) => (Form::Jointed, Output::Keypoints(landmarks.open(parts, bends)?)),
            Self::Boxed(sizes) => {
                require(sizes.len() == whole_types, "the whole has the wrong number of boxes")?;
                in_range(sizes.as_flattened(), 0.0, GREATEST_LENGTH)?;
                (Form::Boxed(sizes.into_iter().map(|[width, height]| Point::new(width, height)).collect()), Output::Box)
            }
        })
    }
}

impl PartV1 {
    fn open(self, earlier: &[PartModel]) -> Result<PartModel, Error> {
        let level =
            *Level::ALL.get(usize::from(self.level)).ok_or(Error::InvalidModel("a part has an unknown level"))?;
        require((1..=MOST_TYPES).contains(&self.types.len()), "a part has no types, or too many")?;
        bounded(&self.templates)?;
        let types = self.types.into_iter().map(|kind| kind.open(level, earlier)).collect::<Result<_, _>>()?;
        PartModel::new(self.name, level, types, self.templates)
    }
}

impl TypeV1 {
    fn open(self, level: Level, earlier: &[PartModel]) -> Result<PartType, Error> {
        let child =
            |link: &LinkV1| earlier.get(link.child as usize).filter(|it| it.types.len() == link.surprises.len());
        let levels: Option<Vec<Level>> = self.links.iter().map(|link| Some(child(link)?.level)).collect();
        let children: BTreeSet<u32> = self.links.iter().map(|link| link.child).collect();
        let is_sound =
            levels.is_some_and(|levels| levels.iter().rev().is_sorted()) && children.len() == self.links.len();
        require(is_sound, "a type's links do not match its children")?;
        require(self.triangles.len() == triangles(children.len()).count(), "a type has the wrong number of triangles")?;
        let point = |[x, y]: [f32; 2]| Point::new(x, y);
        let link = |LinkV1 { child, offset, variance, surprises }| {
            in_range(&offset, -GREATEST_LENGTH / 2.0, GREATEST_LENGTH / 2.0)?;
            in_range(&variance, 0.0, GREATEST_VALUE)?;
            bounded(&surprises)?;
            Ok(Link { child: child as usize, offset: point(offset), variance, surprises })
        };
        let triangle = |(corners, spread): ([[f32; 2]; 3], f32)| {
            bounded(corners.as_flattened())?;
            in_range(&[spread], 1e-9, GREATEST_VALUE)?;
            Ok(Triangle { corners: corners.map(point), spread })
        };
        let side = 2 * level.silhouette_radius();
        Ok(PartType {
            name: self.name,
            silhouette: matrix(side, side, self.silhouette)?.into(),
            links: self.links.into_iter().map(link).collect::<Result<_, Error>>()?,
            triangles: self.triangles.into_iter().map(triangle).collect::<Result<_, Error>>()?,
        })
    }
}
