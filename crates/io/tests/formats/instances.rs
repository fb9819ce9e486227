//! Label images with a number for each object.

use std::fs;

use aog_io::{Instances, write_mask};
use aog_vision::{Mask, Rect};
use image::{ImageBuffer, Luma};

use crate::folder::Folder;

fn areas(folder: &Folder, data: &str) -> Vec<usize> {
    let objects = folder.open(data).unwrap().entries()[0].load().unwrap().objects;
    objects.iter().flat_map(|object| &object.mask).map(Mask::area).collect()
}

#[test]
fn tiny_touching_cells_are_separate_objects() {
    let number = |x: u32, y: u32| if y < 20 { 1 + x / 4 + 20 * (y / 4) } else { 0 };
    let folder = Folder::new();
    ImageBuffer::from_fn(80, 40, |x, y| Luma([number(x, y) as u8])).save(folder.file("masks/a_cp_masks.png")).unwrap();
    assert_eq!(areas(&folder, ""), [16; 100]);
    // As Cellpose has them, and with only a few of a large image's numbers.
    let deep = ImageBuffer::from_fn(80, 40, |x, y| Luma([if x < 4 { 700 * number(x, y) as u16 } else { 0 }]));
    deep.save(folder.file("cellpose/1_masks.tif")).unwrap();
    fs::copy(folder.file("images/a.png"), folder.file("cellpose/1_img.png")).unwrap();
    assert_eq!(areas(&folder, "cellpose"), [16; 5]);
    assert!(aog_io::labels_in(&folder.file("cellpose")).is_some());
    assert_eq!(aog_io::list_images(folder.file("cellpose")).len(), 1);
}

#[test]
fn of_a_mask_and_its_instances_the_corrected_one_is_read() {
    let folder = Folder::new();
    let block = |x| Mask::from_box(80, 40, Rect::new(x, 5.0, 10.0, 10.0));
    let found = Instances::new(80, 40, [Some(&block(5.0)), Some(&block(15.0))]);
    found.write(folder.file("instances/a.png")).unwrap();
    assert_eq!(areas(&folder, ""), [100, 100]);
    write_mask(folder.file("masks/a.png"), &found.union()).unwrap();
    assert_eq!(areas(&folder, ""), [100, 100]);
    write_mask(folder.file("masks/a.png"), &block(5.0)).unwrap();
    assert_eq!(areas(&folder, ""), [100]);
    ImageBuffer::from_fn(80, 40, |x, y| Luma([u16::from(y < 9 && x < 27) * (1 + x as u16 / 9)]))
        .save(folder.file("instances/a.png"))
        .unwrap();
    assert_eq!(areas(&folder, ""), [81; 3]);
}
