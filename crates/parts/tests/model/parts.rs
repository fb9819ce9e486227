//! Labelled and borrowed parts.

use aog_parts::{PartsModel, TrainSettings};
use aog_vision::{ParseSettings, Part, Rect};

use crate::sheet::{Shape, Sheet, at, polygon, square};

const EAR_PLACES: [f32; 2] = [-36.0, 36.0];

fn ears() -> [Shape; 2] {
    [polygon(3, 22.0), vec![vec![(-18.0, -20.0), (18.0, 12.0)], vec![(18.0, -20.0), (-18.0, 12.0)]]]
}

/// A row of animals, each with two ears of the given kinds on a head that holds a body mark.
fn animals(label: &str, body: &Shape, kinds: &[[usize; 2]], part_boxes: bool) -> Sheet {
    let mut sheet = Sheet::new(170 * kinds.len(), 170);
    for (column, kinds) in kinds.iter().enumerate() {
        let x = 85.0 + 170.0 * column as f32;
        let ears = [0, 1].map(|side| sheet.draw(&ears()[kinds[side]], at(x + EAR_PLACES[side], 50.0)));
        let body = sheet.draw(body, at(x, 110.0));
        let head = Rect::around(ears.iter().flat_map(Rect::corners));
        sheet.label(label, Rect::around([head, body].iter().flat_map(Rect::corners)));
        if part_boxes {
            sheet.label(&format!("{label}/head"), head);
            ears.into_iter().for_each(|ear| sheet.label(&format!("{label}/head/ear"), ear));
        }
    }
    sheet
}

fn cats() -> PartsModel {
    animals("cat", &polygon(24, 26.0), &[[0, 0], [1, 1], [0, 0], [1, 1]], true).train(&TrainSettings::default()).0
}

fn named<'a>(part: &'a Part, name: &str) -> Vec<&'a Part> {
    let below = part.children.iter().flat_map(|child| named(child, name));
    std::iter::once(part).filter(|part| part.node == name).chain(below).collect()
}

#[test]
fn labelled_parts_nest_and_combine_as_no_example_did() {
    let sheet = animals("cat", &polygon(24, 26.0), &[[0, 1]], false);
    let findings = cats().parse(&sheet.image(), &ParseSettings::default()).unwrap();
    sheet.assert_found(&findings);
    let [head] = named(&findings.objects[0].parse, "cat/head")[..] else { panic!("{findings:?}") };
    let mut ears = named(head, "cat/head/ear");
    ears.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
    assert!(ears.len() == 2 && ears[0].branch != ears[1].branch, "{ears:?}");
    assert!(ears.iter().zip(EAR_PLACES).all(|(ear, x)| (ear.position.x - 85.0 - x).abs() < 5.0 && ear.score > 0.8));
}

#[test]
fn a_borrowed_or_brings_the_alternative_that_no_example_showed() {
    let unseen = animals("dog", &square(24.0), &[[1, 1]], false);
    for (part_boxes, borrow_alternatives) in [(false, true), (true, true), (false, false)] {
        let mut settings = TrainSettings::default();
        settings.borrow = Some(cats());
        settings.borrow_alternatives = borrow_alternatives;
        let marked = animals("dog", &square(24.0), &[[0, 0], [0, 0]], part_boxes);
        let (model, report) = marked.train(&settings);
        assert!(report.classes[0].borrowed > 0 && model.labels().into_iter().eq(["dog"]));
        let parse = |sheet: &Sheet| model.parse(&sheet.image(), &ParseSettings::default()).unwrap();
        marked.assert_found(&parse(&marked));
        assert_eq!(parse(&unseen).objects.len(), usize::from(borrow_alternatives), "with part boxes: {part_boxes}");
    }
}
