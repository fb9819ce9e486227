//! Figure 6: the parts that can be borrowed.

use anyhow::Result;
use aog::parts::layers::Part;

use crate::dog::{self, FACE, sketches};
use crate::plot::Drawing;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-6",
    title: "Figure 6: the parts that are borrowed",
    claim: "Other animals lend 13 noise-tolerant parts, each an OR of templates. Eight of them make up the dog.",
    run,
};

fn run(_: &Context) -> Result<Outcome> {
    let library = dog::library()?;
    let columns =
        ["part", "in_dog", "height", "width", "templates", "sketches", "quorum", "miss_at_q_0.1", "miss_at_q_0.2"];
    let mut table = Table::new("parts", &columns);
    for (index, part) in library.iter().enumerate() {
        // The templates of a part are designed with equal numbers of sketches.
        let first = &part.patterns()[0];
        let in_dog = if index < FACE.len() { "yes" } else { "no" };
        let [low, high] = [first.rates(0.1, 0.1)?, first.rates(0.2, 0.2)?].map(|(miss, _)| format!("{miss:.4}"));
        let bits = first.bits();
        let templates = part.patterns().len();
        let height = bits.height();
        let width = bits.width();
        let votes = bits.count_ones();
        table.push(&[&part.name(), &in_dog, &height, &width, &templates, &votes, &first.quorum(), &low, &high]);
    }
    let range = |column| table.numbers(column, &[]).into_iter().fold((f64::MAX, 0.0), |(a, b), c| (c.min(a), c.max(b)));
    let sketches = range("sketches");
    let misses = range("miss_at_q_0.1");
    let measured = format!(
        "Our {} parts have {} templates of {} to {} sketches. By the binomial formula, a majority vote misses a \
         template with a probability from {} to {} at q = 0.1.",
        library.len(),
        table.numbers("templates", &[]).iter().sum::<f64>(),
        sketches.0,
        sketches.1,
        misses.0,
        misses.1,
    );
    let cards: Vec<_> = library.iter().map(card).collect();
    let (own, others) = cards.split_at(FACE.len());
    let groups = [own, others].map(|cards| Drawing::grid(cards, cards.len(), 4.0));
    let caption = "Each part is the OR of the templates under its name. Above: the dog's. Below: the five that the \
                   learner must leave out.";
    Ok(Outcome {
        figures: vec![Figure::new("parts", caption, Drawing::grid(&groups, 1, 6.0))],
        tables: vec![table],
        measured: vec![measured],
        differences: vec!["The parts are our own design, and are handed to the learner without error.".into()],
        ..Outcome::default()
    })
}

fn card(part: &Part) -> Drawing {
    let pictures: Vec<_> = part.patterns().iter().map(|pattern| sketches::picture(pattern.bits(), 20.0)).collect();
    Drawing::grid(&pictures, 1, 6.0).titled(part.name())
}
