// A row of the list: a segment's texts with their marks and messages, and what opens under them.
const TERM_TOPIC = "term>";
const SCROLLBAR_WIDTH = 18;  // pixels, at most

const unpackedChunks = new Map();

async function detailsOf(segment) {
  const chunk = Math.floor(segment.index / data.chunkSize);
  if (!unpackedChunks.has(chunk)) unpackedChunks.set(chunk, unpack(data.chunks[chunk]));
  return (await unpackedChunks.get(chunk))[segment.index % data.chunkSize];
}

function paragraph(...children) {
  return element("p", "", ...children);
}

function button(text, onClick) {
  const node = element("button", "", text);
  node.addEventListener("click", onClick);
  return node;
}

function press(buttons, pressed) {
  for (const node of buttons) node.setAttribute("aria-pressed", node === pressed);
}

function placeCell(segment) {
  const facts = [segment.class];
  if (segment.difficulty !== null) facts.push(`difficulty ${segment.difficulty.toFixed(1)}`);
  if (segment.risk !== null) facts.push(`risk ${segment.risk.toFixed(2)}`);
  facts.push(segment.document);
  if (segment.id) {
    facts.push(`id ${segment.id}`);
  } else if (segment.line !== segment.segment) {
    facts.push(`line ${segment.line}`);
  }
  const lines = facts.filter(Boolean).map(fact => element("span", "", fact));
  return element("div", "place", element("b", "", `#${segment.segment}`), ...lines);
}

function unitsSection(units) {
  if (!units.length) return [];
  const rows = units.map(([text, role, order]) => element(
    "tr", "",
    element("td", "n", `${order}`),
    element("td", "", element("small", "", role)),
    element("td", "", text),
  ));
  return [
    paragraph(element("b", "", "Units, "), "numbered in the order natural to the other language:"),
    element("table", "units", ...rows),
  ];
}

function hardSpansLine(text, hints) {
  if (!hints.length) return [];
  const spans = hints.map(([place, reason]) => `${text.slice(...place)} (${reason})`);
  return [paragraph(element("b", "", "Perhaps hard to translate: "), [...new Set(spans)].join(" · "))];
}

function treesLegend(isPair) {
  let text = "Arrows point from head to dependent; a head on another line is named after the relation.";
  text += " Dashed spans are foretold from the source alone.";
  if (isPair) text += " Content words in italics have no link. A counterpart on another line is named above its word.";
  return element("p", "note", text);
}

class Row {
  // `onChange` is called when the reader opens or closes the row, or chooses another translation in it.
  constructor(segment, view, onChange) {
    this.segment = segment;
    this.view = view;
    this.onChange = onChange;
    this.listedSides = view.matchingTranslations(segment);
    this.isOpen = false;
    this.side = undefined;  // the index of the translation whose tree is drawn
    this.outcome = null;  // the instance that the reader picked
    this.lines = element("div", "");
    this.node = element("details", "segment", element("summary", "", placeCell(segment), this.lines));
    this.node.addEventListener("toggle", () => {
      if (this.node.open === this.isOpen) return;
      this.show(this.node.open, this.side);
      onChange(this);
    });
    this.writeLines();
  }

  async show(isOpen, side = this.view.openingSide(this.segment)) {
    const isUnchanged = isOpen === this.isOpen && (!isOpen || side === this.side);
    if (isUnchanged) return;
    this.node.open = this.isOpen = isOpen;
    this.side = side;
    this.outcome = null;
    if (isOpen) this.details ??= await detailsOf(this.segment);
    this.writeLines();
    if (this.isOpen) this.writeInside();
  }

  // Marks

  // Returns a translation's faults, the chosen first. Those with a place are numbered through the segment.
  faultsOf(index) {
    const isPlaced = ([, , ...places]) => places.some(Boolean);
    const order = [...new Set([...this.listedSides, index])];
    const earlier = order.slice(0, order.indexOf(index)).flatMap(other => this.segment.sides[other].faults);
    let number = earlier.filter(isPlaced).length;
    return [...this.segment.sides[index].faults]
      .sort((a, b) => this.view.isChosenFault(b) - this.view.isChosenFault(a))
      .map(fault => {
        const [flag, message, ...places] = fault;
        return { flag, message, places, number: isPlaced(fault) ? ++number : null };
      });
  }

  // Returns the marks that a translation makes on the source (0) or on itself (1).
  marksBy(index, end) {
    const name = data.sideNames[index];
    const marks = this.faultsOf(index).map(({ message, places, number }) => (
      { place: places[end], kind: "fault", title: `${name}: ${message}`, number }
    ));
    for (const instance of this.segment.sides[index].instances) {
      const [topic, ...places] = instance;
      const [key, title] = data.topics[topic];
      const isFound = this.outcome ? instance === this.outcome : this.view.isChosenTopic[topic];
      if (isFound) marks.push({ place: places[end], kind: "found", title });
      if (key.startsWith(TERM_TOPIC)) marks.push({ place: places[end], kind: "term", title });
    }
    return marks.filter(mark => mark.place);
  }

  // The source gets the marks of the given translations.
  marksOn(index, translations) {
    const marks = index ? this.marksBy(index, 1) : translations.flatMap(other => this.marksBy(other, 0));
    const matches = findFolded(this.segment.sides[index].text, this.view.query);
    const hints = this.isOpen ? this.details.sides[index].hints : [];
    return [
      ...marks,
      ...matches.map(place => ({ place, kind: "found" })),
      ...hints.map(([place, title]) => ({ place, kind: "hint", title })),
    ];
  }

  // The texts

  message({ flag, message, number }) {
    const badge = element("span", "flag", number ? `${number} ${flag}` : flag);
    badge.title = data.flagMeanings[flag] ?? "";
    return element("small", "message", badge, " ", message);
  }

  line(index) {
    const side = this.segment.sides[index];
    const translations = this.isOpen && this.side ? [...new Set([...this.listedSides, this.side])] : this.listedSides;
    const text = element("span", "text", ...markedText(side.text, this.marksOn(index, translations)));
    const messages = this.faultsOf(index).map(fault => this.message(fault));
    return element(
      "div", this.isOpen && index === this.side ? "side drawn" : "side",
      element("small", "", data.sideNames[index]),
      element("div", "", text, element("div", "messages", ...messages)),
      element("span", "n", formatValue(valueOf(side, this.view.sort))),
    );
  }

  writeLines() {
    this.lines.replaceChildren(...[0, ...this.listedSides].map(index => this.line(index)));
  }

  // What opens

  // The tabs are made once, so that the keyboard keeps its place on them.
  makeInside() {
    this.tabs = data.sideNames.slice(1).map((name, position) => {
      const isFlagged = this.segment.sides[position + 1].faults.length > 0;
      return button(isFlagged ? `${name} ⚑` : name, () => {
        this.show(true, position + 1);
        this.onChange(this, { isMinor: true });
      });
    });
    this.panel = element("div", "");
    const tabs = this.tabs.length > 1 ? [element("p", "tabs screen", ...this.tabs)] : [];
    this.node.append(element("div", "inside", ...tabs, this.panel));
  }

  outcomeButtons() {
    const instances = this.segment.sides[this.side]?.instances ?? [];
    const outcomes = instances.filter(([topic]) => data.outcomeKinds.includes(data.topics[topic][0].split(">")[0]));
    const buttons = outcomes.map(outcome => button(data.topics[outcome[0]][1], event => {
      this.outcome = this.outcome === outcome ? null : outcome;
      press(buttons, this.outcome && event.currentTarget);
      this.writeLines();
      this.drawTrees();
      this.trees.scrollIntoView({ block: "nearest" });
    }));
    press(buttons, null);
    return buttons;
  }

  valuesLine(index) {
    const side = this.segment.sides[index];
    const values = data.measures
      .filter(([key, , isMeasure]) => (isMeasure || key === this.view.sort) && valueOf(side, key) !== null)
      .map(([key, title]) => `${title} ${formatValue(valueOf(side, key))}`);
    return paragraph(element("b", "", `${data.sideNames[index]}: `), values.join(" · "));
  }

  writeInside() {
    if (!this.panel) this.makeInside();
    press(this.tabs, this.tabs[this.side - 1]);
    const isUnlisted = this.side && !this.listedSides.includes(this.side);
    const breaks = this.details.sides[this.side]?.breaks ?? [];
    this.trees = element("div", "trees");
    this.panel.replaceChildren(
      ...(isUnlisted ? [this.line(this.side)] : []),
      this.trees,
      paragraph(...this.outcomeButtons()),
      treesLegend(this.side),
      ...breaks.map(rule => paragraph(`Grammar: ${data.ruleMeanings[rule]}.`)),
      ...hardSpansLine(this.segment.sides[0].text, this.details.sides[0].hints),
      ...unitsSection(this.details.units),
      ...this.drawnSides().map(index => this.valuesLine(index)),
    );
    exporting.addButtons(this.panel);
    this.drawTrees();
  }

  drawnSides() {
    return this.side ? [0, this.side] : [0];
  }

  // Draws the trees, and scrolls them to what was looked for, or else to the first fault.
  drawTrees(width = this.trees.clientWidth - SCROLLBAR_WIDTH) {
    const sides = this.drawnSides().map(index => ({
      ...this.details.sides[index],
      text: this.segment.sides[index].text,
      marks: this.marksOn(index, this.drawnSides().slice(1)).filter(({ kind }) => kind === "fault" || kind === "found"),
    }));
    if (!sides[0].words.length) {
      this.trees.replaceChildren("There is no tree to draw: the source is empty, or very long.");
      return;
    }
    const figure = element("figure", "", ...drawTrees(sides, this.details.spans, width));
    figure.dataset.name = `Segment ${this.segment.segment} ${data.sideNames[this.side ?? 0]}`;
    this.trees.replaceChildren(figure);
    exporting.addButtons(this.trees);
    const first = figure.querySelector(".chosen.found") ?? figure.querySelector(".chosen");
    if (!first) return;
    const top = node => node.getBoundingClientRect().top;
    this.trees.scrollTop += top(first) - top(this.trees) - this.trees.clientHeight / 2;
  }
}
