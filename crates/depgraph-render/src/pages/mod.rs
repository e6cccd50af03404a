//! Long answers in pages, so that none floods a model's context and none is lost.
//!
//! A page has a stretch of the text report and a share of the JSON document. The two run out at different pages.

mod json;
mod schema;

use serde_json::Value;

pub use self::schema::page_schema;

const TEXT_BYTES: usize = 24_000;
/// With a report of the usual length beside it, the whole page is within [`TEXT_BYTES`].
const JSON_BYTES: usize = 12_000;

/// One page of an answer.
#[derive(Debug)]
pub struct Page {
    /// If there are several pages, it ends by saying which this is.
    pub text: String,
    /// It has the document's form, and fits [`page_schema`].
    pub json: Value,
}

/// Page `number` of an answer, from 1. The error is the number of the last page.
pub fn page(text: &str, mut document: Value, number: usize) -> Result<Page, usize> {
    let stretches = split(text);
    let (mut at, mut share) = (1, json::take(&mut document, JSON_BYTES));
    while at < number {
        if at >= stretches.len() && !json::has_items(&document) {
            return Err(at);
        }
        (at, share) = (at + 1, json::take(&mut document, JSON_BYTES));
    }
    let (next, stretch) = (at + 1, stretches.get(at - 1).copied().unwrap_or_default());
    let goes_on = at < stretches.len() || json::has_items(&document);
    let text = if at < stretches.len() {
        format!("{stretch}\n(Page {at} of {}. For more, call again with `page`: {next}.)\n", stretches.len())
    } else if goes_on {
        format!("{stretch}\n(The text is whole. The lists of the structured content go on with `page`: {next}.)\n")
    } else if at > 1 {
        format!("{stretch}\n(Page {at} of {at}.)\n")
    } else {
        stretch.to_owned()
    };
    if let Value::Object(fields) = &mut share {
        fields.insert(schema::NEXT_PAGE.into(), goes_on.then_some(next).into());
        fields.insert(schema::REMAINING.into(), json::remaining(&document).into());
    }
    Ok(Page { text, json: share })
}

/// As much of `text` as fits one page.
pub fn first_page(text: &str) -> &str {
    split(text)[0]
}

/// Never empty. A page ends with a line, unless one line is longer than a page.
fn split(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > TEXT_BYTES {
        let most = text.floor_char_boundary(TEXT_BYTES);
        let (page, rest) = text.split_at(text[..most].rfind('\n').map_or(most, |end| end + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pages_of_text_are_bounded_and_lose_nothing() {
        let answer = format!("{}a{}", "é line\n".repeat(TEXT_BYTES / 7), "é".repeat(TEXT_BYTES));
        let pages = split(&answer);
        assert!(pages.iter().all(|page| page.len() <= TEXT_BYTES));
        assert_eq!(pages.concat(), answer);
        let text = |number| page(&answer, json!({}), number).map(|page| page.text);
        assert!(text(1).unwrap().ends_with("é line\n\n(Page 1 of 5. For more, call again with `page`: 2.)\n"));
        assert!(text(5).unwrap().ends_with("(Page 5 of 5.)\n"));
        assert_eq!(text(6), Err(5));
        assert_eq!(page("short", json!({}), 1).unwrap().text, "short");
    }

    #[test]
    fn a_list_that_is_cut_says_so_and_goes_on() {
        let tests: Vec<_> = (0..1000).map(|number| format!("tests/test_number_{number}.py")).collect();
        let document = json!({ "complete": true, "test_files": tests });
        let first = page("Run 1,000", document.clone(), 1).unwrap();
        let shown = first.json["test_files"].as_array().unwrap().len();
        assert_eq!(first.json["remaining"], json!({ "test_files": 1000 - shown }));
        assert_eq!(first.json["next_page"], 2);
        assert!(first.text.ends_with("go on with `page`: 2.)\n"));

        let pages: Vec<_> = (1..).map_while(|number| page("Run 1,000", document.clone(), number).ok()).collect();
        let joined: Vec<_> = pages.iter().flat_map(|page| page.json["test_files"].as_array().unwrap()).collect();
        assert_eq!(json!(joined), document["test_files"]);
        assert!(pages.iter().all(|page| page.json["complete"] == true));
        assert_eq!(pages.last().unwrap().json["next_page"], Value::Null);
    }
}
