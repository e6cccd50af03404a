//! `impact` searches back from a change and `tests` forward from each test. On seeded projects, both must find what a
//! naive closure of the calls does.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::strings;
use crate::scratch::Scratch;

const FUNCTIONS: usize = 18;
const MODULES: usize = 6;
const TESTS: usize = 6;

/// A linear congruential generator, with Knuth's constants.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// Function `n` lies in module `n % MODULES`, and each test calls one function.
struct Program {
    calls: Vec<Vec<usize>>,
    tested: Vec<usize>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let calls = (0..FUNCTIONS).map(|_| (0..random.below(3)).map(|_| random.below(FUNCTIONS)).collect()).collect();
        Self { calls, tested: (0..TESTS).map(|_| random.below(FUNCTIONS)).collect() }
    }

    fn project(&self) -> Scratch {
        let project = Scratch::new(&[]);
        let mut imports = String::new();
        (0..MODULES).for_each(|module| writeln!(imports, "import m{module}").unwrap());
        for module in 0..MODULES {
            let mut source = imports.clone();
            for function in (module..FUNCTIONS).step_by(MODULES) {
                writeln!(source, "def f{function}():\n    pass").unwrap();
                for callee in &self.calls[function] {
                    writeln!(source, "    m{}.f{callee}()", callee % MODULES).unwrap();
                }
            }
            project.write(&format!("m{module}.py"), source);
        }
        for (test, function) in self.tested.iter().enumerate() {
            let source = format!("{imports}def test_x():\n    m{}.f{function}()\n", function % MODULES);
            project.write(&format!("test_{test}.py"), source);
        }
        project
    }

    /// The functions that can run `target`, itself included.
    fn callers(&self, target: usize) -> BTreeSet<usize> {
        let mut callers = BTreeSet::from([target]);
        for _ in 0..FUNCTIONS {
            let more = (0..FUNCTIONS).filter(|&one| self.calls[one].iter().any(|callee| callers.contains(callee)));
            callers.extend(more.collect::<Vec<_>>());
        }
        callers
    }
}

fn set(list: &serde_json::Value) -> BTreeSet<String> {
    strings(list).into_iter().map(str::to_owned).collect()
}

#[test]
fn impact_and_tests_agree_with_each_other_and_with_a_naive_closure() {
    let mut indirect = 0;
    for seed in 0..12 {
        let program = Program::new(seed);
        let project = program.project();
        for target in program.tested.iter().filter_map(|&function| program.calls[function].first().copied()).take(3) {
            let (name, callers) = (format!("f{target}"), program.callers(target));
            let reaching = (0..TESTS).filter(|&test| callers.contains(&program.tested[test]));
            let expected: BTreeSet<_> = reaching.map(|test| format!("test_{test}.py")).collect();
            let impact = project.json(&["impact", &name, "--depth", "99"]);
            assert_eq!(set(&project.json(&["tests", &name])["test_files"]), expected, "seed {seed}, {name}");
            assert_eq!(set(&impact["test_files"]), expected, "seed {seed}, {name}");

            let modules = callers.iter().map(|caller| caller % MODULES).filter(|&module| module != target % MODULES);
            let dependents = &set(&impact["direct_dependents"]) | &set(&impact["transitive_dependents"]);
            assert_eq!(dependents, modules.map(|module| format!("m{module}.py")).collect(), "seed {seed}, {name}");
            indirect += strings(&impact["transitive_dependents"]).len();
        }
    }
    assert!(indirect > 10, "the projects are too flat to show anything");
}
