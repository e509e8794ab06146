// For the tests only. It imports nothing, so that the page needs no package of its own.

const browser = `AbortController AbortSignal Blob BroadcastChannel CSS Event EventTarget FormData Option
  TextDecoder TextEncoder URL URLSearchParams addEventListener atob btoa clearInterval clearTimeout crypto
  document fetch history location matchMedia navigator performance queueMicrotask setInterval
  setTimeout structuredClone window`;

const rules = `no-const-assign no-dupe-keys no-eval no-implied-eval no-undef no-unreachable
  no-unused-private-class-members no-unused-vars prefer-const`;

const each = (names, value) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

export default [
  { languageOptions: { globals: each(browser, "readonly") }, rules: each(rules, "error") },
];
