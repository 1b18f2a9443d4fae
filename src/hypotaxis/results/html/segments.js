// The list of segments: its filters, its order, and what opens under each one. All text goes in as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const [form, list, more, found] = ["view", "list", "more", "found"].map(id => document.getElementById(id));
const PAGE = 25;
let view = {}, matching = [];

function make(kind, className, ...children) {
  const made = Object.assign(document.createElement(kind), { className });
  made.append(...children);
  return made;
}

const valueOf = (side, key) => side.values[data.keys.indexOf(key)];
const figure = value => value === null ? "" : value.toFixed(Math.abs(value) >= 10 ? 1 : 2);

// The numbers of the translations in view. If the source is the chosen text, that is all of them.
function inView() {
  const chosen = [view.side, view.against].map(name => data.names.lastIndexOf(name)).filter(at => at > 0);
  return chosen.length ? [...new Set(chosen)] : data.names.map((_, at) => at).slice(1);
}

function matches(segment, query) {
  const sides = inView().map(at => segment.sides[at]), texts = [segment.sides[0], ...sides].map(side => side.text);
  return (!view.group || segment.groups.includes(view.group))
    && (!view.flag || sides.some(side => view.flag === "any" ? side.flags.length : side.flags.includes(view.flag)))
    && (!view.became || sides.some(side => side.became.some(own => own[0] === view.became)))
    && (/^#\d+$/.test(query) ? segment.segment === +query.slice(1)
      : !query || [...texts, segment.id, segment.document].some(text => text.toLowerCase().includes(query)));
}

// The chosen text's value, less the other's if there is one to compare with; else the mean of those in view.
function rank(segment) {
  if (view.sort === "risk") return segment.risk;
  const [own, other] = [view.side, view.against].map(name => segment.sides[data.names.lastIndexOf(name)]);
  const values = (own ? [own] : segment.sides).map(side => valueOf(side, view.sort)).filter(value => value !== null);
  if (!values.length || (own && other && valueOf(other, view.sort) === null)) return null;
  return values.reduce((a, b) => a + b) / values.length - (own && other ? valueOf(other, view.sort) : 0);
}

function update() {
  view = Object.fromEntries(new FormData(form));
  matching = data.segments.filter(segment => matches(segment, view.search.trim().toLowerCase()));
  if (view.sort) {
    const sign = view.order ? 1 : -1, ranks = new Map(matching.map(segment => [segment, rank(segment)]));
    matching = matching.filter(segment => ranks.get(segment) !== null && !(view.side && view.against && sign * ranks.get(segment) >= 0));
    matching.sort((a, b) => sign * (ranks.get(a) - ranks.get(b)));
  }
  list.replaceChildren();
  extend();
}

function extend() {
  list.append(...matching.slice(list.children.length, list.children.length + PAGE).map(row));
  more.hidden = list.children.length >= matching.length;
  const total = `${matching.length.toLocaleString("en")} of the ${data.segments.length.toLocaleString("en")} listed segments`;
  found.textContent = total + (more.hidden ? "." : `; the first ${list.children.length} are shown.`);
}

function row(segment) {
  const facts = [segment.class, segment.risk === null ? "" : `risk ${segment.risk.toFixed(2)}`, segment.document,
    segment.id ? `id ${segment.id}` : segment.line === segment.segment ? "" : `line ${segment.line}`];
  const place = make("div", "place", make("b", "", `#${segment.segment}`), ...facts.filter(Boolean).map(fact => make("span", "", fact)));
  const sides = [0, ...inView()].map(at => {
    const side = segment.sides[at], flags = side.flags.map(flag => Object.assign(make("span", "flag", flag), { title: data.flags[flag] }));
    const value = data.keys.includes(view.sort) ? figure(valueOf(side, view.sort)) : "";
    return make("div", "side", make("small", "", data.names[at]), make("span", "text", side.text, ...flags), make("span", "n", value));
  });
  const details = make("details", "segment", make("summary", "", place, make("div", "", ...sides)));
  details.addEventListener("toggle", () => open(details, segment, inView()[0]), { once: true });
  return details;
}

function button(text, pressed, press) {
  const made = make("button", "", text);
  made.setAttribute("aria-pressed", pressed);
  made.addEventListener("click", press);
  return made;
}

// Shows translation `at`, with one of its outcomes marked.
function open(details, segment, at, outcome = segment.sides[at]?.became.find(own => own[0] === view.became)) {
  const side = segment.sides[at], trees = make("div", "trees"), scrolled = details.querySelector(".trees")?.scrollLeft ?? 0;
  const tabs = data.names.slice(1).map((name, own) => button(name, own + 1 === at, () => open(details, segment, own + 1)));
  const outcomes = (side?.became ?? []).map(own => button(data.became[own[0]], own === outcome, () => open(details, segment, at, own)));
  const values = own => data.keys.filter(key => valueOf(own, key) !== null).map(key => `${data.titles[key]} ${figure(valueOf(own, key))}`).join(" · ");
  const remarks = side ? [...side.flags.map(flag => `${flag}: ${data.flags[flag]}.`), ...side.notes, ...side.breaks.map(rule => `Grammar: ${data.rules[rule]}.`)] : [];
  const legend = "Arrows point from head to dependent. Dashed spans are foretold from the source alone." + (side ? " Content words in italics have no link." : "");
  const units = segment.units.map(([text, role, order]) => make("tr", "", make("td", "n", `${order}`), make("td", "", make("small", "", role)), make("td", "", text)));
  details.querySelector(".inside")?.remove();
  details.append(make("div", "inside", make("p", "screen", ...(tabs.length > 1 ? tabs : [])), trees, make("p", "note", legend), ...(units.length ? [make("p", "", make("b", "", "Units, "), "numbered in the order natural to the other language:"), make("table", "units", ...units)] : []), make("p", "", ...outcomes),
    ...remarks.map(remark => make("p", "", remark)),
    ...[0, at].filter(own => own !== undefined).map(own => make("p", "", make("b", "", `${data.names[own]}: `), values(segment.sides[own])))));
  drawTrees(trees, segment.sides[0], segment.spans, side, outcome?.slice(1));
  trees.scrollLeft = scrolled;
}

function setView(wanted) {
  for (const control of form.querySelectorAll("[name]")) control.value = wanted[control.name] ?? "";
  update();
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  if (link.dataset.view) setView(JSON.parse(link.dataset.view));
  if (location.protocol === "about:") {  // in a notebook's frame, an address would load the notebook
    event.preventDefault();
    document.querySelector(link.getAttribute("href"))?.scrollIntoView();
  }
});
form.addEventListener("input", update);
form.addEventListener("submit", event => event.preventDefault());
more.addEventListener("click", extend);
document.getElementById("clear").addEventListener("click", () => setView({}));
addEventListener("beforeprint", () => document.querySelectorAll("#constructions ~ details, details.rest").forEach(own => { own.open = true; }));
update();
