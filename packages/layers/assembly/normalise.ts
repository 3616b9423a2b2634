// Batch normalisation, the shortcut and the rectifier, forward and backward. A layer's sums are rows of `channels` floats,
// one for each place. Its outputs lie inside borders, and so are reached through a list of offsets.

/** Added to each variance. */
const EPSILON: f32 = 1e-5;

/** src/network.ts writes these records. */
@unmanaged
class Norm {
  /** Normalised in place on the way forward, and replaced by their gradient on the way back. */
  sums!: usize;
  rows!: i32;
  channels!: i32;
  means!: usize;
  /** 1 / √(variance + EPSILON). */
  inverses!: usize;
  gains!: usize;
  biases!: usize;
  gainSlopes!: usize;
  biasSlopes!: usize;
  outputs!: usize;
  outputSlopes!: usize;
  outputPlaces!: usize;
  /** The inputs that are added to the outputs, or 0. */
  shortcut!: usize;
  shortcutSlopes!: usize;
  shortcutPlaces!: usize;
}

function addTo(address: usize, values: v128): void {
  v128.store(address, f32x4.add(v128.load(address), values));
}

/** `means` and `inverses` must start as zeros. */
function measure(norm: Norm): void {
  const means = norm.means;
  const inverses = norm.inverses;
  const rowBytes: usize = norm.channels * 4;
  const end = norm.sums + norm.rows * rowBytes;
  for (let row = norm.sums; row < end; row += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const sums = v128.load(row + at);
      addTo(means + at, sums);
      addTo(inverses + at, f32x4.mul(sums, sums));
    }
  }
  for (let at: usize = 0; at < rowBytes; at += 4) {
    const mean = load<f32>(means + at) / <f32>norm.rows;
    const variance = max<f32>(0, load<f32>(inverses + at) / <f32>norm.rows - mean * mean);
    store<f32>(means + at, mean);
    store<f32>(inverses + at, <f32>1 / sqrt<f32>(variance + EPSILON));
  }
}

/** From a layer's sums to its outputs. */
export function normaliseForward(record: usize): void {
  const norm = changetype<Norm>(record);
  measure(norm);
  const means = norm.means;
  const inverses = norm.inverses;
  const gains = norm.gains;
  const biases = norm.biases;
  const shortcut = norm.shortcut;
  const rowBytes: usize = norm.channels * 4;
  for (let row = 0; row < norm.rows; row++) {
    const sums = norm.sums + row * rowBytes;
    const outputs = norm.outputs + load<usize>(norm.outputPlaces + row * 4);
    const added = shortcut + load<usize>(norm.shortcutPlaces + row * 4);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const normal = f32x4.mul(
        f32x4.sub(v128.load(sums + at), v128.load(means + at)),
        v128.load(inverses + at),
      );
      v128.store(sums + at, normal);
      let values = f32x4.add(f32x4.mul(normal, v128.load(gains + at)), v128.load(biases + at));
      if (shortcut) values = f32x4.add(values, v128.load(added + at));
      v128.store(outputs + at, f32x4.pmax(values, f32x4.splat(0)));
    }
  }
}

/** Takes the outputs' slopes through the rectifier, in place, and adds them to the gains', the biases' and the shortcut's. */
function rectifyBackward(norm: Norm): void {
  const gainSlopes = norm.gainSlopes;
  const biasSlopes = norm.biasSlopes;
  const shortcut = norm.shortcut;
  const rowBytes: usize = norm.channels * 4;
  for (let row = 0; row < norm.rows; row++) {
    const normals = norm.sums + row * rowBytes;
    const place = load<usize>(norm.outputPlaces + row * 4);
    const outputs = norm.outputs + place;
    const outputSlopes = norm.outputSlopes + place;
    const added = norm.shortcutSlopes + load<usize>(norm.shortcutPlaces + row * 4);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const slopes = v128.and(
        v128.load(outputSlopes + at),
        f32x4.gt(v128.load(outputs + at), f32x4.splat(0)),
      );
      v128.store(outputSlopes + at, slopes);
      addTo(biasSlopes + at, slopes);
      addTo(gainSlopes + at, f32x4.mul(slopes, v128.load(normals + at)));
      if (shortcut) addTo(added + at, slopes);
    }
  }
}

/** From the slopes of a layer's outputs to those of its sums. `gainSlopes` and `biasSlopes` must start as zeros. */
export function normaliseBackward(record: usize): void {
  const norm = changetype<Norm>(record);
  rectifyBackward(norm);
  const gainSlopes = norm.gainSlopes;
  const biasSlopes = norm.biasSlopes;
  const gains = norm.gains;
  const inverses = norm.inverses;
  const share = f32x4.splat(<f32>1 / <f32>norm.rows);
  const rowBytes: usize = norm.channels * 4;
  for (let row = 0; row < norm.rows; row++) {
    const sums = norm.sums + row * rowBytes;
    const outputSlopes = norm.outputSlopes + load<usize>(norm.outputPlaces + row * 4);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      // Moving one sum also moves the mean and the variance, and so all the others.
      const shared = f32x4.add(
        v128.load(biasSlopes + at),
        f32x4.mul(v128.load(sums + at), v128.load(gainSlopes + at)),
      );
      const own = f32x4.sub(v128.load(outputSlopes + at), f32x4.mul(shared, share));
      v128.store(sums + at, f32x4.mul(own, f32x4.mul(v128.load(gains + at), v128.load(inverses + at))));
    }
  }
}
