//! Dagger and Hilt. Whoever builds a component may be given any binding.

use depgraph_core::LinkRule;

use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::stacks::injection::{boot_with, importers, marked_classes};

const BINDING: LinkRule = LinkRule::exposes("dagger binding");
const BUILT: LinkRule = LinkRule::runs("dagger component");

/// A test with one of these runs in an application, whose component Hilt builds.
const TEST_PACKAGES: &[&str] = &["dagger.", "org.robolectric", "androidx.test", "androidx.compose.ui.test"];

pub(super) static FRAMEWORK: Framework = Framework { packages: &["dagger"], link, ..Framework::of("jvm") };

fn link(links: &mut Links<'_>) {
    let (program, bindings) = (links.program, marked_classes(links, &["dagger.", "javax.inject", "jakarta.inject"]));
    let Some(&first) = bindings.first() else { return };
    let boot = links.boot(program.symbols.get(first).file);
    for class in bindings {
        links.link(boot, class, &BINDING);
        links.found(program.symbols.get(class).file);
    }
    let tests = importers(program, TEST_PACKAGES);
    for file in links.files() {
        // The class of a component is generated, and is named after it.
        let builds = program.mentions(file, |name| name.starts_with("Dagger") || name.starts_with("EntryPoint"));
        match tests.get(&file) {
            Some(&line) if program.graph.file(file).test => boot_with(links, file, line, &BUILT),
            _ if builds => boot_with(links, file, 1, &BUILT),
            _ => {}
        }
    }
}
