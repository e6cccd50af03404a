//! The languages that have findings, and no repairs.

use super::profile::{Calls, Classes, DEFAULT, Modules, Profile, Style};

const PACKAGES: Modules = Modules { are_packages: true, ..DEFAULT.modules };

pub(super) static CSHARP: Profile = Profile {
    classes: Classes { partial_keyword: Some("partial"), ..DEFAULT.classes },
    calls: Calls { start_after_question_mark: true, ..DEFAULT.calls },
    modules: PACKAGES,
    ..DEFAULT
};

pub(super) static KOTLIN: Profile = Profile { peer_extensions: "java kt", modules: PACKAGES, ..DEFAULT };

pub(super) static PHP: Profile =
    Profile { calls: Calls { member_operator: "->", ..DEFAULT.calls }, modules: PACKAGES, ..DEFAULT };

pub(super) static RUBY: Profile = Profile {
    style: Style { snake_case: true, ..DEFAULT.style },
    // What `attr_reader` and its like define is read like a field.
    classes: Classes { is_callable: |modifiers| modifiers.has("def"), ..DEFAULT.classes },
    ..DEFAULT
};
