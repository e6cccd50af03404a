//! `impact` searches back from a change and `tests` forward from each test. On seeded projects, both must find what a
//! naive closure does: of calls alone, and then of calls, classes, dispatch and loading.

use std::collections::{BTreeMap, BTreeSet};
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

const CLASSES: usize = 6;
const METHOD_NAMES: [&str; 3] = ["start", "stop", "check"];

/// What a line of a function, a method or a module's top level does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Action {
    Call(usize),
    Create(usize),
    /// Calls the method with this name on an object of unknown type.
    Send(usize),
}

impl Action {
    fn new(random: &mut Random) -> Self {
        match random.below(4) {
            0 => Self::Create(random.below(CLASSES)),
            1 => Self::Send(random.below(METHOD_NAMES.len())),
            _ => Self::Call(random.below(FUNCTIONS)),
        }
    }

    fn module(self) -> Option<usize> {
        match self {
            Self::Call(number) | Self::Create(number) => Some(number % MODULES),
            Self::Send(_) => None,
        }
    }

    fn source(self) -> String {
        match self {
            Self::Call(function) => format!("m{}.f{function}(thing)", function % MODULES),
            Self::Create(class) => format!("m{}.C{class}()", class % MODULES),
            Self::Send(name) => format!("thing.{}(thing)", METHOD_NAMES[name]),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Code {
    Test(usize),
    TopLevel(usize),
    Function(usize),
    /// The one method of this class.
    Method(usize),
}

/// Class `n` lies in module `n % MODULES`, may extend an earlier one, and has one method. A module imports only what it
/// names, and may call a function as it loads.
struct ObjectProgram {
    bodies: BTreeMap<Code, Vec<Action>>,
    bases: Vec<Option<usize>>,
}

fn method_name(class: usize) -> usize {
    class % METHOD_NAMES.len()
}

impl Code {
    fn file(self) -> String {
        match self {
            Self::Test(test) => format!("test_{test}.py"),
            Self::TopLevel(number) | Self::Function(number) | Self::Method(number) => {
                format!("m{}.py", number % MODULES)
            }
        }
    }

    fn target(self) -> Option<String> {
        match self {
            Self::Function(function) => Some(format!("f{function}")),
            Self::Method(class) => Some(format!("C{class}.{}", METHOD_NAMES[method_name(class)])),
            Self::Test(_) | Self::TopLevel(_) => None,
        }
    }
}

impl ObjectProgram {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let mut bodies = BTreeMap::new();
        for code in (0..FUNCTIONS).map(Code::Function).chain((0..CLASSES).map(Code::Method)) {
            bodies.insert(code, (0..random.below(2)).map(|_| Action::new(&mut random)).collect());
        }
        for test in 0..TESTS {
            bodies.insert(Code::Test(test), (0..3).map(|_| Action::new(&mut random)).collect());
        }
        for module in 0..MODULES {
            let call = Action::Call(random.below(FUNCTIONS));
            bodies.insert(Code::TopLevel(module), if random.below(4) == 0 { vec![call] } else { Vec::new() });
        }
        let bases =
            (0..CLASSES).map(|class| (class > 0 && random.below(3) == 0).then(|| random.below(class))).collect();
        Self { bodies, bases }
    }

    /// The modules that the file imports.
    fn imports(&self, file: &str) -> BTreeSet<usize> {
        let actions = self.bodies.iter().filter(|(code, _)| code.file() == file).flat_map(|(_, body)| body);
        let classes = (0..CLASSES).filter(|&class| Code::Method(class).file() == file);
        let bases = classes.filter_map(|class| self.bases[class]).map(|base| base % MODULES);
        actions.filter_map(|action| action.module()).chain(bases).collect()
    }

    fn project(&self) -> Scratch {
        let mut files: BTreeMap<String, String> = BTreeMap::new();
        for (&code, body) in &self.bodies {
            let imports =
                || self.imports(&code.file()).iter().map(|module| format!("import m{module}\n")).collect::<Vec<_>>();
            let source = files.entry(code.file()).or_insert_with(|| imports().concat());
            let (header, indent) = match code {
                Code::Test(_) => ("def test_x(thing):\n    pass".to_owned(), "    "),
                Code::TopLevel(_) => ("thing = None".to_owned(), ""),
                Code::Function(function) => (format!("def f{function}(thing):\n    pass"), "    "),
                Code::Method(class) => {
                    let base = self.bases[class].map(|base| format!("(m{}.C{base})", base % MODULES));
                    let (base, name) = (base.unwrap_or_default(), METHOD_NAMES[method_name(class)]);
                    (format!("class C{class}{base}:\n    def {name}(self, thing):\n        pass"), "        ")
                }
            };
            writeln!(source, "{header}").unwrap();
            for action in body {
                writeln!(source, "{indent}{}", action.source()).unwrap();
            }
        }
        let project = Scratch::new(&[]);
        for (path, source) in files {
            project.write(&path, source);
        }
        // A method whose name is used nowhere is taken to be a library's callback.
        project.write("idle.py", "def idle(thing):\n    thing.start()\n    thing.stop()\n    thing.check()\n");
        project
    }

    /// All that a test can run, by going over everything until nothing is new. Without `guards`, a method runs whether
    /// or not its class has an instance.
    fn run(&self, test: usize, guards: bool) -> BTreeSet<Code> {
        let mut running = BTreeSet::from([Code::Test(test)]);
        for _ in 0..self.bodies.len() {
            let done: BTreeSet<Action> = running.iter().flat_map(|code| self.bodies[code].clone()).collect();
            let loading = running.iter().filter(|code| matches!(code, Code::Test(_) | Code::TopLevel(_)));
            let loaded: Vec<usize> = loading.flat_map(|code| self.imports(&code.file())).collect();
            let created = (0..CLASSES).filter(|&class| !guards || done.contains(&Action::Create(class)));
            let alive = created.flat_map(|class| std::iter::successors(Some(class), |&class| self.bases[class]));
            running.extend(alive.filter(|&class| done.contains(&Action::Send(method_name(class)))).map(Code::Method));
            running.extend((0..FUNCTIONS).filter(|&one| done.contains(&Action::Call(one))).map(Code::Function));
            running.extend(loaded.into_iter().map(Code::TopLevel));
        }
        running
    }

    /// The product files that call `function` by its name.
    fn direct_callers(&self, function: usize) -> BTreeSet<String> {
        let callers = self.bodies.iter().filter(|(_, body)| body.contains(&Action::Call(function)));
        let files = callers.filter(|(code, _)| !matches!(code, Code::Test(_))).map(|(code, _)| code.file());
        files.filter(|file| *file != Code::Function(function).file()).collect()
    }
}

#[test]
fn they_also_agree_on_classes_dispatch_and_loading() {
    let (mut methods, mut guarded, mut on_load) = (0, 0, 0);
    for seed in 0..10 {
        let program = ObjectProgram::new(seed);
        let project = program.project();
        let reaching = |target: Code, guards: bool| -> BTreeSet<String> {
            let tests = (0..TESTS).filter(|&test| program.run(test, guards).contains(&target));
            tests.map(|test| Code::Test(test).file()).collect()
        };
        let run_on_load = (0..MODULES).flat_map(|module| &program.bodies[&Code::TopLevel(module)]);
        let run_on_load: Vec<Code> = run_on_load
            .filter_map(|&action| if let Action::Call(one) = action { Some(Code::Function(one)) } else { None })
            .collect();
        let candidates =
            (0..CLASSES).map(Code::Method).chain(run_on_load.clone()).chain((0..FUNCTIONS).map(Code::Function));
        for target in candidates.filter(|&target| !reaching(target, true).is_empty()).take(5) {
            let (name, expected) = (target.target().unwrap(), reaching(target, true));
            let impact = project.json(&["impact", &name, "--depth", "99"]);
            assert_eq!(set(&project.json(&["tests", &name])["test_files"]), expected, "seed {seed}, {name}");
            assert_eq!(set(&impact["test_files"]), expected, "seed {seed}, {name}");
            if let Code::Function(function) = target {
                let direct = set(&impact["direct_dependents"]);
                assert!(program.direct_callers(function).is_subset(&direct), "seed {seed}, {name}: {direct:?}");
            }
            methods += usize::from(matches!(target, Code::Method(_)));
            guarded += usize::from(reaching(target, false) != expected);
            on_load += usize::from(run_on_load.contains(&target));
        }
    }
    assert!(methods > 5 && guarded > 5 && on_load > 5, "too little is shown: {methods}, {guarded}, {on_load}");
}
