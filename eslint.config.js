import js from "@eslint/js";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      // TypeScript finds unknown names, and knows the globals of browsers and of Node.
      "no-undef": "off",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use dom.js." })),
      ],
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
];
