//! Plots, as their readers see them.

use super::{Axis, Drawing, PALETTE, Plot, Series, Style, panels};

fn pixels(drawing: &Drawing) -> aog::Image {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, drawing.png().unwrap()).unwrap();
    aog::io::read_image(&file).unwrap()
}

#[test]
fn a_bar_has_an_area_in_proportion_to_its_value() {
    let plot = Plot::new("", Axis::categories("", ["one"]), Axis::linear(""));
    let plot = plot.with(Series::bars("", [1.0]).colour(0)).with(Series::bars("", [3.0]).colour(1));
    let pixels = pixels(&panels(&[plot], 1));
    let area = |colour: usize| pixels.rgb().chunks(3).filter(|&pixel| pixel == PALETTE[colour]).count() as f64;
    assert!((area(1) / area(0) - 3.0).abs() < 0.1, "{} against {}", area(1), area(0));
}

#[test]
fn panels_share_one_legend_and_names_stay_text() {
    let plot = Plot::new("", Axis::linear("x"), Axis::log("y")).with(Series::curve("a < b", [(0.0, 1.0), (1.0, 9.0)]));
    assert_eq!(panels(&[plot.clone(), plot], 2).svg().matches(">a &#60; b<").count(), 1);
}

#[test]
fn values_that_cannot_be_shown_are_left_out() {
    let odd = [f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, 0.0, -1.0, f64::MIN_POSITIVE];
    for (value, axis) in odd.into_iter().flat_map(|value| [(value, Axis::linear("")), (value, Axis::log(""))]) {
        let series = Series::curve("odd", [(value, value)]).band([(1.0, value, value)]);
        let plots = [axis.clone(), axis.clone().range(value, value)].map(|y| Plot::new("", axis.clone(), y));
        let svg = panels(&plots.map(|plot| plot.with(series.clone()).with(Series::bars("", [value]))), 0).svg();
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{value} on {axis:?}");
    }
}

#[test]
fn a_grid_keeps_reading_order() {
    let tile = |colour: usize| {
        let mut tile = Drawing::new(10.0, 20.0);
        tile.rectangle((0.0, 0.0), tile.size(), Style::fill(PALETTE[colour], 1.0));
        tile
    };
    let grid = Drawing::grid(&[0, 1, 2].map(tile), 2, 2.0);
    assert_eq!(grid.size(), (26.0, 46.0));
    let pixels = pixels(&grid);
    assert_eq!([(17, 30), (47, 30), (17, 85)].map(|(x, y)| pixels.pixel(x, y)), PALETTE[..3]);
}
