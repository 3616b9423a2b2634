import { sourceAliases } from "../../packages/tooling/sources.js";

export default { base: "./", resolve: { alias: sourceAliases }, worker: { format: "es" } };
