//! Near twins, text that changes, symbols that lie on each other, and crops.

use aog_parts::{Error, PartsModel, TrainSettings, train};
use aog_vision::{Annotation, Example, Image, Mask, ParseSettings, Pose, Rect};

use crate::sheet::{Shape, Sheet, at, flag, polygon, square};

fn valve(half: f32) -> Shape {
    vec![vec![(-half, -16.0), (half, 16.0), (half, -16.0), (-half, 16.0), (-half, -16.0)]]
}

fn with_handle(half: f32) -> Shape {
    [valve(half), vec![vec![(0.0, 0.0), (0.0, -24.0), (10.0, -24.0)]]].concat()
}

/// Each shape in a place of its own, in a row.
fn row(shapes: &[(&str, Shape)]) -> Sheet {
    let mut sheet = Sheet::new(120 * shapes.len(), 120);
    for (column, (label, shape)) in shapes.iter().enumerate() {
        sheet.mark(label, shape, at(60.0 + 120.3 * column as f32, 60.0));
    }
    sheet
}

fn learned(sheet: &Sheet) -> PartsModel {
    sheet.train(&TrainSettings::default()).0
}

#[track_caller]
fn assert_parsed(model: &PartsModel, sheet: &Sheet) {
    sheet.assert_found(&model.parse(&sheet.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn a_handle_tells_twins_apart_however_they_are_stretched() {
    let model = learned(&row(&[("plain", valve(24.0)), ("handle", with_handle(20.0))]));
    let halves = [20.0, 24.0, 28.0];
    assert_parsed(&model, &row(&halves.map(|half| [("plain", valve(half)), ("handle", with_handle(half))]).concat()));
}

/// Three letters of no alphabet, each by its number.
fn word(letters: [usize; 3], top: f32) -> Shape {
    const LETTERS: [[(f32, f32); 4]; 4] = [
        [(0.0, 0.0), (8.0, 0.0), (0.0, 12.0), (8.0, 12.0)],
        [(0.0, 12.0), (0.0, 0.0), (8.0, 12.0), (8.0, 0.0)],
        [(8.0, 0.0), (0.0, 0.0), (0.0, 12.0), (8.0, 12.0)],
        [(0.0, 0.0), (4.0, 12.0), (8.0, 0.0), (8.0, 0.0)],
    ];
    let letter = |(&index, left): (&usize, f32)| LETTERS[index].iter().map(|&(x, y)| (left + x, top + y)).collect();
    letters.iter().zip([-18.0, -4.0, 10.0]).map(letter).collect()
}

#[test]
fn text_counts_only_where_the_examples_agree_on_it() {
    let gauge = |first, number| [polygon(32, 34.0), word([first, 2, 2], -17.0), word(number, 4.0)].concat();
    let both = |numbers: [[usize; 3]; 2]| [("z", gauge(0, numbers[0])), ("n", gauge(1, numbers[1]))];
    let seen = [[[0, 1, 2], [3, 3, 3]], [[1, 2, 3], [2, 0, 1]], [[3, 0, 0], [1, 1, 0]]];
    // Each has a number that only the other class was seen with.
    let sheet = row(&seen.map(|[z, n]| both([n, z])).concat());
    assert_parsed(&learned(&row(&seen.map(both).concat())), &sheet);
}

#[test]
fn symbols_that_lie_on_each_other_are_all_found_and_pieces_of_one_are_not() {
    let kinds = [("ring", polygon(32, 30.0)), ("triangle", polygon(3, 36.0)), ("valve", valve(26.0))];
    let framed = ("framed", [square(34.0), valve(26.0)].concat());
    let model = learned(&row(&[&kinds[..], std::slice::from_ref(&framed)].concat()));
    let mut sheet = Sheet::new(480, 140);
    for (left, [one, other]) in [(60.0, [0, 0]), (180.0, [0, 1]), (300.0, [1, 2])] {
        sheet.mark(kinds[one].0, &kinds[one].1, at(left, 65.0));
        sheet.mark(kinds[other].0, &kinds[other].1, at(left + 19.0, 76.0));
    }
    sheet.mark(framed.0, &framed.1, at(425.0, 70.0));
    assert_parsed(&model, &sheet);
}

fn crop(image: &Image, Rect { x, y, width, height }: Rect) -> Image {
    Image::from_fn(width as usize, height as usize, |column, row| image.pixel(x as usize + column, y as usize + row))
}

fn from_crop(image: Image, mask: Option<Mask>) -> Result<PartsModel, Error> {
    let object = mask.map_or(Annotation::from_box("it", image.bounds()), |mask| Annotation::from_mask("it", mask))?;
    Ok(train(&[Example::new("crop", image, vec![object])], &[], &TrainSettings::default(), &|_| {})?.0)
}

#[test]
fn a_crop_may_be_tight_or_cut_out_or_show_the_stubs_of_wires() {
    let filled: Shape = (-30..=30).map(|step| vec![(-24.0, 0.0), (24.0, 0.6 * step as f32)]).collect();
    for shape in [[square(22.0), flag()].concat(), with_handle(24.0), filled] {
        let mut alone = Sheet::new(120, 120);
        let tight = alone.draw(&shape, at(60.0, 60.0)).grown(-1.0);
        let image = crop(&alone.image(), tight);
        let strokes = Mask::from_fn(image.width(), image.height(), |x, y| image.pixel(x, y)[0] == 0);
        let white = Image::from_fn(image.width(), image.height(), |_, _| [255; 3]);
        alone.draw(&vec![vec![(-60.0, 0.0), (-24.0, 0.0)], vec![(24.0, 0.0), (59.0, 0.0)]], at(60.0, 60.0));
        let loose = crop(&alone.image(), tight.grown(14.0));

        let mut sheet = Sheet::new(360, 120);
        let turned = |angle, x| Pose { angle, ..at(x, 60.0) };
        let boxes = [(0.0, 60.0), (90.0, 180.0), (0.0, 300.0)].map(|(angle, x)| sheet.draw(&shape, turned(angle, x)));
        for (name, image, mask) in [("tight", image, None), ("cut out", white, Some(strokes)), ("loose", loose, None)] {
            let found =
                from_crop(image, mask).unwrap().parse(&sheet.image(), &ParseSettings::default()).unwrap().objects;
            let is_at = |bounds: &Rect| found.iter().any(|it| it.bounds.iou(bounds) > 0.7 && it.score > 0.8);
            assert!(
                found.len() == 3 && boxes.iter().all(is_at),
                "{name}: {:?}",
                found.iter().map(|it| (it.bounds, it.score)).collect::<Vec<_>>()
            );
        }
    }
}
