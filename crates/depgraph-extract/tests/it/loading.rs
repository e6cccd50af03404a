//! Imports that stand at the top level, and still do not run when their file is loaded.

use depgraph_extract::{Extractor, Sources};

use crate::support::{assert_lines, check};

#[test]
fn an_import_under_python_s_main_guard_is_lazy() {
    for (source, kind) in [
        ("if __name__ == '__main__':\n    import b", " lazy"),
        ("if (\"__main__\" == __name__): import b", " lazy"),
        ("if __name__ == '__main__':\n    try:\n        import b\n    except E: pass", " lazy"),
        ("if __name__ != '__main__':\n    pass\nelse:\n    import b", " lazy"),
        ("if __name__ == '__main__':\n    pass\nelse:\n    import b", ""),
        ("if __name__ == '__main__':\n    pass\nimport b", ""),
        ("if __name__ != '__main__':\n    import b", ""),
        ("if __name__ == '__main__' or DEBUG:\n    import b", ""),
        ("if __name__ == 'a':\n    import b", ""),
    ] {
        check(&[("a.py", source), ("b.py", "")], &[&format!("a.py -> b.py{kind}")]);
    }
}

#[test]
fn a_require_under_node_s_main_guard_is_lazy() {
    for (source, kind) in [
        ("if (require.main === module) { const b = require('./b'); b.run() }", " lazy"),
        ("if (module == require.main) require('./b').run()", " lazy"),
        ("if (require.main === module) run(); else require('./b')", ""),
        ("if (require.main === module) run()\nrequire('./b')", ""),
        ("if (require.main !== module) { require('./b') }", ""),
    ] {
        check(&[("a.js", source), ("b.js", "")], &[&format!("a.js -> b.js{kind}")]);
    }
}

#[test]
fn what_ruby_s_main_guard_uses_is_lazy() {
    for (source, kind) in [
        ("if __FILE__ == $0\n  require_relative 'b'\nend", " lazy"),
        ("B.run if $PROGRAM_NAME == __FILE__", " lazy"),
        ("if __FILE__ == $0\n  run\nelse\n  B.run\nend", ""),
        ("unless __FILE__ == $0\n  B.run\nend", ""),
    ] {
        check(&[("a.rb", source), ("b.rb", "class B; end")], &[&format!("a.rb -> b.rb{kind}")]);
    }
}

#[test]
fn the_imports_of_declaration_files_are_erased() {
    let files = [
        ("tsconfig.json", r#"{ "compilerOptions": { "verbatimModuleSyntax": true } }"#),
        ("a.d.ts", "import './b'"),
        ("a.d.mts", "export * from './b'"),
        ("a.d.css.ts", "import { b } from './b'"),
        ("d.ts", "import './b'"),
        ("b.ts", "export const b = 1"),
        ("stub.pyi", "import real"),
        ("user.py", "import real"),
        ("real.py", ""),
    ];
    let graph = Extractor::new().erased_imports(true).run(&Sources::memory(files)).unwrap().into_graph();
    let loading = graph.edges().iter().filter(|edge| !edge.evidence[0].erased);
    assert_eq!(graph.edges().len(), 6);
    assert_lines(loading.map(|edge| graph.file(edge.from).path.clone()), &["d.ts", "user.py"]);
}
