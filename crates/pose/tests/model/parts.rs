use aog_pose::vision::{Image, Mask, Point, Pose, Rect};
use aog_pose::{Sample, Template, are_drawings, looks, train};

use crate::bench::{Shape, assert_at, at, bench, bracket, drilled, find, gear, model, notched, washer};

fn all(shape: Shape, poses: &[Pose]) -> Vec<(Shape, Pose)> {
    poses.iter().map(|&pose| (shape, pose)).collect()
}

#[test]
fn a_tight_crop_and_a_loose_one_give_the_pose_of_each_copy_and_of_no_other_part() {
    let poses = [at(70.3, 80.6, 33.3), Pose { mirrored: true, ..at(190.7, 90.1, -121.7) }, at(320.0, 75.5, 0.0)];
    let image = bench(
        400,
        280,
        &[all(bracket, &poses), vec![(gear, at(90.0, 210.0, 5.0)), (washer, at(250.0, 210.0, 0.0))]].concat(),
    );
    assert_at(&find(&model(&[("bracket", bracket)], 130, 100), &image), &poses, 0.05);
    // Four of its six sides are the crop's, and so were never seen.
    assert_at(&find(&model(&[("bracket", bracket)], 80, 60), &image), &poses, 1.0);
}

#[test]
fn parts_in_a_pile_are_all_found() {
    let poses = [at(70.0, 70.0, 0.0), at(105.0, 95.0, 0.0), at(140.0, 70.0, 0.0)];
    assert_at(&find(&model(&[("washer", washer)], 90, 90), &bench(220, 160, &all(washer, &poses))), &poses, 0.1);
}

#[test]
fn other_sizes_are_found_and_an_empty_bench_holds_nothing() {
    let model = model(&[("bracket", bracket)], 90, 70);
    for scale in [0.4, 1.07, 2.7] {
        let pose = Pose { scale, ..at(160.2, 150.4, 70.0) };
        assert_at(&find(&model, &bench(320, 300, &[(bracket, pose)])), &[pose], 0.3);
    }
    assert_at(&find(&model, &bench(320, 200, &[(gear, at(90.0, 100.0, 0.0))])), &[], 0.0);
}

#[test]
fn a_symmetric_part_has_its_smallest_angle_and_a_notch_gives_the_true_one() {
    let poses = [at(60.0, 60.0, 100.0), Pose { mirrored: true, ..at(170.0, 60.0, -62.0) }];
    let found = |shape, angles: [f32; 2]| {
        let wanted = [0, 1].map(|index| Pose { angle: angles[index], mirrored: false, ..poses[index] });
        assert_at(&find(&model(&[("part", shape)], 96, 88), &bench(240, 120, &all(shape, &poses))), &wanted, 0.3);
    };
    found(gear, [10.0, -17.0]);
    found(washer, [0.0, 0.0]);
    found(notched, [100.0, 118.0]);
}

#[test]
fn twins_are_told_apart_by_one_small_hole() {
    let model = model(&[("bracket", bracket), ("drilled", drilled)], 90, 70);
    let parts: Vec<_> = (0..6u8)
        .map(|index| {
            let shape: Shape = if index % 2 == 0 { bracket } else { drilled };
            (shape, at(60.0 + 110.3 * f32::from(index), 60.0, 67.0 * f32::from(index)))
        })
        .collect();
    let found = find(&model, &bench(680, 120, &parts));
    assert_eq!(found.iter().map(|it| it.template.label()).collect::<Vec<_>>(), ["bracket", "drilled"].repeat(3));
}

#[test]
fn a_mask_or_a_second_example_rids_a_template_of_what_else_lay_in_the_box() {
    let pose = at(100.0, 100.0, 0.0);
    let littered = bench(200, 200, &[(bracket, pose), (gear, Pose { scale: 0.4, ..at(115.0, 113.0, 0.0) })]);
    let clean = bench(200, 200, &[(bracket, at(100.0, 100.0, 90.0))]);
    let mask = Mask::from_fn(200, 200, |x, y| bracket(pose.to_model(Point::new(x as f32, y as f32))) > 0.0);
    let first = Sample { image: &littered, bounds: Rect::new(58.0, 68.0, 84.0, 64.0), mask: None };
    let second = Sample { image: &clean, bounds: Rect::new(68.0, 58.0, 64.0, 84.0), mask: None };
    let score = |samples: &[Sample]| {
        find(&train(&looks("bracket", samples, 1), &[]), &clean).first().map_or(0.0, |it| it.score)
    };
    assert!(
        score(&[first]) < 1.0 && score(&[first, second]) > 1.8 && score(&[Sample { mask: Some(&mask), ..first }]) > 1.8
    );
    assert!(!are_drawings(&[first, second]));
}

#[test]
fn a_rough_pose_is_aligned_where_the_edges_fit() {
    let crop = bench(90, 70, &[(bracket, at(45.0, 35.0, 0.0))]);
    let template = Template::learn("bracket", &[Sample { image: &crop, bounds: crop.bounds(), mask: None }]).unwrap();
    let pose = at(70.4, 80.2, 52.6);
    let image = bench(260, 160, &[(bracket, pose), (gear, at(190.0, 80.0, 0.0))]);
    assert_at(template.align(&image, &at(75.0, 76.0, 60.0)).as_slice(), &[pose], 0.05);
    assert!(template.align(&image, &at(190.0, 80.0, 0.0)).is_none());
}

#[test]
fn a_white_part_that_was_cut_out_is_found_by_its_outline() {
    let mask = Mask::from_fn(80, 60, |x, y| bracket(Point::new(x as f32 - 39.5, y as f32 - 29.5)) > 0.0);
    let white = Image::from_fn(80, 60, |_, _| [255; 3]);
    let model =
        train(&looks("bracket", &[Sample { image: &white, bounds: white.bounds(), mask: Some(&mask) }], 1), &[]);
    let pose = at(70.4, 80.2, 52.6);
    assert_at(&find(&model, &bench(150, 160, &[(bracket, pose)])), &[pose], 0.3);
}
