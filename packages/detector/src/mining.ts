// Labelled photos as examples for a classifier of your own.
export { type HardNegativeOptions, hardNegatives } from "./mining/negatives.js";
export { type DescribeOptions, describeObjects, type ObjectWindow } from "./mining/objects.js";
export { imageOf, type LabelledBox, type LabelledPhoto } from "./mining/photo.js";
