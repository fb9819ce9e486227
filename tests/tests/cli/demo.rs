use crate::fixture::{DEMO, Place};

#[test]
fn the_demo_is_accurate_and_leaves_an_earlier_one_alone() {
    let place = Place::new();
    place.write("aog-demo/deer.aog", b"earlier");
    place.run("demo -o aog-demo", 1).complains("--force");
    let (summary, report, _) = &*DEMO;
    assert_eq!(summary["output"], "aog-demo-2");
    assert_eq!(place.text("aog-demo/deer.aog"), "earlier");
    assert!(summary["eval"]["iou"].as_f64().unwrap() > 0.85, "{summary}");
    assert!(report.contains("in 12 photos"));
}
