//! The blast radius of a file, in a graph that is built by hand.

use depgraph_core::{EdgeKind, Evidence, File, GraphBuilder, Language};
use depgraph_impact::{History, Options, Seeds, Verdict, blast_radius};

fn main() -> Result<(), depgraph_impact::Error> {
    let mut builder = GraphBuilder::new();
    let cart = builder.add_file(File::new("shop/cart.py", Language::Python));
    let price = builder.add_file(File::new("shop/price.py", Language::Python));
    builder.add_dependency(cart, price, Evidence::new(1, "import shop.price", EdgeKind::Load));
    let graph = builder.build();

    let mut seeds = Seeds::new();
    seeds.add_target(&graph, "shop/price.py")?;
    let impact = blast_radius(&graph, &seeds, &History::default(), &Options::default());
    assert_eq!(impact.dependents[0].file, "shop/cart.py");
    assert_eq!(impact.verdict, Verdict::Risky, "nothing tests the cart");
    Ok(())
}
