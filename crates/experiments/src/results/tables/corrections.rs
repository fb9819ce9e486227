//! The table of what correcting one page gains, on that page and on the others.

use anyhow::Result;
use aog::detect::Mistakes;
use aog::numeric::try_par_map;
use aog::parts::{PartsModel, TrainSettings, train};
use aog::vision::Annotation;
use aog::{Evaluation, Example, Findings, ParseSettings};

use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::trial::{Photos, Trial};

pub(super) fn table() -> ResultTable {
    let row = |set: &str, splits: &[&str]| {
        let marked = format!("{set}/train");
        let pages: Vec<_> = splits.iter().map(|split| format!("{set}/{split}")).collect();
        Row {
            data: format!("`{set}`"),
            options: String::new(),
            needs: pages.iter().cloned().chain([marked.clone()]).collect(),
            guard: CheckedBy::None,
            measure: Box::new(move |trial: &Trial| {
                let marked = trial.examples(&Photos::Labelled(marked.clone()))?;
                measure(&marked, &trial.examples(&Photos::Pooled(pages.clone()))?)
            }),
        }
    };
    ResultTable {
        name: "results-corrections",
        figures: &["Mistakes on the page", "After", "F1 on the others", "After"],
        rows: vec![row("piping", &["SPLIT", "SPLIT-finer"]), row("music", &["SPLIT"])],
    }
}

/// Means over the choice of the page.
fn measure(marked: &[Example], pages: &[Example]) -> Result<Vec<f64>> {
    let learn = |examples: &[Example]| train(examples, &[], &TrainSettings::default(), &|_| {}).map(|it| it.0);
    let parse = |model: PartsModel| try_par_map(pages, |page| model.parse(&page.image, &ParseSettings::default()));
    let before = parse(learn(marked)?)?;
    let mut means = vec![0.0; 4];
    for (chosen, (page, found)) in pages.iter().zip(&before).enumerate() {
        let after = parse(learn(&[marked, &[corrected(page, found)]].concat())?)?;
        let [before, after] = [&before, &after].map(|findings| {
            let mut all: Vec<_> =
                pages.iter().zip(findings).map(|(page, found)| Evaluation::of_example(page, found)).collect();
            let own = all.remove(chosen).boxes;
            let mistakes = (1.0 - own.f1()) * (own.objects() + own.accepted()) as f64;
            [mistakes, all.iter().sum::<Evaluation>().boxes.f1()]
        });
        let figures = [before[0], after[0], before[1], after[1]];
        means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / pages.len() as f64);
    }
    Ok(means)
}

/// The page as a person leaves it, who keeps the boxes that are right.
fn corrected(page: &Example, found: &Findings) -> Example {
    let mut page = page.clone();
    page.is_complete = true;
    for object in &mut page.objects {
        let hit = found.objects.iter().find(|it| it.label == object.label && it.bounds.iou(&object.bounds) >= 0.5);
        object.bounds = hit.map_or(object.bounds, |hit| hit.bounds);
    }
    let deleted = Mistakes::new(&page, found).false_finds;
    page.counter_examples = deleted.iter().flat_map(|it| Annotation::from_box(&it.label, it.bounds)).collect();
    page
}
