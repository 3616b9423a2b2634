// What svmface's other packages share with this one. It may change in any release.
export { COVER_OPTIONS, COVER_STYLES, checkCoverOptions, coverInPlace } from "./cover.js";
export { holdCovers } from "./hold.js";
export { createSearch, type Findings, type Search } from "./search.js";
