//! `JUnit`'s annotations that name a method of another class in a string.

use depgraph_core::LinkRule;

use crate::frameworks::description::Framework;
use crate::frameworks::keys::is_any_name;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Strings};
use crate::path;

const SOURCE: LinkRule = LinkRule::exposes("source of a test's arguments");

pub(super) static FRAMEWORK: Framework = Framework { packages: &["org.junit"], link, ..Framework::of("jvm") };

fn link(links: &mut Links<'_>) {
    let program = links.program;
    let is_naming = |name: &str| is_any_name(name, "MethodSource FieldSource EnabledIf DisabledIf");
    for file in links.files().filter(|&file| program.mentions(file, is_naming)) {
        for call in program.decorations(file).filter(|call| is_naming(call.name)) {
            let given = program.argument(call, Argument::NamedOrAt("value", 0));
            for written in given.map(|site| Strings::exact(program).texts(site)).unwrap_or_default() {
                let Some((class, _)) = written.split_once('#') else { continue };
                let outermost = class.split('$').next().unwrap_or(class).replace('.', "/");
                let (folder, name) = (path::parent(&outermost), path::name(&outermost));
                for home in links.files().filter(|&home| path::parent(program.path(home)).ends_with(folder)) {
                    if let Some(class) = program.child(program.file_symbol(home), name) {
                        links.link(links.at(call.site), class, &SOURCE);
                        links.found(home);
                    }
                }
            }
        }
    }
}
