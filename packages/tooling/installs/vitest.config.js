// These checks install the packages as a user would, so they need the npm registry and are apart from `npm test`.
export default {
  test: {
    root: import.meta.dirname,
    globalSetup: "pack.js",
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
};
