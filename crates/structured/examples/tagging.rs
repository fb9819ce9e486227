//! Learns to tag words with parts of speech, where only the neighbours tell "they fish" from "the fish".
//!
//! `cargo run -p aog-structured --example tagging`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::convert::Infallible;

use aog_structured::{Features, Perceptron, Problem};

const TAGS: [&str; 4] = ["article", "noun", "pronoun", "verb"];
const WORDS: [&str; 9] = ["the", "a", "they", "we", "fish", "watch", "duck", "dogs", "see"];

/// Sentences, with the initial of each word's tag.
const TRAINING: [(&str, &str); 7] = [
    ("they fish", "pv"),
    ("we see the fish", "pvan"),
    ("the dogs watch a duck", "anvan"),
    ("we duck", "pv"),
    ("they see a watch", "pvan"),
    ("the fish see the dogs", "anvan"),
    ("dogs fish", "nv"),
];

/// The tag that comes before a sentence.
const START: usize = TAGS.len();

/// The weights of a step: one for the word under its tag, and one for the tag after the previous tag.
fn step_features(word: usize, previous: usize, tag: usize) -> [usize; 2] {
    [word * TAGS.len() + tag, (WORDS.len() + previous) * TAGS.len() + tag]
}

fn add_features(words: &[usize], tags: &[usize], features: &mut Features) {
    let mut previous = START;
    for (&word, &tag) in words.iter().zip(tags) {
        step_features(word, previous, tag).into_iter().for_each(|index| features.add(index, 1.0));
        previous = tag;
    }
}

/// The tags of lowest energy, by Viterbi's algorithm.
fn viterbi(weights: &[f64], words: &[usize]) -> Vec<usize> {
    type Path = (f64, Vec<usize>);
    let lowest = |paths: Vec<Path>| paths.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let mut paths = vec![Path::default()];
    for &word in words {
        let extend = |(energy, tags): &Path, tag| {
            let step = step_features(word, *tags.last().unwrap_or(&START), tag);
            (energy + weights[step[0]] + weights[step[1]], [tags.as_slice(), &[tag]].concat())
        };
        paths = (0..TAGS.len()).map(|tag| lowest(paths.iter().map(|path| extend(path, tag)).collect())).collect();
    }
    lowest(paths).1
}

fn words(sentence: &str) -> Vec<usize> {
    sentence.split(' ').filter_map(|word| WORDS.iter().position(|&known| known == word)).collect()
}

struct Tagging;

impl Problem for Tagging {
    type Error = Infallible;

    fn dimension(&self) -> usize {
        (WORDS.len() + TAGS.len() + 1) * TAGS.len()
    }

    fn examples(&self) -> usize {
        TRAINING.len()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        let (sentence, initials) = TRAINING[example];
        let words = words(sentence);
        let tags: Vec<_> =
            initials.chars().filter_map(|initial| TAGS.iter().position(|tag| tag.starts_with(initial))).collect();
        let predicted = viterbi(weights, &words);
        add_features(&words, &tags, truth);
        add_features(&words, &predicted, rival);
        Ok(tags.iter().zip(&predicted).filter(|(tag, predicted)| tag != predicted).count() as f64)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let fit = Perceptron::default().fit(&Tagging)?;
    let mistakes: Vec<_> = fit.report.epochs.iter().map(|epoch| epoch.loss).collect();
    println!("{:?}, with these wrong tags in each pass: {mistakes:?}", fit.report.stop);
    for unseen in ["they watch the fish", "we fish a watch", "the dogs duck"] {
        let tags: Vec<_> = viterbi(&fit.weights, &words(unseen)).into_iter().map(|tag| TAGS[tag]).collect();
        println!("{unseen}: {}", tags.join(" "));
    }
    Ok(())
}
