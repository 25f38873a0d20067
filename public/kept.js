// The cases that the user has chosen to keep in this browser. Until that choice, no database is made.
// Every later release must read these records: docs/cases.md describes them.
(function () {
  "use strict";

  /**
   * @typedef {{ path: string, blob: Blob }} GivenFile
   * @typedef {object} KeptCase
   * @property {string} id
   * @property {number} version
   * @property {number} revision Grows with each edit, by which a tab sees that another has written.
   * @property {string} title
   * @property {number} saved
   * @property {string} text The content of case.json.
   * @property {string} view
   * @property {string} previousView
   * @property {string} dump The id of its files, or empty.
   * @property {number} dumpBytes
   * @typedef {object} Link This tab's link to one kept case.
   * @property {string} id
   * @property {number} revision
   * @property {string} text
   * @property {string} dump
   * @property {number} dumpBytes
   * @property {GivenFile[]} files Those that were last stored, or that found no room.
   * @property {string} shortfall Why those are not stored.
   * @property {boolean} isCopy
   */

  const DATABASE = "dumpscope-cases";
  const VERSION = 1;
  const VIEW_PAUSE_MILLISECONDS = 400;
  const DELETED = "it was deleted in another tab";
  const COPIED =
    "This case was also changed in another tab. So that neither loses a note, this tab's version is kept as a copy.";

  /** @type {Link | undefined} */
  let link;
  let views = { view: "", previousView: "" };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let viewTimer;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {(wasDeleted: boolean) => void} */
  let onChange = () => {};
  const otherTabs = typeof BroadcastChannel === "function" ? new BroadcastChannel(DATABASE) : undefined;

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  function result(request) {
    return new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }

  /** Gives nothing where there is no database and none may be made.
   * @param {boolean} mayCreate @returns {Promise<IDBDatabase | undefined>} */
  function connect(mayCreate) {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(DATABASE);
      let isMissing = false;
      request.onupgradeneeded = () => {
        isMissing = !mayCreate;
        if (isMissing) return request.transaction?.abort();
        for (const store of ["cases", "dumps"]) request.result.createObjectStore(store, { keyPath: "id" });
      };
      request.onsuccess = () => resolve(request.result);
      request.onerror = (event) => {
        event.preventDefault();
        if (isMissing) resolve(undefined);
        else reject(request.error);
      };
    });
  }

  /** Resolves only once all of the work is on the disk.
   * @template T
   * @param {"read" | "change" | "create"} purpose
   * @param {(cases: IDBObjectStore, dumps: IDBObjectStore) => Promise<T>} work
   * @returns {Promise<T | undefined>} */
  async function transact(purpose, work) {
    const database = await connect(purpose === "create");
    if (!database) return undefined;
    try {
      const mode = purpose === "read" ? "readonly" : "readwrite";
      const transaction = database.transaction(["cases", "dumps"], mode, { durability: "strict" });
      const done = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave up writing"));
      });
      const worked = work(transaction.objectStore("cases"), transaction.objectStore("dumps"));
      return (await Promise.all([worked, done]))[0];
    } finally {
      database.close();
    }
  }

  /** One at a time, so that a late write cannot bring back what was deleted.
   * @template T @param {() => Promise<T>} task @returns {Promise<T>} */
  function inTurn(task) {
    const outcome = queue.then(task);
    queue = outcome.catch(() => {});
    return outcome.catch((error) => Promise.reject(new Error(cause(error))));
  }

  /** @param {unknown} error @returns {string} */
  function cause(error) {
    if (!(error instanceof Error)) return "the browser gave no reason";
    if (error.name === "QuotaExceededError") return "the disk or the browser's storage is full";
    if (error.name === "Error") return error.message;
    return `the browser refused to store it, as it may in a private window or on a full disk (${error.name})`;
  }

  function announce() {
    otherTabs?.postMessage("changed");
    onChange(false);
  }

  /** A copy shares its files with the case that it came from.
   * @param {IDBObjectStore} cases @param {IDBObjectStore} dumps */
  async function dropUnusedDumps(cases, dumps) {
    const used = (await result(cases.getAll())).map((kept) => kept.dump);
    for (const id of await result(dumps.getAllKeys())) if (!used.includes(id)) dumps.delete(id);
  }

  /** @returns {string} */
  const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

  /** @param {GivenFile[]} files @param {GivenFile[]} others @returns {boolean} */
  const areSame = (files, others) =>
    files.length === others.length && files.every((file, index) => file.blob === others[index].blob);

  /** Stores `own` in one transaction, with its files where they are not there, and gives it as it was stored.
   * @param {Link} own @param {string} title @returns {Promise<Link | undefined>} */
  function write(own, title) {
    return transact("create", async (cases, dumps) => {
      /** @type {KeptCase | undefined} */
      const stored = await result(cases.get(own.id));
      if (!stored && own.revision > 0) throw new Error(DELETED);
      const next = { ...own, revision: own.revision + 1 };
      if (stored && stored.revision !== own.revision) Object.assign(next, { id: newId(), isCopy: true });
      if (next.files.length > 0 && !next.shortfall && !(await result(dumps.count(next.dump)))) {
        next.dump = newId();
        next.dumpBytes = next.files.reduce((sum, file) => sum + file.blob.size, 0);
        dumps.put({ id: next.dump, files: next.files });
      }
      const { id, revision, text, dump, dumpBytes } = next;
      const shown = next.isCopy ? `${title} (copy from a second tab)` : title;
      cases.put({ id, version: VERSION, revision, title: shown, saved: Date.now(), text, dump, dumpBytes, ...views });
      await dropUnusedDumps(cases, dumps);
      return next;
    });
  }

  /** Where the dump finds no room, the pins and notes are kept without it.
   * @param {Link} own @param {string} title @param {string} text @param {GivenFile[]} given
   * @returns {Promise<Link | undefined>} */
  async function writeWhatFits(own, title, text, given) {
    // While a dump is being closed or awaited there are no files, which must not cost the kept ones.
    if (given.length === 0 || areSame(given, own.files)) {
      return text === own.text ? own : write({ ...own, text }, title);
    }
    try {
      return await write({ ...own, text, files: given, dump: "", shortfall: "" }, title);
    } catch (error) {
      const what = own.dump ? "the files that were added to the dump" : "the dump";
      const shortfall = `The pins and notes are kept, but not ${what}: ${cause(error)}.`;
      return write({ ...own, text, files: given, shortfall }, title);
    }
  }

  /** Resolves to what the user must be told, if anything.
   * @param {string} title @param {string} text @param {GivenFile[]} files @returns {Promise<string>} */
  function keep(title, text, files) {
    const own = link;
    return inTurn(async () => {
      if (!own || own !== link) return "";
      try {
        const before = { ...own };
        Object.assign(own, await writeWhatFits(own, title, text, files));
        announce();
        if (own.id !== before.id) return `${COPIED} ${own.shortfall}`;
        return own.files === before.files ? "" : own.shortfall;
      } catch (error) {
        if (own === link && (own.revision === 0 || cause(error) === DELETED)) link = undefined;
        throw error;
      }
    });
  }

  function begin() {
    link = { id: newId(), revision: 0, text: "", dump: "", dumpBytes: 0, files: [], shortfall: "", isCopy: false };
    // It asks that the case outlast a shortage of room. The page never relies on the answer.
    navigator.storage?.persist?.().catch(() => {});
  }

  /** Looking around is no edit, and so no conflict with another tab.
   * @param {string} view @param {string} previousView */
  function noteView(view, previousView) {
    views = { view, previousView };
    clearTimeout(viewTimer);
    const own = link;
    if (!own) return;
    const update = async (/** @type {IDBObjectStore} */ cases) => {
      const stored = await result(cases.get(own.id));
      if (stored && own === link) cases.put({ ...stored, view, previousView });
    };
    // A view that could not be stored loses no note, and the next edit says what is wrong.
    viewTimer = setTimeout(() => inTurn(() => transact("change", update)).catch(() => {}), VIEW_PAUSE_MILLISECONDS);
  }

  /** Newest first. A browser that stores nothing has none.
   * @returns {Promise<{ id: string, title: string, saved: number, bytes: number, hasDump: boolean }[]>} */
  async function list() {
    /** @type {KeptCase[] | undefined} */
    const all = await transact("read", (cases) => result(cases.getAll())).catch(() => undefined);
    return (all ?? [])
      .sort((one, other) => other.saved - one.saved)
      .map(({ id, title, saved, text, dump, dumpBytes }) => {
        const bytes = new TextEncoder().encode(text).length + dumpBytes;
        return { id, title, saved, bytes, hasDump: Boolean(dump) };
      });
  }

  /** Links this tab to a kept case.
   * @param {string} id @returns {Promise<KeptCase & { files: GivenFile[] }>} */
  function open(id) {
    return inTurn(async () => {
      const kept = await transact("read", async (cases, dumps) => {
        const stored = await result(cases.get(id));
        return stored && { ...stored, files: (await result(dumps.get(stored.dump)))?.files ?? [] };
      });
      if (!kept) throw new Error(DELETED);
      const { revision, text, dump, dumpBytes, files } = kept;
      link = { id, revision, text, dump, dumpBytes, files, shortfall: "", isCopy: false };
      return kept;
    });
  }

  /** Without an id, it is this tab's own case.
   * @param {string} [id] @returns {Promise<void>} */
  function remove(id) {
    const own = link;
    if (!id || id === own?.id) link = undefined;
    return inTurn(async () => {
      await transact("change", (cases, dumps) => {
        cases.delete(id || own?.id || "");
        return dropUnusedDumps(cases, dumps);
      });
      announce();
    });
  }

  otherTabs?.addEventListener("message", async () => {
    const own = link;
    const count = () => transact("read", (cases) => result(cases.count(own?.id)));
    const wasDeleted = Boolean(own?.revision) && (await inTurn(count).catch(() => 1)) === 0 && own === link;
    if (wasDeleted) link = undefined;
    onChange(wasDeleted);
  });

  Object.assign(window, {
    dumpscopeKept: {
      begin,
      keep,
      noteView,
      list,
      open,
      remove,
      /** @param {string} path @param {Blob} blob @returns {GivenFile} */
      file: (path, blob) => ({ path, blob }),
      shortfall: () => link?.shortfall ?? "",
      isLinked: () => link !== undefined,
      unlink: () => void (link = undefined),
      /** @param {typeof onChange} listener */
      listen: (listener) => void (onChange = listener),
    },
  });
})();
