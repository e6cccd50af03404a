//! Django: what it boots, finds and calls back. Its URL modules are in `urls`, and its templates in `jinja`.

mod apps;
mod models;
mod urls;

use depgraph_core::LinkRule;

use crate::frameworks::description::Rule::{Boots, CallsBack, Finds, NamesRoute, Provides, Requests, Visits, Wraps};
use crate::frameworks::description::{Framework, Key, Rule};
use crate::frameworks::keys::ANY_KEY;
use crate::frameworks::program::Argument::{Last, NamedOrAt};

const CALLBACK: LinkRule = LinkRule::runs("django callback");
const LOADED: LinkRule = LinkRule::runs("django boot");
const COMMAND: LinkRule = LinkRule::runs("django command");

/// The methods of `Model` that a subclass may override, and those that Django looks for on one.
const MODEL_MEMBERS: &str = "Meta save asave save_base delete adelete clean clean_fields full_clean validate_unique \
    validate_constraints refresh_from_db arefresh_from_db from_db get_absolute_url natural_key get_deferred_fields \
    serializable_value check get_constraints prepare_database_save date_error_message unique_error_message \
    get_*_display _*";

const RULES: &[Rule] = &[
    Finds(&["management/commands/*.py", "management/__init__.py"]),
    Boots(&["models.py", "models/__init__.py", "admin.py", "admin/__init__.py", "templatetags/*.py"], &LOADED),
    CallsBack {
        bases: &["django.*.models.Model", "django.db.models.base.Model"],
        members: MODEL_MEMBERS,
        rule: &CALLBACK,
    },
    // Views, forms, fields, managers and the rest are open to overriding all over, and to names that are computed.
    CallsBack { bases: &["django.*"], members: "*", rule: &CALLBACK },
    Provides {
        calls: &[
            "django.template.*.filter",
            "django.template.*.tag",
            "django.template.*.simple_tag",
            "django.template.*.simple_block_tag",
        ],
        space: super::jinja::HELPER,
        key: Key::TextOrName(NamedOrAt("name", 0)),
        what: Some(Last),
    },
    Provides {
        calls: &["django.template.*.inclusion_tag"],
        space: super::jinja::HELPER,
        key: Key::TextOrName(NamedOrAt("name", 3)),
        what: None,
    },
    Requests {
        calls: &["django.core.management.call_command"],
        space: apps::COMMANDS,
        key: Key::Text(NamedOrAt("command_name", 0)),
        rule: &COMMAND,
    },
    Requests {
        calls: &["django.core.management.execute_from_command_line", "django.core.management.ManagementUtility"],
        space: apps::COMMANDS,
        key: Key::Fixed(ANY_KEY),
        rule: &COMMAND,
    },
    Visits { calls: &["django.urls*.resolve"], url: NamedOrAt("path", 0) },
    NamesRoute {
        calls: &[
            "django.*.reverse",
            "django.*.reverse_lazy",
            "django.shortcuts.redirect",
            "django.shortcuts.resolve_url",
        ],
        name: NamedOrAt("viewname", 0),
    },
    Wraps(&[
        "django.db.models.*",
        "django.db.migrations.*",
        "django.db.transaction.*",
        "django.forms.*",
        "django.http.*",
        "django.shortcuts.*",
        "django.urls.reverse*",
        "django.utils.*",
        "django.views.*",
        "django.test.*",
        "django.core.validators.*",
        "django.core.paginator.*",
        "django.template.defaultfilters.*",
        "django.contrib.*.decorators.login_required",
        "django.contrib.auth.decorators.*",
        "django.contrib.admin.views.decorators.*",
        "django.contrib.admin.display",
        "django.contrib.admin.action",
        "django.contrib.contenttypes.*",
        "asgiref.sync.*",
    ]),
];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["django", "rest_framework"],
    serve: urls::serve,
    rules: RULES,
    link: |links| {
        apps::link(links);
        models::link(links);
    },
    ..Framework::of("python")
};
