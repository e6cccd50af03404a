//! Which headers, flags and keys have a secret's name.

/// A word that ends in one of these names a secret wherever it stands: `PGPASSWORD`, `token_for_ci`.
const SECRETS: [&str; 10] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "apikey",
    "credential",
    "credentials",
    "authorization",
];
/// These do so only as the last word: `db_pass`, but not `pass_through`.
const LAST_WORDS: [&str; 9] =
    ["pass", "pwd", "auth", "authentication", "bearer", "cookie", "cookies", "secrets", "passwords"];
/// A name that ends in one of these says something about a secret, and does not hold it.
const ATTRIBUTES: [&str; 14] = [
    "url", "uri", "endpoint", "path", "file", "dir", "name", "field", "type", "kind", "class", "count", "length",
    "stdin",
];
/// Any other `key` with a word before it is taken for a secret, since that word is often a vendor's name.
const PLAIN_KEYS: [&str; 10] =
    ["primary", "foreign", "sort", "partition", "cache", "public", "query", "row", "lookup", "map"];

/// Every secret's name has one of these in it, and `-u` is curl's flag for a user with a password.
const STEMS: [[u8; 3]; 10] = [*b"pas", *b"pwd", *b"ecr", *b"oke", *b"key", *b"cre", *b"aut", *b"bea", *b"oki", *b" -u"];

/// A quick test that spares most text the real search.
pub(super) fn may_occur_in(text: &str) -> bool {
    let stems = STEMS.map(|[first, second, third]| u32::from_be_bytes([0, first, second, third]));
    let mut last_three = 0;
    text.bytes().any(|byte| {
        last_three = (last_three << 8 | u32::from(byte.to_ascii_lowercase())) & 0x00ff_ffff;
        stems.contains(&last_three)
    })
}

pub(super) fn is_secret(name: &str) -> bool {
    if !may_occur_in(name) {
        return false;
    }
    let words = words(name);
    let Some(last) = words.last().map(String::as_str) else { return false };
    let is_secret_key = |pair: &[String]| pair[1] == "key" && !PLAIN_KEYS.contains(&pair[0].as_str());
    !ATTRIBUTES.contains(&last)
        && (LAST_WORDS.contains(&last)
            || words.iter().any(|word| SECRETS.iter().any(|secret| word.ends_with(secret)))
            || words.windows(2).any(is_secret_key))
}

/// Whether a function with a secret's name takes the secret, as `setPassword` and `basic_auth` do, and `parse_token`
/// does not.
pub(super) fn takes_secret(function: &str) -> bool {
    let words = words(function);
    let is_one_of = |word: Option<&String>, choices: &[&str]| word.is_some_and(|word| choices.contains(&word.as_str()));
    is_one_of(words.first(), &["set", "with", "api"])
        || is_one_of(words.last(), &["auth", "credential", "credentials", "password", "secret"])
}

/// `X-Api-Key`, `apiKey2` and `HTTPAuth` in lower-case words, without digits.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|character: char| !character.is_ascii_alphabetic()).filter(|part| !part.is_empty()) {
        let letters = part.as_bytes();
        let is_lower = |at: usize| letters.get(at).is_some_and(u8::is_ascii_lowercase);
        let mut start = 0;
        for at in (1..letters.len()).filter(|&at| !is_lower(at) && (is_lower(at - 1) || is_lower(at + 1))) {
            words.push(part[start..at].to_ascii_lowercase());
            start = at;
        }
        words.push(part[start..].to_ascii_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_lets_every_secret_name_through() {
        for name in SECRETS.iter().chain(&LAST_WORDS).chain(&["api_key"]) {
            assert!(is_secret(&name.to_uppercase()), "{name}");
        }
    }
}
