//! The gradient of a colour image, a row at a time.

/// The central difference of whichever colour channel changes most, for one row.
#[inline(always)]
pub(super) fn strongest_gradient(
    planes: &[f32],
    width: usize,
    height: usize,
    y: usize,
    across: &mut [f32],
    down: &mut [f32],
    length: &mut [f32],
) {
    let inner = width - 2;
    let neighbours = |channel: usize| {
        let row = |y: usize, from: usize| &planes[(channel * height + y) * width + from..][..inner];
        [row(y, 0), row(y, 2), row(y.saturating_sub(1), 1), row((y + 1).min(height - 1), 1)]
    };
    let channels = [neighbours(0), neighbours(1), neighbours(2)];
    let lines = [&mut across[1..=inner], &mut down[1..=inner], &mut length[1..=inner]];
    match inner {
        8.. => strongest_in_blocks::<8>(&channels, lines),
        _ => strongest_in_blocks::<1>(&channels, lines),
    }
    for line in [across, down, length] {
        (line[0], line[width - 1]) = (line[1], line[width - 2]);
    }
}

/// A block stays in registers: the best so far, kept in memory, would take masked stores, which are slow on AMD.
#[inline(always)]
fn strongest_in_blocks<const BLOCK: usize>(channels: &[[&[f32]; 4]; 3], [across, down, length]: [&mut [f32]; 3]) {
    for block in 0..length.len().div_ceil(BLOCK) {
        // The last block overlaps the one before it instead of running short.
        let x = (block * BLOCK).min(length.len() - BLOCK);
        let mut dxs = [0.0; BLOCK];
        let mut dys = [0.0; BLOCK];
        let mut squares = [-1.0f32; BLOCK];
        for [left, right, above, below] in channels {
            let (left, right) = (&left[x..][..BLOCK], &right[x..][..BLOCK]);
            let above = &above[x..][..BLOCK];
            let below = &below[x..][..BLOCK];
            for lane in 0..BLOCK {
                let (dx, dy) = (right[lane] - left[lane], below[lane] - above[lane]);
                let square = dx * dx + dy * dy;
                let stronger = square > squares[lane];
                dxs[lane] = if stronger { dx } else { dxs[lane] };
                dys[lane] = if stronger { dy } else { dys[lane] };
                squares[lane] = if stronger { square } else { squares[lane] };
            }
        }
        squares.iter_mut().for_each(|square| *square = square.sqrt());
        across[x..][..BLOCK].copy_from_slice(&dxs);
        down[x..][..BLOCK].copy_from_slice(&dys);
        length[x..][..BLOCK].copy_from_slice(&squares);
    }
}
