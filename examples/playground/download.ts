/** Saves a picture at its full size, as a JPEG file. */
export async function download(name: string, picture: ImageBitmap | HTMLCanvasElement): Promise<void> {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  const href = URL.createObjectURL(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may ask where to save it before it reads the address.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
