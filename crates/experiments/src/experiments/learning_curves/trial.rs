//! One attempt to learn the dog.

use anyhow::Result;
use aog::mixture::{Components, Method};
use aog::parts::Error;
use aog::parts::layers::{Hierarchy, Part, Settings};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::dog::scene::Stage;
use crate::dog::{self, CLASS};

/// The cells by which a rough box may be off, along each axis.
pub(super) const BOX_ERROR: usize = 1;

/// Where the parts come from.
#[derive(Debug, Clone, Copy)]
pub(super) enum Parts {
    /// The whole library. Only the face has a box.
    Borrowed,
    /// The library's templates, without which belong together. Boxes of the parts must show that.
    Templates,
    /// A mixture for the boxes of each part, with the true number of components.
    Learned(Method),
}

/// The box around each face.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum FaceBox {
    Exact,
    /// Off by up to [`BOX_ERROR`], and aligned by the learner.
    Realigned,
    /// Off by as much, and taken as it is.
    Rough,
}

/// The conditions of one curve.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scenario {
    pub(super) name: &'static str,
    pub(super) parts: Parts,
    pub(super) face_box: FaceBox,
    pub(super) is_cluttered: bool,
}

impl Scenario {
    /// Whether so many fresh examples give exactly the true graph.
    pub(super) fn succeeds(self, stage: &Stage, noise: f64, count: usize, random: &mut ChaCha8Rng) -> Result<bool> {
        let example = |_| {
            let scene = if self.is_cluttered { stage.cluttered(random)? } else { stage.aligned(random)? };
            let mut example =
                scene.labelled(noise, if self.face_box == FaceBox::Exact { 0 } else { BOX_ERROR }, random)?;
            example.boxes.retain(|(label, _)| label == CLASS || !matches!(self.parts, Parts::Borrowed));
            Ok(example)
        };
        let examples = (0..count).map(example).collect::<Result<Vec<_>>>()?;
        match Hierarchy::learn(&examples, &self.settings(stage, random.next_u64())) {
            Ok(learned) => is_exact(&learned, &stage.truth),
            Err(Error::NothingInCommon(_)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    fn settings(self, stage: &Stage, seed: u64) -> Settings {
        let mut settings = Settings::default();
        settings.patterns = Components::Exactly(1);
        settings.seed = seed;
        settings.object_shift = if self.face_box == FaceBox::Realigned { BOX_ERROR } else { 0 };
        match self.parts {
            Parts::Borrowed => settings.borrowed_layers = vec![stage.library.clone()],
            Parts::Templates => {
                settings.borrowed_patterns = stage.library.iter().flat_map(Part::patterns).cloned().collect()
            }
            Parts::Learned(method) => {
                settings.method = method;
                let counts = stage.truth.layers()[0].iter().map(|part| (part.name().into(), part.patterns().len()));
                settings.patterns_of = counts.collect();
            }
        }
        settings
    }
}

/// Whether each part has just its true templates, and the face just its true parts at their places, bit for bit.
fn is_exact(learned: &Hierarchy, truth: &Hierarchy) -> Result<bool> {
    let [parts, classes] = learned.layers() else { return Ok(false) };
    let holds = |one: &Part, other: &Part| {
        other.patterns().iter().all(|wanted| one.patterns().iter().any(|pattern| pattern.bits() == wanted.bits()))
    };
    let is_learned = |true_part: &Part| {
        parts.iter().any(|part| part.name() == true_part.name() && holds(part, true_part) && holds(true_part, part))
    };
    let layout = dog::layout(parts)?;
    Ok(truth.layers()[0].iter().all(is_learned) && matches!(classes[0].patterns(), [face] if *face.bits() == layout))
}

#[cfg(test)]
mod tests {
    use aog::parts::layers::Pattern;

    use super::*;

    #[test]
    fn any_change_to_the_graph_is_a_failure() {
        let truth = dog::hierarchy().unwrap();
        assert!(is_exact(&truth, &truth).unwrap());
        for layer in 0..2 {
            let part = &truth.layers()[layer][0];
            let moved = Pattern::new(part.patterns()[0].bits().shifted(0, 1), 1).unwrap();
            let [replaced, added] =
                [1, 0].map(|kept| [std::slice::from_ref(&moved), &part.patterns()[kept..]].concat());
            for patterns in [replaced, added] {
                let mut layers = truth.layers().to_vec();
                layers[layer][0] = Part::new(part.name(), patterns, 0).unwrap();
                assert!(!is_exact(&Hierarchy::new(layers).unwrap(), &truth).unwrap());
            }
        }
    }
}
