import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".fuzz"] },
  js.configs.recommended,
  // These scripts also hold functions that they send to a page.
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["public/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, wasm_bindgen: "readonly" } },
  },
];
