// Draws a source's tree above a translation's, with the links between them and the source's spans.
"use strict";

// Lengths are in pixels. The font sizes are those of page.css.
const WORD_FONT_SIZE = 14;
const LABEL_FONT_SIZE = 10;
const WORD_ASCENT = 16;  // a word's box reaches so far above its baseline,
const WORD_DESCENT = 6;  // and so far below
const WORD_GAP = 14;
const MAX_EXTRA_GAP = 40;  // by which the words of the shorter side are spread out
const ARC_LEVEL_HEIGHT = 17;
const SPAN_LAYER_HEIGHT = 17;
const LINKS_HEIGHT = 64;
const UP = -1;
const DOWN = 1;
const SHIFT_LAYER = 3;  // the spans of the other layers are constructions
const CONTENT_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"];

const ruler = document.createElement("canvas").getContext("2d");

function addShape(parent, tag, attributes, text) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  if (text !== undefined) shape.textContent = text;
  return parent.appendChild(shape);
}

function textWidth(text, fontSize) {
  ruler.font = `${fontSize}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

// Gives each word a width, and puts each arc one level above the arcs that it spans. Punctuation gets no arc.
function layOut(side) {
  const hasArc = word => side.relations[word] !== "punct";
  const wordWidths = side.words.map((form, word) => {
    const labelWidth = hasArc(word) ? textWidth(side.relations[word], LABEL_FONT_SIZE) : 0;
    return WORD_GAP + Math.max(textWidth(form, WORD_FONT_SIZE), labelWidth);
  });
  const arcLength = arc => Math.abs(arc.dependent - arc.head);
  const arcs = side.heads
    .map((head, dependent) => ({ dependent, head }))
    .filter(arc => arc.head >= 0 && hasArc(arc.dependent))
    .sort((a, b) => arcLength(a) - arcLength(b));
  const levels = side.words.map(() => 0);  // of the highest arc over the gap after each word
  for (const arc of arcs) {
    const first = Math.min(arc.dependent, arc.head);
    const last = Math.max(arc.dependent, arc.head);
    arc.level = 1 + Math.max(...levels.slice(first, last));
    levels.fill(arc.level, first, last);
  }
  const width = wordWidths.reduce((sum, wordWidth) => sum + wordWidth, 0);
  const height = ARC_LEVEL_HEIGHT * Math.max(1, ...levels) + LABEL_FONT_SIZE;
  return { side, wordWidths, arcs, width, height };
}

// Spreads a tree's words over a width. Returns the x of each edge between words, and of each word's middle.
function placeWords(tree, width) {
  const extraGap = Math.min((width - tree.width) / tree.wordWidths.length, MAX_EXTRA_GAP);
  const edges = [0];
  for (const wordWidth of tree.wordWidths) edges.push(edges.at(-1) + (wordWidth + extraGap));
  const middles = tree.wordWidths.map((_, word) => (edges[word] + edges[word + 1]) / 2);
  return { edges, middles };
}

function drawArcs(svg, tree, middles, baseline, direction) {
  const foot = direction === UP ? baseline - WORD_ASCENT : baseline + WORD_DESCENT + 1;
  const crest = level => foot + direction * level * ARC_LEVEL_HEIGHT;
  const arrowhead = `m-3 ${5 * direction}l3 ${-5 * direction}l3 ${5 * direction}`;
  for (const { dependent, head, level } of tree.arcs) {
    const startX = middles[head] + 5 * Math.sign(dependent - head);  // clear of the arrow that ends at the head
    const path = `M${startX} ${foot}V${crest(level)}H${middles[dependent]}V${foot}${arrowhead}`;
    addShape(svg, "path", { class: "arc", d: path });
  }
  for (const { dependent, head, level } of tree.arcs) {  // after all arcs, so that none crosses a label
    const x = (middles[dependent] + middles[head]) / 2;
    addShape(svg, "text", { class: "small", x, y: crest(level) + 3 }, tree.side.relations[dependent]);
  }
}

// Returns the words' elements. `linkedWords` is null where there is no other tree to be linked to.
function drawWords(svg, side, middles, baseline, linkedWords) {
  return side.words.map((form, word) => {
    const isContent = CONTENT_TAGS.includes(side.upos[word]) && side.relations[word] !== "clf";
    const lacksLink = linkedWords && !linkedWords.has(word) && isContent;
    const text = addShape(svg, "text", { class: lacksLink ? "word alone" : "word", x: middles[word], y: baseline }, form);
    addShape(text, "title", {}, `${side.upos[word]}, ${side.relations[word]}`);
    return text;
  });
}

function drawMark(parent, edges, baseline, [firstWord, endWord]) {
  addShape(parent, "rect", {
    class: "chosen",
    x: edges[firstWord],
    width: edges[endWord] - edges[firstWord],
    y: baseline - WORD_ASCENT,
    height: WORD_ASCENT + WORD_DESCENT,
  });
}

// Draws a bracket under each span's words, with a row for each of the layers that are in use.
function drawSpans(svg, spans, layers, edges, baseline) {
  for (const [label, layer, [firstWord, endWord]] of spans) {
    const left = edges[firstWord];
    const right = edges[endWord];
    const y = baseline + SPAN_LAYER_HEIGHT * (1 + layers.indexOf(layer));
    const isShift = layer === SHIFT_LAYER;
    const title = (isShift ? "likely " : "") + label.replace("_", " ");
    addShape(svg, "path", { class: isShift ? "span shift" : "span", d: `M${left + 4} ${y - 5}v5H${right - 4}v-5` });
    addShape(svg, "text", { class: "small", x: (left + right) / 2, y: y + 3 }, title);
  }
}

// While the pointer is on either word of a link, both words and the link stand out.
function highlightOnHover(line, words) {
  const highlight = isOn => [line, ...words].forEach(shape => shape.classList.toggle("on", isOn));
  for (const word of words) {
    word.addEventListener("mouseenter", () => highlight(true));
    word.addEventListener("mouseleave", () => highlight(false));
  }
}

// `markedRanges`, if given, holds a range of words to mark on each side.
function drawTrees(container, source, spans, translation, markedRanges) {
  if (!source.words.length) {
    container.replaceChildren("There is no tree to draw: the source is empty, or very long.");
    return;
  }
  const isPair = Boolean(translation?.words.length);
  const trees = (isPair ? [source, translation] : [source]).map(layOut);
  const links = isPair ? translation.links : [];
  const layers = [...new Set(spans.map(([, layer]) => layer))].sort((a, b) => a - b);

  const sourceBaseline = trees[0].height + WORD_ASCENT;
  const spansBottom = sourceBaseline + 8 + SPAN_LAYER_HEIGHT * layers.length;
  const linksBottom = spansBottom + LINKS_HEIGHT;
  const targetBaseline = linksBottom + WORD_FONT_SIZE;
  const width = Math.max(...trees.map(tree => tree.width));
  const height = isPair ? targetBaseline + trees[1].height + 8 : spansBottom + 4;
  container.replaceChildren();
  const svg = addShape(container, "svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
  const background = addShape(svg, "g", {});

  const [drawnSource, drawnTarget] = trees.map((tree, index) => {
    const isSource = index === 0;
    const baseline = isSource ? sourceBaseline : targetBaseline;
    const { edges, middles } = placeWords(tree, width);
    const linkedWords = isPair ? new Set(links.map(link => link[index])) : null;
    drawArcs(svg, tree, middles, baseline, isSource ? UP : DOWN);
    const words = drawWords(svg, tree.side, middles, baseline, linkedWords);
    drawMark(background, edges, baseline, markedRanges?.[index] ?? [0, 0]);
    return { edges, middles, words };
  });
  drawSpans(svg, spans, layers, drawnSource.edges, sourceBaseline);
  for (const [sourceWord, targetWord] of links) {
    const start = `M${drawnSource.middles[sourceWord]} ${sourceBaseline + WORD_DESCENT}`;
    const path = `${start}V${spansBottom}L${drawnTarget.middles[targetWord]} ${linksBottom}`;
    const line = addShape(background, "path", { class: "link", d: path });
    highlightOnHover(line, [drawnSource.words[sourceWord], drawnTarget.words[targetWord]]);
  }
}
