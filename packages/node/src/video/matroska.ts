// Bare pixels have no times, so frames go to ffmpeg in the least of Matroska that gives each its own.
import type { Size } from "@svmface/image";
import type { PixelFormat } from "./pixels.js";

const FORMAT_CODES = { rgb24: "RGB\x18", yuv420p: "I420", yuv444p: "444P" };
const TICKS_PER_SECOND = 1e6;
const UNKNOWN_LENGTH = Buffer.from("01ffffffffffffff", "hex");

function integer(value: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(Math.round(value)));
  return bytes;
}

/** An element's id, length and contents, of which `following` more bytes are still to come. */
function element(id: string, contents: readonly Buffer[], following = 0): Buffer {
  const body = Buffer.concat(contents);
  return Buffer.concat([Buffer.from(id, "hex"), integer(body.length + following).fill(1, 0, 1), body]);
}

const field = (id: string, value: number | string) =>
  element(id, [typeof value === "string" ? Buffer.from(value) : integer(value)]);

/** The start of a stream of frames. */
export function streamHeader({ width, height }: Size, format: PixelFormat, frameRate: number): Buffer {
  const docType = field("4282", "matroska");
  const segment = Buffer.concat([Buffer.from("18538067", "hex"), UNKNOWN_LENGTH]);
  const info = element("1549a966", [field("2ad7b1", 1e9 / TICKS_PER_SECOND)]);
  const video = element("e0", [
    field("b0", width),
    field("ba", height),
    field("2eb524", FORMAT_CODES[format]),
  ]);
  const [number, type, duration] = [field("d7", 1), field("83", 1), field("23e383", 1e9 / frameRate)];
  const track = element("ae", [number, type, duration, field("86", "V_UNCOMPRESSED"), video]);
  return Buffer.concat([element("1a45dfa3", [docType]), segment, info, element("1654ae6b", [track])]);
}

/** What goes before a frame's `length` bytes: a cluster at its time, with one key frame of track 1. */
export function frameHeader(seconds: number, length: number): Buffer {
  const block = element("a3", [Buffer.from([0x81, 0, 0, 0x80])], length);
  return element("1f43b675", [field("e7", seconds * TICKS_PER_SECOND), block], length);
}
