// Draws a source's tree above a translation's, with the links between them and the source's spans.
// Trees that are too wide are wrapped into bands, each with a line of both sides.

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
const MIN_BAND_WIDTH = 200;
const MAX_SHRINKING = 1.12;  // trees that are wider than their room by no more are scaled down, and not wrapped
const SIDE_MARGIN = 14;  // in which arcs run to another band
const UP = -1;
const DOWN = 1;
const SHIFT_LAYER = 3;  // the spans of the other layers are constructions
const CONTENT_TAGS = ["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"];

// What it costs to end a band at some place, beside 1 for each full line that is left empty.
const CUT_LINK_COST = 0.15;
const CUT_ARC_COST = 0.04;
const MID_CLAUSE_COST = 0.25;  // where no punctuation stands before the cut

const ruler = document.createElement("canvas").getContext("2d");
const fontFamily = getComputedStyle(document.body).fontFamily;

function addShape(parent, tag, attributes, text) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  if (text !== undefined) shape.textContent = text;
  parent?.append(shape);
  return shape;
}

function textWidth(text, fontSize) {
  ruler.font = `${fontSize}px ${fontFamily}`;
  return ruler.measureText(text).width;
}

// Returns the side with its arcs, each word's place in the text, and the x of each edge between words on one long line.
// Punctuation gets no arc.
function measure(side) {
  const hasArc = word => side.relations[word] !== "punct";
  const edges = [0];
  const places = [];
  side.words.forEach((form, word) => {
    const labelWidth = hasArc(word) ? textWidth(side.relations[word], LABEL_FONT_SIZE) : 0;
    edges.push(edges.at(-1) + WORD_GAP + Math.max(textWidth(form, WORD_FONT_SIZE), labelWidth));
    const previousEnd = places.at(-1)?.[1] ?? 0;
    const start = side.text.indexOf(form, previousEnd);
    places.push(start < 0 ? [previousEnd, previousEnd] : [start, start + form.length]);
  });
  const arcs = side.heads
    .map((head, dependent) => ({ dependent, head }))
    .filter(arc => arc.head >= 0 && hasArc(arc.dependent));
  return { ...side, edges, places, arcs };
}

// Wrapping

// Returns each word before which a line from `first` may end, with the cost of that.
function possibleEnds(tree, first, width) {
  const count = tree?.words.length ?? 0;
  if (first === count) return [{ end: count, cost: 0 }];
  const ends = [];
  for (let end = first + 1; end <= count; end++) {
    const filled = (tree.edges[end] - tree.edges[first]) / width;
    if (filled > 1 && ends.length) break;
    if (end === count) return [...ends, { end, cost: 0 }];
    const cutArcs = tree.arcs.filter(arc => (arc.head < end) !== (arc.dependent < end)).length;
    const isAfterPunctuation = tree.upos[end - 1] === "PUNCT" && tree.upos[end] !== "PUNCT";
    ends.push({ end, cost: 1 - filled + CUT_ARC_COST * cutArcs + (isAfterPunctuation ? 0 : MID_CLAUSE_COST) });
  }
  return ends;
}

// Returns the bands, each with [first, end] of its words on both sides. A band ends where that parts few linked words.
function wrap([source, target], links, width) {
  const counts = [source.words.length, target?.words.length ?? 0];
  const bands = [];
  let firsts = [0, 0];
  while (firsts[0] < counts[0] || firsts[1] < counts[1]) {
    const openLinks = links.filter(link => link[0] >= firsts[0] && link[1] >= firsts[1]);
    const targetEnds = possibleEnds(target, firsts[1], width);
    let best = { cost: Infinity };
    for (const sourceEnd of possibleEnds(source, firsts[0], width)) {
      for (const targetEnd of targetEnds) {
        const cutLinks = openLinks.filter(link => (link[0] < sourceEnd.end) !== (link[1] < targetEnd.end)).length;
        const cost = sourceEnd.cost + targetEnd.cost + CUT_LINK_COST * cutLinks;
        if (cost <= best.cost) best = { cost, ends: [sourceEnd.end, targetEnd.end] };
      }
    }
    bands.push(firsts.map((first, index) => [first, best.ends[index]]));
    firsts = best.ends;
  }
  return bands;
}

// One side's words in one band. They are spread over `width`, and each arc lies one level above those that it spans.
class TreeLine {
  constructor(tree, [first, end], width) {
    Object.assign(this, { tree, first, end, width });
    this.extraGap = Math.min((width - (tree.edges[end] - tree.edges[first])) / (end - first || 1), MAX_EXTRA_GAP);
    this.arcs = tree.arcs.filter(arc => this.has(arc.dependent)).map(arc => {
      const foot = Math.min(Math.max(arc.head, first - 1), end);  // a head in another band stands just outside
      return { ...arc, left: Math.min(foot, arc.dependent) - first + 1, right: Math.max(foot, arc.dependent) - first + 1 };
    });
    const isCut = arc => !this.has(arc.head);
    this.arcs.sort((a, b) => isCut(a) - isCut(b) || (a.right - a.left) - (b.right - b.left));
    const levels = new Array(end - first + 1).fill(0);  // of the highest arc over the gap before each word
    for (const arc of this.arcs) {
      const labelRoom = isCut(arc) ? 1 : 0;  // its label is longer
      const gaps = [Math.max(arc.left - labelRoom, 0), arc.right + labelRoom];
      arc.level = 1 + Math.max(...levels.slice(...gaps));
      levels.fill(arc.level, ...gaps);
    }
    this.arcsHeight = ARC_LEVEL_HEIGHT * Math.max(...levels) + LABEL_FONT_SIZE;
  }

  has(word) {
    return this.first <= word && word < this.end;
  }

  // Returns the x of the edge before a word.
  edge(word) {
    return SIDE_MARGIN + this.tree.edges[word] - this.tree.edges[this.first] + this.extraGap * (word - this.first);
  }

  middle(word) {
    return (this.edge(word) + this.edge(word + 1)) / 2;
  }

  // Returns the left and right of the words in a stretch of the text, or null if none is on this line.
  extent([start, end]) {
    const isInside = ([wordStart, wordEnd], word) => this.has(word) && wordStart < end && start < wordEnd;
    const first = this.tree.places.findIndex(isInside);
    return first < 0 ? null : [this.edge(first), this.edge(this.tree.places.findLastIndex(isInside) + 1)];
  }

  // Returns the x nearest to this one at which a label's middle keeps it inside the drawing.
  labelX(x, label) {
    const half = textWidth(label, LABEL_FONT_SIZE) / 2 + 2;
    return Math.max(Math.min(x, this.width + 2 * SIDE_MARGIN - half), half);
  }

  drawArcs(svg, baseline, direction) {
    const foot = direction === UP ? baseline - WORD_ASCENT : baseline + WORD_DESCENT + 1;
    const arrowhead = `m-3 ${5 * direction}l3 ${-5 * direction}l3 ${5 * direction}`;
    const labels = [];
    for (const { dependent, head, level } of this.arcs) {
      const crest = foot + direction * level * ARC_LEVEL_HEIGHT;
      const endX = this.middle(dependent);
      const isWhole = this.has(head);
      let startX = head < dependent ? 0 : this.edge(this.end) + SIDE_MARGIN;
      if (isWhole) startX = this.middle(head) + 5 * Math.sign(dependent - head);  // clear of the arrow that ends there
      const start = isWhole ? `M${startX} ${foot}V${crest}` : `M${startX} ${crest}`;
      addShape(svg, "path", { class: "arc", d: `${start}H${endX}V${foot}${arrowhead}` });
      const label = this.tree.relations[dependent] + (isWhole ? "" : ` · ${this.tree.words[head]}`);
      const x = isWhole ? (this.middle(head) + endX) / 2 : this.labelX((startX + endX) / 2, label);
      labels.push(addShape(null, "text", { class: "small", x, y: crest + 3 }, label));
    }
    svg.append(...labels);  // after all arcs, so that none crosses a label
  }

  // Adds each word's element to the tree's `shapes`. `linkedWords` is null where there is no other tree.
  drawWords(svg, baseline, linkedWords) {
    const { words, upos, relations, marks, shapes } = this.tree;
    for (const { place, kind } of marks) {
      const [left, right] = this.extent(place) ?? [];
      const box = { x: left, width: right - left, y: baseline - WORD_ASCENT, height: WORD_ASCENT + WORD_DESCENT };
      if (right) addShape(svg, "rect", { class: `chosen ${kind}`, ...box });
    }
    for (let word = this.first; word < this.end; word++) {
      const isContent = CONTENT_TAGS.includes(upos[word]) && relations[word] !== "clf";
      const lacksLink = linkedWords && !linkedWords.has(word) && isContent;
      const attributes = { class: lacksLink ? "word alone" : "word", x: this.middle(word), y: baseline };
      shapes[word] = addShape(svg, "text", attributes, words[word]);
      addShape(shapes[word], "title", {}, `${upos[word]}, ${relations[word]}`);
    }
  }

  // Draws a bracket under each span's words, in the first row that has room for it. Returns the number of rows.
  drawSpans(svg, spans, baseline) {
    const rows = [];  // each with the extents that are taken
    for (const [label, layer, place] of [...spans].sort((a, b) => a[1] - b[1])) {
      const [left, right] = this.extent(place) ?? [];
      if (!right) continue;
      const isShift = layer === SHIFT_LAYER;
      const title = (isShift ? "likely " : "") + label.replaceAll("_", " ");
      const x = this.labelX((left + right) / 2, title);
      const half = textWidth(title, LABEL_FONT_SIZE) / 2 + 2;
      const taken = [Math.min(left, x - half), Math.max(right, x + half)];
      let row = rows.findIndex(extents => extents.every(other => other[1] <= taken[0] || taken[1] <= other[0]));
      if (row < 0) row = rows.push([]) - 1;
      rows[row].push(taken);
      const y = baseline + SPAN_LAYER_HEIGHT * (1 + row);
      addShape(svg, "path", { class: isShift ? "span shift" : "span", d: `M${left + 4} ${y - 5}v5H${right - 4}v-5` });
      addShape(svg, "text", { class: "small", x, y: y + 3 }, title);
    }
    return rows.length;
  }
}

// Draws the links of the translation's words in a band, and returns each with its element. `top`, `bend` and `bottom`
// are heights. A link to another band is a stub, over which the source's word is named.
function drawLinks(svg, [source, target], links, { top, bend, bottom }) {
  const named = new Set();
  return links.filter(([, targetWord]) => target.has(targetWord)).map(link => {
    const [sourceWord, targetWord] = link;
    const x = target.middle(targetWord);
    const isWhole = source.has(sourceWord);
    const start = isWhole ? `M${source.middle(sourceWord)} ${top}V${bend}` : `M${x} ${bottom - WORD_DESCENT}`;
    const line = addShape(null, "path", { class: "link", d: `${start}L${x} ${bottom}` });
    svg.prepend(line);
    if (!isWhole && !named.has(targetWord)) {
      named.add(targetWord);
      addShape(svg, "text", { class: "small gloss", x, y: bottom - LABEL_FONT_SIZE }, source.tree.words[sourceWord]);
    }
    return { link, line };
  });
}

function drawBand(trees, ranges, spans, links, maxWidth) {
  const naturalWidths = trees.map((tree, index) => tree.edges[ranges[index][1]] - tree.edges[ranges[index][0]]);
  const width = Math.max(...naturalWidths, maxWidth);
  const lines = trees.map((tree, index) => new TreeLine(tree, ranges[index], width));
  const [source, target] = lines;
  const linkedWords = index => (target ? new Set(links.map(link => link[index])) : null);
  const svg = addShape(null, "svg", { role: "img", "aria-label": "Dependency trees" });

  const sourceBaseline = source.arcsHeight + WORD_ASCENT;
  source.drawArcs(svg, sourceBaseline, UP);
  source.drawWords(svg, sourceBaseline, linkedWords(0));
  const bend = sourceBaseline + 8 + SPAN_LAYER_HEIGHT * source.drawSpans(svg, spans, sourceBaseline);
  let height = bend + 4;
  let drawnLinks = [];
  if (target && target.first < target.end) {
    const bottom = bend + (source.first < source.end ? LINKS_HEIGHT : 0);
    const targetBaseline = bottom + WORD_FONT_SIZE;
    target.drawArcs(svg, targetBaseline, DOWN);
    target.drawWords(svg, targetBaseline, linkedWords(1));
    drawnLinks = drawLinks(svg, lines, links, { top: sourceBaseline + WORD_DESCENT, bend, bottom });
    height = targetBaseline + target.arcsHeight + 8;
  }
  const fullWidth = Math.ceil(width + 2 * SIDE_MARGIN);
  const size = { width: fullWidth, height, viewBox: `0 0 ${fullWidth} ${height}` };
  for (const [name, value] of Object.entries(size)) svg.setAttribute(name, value);
  return { svg, drawnLinks };
}

// While the pointer is on either word of a link, both words and the link stand out.
function highlightOnHover(line, words) {
  const highlight = isOn => [line, ...words].forEach(shape => shape.classList.toggle("on", isOn));
  for (const word of words) {
    word.addEventListener("mouseenter", () => highlight(true));
    word.addEventListener("mouseleave", () => highlight(false));
  }
}

// Returns an SVG element for each band. `sides` are a source and perhaps a translation, each with its text and marks.
function drawTrees(sides, spans, availableWidth) {
  const trees = sides.filter(side => side.words.length).map(side => ({ ...measure(side), shapes: [] }));
  const links = trees[1]?.links ?? [];
  const widest = Math.max(...trees.map(tree => tree.edges.at(-1)));
  const room = Math.max(availableWidth - 2 * SIDE_MARGIN, MIN_BAND_WIDTH);
  const width = widest <= room * MAX_SHRINKING ? widest : room;
  const bands = wrap(trees, links, width).map(ranges => drawBand(trees, ranges, spans, links, width));
  for (const { link, line } of bands.flatMap(band => band.drawnLinks)) {
    highlightOnHover(line, link.map((word, index) => trees[index].shapes[word]));
  }
  return bands.map(band => band.svg);
}
