//! Takes a page's share out of a JSON document. Every page has all its other values, and the next items of each list.

use serde_json::{Map, Value};

/// Moves about `budget` bytes of items out of the lists in `value`, and gives them in the same form.
pub(super) fn take(value: &mut Value, budget: usize) -> Value {
    Share { left: budget, is_empty: true }.take(value)
}

pub(super) fn has_items(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(has_items),
        _ => false,
    }
}

/// For each list that has items, its dotted path and their number.
pub(super) fn remaining(value: &Value) -> Map<String, Value> {
    let mut counts = Map::new();
    for (key, field) in value.as_object().into_iter().flatten() {
        match field {
            Value::Array(items) if !items.is_empty() => _ = counts.insert(key.clone(), items.len().into()),
            _ => counts.extend(remaining(field).into_iter().map(|(path, count)| (format!("{key}.{path}"), count))),
        }
    }
    counts
}

struct Share {
    left: usize,
    /// The first item is taken whatever its size, so that every page gets on.
    is_empty: bool,
}

impl Share {
    fn take(&mut self, value: &mut Value) -> Value {
        self.left = self.left.saturating_sub(frame_size(value));
        self.fill(value)
    }

    /// The frame of `value` is paid for.
    fn fill(&mut self, value: &mut Value) -> Value {
        match value {
            Value::Array(items) => self.fill_list(items),
            Value::Object(fields) => self.fill_object(fields),
            other => other.clone(),
        }
    }

    /// The lists get equal parts, so that a long one does not push a short one off the page. The shortest go first,
    /// and leave what they do not need to the others.
    fn fill_object(&mut self, fields: &mut Map<String, Value>) -> Value {
        let mut page: Map<_, _> = fields.keys().map(|key| (key.clone(), Value::Null)).collect();
        let mut in_order: Vec<_> = fields.iter_mut().collect();
        in_order.sort_by_cached_key(|(_, field)| has_items(field).then(|| size_up_to(field, self.left)));
        let count = in_order.len();
        for (position, (key, field)) in in_order.into_iter().enumerate() {
            let kept_back = self.left - self.left / (count - position);
            self.left -= kept_back;
            page[key] = self.fill(field);
            self.left += kept_back;
        }
        page.into()
    }

    /// An item that does not fit waits for the next page, unless it is the first. Then its own lists are shared out.
    fn fill_list(&mut self, items: &mut Vec<Value>) -> Value {
        let mut fitting = 0;
        while let Some(item) = items.get(fitting)
            && let Some(left) = self.left.checked_sub(size_up_to(item, self.left) + 1)
        {
            (self.left, self.is_empty, fitting) = (left, false, fitting + 1);
        }
        let mut page: Vec<_> = items.drain(..fitting).collect();
        if let Some(first) = items.first_mut().filter(|_| page.is_empty())
            && (self.is_empty || frame_size(first) < self.left / 2)
        {
            page.push(self.take(first));
            if !has_items(first) {
                items.remove(0);
                self.is_empty = false;
            }
        }
        page.into()
    }
}

/// The bytes of `value` with its lists empty.
fn frame_size(value: &Value) -> usize {
    match value {
        Value::Array(_) => "[]".len(),
        Value::Object(fields) => 2 + fields.iter().map(|(key, field)| key_size(key) + frame_size(field)).sum::<usize>(),
        other => other.to_string().len(),
    }
}

fn key_size(key: &str) -> usize {
    key.len() + "\"\":,".len()
}

/// The bytes of `value`, or any number over `limit` if it has more.
fn size_up_to(value: &Value, limit: usize) -> usize {
    let sum = |parts: &mut dyn Iterator<Item = (usize, &Value)>| {
        let mut size = 2;
        for (around, part) in parts {
            if size > limit {
                break;
            }
            size += around + size_up_to(part, limit - size);
        }
        size
    };
    match value {
        Value::Array(items) => sum(&mut items.iter().map(|item| (1, item))),
        Value::Object(fields) => sum(&mut fields.iter().map(|(key, field)| (key_size(key), field))),
        other => frame_size(other),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn pages(mut document: Value, budget: usize) -> Vec<Value> {
        let mut pages = vec![take(&mut document, budget)];
        while has_items(&document) {
            pages.push(take(&mut document, budget));
        }
        pages
    }

    #[test]
    fn an_item_that_is_larger_than_a_page_is_spread_over_several() {
        let lines: Vec<u32> = (0..400).collect();
        let dependents = json!([{ "file": "a.py", "lines": lines }, { "file": "b.py", "lines": [7] }]);
        let pages = pages(json!({ "dependents": dependents, "summary": { "breaks": ["x"] } }), 300);
        assert!(pages.iter().all(|page| page.to_string().len() <= 300));
        assert_eq!(pages[0]["summary"], json!({ "breaks": ["x"] }));
        let items: Vec<_> = pages.iter().flat_map(|page| page["dependents"].as_array().unwrap()).collect();
        let of_a =
            items.iter().filter(|item| item["file"] == "a.py").flat_map(|item| item["lines"].as_array().unwrap());
        assert_eq!(json!(of_a.collect::<Vec<_>>()), json!(lines));
        assert_eq!(*items[items.len() - 1], dependents[1]);
    }

    #[test]
    fn no_budget_is_too_small_to_get_on() {
        let pages = pages(json!({ "a": [{ "b": [["long", "longer"]] }], "c": ["d"] }), 0);
        assert_eq!(pages.len(), 3);
    }
}
