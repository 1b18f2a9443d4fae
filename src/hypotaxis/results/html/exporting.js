// Gives each figure that holds an SVG buttons to save it as SVG and PNG, and each other table one to save it as CSV.
// It needs no other script. A page that adds figures or tables later calls exporting.addButtons(their parent).
// What has the class "screen" is left out of every file, and a row with "no-csv" of a table's.
// Printing opens every <details> but a segment's.
const exporting = (() => {
  "use strict";

  const MARGIN = 8;  // pixels around a saved figure
  const PNG_SCALE = 4;  // 384 dots an inch, where journals ask for 300
  const MAX_PNG_SIDE = 16384;  // browsers refuse a larger canvas,
  const MAX_PNG_AREA = 2 ** 26;
  const MAX_NAME_LENGTH = 60;
  const URL_LIFETIME = 60000;  // milliseconds, within which a download has begun
  const FONT_STYLES = ["font-family", "font-size", "font-style", "font-weight"];
  const SHAPE_STYLES = [
    "fill", "fill-opacity", "opacity", "stroke", "stroke-dasharray", "stroke-opacity", "stroke-width", "visibility",
  ];
  const TEXT_STYLES = [...FONT_STYLES, "text-anchor", "dominant-baseline", "paint-order"];
  const SHAPE_PERCENTAGES = ["x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "width", "height"];

  const round = number => Math.round(number * 100) / 100;
  const isExported = node => !node.closest(".screen, [hidden]");
  // XML allows no control character, and no half of a surrogate pair.
  const xmlSafe = text => text.replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu, "\ufffd");

  function shape(tag, attributes) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  }

  function stylesOf(node, names) {
    const style = getComputedStyle(node);
    return Object.fromEntries(names.map(name => [name, style.getPropertyValue(name)]));
  }

  // Figures. A figure may be laid out in HTML, so its text, borders and drawings are copied to where they stand.

  // Returns a copy that needs no style sheet. Lengths are made absolute, since editors read percentages differently.
  function copyDrawing(svg) {
    const copy = svg.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    svg.querySelectorAll("*").forEach((node, index) => {
      const names = node.closest("text") ? [...SHAPE_STYLES, ...TEXT_STYLES] : SHAPE_STYLES;
      const attributes = stylesOf(node, names);
      for (const name of SHAPE_PERCENTAGES.filter(name => node.getAttribute(name)?.endsWith("%"))) {
        const length = node[name].baseVal;
        attributes[name] = round((length[0] ?? length).value);
      }
      for (const [name, value] of Object.entries(attributes)) copies[index].setAttribute(name, value);
    });
    for (const title of copy.querySelectorAll("title")) title.remove();
    for (const link of copy.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    for (const label of copy.querySelectorAll("text[paint-order^=stroke]")) {  // Word would paint its halo over it
      label.before(label.cloneNode(true));
      label.setAttribute("stroke", "none");
    }
    const { a, d, e, f } = svg.getScreenCTM();
    const group = shape("g", { transform: `matrix(${a} 0 0 ${d} ${round(e)} ${round(f)})` });
    group.append(...copy.childNodes);
    return group;
  }

  // Returns the lines into which the browser broke a text node, each with the box of its first character.
  function linesOf(textNode) {
    const lines = [];
    const range = document.createRange();
    for (const word of textNode.data.matchAll(/(\S)(\s*)/gu)) {
      range.setStart(textNode, word.index);
      range.setEnd(textNode, word.index + word[1].length);
      const box = [...range.getClientRects()].at(-1);
      if (!box) continue;
      if (!lines.length || box.top > lines.at(-1).box.top + box.height / 2) lines.push({ box, text: "" });
      lines.at(-1).text += word[1] + (word[2] ? " " : "");
    }
    return lines;
  }

  function copyText(textNode) {
    const { color, ...font } = stylesOf(textNode.parentElement, ["color", ...FONT_STYLES]);
    const baselineBelowMiddle = 0.35 * parseFloat(font["font-size"]);
    return linesOf(textNode).map(({ box, text }) => {
      const y = box.top + box.height / 2 + baselineBelowMiddle;
      const line = shape("text", { x: round(box.left), y: round(y), fill: color, ...font });
      line.textContent = text.trim();
      return line;
    });
  }

  function copyBorders(node) {
    const style = getComputedStyle(node);
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const paths = {
      Top: `M${left} ${top}H${right}`,
      Bottom: `M${left} ${bottom}H${right}`,
      Left: `M${left} ${top}V${bottom}`,
      Right: `M${right} ${top}V${bottom}`,
    };
    return Object.entries(paths)
      .filter(([edge]) => parseFloat(style[`border${edge}Width`]) > 0)
      .map(([edge, d]) => shape("path", { d, stroke: style[`border${edge}Color`] }));
  }

  function copyNode(node) {
    if (node.nodeType === Node.TEXT_NODE) return copyText(node);
    if (node.nodeType !== Node.ELEMENT_NODE || !isExported(node) || !node.getClientRects().length) return [];
    const content = node instanceof SVGSVGElement ? [copyDrawing(node)] : [...node.childNodes].flatMap(copyNode);
    return [...copyBorders(node), ...content];
  }

  // Returns { text, width, height }. page.css lays a figure out for paper while it has the class "exported".
  function standaloneSvg(figure) {
    figure.classList.add("exported");
    const box = figure.getBoundingClientRect();
    const width = Math.ceil(Math.max(box.width, figure.scrollWidth)) + 2 * MARGIN;
    const height = Math.ceil(box.height) + 2 * MARGIN;
    const content = shape("g", { transform: `translate(${round(MARGIN - box.left)} ${round(MARGIN - box.top)})` });
    content.append(...[...figure.childNodes].flatMap(copyNode));
    figure.classList.remove("exported");
    const svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
    svg.append(shape("rect", { width, height, fill: "white" }), content);
    return { text: xmlSafe(new XMLSerializer().serializeToString(svg)), width, height };
  }

  function svgFile(figure) {
    return new Blob([standaloneSvg(figure).text], { type: "image/svg+xml" });
  }

  async function pngFile(figure) {
    const { text, width, height } = standaloneSvg(figure);
    const image = new Image();
    image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
    await image.decode();
    const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(width, height), Math.sqrt(MAX_PNG_AREA / width / height));
    const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise(resolve => canvas.toBlob(resolve));
  }

  // Tables

  function textOf(node) {
    const copy = node.cloneNode(true);
    for (const part of copy.querySelectorAll(".screen, svg")) part.remove();
    for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith(" ");
    return copy.textContent.replace(/[ \t\r\n]+/g, " ").trim();
  }

  // A number is written for a machine. A text that a spreadsheet would run as a formula gets an apostrophe.
  function csvField(cell) {
    const text = textOf(cell);
    if (cell.classList.contains("n")) {
      if (text === "–") return "";
      if (/^[-−+]?\d[\d,]*(\.\d+)?%?$/.test(text)) return text.replace("−", "-").replace(/[+,]/g, "");
    }
    const guard = /^[-=+@＝＋－＠]/.test(text) ? "'" : "";
    return `"${guard}${text.replaceAll('"', '""')}"`;
  }

  function csvFile(table) {
    const rows = [...table.rows].filter(row => isExported(row) && !row.matches(".no-csv")).map(row => {
      const cells = [...row.cells].filter(isExported);
      return cells.map(cell => csvField(cell) + ",".repeat(cell.colSpan - 1)).join(",") + "\r\n";
    });
    return new Blob(["\ufeff", ...rows], { type: "text/csv" });  // the byte order mark tells Excel of UTF-8
  }

  // The buttons

  // Returns its data-name, its caption, or the nearest heading before it.
  function titleOf(node) {
    const caption = node.querySelector("figcaption, caption") ?? node.closest("details")?.querySelector("summary");
    const isBefore = heading => heading.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    const heading = caption ?? [...document.querySelectorAll("h1, h2, h3")].findLast(isBefore);
    return node.dataset.name ?? heading?.firstChild?.textContent.trim() ?? "";
  }

  function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFETIME);
  }

  // `makers` has a function for each format, which returns the node's file.
  function toolbar(node, makers) {
    const title = titleOf(node);
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["hypotaxis"];
    const stem = words.join("-").slice(0, MAX_NAME_LENGTH);
    const bar = Object.assign(document.createElement("div"), { className: "exports screen" });
    for (const [format, makeFile] of Object.entries(makers)) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: format });
      button.setAttribute("aria-label", `Save ${title} as ${format}`);
      button.addEventListener("click", async () => save(await makeFile(node), `${stem}.${format.toLowerCase()}`));
      bar.append(button);
    }
    return bar;
  }

  function addButtons(root) {
    for (const figure of root.querySelectorAll("figure")) {
      if (!figure.querySelector("svg")) continue;
      const makers = { SVG: svgFile, PNG: pngFile };
      if (figure.querySelector("table .n")) makers.CSV = () => csvFile(figure.querySelector("table"));
      figure.append(toolbar(figure, makers));
    }
    for (const table of root.querySelectorAll("table")) {
      if (table.closest("figure")?.querySelector("svg")) continue;
      (table.closest(".wide") ?? table).after(toolbar(table, { CSV: csvFile }));
    }
  }

  // Printing

  function unfoldWhilePrinting() {
    const folded = document.querySelectorAll("details:not([open], .segment)");
    for (const details of folded) details.open = true;
    addEventListener("afterprint", () => folded.forEach(details => { details.open = false; }), { once: true });
  }

  addEventListener("beforeprint", unfoldWhilePrinting);
  addButtons(document);
  return { addButtons, save, csvFile };
})();
