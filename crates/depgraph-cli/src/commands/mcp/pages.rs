//! Long answers in pages, so that none floods a model's context and none is lost.

use depgraph_engine::{Error, ErrorKind, Result};

const PAGE_BYTES: usize = 24_000;

/// Page `number` of `answer`, from 1. If there are several, it ends by saying which it is.
pub fn page(answer: &str, number: usize) -> Result<String> {
    let pages = split(answer);
    let last = pages.len();
    let Some(page) = number.checked_sub(1).and_then(|index| pages.get(index)) else {
        return Err(Error::new(ErrorKind::Usage, format!("there is no page {number}"))
            .with_help(format!("give a `page` from 1 to {last}")));
    };
    Ok(match last {
        1 => (*page).to_owned(),
        _ if number == last => format!("{page}\n(Page {number} of {last}.)\n"),
        _ => format!("{page}\n(Page {number} of {last}. For more, call again with `page`: {}.)\n", number + 1),
    })
}

/// As much of `text` as fits one page.
pub fn first_page(text: &str) -> &str {
    split(text)[0]
}

/// Never empty. A page ends with a line, unless one line is longer than a page.
fn split(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > PAGE_BYTES {
        let most = text.floor_char_boundary(PAGE_BYTES);
        let (page, rest) = text.split_at(text[..most].rfind('\n').map_or(most, |end| end + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_bounded_and_lose_nothing() {
        let answer = format!("{}a{}", "é line\n".repeat(PAGE_BYTES / 7), "é".repeat(PAGE_BYTES));
        let pages = split(&answer);
        assert!(pages.iter().all(|page| page.len() <= PAGE_BYTES));
        assert_eq!(pages.concat(), answer);
        assert!(page(&answer, 1).unwrap().ends_with("é line\n\n(Page 1 of 5. For more, call again with `page`: 2.)\n"));
        assert!(page(&answer, 5).unwrap().ends_with("(Page 5 of 5.)\n"));
        assert!(page(&answer, 0).is_err() && page(&answer, 6).is_err());
        assert_eq!(page("short", 1).unwrap(), "short");
    }
}
