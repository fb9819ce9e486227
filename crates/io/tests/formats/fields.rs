//! Masks of fields of cells: crowds, stacks and empty ones.

use aog_io::write_mask;
use aog_vision::Mask;

use crate::folder::Folder;
use crate::microscopes::write_stack;
use crate::problems;

/// The page and the number of objects of each photo that can be used.
fn counts(folder: &Folder) -> Vec<(usize, usize)> {
    let dataset = folder.open("").unwrap();
    dataset.entries().iter().filter_map(|entry| Some((entry.page(), entry.load().ok()?.objects.len()))).collect()
}

/// Eight discs of unlike sizes, close together.
fn crowd(x: usize, y: usize) -> bool {
    let radius = [9, 4, 7, 8, 6, 9, 8, 4][x / 20 + 4 * (y / 20)];
    (x % 20).abs_diff(10).pow(2) + (y % 20).abs_diff(10).pow(2) <= radius * radius
}

#[test]
fn each_piece_of_a_crowd_is_an_object_and_a_blank_mask_beside_it_is_an_empty_field() {
    let fenced = |x: usize, y: usize| (5..70).contains(&x) && (5..35).contains(&y) && x * x / 80 % 14 != 7;
    for (shape, expected) in [(crowd as fn(_, _) -> _, &[(1, 8), (1, 0)][..]), (fenced, &[(1, 1)])] {
        let folder = Folder::new();
        write_mask(folder.file("masks/a.png"), &Mask::from_fn(80, 40, shape)).unwrap();
        write_mask(folder.file("masks/empty.png"), &Mask::from_fn(80, 40, |_, _| false)).unwrap();
        assert_eq!(counts(&folder), expected);
    }
}

#[test]
fn each_page_of_a_stack_has_its_own_labels() {
    let folder = Folder::new();
    write_stack(&folder.file("images/s.tif"), "ImageJ=1.54f\nimages=6\nchannels=2\nframes=3\n", 6, |_, _, _| 9);
    let label = |counts: &[usize]| {
        let id = |plane: usize, x: usize, y| if y < 9 && x < 9 * counts[plane] { x as u16 / 9 + 1 } else { 0 };
        write_stack(&folder.file("masks/s.tif"), "", counts.len(), id);
    };
    label(&[2, 0, 4]);
    assert_eq!(counts(&folder), [(1, 2), (2, 0), (3, 4)]);
    // Where most pages are blank, they have not been labelled.
    label(&[0, 3, 0]);
    assert_eq!(counts(&folder), [(2, 3)]);
    label(&[2, 3]);
    assert!(problems(&folder.open("").unwrap()).concat().contains("it has 2, and its photo 3"));
    label(&[2]);
    write_mask(folder.file("masks/s.page3.png"), &Mask::from_fn(80, 40, crowd)).unwrap();
    assert_eq!(counts(&folder), [(1, 2), (3, 8)]);
    assert!(folder.open("").unwrap().notes()[0].text.contains("only 2 of its 3 pages"));
}
