// Colours, as words that an ImageData can hold.

export const packed = (red, green, blue) => (255 << 24 | blue << 16 | green << 8 | red) >>> 0;

export const cssColour = (word, opacity = 1) =>
  `rgb(${word & 255} ${word >> 8 & 255} ${word >> 16 & 255} / ${opacity})`;

function fromHue(hue, brightness, depth) {
  const part = (offset) => {
    const sixth = (offset + hue / 60) % 6;
    return brightness * (1 - depth * Math.max(0, Math.min(sixth, 4 - sixth, 1)));
  };
  return packed(part(5), part(3), part(1));
}

// Steps of the golden angle keep neighbouring labels apart.
const LABELS = Uint32Array.from({ length: 1024 }, (_, i) =>
  fromHue((185 + i * 137.508) % 360, 255 - i % 3 * 22, 0.85 - i % 4 * 0.1));

export const labelColour = (label) => LABELS[label & 1023];

// From violet through green to yellow.
const DISTANCES = Uint32Array.from({ length: 256 }, (_, i) =>
  fromHue(255 - i * 0.78, 170 + i / 3, 0.72));

export const distanceColour = (fraction) => DISTANCES[Math.floor(255 * fraction)];
