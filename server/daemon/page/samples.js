// Sample inputs, made here from fixed seeds. Each is a file, as if the user had dropped it.

// A Lehmer generator, in [0, 1).
function seeded(seed) {
  return () => (seed = seed * 48271 % 2147483647) / 2147483647;
}

// A black and white PNG of what `paint` draws in white.
async function mask(name, width, height, paint) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = pen.strokeStyle = "#fff";
  paint(pen, width, height);
  const image = pen.getImageData(0, 0, width, height);
  for (let at = 0; at < image.data.length; at += 4)
    image.data.fill(image.data[at] > 127 ? 255 : 0, at, at + 3); // undoes antialiasing
  pen.putImageData(image, 0, 0);
  return new File([await new Promise((done) => canvas.toBlob(done))], name);
}

function paintCells(pen, width, height) {
  const random = seeded(20011);
  const cells = [];
  for (let tries = 0; tries < 1500; tries++) {
    const x = random() * width, y = random() * height, size = 5 + 17 * random() ** 2;
    if (cells.some((cell) => Math.hypot(cell.x - x, cell.y - y) < cell.size + size)) continue;
    cells.push({ x, y, size });
    pen.beginPath();
    pen.ellipse(x, y, size * 1.1, size * (0.65 + 0.3 * random()), random() * Math.PI, 0, 7);
    pen.fill();
  }
}

const ROOM = 16, WALL = 5;

// A depth-first walk that knocks through to each room once.
function paintMaze(pen, width, height) {
  const random = seeded(90210);
  const columns = (width - WALL) / ROOM, rows = (height - WALL) / ROOM;
  const seen = new Set([0]), trail = [[0, 0]];
  while (trail.length) {
    const [x, y] = trail.at(-1);
    const open = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]].filter(([u, v]) =>
      u >= 0 && v >= 0 && u < columns && v < rows && !seen.has(v * columns + u));
    if (!open.length) {
      trail.pop();
      continue;
    }
    const [u, v] = open[Math.floor(random() * open.length)];
    seen.add(v * columns + u);
    trail.push([u, v]);
    pen.fillRect(WALL + ROOM * Math.min(x, u), WALL + ROOM * Math.min(y, v),
                 ROOM * (1 + Math.abs(x - u)) - WALL, ROOM * (1 + Math.abs(y - v)) - WALL);
  }
}

// Just under the density at which one cluster would span the picture.
function paintNoise(pen, width, height) {
  const random = seeded(31337);
  for (let y = 0; y < height; y += 2)
    for (let x = 0; x < width; x += 2)
      if (random() < 0.58) pen.fillRect(x, y, 2, 2);
}

// Long thin arms, which are the worst case for algorithms that spread labels step by step.
function paintSpiral(pen, width, height) {
  const arms = 3, pitch = 36;
  pen.lineWidth = 7;
  pen.lineCap = "round";
  for (let arm = 0; arm < arms; arm++) {
    pen.beginPath();
    for (let radius = 10; radius < height / 2 - 8; radius += 0.1) {
      const angle = 2 * Math.PI * (radius / pitch + arm / arms);
      pen.lineTo(width / 2 + radius * Math.cos(angle), height / 2 + radius * Math.sin(angle));
    }
    pen.stroke();
  }
}

// Random pairs of records, just dense enough for large clusters to form.
function network() {
  const random = seeded(65537);
  const record = () => `r${Math.floor(random() * 3000)}`;
  const rows = Array.from({ length: 1560 }, () => `${record()},${record()}\n`);
  return new File(["source,target\n", ...rows], "sample-network.csv");
}

export const samples = {
  Cells: () => mask("sample-cells.png", 640, 480, paintCells),
  Maze: () => mask("sample-maze.png", 32 * ROOM + WALL, 24 * ROOM + WALL, paintMaze),
  Noise: () => mask("sample-noise.png", 640, 480, paintNoise),
  Spiral: () => mask("sample-spiral.png", 512, 384, paintSpiral),
  Network: network,
};
