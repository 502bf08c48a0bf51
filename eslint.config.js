import js from "@eslint/js";
import globals from "globals";

const markup = "Build elements with dom.js, so that anyone's text stays text.";

export default [
  { ignores: [".venv/", "dist/", "pbem-demo/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"].map((property) => ({ property, message: markup })),
        { object: "document", property: "write", message: markup },
      ],
    },
  },
];
