//! The manual mocks of Jest and Vitest: `mock("./scale")` loads `__mocks__/scale.js` in place of the module.

use depgraph_core::{FileId, LinkRule};

use crate::frameworks::description::Framework;
use crate::frameworks::keys::{is_any_name, is_any_path};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, HOLE, Strings};
use crate::path;

const MOCK: LinkRule = LinkRule::exposes("manual mock");

pub(super) static FRAMEWORK: Framework = Framework { files: &["__mocks__/*"], link, ..Framework::of("ecma") };

fn link(links: &mut Links<'_>) {
    let program = links.program;
    // Then any test may get any mock.
    let mut settings = program.paths.iter().filter(|path| is_any_path(path, &["package.json", "jest.config.*"]));
    if settings.any(|path| program.sources.read_text(path).is_ok_and(|text| text.contains("automock"))) {
        return;
    }
    // One for a package applies without being asked for, and has no module beside its folder.
    let has_module = |&mock: &FileId| {
        let (folder, stem) = (path::parent(program.path(mock)), path::stem(program.path(mock)));
        let is_module =
            |file| path::parent(program.path(file)) == path::parent(folder) && path::stem(program.path(file)) == stem;
        path::name(folder) == "__mocks__" && program.files("ecma").any(is_module)
    };
    let mocks: Vec<FileId> = links.files().filter(has_module).collect();
    let is_asking = |name: &str| is_any_name(name, "mock doMock requireMock importMock enableAutomock");
    for file in links.files().filter(|&file| program.mentions(file, is_asking)) {
        for call in program.calls(file).filter(|call| is_asking(call.name)) {
            let specifier = program.argument(call, Argument::At(0)).map(|site| Strings::exact(program).text(site));
            // An alias may stand for any folder.
            let name = specifier.as_deref().filter(|it| !it.contains(HOLE)).map(path::name);
            for &mock in &mocks {
                let stem = path::stem(program.path(mock));
                if stem == "index" || name.is_none_or(|name| name == stem || path::stem(name) == stem) {
                    links.link(links.at(call.site), program.file_symbol(mock), &MOCK);
                    links.found(mock);
                }
            }
        }
    }
}
