//! Stratified k-fold cross-validation of any model.

use std::collections::BTreeMap;

use aog_numeric::KFold;
use aog_vision::{Example, ParseSettings, Scene};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{Error, Evaluation, Model};

/// Photos dealt into folds, so that each can be parsed by a model that has not seen it.
///
/// The objects of a photo stay together. Each class, and the photos without objects, are spread as evenly as they go.
///
/// ```no_run
/// use aog::object::{TrainSettings, train};
/// use aog::{Folds, ParseSettings};
///
/// # let examples = Vec::new();
/// let folds = Folds::new(&examples, 5, 0)?;
/// let learn = |others: &[_]| Ok(train(others, &[], &TrainSettings::default(), &|_| {})?.0.into());
/// for fold in 0..folds.count() {
///     println!("AP {:.2}", folds.evaluate(fold, learn, &ParseSettings::default())?.boxes.average_precision());
/// }
/// # Ok::<(), aog::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Folds<'a> {
    examples: &'a [Example],
    folds: KFold,
}

impl<'a> Folds<'a> {
    /// Deals the examples by the seed. There must be at least two folds, and a photo with objects for each.
    pub fn new(examples: &'a [Example], count: usize, seed: u64) -> Result<Self, Error> {
        let photos = examples.iter().filter(|example| labels(example).next().is_some()).count();
        if !(2..=photos).contains(&count) {
            return Err(Error::Folds { folds: count, photos });
        }
        let mut frequencies = BTreeMap::<_, usize>::new();
        examples.iter().flat_map(labels).for_each(|label| *frequencies.entry(label).or_default() += 1);
        let mut order: Vec<_> = (0..examples.len()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        // A photo goes with its rarest class, which is the one that a fold could end up holding all of.
        let rarest = |index: usize| labels(&examples[index]).map(|label| (frequencies[label], label)).min();
        Ok(Self { examples, folds: KFold::stratified(order, rarest, count) })
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.folds.count()
    }

    /// The examples of a fold, counted from 0.
    pub fn held_out(&self, fold: usize) -> impl Iterator<Item = &'a Example> {
        self.examples.iter().enumerate().filter(move |it| self.folds.fold(it.0) == fold).map(|(_, example)| example)
    }

    /// Trains a model on all other folds, and measures it on this one.
    pub fn evaluate(
        &self,
        fold: usize,
        train: impl FnOnce(&[Example]) -> Result<Model, Error>,
        settings: &ParseSettings,
    ) -> Result<Evaluation, Error> {
        let others = self.examples.iter().enumerate().filter(|it| self.folds.trains_on(it.0, fold));
        let model = train(&others.map(|(_, example)| example.clone()).collect::<Vec<_>>())?;
        let mut total = Evaluation::default();
        for example in self.held_out(fold) {
            total.merge(&Evaluation::of_example(example, &model.parse(&example.image, settings)?));
        }
        Ok(total)
    }
}

fn labels(example: &Example) -> impl Iterator<Item = &str> {
    let of_pixels = example.scene.iter().flat_map(Scene::shares).map(|(class, _)| class.name.as_str());
    example.objects.iter().filter(|object| !object.is_part()).map(|object| object.label.as_str()).chain(of_pixels)
}

#[cfg(test)]
mod tests {
    use aog_vision::{Annotation, Image, Rect};

    use super::*;

    /// A photo for each word, with an object for each of its letters.
    fn photos(words: &str) -> Vec<Example> {
        let object = |letter: char| Annotation::from_box(letter, Rect::new(0.0, 0.0, 1.0, 1.0)).unwrap();
        let photo = |(index, word): (usize, &str)| {
            Example::new(format!("{index}"), Image::from_fn(1, 1, |_, _| [0; 3]), word.chars().map(object).collect())
        };
        words.split(',').enumerate().map(photo).collect()
    }

    #[test]
    fn every_fold_gets_its_share_of_each_kind_of_photo() {
        let examples = photos("a,,ab,aa,a,,b,a,a,bb,,a");
        let deal = |seed| {
            let folds = Folds::new(&examples, 3, seed).unwrap();
            for fold in 0..3 {
                let count = |is_kind: fn(&Example) -> bool| folds.held_out(fold).filter(|it| is_kind(it)).count();
                let rare = count(|photo| labels(photo).any(|label| label == "b"));
                assert_eq!([count(|_| true), count(|photo| photo.objects.is_empty()), rare], [4, 1, 1]);
            }
            folds.folds
        };
        assert!(deal(0) == deal(0) && deal(0) != deal(1));
    }

    #[test]
    fn training_never_sees_the_fold_that_is_measured() {
        let examples = photos("a,a,a,,a");
        let folds = Folds::new(&examples, 2, 0).unwrap();
        let train = |others: &[Example]| {
            let mut names: Vec<_> = others.iter().chain(folds.held_out(1)).map(|photo| photo.name.clone()).collect();
            names.sort();
            assert_eq!(names, ["0", "1", "2", "3", "4"]);
            Err(Error::NotForImages)
        };
        assert!(folds.evaluate(1, train, &ParseSettings::default()).is_err());
    }

    #[test]
    fn each_fold_needs_a_photo_with_objects() {
        let examples = photos("aaa,a,,");
        assert_eq!([0, 1, 2, 3].map(|count| Folds::new(&examples, count, 0).is_ok()), [false, false, true, false]);
    }
}
