use std::collections::BTreeSet;

use depgraph_core::{EdgeFilter, EdgeKind, Evidence, FileId, Graph, GraphBuilder, Projection, TangleSeverity};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{file, graph, names};

/// From, to and weight.
type Arcs = Vec<(usize, usize, u32)>;

fn files(graph: &Graph) -> Projection<'_> {
    Projection::of_files(graph, EdgeFilter::default())
}

/// Node `n` of its projection is number `n` here.
fn numbered(len: usize, arcs: &Arcs) -> Graph {
    let mut builder = GraphBuilder::new();
    for n in 0..len {
        builder.add_file(file(&format!("{n:06}.py")));
    }
    for &(from, to, weight) in arcs {
        for line in 1..=weight {
            builder.add_dependency(FileId::new(from), FileId::new(to), Evidence::new(line, "", EdgeKind::Load));
        }
    }
    builder.build()
}

/// The fewest steps from each node to each, by Floyd and Warshall. The diagonal has the shortest cycles.
fn distances(len: usize, arcs: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<Option<usize>>> {
    let mut steps = vec![vec![None; len]; len];
    for (from, to) in arcs.filter(|(from, to)| from != to) {
        steps[from][to] = Some(1);
    }
    for via in 0..len {
        for from in 0..len {
            for to in 0..len {
                let around = steps[from][via].zip(steps[via][to]).map(|(a, b)| a + b);
                steps[from][to] = steps[from][to].into_iter().chain(around).min();
            }
        }
    }
    steps
}

/// Tries every order of `rest`.
fn lightest_cut(rest: &[usize], arcs: &Arcs) -> u32 {
    let with_first = |&first: &usize| {
        let others: Vec<_> = rest.iter().copied().filter(|&node| node != first).collect();
        let backwards = arcs.iter().filter(|(from, to, _)| *to == first && others.contains(from));
        backwards.map(|arc| arc.2).sum::<u32>() + lightest_cut(&others, arcs)
    };
    rest.iter().map(with_first).min().unwrap_or(0)
}

fn any_graph(most: usize) -> impl Strategy<Value = (usize, Arcs)> {
    (2..=most).prop_flat_map(|len| (Just(len), prop::collection::vec((0..len, 0..len, 1..6u32), 0..len * 3)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tangles_examples_and_chains_agree_with_a_naive_closure((len, arcs) in any_graph(24)) {
        let graph = numbered(len, &arcs);
        let view = files(&graph);
        let steps = distances(len, arcs.iter().map(|arc| (arc.0, arc.1)));
        let around = |a: usize| (0..len).filter(|&b| steps[a][b].is_some() && steps[b][a].is_some()).collect::<Vec<_>>();
        let expected: BTreeSet<_> = (0..len).map(around).filter(|members| !members.is_empty()).collect();
        let tangles = view.tangles();
        let found = tangles.iter().map(|tangle| tangle.members.iter().map(|node| node.index()).collect());
        prop_assert_eq!(found.collect::<BTreeSet<Vec<_>>>(), expected);

        for tangle in &tangles {
            let shortest = tangle.members.iter().filter_map(|node| steps[node.index()][node.index()]).min();
            prop_assert_eq!(Some(tangle.example.len()), shortest);
            for (&from, &to) in tangle.example.iter().zip(tangle.example.iter().cycle().skip(1)) {
                prop_assert!(view.link(from, to).is_some());
            }
        }
        for (from, to) in view.node_ids().flat_map(|from| view.node_ids().map(move |to| (from, to))) {
            prop_assert_eq!(view.shortest_chain(&[from], &[to]).map(|chain| chain.len()), steps[from.index()][to.index()]);
        }
    }

    #[test]
    fn a_cut_leaves_no_cycle_and_every_other_link_leads_down((len, arcs) in any_graph(32)) {
        let graph = numbered(len, &arcs);
        let view = files(&graph);
        let cut: Vec<_> = view.tangles().iter().flat_map(|tangle| view.cut(tangle).links).collect();
        let kept = || view.links().iter().filter(|link| !cut.contains(link));
        let steps = distances(len, kept().map(|link| (link.from.index(), link.to.index())));
        prop_assert!((0..len).all(|node| steps[node][node].is_none()));

        let layers = view.layers();
        let layer = |node| layers.iter().position(|layer| layer.contains(&node)).unwrap();
        prop_assert!(kept().all(|link| layer(link.from) < layer(link.to)));
    }

    #[test]
    fn a_small_cut_is_as_light_as_brute_force_finds((len, arcs) in any_graph(7)) {
        let graph = numbered(len, &arcs);
        let view = files(&graph);
        let cuts: Vec<_> = view.tangles().iter().map(|tangle| view.cut(tangle)).collect();
        prop_assert!(cuts.iter().all(|cut| cut.optimal));
        let nodes: Vec<_> = (0..len).collect();
        prop_assert_eq!(cuts.iter().map(depgraph_core::Cut::weight).sum::<u32>(), lightest_cut(&nodes, &arcs));
    }
}

#[test]
fn a_large_cut_finds_a_planted_order() {
    // Heavy arcs lead down a shuffled chain, and each light one up closes a cycle that only it can break cheaply.
    let (len, node) = (60, |place: usize| place * 37 % 60);
    let down = (1..len).map(|place| (node(place - 1), node(place), 9));
    let up = (2..len).map(|place| (node(place), node(place - 2), 1));
    let graph = numbered(len, &down.chain(up).collect());
    let view = files(&graph);
    let cut = view.cut(&view.tangles()[0]);
    assert_eq!((cut.weight(), cut.optimal), (58, false));
}

#[test]
fn a_very_long_ring_is_cut_at_its_lightest_link() {
    let len = 30_000;
    let graph = numbered(len, &(0..len).map(|n| (n, (n + 1) % len, if n == 777 { 1 } else { 2 })).collect());
    let view = files(&graph);
    let [tangle] = &view.tangles()[..] else { panic!("expected one tangle") };
    let cut = view.cut(tangle);
    assert_eq!((tangle.example.len(), cut.links.len(), cut.links[0].from.index(), cut.optimal), (len, 1, 777, true));
}

#[test]
fn a_tangle_says_when_it_exists() {
    let when = |back: &str| files(&graph(&["a b", back])).tangles().first().map(|tangle| tangle.when);
    assert_eq!(when("b a"), Some(EdgeKind::Load));
    assert_eq!(when("b a lazy"), Some(EdgeKind::Lazy));
    assert_eq!(when("b a type"), Some(EdgeKind::Type));
    assert_eq!(when("b a erased"), Some(EdgeKind::Type));
    assert_eq!(when("b a contains"), None);
    assert_eq!(when("b a inline-test"), None);
}

#[test]
fn the_example_comes_from_the_load_time_core() {
    let graph = graph(&["a b", "b a lazy", "b c", "c d", "d b"]);
    let view = files(&graph);
    let tangle = &view.tangles()[0];
    assert_eq!(names(&view, &tangle.members), ["a", "b", "c", "d"]);
    assert_eq!(tangle.load_cores.iter().map(|core| names(&view, core)).collect::<Vec<_>>(), [["b", "c", "d"]]);
    assert_eq!(names(&view, &tangle.example), ["b", "c", "d"]);
}

#[test]
fn a_cycle_within_one_unit_is_only_a_note() {
    let graph = graph(&["p/a.go p/b.go", "p/b.go p/a.go", "q/a.go r/a.go", "r/a.go q/a.go"]);
    let severities: Vec<_> = files(&graph).tangles().iter().map(depgraph_core::Tangle::severity).collect();
    assert_eq!(severities, [TangleSeverity::Medium, TangleSeverity::Note]);
}

#[test]
fn the_example_avoids_the_harmless_part_of_a_tangle() {
    let graph = graph(&["p/a.go p/b.go", "p/b.go p/a.go", "p/b.go q/a.go", "q/a.go r/a.go", "r/a.go p/b.go"]);
    let view = files(&graph);
    assert_eq!(names(&view, &view.tangles()[0].example), ["p/b.go", "q/a.go", "r/a.go"]);
}
