// Keeps count of what a warehouse holds.

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, Instant};

use crate::audit::{Entry, Log};

const HOLD_FOR: Duration = Duration::from_secs(15 * 60);

#[derive(Debug, PartialEq, Eq)]
pub enum StockError {
    Unknown(String),
    Short { missing: u32 },
}

impl fmt::Display for StockError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(code) => write!(out, "no article has the code {code}"),
            Self::Short { missing } => write!(out, "{missing} too few in stock"),
        }
    }
}

/// Keeps articles for an order until it expires.
#[derive(Clone, Copy, Debug)]
struct Hold {
    count: u32,
    expires: Instant,
}

/// One kind of article.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub code: String,
    pub count: u32,
    holds: HashMap<u64, Hold>,
}

impl Item {
    /// How many articles no live hold keeps.
    pub fn free(&self, now: Instant) -> u32 {
        let held: u32 = self.holds.values().filter(|hold| hold.expires > now).map(|hold| hold.count).sum();
        self.count.saturating_sub(held)
    }
}

pub trait Store {
    fn load(&self, code: &str) -> Option<Item>;
    fn save(&mut self, item: &Item);
}

pub struct Warehouse<S> {
    store: S,
    log: Log,
    cache: Vec<Item>,
}

impl<S: Store> Warehouse<S> {
    pub fn new(store: S, log: Log) -> Self {
        Self { store, log, cache: Vec::new() }
    }

    /// Holds `count` articles for an order.
    pub fn reserve(&mut self, order: u64, code: &str, count: u32) -> Result<(), StockError> {
        let mut item = self.store.load(code).ok_or_else(|| StockError::Unknown(code.to_owned()))?;
        let now = Instant::now();
        if let Some(missing) = count.checked_sub(item.free(now)).filter(|&missing| missing > 0) {
            self.log.record(Entry { order, note: format!("{} short of {}", missing, item.code) });
            return Err(StockError::Short { missing });
        }
        item.holds.insert(order, Hold { count, expires: now + HOLD_FOR });
        self.store.save(&item);
        self.cache.retain(|cached| cached.code != item.code);
        self.cache.push(item);
        Ok(())
    }

    /// The items with the fewest free articles first.
    pub fn scarcest(&self, limit: usize) -> Vec<&Item> {
        let now = Instant::now();
        let mut items: Vec<_> = self.cache.iter().collect();
        items.sort_by_key(|item| item.free(now));
        items.truncate(limit);
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expired_hold_frees_its_articles() {
        let now = Instant::now();
        let mut item = Item { count: 5, ..Item::default() };
        item.holds.insert(1, Hold { count: 2, expires: now + HOLD_FOR });
        assert_eq!(item.free(now), 3);
        assert_eq!(item.free(now + HOLD_FOR), 5);
    }
}
