// An entry of its own, so that only those who read CSV load its parser.
export { type CsvData, type CsvOptions, parseCsvData } from "./files/csv.js";
