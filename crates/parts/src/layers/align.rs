//! Small shifts that bring boxes into register.

use aog_bits::BitImage;

use super::window::{Window, moves, ones};
use crate::error::Error;

/// A bound on the passes over all boxes; they nearly always settle in two or three.
const MAX_SWEEPS: usize = 8;

type Shift = (isize, isize);

/// The boxes, all of one size, each moved by up to `reach` cells along each axis to agree best with the others.
///
/// The mean of unaligned sparse crops is a blur that favours no shift. So boxes first join one at a time, each in
/// register with those before it. Then, in turn, the whole is centred on where the boxes were drawn, and each box is
/// placed again against all others. Only the last turn keeps to `reach`, since the centre is not known before.
pub(crate) fn align(boxes: &[(&BitImage, Window)], reach: usize) -> Result<Vec<Window>, Error> {
    if reach == 0 || boxes.len() < 2 {
        return Ok(boxes.iter().map(|&(_, window)| window).collect());
    }
    // Two boxes can be off in opposite directions.
    let margin = 2 * reach;
    let surroundings = boxes.iter().map(|&(image, window)| Surroundings::new(image, window, margin));
    let surroundings = surroundings.collect::<Result<Vec<_>, _>>()?;
    let blank = Tally::new(boxes[0].0.channels(), boxes[0].1.size);

    let mut tally = blank.clone();
    let mut shifts: Vec<Shift> = surroundings.iter().map(|one| tally.place(one, margin)).collect();
    for reach in [margin, margin, reach] {
        shifts = settled(&surroundings, centred(&shifts, reach), blank.clone(), reach);
    }
    Ok(boxes.iter().zip(shifts).map(|(&(_, window), shift)| window.moved(shift)).collect())
}

/// Places each box against all others, until none moves.
fn settled(boxes: &[Surroundings], mut shifts: Vec<Shift>, mut tally: Tally, reach: usize) -> Vec<Shift> {
    boxes.iter().zip(&shifts).for_each(|(one, &shift)| tally.add(one, shift, 1));
    for _ in 0..MAX_SWEEPS {
        let before = shifts.clone();
        for (one, shift) in boxes.iter().zip(&mut shifts) {
            tally.add(one, *shift, -1);
            *shift = tally.place(one, reach);
        }
        if shifts == before {
            break;
        }
    }
    shifts
}

/// The shifts less their mean, and within reach.
fn centred(shifts: &[Shift], reach: usize) -> Vec<Shift> {
    let mean = |of: fn(&Shift) -> isize| (shifts.iter().map(of).sum::<isize>() as f64 / shifts.len() as f64).round();
    let down = mean(|shift| shift.0) as isize;
    let right = mean(|shift| shift.1) as isize;
    let reach = reach as isize;
    shifts.iter().map(|shift| ((shift.0 - down).clamp(-reach, reach), (shift.1 - right).clamp(-reach, reach))).collect()
}

/// The ON bits in and around a box: channel, and row and column from its corner.
struct Surroundings(Vec<(usize, isize, isize)>);

impl Surroundings {
    fn new(image: &BitImage, window: Window, margin: usize) -> Result<Self, Error> {
        let crop = window.grown(margin).crop(image)?;
        let margin = margin as isize;
        let from_corner = |(channel, row, column)| (channel, row as isize - margin, column as isize - margin);
        Ok(Self(ones(&crop).map(from_corner).collect()))
    }

    /// The ON bits of the shifted box, as channels and cells.
    fn within(&self, (height, width): (usize, usize), shift: Shift) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.0.iter().filter_map(move |&(channel, row, column)| {
            let (row, column) = ((row - shift.0) as usize, (column - shift.1) as usize);
            (row < height && column < width).then(|| (channel, row * width + column))
        })
    }
}

/// In how many boxes each bit is ON.
#[derive(Clone)]
struct Tally {
    size: (usize, usize),
    counts: Vec<i64>,
    /// The sum of each channel's counts.
    totals: Vec<i64>,
}

impl Tally {
    fn new(channels: usize, size: (usize, usize)) -> Self {
        Self { size, counts: vec![0; channels * size.0 * size.1], totals: vec![0; channels] }
    }

    fn add(&mut self, one: &Surroundings, shift: Shift, times: i64) {
        for (channel, cell) in one.within(self.size, shift) {
            self.counts[channel * self.size.0 * self.size.1 + cell] += times;
            self.totals[channel] += times;
        }
    }

    /// The covariance with the tally, so that a box gains nothing by merely taking in more bits.
    fn agreement(&self, one: &Surroundings, shift: Shift) -> i64 {
        let cells = self.size.0 * self.size.1;
        let excess = |(channel, cell)| self.counts[channel * cells + cell] * cells as i64 - self.totals[channel];
        one.within(self.size, shift).map(excess).sum()
    }

    /// Adds a box at its best shift; of equals, the smallest.
    fn place(&mut self, one: &Surroundings, reach: usize) -> Shift {
        let merit = |&shift: &Shift| (self.agreement(one, shift), -(shift.0.abs() + shift.1.abs()));
        let shift = moves(reach).max_by_key(merit).unwrap_or_default();
        self.add(one, shift, 1);
        shift
    }
}
