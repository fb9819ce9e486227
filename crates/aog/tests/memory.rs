//! A photo that memory cannot hold.

use std::fs;
use std::path::Path;

use aog::{Method, Session, Training};

#[test]
fn training_fails_and_does_not_go_on_with_the_photos_that_fit() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("out-of-memory");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("small.pgm"), [&b"P5 8 8 255\n"[..], &[9; 64]].concat()).unwrap();
    // More bytes than a machine has addresses for.
    fs::write(folder.join("vast.pgm"), "P5 1000000000 1000000000 255\n0").unwrap();
    fs::write(folder.join("one.csv"), "image,xmin,ymin,xmax,ymax\nsmall.pgm,1,1,6,6\n").unwrap();
    fs::write(folder.join("both.csv"), "image,xmin,ymin,xmax,ymax\nsmall.pgm,1,1,6,6\nvast.pgm,1,1,6,6\n").unwrap();
    let mut session = Session::default();
    session.reading.max_pixels = u64::MAX;
    let training = |table| Training::new(folder.join(table), Method::Parts(Default::default()));
    let mut with_background = training("one.csv");
    with_background.backgrounds = vec![folder.clone()];
    assert_eq!(training("one.csv").read(&session).unwrap().examples.len(), 1);
    for training in [training("both.csv"), with_background] {
        let message = training.read(&session).unwrap_err().to_string();
        assert!(message.contains("vast.pgm") && message.contains("free some memory"), "{message}");
    }
}
