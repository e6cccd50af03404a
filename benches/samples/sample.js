"use strict";

const fs = require("node:fs/promises");
const path = require("node:path");
const { digest, shorten } = require("./hash");
const Logger = require("./Logger");

/** @typedef {import("./types").Entry} Entry */

const DEFAULTS = { folder: ".cache", maxAge: 3600, maxEntries: 500 };

/**
 * @param {string} key any text
 * @returns {string} a name that every file system accepts
 */
function fileName(key) {
  const readable = key.replace(/[^\w.-]+/g, "_").slice(0, 40);
  return `${readable}-${shorten(digest(key))}.json`;
}

class Cache {
  #entries = new Map();

  constructor(options = {}) {
    this.options = { ...DEFAULTS, ...options };
    this.logger = new Logger("cache");
    this.hits = 0;
    this.misses = 0;
  }

  get hitRate() {
    const total = this.hits + this.misses;
    return total === 0 ? 0 : this.hits / total;
  }

  /**
   * @param {string} key what is wanted
   * @param {() => Promise<unknown>} compute makes it on a miss
   */
  async fetch(key, compute) {
    const entry = this.#entries.get(key) ?? (await this.read(key));
    if (entry && !this.isStale(entry)) {
      this.hits++;
      return entry.value;
    }
    this.misses++;
    const value = await compute();
    await this.write(key, { value, written: Date.now() });
    return value;
  }

  /** @param {Entry} entry a stored value */
  isStale({ written }) {
    return (Date.now() - written) / 1000 > this.options.maxAge;
  }

  async read(key) {
    try {
      const text = await fs.readFile(path.join(this.options.folder, fileName(key)), "utf8");
      return JSON.parse(text);
    } catch (error) {
      if (error.code !== "ENOENT") {
        this.logger.warn(`cannot read ${key}: ${error.message}`);
      }
      return undefined;
    }
  }

  async write(key, entry) {
    this.#entries.set(key, entry);
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= this.options.maxEntries) break;
      this.#entries.delete(oldest);
    }
    await fs.mkdir(this.options.folder, { recursive: true });
    await fs.writeFile(path.join(this.options.folder, fileName(key)), JSON.stringify(entry));
  }

  report() {
    // Only the command line wants a table.
    const { renderTable } = require("./table");
    return renderTable([
      ["hits", this.hits],
      ["misses", this.misses],
    ]);
  }
}

const memoize = (cache, name, compute) => (...inputs) =>
  cache.fetch(`${name}:${JSON.stringify(inputs)}`, () => compute(...inputs));

module.exports = Cache;
module.exports.memoize = memoize;
