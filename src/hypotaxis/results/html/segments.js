// The list of segments and its controls. Their state is in the address, as in #segments?flag=number&open=12:Online-W.
const form = document.getElementById("view");
const list = document.getElementById("list");
const moreButton = document.getElementById("more");
const matchCount = document.getElementById("match-count");
const PAGE_SIZE = 25;
const PRINTED_TREE_WIDTH = 680;  // pixels, which fit A4 and Letter unscaled
const hasAddress = location.protocol !== "about:";  // in a notebook's frame, an address would load the notebook

let segments = [];
let view = null;
let matching = [];
let rows = [];
let section = "segments";  // the id of the part of the page that the address names
let isTyping = false;  // whether the last step in the history came from the search box

// The list

function showRows(count) {
  const added = matching.slice(rows.length, count).map(segment => new Row(segment, view, recordRowChange));
  rows.push(...added);
  list.append(...added.map(row => row.node));
  moreButton.hidden = rows.length >= matching.length;
  const ending = moreButton.hidden ? "" : ` The first ${rows.length.toLocaleString("en")} are shown.`;
  matchCount.replaceChildren(view.describe(matching, segments.length), element("small", "", ending));
}

// A link may choose what a menu does not offer, such as one term. It then gets an entry for as long as it is chosen.
function setControls() {
  for (const option of form.querySelectorAll("option.temporary")) option.remove();
  for (const name of SETTINGS) {
    const control = form.elements[name];
    if (control.value !== view[name]) control.value = view[name];
    if (control.value === view[name] || !control.options) continue;
    control.add(Object.assign(new Option(topicTitles.get(view[name]) ?? view[name], view[name]), { className: "temporary" }));
    control.value = view[name];
    control.closest("label").hidden = false;
  }
}

// Shows what the parameters of an address ask for. Rows stay as they are if the view does.
async function showList(parameters) {
  const next = new View(parameters);
  if (`${next.parameters()}` !== `${view?.parameters()}`) {
    view = next;
    matching = view.select(segments);
    rows = [];
    list.replaceChildren();
  }
  setControls();
  const openSides = new Map(parameters.getAll("open").map(entry => {
    const [number, ...name] = entry.split(":");
    const index = sideIndex(name.join(":"));
    return [Number(number), index > 0 ? index : undefined];
  }));
  const lastOpen = matching.findLastIndex(segment => openSides.has(segment.segment));
  showRows(Math.max(PAGE_SIZE, lastOpen + 1, Number(parameters.get("shown")) || 0));
  await Promise.all(rows.map(row => row.show(openSides.has(row.segment.segment), openSides.get(row.segment.segment))));
}

function openRows() {
  return rows.filter(row => row.isOpen);
}

function redrawTrees(width) {
  for (const row of openRows().filter(row => row.trees)) row.drawTrees(width);
}

function saveList() {
  const sides = [0, ...view.translations];
  const tableRow = cells => element("tr", "", ...cells);
  const text = value => element("td", "", value);
  const number = value => element("td", "n", `${value === null ? "–" : Number(value.toFixed(3))}`);
  const flagsOf = side => [...new Set(side.faults.map(([flag]) => flag))].join(" ");
  const headings = [
    "segment", "id", "document",
    ...sides.map(index => data.sideNames[index]),
    ...view.translations.map(index => `${data.sideNames[index]}, flags`),
    ...(view.sort ? [view.sortTitle()] : []),
  ];
  const table = element("table", "", tableRow(headings.map(text)), ...matching.map(segment => tableRow([
    number(segment.segment), text(segment.id), text(segment.document),
    ...sides.map(index => text(segment.sides[index].text)),
    ...view.translations.map(index => text(flagsOf(segment.sides[index]))),
    ...(view.sort ? [number(view.sortValue(segment))] : []),
  ])));
  exporting.save(exporting.csvFile(table), "segments.csv");
}

// The address

function parseAddress(address) {
  const [id, ...query] = address.replace(/^#/, "").split("?");
  return { id, parameters: query.length ? new URLSearchParams(query.join("?")) : null };
}

// Writes the state into the address: as a step that Back undoes or, if it is minor, in place of the last one.
function recordState({ isMinor = false } = {}) {
  isTyping = false;
  if (!hasAddress) return;
  const parameters = view.parameters();
  for (const { segment, side } of openRows()) {
    parameters.append("open", side ? `${segment.segment}:${data.sideNames[side]}` : segment.segment);
  }
  if (rows.length > PAGE_SIZE) parameters.set("shown", rows.length);
  const address = `#${section}${`${parameters}` && "?"}${parameters}`;
  if (isMinor || address === location.hash) {
    history.replaceState({}, "", address);
  } else {
    history.pushState({}, "", address);
  }
}

function recordRowChange(row, options) {
  section = "segments";
  recordState(options);
}

function goToSection() {
  const isList = section === "segments";
  const target = (isList && openRows()[0]?.node) || document.getElementById(section);
  if (!target) return;
  target.scrollIntoView();
  const focused = isList ? openRows()[0]?.node.firstChild ?? matchCount : Object.assign(target, { tabIndex: -1 });
  focused.focus({ preventScroll: true });
}

async function showAddress() {
  const { id, parameters } = parseAddress(hasAddress ? location.hash : "");
  section = id;
  isTyping = false;
  await showList(parameters ?? new URLSearchParams());
}

// A link without parameters leads to a section, and keeps the view.
async function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || (opensElsewhere && hasAddress)) return;
  event.preventDefault();
  const { id, parameters } = parseAddress(link.getAttribute("href"));
  section = id;
  const shown = parameters && showList(parameters);
  recordState();
  await shown;
  goToSection();
}

// The controls

function applyControls({ target }) {
  if (["side", "against", "sort"].includes(target.name)) form.elements.only.value = "";  // it spoke of the old value
  const isSearch = target.name === "search";
  section = "segments";
  showList(new URLSearchParams(new FormData(form)));
  recordState({ isMinor: isSearch && isTyping });
  isTyping = isSearch;
}

function clearControls() {
  section = "segments";
  showList(new URLSearchParams());
  recordState();
}

function showMore() {
  const firstNew = rows.length;
  showRows(firstNew + PAGE_SIZE);
  rows[firstNew].node.firstChild.focus({ preventScroll: true });
  section = "segments";
  recordState({ isMinor: true });
}

async function start() {
  segments = await unpack(data.segments);
  segments.forEach((segment, index) => { segment.index = index; });
  await showAddress();
  goToSection();

  document.addEventListener("click", followLink);
  form.elements.search.addEventListener("input", applyControls);
  for (const menu of form.querySelectorAll("select")) menu.addEventListener("change", applyControls);
  moreButton.addEventListener("click", showMore);
  document.getElementById("clear").addEventListener("click", clearControls);
  document.getElementById("save-list").addEventListener("click", saveList);
  if (hasAddress) history.replaceState({}, "");
  addEventListener("popstate", async ({ state }) => {
    await showAddress();
    if (state) return;  // a step back or forth, after which the browser scrolls
    history.replaceState({}, "");
    goToSection();
  });

  let listWidth = list.clientWidth;
  addEventListener("resize", () => {
    if (list.clientWidth !== listWidth && !matchMedia("print").matches) redrawTrees();
    listWidth = list.clientWidth;
  });
  addEventListener("beforeprint", () => redrawTrees(PRINTED_TREE_WIDTH));
  addEventListener("afterprint", () => redrawTrees());
  list.removeAttribute("aria-busy");
}

form.addEventListener("submit", event => event.preventDefault());
start();
