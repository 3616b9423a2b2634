export { decodeBase64 } from "./base64.js";
export { defineModule, KEEP_LIMIT, type SimdModule } from "./module.js";
export { roundUp, Workspace } from "./workspace.js";
