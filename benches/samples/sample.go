// Package stock keeps count of what a warehouse holds.
package stock

import (
	"context"
	"errors"
	"fmt"
	"sort"
	"sync"
	"time"

	"example.test/depot/audit"
)

// ErrShort means that a shelf holds less than was asked for.
var ErrShort = errors.New("not enough in stock")

const (
	defaultShelves = 16
	holdFor        = 15 * time.Minute
)

// An Item is one kind of article.
type Item struct {
	Code     string `json:"code"`
	Count    int    `json:"count"`
	Reserved map[string]Hold
}

// A Hold keeps articles for an order until it expires.
type Hold struct {
	Count   int
	Expires time.Time
}

// A Store saves items.
type Store interface {
	Load(ctx context.Context, code string) (*Item, error)
	Save(ctx context.Context, item *Item) error
}

// A Warehouse is safe for concurrent use.
type Warehouse struct {
	sync.Mutex
	store Store
	log   *audit.Log
	cache map[string]*Item
}

// New returns an empty warehouse.
func New(store Store, log *audit.Log) *Warehouse {
	return &Warehouse{store: store, log: log, cache: make(map[string]*Item, defaultShelves)}
}

// Free is how many articles no live hold keeps.
func (item *Item) Free(now time.Time) int {
	free := item.Count
	for order, hold := range item.Reserved {
		if hold.Expires.Before(now) {
			delete(item.Reserved, order)
			continue
		}
		free -= hold.Count
	}
	return free
}

// Reserve holds count articles for an order.
func (w *Warehouse) Reserve(ctx context.Context, order, code string, count int) error {
	w.Lock()
	defer w.Unlock()

	item, ok := w.cache[code]
	if !ok {
		loaded, err := w.store.Load(ctx, code)
		if err != nil {
			return fmt.Errorf("loading %s: %w", code, err)
		}
		item, w.cache[code] = loaded, loaded
	}
	now := time.Now()
	switch free := item.Free(now); {
	case free < count:
		w.log.Record(audit.Entry{Order: order, Note: "short", Amount: count - free})
		return ErrShort
	default:
		item.Reserved[order] = Hold{Count: count, Expires: now.Add(holdFor)}
	}
	return w.store.Save(ctx, item)
}

// Scarcest lists the items with the fewest free articles first.
func (w *Warehouse) Scarcest(limit int) []*Item {
	now := time.Now()
	items := make([]*Item, 0, len(w.cache))
	for _, item := range w.cache {
		items = append(items, item)
	}
	sort.Slice(items, func(i, j int) bool { return items[i].Free(now) < items[j].Free(now) })
	return items[:min(limit, len(items))]
}
