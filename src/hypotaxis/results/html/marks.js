// Builds elements, searches text, and marks stretches of it. All text goes in as text nodes.
"use strict";

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Returns the text as a search sees it: without case, width or accents, and with one kind of quote, dash and space.
function fold(text) {
  return text
    .replace(/[‘’‛ʼ′`´｀]/g, "'")
    .replace(/[“”„‟″「」]/g, '"')
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u00ad\u200b]/g, "")
    .replace(/[‐-―−]/g, "-")
    .replace(/\s/g, " ")
    .replaceAll("ς", "σ");
}

// Returns [start, end] of each stretch of the text that folds to the query.
function findFolded(text, query) {
  if (!query || !fold(text).includes(query)) return [];
  let folded = "";
  const origins = [];  // for each unit of `folded`, the place of the character that it came from
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    folded += fold(character);
    while (origins.length < folded.length) origins.push([index, index + character.length]);
  }
  const places = [];
  for (let start = folded.indexOf(query); start >= 0; start = folded.indexOf(query, start + query.length)) {
    places.push([origins[start][0], origins[start + query.length - 1][1]]);
  }
  return places;
}

// Returns the text as nodes. A mark is { place: [start, end], kind, title, number }, and marks may overlap.
function markedText(text, marks) {
  const edges = [...new Set([0, text.length, ...marks.flatMap(mark => mark.place)])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const over = marks.filter(({ place }) => place[0] <= start && end <= place[1]);
    if (!over.length) return text.slice(start, end);
    const distinct = values => [...new Set(values.filter(Boolean))];
    const node = element("mark", distinct(over.map(mark => mark.kind)).join(" "), text.slice(start, end));
    node.title = distinct(over.map(mark => mark.title)).join("\n");
    const numbers = distinct(over.filter(mark => mark.place[1] === end).map(mark => mark.number));
    if (numbers.length) node.dataset.number = numbers.join(",");
    return node;
  });
}
