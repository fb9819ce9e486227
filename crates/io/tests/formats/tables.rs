//! Tables of boxes and points, as spreadsheets save them.

use aog_vision::Annotation;

use crate::{assert_complains, assert_notes, contents, with_file};

#[track_caller]
fn read(text: &str) -> Vec<String> {
    contents(&with_file("labels.csv", text).open("").unwrap())
}

#[test]
fn every_way_to_write_a_box_gives_that_box() {
    for text in [
        "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,80,40,dog,10.5,5,30,15",
        "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,160,80,dog,21,10,60,30",
        "Dogs of the park;;\n\nImage;Label;X;Y;Width (px);Height (px);Ignore\n;;;;\na.png;dog;10,5;5;19,5;10;FALSE\n",
        "sep=;\nimage;label;x1;y1;x2;y2\nD:\\old\\a.png; dog ;30;15;10,5;5",
        "image\tlabel\tcx\tcy\tw\th\ra\tdog\t20.25\t10\t19.5\t10\r",
        "image,label,left,top,right,bottom\n\"a.png\",\"dog\",\"10,5\",5,30,15",
        "image,label,xmin,ymin,xmax,ymax\na.png,dog,0.13125,0.125,0.375,0.375",
        "image,object,top_left_x,top_left_y,bottom_right_x,bottom_right_y\na.png,dog,10.5,5,30,15",
        "image,labels,bbox_xmin (%),bbox_ymin (%),bbox_xmax (%),bbox_ymax (%)\na.png,dog,13.125,12.5,37.5,37.5",
        "image,page,object,label,score,x,y,width,height,area,angle,mirrored\na.png,1,1,dog,0.7,10.5,5,19.5,10,,0,false",
    ] {
        assert_eq!(read(text), ["a: dog 10.5,5 19.5x10"], "{text}");
    }
}

#[test]
fn rows_of_points_are_grouped_into_objects() {
    let rows = "image,id,point,x,y,visible\na.png,1,nose,2,3,TRUE\na.png,2,nose,20,3,1\na.png,1,tail,8,9,FALSE\na.png,2,tail,28,9,1";
    assert_eq!(read(rows), ["a: object 2,3 6x6 nose@2,3 tail?8,9; object 20,3 8x6 nose@20,3 tail@28,9"]);
}

#[test]
fn doubts_and_faults_name_their_line() {
    let head = "image;label;xmin;ymin;xmax;ymax\n";
    assert_complains("t.csv", "a.png,1,2,30,40,dog", &["no headings"]);
    assert_complains("t.csv", format!("{head}a.png;dog;1,234;5;30;15"), &["line 2", "thousands or decimals"]);
    assert_complains("t.csv", format!("{head}\na.png;dog;1;#REF!;30;15"), &["line 3", "`ymin`", "#REF!"]);
    assert_complains("t.csv", format!("{head}a.png;dog;100;5;130;15"), &["line 2", "outside"]);
    assert_complains("t.csv", format!("{head}a.png;dog;1;5;1.100;15"), &["line 2", "thousands or decimals"]);
    assert_complains("t.csv", format!("{head}a.png;\"dog;1;5;30;15\nb.png;dog;1;5;30;15"), &["line 2", "not closed"]);
    assert_complains("t.csv", format!("{head}a.png;dog;1;5;1e9;15"), &["line 2", "far larger"]);
    assert_complains("t.csv", format!("{head}gone.png;dog;1;5;30;15"), &["gone.png"]);
}

#[test]
fn accents_are_composed_and_other_spellings_noted() {
    let rows =
        ["b\u{e9}b\u{e9}", "be\u{301}be\u{301}", "B\u{e9}b\u{e9}."].map(|label| format!("a.png,{label},1,1,9,9\n"));
    let dataset = with_file("t.csv", format!("image,label,x,y,w,h\n{}", rows.concat())).open("").unwrap();
    assert_eq!((dataset.classes(), dataset.notes().len()), (vec!["Bébé.", "bébé"], 1));
}

#[test]
fn stand_ins_for_unlabelled_points_are_no_points() {
    let rows = "image,point,x,y,v\na.png,a,2,3,2\na.png,b,8,9,1\na.png,c,0,0,0\na.png,d,-1,-1,";
    assert_eq!(read(rows), ["a: object 2,3 6x6 a@2,3 b?8,9"]);
}

#[test]
fn units_and_footnotes_are_passed_over_but_a_lost_photo_is_not() {
    let table = "image,label,x,y,w,h\n,,px,px,px,px\na.png,dog,１０．５,5,20,10\nempty\nMeasured by us\n";
    let dataset = with_file("t.csv", table).open("").unwrap();
    assert_notes(&dataset, "line 2 has no photo");
    assert_notes(&dataset, "line 5 has no photo");
    assert_eq!(read(table), ["a: dog 10.5,5 20x10", "empty: "]);
    assert_complains("t.csv", format!("{table}gone.png"), &["gone.png"]);
    assert_complains("t.csv", format!("{table}b.png;dog;1;5;20;10"), &["b.png;dog"]);
    assert_complains("t.csv", format!("{table}a.png,dog,1 2,5,20,10"), &["line 6", "finite number"]);
}

#[test]
fn points_that_no_names_tell_apart_are_objects() {
    let dots = |text: &str| {
        let folder = with_file("t.csv", text);
        let objects = folder.open("").unwrap().entries()[0].load().unwrap().objects;
        let dot = |it: &Annotation| format!("{} {:.0} {:.0}", it.label, it.bounds.centre().x, it.bounds.width);
        objects.iter().map(dot).collect::<Vec<_>>()
    };
    assert_eq!(dots("image,x,y\na.png,20,10\na.png,50,30"), ["object 20 10", "object 50 10"]);
    assert_eq!(dots("image,label,x,y\na.png,egg,20,10\na.png,egg,50,30"), ["egg 20 10", "egg 50 10"]);
    assert_complains("t.csv", "image,id,x,y\na.png,1,20,10\na.png,2,50,30", &["line 2", "no name"]);
}

#[test]
fn deeplabcut_names_damaged_headings_and_doubtful_numbers() {
    let table = "scorer,me,me,me,me\nbodyparts,a,a,b,b\ncoords,x,y,x,y\na.png,\"1,028\",6,20,14\n";
    assert_complains("t.csv", table, &["line 4", "thousands or decimals"]);
    assert_complains("t.csv", table.replace("bodyparts", "parts"), &["DeepLabCut", "`bodyparts`"]);
}

#[test]
fn a_lone_damaged_file_among_annotations_is_named() {
    let error = with_file("Annotations/a.xml", "").open("").unwrap_err().to_string();
    assert!(error.contains("a.xml") && error.contains("empty"), "{error}");
}
