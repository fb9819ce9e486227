use std::f32::consts::{PI, TAU};

use ndarray::{Array2, s};

use super::*;

const WAVELENGTH: f32 = 5.0;
const SIGMA: f32 = 1.7;

/// The even and odd response at one pixel, from the definition.
fn plain(plane: ArrayView2<f32>, angle: f32, radius: isize, y: usize, x: usize) -> [f32; 2] {
    let mut taps = Vec::new();
    for (down, across) in (-radius..=radius).flat_map(|down| (-radius..=radius).map(move |across| (down, across))) {
        let row = y.saturating_add_signed(down).min(plane.nrows() - 1);
        let column = x.saturating_add_signed(across).min(plane.ncols() - 1);
        let height = (-0.5 * (down * down + across * across) as f32 / SIGMA.powi(2)).exp();
        let phase = TAU / WAVELENGTH * (across as f32 * angle.cos() + down as f32 * angle.sin());
        taps.push((height, phase, plane[[row, column]]));
    }
    let mass: f32 = taps.iter().map(|(height, ..)| height).sum();
    let mean = |term: &dyn Fn(f32, f32) -> f32| {
        taps.iter().map(|&(height, phase, value)| height * term(phase, value)).sum::<f32>() / mass
    };
    let offset = mean(&|phase, _| phase.cos());
    [2.0 * mean(&|phase, value| (phase.cos() - offset) * value), 2.0 * mean(&|phase, value| phase.sin() * value)]
}

#[test]
fn every_back_end_equals_the_definition_at_every_size() {
    for (width, level) in (1..36).flat_map(|width| [(width, Level::new()), (width, Level::baseline())]) {
        let orientations = 1 + width % 8;
        let radius = 1 + width % 5;
        let height = 1 + width % 7;
        let plane = Array2::from_shape_fn((width, height), |(x, y)| ((x * x + 5 * y + x * y) % 11) as f32);
        let plane = if width % 2 == 0 { plane.t().into() } else { plane.t().as_standard_layout().into_owned().into() };
        let plane: ndarray::CowArray<f32, _> = plane;
        let bank = GaborBank::new(orientations, WAVELENGTH, SIGMA, radius).unwrap();
        let responses = bank.responses_with(level, plane.view());
        let energies = bank.energies(plane.view());
        assert_eq!(energies.dim(), (orientations, height, width));
        for (at @ (orientation, y, x), energy) in energies.indexed_iter() {
            let [even, odd] = plain(plane.view(), PI * orientation as f32 / orientations as f32, radius as isize, y, x);
            let errors = [responses.even[at] - even, responses.odd[at] - odd, energy - even.hypot(odd)];
            assert!(errors.iter().all(|error| error.abs() < 1e-4), "width {width} at {at:?}: {errors:?}");
        }
    }
}

#[test]
fn a_wave_has_unit_energy_in_its_own_channel_whatever_its_mean() {
    let bank = GaborBank::new(8, 8.0, 4.0, 12).unwrap();
    for orientation in 0..8 {
        let (sin, cos) = (PI * orientation as f32 / 8.0).sin_cos();
        let wave =
            Array2::from_shape_fn((31, 31), |(y, x)| 50.0 + (TAU / 8.0 * (x as f32 * cos + y as f32 * sin)).sin());
        let energies = bank.energies(wave.view());
        for (channel, energy) in energies.slice(s![.., 15, 15]).iter().enumerate() {
            assert!(if channel == orientation { (energy - 1.0).abs() < 0.01 } else { *energy < 0.5 });
        }
    }
}

#[test]
fn bad_settings_are_refused_and_an_empty_plane_is_not() {
    let bad = [(0, 8.0, 3.0, 8), (8, 1.0, 3.0, 8), (8, f32::NAN, 3.0, 8), (8, 8.0, 0.0, 8), (8, 8.0, 3.0, usize::MAX)];
    for (orientations, wavelength, sigma, radius) in bad {
        assert!(GaborBank::new(orientations, wavelength, sigma, radius).is_err());
    }
    assert_eq!(GaborBank::new(8, 8.0, 3.0, 8).unwrap().energies(Array2::zeros((3, 0)).view()).dim(), (8, 3, 0));
}
