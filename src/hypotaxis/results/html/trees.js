// Draws a source's tree above a translation's, with the links between them and the source's spans.
"use strict";

const LEVEL = 17, LINKS = 64, LAYER = 17, GAP = 14;
const ruler = document.createElement("canvas").getContext("2d");

function shape(parent, kind, attributes, text) {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", kind));
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  if (text !== undefined) made.textContent = text;
  return made;
}

function widthOf(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

// Each word's width, and each arc one level above the arcs that it spans. Punctuation gets no arc.
function layOut(side) {
  const drawn = at => side.relations[at] !== "punct";
  const widths = side.words.map((word, at) => GAP + Math.max(widthOf(word, 14), drawn(at) ? widthOf(side.relations[at], 10) : 0));
  const heights = side.words.map(() => 0);
  const arcs = side.heads.map((head, at) => ({ at, head })).filter(arc => arc.head >= 0 && drawn(arc.at));
  for (const arc of arcs.sort((a, b) => Math.abs(a.at - a.head) - Math.abs(b.at - b.head))) {
    const low = Math.min(arc.at, arc.head), high = Math.max(arc.at, arc.head);
    arc.level = 1 + Math.max(...heights.slice(low, high));
    heights.fill(arc.level, low, high);
  }
  return { side, widths, arcs, width: widths.reduce((a, b) => a + b, 0), height: LEVEL * Math.max(1, ...heights) + 10 };
}

// The words stand at `y`, and the arcs go up from them if `way` is -1, else down.
function drawTree(svg, tree, width, y, way, linked) {
  const spare = Math.min((width - tree.width) / tree.widths.length, 40);
  let x = 0;
  tree.edges = [0, ...tree.widths.map(own => x += own + spare)];
  tree.middles = tree.widths.map((_, at) => (tree.edges[at] + tree.edges[at + 1]) / 2);
  const base = way < 0 ? y - 16 : y + 7;
  for (const { at, head, level } of tree.arcs) {
    const to = tree.middles[at], from = tree.middles[head] + 5 * Math.sign(at - head), top = base + way * level * LEVEL;
    shape(svg, "path", { class: "arc", d: `M${from} ${base}V${top}H${to}V${base}m-3 ${5 * way}l3 ${-5 * way}l3 ${5 * way}` });
  }
  for (const { at, head, level } of tree.arcs) {
    const middle = (tree.middles[at] + tree.middles[head]) / 2;
    shape(svg, "text", { class: "small", x: middle, y: base + way * level * LEVEL + 3 }, tree.side.relations[at]);
  }
  tree.texts = tree.side.words.map((word, at) => {
    const alone = linked && !linked.has(at) && ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"].includes(tree.side.upos[at]);
    const text = shape(svg, "text", { class: alone ? "word alone" : "word", x: tree.middles[at], y }, word);
    shape(text, "title", {}, `${tree.side.upos[at]}, ${tree.side.relations[at]}`);
    return text;
  });
}

// `chosen` holds a range of words to mark on each side.
function drawTrees(holder, source, spans, translation, chosen) {
  const trees = [source, translation].filter(side => side && side.words.length).map(layOut);
  if (!source.words.length) return holder.replaceChildren("There is no tree to draw: the source is empty, or very long.");
  const layers = [...new Set(spans.map(span => span[1]))].sort(), links = trees[1] ? translation.links : [];
  const width = Math.max(...trees.map(tree => tree.width)), top = trees[0].height + 16;
  const under = top + 8 + LAYER * layers.length, lines = [top, under + LINKS + 14];
  const height = trees[1] ? lines[1] + trees[1].height + 8 : under + 4;
  holder.replaceChildren();
  const svg = shape(holder, "svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
  const marks = shape(svg, "g", {});
  trees.forEach((tree, at) => {
    drawTree(svg, tree, width, lines[at], at ? 1 : -1, trees[1] && new Set(links.map(link => link[at])));
    const [low, high] = (chosen?.[at] ?? [0, 0]).map(word => tree.edges[word]);
    shape(marks, "rect", { class: "chosen", x: low, width: high - low, y: lines[at] - 16, height: 22 });
  });
  for (const [label, layer, words] of spans) {
    const [low, high] = words.map(word => trees[0].edges[word]), y = top + 17 + LAYER * layers.indexOf(layer);
    const shift = layer === 3, name = (shift ? "likely " : "") + label.replace("_", " ");
    shape(svg, "path", { class: shift ? "span shift" : "span", d: `M${low + 4} ${y - 5}v5H${high - 4}v-5` });
    shape(svg, "text", { class: "small", x: (low + high) / 2, y: y + 3 }, name);
  }
  for (const ends of links) {
    const [x1, x2] = ends.map((word, at) => trees[at].middles[word]);
    const parts = [shape(marks, "path", { class: "link", d: `M${x1} ${top + 6}V${under}L${x2} ${under + LINKS}` }), ...ends.map((word, at) => trees[at].texts[word])];
    for (const text of parts.slice(1)) {
      for (const event of ["mouseenter", "mouseleave"]) {
        text.addEventListener(event, () => parts.forEach(part => part.classList.toggle("on", event === "mouseenter")));
      }
    }
  }
}
