//! Celery. Code that calls `task.delay()` names the task, so only names in strings need a link.

use depgraph_core::LinkRule;

use crate::frameworks::description::Rule::{CallsBack, Finds, Requests, Wraps};
use crate::frameworks::description::{Framework, Key};
use crate::frameworks::links::{Links, Space};
use crate::frameworks::program::Argument::{Named, NamedOrAt};
use crate::frameworks::program::{HOLE, Strings};

const TASKS: Space = "task";
const TASK: LinkRule = LinkRule::runs("celery task");
const CALLBACK: LinkRule = LinkRule::runs("celery callback");
const SIGNAL: LinkRule = LinkRule::runs("celery signal");

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["celery"],
    rules: &[
        Finds(&["tasks.py", "tasks/__init__.py", "celery.py", "celeryconfig.py"]),
        CallsBack { bases: &["celery*.Task"], members: "*", rule: &CALLBACK },
        Requests {
            calls: &["celery*.send_task", "celery*.signature"],
            space: TASKS,
            key: Key::Text(NamedOrAt("name", 0)),
            rule: &TASK,
        },
        Wraps(&["celery*.chain", "celery*.group", "celery*.chord", "celery*.signature"]),
    ],
    link,
    ..Framework::of("python")
};

fn link(links: &mut Links<'_>) {
    let program = links.program;
    super::decorated::link_hooks(links, &["celery*"], "connect", &SIGNAL);
    for call in links.files().flat_map(|file| program.decorations(file)) {
        if matches!(call.name, "task" | "shared_task") && program.is(call.callee, &["celery*"]) {
            let task = program.owner(call.site);
            // By default a task goes by its module and its name.
            let given = program.argument(call, Named("name")).map(|name| Strings::exact(program).text(name));
            links.provide(TASKS, given.unwrap_or_else(|| format!("{HOLE}.{}", program.symbols.get(task).name)), task);
            links.explain_call(call);
        }
    }
}
