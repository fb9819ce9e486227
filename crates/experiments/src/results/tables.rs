//! The rows of each table.

mod corrections;
mod discovered;
mod labelled;
mod mixtures;
mod poses;
mod pretrained;
mod symbols;

use super::table::ResultTable;

pub(super) fn all() -> Vec<ResultTable> {
    [
        labelled::tables(),
        symbols::tables(),
        vec![corrections::table()],
        poses::tables(),
        discovered::tables(),
        pretrained::tables(),
        vec![mixtures::table()],
    ]
    .into_iter()
    .flatten()
    .collect()
}
