//! The stored forms: a shape and plain words, which do not change with `bitvec`'s own format.

use std::borrow::Cow;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{BitImage, BitMatrix};

#[derive(Serialize, Deserialize)]
#[serde(rename = "BitMatrix")]
struct StoredMatrix<'a> {
    rows: usize,
    columns: usize,
    words: Cow<'a, [u64]>,
}

impl Serialize for BitMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = self.view().words().into();
        StoredMatrix { rows: self.rows(), columns: self.columns(), words }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BitMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredMatrix { rows, columns, words } = StoredMatrix::deserialize(deserializer)?;
        Self::from_words(rows, columns, words.into_owned()).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "BitImage")]
struct StoredImage<'a> {
    shape: (usize, usize, usize),
    words: Cow<'a, [u64]>,
}

impl Serialize for BitImage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredImage { shape: self.shape(), words: self.view().words().into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BitImage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredImage { shape, words } = StoredImage::deserialize(deserializer)?;
        Self::from_words(shape, words.into_owned()).map_err(D::Error::custom)
    }
}
