import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["site/", "src/generated/", "src/searchindex.js"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["tests/**", "*.config.js"], languageOptions: { globals: globals.node } },
];
