// The list of segments: its filters, its order, and what opens under each one. All text goes in as text nodes.
// listing.py declares the shape of a segment. Side 0 is the source, and the translations follow.
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("view");
const list = document.getElementById("list");
const moreButton = document.getElementById("more");
const matchCount = document.getElementById("match-count");
const PAGE_SIZE = 25;

let view = {};  // the value of each control of the form, by its name
let matchingSegments = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function paragraph(...children) {
  return element("p", "", ...children);
}

function button(text, isPressed, onClick) {
  const node = element("button", "", text);
  node.setAttribute("aria-pressed", isPressed);
  node.addEventListener("click", onClick);
  return node;
}

function valueOf(side, key) {
  return side.values[data.measureKeys.indexOf(key)];
}

function formatValue(value) {
  if (value === null) return "";
  return value.toFixed(Math.abs(value) >= 10 ? 1 : 2);
}

// Returns -1 if no side has the name.
function sideIndex(name) {
  return data.sideNames.lastIndexOf(name);
}

// Returns the indices of the chosen translations, or of all if none is chosen.
function translationsInView() {
  const chosen = [view.side, view.against].map(sideIndex).filter(index => index > 0);
  return chosen.length ? [...new Set(chosen)] : [...data.sideNames.keys()].slice(1);
}

// Returns the translation's first outcome of the kind that is chosen, if it has one.
function chosenOutcome(translation) {
  return translation?.became.find(([key]) => key === view.became);
}

// Filtering and sorting

function hasChosenFlag(translation) {
  return view.flag === "any" ? translation.flags.length > 0 : translation.flags.includes(view.flag);
}

function matchesSearch(segment, translations) {
  const query = view.search.trim().toLowerCase();
  if (!query) return true;
  if (/^#\d+$/.test(query)) return segment.segment === Number(query.slice(1));
  const texts = [segment.sides[0], ...translations].map(side => side.text);
  return [...texts, segment.id, segment.document].some(text => text.toLowerCase().includes(query));
}

function matchesView(segment) {
  const translations = translationsInView().map(index => segment.sides[index]);
  if (view.group && !segment.groups.includes(view.group)) return false;
  if (view.flag && !translations.some(hasChosenFlag)) return false;
  if (view.became && !translations.some(chosenOutcome)) return false;
  return matchesSearch(segment, translations);
}

// Returns the chosen text's value, less the other's if there is one to compare with, or else the mean of all texts.
// Returns null where that is undefined.
function sortValue(segment) {
  if (view.sort === "risk" || view.sort === "difficulty") return segment[view.sort];
  const side = segment.sides[sideIndex(view.side)];
  if (!side) {
    const values = segment.sides.map(other => valueOf(other, view.sort)).filter(value => value !== null);
    return values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
  }
  const rival = segment.sides[sideIndex(view.against)];
  const value = valueOf(side, view.sort);
  const rivalValue = rival ? valueOf(rival, view.sort) : 0;
  return value === null || rivalValue === null ? null : value - rivalValue;
}

// Drops the segments without a value and, where two texts are compared, those that differ the other way or not at all.
function sortSegments(segments) {
  const direction = view.order === "lowest" ? 1 : -1;
  const isComparison = view.side && view.against;
  return segments
    .map(segment => ({ segment, value: sortValue(segment) }))
    .filter(({ value }) => value !== null && (!isComparison || direction * value < 0))
    .sort((a, b) => direction * (a.value - b.value))
    .map(({ segment }) => segment);
}

// The rows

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

function flagBadge(flag) {
  const badge = element("span", "flag", flag);
  badge.title = data.flagMeanings[flag];
  return badge;
}

// Returns the text as nodes. A mark is [start, end, kind, title], in code points, and marks may overlap.
function markedText(text, marks) {
  const characters = Array.from(text);
  const edges = [...new Set([0, characters.length, ...marks.flatMap(([start, end]) => [start, end])])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const piece = characters.slice(start, end).join("");
    const over = marks.filter(([markStart, markEnd]) => markStart <= start && end <= markEnd);
    if (!over.length) return piece;
    const node = element("mark", over.map(([, , kind]) => kind).join(" "), piece);
    node.title = over.map(([, , , title]) => title).filter(Boolean).join("\n");
    return node;
  });
}

function sideLine(segment, index) {
  const side = segment.sides[index];
  const badges = (side.flags ?? []).map(flagBadge);
  const faultMarks = index ? [] : translationsInView().flatMap(other => segment.sides[other].sourceMarks);
  const messages = (side.faults ?? []).map(([, message]) => element("small", "message", message));
  const value = data.measureKeys.includes(view.sort) ? formatValue(valueOf(side, view.sort)) : "";
  return element(
    "div", "side",
    element("small", "", data.sideNames[index]),
    element("span", "text", ...markedText(side.text, [...side.marks, ...faultMarks]), ...badges, ...messages),
    element("span", "n", value),
  );
}

function segmentRow(segment) {
  const lines = [0, ...translationsInView()].map(index => sideLine(segment, index));
  const row = element("details", "segment", element("summary", "", placeCell(segment), element("div", "", ...lines)));
  row.addEventListener("toggle", () => showDetails(row, segment, translationsInView()[0]), { once: true });
  return row;
}

function showMore() {
  const start = list.children.length;
  list.append(...matchingSegments.slice(start, start + PAGE_SIZE).map(segmentRow));
  moreButton.hidden = list.children.length >= matchingSegments.length;
  const [matching, listed] = [matchingSegments, data.segments].map(segments => segments.length.toLocaleString("en"));
  const ending = moreButton.hidden ? "." : `; the first ${list.children.length} are shown.`;
  matchCount.textContent = `${matching} of the ${listed} listed segments${ending}`;
}

function refreshList() {
  view = Object.fromEntries(new FormData(form));
  matchingSegments = data.segments.filter(matchesView);
  if (view.sort) matchingSegments = sortSegments(matchingSegments);
  list.replaceChildren();
  showMore();
}

// What opens under a row

function legend(translation) {
  let text = "Arrows point from head to dependent. Dashed spans are foretold from the source alone.";
  if (translation) text += " Content words in italics have no link.";
  return element("p", "note", text);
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

function hardSpansLine(source) {
  if (!source.marks.length) return [];
  const characters = Array.from(source.text);
  const spans = source.marks.map(([start, end, , reason]) => `${characters.slice(start, end).join("")} (${reason})`);
  return [paragraph(element("b", "", "Hard to translate: "), spans.join(" · "))];
}

function remarks(translation) {
  if (!translation) return [];
  const texts = [
    ...translation.flags.map(flag => `${flag}: ${data.flagMeanings[flag]}.`),
    ...translation.notes,
    ...translation.breaks.map(rule => `Grammar: ${data.ruleMeanings[rule]}.`),
  ];
  return texts.map(text => paragraph(text));
}

function valuesLine(segment, index) {
  const side = segment.sides[index];
  const values = data.measureKeys
    .filter(key => valueOf(side, key) !== null)
    .map(key => `${data.measureTitles[key]} ${formatValue(valueOf(side, key))}`);
  return paragraph(element("b", "", `${data.sideNames[index]}: `), values.join(" · "));
}

// Shows the source beside the translation with this index, which is undefined if there is none, and marks an outcome.
function showDetails(row, segment, index, markedOutcome = chosenOutcome(segment.sides[index])) {
  const translation = segment.sides[index];
  const tabs = [...data.sideNames.keys()].slice(1).map(
    other => button(data.sideNames[other], other === index, () => showDetails(row, segment, other)),
  );
  const outcomeButtons = (translation?.became ?? []).map(outcome => {
    const [key] = outcome;
    return button(data.outcomeTitles[key], outcome === markedOutcome, () => showDetails(row, segment, index, outcome));
  });
  const shownSides = translation ? [0, index] : [0];
  const trees = element("div", "trees");
  const scrollLeft = row.querySelector(".trees")?.scrollLeft ?? 0;
  row.querySelector(".inside")?.remove();
  row.append(element(
    "div", "inside",
    element("p", "screen", ...(tabs.length > 1 ? tabs : [])),
    trees,
    legend(translation),
    ...hardSpansLine(segment.sides[0]),
    ...unitsSection(segment.units),
    paragraph(...outcomeButtons),
    ...remarks(translation),
    ...shownSides.map(shown => valuesLine(segment, shown)),
  ));
  drawTrees(trees, segment.sides[0], segment.spans, translation, markedOutcome?.slice(1));
  trees.scrollLeft = scrollLeft;
}

// The controls

function setView(settings) {
  for (const control of form.querySelectorAll("[name]")) control.value = settings[control.name] ?? "";
  refreshList();
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  if (link.dataset.view) setView(JSON.parse(link.dataset.view));
  if (location.protocol === "about:") {  // in a notebook's frame, an address would load the notebook
    event.preventDefault();
    document.querySelector(link.getAttribute("href"))?.scrollIntoView();
  }
}

function unfoldForPrinting() {
  for (const details of document.querySelectorAll("#constructions ~ details, details.rest")) details.open = true;
}

document.addEventListener("click", followLink);
form.addEventListener("input", refreshList);
form.addEventListener("submit", event => event.preventDefault());
moreButton.addEventListener("click", showMore);
document.getElementById("clear").addEventListener("click", () => setView({}));
addEventListener("beforeprint", unfoldForPrinting);
refreshList();
