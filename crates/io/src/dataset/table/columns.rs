//! What the headings of a table mean.

use std::collections::HashMap;

const VISIBLE: &str = "visible visibility v vis";
const HIDDEN: &str = "hidden occluded";
const BOXES: [(Form, [&str; 4]); 8] = [
    (Form::Corners, ["topleftx", "toplefty", "bottomrightx", "bottomrighty"]),
    (Form::Corners, ["xmin minx", "ymin miny", "xmax maxx", "ymax maxy"]),
    (Form::Corners, ["left xtl", "top ytl", "right xbr", "bottom ybr"]),
    (Form::Centre, ["cx xc xcenter xcentre centerx centrex", "cy yc ycenter ycentre centery centrey", WIDTH, HEIGHT]),
    (Form::Corner, ["bboxx boxx bx xmin left", "bboxy boxy by ymin top", WIDTH, HEIGHT]),
    (Form::Corners, ["x1", "y1", "x2", "y2"]),
    (Form::Corners, ["x0", "y0", "x1", "y1"]),
    (Form::Corner, ["x x1 x0", "y y1 y0", WIDTH, HEIGHT]),
];
const WIDTH: &str = "bboxwidth bboxw boxwidth boxw w width";
const HEIGHT: &str = "bboxheight bboxh boxheight boxh h height";

/// What the four numbers of a box are.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Corners,
    /// And a size.
    Corner,
    Centre,
}

pub(super) struct PointColumns {
    /// None if a column has it.
    pub(super) name: Option<String>,
    pub(super) position: [usize; 2],
    pub(super) visible: Option<usize>,
    pub(super) hidden: Option<usize>,
}

pub(super) struct Columns {
    pub(super) image: usize,
    pub(super) page: Option<usize>,
    pub(super) size: [Option<usize>; 2],
    pub(super) label: Option<usize>,
    pub(super) object: Option<usize>,
    pub(super) ignored: Option<usize>,
    pub(super) bounds: Option<(Form, [usize; 4])>,
    pub(super) point_name: Option<usize>,
    pub(super) points: Vec<PointColumns>,
    pub(super) in_percent: bool,
}

/// The columns that have no meaning yet.
struct Free(HashMap<String, usize>);

fn bare(heading: &str) -> String {
    // A unit may follow in brackets.
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    let name: String = name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let corner = ["bbox", "box", "roi"].iter().find_map(|word| name.strip_prefix(word));
    corner.filter(|it| it.starts_with(['x', 'y']) && it.len() > 1).unwrap_or(&name).to_owned()
}

impl Free {
    fn find<'a>(&self, names: &'a str) -> Option<&'a str> {
        names.split(' ').find(|&name| self.0.contains_key(name))
    }

    fn take(&mut self, names: &str) -> Option<usize> {
        self.0.remove(self.find(names)?)
    }

    fn take_box(&mut self, has_point_names: bool) -> Option<(Form, [usize; 4])> {
        // With a third pair, `x1` and `x2` are of points. With a name for each row's point, so is a plain `x`.
        let pairs = (0..4).filter(|number| self.0.contains_key(&format!("x{number}"))).count();
        let fits = |names: &[&str; 4]| {
            let first = self.find(names[0]).unwrap_or_default();
            let is_of_points = pairs > 2 && matches!(first, "x0" | "x1") || has_point_names && first == "x";
            !is_of_points && names.iter().all(|names| self.find(names).is_some())
        };
        let (form, names) = BOXES.iter().find(|(_, names)| fits(names))?;
        Some((*form, names.map(|names| self.take(names).unwrap_or_default())))
    }

    /// Pairs such as `nose_x` and `nose_y`, or `x3` and `y3`.
    fn take_points(&mut self, headings: &[String]) -> Vec<PointColumns> {
        let mut points = Vec::new();
        for (column, heading) in headings.iter().enumerate() {
            let key = bare(heading);
            let heading = heading.split(['(', '[']).next().unwrap_or_default().trim();
            let ways = [key.strip_suffix('x').map(|it| (it, "")), key.strip_prefix('x').map(|it| ("", it))];
            for (before, after) in ways.into_iter().flatten().filter(|_| key.len() > 1) {
                let named = |middle: &str| format!("{before}{middle}{after}");
                let Some(y) = self.0.contains_key(&key).then(|| self.0.remove(&named("y"))).flatten() else { continue };
                let [visible, hidden] =
                    [VISIBLE, HIDDEN].map(|it| it.split(' ').find_map(|it| self.0.remove(&named(it))));
                let name =
                    if after.is_empty() { heading.strip_suffix(['x', 'X']) } else { heading.strip_prefix(['x', 'X']) };
                let name = name.unwrap_or(heading).trim_matches(|it: char| !it.is_alphanumeric());
                let name = if name.parse::<u32>().is_ok() { format!("point{name}") } else { name.to_owned() };
                points.push(PointColumns { name: Some(name), position: [column, y], visible, hidden });
                break;
            }
        }
        points
    }
}

impl Columns {
    /// The error says what is lacking, if the row looks like headings at all. `photos` is a column that is seen to
    /// hold the names of photos, as a specimen's id may.
    pub(super) fn named(headings: &[String], photos: Option<usize>) -> Result<Self, Option<&'static str>> {
        /// Each list has the likeliest first, in lower case and without spaces or punctuation.
        const IMAGE: &str =
            "image filename file imagename imagepath imagefile filepath path img imgname imgpath photo imageid";
        const OBJECT: &str = "object objectid instance instanceid individual group groupid id";
        const POINT: &str = "point keypoint landmark bodypart part pointname keypointname landmarkname joint name";
        const IGNORED: &str = "ignore ignored iscrowd difficult isgroupof";
        const LABEL: &str = "label class classname labelname labels classes objectname category categoryname \
                             species type classid categoryid";
        let mut free = Free(headings.iter().enumerate().rev().map(|(column, it)| (bare(it), column)).collect());
        let image = free.take(IMAGE).or_else(|| free.take("name"));
        let specimen = photos.and_then(|column| headings.get(column)).map(|heading| bare(heading));
        let image =
            image.or_else(|| free.0.remove(&specimen.filter(|it| ["id", "specimen", ""].contains(&it.as_str()))?));
        // The tables of a parse have measures that are named like points.
        for (sign, measure) in [("meanintensity", "centroidx"), ("unit", "realx")] {
            free.find(sign).and_then(|_| free.take(measure));
        }
        let bounds = free.take_box(free.find(POINT).is_some_and(|name| name != "name"));
        let mut points = free.take_points(headings);
        let mut label = free.take(LABEL);
        let mut point_name = None;
        if let (true, Some(x), Some(y)) = (points.is_empty(), free.take("x"), free.take("y")) {
            point_name = free.take(POINT).or_else(|| label.take_if(|_| bounds.is_none()));
            if point_name.is_some() || bounds.is_none() {
                points.push(PointColumns {
                    name: None,
                    position: [x, y],
                    visible: free.take(VISIBLE),
                    hidden: free.take(HIDDEN),
                });
            }
        }
        let image = match (image, bounds.is_some() || !points.is_empty()) {
            (Some(image), true) => image,
            (None, true) => return Err(Some("name no photo; call its column `image` or `filename`")),
            (Some(_), false) if headings.len() > 2 => {
                return Err(Some(
                    "name no box or point; call them `xmin,ymin,xmax,ymax`, `x,y,width,height` or `point,x,y`",
                ));
            }
            _ => return Err(None),
        };
        let first = bounds.map(|(_, columns)| columns[0]).or(points.first().map(|point| point.position[0]));
        Ok(Self {
            in_percent: first.is_some_and(|column| headings[column].contains('%')),
            image,
            page: free.take("page"),
            size: [free.take("imagewidth imgwidth width"), free.take("imageheight imgheight height")],
            label: label.or_else(|| free.take("name")),
            object: free.take(OBJECT),
            ignored: free.take(IGNORED),
            bounds,
            point_name,
            points,
        })
    }

    pub(super) fn has_row_per_point(&self) -> bool {
        self.points.iter().any(|point| point.name.is_none())
    }

    /// Those that hold positions and lengths.
    pub(super) fn coordinates(&self) -> impl Iterator<Item = usize> {
        self.bounds.iter().flat_map(|it| it.1).chain(self.points.iter().flat_map(|it| it.position))
    }
}
