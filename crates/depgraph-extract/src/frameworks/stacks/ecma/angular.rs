//! Angular. It has a class only once a module, a component or a test names it, and then calls any of its members.

use depgraph_core::LinkRule;

use crate::frameworks::description::Framework;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Strings};
use crate::frameworks::stacks::injection::{Resources, marked_classes};
use crate::path;

const COMPILED: LinkRule = LinkRule::runs("angular template");
const INJECTED: LinkRule = LinkRule::runs("injection");

pub(super) static FRAMEWORK: Framework = Framework { packages: &["@angular/"], link, ..Framework::of("ecma") };

fn link(links: &mut Links<'_>) {
    marked_classes(links, &["@angular/"]);
    link_injections(links);
    let (program, resources) = (links.program, Resources::new(links));
    for file in links.files().filter(|&file| program.mentions(file, |name| name == "Component")) {
        for call in program.decorations(file).filter(|call| program.is(call.callee, &["@angular/core.Component"])) {
            for option in ["template", "templateUrl", "styleUrl", "styleUrls"] {
                let Some(site) = program.argument(call, Argument::Named(option)) else { continue };
                for text in Strings::exact(program).texts(site) {
                    let beside = path::resolve(path::parent(program.path(file)), &text)
                        .filter(|it| program.paths.binary_search(it).is_ok());
                    let read = match (option, beside) {
                        ("template", _) => {
                            resources.link_text(links, links.at(site), &text);
                            None
                        }
                        ("templateUrl", Some(path)) => resources.template(links, &path),
                        (_, path) => path.and_then(|path| resources.data(links, &path)),
                    };
                    if let Some(resource) = read {
                        links.link(links.at(site), resource, &COMPILED);
                    }
                }
            }
        }
    }
}

/// `inject(Service)` makes the service for the code around it, and keeps it for no other.
fn link_injections(links: &mut Links<'_>) {
    let program = links.program;
    let files = links.files().filter(|&file| program.mentions(file, |name| name == "inject"));
    for call in files.flat_map(|file| program.calls(file)).filter(|call| call.name == "inject") {
        let token = program.argument(call, Argument::At(0)).and_then(|token| program.symbol(token));
        if let Some(token) = token.filter(|_| program.is(call.callee, &["@angular/core.inject"])) {
            links.link(links.at(call.site), token, &INJECTED);
            links.explain_call(call);
        }
    }
}
