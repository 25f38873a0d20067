// Starts the page, and gives it the app's own files: from the site, or from inside the one-file page.
// It is a classic script because a page opened from file:// may load no modules.
(function () {
  "use strict";

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const isOneFile = !script.src;
  /** A module with one SIMD instruction, which is the newest thing that our wasm needs. */
  const SIMD_PROBE = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11,
  ];
  /** Appended to the worker's script. The page's first message is the wasm, whose `main` then takes over. */
  const WORKER_START = "\nonmessage = (event) => wasm_bindgen.initSync({ module: event.data });";

  /** @param {string} message */
  function fail(message) {
    const heading = Object.assign(document.createElement("h1"), { textContent: "dumpscope cannot run" });
    const text = Object.assign(document.createElement("p"), { textContent: message, role: "alert" });
    const advice = Object.assign(document.createElement("p"), {
      textContent: "Try a current Chrome, Edge, Firefox or Safari, or the command line: dumpscope report PATH",
    });
    const again = Object.assign(document.createElement("button"), {
      textContent: "Reload",
      onclick: () => location.reload(),
    });
    const main = Object.assign(document.createElement("main"), { className: "start" });
    main.append(heading, text, advice, again);
    document.body.textContent = "";
    document.body.append(main);
    document.body.dataset.state = "failed";
  }

  /** @returns {string | undefined} */
  function missingFeature() {
    if (typeof WebAssembly !== "object") return "WebAssembly";
    if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE))) return "WebAssembly SIMD";
    if (typeof Worker !== "function") return "Web Workers";
    if (isOneFile && typeof DecompressionStream !== "function") return "DecompressionStream";
    return undefined;
  }

  /** @param {string} name @param {string} base @returns {Promise<Response>} */
  async function own(name, base) {
    const embedded = document.getElementById(`file:${name}`);
    if (embedded) {
      const text = atob(embedded.textContent || "");
      const bytes = new Uint8Array(text.length);
      for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
      return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
    }
    const response = await fetch(new URL(name, base));
    if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
    return response;
  }

  /** A browser compiles while it fetches, and keeps the compiled code for the next visit, only where the server names
   * the type. @param {Response} response @returns {Promise<WebAssembly.Module>} */
  async function compile(response) {
    if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
    return WebAssembly.compile(await response.arrayBuffer());
  }

  /** Kept for the life of the page, so that a later worker is of this page's own build whatever has been deployed, and
   * so that all workers share the code that the browser has optimised.
   * @type {Promise<[string, WebAssembly.Module]> | undefined} */
  let workerCode;

  /** @returns {Promise<[string, WebAssembly.Module]>} the address of the worker's script, and its wasm */
  function prepareWorker() {
    if (workerCode) return workerCode;
    workerCode = Promise.all([
      own("worker.js", script.src).then(async (response) =>
        URL.createObjectURL(new Blob([await response.text(), WORKER_START], { type: "text/javascript" })),
      ),
      own("worker_bg.wasm", script.src).then(compile),
    ]);
    workerCode.catch(() => (workerCode = undefined));
    return workerCode;
  }

  /** A worker made from a Blob inherits the page's content security policy; one made from a URL would not.
   * @returns {Promise<Worker>} */
  async function startWorker() {
    const [url, wasm] = await prepareWorker();
    const worker = new Worker(url);
    worker.postMessage(wasm);
    return worker;
  }

  /** @type {ServiceWorkerRegistration | undefined} */
  let registration;

  /** @param {() => void} offer */
  async function onUpdate(offer) {
    if (isOneFile || !navigator.serviceWorker) return;
    // Without a service worker the page still works, only not offline.
    registration = await navigator.serviceWorker.register("sw.js").catch(() => undefined);
    const check = () => registration && registration.waiting && navigator.serviceWorker.controller && offer();
    const follow = () =>
      registration && registration.installing && registration.installing.addEventListener("statechange", check);
    if (registration) registration.addEventListener("updatefound", follow);
    follow();
    check();
  }

  /** @param {boolean} inNewTab */
  function applyUpdate(inNewTab) {
    const open = () => (inNewTab ? window.open(location.pathname, "_blank", "noopener") : location.reload());
    if (!registration || !registration.waiting) return void open();
    navigator.serviceWorker.addEventListener("controllerchange", open, { once: true });
    registration.waiting.postMessage("take over");
  }

  async function start() {
    const missing = missingFeature();
    if (missing) return fail(`This browser lacks ${missing}, or has it turned off.`);
    const wasm = own("page_bg.wasm", script.src).then(compile);
    // The worker is the larger, so it is fetched while the interface starts, but takes no bandwidth from that.
    wasm.then(prepareWorker).catch(() => undefined);
    if (!isOneFile) {
      await new Promise((resolve, reject) => {
        const onerror = () => reject(new Error("page.js could not be fetched"));
        document.head.append(
          Object.assign(document.createElement("script"), {
            src: new URL("page.js", script.src).href,
            onload: resolve,
            onerror,
          }),
        );
      });
    }
    await wasm_bindgen({ module_or_path: await wasm });
    const placeholder = document.getElementById("boot");
    if (placeholder) placeholder.remove();
  }

  Object.assign(window, {
    dumpscopeHost: {
      startWorker,
      demo: () => own("demo.tar.gz", location.href).then((response) => response.blob()),
      oneFile: () => (isOneFile ? undefined : "dumpscope.html"),
      onUpdate,
      applyUpdate,
      fail,
    },
  });
  start().catch((error) => fail(`The page could not be loaded: ${error.message}.`));
})();
