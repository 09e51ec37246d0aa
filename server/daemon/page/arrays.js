// Reads the daemon's npz replies, which are never compressed and whose arrays are aligned.
// An array is {shape, data, at}: `at(i)` is a number, a BigInt or a string.

const TYPES = {
  b1: Uint8Array, u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, u8: BigUint64Array,
  i1: Int8Array, i2: Int16Array, i4: Int32Array, i8: BigInt64Array,
  f2: Uint16Array, f4: Float32Array, f8: Float64Array,
};
const ZIP_ENTRY = 0x04034b50, ZIP_HEADER_SIZE = 30, NPY_HEADER_AT = 10;

export const product = (lengths) => lengths.reduce((size, length) => size * length, 1);

function fromHalf(bits) {
  const exponent = bits >> 10 & 31, fraction = bits & 1023;
  const magnitude = exponent === 31 ? (fraction ? NaN : Infinity)
    : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return bits >> 15 ? -magnitude : magnitude;
}

function readNpy(buffer, start) {
  const headerSize = new DataView(buffer).getUint16(start + NPY_HEADER_AT - 2, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, start + NPY_HEADER_AT, headerSize));
  const [, type] = header.match(/'descr': *'.(\w+)'/);
  const shape = (header.match(/\((.*)\)/)[1].match(/\d+/g) ?? []).map(Number);
  const offset = start + NPY_HEADER_AT + headerSize;
  if (type[0] === "U") {
    const width = Number(type.slice(1)), data = new Uint32Array(buffer, offset, product(shape) * width);
    const at = (i) => Array.from(data.subarray(i * width, (i + 1) * width).filter(Boolean),
                                 (code) => String.fromCodePoint(code)).join("");
    return { shape, data, at, width };
  }
  const stored = new TYPES[type](buffer, offset, product(shape));
  const data = type === "f2" ? new Float32Array(stored).map(fromHalf) : stored;
  return { shape, data, at: (i) => data[i] };
}

export function readNpz(buffer) {
  const bytes = new DataView(buffer), arrays = {};
  for (let at = 0; bytes.getUint32(at, true) === ZIP_ENTRY;) {
    const nameSize = bytes.getUint16(at + 26, true), extraSize = bytes.getUint16(at + 28, true);
    const name = new TextDecoder().decode(new Uint8Array(buffer, at + ZIP_HEADER_SIZE, nameSize));
    const extra = at + ZIP_HEADER_SIZE + nameSize; // it opens with the ZIP64 field of the sizes
    arrays[name.replace(/\.npy$/, "")] = readNpy(buffer, extra + extraSize);
    at = extra + extraSize + Number(bytes.getBigUint64(extra + 4, true));
  }
  return arrays;
}

// An npy file that is true where `values` has the one that is `wanted`.
export function maskFile(name, shape, values, wanted) {
  const header = `{'descr': '|b1', 'fortran_order': False, 'shape': (${shape})}`.padEnd(117) + "\n";
  const mask = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) mask[i] = values[i] === wanted;
  return new File([Uint8Array.of(0x93), "NUMPY", Uint8Array.of(1, 0, header.length, 0), header, mask], name);
}

// Where an array of ids has the one that is written as `text`, or -1.
export function findId({ shape, data, width }, text) {
  if (width === undefined) {
    const parse = typeof data[0] === "bigint" ? BigInt : Number;
    return /^-?\d+$/.test(text) ? data.indexOf(parse(text)) : -1;
  }
  const codes = Array.from(text, (character) => character.codePointAt(0));
  for (let id = 0; id < shape[0] && codes.length <= width; id++) {
    let same = 0;
    while (same < width && data[id * width + same] === (codes[same] ?? 0)) same++;
    if (same === width) return id;
  }
  return -1;
}
