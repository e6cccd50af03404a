use depgraph_core::{Architecture, Domains, EdgeFilter, Grade, Health, Level, Projection};

use crate::support::{graph, names};

#[test]
fn coupling_counts_domains_and_neither_layers_nor_tests() {
    let graph = graph(&[
        "cart/a.py pay/a.py",
        "cart/b.py pay/a.py",
        "cart/a.py stock/a.py",
        "cart/a.py utils/a.py",
        "api/a.py cart/a.py",
        "stock/a.py pay/a.py",
        "pay/test_a.py cart/a.py",
        "mail/a.py utils/a.py",
        "old/a.py",
    ]);
    let domains = Domains::discover(&graph);
    let figures = |filter, name| {
        let view = Projection::new(&graph, &domains, Level::Domain, filter);
        let coupling = view.coupling(view.find(name).unwrap());
        format!("{} {} {:.2}", coupling.ca, coupling.ce, coupling.instability())
    };
    let plain = EdgeFilter::default();
    assert_eq!(
        ["cart", "stock", "pay", "mail"].map(|name| figures(plain, name)),
        ["0 2 1.00", "1 1 0.50", "2 0 0.00", "0 0 0.00"]
    );
    assert_eq!(figures(plain.tests(true), "pay"), "2 1 0.33");

    let view = Projection::new(&graph, &domains, Level::Domain, plain);
    assert_eq!(names(&view, &view.isolated()), ["old"]);
    assert_eq!(view.link(view.find("cart").unwrap(), view.find("pay").unwrap()).unwrap().weight, 2);
}

fn hub(dependents: usize, dependencies: usize) -> depgraph_core::Graph {
    let above = (0..dependents).map(|n| format!("up{n}/a.py hub/a.py"));
    let statements: Vec<_> = above.chain((0..dependencies).map(|n| format!("hub/a.py down{n}/a.py"))).collect();
    graph(&statements.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn grades_and_hotspots_change_at_their_thresholds() {
    use Grade::{Loose, Moderate, Tangled, Tight};
    for (ca, ce, grade, is_hot) in [
        (3, 2, Loose, false),
        (3, 3, Moderate, true),
        (2, 5, Moderate, false),
        (1, 6, Tight, false),
        (4, 10, Tight, true),
        (0, 11, Tangled, false),
    ] {
        let graph = hub(ca, ce);
        let domains = Domains::discover(&graph);
        let view = Projection::new(&graph, &domains, Level::Domain, EdgeFilter::default());
        assert_eq!(view.coupling(view.find("hub").unwrap()).grade(), grade, "Ce {ce}");
        assert_eq!(names(&view, &view.hotspots()) == ["hub"], is_hot, "Ca {ca}, Ce {ce}");
    }
}

#[test]
fn health_follows_the_worst_cycle() {
    for (graph, expected) in [
        (graph(&["a/x.py b/x.py", "b/y.py a/y.py"]), Health::Poor),
        (graph(&["a/x.py b/x.py", "b/y.py a/y.py lazy"]), Health::Fair),
        (graph(&["a/x.py a/y.py", "a/y.py a/x.py", "b/x.py"]), Health::Fair),
        (hub(0, 11), Health::Fair),
        (graph(&["a/x.py a/y.py", "a/y.py a/x.py type", "b/x.py"]), Health::Good),
        (graph(&["a/x.go a/y.go", "a/y.go a/x.go", "b/x.go"]), Health::Good),
    ] {
        let domains = Domains::discover(&graph);
        assert_eq!(
            Architecture::new(&graph, &domains, EdgeFilter::default()).health(),
            expected,
            "{:?}",
            graph.edges()
        );
    }
}
