//! The JSON Schema of a page.

use serde_json::{Map, Value, json};

pub(super) const NEXT_PAGE: &str = "next_page";
pub(super) const REMAINING: &str = "remaining";

/// The schema of a page of any one of the `documents`, which are given by their own schemas.
pub fn page_schema(documents: Vec<Value>) -> Map<String, Value> {
    let (mut definitions, mut forms) = (Map::new(), Vec::new());
    for mut document in documents {
        loosen(&mut document);
        let Value::Object(mut form) = document else { continue };
        form.shift_remove("$schema");
        if let Some(Value::Object(own)) = form.shift_remove("$defs") {
            definitions.extend(own);
        }
        forms.push(form);
    }
    let paging = json!({
        NEXT_PAGE: {
            "type": ["integer", "null"],
            "description": "The `page` to ask for next. Until it is null, lists may have more items.",
        },
        REMAINING: {
            "type": "object",
            "additionalProperties": { "type": "integer" },
            "description": "For each list that goes on, how many items the later pages have.",
        },
    });
    let schema = [
        ("type", "object".into()),
        ("properties", paging),
        ("required", json!([NEXT_PAGE, REMAINING])),
        ("anyOf", forms.into()),
        ("$defs", definitions.into()),
    ];
    schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// A list may be empty on any one page, and validators warn of the formats of Rust's numbers.
fn loosen(schema: &mut Value) {
    match schema {
        Value::Object(keywords) => {
            keywords
                .retain(|key, value| !(key == "minItems" && value.is_u64() || key == "format" && value.is_string()));
            keywords.values_mut().for_each(loosen);
        }
        Value::Array(schemas) => schemas.iter_mut().for_each(loosen),
        _ => {}
    }
}
