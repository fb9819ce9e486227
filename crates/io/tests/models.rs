//! The model container.

use std::fs;
use std::marker::PhantomData;
use std::path::PathBuf;

use aog_io::{Cause, ModelFile};
use tempfile::TempDir;

type Body = (String, Vec<f32>);

fn body() -> Body {
    ("horse".to_owned(), vec![1.5, -2.0])
}

fn saved() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("model.aog");
    ModelFile::save(&path, "object", 2, &body()).unwrap();
    (folder, path)
}

#[test]
fn a_model_comes_back_only_as_its_kind_and_to_a_reader_of_its_version() {
    let (_folder, path) = saved();
    let file = ModelFile::open(path).unwrap();
    assert_eq!((file.kind(), file.version()), ("object", 2));
    assert_eq!(file.decode("object", 2, PhantomData::<Body>).unwrap(), body());
    assert!(
        matches!(file.decode("scene", 2, PhantomData::<Body>).unwrap_err().cause, Cause::ModelKind(kind) if kind == "object")
    );
    assert!(matches!(
        file.decode("object", 1, PhantomData::<Body>).unwrap_err().cause,
        Cause::ModelVersion { found: 2, .. }
    ));
    assert!(matches!(file.decode("object", 2, PhantomData::<String>).unwrap_err().cause, Cause::InvalidModel(_)));
}

#[test]
fn any_cut_change_or_addition_is_refused() {
    let (_folder, path) = saved();
    let bytes = fs::read(&path).unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        ModelFile::open(&path).unwrap_err().cause
    };
    assert!(matches!(refusal(&[]), Cause::Empty));
    assert!(matches!(refusal(&[&bytes[..], &[0]].concat()), Cause::Checksum));
    for at in 0..bytes.len() {
        assert!(at == 0 || matches!(refusal(&bytes[..at]), Cause::CutShort), "cut at {at}");
        let mut changed = bytes.clone();
        changed[at] ^= 0x41;
        let cause = refusal(&changed);
        assert!(
            matches!(cause, Cause::NotAModel | Cause::Checksum | Cause::CutShort | Cause::ModelTooLarge),
            "{cause}"
        );
    }
}

#[test]
fn a_declared_length_is_not_allocated_on_trust() {
    let (_folder, path) = saved();
    ModelFile::save(&path, "object", 1, &(1u64 << 40)).unwrap();
    assert!(matches!(
        ModelFile::open(path).unwrap().decode("object", 1, PhantomData::<String>).unwrap_err().cause,
        Cause::InvalidModel(_)
    ));
}

#[test]
fn saving_leaves_one_file_with_ordinary_permissions() {
    let (folder, path) = saved();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    let ordinary = fs::File::create(folder.path().join("plain")).unwrap().metadata().unwrap().permissions();
    assert_eq!(fs::metadata(path).unwrap().permissions(), ordinary);
}
