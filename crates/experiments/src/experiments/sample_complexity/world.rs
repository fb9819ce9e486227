//! A distribution small enough to measure errors exactly: half faces, and half faces that lack one sketch.

use anyhow::{Result, ensure};
use aog::bits::{BitImage, BitMatrix};
use aog::graph::BooleanGraph;
use aog::parts::layers::Part;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::learners::{Model, TERMINALS, strict_library};
use crate::dog::{self, CLASS};

pub(super) struct World {
    pub(super) faces: Vec<BitImage>,
    pub(super) library: Vec<Part>,
    positives: BitMatrix,
    negatives: BitMatrix,
}

/// How the error of one learner fell: each number of examples at which it changed, with the new error.
pub(super) struct History(Vec<(usize, f64)>);

impl World {
    pub(super) fn new() -> Result<Self> {
        let hierarchy = dog::hierarchy()?;
        let graph = hierarchy.graph(CLASS)?;
        let frame = hierarchy.frame(CLASS)?;
        let mut positives = BitMatrix::with_columns(TERMINALS);
        let mut negatives = BitMatrix::with_columns(TERMINALS);
        for tree in graph.graph().parse_trees(graph.root())? {
            let sketches: Vec<_> = tree.leaves().filter_map(|leaf| graph.literal(leaf)).map(|on| on.terminal).collect();
            let mut bytes = vec![0; TERMINALS];
            sketches.iter().for_each(|&terminal| bytes[terminal] = 1);
            positives.push_bytes(&bytes, 1)?;
            for terminal in sketches {
                bytes[terminal] = 0;
                negatives.push_bytes(&bytes, 1)?;
                bytes[terminal] = 1;
            }
        }
        let face = |row| BitImage::from_row((hierarchy.channels(), frame.size.0, frame.size.1), positives.view(), row);
        let faces = (0..positives.rows()).map(face).collect::<Result<_, _>>()?;
        Ok(Self { faces, library: strict_library()?, positives, negatives })
    }

    /// Draws examples until the learner makes no error. Before its first face, it rejects everything.
    pub(super) fn teach(&self, model: Model, random: &mut ChaCha8Rng) -> Result<History> {
        let mut history = vec![(0, 0.5)];
        let mut seen = Vec::new();
        let mut count = 0;
        while history[history.len() - 1].1 > 0.0 {
            count += 1;
            let is_positive = random.random::<bool>();
            let face = random.random_range(0..self.faces.len());
            if is_positive && !seen.contains(&face) {
                seen.push(face);
                let faces: Vec<_> = seen.iter().map(|&face| &self.faces[face]).collect();
                history.push((count, self.error(&model.learn(&faces, &self.library)?, &seen)?));
            }
        }
        Ok(History(history))
    }

    /// Also checks the premise of Theorem 1, that no training example is judged wrongly.
    fn error(&self, hypothesis: &BooleanGraph, seen: &[usize]) -> Result<f64> {
        let accepted = hypothesis.evaluate_rows(&self.positives)?;
        ensure!(seen.iter().all(|&face| accepted[face]), "a hypothesis rejects one of its own examples");
        ensure!(!hypothesis.evaluate_rows(&self.negatives)?.contains(&true), "a hypothesis accepts a spoilt face");
        Ok(0.5 * accepted.iter().filter(|&&is_accepted| !is_accepted).count() as f64 / accepted.len() as f64)
    }
}

impl History {
    pub(super) fn error_after(&self, examples: usize) -> f64 {
        self.0[self.0.partition_point(|&(count, _)| count <= examples) - 1].1
    }

    /// The examples from which the error stays below `epsilon`, which must be above 0 and at most a half.
    pub(super) fn examples_for(&self, epsilon: f64) -> usize {
        self.0.iter().rev().take_while(|&&(_, error)| error < epsilon).last().map_or(0, |&(count, _)| count)
    }
}
