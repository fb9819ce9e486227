//! Graphs that users write.

use aog::graph::{Graph, Kind};
use aog::vision::Skeleton;
use aog::{GraphMistake, graph_from_toml, read_graph, synthetic};

fn leg(text: &str) -> Result<Graph, GraphMistake> {
    graph_from_toml(text, &Skeleton::new(["hip", "knee", "ankle"].map(String::from).into(), vec![]).unwrap())
}

#[test]
fn every_topology_of_the_example_body_has_each_joint_once() {
    let keypoints = synthetic::person(0).objects.remove(0).keypoints.unwrap();
    let graph = read_graph("examples/body.toml", keypoints.skeleton()).unwrap();
    let mut joints = keypoints.skeleton().names().to_vec();
    joints.sort();
    let trees: Vec<_> = graph.parse_trees(graph.roots()[0]).unwrap().collect();
    assert_eq!(trees.len(), 162);
    for tree in trees {
        let mut leaves: Vec<_> = tree.leaves().map(|leaf| graph.name(leaf)).collect();
        leaves.sort_unstable();
        assert_eq!(leaves, joints);
    }
}

#[test]
fn nodes_are_shared_and_may_be_written_in_any_way_and_order() {
    let dotted = "shin.and = ['knee', 'ankle']\nwhole.and = ['hip', 'shin']\nleg.or = ['whole', 'shin', 'hip']";
    let tables = "\u{feff}shin = { and = ['knee', 'ankle'] }\r\n[leg]\r\nor = ['whole', 'shin', 'hip']\r\n[whole]\r\nand = ['hip', 'shin']";
    let graph = leg(dotted).unwrap();
    let root = graph.roots()[0];
    assert_eq!((graph.len(), graph.name(root), graph.kind(root)), (6, "leg", Kind::Or));
    assert_eq!(graph.children(root).iter().map(|&it| graph.name(it)).collect::<Vec<_>>(), ["whole", "shin", "hip"]);
    assert_eq!(leg(tables).unwrap(), graph);
}

#[test]
fn mistakes_are_reported_by_line() {
    let cases = [
        ("# leg\nleg.and = [hip]", 2, "not valid TOML"),
        ("leg.and = ['hip']\n\nleg.and = ['knee']", 3, "duplicate key"),
        ("\nleg = ['hip']", 2, "`leg` is no node"),
        ("[leg]\nadn = ['hip']", 2, "unknown key `adn`; did you mean `and`?"),
        ("[leg]\nand = ['hip']\ncolour = 1", 3, "only `and` or `or`"),
        ("\n[leg]", 2, "needs `and`"),
        ("[leg]\nor = ['hip']\nand = ['knee']", 3, "both `and` and `or`"),
        ("[leg]\nand = []", 2, "no children"),
        ("leg.and = 'hip'", 1, "list of names"),
        ("leg.and = [\n'hip',\n2]", 3, "list of names"),
        ("leg.or = [\n'hip',\n'hip']", 3, "lists `hip` twice"),
        ("leg.and = [\n'hip',\n'Ankel']", 3, "did you mean `ankle`?"),
        ("leg.and = ['shn']\nshin.and = ['knee']", 1, "did you mean `shin`?"),
        ("leg.and = ['wing']", 1, "the keypoints are hip, knee, ankle"),
        ("leg.and = ['knee']\nknee.and = ['hip']", 2, "`knee` is a keypoint"),
        ("leg.and = ['hip']\na.and = ['b']\nb.or = ['knee', 'a']", 3, "a → b → a"),
        ("# nothing", 1, "no root"),
        ("leg.and = ['hip']\nshin.and = ['knee']", 2, "`shin` or `leg`"),
        ("end.or = ['knee', 'ankle']\nleg.and = ['knee',\n'end']", 3, "keypoint `knee` twice"),
    ];
    for (text, line, words) in cases {
        let mistake = leg(text).unwrap_err();
        assert!(mistake.line == line && mistake.fault.contains(words), "{text}\n{mistake}");
    }
}

#[test]
fn depth_is_limited_in_whichever_order_it_is_written() {
    for (depth, is_fine) in [(64, true), (65, false), (20_000, false)] {
        let mut lines: Vec<_> = (1..depth).map(|level| format!("n{level}.and = ['n{}']", level + 1)).collect();
        lines.push(format!("n{depth}.and = ['hip']"));
        for _ in 0..2 {
            assert_eq!(
                leg(&lines.join("\n")).err().map(|it| it.fault.contains("depth limit")),
                (!is_fine).then_some(true)
            );
            lines.reverse();
        }
    }
}
