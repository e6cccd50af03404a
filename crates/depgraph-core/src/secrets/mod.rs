//! Keeps credentials out of quoted text.
//!
//! The text may be in any language, or a line of YAML or of a shell script, so this goes by shapes that they share.
//! `urls` finds user information and query values, `names` says what is a secret's name, and `values` finds the
//! literals that are given to such a name. In doubt, it masks.

mod names;
mod urls;
mod values;

use std::borrow::Cow;
use std::ops::Range;

const MASK: &str = "***";

/// `text` with each credential in it replaced by `***`.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    if text.bytes().any(|byte| matches!(byte, b':' | b'=' | b'@')) {
        secrets.extend(urls::user_information(text));
        secrets.extend(urls::query_values(text));
    }
    if names::may_occur_in(text) {
        secrets.extend(values::of_secret_names(text));
    }
    secrets.retain(|secret| !secret.is_empty() && !is_placeholder(&text[secret.clone()]));
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked.push_str(&text[done..secret.start]);
            masked.push_str(MASK);
        }
        done = done.max(secret.end);
    }
    masked.push_str(&text[done..]);
    Cow::Owned(masked)
}

/// Whether `value` only says where the real one goes: `${token}`, `{token}`, `#{token}`, `$TOKEN` or `%s`.
fn is_placeholder(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    if let Some(braced) = value.trim_start_matches(['$', '#']).strip_prefix('{') {
        let is_expression = |inner: &str| inner.chars().all(|c| c.is_alphanumeric() || "_.() {}".contains(c));
        return braced.strip_suffix('}').is_some_and(is_expression);
    }
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    matches!(value, "" | "%s" | "%d" | "%v") || value.strip_prefix('$').is_some_and(is_variable)
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// How many bytes at the start of `text` fit.
fn span_of(text: &str, fits: impl Fn(char) -> bool) -> usize {
    text.find(|character| !fits(character)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// In each line, the secrets stand between `«` and `»`.
    fn assert_masks(lines: &[&str]) {
        for line in lines {
            let parts = line.split(['«', '»']).enumerate();
            let expected: String = parts.map(|(position, part)| if position % 2 == 1 { MASK } else { part }).collect();
            assert_eq!(mask_secrets(&line.replace(['«', '»'], "")), expected);
            assert_eq!(mask_secrets(&expected), expected);
        }
    }

    #[test]
    fn a_url_loses_its_user_information_and_query_values() {
        assert_masks(&[
            r#"get("https://«bob:hunter»@api.example.com/x?a=«1»&b[]=«two»#top")"#,
            "DATABASE_URL=postgres://«app:a/b@c#d»@db:5432/shop",
            "pip install git+https://«ghpabc»@example.com/a.git",
            "redis://«:hunter»@cache",
            r#"sql.Open("mysql", "«root:hunter»@tcp(db:3306)/shop")"#,
            "fetch(`/a/${id}?sig=«abc»&page=${page}`)",
            r#"fetch(base + "&code=«abc»")"#,
            r#"<a href="/a?b=«c»&amp;d=«e»">"#,
            r#"a line that was cut: get("https://«bob:hunt»"#,
        ]);
    }

    #[test]
    fn a_literal_that_is_given_to_a_secret_name_is_masked() {
        assert_masks(&[
            r#"get(url, headers={"Authorization": "«Bearer abc»", "Accept": "text/html"})"#,
            r#"req.Header.Set("X-Api-Key", "«abc»")"#,
            r#"headers["Cookie"] = '«a=b; c=d»'"#,
            r"['client_secret' => '«abc»', 'id' => 'shop']",
            r#"mapOf("accessToken" to "«abc»")"#,
            r#"connect(user="bob", password=b"«a\"b»", port=1)"#,
            r#"const API_KEY: &'static str = "«abc»";"#,
            r"var dbPassword string = `«abc»`",
            r#"SECRET_KEY = os.getenv("KEY", "«abc»")"#,
            r#"os.environ.get("STRIPE_KEY", "«abc»")"#,
            r#"const token = process.env.TOKEN || "«abc»", name = "bob";"#,
            r#"post(url, auth=("«bob»", "«abc»"), data="x")"#,
            r#"client.get(url).bearer_auth("«abc»").header("a", "b")"#,
            r#"source.setPassword("«abc»");"#,
            r#"if password == "«abc»":"#,
            r#"#define API_TOKEN "«abc»""#,
            r#"send("{\"password\": \"«abc»\"}")"#,
            "PRIVATE_KEY = \"\"\"«\nabc\n»\"\"\"",
            r#"open("Server=db;Password=«abc»;Pooling=true")"#,
            r#"send("token=" + "«abc»")"#,
            r#"value = "Bearer «abc»""#,
            "# it's password='«abc»'",
            r#"a line that was cut: token = "«ab»"#,
        ]);
    }

    #[test]
    fn so_is_a_bare_value_in_a_script_or_in_configuration() {
        assert_masks(&[
            "cmd: run app.web.go --password «hunter» --port 80",
            "run --api-key=«abc» -token '«a b»' --verbose",
            r#"["run", "--password", "«abc»", "app.web"]"#,
            "args: [run, --password, «abc», app.web]",
            "PGPASSWORD=«hunter» python -m app.web",
            "- AWS_SECRET_ACCESS_KEY=«a/b+c==»",
            "password: «correct horse»",
            "spring.datasource.password = «hunter2»",
            "{handler: app.web.go, token: «abc123», port: 80}",
            "{name: DB_PASSWORD, value: «abc123»}",
            r#"<property name="password" value="«abc»"/>"#,
            "<password>«abc»</password>",
            "ENV DB_PASSWORD «hunter»",
            r#"curl -H "Authorization: «Basic abc»" -u «bob:abc» localhost"#,
        ]);
    }

    #[test]
    fn code_that_holds_no_credential_stays_as_it_is() {
        assert_masks(&[
            r#"import { token, secret } from "https://esm.sh/auth@2";"#,
            r#"import "http://localhost:3000/@vite/client";"#,
            r#"import auth from "npm:auth@2";"#,
            r#"const auth = require("auth"), { token: t } = await import("../token");"#,
            r#"token "go/token""#,
            "use crate::token::Token;",
            "using Token = Shop.Lexer.Item;",
            "from app.auth import password, token as t",
            r#"autoload :Token, "shop/token""#,
            r#"token = issue(user, request.headers["X-Id"])"#,
            "login(password=given, token=self.token)",
            "def login(password: str, token: Token) -> Session:",
            r#"Book(author="Ann", primary_key="id", token_url="/token", max_tokens=5, key="name")"#,
            r#"tokenize("a b")"#,
            r#"client.post("/auth/token", "body")"#,
            "headers = { Authorization: `Bearer ${token}` }",
            "run --token $TOKEN --password ${{ secrets.PASSWORD }} --no-auth --port 80",
            "x = a ? b : c&d==e",
        ]);
    }

    proptest! {
        #[test]
        fn any_text_can_be_masked(text in r#"(token|--pwd|-u|Bearer|value|://|@tcp\(|[ "'`\\=:,(){}<>?&@$é€a1/\n]){0,24}"#) {
            let masked = mask_secrets(&text);
            prop_assert!(masked == text || masked.contains(MASK));
        }
    }
}
