//! MNIST's gzipped IDX files. `aog::io::read_rows` reads them as bits, but here the grey values count.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use flate2::read::GzDecoder;

use super::{CLASSES, Digit, PIXELS, SIDE};

/// The format's code for unsigned bytes.
const BYTES: u8 = 0x08;

/// The digits of the split `train` or `t10k`; at least one.
pub(crate) fn read(folder: &Path, split: &str) -> Result<Vec<Digit>> {
    let [images, labels] = ["images-idx3", "labels-idx1"].map(|kind| folder.join(format!("{split}-{kind}-ubyte.gz")));
    let load = |path: &Path, shape| items(path, shape).with_context(|| format!("cannot read {}", path.display()));
    let pixels = load(&images, &[SIDE, SIDE][..])?;
    let classes = load(&labels, &[])?;
    let (frames, _) = pixels.as_chunks::<PIXELS>();
    let images = images.display();
    let labels = labels.display();
    ensure!(
        frames.len() == classes.len(),
        "{images} has {} images, but {labels} has {} labels",
        frames.len(),
        classes.len()
    );
    if let Some(class) = classes.iter().find(|class| !CLASSES.contains(class)) {
        bail!("{labels} has the label {class}, which is no digit");
    }
    Ok(frames.iter().zip(classes).map(|(&grey, class)| Digit { class, grey }).collect())
}

/// The bytes of a file's items, each of which must have this shape.
fn items(path: &Path, shape: &[usize]) -> Result<Vec<u8>> {
    let mut file = GzDecoder::new(File::open(path)?);
    let mut word = || {
        let mut bytes = [0; 4];
        file.read_exact(&mut bytes).map(|()| bytes).context("it has no gzipped IDX header")
    };
    let dimensions = shape.len() as u8 + 1;
    ensure!(word()? == [0, 0, BYTES, dimensions], "it is not a {dimensions}-dimensional IDX array of bytes");
    let count = u64::from(u32::from_be_bytes(word()?));
    let sides = shape.iter().map(|_| Ok(u32::from_be_bytes(word()?) as usize)).collect::<Result<Vec<_>>>()?;
    ensure!(sides == shape, "its items have the shape {sides:?}, not {shape:?}");
    ensure!(count > 0, "it is empty");
    let length = count * shape.iter().product::<usize>() as u64;
    let mut bytes = Vec::new();
    // Asking for one more byte finds a surplus, and makes the decoder reach its checksum.
    file.take(length + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 == length, "it does not hold the {count} items that its header gives");
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn file(shape: &[u32], bytes: &[u8]) -> Vec<u8> {
        let sides: Vec<_> = shape.iter().flat_map(|side| side.to_be_bytes()).collect();
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&[&[0, 0, BYTES, shape.len() as u8], &sides[..], bytes].concat()).unwrap();
        encoder.finish().unwrap()
    }

    fn read_pair(images: &[u8], labels: &[u8]) -> Result<Vec<Digit>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("train-images-idx3-ubyte.gz"), images)?;
        fs::write(folder.path().join("train-labels-idx1-ubyte.gz"), labels)?;
        read(folder.path(), "train")
    }

    #[test]
    fn grey_values_and_labels_come_back() {
        let digits = [3, 7].map(|class| Digit { class, grey: std::array::from_fn(|at| (at % 200) as u8 + class) });
        let images = file(&[2, 28, 28], &[digits[0].grey, digits[1].grey].concat());
        assert_eq!(read_pair(&images, &file(&[2], &[3, 7])).unwrap(), digits);
    }

    #[test]
    fn a_malformed_file_is_named() {
        let images = file(&[1, 28, 28], &[9; PIXELS]);
        let labels = file(&[1], &[4]);
        let complaint = |images: &[u8], labels: &[u8]| format!("{:#}", read_pair(images, labels).unwrap_err());
        for wrong in [
            b"not gzip at all".to_vec(),
            images[..images.len() - 4].to_vec(),
            labels.clone(),
            file(&[1, 14, 56], &[9; PIXELS]),
            file(&[0, 28, 28], &[]),
            file(&[u32::MAX, 28, 28], &[9; PIXELS]),
            file(&[1, 28, 28], &[9; PIXELS + 1]),
        ] {
            assert!(complaint(&wrong, &labels).contains("train-images-idx3-ubyte.gz"));
        }
        for wrong in [file(&[1], &[10]), file(&[2], &[4, 4]), Vec::new()] {
            assert!(complaint(&images, &wrong).contains("train-labels-idx1-ubyte.gz"));
        }
    }
}
