// Fetches the dump that a link names by `open=`, from the page's own origin and no other.
// It runs before the rest of the page, so that the dump is on its way while the wasm is still being compiled.
(function () {
  "use strict";

  /** The bytes go to the browser in parts of this size, which it may keep on disk. */
  const PART_BYTES = 16 << 20;
  /** Enough to tell a web page by. */
  const SNIFFED_BYTES = 1024;
  const WEB_PAGE = /^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype\s+html|html|head|body|meta|script|form|title)\b/is;
  const SIGN_IN = "Sign in to this site in another tab, and try again.";
  const DROP_IT = "Download the dump yourself, and drop it here.";

  /**
   * @typedef {object} Download
   * @property {string} address As the link gives it.
   * @property {number} received
   * @property {number} total 0 where the server does not tell.
   * @property {() => void} cancel
   * @property {Promise<File>} file Is rejected with a few sentences for the user.
   */

  /** Throws unless the address may be fetched. @param {string} address @returns {URL} */
  function permitted(address) {
    if (!/^https?:$/.test(location.protocol)) {
      throw new Error(
        "This page was opened from a file, and browsers let no such page read other files by itself. " +
          "Drop the dump here, or serve both over HTTP.",
      );
    }
    if (self.origin === "null") {
      throw new Error(`The server shows this page in a sandbox, from which it may fetch nothing. ${DROP_IT}`);
    }
    const link = Object.assign(document.createElement("a"), { href: address });
    // A blob's address has the origin of the page that made it, so the scheme counts too. A backslash is a slash to
    // the browser, and something else to a server or a reader.
    const isOwn = link.origin === location.origin && link.protocol === location.protocol && !address.includes("\\");
    if (!isOwn || link.username || link.password) {
      throw new Error(
        `The address was refused, and no request was made. A link may open only a plain address on this page's ` +
          `own origin, ${location.origin}. ${DROP_IT}`,
      );
    }
    return new URL(link.href);
  }

  /** @param {URL} url @param {AbortSignal} signal @returns {Promise<Response>} */
  async function request(url, signal) {
    // In this mode the browser follows no redirect to another origin. And no cache is to keep the dump.
    const options = /** @type {const} */ ({ mode: "same-origin", cache: "no-store", signal });
    try {
      return await fetch(url, options);
    } catch {
      // A refused redirect looks like any other failure, until the same request is made without following it.
      const again = await fetch(url, { ...options, redirect: "manual" }).catch(() => undefined);
      if (!again) throw new Error("The server could not be reached. Is the network up?");
      if (again.type !== "opaqueredirect") return again;
      throw new Error(
        "The server redirects to another origin, or in a circle. That was refused, and no other origin was asked. " +
          `If it leads to a login page: ${SIGN_IN} If it leads to the file: ${DROP_IT}`,
      );
    }
  }

  /** @param {number} status @returns {string} */
  function refusal(status) {
    if (status === 404 || status === 410) {
      return (
        `The file was not found (HTTP ${status}). Its name may be wrong, or the artifact may have expired. ` +
        "Some servers also say this until you sign in."
      );
    }
    if (status === 401 || status === 403 || status === 407) return `Access was denied (HTTP ${status}). ${SIGN_IN}`;
    return `The server did not send the file (HTTP ${status}).`;
  }

  /** @param {Response} response @param {Omit<Download, "file">} download @returns {Promise<Blob[]>} */
  async function receive(response, download) {
    const parts = [];
    let chunks = [];
    const reader = response.body?.getReader();
    while (reader) {
      const { done, value } = await reader.read().catch(() => {
        const expected = download.total ? ` of ${download.total.toLocaleString("en")}` : "";
        const arrived = `${download.received.toLocaleString("en")}${expected} bytes`;
        throw new Error(`The download was cut short after ${arrived}, so nothing was opened.`);
      });
      if (done) break;
      chunks.push(value);
      download.received += value.length;
      if (download.received > (parts.length + 1) * PART_BYTES) {
        parts.push(new Blob(chunks));
        chunks = [];
      }
    }
    return [...parts, new Blob(chunks)];
  }

  /** @param {string} text @returns {string} */
  function decoded(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  /** @param {Omit<Download, "file">} download @param {AbortSignal} signal @returns {Promise<File>} */
  async function fetchFile(download, signal) {
    const url = permitted(download.address);
    const response = await request(url, signal);
    if (!response.ok) throw new Error(refusal(response.status));
    // The length of an encoded body is not that of what arrives here.
    if (!response.headers.has("content-encoding")) download.total = Number(response.headers.get("content-length")) || 0;
    const name = decoded(url.pathname).split("/").pop() || "dump";
    const file = new File(await receive(response, download), name);
    // The content decides, since servers give any type to a file that they do not know.
    if (WEB_PAGE.test(await file.slice(0, SNIFFED_BYTES).text())) {
      throw new Error(
        `The server sent a web page in place of the dump, most likely a login page. ${SIGN_IN} ` +
          "If you are signed in, check that the address is that of the file itself.",
      );
    }
    return file;
  }

  /** @param {string} address @returns {Download} */
  function begin(address) {
    const controller = new AbortController();
    const download = { address, received: 0, total: 0, cancel: () => controller.abort() };
    const file = fetchFile(download, controller.signal);
    // It may fail before anyone waits for it.
    file.catch(download.cancel);
    return Object.assign(download, { file });
  }

  const named = /[?&]open=([^&]+)/.exec(location.hash);
  let early = named ? begin(decoded(named[1])) : undefined;

  /** @param {string} address @returns {Download} */
  function dumpscopeDownload(address) {
    const begun = early;
    early = undefined;
    if (begun?.address === address) return begun;
    begun?.cancel();
    return begin(address);
  }

  Object.assign(window, { dumpscopeDownload });
})();
