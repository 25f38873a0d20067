/** Defined by the script that wasm-bindgen generates for the page. */
declare function wasm_bindgen(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
