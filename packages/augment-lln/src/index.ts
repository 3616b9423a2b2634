export { cropVariations, type ImageObject, type ImageSampleOptions, imageSamples, retouch } from "./crops.js";
export { type LlnOptions, llnSamples } from "./lln.js";
export { useWasm } from "./multiply.js";
export { fitPca, type PcaModel, type PcaOptions, type PcaSampleOptions, pcaSamples } from "./pca.js";
export type { Samples } from "./samples.js";
export { drawVariation, type Variation, type VariationRanges, viewOf } from "./variation.js";
