//! Source is UTF-8, or what its byte order mark says.

use std::fs;

use depgraph_extract::{Extractor, Sources};

use crate::support::{assert_lines, edges, folder, gaps};

#[test]
fn a_file_that_does_not_decode_is_read_and_named_whatever_the_cache_holds() {
    let (tree, cache) = (folder(&[("b.py", ""), ("valid.py", "import b # \u{fffd}")]), folder(&[]));
    fs::write(tree.path().join("a.py"), b"import b\n# caf\xe9\n").unwrap();
    fs::write(tree.path().join("pyproject.toml"), b"# caf\xe9\n").unwrap();
    for symbols in [false, true] {
        for parsed in [3, 0] {
            let extractor = Extractor::new().symbols(symbols).cache_dir(cache.path());
            let project = extractor.run(&Sources::folder(tree.path())).unwrap();
            assert_eq!(project.parsed(), parsed);
            assert_lines(
                edges(project.graph()).chain(gaps(project.graph())),
                &[
                    "a.py -> b.py",
                    "valid.py -> b.py",
                    "a.py partly-parsed: line 2 has bytes that do not decode (save it as UTF-8)",
                    "pyproject.toml partly-parsed: line 1 has bytes that do not decode (save it as UTF-8)",
                ],
            );
        }
    }
}

#[test]
fn utf_16_needs_its_byte_order_mark() {
    let tree = folder(&[("b.py", "")]);
    for (path, text) in [("marked.py", "\u{feff}import b\n"), ("bare.py", "import b\n")] {
        fs::write(tree.path().join(path), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    }
    let graph = Extractor::new().run(&Sources::folder(tree.path())).unwrap().into_graph();
    assert_lines(
        edges(&graph).chain(gaps(&graph)),
        &["marked.py -> b.py", "bare.py binary: it is not text in UTF-8, and has no byte order mark"],
    );
}
