//! What a shallow clone must fetch to be compared with a base.

const FULL_ID_LENGTH: usize = 40;

/// The remedy for a shallow clone that lacks `revision`, or the history back to it. `has` says if a name is known.
pub(super) fn remedy(revision: &str, has: impl Fn(&str) -> bool) -> String {
    let name = revision.split(['~', '^']).next().unwrap_or_default();
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter));
    let is_id = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    // Such a clone mostly follows one branch, so a plain `--unshallow` brings no other.
    let (source, alternative) = match name.strip_prefix("origin/") {
        _ if !is_plain || has(name) => (String::new(), ""),
        Some(branch) => (format!(" origin +refs/heads/{branch}:refs/remotes/origin/{branch}"), ""),
        None if is_id && name.len() >= FULL_ID_LENGTH => (format!(" origin {name}"), ""),
        None if is_id => (String::new(), ""),
        None => (format!(" origin {name}:{name}"), ", or `git fetch --unshallow --tags` for a tag"),
    };
    format!("this clone is shallow, so fetch what it lacks with `git fetch --unshallow{source}`{alternative}")
}
