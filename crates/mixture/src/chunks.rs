//! Work in parallel whose results are taken in a fixed order, so that sums do not depend on the number of threads.

use aog_bits::BitRows;

use crate::Error;

/// Enough rows that merging their statistics costs little beside gathering them.
const CHUNK_ROWS: usize = 4096;

/// Runs `work` on each chunk of rows, and hands the results to `take` in order. One result a thread is held at a time.
pub(crate) fn for_chunks<Done: Send>(
    rows: BitRows,
    work: impl Fn(BitRows) -> Result<Done, Error> + Sync,
    mut take: impl FnMut(Done) -> Result<(), Error>,
) -> Result<(), Error> {
    let chunks: Vec<BitRows> = split(rows, CHUNK_ROWS).collect();
    for wave in chunks.chunks(threads()) {
        map(wave, |&chunk| work(chunk))?.into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}

/// The rows, so many at a time.
pub(crate) fn split(rows: BitRows, count: usize) -> impl Iterator<Item = BitRows> {
    (0..rows.rows()).step_by(count).map(move |start| rows.slice(start..start + count))
}

pub(crate) fn map<Item: Sync, Done: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    #[cfg(feature = "rayon")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.par_iter().map(&work).collect();
    }
    items.iter().map(work).collect()
}

fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}
