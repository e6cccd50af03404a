//! Code that asks whether a name exists before it uses it.

use depgraph_core::traits::Probe;

use super::blocks::{Blocks, first_word, has_any, occurrences, words};

const CONDITIONS: &str = "elif elseif elsif if unless while skipIf skipUnless skipif";
const EXITS: &str = "break continue die exit markTestSkipped next raise return skip skipTest throw";

/// The blocks whose header tests for `name`, or for a flag that holds the answer of such a test.
pub(super) fn find(blocks: &Blocks, form: Probe, name: &str) -> Vec<usize> {
    let headers = || blocks.all.iter().map(|block| block.header.as_str()).enumerate();
    let mut probes: Vec<_> = headers().filter(|(_, it)| asks_for(it, form, name)).map(|(block, _)| block).collect();
    let mut flags: Vec<_> = probes.iter().filter_map(|&block| assigned_name(&blocks.all[block].header)).collect();
    for (block, _) in headers().filter(|(_, header)| matches!(*header, "try:" | "begin")) {
        let mut body = blocks.all[block].children.iter().map(|&child| &blocks.all[child].header);
        if body.any(|statement| {
            occurrences(statement, name).next().is_some() || has_any(statement, "require require_relative")
        }) {
            flags.extend(
                blocks.outline(block).filter(|it| has_any(it, "True False true false")).filter_map(assigned_name),
            );
        }
    }
    let tests_flag = |header: &str| {
        (has_any(header, CONDITIONS) || header.contains("&&")) && words(header).any(|word| flags.contains(&word))
    };
    probes.extend(headers().filter(|(_, header)| !flags.is_empty() && tests_flag(header)).map(|(block, _)| block));
    probes
}

/// Whether the probe decides if `line` runs, or supplies the missing `name` before it.
pub(super) fn governs(blocks: &Blocks, probe: usize, line: u32, name: &str) -> bool {
    let all = &blocks.all;
    let settles = || {
        let defines = |code: &str| {
            let is_defined = |(before, after): (&str, &str)| {
                after.starts_with(" = ") || ["def ", "function ", "class "].iter().any(|it| before.ends_with(it))
            };
            occurrences(code, name).any(is_defined)
        };
        let is_condition = has_any(&all[probe].header, CONDITIONS) && !all[probe].header.starts_with('@');
        is_condition
            && asks_if_absent(&all[probe].header)
            && blocks.outline(probe).any(|it| has_any(it, EXITS) || defines(it))
    };
    blocks.around(line).any(|block| {
        let is_branch = all[block].opener == all[probe].opener;
        probe <= block && (is_branch || (all[block].parent == all[probe].parent && settles()))
    })
}

/// Whether `line` runs only under some versions or systems, by a condition with one of `signs`.
pub(super) fn depends_on_environment(blocks: &Blocks, line: u32, signs: &[&str]) -> bool {
    let is_such_a_test = |block: usize| {
        let header = &blocks.all[block].header;
        matches!(first_word(header), "if" | "elif") && signs.iter().any(|sign| header.contains(sign))
    };
    blocks.around(line).any(|block| is_such_a_test(block) || is_such_a_test(blocks.all[block].opener))
}

fn asks_if_absent(header: &str) -> bool {
    has_any(header, "not unless undefined None null") || header.contains('!')
}

fn asks_for(header: &str, form: Probe, name: &str) -> bool {
    occurrences(header, name).any(|(before, after)| {
        let is_quoted = after.starts_with(['"', '\'']);
        match form {
            Probe::Quoted(functions) => {
                let has_default = before.contains("getattr(") && is_quoted && after[1..].starts_with(',');
                let is_looked_up = is_quoted && (after[1..].starts_with(" in ") || after[1..].starts_with(" not in "));
                has_default || is_looked_up || (is_quoted && has_any(before, functions))
            }
            Probe::Calls { signs, suffix } => {
                let call = before.rsplit(')').next().unwrap_or_default();
                suffix.is_some_and(|suffix| after.starts_with(suffix)) || signs.iter().any(|sign| call.contains(sign))
            }
            Probe::Read => {
                let is_test =
                    has_any(header, "if typeof in") || ["&&", "||", "??", " ? "].iter().any(|it| header.contains(it));
                after.starts_with("?.")
                    || (is_test && !is_dereferenced(before, after))
                    || before.contains("existsSync(")
            }
        }
    })
}

/// Whether JavaScript does more than read the name between `before` and `after`, so that `undefined` would throw.
pub(super) fn is_dereferenced(before: &str, after: &str) -> bool {
    let owner = before.trim_end_matches(|character: char| character.is_alphanumeric() || "._$".contains(character));
    after.starts_with(['(', '.', '[', '`'])
        || ["new ", "extends ", "instanceof ", "<", "} = "].iter().any(|it| owner.ends_with(it))
}

/// `a`, of `a = …` or `const a = …`.
fn assigned_name(header: &str) -> Option<&str> {
    let (target, _) = header.split_once(" = ")?;
    words(target.split(':').next()?).last().filter(|_| !target.contains('('))
}
