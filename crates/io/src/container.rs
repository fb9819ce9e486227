//! The model container. Its layout is in `docs/formats.md`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeSeed;

use crate::{Cause, Error, write_atomically};

/// As in PNG, the high byte and the line ends show up a transfer that treated the file as text.
const MAGIC: [u8; 8] = *b"\x89AOG\r\n\x1a\n";
const KIND_BYTES: usize = 16;
const MAX_BODY_BYTES: usize = 1 << 30;

/// A model file whose length and checksum have been verified, and whose body is yet to be decoded.
pub struct ModelFile {
    path: PathBuf,
    kind: String,
    version: u32,
    checksum: u32,
    body: Vec<u8>,
}

impl ModelFile {
    /// Saves a model atomically. `kind` names its family in at most 16 bytes, and `version` its wire format.
    pub fn save(path: impl AsRef<Path>, kind: &str, version: u32, model: &impl Serialize) -> Result<(), Error> {
        let bytes = Self::bytes_of(kind, version, model).map_err(|cause| Error::new(&path, cause))?;
        write_atomically(path, &bytes)
    }

    /// The contents of the file that [`save`](Self::save) would write.
    pub fn bytes_of(kind: &str, version: u32, model: &impl Serialize) -> Result<Vec<u8>, Cause> {
        let mut padded = [0; KIND_BYTES];
        padded.get_mut(..kind.len()).ok_or_else(|| Cause::ModelKind(kind.to_owned()))?.copy_from_slice(kind.as_bytes());
        let body =
            bincode::serde::encode_to_vec(model, encoding()).map_err(|error| Cause::InvalidModel(error.to_string()))?;
        if body.len() > MAX_BODY_BYTES {
            return Err(Cause::ModelTooLarge);
        }
        let header = [&MAGIC[..], &padded, &version.to_le_bytes(), &(body.len() as u64).to_le_bytes()].concat();
        Ok([&header[..], &checksum(&[&header, &body]), &body].concat())
    }

    /// Reads a file and verifies it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = || Self::unpack(path.as_ref(), &mut File::open(&path)?);
        read().map_err(|cause| Error::new(&path, cause))
    }

    /// Verifies the contents of a file. Errors call it `name`.
    pub fn from_bytes(name: &str, mut bytes: &[u8]) -> Result<Self, Error> {
        Self::unpack(Path::new(name), &mut bytes).map_err(|cause| Error::new(name, cause))
    }

    /// The family of the model.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The version of the body's wire format.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The CRC-32 of the file, which tells one model from another.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Decodes the body, if the file is of the given kind and its version is from 1 to `newest`. `decoder` must read
    /// [that version](Self::version).
    pub fn decode<'a, S: DeserializeSeed<'a>>(
        &'a self,
        kind: &str,
        newest: u32,
        decoder: S,
    ) -> Result<S::Value, Error> {
        let cause = if self.kind != kind {
            Cause::ModelKind(self.kind.clone())
        } else if !(1..=newest).contains(&self.version) {
            Cause::ModelVersion { found: self.version, supported: newest }
        } else {
            match bincode::serde::seed_decode_from_slice(decoder, &self.body, encoding()) {
                Ok((model, used)) if used == self.body.len() => return Ok(model),
                Ok(_) => Cause::InvalidModel("bytes are left over after it".to_owned()),
                Err(bincode::error::DecodeError::OtherString(reason)) => Cause::InvalidModel(reason),
                Err(error) => Cause::InvalidModel(error.to_string()),
            }
        };
        Err(Error::new(&self.path, cause))
    }

    fn unpack(path: &Path, file: &mut dyn Read) -> Result<Self, Cause> {
        let mut start = Vec::new();
        if (&mut *file).take(MAGIC.len() as u64).read_to_end(&mut start)? == 0 {
            return Err(Cause::Empty);
        }
        if !MAGIC.starts_with(&start) {
            return Err(Cause::NotAModel);
        }
        let kind = field::<KIND_BYTES>(file)?;
        let version = field(file)?;
        let length = field(file)?;
        let expected = field(file)?;
        let body_bytes = u64::from_le_bytes(length);
        if body_bytes > MAX_BODY_BYTES as u64 {
            return Err(Cause::ModelTooLarge);
        }
        // One byte more than declared, so that anything appended fails the checksum.
        let mut body = Vec::new();
        if (file.take(body_bytes + 1).read_to_end(&mut body)? as u64) < body_bytes {
            return Err(Cause::CutShort);
        }
        if checksum(&[&MAGIC, &kind, &version, &length, &body]) != expected {
            return Err(Cause::Checksum);
        }
        let kind = String::from_utf8_lossy(&kind).trim_end_matches('\0').to_owned();
        let [version, checksum] = [version, expected].map(u32::from_le_bytes);
        Ok(Self { path: path.to_owned(), kind, version, checksum, body })
    }
}

impl std::fmt::Debug for ModelFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "ModelFile({} {}, {} bytes)", self.kind, self.version, self.body.len())
    }
}

fn encoding() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<MAX_BODY_BYTES>()
}

fn field<const BYTES: usize>(file: &mut dyn Read) -> std::io::Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn checksum(pieces: &[&[u8]]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    pieces.iter().for_each(|piece| hasher.update(piece));
    hasher.finalize().to_le_bytes()
}
